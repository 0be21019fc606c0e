//! Finds the places on a route that ask for timing: each jump, and each walk past something that moves.

use std::ops::Range;

use super::controls::Keys;
use super::footing::Passage;
use super::route::{LONGEST_PAUSE_IN_FLIGHT, Position, Route, Support};
use super::sweep::{Beyond, EASY, Plan, Target};
use super::tester::{Playback, Tester};
use super::windows::{Gauge, LEAD_TICKS, LONGEST_CYCLE, Leg, Phase, Timing};
use crate::sim::Moment;

/// Ticks for which a player may be held up: by a hit-stop; by a crusher that is down, or by an exit's fade.
pub const SHORT_HOLD_UP: usize = 12;
const LONG_HOLD_UP: usize = 150;
/// A try has fallen once it is this many pixels below all of its leg.
pub const FALL: i32 = 40;

/// A passage, and the press that has the narrowest window when it is played at its best.
#[derive(Clone)]
pub struct Crossing {
    pub passage: Passage,
    pub timing: Timing,
    /// The route's ticks that `timing` takes the place of.
    pub ticks: Range<usize>,
}

impl Crossing {
    fn new(leg: Leg, timing: Timing) -> Crossing {
        Crossing { passage: leg.target.passage, timing, ticks: leg.ticks.start - leg.lead_in.len()..leg.ticks.end }
    }

    pub fn is_tight(&self) -> bool {
        self.timing.window < EASY
    }
}

/// The passages that have been measured. Those that take no press, or that no plan could repeat, have no timing.
pub type Known = Vec<(Passage, Option<Timing>)>;

pub struct Crossings<'t, 'a> {
    gauge: Gauge<'t, 'a>,
    route: &'t Route,
    playback: Playback,
    known: &'t mut Known,
}

impl<'t, 'a> Crossings<'t, 'a> {
    pub fn new(tester: &'t mut Tester<'a>, route: &'t Route, known: &'t mut Known) -> Crossings<'t, 'a> {
        Crossings { playback: Playback::new(tester, route), gauge: Gauge { tester, route }, route, known }
    }

    /// The first place from that tick on that takes a jump, or a wait.
    pub fn first_from(&mut self, first: usize) -> Option<Crossing> {
        let (positions, mut walk_start) = (&self.route.positions, first);
        for (takeoff, landing) in hops(positions, first) {
            let leg = self.leg(self.lead_start(takeoff).max(first), takeoff, landing);
            // A wait lets a blast or an enemy pass.
            let can_walk =
                [0, 2 * EASY].into_iter().any(|wait| self.gauge.works(&leg, &self.gauge.walk(&leg, vec![(0, wait)])));
            if can_walk && leg.target.passage.from == leg.target.passage.to {
                continue;
            }
            let crossing = self.cross_on_foot(walk_start..takeoff).or_else(|| self.cross_by_air(leg, can_walk));
            if crossing.is_some() {
                return crossing;
            }
            walk_start = landing;
        }
        self.cross_on_foot(walk_start..positions.len().saturating_sub(1))
    }

    /// As far before a take-off as the player only stood, walked or dashed.
    fn lead_start(&self, takeoff: usize) -> usize {
        const SLOWEST_DASH: i32 = 4;
        let Route { keys, positions, .. } = self.route;
        let (controls, support) = (&self.gauge.tester.controls, positions[takeoff].support);
        let is_plain = |&tick: &usize| {
            let is_idle = keys[tick] & !(controls.left | controls.right | controls.jump) == 0;
            // A dash may stand still for a few ticks first.
            let mut strides = positions[tick..].array_windows().take(6).map(|[from, to]| (to.x - from.x).abs());
            let is_dashing = strides.any(|stride| stride >= SLOWEST_DASH);
            let is_same_ground =
                positions[tick].is_on_ground() && (positions[tick].support == support || keys[tick] != 0);
            (is_idle || is_dashing) && is_same_ground && !positions[tick + 1].is_teleported_from(positions[tick])
        };
        (takeoff.saturating_sub(LEAD_TICKS)..takeoff).rev().take_while(is_plain).last().unwrap_or(takeoff)
    }

    fn leg(&mut self, start: usize, takeoff: usize, end: usize) -> Leg {
        let positions = &self.route.positions;
        let (now, lead_in) = self
            .without_early_jump(start)
            .unwrap_or_else(|| (self.playback.moment_at(self.gauge.tester, self.route, start), Vec::new()));
        let between = |(from, to): (usize, usize)| {
            let is_flown = positions[from..to].iter().any(|position| !position.is_on_ground());
            Passage::between(positions[from], positions[to], is_flown, &now.world)
        };
        let passage = between((takeoff, end));
        // A longer jump may pass over a stepping stone.
        let next = hops(positions, end).take(2).map(between).take_while(|next| next.dir == passage.dir);
        let beyond = next.map(|next| next.to).filter(|to| *to != passage.from && to.ends().is_some());
        let target = Target {
            x: positions[end].x,
            beyond: Beyond::These(beyond.collect()),
            lowest: positions[start..=end].iter().map(|position| position.y).max().unwrap_or(0) + FALL,
            patience: if positions.len() - end < LONG_HOLD_UP { LONG_HOLD_UP } else { SHORT_HOLD_UP },
            passage,
        };
        Leg { ticks: start..end, takeoff, start: now, lead_in, target, is_a_step: false }
    }

