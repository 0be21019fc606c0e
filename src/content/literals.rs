//! A script's constants as text: where each value is, so that only it is replaced.

use std::ops::Range;

use crate::files::{Diagnostic, did_you_mean};
use crate::script::{Outcome, Script};

/// Where the value of each top-level constant is in the script's text.
pub fn value_spans(script: &Script) -> impl Iterator<Item = (&str, Range<usize>)> {
    script.constants().filter_map(|(name, position)| {
        let after_const = script.source.offset(position.line()?, position.position()?);
        let mut code = code_characters(&script.source.text, after_const)
            .skip_while(|(_, character)| *character != '=')
            .skip(1)
            .peekable();
        let start = code.peek()?.0;
        let mut depth = 0;
        let ends = code.take_while(|(_, character)| {
            depth += i32::from("([{".contains(*character)) - i32::from(")]}".contains(*character));
            *character != ';' || depth > 0
        });
        let (last, character) = ends.last()?;
        Some((name, start..last + character.len_utf8()))
    })
}

/// The characters from `at` on, without spaces, comments and the insides of quotes.
fn code_characters(text: &str, mut at: usize) -> impl Iterator<Item = (usize, char)> {
    let mut open_quote = None;
    std::iter::from_fn(move || {
        loop {
            let (rest, start) = (&text[at..], at);
            let character = rest.chars().next()?;
            at += character.len_utf8();
            match (open_quote, character) {
                (Some('"' | '\''), '\\') => at += text[at..].chars().next().map_or(0, char::len_utf8),
                (Some(quote), _) if quote != character => {}
                (_, '"' | '\'' | '`') => {
                    open_quote = open_quote.xor(Some(character));
                    return Some((start, character));
                }
                _ if rest.starts_with("//") => at = start + rest.find('\n').unwrap_or(rest.len()),
                _ if rest.starts_with("/*") => at = start + rest.find("*/").map_or(rest.len(), |end| end + 2),
                _ if character.is_whitespace() => {}
                _ => return Some((start, character)),
            }
        }
    })
}

/// Whether a literal is a whole number; `None` if it is not a plain number at all.
pub fn is_whole_literal(text: &str) -> Option<bool> {
    let digits = text.replace('_', "");
    let is_number = digits.parse::<f64>().is_ok()
        && text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit());
    is_number.then(|| digits.parse::<i64>().is_ok())
}

pub fn span_of(script: &Script, name: &str) -> Outcome<Range<usize>> {
    value_spans(script).find(|(other, _)| *other == name).map(|(_, span)| span).ok_or_else(|| {
        let help = did_you_mean(name, value_spans(script).map(|(name, _)| name));
        Diagnostic::error(format!("{} has no constant `{name}`", script.path)).help(help)
    })
}
