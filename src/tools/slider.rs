//! The round values that a drag or a nudge can give a number.

/// A drag has at most this many stops, and a nudge is finer still.
const STOPS: f64 = 100.0;
const NUDGES: f64 = 500.0;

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
        // Without it, 0.17 might count as a hair under 170 thousandths.
        const HAIR: f64 = 1e-6;
        let step = if self.is_whole { 1.0 } else { power_of_ten_below((self.high - self.low) / NUDGES) };
        let count = if upward { (value / step + HAIR).floor() + 1.0 } else { (value / step - HAIR).ceil() - 1.0 };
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

pub(super) fn with_digits(value: f64, significant: usize) -> f64 {
    format!("{value:.*e}", significant - 1).parse().unwrap_or(value)
}

/// A number as a script writes it, without the stray digits that arithmetic leaves.
pub(super) fn literal_of(value: f64, is_whole: bool) -> String {
    if is_whole {
        return (value.round() as i64).to_string();
    }
    // Adding zero turns -0 into 0.
    let text = (with_digits(value, 14) + 0.0).to_string();
    if text.contains('.') { text } else { text + ".0" }
}

/// A plain literal, or what someone types for one: `0,25` too.
pub(super) fn number_in(text: &str) -> Option<f64> {
    text.trim().replace('_', "").replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
