//! A game's files as bytes, from disk or embedded; noticing changes; reporting mistakes in them.

mod diagnostic;
mod folder;
mod text;
mod watcher;

pub use diagnostic::{Diagnostic, did_you_mean};
pub use folder::{Bytes, Files, Folder, extension, is_game_file, stem};
pub use text::{Source, name_character};
pub use watcher::Watcher;
