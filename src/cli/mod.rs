//! The `pixelstep` command.

mod arguments;
mod check;
mod commands;
mod console;
pub mod export;
mod game_arguments;
mod jump;
mod level_trial;
mod new;
mod play;
mod simulate;
mod solve;

pub use commands::run;
