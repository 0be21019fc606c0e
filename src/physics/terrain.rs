//! A level's fixed walls, slopes and one-ways, to the pixel.
//!
//! A body's foot rides a slope, so its lower uphill corner is inside the ramp. To allow that,
//! slopes and all terrain joined to their tall side are *soft*: they ignore that corner, cut at
//! 45° from the foot. To the rest of the body they are ordinary. The bottom of a wall that rises
//! above the ramp is not soft.

use super::bitboard::{Bitboard, Clearance};
use super::geometry::{Rect, Shape};
use super::mask::{CELL, Mask, cell_of, columns};

/// The pixels of one 16 × 16 square. Equal cells are stored once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Walls and slopes.
    pub solid: Mask,
    pub slope: Mask,
    /// The top rows of one-ways.
    pub one_way: Mask,
    /// Soft for a ramp that rises to the left; to the right.
    pub soft: [Mask; 2],
}

/// The index of the empty cell, and of the cell that is all hard wall.
pub const EMPTY: u32 = 0;
pub const WALL: u32 = 1;

/// The index into [`Cell::soft`] for a ramp that rises in direction `dir`.
pub fn uphill(dir: i32) -> usize {
    usize::from(dir > 0)
}

/// The kinds of thing that a body or a pixel meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contact {
    pub wall: bool,
    pub slope: bool,
    pub one_way: bool,
    pub soft: bool,
}

impl Contact {
    /// A wall or a slope.
    pub fn is_solid(self) -> bool {
        self.wall || self.slope
    }

    #[inline]
    pub fn any(self) -> bool {
        self.wall | self.slope | self.one_way
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Terrain {
    width: i32,
    height: i32,
    columns: i32,
    rows: i32,
    /// Indices into `cells`, row by row.
    grid: Vec<u32>,
    cells: Vec<Cell>,
    has_ramps: bool,
    pub(super) stairs: Stairs,
    /// These two also mark the edges of stairs, which need as close a look as a ramp.
    solid_by_row: Bitboard,
    soft_by_row: Bitboard,
    /// One-ways too.
    filled_by_column: Bitboard,
}

/// A cell that a box reaches into, and the pixel at its top left.
struct PlacedCell<'a> {
    cell: &'a Cell,
    left: i32,
    top: i32,
}

impl PlacedCell<'_> {
    /// The part of `area` that this cell can touch, for a body whose foot is at `foot`.
    #[inline]
    fn exposed(&self, area: Rect, foot: Shape) -> Mask {
        let (x, y) = (foot.x - self.left, foot.y - self.top);
        let ignored =
            (self.cell.soft[0] & Mask::under_rise_left(x, y)) | (self.cell.soft[1] & Mask::under_rise_right(x, y));
        Mask::of_rect(area, self.left, self.top) & !ignored
    }

    #[inline]
    fn solid_in(&self, shape: Shape) -> Mask {
        self.cell.solid & self.exposed(shape.rect(), shape)
    }
}

impl Terrain {
    pub(super) fn new(width: i32, height: i32, grid: Vec<u32>, cells: Vec<Cell>) -> Terrain {
        let (columns, rows) = (cell_of(width + CELL - 1), cell_of(height + CELL - 1));
        let mut solid_by_row = Bitboard::new(columns, rows);
        let mut soft_by_row = Bitboard::new(columns, rows);
        let mut filled_by_column = Bitboard::new(rows, columns);
        for (at, &index) in grid.iter().enumerate().filter(|(_, index)| **index != EMPTY) {
            let (column, row) = (at as i32 % columns, at as i32 / columns);
            let cell = &cells[index as usize];
            filled_by_column.mark(row, column, index == WALL);
            if cell.solid.any() {
                solid_by_row.mark(column, row, index == WALL);
            }
            if (cell.soft[0] | cell.soft[1]).any() {
                soft_by_row.mark(column, row, false);
            }
        }
        let has_ramps = cells.iter().any(|cell| (cell.soft[0] | cell.soft[1]).any());
        let mut terrain = Terrain { width, height, columns, rows, grid, cells, has_ramps, ..Terrain::default() };
        let stairs = terrain.find_stairs();
        for &(y, _, x) in &stairs.edges {
            solid_by_row.mark(cell_of(x), cell_of(y), false);
            soft_by_row.mark(cell_of(x), cell_of(y), false);
        }
        terrain.stairs = stairs;
        Terrain { solid_by_row, soft_by_row, filled_by_column, ..terrain }
    }

