//! A level, whichever format it came from.

use std::rc::Rc;

use super::scenery::Scenery;
use crate::physics::Terrain;

/// The most entities that can be alive at once.
pub const MAX_ENTITIES: usize = 50_000;

/// The kind that `P`, the camera and the tuning tools default to.
pub const PLAYER: &str = "player";

#[derive(Debug, Default)]
pub struct Level {
    pub terrain: Rc<Terrain>,
    /// In the order of their ids.
    pub placements: Vec<Placement>,
    pub scenery: Scenery,
    /// Where the map's own (0, 0) is. Only an infinite map moves it, to keep every position positive.
    pub origin: (i32, i32),
}

impl Level {
    /// Whether the two differ in nothing but looks.
    pub fn plays_like(&self, other: &Level) -> bool {
        self.terrain == other.terrain && self.placements == other.placements
    }
}

/// An entity as a level places it.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub kind: Rc<str>,
    /// Its foot.
    pub x: i32,
    pub y: i32,
    /// Its starting width and height, if the level gives them.
    pub size: Option<(i32, i32)>,
    pub props: Rc<[(String, Prop)]>,
}

/// A value that a level gives to `prop()`.
#[derive(Clone, Debug, PartialEq)]
pub enum Prop {
    Nothing,
    Bool(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Prop>),
    Map(Vec<(String, Prop)>),
    /// An index into the level's placements.
    Entity(usize),
}
