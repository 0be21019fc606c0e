//! The mistakes that can be found in scripts without running them.

mod calls;
mod checker;
mod code;
mod fields;
mod functions;
mod props;
mod scripts;
mod survey;

pub use scripts::{check_expression, check_scripts};
