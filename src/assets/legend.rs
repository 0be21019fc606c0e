//! One line of a text level's legend.

use std::ops::Range;
use std::rc::Rc;

use super::level::Prop;
use super::locations::{Location, Spot};
use crate::files::{Diagnostic, Limit, Source, name_character};

/// The characters that a legend cannot redefine.
pub const TERRAIN: &str = "#=/\\. ";
const ARRAY_DEPTH: Limit = Limit::new(8, "8 deep");

#[derive(Clone, Default)]
pub struct LegendEntry {
    pub kind: Rc<str>,
    pub(super) kind_column: usize,
    pub props: Rc<[(String, Prop)]>,
    pub(super) prop_locations: Rc<[Location]>,
    /// In bytes of its line: each property's value, and where the last thing that is not a comment ends.
    pub values: Rc<[Range<usize>]>,
    pub end: usize,
}

/// Such as `L = lift dx=48 label="up here" stops=[0, 48]`.
pub fn parse_legend_line(source: &Source, number: usize, line: &str) -> Result<LegendEntry, Diagnostic> {
    let mut cursor = LegendCursor { source, number, line, rest: line.trim_start() };
    let start = cursor.rest;
    let character = cursor.next().unwrap_or(' ');
    if TERRAIN.contains(character) {
        let error = cursor.error_at(start, format!("`{character}` is terrain, and cannot be in the legend"));
        return Err(error.help("comments start with `;`, and the grid goes below the `---`"));
    }
    if !cursor.skip('=') {
        return Err(cursor.expected("`=` after one character").help("a legend line looks like `c = coin`"));
    }
    cursor.skip_spaces();
    let kind_column = cursor.column_of(cursor.rest);
    let kind = cursor.word(" \t;").ok_or_else(|| cursor.expected("the name of a kind"))?.into();
    let mut props: Vec<(String, Prop)> = Vec::new();
    let (mut values, mut end) = (Vec::new(), cursor.offset());
    while cursor.skip_spaces().is_some_and(|next| next != ';') {
        let start = cursor.rest;
        if start.starts_with(['#', '/']) {
            let error = cursor.expected("a property, such as `speed=0.5`");
            return Err(error.help("comments start with `;`"));
        }
        let name = cursor.word(" \t=,[]\"").ok_or_else(|| cursor.expected("a property, such as `speed=0.5`"))?;
        if !cursor.skip('=') {
            return Err(cursor
                .error_at(start, format!("the property `{name}` has no value"))
                .help(format!("write `{name}=value`, with quotes round any spaces")));
        }
        if props.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)) {
            return Err(cursor.error_at(start, format!("the property `{name}` is given twice")));
        }
        cursor.skip_spaces();
        let value_start = cursor.offset();
        props.push((name.to_owned(), cursor.value(0)?));
        end = cursor.offset();
        values.push(value_start..end);
        if let Some(after_comma) = cursor.rest.strip_prefix(',') {
            if after_comma.starts_with(|next: char| next.is_ascii_digit()) {
                return Err(cursor.error_at(cursor.rest, "a decimal comma").help("use a point, as in `0.5`"));
            }
            cursor.rest = after_comma;
        }
    }
    let location = Location { path: source.path.as_str().into(), spot: Spot::Line(number) };
    Ok(LegendEntry {
        kind,
        kind_column,
        prop_locations: vec![location; props.len()].into(),
        props: props.into(),
        values: values.into(),
        end,
    })
}

struct LegendCursor<'a> {
    source: &'a Source,
    number: usize,
    line: &'a str,
    rest: &'a str,
}

impl<'a> LegendCursor<'a> {
    fn offset(&self) -> usize {
        self.line.len() - self.rest.len()
    }

    fn column_of(&self, rest: &str) -> usize {
        self.line[..self.line.len() - rest.len()].chars().count() + 1
    }

    fn error_at(&self, rest: &str, message: impl Into<String>) -> Diagnostic {
        self.source.error(self.number, self.column_of(rest), message)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.chars().next().and_then(name_character) {
            Some((name, fix)) => self.error_at(self.rest, format!("{name} where {what} should be")).help(fix),
            None => self.error_at(self.rest, format!("expected {what}")),
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    /// Gives the character after the spaces.
    fn skip_spaces(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn skip(&mut self, expected: char) -> bool {
        self.skip_spaces() == Some(expected) && self.next().is_some()
    }

    fn word(&mut self, ends: &str) -> Option<&'a str> {
        let length =
            self.rest.find(|next| ends.contains(next) || name_character(next).is_some()).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(word).filter(|word| !word.is_empty())
    }

    fn value(&mut self, depth: usize) -> Result<Prop, Diagnostic> {
        self.skip_spaces();
        let start = self.rest;
        if self.skip('"') {
            self.rest_of_text().ok_or_else(|| {
                self.error_at(start, "this quote is never closed").help("end it with a straight quote: \"")
            })
        } else if self.skip('[') {
            let mut items = Vec::new();
            while !self.skip(']') {
                if self.rest.is_empty() {
                    return Err(self.error_at(start, "this `[` is never closed"));
                } else if depth == ARRAY_DEPTH.most {
                    return Err(ARRAY_DEPTH.error("arrays nest").at(self.source, self.number, self.column_of(start)));
                }
                items.push(self.value(depth + 1)?);
                self.skip(',');
            }
            Ok(Prop::List(items))
        } else {
            let word = self.word(" \t,;[]=\"").ok_or_else(|| self.expected("a value"))?;
            plain_value(word).ok_or_else(|| self.error_at(start, "this number is too large"))
        }
    }

    fn rest_of_text(&mut self) -> Option<Prop> {
        let mut text = String::new();
        loop {
            text.push(match self.next()? {
                '"' => return Some(Prop::Text(text)),
                '\\' => self.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })?,
                other => other,
            });
        }
    }
}

/// `None` for a number that no decimal can hold.
fn plain_value(word: &str) -> Option<Prop> {
    if let Ok(truth) = word.to_lowercase().parse() {
        Some(Prop::Bool(truth))
    } else if let Ok(whole) = word.parse() {
        Some(Prop::Whole(whole))
    } else if let Ok(decimal) = word.parse::<f64>()
        && word.contains(|character: char| character.is_ascii_digit())
    {
        decimal.is_finite().then_some(Prop::Decimal(decimal))
    } else {
        Some(Prop::Text(word.to_owned()))
    }
}
