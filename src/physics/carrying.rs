//! A platform's move, which takes along all that it carries or pushes.
//!
//! The platform, its riders and theirs are a *stack*. For each pixel they step front first, so that none
//! is in another's way. If a rider is blocked, the steps that it could have affected are undone and
//! taken again without it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Shape;
use super::movement::Blocker;
use super::space::{Body, BodyType, Carrier, Crush, Ride, Slot, Space};

/// The bodies that a step has moved so far, as they were before.
type Undo = Vec<(Slot, Shape, Ride)>;

impl Space {
    /// One of `dx` and `dy` is 0.
    pub(super) fn move_platform(&mut self, slot: Slot, (dx, dy): (i32, i32), do_slope: bool) -> Result<(), Blocker> {
        let mut remaining = (dx + dy).abs();
        let (dx, dy) = (dx.signum(), dy.signum());
        let mut result = if dy > 0 { self.check_not_held_up(slot) } else { Ok(()) };
        while remaining > 0 {
            if result.is_ok() {
                result = self.step_stack(slot, dx, dy, do_slope, &mut Undo::new());
            }
            // Crushes count only if a body stopped the platform itself. A rider that was stopped is just left behind.
            if !matches!(result, Err(Some(_))) {
                self.crushes.clear();
            }
            result?;
            remaining -= 1;
            remaining -= self.skip_empty_stretch(slot, dx, dy, remaining);
        }
        Ok(())
    }

    /// Fails as a step down would if the platform is held up, but without gathering its stack:
    /// each crate of a pile may try to fall in every tick.
    fn check_not_held_up(&mut self, slot: Slot) -> Result<(), Blocker> {
        let Err(blocker) = self.try_platform_step(slot, 0, 1) else { return Ok(()) };
        if std::mem::take(&mut self.is_riders_chosen_stale) {
            self.riders_chosen = FxHashSet::default();
        }
        // Even a move that fails makes the riders choose their carriers.
        let mut waiting = vec![slot];
        while let Some(carrier) = waiting.pop() {
            if self.bodies[carrier].is_platform() && self.riders_chosen.insert(carrier) {
                waiting.extend(self.riders(carrier));
            }
        }
        Err(blocker)
    }

    /// Moves a whole stack through a long empty stretch at once, and gives the distance.
    fn skip_empty_stretch(&mut self, slot: Slot, dx: i32, dy: i32, mut distance: i32) -> i32 {
        const SHORTEST_SKIP: i32 = 32;
        if distance < SHORTEST_SKIP {
            return 0;
        }
        let stack = self.gather_stack(slot, dx, dy, &FxHashSet::default());
        let bodies = || stack.members().map(|member| &self.bodies[member.slot]);
        if bodies().any(|body| body.ride.pushed * dx > 0) {
            return 0;
        }
        // With a margin for what stands on the stack, and for ramps just under it.
        let bounds =
            bodies().fold(self.bodies[slot].rect(), |bounds, body| bounds.union(body.rect())).swept(0, -1).swept(0, 2);
        if !bodies().all(|body| body.ghost) {
            distance = self.run_before_terrain(bounds, dx * distance, dy * distance, true);
        }
        while distance >= SHORTEST_SKIP {
            let swept = bounds.swept(dx * distance, dy * distance);
            if self.overlapping(swept, |other, _| !stack.contains(other)).is_empty() {
                stack.members().for_each(|member| self.shift(member.slot, dx * distance, dy * distance));
                return distance;
            }
            distance /= 4;
        }
        0
    }

    /// The platform and all that it would take along but `left_out`, front first.
    fn gather_stack(&mut self, platform: Slot, dx: i32, dy: i32, left_out: &FxHashSet<Slot>) -> Stack {
        let mut stack = Stack::gather(platform, |carrier| {
            let mut riders = self.taken_along(carrier, dx, dy);
            riders.retain(|rider| !left_out.contains(rider));
            riders
        });
        stack.sort_by_key(|slot| {
            let shape = self.bodies[slot].shape;
            -(shape.rect().left * dx + shape.y * dy)
        });
        stack
    }

