//! The terrain, and all the bodies in it.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{Rect, Shape};
use super::grid::PlatformGrid;
use super::queries::LazyGrid;
use super::terrain::Terrain;

/// A body's place in its [`Space`]. The caller chooses it, and may reuse it after removal.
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
    /// A bit for each [`LazyGrid`] that already lists this body as changed.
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

/// A solid (`by`) was stopped because it could not push or lift `body`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crush {
    pub body: Slot,
    pub by: Slot,
}

#[derive(Debug, Default)]
pub struct Space {
    pub(super) terrain: Rc<Terrain>,
    pub(super) bodies: Vec<Body>,
    /// Bodies, each with a jumpthrough that it is dropping through.
    pub(super) dropping: FxHashSet<(BodyRef, BodyRef)>,
    pub(super) raised: Raised,
    /// A body may be here several times.
    pub(super) crushes: Vec<Crush>,
    /// A cache: the platforms whose riders, and theirs, have all chosen a carrier.
    pub(super) riders_chosen: FxHashSet<Slot>,
    /// Whether a body has changed since `riders_chosen` was last added to, so that it must be emptied.
    pub(super) is_riders_chosen_stale: bool,
    pub(super) platforms: PlatformGrid,
    /// Of all the bodies together, by group, and by the height of their feet.
    pub(super) grids: [LazyGrid; 3],
    work: Cell<u64>,
}

/// The riders that something has raised off their carrier in this tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Raised {
    pub carrier_of: FxHashMap<BodyRef, BodyRef>,
    /// In the order that they were raised.
    pub riders_of: FxHashMap<BodyRef, Vec<BodyRef>>,
    pub count: usize,
}

impl Clone for Space {
    fn clone(&self) -> Space {
        // Copies of a crowded world are mostly stored, and never searched.
        const MOST_BODIES_TO_COPY_GRIDS: usize = 1000;
        Space {
            terrain: self.terrain.clone(),
            bodies: self.bodies.clone(),
            dropping: self.dropping.clone(),
            raised: self.raised.clone(),
            crushes: Vec::new(),
            riders_chosen: FxHashSet::default(),
            is_riders_chosen_stale: false,
            platforms: self.platforms.clone(),
            grids: if self.bodies.len() <= MOST_BODIES_TO_COPY_GRIDS { self.grids.clone() } else { Default::default() },
            work: Cell::new(0),
        }
    }
}

impl Space {
    pub fn new(terrain: Rc<Terrain>) -> Space {
        Space { platforms: PlatformGrid::new(terrain.width(), terrain.height()), terrain, ..Space::default() }
    }

    /// Swaps in other terrain, and moves each body by the offset at its foot, whatever is in the way.
    pub fn swap_terrain(&mut self, terrain: Rc<Terrain>, offset_at: impl Fn((i32, i32)) -> (i32, i32)) {
        self.platforms = PlatformGrid::new(terrain.width(), terrain.height());
        self.grids = Default::default();
        self.terrain = terrain;
        for slot in 0..self.bodies.len() {
            let Body { shape, previous: (x, y), .. } = self.bodies[slot];
            let (dx, dy) = offset_at((shape.x, shape.y));
            self.bodies[slot].previous = (x + dx, y + dy);
            self.shift(slot, dx, dy);
        }
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    #[inline]
    pub fn body(&self, slot: Slot) -> &Body {
        &self.bodies[slot]
    }

    /// Replaces the body in `slot`, which may also be the first that was never used.
    pub fn insert(&mut self, slot: Slot, body: Body) {
        let (noted, generation) = self.bodies.get(slot).map_or((0, 0), |old| (old.noted, old.generation));
        let body = Body { noted, generation, ride: Ride::default(), ..body };
        match self.bodies.get_mut(slot) {
            Some(old) => *old = body,
            None => self.bodies.push(body),
        }
        self.platforms.place(slot, None);
        self.relist(slot);
    }

    /// Takes a body out of all collisions and searches. It can still be read.
    pub fn remove(&mut self, slot: Slot) {
        self.edit(slot, |body| {
            body.present = false;
            body.generation = body.generation.wrapping_add(1);
        });
    }

    pub(super) fn refer_to(&self, slot: Slot) -> BodyRef {
        BodyRef { slot, generation: self.bodies[slot].generation }
    }

    pub(super) fn is_current(&self, body: BodyRef) -> bool {
        self.refer_to(body.slot) == body
    }

    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.bodies[slot].present
    }

