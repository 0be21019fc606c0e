//! Plays a game: starting it, the tick, and replays.

mod input_log;
mod level_start;
mod memory_text;
mod real_time;
mod replay;
mod replay_parser;
pub mod saves;
mod start;
mod tick;
mod trace;

pub use crate::world::quoted;
pub use input_log::InputLog;
pub use level_start::{create_placed, hand_over, level_named, place, set_placement, start_level, start_level_named};
pub use memory_text::{MemoryText, memory_text};
pub use real_time::{Buttons, Pacer, TICKS_PER_SECOND};
pub use replay::{Check, Replay, Verb};
pub use replay_parser::KEYWORDS;
pub use start::{Options, Start};
pub use tick::{Moment, Stopwatch};
pub use trace::{check_traced_kinds, fields_json, summary_line, trace_lines};
