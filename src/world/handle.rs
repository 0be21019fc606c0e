//! How scripts hold an entity.

use rhai::Dynamic;

/// A slot, and the id that tells this entity from a later one in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub(super) slot: u32,
    pub id: u32,
}

#[inline]
pub fn handle_of(value: &Dynamic) -> Option<Handle> {
    value.read_lock::<Handle>().map(|handle| *handle)
}
