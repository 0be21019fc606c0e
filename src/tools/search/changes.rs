//! The lasting ways in which a world differs from how its level began: a key gone, a lever pulled, a crate moved.
//!
//! Nothing here knows what any of them means. What changes by itself, or takes many values, is left out
//! as a timer or a counter, and so is all about a spawned entity but that there is one to touch.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::assets::{PLAYER, TILE};
use crate::physics::Slot;
use crate::world::{Entity, Name, Stored, World};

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
/// If such a field has more values than this, besides its first, it is a timer.
const MOST_STANCES: usize = 2;

pub fn hash_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// One thing about a world. Its hashes are made from text and places, so they are the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The kind that changed, or the game's memory.
    pub owner: u64,
    /// What about it changed.
    pub variable: u64,
    pub value: u64,
}

#[derive(Default)]
struct Variable {
    /// Those that it has had, until they are too many.
    values: Vec<u64>,
    undoings: u32,
    is_ignored: bool,
}

pub struct Baseline {
    world: World,
    /// All that [`facts_of`] that world gives.
    facts: FxHashSet<Change>,
    /// The kinds whose number is of interest.
    counted: Vec<Name>,
    variables: FxHashMap<u64, Variable>,
}

impl Baseline {
    /// `things` are the kinds that react to the player.
    pub fn new(world: &World, things: &[Name]) -> Baseline {
        let mut counted: Vec<Name> = world.order().iter().map(|&slot| world.entity(slot).kind).collect();
        counted.extend(things);
        counted.sort_unstable_by_key(|kind| kind.as_str());
        counted.dedup();
        Baseline { world: world.clone(), facts: facts_of(world, &[]), counted, variables: FxHashMap::default() }
    }

    /// Leaves out what differs in `idle`, a later world in which no key was pressed.
    pub fn ignore_changes_in(&mut self, idle: &World) {
        for change in self.changes_in(idle).0 {
            self.variables.entry(change.variable).or_default().is_ignored = true;
        }
    }

    /// Leaves out what does not last about the player, from what had changed a few ticks `before` and has `now`.
    pub fn note_undone(&mut self, before: &[Change], now: &[Change]) {
        let is_undone =
            |old: &&Change| old.owner == hash_of(PLAYER) && now.iter().all(|it| it.variable != old.variable);
        for change in before.iter().filter(is_undone) {
            let variable = self.variables.entry(change.variable).or_default();
            variable.undoings += 1;
            variable.is_ignored |= variable.undoings > MOST_UNDOINGS;
        }
    }

    pub fn is_ignored(&self, change: &Change) -> bool {
        self.variables.get(&change.variable).is_some_and(|variable| variable.is_ignored)
    }

    /// The lasting changes, and a hash of the player's fields that come and go, such as whether it has a dash left.
    pub fn changes_in(&mut self, world: &World) -> (Vec<Change>, u64) {
        let (old, facts, variables) = (&self.world, &self.facts, &mut self.variables);
        let (mut changes, mut stance) = (Vec::new(), 0);
        let mut note = |change: Change, most_values: usize| {
            if facts.contains(&change) {
                return;
            }
            let variable = variables.entry(change.variable).or_default();
            if variable.values.len() <= most_values && !variable.values.contains(&change.value) {
                variable.values.push(change.value);
            }
            variable.is_ignored |= variable.values.len() > most_values;
            if !variable.is_ignored {
                changes.push(change);
            } else if change.owner == hash_of(PLAYER) && variable.values.len() <= MOST_STANCES {
                stance = hash_of((stance, change));
            }
        };
        for &kind in &self.counted {
            let count = world.count_of_kind(kind).min(old.count_of_kind(kind) + 1);
            if count != old.count_of_kind(kind) {
                note(count_of(kind, count), usize::MAX);
            }
        }
        for &slot in old.order() {
            let before = old.entity(slot);
            if world.living(old.handle(slot)).is_none() {
                if (2..=MOST_TOLD_APART).contains(&old.count_of_kind(before.kind)) {
                    note(fact_of(before, "is gone", 0), 1);
                }
            } else if !is_untouched(old, world, slot) {
                describe_entity(world, slot, &mut note);
            }
        }
        describe_memory(world, &mut note);
        (changes, stance)
    }
}

/// All that could be a change, apart from which entities are gone. The number of each of `kinds` is among it.
pub fn facts_of(world: &World, kinds: &[Name]) -> FxHashSet<Change> {
    let mut facts: FxHashSet<_> = kinds.iter().map(|&kind| count_of(kind, world.count_of_kind(kind))).collect();
    let mut note = |fact, _| _ = facts.insert(fact);
    world.order().iter().for_each(|&slot| describe_entity(world, slot, &mut note));
    describe_memory(world, &mut note);
    facts
}

fn count_of(kind: Name, count: usize) -> Change {
    let owner = hash_of(kind.as_str());
    Change { owner, variable: owner, value: count as u64 }
}

/// An entity is known by where it began, as its id depends on what survived from the level before.
fn fact_of(entity: &Entity, what: &str, value: u64) -> Change {
    let owner = hash_of(entity.kind.as_str());
    Change { owner, variable: hash_of((owner, entity.birth.shape, what)), value }
}

/// A quick test, which most entities pass.
fn is_untouched(old: &World, world: &World, slot: Slot) -> bool {
    let (before, now) = (old.entity(slot), world.entity(slot));
    let has_moved = old.space.body(slot).shape != world.space.body(slot).shape;
    Rc::ptr_eq(&before.fields, &now.fields) && before.state == now.state && !has_moved
}

/// `note` also gets the most values that each may take.
fn describe_entity(world: &World, slot: Slot, note: &mut impl FnMut(Change, usize)) {
    let (entity, shape) = (world.entity(slot), world.space.body(slot).shape);
    if entity.kind.as_str() != PLAYER {
        note(fact_of(entity, "its tile", hash_of((shape.x.div_euclid(TILE), shape.y.div_euclid(TILE)))), MOST_TILES);
        note(fact_of(entity, "its state", hash_of(entity.state.map(Name::as_str))), MOST_VALUES);
    }
    for (name, value) in entity.fields.iter() {
        note(fact_of(entity, name.as_str(), digest(value)), MOST_VALUES);
    }
}

fn describe_memory(world: &World, note: &mut impl FnMut(Change, usize)) {
    for (name, value) in &world.memory {
        note(Change { owner: 0, variable: hash_of((0, name)), value: digest(value) }, MOST_VALUES);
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