    /// The bodies that a step of `carrier` moves directly.
    fn taken_along(&mut self, carrier: Slot, dx: i32, dy: i32) -> Vec<Slot> {
        if !self.bodies[carrier].is_platform() {
            return Vec::new();
        } else if dx == 0 {
            // Anything that rises under a body lifts it; otherwise only its carrier moves it.
            return if dy < 0 { self.standing_on(carrier) } else { self.riders(carrier) };
        }
        let mut riders = self.riders(carrier);
        riders.extend(self.raised_off(carrier).filter(|&rider| self.on_ground(rider)));
        riders.retain(|&rider| self.bodies[rider].ride.swept_by.is_none_or(|by| by as Slot == carrier));
        riders
    }

    /// The riders of `carrier` that another platform has lifted off it in this tick.
    pub(super) fn raised_off(&self, carrier: Slot) -> impl Iterator<Item = Slot> {
        let riders = self.raised.riders_of.get(&self.refer_to(carrier)).into_iter().flatten();
        riders.filter(|&&rider| self.is_current(rider)).map(|rider| rider.slot)
    }

    /// One pixel of a platform's move. On failure, nothing has moved.
    fn step_stack(&mut self, platform: Slot, dx: i32, dy: i32, do_slope: bool, undo: &mut Undo) -> Result<(), Blocker> {
        let (mut left_out, start) = (FxHashSet::default(), undo.len());
        let follows_slopes = |slot| dx != 0 && (do_slope || slot != platform);
        loop {
            let mut stack = self.gather_stack(platform, dx, dy, &left_out);
            let stepped = self.step_members(&mut stack, (dx, dy), follows_slopes, &mut left_out, undo);
            let Err((blocked, blocker)) = stepped else {
                self.note_rides(&stack, dx, dy);
                return Ok(());
            };
            self.roll_back(undo, start);
            if blocked == platform || self.is_exhausted() {
                return Err(blocker);
            }
            left_out.insert(blocked);
        }
    }

    fn remember(&self, slot: Slot, undo: &mut Undo) {
        undo.push((slot, self.bodies[slot].shape, self.bodies[slot].ride));
    }

    fn roll_back(&mut self, undo: &mut Undo, length: usize) {
        for (slot, shape, ride) in undo.drain(length..).rev() {
            self.edit(slot, |body| {
                body.shape = shape;
                body.ride = ride;
            });
        }
    }

    /// Steps every member, and leaves out those that are blocked. Fails with one that is blocked if
    /// it is the platform itself, or if the stack must be gathered again without it.
    fn step_members(
        &mut self,
        stack: &mut Stack,
        (dx, dy): (i32, i32),
        follows_slopes: impl Fn(Slot) -> bool,
        left_out: &mut FxHashSet<Slot>,
        undo: &mut Undo,
    ) -> Result<(), (Slot, Blocker)> {
        let shapes_before: Vec<Shape> = stack.members().map(|member| self.bodies[member.slot].shape).collect();
        let raised_before = self.raised.count;
        // The length of `undo` as each turn began.
        let mut turns = Vec::with_capacity(shapes_before.len());
        while turns.len() < shapes_before.len() {
            let turn = turns.len();
            turns.push(undo.len());
            let Some(slot) = stack.slot_at(turn) else { continue };
            let Err(blocker) = self.step_member(slot, dx, dy, follows_slopes(slot), undo) else { continue };
            // A body that was raised in this step may now belong in the stack.
            if self.raised.count != raised_before || self.is_exhausted() {
                return Err((slot, blocker));
            }
            let first_changed = stack.leave_out(turn).ok_or((slot, blocker))?;
            left_out.insert(slot);
            self.roll_back(undo, turns[first_changed]);
            turns.truncate(first_changed);
        }
        // A platform goes downhill last, when its riders are above it again.
        for (turn, before) in shapes_before.into_iter().enumerate() {
            let Some(slot) = stack.slot_at(turn) else { continue };
            let body = &self.bodies[slot];
            let is_level = body.is_platform() && !body.ghost && body.shape.y == before.y;
            if is_level && follows_slopes(slot) && self.ramp_falls_away(slot, before) {
                // An actor further down the ramp is in front of it, not under it.
                for actor in self.actors_in_the_way(slot, 0, 1) {
                    _ = self.push(actor, dx, 0, undo);
                }
                self.step_stack(slot, 0, 1, false, undo).map_err(|blocker| (slot, blocker))?;
            }
        }
        Ok(())
    }

