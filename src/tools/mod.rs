//! What a designer does to a running game: reloading, time travel, previews and measurement.

mod edited_create;
mod game;
mod jump;
mod migrate;
mod preview;
mod profile;
pub mod search;
mod session;
mod timeline;
mod tunables;

pub use game::Game;
pub use jump::{Jump, JumpFigures};
pub use preview::{Preview, Trail};
pub use profile::Profile;
pub use session::{Event, Session};
pub use tunables::{Slider, Tunable, tunables, write_literal};
