//! What a save has changed in a level: where its rows and columns have gone, and which placement has become which.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::remap::{Lineages, Remap};
use crate::assets::{Level, Placement, Prop};

pub struct LevelDiff {
    pub remap: Remap,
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
    pub fn between(old: &Level, new: &Level, lineages: &Lineages) -> LevelDiff {
        let remap = Remap::between(old, new, lineages);
        let foot = |placement: &Placement| (placement.x, placement.y);
        let expected = |before: &Placement| remap.keeps(foot(before)).then(|| remap.moved(foot(before)));
        let props = |placement: &Placement| format!("{:?}", placement.props);
        let mut pairs = vec![None; old.placements.len()];
        pair_up(old, new, &mut pairs, expected, |after| Some(foot(after)));
        pair_up(old, new, &mut pairs, props, props);
        pair_up(old, new, &mut pairs, |_| (), |_| ());
        let fate = |(before, pair): (&Placement, &Option<usize>)| {
            let Some(index) = *pair else { return Fate::Gone };
            let after = &new.placements[index];
            let is_same = (expected(before), before.size, before.tile) == (Some(foot(after)), after.size, after.tile)
                && are_same(&before.props, &after.props, &pairs, &remap);
            if is_same { Fate::Unchanged(index) } else { Fate::MovedOrChanged(index) }
        };
        LevelDiff { fates: old.placements.iter().zip(&pairs).map(fate).collect(), remap }
    }
}

/// Of the placements that have no pair yet, pairs those of one kind and one key, in order.
fn pair_up<K: Hash + Eq>(
    old: &Level,
    new: &Level,
    pairs: &mut [Option<usize>],
    old_key: impl Fn(&Placement) -> K,
    new_key: impl Fn(&Placement) -> K,
) {
    let mut is_taken = vec![false; new.placements.len()];
    pairs.iter().flatten().for_each(|&index| is_taken[index] = true);
    let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
    for (index, placement) in new.placements.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
        waiting.entry((&placement.kind, new_key(placement))).or_default().push_back(index);
    }
    for (placement, pair) in old.placements.iter().zip(pairs).filter(|(_, pair)| pair.is_none()) {
        *pair = waiting.get_mut(&(&placement.kind, old_key(placement))).and_then(VecDeque::pop_front);
    }
}

/// In any order, since a legend's is the designer's own.
fn are_same(old: &[(String, Prop)], new: &[(String, Prop)], pairs: &[Option<usize>], remap: &Remap) -> bool {
    let has = |(name, old): &(String, Prop)| new.iter().any(|new| new.0 == *name && is_same(old, &new.1, pairs, remap));
    old.len() == new.len() && old.iter().all(has)
}

fn is_same(old: &Prop, new: &Prop, pairs: &[Option<usize>], remap: &Remap) -> bool {
    match (old, new) {
        // A point of a path moves with the level.
        _ if old
            .point()
            .is_some_and(|point| Some(remap.moved(point)) == new.point() && remap.moved(point) != point) =>
        {
            true
        }
        (Prop::Entity(old), Prop::Entity(new)) => pairs[*old] == Some(*new),
        (Prop::Map(old), Prop::Map(new)) => are_same(old, new, pairs, remap),
        (Prop::List(old), Prop::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new, pairs, remap))
        }
        _ => old == new,
    }
}
