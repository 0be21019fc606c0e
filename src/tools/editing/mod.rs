//! Changes to a game's files: trying one, writing it, and the one history of them.

pub mod history;
pub mod writing;