    /// Teleports, resizes, retypes or regroups a body, whatever is in the way.
    pub fn edit(&mut self, slot: Slot, change: impl FnOnce(&mut Body)) {
        change(&mut self.bodies[slot]);
        if !self.bodies[slot].is_platform() {
            self.platforms.place(slot, None);
        }
        self.relist(slot);
    }

    /// Puts a body elsewhere, as if it had begun the tick there.
    pub fn teleport_by(&mut self, slot: Slot, (dx, dy): (i32, i32)) {
        self.edit(slot, |body| {
            body.shape = body.shape.offset(dx, dy);
            body.previous = (body.shape.x, body.shape.y);
        });
    }

    #[inline(always)]
    pub(super) fn shift(&mut self, slot: Slot, dx: i32, dy: i32) {
        let shape = &mut self.bodies[slot].shape;
        *shape = shape.offset(dx, dy);
        self.relist(slot);
    }

    /// Tells the grids that a body has changed.
    #[inline(always)]
    fn relist(&mut self, slot: Slot) {
        let body = &mut self.bodies[slot];
        self.is_riders_chosen_stale = true;
        let noted_by_all = (1 << self.grids.len()) - 1;
        if body.noted != noted_by_all {
            for (which, grid) in self.grids.iter_mut().enumerate() {
                if body.noted & 1 << which == 0 {
                    grid.note_change(slot);
                }
            }
            body.noted = noted_by_all;
        }
        if body.is_platform() {
            self.platforms.place(slot, body.present.then(|| body.rect()));
        }
    }

    /// Notes where each body is, and which carrier each rider has.
    pub fn begin_tick(&mut self) {
        self.end_finished_drops();
        self.raised = Raised::default();
        self.is_riders_chosen_stale = true;
        for body in &mut self.bodies {
            body.previous = (body.shape.x, body.shape.y);
            body.ride = Ride::default();
        }
        if !self.platforms.is_empty() {
            for slot in 0..self.bodies.len() {
                if self.bodies[slot].is_platform() {
                    self.riders(slot);
                }
            }
        }
    }

    /// Who was crushed in the last move. Empty unless a body stopped that move.
    pub fn take_crushes(&mut self) -> Vec<Crush> {
        let (mut crushes, mut seen) = (std::mem::take(&mut self.crushes), FxHashSet::default());
        crushes.retain(|crush| seen.insert(crush.body));
        crushes
    }

    /// All that can change the future but the bodies' public fields, as text to compare.
    pub fn hidden_state(&self) -> String {
        let mut lines = Vec::new();
        for (slot, body) in self.bodies.iter().enumerate() {
            if !body.present {
                lines.push(format!("{slot} is removed"));
            } else if body.ride != Ride::default() {
                lines.push(format!("{slot} has {:?}", body.ride));
            }
        }
        for &(body, lift) in &self.dropping {
            if self.is_current(body) && self.is_current(lift) {
                lines.push(format!("{} drops through {}", body.slot, lift.slot));
            }
        }
        for carrier in self.raised.riders_of.keys().filter(|&&carrier| self.is_current(carrier)) {
            for (place, rider) in self.raised_off(carrier.slot).enumerate() {
                lines.push(format!("{rider} is number {place} raised off {}", carrier.slot));
            }
        }
        lines.sort_unstable();
        lines.join("\n")
    }

    #[inline]
    pub(super) fn charge(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    /// Whether to cut a move short: the caller will find that it cost too much, and fail.
    pub(super) fn is_exhausted(&self) -> bool {
        self.work.get() > Space::MOST_WORK
    }

    /// Work beyond this leaves moves unfinished, and must be treated as an error.
    pub const MOST_WORK: u64 = 10_000_000;

    /// The work done since this was last called, in units of about one script operation.
    #[inline]
    pub fn take_work(&self) -> u64 {
        self.work.take()
    }
}
