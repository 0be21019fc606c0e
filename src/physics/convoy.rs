//! A platform's move, which takes along all that it carries or pushes.
//!
//! Each pixel step is a trial. The platform and its riders step front first, so that none is in
//! another's way. If a rider is blocked, the trial is undone and run again without it.

use super::sensors::Blocker;
use super::{Body, BodyType, Crush, Shape, Slot, Space};

/// A body that moves in a step, and the one that takes it along.
#[derive(Clone, Copy)]
struct Member {
    slot: Slot,
    carrier: Slot,
}

/// Where the bodies that a trial has moved were before.
type Undo = Vec<(Slot, Shape)>;

impl Space {
    /// One of `dx` and `dy` is 0.
    pub(super) fn move_platform(&mut self, slot: Slot, (dx, dy): (i32, i32), do_slope: bool) -> Result<(), Blocker> {
        let mut remaining = (dx + dy).abs();
        let (dx, dy) = (dx.signum(), dy.signum());
        while remaining > 0 {
            self.crushes.clear();
            self.step_convoy(slot, dx, dy, do_slope, &mut Undo::new())?;
            remaining -= 1;
            remaining -= self.leap(slot, dx, dy, remaining);
        }
        self.crushes.clear();
        Ok(())
    }

    /// Moves a whole convoy through a long empty stretch at once, and gives the distance.
    fn leap(&mut self, slot: Slot, dx: i32, dy: i32, mut distance: i32) -> i32 {
        const SHORTEST_LEAP: i32 = 32;
        if distance < SHORTEST_LEAP {
            return 0;
        }
        let members = self.convoy(slot, dx, dy, &[]);
        let is_member = |slot| members.iter().any(|member| member.slot == slot);
        let bounds = members
            .iter()
            .fold(self.bodies[slot].rect(), |bounds, member| bounds.union(self.bodies[member.slot].rect()));
        // With a margin for what stands on the convoy, and for ramps just under it.
        let bounds = bounds.swept(0, -1).swept(0, 2);
        let through_terrain = members.iter().all(|member| self.bodies[member.slot].ghost);
        if !through_terrain {
            distance = self.run_before_terrain(bounds, dx * distance, dy * distance, true);
        }
        while distance >= SHORTEST_LEAP {
            let swept = bounds.swept(dx * distance, dy * distance);
            if self.overlapping(swept, |other, _| !is_member(other)).is_empty() {
                members.iter().for_each(|member| self.shift(member.slot, dx * distance, dy * distance));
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
            if !self.bodies[carrier].is_platform() {
                continue;
            }
            // Anything that rises under a body lifts it; otherwise only its carrier moves it.
            for slot in if dy < 0 { self.standing_on(carrier) } else { self.riders(carrier) } {
                let swept_already = dx != 0 && self.bodies[slot].swept_by.is_some_and(|by| by as Slot != carrier);
                self.charge(members.len() as u64 / 16);
                if !swept_already && !left_out.contains(&slot) && !members.iter().any(|member| member.slot == slot) {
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

    fn step_convoy(
        &mut self,
        platform: Slot,
        dx: i32,
        dy: i32,
        do_slope: bool,
        undo: &mut Undo,
    ) -> Result<(), Blocker> {
        let mut left_out = Vec::new();
        let start = undo.len();
        'trial: loop {
            let members = self.convoy(platform, dx, dy, &left_out);
            let follows_slopes = |slot| dx != 0 && (do_slope || slot != platform);
            let before: Vec<Shape> = members.iter().map(|member| self.bodies[member.slot].shape).collect();
            for &Member { slot, .. } in &members {
                if let Err(blocker) = self.step_member(slot, dx, dy, follows_slopes(slot), undo) {
                    self.roll_back(undo, start);
                    if slot == platform || self.is_exhausted() {
                        return Err(blocker);
                    }
                    left_out.push(slot);
                    continue 'trial;
                }
            }
            for (&Member { slot, carrier }, from) in members.iter().zip(before) {
                let body = &mut self.bodies[slot];
                if dx != 0 && slot != platform {
                    body.swept_by = Some(carrier as u32);
                }
                // A platform goes downhill last, when its riders are above it again.
                if body.is_platform()
                    && !body.ghost
                    && body.shape.y == from.y
                    && follows_slopes(slot)
                    && self.ramp_falls_away(slot, from)
                {
                    _ = self.step_convoy(slot, 0, 1, false, undo);
                }
            }
            return Ok(());
        }
    }

    fn roll_back(&mut self, undo: &mut Undo, length: usize) {
        for (slot, shape) in undo.drain(length..).rev() {
            self.edit(slot, |body| body.shape = shape);
        }
    }

    /// Steps one body of a convoy. Those ahead of it have stepped already.
    fn step_member(&mut self, slot: Slot, dx: i32, dy: i32, do_slope: bool, undo: &mut Undo) -> Result<(), Blocker> {
        let Body { shape, body_type, ghost, .. } = self.bodies[slot];
        self.charge(16);
        if body_type == BodyType::Actor {
            undo.push((slot, shape));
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
        if body_type == BodyType::Solid {
            let in_the_way = self.overlapping(to.rect(), |_, body| {
                !body.is_platform() && !body.ghost && !body.rect().overlaps(from.rect())
            });
            let mut stuck = None;
            for actor in in_the_way {
                undo.push((actor, self.bodies[actor].shape));
                if self.step_actor(actor, dx, dy, true).is_err() {
                    self.crush(actor, slot);
                    stuck = stuck.or(Some(actor));
                }
            }
            if stuck.is_some() {
                return Err(stuck);
            }
        }
        undo.push((slot, from));
        self.shift(slot, dx, dy);
        Ok(())
    }

    fn crush(&mut self, body: Slot, by: Slot) {
        if !self.crushes.iter().any(|crush| crush.body == body) {
            self.crushes.push(Crush { body, by });
        }
    }
}
