//! `sim` and `test`: runs with no window.

use super::arguments::{GameArguments, RunArguments};
use super::console::{Failure, out, say, show_mistake};
use crate::files::{Diagnostic, Files};
use crate::game::{Game, Options, summary_line, trace_lines};
use crate::world::Name;

const TICKS_WITHOUT_A_REPLAY: u64 = 600;

/// Plays the game's replay, and then nothing, up to `last_tick`.
fn play_out(game: &mut Game, last_tick: u64, traced: &[Name]) -> Result<(), Failure> {
    game.opening.prints.iter().for_each(say);
    game.check_expectations()?;
    for tick in 1..=last_tick {
        let input = game.replay.inputs.at(tick).cloned().unwrap_or_default();
        let (result, effects) = game.tick(&input, None);
        effects.prints.iter().for_each(say);
        result?;
        trace_lines(game.world(), traced).iter().try_for_each(out)?;
        game.check_expectations()?;
    }
    Ok(())
}

pub fn sim(arguments: &RunArguments, built_in: &Files) -> Result<(), Failure> {
    let options = arguments.options()?;
    let mut game = Game::load(arguments.game.files(built_in)?, &options)?;
    arguments.check_traced_kinds(&game.content)?;
    game.warnings().iter().for_each(show_mistake);
    let length = if options.replay.is_some() { game.replay.inputs.end() } else { TICKS_WITHOUT_A_REPLAY };
    let traced = arguments.traced();
    play_out(&mut game, arguments.ticks.unwrap_or(length), &traced)?;
    if traced.is_empty() { out(summary_line(game.world())) } else { Ok(()) }
}

pub fn test(arguments: &GameArguments, built_in: &Files) -> Result<(), Failure> {
    let (host, content) = super::load(arguments, built_in)?;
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
            let mut game = Game::start(host.clone(), content.clone(), &options)?;
            let ticks = game.replay.inputs.end();
            play_out(&mut game, ticks, &[]).map(|()| ticks)
        };
        let path = source.as_ref().map_or_else(Diagnostic::path, |source| &source.path);
        match run() {
            Ok(ticks) => out(format!("ok    {path} ({ticks} ticks)"))?,
            Err(failure) => {
                failed += 1;
                out(format!("FAIL  {path}"))?;
                failure.report();
            }
        }
    }
    out(format!("{} passed, {failed} failed", replays.len() - failed))?;
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}
