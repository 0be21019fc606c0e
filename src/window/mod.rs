//! The window: keys in, pixels and sound out. It holds none of the game's rules.

mod app;
mod canvas;
mod ground;
mod keyboard;
mod launch;
mod overlays;
mod scene;
mod viewport;

pub use launch::play;
