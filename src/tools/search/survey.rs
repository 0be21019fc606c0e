//! What the entities of a level mean for its jumps, found by watching them and by playing a route without them.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::abilities::put_player_at;
use super::route::{Position, Route, Support, is_part_of_a_floor};
use super::tester::{Tester, Verdict};
use crate::physics::{Body, Rect};
use crate::sim::Moment;
use crate::world::{Name, World};

/// The longest cycle of a lift or a crusher, in ticks.
pub const LONGEST_CYCLE: usize = 600;
/// The longest from a touch until what comes of it, such as a death or a lift's start, in ticks.
const LONGEST_DELAY: usize = 70;

/// Something that a route does which has to be done, such as taking a key or pushing a crate.
pub struct Deed {
    /// From where the player last stands before it, until it next stands.
    pub ticks: Range<usize>,
    /// The way that the player went, if it moved a solid.
    pub push: Option<i32>,
}

#[derive(Default)]
pub struct Survey {
    /// By id: all that each lift, crusher or flying hazard passes through.
    pub swept: FxHashMap<u32, Rect>,
    pub deadly: Vec<Name>,
    /// Enemies that walk about. Where they are depends on all that came before, so windows are measured without them.
    pub walkers: Vec<Name>,
    pub deeds: Vec<Deed>,
    /// The feet of the deadly walkers that the route came near.
    pub passed: Vec<(i32, i32)>,
}

impl Survey {
    /// `things` are the kinds that react to the player.
    pub fn of(tester: &mut Tester, route: &Route, things: &[Name]) -> Survey {
        let start = tester.start.clone();
        let deadly = things.iter().copied().filter(|&kind| is_deadly(tester, kind)).collect();
        let mut survey = Survey { deadly, ..Survey::default() };
        survey.watch(tester, start.clone(), None, things);
        for &slot in start.world.order() {
            let (body, mut now) = (start.world.space.body(slot), start.clone());
            // A lift may wait for a rider, and the route may have gone another way.
            if body.is_platform() && !survey.swept.contains_key(&body.id) && !is_part_of_a_floor(&start.world, slot) {
                put_player_at(&mut now, (body.shape.x, body.rect().top));
                survey.watch(tester, now, Some(body.id), things);
            }
        }
        let (mut is_busy, touches) = survey.follow(tester, route, things);
        let is_pushing = is_busy.clone();
        for (kind, ticks) in touches.into_iter().filter(|(kind, _)| !survey.walkers.contains(kind)) {
            // A spring makes its difference at once, and so is part of a jump. A key makes it later.
            if fails_at(tester, route, kind).is_some_and(|tick| tick > ticks[0] + LONGEST_DELAY / 4) {
                ticks.into_iter().for_each(|tick| is_busy[tick] = true);
            }
        }
        let stands = |&tick: &usize| route.positions[tick].is_on_ground() && !is_busy[tick];
        let stands = Vec::from_iter((0..route.keys.len()).filter(stands));
        let between = stands.array_windows().map(|&[from, to]| from..to);
        let deed = |ticks: Range<usize>| {
            let heading = (route.positions[ticks.end].x - route.positions[ticks.start].x).signum();
            Deed { push: Some(heading).filter(|_| is_pushing[ticks.clone()].contains(&true)), ticks }
        };
        survey.deeds = between.filter(|ticks| is_busy[ticks.clone()].contains(&true)).map(deed).collect();
        survey
    }

    /// Notes what moves while no key is held. With the player on a `ridden` platform, that is all that it watches.
    fn watch(&mut self, tester: &mut Tester, mut now: Moment, ridden: Option<u32>, things: &[Name]) {
        let level_starts = now.world.level_starts;
        for tick in 0..LONGEST_CYCLE {
            let is_at_rest = tick > LONGEST_DELAY && ridden.is_some_and(|id| !self.swept.contains_key(&id));
            if is_at_rest
                || !matches!(tester.tick(&mut now, 0), Verdict::GoOn)
                || now.world.level_starts != level_starts
            {
                break;
            }
            self.note_moves(&now.world, |body| ridden.is_none_or(|id| id == body.id), things);
        }
    }

    /// Of those that `move_by_themselves`.
    fn note_moves(&mut self, world: &World, moves_by_itself: impl Fn(&Body) -> bool, things: &[Name]) {
        for &slot in world.order() {
            let (entity, body) = (world.entity(slot), world.space.body(slot));
            let moves = (body.shape.x != body.previous.0, body.shape.y != body.previous.1);
            if moves == (false, false) || Some(slot) == world.player() {
                continue;
            } else if body.is_platform() || body.ghost {
                // What only falls into place, as a crate may, is no lift.
                let counts = body.is_platform() && (body.ghost || moves.0 || body.shape.y < body.previous.1)
                    || self.deadly.contains(&entity.kind);
                if counts && moves_by_itself(body) || self.swept.contains_key(&entity.id) {
                    let swept = self.swept.entry(entity.id).or_insert(body.rect());
                    *swept = swept.union(body.rect());
                }
            } else if things.contains(&entity.kind)
                && (moves.0 || body.shape.y < body.previous.1)
                && !self.walkers.contains(&entity.kind)
            {
                self.walkers.push(entity.kind);
            }
        }
    }

