//! Tells a steep face from a floor. Such a face is wall or one-way, in steps one pixel wide.

use super::body::Slot;
use super::space::Space;
use super::terrain::Terrain;

/// How many pixels down to look for a face's next step.
const DEEPEST_STEP: i32 = 64;

impl Space {
    /// The downhill side, -1 or 1, if all that the body stands on leans that way by more than 45°.
    /// Otherwise 0, as for a body that is wedged between two faces.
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
