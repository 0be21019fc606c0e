//! `sim` and `test`: runs with no window.

use super::console::{Failure, out, out_or_drop, say, show_mistake};
use super::game_arguments::{GameArguments, RunArguments};
use crate::files::{Diagnostic, Files};
use crate::script::Host;
use crate::sim::{Options, Start, summary_line, trace_lines};
use crate::world::{Name, World};

const TICKS_WITHOUT_A_REPLAY: u64 = 600;

/// Plays the game's replay, and then nothing, up to `last_tick`.
fn play_out(host: &Host, start: Start, last_tick: u64, traced: &[Name]) -> Result<World, Failure> {
    let Start { mut moment, replay, effects, .. } = start;
    effects.prints.iter().for_each(say);
    replay.check_expectations(host, &mut moment)?;
    let mut is_read = true;
    for tick in 1..=last_tick {
        let input = replay.inputs.at(tick).cloned().unwrap_or_default();
        let (result, effects) = moment.tick(host, &input, None);
        effects.prints.iter().for_each(say);
        result?;
        match trace_lines(&moment.world, if is_read { traced } else { &[] }).iter().try_for_each(out) {
            Err(Failure::ClosedPipe) => is_read = false,
            written => written?,
        }
        replay.check_expectations(host, &mut moment)?;
        // With nobody reading, only the replay's verdict is still worth getting.
        if !is_read && tick >= replay.inputs.end() {
            break;
        }
    }
    Ok(moment.world)
}

pub fn sim(arguments: &RunArguments, built_in: &Files) -> Result<(), Failure> {
    let options = arguments.options()?;
    let (host, content) = arguments.game.load(built_in)?;
    let start = Start::new(&host, &content, &options)?;
    arguments.check_traced_kinds(&content)?;
    content.warnings(&start.level).iter().for_each(show_mistake);
    let length = if options.replay.is_some() { start.replay.inputs.end() } else { TICKS_WITHOUT_A_REPLAY };
    let traced = arguments.traced();
    let world = play_out(&host, start, arguments.ticks.unwrap_or(length), &traced)?;
    if traced.is_empty() { out(summary_line(&world)) } else { Ok(()) }
}

pub fn test(arguments: &GameArguments, built_in: &Files) -> Result<(), Failure> {
    let (host, content) = arguments.load(built_in)?;
    let replays = arguments.replays(built_in)?;
    if replays.is_empty() {
        show_mistake(
            &Diagnostic::warning("there is no replay in tests/replays").help("F9 in the window records one".to_owned()),
        );
    }
    let mut failed = 0;
    for source in &replays {
        let run = || -> Result<u64, Failure> {
            let options = Options { replay: Some(source.clone()?), ..Options::default() };
            let start = Start::new(&host, &content, &options)?;
            let ticks = start.replay.inputs.end();
            play_out(&host, start, ticks, &[]).map(|_| ticks)
        };
        let path = source.as_ref().map_or_else(Diagnostic::path, |source| &source.path);
        match run() {
            Ok(ticks) => out_or_drop(format!("ok    {path} ({ticks} ticks)"))?,
            Err(failure) => {
                failed += 1;
                out_or_drop(format!("FAIL  {path}"))?;
                failure.report();
            }
        }
    }
    out_or_drop(format!("{} passed, {failed} failed", replays.len() - failed))?;
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}
