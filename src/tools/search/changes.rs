//! The lasting ways in which a world differs from how its level began: a key gone, a lever pulled, a crate moved.
//!
//! Nothing here knows what any of them means. What changes by itself, or takes many values, is left out
//! as a timer, and so is all about a spawned entity but that there is one to touch. But a number that only ever moves one
//! way, such as a boss's health, is a *count*: a world in which it has got furthest yet has a change.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::assets::{PLAYER, TILE};
use crate::physics::Slot;
use crate::world::{Entity, Name, Stored, World, number_of};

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
    pub is_a_count: bool,
}

#[derive(Default)]
struct Variable {
    /// Those that it has had, until they are too many.
    values: Vec<u64>,
    undoings: u32,
    /// Of a count: the number that it began as, and the furthest that it has moved.
    start: f64,
    record: f64,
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
        let mut variables = FxHashMap::default();
        let mut note_start = |fact: Change, _, value: Option<&Stored>| {
            let start = value.and_then(number_in).unwrap_or(0.0);
            variables.insert(count_for(fact, 0.0).variable, Variable { start, ..Variable::default() });
        };
        world.order().iter().for_each(|&slot| describe_entity(world, slot, &mut note_start));
        describe_memory(world, &mut note_start);
        Baseline { world: world.clone(), facts: facts_of(world, &[]), counted, variables }
    }

    /// Leaves out what differs in `idle`, a later world in which no key was pressed.
    pub fn ignore_changes_in(&mut self, idle: &World) {
        for change in self.changes_in(idle).0 {
            self.variables.entry(change.variable).or_default().is_ignored = true;
        }
    }

    /// Leaves out what does not last about the player, and any count that goes back, from what had changed a few ticks `before` and has `now`.
    pub fn note_undone(&mut self, before: &[Change], now: &[Change]) {
        let is_undone = |old: &&Change| {
            (old.is_a_count || old.owner == hash_of(PLAYER)) && now.iter().all(|it| it.variable != old.variable)
        };
        for change in before.iter().filter(is_undone) {
            let variable = self.variables.entry(change.variable).or_default();
            variable.undoings += 1;
            variable.is_ignored |= change.is_a_count || variable.undoings > MOST_UNDOINGS;
        }
    }

    pub fn is_ignored(&self, change: &Change) -> bool {
        self.variables.get(&change.variable).is_some_and(|variable| variable.is_ignored)
    }

    /// The lasting changes, and a hash of the player's fields that come and go, such as whether it has a dash left.
    pub fn changes_in(&mut self, world: &World) -> (Vec<Change>, u64) {
        let (old, facts, variables) = (&self.world, &self.facts, &mut self.variables);
        let (mut changes, mut stance) = (Vec::new(), 0);
        let mut note = |change: Change, most_values: usize, value: Option<&Stored>| {
            let has_many_values = variables.get(&change.variable).is_some_and(|variable| variable.is_ignored);
            if let Some(number) = value.and_then(number_in).filter(|number| has_many_values || number.fract() != 0.0) {
                let count = variables.entry(count_for(change, 0.0).variable).or_default();
                let moved = (number - count.start).abs();
                if moved >= count.record && moved > 0.0 && !count.is_ignored {
                    count.record = moved;
                    changes.push(count_for(change, moved));
                }
            }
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
                note(count_of(kind, count), usize::MAX, None);
            }
        }
        for &slot in old.order() {
            let before = old.entity(slot);
            if world.living(old.handle(slot)).is_none() {
                if (2..=MOST_TOLD_APART).contains(&old.count_of_kind(before.kind)) {
                    note(fact_of(before, "is gone", 0), 1, None);
                }
            } else if !is_untouched(old, world, slot) {
                describe_entity(world, slot, &mut note);
            }
        }
        describe_memory(world, &mut note);
        (changes, stance)
    }

    /// In a designer's words, how the first of those `variables` stands in `world`.
    pub fn describe(&self, world: &World, variables: &[u64]) -> Option<String> {
        let old = &self.world;
        let of_entity = |&slot: &Slot| {
            let (before, shape) = (old.entity(slot), old.space.body(slot).shape);
            let is_about = |what: &str| variables.contains(&fact_of(before, what, 0).variable);
            let is_counted = is_about("is gone") || variables.contains(&count_of(before.kind, 0).variable);
            let name = format!("the {} at {:?}", before.kind, (shape.x, shape.y));
            let Some(entity) = world.living(old.handle(slot)).map(|slot| world.entity(slot)) else {
                return is_counted.then(|| (0, format!("{name} is gone")));
            };
            let (now, field) =
                (world.space.body(slot).shape, entity.fields.iter().find(|(name, _)| is_about(name.as_str())));
            match (entity.state.filter(|_| is_about("its state")), field) {
                _ if is_about("its tile") && now != shape => {
                    Some((0, format!("{name} has moved to {:?}", (now.x, now.y))))
                }
                (Some(state), _) => Some((2, format!("{name} is in the state \"{state}\""))),
                (_, Some((field, value))) => Some((3, format!("`{}` of {name} is {value:?}", field.as_str()))),
                _ => (is_counted || is_about("its tile")).then(|| (1, format!("{name} has been left behind"))),
            }
        };
        let remembered = world.memory.iter().find(|(name, _)| variables.contains(&hash_of((0, name))));
        let of_memory = || remembered.map(|(name, value)| format!("`{name}` is remembered as {value:?}"));
        old.order().iter().filter_map(of_entity).min_by_key(|(rank, _)| *rank).map(|(_, text)| text).or_else(of_memory)
    }
}

