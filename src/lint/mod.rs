//! The mistakes that can be found in scripts without running them.

mod calls;
mod checker;
mod code;
mod copies;
mod fields;
mod functions;
mod letters;
mod props;

pub use code::{check_expression, check_names, check_scripts};
