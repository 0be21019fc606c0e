//! Constants as the tuning panel shows them, and the round values that a drag or a nudge can give them.

use std::ops::Range;

use super::constants::{ConstantId, literal_of, number_in};
use crate::content::{Content, is_whole_literal, value_spans};
use crate::script::Script;

/// A drag has at most this many stops, and a nudge is finer still.
const STOPS: f64 = 100.0;
const NUDGES: f64 = 500.0;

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
    /// A script's constants. `earlier` finds one as it was before, so that its original stays, and
    /// during a drag, its range.
    pub(super) fn all_in<'a>(
        script: &Script,
        content: &Content,
        is_dragging: bool,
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
            let original = earlier.filter(|_| is_whole_literal(literal).is_some()).map_or(literal, |it| &it.original);
            let slider = is_whole_literal(literal).zip(number).map(|(is_whole, value)| {
                let held = earlier.and_then(|earlier| earlier.slider).filter(|_| is_dragging);
                let first = number_in(original).map(|original| Slider::around(original, is_whole));
                match (range, held.or(first).filter(|slider| slider.holds(value))) {
                    (Some((low, high)), _) => Slider { low, high, is_whole },
                    (None, Some(kept)) => Slider { is_whole, ..kept },
                    (None, None) => Slider::around(value, is_whole),
                }
            });
            let original = original.to_owned();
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

/// The range of a slider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

impl Slider {
    /// From zero to a round number at least twice the value.
    pub fn around(value: f64, is_whole: bool) -> Slider {
        let least = match (is_whole, value == 0.0) {
            (true, _) => 10.0,
            (false, true) => 1.0,
            (false, false) => 1e-9,
        };
        let end = round_up((value.abs() * 2.0).clamp(least, 1e15));
        if value < 0.0 { Slider { low: -end, high: 0.0, is_whole } } else { Slider { low: 0.0, high: end, is_whole } }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How far along `value` is, from 0 to 1.
    pub fn fraction_of(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn value_at(&self, fraction: f64) -> f64 {
        self.low + (self.high - self.low) * fraction.clamp(0.0, 1.0)
    }

    /// The gap between the stops of a drag.
    pub(super) fn step(&self) -> f64 {
        let step = round_up((self.high - self.low) / STOPS);
        if self.is_whole { step.max(1.0) } else { step }
    }

    /// The stop nearest to a point `fraction` of the way along.
    pub fn literal_at(&self, fraction: f64) -> String {
        let stop = (self.value_at(fraction) / self.step()).round() * self.step();
        literal_of(stop.clamp(self.low, self.high), self.is_whole)
    }

    /// The next round value above `value`, or below. It may leave the range.
    pub fn nudged(&self, value: f64, upward: bool) -> String {
        // Without it, 0.17 might count as just under 170 thousandths.
        const EPSILON: f64 = 1e-6;
        let step = if self.is_whole { 1.0 } else { power_of_ten_below((self.high - self.low) / NUDGES) };
        let count = if upward { (value / step + EPSILON).floor() + 1.0 } else { (value / step - EPSILON).ceil() - 1.0 };
        literal_of(count * step, self.is_whole)
    }
}

fn power_of_ten_below(value: f64) -> f64 {
    10_f64.powf((value.log10() + 1e-9).floor())
}

/// To 1, 2 or 5 times a power of ten.
fn round_up(value: f64) -> f64 {
    let power = power_of_ten_below(value);
    [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= value * (1.0 - 1e-9)).unwrap_or(10.0) * power
}
