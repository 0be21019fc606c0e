//! Turns level files into terrain, placed entities and scenery, and pictures into sprites and fonts.

mod aseprite;
mod atlas;
mod context;
pub mod font;
mod legend;
mod level;
mod levels;
mod locations;
mod numbering;
mod picture;
mod sprites;
mod text;
mod tiled;

pub use context::{MapNames, Vocabulary, is_same_word};
pub use legend::{LegendEntry, TERRAIN, parse_legend_line};
pub use level::{Level, MAX_ENTITIES, PLAYER, Placement, Prop, Scenery};
pub use levels::Levels;
pub use locations::Target;
pub use picture::{Frame, Picture, Sprite};
pub use sprites::{Sheet, Sprites};
pub use text::{Sections, TILE, fingerprint_of, parse_text_level};
pub use tiled::{WrittenObject, find_rule_maps, replace_paths};
