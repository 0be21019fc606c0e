//! Plays a game by itself: finds a way through a level, and judges how hard it is and where a player gets stuck.
//!
//! The method is Go-Explore, which docs/solving.md describes. Start reading at `moves.rs` for the search, and at
//! `level_search.rs` for what is asked of it.

mod archive;
mod attempt;
mod background;
mod changes;
mod controls;
mod crossings;
mod distances;
mod explorer;
mod footing;
mod forgiving;
mod goal;
mod level_search;
mod moves;
mod next_jump;
mod replay_lines;
mod route;
mod shortening;
mod sweep;
mod tester;
mod touches;
mod traps;
mod windows;

pub use background::{BackgroundSearch, SearchReport, SearchStatus};
pub use explorer::DEFAULT_TICKS;
pub use goal::reacts_to_player;
pub use level_search::{Findings, LevelSearch, SearchOptions, TightPress, in_parallel, in_ticks, levels_to_solve};
pub use next_jump::NextJump;
pub use replay_lines::{resolve_reaches, run_checks};
pub use route::{Route, is_teleport};
pub use sweep::EASY;
pub use traps::Trap;
