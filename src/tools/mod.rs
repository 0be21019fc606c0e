//! What a designer does to a game: edits it live, tunes it, and searches its levels.

mod live;
pub mod search;
mod tuning;

pub use live::game::{Game, Profile};
pub use live::preview::{Appearance, Preview, Selection, Trail};
pub use live::recording::Recording;
pub use live::session::{Event, Session};
pub use search::LiveSearch;
pub use tuning::constants::{ConstantId, Literals, save_literals, write_literal};
pub use tuning::jump::{Jump, JumpFigure, JumpReport};
pub use tuning::jump_fit::{Fit, JumpTarget, constants_to_vary};
pub use tuning::sliders::Tunable;
pub use tuning::tuner::Tuner;
