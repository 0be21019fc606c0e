//! Paints terrain, then works out which pixels are soft.

use rustc_hash::FxHashMap;

use super::geometry::Rect;
use super::mask::{CELL, Mask, cell_of, columns};
use super::terrain::{Cell, EMPTY, Terrain, uphill};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Wall,
    /// Part of a ramp that rises to the right (1) or to the left (-1).
    Slope(i32),
    /// The top row of a one-way; the rest of it is not terrain.
    OneWay,
    /// Not terrain, but what it touches is soft as if joined to such a ramp. For ramps that
    /// are only a line, and so have no tall side to be joined to.
    RampSide(i32),
}

#[derive(Default)]
pub struct TerrainBuilder {
    width: i32,
    height: i32,
    columns: i32,
    grid: Vec<u32>,
    cells: Vec<Cell>,
    indices: FxHashMap<Cell, u32>,
    /// By place in the grid. A slope is painted a column at a time, and only its finished cell is worth keeping.
    unfinished: FxHashMap<usize, Cell>,
}

impl TerrainBuilder {
    /// Each side is from 0 to [`MAX_LEVEL_SIDE`](super::MAX_LEVEL_SIDE) pixels.
    pub fn new(width: i32, height: i32) -> TerrainBuilder {
        let (columns, rows) = (cell_of(width + CELL - 1), cell_of(height + CELL - 1));
        let grid = vec![EMPTY; (columns * rows) as usize];
        let mut builder = TerrainBuilder { width, height, columns, grid, ..TerrainBuilder::default() };
        builder.index_of(Cell::default());
        builder.index_of(Cell { solid: Mask::FULL, ..Cell::default() });
        builder
    }

    fn index_of(&mut self, cell: Cell) -> u32 {
        *self.indices.entry(cell).or_insert_with(|| {
            self.cells.push(cell);
            self.cells.len() as u32 - 1
        })
    }

    /// Adds the pixels of `rect` that are within the level.
    pub fn fill(&mut self, rect: Rect, material: Material) {
        self.paint(rect, material, |_| (rect.left, rect.right));
    }

    /// Adds a shape that lies within `bounds`. `span_of` gives the first and last column of each row.
    pub fn paint(&mut self, bounds: Rect, material: Material, span_of: impl Fn(i32) -> (i32, i32)) {
        let (left, right) = (bounds.left.max(0), bounds.right.min(self.width - 1));
        let (top, bottom) = (bounds.top.max(0), bounds.bottom.min(self.height - 1));
        if left > right || top > bottom {
            return;
        }
        let first_column = cell_of(left);
        let mut band = vec![Mask::default(); (cell_of(right) - first_column + 1) as usize];
        for row in cell_of(top)..=cell_of(bottom) {
            for y in top.max(row * CELL)..=bottom.min(row * CELL + CELL - 1) {
                let (from, to) = span_of(y);
                let (from, to) = (from.max(left), to.min(right));
                for column in cell_of(from)..=cell_of(to) {
                    band[(column - first_column) as usize].0[(y % CELL) as usize] |=
                        columns(from - column * CELL, to - column * CELL);
                }
            }
            for (column, mask) in (first_column..).zip(&mut band).filter(|(_, mask)| mask.any()) {
                self.add((row * self.columns + column) as usize, std::mem::take(mask), material);
            }
        }
    }

    fn add(&mut self, at: usize, mask: Mask, material: Material) {
        /// Two rows of the widest level.
        const MOST_UNFINISHED: usize = 8192;
        let mut cell = self.unfinished.remove(&at).unwrap_or_else(|| self.cells[self.grid[at] as usize]);
        match material {
            Material::Wall => cell.solid = cell.solid | mask,
            Material::Slope(_) => (cell.solid, cell.slope) = (cell.solid | mask, cell.slope | mask),
            Material::OneWay => cell.one_way = cell.one_way | mask,
            Material::RampSide(_) => {}
        }
        if let Material::Slope(dir) | Material::RampSide(dir) = material {
            cell.soft[uphill(dir)] = cell.soft[uphill(dir)] | mask;
        }
        if mask == Mask::FULL {
            self.grid[at] = self.index_of(cell);
            return;
        }
        self.unfinished.insert(at, cell);
        if self.unfinished.len() > MOST_UNFINISHED {
            self.finish_cells();
        }
    }

