//! A platform's move, which takes along all that it carries or pushes.
//!
//! Each pixel step is a trial. The platform and its riders step front first, so that none is in
//! another's way. If a rider is blocked, the trial is run again without it, from the first step
//! that this could change.

use rustc_hash::FxHashSet;

use super::body::{Body, BodyType, Carrier, Ride, Slot};
use super::geometry::Shape;
use super::lineup::Lineup;
use super::sensors::Blocker;
use super::space::{Crush, Space};

/// The bodies that a trial has moved, as they were before.
type Undo = Vec<(Slot, Shape, Ride)>;

impl Space {
    /// One of `dx` and `dy` is 0.
    pub(super) fn move_platform(&mut self, slot: Slot, (dx, dy): (i32, i32), do_slope: bool) -> Result<(), Blocker> {
        let mut remaining = (dx + dy).abs();
        let (dx, dy) = (dx.signum(), dy.signum());
        let mut result = if dy > 0 { self.try_sinking(slot) } else { Ok(()) };
        while remaining > 0 {
            if result.is_ok() {
                result = self.step_convoy(slot, dx, dy, do_slope, &mut Undo::new());
            }
            // A rider that pins a body is only left behind, unless that stops the whole convoy.
            if !matches!(result, Err(Some(_))) {
                self.crushes.clear();
            }
            result?;
            remaining -= 1;
            remaining -= self.leap(slot, dx, dy, remaining);
        }
        Ok(())
    }

    /// Fails as a step down would if the platform is held up, but without lining up its convoy:
    /// each crate of a stack may try to fall in every tick.
    fn try_sinking(&mut self, slot: Slot) -> Result<(), Blocker> {
        let Err(blocker) = self.try_platform_step(slot, 0, 1) else { return Ok(()) };
        if std::mem::take(&mut self.unsettled) {
            self.settled = FxHashSet::default();
        }
        // Even a move that fails makes the riders choose their carriers.
        let mut waiting = vec![slot];
        while let Some(carrier) = waiting.pop() {
            if self.bodies[carrier].is_platform() && self.settled.insert(carrier) {
                waiting.extend(self.riders(carrier));
            }
        }
        Err(blocker)
    }

    /// Moves a whole convoy through a long empty stretch at once, and gives the distance.
    fn leap(&mut self, slot: Slot, dx: i32, dy: i32, mut distance: i32) -> i32 {
        const SHORTEST_LEAP: i32 = 32;
        if distance < SHORTEST_LEAP {
            return 0;
        }
        let lineup = self.line_up(slot, dx, dy, &FxHashSet::default());
        let bodies = || lineup.members().map(|member| &self.bodies[member.slot]);
        if bodies().any(|body| body.ride.pushed * dx > 0) {
            return 0;
        }
        // With a margin for what stands on the convoy, and for ramps just under it.
        let bounds =
            bodies().fold(self.bodies[slot].rect(), |bounds, body| bounds.union(body.rect())).swept(0, -1).swept(0, 2);
        if !bodies().all(|body| body.ghost) {
            distance = self.run_before_terrain(bounds, dx * distance, dy * distance, true);
        }
        while distance >= SHORTEST_LEAP {
            if self
                .overlapping(bounds.swept(dx * distance, dy * distance), |other, _| !lineup.contains(other))
                .is_empty()
            {
                lineup.members().for_each(|member| self.shift(member.slot, dx * distance, dy * distance));
                return distance;
            }
            distance /= 4;
        }
        0
    }

    /// The platform and all that it would take along but `left_out`, front first.
    fn line_up(&mut self, platform: Slot, dx: i32, dy: i32, left_out: &FxHashSet<Slot>) -> Lineup {
        let mut lineup = Lineup::gather(platform, |carrier| {
            let mut riders = self.taken_along(carrier, dx, dy);
            riders.retain(|rider| !left_out.contains(rider));
            riders
        });
        lineup.sort_by_key(|slot| {
            let shape = self.bodies[slot].shape;
            -(shape.rect().left * dx + shape.y * dy)
        });
        lineup
    }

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

    pub(super) fn raised_off(&self, carrier: Slot) -> impl Iterator<Item = Slot> {
        let riders = self.raised.riders_of.get(&self.refer_to(carrier)).into_iter().flatten();
        riders.filter(|&&rider| self.is_current(rider)).map(|rider| rider.slot)
    }

    fn step_convoy(
        &mut self,
        platform: Slot,
        dx: i32,
        dy: i32,
        do_slope: bool,
        undo: &mut Undo,
    ) -> Result<(), Blocker> {
        let (mut left_out, start) = (FxHashSet::default(), undo.len());
        let follows_slopes = |slot| dx != 0 && (do_slope || slot != platform);
        loop {
            let mut lineup = self.line_up(platform, dx, dy, &left_out);
            let trial = self.trial(&mut lineup, (dx, dy), follows_slopes, &mut left_out, undo);
            let Err((blocked, blocker)) = trial else {
                self.note_rides(&lineup, dx, dy);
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
    /// it is the platform itself, or if the convoy must be lined up anew without it.
    fn trial(
        &mut self,
        lineup: &mut Lineup,
        (dx, dy): (i32, i32),
        follows_slopes: impl Fn(Slot) -> bool,
        left_out: &mut FxHashSet<Slot>,
        undo: &mut Undo,
    ) -> Result<(), (Slot, Blocker)> {
        let shapes_before: Vec<Shape> = lineup.members().map(|member| self.bodies[member.slot].shape).collect();
        let raised_before = self.raised.count;
        // The length of `undo` as each turn began.
        let mut turns = Vec::with_capacity(shapes_before.len());
        while turns.len() < shapes_before.len() {
            let turn = turns.len();
            turns.push(undo.len());
            let Some(slot) = lineup.slot_at(turn) else { continue };
            let Err(blocker) = self.step_member(slot, dx, dy, follows_slopes(slot), undo) else { continue };
            // A body that was raised in this trial may now belong in the convoy.
            if self.raised.count != raised_before || self.is_exhausted() {
                return Err((slot, blocker));
            }
            let first_changed = lineup.leave_out(turn).ok_or((slot, blocker))?;
            left_out.insert(slot);
            self.roll_back(undo, turns[first_changed]);
            turns.truncate(first_changed);
        }
        // A platform goes downhill last, when its riders are above it again.
        for (turn, before) in shapes_before.into_iter().enumerate() {
            let Some(slot) = lineup.slot_at(turn) else { continue };
            let body = &self.bodies[slot];
            let is_level = body.is_platform() && !body.ghost && body.shape.y == before.y;
            if is_level && follows_slopes(slot) && self.ramp_falls_away(slot, before) {
                // An actor further down the ramp is in front of it, not under it.
                for actor in self.actors_in_the_way(slot, 0, 1) {
                    _ = self.push(actor, dx, 0, undo);
                }
                self.step_convoy(slot, 0, 1, false, undo).map_err(|blocker| (slot, blocker))?;
            }
        }
        Ok(())
    }

    fn note_rides(&mut self, lineup: &Lineup, dx: i32, dy: i32) {
        for member in lineup.members().filter(|member| member.slot != member.carrier) {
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

    /// Steps one body of a convoy. Those ahead of it have stepped already.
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
            self.step_convoy(slot, 0, -1, false, undo)?;
        } else if do_slope && !ghost && self.meets_stairs(slot, dx) {
            // With no room above, it passes through them.
            _ = self.step_convoy(slot, 0, -1, false, undo);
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
