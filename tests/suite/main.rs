//! Every test that needs no display, in one binary so that it links once.

mod awkward_files;
mod camera;
mod carrying;
mod commands;
mod docs;
mod entities;
mod growth;
mod hooks;
mod install;
mod layers;
mod levels;
mod limits;
mod messages;
mod mistakes;
mod moves;
mod parsers;
mod player;
mod recipes;
mod reference;
mod released;
mod reloading;
#[path = "../../src/sample.rs"]
mod sample;
mod saving;
mod soak;
mod solving;
mod sprites;
mod support;
mod tiled;
mod time_travel;
mod timing;
mod tuning;
mod values;
mod whole_game;
