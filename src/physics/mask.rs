//! A set of pixels within one 16 × 16 cell of terrain.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use super::geometry::Rect;

/// The side of a cell, in pixels.
pub const CELL: i32 = 16;

/// The cell that holds a pixel coordinate.
#[inline]
pub fn cell_of(pixel: i32) -> i32 {
    pixel >> 4
}

/// One `u16` a row, with bit 0 at the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mask(pub [u16; 16]);

/// Each table's entry `n` holds the pixels whose key is `n` or more.
static FROM_ROW: [Mask; 32] = half_planes(0, 1, 0);
static FROM_RISING_DIAGONAL: [Mask; 32] = half_planes(1, 1, 0);
static FROM_FALLING_DIAGONAL: [Mask; 32] = half_planes(-1, 1, 15);

const fn half_planes(per_column: i32, per_row: i32, origin: i32) -> [Mask; 32] {
    let mut table = [Mask([0; 16]); 32];
    let mut index = 0;
    while index < 32 * 256 {
        let (n, row, column) = (index / 256, index / 16 % 16, index % 16);
        if origin + per_column * column + per_row * row >= n {
            table[n as usize].0[row as usize] |= 1 << column;
        }
        index += 1;
    }
    table
}

#[inline]
fn half_plane(table: &[Mask; 32], n: i32) -> Mask {
    table[n.clamp(0, 31) as usize]
}

/// The bits of columns `left..=right`, which may reach outside the cell.
#[inline]
pub fn columns(left: i32, right: i32) -> u16 {
    let from = |column: i32| (0xffff_u32 << column.clamp(0, CELL)) as u16;
    from(left) & !from(right + 1)
}

impl Mask {
    pub const FULL: Mask = Mask([u16::MAX; 16]);

    /// The pixels of `rect` in the cell whose corner is at `(left, top)`.
    #[inline]
    pub fn of_rect(rect: Rect, left: i32, top: i32) -> Mask {
        Mask([columns(rect.left - left, rect.right - left); 16])
            & half_plane(&FROM_ROW, rect.top - top)
            & !half_plane(&FROM_ROW, rect.bottom + 1 - top)
    }

    /// The pixels on or under the 45° line that rises to the right through `(x, y)`.
    #[inline]
    pub fn under_rise_right(x: i32, y: i32) -> Mask {
        half_plane(&FROM_RISING_DIAGONAL, x + y)
    }

    /// Likewise for the line that rises to the left.
    #[inline]
    pub fn under_rise_left(x: i32, y: i32) -> Mask {
        half_plane(&FROM_FALLING_DIAGONAL, 15 + y - x)
    }

    #[inline]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) != 0
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// Each `(column, row, dir)` where a row's pixels end in direction `dir`, or leave the cell.
    pub fn row_ends(self) -> impl Iterator<Item = (i32, i32, i32)> {
        let rows = (0..).zip(self.0).filter(|&(_, bits)| bits != 0);
        rows.flat_map(|(row, bits)| {
            let ends = [(bits & !(bits << 1), -1), (bits & !(bits >> 1), 1)];
            ends.into_iter().flat_map(move |(ends, dir)| {
                (0..CELL).filter(move |column| ends >> column & 1 == 1).map(move |column| (column, row, dir))
            })
        })
    }

    /// Whether it holds that pixel of the level, given that the pixel is in this cell.
    #[inline]
    pub fn has(&self, x: i32, y: i32) -> bool {
        self.0[(y & 15) as usize] >> (x & 15) & 1 == 1
    }
}

impl BitAnd for Mask {
    type Output = Mask;
    #[inline]
    fn bitand(self, other: Mask) -> Mask {
        Mask(from_fn(|row| self.0[row] & other.0[row]))
    }
}

impl BitOr for Mask {
    type Output = Mask;
    #[inline]
    fn bitor(self, other: Mask) -> Mask {
        Mask(from_fn(|row| self.0[row] | other.0[row]))
    }
}

impl Not for Mask {
    type Output = Mask;
    #[inline]
    fn not(self) -> Mask {
        Mask(self.0.map(|row| !row))
    }
}
