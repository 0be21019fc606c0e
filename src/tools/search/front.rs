//! One exploration of a level: a saved world for each cell that it has got to, and which to go on from.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::controls::Keys;
use crate::world::{Random, World};

pub fn knob(name: &str, default: f64) -> f64 {
    thread_local! { static K: std::cell::RefCell<FxHashMap<String, f64>> = Default::default(); }
    K.with_borrow_mut(|k| match k.get(name) { Some(v) => *v, None => { let v = std::env::var(name).ok().map_or(default, |v| v.parse().unwrap()); k.insert(name.into(), v); v } })
}

/// The keys that lead to a world: those of an earlier path, and then some more, each with its count of ticks.
#[derive(Default)]
pub struct Path {
    pub before: Option<Rc<Path>>,
    pub stretches: Vec<(Keys, u32)>,
}

impl Path {
    pub fn keys(&self) -> Vec<Keys> {
        let mut keys = Vec::new();
        for path in std::iter::successors(Some(self), |path| path.before.as_deref()) {
            for &(held, ticks) in path.stretches.iter().rev() {
                keys.extend(std::iter::repeat_n(held, ticks as usize));
            }
        }
        keys.reverse();
        keys
    }
}

/// A world to go on from.
pub struct Node {
    pub world: World,
    pub path: Rc<Path>,
    /// Of its path.
    pub cost: u64,
    /// From 0 to 1. When memory is short, those with the least are dropped.
    pub luck: f64,
    /// Its clones count the nodes that exist.
    pub _counter: Rc<()>,
}

/// What a front needs to know of a world.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// A hash of the player's tile.
    pub place: u64,
    /// A hash of that, the player's state and motion, and the platforms near by.
    pub cell: u64,
    pub is_steady: bool,
    /// From the goal, in pixels, give or take a constant.
    pub distance: i32,
    pub cost: u64,
}

struct Cell {
    /// An index into [`Front::tries_at_place`].
    place: usize,
    is_steady: bool,
    distance: i32,
    tries: f32,
    cheapest: Option<Rc<Node>>,
    /// A later visitor, which gives way to another once it has been tried. So a cell where
    /// the search is stuck comes to be tried from every pixel, at every speed and time.
    visitor: Option<Rc<Node>>,
    wants_visitor: bool,
}

#[derive(Default)]
pub struct Front {
    cells: Vec<Cell>,
    cell_indices: FxHashMap<u64, usize>,
    place_indices: FxHashMap<u64, usize>,
    tries_at_place: Vec<f32>,
}

impl Front {
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Keeps the world that `node` gives if it is of use here.
    pub fn offer(&mut self, sighting: Sighting, node: &mut impl FnMut() -> Rc<Node>) {
        let Sighting { place, cell, is_steady, distance, cost } = sighting;
        let index = *self.cell_indices.entry(cell).or_insert(self.cells.len());
        if index == self.cells.len() {
            let place = *self.place_indices.entry(place).or_insert(self.tries_at_place.len());
            self.tries_at_place.resize(self.place_indices.len(), 0.0);
            let cell =
                Cell { place, is_steady, distance, tries: 0.0, cheapest: None, visitor: None, wants_visitor: false };
            self.cells.push(cell);
        }
        let cell = &mut self.cells[index];
        if cell.cheapest.as_ref().is_none_or(|old| cost < old.cost) {
            cell.cheapest = Some(node());
        } else if std::mem::take(&mut cell.wants_visitor) {
            cell.visitor = Some(node());
        }
    }

    /// A cell that has been tried little, and is either near the goal or newly found, and one of its worlds.
    /// Effort falls off with a power of the distance, so that no cell is ever given up.
    pub fn choose(&mut self, random: &mut Random) -> Option<(usize, Rc<Node>)> {
        let is_by_distance = random.decimal() < knob("BYD", 0.7);
        let is_even = random.decimal() < knob("EVEN", 0.15);
        let nearest = self.cells.iter().filter(|cell| cell.is_steady).map(|cell| cell.distance).min().unwrap_or(0);
        let (air, share, near, power) = (knob("AIR", 12.0) as f32, knob("SHARE", 0.3) as f32, knob("NEAR", 48.0) as f32, knob("POW", 2.0) as f32);
        let mut best = (f32::INFINITY, None);
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.cheapest.is_some()) {
            let behind = match is_by_distance {
_ if is_even => 0.0,
                true => (cell.distance as f32 - nearest as f32).max(0.0) / near,
                false => (self.tries_at_place.len() - cell.place) as f32 / 16.0,
            };
            let tries = 1.0 + cell.tries + share * self.tries_at_place[cell.place];
            let cost = tries * (1.0 + behind).powf(power) * if cell.is_steady { 1.0 } else { air };
            if cost <= best.0 {
                best = (cost, Some(index));
            }
        }
        let index = best.1?;
        self.count_try(index);
        let cell = &mut self.cells[index];
        let visitor = cell.visitor.clone().filter(|_| random.decimal() < knob("VIS", 0.4));
        cell.wants_visitor |= visitor.is_some() || cell.visitor.is_none();
        Some((index, visitor.or_else(|| cell.cheapest.clone())?))
    }

    pub fn tries_at(&self, index: usize) -> f32 {
        self.tries_at_place[self.cells[index].place]
    }

    pub fn count_try(&mut self, index: usize) {
        let cell = &mut self.cells[index];
        cell.tries += 1.0;
        self.tries_at_place[cell.place] += 1.0;
    }

    /// Frees the worlds that are `unwanted`, given whether their cell is steady. A later visit fills the cell again.
    pub fn drop_nodes(&mut self, unwanted: impl Fn(&Node, bool) -> bool) {
        for cell in &mut self.cells {
            cell.cheapest.take_if(|node| unwanted(node, cell.is_steady));
            cell.visitor.take_if(|node| unwanted(node, false));
        }
    }
}
