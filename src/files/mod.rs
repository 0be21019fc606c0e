//! A game's files as bytes and text, and the mistakes in them.

mod diagnostic;
mod encoding;
mod limit;
mod snapshot;

pub use diagnostic::{Diagnostic, Source, did_you_mean};
pub use encoding::{Splice, name_character, splice_encoded};
pub use limit::Limit;
pub use snapshot::{
    Bytes, Contents, FOREIGN_FORMATS, FileVersions, Files, Origin, extension, find_named, has_extension, is_absolute,
    is_foreign, is_game_file, is_hidden, is_same_name, resolve_path, same_bytes, stem,
};
