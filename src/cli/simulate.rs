//! `sim` and `test`: runs with no window.

use super::console::{Failure, cannot_write, out, out_or_drop, say, show_mistake};
use super::game_arguments::{RunArguments, StartArguments};
use crate::files::{Diagnostic, Files};
use crate::script::Host;
use crate::sim::{Options, Start, check_traced_kinds, summary_line, trace_lines};
use crate::tools::search::run_checks;
use crate::tools::{Recording, ReplayFile};

const TICKS_WITHOUT_A_REPLAY: u64 = 600;

/// Plays the game's replay to its end, or else it and then nothing up to `last_tick`.
fn play_out(host: &Host, start: &mut Start, last_tick: Option<u64>, traced: &[String]) -> Result<(), Failure> {
    let Start { moment, replay, effects } = start;
    effects.prints.iter().for_each(say);
    run_checks(host, replay, moment)?.iter().for_each(show_mistake);
    let (mut is_read, mut has_quit) = (true, effects.quits);
    // Each `reach` makes the replay longer.
    while !has_quit && moment.world.tick < last_tick.unwrap_or(replay.inputs.end()) {
        let tick = moment.world.tick + 1;
        let input = replay.inputs.at(tick).cloned().unwrap_or_default();
        let (result, effects) = moment.tick(host, &input, None);
        effects.prints.iter().for_each(say);
        result?;
        match trace_lines(&moment.world, if is_read { traced } else { &[] }).iter().try_for_each(out) {
            Err(Failure::ClosedPipe) => is_read = false,
            written => written?,
        }
        run_checks(host, replay, moment)?.iter().for_each(show_mistake);
        has_quit = effects.quits;
        // With nobody reading, only the replay's verdict is still worth getting.
        if !is_read && tick >= replay.inputs.end() {
            break;
        }
    }
    if has_quit {
        replay.check_nothing_follows(moment.world.tick)?;
    }
    Ok(())
}

pub fn sim(arguments: &RunArguments, built_in: &Files) -> Result<(), Failure> {
    let options = arguments.options()?;
    let (host, content) = arguments.start.game.load(built_in)?;
    let mut start = Start::new(&host, &content, &options)?;
    check_traced_kinds(&content.program, &arguments.trace)?;
    content.warnings(&start.moment.world.level_name).iter().for_each(show_mistake);
    let length = options.replay.is_none().then_some(TICKS_WITHOUT_A_REPLAY);
    let result = play_out(&host, &mut start, arguments.ticks.or(length), &arguments.trace);
    // The keys that led to an error are the most worth keeping.
    if let Some(path) = &arguments.record {
        let saved = ReplayFile::new(path.clone(), None).save(&Recording::of_replay(&start));
        say(saved.map_err(|cause| cannot_write(path, &cause))?);
    }
    result?;
    if arguments.trace.is_empty() { out(summary_line(&start.moment.world)) } else { Ok(()) }
}

pub fn test(arguments: &StartArguments, built_in: &Files) -> Result<(), Failure> {
    let (host, content) = arguments.game.load(built_in)?;
    arguments.options().check_memory(&host)?;
    let replays = arguments.game.replays(built_in)?;
    if replays.is_empty() {
        show_mistake(&Diagnostic::warning("there is no replay in tests/replays").help("F9 in the window records one"));
    }
    let mut failed = 0;
    for source in &replays {
        let run = || -> Result<u64, Failure> {
            let options = Options { replay: Some(source.clone()?), ..arguments.options() };
            let mut start = Start::new(&host, &content, &options)?;
            play_out(&host, &mut start, None, &[]).map(|()| start.moment.world.tick)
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
