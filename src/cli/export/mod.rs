//! `export`: a finished game as one web page or one program.

mod command;
mod exported;
mod gather;
mod outside;
mod page;
mod program;

pub use command::{ExportArguments, export};
pub use exported::run_exported;
