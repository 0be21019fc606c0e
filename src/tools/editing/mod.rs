//! Changes to a game's files: trying one, writing it, and the one history of them. Then what a gesture does to a level.

pub mod editor;
pub mod gesture;
mod grid;
pub mod history;
mod legend;
mod map_edit;
mod numbers;
mod text_edit;
pub mod writing;
