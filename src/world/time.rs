//! Whether the game's time is passing.

use super::input::Input;

#[derive(Clone, Debug, Default)]
pub struct Time {
    /// What `tick()` gives: the ticks that were neither paused nor frozen.
    pub elapsed: u64,
    pub is_paused: bool,
    /// Ticks of hit-stop to come.
    pub frozen_for: u32,
    /// In the ticks of a freeze so far: the latest input, and all that was newly pressed.
    pub unseen: Option<(Input, Input)>,
}
