//! A small platformer whose Rhai scripts reload as you play.
//!
//! The modules are layers, and each imports only from those before it. docs/architecture.md is the map.
//!
//! The product is the `pixelstep` command. The library has no public API.

#![doc(hidden)]
// The web player has no tools, and so leaves much of the engine unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// The engine, which needs no platform.
pub mod physics;

mod files;

pub mod assets;

pub mod world;

pub mod script;

mod lint;

pub mod content;

pub mod sim;

// Around it.
#[cfg(not(target_family = "wasm"))]
pub mod platform;
#[cfg(target_family = "wasm")]
#[path = "platform/web/mod.rs"]
mod platform;

#[cfg(not(target_family = "wasm"))]
pub mod tools;

mod window;

#[cfg(not(target_family = "wasm"))]
mod cli;

/// For this crate's own binary, when it is built as the web player.
#[cfg(target_family = "wasm")]
pub use window::exported::play_in_page;

/// For this crate's own binary, tests and benchmarks. It is not API, and may change in any release.
#[cfg(not(target_family = "wasm"))]
pub mod internals {
    pub use crate::cli::export::run_exported;
    pub use crate::cli::run;
    pub use crate::window::Framing;
    pub use crate::window::exported::{Bundle, Launch, Run};
    pub use crate::{assets, content, physics, platform, script, sim, tools, world};

    pub mod files {
        pub use crate::files::*;
        pub use crate::platform::Folder;
    }
}
