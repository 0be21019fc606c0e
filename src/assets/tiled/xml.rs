//! Just enough XML to look at a file's tags before the `tiled` crate parses it.

use std::ops::Range;

pub struct Tag<'a> {
    /// With a leading `/` if it is a closing tag.
    pub name: &'a str,
    /// Its bytes in the file.
    pub span: Range<usize>,
    /// Whether it has contents, and so a closing tag.
    pub opens: bool,
    attributes: &'a str,
}

impl<'a> Tag<'a> {
    /// Names and values, the values still escaped.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let mut rest = self.attributes;
        std::iter::from_fn(move || {
            let (name, after) = rest.split_once('=')?;
            let mut after = after.trim_start().chars();
            let quote = after.next()?;
            let value;
            (value, rest) = after.as_str().split_once(quote)?;
            Some((name.trim(), value))
        })
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.attributes().find(|&(other, _)| other == name).map(|(_, value)| value)
    }

    /// 0 if it is missing or not a number.
    pub fn number(&self, name: &str) -> f64 {
        self.get(name).and_then(|value| value.parse().ok()).unwrap_or(0.0)
    }
}

/// Stops at a tag that never ends, which the crate will report.
pub fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    const SKIPPED: [(&str, &str); 4] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", ">")];
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find('<')?;
            let rest = &text[start..];
            if let Some((_, end)) = SKIPPED.iter().find(|(begin, _)| rest.starts_with(begin)) {
                at = start + rest.find(end)? + end.len();
                continue;
            }
            let inside = &rest[1..end_of_tag(rest)?];
            at = start + inside.len() + 2;
            let opens = !inside.starts_with('/') && !inside.ends_with('/');
            let inside = inside.strip_suffix('/').unwrap_or(inside);
            let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
            return Some(Tag { name, span: start..at, opens, attributes });
        }
    })
}

fn end_of_tag(text: &str) -> Option<usize> {
    let mut quote = None;
    text.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    })
}
