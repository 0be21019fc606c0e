//! The parts of the world that belong to no entity and no level: keys, time, random numbers and music.

use std::rc::Rc;

use super::name::Name;

/// What the player does in one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// In alphabetical order.
    held: Rc<[Name]>,
    /// The level starts again as the tick begins.
    pub restart: bool,
}

impl Input {
    pub fn holding(actions: impl IntoIterator<Item = Name>) -> Input {
        let mut held: Vec<Name> = actions.into_iter().collect();
        held.sort_by_key(|action| action.as_str());
        held.dedup();
        Input { held: held.into(), restart: false }
    }

    pub fn restarting(&self) -> Input {
        Input { restart: true, ..self.clone() }
    }

    /// The actions that pass `keep`.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Input {
        Input::holding(self.held.iter().copied().filter(|action| keep(action.as_str())))
    }

    pub fn and(&self, other: &Input) -> Input {
        Input::holding(self.held.iter().chain(other.held.iter()).copied())
    }

    pub fn actions(&self) -> &[Name] {
        &self.held
    }

    pub fn holds(&self, action: &str) -> bool {
        self.held.iter().any(|held| held.as_str() == action)
    }
}

/// Whether the game's time is passing.
#[derive(Clone, Debug, Default)]
pub struct Time {
    /// What `tick()` gives: the ticks that were neither paused nor frozen.
    pub elapsed: u64,
    pub is_paused: bool,
    /// During a pause: what the last tick before it held.
    pub held_before_pause: Option<Input>,
    /// Ticks of hit-stop to come.
    pub frozen_for: u32,
    /// `None` while the world's input is what is really held.
    pub frozen_input: Option<FrozenInput>,
}

/// What the keys did while the game was not looking.
#[derive(Clone, Debug)]
pub struct FrozenInput {
    /// What was held in the last tick.
    pub latest: Input,
    /// The presses that no hook has seen yet.
    pub taps: Input,
}

/// SplitMix64, spelt out so that no dependency update can change a replay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Random(pub(super) u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    /// From 0 up to, but not including, 1.
    pub fn decimal(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        for (shift, multiplier) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)] {
            bits = (bits ^ bits >> shift).wrapping_mul(multiplier);
        }
        (bits >> 11) as f64 / (1_u64 << 53) as f64
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Music {
    /// Empty for silence.
    pub name: Rc<str>,
    /// Ticks over which it replaces the music before.
    pub fade: u32,
    /// The seconds into it that it goes back to when it ends.
    pub loop_from: f64,
    /// The tick on which it began.
    pub since: u64,
}

/// What should be heard. It is part of the world, so that it follows a scrub or a reload.
#[derive(Clone, Debug, PartialEq)]
pub struct Soundtrack {
    pub music: Music,
    /// Both from 0 to 1.
    pub music_volume: f64,
    pub sound_volume: f64,
}

impl Default for Soundtrack {
    fn default() -> Soundtrack {
        Soundtrack { music: Music::default(), music_volume: 1.0, sound_volume: 1.0 }
    }
}
