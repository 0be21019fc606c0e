//! Finds the widest window that one approach to a jump has, over all its plans, in as few tries as it can.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::abilities::{ALWAYS, Plan, SecondPress};
use super::controls::Keys;
use super::flight::{EASY, GOAL, Landing, Pilot, Run, Try};
use super::footing::FootingId;

/// A step takes no timing if a standing jump makes it from any of this many pixels.
const WIDE_STAND: i32 = 10;
/// An easy window is tried on only every so many ticks.
const EASY_STRIDE: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// The take-off is a tick of a run.
    Running,
    /// Likewise, but the player runs straight on from the landing, with the speed of the jump.
    Rushing,
    /// The player stops at that point of the run, and jumps from there.
    Standing,
    /// It is a tick of a wait, for something that moves.
    Waiting,
}

struct Search<'a> {
    wanted: &'a [FootingId],
    ticks: Range<usize>,
    floor: usize,
    best: Option<Jump>,
}

#[derive(Clone)]
pub struct Jump {
    pub to: FootingId,
    /// In ticks, up to [`EASY`].
    pub window: usize,
    /// The press whose window that is, and the foot at its middle.
    pub action: Keys,
    pub foot: (i32, i32),
    pub plan: Plan,
    /// The tick of the run at the middle of the take-off's window.
    pub tick: usize,
    /// How long it is in the air, in ticks.
    flight: usize,
}

#[derive(Clone, Copy)]
enum Known {
    Fails,
    /// Whether it can stop there has not been asked.
    LandsOn(FootingId),
    GetsTo(FootingId),
}

pub struct Sweep {
    pub run: Run,
    pub style: Style,
    plans: Vec<Plan>,
    /// What each plan has done from each tick.
    known: FxHashMap<(Plan, usize), Known>,
}

impl Sweep {
    pub fn new(pilot: &Pilot, run: Run, style: Style) -> Sweep {
        let controls = &pilot.tester.controls;
        let (jump, lettings_go) = (controls.jump, [ALWAYS, 24, 16, 32, 8]);
        let held = |press| lettings_go.map(|let_go| Plan::held(press, let_go));
        let mut plans = match style {
            Style::Running => pilot.abilities.plans.clone(),
            Style::Rushing => pilot.abilities.plans.iter().filter(|plan| plan.forward.end >= ALWAYS).cloned().collect(),
            Style::Waiting => {
                let tapped = held(jump).map(|plan| Plan { hold: 8, ..plan });
                [&held(0)[..], &held(jump), &tapped, &[Plan::held(jump, 0)]].concat()
            }
            Style::Standing => {
                // Straight up, round a ledge, up a ladder, and down through a one-way.
                let upright =
                    [jump, controls.up, controls.down, controls.down | jump].map(|press| Plan::held(press, 0));
                let late = [12, 20].map(|from| Plan { forward: from..from + 20, ..Plan::held(jump, 0) });
                let doubles =
                    pilot.abilities.plans.iter().filter(|plan| plan.second.is_some() && plan.forward.end >= ALWAYS);
                held(jump).into_iter().chain(upright).chain(late).chain(doubles.cloned()).collect()
            }
        };
        plans.retain(|plan| plan.press != 0 || !plan.forward.is_empty());
        Sweep { run, style, plans, known: FxHashMap::default() }
    }

    pub fn play(&self, pilot: &mut Pilot, plan: &Plan, tick: usize) -> Option<Landing> {
        let landing = self.takeoff(pilot, tick).and_then(|it| pilot.fly(it, self.run.from, self.run.dir, plan));
        landing.filter(|landing| !landing.was_lucky || self.style == Style::Waiting)
    }

    fn takeoff(&self, pilot: &mut Pilot, tick: usize) -> Option<Try> {
        let it = pilot.try_at(&self.run, tick);
        if self.style == Style::Standing { pilot.stop(&it, self.run.from, self.run.dir) } else { Some(it) }
    }