    fn note_rides(&mut self, stack: &Stack, dx: i32, dy: i32) {
        for member in stack.members().filter(|member| member.slot != member.carrier) {
            let ride = &mut self.bodies[member.slot].ride;
            if dx != 0 {
                ride.swept_by = Some(member.carrier as u32);
            } else if let Carrier::Body(chosen) = ride.carrier
                && dy < 0
                && chosen as Slot != member.carrier
            {
                self.note_raised(member.slot, chosen as Slot);
            }
        }
    }

    fn note_raised(&mut self, rider: Slot, carrier: Slot) {
        let (rider, carrier) = (self.refer_to(rider), self.refer_to(carrier));
        if self.raised.carrier_of.get(&rider).is_none_or(|&earlier| !self.is_current(earlier)) {
            self.raised.carrier_of.insert(rider, carrier);
            self.raised.riders_of.entry(carrier).or_default().push(rider);
            self.raised.count += 1;
        }
    }

    /// Steps one body of a stack. Those ahead of it have stepped already.
    fn step_member(&mut self, slot: Slot, dx: i32, dy: i32, do_slope: bool, undo: &mut Undo) -> Result<(), Blocker> {
        let Body { shape, body_type, ghost, ride, .. } = self.bodies[slot];
        self.charge(16);
        if body_type == BodyType::Actor {
            self.remember(slot, undo);
            if ride.pushed * dx > 0 {
                self.bodies[slot].ride.pushed -= dx;
                return Ok(());
            }
            return self.step_actor(slot, dx, dy, do_slope);
        }
        let to = shape.offset(dx, dy);
        let climbs = do_slope
            && !ghost
            && self.terrain.blocks(shape, to)
            && self.terrain.only_ramp_holds(to, dx)
            && self.platform_against(slot, body_type, shape, to).is_none();
        if climbs {
            self.step_stack(slot, 0, -1, false, undo)?;
        } else if do_slope && !ghost && self.meets_stairs(slot, dx) {
            // With no room above, it passes through them.
            _ = self.step_stack(slot, 0, -1, false, undo);
        }
        self.step_platform(slot, dx, dy, undo)
    }

    /// Whether other platforms and the terrain let a platform step straight.
    fn try_platform_step(&self, slot: Slot, dx: i32, dy: i32) -> Result<(), Blocker> {
        let Body { shape: from, body_type, ghost, .. } = self.bodies[slot];
        let to = from.offset(dx, dy);
        match self.platform_against(slot, body_type, from, to) {
            Some(other) => Err(Some(other)),
            None if self.is_exhausted() || !ghost && self.terrain_against(body_type, from, to) => Err(None),
            None => Ok(()),
        }
    }

    /// Steps a platform straight, pushing actors if it is solid.
    fn step_platform(&mut self, slot: Slot, dx: i32, dy: i32, undo: &mut Undo) -> Result<(), Blocker> {
        if let Err(blocker) = self.try_platform_step(slot, dx, dy) {
            if let Some(other) = blocker
                && dy < 0
                && self.bodies[slot].body_type == BodyType::Solid
                && self.rests_on(other, slot)
            {
                self.crushes.push(Crush { body: other, by: slot });
            }
            return Err(blocker);
        }
        self.lift_corners_out(slot, dx, dy, undo)?;
        let mut stuck = self.actors_in_the_way(slot, dx, dy);
        stuck.retain(|&actor| !self.push(actor, dx, dy, undo));
        if let Some(&first) = stuck.first() {
            self.crushes.extend(stuck.into_iter().map(|body| Crush { body, by: slot }));
            return Err(Some(first));
        }
        self.remember(slot, undo);
        self.shift(slot, dx, dy);
        Ok(())
    }

    /// Before a solid leaves the top of a ramp, raises onto it the actors whose corners are in it.
    /// A platform's corner stops it.
    fn lift_corners_out(&mut self, solid: Slot, dx: i32, dy: i32, undo: &mut Undo) -> Result<(), Blocker> {
        for body in self.corners_caught_by(solid, dx, dy) {
            if self.bodies[body].is_platform() {
                return Err(Some(body));
            }
            while self.bodies[body].shape.y > self.bodies[solid].rect().top {
                if !self.push(body, 0, -1, undo) {
                    self.crushes.push(Crush { body, by: solid });
                    return Err(Some(body));
                }
            }
        }
        Ok(())
    }

