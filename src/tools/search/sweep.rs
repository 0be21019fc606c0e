//! Plays the same keys again and again, with one press a little later each time, to see when it works.

use std::ops::Range;

use super::controls::Keys;
use super::footing::{Footing, Passage};
use super::route::Position;
use super::tester::{Tester, Verdict};
use crate::sim::Moment;

/// A window of this many ticks asks for no timing.
pub const EASY: usize = 60;
/// A try ends this many ticks after its last change of keys.
const LONGEST_TRY: usize = 300;
/// In pixels: enough for an easy window at a usual speed.
const RUN_UP: i32 = 130;
/// How far beyond the edge of its landing a steered jump aims, in pixels.
const LANDING_MARGIN: i32 = 16;
/// A steered jump lets go this many ticks early, as players slide.
const BRAKING_TICKS: i32 = 4;

/// Keys, and for how many ticks they are held.
pub type Stretch = (Keys, usize);

#[derive(Clone, Default, PartialEq)]
pub struct Plan {
    pub stretches: Vec<Stretch>,
    /// Held after those until the player lands. From there it walks.
    pub last: Keys,
    /// In the air, `last` gives way to whichever direction leads to the landing.
    pub steers: bool,
}

/// Where a plan must get the player.
#[derive(Clone)]
pub struct Target {
    pub passage: Passage,
    /// The column to get to on the far footing, which is past any hazard.
    pub x: i32,
    /// Whether some other footing will do too.
    pub beyond: Beyond,
    /// A player below this row has fallen.
    pub lowest: i32,
    /// How many ticks a player may be held up for.
    pub patience: usize,
}

#[derive(Clone)]
pub enum Beyond {
    These(Vec<Footing>),
    /// Any past `x`, but the one that it leaves.
    Any,
}

/// One try, as far as it has been played.
#[derive(Clone)]
pub struct Try {
    pub now: Moment,
    pub position: Position,
    /// In pixels, in the last tick.
    stride: i32,
    still_for: usize,
    /// Whether it worked, once that is known.
    pub outcome: Option<bool>,
    /// For each tick: the keys, and where the player was before it.
    pub played: rpds::Vector<(Keys, Position)>,
}

impl Try {
    pub fn new(now: Moment) -> Try {
        let position = Position::of_player(&now.world).unwrap_or_default();
        Try { now, position, stride: 0, still_for: 0, outcome: None, played: rpds::Vector::new() }
    }

    /// It stops early if that settles the outcome.
    pub fn hold(&mut self, tester: &mut Tester, target: &Target, (keys, ticks): Stretch) {
        for _ in 0..ticks {
            if self.outcome.is_none() {
                self.outcome = self.tick(tester, target, keys);
            }
        }
    }

    fn tick(&mut self, tester: &mut Tester, target: &Target, keys: Keys) -> Option<bool> {
        let (before, level_starts) = (self.position, self.now.world.level_starts);
        self.played.push_back_mut((keys, before));
        match tester.tick(&mut self.now, keys) {
            Verdict::GoOn if self.now.world.level_starts == level_starts => {}
            verdict => return Some(matches!(verdict, Verdict::Met)),
        }
        self.position = Position::of_player(&self.now.world).unwrap_or(before);
        self.stride = self.position.x - before.x;
        self.still_for = if self.position == before { self.still_for + 1 } else { 0 };
        if self.position.is_teleported_from(before) || self.position.y > target.lowest {
            return Some(false);
        }
        (before.is_on_ground() && self.has_arrived(target)).then_some(true)
    }

    fn has_arrived(&self, Target { passage, x, beyond, .. }: &Target) -> bool {
        let (world, position) = (&self.now.world, self.position);
        let is_at_a_wall = || world.player().is_some_and(|player| world.space.wall_on_side(player, passage.dir));
        // A player that has died on landing lies still.
        let is_past = (position.x - x) * passage.dir >= 0 && (self.stride != 0 || is_at_a_wall());
        if position.is_on_ground() && passage.to.bears(position) && !matches!(beyond, Beyond::Any) {
            return is_past || (position.x - x).abs() <= 2 || passage.to.ends().is_none();
        }
        is_past
            && match beyond {
                Beyond::These(footings) => footings.iter().any(|footing| footing.bears(position)),
                Beyond::Any => position.is_on_ground() && !passage.from.bears(position),
            }
    }

