//! Measures a level's jumps, by the widest path from its start to its end.
//!
//! A route that the explorer found says little of how wide they are. It supplies what no plan can do: its deeds, such as
//! fetching a key, and moves such as a wall jump. Between those, the widest path takes its place.

use std::ops::Range;

use super::abilities::Abilities;
use super::controls::{Controls, Keys};
use super::flight::{EASY, GOAL, Pilot, Try};
use super::footing::Footings;
use super::route::Route;
use super::survey::Survey;
use super::sweep::Jump;
use super::tester::{Playback, Tester};
use super::widest::{Hop, Widest};
use crate::physics::Rect;
use crate::sim::Moment;

#[derive(Clone, Debug, PartialEq)]
pub struct TightPress {
    pub foot: (i32, i32),
    pub action: &'static str,
    /// In ticks.
    pub window: usize,
}

#[derive(Default)]
pub struct Windows {
    /// The narrowest first.
    pub tight: Vec<TightPress>,
    /// The feet of the jumps that no plan could repeat, and of the deadly enemies that were left out.
    pub unmeasured: Vec<(i32, i32)>,
    /// With each press at the middle of its window. It jumps about where it goes over to the explorer's route and back.
    pub guide: Route,
}

impl Windows {
    fn add(&mut self, later: Windows) {
        self.tight.extend(later.tight);
        self.guide.keys.extend(later.guide.keys);
        self.guide.positions.extend(later.guide.positions);
    }

    /// Adds those ticks of the route to the guide.
    fn follow(&mut self, route: &Route, ticks: Range<usize>) {
        self.guide.keys.extend(&route.keys[ticks.clone()]);
        self.guide.positions.extend(&route.positions[ticks]);
    }
}

/// A part of the widest path, from one deed to the next.
struct Leg {
    windows: Windows,
    end: End,
}

enum End {
    Goal,
    Target,
    /// No plan gets any further. These are the ticks of the route's hop from there.
    Short(Range<usize>),
}

impl Leg {
    fn width(&self) -> usize {
        let narrowest = self.windows.tight.iter().map(|press| press.window).min();
        if matches!(self.end, End::Short(_)) { 0 } else { narrowest.unwrap_or(EASY) }
    }
}

/// Measures the part of the level that `route` goes through in those `ticks`.
pub fn measure_windows(tester: &mut Tester, route: &Route, survey: &Survey, ticks: Range<usize>) -> Windows {
    let (mut playback, mut windows) = (Playback::new(tester, route), Windows::default());
    let (mut tick, mut is_a_retry, mut push) = (ticks.start, false, None);
    while tick < ticks.end && !tester.is_cancelled {
        let deed = survey.deeds.iter().find(|deed| (tick..ticks.end).contains(&deed.ticks.start));
        let span = tick..deed.map_or(ticks.end, |deed| deed.ticks.start + 1);
        let start = playback.moment_at(tester, route, tick);
        let mut leg = measure_leg(tester, route, survey, start.clone(), span.clone());
        // The route pushed a crate only as far as it had to, but a player would push it all the way.
        if let Some(dir) = push.take().filter(|_| leg.width() < EASY) {
            let (mut pushed, keys) = (start.clone(), vec![tester.controls.toward(dir); 3 * EASY]);
            keys.iter().for_each(|&keys| _ = tester.tick(&mut pushed, keys));
            let other = measure_leg(tester, route, survey, pushed, span.clone());
            if other.width() > leg.width() {
                windows.add(Windows { guide: tester.route_from(start, keys), ..Windows::default() });
                leg = other;
            }
        }
        windows.add(leg.windows);
        let next = match (leg.end, deed) {
            (End::Goal, _) | (End::Target, None) => break,
            (End::Target, Some(deed)) => {
                push = deed.push;
                deed.ticks.clone()
            }
            // The route's own world may have what it takes, though no deed was seen.
            (End::Short(hop), _) if hop.start > tick + EASY / 2 && !is_a_retry => {
                let stands =
                    (hop.start - EASY / 2..hop.start).rev().take_while(|&tick| route.positions[tick].is_on_ground());
                (tick, is_a_retry) = (stands.last().unwrap_or(hop.start), true);
                continue;
            }
            (End::Short(hop), _) => {
                windows
                    .unmeasured
                    .extend(is_a_jump(route, &tester.controls, hop.clone()).then(|| route.positions[hop.start].foot()));
                hop
            }
        };
        (tick, is_a_retry) = (next.end, false);
        windows.follow(route, next);
    }
    windows.tight.sort_by_key(|press| press.window);
    windows.unmeasured.extend(&survey.passed);
    windows
}

