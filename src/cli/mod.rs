//! The `pixelstep` command.

mod arguments;
mod check;
mod console;
mod simulate;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use clap::Parser;
use serde_json::json;

use self::arguments::{Arguments, Command, GameArguments, PlayArguments};
use self::console::{Console, Failure, hide_caught_panics, out, say};
use crate::files::{Diagnostic, Files};
use crate::game::{Jump, JumpFigures, Session};
use crate::script::{Content, Host, definitions, reference_page};
use crate::window;

/// Runs the command line of this process. `built_in` is the game to fall back on, and for `new` to write.
pub fn run(built_in: &Files) -> ExitCode {
    let Arguments { command, play: default } = Arguments::parse();
    hide_caught_panics();
    let result = match command.unwrap_or(Command::Play(default)) {
        Command::Play(arguments) => play(&arguments, built_in),
        Command::Sim(arguments) => Host::with_deep_stack(|| simulate::sim(&arguments, built_in)),
        Command::Check(arguments) => Host::with_deep_stack(|| check::check(&arguments, built_in)),
        Command::Test(arguments) => Host::with_deep_stack(|| simulate::test(&arguments, built_in)),
        Command::Jump { game, json } => Host::with_deep_stack(|| jump(&game, built_in, json)),
        Command::New { dir } => new(&dir, built_in),
        Command::Api { markdown } => out(if markdown { reference_page() } else { definitions() }.trim_end()),
    };
    result.map_or_else(Failure::report, |()| 0).into()
}

fn play(arguments: &PlayArguments, built_in: &Files) -> Result<(), Failure> {
    let (files, options) = (arguments.run.game.files(built_in)?, arguments.run.options()?);
    let mut session = Session::open(files, options);
    match &session.game {
        Some(game) => arguments.run.check_traced_kinds(&game.content)?,
        // No save can mend the command line.
        None if session.load_errors.iter().all(Diagnostic::is_usage) => return Err(session.load_errors.into()),
        None => {}
    }
    session.traced = arguments.run.traced();
    session.last_tick = arguments.run.ticks;
    let (mut console, record) = (Console::default(), arguments.record.clone());
    let on_quit =
        move |session: &Session| finish_playing(session, record.as_deref()).map_or_else(Failure::report, |()| 0);
    let cause = window::play(session, move |event| console.show(event), on_quit);
    Err(Diagnostic::error(format!("cannot open a window ({cause}); `pixelstep sim` runs a game without one")).into())
}

fn finish_playing(session: &Session, record: Option<&Path>) -> Result<(), Failure> {
    if let (Some(path), Some(game)) = (record, &session.game) {
        fs::write(path, game.recording(&session.options.overrides)).map_err(|cause| cannot_write(path, &cause))?;
        say(game.recording_report(path));
    }
    if session.game.is_none() || session.run_error.is_some() { Err(Failure::Reported) } else { Ok(()) }
}

fn load(arguments: &GameArguments, built_in: &Files) -> Result<(Rc<Host>, Rc<Content>), Failure> {
    let host = Host::new();
    let content = Content::load(&host, arguments.files(built_in)?, &arguments.overrides(), &Content::default())?;
    Ok((host, Rc::new(content)))
}

fn jump(arguments: &GameArguments, built_in: &Files, as_json: bool) -> Result<(), Failure> {
    let (host, content) = load(arguments, built_in)?;
    let JumpFigures { held, tapped } = JumpFigures::measure(&host, &content)?;
    if as_json {
        let figures = |jump: Jump| json!({ "height": jump.height, "ticks": jump.ticks, "distance": jump.distance });
        return out(json!({ "held": figures(held), "tapped": figures(tapped) }));
    }
    out(format!("held:   {held}\ntapped: {tapped}"))
}

fn cannot_write(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {cause}", path.display()))
}

fn new(folder: &Path, sample: &Files) -> Result<(), Failure> {
    if let Some(taken) = sample.under("").map(|path| folder.join(path)).find(|path| path.symlink_metadata().is_ok()) {
        let error = Diagnostic::error(format!("{} exists already, so nothing was written", taken.display()));
        return Err(error.help("choose a new or empty folder".to_owned()).into());
    }
    for path in sample.under("") {
        let (target, bytes) = (folder.join(path), sample.bytes(path)?);
        let write = || {
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            fs::File::create_new(&target)?.write_all(&bytes)
        };
        write().map_err(|cause| cannot_write(&target, &cause))?;
    }
    out(format!(
        "Wrote the sample game to {0}. Play it with `pixelstep {0}`, and edit scripts/tuning.rhai as it runs.",
        folder.display()
    ))
}
