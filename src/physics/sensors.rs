//! Questions about a body's surroundings. None of them moves anything.

use super::geometry::Rect;
use super::space::{Body, BodyType, Slot, Space};
use super::terrain::{Contact, Terrain};

impl Space {
    pub fn on_ground(&self, slot: Slot) -> bool {
        self.try_step(slot, self.bodies[slot].shape, 0, 1).is_err()
    }

    pub fn wall_above(&self, slot: Slot) -> bool {
        self.try_step(slot, self.bodies[slot].shape, 0, -1).is_err()
    }

    pub fn wall_on_side(&self, slot: Slot, dir: i32) -> bool {
        dir != 0 && self.try_side_step(slot, dir.signum(), true).is_err()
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
        let ground = self.terrain.ground(shape);
        Contact { wall: ground.wall || wall.is_some(), one_way: ground.one_way || one_way.is_some(), ..ground }
    }

    /// Whether the body would be inside a wall, a slope or a solid at that offset.
    pub fn wall_at(&self, slot: Slot, dx: i32, dy: i32) -> bool {
        let shape = self.bodies[slot].shape.offset(dx, dy);
        self.charge((shape.w * shape.h / 1024) as u64);
        let holds = |other, body: &Body| {
            // On a ramp, either may have dipped its corner into the other.
            let is_only_a_corner = || {
                self.lets_corner_in(other, body.rect(), slot, shape)
                    || self.lets_corner_in(slot, shape.rect(), other, body.shape)
            };
            other != slot && body.body_type == BodyType::Solid && !is_only_a_corner()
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

    /// The downhill side, -1 or 1, if all that the body stands on leans that way by more than 45°.
    /// Otherwise 0, as for a body that is wedged between two faces. Such a face is wall or one-way,
    /// in steps one pixel wide.
    pub fn steep_side(&self, slot: Slot) -> i32 {
        let shape = self.bodies[slot].shape;
        let floor = shape.floor();
        let ground = self.ground_contact(slot);
        let is_on_platform = || self.platform_in(floor, |other, _| self.supports_actor(other, slot)).is_some();
        if !ground.any() || ground.slope || is_on_platform() {
            return 0;
        }
        self.charge(1 + shape.w as u64 / 16);
        let mut sides = (floor.left..=floor.right)
            .filter(|&x| self.terrain.at(x, shape.y).any())
            .map(|x| downhill_side(&self.terrain, x, shape.y));
        let side = sides.next().unwrap_or(0);
        if side != 0 && sides.all(|other| other == side) { side } else { 0 }
    }
}

/// How many pixels down to look for a face's next step.
const DEEPEST_STEP: i32 = 64;

/// Of one pixel of ground; 0 unless it is steep.
fn downhill_side(terrain: &Terrain, x: i32, y: i32) -> i32 {
    let is_steep = |dir| {
        if terrain.at(x, y).is_solid() { is_steep_wall(terrain, x, y, dir) } else { is_steep_line(terrain, x, y, dir) }
    };
    i32::from(is_steep(1)) - i32::from(is_steep(-1))
}

/// Whether the pixel is a step of a face that falls in direction `dir`, or is the top of one.
fn is_steep_wall(terrain: &Terrain, x: i32, y: i32, dir: i32) -> bool {
    let is_solid = |x, y| terrain.at(x, y).is_solid();
    let is_edge = |x, y| terrain.at(x, y).wall && !is_solid(x, y - 1) && !is_solid(x + dir, y);
    let is_step = |x, y| is_edge(x, y) && is_solid(x - dir, y - 1);
    let next_row = || (y + 1..=y + DEEPEST_STEP).find(|&row| is_solid(x + dir, row));
    is_step(x, y) || is_edge(x, y) && next_row().is_some_and(|row| is_step(x + dir, row))
}

/// Likewise for a one-way. A line just over 45° has a step of two pixels only now and then.
fn is_steep_line(terrain: &Terrain, x: i32, y: i32, dir: i32) -> bool {
    const COLUMNS_TO_FOLLOW: i32 = 16;
    let is_one_way = |x, y| terrain.at(x, y).one_way;
    // Downhill if `way` is 1, and uphill if it is -1.
    let has_long_step = |way: i32| {
        for along in 0..COLUMNS_TO_FOLLOW {
            let (column, row) = (x + (along + 1) * dir * way, y + along * way);
            match (0..=DEEPEST_STEP).find(|step| is_one_way(column, row + step * way)) {
                Some(1) => {}
                // A level one-way further on is not part of the line.
                Some(step) => return step > 1 && !is_one_way(column + dir * way, row + step * way),
                None => return false,
            }
        }
        false
    };
    !is_one_way(x - 1, y) && !is_one_way(x + 1, y) && (has_long_step(1) || has_long_step(-1))
}
