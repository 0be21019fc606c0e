//! The entity that the designer clicked.

use crate::physics::Slot;
use crate::world::{Handle, Name, World};

/// A handle alone would not do, since each start of a level numbers its entities afresh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    handle: Handle,
    kind: Name,
    level_starts: u64,
}

impl Selection {
    pub fn of(world: &World, slot: Slot) -> Selection {
        Selection { handle: world.handle(slot), kind: world.entity(slot).kind, level_starts: world.level_starts }
    }

    /// Its slot, if it is alive in that world.
    pub fn find(self, world: &World) -> Option<Slot> {
        world.living(self.handle).filter(|&slot| Selection::of(world, slot) == self)
    }
}
