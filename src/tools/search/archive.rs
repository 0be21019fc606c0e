//! The archive: the worlds that a search has saved, one or two for each cell, and which to go on from.
//!
//! Each level has a main layer of cells, which takes any world. Each lasting change has a layer that takes only
//! worlds with that change, so a key is carried back through places that were seen without it. Twenty coins
//! make twenty layers and not a million, and the layers of one kind share one turn.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::changes::{Change, hash_of};
use super::route::{Path, Position};
use crate::world::{Random, World};

/// In bytes, for the saved worlds of one search, by a rough measure.
const MEMORY: usize = 96 << 20;
const BYTES_FOR_A_WORLD: usize = 3000;
const BYTES_FOR_AN_ENTITY: usize = 400;
const MOST_LAYERS: usize = 2000;
/// Beyond this, only the main layers grow.
const MOST_CELLS: usize = 300_000;
/// A cell this many pixels behind the best gets a quarter of its tries.
const FALL_OFF: f32 = 48.0;
/// A base gets this many times the tries of another cell.
const AIR_COST: f32 = 24.0;

/// A world to go on from.
pub struct Snapshot {
    pub world: World,
    pub path: Path,
    /// Seeds the coin that is tossed for it when memory is short, so that all its cells drop it together.
    seed: u64,
    /// Never read: the archive counts the snapshots by this `Rc`'s strong count.
    _counter: Rc<()>,
}

/// A world that a move has come to.
pub struct Visit<'a> {
    pub world: &'a World,
    pub path: &'a Path,
    /// Counts the levels in the order that they were found.
    pub level: usize,
    pub changes: &'a [Change],
    /// Those of a few ticks before, if that was in the same move.
    pub earlier: Option<&'a [Change]>,
    pub position: Position,
    /// A hash of the player's tile, state and motion, and of the platforms near by.
    pub cell: u64,
    /// From the goal, in pixels, give or take a constant.
    pub distance: i32,
}

/// Which cells to favour.
#[derive(Clone, Copy)]
pub enum Preference {
    NearGoal,
    /// Those near a thing that may need touching, such as a lever.
    Near(Position),
    Any,
}

#[derive(Default)]
struct Cell {
    position: Position,
    distance: i32,
    tries: f32,
    /// A foothold, or where its layer's change is made, unless the player can do nothing but die from there.
    is_a_base: bool,
    cheapest: Option<Rc<Snapshot>>,
    /// A later world, which gives way to another once it has been tried. So a cell where
    /// the search is stuck comes to be tried from every pixel, at every speed and time.
    alternative: Option<Rc<Snapshot>>,
    wants_alternative: bool,
}

#[derive(Default)]
struct Layer {
    level: usize,
    /// `None` for a main layer.
    change: Option<Change>,
    /// One more than the layers that its variable had before it.
    depth: f32,
    tries: f32,
    cells: Vec<Cell>,
    cell_indices: FxHashMap<u64, usize>,
}

#[derive(Default)]
pub struct Archive {
    layers: Vec<Layer>,
    layer_indices: FxHashMap<u64, usize>,
    tries_of_owner: FxHashMap<Option<u64>, f32>,
    /// The layer and the cell of the last choice.
    current: usize,
    current_cell: usize,
    snapshot_counter: Rc<()>,
    pub cell_count: usize,
}

