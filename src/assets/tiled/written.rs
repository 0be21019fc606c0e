//! Where in a map's text an object's numbers are, for the editor to rewrite.

use std::borrow::Cow;
use std::ops::Range;

use super::element::Element;
use super::parse::{is_json, parse_tree};
use crate::files::{Diagnostic, Source};

/// The ranges are bytes of the text. What comes from a template or a tileset is left out.
pub struct WrittenObject {
    pub position: Option<[Range<usize>; 2]>,
    /// Degrees clockwise.
    pub rotation: f64,
    /// The text that holds the numbers of its polyline or polygon.
    pub points: Option<Range<usize>>,
    /// Each one's name and value, and whether that must be whole.
    pub properties: Vec<(String, Range<usize>, bool)>,
}

impl WrittenObject {
    pub fn find(source: &Source, id: u32) -> Result<WrittenObject, Diagnostic> {
        let root = parse_tree(source, &mut Vec::new())?;
        let object = object_in(&root, &id.to_string()).ok_or_else(|| root.error(format!("there is no object {id}")))?;
        let line = object.child("polyline").or(object.child("polygon"));
        let property = |property: &Element| {
            Some((property.get("name")?.to_owned(), span(property, "value")?, property.get("type") == Some("int")))
        };
        Ok(WrittenObject {
            position: span(object, "x").zip(span(object, "y")).map(Into::into),
            rotation: object.number("rotation")?.unwrap_or(0.0),
            points: line.and_then(|line| if is_json(source) { Some(line.span.clone()) } else { span(line, "points") }),
            properties: object.all("properties").flat_map(|all| &all.children).filter_map(property).collect(),
        })
    }
}

/// A tileset's objects have ids of their own.
fn object_in<'e, 'a>(parent: &'e Element<'a>, id: &str) -> Option<&'e Element<'a>> {
    let own = parent.all("object").find(|object| object.get("id") == Some(id));
    own.or_else(|| parent.all("objectgroup").chain(parent.all("group")).find_map(|layer| object_in(layer, id)))
}

fn span(element: &Element, name: &str) -> Option<Range<usize>> {
    match element.attributes.iter().find(|(other, _)| other == name)? {
        (_, Cow::Borrowed(value)) => Some(element.source.span_of(value)),
        _ => None,
    }
}
