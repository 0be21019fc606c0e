//! Whether the game's time is passing.

use super::input::Input;

#[derive(Clone, Debug, Default)]
pub struct Time {
    /// What `tick()` gives: the ticks that were neither paused nor frozen.
    pub elapsed: u64,
    pub is_paused: bool,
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
