//! All that touches Rhai's `internals`, which may change in any of its releases.

mod chain;
mod direct;
mod outline;
mod parse;
mod rewrite;
mod runner;

pub use chain::{Chain, Link, Root};
pub use direct::{Code, Context, RhaiResult, RunsShortcuts, calculate, register_shortcuts};
pub use outline::{CallSite, FieldUse, Operand, Outline, Receiver};
pub use parse::{Clause, Function, TopLevel, clauses_of, functions_of, top_level_of};
pub use rewrite::Shortcuts;
pub use runner::{Runner, Values, free_reserved_word, library_functions, register_native, resolve_variables};
