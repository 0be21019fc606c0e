//! Constants as the tuning panel shows them, and which of them belong to a kind.

use std::collections::BTreeSet;
use std::ops::Range;

use super::constant_id::ConstantId;
use super::slider::{Slider, literal_of, number_in};
use crate::content::{Content, is_whole_literal, value_spans};
use crate::script::{Program, Script};

#[derive(Clone, Debug)]
pub struct Tunable {
    pub id: ConstantId,
    /// The comment after it, or else above it, less any range.
    pub label: String,
    /// The value in use, as text.
    pub shown: String,
    /// The value in use, or 0 if that is not a number.
    pub value: f64,
    /// `None` unless the file gives it as a plain number.
    pub slider: Option<Slider>,
    /// Its literal when the window opened, or when it first became a plain number.
    pub original: String,
}

impl Tunable {
    /// A script's constants. `earlier` finds one as it was before, so that its original and its range stay.
    pub(super) fn all_in<'a>(
        script: &Script,
        content: &Content,
        earlier: impl Fn(&ConstantId) -> Option<&'a Tunable>,
    ) -> Vec<Tunable> {
        let text = &script.source.text;
        let mut tunables = Vec::new();
        for (name, span) in value_spans(script) {
            let Some(stored) = content.program.constants.get(name, Some(&script.path)) else { continue };
            let id = ConstantId::new(script, name);
            let (label, range) = split_range(comment_of(text, &span));
            let (literal, number) = (&text[span], id.number(content));
            let earlier = earlier(&id).filter(|earlier| earlier.slider.is_some());
            let slider = is_whole_literal(literal).zip(number).map(|(is_whole, value)| {
                let kept = earlier.and_then(|earlier| earlier.slider).filter(|slider| slider.holds(value));
                match (range, kept) {
                    (Some((low, high)), _) => Slider { low, high, is_whole },
                    (None, Some(kept)) => Slider { is_whole, ..kept },
                    (None, None) => Slider::around(value, is_whole),
                }
            });
            let original = earlier.filter(|_| slider.is_some()).map_or(literal, |earlier| &earlier.original).to_owned();
            let shown = stored.to_dynamic().to_string();
            tunables.push(Tunable { id, label, shown, value: number.unwrap_or_default(), slider, original });
        }
        tunables
    }

    pub fn is_changed(&self) -> bool {
        self.slider.is_some() && number_in(&self.original) != Some(self.value)
    }

    /// For a drag to that fraction of the slider. The original is a stop too, however odd a number it is.
    pub fn literal_at(&self, fraction: f64) -> Option<String> {
        let slider = self.slider?;
        if (slider.value_at(fraction) - number_in(&self.original)?).abs() < slider.step() / 2.0 {
            return Some(self.original.clone());
        }
        Some(slider.literal_at(fraction))
    }

    pub fn nudged(&self, upward: bool) -> Option<String> {
        self.typed(&self.slider?.nudged(self.value, upward))
    }

    /// `None` unless `text` is a number. A decimal constant stays one, so that divisions by it stay exact.
    pub fn typed(&self, text: &str) -> Option<String> {
        let value = number_in(text)?;
        let is_whole = self.slider?.is_whole && is_whole_literal(text.trim()) == Some(true);
        if number_in(&self.original) == Some(value) && is_whole_literal(&self.original) == Some(is_whole) {
            return Some(self.original.clone());
        }
        Some(literal_of(value, is_whole))
    }
}

/// A script, and the libraries whose helpers it calls, directly or through other helpers.
pub(super) fn with_its_libraries<'a>(script: &'a Script, program: &'a Program) -> Vec<&'a Script> {
    let mut scripts = vec![script];
    let mut seen: BTreeSet<&str> = script.functions.iter().map(|function| function.name.as_str()).collect();
    let mut waiting: Vec<_> = script.outlines().collect();
    while let Some(outline) = waiting.pop() {
        for call in outline.calls.iter().filter(|call| seen.insert(&call.name)) {
            for library in &program.libraries {
                for helper in library.functions.iter().filter(|helper| helper.name == call.name) {
                    waiting.push(&helper.outline);
                    scripts.push(library);
                }
            }
        }
    }
    scripts[1..].sort_by_key(|library| &library.path);
    scripts.dedup_by_key(|script| script.path.clone());
    scripts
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
