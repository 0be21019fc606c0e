//! The functions and fields that scripts use. Each is declared once, with its documentation;
//! the bindings, the load-time checks, `pixelstep api` and the reference page all come from that.

mod call;
mod catalogue;
mod declaration;
mod drawing;
mod entities;
mod fields;
mod game;
mod maths;
mod movement;
mod reference;

pub use call::{distance, expected, number};
pub(super) use call::{resolve, text};
pub(super) use catalogue::Overload;
pub(super) use catalogue::register;
pub use catalogue::{all_functions, functions_named};
pub use declaration::Binding;
pub(super) use fields::Accessor;
pub use fields::{BUILT_IN_FIELDS, built_in_field};
pub use reference::{definitions, reference_page};
