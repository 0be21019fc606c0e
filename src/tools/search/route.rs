//! Keys for each tick, and where they take the player.

use std::rc::Rc;

use rpds::List;

use super::changes::Change;
use super::controls::Keys;
use crate::physics::{Rect, Slot};
use crate::world::World;

/// A press makes a route as much worse as this many more ticks do.
const TICKS_FOR_A_PRESS: u64 = 8;

/// In ticks.
pub const LONGEST_PAUSE_IN_FLIGHT: usize = 20;

/// What holds the player up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Support {
    #[default]
    Nothing,
    /// It is still in mid-air, as on a ladder.
    Hanging,
    Terrain,
    /// The entity with that id.
    Platform(u32),
}

/// Where the player's foot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub x: i32,
    pub y: i32,
    pub support: Support,
}

/// The top left corner of a square of a level.
pub type Tile = (i32, i32);

impl Position {
    pub fn of_player(world: &World) -> Option<Position> {
        let slot = world.player()?;
        let body = world.space.body(slot);
        // A foot that rises through a one-way is level with it for a tick.
        let is_rising = body.shape.y < body.previous.1 && world.entity(slot).velocity[1] < 0.0;
        let support = if world.space.on_ground(slot) && !is_rising {
            let carrier = world.space.carrier(slot).filter(|&platform| !is_part_of_a_floor(world, platform));
            carrier.map_or(Support::Terrain, |platform| Support::Platform(world.entity(platform).id))
        } else if !body.ghost && world.entity(slot).velocity == [0.0; 2] && body.previous.0 == body.shape.x {
            Support::Hanging
        } else {
            Support::Nothing
        };
        Some(Position { x: body.shape.x, y: body.shape.y, support })
    }

    /// A player that has only hung for a moment is in a dash or at the top of a jump, and has no foothold.
    pub fn after_hanging(self, ticks: usize) -> Position {
        let is_brief = self.support == Support::Hanging && ticks <= LONGEST_PAUSE_IN_FLIGHT;
        Position { support: if is_brief { Support::Nothing } else { self.support }, ..self }
    }

    pub fn is_steady(self) -> bool {
        self.support != Support::Nothing
    }

    pub fn is_on_ground(self) -> bool {
        matches!(self.support, Support::Terrain | Support::Platform(_))
    }

    pub fn foot(self) -> (i32, i32) {
        (self.x, self.y)
    }

    pub fn tile(self, side: i32) -> Tile {
        (self.x.div_euclid(side) * side, (self.y - 1).div_euclid(side) * side)
    }

    /// Whether it got here from `before` by other means than moving, as after a death.
    pub fn is_teleported_from(self, before: Position) -> bool {
        is_teleport(before.foot(), self.foot())
    }

    /// In pixels, along the axis where it is more.
    pub fn distance_to(self, other: Position) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

/// Whether it is one of a row of platforms that stay where they were placed, such as belts. Those count as terrain.
pub fn is_part_of_a_floor(world: &World, slot: Slot) -> bool {
    let (body, placed) = (world.space.body(slot), world.entity(slot).birth.shape);
    let Rect { left, right, top, .. } = body.rect();
    let is_a_platform = |x: i32| world.space.ground_at(x, top) && !world.terrain().at(x, top).any();
    body.is_platform()
        && (body.shape.x, body.shape.y) == (placed.x, placed.y)
        && [left - 1, right + 1].into_iter().any(is_a_platform)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub keys: Vec<Keys>,
    /// Before each tick. While there is no player, it is where the player last was.
    pub positions: Vec<Position>,
    /// The level that it ends in.
    pub last_level: String,
}

impl Route {
    pub fn has_a_teleport(&self) -> bool {
        self.positions.array_windows().any(|[before, after]| after.is_teleported_from(*before))
    }
}

/// The keys that lead to a world. Paths with the same beginning share it, so a copy is cheap.
#[derive(Clone, Default)]
pub struct Path {
    /// Keys, and for how many ticks they are held. The latest come first.
    stretches: List<(Keys, usize)>,
    pub cost: u64,
    /// The footholds along it, the latest first.
    pub footholds: List<Foothold>,
    /// The tick of the search's guide that it has followed that to.
    pub guided_to: usize,
    /// In ticks.
    pub hanging_for: usize,
}

/// Somewhere that the player stood, and what had changed by then.
#[derive(Clone, PartialEq)]
pub struct Foothold {
    pub tile: Tile,
    /// From the goal, in pixels, give or take a constant.
    pub distance: i32,
    pub changes: Rc<[Change]>,
}

impl Path {
    /// Adds a tick of `keys`, after one in which those `before` were held.
    pub fn push(&mut self, before: Keys, keys: Keys) {
        self.cost += cost_of_tick(before, keys);
        let ticks = self.stretches.first().filter(|(held, _)| *held == keys).map_or(0, |(_, ticks)| *ticks);
        if ticks > 0 {
            self.stretches.drop_first_mut();
        }
        self.stretches.push_front_mut((keys, ticks + 1));
    }

    pub fn stand_at(&mut self, foothold: Foothold) {
        if self.footholds.first() != Some(&foothold) {
            self.footholds.push_front_mut(foothold);
        }
    }

    pub fn keys(&self) -> Vec<Keys> {
        self.stretches.reverse().iter().flat_map(|&(keys, ticks)| std::iter::repeat_n(keys, ticks)).collect()
    }
}

/// What one more tick adds to the cost of a route. Of two routes, the cheaper is the better to watch.
fn cost_of_tick(before: Keys, now: Keys) -> u64 {
    1 + TICKS_FOR_A_PRESS * u64::from((now & !before).count_ones())
}

pub fn cost_of(keys: &[Keys]) -> u64 {
    let before = std::iter::once(&0).chain(keys);
    before.zip(keys).map(|(&before, &now)| cost_of_tick(before, now)).sum()
}

/// Whether a foot has moved too far in one tick to have got there by moving.
pub fn is_teleport(from: (i32, i32), to: (i32, i32)) -> bool {
    const LONGEST_STRIDE: i32 = 32;
    (to.0 - from.0).abs().max((to.1 - from.1).abs()) > LONGEST_STRIDE
}
