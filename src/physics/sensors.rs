//! Questions about a body's surroundings. None of them moves anything.

use super::body::{Body, BodyType, Carrier, Ride, Slot};
use super::geometry::{Rect, Shape};
use super::space::Space;
use super::terrain::Contact;

/// What stops a step: a body, or terrain if `None`.
pub(super) type Blocker = Option<Slot>;

impl Space {
    /// Whether a step by the body in `slot` enters the one in `wall`, or goes deeper into it.
    fn goes_into(&self, slot: Slot, wall: Slot, from: Shape, to: Shape) -> bool {
        let rect = self.bodies[wall].rect();
        let depth = |shape: Shape| match shape.rect().depth_in(rect) {
            depth if depth > 0 && !self.lets_corner_in(wall, rect, slot, shape) => depth,
            _ => 0,
        };
        depth(to) > depth(from)
    }

    /// Whether `platform`'s top holds up the body in `slot`, when that is `shape` and of that type.
    fn supports(&self, platform: Slot, slot: Slot, shape: Shape, body_type: BodyType) -> bool {
        let under = &self.bodies[platform];
        let rect = under.rect();
        rect.top == shape.y
            && rect.shares_columns(shape.rect())
            && self.contains(platform)
            && match under.body_type {
                BodyType::Actor => false,
                // With its foot over a ramp, a body sinks onto that.
                BodyType::Solid => {
                    !self.lets_corner_in(platform, rect, slot, shape.offset(0, 1))
                        || self.terrain.at(shape.x, shape.y).any()
                }
                BodyType::Jumpthrough => {
                    body_type != BodyType::Jumpthrough
                        && !self.dropping.contains(&(self.refer_to(slot), self.refer_to(platform)))
                }
            }
    }

    pub(super) fn supports_actor(&self, platform: Slot, slot: Slot) -> bool {
        self.supports(platform, slot, self.bodies[slot].shape, BodyType::Actor)
    }

