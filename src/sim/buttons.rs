//! Turns key and pad events into one input a tick, so that no press is lost or doubled.

use std::collections::{BTreeSet, VecDeque};

use crate::content::Settings;
use crate::world::{Input, Name};

/// Presses and releases of one action that may wait for a tick. More would feel like lag.
const LONGEST_QUEUE: usize = 4;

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
            let is_down = buttons.iter().any(|button| self.down.contains(button));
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
