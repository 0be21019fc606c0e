//! `play`: the window.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, Failure, cannot_write, say};
use super::game_arguments::RunArguments;
use crate::files::{Diagnostic, Files};
use crate::platform::check_writable;
use crate::tools::Session;
use crate::window;

#[derive(Args)]
pub struct PlayArguments {
    #[command(flatten)]
    pub run: RunArguments,
    /// On quitting, write the run as a replay file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

pub fn play(arguments: &PlayArguments, built_in: &Files) -> Result<(), Failure> {
    let (files, options) = (arguments.run.game.files(built_in)?, arguments.run.options()?);
    if let Some(path) = &arguments.record {
        check_writable(path).map_err(|cause| cannot_write(path, &cause))?;
    }
    let played = options.replay.as_ref().map(|replay| PathBuf::from(&replay.path));
    let mut session = Session::open_with_saves(files, options);
    // No save can mend the command line, or the replay.
    let cannot_be_mended = |error: &Diagnostic| error.is_usage() || played.as_deref() == Some(Path::new(error.path()));
    match &session.game {
        Some(game) => arguments.run.check_traced_kinds(&game.content)?,
        None if session.load_errors().iter().any(cannot_be_mended) => {
            return Err(session.load_errors().to_vec().into());
        }
        None => {}
    }
    session.traced = arguments.run.traced();
    session.last_tick = arguments.run.ticks;
    let mut console = Console::default();
    let record = arguments.record.clone();
    let on_quit = move |session: &Session| {
        finish_playing(session, record.as_deref(), played.as_deref()).map_or_else(Failure::report, |()| 0)
    };
    window::play(session, move |event| console.show(event), on_quit);
    Ok(())
}

fn finish_playing(session: &Session, record: Option<&Path>, played: Option<&Path>) -> Result<(), Failure> {
    if let (Some(path), Some(recording)) = (record, session.recording()) {
        say(recording.save_as(path, played).map_err(|cause| cannot_write(path, &cause))?);
    }
    if session.game.is_none() || session.run_error().is_some() { Err(Failure::Reported) } else { Ok(()) }
}
