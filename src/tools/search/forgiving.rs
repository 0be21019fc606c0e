//! Turns a route into the most forgiving that can be found: round what is tight, and through the middle of the rest.

use super::controls::Keys;
use super::crossings::{Crossing, Crossings, Known};
use super::explorer::Explorer;
use super::footing::Passage;
use super::moves::{find_route, find_route_from, without_deaths};
use super::route::{Path, Route};
use super::shortening::shorten;
use super::windows::WORTHWHILE;

const MOST_REPORTED: usize = 3;
/// Ways round one passage that are tried before it counts as unavoidable.
const MOST_DETOURS: usize = 3;
/// The most passages to go round in one level.
const MOST_AVOIDED: usize = 12;
/// The least effort for finding a way round a jump, or the rest of a route after a jump that was moved.
const TICKS_FOR_A_DETOUR: u64 = 30_000;
/// Ticks to spend on shortening, for each tick of a route.
const SHORTENING_EFFORT: u64 = 6;
/// A run-up and a flight, in ticks.
const LONGEST_CROSSING: usize = 200;
/// A jump that is moved may make the route this many ticks longer: by waiting for a lift, but not by missing a key.
const MOST_DELAY: usize = 900;

/// Gives the new route, and its tightest places that have no easier way round, the narrowest first.
/// `searched` is how many ticks the route took to find.
pub fn make_forgiving(explorer: &mut Explorer, route: Route, searched: u64, most_ticks: u64) -> (Route, Vec<Crossing>) {
    let ticks_to_go_on = TICKS_FOR_A_DETOUR.max(searched).min(most_ticks);
    let route = without_deaths(explorer, route, ticks_to_go_on);
    let (route, mut known) = (tidy(explorer, route, 0), Known::new());
    let (mut route, mut tights) = centre_presses(explorer, route, 0, &mut known, ticks_to_go_on);
    let centred = route.clone();
    let (mut unavoidable, mut avoided) = (0, Vec::new());
    while unavoidable < MOST_REPORTED.min(tights.len()) && avoided.len() < MOST_AVOIDED {
        (explorer.guide, explorer.bans) = (route.clone(), avoided.clone());
        match way_round(explorer, &tights, unavoidable, &mut known, most_ticks) {
            Some(better) => {
                avoided.push(tights[unavoidable].passage.clone());
                (route, tights) = better;
            }
            None => unavoidable += 1,
        }
    }
    tights.truncate(MOST_REPORTED);
    if !avoided.is_empty() {
        explorer.bans = avoided;
        let (first, again) = (parting(&route, &centred), route);
        let (centred, measured) =
            centre_presses(explorer, again, first.saturating_sub(LONGEST_CROSSING), &mut Known::new(), ticks_to_go_on);
        for new in measured {
            let is_as_good = |old: &&mut Crossing| {
                old.passage.is_like(&new.passage) && new.timing.window + WORTHWHILE >= old.timing.window
            };
            tights.iter_mut().find(is_as_good).into_iter().for_each(|old| *old = new.clone());
        }
        tights.sort_by_key(|tight| tight.timing.window);
        route = centred;
    }
    explorer.bans.clear();
    (route, tights)
}

/// A route that does without that one of the guide's `tights`, and has nothing new that is as tight.
fn way_round(
    explorer: &mut Explorer,
    tights: &[Crossing],
    index: usize,
    known: &mut Known,
    most_ticks: u64,
) -> Option<(Route, Vec<Crossing>)> {
    let Crossing { passage, timing, ticks } = &tights[index];
    let is_old = |new: &Crossing| tights.iter().any(|old| old.passage.is_like(&new.passage));
    let is_no_better = |new: &Crossing| {
        new.passage.is_like(passage) || new.timing.window <= timing.window + WORTHWHILE && !is_old(new)
    };
    // A narrow window gets up to four times the effort, as a false alarm about it misleads the most.
    let most_ticks = most_ticks.min(TICKS_FOR_A_DETOUR * (32 / timing.window as u64).clamp(1, 4));
    explorer.bans.push(passage.clone());
    for _ in 0..MOST_DETOURS {
        let detour = find_route(explorer, most_ticks)?;
        let detour = without_deaths(explorer, detour, most_ticks);
        let first = parting(&detour, &explorer.guide);
        let detour = tidy(explorer, detour, first);
        let first = first.saturating_sub(LONGEST_CROSSING).min(ticks.start);
        let earlier = tights.iter().filter(|old| old.ticks.start < first && !old.passage.is_like(passage));
        match measure(explorer, &detour, first, known, is_no_better) {
            Ok(later) => return Some((detour, tightest(earlier.cloned().chain(later).collect()))),
            Err(passage) => explorer.bans.push(passage),
        }
    }
    None
}

