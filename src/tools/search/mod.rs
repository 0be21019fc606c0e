//! Plays a game by itself, to find keys that finish a level or make an expression true.
//!
//! The method is Go-Explore, which docs/solving.md describes. `explorer.rs` is the place to start reading.

mod archive;
mod attempt;
mod background;
mod changes;
mod controls;
mod distances;
mod explorer;
mod goal;
mod levels;
mod live_search;
mod moves;
pub(super) mod replay_lines;
mod route;
mod shortening;
mod touches;

pub use background::{BackgroundSearch, SearchReport, SearchStatus};
pub use explorer::{DEFAULT_TICKS, Explorer};
pub use levels::{Solution, in_parallel, levels_to_solve, solve_level};
pub use live_search::LiveSearch;
pub use replay_lines::{resolve_reaches, run_checks};
pub use route::Route;
