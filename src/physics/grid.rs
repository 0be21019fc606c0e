//! Finds the bodies near a box without looking at all of them.

use super::{Rect, Slot};

/// Buckets of 64 × 64 pixels in a table that wraps round, so that any position has one.
#[derive(Debug, Default)]
pub struct Grid {
    /// Powers of two.
    columns: i32,
    rows: i32,
    buckets: Vec<Vec<Slot>>,
    /// The buckets that each slot is listed in.
    listed: Vec<Option<Rect>>,
    count: usize,
}

#[inline]
fn bucket_range(rect: Rect) -> Rect {
    Rect::new(rect.left >> 6, rect.top >> 6, rect.right >> 6, rect.bottom >> 6)
}

impl Grid {
    pub fn new(level_width: i32, level_height: i32) -> Grid {
        let side = |pixels: i32| ((pixels / 64).clamp(4, 256) as u32).next_power_of_two() as i32;
        Grid { columns: side(level_width), rows: side(level_height), ..Grid::default() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Calls `visit` with the index of each bucket in `range`, once.
    #[inline]
    fn each_bucket((columns, rows): (i32, i32), range: Rect, mut visit: impl FnMut(usize)) {
        for row in range.top..(range.bottom + 1).min(range.top + rows) {
            for column in range.left..(range.right + 1).min(range.left + columns) {
                visit(((row & (rows - 1)) * columns + (column & (columns - 1))) as usize);
            }
        }
    }

    /// Lists `slot` at `rect` instead of where it was; `None` removes it.
    pub fn place(&mut self, slot: Slot, rect: Option<Rect>) {
        let range = rect.map(bucket_range);
        if self.listed.get(slot).copied().flatten() != range {
            self.relist(slot, range);
        }
    }

    fn relist(&mut self, slot: Slot, range: Option<Rect>) {
        let size = (self.columns, self.rows);
        self.buckets.resize((self.columns * self.rows) as usize, Vec::new());
        self.listed.resize(self.listed.len().max(slot + 1), None);
        if let Some(old) = std::mem::replace(&mut self.listed[slot], range) {
            Grid::each_bucket(size, old, |bucket| self.buckets[bucket].retain(|&other| other != slot));
            self.count -= 1;
        }
        if let Some(new) = range {
            Grid::each_bucket(size, new, |bucket| self.buckets[bucket].push(slot));
            self.count += 1;
        }
    }

    /// False only if no slot overlaps `area`. A small area costs no loop, and so no guessed branch.
    #[inline(always)]
    pub fn may_have_any(&self, area: Rect) -> bool {
        if self.is_empty() {
            return false;
        }
        let Rect { left, top, right, bottom } = bucket_range(area);
        let size = |column: i32, row: i32| {
            self.buckets[((row & (self.rows - 1)) * self.columns + (column & (self.columns - 1))) as usize].len()
        };
        (right - left > 1)
            | (bottom - top > 1)
            | (size(left, top) | size(right, top) | size(left, bottom) | size(right, bottom) != 0)
    }

    /// Visits every slot that overlaps `area`, and some that don't: in no order, maybe repeatedly.
    #[inline]
    pub fn near(&self, area: Rect, mut visit: impl FnMut(Slot)) {
        if !self.is_empty() {
            Grid::each_bucket((self.columns, self.rows), bucket_range(area), |bucket| {
                self.buckets[bucket].iter().for_each(|&slot| visit(slot));
            });
        }
    }
}
