//! Makes a route fit to watch, by trying simpler keys and keeping those that still meet the goal.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::controls::{Keys, indices};
use super::route::{Position, Route, cost_of};
use super::tester::{Playback, Tester, Verdict};

/// A try is given up once the player is this many pixels from where the route had it.
const WIDEST_STRAY: i32 = 20;
/// A try may hold its last keys for this many ticks more.
const OVERRUN: usize = 8;
/// In ticks.
const LONGEST_WALK: usize = 200;

struct Shortener<'t, 'a> {
    tester: &'t mut Tester<'a>,
    route: Route,
    playback: Playback,
    /// Keys that are left as they are, each with the foot that it is pressed at.
    fixed: FxHashSet<(Keys, (i32, i32))>,
    /// The tester's count of ticks at which to stop.
    last_tick: u64,
}

/// Shortens the route, but for where it follows `guide` exactly, in about `most_ticks` of trying.
pub fn shorten(tester: &mut Tester, route: Route, guide: &Route, most_ticks: u64) -> Route {
    let fixed = guide.keys.iter().zip(&guide.positions).map(|(&keys, position)| (keys, position.foot())).collect();
    let (last_tick, playback) = (tester.ticks + most_ticks, Playback::new(tester, &route));
    let mut shortener = Shortener { tester, route, playback, fixed, last_tick };
    loop {
        let before = cost_of(&shortener.route.keys);
        shortener.at_each_change(Shortener::walk_to_the_end);
        shortener.at_each_change(Shortener::walk_instead);
        shortener.at_each_change(Shortener::drop_presses);
        shortener.at_each_change(Shortener::drop_stretch);
        if cost_of(&shortener.route.keys) == before {
            return shortener.route;
        }
    }
}

impl Shortener<'_, '_> {
    fn has_time(&self) -> bool {
        self.tester.ticks < self.last_tick && !self.tester.is_cancelled
    }

    fn is_change(&self, tick: usize) -> bool {
        tick == 0 || self.route.keys[tick] != self.route.keys[tick - 1]
    }

    /// Calls `edit` at each tick where the keys change.
    fn at_each_change(&mut self, edit: fn(&mut Self, usize)) {
        for tick in 0..self.route.keys.len() {
            let is_free = |keys: &Keys| !self.fixed.contains(&(*keys, self.route.positions[tick].foot()));
            if self.route.keys.get(tick).is_some_and(is_free) && self.is_change(tick) && self.has_time() {
                edit(self, tick);
            }
        }
    }

    fn walk_to_the_end(&mut self, tick: usize) {
        let (from, length) = (self.route.positions[tick], self.route.keys.len());
        if from.is_steady() && length - tick <= LONGEST_WALK {
            let keys = self.tester.controls.toward(self.route.positions[length - 1].x - from.x);
            self.try_edit(tick..length, &vec![keys; length - tick]);
        }
    }

    /// Tries to walk, or just to stand, from here to a later foothold, the furthest first.
    fn walk_instead(&mut self, tick: usize) {
        const MOST_TRIES: usize = 4;
        let (from, length) = (self.route.positions[tick], self.route.keys.len());
        let is_in_line = |to: Position| to.is_steady() && to.y == from.y;
        // Every 16th tick is a possible end too, so that a detour can be cut in the middle of a long run.
        let is_landmark =
            |end: usize| self.is_change(end) || !self.route.positions[end - 1].is_steady() || end.is_multiple_of(16);
        let ends: Vec<usize> =
            (tick + 1..length).filter(|&end| is_in_line(self.route.positions[end]) && is_landmark(end)).collect();
        if !from.is_steady() || ends.is_empty() {
            return;
        }
        // One walk each way tells when each of them would be reached.
        let walks = [-1, 1].map(|dir| self.walk(tick, dir, &ends));
        let mut edits = Vec::new();
        for end in ends {
            let dx = self.route.positions[end].x - from.x;
            let walk = &walks[usize::from(dx > 0)];
            let ticks = if dx.abs() <= 2 { Some(0) } else { walk.iter().position(|&gone| gone >= dx.abs() - 1) };
            let Some(ticks) = ticks.filter(|&ticks| ticks <= end - tick) else { continue };
            let keys = vec![self.tester.controls.toward(dx); ticks];
            // Waiting first keeps the time of whatever moves further on.
            let padded = [vec![0; end - tick - ticks], keys.clone()].concat();
            edits.push((tick..end, keys));
            edits.push((tick..end, padded));
        }
        edits.dedup();
        edits.retain(|(range, keys)| self.gain(range, keys) > 2);
        edits.sort_by_cached_key(|(range, keys)| -self.gain(range, keys));
        let step = edits.len().div_ceil(MOST_TRIES).max(1);
        for (range, keys) in edits.into_iter().step_by(step) {
            if self.try_edit(range, &keys) {
                return;
            }
        }
    }

