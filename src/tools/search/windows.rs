//! Measures one leg of a route as it is most forgivingly played.
//!
//! A route that a search found takes off at the last moment and lets go of keys for no reason, so its own keys say
//! little. They are only one of the plans that are tried, beside a held jump at a run and a jump after a wait.

use std::ops::Range;

use super::controls::Keys;
use super::footing::Passage;
use super::route::{Position, Route};
use super::sweep::{EASY, Plan, Stretch, Sweep, Target, Try};
use super::tester::Tester;
use crate::physics::Rect;
use crate::sim::Moment;
use crate::world::World;

/// A leg is measured from up to this many ticks before its take-off.
pub const LEAD_TICKS: usize = 70;
/// The longest run before a jump, in ticks.
pub const RUN_LENGTHS: usize = 2 * LEAD_TICKS + EASY;
/// The longest cycle of a lift or a crusher, in ticks.
pub const LONGEST_CYCLE: usize = 600;
/// A second press is first tried this many ticks into a jump.
const TICKS_TO_APEX: usize = 20;
/// Of a route's own presses in one flight, only this many are timed.
const MOST_PRESSES: usize = 3;
/// Another plan or route is better only if it widens a window by more ticks than this.
pub const WORTHWHILE: usize = 2;

#[derive(Clone, Default)]
pub struct Timing {
    /// In ticks, up to [`EASY`].
    pub window: usize,
    pub action: Keys,
    pub foot: (i32, i32),
    /// With each press at the middle of its window.
    pub keys: Vec<Keys>,
}

/// What a stretch of a plan is, which says how to sweep it.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Run,
    Wait,
    Flight,
}

/// A part of a route that leads from one footing to another, or along one.
pub struct Leg {
    pub ticks: Range<usize>,
    pub takeoff: usize,
    pub start: Moment,
    /// What leads to `start` in place of the route's last keys before it.
    pub lead_in: Vec<Keys>,
    pub target: Target,
    /// The player can walk to below its landing and stand there, so the first jump takes no timing.
    pub is_a_step: bool,
}

pub struct Gauge<'t, 'a> {
    pub tester: &'t mut Tester<'a>,
    pub route: &'t Route,
}

impl Gauge<'_, '_> {
    pub fn can_walk_to_the_foot_of(&mut self, leg: &Leg) -> bool {
        const HALF_A_PLAYER: i32 = 8;
        let Passage { from, to, .. } = &leg.target.passage;
        let (Some(_), Some((left, right))) = (from.ends(), to.ends()) else { return false };
        let (mut attempt, plan) = (Try::new(leg.start.clone()), self.walk(leg, Vec::new()));
        attempt.finish(self.tester, &leg.target, &plan, 0);
        let is_below = |position: &Position| (left - HALF_A_PLAYER..=right + HALF_A_PLAYER).contains(&position.x);
        attempt.played.iter().any(|(_, position)| from.bears(*position) && is_below(position))
    }

    pub fn best_timing(&mut self, leg: &Leg, can_walk: bool) -> Option<Timing> {
        let passage = &leg.target.passage;
        let mut best = None;
        if passage.involves_a_platform() || passage.from == passage.to {
            self.try_after_a_wait(leg, &mut best);
            if can_walk && best.is_none() {
                return None;
            }
        }
        let (keys, controls) = (&self.route.keys, &self.tester.controls);
        let is_a_press =
            |&tick: &usize| controls.buttons_in(keys[tick] & !tick.checked_sub(1).map_or(0, |it| keys[it])) != 0;
        let presses: Vec<usize> =
            (leg.takeoff.saturating_sub(4).max(leg.ticks.start)..leg.ticks.end).filter(is_a_press).collect();
        let is_plain = presses.len() <= 1 && presses.iter().all(|&it| controls.buttons_in(keys[it]) == controls.jump);
        // Straight up or down, the player can stand and take its time.
        let is_overhead = passage.from.ends().is_some_and(|(left, right)| (left..=right).contains(&leg.target.x));
        if is_plain && is_overhead && passage.from != passage.to {
            return best;
        }
        let takeoff = self.route.positions[leg.takeoff].x;
        let mut leads = vec![(0, 0), Try::new(leg.start.clone()).back_off(self.tester, &leg.target, takeoff)];
        leads.dedup_by_key(|(_, ticks)| *ticks);
        leads.iter().for_each(|&lead| self.try_at_a_run(leg, lead, &mut best));
        if let Some(&press) = presses.first()
            && best.as_ref().is_none_or(|best| best.window < EASY && !is_plain)
        {
            self.try_as_the_route_did(leg, press, &leads, &mut best);
        }
        best
    }

