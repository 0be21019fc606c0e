//! Aseprite files: `format` reads one, and `flatten` makes sprites of its visible layers.

mod blend;
mod flatten;
mod format;

pub use flatten::read_aseprite;
