//! One box that moves, and what it is to the others.

use super::geometry::{Rect, Shape};

/// A body's place in its [`Space`](super::Space). The caller chooses it, and may reuse it after removal.
pub type Slot = usize;

/// What a body is to others. Solids and jumpthroughs together are *platforms*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyType {
    /// Nothing.
    Actor,
    /// A wall.
    Solid,
    /// A one-way.
    Jumpthrough,
}

/// What moves a body that stands on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Carrier {
    #[default]
    Unchosen,
    Terrain,
    Body(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Lower is older. Ties between bodies go to the oldest.
    pub id: u32,
    pub shape: Shape,
    pub body_type: BodyType,
    /// Passes through terrain, and is never carried or pushed.
    pub ghost: bool,
    /// The foot as the tick began.
    pub previous: (i32, i32),
    /// Any number. A search can be kept to the bodies of one group.
    pub group: u32,
    pub(super) present: bool,
    /// How many bodies have been removed from its slot.
    pub(super) generation: u32,
    /// A bit for each of the space's lazy grids that already knows that it has changed.
    pub(super) noted: u8,
    pub(super) ride: Ride,
}

/// What platforms have done with a body in this tick, so that the order they move in does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ride {
    pub carrier: Carrier,
    /// The carrier that has taken it sideways; no other may.
    pub swept_by: Option<u32>,
    /// Pixels that solids have pushed it to the right, which its carrier need not take it again.
    pub pushed: i32,
}

impl Body {
    pub fn new(id: u32, shape: Shape) -> Body {
        Body {
            id,
            shape,
            body_type: BodyType::Actor,
            ghost: false,
            previous: (shape.x, shape.y),
            group: 0,
            present: true,
            generation: 0,
            noted: 0,
            ride: Ride::default(),
        }
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        self.shape.rect()
    }

    #[inline]
    pub fn is_platform(&self) -> bool {
        self.body_type != BodyType::Actor
    }
}

/// Refers to the body in a slot until that body is removed, so that removal need not seek references out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BodyRef {
    pub slot: Slot,
    pub generation: u32,
}
