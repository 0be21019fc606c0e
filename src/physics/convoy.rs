//! A platform's move, which takes along all that it carries or pushes.
//!
//! Each pixel step is a trial. The platform and its riders step front first, so that none is in
//! another's way. If a rider is blocked, the trial is undone and run again without it.

use super::sensors::Blocker;
use super::space::Carrier;
use super::{Body, BodyType, Crush, Slot, Space};

/// A body that moves in a step, and the one that takes it along.
#[derive(Clone, Copy)]
struct Member {
    slot: Slot,
    carrier: Slot,
}

/// The bodies that a trial has moved, as they were before.
type Undo = Vec<(Slot, Body)>;

impl Space {
    /// One of `dx` and `dy` is 0.
    pub(super) fn move_platform(&mut self, slot: Slot, (dx, dy): (i32, i32), do_slope: bool) -> Result<(), Blocker> {
        let mut remaining = (dx + dy).abs();
        let (dx, dy) = (dx.signum(), dy.signum());
        while remaining > 0 {
            let result = self.step_convoy(slot, dx, dy, do_slope, &mut Undo::new());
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

    /// Moves a whole convoy through a long empty stretch at once, and gives the distance.
    fn leap(&mut self, slot: Slot, dx: i32, dy: i32, mut distance: i32) -> i32 {
        const SHORTEST_LEAP: i32 = 32;
        if distance < SHORTEST_LEAP {
            return 0;
        }
        let members: Vec<Slot> = self.convoy(slot, dx, dy, &[]).iter().map(|member| member.slot).collect();
        let bodies = || members.iter().map(|&member| &self.bodies[member]);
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
                .overlapping(bounds.swept(dx * distance, dy * distance), |other, _| !members.contains(&other))
                .is_empty()
            {
                members.iter().for_each(|&member| self.shift(member, dx * distance, dy * distance));
                return distance;
            }
            distance /= 4;
        }
        0
    }

    /// The platform and all that it would take along but `left_out`, front first.
    fn convoy(&mut self, platform: Slot, dx: i32, dy: i32, left_out: &[Slot]) -> Vec<Member> {
        let mut members = vec![Member { slot: platform, carrier: platform }];
        let mut next = 0;
        while let Some(&Member { slot: carrier, .. }) = members.get(next) {
            next += 1;
            for slot in self.taken_along(carrier, dx, dy) {
                self.charge(members.len() as u64 / 16);
                if !left_out.contains(&slot) && !members.iter().any(|member| member.slot == slot) {
                    members.push(Member { slot, carrier });
                }
            }
        }
        members.sort_by_key(|member| {
            let shape = self.bodies[member.slot].shape;
            -(shape.rect().left * dx + shape.y * dy)
        });
        members
    }

    fn taken_along(&mut self, carrier: Slot, dx: i32, dy: i32) -> Vec<Slot> {
        if !self.bodies[carrier].is_platform() {
            return Vec::new();
        } else if dx == 0 {
            // Anything that rises under a body lifts it; otherwise only its carrier moves it.
            return if dy < 0 { self.standing_on(carrier) } else { self.riders(carrier) };
        }
        let mut riders = self.riders(carrier);
        let raised = self.raised.iter().filter(|&&(rider, from)| from == carrier && self.on_ground(rider));
        riders.extend(raised.map(|&(rider, _)| rider));
        riders.retain(|&rider| self.bodies[rider].ride.swept_by.is_none_or(|by| by as Slot == carrier));
        riders
    }

    fn step_convoy(
        &mut self,
        platform: Slot,
        dx: i32,
        dy: i32,
        do_slope: bool,
        undo: &mut Undo,
    ) -> Result<(), Blocker> {
        let (mut left_out, start) = (Vec::new(), undo.len());
        loop {
            let members = self.convoy(platform, dx, dy, &left_out);
            let follows_slopes = |slot| dx != 0 && (do_slope || slot != platform);
            let Err((blocked, blocker)) = self.trial(&members, dx, dy, follows_slopes, undo) else {
                self.note_rides(&members, dx, dy);
                return Ok(());
            };
            for (slot, old) in undo.drain(start..).rev() {
                self.edit(slot, |body| (body.shape, body.ride) = (old.shape, old.ride));
            }
            if blocked == platform || self.is_exhausted() {
                return Err(blocker);
            }
            left_out.push(blocked);
        }
    }

    /// Steps every member, or gives the first that is blocked.
    fn trial(
        &mut self,
        members: &[Member],
        dx: i32,
        dy: i32,
        follows_slopes: impl Fn(Slot) -> bool,
        undo: &mut Undo,
    ) -> Result<(), (Slot, Blocker)> {
        let before: Vec<Body> = members.iter().map(|member| self.bodies[member.slot]).collect();
        for &Member { slot, .. } in members {
            self.step_member(slot, dx, dy, follows_slopes(slot), undo).map_err(|blocker| (slot, blocker))?;
        }
        // A platform goes downhill last, when its riders are above it again.
        for (&Member { slot, .. }, old) in members.iter().zip(before) {
            let is_level = old.is_platform() && !old.ghost && self.bodies[slot].shape.y == old.shape.y;
            if is_level && follows_slopes(slot) && self.ramp_falls_away(slot, old.shape) {
                // An actor further down the ramp is in front of it, not under it.
                for actor in self.actors_in_the_way(slot, 0, 1) {
                    _ = self.push(actor, dx, 0, undo);
                }
                self.step_convoy(slot, 0, 1, false, undo).map_err(|blocker| (slot, blocker))?;
            }
        }
        Ok(())
    }

    fn note_rides(&mut self, members: &[Member], dx: i32, dy: i32) {
        for &Member { slot, carrier } in members.iter().filter(|member| member.slot != member.carrier) {
            let ride = &mut self.bodies[slot].ride;
            if dx != 0 {
                ride.swept_by = Some(carrier as u32);
            } else if let Carrier::Body(chosen) = ride.carrier
                && dy < 0
                && chosen as Slot != carrier
                && !self.raised.iter().any(|&(rider, _)| rider == slot)
            {
                self.raised.push((slot, chosen as Slot));
            }
        }
    }

    /// Steps one body of a convoy. Those ahead of it have stepped already.
    fn step_member(&mut self, slot: Slot, dx: i32, dy: i32, do_slope: bool, undo: &mut Undo) -> Result<(), Blocker> {
        let Body { shape, body_type, ghost, ride, .. } = self.bodies[slot];
        self.charge(16);
        if body_type == BodyType::Actor {
            undo.push((slot, self.bodies[slot]));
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
        }
        self.step_platform(slot, dx, dy, undo)
    }

    /// Steps a platform straight, pushing actors if it is solid.
    fn step_platform(&mut self, slot: Slot, dx: i32, dy: i32, undo: &mut Undo) -> Result<(), Blocker> {
        let Body { shape: from, body_type, ghost, .. } = self.bodies[slot];
        let to = from.offset(dx, dy);
        if let Some(other) = self.platform_against(slot, body_type, from, to) {
            if dy < 0 && body_type == BodyType::Solid && self.rests_on(other, slot) {
                self.crush(other, slot);
            }
            return Err(Some(other));
        }
        if self.is_exhausted() || !ghost && self.terrain_against(body_type, from, to) {
            return Err(None);
        }
        let mut stuck = self.actors_in_the_way(slot, dx, dy);
        stuck.retain(|&actor| !self.push(actor, dx, dy, undo));
        if let Some(&first) = stuck.first() {
            stuck.into_iter().for_each(|actor| self.crush(actor, slot));
            return Err(Some(first));
        }
        undo.push((slot, self.bodies[slot]));
        self.shift(slot, dx, dy);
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
        undo.push((actor, self.bodies[actor]));
        let gave_way = self.step_actor(actor, dx, dy, true).is_ok();
        self.bodies[actor].ride.pushed += if gave_way { dx } else { 0 };
        gave_way
    }

    fn crush(&mut self, body: Slot, by: Slot) {
        if !self.crushes.iter().any(|crush| crush.body == body) {
            self.crushes.push(Crush { body, by });
        }
    }
}
