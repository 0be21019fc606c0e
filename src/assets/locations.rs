//! Where in its files a level's parts are written, for the tools to show. It has no bearing on how the level plays.

use std::fmt;
use std::rc::Rc;

use super::context::LEVELS;

/// Where a placement is written, and where each of its properties is.
pub type Locations = (Location, Rc<[Location]>);

/// A place in a file. Lines and columns count from 1, as in a text editor, and tiles from 0, as in Tiled.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) path: Rc<str>,
    pub(super) spot: Spot,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Spot {
    /// The setting `place_player`.
    Setting,
    Line(usize),
    Character {
        line: usize,
        column: usize,
    },
    Tile(i32, i32),
    Object {
        id: u32,
        line: usize,
    },
}

/// A placement, as the editor finds it in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The column and row of a text level, from 0.
    Tile(i32, i32),
    /// By its id.
    Object(u32),
}

impl Location {
    /// Its path and line, if it is a property's.
    pub fn line(&self) -> Option<(&str, usize)> {
        if let Spot::Line(line) = self.spot { Some((&self.path, line)) } else { None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let file = self.path.strip_prefix(LEVELS).unwrap_or(&self.path);
        match self.spot {
            Spot::Setting => write!(formatter, "game.rhai, place_player"),
            Spot::Line(line) => write!(formatter, "{file}:{line}"),
            Spot::Character { line, column } => write!(formatter, "{file}, line {line}, column {column}"),
            Spot::Tile(x, y) => write!(formatter, "{file}, tile {x}, {y}"),
            Spot::Object { id, line } => write!(formatter, "{file}, object {id}, line {line}"),
        }
    }
}
