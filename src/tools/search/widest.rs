//! The widest path over footings: of all ways to a target, the one whose narrowest window is the widest.
//!
//! It grows a tree from the start, always by the widest jump to a footing that is new and may lead on. Looking for a
//! narrow jump costs many tries, so it looks only as closely as it must to be sure that none is wider.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::abilities::{ALWAYS, Abilities, Plan};
use super::flight::{EASY, GOAL, Landing, Pilot, Run, Try};
use super::footing::{Footing, FootingId};
use super::route::Position;
use super::survey::LONGEST_CYCLE;
use super::sweep::{Jump, Style, Sweep};
use crate::physics::Rect;

/// In turn, it looks for jumps that are wider than each of these. The last two are only for those that a route has made.
const FLOORS: [usize; 5] = [EASY - 1, 14, 6, 3, 0];
const LEAST_FLOOR_OFF_THE_ROUTE: usize = 6;
/// The longest that it backs off for a run-up, in ticks.
const BACK_OFF: usize = 120;
/// In pixels, about a player's width. One that slides further has momentum, which a short footing may not give it.
const NEAR: i32 = 12;

/// A jump of the explorer's route, which may be beyond what [`might_reach`](super::abilities::Abilities::might_reach).
pub struct Hop {
    pub from: FootingId,
    pub to: FootingId,
    pub takeoff: Rect,
}

/// Where a jump gets the player.
#[derive(Clone, Copy, PartialEq)]
struct Arrival {
    footing: FootingId,
    /// The way that it runs straight on, with the speed of the jump; or 0 if it can stop there.
    rush: i32,
}

pub struct Node {
    at: Arrival,
    /// As it lands.
    pub on: Try,
    /// The node before it, and the jump from there unless it only walks.
    came_from: Option<(usize, Option<Jump>)>,
    is_opened: bool,
}

/// One way to set about a jump from a node.
struct Approach {
    node: usize,
    sweep: Sweep,
    /// The widest jump that is known, and a width that no other exceeds.
    best: Option<Jump>,
    at_most: usize,
}

impl Approach {
    fn width(&self) -> usize {
        self.best.as_ref().map_or(0, |best| best.window)
    }
}

/// The footings that might lead to the target.
type Useful = FxHashSet<FootingId>;

pub struct Widest<'p, 't, 'a> {
    pilot: &'p mut Pilot<'t, 'a>,
    hops: &'p [Hop],
    target: FootingId,
    /// Where the level ends.
    goal: Rect,
    pub nodes: Vec<Node>,
    approaches: Vec<Approach>,
    /// For each footing: those that might lead to it.
    sources: FxHashMap<FootingId, Vec<FootingId>>,
}

