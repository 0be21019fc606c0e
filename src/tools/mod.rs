//! What a designer does to a game: searches its levels, plays it live, edits its files and tunes it.
//!
//! Each of these imports only from those before it.

pub mod search;

mod live;

mod editing;

mod tuning;

mod desk;

pub use desk::{Desk, Request};
pub use editing::gesture::{Brush, Gesture, Line, Tile, tiles_along, tiles_within};
pub use editing::writing::write_texts;
pub use live::event::Event;
pub use live::game::{Game, Profile};
pub use live::live_search::{LiveSearch, Wanted};
pub use live::preview::{Preview, Selection, Trail};
pub use live::recorder::{Recorder, ReplayFile};
pub use live::recording::Recording;
pub use live::session::Session;
pub use tuning::constants::{ConstantId, Literals, with_literals};
pub use tuning::jump::{Jump, JumpFigure, JumpReport};
pub use tuning::jump_fit::{Fit, JumpTarget, constants_to_vary};
pub use tuning::placement::{Handle, Selected};
pub use tuning::sliders::Tunable;
