//! A small platformer whose Rhai scripts reload as you play.
//!
//! The modules are layers, and each imports only from those before it. docs/architecture.md is the map.
//!
//! The product is the `pixelstep` command. The library has no public API.

// The web player has no tools, and so leaves much of the engine unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// The engine, which needs no platform.
mod physics;

mod files;

mod assets;

mod world;

mod script;

mod lint;

mod content;

mod sim;

// Around it.
#[cfg(not(target_family = "wasm"))]
mod platform;
#[cfg(target_family = "wasm")]
#[path = "platform/web/mod.rs"]
mod platform;

#[cfg(not(target_family = "wasm"))]
mod tools;

mod window;

#[cfg(not(target_family = "wasm"))]
mod cli;

/// For this crate's own binary, when it is built as the web player.
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use window::exported::play_in_page;

/// For this crate's own binary, tests and benchmarks. It is not API, and may change in any release.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::export::run_exported;
    pub use crate::cli::run;
    pub use crate::window::Framing;
    pub use crate::window::exported::{Bundle, Launch, Run};

    pub mod assets {
        pub use crate::assets::*;
    }
    pub mod content {
        pub use crate::content::*;
    }
    pub mod physics {
        pub use crate::physics::*;
    }
    pub mod platform {
        pub use crate::platform::*;
    }
    pub mod script {
        pub use crate::script::*;
    }
    pub mod sim {
        pub use crate::sim::*;
    }
    pub mod tools {
        pub use crate::tools::*;
    }
    pub mod world {
        pub use crate::world::*;
    }
    pub mod files {
        pub use crate::files::*;
        pub use crate::platform::Folder;
    }
}
