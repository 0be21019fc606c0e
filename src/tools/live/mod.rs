//! A game that is edited while it runs. `session.rs` plays it, and `reloader.rs` says what a save sets off.

mod alignment;
mod edited_create;
mod encounters;
pub mod event;
pub mod flat_run;
pub mod game;
mod level_diff;
mod level_edit;
pub mod live_search;
pub mod migration;
mod pause;
mod phase;
mod positions;
pub mod preview;
pub mod recorder;
pub mod recording;
pub mod reloader;
pub mod remap;
pub mod session;
mod timeline;
