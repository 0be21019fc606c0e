//! The `pixelstep` command.

mod arguments;
mod check;
mod commands;
mod console;
pub mod export;
mod game_arguments;
mod jump;
mod new;
mod play;
mod simulate;

pub use commands::run;
