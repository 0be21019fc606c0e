//! The window: keys in, pixels and sound out. It holds none of the game's rules.

#[cfg(not(target_family = "wasm"))]
mod app;
mod atlas;
mod canvas;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod exported;
mod ground;
#[cfg(not(target_family = "wasm"))]
mod keyboard;
#[cfg(not(target_family = "wasm"))]
mod overlays;
mod scene;

#[cfg(not(target_family = "wasm"))]
pub use {app::play, overlays::framing::Framing};
