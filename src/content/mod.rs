//! Loads one version of a game: its scripts, constants, settings, levels and sprites.

mod literals;
mod loader;
mod overrides;
mod settings;
mod version;

pub use literals::{is_whole_literal, span_of, value_spans};
pub use overrides::{Overrides, constant_named};
pub use settings::Settings;
pub use version::Content;
