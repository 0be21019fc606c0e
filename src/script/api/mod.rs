//! The functions and fields that scripts use. Each is declared once, with its documentation;
//! the bindings, the load-time checks, `pixelstep api` and the reference page all come from that.

mod accessors;
mod call;
mod camera;
mod catalogue;
mod convert;
mod declaration;
mod drawing;
mod entities;
mod fields;
mod game;
mod maths;
mod memory;
mod movement;
mod reference;
mod register;
mod sound;

pub(super) use accessors::Accessor;
pub(super) use catalogue::Overload;
pub use catalogue::{all_functions, functions_named};
pub use convert::distance;
pub(super) use convert::resolve;
pub use declaration::Binding;
pub use fields::{BUILT_IN_FIELDS, built_in_field};
pub use reference::{definitions, reference_page};
pub(super) use register::register;