    /// Stands near the take-off, and then walks or jumps.
    fn try_after_a_wait(&mut self, leg: &Leg, best: &mut Option<Timing>) {
        const BRAKING: i32 = 10;
        let Passage { from, dir, .. } = &leg.target.passage;
        let takeoff = self.route.positions[leg.takeoff].x;
        let near_the_edge = from.ends().map(|(left, right)| takeoff.clamp(left, right) - dir * BRAKING);
        let start = Try::new(leg.start.clone());
        let x = near_the_edge.or(from.middle_in(&leg.start.world)).unwrap_or(takeoff);
        let side = if near_the_edge.is_some() { *dir } else { (x - start.position.x).signum() };
        let approach = start.run_to(self.tester, &leg.target, side, x);
        let walk = self.walk(leg, vec![approach, (0, 0)]);
        let jump = Plan { last: walk.last | self.tester.controls.jump, steers: true, ..walk.clone() };
        self.consider(leg, walk, &[(1, Phase::Wait)], best);
        // What stays still, such as lava, is a gap, and is measured at a run.
        if leg.target.passage.involves_a_platform()
            || does_anything_move(&leg.start.world, self.route.positions[leg.takeoff])
        {
            self.consider(leg, jump, &[(1, Phase::Wait)], best);
        }
    }

    /// A held jump and a steered one; and each press that leads higher or further, such as a dash, alone and in a jump.
    fn try_at_a_run(&mut self, leg: &Leg, lead: Stretch, best: &mut Option<Timing>) {
        let controls = &self.tester.controls;
        let (forward, up, buttons) = (controls.toward(leg.target.passage.dir), controls.up, controls.buttons.clone());
        let last = forward | controls.jump;
        let held = Plan { stretches: vec![lead, (forward, 0)], last, steers: false };
        for steers in [false, true] {
            self.consider(leg, Plan { steers, ..held.clone() }, &[(1, Phase::Run)], best);
        }
        for button in buttons {
            let alone = |chord: Keys| Plan {
                stretches: vec![lead, (forward, 0), (forward | chord, 8)],
                last: forward,
                steers: false,
            };
            if (self.end_of(leg, &alone(button)).0 - self.end_of(leg, &alone(0)).0) * leg.target.passage.dir > 0 {
                self.consider(leg, alone(button), &[(1, Phase::Run)], best);
            }
            let pressing = |chord: Keys| {
                let flight = [(last, TICKS_TO_APEX), (last & !button, 1), (last & !button | chord, 8)];
                Plan { stretches: [&held.stretches[..], &flight].concat(), ..held.clone() }
            };
            let mut ends = vec![self.end_of(leg, &pressing(0))];
            for plan in [pressing(button), pressing(button | up)] {
                let (x, y) = self.end_of(leg, &plan);
                if ends.iter().all(|end| (x - end.0) * leg.target.passage.dir > 0 || y < end.1) {
                    self.consider(leg, plan, &[(1, Phase::Run), (2, Phase::Flight), (1, Phase::Run)], best);
                }
                ends.push((x, y));
            }
        }
    }

