//! Where each row and column of a level has gone, when an edit has inserted or deleted some.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::alignment::align;
use crate::assets::Level;

/// An id for each column of one version of a level, and for each row. The editor passes them on from version to
/// version, so any two can be matched up, whatever was done or undone between them.
pub type Lineage = [Vec<u64>; 2];

#[derive(Default)]
pub struct Lineages {
    /// By [`Level::fingerprint`].
    known: FxHashMap<u64, Rc<Lineage>>,
    last_id: u64,
}

/// For each of a level's columns, and then its rows: the index that it has after an edit, unless it was deleted.
pub type Places = [Vec<Option<usize>>; 2];

impl Lineages {
    /// Notes that one version was made from another, and has that many columns and rows.
    pub fn note(&mut self, [from, to]: [u64; 2], places: &Places, size: [usize; 2]) {
        let mut new_ids = |count: usize| {
            self.last_id += count as u64;
            Vec::from_iter(self.last_id - count as u64..self.last_id)
        };
        let old = self.known.entry(from).or_insert_with(|| places.each_ref().map(|lines| new_ids(lines.len())).into());
        let new = [0, 1].map(|axis| {
            let mut ids = new_ids(size[axis]);
            places[axis]
                .iter()
                .zip(&old[axis])
                .for_each(|(place, &id)| place.iter().for_each(|&place| ids[place] = id));
            ids
        });
        let new = if new == **old { old.clone() } else { new.into() };
        self.known.insert(to, new);
    }

    /// Lines up another program's save with the version before it, which is surer than lining up several at once.
    pub fn note_save(&mut self, old: &Level, new: &Level) {
        if old.first_row.and(new.first_row).is_some()
            && old.fingerprint != new.fingerprint
            && self.places(old, new).is_none()
        {
            self.note([old.fingerprint, new.fingerprint], &align(old, new), new.size_in_tiles());
        }
    }

    /// `None` unless one of them was made from the other, or both from a third.
    fn places(&self, old: &Level, new: &Level) -> Option<Places> {
        let (old, new) = (self.known.get(&old.fingerprint)?, self.known.get(&new.fingerprint)?);
        let places = [0, 1].map(|axis| {
            let index_of: FxHashMap<_, _> = new[axis].iter().zip(0..).collect();
            Vec::from_iter(old[axis].iter().map(|id| index_of.get(id).copied()))
        });
        Some(places).filter(|places| places.iter().all(|lines| lines.iter().any(Option::is_some)))
    }
}

/// Across, then down.
#[derive(Default)]
pub struct Remap([Axis; 2]);

#[derive(Default)]
struct Axis {
    /// Of a tile, in pixels.
    side: i32,
    /// For each old column or row: how many pixels it has moved, and whether it is still there. One that is not has
    /// moved to where the next is.
    lines: Vec<(i32, bool)>,
}

impl Remap {
    pub fn new((width, height): (i32, i32), [columns, rows]: &Places) -> Remap {
        Remap([Axis::new(width, columns), Axis::new(height, rows)])
    }

    pub fn between(old: &Level, new: &Level, lineages: &Lineages) -> Remap {
        let sides = <[i32; 2]>::from(old.tile_size);
        // An infinite map says how far it has moved.
        if new.origin != old.origin || new.tile_size != old.tile_size {
            let moves = [new.origin.0 - old.origin.0, new.origin.1 - old.origin.1];
            return Remap([0, 1].map(|axis| Axis { side: sides[axis], lines: vec![(moves[axis], true)] }));
        }
        Remap::new(old.tile_size, &lineages.places(old, new).unwrap_or_else(|| align(old, new)))
    }

    pub fn moves_nothing(&self) -> bool {
        self.0.iter().all(|axis| axis.lines.iter().all(|&(offset, _)| offset == 0))
    }

    /// How far a foot moves. It goes with the tile that it stands in, and not the one that it stands on.
    pub fn offset_at(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (self.0[0].line_at(x).0, self.0[1].line_at(y - 1).0)
    }

    pub fn moved(&self, (x, y): (i32, i32)) -> (i32, i32) {
        let (dx, dy) = self.offset_at((x, y));
        (x + dx, y + dy)
    }

    /// Whether the tile of that foot is still there.
    pub fn keeps(&self, (x, y): (i32, i32)) -> bool {
        self.0[0].line_at(x).1 && self.0[1].line_at(y - 1).1
    }
}

impl Axis {
    fn new(side: i32, places: &[Option<usize>]) -> Axis {
        let mut next = places.iter().flatten().next().copied().unwrap_or(0);
        let line = |(old, place): (usize, &Option<usize>)| {
            let new = place.unwrap_or(next);
            next = place.map_or(next, |place| place + 1);
            ((new as i32 - old as i32) * side, place.is_some())
        };
        Axis { side, lines: places.iter().enumerate().map(line).collect() }
    }

    /// What is beyond the level goes with its edge.
    fn line_at(&self, pixel: i32) -> (i32, bool) {
        let index = (pixel.max(0) / self.side.max(1)) as usize;
        self.lines.get(index).or(self.lines.last()).copied().unwrap_or((0, true))
    }
}