    /// How far the player has gone after each tick of a walk, which lasts while it might get to one of `ends`.
    fn walk(&mut self, tick: usize, dir: i32, ends: &[usize]) -> Vec<i32> {
        let from = self.route.positions[tick];
        let furthest = ends.iter().map(|&end| (self.route.positions[end].x - from.x) * dir).max().unwrap_or(0);
        let mut gone = vec![0];
        if furthest <= 2 {
            return gone;
        }
        let (mut now, keys) =
            (self.playback.moment_at(self.tester, &self.route, tick), self.tester.controls.toward(dir));
        while gone.len() < LONGEST_WALK && matches!(self.tester.tick(&mut now, keys), Verdict::GoOn) {
            let Some(position) = Position::of_player(&now.world).filter(|position| position.is_steady()) else { break };
            let distance = (position.x - from.x) * dir;
            gone.push(distance);
            if distance >= furthest || gone.len() > 12 && gone[gone.len() - 6] == distance {
                break;
            }
        }
        gone
    }

    /// Tries to do without each press that begins here.
    fn drop_presses(&mut self, tick: usize) {
        let before = if tick == 0 { 0 } else { self.route.keys[tick - 1] };
        for action in indices(self.route.keys[tick] & !before).map(|index| 1 << index) {
            let held = self.route.keys.iter().skip(tick).take_while(|&keys| keys & action != 0);
            let without: Vec<Keys> = held.map(|keys| keys & !action).collect();
            if !without.is_empty() {
                self.try_edit(tick..tick + without.len(), &without);
            }
        }
    }

    /// Tries to do without the keys that begin here, and without half of a wait.
    fn drop_stretch(&mut self, tick: usize) {
        let held = self.route.keys[tick];
        let ticks = self.route.keys[tick..].iter().take_while(|&&keys| keys == held).count();
        let gone = self.route.positions[tick].distance_to(self.route.positions[tick + ticks - 1]);
        if gone < WIDEST_STRAY && !self.try_edit(tick..tick + ticks, &[]) && ticks > 8 {
            self.try_edit(tick + ticks / 2..tick + ticks, &[]);
        }
    }

    /// By how much the route would be cheaper with `keys` in place of `range`.
    fn gain(&self, range: &Range<usize>, keys: &[Keys]) -> i64 {
        let old = &self.route.keys;
        let around = range.start.saturating_sub(1)..old.len().min(range.end + 1);
        let new = [&old[around.start..range.start], keys, &old[range.end..around.end]].concat();
        cost_of(&old[around]) as i64 - cost_of(&new) as i64
    }

    /// Puts `keys` in place of `range`, if the route is then cheaper and still meets the goal.
    fn try_edit(&mut self, range: Range<usize>, keys: &[Keys]) -> bool {
        if self.gain(&range, keys) <= 0 || !self.has_time() {
            return false;
        }
        let mut now = self.playback.moment_at(self.tester, &self.route, range.start);
        let old = &self.route;
        let mut new = old.clone();
        new.keys.truncate(range.start);
        new.positions.truncate(range.start);
        let mut position = old.positions[range.start];
        let rest = (range.end..old.keys.len()).map(|tick| (old.keys[tick], Some(old.positions[tick])));
        let overrun = std::iter::repeat_n((old.keys[old.keys.len() - 1], None), OVERRUN);
        for (held, expected) in keys.iter().map(|&held| (held, None)).chain(rest).chain(overrun) {
            position = Position::of_player(&now.world).unwrap_or(position);
            if expected.is_some_and(|expected| position.distance_to(expected) > WIDEST_STRAY) {
                return false;
            }
            new.keys.push(held);
            new.positions.push(position);
            match self.tester.tick(&mut now, held) {
                Verdict::GoOn => {}
                Verdict::Met if cost_of(&new.keys) < cost_of(&old.keys) => {
                    self.route = Route { last_level: now.world.level_name.to_string(), ..new };
                    self.playback.forget_after(range.start);
                    return true;
                }
                _ => return false,
            }
        }
        false
    }
}
