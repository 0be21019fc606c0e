//! Turns level files into terrain, placed entities and scenery, and pictures into sprites.

mod aseprite;
mod context;
mod level;
mod levels;
mod locations;
mod picture;
mod sprites;
mod text;
mod tiled;

pub use context::Vocabulary;
pub use level::{Level, MAX_ENTITIES, PLAYER, Piece, Placement, Prop, Scenery};
pub use levels::Levels;
pub use picture::{Frame, Picture, Sprite};
pub use sprites::Sprites;
pub use text::{TILE, parse_text_level};
pub use tiled::replace_paths;
