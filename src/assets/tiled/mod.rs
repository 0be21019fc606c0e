//! Tiled maps. `xml` or `json` makes a tree of `element`s, `parse` makes the `model` of that, and
//! `builder` makes a level of the model. `read` runs them in turn.

mod advice;
mod builder;
mod contour;
mod element;
mod entities;
mod hairlines;
mod json;
mod model;
mod parse;
mod props;
mod read;
mod terrain;
mod tile;
mod tile_data;
mod xml;

pub use read::{MapRefusal, is_rules_list, ldtk_error, read_map};