    /// Those that a solid's step would newly overlap.
    fn actors_in_the_way(&mut self, slot: Slot, dx: i32, dy: i32) -> Vec<Slot> {
        let Body { shape, body_type, .. } = self.bodies[slot];
        if body_type != BodyType::Solid {
            return Vec::new();
        }
        self.overlapping(shape.offset(dx, dy).rect(), |_, body| {
            !body.is_platform() && !body.ghost && !body.rect().overlaps(shape.rect())
        })
    }

    fn push(&mut self, actor: Slot, dx: i32, dy: i32, undo: &mut Undo) -> bool {
        self.remember(actor, undo);
        let gave_way = self.step_actor(actor, dx, dy, true).is_ok();
        self.bodies[actor].ride.pushed += if gave_way { dx } else { 0 };
        gave_way
    }
}

struct Member {
    slot: Slot,
    /// The first to take it along. The platform at the root is its own.
    carrier: Slot,
    /// The members whose `carrier` it is.
    riders: Range<usize>,
    /// Another member would take it along too.
    is_shared: bool,
    is_left_out: bool,
    /// Its place in the order of stepping.
    turn: usize,
}

/// A platform and all that moves with it in one step: who takes whom along, and in what order they step.
struct Stack {
    /// The platform, then its riders, then theirs.
    members: Vec<Member>,
    /// Indices into `members`: by turn, and by the slots of all but the platform.
    turns: Vec<usize>,
    riders: FxHashMap<Slot, usize>,
}

impl Stack {
    /// Finds the members. They have no turns until they are sorted.
    fn gather(platform: Slot, mut taken_along_by: impl FnMut(Slot) -> Vec<Slot>) -> Stack {
        let member =
            |slot, carrier| Member { slot, carrier, riders: 0..0, is_shared: false, is_left_out: false, turn: 0 };
        let mut members = vec![member(platform, platform)];
        let mut riders = FxHashMap::default();
        let mut next = 0;
        while let Some(&Member { slot: carrier, .. }) = members.get(next) {
            let (first, found) = (members.len(), taken_along_by(carrier));
            members.reserve(found.len());
            riders.reserve(found.len());
            for slot in found.into_iter().filter(|&slot| slot != platform) {
                let index = *riders.entry(slot).or_insert(members.len());
                match members.get_mut(index) {
                    Some(known) => known.is_shared |= known.carrier != carrier,
                    None => members.push(member(slot, carrier)),
                }
            }
            members[next].riders = first..members.len();
            next += 1;
        }
        Stack { members, turns: Vec::new(), riders }
    }

    /// Gives each member its turn. Ties keep the order in which they were found.
    fn sort_by_key(&mut self, key: impl Fn(Slot) -> i32) {
        self.turns = (0..self.members.len()).collect();
        self.turns.sort_by_key(|&index| key(self.members[index].slot));
        for (turn, &index) in self.turns.iter().enumerate() {
            self.members[index].turn = turn;
        }
    }

    /// In turn, without those that are left out.
    fn members(&self) -> impl Iterator<Item = &Member> {
        self.turns.iter().map(|&index| &self.members[index]).filter(|member| !member.is_left_out)
    }

    /// Including those that are left out.
    fn contains(&self, slot: Slot) -> bool {
        slot == self.members[0].slot || self.riders.contains_key(&slot)
    }

    /// The member that steps in that turn, unless it is left out.
    fn slot_at(&self, turn: usize) -> Option<Slot> {
        let member = &self.members[self.turns[turn]];
        (!member.is_left_out).then_some(member.slot)
    }

    /// Leaves out the member whose turn that is, with all that it takes along, and gives the first
    /// of their turns. `None` if it is the platform itself, or if one of those riders has a second
    /// carrier. The stack is then left half changed, and must be gathered again.
    fn leave_out(&mut self, turn: usize) -> Option<usize> {
        let index = self.turns[turn];
        if index == 0 {
            return None;
        }
        self.members[index].is_left_out = true;
        let mut waiting: Vec<usize> = self.members[index].riders.clone().collect();
        let mut first_turn = turn;
        while let Some(index) = waiting.pop() {
            let rider = &mut self.members[index];
            if rider.is_left_out {
                continue;
            } else if rider.is_shared {
                return None;
            }
            rider.is_left_out = true;
            first_turn = first_turn.min(rider.turn);
            waiting.extend(rider.riders.clone());
        }
        Some(first_turn)
    }
}
