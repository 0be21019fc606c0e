//! A small platformer whose Rhai scripts reload as you play.
//!
//! The modules are layers. docs/architecture.md is the map, and says which may import which.
//!
//! The product is the `pixelstep` command. The library has no public API.

// The web player has no tools, and so leaves much of the engine unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

/// For this crate's own binary, tests and benchmarks. It is not API, and may change in any release.
#[doc(hidden)]
#[path = ""]
pub mod internals {
    // The engine, which needs no platform.
    pub mod assets;
    pub mod content;
    pub mod files;
    pub mod lint;
    pub mod physics;
    pub mod script;
    pub mod sim;
    pub mod world;

    // Around it.
    #[cfg(not(target_family = "wasm"))]
    pub mod cli;
    #[cfg_attr(target_family = "wasm", path = "platform/web/mod.rs")]
    pub mod platform;
    #[cfg(not(target_family = "wasm"))]
    pub mod tools;
    pub mod window;
}

use internals::*;