    fn finish_cells(&mut self) {
        for (at, cell) in std::mem::take(&mut self.unfinished) {
            self.grid[at] = self.index_of(cell);
        }
    }

    pub fn build(mut self) -> Terrain {
        self.finish_cells();
        for dir in [-1, 1] {
            self.spread_softness(dir);
        }
        self.harden_under_walls();
        Terrain::new(self.width, self.height, self.grid, self.cells)
    }

    /// Carries softness uphill along each row of pixels, for as long as there is terrain.
    fn spread_softness(&mut self, dir: i32) {
        let columns = self.columns as usize;
        let mut known = FxHashMap::default();
        for start in (0..self.grid.len()).step_by(columns.max(1)) {
            let mut arriving = Spread::default();
            for step in 0..columns {
                let at = start + if dir > 0 { step } else { columns - 1 - step };
                let cell = &self.cells[self.grid[at] as usize];
                if arriving == Spread::default() && !cell.soft[uphill(dir)].any() {
                    continue;
                }
                let (mut cell, mut leaving) = (*cell, arriving);
                (self.grid[at], arriving) = *known.entry((self.grid[at], arriving)).or_insert_with(|| {
                    leaving.cross(&mut cell, dir);
                    (self.index_of(cell), leaving)
                });
            }
        }
    }

    /// Takes softness away from the bottom of a wall that rises above its ramp. Nothing walks over
    /// that, and a flat body, whose whole end is corner, would reach through it.
    fn harden_under_walls(&mut self) {
        let columns = self.columns as usize;
        let has_soft: Vec<bool> = self.cells.iter().map(|cell| (cell.soft[0] | cell.soft[1]).any()).collect();
        for at in 0..self.grid.len() {
            if !has_soft[self.grid[at] as usize] {
                continue;
            }
            let above = self.cells[at.checked_sub(columns).map_or(EMPTY, |above| self.grid[above]) as usize];
            let mut cell = self.cells[self.grid[at] as usize];
            for (soft, soft_above) in cell.soft.iter_mut().zip(above.soft) {
                let mut hard = above.solid.0[15] & !soft_above.0[15];
                for (soft, solid) in soft.0.iter_mut().zip(cell.solid.0) {
                    *soft &= !(hard & solid);
                    hard = solid & !*soft;
                }
            }
            if cell != self.cells[self.grid[at] as usize] {
                self.grid[at] = self.index_of(cell);
            }
        }
    }
}

/// The rows of a cell in which softness is spreading, a bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Spread {
    through_solid: u16,
    /// Stops at a wall, whose lower rows are not joined: bodies would sink a pixel into its top.
    through_one_way: u16,
}

impl Spread {
    fn cross(&mut self, cell: &mut Cell, dir: i32) {
        let seeds = std::mem::take(&mut cell.soft[uphill(dir)]);
        for step in 0..CELL {
            let x = if dir > 0 { step } else { CELL - 1 - step };
            let column = |mask: &Mask| (0..CELL).fold(0, |rows, y| rows | u16::from(mask.has(x, y)) << y);
            let joined = self.through_solid | column(&seeds);
            self.through_solid = joined & column(&cell.solid);
            self.through_one_way = (joined | self.through_one_way) & column(&cell.one_way) & !column(&cell.solid);
            for (y, row) in cell.soft[uphill(dir)].0.iter_mut().enumerate() {
                *row |= ((self.through_solid | self.through_one_way) >> y & 1) << x;
            }
        }
    }
}