/// The first tick on which they differ.
fn parting(one: &Route, other: &Route) -> usize {
    one.keys.iter().zip(&other.keys).take_while(|(one, other)| one == other).count()
}

/// Shortens a route from that tick on, so that no needless jump is measured.
fn tidy(explorer: &mut Explorer, route: Route, first: usize) -> Route {
    let effort = SHORTENING_EFFORT * route.keys.len().saturating_sub(first) as u64;
    shorten(&mut explorer.tester, route, first, effort)
}

/// A route's crossings from that tick on; or the first tight one that `is_refused`.
fn measure(
    explorer: &mut Explorer,
    route: &Route,
    mut tick: usize,
    known: &mut Known,
    is_refused: impl Fn(&Crossing) -> bool,
) -> Result<Vec<Crossing>, Passage> {
    let mut all = Crossings::new(&mut explorer.tester, route, known);
    let mut crossings = Vec::new();
    while let Some(crossing) = all.first_from(tick) {
        if crossing.is_tight() && is_refused(&crossing) {
            return Err(crossing.passage);
        }
        tick = crossing.ticks.end;
        crossings.push(crossing);
    }
    Ok(crossings)
}

/// One for each tight passage, the narrowest first.
fn tightest(crossings: Vec<Crossing>) -> Vec<Crossing> {
    let mut tights = Vec::<Crossing>::new();
    for crossing in crossings.into_iter().filter(Crossing::is_tight) {
        if tights.iter().all(|other| !other.passage.is_like(&crossing.passage)) {
            tights.push(crossing);
        }
    }
    tights.sort_by_key(|tight| tight.timing.window);
    tights
}

/// From that tick on, plays each tight place with its presses at their middles, and searches on from there. So each
/// is measured as a careful player comes to it. Gives the new route and its tight places.
fn centre_presses(
    explorer: &mut Explorer,
    mut route: Route,
    mut tick: usize,
    known: &mut Known,
    most_ticks: u64,
) -> (Route, Vec<Crossing>) {
    let (mut crossings, mut easy, longest) = (Vec::new(), None::<Crossing>, 2 * route.keys.len() + MOST_DELAY);
    let mut fresh = Known::new();
    while let Some(crossing) = Crossings::new(&mut explorer.tester, &route, &mut fresh).first_from(tick) {
        // The latest figure for a passage is the best, and its keys are of use only where it was measured.
        known.splice(..0, fresh.drain(..));
        if !crossing.is_tight() {
            (tick, easy) = (crossing.ticks.end, Some(crossing));
            continue;
        }
        // A careless landing from an easy jump may have left no room for this one.
        let crossing = easy.take().filter(|easy| easy.ticks.end >= crossing.ticks.start).unwrap_or(crossing);
        let keys = [&route.keys[..crossing.ticks.start], &crossing.timing.keys].concat();
        explorer.guide = route.clone();
        let is_short = |new: &Route| new.keys.len() <= longest.min(route.keys.len() + MOST_DELAY);
        match search_on(explorer, &keys, most_ticks).filter(is_short) {
            Some(centred) => (route, tick) = (centred, keys.len()),
            None => tick = crossing.ticks.end,
        }
        crossings.push(crossing);
    }
    (route, tightest(crossings))
}

/// A route that begins with those keys.
fn search_on(explorer: &mut Explorer, keys: &[Keys], most_ticks: u64) -> Option<Route> {
    let (mut now, mut path, mut held) = (explorer.tester.start.clone(), Path::default(), 0);
    for &keys in keys {
        explorer.tester.tick(&mut now, keys);
        path.push(std::mem::replace(&mut held, keys), keys);
    }
    explorer.avoids_teleports = !explorer.guide.has_a_teleport();
    let route = find_route_from(explorer, &now.world, &path, most_ticks);
    explorer.avoids_teleports = false;
    Some(tidy(explorer, route?, keys.len()))
}
