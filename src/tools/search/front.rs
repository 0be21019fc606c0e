//! One exploration of a level: a saved world for each cell that it has got to, and which to go on from.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::controls::Keys;
use super::route::Spot;
use crate::world::{Random, World};

/// A cell this many pixels behind the best gets a quarter of its tries.
const FALL_OFF: f32 = 48.0;
/// A foothold gets this many times the tries of a cell in mid-air.
const AIR_COST: f32 = 12.0;
/// What a try counts for in the other cells of its place, so that many cells get little more than one.
const SHARED_TRY: f32 = 0.3;

/// The keys that lead to a world: those of an earlier path, and then some more, each with its count of ticks.
#[derive(Clone, Default)]
pub struct Path {
    pub before: Option<Rc<Path>>,
    pub stretches: Vec<(Keys, u32)>,
    /// Of all of it.
    pub cost: u64,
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
    /// A random number from 0 to 1, so that when memory is short all the cells that share it drop it together.
    pub luck: f64,
    /// Never read: the archive counts the nodes by this `Rc`'s strong count.
    pub _counter: Rc<()>,
}

/// What a front needs to know of a world.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// A hash of the player's tile.
    pub place: u64,
    /// A hash of that, the player's state and motion, and the platforms near by.
    pub cell: u64,
    pub spot: Spot,
    /// From the goal, in pixels, give or take a constant.
    pub distance: i32,
    pub cost: u64,
}

/// Which cells to favour.
#[derive(Clone, Copy)]
pub enum Aim {
    Goal,
    Point(i32, i32),
    /// Those found last, which leads on where the way turns from the goal.
    Newest,
    Anywhere,
}

struct Cell {
    /// An index into [`Front::tries_at_place`].
    place: usize,
    spot: Spot,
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
        let Sighting { place, cell, spot, distance, cost } = sighting;
        let index = *self.cell_indices.entry(cell).or_insert(self.cells.len());
        if index == self.cells.len() {
            let place = *self.place_indices.entry(place).or_insert(self.tries_at_place.len());
            self.tries_at_place.resize(self.place_indices.len(), 0.0);
            let cell = Cell { place, spot, distance, tries: 0.0, cheapest: None, visitor: None, wants_visitor: false };
            self.cells.push(cell);
        }
        let cell = &mut self.cells[index];
        if cell.cheapest.as_ref().is_none_or(|old| cost < old.path.cost) {
            cell.cheapest = Some(node());
        } else if std::mem::take(&mut cell.wants_visitor) {
            cell.visitor = Some(node());
        }
    }

    pub fn newest_node(&self) -> Option<Rc<Node>> {
        self.cells.iter().rev().find_map(|cell| cell.cheapest.clone())
    }

    /// A cell that suits `aim` and has been tried little, and one of its worlds. Effort falls off with
    /// the square of how far a cell is behind the best, so that none is ever given up.
    pub fn choose(&mut self, aim: Aim, random: &mut Random) -> Option<(usize, Rc<Node>)> {
        let distance_of = |cell: &Cell| match aim {
            Aim::Goal => cell.distance as f32,
            Aim::Point(x, y) => ((cell.spot.x - x).abs() + (cell.spot.y - y).abs()) as f32,
            Aim::Newest => -3.0 * cell.place as f32,
            Aim::Anywhere => 0.0,
        };
        let footholds = self.cells.iter().filter(|cell| cell.spot.is_steady);
        let least = footholds.map(distance_of).fold(f32::INFINITY, f32::min);
        let mut best = (f32::INFINITY, None);
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.cheapest.is_some()) {
            let behind = (distance_of(cell) - least).max(0.0) / FALL_OFF;
            let tries = 1.0 + cell.tries + SHARED_TRY * self.tries_at_place[cell.place];
            let cost = tries * (1.0 + behind) * (1.0 + behind) * if cell.spot.is_steady { 1.0 } else { AIR_COST };
            if cost <= best.0 {
                best = (cost, Some(index));
            }
        }
        let index = best.1?;
        self.count_try(index);
        let cell = &mut self.cells[index];
        let visitor = cell.visitor.clone().filter(|_| random.decimal() < 0.4);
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
            cell.cheapest.take_if(|node| unwanted(node, cell.spot.is_steady));
            cell.visitor.take_if(|node| unwanted(node, false));
        }
    }
}
