//! Reads the XML form of a map, tileset or template.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use super::element::{ENDS_TOO_SOON, Element, error_at};
use crate::files::{Diagnostic, Source};

pub fn parse_xml(source: &Source) -> Result<Element<'_>, Diagnostic> {
    let mut reader = quick_xml::Reader::from_str(&source.text);
    // The elements whose closing tags are still to come, outermost first.
    let mut open: Vec<Element> = Vec::new();
    let mut parts = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let event = match reader.read_event() {
            Ok(event) => event,
            Err(_) if !source.text.get(start..).is_some_and(|rest| rest.contains('>')) => Event::Eof,
            Err(error) => return Err(error_at(source, start, format!("this is not valid XML: {error}"))),
        };
        let span = start..reader.buffer_position() as usize;
        let raw = source.text.get(span.clone()).unwrap_or_default();
        match event {
            Event::Start(_) | Event::Empty(_) => open.push(read_tag(source, span.clone(), open.len() + 1, &mut parts)?),
            Event::Text(_) | Event::GeneralRef(_) => add_text(open.last_mut(), unescape(raw)),
            Event::CData(_) => {
                add_text(open.last_mut(), raw.trim_start_matches("<![CDATA[").trim_end_matches("]]>").into())
            }
            Event::Eof => return Err(error_at(source, source.text.len(), ENDS_TOO_SOON)),
            _ => {}
        }
        if matches!(event, Event::End(_) | Event::Empty(_))
            && let Some(mut element) = open.pop()
        {
            element.span.end = span.end;
            match open.last_mut() {
                None => return Ok(element),
                // Millions of tiles can be written as elements. They are kept as CSV, which is far smaller.
                Some(parent) if element.name == "tile" && matches!(parent.name, "data" | "chunk") => {
                    parent.text.to_mut().extend([element.get("gid").unwrap_or("0"), ","]);
                    parts -= 1 + element.attributes.len();
                }
                Some(parent) => parent.children.push(element),
            }
        }
    }
}

fn read_tag<'a>(
    source: &'a Source,
    span: Range<usize>,
    depth: usize,
    parts: &mut usize,
) -> Result<Element<'a>, Diagnostic> {
    let tag = source.text.get(span.clone()).unwrap_or_default();
    let inside = tag.trim_start_matches('<').trim_end_matches('>').trim_end_matches('/');
    let name = inside.split(char::is_whitespace).next().unwrap_or_default();
    let mut element = Element::new(source, span, name);
    *parts += 1;
    element.check_limits(depth, *parts)?;
    // The check for repeated names takes quadratic time.
    for attribute in Attributes::new(inside, name.len()).with_checks(false) {
        let attribute = attribute.map_err(|error| element.error(format!("this is not valid XML: {error}")))?;
        let value = match attribute.value {
            Cow::Borrowed(value) => unescape(value),
            Cow::Owned(value) => unescape(&value).into_owned().into(),
        };
        element.attributes.push((attribute.key.into_inner().into(), value));
        *parts += 1;
        element.check_limits(depth, *parts)?;
    }
    Ok(element)
}

fn add_text<'a>(element: Option<&mut Element<'a>>, text: Cow<'a, str>) {
    if let Some(element) = element.filter(|element| element.children.is_empty()) {
        element.text += text;
    }
}

/// An entity that is not known stays as it is written.
fn unescape(raw: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(raw).unwrap_or(raw.into())
}
