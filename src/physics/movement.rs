//! A move: step one pixel at a time, and stop before the first step that is blocked.
//!
//! Read from the top. `move_x` and `move_y` first try to finish in one go, with `try_plain_move`. Otherwise
//! `move_actor` skips each stretch that is surely empty, and takes a real step, `step_actor`, near anything.
//! `try_step` says what blocks a step. A platform takes its riders along, and its move is in `carrying.rs`.

use super::bitboard::Clearance;
use super::geometry::{MAX_DISTANCE, Rect, Shape};
use super::space::{Body, BodyRef, BodyType, Slot, Space};
use super::terrain::Terrain;

/// How a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moved {
    Fully,
    /// By that body, or by terrain if `None`.
    Stopped(Option<Slot>),
}

/// What stops a step: a body, or terrain if `None`.
pub(super) type Blocker = Option<Slot>;

impl Space {
    /// Moves a body `n` pixels right. With `do_slope` it follows ramps up and down.
    #[inline]
    pub fn move_x(&mut self, slot: Slot, n: i32, do_slope: bool) -> Moved {
        self.try_plain_move(slot, n, 0, |terrain, rect| terrain.clear_run_x(rect, n, do_slope))
            .unwrap_or_else(|| self.move_any(slot, n, 0, do_slope))
    }

    /// Moves a body `n` pixels down.
    #[inline]
    pub fn move_y(&mut self, slot: Slot, n: i32) -> Moved {
        self.try_plain_move(slot, 0, n, |terrain, rect| terrain.clear_run_y(rect, n))
            .unwrap_or_else(|| self.move_any(slot, 0, n, false))
    }

    /// Nearly every move: an actor with no platform near, that meets plain wall or nothing.
    #[inline(always)]
    fn try_plain_move(
        &mut self,
        slot: Slot,
        dx: i32,
        dy: i32,
        clear_run: impl FnOnce(&Terrain, Rect) -> Clearance,
    ) -> Option<Moved> {
        let body = &self.bodies[slot];
        let swept = body.rect().swept(dx, dy);
        if body.is_platform() || body.ghost || (body.shape.y + dy).abs() > MAX_DISTANCE || self.has_platform_in(swept) {
            return None;
        }
        let Clearance { length, ends_at_wall } = clear_run(&self.terrain, body.rect());
        if !(ends_at_wall | (length == (dx + dy).abs())) {
            return None;
        }
        self.shift(slot, dx.signum() * length, dy.signum() * length);
        Some(if ends_at_wall { Moved::Stopped(None) } else { Moved::Fully })
    }

    #[inline(always)]
    fn has_platform_in(&self, area: Rect) -> bool {
        let mut found = false;
        self.each_platform_in(area, |_, _| found = true);
        found
    }

    /// Any move. One of `dx` and `dy` is 0.
    fn move_any(&mut self, slot: Slot, dx: i32, dy: i32, do_slope: bool) -> Moved {
        let body = &self.bodies[slot];
        let within_limit = |start: i32, n: i32| (start + n).clamp(-MAX_DISTANCE, MAX_DISTANCE) - start;
        let reachable = (within_limit(body.shape.x, dx), within_limit(body.shape.y, dy));
        let result = if body.is_platform() && self.contains(slot) {
            self.move_platform(slot, reachable, do_slope)
        } else if body.ghost {
            self.shift(slot, reachable.0, reachable.1);
            Ok(())
        } else {
            self.move_actor(slot, reachable, do_slope)
        };
        match result {
            Ok(()) if reachable == (dx, dy) => Moved::Fully,
            Ok(()) => Moved::Stopped(None),
            Err(blocker) => Moved::Stopped(blocker),
        }
    }

    /// Skips what is surely empty, takes one real step, and repeats.
    fn move_actor(&mut self, slot: Slot, (dx, dy): (i32, i32), do_slope: bool) -> Result<(), Blocker> {
        let mut remaining = (dx + dy).abs();
        let (dx, dy) = (dx.signum(), dy.signum());
        while remaining > 0 {
            let rect = self.bodies[slot].rect();
            let run = self.run_before_terrain(rect, dx * remaining, dy * remaining, do_slope);
            let run = self.run_before_platforms(rect, dx, dy, run);
            self.shift(slot, dx * run, dy * run);
            remaining -= run;
            if remaining > 0 {
                self.step_actor(slot, dx, dy, do_slope)?;
                remaining -= 1;
            }
        }
        Ok(())
    }

    /// How many pixels of a move surely meet no terrain.
    pub(super) fn run_before_terrain(&self, rect: Rect, dx: i32, dy: i32, do_slope: bool) -> i32 {
        if dx == 0 { self.terrain.clear_run_y(rect, dy) } else { self.terrain.clear_run_x(rect, dx, do_slope) }.length
    }

