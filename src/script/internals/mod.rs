//! All that touches Rhai's `internals`, which may change in any of its releases. Cargo.toml pins the exact version.

mod chain;
mod node;
mod outline;
mod parse;
mod rewrite;
mod runner;
mod steps;
mod switch;

pub use chain::{Chain, Link, Root};
pub use node::{RunsShortcuts, calculate, register_shortcuts};
pub use outline::{CallOnCopy, CallSite, Operand, Outline, Receiver};
pub use parse::{Clause, Function, TopLevel, clauses_of, functions_of, top_level_of};
pub use rewrite::Shortcuts;
pub use runner::{Code, Context, RhaiResult, Runner, Values, argument_counts, free_reserved_word, register_native};
pub use steps::{Block, For, Inputs, Step, Variable, WaitingCall, register_steps, steps_of};
