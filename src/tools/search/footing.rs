//! Stretches of ground that can be walked along, and the passages between them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::route::{Position, Support, is_part_of_a_floor};
use crate::world::World;

/// How far a foot may be from the ground that bears the body, in pixels: beyond a ledge, and above a slope.
const OVERHANG: i32 = 16;
const CLEARANCE: i32 = 6;
/// A platform that is further than this from where it was, in pixels, makes another passage.
const PLATFORM_LEEWAY: i32 = 24;

#[derive(Clone, PartialEq)]
pub enum Footing {
    /// The entity with that id.
    Platform(u32),
    /// None, as where a level ends in mid-jump.
    Air,
    /// The terrain's surface, from the column `left` on.
    Ground { left: i32, heights: Rc<[i32]> },
}

impl Footing {
    pub fn under(position: Position, world: &World) -> Footing {
        match position.support {
            Support::Platform(id) => return Footing::Platform(id),
            Support::Nothing | Support::Hanging => return Footing::Air,
            Support::Terrain => {}
        }
        let floor = world.order().iter().filter(|&&slot| is_part_of_a_floor(world, slot));
        let rects = floor.map(|&slot| world.space.body(slot).rect());
        let tops: FxHashSet<_> = rects.flat_map(|rect| (rect.left..=rect.right).map(move |x| (x, rect.top))).collect();
        let terrain = world.terrain();
        let surface_near = |x: i32, y: i32, reach: i32| {
            let is_surface =
                |&y: &i32| (terrain.at(x, y).any() || tops.contains(&(x, y))) && !terrain.at(x, y - 1).is_solid();
            outward_from(y, reach).find(is_surface).filter(|_| (0..terrain.width()).contains(&x))
        };
        let beneath = outward_from(position.x, OVERHANG).find_map(|x| Some((x, surface_near(x, position.y, 2)?)));
        let (x, y) = beneath.unwrap_or(position.foot());
        let follow = |dir: i32| {
            let next = |&(x, y): &(i32, i32)| Some((x + dir, surface_near(x + dir, y, 2)?));
            std::iter::successors(Some((x, y)), next).map(|(_, y)| y).collect::<Vec<_>>()
        };
        let (leftward, rightward) = (follow(-1), follow(1));
        let left = x + 1 - leftward.len() as i32;
        Footing::Ground { left, heights: leftward.into_iter().rev().chain(rightward.into_iter().skip(1)).collect() }
    }

    /// Its first and last columns, if it is terrain.
    pub fn ends(&self) -> Option<(i32, i32)> {
        match self {
            Footing::Platform(_) | Footing::Air => None,
            Footing::Ground { left, heights } => Some((*left, left + heights.len() as i32 - 1)),
        }
    }

    /// The column of its middle in that world, if it is a platform.
    pub fn middle_in(&self, world: &World) -> Option<i32> {
        let slot = world.order().iter().find(|&&slot| *self == Footing::Platform(world.entity(slot).id))?;
        Some(world.space.body(*slot).shape.x)
    }

    pub fn bears(&self, position: Position) -> bool {
        match self {
            Footing::Platform(id) => position.support == Support::Platform(*id),
            Footing::Air => !position.is_on_ground(),
            Footing::Ground { left, heights } => {
                let column = (position.x - left).clamp(0, heights.len() as i32 - 1);
                let is_near = (position.x - left - column).abs() < OVERHANG;
                let is_level = (position.y - heights[column as usize]).abs() <= CLEARANCE;
                position.support == Support::Terrain && is_near && is_level
            }
        }
    }
}

/// `middle`, and then the numbers on each side of it in turn.
fn outward_from(middle: i32, reach: i32) -> impl Iterator<Item = i32> {
    (0..=reach).flat_map(move |distance| [middle + distance, middle - distance])
}

/// A way from one footing to another, or past something on one.
#[derive(Clone)]
pub struct Passage {
    pub from: Footing,
    pub to: Footing,
    /// -1 or 1.
    pub dir: i32,
    /// The column half-way along it; or, as a platform may be moved, where that is stood on.
    pub column: i32,
    pub is_flown: bool,
}

impl Passage {
    pub fn between(from: Position, to: Position, is_flown: bool, world: &World) -> Passage {
        let (dir, column) = (if to.x < from.x { -1 } else { 1 }, column_of(from, to));
        Passage { from: Footing::under(from, world), to: Footing::under(to, world), dir, column, is_flown }
    }

    /// Whether a player takes it who stands at `from`, and next stands at `to`.
    pub fn is_taken(&self, from: Position, to: Position, is_flown: bool) -> bool {
        self.from.bears(from)
            && self.to.bears(to)
            && if self.involves_a_platform() {
                (column_of(from, to) - self.column).abs() <= PLATFORM_LEEWAY
            } else {
                let passes = (self.column - from.x) * self.dir > 0 && (to.x - self.column) * self.dir >= 0;
                self.from != self.to || is_flown == self.is_flown && passes
            }
    }

    pub fn is_like(&self, other: &Passage) -> bool {
        let is_anywhere = self.from != self.to && !self.involves_a_platform();
        let is_near = (self.column - other.column).abs() <= PLATFORM_LEEWAY;
        self.from == other.from && self.to == other.to && (is_anywhere || is_near)
    }

    pub fn involves_a_platform(&self) -> bool {
        matches!(self.from, Footing::Platform(_)) || matches!(self.to, Footing::Platform(_))
    }
}

fn column_of(from: Position, to: Position) -> i32 {
    let on_a_platform = [from, to].into_iter().find(|position| matches!(position.support, Support::Platform(_)));
    on_a_platform.map_or(from.x.midpoint(to.x), |position| position.x)
}
