//! Turns level files into terrain, placed entities and scenery, and pictures into sprites and fonts.

mod aseprite;
mod context;
pub mod font;
mod level;
mod levels;
mod locations;
mod picture;
mod sprites;
mod text;
mod tiled;

pub use context::Vocabulary;
pub use level::{Level, MAX_ENTITIES, PLAYER, Placement, Prop, Scenery};
pub use levels::Levels;
pub use picture::{Frame, Picture, Sprite};
pub use sprites::{Sheet, Sprites};
pub use text::{TILE, parse_text_level};
pub use tiled::replace_paths;