    /// Plays the plan from that stretch on. True if it works.
    pub fn finish(&mut self, tester: &mut Tester, target: &Target, plan: &Plan, first: usize) -> bool {
        plan.stretches[first..].iter().for_each(|&stretch| self.hold(tester, target, stretch));
        self.still_for = 0;
        let (mut has_flown, mut has_landed) = (false, false);
        for _ in 0..LONGEST_TRY.max((target.x - self.position.x).unsigned_abs() as usize) {
            if self.outcome.is_some() || self.still_for > target.patience {
                break;
            }
            has_flown |= !self.position.is_on_ground();
            has_landed |= has_flown && self.position.is_on_ground();
            if has_landed && !target.passage.to.bears(self.position) && target.passage.from.bears(self.position) {
                break;
            }
            let controls = &tester.controls;
            let keys = if has_landed {
                controls.toward(target.passage.dir)
            } else if plan.steers && has_flown {
                plan.last & !(controls.left | controls.right) | controls.toward(self.steer(target))
            } else {
                plan.last
            };
            self.hold(tester, target, (keys, 1));
        }
        self.outcome == Some(true)
    }

    /// Holds `dir` until it gets to that column or is stopped. Gives the stretch that this took.
    pub fn run_to(mut self, tester: &mut Tester, target: &Target, dir: i32, x: i32) -> Stretch {
        let keys = tester.controls.toward(dir);
        while (x - self.position.x) * dir > 0 && self.outcome.is_none() && self.still_for < 4 {
            self.hold(tester, target, (keys, 1));
            self.outcome = self.outcome.or((self.played.len() >= LONGEST_TRY).then_some(false));
        }
        (keys, self.played.len())
    }

    /// The stretch that backs off for a full run at a jump from that column, as far as there is room.
    pub fn back_off(self, tester: &mut Tester, target: &Target, takeoff: i32) -> Stretch {
        let Passage { from, dir, .. } = &target.passage;
        let Some((left, right)) = from.ends() else { return (0, 0) };
        let x = (takeoff - dir * RUN_UP).max(left + LANDING_MARGIN / 2).min(right - LANDING_MARGIN / 2);
        self.run_to(tester, target, -dir, x)
    }

    /// Which way to hold, to come down on the landing.
    fn steer(&self, target: &Target) -> i32 {
        let aim = match target.passage.to.ends() {
            Some((left, right)) if right - left < 2 * LANDING_MARGIN => left.midpoint(right),
            Some((left, right)) => target.x.clamp(left + LANDING_MARGIN, right - LANDING_MARGIN),
            None => target.passage.to.middle_in(&self.now.world).unwrap_or(target.x),
        };
        let miss = aim - self.position.x - BRAKING_TICKS * self.stride;
        if miss.abs() <= 2 { 0 } else { miss.signum() }
    }
}

/// Tries one stretch of a plan at every length. It can be done a little at a time.
pub struct Sweep {
    plan: Plan,
    index: usize,
    /// With that stretch as long as it was last tried.
    lead: Try,
    /// Only every so many lengths are tried, and those between two that fare differently.
    step: usize,
    longest: usize,
    /// Whether each length works, from 0.
    works: Vec<bool>,
    /// Leaves out the lengths that work from 0 on, which are only the end of a cycle.
    pub wants_whole_cycles: bool,
}

impl Sweep {
    pub fn new(
        tester: &mut Tester,
        target: &Target,
        start: &Moment,
        (plan, index): (&Plan, usize),
        (step, longest): (usize, usize),
    ) -> Sweep {
        let mut lead = Try::new(start.clone());
        plan.stretches[..index].iter().for_each(|&stretch| lead.hold(tester, target, stretch));
        let works = vec![lead.clone().finish(tester, target, plan, index + 1)];
        Sweep { plan: plan.clone(), index, lead, step, longest, works, wants_whole_cycles: false }
    }

    /// Tries the next length. False once there is no more to learn.
    pub fn advance(&mut self, tester: &mut Tester, target: &Target) -> bool {
        let (keys, worked) = (self.plan.stretches[self.index].0, self.works[self.works.len() - 1]);
        let is_in_a_window = worked && self.works.len() < self.longest + EASY;
        let is_at_a_wall = keys != 0 && self.lead.still_for > target.patience.min(EASY / 2) && !worked;
        let has_ended =
            self.lead.outcome == Some(false) || is_at_a_wall || self.works.len() > self.longest && !is_in_a_window;
        if has_ended || self.window().len() >= EASY {
            return false;
        }
        let mut between = self.lead.clone();
        self.lead.hold(tester, target, (keys, self.step));
        let works = self.lead.clone().finish(tester, target, &self.plan, self.index + 1);
        let mut as_before = worked;
        for _ in 1..self.step {
            if as_before != works {
                between.hold(tester, target, (keys, 1));
                as_before = between.clone().finish(tester, target, &self.plan, self.index + 1);
            }
            self.works.push(as_before);
        }
        self.works.push(works);
        true
    }

    /// The most lengths in a row that work.
    pub fn window(&self) -> Range<usize> {
        let (mut widest, mut start) = (0..0, 0);
        for run in self.works.chunk_by(bool::eq) {
            let is_partial = self.wants_whole_cycles && start == 0 && run.len() < EASY;
            if run[0] && run.len() > widest.len() && !is_partial {
                widest = start..start + run.len();
            }
            start += run.len();
        }
        widest
    }
}
