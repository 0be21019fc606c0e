//! A game's files as bytes and text, and the mistakes in them.

mod diagnostic;
mod encoding;
mod json;
mod limit;
mod snapshot;
mod words;

pub use diagnostic::{Diagnostic, Source, did_you_mean};
pub use encoding::{Splice, name_character, splice_encoded};
pub use json::with_whole_numbers;
pub use limit::Limit;
pub use snapshot::{
    Bytes, Contents, FOREIGN_FONTS, FOREIGN_FORMATS, Files, Origin, extension, find_named, has_extension, is_absolute,
    is_foreign, is_game_file, is_hidden, is_same_name, is_tiled_project, resolve_path, same_bytes, stem,
};
pub use words::{count, listed};
