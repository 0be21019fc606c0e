//! Ramps that lead onto solids. A solid whose top is joined to a ramp's tall side is as soft as
//! terrain would be there: it ignores a body's uphill corner, cut at 45° from the foot.

use super::body::{BodyType, Slot};
use super::geometry::{Rect, Shape};
use super::space::Space;

impl Space {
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
