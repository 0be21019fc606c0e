//! Plays a game by itself, to find keys that finish a level or make an expression true.
//!
//! docs/solving.md describes the method. `attempts.rs` is the place to start reading.

mod archive;
mod attempts;
mod changes;
mod controls;
mod distances;
mod explorer;
mod front;
mod goal;
mod levels;
mod live_search;
mod moves;
pub(super) mod replay_lines;
mod route;
mod scout;
mod shortening;
mod tester;
mod touches;

pub use explorer::{DEFAULT_TICKS, Explorer};
pub use levels::{Solution, in_parallel, levels_to_solve, solve_level};
pub use live_search::LiveSearch;
pub use replay_lines::{resolve_reaches, run_checks};
pub use route::Route;
pub use scout::{Scout, SearchReport, SearchStatus};