impl Archive {
    /// Offers a world to each layer that it belongs in.
    pub fn offer(&mut self, visit: &Visit, random: &mut Random) {
        let counter = self.snapshot_counter.clone();
        let mut save = || {
            let (seed, _counter) = (random.decimal().to_bits(), counter.clone());
            Rc::new(Snapshot { world: visit.world.clone(), path: visit.path.clone(), seed, _counter })
        };
        let (mut saved, first_new) = (None, self.layers.len());
        for change in [None].into_iter().chain(visit.changes.iter().copied().map(Some)) {
            // A count has one layer, which starts afresh each time that the count gets further.
            let key = hash_of((visit.level, change.map(|it| (it.variable, if it.is_a_count { 0 } else { it.value }))));
            if !self.layer_indices.contains_key(&key) && (change.is_none() || self.layers.len() < MOST_LAYERS) {
                // Entities of a kind that all change alike at once, such as blocks that a switch flips, share a layer.
                let is_alike = |&index: &usize| {
                    self.layers[index].change.map(|it| (it.owner, it.value)) == change.map(|it| (it.owner, it.value))
                };
                let index = (first_new..self.layers.len())
                    .find(is_alike)
                    .unwrap_or_else(|| self.add_layer(visit.level, change));
                self.layer_indices.insert(key, index);
            }
            let Some(&index) = self.layer_indices.get(&key) else { continue };
            let layer = &mut self.layers[index];
            if change.is_some_and(|it| it.is_a_count) && layer.change.map(|it| it.value) < change.map(|it| it.value) {
                self.cell_count -= layer.cells.len();
                *layer = Layer { level: layer.level, change, depth: layer.depth, ..Layer::default() };
            }
            let before = layer.cells.len();
            // Worlds in mid-air are many, and seldom of use to a layer that did not make them.
            let is_new = change.zip(visit.earlier).is_some_and(|(change, earlier)| !earlier.contains(&change));
            let is_a_base = visit.position.is_steady() || is_new;
            let is_of_use = is_a_base || index == self.current;
            if change.is_none() || before == 0 || is_of_use && self.cell_count < MOST_CELLS {
                layer.offer(visit, is_a_base, || saved.get_or_insert_with(&mut save).clone());
                self.cell_count += layer.cells.len() - before;
            }
        }
        drop((saved, counter));
        self.limit_memory(visit.world, random);
    }

    fn add_layer(&mut self, level: usize, change: Option<Change>) -> usize {
        let is_akin = |layer: &&Layer| layer.change.map(|it| it.variable) == change.map(|it| it.variable);
        let depth = 1.0 + self.layers.iter().filter(is_akin).count() as f32;
        self.layers.push(Layer { level, change, depth, ..Layer::default() });
        self.layers.len() - 1
    }

    /// For when the player could do nothing but die from the last cell that was chosen.
    pub fn shun_the_last_choice(&mut self) {
        if let Some(cell) = self.layers.get_mut(self.current).and_then(|layer| layer.cells.get_mut(self.current_cell)) {
            (cell.is_a_base, cell.tries) = (false, cell.tries + AIR_COST);
        }
    }

    /// Drops about half of the worlds when there are too many, sparing the main layers' footholds if it can.
    /// A later visit fills a cell again.
    fn limit_memory(&mut self, world: &World, random: &mut Random) {
        let most = (MEMORY / (BYTES_FOR_A_WORLD + BYTES_FOR_AN_ENTITY * world.order().len())).max(16);
        if Rc::strong_count(&self.snapshot_counter) <= most {
            return;
        }
        for spares_footholds in [true, false] {
            let round = random.decimal().to_bits();
            let loses_toss = |snapshot: &mut Rc<Snapshot>| Random::new(snapshot.seed ^ round).decimal() < 0.5;
            for layer in &mut self.layers {
                for cell in &mut layer.cells {
                    cell.alternative.take_if(loses_toss);
                    if !(spares_footholds && layer.change.is_none() && cell.position.is_steady()) {
                        cell.cheapest.take_if(loses_toss);
                    }
                }
            }
            if Rc::strong_count(&self.snapshot_counter) < most * 3 / 4 {
                break;
            }
        }
    }

    /// Chooses among the main layers, or among those of changes that are not `is_ignored` in their level.
    pub fn choose_layer(&self, is_main: bool, is_ignored: impl Fn(usize, &Change) -> bool) -> Option<usize> {
        let mut best = (f32::INFINITY, None);
        for (index, layer) in self.layers.iter().enumerate().filter(|(_, layer)| layer.change.is_none() == is_main) {
            // An owner with eight times the layers gets twice the tries.
            let owner = layer.change.map(|change| change.owner);
            let owner_tries = 10.0 + self.tries_of_owner.get(&owner).unwrap_or(&0.0);
            // The more has changed, the further on it is, as a rule.
            let cost = owner_tries * owner_tries * (2.0 + layer.tries) / (layer.depth * layer.depth);
            if cost <= best.0 && !layer.change.is_some_and(|change| is_ignored(layer.level, &change)) {
                best = (cost, Some(index));
            }
        }
        best.1
    }

