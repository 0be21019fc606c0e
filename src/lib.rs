//! A small platformer whose Rhai scripts reload as you play.
//!
//! Each module imports only from those above it, and data flows the same way: files, then
//! scripts and level, then ticks, then pixels.
//!
//! | Module | Its job |
//! |---|---|
//! | `physics` | Terrain, bodies, pixel stepping, carrying and pushing |
//! | `files` | A game's files as bytes; noticing changes; diagnostics |
//! | `level` | Text and Tiled maps into terrain, placements and scenery; sprites |
//! | `world` | All that a tick changes, as one value |
//! | `script` | Compiling, checking and calling Rhai; the script API |
//! | `game` | The tick, reloading, replays, the timeline, jump measurement |
//! | `window` | Keys, drawing, sound, overlays and the tuning panel |
//! | `cli` | Arguments and output |
//!
//! The product is the `pixelstep` command. The library has no public API.

mod assets;
mod cli;
mod files;
mod game;

mod physics;
mod script;
mod window;
mod world;

/// For this crate's own binary, tests and benchmarks. It is not API, and may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::run;

    pub mod files {
        pub use crate::files::*;
    }
    pub mod game {
        pub use crate::game::*;
    }
    pub mod assets {
        pub use crate::assets::*;
    }
    pub mod physics {
        pub use crate::physics::*;
    }
    pub mod script {
        pub use crate::script::*;
    }
    pub mod world {
        pub use crate::world::*;
    }
}
