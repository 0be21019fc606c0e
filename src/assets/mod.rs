//! Turns level files into terrain, placed entities and scenery, and pictures into sprites.

mod aseprite;
mod catalogue;
mod legend;
mod level;
mod level_files;
mod picture;
mod scenery;
mod sprite;
mod sprites;
mod text;
mod tiled;
mod versions;
mod vocabulary;

pub use catalogue::Levels;
pub use level::{Level, MAX_ENTITIES, PLAYER, Placement, Prop};
pub use picture::Picture;
pub use scenery::{Piece, Scenery};
pub use sprite::{Frame, Sprite};
pub use sprites::Sprites;
pub use text::{TILE, parse_text_level};
pub use vocabulary::Vocabulary;
