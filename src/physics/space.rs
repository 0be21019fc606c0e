//! The terrain and all the bodies in it.

use std::cell::Cell;
use std::rc::Rc;

use super::grid::Grid;
use super::{Rect, Shape, Terrain};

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
    present: bool,
    /// Changed since `Space::everyone` last listed it.
    stale: bool,
    pub(super) ride: Ride,
}

/// What platforms have done with a body in this tick, so that the order they move in does not matter.
#[derive(Clone, Copy, Debug, Default)]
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
            present: true,
            stale: false,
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
    pub(super) dropping: Vec<(Slot, Slot)>,
    /// Riders that something has raised off their carrier in this tick, each with that carrier.
    pub(super) raised: Vec<(Slot, Slot)>,
    pub(super) crushes: Vec<Crush>,
    /// Always up to date, because every move asks it.
    pub(super) platforms: Grid,
    /// Brought up to date when asked, so that a move pays almost nothing for it.
    everyone: Grid,
    stale: Vec<Slot>,
    work: Cell<u64>,
}

/// Leaves out the grid of all bodies, which most copies are never asked for.
impl Clone for Space {
    fn clone(&self) -> Space {
        let mut copy = Space::new(self.terrain.clone());
        copy.bodies = self.bodies.clone();
        (copy.dropping, copy.raised) = (self.dropping.clone(), self.raised.clone());
        for slot in 0..copy.bodies.len() {
            copy.bodies[slot].stale = false;
            copy.relist(slot);
        }
        copy
    }
}

impl Space {
    pub fn new(terrain: Rc<Terrain>) -> Space {
        let grid = || Grid::new(terrain.width(), terrain.height());
        Space { platforms: grid(), everyone: grid(), terrain, ..Space::default() }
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
        let stale = self.bodies.get(slot).is_some_and(|old| old.stale);
        let body = Body { stale, ride: Ride::default(), ..body };
        match self.bodies.get_mut(slot) {
            Some(old) => *old = body,
            None => self.bodies.push(body),
        }
        self.platforms.place(slot, None);
        self.relist(slot);
    }

    /// Takes a body out of all collisions and searches. It can still be read.
    pub fn remove(&mut self, slot: Slot) {
        self.edit(slot, |body| body.present = false);
        for pairs in [&mut self.dropping, &mut self.raised] {
            pairs.retain(|&(body, platform)| body != slot && platform != slot);
        }
    }

    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.bodies[slot].present
    }

    /// Teleports, resizes or retypes a body, whatever is in the way.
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

    #[inline(always)]
    fn relist(&mut self, slot: Slot) {
        let body = &mut self.bodies[slot];
        if !body.stale {
            body.stale = true;
            self.stale.push(slot);
        }
        if body.is_platform() {
            self.platforms.place(slot, body.present.then(|| body.rect()));
        }
    }

    /// The bodies whose boxes overlap `area` and that are `wanted`, oldest first.
    pub fn overlapping(&mut self, area: Rect, wanted: impl Fn(Slot, &Body) -> bool) -> Vec<Slot> {
        for slot in self.stale.drain(..) {
            let body = &mut self.bodies[slot];
            body.stale = false;
            self.everyone.place(slot, body.present.then(|| body.rect()));
        }
        let (mut found, mut seen) = (Vec::new(), 0);
        self.everyone.near(area, |slot| {
            let body = &self.bodies[slot];
            seen += 1;
            if body.rect().overlaps(area) && wanted(slot, body) {
                found.push(slot);
            }
        });
        self.charge(seen / 8 + found.len() as u64);
        found.sort_unstable_by_key(|&slot| self.bodies[slot].id);
        found.dedup();
        found
    }

    /// The oldest platform that overlaps `area` and is `wanted`.
    #[inline]
    pub(super) fn platform_in(&self, area: Rect, wanted: impl Fn(Slot, &Body) -> bool) -> Option<Slot> {
        let mut oldest: Option<Slot> = None;
        self.platforms.near(area, |slot| {
            let body = &self.bodies[slot];
            self.charge(1);
            if body.rect().overlaps(area)
                && oldest.is_none_or(|other| body.id < self.bodies[other].id)
                && wanted(slot, body)
            {
                oldest = Some(slot);
            }
        });
        oldest
    }

    /// Notes where each body is, and which carrier each rider has.
    pub fn begin_tick(&mut self) {
        self.end_finished_drops();
        self.raised.clear();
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

    /// The crushes of the last move, which there are only if a body stopped it.
    pub fn take_crushes(&mut self) -> Vec<Crush> {
        std::mem::take(&mut self.crushes)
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
