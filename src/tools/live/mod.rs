//! A game that is edited while it runs. `session.rs` plays it, and `reloading.rs` says what a save sets off.

mod edited_create;
pub mod game;
mod level_diff;
mod level_edit;
pub mod migration;
mod pause;
pub mod preview;
pub mod recording;
mod reloading;
pub mod session;
mod timeline;
