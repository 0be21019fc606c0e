//! All that a tick changes, as one value.

mod camera;
mod entity;
mod globals;
mod hash;
mod look;
mod name;
mod state;
mod stored;
mod value;
mod waiting;

pub use camera::{Camera, Focus, Shake};
pub use entity::{Birth, Entity, FieldName, Fields, Memory, Placed, Props};
pub use globals::{FrozenInput, Input, Music, Random, Soundtrack};
pub use look::Color;
pub use name::Name;
pub use state::World;
pub use stored::{Edit, ITEMS, Size, Stored, TEXT_BYTES, array_index, too_large};
pub use value::{Handle, describe, handle_of, number_of, quoted, to_json};
pub use waiting::{Frame, ItemSource, Items, Waiting};