/// A climb, a fall or a door is none.
fn is_a_jump(Route { keys, positions, .. }: &Route, controls: &Controls, ticks: Range<usize>) -> bool {
    let buttons = controls.buttons_in(Keys::MAX) & !controls.run | controls.jump;
    let is_held = keys[ticks.start.saturating_sub(1)..ticks.end].iter().any(|keys| keys & buttons != 0);
    is_held && ticks.start > 0 && positions[ticks].iter().any(|position| !position.is_steady())
}

/// The widest path from `now` to where the route is at the end of those ticks, or else as far along the route as there is one.
fn measure_leg(tester: &mut Tester, route: &Route, survey: &Survey, mut now: Moment, ticks: Range<usize>) -> Leg {
    survey.remove_walkers(&mut now.world);
    let mut footings = Footings::new(&now.world, survey);
    footings.look_everywhere(&now.world);
    let mut stands = Vec::from_iter(
        ticks.clone().filter_map(|tick| Some((tick, footings.under(&now.world, route.positions[tick])?))),
    );
    if ticks.end == route.keys.len() && stands.last().is_none_or(|&(tick, _)| tick + 1 < ticks.end) {
        stands.push((ticks.end, GOAL));
    }
    let (start, mut windows) = (Try::new(now.clone()), Windows::default());
    let (Some(from), Some(&(last, target))) = (footings.under(&now.world, start.position), stands.last()) else {
        let landing = stands.iter().map(|&(tick, _)| tick).find(|&tick| tick > ticks.start);
        return Leg { windows, end: End::Short(ticks.start..landing.unwrap_or(ticks.end)) };
    };
    let area_at = |tick: usize| Rect::pixel(route.positions[tick].x, route.positions[tick].y);
    let hops = stands.array_windows().filter(|[from, to]| from.1 != to.1);
    let hops = Vec::from_iter(hops.map(|[from, to]| Hop { from: from.1, to: to.1, takeoff: area_at(from.0) }));
    let abilities = Abilities::learn(tester.host, &mut tester.controls, &now);
    let mut pilot = Pilot { tester, footings, abilities };
    let tree = Widest::grow(&mut pilot, (from, start), target, area_at(route.keys.len() - 1).grown(8), &hops);
    let index = stands.iter().rposition(|&(_, footing)| tree.node_on(footing).is_some()).unwrap_or(0);
    let (tick, footing) = stands[index];
    let (goal, node) = (tree.node_on(GOAL), tree.node_on(GOAL).or(tree.node_on(footing)).unwrap_or(0));
    let (jumps, keys) = (tree.jumps_to(node), tree.nodes[node].on.path.keys());
    let press_of =
        |jump: Jump| TightPress { foot: jump.foot, action: tester.controls.name_of(jump.action), window: jump.window };
    windows.tight.extend(jumps.into_iter().filter(|jump| jump.window < EASY).map(press_of));
    windows.guide = tester.route_from(now, keys);
    if goal.is_some() {
        return Leg { windows, end: End::Goal };
    }
    let came_there = stands[..=index].iter().rev().take_while(|stand| stand.1 == footing).last();
    windows.follow(route, came_there.map_or(tick, |stand| stand.0)..tick);
    let end = match stands.get(index + 1) {
        Some(&(landing, _)) => End::Short(tick..landing),
        None if last + 1 < ticks.end => End::Short(last..ticks.end),
        None => End::Target,
    };
    Leg { windows, end }
}