impl<'p, 't, 'a> Widest<'p, 't, 'a> {
    /// It stops at `target`, or at the goal.
    pub fn grow(
        pilot: &'p mut Pilot<'t, 'a>,
        (from, start): (FootingId, Try),
        target: FootingId,
        goal: Rect,
        hops: &'p [Hop],
    ) -> Widest<'p, 't, 'a> {
        let nodes = vec![Node { at: Arrival { footing: from, rush: 0 }, on: start, came_from: None, is_opened: false }];
        let mut tree =
            Widest { pilot, hops, target, goal, nodes, approaches: Vec::new(), sources: FxHashMap::default() };
        while tree.node_on(GOAL).is_none() && !tree.pilot.tester.is_cancelled {
            let (is_there, useful) = (tree.node_on(target), tree.useful());
            let is_due = |&index: &usize| {
                let Node { at, is_opened, .. } = tree.nodes[index];
                !is_opened && is_there.map_or(useful.contains(&at.footing), |there| there == index)
            };
            // A walk on from the target may meet the goal.
            if let Some(index) = (0..tree.nodes.len()).rfind(is_due) {
                tree.open(index);
            } else if is_there.is_some() || !tree.add_the_widest(&useful) {
                break;
            }
        }
        tree
    }

    pub fn node_on(&self, footing: FootingId) -> Option<usize> {
        self.nodes.iter().position(|node| node.at == Arrival { footing, rush: 0 })
    }

    /// From the first.
    pub fn jumps_to(&self, node: usize) -> Vec<Jump> {
        let steps = std::iter::successors(self.nodes[node].came_from.as_ref(), |(before, _)| {
            self.nodes[*before].came_from.as_ref()
        });
        Vec::from_iter(steps.filter_map(|(_, jump)| jump.clone())).into_iter().rev().collect()
    }

    fn area_of(&self, footing: FootingId) -> Rect {
        if footing == GOAL { self.goal } else { self.pilot.footings.all[footing].area }
    }

    /// The footings that might lead to the target by way of none that has been reached.
    fn useful(&mut self) -> Useful {
        let (mut useful, mut open) = (FxHashSet::from_iter([GOAL, self.target]), vec![GOAL, self.target]);
        while let Some(to) = open.pop() {
            if self.node_on(to).is_some() {
                continue;
            } else if !self.sources.contains_key(&to) {
                let leads_there = |&from: &usize| {
                    self.hop(from, to).is_some()
                        || self.pilot.abilities.might_reach(self.area_of(from), self.area_of(to))
                };
                let sources = (0..self.pilot.footings.all.len()).filter(leads_there).collect();
                self.sources.insert(to, sources);
            }
            open.extend(self.sources[&to].iter().filter(|&&from| useful.insert(from)));
        }
        useful
    }

    fn hop(&self, from: FootingId, to: FootingId) -> Option<&Hop> {
        self.hops.iter().find(|hop| (hop.from, hop.to) == (from, to))
    }

    /// Walks off each end of its footing, and makes its approaches.
    fn open(&mut self, index: usize) {
        self.nodes[index].is_opened = true;
        let (Arrival { footing, rush }, on) = (self.nodes[index].at, self.nodes[index].on.clone());
        let length = 2 * self.area_of(footing).width() as usize + ALWAYS;
        let moves = self.moves(footing);
        let around = self.area_of(footing).grown(2 * EASY as i32);
        let must_wait = self.pilot.footings.is_crossed(around)
            || self.pilot.footings.all.iter().any(|it| it.moves && it.area.overlaps(around));
        for dir in [-1, 1].into_iter().filter(|&dir| rush != -dir) {
            let forward = (self.pilot.forward(dir), dir);
            let direct = self.pilot.run(on.clone(), footing, forward, length);
            if !moves {
                // The player can steer as it falls.
                self.carry_on(index, &direct, &[ALWAYS, 32, 16, 8, 2], false);
            }
            let mut runs = Vec::new();
            // The brink of a lift is no safe place to ride.
            if let Some(rider) = moves.then(|| self.pilot.stop(&on, footing, dir)).flatten() {
                runs.push((self.pilot.run(rider, footing, (0, dir), LONGEST_CYCLE), Style::Waiting));
            }
            if must_wait && rush == 0 {
                let places = [self.pilot.stop_at_the_end(&direct), self.stop_under_a_lift(&direct)];
                for place in places.into_iter().flatten() {
                    let wait = self.pilot.run(place, footing, (0, dir), LONGEST_CYCLE);
                    // A lift may pick the player up.
                    self.carry_on(index, &wait, &[0], true);
                    runs.push((wait, Style::Waiting));
                }
            }
            let back = self.pilot.run(
                on.clone(),
                footing,
                (self.pilot.forward(-dir), -dir),
                if rush == 0 { BACK_OFF } else { 0 },
            );
            let far_end = self.pilot.stop_at_the_end(&back).filter(|_| !moves);
            let from_the_end = far_end.map(|start| self.pilot.run(start, footing, forward, length));
            // What crumbles leaves no time to back off.
            let is_whole = |run: &Run| {
                run.positions
                    .last()
                    .zip(direct.positions.last())
                    .is_some_and(|(end, other)| end.distance_to(*other) < NEAR)
            };
            let run = from_the_end.filter(is_whole).unwrap_or(direct);
            let styles = [
                (Style::Standing, rush == 0),
                (Style::Running, true),
                (Style::Rushing, self.pilot.abilities.slide > NEAR),
            ];
            runs.extend(
                styles.into_iter().filter(|&(_, is_of_use)| is_of_use && !moves).map(|(style, _)| (run.clone(), style)),
            );
            for (run, style) in runs {
                self.approaches.push(Approach {
                    node: index,
                    sweep: Sweep::new(self.pilot, run, style),
                    best: None,
                    at_most: EASY,
                });
            }
        }
    }

    /// One that only goes up and down may be out of reach from both ends of a footing.
    fn stop_under_a_lift(&mut self, run: &Run) -> Option<Try> {
        let own = self.area_of(run.from);
        let is_lift = |it: &&Footing| it.moves && own.left <= it.area.left && it.area.right <= own.right;
        let lifts = Vec::from_iter(self.pilot.footings.all.iter().filter(is_lift).map(|it| it.area.grown(-NEAR / 2)));
        let is_under = |it: &Position| lifts.iter().any(|lift| lift.shares_columns(Rect::pixel(it.x, it.y)));
        let tick = run.positions.iter().position(is_under).filter(|_| !self.moves(run.from))?;
        let it = self.pilot.try_at(run, tick);
        self.pilot.stop(&it, run.from, run.dir)
    }

    /// Goes on from the end of a run, and lets go after each number of ticks. Wherever that leads takes no timing.
    fn carry_on(&mut self, index: usize, run: &Run, lettings_go: &[usize], has_waited: bool) {
        let Some(last) = run.positions.iter().rposition(|position| position.is_on_ground()) else { return };
        let brink = self.pilot.try_at(run, last);
        for &let_go in lettings_go {
            let Some(landing) = self.pilot.fly(brink.clone(), run.from, run.dir, &Plan::held(0, let_go)) else {
                continue;
            };
            let to = Arrival { footing: landing.footing, rush: 0 };
            if (has_waited || !landing.was_lucky)
                && self.node_on(to.footing).is_none()
                && self.pilot.can_stop(&landing, run.dir)
            {
                self.add(index, to, landing, None);
            }
        }
    }

    fn add(&mut self, from: usize, at: Arrival, landing: Landing, jump: Option<Jump>) {
        self.nodes.push(Node { at, on: landing.on, came_from: Some((from, jump)), is_opened: false });
    }

    /// What a sweep might get to that is new, and the ticks of its run on which it might.
    fn prospects(
        &self,
        sweep: &Sweep,
        useful: &Useful,
        floor: usize,
        to_beat: usize,
    ) -> Option<(Vec<FootingId>, Range<usize>)> {
        let Run { from, dir, .. } = sweep.run;
        let (mut wanted, mut ticks) = (Vec::new(), None::<Range<usize>>);
        let rush = if sweep.style == Style::Rushing { dir } else { 0 };
        for &footing in useful.iter().filter(|&&to| to != from && self.might_lead(from, to)) {
            let is_new = self.nodes.iter().all(|node| node.at != Arrival { footing, rush });
            if !is_new
                || !self.suits(sweep, footing, floor)
                || rush != 0 && !self.needs_speed(footing, dir, useful, to_beat)
            {
                continue;
            }
            let mut in_range = (0..sweep.run.positions.len()).filter(|&tick| self.is_in_range(sweep, tick, footing));
            if let Some(first) = in_range.next() {
                let end = in_range.next_back().unwrap_or(first) + 1;
                ticks = Some(ticks.map_or(first..end, |ticks| ticks.start.min(first)..ticks.end.max(end)));
                wanted.push(footing);
            }
        }
        Some((wanted, ticks?))
    }

    fn might_lead(&self, from: FootingId, to: FootingId) -> bool {
        self.sources.get(&to).is_some_and(|sources| sources.contains(&from))
    }

    fn moves(&self, footing: FootingId) -> bool {
        footing != GOAL && self.pilot.footings.all[footing].moves
    }

    /// Whether that style of jump is worth trying to that footing, for a window wider than `floor`.
    fn suits(&self, Sweep { run, style, .. }: &Sweep, to: FootingId, floor: usize) -> bool {
        let (own, area) = (self.area_of(run.from), self.area_of(to));
        match style {
            _ if floor < LEAST_FLOOR_OFF_THE_ROUTE && self.hop(run.from, to).is_none() => false,
            Style::Waiting if floor < LEAST_FLOOR_OFF_THE_ROUTE => false,
            Style::Waiting => {
                self.moves(to) || self.moves(run.from) || self.pilot.footings.is_crossed(own.union(area).grown(1))
            }
            _ if self.moves(to) => false,
            Style::Standing => floor == EASY - 1 && area.grown(NEAR).shares_columns(own),
            Style::Rushing => to != GOAL,
            Style::Running => run.positions.len() > floor || run.ends_at_a_wall,
        }
    }

    /// Whether the jump on from a footing could gain by the speed of the jump to it. A long footing gives all the speed
    /// that there is, and one that is soon crossed cannot give a window wider than `to_beat`.
    fn needs_speed(&self, footing: FootingId, dir: i32, useful: &Useful, to_beat: usize) -> bool {
        let (area, Abilities { slide, speed, .. }) = (self.area_of(footing), &self.pilot.abilities);
        let is_next = |&next: &FootingId| {
            self.node_on(next).is_none()
                && (self.area_of(next).left - area.left) * dir > 0
                && self.might_lead(footing, next)
        };
        // A landing is a third of the way along, and `speed` is for 60 ticks.
        area.width() < 2 * slide && area.width() * 40 > to_beat as i32 * speed && useful.iter().any(is_next)
    }

    fn is_in_range(&self, Sweep { run, style, .. }: &Sweep, tick: usize, to: FootingId) -> bool {
        let (area, Position { x, y, .. }) = (self.area_of(to), run.positions[tick]);
        let foot = Rect::pixel(x, y.min(self.area_of(run.from).bottom));
        let far_end = if run.dir < 0 { area.left } else { area.right };
        let is_ahead = (far_end - x) * run.dir >= -NEAR;
        let is_a_step = area.grown(4 * NEAR).shares_columns(foot) && (area.top != foot.top || area.height() > 1);
        let is_on_the_route = self.hop(run.from, to).is_some_and(|hop| hop.takeoff.grown(EASY as i32).overlaps(foot));
        match style {
            Style::Waiting if self.moves(to) => true,
            Style::Standing if !is_a_step => false,
            _ => is_ahead && (is_on_the_route || self.pilot.abilities.might_reach(foot, area)),
        }
    }

    /// False if no jump leads anywhere new.
    fn add_the_widest(&mut self, useful: &Useful) -> bool {
        let (target, mut best) = (self.area_of(self.target), None::<(usize, Jump)>);
        let mut order = Vec::from_iter(0..self.approaches.len());
        order.sort_by_key(|&index| {
            let Approach { sweep, .. } = &self.approaches[index];
            let end = sweep.run.positions.last().copied().unwrap_or_default();
            (end.x + sweep.run.dir - target.left).abs() + (end.y - target.top).abs()
        });
        for floor in FLOORS {
            for &index in &order {
                let widest = best.as_ref().map_or(0, |(_, best)| best.window);
                let (approach, to_beat) = (&self.approaches[index], widest.max(floor));
                if approach.at_most <= to_beat && approach.width() <= widest {
                    continue;
                }
                let Some((wanted, ticks)) = self.prospects(&approach.sweep, useful, floor, to_beat) else {
                    continue;
                };
                let approach = &mut self.approaches[index];
                approach.best.take_if(|jump| !wanted.contains(&jump.to));
                if approach.at_most > to_beat.max(approach.width()) {
                    let found = approach.sweep.widest(self.pilot, &wanted, ticks, to_beat);
                    approach.at_most = found.as_ref().map_or(to_beat, |found| found.window.max(to_beat));
                    approach.best = found.or(approach.best.take());
                }
                if approach.width() > widest {
                    best = approach.best.clone().map(|jump| (index, jump));
                }
            }
            if let Some((index, jump)) = best.take_if(|(_, jump)| jump.window > floor) {
                return self.take(index, jump);
            }
        }
        false
    }

    /// Nobody backs off for a jump that is as easy without, so it tries going straight on first.
    fn take(&mut self, index: usize, mut jump: Jump) -> bool {
        let Approach { node, ref sweep, .. } = self.approaches[index];
        let Run { from, dir, .. } = sweep.run;
        let direct = (sweep.style != Style::Waiting).then(|| {
            let run = self.pilot.run(
                self.nodes[node].on.clone(),
                from,
                (self.pilot.forward(dir), dir),
                sweep.run.positions.len() + BACK_OFF,
            );
            let takeoff = sweep.run.positions[jump.tick];
            let nearest = (0..run.positions.len()).min_by_key(|&tick| run.positions[tick].distance_to(takeoff))?;
            let ticks = nearest.saturating_sub(EASY / 2)..run.positions.len().min(nearest + EASY / 2);
            Sweep::new(self.pilot, run, sweep.style).repeat(self.pilot, &mut jump, ticks)
        });
        let Some(landing) = direct.flatten().or_else(|| sweep.play(self.pilot, &jump.plan, jump.tick)) else {
            return false;
        };
        let rush = if sweep.style == Style::Rushing && landing.footing != GOAL { dir } else { 0 };
        self.add(node, Arrival { footing: landing.footing, rush }, landing, Some(jump));
        true
    }
}
