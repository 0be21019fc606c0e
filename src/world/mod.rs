//! All that a tick changes, as one value.

mod camera;
mod entity;
mod handle;
mod hash;
mod input;
mod look;
mod name;
mod random;
mod sound;
mod state;
mod stored;
mod time;
mod value;

pub use camera::{Camera, Focus, Shake};
pub use entity::{Entity, FieldName, Fields, Makers, Memory, Placed, Props};
pub use handle::{Handle, handle_of};
pub use input::Input;
pub use look::Color;
pub use name::Name;
pub use random::Random;
pub use sound::{Music, Soundtrack};
pub use state::World;
pub use stored::{Edit, MAX_ITEMS, MAX_TEXT_BYTES, Size, Stored, array_index};
pub use time::FrozenInput;
pub use value::{describe, to_json};
