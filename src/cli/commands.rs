//! The command line, and what each command runs. With no command, it opens the window.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use super::console::{Console, Failure, cannot_write, out, run_to_exit, say};
use super::export::ExportArguments;
use super::game_arguments::{RunArguments, StartArguments};
use super::jump::JumpArguments;
use super::licenses::LICENSES;
use super::solve::{PlaytestArguments, SolveArguments};
use super::{check, export, jump, new, simulate, solve};
use crate::files::{Diagnostic, Files, did_you_mean};
use crate::script::api::{definitions, reference_page};
use crate::sim::check_traced_kinds;
use crate::tools::{Desk, Recorder, ReplayFile, Session};
use crate::window;

/// A small platformer whose scripts reload as you play. With no command, it plays.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: PlayArguments,
    /// Print the licences of all that is in this program
    #[arg(long, exclusive = true)]
    licenses: bool,
}

#[derive(Subcommand)]
enum Command {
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
    /// Find each level's tightest jumps, its traps, and what cannot be reached
    Playtest(PlaytestArguments),
    /// Measure the player's jump
    Jump(JumpArguments),
    /// Write the sample game to a folder; never overwrites a file
    New {
        dir: PathBuf,
        /// Write only one room, and a box that runs and jumps
        #[arg(long)]
        empty: bool,
    },
    /// Write the game as one web page, or one program
    Export(ExportArguments),
    /// Print the script API as a Rhai definitions file
    Api {
        /// Print it as the manual's reference page instead
        #[arg(long)]
        markdown: bool,
    },
    #[command(skip)]
    Licenses,
}

fn parse() -> Result<Command, Failure> {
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
    let Arguments { command, play, licenses } = Arguments::parse();
    Ok(command.unwrap_or(if licenses { Command::Licenses } else { Command::Play(play) }))
}

/// `built_in` is the game to fall back on, and for `new` to write.
pub fn run(built_in: &Files) -> ExitCode {
    run_to_exit(|| dispatch(parse()?, built_in))
}

fn dispatch(command: Command, built_in: &Files) -> Result<(), Failure> {
    match command {
        Command::Play(arguments) => play(&arguments, built_in),
        Command::Sim(arguments) => simulate::sim(&arguments, built_in),
        Command::Check(arguments) => check::check(&arguments.game, &arguments.options(), built_in),
        Command::Test(arguments) => simulate::test(&arguments, built_in),
        Command::Solve(arguments) => solve::solve(&arguments, built_in),
        Command::Playtest(arguments) => solve::playtest(&arguments, built_in),
        Command::Jump(arguments) => jump::jump(&arguments, built_in),
        Command::Export(arguments) => export::export(&arguments, built_in),
        Command::New { dir, empty: false } => new::new(&dir, built_in),
        Command::New { dir, empty: true } => new::new(&dir, &new::empty_game()),
        Command::Api { markdown } => out(if markdown { reference_page() } else { definitions() }.trim_end()),
        Command::Licenses => out(LICENSES.trim_end()),
    }
}

#[derive(Args)]
struct PlayArguments {
    #[command(flatten)]
    run: RunArguments,
    /// Neither read nor write the game's saves
    #[arg(long)]
    no_saves: bool,
}

fn play(arguments: &PlayArguments, built_in: &Files) -> Result<(), Failure> {
    let (files, options) = (arguments.run.start.game.files(built_in)?, arguments.run.options()?);
    let played = options.replay.as_ref().map(|replay| PathBuf::from(&replay.path));
    let mut session =
        if arguments.no_saves { Session::open(files, options) } else { Session::open_with_saves(files, options) };
    // No save can mend the command line, or the replay.
    let cannot_be_mended = |error: &Diagnostic| error.is_usage() || played.as_deref() == Some(Path::new(error.path()));
    match &session.game {
        Some(game) => check_traced_kinds(&game.content.program, &arguments.run.trace)?,
        None if session.reloader.errors.iter().any(cannot_be_mended) => {
            return Err(session.reloader.errors.to_vec().into());
        }
        None => {}
    }
    session.traced = arguments.run.trace.clone();
    session.last_tick = arguments.run.ticks;
    let mut console = Console::default();
    let mut desk = Desk::new(session);
    desk.recorder = arguments.run.record.clone().map(|path| Recorder::start(ReplayFile::new(path, played)));
    let record = arguments.run.record.clone().unwrap_or_default();
    let on_quit = move |desk: Desk| finish_playing(desk, &record).map_or_else(Failure::report, |()| 0);
    window::play(desk, move |event| console.show(event), on_quit);
    Ok(())
}

fn finish_playing(Desk { session, recorder, .. }: Desk, record: &Path) -> Result<(), Failure> {
    if let Some(result) = recorder.and_then(|recorder| recorder.finish(&session)) {
        say(result.map_err(|cause| cannot_write(record, &cause))?);
    }
    if session.game.is_none() || session.run_error().is_some() { Err(Failure::Reported) } else { Ok(()) }
}
