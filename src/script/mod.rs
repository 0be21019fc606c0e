//! Compiles and calls a game's Rhai scripts, and gives them their API.

pub mod api;
mod budget;
mod compile;
mod compiled;
pub mod control_names;
mod drawing;
mod effects;
mod expectation;
mod explain;
mod hooks;
mod host;
mod internals;
mod language;
pub mod lifecycle;
mod names;
mod program;
mod shortcuts;
mod syntax;
pub mod waiting;

pub use budget::Backstop;
pub use compile::{Constant, compile, empty_script, evaluate_constants, new_host};
pub use compiled::{Outcome, Role, SETTINGS_FILE, Script, TUNING_FILE};
pub use drawing::{DrawHooks, Drawing, figure_of};
pub use effects::{Art, Draw, Effects, Figure, Sound, Style};
pub use expectation::{Expectation, Trial};
pub use hooks::{HOOKS, HookName, Hooks, hook_stem};
pub use host::{Host, Mode};
pub use internals::{CallOnCopy, CallSite, Function, Operand, Outline, Receiver};
pub use language::{FORBIDDEN, forbidden, limited_engine};
pub use names::{Type, check_name, unknown_state, unknown_variable};
pub use program::{Kind, Program};
