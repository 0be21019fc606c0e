//! The window: keys in, pixels and sound out. It holds none of the game's rules.

#[cfg(not(target_family = "wasm"))]
mod app;
mod atlas;
mod canvas;
pub mod exported;
mod ground;
mod keyboard;
#[cfg(not(target_family = "wasm"))]
mod overlays;
mod scene;
mod viewport;

#[cfg(not(target_family = "wasm"))]
pub use app::play;
