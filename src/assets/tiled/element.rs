//! A Tiled file as a tree, in the shape and with the names of its XML form, and the reader of that form.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use crate::files::{Diagnostic, Limit, Source};

/// Far enough for any map, and near enough that `f32` holds every whole pixel.
pub const FARTHEST: f64 = 1_000_000.0;
const DEPTH: Limit = Limit::new(64, "64 deep");

pub const ENDS_TOO_SOON: &str = "this file ends too soon: it is damaged or half-written";

/// The attributes, or JSON keys, in which Tiled writes a path.
pub const PATH_KEYS: [&str; 4] = ["source", "template", "image", "target"];

/// The paths that a file holds, each with the bytes of the text that are between its quotes.
pub type WrittenPaths = Vec<(Range<usize>, String)>;

pub struct Element<'a> {
    pub source: &'a Source,
    /// Its bytes in the source's text.
    pub span: Range<usize>,
    /// That it starts on, from 1. It is 0 until [`Element::number_lines`].
    pub line: usize,
    pub name: &'a str,
    pub attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub children: Vec<Element<'a>>,
    pub text: Cow<'a, str>,
}

impl<'a> Element<'a> {
    pub fn new(source: &'a Source, span: Range<usize>, name: &'a str) -> Element<'a> {
        Element { source, span, line: 0, name, attributes: Vec::new(), children: Vec::new(), text: "".into() }
    }

    /// `line_ends` are the bytes at which the source's lines end.
    pub fn number_lines(&mut self, line_ends: &[usize]) {
        self.line = line_ends.partition_point(|&end| end < self.span.start) + 1;
        self.children.iter_mut().for_each(|child| child.number_lines(line_ends));
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        error_at(self.source, self.span.start, message)
    }

    pub fn check_depth(&self, depth: usize) -> Result<(), Diagnostic> {
        self.check(&DEPTH, depth, "this nests")
    }

    pub fn check(&self, limit: &Limit, amount: usize, subject: &str) -> Result<(), Diagnostic> {
        limit.check(amount, subject).map_err(|error| locate(error, self.source, self.span.start))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(other, _)| other == name).map(|(_, value)| &**value)
    }

    /// Tiled 1.9 wrote `class`, and the versions before and after it `type`.
    pub fn class(&self) -> Option<&str> {
        self.get("type").or(self.get("class"))
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| matches!(value, "1" | "true"))
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Diagnostic> {
        self.get(name).map(|digits| self.parse_number(name, digits)).transpose()
    }

    /// `digits` come from the attribute `name`.
    pub fn parse_number(&self, name: &str, digits: &str) -> Result<f64, Diagnostic> {
        // In single precision, a number such as 100.499999 is the half that was meant, and rounds as one.
        let number = digits.trim().parse::<f32>().map(f64::from).ok().filter(|number| number.abs() <= FARTHEST);
        number.ok_or_else(|| self.error(format!("`{name}` is not a number within the limit of ±1,000,000")))
    }

    /// Two numbers, each `default` if it is left out.
    pub fn pair(&self, x: &str, y: &str, default: f64) -> Result<(f64, f64), Diagnostic> {
        Ok((self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    /// An id or a count.
    pub fn natural(&self, name: &str) -> Result<Option<u32>, Diagnostic> {
        let not_natural = |_| self.error(format!("`{name}` is not a whole number from 0 to 4,294,967,295"));
        self.get(name).map(|digits| digits.trim().parse().map_err(not_natural)).transpose()
    }

    /// As RGBA. `None` if it is left out or is no colour.
    pub fn color(&self, name: &str) -> Option<[u8; 4]> {
        let digits = self.get(name)?.trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            6 => Some([red, green, blue, 255]),
            8 => Some([red, green, blue, alpha]),
            _ => None,
        }
    }
}

/// Puts an error at the element that starts at that byte. It points past the `<` or `{`.
pub fn locate(error: Diagnostic, source: &Source, start: usize) -> Diagnostic {
    error.at_byte(source, source.text.floor_char_boundary(start + 1))
}

pub fn error_at(source: &Source, start: usize, message: impl Into<String>) -> Diagnostic {
    locate(Diagnostic::error(message), source, start)
}

pub fn parse_xml<'a>(source: &'a Source, paths: &mut WrittenPaths) -> Result<Element<'a>, Diagnostic> {
    let mut reader = quick_xml::Reader::from_str(&source.text);
    // The elements whose closing tags are still to come, outermost first.
    let mut open: Vec<Element> = Vec::new();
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
            Event::Start(_) | Event::Empty(_) => open.push(read_tag(source, span.clone(), open.len() + 1, paths)?),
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
    paths: &mut WrittenPaths,
) -> Result<Element<'a>, Diagnostic> {
    let tag = source.text.get(span.clone()).unwrap_or_default();
    let inside = tag.trim_start_matches('<').trim_end_matches('>').trim_end_matches('/');
    let name = inside.split(char::is_whitespace).next().unwrap_or_default();
    let mut element = Element::new(source, span, name);
    element.check_depth(depth)?;
    // The check for repeated names takes quadratic time.
    for attribute in Attributes::new(inside, name.len()).with_checks(false) {
        let attribute = attribute.map_err(|error| element.error(format!("this is not valid XML: {error}")))?;
        // quick-xml copies a value only when it is asked to unescape it.
        let (key, Cow::Borrowed(raw)) = (attribute.key.into_inner(), attribute.value) else { continue };
        if PATH_KEYS.contains(&key) {
            paths.push((source.span_of(raw), unescape(raw).into_owned()));
        }
        element.attributes.push((key.into(), unescape(raw)));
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
