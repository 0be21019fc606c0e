//! A game's files as bytes and text, and the mistakes in them.

mod diagnostic;
mod encoding;
mod limit;
mod snapshot;

pub use diagnostic::{Diagnostic, Source, did_you_mean};
pub use encoding::{name_character, splice_encoded};
pub use limit::Limit;
pub use snapshot::{
    Bytes, Contents, FileVersions, Files, Origin, extension, is_absolute, is_game_file, is_hidden, resolve_path,
    same_bytes, stem,
};
