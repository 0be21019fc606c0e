//! Keys for each tick, and where they take the player.

use rpds::List;

use super::controls::{Controls, Keys};
use crate::assets::TILE;
use crate::content::Content;
use crate::sim::InputLog;
use crate::world::World;

/// A press makes a route as much worse as this many more ticks do.
const TICKS_FOR_A_PRESS: u64 = 8;

/// Where the player's foot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub x: i32,
    pub y: i32,
    /// It stands, or hangs as on a ladder.
    pub is_steady: bool,
}

impl Position {
    pub fn of_player(world: &World) -> Option<Position> {
        let slot = world.player()?;
        let body = world.space.body(slot);
        let hangs = !body.ghost && world.entity(slot).velocity == [0.0; 2] && body.previous.0 == body.shape.x;
        Some(Position { x: body.shape.x, y: body.shape.y, is_steady: hangs || world.space.on_ground(slot) })
    }

    pub fn tile(self) -> (i32, i32) {
        (self.x.div_euclid(TILE), (self.y - 1).div_euclid(TILE))
    }

    /// In pixels, along the axis where it is more.
    pub fn distance_to(self, other: Position) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub keys: Vec<Keys>,
    /// Before each tick. While there is no player, it is where the player last was.
    pub positions: Vec<Position>,
    /// The level that it ends in.
    pub last_level: String,
}

/// The keys that lead to a world. Paths with the same beginning share it, so a copy is cheap.
#[derive(Clone, Default)]
pub struct Path {
    /// Keys, and for how many ticks they are held. The latest come first.
    stretches: List<(Keys, usize)>,
    pub cost: u64,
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

    pub fn keys(&self) -> Vec<Keys> {
        self.stretches.reverse().iter().flat_map(|&(keys, ticks)| std::iter::repeat_n(keys, ticks)).collect()
    }
}

pub fn input_log(keys: &[Keys], content: &Content) -> InputLog {
    let (mut log, mut controls) = (InputLog::default(), Controls::new(content));
    for &held in keys {
        log.push(controls.input(held), 1);
    }
    log
}

/// What one more tick adds to the cost of a route. Of two routes, the cheaper is the better to watch.
fn cost_of_tick(before: Keys, now: Keys) -> u64 {
    1 + TICKS_FOR_A_PRESS * u64::from((now & !before).count_ones())
}

pub fn cost_of(keys: &[Keys]) -> u64 {
    let before = std::iter::once(&0).chain(keys);
    before.zip(keys).map(|(&before, &now)| cost_of_tick(before, now)).sum()
}
