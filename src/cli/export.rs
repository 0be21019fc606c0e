//! `export`: a finished game as one web page or one program.

use std::path::PathBuf;

use clap::Args;

use super::check::check;
use super::console::Failure;
use super::game_arguments::GameArguments;
use crate::files::Files;

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The file to write: a web page if it ends in .html, and otherwise a program for this system
    #[arg(short, long, value_name = "NAME")]
    output: PathBuf,
}

pub fn export(arguments: &ExportArguments, built_in: &Files) -> Result<(), Failure> {
    check(&arguments.game, built_in)
}
