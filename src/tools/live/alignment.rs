//! Works out which columns and rows another program has inserted in a level, or deleted, by lining up the two versions.

use crate::assets::{Level, PLAYER};
use crate::world::Name;

/// What one tile that differs costs. A cut costs less, and the less the further it is from the player's start, so that
/// among lines that look alike, what was inserted or deleted is beyond where the player has been.
const MISMATCH: u64 = 1 << 18;
const CUT: u64 = MISMATCH / 2;
/// Lines are compared at no more than this many places along them.
const MOST_COMPARED: usize = 256;

/// For each old line, its index among the new.
type Places = Vec<Option<usize>>;

/// For the columns, and then the rows. Along a side that keeps its length and the player's start, nothing has moved.
pub fn align(old: &Level, new: &Level) -> [Places; 2] {
    let (old_size, new_size) = (old.size_in_tiles(), new.size_in_tiles());
    let starts = [old, new].map(start_of);
    if old_size == new_size && starts[0] == starts[1] {
        return old_size.map(|count| (0..count).map(Some).collect());
    }
    let (old_tiles, new_tiles) = (tiles_of(old), tiles_of(new));
    let align_given = |axis: usize, other: &Places| {
        let pairs = other.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        let pairs: Vec<_> = pairs.step_by(other.len().div_ceil(MOST_COMPARED).max(1)).collect();
        let at = |tiles: &[u32], width, line, along| {
            tiles[if axis == 0 { along * width + line } else { line * width + along }]
        };
        let mismatches = |a, b| {
            let differs = |pair: &&(usize, usize)| {
                at(&old_tiles, old_size[0], a, pair.0) != at(&new_tiles, new_size[0], b, pair.1)
            };
            pairs.iter().filter(differs).count() as u64
        };
        align_side([old_size[axis], new_size[axis]], starts.map(|start| start[axis]), mismatches)
    };
    // Each depends on the other, so it starts from guesses: the rows have stayed, gone with the bottom, or with the player.
    let starting_from = |shift: isize| {
        let rows = (0..old_size[1]).map(|row| row.checked_add_signed(shift).filter(|&row| row < new_size[1])).collect();
        let (_, rows) = align_given(1, &align_given(0, &rows).1);
        let (cost, columns) = align_given(0, &rows);
        (cost, [columns, rows])
    };
    let guesses = [0, new_size[1] as isize - old_size[1] as isize, starts[1][1] as isize - starts[0][1] as isize];
    guesses.map(starting_from).into_iter().min().unwrap_or_default().1
}

/// One edge may have grown while the other was cut, so it also tries with the player's two starts lined up first.
fn align_side(
    [old, new]: [usize; 2],
    [from, to]: [usize; 2],
    mismatches: impl Fn(usize, usize) -> u64,
) -> (u64, Places) {
    let as_it_is = align_lines(old, new, from, &mismatches);
    if from == to {
        return as_it_is;
    }
    let (cut, added) = (from.saturating_sub(to), to.saturating_sub(from));
    let (cost, rest) = align_lines(old - cut, new - added, from - cut, |a, b| mismatches(a + cut, b + added));
    // So that moving only the player's start, which makes two tiles differ, moves nothing else.
    let left_out = 2 * (old.min(new) - (old - cut).min(new - added)) as u64;
    // In a level that keeps its length, what is painted along an edge is no sign that the edge has moved.
    let painted: u64 =
        (0..added).chain(new.saturating_sub(cut)..new).filter(|_| old == new).map(|line| mismatches(line, line)).sum();
    let rest = rest.into_iter().map(|place| place.map(|place| place + added));
    as_it_is.min((cost + CUT + (left_out + painted) * MISMATCH, std::iter::repeat_n(None, cut).chain(rest).collect()))
}

/// The cheapest way to line up `old` lines with `new` ones by only inserting, or only deleting, and its cost.
fn align_lines(old: usize, new: usize, start: usize, mismatches: impl Fn(usize, usize) -> u64) -> (u64, Places) {
    let (fewer, spare) = (old.min(new), old.abs_diff(new));
    let as_old_and_new =
        |line: usize, skipped: usize| if old < new { (line, line + skipped) } else { (line + skipped, line) };
    // The cheapest way so far for each number of lines skipped, and for each line and number, the number before it.
    let mut costs = vec![u64::MAX / 2; spare + 1];
    costs[0] = 0;
    let mut came_from = Vec::new();
    for line in 0..=fewer {
        let mut best_with_fewer = (u64::MAX / 2, 0);
        for (skipped, cost) in costs.iter_mut().enumerate() {
            let cut = CUT - (2 * as_old_and_new(line, best_with_fewer.1).0).abs_diff(2 * start + 1) as u64;
            let (best, before) = (*cost, skipped).min((best_with_fewer.0 + cut, best_with_fewer.1));
            best_with_fewer = best_with_fewer.min((*cost, skipped));
            let (a, b) = as_old_and_new(line, skipped);
            *cost = best + if line < fewer { MISMATCH * mismatches(a, b) } else { 0 };
            came_from.push(before as u32);
        }
    }
    let (mut places, mut skipped) = (vec![None; old], spare);
    for line in (0..fewer).rev() {
        skipped = came_from[(line + 1) * (spare + 1) + skipped] as usize;
        let (a, b) = as_old_and_new(line, skipped);
        places[a] = Some(b);
    }
    (costs[spare], places)
}

fn tile_of(level: &Level, x: i32, y: i32) -> [usize; 2] {
    let [columns, rows] = level.size_in_tiles();
    [
        ((x / level.tile_size.0).max(0) as usize).min(columns - 1),
        (((y - 1) / level.tile_size.1).max(0) as usize).min(rows - 1),
    ]
}

fn start_of(level: &Level) -> [usize; 2] {
    let player = level.placements.iter().find(|placement| *placement.kind == *PLAYER);
    player.map_or(tile_of(level, 0, i32::MAX), |player| tile_of(level, player.x, player.y))
}

/// Row by row, a number for what each tile holds.
fn tiles_of(level: &Level) -> Vec<u32> {
    let ((width, height), [columns, rows]) = (level.tile_size, level.size_in_tiles());
    let terrain_in = |index: usize| {
        let (x, top) = ((index % columns) as i32 * width + width / 2, (index / columns) as i32 * height);
        u32::from(level.terrain.at(x, top).any()) + 2 * u32::from(level.terrain.at(x, top + height - 1).any())
    };
    let mut tiles: Vec<u32> = (0..columns * rows).map(terrain_in).collect();
    for placement in &level.placements {
        let [column, row] = tile_of(level, placement.x, placement.y);
        tiles[row * columns + column] = 4 + Name::new(&placement.kind).index() as u32;
    }
    tiles
}
