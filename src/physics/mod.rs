//! Terrain, bodies and whole-pixel movement. Knows nothing of scripts, files or the window.
//!
//! A move means: step one pixel at a time, and stop before the first step that is blocked.
//! `movement` does just that, except that it skips stretches which are provably empty.

mod bitboard;
mod builder;
mod convoy;
mod geometry;
mod grid;
mod mask;
mod movement;
mod sensors;
mod space;
mod terrain;

pub use builder::{Material, TerrainBuilder};
pub use geometry::{Rect, Shape};
pub use movement::Moved;
pub use space::{Body, BodyType, Crush, Slot, Space};
pub use terrain::{Contact, Terrain};

/// The longest side of a level, in pixels.
pub const MAX_LEVEL_SIDE: i32 = 65_536;
/// The longest side of a body, in pixels.
pub const MAX_BODY_SIDE: i32 = 4_096;
/// The largest position, distance or speed, in pixels. Sums of a few still fit an `i32`.
pub const MAX_DISTANCE: i32 = 100_000_000;