    /// A jump that the route pressed before it landed would go off by itself in every try. Gives the moment at that tick
    /// without it, and the keys since.
    fn without_early_jump(&mut self, start: usize) -> Option<(Moment, Vec<Keys>)> {
        const LONGEST_BUFFER: usize = 10;
        let (Route { keys, positions, .. }, jump) = (self.route, self.gauge.tester.controls.jump);
        let is_early = |&tick: &usize| keys[tick] & !keys[tick - 1] & jump != 0 && !positions[tick].is_on_ground();
        let press = (start.saturating_sub(LONGEST_BUFFER).max(1)..start).find(is_early)?;
        let lead_in: Vec<Keys> = keys[press..start].iter().map(|keys| keys & !jump).collect();
        let mut now = self.playback.moment_at(self.gauge.tester, self.route, press);
        lead_in.iter().for_each(|&keys| _ = self.gauge.tester.tick(&mut now, keys));
        (Position::of_player(&now.world)? == positions[start]).then_some((now, lead_in))
    }

    /// Looks for a crusher or the like in each part of those ticks that only walks one way.
    fn cross_on_foot(&mut self, ticks: Range<usize>) -> Option<Crossing> {
        let (Route { keys, positions, .. }, controls) = (self.route, &self.gauge.tester.controls);
        let walking = controls.left | controls.right | controls.jump;
        let (mut walks, mut start, mut dir) = (Vec::new(), ticks.start, 0);
        for tick in ticks.start..=ticks.end {
            let step = positions.get(tick + 1).map_or(0, |next| (next.x - positions[tick].x).signum());
            let is_plain = tick < ticks.end && keys[tick] & !walking == 0;
            if !is_plain || step * dir < 0 || positions[tick + 1].is_teleported_from(positions[tick]) {
                walks.push(start..tick);
                (start, dir) = (tick + 1, 0);
            } else if step != 0 {
                dir = step;
            }
        }
        walks.into_iter().find_map(|walk| {
            let on_terrain = |&tick: &usize| positions[tick].support == Support::Terrain;
            let (start, end) = (walk.clone().find(on_terrain)?, (walk.start..=walk.end).rfind(on_terrain)?);
            if (positions[end].x - positions[start].x).abs() < FALL / 2 {
                return None;
            }
            let (leg, plan) = self.wait_and_walk(start..end);
            if self.gauge.sweep(&leg, (&plan, 0), (12, EASY), false).len() >= EASY {
                return None;
            }
            self.unsafe_parts(start..end).into_iter().find_map(|ticks| {
                let (leg, plan) = self.wait_and_walk(ticks);
                let (_, timing) = self.gauge.centre(&leg, plan, &[(0, Phase::Wait)], false)?;
                Some(Crossing::new(leg, timing)).filter(Crossing::is_tight)
            })
        })
    }

    fn wait_and_walk(&mut self, ticks: Range<usize>) -> (Leg, Plan) {
        let mut leg = self.leg(ticks.start, ticks.start, ticks.end);
        (leg.target.patience, leg.target.passage.is_flown) = (LONG_HOLD_UP, false);
        let plan = self.gauge.walk(&leg, vec![(0, 0)]);
        (leg, plan)
    }

    /// From each place where the player could stop to the next, if it could not stop between them.
    fn unsafe_parts(&mut self, ticks: Range<usize>) -> Vec<Range<usize>> {
        const STEP: usize = 4;
        let mut stops = Vec::new();
        for tick in ticks.clone().step_by(STEP).filter(|&tick| self.route.positions[tick].is_on_ground()) {
            let now = self.playback.moment_at(self.gauge.tester, self.route, tick);
            stops.extend(self.gauge.tester.is_safe(now, LONGEST_CYCLE / 2).then_some(tick));
        }
        stops.push(ticks.end);
        stops.array_windows().filter(|[from, to]| to - from > STEP).map(|&[from, to]| from..to).collect()
    }

    fn cross_by_air(&mut self, mut leg: Leg, can_walk: bool) -> Option<Crossing> {
        let passage = leg.target.passage.clone();
        let timing = match self.known.iter().find(|(known, _)| known.is_like(&passage)) {
            Some((_, timing)) => timing.clone(),
            None if can_walk && !passage.involves_a_platform() => None,
            None => {
                leg.is_a_step = passage.from != passage.to && self.gauge.can_walk_to_the_foot_of(&leg);
                let timing = self.gauge.best_timing(&leg, can_walk);
                self.known.push((passage, timing.clone()));
                timing
            }
        };
        Some(Crossing::new(leg, timing?))
    }
}

/// Each take-off and landing from that tick on, and each step onto or off a platform. Climbs and teleports are left out.
fn hops(positions: &[Position], first: usize) -> impl Iterator<Item = (usize, usize)> {
    let is_a_stand = |&tick: &usize| positions[tick].is_on_ground() || tick + 1 == positions.len();
    let stands = (first..positions.len()).filter(is_a_stand);
    stands.clone().zip(stands.skip(1)).filter(|&(from, to)| {
        let path = &positions[from..=to];
        let hangs =
            path.iter().filter(|position| position.support == Support::Hanging).count() > LONGEST_PAUSE_IN_FLIGHT;
        let teleports = path.array_windows().any(|[before, after]| after.is_teleported_from(*before));
        (to > from + 1 || positions[from].support != positions[to].support) && !hangs && !teleports
    })
}