/// All that could be a change, apart from which entities are gone. The number of each of `kinds` is among it.
pub fn facts_of(world: &World, kinds: &[Name]) -> FxHashSet<Change> {
    let mut facts: FxHashSet<_> = kinds.iter().map(|&kind| count_of(kind, world.count_of_kind(kind))).collect();
    let mut note = |fact, _, _: Option<&Stored>| _ = facts.insert(fact);
    world.order().iter().for_each(|&slot| describe_entity(world, slot, &mut note));
    describe_memory(world, &mut note);
    facts
}

fn count_of(kind: Name, count: usize) -> Change {
    let owner = hash_of(kind.as_str());
    Change { owner, variable: owner, value: count as u64, is_a_count: false }
}

fn count_for(field: Change, moved: f64) -> Change {
    Change { variable: hash_of(field.variable), value: moved.to_bits(), is_a_count: true, ..field }
}

fn number_in(value: &Stored) -> Option<f64> {
    if let Stored::Plain(value) = value { number_of(value) } else { None }
}

/// An entity is known by where it began, as its id depends on what survived from the level before.
fn fact_of(entity: &Entity, what: &str, value: u64) -> Change {
    let owner = hash_of(entity.kind.as_str());
    Change { owner, variable: hash_of((owner, entity.birth.shape, what)), value, is_a_count: false }
}

/// A quick test, which most entities pass.
fn is_untouched(old: &World, world: &World, slot: Slot) -> bool {
    let (before, now) = (old.entity(slot), world.entity(slot));
    let has_moved = old.space.body(slot).shape != world.space.body(slot).shape;
    Rc::ptr_eq(&before.fields, &now.fields) && before.state == now.state && !has_moved
}

/// `note` also gets the most values that each may take, and a field's value.
fn describe_entity(world: &World, slot: Slot, note: &mut impl FnMut(Change, usize, Option<&Stored>)) {
    let (entity, shape) = (world.entity(slot), world.space.body(slot).shape);
    if entity.kind.as_str() != PLAYER {
        note(
            fact_of(entity, "its tile", hash_of((shape.x.div_euclid(TILE), shape.y.div_euclid(TILE)))),
            MOST_TILES,
            None,
        );
        note(fact_of(entity, "its state", hash_of(entity.state.map(Name::as_str))), MOST_VALUES, None);
    }
    for (name, value) in entity.fields.iter() {
        note(fact_of(entity, name.as_str(), digest(value)), MOST_VALUES, Some(value));
    }
}

fn describe_memory(world: &World, note: &mut impl FnMut(Change, usize, Option<&Stored>)) {
    for (name, value) in &world.memory {
        note(
            Change { owner: 0, variable: hash_of((0, name)), value: digest(value), is_a_count: false },
            MOST_VALUES,
            Some(value),
        );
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
