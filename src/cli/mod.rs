//! The `pixelstep` command.

mod check;
mod commands;
mod console;
mod export;
mod game_arguments;
mod jump;
mod licenses;
mod new;
mod simulate;
mod solve;

pub use commands::run;
pub use export::run_exported;
