//! Where the solids and jumpthroughs are. Every move asks, and nearly always none is near.

use super::body::Slot;
use super::geometry::Rect;
use super::grid::Grid;

#[derive(Clone, Debug, Default)]
pub struct Platforms {
    grid: Grid,
    /// How many platforms reach into each square of 64 × 64 pixels. The table wraps round, so
    /// that any position has a count.
    counts: Vec<u32>,
    /// The table's sides, which are powers of two.
    columns: i32,
    rows: i32,
    /// The squares that each slot is counted in.
    counted: Vec<Option<Rect>>,
}

#[inline]
fn squares_of(rect: Rect) -> Rect {
    Rect::new(rect.left >> 6, rect.top >> 6, rect.right >> 6, rect.bottom >> 6)
}

impl Platforms {
    pub fn new(level_width: i32, level_height: i32) -> Platforms {
        let side = |pixels: i32| ((pixels / 64).clamp(4, 128) as u32).next_power_of_two() as i32;
        Platforms { columns: side(level_width), rows: side(level_height), ..Platforms::default() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.grid.is_empty()
    }

    /// Lists `slot` at `rect` instead of where it was; `None` removes it.
    pub fn place(&mut self, slot: Slot, rect: Option<Rect>) {
        match rect {
            Some(rect) => self.grid.place(slot, rect, 0, 0),
            None => self.grid.remove(slot),
        }
        let (old, new) = (self.counted.get(slot).copied().flatten(), rect.map(squares_of));
        if old != new {
            self.counts.resize((self.columns * self.rows) as usize, 0);
            self.counted.resize(self.counted.len().max(slot + 1), None);
            self.counted[slot] = new;
            self.count(old, -1);
            self.count(new, 1);
        }
    }

    fn count(&mut self, squares: Option<Rect>, change: i32) {
        let Some(Rect { left, top, right, bottom }) = squares else { return };
        for row in top..(bottom + 1).min(top + self.rows) {
            for column in left..(right + 1).min(left + self.columns) {
                let index = self.index_of(column, row);
                self.counts[index] = self.counts[index].wrapping_add_signed(change);
            }
        }
    }

    #[inline(always)]
    fn index_of(&self, column: i32, row: i32) -> usize {
        ((row & (self.rows - 1)) * self.columns + (column & (self.columns - 1))) as usize
    }

    /// False only if no platform overlaps `area`. It has no loop, and so no guessed branch.
    #[inline(always)]
    pub fn may_have_any(&self, area: Rect) -> bool {
        if self.is_empty() {
            return false;
        }
        let Rect { left, top, right, bottom } = squares_of(area);
        let count = |column, row| self.counts[self.index_of(column, row)];
        (right - left > 1)
            | (bottom - top > 1)
            | (count(left, top) | count(right, top) | count(left, bottom) | count(right, bottom) != 0)
    }

    /// Visits every platform that overlaps `area`, and some that don't. Gives the work that it took.
    #[inline]
    pub fn near(&self, area: Rect, mut visit: impl FnMut(Slot)) -> u64 {
        self.grid.near(area, 0, |slot| {
            visit(slot);
            true
        })
    }
}
