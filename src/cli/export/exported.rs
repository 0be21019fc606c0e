//! The command line of an exported program.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::program::own_bundle;
use crate::cli::console::Failure;
use crate::files::{Diagnostic, Source};
use crate::platform::{new_host, with_deep_stack};
use crate::window::exported::{Bundle, Launch, Run, play_in_window};

/// A game. F11 is full screen.
#[derive(Parser)]
struct ProgramArguments {
    /// Take the input from a replay file, and leave the saves alone
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Stop after N ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// After each tick, print a JSON line for each entity of this kind (repeatable)
    #[arg(long, value_name = "KIND")]
    trace: Vec<String>,
}

/// Plays the game on the end of this program. `None` if it has none.
pub fn run_exported() -> Option<ExitCode> {
    let bundle = own_bundle()?;
    let status = match with_deep_stack(move || play(bundle, ProgramArguments::parse())) {
        Ok(Ok(())) => 0,
        Ok(Err(failure)) => failure.report(),
        Err(cause) => Failure::from(Diagnostic::error(format!("no stack to play on: {cause}"))).report(),
    };
    Some(status.into())
}

fn play(bytes: Vec<u8>, arguments: ProgramArguments) -> Result<(), Failure> {
    let mut launch = Launch { replay: None, ticks: arguments.ticks, traced: arguments.trace };
    if let Some(path) = &arguments.replay {
        let unread = |cause| Failure::Usage(Diagnostic::error(format!("cannot read {}: {cause}", path.display())));
        launch.replay = Some(Source::decode(&path.to_string_lossy(), &fs::read(path).map_err(unread)?));
    }
    let (host, bundle) = (new_host(), Bundle::decode(&bytes)?);
    drop(bytes);
    let content = bundle.load(&host)?;
    let has_terminal = launch.replay.is_some() || launch.ticks.is_some() || !launch.traced.is_empty();
    let run = match Run::start(host, &content, &bundle.save_name, &launch) {
        Err(errors) if has_terminal => return Err(errors.into()),
        started => started.map_err(|mut errors| errors.remove(0)),
    };
    play_in_window(&content.settings, run, launch.ticks.is_some());
    Ok(())
}