    /// Shortens a run so that it ends before the box meets any platform.
    fn run_before_platforms(&self, rect: Rect, dx: i32, dy: i32, mut run: i32) -> i32 {
        let swept = rect.swept(dx * run, dy * run);
        self.each_platform_in(swept, |_, platform| {
            let other = platform.rect();
            let gap = match (dx, dy) {
                (1, _) => other.left - rect.right,
                (-1, _) => rect.left - other.right,
                (_, 1) => other.top - rect.bottom,
                _ => rect.top - other.bottom,
            };
            run = run.min((gap - 1).max(0));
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
            let climb = self.try_side_step(slot, dx, do_slope)?;
            self.shift(slot, dx, climb);
            if do_slope && climb == 0 && self.ramp_falls_away(slot, from) {
                self.shift(slot, 0, 1);
            }
        }
        Ok(())
    }

    /// Tries one step of the body in `slot` as an actor at `from`.
    #[inline]
    pub(super) fn try_step(&self, slot: Slot, from: Shape, dx: i32, dy: i32) -> Result<(), Blocker> {
        let to = from.offset(dx, dy);
        match self.platform_against(slot, BodyType::Actor, from, to) {
            Some(platform) => Err(Some(platform)),
            None if self.terrain_against(BodyType::Actor, from, to) => Err(None),
            None => Ok(()),
        }
    }

    /// Tries an actor's sideways step, and gives its change of height: -1 up a ramp, else 0.
    #[inline]
    pub(super) fn try_side_step(&self, slot: Slot, dir: i32, do_slope: bool) -> Result<i32, Blocker> {
        let from = self.bodies[slot].shape;
        match self.try_step(slot, from, dir, 0) {
            Err(None) if do_slope && self.terrain.only_ramp_holds(from.offset(dir, 0), dir) => {
                self.try_step(slot, from, dir, -1).map(|()| -1)
            }
            Ok(()) if do_slope && self.meets_stairs(slot, dir) && self.try_step(slot, from, dir, -1).is_ok() => Ok(-1),
            result => result.map(|()| 0),
        }
    }

    /// Whether a sideways step takes a body that is on the ground into a leaning one-way, at its feet.
    #[inline]
    pub(super) fn meets_stairs(&self, slot: Slot, dir: i32) -> bool {
        let Body { shape, body_type, .. } = self.bodies[slot];
        self.terrain.stairs.rise_in(shape.offset(dir, 0).rect(), dir)
            && body_type != BodyType::Jumpthrough
            && self.terrain.one_way_under(shape.offset(dir, -1))
            && self.on_ground(slot)
    }

    /// Whether a body that stepped sideways from `from` has left a ramp or stairs one pixel below it.
    pub(super) fn ramp_falls_away(&self, slot: Slot, from: Shape) -> bool {
        let Body { shape, body_type, .. } = self.bodies[slot];
        let grounded = |at: Shape| {
            let below = at.offset(0, 1);
            self.terrain_against(body_type, at, below) || self.platform_against(slot, body_type, at, below).is_some()
        };
        let below = shape.offset(0, 1);
        let left_stairs =
            || body_type != BodyType::Jumpthrough && self.terrain.stairs.rise_in(from.floor(), from.x - shape.x);
        !grounded(shape)
            && grounded(from)
            && grounded(below)
            && (self.terrain.ground(from).soft || self.terrain.ground(below).soft || left_stairs())
    }

    /// The oldest platform that stops a step from `from` to `to` by a body of that type.
    #[inline]
    pub(super) fn platform_against(&self, slot: Slot, body_type: BodyType, from: Shape, to: Shape) -> Option<Slot> {
        self.platform_in(to.rect(), |other, platform| {
            let lands_on_it = to.y > from.y && from.y == platform.rect().top;
            // A solid and a jumpthrough are walls to each other.
            let is_wall = platform.body_type == BodyType::Solid || body_type == BodyType::Solid;
            other != slot
                && if lands_on_it {
                    self.supports(other, slot, from, body_type)
                } else {
                    is_wall && self.goes_into(slot, other, from, to)
                }
        })
    }

    /// Whether terrain stops a step from `from` to `to` by a body of that type.
    #[inline]
    pub(super) fn terrain_against(&self, body_type: BodyType, from: Shape, to: Shape) -> bool {
        self.charge(1 + (to.w * to.h / 1024) as u64);
        self.terrain.blocks(from, to)
            || to.y > from.y && body_type != BodyType::Jumpthrough && self.terrain.one_way_under(from)
    }

    /// If the body stands only on one-ways, moves it down through them: by one pixel, unless they lean.
    pub fn drop_through(&mut self, slot: Slot) -> bool {
        if !self.drop_one_pixel(slot) {
            return false;
        }
        for _ in 1..self.bodies[slot].shape.w {
            let rect = self.bodies[slot].rect();
            let is_in_stairs = [-1, 1].into_iter().any(|dir| self.terrain.stairs.rise_in(rect, dir));
            if !is_in_stairs || self.is_exhausted() || !self.drop_one_pixel(slot) {
                break;
            }
        }
        true
    }

    fn drop_one_pixel(&mut self, slot: Slot) -> bool {
        let ground = self.ground_contact(slot);
        let shape = self.bodies[slot].shape;
        if !ground.one_way || ground.is_solid() {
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
        let mut drops = Vec::new();
        self.each_platform_in(shape.floor(), |lift, body| {
            if body.body_type == BodyType::Jumpthrough && body.rect().top == shape.y {
                drops.push((self.refer_to(slot), self.refer_to(lift)));
            }
        });
        self.dropping.extend(drops);
        let riders = self.riders(slot);
        self.shift(slot, 0, 1);
        riders.into_iter().for_each(|rider| _ = self.move_y(rider, 1));
        self.crushes.clear();
        true
    }

    /// A drop ends when the body is clear of the lift: beside it, below it, or above it and no
    /// longer falling. A lift that outruns the fall must not catch the body again.
    pub(super) fn end_finished_drops(&mut self) {
        if self.dropping.is_empty() {
            return;
        }
        let mut dropping = self.dropping.clone();
        dropping.retain(|&(body, lift)| self.is_current(body) && self.is_current(lift));
        dropping.retain(|&(BodyRef { slot, .. }, lift)| {
            let (body, lift) = (&self.bodies[slot], self.bodies[lift.slot].rect());
            let falling = body.shape.y >= body.previous.1 && !self.on_ground(slot);
            body.rect().shares_columns(lift) && body.rect().top <= lift.bottom && (body.shape.y > lift.top || falling)
        });
        dropping.shrink_to_fit();
        self.dropping = dropping;
    }
}
