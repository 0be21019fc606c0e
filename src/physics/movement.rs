//! Moves: runs of one-pixel steps, with the empty stretches skipped.

use super::sensors::Blocker;
use super::{BodyType, MAX_DISTANCE, Rect, Slot, Space};

/// How a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moved {
    Fully,
    /// By that body, or by terrain if `None`.
    Stopped(Option<Slot>),
}

impl Space {
    /// Moves a body `n` pixels right. With `do_slope` it follows ramps up and down.
    #[inline]
    pub fn move_x(&mut self, slot: Slot, n: i32, do_slope: bool) -> Moved {
        self.travel::<true>(slot, n, do_slope)
    }

    /// Moves a body `n` pixels down.
    #[inline]
    pub fn move_y(&mut self, slot: Slot, n: i32) -> Moved {
        self.travel::<false>(slot, n, false)
    }

    #[inline]
    fn travel<const SIDEWAYS: bool>(&mut self, slot: Slot, n: i32, do_slope: bool) -> Moved {
        let body = &self.bodies[slot];
        let start = if SIDEWAYS { body.shape.x } else { body.shape.y };
        let reachable = (start + n).clamp(-MAX_DISTANCE, MAX_DISTANCE) - start;
        let along = |n: i32| if SIDEWAYS { (n, 0) } else { (0, n) };
        let result = if body.is_platform() && self.contains(slot) {
            self.move_platform(slot, along(reachable), do_slope)
        } else if body.ghost {
            let (dx, dy) = along(reachable);
            self.shift(slot, dx, dy);
            Ok(())
        } else {
            self.move_actor::<SIDEWAYS>(slot, reachable, do_slope)
        };
        match result {
            Ok(()) if reachable == n => Moved::Fully,
            Ok(()) => Moved::Stopped(None),
            Err(blocker) => Moved::Stopped(blocker),
        }
    }

    #[inline]
    fn move_actor<const SIDEWAYS: bool>(&mut self, slot: Slot, mut n: i32, do_slope: bool) -> Result<(), Blocker> {
        let dir = n.signum();
        let (dx, dy) = if SIDEWAYS { (dir, 0) } else { (0, dir) };
        while n != 0 {
            let rect = self.bodies[slot].rect();
            let run =
                if SIDEWAYS { self.terrain.clear_run_x(rect, n, do_slope) } else { self.terrain.clear_run_y(rect, n) };
            let run = self.run_before_platforms(rect, dx, dy, run);
            self.shift(slot, dx * run, dy * run);
            n -= dir * run;
            if n != 0 {
                self.step_actor(slot, dx, dy, do_slope)?;
                n -= dir;
            }
        }
        Ok(())
    }

    /// Shortens a run so that it ends before the box meets any platform.
    #[inline]
    fn run_before_platforms(&self, rect: Rect, dx: i32, dy: i32, mut run: i32) -> i32 {
        let swept = rect.swept(dx * run, dy * run);
        self.platforms.near(swept, |platform| {
            let other = self.bodies[platform].rect();
            self.charge(1);
            if other.overlaps(swept) {
                let gap = match (dx, dy) {
                    (1, _) => other.left - rect.right,
                    (-1, _) => rect.left - other.right,
                    (_, 1) => other.top - rect.bottom,
                    _ => rect.top - other.bottom,
                };
                run = run.min((gap - 1).max(0));
            }
        });
        run
    }

    /// One pixel of an actor's move.
    pub(super) fn step_actor(&mut self, slot: Slot, dx: i32, dy: i32, do_slope: bool) -> Result<(), Blocker> {
        let from = self.bodies[slot].shape;
        if self.is_exhausted() {
            return Err(None);
        }
        if dx == 0 {
            self.try_step(slot, from, 0, dy)?;
            self.shift(slot, 0, dy);
        } else {
            let climb = self.try_stride(slot, dx, do_slope)?;
            self.shift(slot, dx, climb);
            if do_slope && climb == 0 && self.ramp_falls_away(slot, from) {
                self.shift(slot, 0, 1);
            }
        }
        Ok(())
    }

    /// If the body stands only on one-ways, moves it one pixel down through them.
    pub fn drop_through(&mut self, slot: Slot) -> bool {
        let ground = self.ground_contact(slot);
        let shape = self.bodies[slot].shape;
        if !ground.one_way || ground.wall || ground.slope {
            return false;
        }
        // A solid must not end up inside a lift, or on top of what is under it.
        if self.bodies[slot].body_type == BodyType::Solid
            && !self
                .overlapping(shape.floor(), |other, body| other != slot && (body.is_platform() || !body.ghost))
                .is_empty()
        {
            return false;
        }
        // Terrain one-ways are a single row, so one pixel clears them; a lift may come by again.
        let lifts = self.overlapping(shape.floor(), |_, body| {
            body.body_type == BodyType::Jumpthrough && body.rect().top == shape.y
        });
        self.dropping.extend(lifts.into_iter().map(|lift| (slot, lift)));
        self.shift(slot, 0, 1);
        true
    }

    /// A drop ends when the body is clear of the lift: beside it, below it, or above it and no
    /// longer falling. A lift that outruns the fall must not catch the body again.
    pub(super) fn end_finished_drops(&mut self) {
        let mut dropping = self.dropping.clone();
        dropping.retain(|&(slot, lift)| {
            let (body, lift) = (&self.bodies[slot], self.bodies[lift].rect());
            let falling = body.shape.y >= body.previous.1 && !self.on_ground(slot);
            body.rect().shares_columns(lift) && body.rect().top <= lift.bottom && (body.shape.y > lift.top || falling)
        });
        self.dropping = dropping;
    }
}
