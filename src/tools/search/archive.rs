//! All the worlds that a search has saved, and how it shares its effort between them.
//!
//! Each level has a main front, which takes any world. Each lasting change has a front that takes only worlds
//! with that change, so a key is carried back through places that were seen without it. Twenty coins
//! make twenty fronts and not a million, and the fronts of one kind share one turn.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::changes::{Change, hash_of};
use super::front::{Aim, Front, Node, Path, Sighting};
use crate::world::{Random, World};

/// For the saved worlds of one search, by a rough measure.
const MEMORY: usize = 96 << 20;
const BYTES_FOR_A_WORLD: usize = 3000;
const BYTES_FOR_AN_ENTITY: usize = 400;
const MOST_FRONTS: usize = 2000;
/// Beyond this, only the main fronts grow.
const MOST_CELLS: usize = 300_000;
/// The owner of the fronts for all of a world's changes together. They find what needs several at once.
const COMBINATION: u64 = 1;

struct Entry {
    front: Front,
    level: usize,
    /// `None` for a main front.
    change: Option<Change>,
    /// An index into [`Archive::tries_of_owner`].
    owner: usize,
    tries: f32,
}

/// Where a move begins.
pub struct Choice {
    pub node: Rc<Node>,
    /// How many have begun at its place before.
    pub tries: f32,
    front: usize,
    cell: usize,
}

#[derive(Default)]
pub struct Archive {
    entries: Vec<Entry>,
    entry_indices: FxHashMap<u64, usize>,
    owner_indices: FxHashMap<Option<u64>, usize>,
    tries_of_owner: Vec<f32>,
    /// The front of the last choice.
    current: usize,
    node_counter: Rc<()>,
    pub cell_count: usize,
}

/// A world that a move has come to.
pub struct Arrival<'a> {
    pub world: &'a World,
    /// Counts the levels in the order that they were found.
    pub level: usize,
    pub sighting: Sighting,
    pub changes: &'a [Change],
    pub path: &'a Path,
}

impl Archive {
    /// Offers a world to each front that it belongs in.
    pub fn offer(&mut self, arrival: &Arrival, random: &mut Random) {
        let Arrival { world, level, sighting, changes, path } = *arrival;
        let (mut saved, counter) = (None, self.node_counter.clone());
        let mut save = || {
            let (path, luck) = (Rc::new(path.clone()), random.decimal());
            Rc::new(Node { world: world.clone(), path, luck, _counter: counter.clone() })
        };
        let mut node = || saved.get_or_insert_with(&mut save).clone();
        self.offer_to(level, None, sighting, &mut node);
        let (mut combined, mut count) = (0, 0);
        for &change in changes {
            self.offer_to(level, Some(change), sighting, &mut node);
            // Changes to the player are left out of the combination, as they would make too many fronts.
            if !change.is_the_players() {
                combined = hash_of((combined, change.variable, change.value));
                count += 1;
            }
        }
        if count > 1 && (self.entries.len() < MOST_FRONTS / 2 || self.has_front(level, combined)) {
            let change = Change { owner: COMBINATION, variable: COMBINATION, value: combined, size: count };
            self.offer_to(level, Some(change), sighting, &mut node);
        }
        self.limit_memory(world, random);
    }

    fn has_front(&self, level: usize, combined: u64) -> bool {
        self.entry_indices.contains_key(&hash_of((level, Some((COMBINATION, combined)))))
    }

    fn offer_to(
        &mut self,
        level: usize,
        change: Option<Change>,
        sighting: Sighting,
        node: &mut impl FnMut() -> Rc<Node>,
    ) {
        let key = hash_of((level, change.map(|change| (change.variable, change.value))));
        let index = match self.entry_indices.get(&key) {
            Some(&index) => index,
            None if change.is_some() && self.entries.len() >= MOST_FRONTS => return,
            None => {
                let owner = change.map(|change| change.owner);
                let owner = *self.owner_indices.entry(owner).or_insert(self.tries_of_owner.len());
                self.tries_of_owner.resize(self.owner_indices.len(), 0.0);
                self.entry_indices.insert(key, self.entries.len());
                self.entries.push(Entry { front: Front::default(), level, change, owner, tries: 0.0 });
                self.entries.len() - 1
            }
        };
        let front = &mut self.entries[index].front;
        let before = front.cell_count();
        // Worlds in mid-air are many, and seldom of use to a front that did not make them.
        let is_of_use = sighting.spot.is_steady || index == self.current;
        if change.is_none() || before == 0 || is_of_use && self.cell_count < MOST_CELLS {
            front.offer(sighting, node);
            self.cell_count += front.cell_count() - before;
        }
    }

    /// Drops about half of the worlds when there are too many, sparing the main fronts' footholds if it can.
    fn limit_memory(&mut self, world: &World, random: &mut Random) {
        let most = (MEMORY / (BYTES_FOR_A_WORLD + BYTES_FOR_AN_ENTITY * world.order().len())).max(16);
        if Rc::strong_count(&self.node_counter) <= most {
            return;
        }
        for spares_footholds in [true, false] {
            let shift = random.decimal();
            for Entry { front, change, .. } in &mut self.entries {
                let spares = spares_footholds && change.is_none();
                front.drop_nodes(|node, is_steady| {
                    !(spares && is_steady) && (node.luck * (1.0 + 1000.0 * shift)).fract() < 0.5
                });
            }
            if Rc::strong_count(&self.node_counter) < most * 3 / 4 {
                break;
            }
        }
    }

    /// Chooses among the main fronts, or among those of changes that are not `is_ignored` in their level.
    pub fn choose_front(&self, is_main: bool, is_ignored: impl Fn(usize, u64) -> bool) -> Option<usize> {
        let mut best = (f32::INFINITY, None);
        for (index, entry) in self.entries.iter().enumerate().filter(|(_, entry)| entry.change.is_none() == is_main) {
            // An owner with eight times the fronts gets twice the tries.
            let owner_tries = 10.0 + self.tries_of_owner[entry.owner];
            let size = entry.change.map_or(1.0, |change| change.size as f32);
            let cost = owner_tries * owner_tries * (2.0 + entry.tries) / (size * size);
            if cost <= best.0 && !entry.change.is_some_and(|change| is_ignored(entry.level, change.variable)) {
                best = (cost, Some(index));
            }
        }
        best.1
    }

    pub fn newest_node(&self, front: usize) -> Option<Rc<Node>> {
        self.entries[front].front.newest_node()
    }

    pub fn choose_cell(&mut self, front: usize, aim: Aim, random: &mut Random) -> Option<Choice> {
        self.current = front;
        let entry = &mut self.entries[self.current];
        entry.tries += 1.0;
        self.tries_of_owner[entry.owner] += 1.0;
        let (cell, node) = entry.front.choose(aim, random)?;
        Some(Choice { node, tries: entry.front.tries_at(cell) - 1.0, front: self.current, cell })
    }

    /// For a choice that led to a fall or an error.
    pub fn discourage(&mut self, choice: &Choice) {
        self.entries[choice.front].front.count_try(choice.cell);
    }
}
