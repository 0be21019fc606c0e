//! Plays a game: starting it, the tick, and replays.

mod buttons;
mod input_log;
mod level_start;
mod memory_text;
mod moment;
mod pacer;
mod replay;
mod replay_parser;
pub mod saves;
mod start;
mod survivors;
mod tick;
mod trace;

pub use buttons::Buttons;
pub use input_log::InputLog;
pub use level_start::{Kept, level_named, start_level, start_level_named};
pub use memory_text::{MemoryText, memory_text, quoted};
pub use moment::Moment;
pub use pacer::{Pacer, TICKS_PER_SECOND};
pub use replay::Replay;
pub use replay_parser::{Check, Verb};
pub use start::{Options, Start};
pub use tick::Stopwatch;
pub use trace::{fields_json, summary_line, trace_lines};
