//! What should be heard. It is part of the world, so that it follows a scrub or a reload.

use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Music {
    /// Empty for silence.
    pub name: Rc<str>,
    /// Ticks over which it replaces the music before.
    pub fade: u32,
    /// The tick on which it began.
    pub since: u64,
}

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