    /// The footing that a plan gets the player to from that tick, if that is one of `wanted`.
    fn landing(&mut self, pilot: &mut Pilot, plan: &Plan, tick: usize, wanted: &[FootingId]) -> Option<FootingId> {
        let key = (plan.clone(), tick);
        if self.known.get(&key).is_none_or(|known| matches!(known, Known::LandsOn(to) if wanted.contains(to))) {
            let known = match self.play(pilot, plan, tick) {
                Some(landing) if !wanted.contains(&landing.footing) => Known::LandsOn(landing.footing),
                Some(landing) if self.style == Style::Rushing || pilot.can_stop(&landing, self.run.dir) => {
                    Known::GetsTo(landing.footing)
                }
                _ => Known::Fails,
            };
            self.known.insert(key.clone(), known);
        }
        if let Known::GetsTo(to) = self.known[&key] { Some(to).filter(|to| wanted.contains(to)) } else { None }
    }

    /// The widest jump to any of `wanted` that takes off within `ticks`, if that is wider than `floor`. Unless an easy one
    /// is asked for, the plainest plan is tried closely, and may give one that is narrower.
    pub fn widest(
        &mut self,
        pilot: &mut Pilot,
        wanted: &[FootingId],
        ticks: Range<usize>,
        floor: usize,
    ) -> Option<Jump> {
        let mut search = Search { wanted, ticks, floor, best: None };
        let plans = self.plans.clone();
        if self.style == Style::Running && floor < EASY - 1 {
            self.try_plan(pilot, plans.first()?, &mut search, Some((floor + 1).min(4)));
        }
        for plan in plans.iter().filter(|_| floor > 0) {
            self.try_plan(pilot, plan, &mut search, None);
        }
        // The plans are some ticks apart, so one between them may be better yet.
        for change in [4, -4, 2, -2, 1, -1] {
            let Some(Jump { plan, window: ..EASY, .. }) = search.best.clone().filter(|_| self.style == Style::Running)
            else {
                break;
            };
            let changed = |ticks: usize| ticks.saturating_add_signed(change).max(2);
            let let_go = changed(plan.forward.end.min(search.best.as_ref().map_or(0, |best| best.flight)));
            self.try_plan(pilot, &Plan { forward: 0..let_go, ..plan.clone() }, &mut search, None);
            if plan.hold < ALWAYS {
                self.try_plan(pilot, &Plan { hold: changed(plan.hold), ..plan }, &mut search, None);
            }
        }
        search.best
    }

    /// With no `stride`, it tries only as many take-offs as it must to find any window that would be the best.
    fn try_plan(&mut self, pilot: &mut Pilot, plan: &Plan, search: &mut Search, stride: Option<usize>) {
        let floor = if stride.is_some() { 0 } else { search.floor };
        let to_beat = |best: &Option<Jump>| best.as_ref().map_or(floor, |best| best.window.max(floor));
        let stride = stride.unwrap_or(if self.style == Style::Standing { 4 } else { to_beat(&search.best) + 1 });
        // A wider window has a tick just outside the best one, where most tries fail.
        let end = search.ticks.end - usize::from(self.run.ends_at_a_wall);
        let anchor = search.best.as_ref().map_or(end, |best| best.tick + best.window / 2 + 1);
        let mut ticks = Vec::from_iter(search.ticks.clone().filter(|tick| tick.abs_diff(anchor) % stride == 0));
        // The shortest wait comes first, and the jump that gets furthest.
        if self.style != Style::Waiting {
            ticks.reverse();
        }
        for tick in ticks {
            if to_beat(&search.best) < EASY
                && let Some(to) = self.landing(pilot, plan, tick, search.wanted)
            {
                search.best =
                    self.measure(pilot, plan, tick, to, search.wanted, to_beat(&search.best)).or(search.best.take());
            }
        }
    }