    fn find_stairs(&self) -> Stairs {
        let open_to_air = |cell: &Cell| cell.one_way & !cell.solid;
        let has_one_way: Vec<bool> = self.cells.iter().map(|cell| open_to_air(cell).any()).collect();
        let cells = (0..).zip(&self.grid).filter(|&(_, &index)| has_one_way[index as usize]);
        let ends = cells.flat_map(|(at, &index): (i32, _)| {
            let (left, top) = (at % self.columns * CELL, at / self.columns * CELL);
            open_to_air(&self.cells[index as usize]).row_ends().map(move |(x, y, dir)| (left + x, top + y, dir))
        });
        let is_one_way = |x, y| self.cell_at(x, y).is_some_and(|cell| cell.one_way.has(x, y) && !cell.solid.has(x, y));
        let mut edges = Vec::new();
        for (x, y, dir) in ends {
            if !is_one_way(x + dir, y) && is_one_way(x + dir, y - 1) && !is_one_way(x, y - 1) {
                let mut start = x;
                while is_one_way(start - dir, y) {
                    start -= dir;
                }
                edges.extend([(y, dir, start), (y - 1, dir, x + dir)]);
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Stairs { edges }
    }

    #[inline]
    fn cell_at(&self, x: i32, y: i32) -> Option<&Cell> {
        let (column, row) = (cell_of(x), cell_of(y));
        let is_within = (0..self.columns).contains(&column) && (0..self.rows).contains(&row);
        is_within.then(|| &self.cells[self.grid[(row * self.columns + column) as usize] as usize])
    }

    pub(super) fn has_ramps(&self) -> bool {
        self.has_ramps
    }

    /// Whether a pixel is part of a ramp that rises in direction `dir`, or wall that is joined to one.
    pub(super) fn is_soft_solid(&self, x: i32, y: i32, dir: i32) -> bool {
        self.cell_at(x, y).is_some_and(|cell| cell.solid.has(x, y) && cell.soft[uphill(dir)].has(x, y))
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    /// Calls `found` on each cell under `area` that is not empty, until it gives true.
    #[inline]
    fn search(&self, area: Rect, mut found: impl FnMut(PlacedCell, u32) -> bool) -> bool {
        let columns = cell_of(area.left).max(0)..(cell_of(area.right) + 1).min(self.columns);
        for row in cell_of(area.top).max(0)..(cell_of(area.bottom) + 1).min(self.rows) {
            for column in columns.clone() {
                let index = self.grid[(row * self.columns + column) as usize];
                let (left, top) = (column * CELL, row * CELL);
                if index != EMPTY && found(PlacedCell { cell: &self.cells[index as usize], left, top }, index) {
                    return true;
                }
            }
        }
        false
    }

    /// The level's left and right edges are walls, at any height.
    #[inline]
    fn past_edge(&self, rect: Rect) -> bool {
        rect.left < 0 || rect.right >= self.width
    }

    /// Whether a body there would be inside a wall or a slope.
    #[inline]
    pub fn holds(&self, shape: Shape) -> bool {
        let rect = shape.rect();
        self.past_edge(rect) || self.search(rect, |placed, index| index == WALL || placed.solid_in(shape).any())
    }

    /// Whether the step from `from` to `to` hits a wall or a slope. A body that is already
    /// inside may move out, never deeper.
    #[inline]
    pub fn blocks(&self, from: Shape, to: Shape) -> bool {
        self.holds(to) && (!self.holds(from) || self.goes_deeper(from, to))
    }

    #[cold]
    fn goes_deeper(&self, from: Shape, to: Shape) -> bool {
        // Past the level's edge, the way out is toward the level.
        if from.x != to.x && (from.rect().right < 0 || from.rect().left >= self.width) {
            return (to.x > from.x) == (from.x > 0);
        }
        // Coming out of a ceiling does not make up for going into the floor.
        let front = |shape: Shape| match (shape.rect(), to.x - from.x) {
            (rect, 1) => Rect { left: rect.right, ..rect },
            (rect, -1) => Rect { right: rect.left, ..rect },
            (rect, _) => rect.row(if to.y > from.y { rect.bottom } else { rect.top }),
        };
        if self.pixels_inside(to, front(to)) > self.pixels_inside(from, front(from)) {
            return true;
        }
        let (before, after) = (self.pixels_inside(from, from.rect()), self.pixels_inside(to, to.rect()));
        if before != after {
            return after > before;
        }
        // Buried as much as before, it must be no further from the nearest way out.
        const FURTHEST_WAY_OUT: i32 = 512;
        let free_at = |shape: Shape, n: i32| {
            [(n, 0), (-n, 0), (0, n), (0, -n)].iter().any(|&(dx, dy)| !self.holds(shape.offset(dx, dy)))
        };
        let way_out = (1..=FURTHEST_WAY_OUT).find(|&n| free_at(to, n));
        way_out.is_none_or(|distance| (1..distance).any(|n| free_at(from, n)))
    }

    /// How much wall is in `part` of a body.
    fn pixels_inside(&self, shape: Shape, part: Rect) -> u32 {
        let past_edges = (-part.left).max(0) + (part.right + 1 - self.width).max(0);
        let mut count = (past_edges.min(part.width()) * part.height()) as u32;
        self.search(part, |placed, _| {
            count += (placed.cell.solid & placed.exposed(part, shape)).count();
            false
        });
        count
    }

    /// Whether all that a body there would be inside is soft, and on its side that faces `dir`.
    pub fn only_ramp_holds(&self, shape: Shape, dir: i32) -> bool {
        let rect = shape.rect();
        let (left, right) = if dir > 0 { (shape.x, rect.right) } else { (rect.left, shape.x) };
        !self.past_edge(rect)
            && !self.search(rect, |placed, _| {
                let side = Mask([columns(left - placed.left, right - placed.left); 16]);
                (placed.solid_in(shape) & !(placed.cell.soft[uphill(dir)] & side)).any()
            })
    }

    /// Whether the body stands on the top row of a one-way.
    #[inline]
    pub fn one_way_under(&self, shape: Shape) -> bool {
        let floor = shape.floor();
        self.search(floor, |placed, _| (placed.cell.one_way & placed.exposed(floor, shape.offset(0, 1))).any())
    }

    /// What stops a step down.
    pub fn ground(&self, shape: Shape) -> Contact {
        let below = shape.offset(0, 1);
        let mut ground = Contact::default();
        let blocked = self.blocks(shape, below);
        self.search(below.rect(), |placed, _| {
            let cell = placed.cell;
            let solid = if blocked { placed.solid_in(below) } else { Mask::default() };
            let one_way = cell.one_way & placed.exposed(shape.floor(), below);
            ground.slope |= (solid & cell.slope).any();
            ground.wall |= (solid & !cell.slope).any();
            ground.one_way |= one_way.any();
            ground.soft |= ((solid | one_way) & (cell.soft[0] | cell.soft[1])).any();
            false
        });
        ground.wall |= blocked && !ground.slope;
        ground
    }

    /// Whether every cell under `area` is empty.
    pub fn is_empty_around(&self, area: Rect) -> bool {
        !self.search(area, |_, _| true)
    }

    /// Whether every cell under `area` is as it is in `other`, and so are any edges there.
    pub fn is_same_around(&self, other: &Terrain, area: Rect) -> bool {
        let along = |from: i32, to: i32| (cell_of(from)..=cell_of(to)).map(|cell| cell * CELL);
        let mut corners = along(area.top, area.bottom).flat_map(|y| along(area.left, area.right).map(move |x| (x, y)));
        let edges = |terrain: &Terrain| (terrain.width().min(area.right), terrain.height().min(area.bottom));
        edges(self) == edges(other) && corners.all(|(x, y)| self.cell_at(x, y) == other.cell_at(x, y))
    }

    /// What is at one pixel.
    pub fn at(&self, x: i32, y: i32) -> Contact {
        let mut contact = Contact { wall: self.past_edge(Rect::pixel(x, y)), ..Contact::default() };
        if let Some(cell) = self.cell_at(x, y) {
            contact.slope = cell.slope.has(x, y);
            contact.wall |= cell.solid.has(x, y) && !contact.slope;
            contact.one_way = cell.one_way.has(x, y);
            contact.soft = cell.soft.iter().any(|soft| soft.has(x, y));
        }
        contact
    }

    /// How far a sideways move of `n` pixels surely gets without meeting anything.
    #[inline(always)]
    pub(super) fn clear_run_x(&self, rect: Rect, n: i32, do_slope: bool) -> Clearance {
        if self.past_edge(rect) {
            return Clearance::default();
        }
        let n = n.max(-rect.left).min(self.width - 1 - rect.right);
        let along = (rect.left, rect.right);
        let run = self.solid_by_row.clear_run(along, (rect.top, rect.bottom), n);
        if !do_slope {
            return run;
        }
        // Soft ground just below may lead downhill.
        run.at_most(self.soft_by_row.clear_run(along, (rect.bottom + 1, rect.bottom + 2), n).length)
    }

    /// Likewise for a move up or down.
    #[inline(always)]
    pub(super) fn clear_run_y(&self, rect: Rect, n: i32) -> Clearance {
        if self.past_edge(rect) {
            return Clearance::default();
        }
        self.filled_by_column.clear_run((rect.top, rect.bottom), (rect.left, rect.right), n)
    }
}

/// One-ways that lean. They are painted as stairs: level treads, each one pixel above the last.
/// A box rests on the highest tread under it, and steps up when it walks into the next.
#[derive(Debug, Default, PartialEq)]
pub struct Stairs {
    /// The first pixel of each tread, for a walk up to the left and for one up to the right. Each is a
    /// row, a direction and a column, and they are sorted.
    edges: Vec<(i32, i32, i32)>,
}

impl Stairs {
    /// Whether the bottom row of `area` holds the edge of a tread that leads up in direction `dir`.
    #[inline]
    pub fn rise_in(&self, area: Rect, dir: i32) -> bool {
        let next = self.edges.partition_point(|&edge| edge < (area.bottom, dir, area.left));
        self.edges.get(next).is_some_and(|&edge| edge <= (area.bottom, dir, area.right))
    }
}
