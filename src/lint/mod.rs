//! The mistakes that can be found in scripts without running them.

mod calls;
mod checker;
mod code;
mod fields;
mod functions;
mod letters;
mod props;
mod values;

pub use code::{check_expression, check_names, check_scripts};