    /// The window round a take-off that works, if it is wider than `to_beat`.
    fn measure(
        &mut self,
        pilot: &mut Pilot,
        plan: &Plan,
        tick: usize,
        to: FootingId,
        wanted: &[FootingId],
        to_beat: usize,
    ) -> Option<Jump> {
        let (last, is_standing) = (self.run.positions.len() - 1, self.style == Style::Standing);
        let is_endless = self.run.ends_at_a_wall;
        let mut works = |tick: usize| {
            (tick <= last || is_endless)
                && self.landing(pilot, plan, tick.min(last), wanted).is_some_and(|other| other == to || other == GOAL)
        };
        // Its start is found by halving, as it need not be looked at any further unless it is wide enough.
        let (mut fails_by, mut works_by) = ((tick + 1).min(EASY), 0);
        while !is_standing && fails_by - works_by > 1 {
            let back = works_by.midpoint(fails_by);
            *if works(tick - back) { &mut works_by } else { &mut fails_by } = back;
        }
        if !is_standing && !works(tick - works_by + to_beat) {
            return None;
        }
        let stride = if to_beat == EASY - 1 && !is_standing { EASY_STRIDE } else { 1 };
        let most = if is_standing { WIDE_STAND as usize } else { EASY };
        let back = (stride..=tick.min(most)).step_by(stride).take_while(|back| works(tick - back)).last().unwrap_or(0);
        let first = if stride > 1 && back + stride > works_by { tick - works_by } else { tick - back };
        let mut length =
            (tick + 1..first + most).step_by(stride).take_while(|&tick| works(tick)).last().unwrap_or(tick) + 1 - first;
        if stride > 1 && length + stride > EASY {
            length = EASY;
        }
        let middle = (first + (length - 1) / 2).min(last);
        let positions = &self.run.positions;
        let pixels = (positions[(first + length - 1).min(last)].x - positions[first].x).abs() + 1;
        let window = match self.style {
            Style::Standing if pixels >= WIDE_STAND || is_endless && first + length > last => EASY,
            Style::Standing => 0,
            _ => length.min(EASY),
        };
        let flight = self.play(pilot, plan, middle)?.ticks;
        let action = if plan.press == 0 { pilot.tester.controls.toward(self.run.dir) } else { plan.press };
        let jump =
            Jump { to, window, action, foot: positions[middle].foot(), plan: plan.clone(), tick: middle, flight };
        Some(jump)
            .filter(|jump| jump.window > to_beat)
            .map(|jump| self.with_second_press(pilot, jump))
            .filter(|jump| jump.window > to_beat)
    }

    /// Centres any second press, whose window counts if it is the narrower.
    fn with_second_press(&mut self, pilot: &mut Pilot, jump: Jump) -> Jump {
        let Some(second) = jump.plan.second else { return jump };
        let delayed = |delay| Plan { second: Some(SecondPress { delay, ..second }), ..jump.plan.clone() };
        let mut works = |&delay: &usize| self.landing(pilot, &delayed(delay), jump.tick, &[jump.to, GOAL]).is_some();
        let first = (1..second.delay).rev().take_while(&mut works).last().unwrap_or(second.delay);
        let last = (second.delay + 1..first + EASY).take_while(works).last().unwrap_or(second.delay);
        let (window, plan) = (last + 1 - first, delayed(first.midpoint(last)));
        if window >= jump.window {
            return Jump { plan, ..jump };
        }
        let mut it = self.takeoff(pilot, jump.tick);
        let foot = it.as_mut().map_or(jump.foot, |it| pilot.foot_after(it, self.run.dir, &plan, first.midpoint(last)));
        Jump { window, action: second.action, foot, plan, ..jump }
    }

    /// The same jump from this approach, if it is about as wide here. That moves its foot a little.
    pub fn repeat(mut self, pilot: &mut Pilot, jump: &mut Jump, ticks: Range<usize>) -> Option<Landing> {
        self.plans = vec![jump.plan.clone()];
        let floor = if jump.window == EASY { EASY - 1 } else { jump.window.saturating_sub(2) };
        let again = self.widest(pilot, &[jump.to, GOAL], ticks, floor).filter(|again| again.window > floor)?;
        jump.foot = if again.action == jump.action { again.foot } else { jump.foot };
        self.play(pilot, &again.plan, again.tick)
    }
}
