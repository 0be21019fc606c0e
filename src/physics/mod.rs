//! Terrain, bodies and whole-pixel movement. Knows nothing of scripts, files or the window. Start at `movement`.

mod bitboard;
mod builder;
mod carrying;
mod geometry;
mod grid;
mod mask;
mod movement;
mod platforms;
mod queries;
mod sensors;
mod space;
mod terrain;

pub use builder::{Material, TerrainBuilder};
pub use geometry::{MAX_BODY_SIDE, MAX_DISTANCE, MAX_LEVEL_SIDE, Rect, Shape};
pub use movement::Moved;
pub use space::{Body, BodyType, Crush, Slot, Space};
pub use terrain::{Contact, Terrain};
