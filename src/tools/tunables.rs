//! Constants as the tuning panel shows them, and writing one back into its file.

use std::ops::Range;

use rhai::Dynamic;

use crate::content::{Content, is_whole_literal, span_of, value_spans};
use crate::files::{Diagnostic, Source, splice_encoded};
use crate::script::{Host, Outcome, TUNING_FILE, compile};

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

/// Ranges come from the file as it is saved, so that a drag does not move them.
pub fn tunables(content: &Content) -> Vec<Tunable> {
    let Some(script) = content.program.script(TUNING_FILE) else { return Vec::new() };
    let text = &script.source.text;
    let describe = |(name, span): (&str, Range<usize>)| {
        let (label, range) = split_range(comment_of(text, &span));
        let value = content.program.constants.get(name, Some(&script.path))?.to_dynamic();
        let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok();
        let slider = is_whole_literal(&text[span.clone()]).zip(number).map(|(is_whole, value)| {
            let (low, high) =
                range.unwrap_or_else(|| sensible_range(text[span].replace('_', "").parse().unwrap_or(value), is_whole));
            Slider { value, low, high, is_whole }
        });
        Some(Tunable { name: name.to_owned(), label, value, slider })
    };
    value_spans(script).filter_map(describe).collect()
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

/// The bytes of a script with one constant's literal replaced, and nothing else.
pub fn write_literal(host: &Host, file: &[u8], name: &str, literal: &str) -> Outcome<Vec<u8>> {
    let script = compile(host, Source::decode(TUNING_FILE, file))?;
    let span = span_of(&script, name)?;
    if is_whole_literal(&script.source.text[span.clone()]).is_none() {
        return Err(Diagnostic::error(format!("`{name}` is no longer a plain number")));
    }
    Ok(splice_encoded(file, span, literal))
}
