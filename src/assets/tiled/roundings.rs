//! Finds the steps and cracks, too small to see, that rounding a map's shapes to whole pixels leaves in a floor.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::model::{Point, whole, whole_point};
use crate::files::Diagnostic;
use crate::physics::{Body, Moved, Rect, Shape, Space, Terrain};

const MOST_NAMED: usize = 20;

/// `steps` are in the level's pixels, and are told in the map's own.
pub fn hairline_steps(steps: &BTreeSet<(i32, i32)>, origin: (i32, i32)) -> Option<Diagnostic> {
    let mut places = steps.iter().map(|(x, y)| format!("({}, {})", x - origin.0, y - origin.1));
    let warning =
        Diagnostic::warning(format!("a step or crack of 1 px at {} blocks the way along a floor", places.next()?))
            .help("corners are rounded to whole pixels: give the shapes that meet there the same whole position");
    let others: Vec<String> = places.take(MOST_NAMED).collect();
    Some(if others.is_empty() { warning } else { warning.note(format!("there are more at {}", others.join(", "))) })
}

/// How much of a map is searched.
const MOST_ROW_PIXELS: i64 = 1_000_000;
const MOST_RAMP_ENDS: usize = 20_000;

/// Where shapes were not on whole pixels.
#[derive(Default)]
pub struct Roundings {
    /// For each flat edge that is not at a whole height, the row of pixels that it passes through.
    rows: Vec<Rect>,
    row_pixels: i64,
    ramp_ends: Vec<(i32, i32)>,
}

impl Roundings {
    pub fn add_edge(&mut self, a: Point, b: Point) {
        if a.1 == b.1 && a.1.fract() != 0.0 {
            let y = whole(a.1.floor());
            self.rows.push(Rect::new(whole(a.0.min(b.0)), y, whole(a.0.max(b.0)) - 1, y));
        } else if a.1 != b.1 && (a.1 - b.1).abs() < (a.0 - b.0).abs() + 0.5 {
            let rounded = [a, b].into_iter().filter(|(x, y)| x.fract() != 0.0 || y.fract() != 0.0);
            self.ramp_ends.extend(rounded.map(whole_point));
        }
    }

    pub fn add_moved(&mut self, other: &Roundings, (dx, dy): (i32, i32)) {
        for row in &other.rows {
            if self.row_pixels > MOST_ROW_PIXELS {
                break;
            }
            self.row_pixels += i64::from(row.width() + 1);
            self.rows.push(row.offset(dx, dy));
        }
        let room = MOST_RAMP_ENDS - self.ramp_ends.len();
        self.ramp_ends.extend(other.ramp_ends.iter().take(room).map(|(x, y)| (x + dx, y + dy)));
    }

    pub fn steps_in(&self, terrain: &Rc<Terrain>) -> BTreeSet<(i32, i32)> {
        let mut steps = BTreeSet::new();
        for &Rect { left, right, top: y, .. } in &self.rows {
            let columns = left.max(1)..=(right + 1).min(terrain.width() - 1);
            let stepped = columns.filter(|&x| is_step(terrain, x - 1, x, y) || is_step(terrain, x, x - 1, y));
            steps.extend(stepped.map(|x| (x, y)));
        }
        let mut space = Space::new(terrain.clone());
        let blocks = |&end: &(i32, i32)| {
            [1, -1].into_iter().any(|dir| trips_at(&mut space, end, dir) || is_cracked(terrain, end, dir))
        };
        steps.extend(self.ramp_ends.iter().copied().filter(blocks));
        steps
    }
}

/// Whether column `high` is a flat floor at `y`, and column `low` one at a pixel below that.
fn is_step(terrain: &Terrain, high: i32, low: i32, y: i32) -> bool {
    let is_floor = |x, y| {
        let here = terrain.at(x, y);
        (here.wall || here.one_way) && !here.slope && !terrain.at(x, y - 1).any()
    };
    is_floor(high, y) && terrain.at(high, y).wall && is_floor(low, y + 1)
}

/// Whether a ramp that rises toward `dir` stops a pixel short of the floor it leads to. A wide body then meets that
/// floor's corner.
fn is_cracked(terrain: &Terrain, (x, y): (i32, i32), dir: i32) -> bool {
    let crack = x.min(x + dir);
    let at = |along: i32, down: i32| terrain.at(crack + dir * along, y + down);
    at(-1, 1).slope && !at(0, 1).any() && at(1, 1).wall && !at(1, -2).any()
}

/// Whether a small body that walks over that point is stopped, but gets past once it is lifted a little.
fn trips_at(space: &mut Space, (x, y): (i32, i32), dir: i32) -> bool {
    const REACH: i32 = 5;
    const LIFT: i32 = 2;
    space.take_work();
    space.insert(0, Body::new(1, Shape { x: x - dir * REACH, y: y - 2 * REACH, w: 4, h: 4 }));
    let stands = !space.wall_at(0, 0, 0) && space.move_y(0, 4 * REACH) != Moved::Fully && space.steep_side(0) == 0;
    let gets_past = |space: &mut Space| space.move_x(0, x + dir * REACH - space.body(0).shape.x, true) == Moved::Fully;
    stands && !gets_past(space) && space.move_y(0, -LIFT) == Moved::Fully && gets_past(space)
}