    /// Plays the route. Gives the ticks in which it moves or breaks a platform, and those in which it first touches
    /// each entity of each kind.
    fn follow(&mut self, tester: &mut Tester, route: &Route, things: &[Name]) -> (Vec<bool>, Vec<(Name, Vec<usize>)>) {
        let (mut now, mut is_busy, mut touches) = (tester.start.clone(), Vec::new(), Vec::<(Name, Vec<usize>)>::new());
        let (mut stood_on, mut touched) = (FxHashSet::default(), FxHashSet::default());
        for (tick, (&keys, position)) in route.keys.iter().zip(&route.positions).enumerate() {
            let before = now.world.clone();
            tester.tick(&mut now, keys);
            let is_ridden = |body: &Body| position.support == Support::Platform(body.id);
            let Some(player) = before.player().filter(|_| now.world.level_starts == before.level_starts) else {
                is_busy.push(false);
                continue;
            };
            self.note_moves(&now.world, |body| is_ridden(body) || !body.is_platform(), things);
            let (reach, mut moves_a_platform) = (before.space.body(player).rect().grown(2), false);
            for &slot in before.order().iter().filter(|&&slot| slot != player) {
                let (entity, body) = (before.entity(slot), before.space.body(slot));
                let after = now.world.living(before.handle(slot)).map(|slot| now.world.space.body(slot));
                let is_near = reach.grown(if after.is_some() { 0 } else { 8 }).overlaps(body.rect());
                stood_on.extend(is_ridden(body).then_some(body.id));
                if body.is_platform() {
                    let is_pushed = is_near && body.shape.y - body.shape.h < position.y;
                    let has_changed =
                        after.is_none_or(|after| (after.shape, after.body_type) != (body.shape, body.body_type));
                    moves_a_platform |= has_changed
                        && !self.swept.contains_key(&body.id)
                        && (is_pushed || !stood_on.contains(&body.id));
                } else if is_near && things.contains(&entity.kind) && !touched.contains(&body.id) {
                    // A lever is worked for as long as the player stays by it.
                    touched.extend(after.is_none().then_some(body.id));
                    match touches.iter_mut().find(|(kind, _)| *kind == entity.kind) {
                        Some((_, ticks)) => ticks.push(tick),
                        None => touches.push((entity.kind, vec![tick])),
                    }
                }
                if self.deadly.contains(&entity.kind)
                    && self.walkers.contains(&entity.kind)
                    && reach.grown(64).overlaps(body.rect())
                    && touched.insert(body.id)
                {
                    self.passed.push((body.shape.x, body.shape.y));
                }
            }
            is_busy.push(moves_a_platform);
        }
        (is_busy, touches)
    }

    pub fn remove_walkers(&self, world: &mut World) {
        self.walkers.iter().for_each(|&kind| _ = world.remove_kind(kind));
    }
}

/// Whether a player who is held against the last of that kind is put somewhere else.
fn is_deadly(tester: &mut Tester, kind: Name) -> bool {
    let mut now = tester.start.clone();
    let Some(thing) = now.world.of_kind(kind).last().filter(|&slot| !now.world.space.body(slot).is_platform()) else {
        return false;
    };
    let (thing, level_starts) = (now.world.handle(thing), now.world.level_starts);
    for _ in 0..LONGEST_DELAY {
        let Some(shape) = now.world.living(thing).map(|slot| now.world.space.body(slot).shape) else { break };
        put_player_at(&mut now, (shape.x, shape.y));
        if !matches!(tester.tick(&mut now, 0), Verdict::GoOn) {
            return false;
        }
        let held_at = Position { x: shape.x, y: shape.y, ..Position::default() };
        if now.world.level_starts != level_starts
            || Position::of_player(&now.world).is_some_and(|it| it.is_teleported_from(held_at))
        {
            return true;
        }
    }
    false
}

/// The tick at which the route goes wrong in a level without that kind, if it does.
fn fails_at(tester: &mut Tester, route: &Route, kind: Name) -> Option<usize> {
    let mut now: Moment = tester.start.clone();
    now.world.remove_kind(kind);
    for (tick, (&keys, expected)) in route.keys.iter().zip(&route.positions).enumerate() {
        let has_strayed = Position::of_player(&now.world).is_some_and(|position| position.foot() != expected.foot());
        match tester.tick(&mut now, keys) {
            Verdict::Met => return None,
            Verdict::GoOn if !has_strayed => {}
            _ => return Some(tick),
        }
    }
    Some(route.keys.len())
}
