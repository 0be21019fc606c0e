//! Two bits a cell, laid out so that a sweep tests 64 cells at a time.

use std::hint::select_unpredictable;
use std::num::NonZero;

use super::mask::{CELL, cell_of};

/// Bits run *along* one axis; each cell *across* it is a lane.
#[derive(Debug, Default, PartialEq)]
pub struct Bitboard {
    length: i32,
    lanes: i32,
    /// Neighbouring lanes are neighbours in memory.
    words: Vec<Word>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Word {
    marked: u64,
    /// Those of the marked cells that are plain wall throughout.
    wall: u64,
}

/// An inclusive range of pixels.
pub type Span = (i32, i32);

/// How far a box surely gets on a move.
#[derive(Clone, Copy, Default)]
pub struct Clearance {
    /// From 0 to the length of the move.
    pub length: i32,
    /// The next step is surely into a wall. Otherwise it needs a closer look.
    pub ends_at_wall: bool,
}

impl Clearance {
    #[inline]
    pub fn at_most(self, length: i32) -> Clearance {
        if length < self.length { Clearance { length, ends_at_wall: false } } else { self }
    }
}

impl Bitboard {
    pub fn new(length: i32, lanes: i32) -> Bitboard {
        Bitboard { length, lanes, words: vec![Word::default(); ((length / 64 + 1) * lanes) as usize] }
    }

    pub fn mark(&mut self, along: i32, lane: i32, is_wall: bool) {
        let word = &mut self.words[(along / 64 * self.lanes + lane) as usize];
        word.marked |= 1 << (along % 64);
        word.wall |= u64::from(is_wall) << (along % 64);
    }

    /// The run of a box on a move of `n` pixels, up to the first marked cell.
    #[inline(always)]
    pub fn clear_run(&self, along: Span, across: Span, n: i32) -> Clearance {
        let cells = (cell_of(along.0 + n.min(0)), cell_of(along.1 + n.max(0)));
        let (low, high) = (cell_of(across.0), cell_of(across.1));
        let is_small = (cells.0 >> 6 == cells.1 >> 6) & (high - low <= 1);
        let run = if is_small && (cells.0 | low) >= 0 && cells.1 < self.length && high < self.lanes {
            // The usual case: one word in each of at most two lanes, and no loop to mispredict.
            let start = (cells.0 >> 6) * self.lanes;
            self.words[(start + low) as usize].or(&self.words[(start + high) as usize]).run_within(cells, along, n)
        } else {
            self.long_run(cells, (low, high), along, n)
        };
        run.unwrap_or(Clearance { length: n.abs(), ends_at_wall: false })
    }

    fn long_run(&self, cells: (i32, i32), lanes: (i32, i32), along: Span, n: i32) -> Option<Clearance> {
        let (first, last) = (cells.0.max(0), cells.1.min(self.length - 1));
        let (low, high) = (lanes.0.max(0), lanes.1.min(self.lanes - 1));
        if first > last || low > high {
            return None;
        }
        let run_in = |word: i32| {
            let lanes = &self.words[(word * self.lanes + low) as usize..=(word * self.lanes + high) as usize];
            lanes.iter().fold(Word::default(), Word::or).run_within(
                (first.max(word * 64), last.min(word * 64 + 63)),
                along,
                n,
            )
        };
        let mut words = first >> 6..=last >> 6;
        if n < 0 { words.rev().find_map(run_in) } else { words.find_map(run_in) }
    }
}

impl Word {
    #[inline(always)]
    fn or(self, other: &Word) -> Word {
        Word { marked: self.marked | other.marked, wall: self.wall | other.wall }
    }

    /// The run up to the first marked cell from `first` to `last`, which are both in this word.
    #[inline(always)]
    fn run_within(self, (first, last): (i32, i32), along: Span, n: i32) -> Option<Clearance> {
        let marked = NonZero::new(self.marked & u64::MAX << (first & 63) & u64::MAX >> (63 - (last & 63)))?;
        let bit = select_unpredictable(n < 0, marked.ilog2(), marked.trailing_zeros());
        let start = ((first & !63) + bit as i32) * CELL;
        let gap = select_unpredictable(n < 0, along.0 - start - CELL, start - along.1 - 1);
        Some(Clearance { length: gap.max(0), ends_at_wall: (gap >= 0) & (self.wall >> bit & 1 == 1) })
    }
}
