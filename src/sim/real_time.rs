//! From a window's frames and key events to ticks and their inputs.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use crate::content::Settings;
use crate::script::control_names::TOUCH;
use crate::world::{Input, Name};

pub const TICKS_PER_SECOND: u64 = 60;

/// A frame longer than this was a stall, and is not caught up with.
const STALL: Duration = Duration::from_millis(200);
/// A frame within this fraction of a tick counts as one, so a 60 Hz display never gets 0 then 2.
const SNAP: f64 = 0.02;
/// In ticks: more than the error of a clock that counts whole milliseconds, and less than half a frame at 240 Hz.
const JITTER: f64 = 0.1;

/// Turns frames of any length into ticks of one length.
pub struct Pacer {
    /// Ticks that are due, with the fraction.
    owed: f64,
    /// Frames since the last one that ran a tick, and from the one before that to it.
    waited: u32,
    last_wait: u32,
}

impl Default for Pacer {
    fn default() -> Pacer {
        Pacer { owed: 0.5, waited: 0, last_wait: 1 }
    }
}

impl Pacer {
    /// How many ticks to run for a frame. `speed` is 1 for real time.
    pub fn ticks_for(&mut self, frame: Duration, speed: f64) -> u32 {
        let ticks = frame.as_secs_f64() * TICKS_PER_SECOND as f64;
        self.owed += speed * if frame > STALL || (ticks - 1.0).abs() < SNAP { 1.0 } else { ticks };
        self.waited = self.waited.saturating_add(1);
        // Where the clock leaves room for doubt, the rhythm stays as it was.
        let by_rhythm = if self.waited >= self.last_wait { 1.0_f64 } else { 0.0 };
        let due = by_rhythm.clamp((self.owed - JITTER).floor(), (self.owed + JITTER).floor()).max(0.0);
        if due > 0.0 {
            self.last_wait = std::mem::take(&mut self.waited);
        }
        self.owed -= due;
        due as u32
    }
}

/// Presses and releases of one action that may wait for a tick. More would feel like lag.
const LONGEST_QUEUE: usize = 4;

/// Turns key, pad and touch events into one input a tick, so that no press is lost or doubled.
#[derive(Default)]
pub struct Buttons {
    down: BTreeSet<String>,
    actions: Vec<Action>,
}

struct Action {
    name: Name,
    /// In the last tick.
    held: bool,
    /// Each tick takes one, so that a tap between two ticks is held for one.
    changes: VecDeque<bool>,
}

impl Buttons {
    pub fn set(&mut self, button: &str, is_down: bool, settings: &Settings) {
        if is_down {
            self.down.insert(button.to_owned());
        } else {
            self.down.remove(button);
        }
        self.note_changes(settings);
    }

    /// For when the window loses focus, and will not hear of the releases.
    pub fn release_all(&mut self) {
        self.down.clear();
    }

    /// Drops taps that no tick has seen, such as those made while paused.
    pub fn forget_taps(&mut self) {
        self.actions.iter_mut().for_each(|action| action.changes.clear());
    }

    fn note_changes(&mut self, settings: &Settings) {
        if !settings.actions().eq(self.actions.iter().map(|action| action.name)) {
            self.actions =
                settings.actions().map(|name| Action { name, held: false, changes: VecDeque::new() }).collect();
        }
        for (action, (_, buttons)) in self.actions.iter_mut().zip(&settings.controls) {
            let is_its_touch = |button: &String| button.strip_prefix(TOUCH) == Some(action.name.as_str());
            let is_down = self.down.iter().any(|button| buttons.contains(button) || is_its_touch(button));
            if is_down == action.changes.back().copied().unwrap_or(action.held) {
                continue;
            } else if action.changes.len() == LONGEST_QUEUE {
                action.changes.pop_back();
            } else {
                action.changes.push_back(is_down);
            }
        }
    }

    pub fn next_input(&mut self, settings: &Settings) -> Input {
        self.note_changes(settings);
        for action in &mut self.actions {
            action.held = action.changes.pop_front().unwrap_or(action.held);
        }
        Input::holding(self.actions.iter().filter(|action| action.held).map(|action| action.name))
    }
}
