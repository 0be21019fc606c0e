//! One bit a cell, laid out so that a sweep tests 64 cells at a time.

use super::mask::{CELL, cell_of};

/// Bits run *along* one axis; each cell *across* it is a lane.
#[derive(Debug, Default, PartialEq)]
pub struct Bitboard {
    length: i32,
    lanes: i32,
    /// Neighbouring lanes are neighbours in memory.
    words: Vec<u64>,
}

/// An inclusive range of pixels.
pub type Span = (i32, i32);

impl Bitboard {
    pub fn new(length: i32, lanes: i32) -> Bitboard {
        let words = vec![0; ((length / 64 + 1) * lanes) as usize];
        Bitboard { length, lanes, words }
    }

    pub fn set(&mut self, along: i32, lane: i32) {
        self.words[(along / 64 * self.lanes + lane) as usize] |= 1 << (along % 64);
    }

    /// How far a box gets on a move of `n` pixels before it is in a marked cell: 0 to `|n|`.
    #[inline]
    pub fn clear_run(&self, along: Span, across: Span, n: i32) -> i32 {
        let first = cell_of(along.0 + n.min(0)).max(0);
        let last = cell_of(along.1 + n.max(0)).min(self.length - 1);
        let lanes = (cell_of(across.0).max(0), cell_of(across.1).min(self.lanes - 1));
        if first > last || lanes.0 > lanes.1 {
            return n.abs();
        }
        let (mut word, end) = if n < 0 { (last >> 6, first >> 6) } else { (first >> 6, last >> 6) };
        loop {
            let start = word * self.lanes;
            let mut marked = 0;
            // Most boxes lie in one or two lanes, which this reads in a single round.
            let (mut low, mut high) = lanes;
            while low <= high {
                marked |= self.words[(start + low) as usize] | self.words[(start + high) as usize];
                (low, high) = (low + 1, high - 1);
            }
            marked &= u64::MAX << (first - word * 64).max(0);
            marked &= u64::MAX >> (word * 64 + 63 - last).max(0);
            if marked != 0 {
                let ahead = (word * 64 + marked.trailing_zeros() as i32) * CELL - along.1 - 1;
                let behind = along.0 - (word * 64 + 64 - marked.leading_zeros() as i32) * CELL;
                return if n < 0 { behind } else { ahead }.max(0);
            }
            if word == end {
                return n.abs();
            }
            word += if n < 0 { -1 } else { 1 };
        }
    }
}
