//! What a session has to tell.

use crate::files::Diagnostic;
use crate::script::Effects;

/// Something for the window to show, sound or print.
#[derive(Debug, PartialEq)]
pub enum Event {
    /// A notice, for the window and the terminal.
    Report(String),
    Mistake(Diagnostic),
    Print(String),
    Sound(String),
    Trace(String),
}

impl Event {
    pub(super) fn all_of(effects: Effects) -> impl Iterator<Item = Event> {
        let sounds = effects.sounds.into_iter().map(|sound| Event::Sound(sound.to_string()));
        effects.prints.into_iter().map(Event::Print).chain(sounds)
    }
}
