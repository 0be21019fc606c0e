//! Plays a game by itself: finds a way through a level, and judges how hard it is and where a player gets stuck.
//!
//! docs/solving.md sketches the methods. Start reading at `level_search.rs` for what is asked, at `moves.rs` for the
//! explorer, which finds routes and traps, and at `windows.rs` for how jumps are measured.

mod abilities;
mod archive;
mod attempt;
mod background;
mod changes;
mod controls;
mod distances;
mod explorer;
mod findings;
mod flight;
mod footing;
mod goal;
mod journey;
mod level_search;
mod luggage;
mod moves;
mod next_jump;
mod replay_lines;
mod route;
mod shortening;
mod survey;
mod sweep;
mod tester;
mod touches;
mod traps;
mod widest;
mod windows;

pub use background::{BackgroundSearch, SearchReport, SearchStatus};
pub use explorer::DEFAULT_TICKS;
pub use findings::Findings;
pub use flight::EASY;
pub use goal::reacts_to_player;
pub use level_search::{LevelSearch, SearchOptions, in_parallel, levels_to_solve};
pub use next_jump::NextJump;
pub use replay_lines::{resolve_reaches, run_checks};
pub use route::{Route, is_teleport};
pub use traps::Trap;
pub use windows::TightPress;
