//! What a platform is to another body: whether it blocks it, holds it up, or carries it.
//!
//! A solid whose top is joined to a ramp's tall side is as soft as terrain would be there: it ignores a
//! body's uphill corner, cut at 45° from the foot.

use super::geometry::{Rect, Shape};
use super::space::{Body, BodyType, Carrier, Ride, Slot, Space};

impl Space {
    /// Whether a step by the body in `slot` enters the one in `wall`, or goes deeper into it.
    pub(super) fn goes_into(&self, slot: Slot, wall: Slot, from: Shape, to: Shape) -> bool {
        let rect = self.bodies[wall].rect();
        let depth = |shape: Shape| match shape.rect().depth_in(rect) {
            depth if depth > 0 && !self.lets_corner_in(wall, rect, slot, shape) => depth,
            _ => 0,
        };
        depth(to) > depth(from)
    }

    /// Whether `platform`'s top holds up the body in `slot`, when that is `shape` and of that type.
    pub(super) fn supports(&self, platform: Slot, slot: Slot, shape: Shape, body_type: BodyType) -> bool {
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

    /// Whether `solid`, were it at `rect`, would ignore all that it overlaps of `visitor` at `shape`.
    pub(super) fn lets_corner_in(&self, solid: Slot, rect: Rect, visitor: Slot, shape: Shape) -> bool {
        if !self.terrain.has_ramps() || self.bodies[solid].body_type != BodyType::Solid {
            return false;
        }
        let (dir, near) = if rect.left > shape.x { (1, rect.left) } else { (-1, rect.right) };
        let box_top = shape.rect().top;
        let first_row = rect.top.max(box_top);
        if (near - shape.x) * dir < shape.y - first_row {
            return false;
        }
        let is_joined = |row| self.leads_to_ramp([solid, visitor], (near, row), dir, shape.x);
        if rect.top > box_top {
            return is_joined(rect.top);
        }
        // The body is so flat that its whole end is in the solid. A platform would then lift what stands on that.
        if self.bodies[visitor].is_platform() {
            return false;
        }
        // An actor must not reach through the bottom of a higher wall.
        let mut top = rect.top;
        while is_joined(top) && !self.is_exhausted() {
            let Some(above) = self.solid_at(near, top - 1, [solid, visitor]) else {
                let is_covered =
                    self.terrain.at(near, top - 1).is_solid() && !self.terrain.is_soft_solid(near, top - 1, dir);
                return !is_covered && is_joined(first_row);
            };
            top = above.top;
        }
        false
    }

    /// Whether a row leads from a solid's near edge, through other solids, to a ramp that rises in
    /// direction `dir`, without passing column `foot`.
    fn leads_to_ramp(&self, except: [Slot; 2], (near, row): (i32, i32), dir: i32, foot: i32) -> bool {
        let mut x = near - dir;
        while (x - foot) * dir >= 0 {
            if self.terrain.is_soft_solid(x, row, dir) {
                return true;
            }
            let Some(next) = self.solid_at(x, row, except) else { break };
            x = if dir > 0 { next.left - 1 } else { next.right + 1 };
        }
        false
    }

    fn solid_at(&self, x: i32, y: i32, except: [Slot; 2]) -> Option<Rect> {
        self.platform_in(Rect::pixel(x, y), |other, body| !except.contains(&other) && body.body_type == BodyType::Solid)
            .map(|other| self.bodies[other].rect())
    }

    /// The bodies with a corner in `solid` that its step would leave inside it, oldest first.
    pub(super) fn corners_caught_by(&mut self, solid: Slot, dx: i32, dy: i32) -> Vec<Slot> {
        let body = &self.bodies[solid];
        if !self.terrain.has_ramps() || body.body_type != BodyType::Solid {
            return Vec::new();
        }
        let (from, to) = (body.rect(), body.shape.offset(dx, dy).rect());
        let mut caught = self.overlapping(from, |other, body| {
            other != solid && (body.is_platform() || !body.ghost) && body.rect().overlaps(to)
        });
        caught.retain(|&other| {
            let shape = self.bodies[other].shape;
            self.lets_corner_in(solid, from, other, shape) && !self.lets_corner_in(solid, to, other, shape)
        });
        caught
    }
}
