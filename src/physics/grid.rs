//! Finds the bodies near a box without looking at all of them.
//!
//! A body is listed once, in the bucket that holds its top left corner, and larger bodies have
//! larger buckets. Each bucket is a list linked through one array, so that leaving a crowd costs
//! no search, and a copy of the grid is a few blocks of memory.

use rustc_hash::FxHashMap;

use super::geometry::Rect;
use super::space::Slot;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Grid {
    scales: Vec<Scale>,
    buckets: FxHashMap<Key, Bucket>,
    /// By slot.
    links: Vec<Link>,
}

/// Buckets of one size.
#[derive(Clone, Copy, Debug)]
struct Scale {
    /// A bucket's width and height, as powers of two.
    shifts: (u32, u32),
    /// The greatest width and height of the bodies that have been listed in them.
    largest: (i32, i32),
}

/// Names a bucket. Its fields are packed in pairs, to be quick to hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    group_and_scale: u64,
    row_and_column: u64,
}

impl Key {
    const UNLISTED: Key = Key { group_and_scale: u64::MAX, row_and_column: 0 };

    #[inline]
    fn new(group: u32, scale: usize, column: i32, row: i32) -> Key {
        let pack = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        Key { group_and_scale: pack(group, scale as u32), row_and_column: pack(row as u32, column as u32) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    first: u32,
    /// Where the search for a newcomer's place starts: bodies mostly arrive in order of rank.
    latest: u32,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    key: Key,
    rank: u32,
    previous: u32,
    next: u32,
}

/// Buckets are 64, 256, 1,024 or 4,096 pixels a side: the least that the body's side fits in.
#[inline]
fn shift_for(side: i32) -> u32 {
    (((side - 1) | 63).ilog2() + 2) & !1
}

impl Grid {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// Lists `slot` at `rect` instead of where it was. Each bucket is kept in order of `rank`.
    #[inline]
    pub fn place(&mut self, slot: Slot, rect: Rect, group: u32, rank: u32) {
        let shifts = (shift_for(rect.width()), shift_for(rect.height()));
        let scale = self.scales.iter().position(|scale| scale.shifts == shifts).unwrap_or_else(|| {
            self.scales.push(Scale { shifts, largest: (1, 1) });
            self.scales.len() - 1
        });
        let largest = &mut self.scales[scale].largest;
        *largest = (largest.0.max(rect.width()), largest.1.max(rect.height()));
        let key = Key::new(group, scale, rect.left >> shifts.0, rect.top >> shifts.1);
        if self.links.get(slot).is_none_or(|link| link.key != key || link.rank != rank) {
            self.remove(slot);
            self.add(slot, key, rank);
        }
    }

    fn add(&mut self, slot: Slot, key: Key, rank: u32) {
        let links = &mut self.links;
        links.resize(links.len().max(slot + 1), Link { key: Key::UNLISTED, rank: 0, previous: NONE, next: NONE });
        let bucket = self.buckets.entry(key).or_insert(Bucket { first: NONE, latest: NONE });
        let mut previous = bucket.latest;
        while previous != NONE && links[previous as usize].rank > rank {
            previous = links[previous as usize].previous;
        }
        let mut next = if previous == NONE { bucket.first } else { links[previous as usize].next };
        while next != NONE && links[next as usize].rank < rank {
            previous = next;
            next = links[next as usize].next;
        }
        links[slot] = Link { key, rank, previous, next };
        bucket.latest = slot as u32;
        match previous {
            NONE => bucket.first = slot as u32,
            _ => links[previous as usize].next = slot as u32,
        }
        if next != NONE {
            links[next as usize].previous = slot as u32;
        }
    }

    pub fn remove(&mut self, slot: Slot) {
        let Some(link) = self.links.get_mut(slot).filter(|link| link.key != Key::UNLISTED) else { return };
        let Link { key, previous, next, .. } = *link;
        link.key = Key::UNLISTED;
        if previous == NONE && next == NONE {
            self.buckets.remove(&key);
        } else if let Some(bucket) = self.buckets.get_mut(&key) {
            match previous {
                NONE => bucket.first = next,
                _ => self.links[previous as usize].next = next,
            }
            if next != NONE {
                self.links[next as usize].previous = previous;
            }
            if bucket.latest == slot as u32 {
                bucket.latest = previous;
            }
        }
    }

    /// Visits, once each, every slot of `group` that overlaps `area` and some that don't. When
    /// `visit` gives false, slots of a higher rank may be skipped. Gives the work that it took.
    #[inline(always)]
    pub fn near(&self, area: Rect, group: u32, mut visit: impl FnMut(Slot) -> bool) -> u64 {
        let (mut slots, mut lookups) = (0, 0);
        for (scale, &Scale { shifts, largest }) in self.scales.iter().enumerate() {
            let (left, right) = ((area.left - largest.0 + 1) >> shifts.0, area.right >> shifts.0);
            let (top, bottom) = ((area.top - largest.1 + 1) >> shifts.1, area.bottom >> shifts.1);
            let count = (right - left + 1) as u64 * (bottom - top + 1) as u64;
            if count > self.links.len().max(16) as u64 {
                self.visit_all(group, scale, &mut visit);
                lookups += self.links.len() as u64;
                continue;
            }
            lookups += count;
            for row in top..bottom + 1 {
                for column in left..right + 1 {
                    let Some(bucket) = self.buckets.get(&Key::new(group, scale, column, row)) else { continue };
                    let mut slot = bucket.first;
                    while slot != NONE && visit(slot as Slot) {
                        slot = self.links[slot as usize].next;
                        slots += 1;
                    }
                }
            }
        }
        slots / 16 + lookups / 64
    }

    /// For an area that has more buckets than there are bodies.
    #[cold]
    fn visit_all(&self, group: u32, scale: usize, visit: &mut impl FnMut(Slot) -> bool) {
        let wanted = Key::new(group, scale, 0, 0).group_and_scale;
        for (slot, link) in self.links.iter().enumerate() {
            if link.key.group_and_scale == wanted {
                visit(slot);
            }
        }
    }
}

/// Where the solids and jumpthroughs are. Every move asks, and nearly always none is near.
#[derive(Clone, Debug, Default)]
pub struct PlatformGrid {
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

impl PlatformGrid {
    pub fn new(level_width: i32, level_height: i32) -> PlatformGrid {
        let side = |pixels: i32| ((pixels / 64).clamp(4, 128) as u32).next_power_of_two() as i32;
        PlatformGrid { columns: side(level_width), rows: side(level_height), ..PlatformGrid::default() }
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

    /// False only if no platform overlaps `area`. It has no loop, and so no branch to mispredict.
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
