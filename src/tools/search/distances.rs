//! How far each part of a level is from some places, going round its walls. It knows nothing of gravity.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::physics::Terrain;

const SMALLEST_SQUARE: i32 = 8;
/// A larger level gets larger squares.
const MOST_SQUARES: i64 = 100_000;
/// Walls are slow rather than shut, since a square's middle says little about a narrow gap.
const WALL_SLOWNESS: i32 = 30;

pub struct Distances {
    side: i32,
    columns: i32,
    rows: i32,
    /// In pixels, row by row.
    squares: Vec<i32>,
}

impl Distances {
    /// `sources` are feet, as is every place that is asked about.
    pub fn new(terrain: &Terrain, sources: impl Iterator<Item = (i32, i32)>) -> Distances {
        let area = i64::from(terrain.width()) * i64::from(terrain.height());
        let side = SMALLEST_SQUARE.max((area / MOST_SQUARES).isqrt() as i32);
        let (columns, rows) = (terrain.width() / side + 1, terrain.height() / side + 1);
        let mut field = Distances { side, columns, rows, squares: vec![i32::MAX; (columns * rows) as usize] };
        let mut open: BinaryHeap<_> = sources.map(|(x, y)| Reverse((0, field.square_of(x, y)))).collect();
        while let Some(Reverse((distance, (column, row)))) = open.pop() {
            let index = (row * columns + column) as usize;
            if field.squares[index] != i32::MAX {
                continue;
            }
            field.squares[index] = distance;
            let is_wall = terrain.at(column * side + side / 2, row * side + side / 2).wall;
            let further = distance.saturating_add(if is_wall { side * WALL_SLOWNESS } else { side }).min(i32::MAX - 1);
            for (column, row) in [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)] {
                if (0..columns).contains(&column) && (0..rows).contains(&row) {
                    open.push(Reverse((further, (column, row))));
                }
            }
        }
        field
    }

    fn square_of(&self, x: i32, y: i32) -> (i32, i32) {
        let above_the_floor = y - SMALLEST_SQUARE / 2 - 1;
        ((x / self.side).clamp(0, self.columns - 1), (above_the_floor / self.side).clamp(0, self.rows - 1))
    }

    pub fn at(&self, x: i32, y: i32) -> i32 {
        let (column, row) = self.square_of(x, y);
        self.squares[(row * self.columns + column) as usize]
    }

    /// Which side is nearer to a source: -1, 0 or 1. It looks over a low step.
    pub fn downhill(&self, x: i32, y: i32) -> i32 {
        let beside = |dx: i32| self.at(x + dx, y).min(self.at(x + dx, y - 2 * self.side));
        beside(-self.side).cmp(&beside(self.side)) as i32
    }
}