    pub(super) fn rests_on(&self, slot: Slot, platform: Slot) -> bool {
        let body = &self.bodies[slot];
        !body.ghost && self.supports(platform, slot, body.shape, body.body_type)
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
    pub(super) fn try_stride(&self, slot: Slot, dir: i32, do_slope: bool) -> Result<i32, Blocker> {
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

    pub fn on_ground(&self, slot: Slot) -> bool {
        self.try_step(slot, self.bodies[slot].shape, 0, 1).is_err()
    }

    pub fn wall_above(&self, slot: Slot) -> bool {
        self.try_step(slot, self.bodies[slot].shape, 0, -1).is_err()
    }

    pub fn wall_on_side(&self, slot: Slot, dir: i32) -> bool {
        dir != 0 && self.try_stride(slot, dir.signum(), true).is_err()
    }

    /// Which kinds of ground the body stands on. A solid counts as wall, a jumpthrough as one-way.
    pub fn ground_contact(&self, slot: Slot) -> Contact {
        let shape = self.bodies[slot].shape;
        let below = shape.offset(0, 1).rect();
        let wall = self.platform_in(below, |other, body| {
            let stops_it =
                || self.supports_actor(other, slot) || self.goes_into(slot, other, shape, shape.offset(0, 1));
            other != slot && body.body_type == BodyType::Solid && stops_it()
        });
        let one_way = self.platform_in(below, |other, body| {
            body.body_type == BodyType::Jumpthrough && self.supports_actor(other, slot)
        });
        self.terrain.ground(shape) | Contact { wall: wall.is_some(), one_way: one_way.is_some(), ..Contact::default() }
    }

    /// Whether the body would be inside a wall, a slope or a solid at that offset.
    pub fn wall_at(&self, slot: Slot, dx: i32, dy: i32) -> bool {
        let shape = self.bodies[slot].shape.offset(dx, dy);
        self.charge((shape.w * shape.h / 1024) as u64);
        let holds = |other, body: &Body| {
            other != slot && body.body_type == BodyType::Solid && !self.lets_corner_in(other, body.rect(), slot, shape)
        };
        self.terrain.holds(shape) || self.platform_in(shape.rect(), holds).is_some()
    }

    /// Whether a pixel is wall, slope, solid or the top of a one-way.
    pub fn ground_at(&self, x: i32, y: i32) -> bool {
        self.terrain.at(x, y).any()
            || self
                .platform_in(Rect::pixel(x, y), |_, body| body.body_type == BodyType::Solid || body.rect().top == y)
                .is_some()
    }

    /// Whether a line meets no wall, no slope and no solid but those that hold its ends.
    pub fn line_clear(&self, from: (i32, i32), to: (i32, i32)) -> bool {
        // Walking from the same end either way makes the answer symmetric.
        let (from, to) = (from.min(to), from.max(to));
        let ends = [Rect::pixel(from.0, from.1), Rect::pixel(to.0, to.1)];
        let (dx, dy) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let steps = dx.abs().max(dy.abs()).max(1);
        let along = |delta: i64, step: i64| (2 * delta * step + steps).div_euclid(2 * steps) as i32;
        (0..=steps).all(|step| {
            let (x, y) = (from.0 + along(dx, step), from.1 + along(dy, step));
            let terrain = self.terrain.at(x, y);
            let solid = self.platform_in(Rect::pixel(x, y), |_, body| {
                body.body_type == BodyType::Solid && !ends.iter().any(|&end| body.rect().overlaps(end))
            });
            self.charge(1);
            !(terrain.is_solid() || solid.is_some() || self.is_exhausted())
        })
    }

    /// The body that carries this one: the one chosen before while it is still under the box.
    pub fn carrier(&self, slot: Slot) -> Option<Slot> {
        match self.choose_carrier(slot) {
            Carrier::Body(carrier) => Some(carrier as Slot),
            Carrier::Unchosen | Carrier::Terrain => None,
        }
    }

    fn choose_carrier(&self, slot: Slot) -> Carrier {
        let Body { shape, body_type, ride: Ride { carrier, .. }, .. } = self.bodies[slot];
        let on_terrain = || self.terrain_against(body_type, shape, shape.offset(0, 1));
        match carrier {
            Carrier::Body(kept) if self.rests_on(slot, kept as Slot) => return carrier,
            Carrier::Terrain if on_terrain() => return carrier,
            _ => {}
        }
        let body_in = |area| self.platform_in(area, |other, _| self.rests_on(slot, other));
        let as_carrier = |other: Slot| Carrier::Body(other as u32);
        let terrain_under_foot = self.terrain.at(shape.x, shape.y).any();
        match body_in(Rect::pixel(shape.x, shape.y)) {
            Some(other) if !terrain_under_foot => as_carrier(other),
            _ if on_terrain() => Carrier::Terrain,
            _ => body_in(shape.floor()).map_or(Carrier::Unchosen, as_carrier),
        }
    }

    /// The bodies that stand on `platform`, whatever carries them, oldest first.
    pub(super) fn standing_on(&mut self, platform: Slot) -> Vec<Slot> {
        let mut found = self.on_top_of(self.bodies[platform].rect());
        found.retain(|&slot| self.rests_on(slot, platform));
        found
    }

    /// The bodies that `platform` carries directly, oldest first.
    pub fn riders(&mut self, platform: Slot) -> Vec<Slot> {
        if !self.bodies[platform].is_platform() {
            return Vec::new();
        }
        let mut riders = self.on_top_of(self.bodies[platform].rect());
        if riders.is_empty() {
            return riders;
        }
        riders.retain(|&slot| {
            if !self.rests_on(slot, platform) {
                return false;
            }
            self.bodies[slot].ride.carrier = self.choose_carrier(slot);
            self.bodies[slot].ride.carrier == Carrier::Body(platform as u32)
        });
        riders
    }

    /// The offset to the nearest spot straight above where the body is inside nothing.
    pub fn free_spot_above(&self, slot: Slot) -> (i32, i32) {
        let rect = self.bodies[slot].rect();
        let dx = (self.terrain.width() - 1 - rect.right).min(0).max(-rect.left);
        let rise = (0..=rect.bottom.max(0) + 1).find(|&rise| !self.wall_at(slot, dx, -rise) || self.is_exhausted());
        (dx, -rise.unwrap_or(0))
    }

    /// The offset to the nearest spot where the body is inside nothing, upward for choice.
    pub fn nearest_free_spot(&self, slot: Slot) -> (i32, i32) {
        const SEARCH_RADIUS: i32 = 128;
        let ring = |distance: i32| {
            (-distance..=distance).flat_map(move |dy| [(dy.abs() - distance, dy), (distance - dy.abs(), dy)])
        };
        let mut offsets = (0..=SEARCH_RADIUS).flat_map(ring);
        offsets.find(|&(dx, dy)| !self.wall_at(slot, dx, dy)).unwrap_or_else(|| self.free_spot_above(slot))
    }
}
