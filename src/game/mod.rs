//! Ticks, and all that is built on them: reloading, replays, time travel and measurement.

mod buttons;
mod clock;
mod inputs;
mod jump;
mod levels;
mod migrate;
mod preview;
mod replay;
mod run;
mod session;
mod tick;
mod timeline;
mod trace;

pub use buttons::Buttons;
pub use clock::{Clock, TICKS_PER_SECOND};
pub use inputs::Inputs;
pub use jump::{Jump, JumpFigures};
pub use preview::{Preview, Trail};
pub use replay::Replay;
pub use run::{Game, Options};
pub use session::{Event, Session};
pub use tick::{Moment, Profile};
pub use trace::{fields_json, summary_line, trace_lines};