    /// The cheapest way to each foothold of the first level, and to each lasting change there.
    pub fn landmarks(&self) -> Vec<Rc<Snapshot>> {
        let mut landmarks = Vec::new();
        for layer in self.layers.iter().filter(|layer| layer.level == 0 && layer.change.is_none_or(|it| !it.is_a_count))
        {
            let footholds = layer.cells.iter().filter(|cell| cell.position.is_steady());
            let snapshots = footholds.filter_map(|cell| cell.cheapest.clone());
            match layer.change {
                None => landmarks.extend(snapshots),
                Some(_) => landmarks.extend(snapshots.min_by_key(|snapshot| snapshot.path.cost)),
            }
        }
        landmarks.sort_by_key(|snapshot| snapshot.path.cost);
        landmarks
    }

    /// One of the latest worlds of that layer.
    pub fn recent_world(&self, layer: usize) -> Option<&World> {
        self.layers[layer].cells.iter().rev().find_map(|cell| Some(&cell.cheapest.as_ref()?.world))
    }

    /// A world of that layer to go on from, and how often its cell has been chosen.
    pub fn choose(&mut self, layer: usize, preference: Preference, random: &mut Random) -> Option<(Rc<Snapshot>, f32)> {
        self.current = layer;
        let layer = &mut self.layers[layer];
        layer.tries += 1.0;
        *self.tries_of_owner.entry(layer.change.map(|change| change.owner)).or_default() += 1.0;
        let index = layer.best_cell(preference)?;
        self.current_cell = index;
        let cell = &mut layer.cells[index];
        cell.tries += 1.0;
        let alternative = cell.alternative.clone().filter(|_| random.decimal() < 0.4);
        cell.wants_alternative |= alternative.is_some() || cell.alternative.is_none();
        Some((alternative.or_else(|| cell.cheapest.clone())?, cell.tries))
    }
}

impl Layer {
    /// Keeps the world that `save` gives if it is of use here.
    fn offer(&mut self, visit: &Visit, is_a_base: bool, save: impl FnOnce() -> Rc<Snapshot>) {
        let index = *self.cell_indices.entry(visit.cell).or_insert(self.cells.len());
        if index == self.cells.len() {
            self.cells.push(Cell { position: visit.position, distance: visit.distance, is_a_base, ..Cell::default() });
        }
        let cell = &mut self.cells[index];
        if cell.cheapest.as_ref().is_none_or(|old| visit.path.cost < old.path.cost) {
            cell.cheapest = Some(save());
        } else if std::mem::take(&mut cell.wants_alternative) {
            cell.alternative = Some(save());
        }
    }

    /// A cell that suits `preference` and has been tried little. Effort falls off with
    /// the square of how far a cell is behind the best, so that none is ever given up.
    fn best_cell(&self, preference: Preference) -> Option<usize> {
        let distance_of = |cell: &Cell| match preference {
            Preference::NearGoal => cell.distance as f32,
            // The ground right under a thing is seldom the way to it.
            Preference::Near(thing) => {
                (cell.position.distance_to(thing) + 3 * (cell.position.y - thing.y).max(0)) as f32
            }
            Preference::Any => 0.0,
        };
        let least = self.cells.iter().filter(|cell| cell.is_a_base).map(distance_of).fold(f32::INFINITY, f32::min);
        let mut best = (f32::INFINITY, None);
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.cheapest.is_some()) {
            let behind = (distance_of(cell) - least).max(0.0) / FALL_OFF;
            let air_cost = if cell.is_a_base { 1.0 } else { AIR_COST };
            let cost = (1.0 + cell.tries) * (1.0 + behind) * (1.0 + behind) * air_cost;
            if cost <= best.0 {
                best = (cost, Some(index));
            }
        }
        best.1
    }
}
