//! The lasting ways in which a world differs from how its level began: a key gone, a lever pulled, a crate moved.
//!
//! Nothing here knows what any of them means. What changes by itself, or takes many values, is left out
//! as a timer or a counter, and so is all about a spawned entity but that there is one to touch.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::assets::{PLAYER, TILE};
use crate::physics::Slot;
use crate::world::{Name, Stored, World};

/// A field with more values than this is a counter.
const MOST_VALUES: usize = 8;
/// An entity that has been in more tiles than this is roaming.
const MOST_TILES: usize = 48;
/// Of a kind with more entities, such as coins, only the number that are left is of interest.
const MOST_TOLD_APART: usize = 8;
/// Of an array or a map with more items, only the size is of interest.
const MOST_ITEMS: usize = 16;
/// A field of the player that has gone back to its first value this often is part of how it moves.
const MOST_UNDOINGS: u32 = 10;

pub fn hash_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Its hashes are made from text and ids, which are the same on every thread.
#[derive(Clone, Copy)]
pub struct Change {
    /// The kind that changed, or the game's memory.
    pub owner: u64,
    /// What about it changed.
    pub variable: u64,
    pub value: u64,
    /// How many things it stands for, such as the coins that are gone.
    pub size: usize,
}

impl Change {
    fn is_the_players(&self) -> bool {
        self.owner == hash_of(PLAYER)
    }
}

pub struct Baseline {
    world: World,
    /// The kinds whose number is of interest.
    counted: Vec<Name>,
    /// The values that each variable has had; `None` once it is left out.
    values: FxHashMap<u64, Option<Vec<u64>>>,
    undoings: FxHashMap<u64, u32>,
}

impl Baseline {
    /// `things` are the kinds that react to the player.
    pub fn new(world: &World, things: &[Name]) -> Baseline {
        let mut counted: Vec<Name> = world.order().iter().map(|&slot| world.entity(slot).kind).collect();
        counted.extend(things);
        counted.sort_unstable_by_key(|kind| kind.as_str());
        counted.dedup();
        Baseline { world: world.clone(), counted, values: FxHashMap::default(), undoings: FxHashMap::default() }
    }

    /// Leaves out what differs in `idle`, a later world in which no key was pressed.
    pub fn ignore_changes_in(&mut self, idle: &World) {
        for change in self.changes_in(idle) {
            self.values.insert(change.variable, None);
        }
    }

    /// Leaves out what does not last. `recent` has the player's variables that differed a few ticks before
    /// `changes` did, and is brought up to date.
    pub fn note_undone(&mut self, recent: &mut Vec<u64>, changes: &[Change]) {
        for variable in recent.drain(..).filter(|&variable| changes.iter().all(|change| change.variable != variable)) {
            let undoings = self.undoings.entry(variable).or_default();
            *undoings += 1;
            if *undoings > MOST_UNDOINGS {
                self.values.insert(variable, None);
            }
        }
        recent.extend(changes.iter().filter(|change| change.is_the_players()).map(|change| change.variable));
    }

    pub fn is_ignored(&self, variable: u64) -> bool {
        matches!(self.values.get(&variable), Some(None))
    }

    pub fn changes_in(&mut self, world: &World) -> Vec<Change> {
        let (old, values) = (&self.world, &mut self.values);
        let mut changes = Vec::new();
        let mut note = |change: Change, most_values: usize| {
            let entry = values.entry(change.variable).or_insert(Some(Vec::new()));
            let Some(seen) = entry else { return };
            if !seen.contains(&change.value) {
                seen.push(change.value);
            }
            if seen.len() > most_values { *entry = None } else { changes.push(change) }
        };
        for &kind in &self.counted {
            let count = world.count_of_kind(kind).min(old.count_of_kind(kind) + 1);
            if count != old.count_of_kind(kind) {
                let (owner, size) = (hash_of(kind.as_str()), count.abs_diff(old.count_of_kind(kind)));
                note(Change { owner, variable: owner, value: count as u64, size }, usize::MAX);
            }
        }
        let player = old.player();
        for &slot in old.order() {
            compare_entity(old, world, slot, Some(slot) == player, &mut note);
        }
        for (name, value) in world.memory.iter().filter(|(name, value)| old.memory.get(*name) != Some(value)) {
            note(Change { owner: 0, variable: hash_of((0, name)), value: digest(value), size: 1 }, MOST_VALUES);
        }
        changes
    }
}

fn compare_entity(old: &World, world: &World, slot: Slot, is_player: bool, note: &mut impl FnMut(Change, usize)) {
    let before = old.entity(slot);
    let change = |what: &str, value: u64| Change {
        owner: hash_of(before.kind.as_str()),
        variable: hash_of((before.id, what)),
        value,
        size: 1,
    };
    if world.living(old.handle(slot)).is_none() {
        if (2..=MOST_TOLD_APART).contains(&old.count_of_kind(before.kind)) {
            note(change("is gone", 0), 1);
        }
        return;
    }
    let entity = world.entity(slot);
    if !is_player {
        let tile = |world: &World| {
            let shape = world.space.body(slot).shape;
            (shape.x.div_euclid(TILE), shape.y.div_euclid(TILE))
        };
        if tile(world) != tile(old) {
            note(change("its tile", hash_of(tile(world))), MOST_TILES);
        }
        if entity.state != before.state {
            note(change("its state", hash_of(entity.state.map(Name::as_str))), MOST_VALUES);
        }
    }
    if Rc::ptr_eq(&entity.fields, &before.fields) {
        return;
    }
    for (index, (name, value)) in entity.fields.iter().enumerate() {
        let old_value = before.fields.get(index).map(|(_, value)| value);
        if old_value != Some(value) && old_value.map(digest) != Some(digest(value)) {
            note(change(name.as_str(), digest(value)), MOST_VALUES);
        }
    }
}

/// A hash of a value, to which all decimals are alike: they are speeds and times.
fn digest(value: &Stored) -> u64 {
    let size = value.size();
    let add = |sum: u64, item: &Stored| hash_of((sum, digest(item)));
    match value {
        Stored::Plain(value) => {
            let text = value.as_immutable_string_ref().ok();
            hash_of((value.as_int().ok(), value.as_bool().ok(), text.as_ref().map(|text| text.as_str())))
        }
        _ if size.array_items + size.map_items > MOST_ITEMS => hash_of((size.array_items, size.map_items)),
        Stored::Array(array) => array.0.iter().fold(1, add),
        Stored::Map(map) => map.0.values().fold(2, add),
    }
}
