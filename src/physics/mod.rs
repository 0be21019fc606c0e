//! Terrain, bodies and whole-pixel movement. Knows nothing of scripts, files or the window.
//!
//! A move means: step one pixel at a time, and stop before the first step that is blocked.
//! `movement` does just that, except that it skips stretches which are provably empty.

mod bitboard;
mod body;
mod builder;
mod convoy;
mod corners;
mod geometry;
mod grid;
mod limits;
mod lineup;
mod mask;
mod movement;
mod platforms;
mod search;
mod sensors;
mod space;
mod stairs;
mod steep;
mod terrain;

pub use body::{Body, BodyType, Slot};
pub use builder::{Material, TerrainBuilder};
pub use geometry::{Rect, Shape};
pub use limits::{MAX_BODY_SIDE, MAX_DISTANCE, MAX_LEVEL_SIDE};
pub use movement::Moved;
pub use space::{Crush, Space};
pub use terrain::{Contact, Terrain};