    /// Where a plan's stretches leave the player.
    fn end_of(&mut self, leg: &Leg, plan: &Plan) -> (i32, i32) {
        let mut attempt = Try::new(leg.start.clone());
        plan.stretches.iter().for_each(|&stretch| attempt.hold(self.tester, &leg.target, stretch));
        attempt.position.foot()
    }

    /// The route's own keys from its first `press` on, less those that it does not need.
    fn try_as_the_route_did(&mut self, leg: &Leg, press: usize, leads: &[Stretch], best: &mut Option<Timing>) {
        let (keys, controls) = (&self.route.keys, &self.tester.controls);
        let (forward, jump) = (controls.toward(leg.target.passage.dir), controls.jump);
        let stretches_of = |keys: &[Keys]| keys.chunk_by(Keys::eq).map(|run| (run[0], run.len())).collect::<Vec<_>>();
        let mut stretches = stretches_of(&keys[leg.ticks.start..press]);
        let first = stretches.len();
        stretches.extend(stretches_of(&keys[press..leg.ticks.end]));
        for index in (first + 1..stretches.len()).rev() {
            let (own, before) = (stretches[index].0, stretches[index - 1].0);
            for simpler in [before, own | stretches[first].0 & jump] {
                stretches[index].0 = simpler;
                if self.works(leg, &plan_of(&stretches)) {
                    break;
                }
                stretches[index].0 = own;
            }
        }
        let flight = plan_of(&stretches[first..]);
        let is_timed = |&index: &usize| self.tester.controls.buttons_in(pressed_after(&flight, index)) != 0;
        let timed: Vec<usize> = (0..flight.stretches.len()).filter(is_timed).take(MOST_PRESSES).collect();
        let sweeps_from = |first: usize| timed.iter().map(move |index| (first + index, Phase::Flight));
        let own = Plan { stretches: [&stretches[..first], &flight.stretches].concat(), ..flight.clone() };
        let sweeps: Vec<_> = sweeps_from(first).collect();
        let Some((own, timing)) = self.centre(leg, own, &sweeps, true) else { return };
        let mut at_a_run = None;
        for &lead in leads {
            let stretches = [&[lead, (forward, 0)], &own.stretches[first..]].concat();
            let round = || [(1, Phase::Run)].into_iter().chain(sweeps_from(2));
            let sweeps: Vec<_> = round().chain(round().filter(|_| !timed.is_empty())).collect();
            self.consider(leg, Plan { stretches, ..flight.clone() }, &sweeps, &mut at_a_run);
        }
        // The route's own run-up is the last resort, as its first press goes unmeasured.
        let timing = at_a_run.or(Some(timing).filter(|_| best.is_none()));
        if timing.as_ref().is_some_and(|timing| is_better(timing, best)) {
            *best = timing;
        }
    }

    pub fn walk(&self, leg: &Leg, stretches: Vec<Stretch>) -> Plan {
        Plan { stretches, last: self.tester.controls.toward(leg.target.passage.dir), steers: false }
    }

    pub fn works(&mut self, leg: &Leg, plan: &Plan) -> bool {
        Try::new(leg.start.clone()).finish(self.tester, &leg.target, plan, 0)
    }

    fn consider(&mut self, leg: &Leg, plan: Plan, sweeps: &[(usize, Phase)], best: &mut Option<Timing>) {
        if best.as_ref().is_none_or(|best| best.window < EASY)
            && let Some((_, timing)) = self.centre(leg, plan, sweeps, best.is_none())
            && is_better(&timing, best)
        {
            *best = Some(timing);
        }
    }

