//! Loads one version of a game: its scripts, constants, settings, levels and sprites.

mod loader;
mod overrides;
mod passed_over;
mod settings;
mod shapes;
mod unmatched;

pub use loader::Content;
pub use overrides::{Overrides, constant_named, is_whole_literal, span_of, value_spans};
pub use settings::Settings;
