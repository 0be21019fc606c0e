//! What a session has for the window to show, sound or print.

use crate::files::Diagnostic;
use crate::script::{Effects, Sound};

#[derive(Debug, PartialEq)]
pub enum Event {
    /// A notice, for the window and the terminal.
    Report(String),
    /// A notice that files were saved. What was said of the older ones no longer holds.
    Saved(String),
    Mistake(Diagnostic),
    Print(String),
    Sound(Sound),
    Trace(String),
}

impl Event {
    pub(super) fn all_of(effects: Effects) -> impl Iterator<Item = Event> {
        let sounds = effects.sounds.into_iter().map(Event::Sound);
        effects.prints.into_iter().map(Event::Print).chain(sounds)
    }
}
