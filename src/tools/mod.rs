//! What a designer does to a game: edits it live, tunes it, and searches its levels.

mod live;
pub mod search;
mod tuning;

pub use live::encounters::Likeness;
pub use live::framing::{Framing, scale_to_fit};
pub use live::game::{Game, Profile};
pub use live::preview::{Preview, Selection, Trail};
pub use live::recording::Recording;
pub use live::reloading::Event;
pub use live::session::Session;
pub use search::WayWatch;
pub use tuning::constants::{ConstantId, Literals, save_literals, write_literal};
pub use tuning::jump::{Jump, JumpFigure, JumpReport};
pub use tuning::jump_fit::{Fit, Wish, constants_to_vary};
pub use tuning::sliders::Tunable;
pub use tuning::tuner::Tuner;
