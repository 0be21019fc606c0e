//! Compiles, checks and calls a game's Rhai scripts, and gives them their API.

mod api;
mod budget;
mod checks;
mod compiled;
mod constants;
mod content;
mod drawing;
mod engine;
mod expectation;
mod explain;
mod hooks;
mod host;
mod lifecycle;
mod outline;
mod settings;
mod syntax;
mod tuning;

pub use api::{BUILT_IN_FIELDS, GLYPH_WIDTH, definitions, reference_page};
pub use compiled::{Function, Script};
pub use content::{Content, Kind, Overrides, TUNING_FILE, is_kind_path};
pub use drawing::{Draw, Frame};
pub use engine::limited_engine;
pub use hooks::Hooks;
pub use host::{Effects, Host, Mode};
pub use settings::Settings;
pub use tuning::{Slider, Tunable};

/// What script code gives: a value, or a mistake to show the designer.
pub type Outcome<T> = Result<T, crate::files::Diagnostic>;