    /// Sweeps those stretches in turn, and leaves each at the middle of its window. One that `is_thorough` also
    /// finds a window of a tick or two.
    pub fn centre(
        &mut self,
        leg: &Leg,
        mut plan: Plan,
        sweeps: &[(usize, Phase)],
        is_thorough: bool,
    ) -> Option<(Plan, Timing)> {
        let mut windows = vec![EASY; plan.stretches.len()];
        for &(index, phase) in sweeps {
            let (step, longest) = match phase {
                Phase::Run => (3, RUN_LENGTHS),
                Phase::Wait => (8, LONGEST_CYCLE),
                Phase::Flight => (3, LEAD_TICKS),
            };
            let mut window = self.sweep(leg, (&plan, index), (step, longest), phase == Phase::Wait);
            if window.is_empty() && (is_thorough && phase == Phase::Run || phase == Phase::Flight) {
                window = self.sweep(leg, (&plan, index), (1, longest), false);
            }
            if window.is_empty() {
                return None;
            }
            plan.stretches[index].1 = window.start.midpoint(window.end - 1);
            windows[index] = if leg.is_a_step && phase == Phase::Run { EASY } else { window.len().min(EASY) };
        }
        let mut attempt = Try::new(leg.start.clone());
        attempt.finish(self.tester, &leg.target, &plan, 0).then_some(())?;
        let keys = leg.lead_in.iter().chain(attempt.played.iter().map(|(keys, _)| keys)).copied().collect();
        let Some((index, &window)) = windows.iter().enumerate().min_by_key(|(_, window)| **window) else {
            return Some((plan, Timing { window: EASY, keys, ..Timing::default() }));
        };
        let tick: usize = plan.stretches[..=index].iter().map(|(_, ticks)| ticks).sum();
        let foot = attempt.played.get(tick).map_or(attempt.position, |(_, position)| *position).foot();
        let pressed = pressed_after(&plan, index);
        let action = Some(self.tester.controls.buttons_in(pressed)).filter(|&buttons| buttons != 0).unwrap_or(pressed);
        Some((plan, Timing { window, action, foot, keys }))
    }

    pub fn sweep(
        &mut self,
        leg: &Leg,
        stretch: (&Plan, usize),
        lengths: (usize, usize),
        is_cyclic: bool,
    ) -> Range<usize> {
        let mut sweep = Sweep::new(self.tester, &leg.target, &leg.start, stretch, lengths);
        sweep.wants_whole_cycles = is_cyclic;
        while sweep.advance(self.tester, &leg.target) {}
        sweep.window()
    }
}

/// Within a jump of that place, and apart from the player.
fn does_anything_move(world: &World, near: Position) -> bool {
    const REACH: i32 = 128;
    let (area, player) = (Rect::pixel(near.x, near.y).grown(REACH), world.player());
    let mut others = world.order().iter().filter(|&&slot| Some(slot) != player);
    others.any(|&slot| {
        let body = world.space.body(slot);
        let has_moved = body.previous != (body.shape.x, body.shape.y) || world.entity(slot).velocity[0] != 0.0;
        has_moved && body.rect().overlaps(area)
    })
}

fn is_better(timing: &Timing, best: &Option<Timing>) -> bool {
    best.as_ref().is_none_or(|best| timing.window > (best.window + WORTHWHILE).min(EASY - 1))
}

/// Joins the stretches that hold the same keys, and makes the last endless.
fn plan_of(stretches: &[Stretch]) -> Plan {
    let runs = stretches.chunk_by(|one, other| one.0 == other.0);
    let mut stretches: Vec<Stretch> = runs.map(|run| (run[0].0, run.iter().map(|(_, ticks)| ticks).sum())).collect();
    let last = stretches.pop().map_or(0, |(keys, _)| keys);
    Plan { stretches, last, steers: false }
}

fn pressed_after(plan: &Plan, index: usize) -> Keys {
    let keys_of = |index: usize| plan.stretches.get(index).map_or(plan.last, |(keys, _)| *keys);
    // A button that is held is let go of for a tick, to press it again.
    let is_a_gap =
        plan.stretches.get(index + 1).is_some_and(|&(keys, ticks)| ticks == 1 && keys & !keys_of(index) == 0);
    let index = index + usize::from(is_a_gap);
    keys_of(index + 1) & !keys_of(index)
}
