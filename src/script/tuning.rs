//! The constants of `tuning.rhai` as text: where each value is, so that only it is replaced.

use std::ops::Range;

use rhai::{Dynamic, Stmt};

use super::compiled::Script;
use super::constants::Constant;
use super::{Host, Outcome, Overrides, TUNING_FILE};
use crate::files::{Diagnostic, Source, did_you_mean};

/// A constant as the tuning panel shows it.
#[derive(Clone, Debug)]
pub struct Tunable {
    pub name: String,
    /// The comment after it, or else above it, less any range.
    pub label: String,
    pub value: Dynamic,
    /// `None` unless the file gives it as a plain number.
    pub slider: Option<Slider>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

impl Slider {
    /// The literal for a point `fraction` of the way along, with no more digits than a drag can mean.
    pub fn literal_at(&self, fraction: f64) -> String {
        let value = self.low + (self.high - self.low) * fraction.clamp(0.0, 1.0);
        if self.is_whole {
            return (value.round() as i64).to_string();
        }
        let scale = 10_f64.powf((2.0 - (self.high - self.low).log10()).ceil().clamp(0.0, 12.0));
        format!("{:?}", (value * scale).round() / scale + 0.0)
    }
}

/// Where the value of each top-level constant is in the script's text.
fn value_spans(script: &Script) -> impl Iterator<Item = (&str, Range<usize>)> {
    script.top_level.iter().filter_map(|statement| {
        let Stmt::Var(declaration, ..) = statement else { return None };
        let name = script.source.offset(declaration.0.pos.line()?, declaration.0.pos.position()?);
        let mut code = code_characters(&script.source.text, name)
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
        Some((declaration.0.name.as_str(), start..last + character.len_utf8()))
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
fn is_whole_literal(text: &str) -> Option<bool> {
    let digits = text.replace('_', "");
    let is_number = digits.parse::<f64>().is_ok()
        && text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit());
    is_number.then(|| digits.parse::<i64>().is_ok())
}

fn span_of(script: &Script, name: &str) -> Outcome<Range<usize>> {
    value_spans(script).find(|(other, _)| *other == name).map(|(_, span)| span).ok_or_else(|| {
        let help = did_you_mean(name, value_spans(script).map(|(name, _)| name));
        Diagnostic::error(format!("{TUNING_FILE} has no constant `{name}`")).help(help)
    })
}

/// The script's text with other values in it. Doing this in the text makes computed constants follow.
pub fn with_overrides(script: &Script, overrides: &Overrides) -> Outcome<Source> {
    let spans: Outcome<Vec<_>> = overrides.iter().map(|(name, value)| Ok((span_of(script, name)?, value))).collect();
    let mut spans = spans?;
    spans.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut source = script.source.clone();
    for (span, value) in spans {
        let old = &script.source.text[span.clone()];
        // `grav=1` must not turn the divisions that use it into whole ones.
        let point =
            if is_whole_literal(old) == Some(false) && is_whole_literal(value) == Some(true) { ".0" } else { "" };
        let quote = if old.starts_with('"') && !value.starts_with('"') { "\"" } else { "" };
        let line_ends = "\n".repeat(old.matches('\n').count());
        source.text.replace_range(span, &format!("{quote}{value}{point}{quote}{line_ends}"));
    }
    Ok(source)
}

/// `saved` is the file without overrides, whose values set the ranges, so a drag does not move them.
pub fn tunables(saved: &Script, constants: &[Constant]) -> Vec<Tunable> {
    let text = &saved.source.text;
    let describe = |((name, span), constant): ((&str, Range<usize>), &Constant)| {
        let (label, range) = split_range(comment_of(text, &span));
        let value = constant.value.as_float().or_else(|_| constant.value.as_int().map(|whole| whole as f64)).ok();
        let slider = is_whole_literal(&text[span.clone()]).zip(value).map(|(is_whole, value)| {
            let (low, high) =
                range.unwrap_or_else(|| sensible_range(text[span].replace('_', "").parse().unwrap_or(value), is_whole));
            Slider { value, low, high, is_whole }
        });
        Tunable { name: name.to_owned(), label, value: constant.value.clone(), slider }
    };
    value_spans(saved).zip(constants).map(describe).collect()
}

fn comment_of<'a>(text: &'a str, value: &Range<usize>) -> &'a str {
    let after = text[value.end..].lines().next().and_then(|rest| rest.split_once("//")).map(|(_, comment)| comment);
    let above = || text[..value.start].rsplit('\n').nth(1)?.trim().strip_prefix("//");
    after.or_else(above).unwrap_or_default().trim_start_matches('/')
}

/// Takes a range such as `0..1` out of a comment.
fn split_range(comment: &str) -> (String, Option<(f64, f64)>) {
    let range_in = |word: &str| {
        let (low, high) = word.trim_matches(['(', ')', '[', ']', ',', ';', '.', ':']).split_once("..")?;
        let (low, high): (f64, f64) = (low.parse().ok()?, high.trim_start_matches('=').parse().ok()?);
        (low < high && (high - low).is_finite()).then_some((low, high))
    };
    let words: Vec<&str> = comment.split_whitespace().filter(|word| range_in(word).is_none()).collect();
    (words.join(" ").trim_end_matches([',', ';']).to_owned(), comment.split_whitespace().find_map(range_in))
}

/// From zero to a round number at least twice the value.
fn sensible_range(value: f64, is_whole: bool) -> (f64, f64) {
    let least = match (is_whole, value == 0.0) {
        (true, _) => 10.0,
        (false, true) => 1.0,
        (false, false) => 1e-9,
    };
    let wanted = (value.abs() * 2.0).clamp(least, 1e15);
    let power = 10_f64.powf(wanted.log10().floor());
    let end = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= wanted).unwrap_or(10.0) * power;
    if value < 0.0 { (-end, 0.0) } else { (0.0, end) }
}

impl Host {
    /// The bytes of a tuning file with one constant's literal replaced, and nothing else.
    pub fn write_literal(&self, file: &[u8], name: &str, literal: &str) -> Outcome<Vec<u8>> {
        let script = Host::with_deep_stack(|| Script::compile(self, Source::decode(TUNING_FILE, file)))?;
        let span = span_of(&script, name)?;
        if is_whole_literal(&script.source.text[span.clone()]).is_none() {
            return Err(Diagnostic::error(format!("`{name}` is no longer a plain number")));
        }
        Ok(Source::splice_encoded(file, span, literal))
    }
}
