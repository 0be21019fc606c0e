//! A Tiled file as a tree, in the shape and with the names of its XML form.

use std::borrow::Cow;
use std::ops::Range;

use crate::files::{Diagnostic, Source};

/// Far enough for any map, and near enough that `f32` holds every whole pixel.
pub const FARTHEST: f64 = 1_000_000.0;
const DEEPEST: usize = 64;
const MOST_PARTS: usize = 3_000_000;

pub const ENDS_TOO_SOON: &str = "this file ends too soon: it is damaged or half-written";

pub struct Element<'a> {
    pub source: &'a Source,
    /// Its bytes in the source's text.
    pub span: Range<usize>,
    pub name: &'a str,
    pub attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub children: Vec<Element<'a>>,
    pub text: Cow<'a, str>,
}

impl<'a> Element<'a> {
    pub fn new(source: &'a Source, span: Range<usize>, name: &'a str) -> Element<'a> {
        Element { source, span, name, attributes: Vec::new(), children: Vec::new(), text: "".into() }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        error_at(self.source, self.span.start, message)
    }

    /// Refuses a tree that has grown too deep, or has too many elements and attributes.
    pub fn check_limits(&self, depth: usize, parts: usize) -> Result<(), Diagnostic> {
        if depth > DEEPEST {
            Err(self.error(format!("this nests over the limit of {DEEPEST} deep")))
        } else if parts > MOST_PARTS {
            Err(self.error("this file is over the limit of 3,000,000 elements and attributes"))
        } else {
            Ok(())
        }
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
        // With `f64`, some near halves would round the other way, and move the walls of existing games.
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

/// An error at the element that starts at that byte. It points past the `<` or `{`.
pub fn error_at(source: &Source, start: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at_byte(source, source.text.floor_char_boundary(start + 1))
}
