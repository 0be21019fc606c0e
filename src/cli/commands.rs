//! Runs the command that the command line names.

use std::process::ExitCode;

use super::arguments::{Command, parse};
use super::console::{Failure, out};
use super::{check, export, jump, new, play, simulate, solve};
use crate::files::{Diagnostic, Files};
use crate::platform::with_deep_stack;
use crate::script::api::{definitions, reference_page};

/// `built_in` is the game to fall back on, and for `new` to write.
pub fn run(built_in: &Files) -> ExitCode {
    let result = with_deep_stack(|| dispatch(parse()?, built_in));
    let result = result.unwrap_or_else(|cause| Err(Diagnostic::error(format!("cannot start: {cause}")).into()));
    result.map_or_else(Failure::report, |()| 0).into()
}

fn dispatch(command: Command, built_in: &Files) -> Result<(), Failure> {
    match command {
        Command::Play(arguments) => play::play(&arguments, built_in),
        Command::Sim(arguments) => simulate::sim(&arguments, built_in),
        Command::Check(arguments) => check::check(&arguments.game, &arguments.options(), built_in),
        Command::Test(arguments) => simulate::test(&arguments, built_in),
        Command::Solve(arguments) => solve::solve(&arguments, built_in),
        Command::Jump(arguments) => jump::jump(&arguments, built_in),
        Command::Export(arguments) => export::export(&arguments, built_in),
        Command::New { dir } => new::new(&dir, built_in),
        Command::Api { markdown } => out(if markdown { reference_page() } else { definitions() }.trim_end()),
    }
}
