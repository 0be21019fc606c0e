//! What a save has changed in a level: how far the whole has shifted, and which placement has become which.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::assets::{Level, Placement, Prop, TILE};

/// Two versions of the terrain are compared at every so many pixels, as far as this from the place that matters.
const SAMPLE_STEP: usize = 8;
const SAMPLE_REACH: i32 = 320;
/// Shifts are guessed from so many placements near that place, and as many of the same kind near each.
const GUESSES: usize = 3;

pub struct LevelDiff {
    /// In pixels: how far rows and columns added above or to the left have moved everything.
    pub shift: (i32, i32),
    /// For each of the old level's placements.
    pub fates: Vec<Fate>,
}

/// With the placement's index in the new level.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Unchanged(usize),
    MovedOrChanged(usize),
    Gone,
}

impl LevelDiff {
    /// If rows or columns were added in the middle, the side that `focus` is on counts as unmoved.
    pub fn between(old: &Level, new: &Level, focus: (i32, i32)) -> LevelDiff {
        let shift = find_shift(old, new, focus);
        let mut pairs = vec![None; old.placements.len()];
        pair_up(old, new, &mut pairs, shift, |placement, (dx, dy)| (placement.x + dx, placement.y + dy));
        pair_up(old, new, &mut pairs, shift, |placement, _| format!("{:?}", placement.props));
        pair_up(old, new, &mut pairs, shift, |_, _| ());
        let fate = |(before, pair): (&Placement, &Option<usize>)| {
            let Some(index) = *pair else { return Fate::Gone };
            let after = &new.placements[index];
            let is_same = (before.x + shift.0, before.y + shift.1, before.size) == (after.x, after.y, after.size)
                && before.tile == after.tile
                && are_same(&before.props, &after.props, &pairs, shift);
            if is_same { Fate::Unchanged(index) } else { Fate::MovedOrChanged(index) }
        };
        LevelDiff { shift, fates: old.placements.iter().zip(&pairs).map(fate).collect() }
    }
}

/// Of the placements that have no pair yet, pairs those of one kind and one `key`, in order.
fn pair_up<K: Hash + Eq>(
    old: &Level,
    new: &Level,
    pairs: &mut [Option<usize>],
    shift: (i32, i32),
    key: impl Fn(&Placement, (i32, i32)) -> K,
) {
    let mut is_taken = vec![false; new.placements.len()];
    pairs.iter().flatten().for_each(|&index| is_taken[index] = true);
    let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
    for (index, placement) in new.placements.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
        waiting.entry((&placement.kind, key(placement, (0, 0)))).or_default().push_back(index);
    }
    for (placement, pair) in old.placements.iter().zip(pairs).filter(|(_, pair)| pair.is_none()) {
        *pair = waiting.get_mut(&(&placement.kind, key(placement, shift))).and_then(VecDeque::pop_front);
    }
}

/// In any order, since a legend's is the designer's own.
fn are_same(old: &[(String, Prop)], new: &[(String, Prop)], pairs: &[Option<usize>], shift: (i32, i32)) -> bool {
    let has = |(name, old): &(String, Prop)| new.iter().any(|new| new.0 == *name && is_same(old, &new.1, pairs, shift));
    old.len() == new.len() && old.iter().all(has)
}

fn is_same(old: &Prop, new: &Prop, pairs: &[Option<usize>], shift: (i32, i32)) -> bool {
    let number = |prop: &Prop| match prop {
        Prop::Whole(whole) => Some(*whole as f64),
        Prop::Decimal(decimal) => Some(*decimal),
        _ => None,
    };
    let has_moved_by = |old, new, by: i32| {
        number(old).zip(number(new)).is_some_and(|(old, new)| (old + f64::from(by) - new).abs() < 0.001)
    };
    match (old, new) {
        (Prop::Entity(old), Prop::Entity(new)) => pairs[*old] == Some(*new),
        (Prop::Map(old), Prop::Map(new)) => are_same(old, new, pairs, shift),
        (Prop::List(old), Prop::List(new)) => match (&old[..], &new[..]) {
            // A point of a map's path shifts with the level.
            ([x, y], [new_x, new_y]) if has_moved_by(x, new_x, shift.0) && has_moved_by(y, new_y, shift.1) => true,
            _ => old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new, pairs, shift)),
        },
        _ => old == new,
    }
}

/// An infinite map says how far it has shifted. Any other level has not, unless its size has changed. Then the shift is
/// the one that best explains the terrain and the placements, with most weight on those near `focus`.
fn find_shift(old: &Level, new: &Level, focus: (i32, i32)) -> (i32, i32) {
    let (wider, taller) = (new.terrain.width() - old.terrain.width(), new.terrain.height() - old.terrain.height());
    if new.origin != old.origin || (wider, taller) == (0, 0) {
        return (new.origin.0 - old.origin.0, new.origin.1 - old.origin.1);
    }
    let mut shifts = vec![(0, 0), (wider, 0), (0, taller), (wider, taller)];
    for before in nearest(old.placements.iter(), focus) {
        let alike = nearest(new.placements.iter().filter(|after| after.kind == before.kind), (before.x, before.y));
        shifts.extend(alike.map(|after| (after.x - before.x, after.y - before.y)));
    }
    let samples =
        |centre: i32, side| (0..side).step_by(SAMPLE_STEP).filter(move |at| (at - centre).abs() <= SAMPLE_REACH);
    let (columns, rows) = (samples(focus.0, old.terrain.width()), samples(focus.1, old.terrain.height()));
    let points: Vec<_> = rows.flat_map(|y| columns.clone().map(move |x| (x, y))).collect();
    let kinds: FxHashMap<_, _> = new.placements.iter().map(|after| ((after.x, after.y), &after.kind)).collect();
    let misfit = |(dx, dy): (i32, i32)| {
        let ground =
            points.iter().filter(|&&(x, y)| old.terrain.at(x, y).any() != new.terrain.at(x + dx, y + dy).any());
        let lost = old.placements.iter().filter(|old| kinds.get(&(old.x + dx, old.y + dy)) != Some(&&old.kind));
        // A shift beyond the growth means that the far side was cut too. One moved placement is no evidence of that.
        let is_within = |shift: i32, growth: i32| (growth.min(0)..=growth.max(0)).contains(&shift);
        let doubt = (!is_within(dx, wider) || !is_within(dy, taller)).then_some(focus);
        let misfits = ground.copied().chain(lost.map(|old| (old.x, old.y))).chain(doubt);
        misfits
            .map(|(x, y)| (f64::from(TILE) + f64::from(x - focus.0).hypot(f64::from(y - focus.1))).powi(-2))
            .sum::<f64>()
    };
    shifts
        .into_iter()
        .map(|shift| (misfit(shift), shift))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or((0, 0), |best| best.1)
}

fn nearest<'a>(
    placements: impl Iterator<Item = &'a Placement>,
    (x, y): (i32, i32),
) -> impl Iterator<Item = &'a Placement> {
    let mut placements: Vec<_> = placements.collect();
    placements.sort_by_key(|placement| placement.x.abs_diff(x) + placement.y.abs_diff(y));
    placements.into_iter().take(GUESSES)
}
