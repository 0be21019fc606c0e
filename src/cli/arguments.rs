//! The command line.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand};

use super::console::Failure;
use super::export::ExportArguments;
use super::game_arguments::{RunArguments, StartArguments};
use super::jump::JumpArguments;
use super::play::PlayArguments;
use super::solve::SolveArguments;
use crate::files::{Diagnostic, did_you_mean};

/// A small platformer whose scripts reload as you play. With no command, it plays.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: PlayArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the window, and reload files as they change
    Play(PlayArguments),
    /// Run the same simulation with no window, as fast as it goes
    Sim(RunArguments),
    /// Report every mistake that can be found without a player
    Check(StartArguments),
    /// Run the replays in tests/replays
    Test(StartArguments),
    /// Search for keys that finish each level
    Solve(SolveArguments),
    /// Measure the player's jump
    Jump(JumpArguments),
    /// Write the sample game to a folder; never overwrites a file
    New { dir: PathBuf },
    /// Write the game as one web page, or one program
    Export(ExportArguments),
    /// Print the script API as a Rhai definitions file
    Api {
        /// Print it as the manual's reference page instead
        #[arg(long)]
        markdown: bool,
    },
}

pub fn parse() -> Result<Command, Failure> {
    // Clap would take a misspelt command for a game's folder.
    let first = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
    let commands: Vec<String> =
        Arguments::command().get_subcommands().map(|command| command.get_name().to_owned()).collect();
    if !commands.contains(&first)
        && !first.starts_with('-')
        && !Path::new(&first).exists()
        && let Some(help) = did_you_mean(&first, &commands)
    {
        return Err(Failure::Usage(Diagnostic::error(format!("there is no command or game `{first}`")).help(help)));
    }
    let Arguments { command, play } = Arguments::parse();
    Ok(command.unwrap_or(Command::Play(play)))
}
