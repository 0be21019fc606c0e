//! A replay's `reach` and `never` lines.

use super::explorer::{DEFAULT_TICKS, Explorer, Quest};
use super::goal::Goal;
use super::moves::{find_route, without_deaths};
use super::route::Route;
use super::shortening::shorten;
use super::tester::Tester;
use crate::files::Diagnostic;
use crate::script::{Host, Outcome};
use crate::sim::{Check, InputLog, Moment, Replay, Verb};
use crate::world::Input;

/// Ticks for each tick of a route. It is little, as tests are run far more often than they are watched.
const SHORTENING_EFFORT: u64 = 5;

/// Tests all that the replay says of the tick that has just run. A `reach` adds its keys to the replay's
/// inputs. Gives notes of how long each `never` searched, and warnings of any script errors that the searches met.
pub fn run_checks(host: &Host, replay: &mut Replay, now: &mut Moment) -> Outcome<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    let mut done = 0;
    while let Some(check) = replay.checks_after(now.world.tick).get(done) {
        match check.verb {
            Verb::Expect => replay.expect(check, host, now)?,
            Verb::Never => _ = keys_for(host, replay, check, now, &mut warnings)?,
            Verb::Reach => {
                let keys = keys_for(host, replay, check, now, &mut warnings)?;
                replay.resolve_reach(&keys);
                continue;
            }
        }
        done += 1;
    }
    Ok(warnings)
}

/// Turns each `reach` into the inputs that `sim` would play for it, for a run that is at `start`.
/// After an error, the replay has the inputs up to the `reach` that failed.
pub fn resolve_reaches(host: &Host, replay: &mut Replay, start: &Moment) -> Outcome<()> {
    let mut now = start.clone();
    while let Some(check) = replay.next_reach() {
        while let Some(input) = replay.inputs.at(now.world.tick + 1) {
            now.tick(host, input, None).0?;
        }
        let keys = keys_for(host, replay, check, &now, &mut Vec::new())?;
        replay.resolve_reach(&keys);
    }
    Ok(())
}

/// The keys for a `reach`, and none for a `never`, unless the line fails.
fn keys_for(
    host: &Host,
    replay: &Replay,
    check: &Check,
    now: &Moment,
    warnings: &mut Vec<Diagnostic>,
) -> Outcome<InputLog> {
    let (mut start, mut lead) = (now.clone(), InputLog::default());
    if check.follows_a_restart {
        lead.push(&Input::default().restarting(), 1);
        start.tick(host, &Input::default().restarting(), None).0?;
    }
    let mut explorer = Explorer::new(Tester::new(host, &start, Goal::Make(&check.expression), &[]), replay.seed);
    let quest = Quest { most_ticks: DEFAULT_TICKS, ..Quest::default() };
    let route = find_route(&mut explorer, quest, |explorer| check.verb == Verb::Never && explorer.is_stale(1.0));
    let searched = explorer.tester.ticks;
    let lines = |keys: &InputLog| match [Replay::lines_of(&lead, &[]), Replay::lines_of(keys, &[])].concat() {
        lines if lines.is_empty() => "no keys at all".to_owned(),
        lines => format!("these keys:\n{}", lines.join("\n")),
    };
    let fail = |error: Diagnostic| Err(replay.locate(check, error).note(format!("after tick {}", now.world.tick)));
    let met =
        explorer.error.take().map(|(error, path)| (error, lines(&explorer.tester.controls.input_log(&path.keys()))));
    let keys = route.map(|route| {
        let effort = SHORTENING_EFFORT * route.keys.len().max(500) as u64;
        let route = without_deaths(&mut explorer, route, effort.max(2 * searched));
        let route = shorten(&mut explorer.tester, route, &Route::default(), effort);
        explorer.tester.controls.input_log(&route.keys)
    });
    if let Some(error) = explorer.tester.trial.mistake().filter(|_| keys.is_none()) {
        return fail(error);
    }
    let keys = match (check.verb, keys) {
        (Verb::Never, Some(keys)) => {
            return fail(
                Diagnostic::error("a way was found to make this true").note(format!("it takes {}", lines(&keys))),
            );
        }
        (Verb::Never, None) if !explorer.tester.is_cancelled => {
            let held = format!("no way was found to make this true, in {searched} ticks");
            warnings.push(replay.locate(
                check,
                if searched >= DEFAULT_TICKS {
                    Diagnostic::warning(held).note("the search was still finding new things when it stopped")
                } else {
                    Diagnostic::warning(held).into_note()
                },
            ));
            InputLog::default()
        }
        (_, None) => {
            let mut error = Diagnostic::error(match check.verb {
                Verb::Never => format!("runaway scripts ended this search after {searched} ticks, so it shows nothing"),
                _ => format!("no way was found to make this true, in {searched} ticks"),
            });
            if let Some((x, y)) = explorer.furthest() {
                error = error.note(format!("the furthest that the player got is ({x}, {y})"));
            }
            if let Some((met, keys)) = met {
                error = error.note(format!("the search met `{}`, with {keys}", met.one_line()));
            }
            return fail(error);
        }
        (_, Some(keys)) => keys,
    };
    if let Some((met, keys)) = met {
        warnings.push(met.into_warning().note(format!("a search from tick {} met this, with {keys}", now.world.tick)));
    }
    Ok(keys)
}
