//! Which bodies are in a box.

use super::geometry::Rect;
use super::grid::Grid;
use super::space::{Body, Slot, Space};

/// A grid that is brought up to date only when asked, so that a move pays almost nothing for it.
#[derive(Clone, Debug, Default)]
pub struct LazyGrid {
    grid: Grid,
    /// The slots that have changed since then. Until it is first asked, that is all of them.
    changed: Option<Vec<Slot>>,
}

/// Indices into [`Space::grids`], and bits of [`Body::noted`].
const EVERYONE: usize = 0;
const BY_GROUP: usize = 1;
const BY_FOOT: usize = 2;

/// The group, in the grid by foot, of those whose feet are near row `y`. Each is listed in row 0.
fn band_of(y: i32) -> u32 {
    (y >> 3) as u32
}

impl LazyGrid {
    pub fn note_change(&mut self, slot: Slot) {
        if let Some(changed) = &mut self.changed {
            changed.push(slot);
        }
    }
}

impl Space {
    #[inline]
    fn refresh(&mut self, which: usize) {
        if self.grids[which].changed.as_ref().is_none_or(|changed| !changed.is_empty()) {
            self.place_changed(which);
        }
    }

    fn place_changed(&mut self, which: usize) {
        let LazyGrid { grid, changed } = &mut self.grids[which];
        let changed = changed.get_or_insert_with(|| (0..self.bodies.len()).collect());
        if which == BY_GROUP {
            changed.sort_unstable_by_key(|&slot| self.bodies[slot].id);
        }
        for slot in changed.drain(..) {
            let body = &mut self.bodies[slot];
            body.noted &= !(1 << which);
            match which {
                _ if !body.present => grid.remove(slot),
                BY_GROUP => grid.place(slot, body.rect(), body.group, body.id),
                BY_FOOT => grid.place(slot, body.rect().row(0), band_of(body.shape.y), 0),
                _ => grid.place(slot, body.rect(), 0, 0),
            }
        }
    }

    /// The bodies whose boxes overlap `area` and that are `wanted`, oldest first.
    pub fn overlapping(&mut self, area: Rect, wanted: impl Fn(Slot, &Body) -> bool) -> Vec<Slot> {
        self.search(EVERYONE, area, 0, |slot, body| body.rect().overlaps(area) && wanted(slot, body))
    }

    /// Likewise among the bodies of one group. Those of other groups cost nothing.
    pub fn overlapping_in_group(&mut self, area: Rect, group: u32, wanted: impl Fn(Slot, &Body) -> bool) -> Vec<Slot> {
        self.search(BY_GROUP, area, group, |slot, body| body.rect().overlaps(area) && wanted(slot, body))
    }

    /// The bodies whose feet are level with the top of `rect` and whose boxes are over it, oldest first.
    #[inline]
    pub(super) fn on_top_of(&mut self, rect: Rect) -> Vec<Slot> {
        let is_on_top = |_, body: &Body| body.shape.y == rect.top && body.rect().shares_columns(rect);
        self.search(BY_FOOT, rect.row(0), band_of(rect.top), is_on_top)
    }

    #[inline(always)]
    fn search(&mut self, which: usize, area: Rect, group: u32, wanted: impl Fn(Slot, &Body) -> bool) -> Vec<Slot> {
        self.refresh(which);
        let mut found = Vec::new();
        let work = self.grids[which].grid.near(area, group, |slot| {
            if wanted(slot, &self.bodies[slot]) {
                found.push(slot);
            }
            true
        });
        self.charge(work + found.len() as u64);
        if found.len() > 1 {
            found.sort_by_key(|&slot| self.bodies[slot].id);
        }
        found
    }

    /// The first that [`Space::overlapping_in_group`] would give, without looking at younger ones.
    pub fn oldest_overlapping_in_group(
        &mut self,
        area: Rect,
        group: u32,
        wanted: impl Fn(Slot, &Body) -> bool,
    ) -> Option<Slot> {
        self.refresh(BY_GROUP);
        let mut oldest: Option<Slot> = None;
        let work = self.grids[BY_GROUP].grid.near(area, group, |slot| {
            let body = &self.bodies[slot];
            let is_older = oldest.is_none_or(|other| body.id < self.bodies[other].id);
            if is_older && body.rect().overlaps(area) && wanted(slot, body) {
                oldest = Some(slot);
            }
            is_older
        });
        self.charge(work);
        oldest
    }

    /// Calls `visit` on each platform that overlaps `area`.
    #[inline(always)]
    pub(super) fn each_platform_in(&self, area: Rect, visit: impl FnMut(Slot, &Body)) {
        if self.platforms.may_have_any(area) {
            self.look_up_platforms(area, visit);
        }
    }

    #[inline(never)]
    fn look_up_platforms(&self, area: Rect, mut visit: impl FnMut(Slot, &Body)) {
        let work = self.platforms.near(area, |slot| {
            let body = &self.bodies[slot];
            if body.rect().overlaps(area) {
                self.charge(1);
                visit(slot, body);
            }
        });
        self.charge(work);
    }

    /// The oldest platform that overlaps `area` and is `wanted`.
    #[inline]
    pub(super) fn platform_in(&self, area: Rect, wanted: impl Fn(Slot, &Body) -> bool) -> Option<Slot> {
        let mut oldest: Option<Slot> = None;
        self.each_platform_in(area, |slot, body| {
            if oldest.is_none_or(|other| body.id < self.bodies[other].id) && wanted(slot, body) {
                oldest = Some(slot);
            }
        });
        oldest
    }
}
