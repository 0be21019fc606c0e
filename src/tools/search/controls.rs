//! A game's actions as bits, which are cheap to store and can go to another thread.

use rustc_hash::FxHashMap;

use crate::content::Content;
use crate::sim::InputLog;
use crate::world::{Input, Name};

/// One bit for each action that is held, in the order of the game's settings.
pub type Keys = u64;

pub struct Controls {
    actions: Vec<Name>,
    /// Like the next four, 0 if no script reads it or it must not be pressed.
    pub left: Keys,
    pub right: Keys,
    pub jump: Keys,
    pub up: Keys,
    pub down: Keys,
    /// Those that make the player faster while they are held. Like `jump`, they are found by trying.
    pub run: Keys,
    /// Every action that a script reads but the four directions. `jump` is one.
    pub buttons: Vec<Keys>,
    inputs: FxHashMap<Keys, Input>,
    /// For each action: how often it was pressed, and how often that paused the game.
    presses: Vec<(u32, u32)>,
}

impl Controls {
    pub fn new(content: &Content, without: &[String]) -> Controls {
        let actions: Vec<Name> = content.settings.actions().take(Keys::BITS as usize).collect();
        let keys_named = |name: &str| {
            let index = actions.iter().position(|action| action.as_str() == name);
            let is_allowed = content.program.reads(name) && !without.iter().any(|action| action == name);
            index.filter(|_| is_allowed).map_or(0, |index| 1 << index)
        };
        let [left, right, jump, up, down] = ["left", "right", "jump", "up", "down"].map(keys_named);
        let all = actions.iter().map(|action| keys_named(action.as_str()));
        let buttons = all.filter(|keys| keys & !(left | right | up | down) != 0).collect();
        let presses = vec![(0, 0); actions.len()];
        Controls { actions, left, right, jump, up, down, run: 0, buttons, inputs: FxHashMap::default(), presses }
    }

    pub fn toward(&self, dir: i32) -> Keys {
        match dir {
            ..0 => self.left,
            0 => 0,
            1.. => self.right,
        }
    }

    /// Those of `keys` that are no direction.
    pub fn buttons_in(&self, keys: Keys) -> Keys {
        keys & !(self.left | self.right | self.up | self.down)
    }

    /// The name of the first of `keys`.
    pub fn name_of(&self, keys: Keys) -> &'static str {
        self.actions.get(keys.trailing_zeros() as usize).map_or("", |action| action.as_str())
    }

    pub fn input_log(&mut self, keys: &[Keys]) -> InputLog {
        let mut log = InputLog::default();
        keys.iter().for_each(|&held| log.push(self.input(held), 1));
        log
    }

    pub fn input(&mut self, keys: Keys) -> &Input {
        let held = indices(keys).filter_map(|index| self.actions.get(index).copied());
        self.inputs.entry(keys).or_insert_with(|| Input::holding(held))
    }

    pub fn keys_of(&self, input: &Input) -> Keys {
        let held = self.actions.iter().enumerate().filter(|(_, action)| input.actions().contains(action));
        held.map(|(index, _)| 1 << index).sum()
    }

    /// Learns which actions open a pause menu.
    pub fn note_press(&mut self, pressed: Keys, did_pause: bool) {
        for index in indices(pressed) {
            if let Some((presses, pauses)) = self.presses.get_mut(index) {
                *presses += 1;
                *pauses += u32::from(did_pause);
            }
        }
    }

    /// Whether one of `keys` pauses the game wherever it is pressed, unlike one that talks to a sign.
    pub fn opens_a_menu(&self, keys: Keys) -> bool {
        let mut counts = indices(keys).filter_map(|index| self.presses.get(index));
        counts.any(|&(presses, pauses)| pauses * 4 > presses)
    }
}

/// The places of the bits that are set.
pub fn indices(keys: Keys) -> impl Iterator<Item = usize> {
    (0..(Keys::BITS - keys.leading_zeros()) as usize).filter(move |index| keys >> index & 1 == 1)
}
