//! The entities that live on from one level into the next, or through an edit to theirs.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::assets::{Level, PLAYER};
use crate::physics::Body;
use crate::world::{Entity, Handle, Placed, World};

struct Survivor {
    old_id: u32,
    entity: Entity,
    body: Body,
}

pub struct Survivors {
    /// In order of their new ids.
    all: Vec<Survivor>,
    /// The index of the oldest `player`.
    pub player: Option<usize>,
    /// In the new level, of those added so far.
    pub handles: Vec<Handle>,
}

impl Survivors {
    /// If any entity persists, all are numbered from 1, the persistent first. Otherwise they keep their ids.
    pub fn take_from(world: &World, keeps_player: bool) -> Survivors {
        let persists = |slot| world.entity(slot).persists && world.entity(slot).alive;
        let mut slots: Vec<_> = world.order().iter().copied().filter(|&slot| persists(slot)).collect();
        let renumbers = !slots.is_empty();
        if let Some(player) = world.player().filter(|_| keeps_player) {
            slots.extend(world.with_all_that_it_made(player).into_iter().filter(|&slot| !persists(slot)));
        }
        let survivor = |(new_id, slot): (u32, _)| {
            let (entity, mut body): (&Entity, Body) = (world.entity(slot), *world.space.body(slot));
            body.id = if renumbers { new_id } else { entity.id };
            Survivor { old_id: entity.id, entity: Entity { id: body.id, ..entity.clone() }, body }
        };
        let all: Vec<Survivor> = (1..).zip(slots).map(survivor).collect();
        let player = all.iter().position(|survivor| survivor.entity.kind.as_str() == PLAYER);
        Survivors { all, player, handles: Vec::new() }
    }

    /// For each of the level's placements that a survivor takes the place of: its index, and the survivor's.
    pub fn stand_ins(&self, name: &str, level: &Rc<Level>) -> BTreeMap<usize, usize> {
        let mut players = (0..level.placements.len()).filter(|&index| *level.placements[index].kind == *PLAYER);
        let placement_of = |(index, Survivor { entity, .. }): (usize, &Survivor)| {
            let placed = entity.birth.placed.as_ref().filter(|placed| *placed.level_name == *name);
            let placement = match entity.kind.as_str() {
                PLAYER => players.next(),
                _ => same_placement(placed?, level),
            };
            Some((placement?, index))
        };
        let claims: Vec<_> = self.all.iter().enumerate().filter_map(placement_of).collect();
        // Of two that claim one placement, the older has it.
        claims.into_iter().rev().collect()
    }

    pub fn add_those_whose_id_is_next(&mut self, world: &mut World) {
        while self.all.get(self.handles.len()).is_some_and(|next| next.entity.id == world.next_id()) {
            self.add_next(world);
        }
    }

    /// Also points their fields at each other's new handles. Any other entity in those becomes `()`.
    pub fn add_the_rest(&mut self, world: &mut World) {
        while self.handles.len() < self.all.len() {
            self.add_next(world);
        }
        let by_old_id: FxHashMap<u32, Handle> =
            self.all.iter().map(|survivor| survivor.old_id).zip(self.handles.clone()).collect();
        for (Survivor { entity, .. }, &handle) in self.all.iter_mut().zip(&self.handles) {
            entity.replace_handles(&|known| by_old_id.get(&known.id).copied());
            let birth = Rc::make_mut(&mut entity.birth);
            birth.makers = birth.makers.iter().filter_map(|maker| Some(by_old_id.get(maker)?.id)).collect();
            if let Some(slot) = world.resolve(handle) {
                *world.entity_mut(slot) = entity.clone();
            }
        }
    }

    fn add_next(&mut self, world: &mut World) {
        let next = &self.all[self.handles.len()];
        let slot = world.adopt(next.entity.clone(), next.body);
        self.handles.push(world.handle(slot));
    }

    /// Undoes whatever the level's `create()` hooks did to them.
    pub fn undo_changes(&self, world: &mut World) {
        for (survivor, &handle) in self.all.iter().zip(&self.handles) {
            if let Some(slot) = world.living(handle) {
                *world.entity_mut(slot) = survivor.entity.clone();
                world.space.insert(slot, survivor.body);
            }
        }
    }
}

/// Finds a survivor's placement in a level that may have been edited: by position, or else by its number
/// among those of its kind, if there are as many as before.
fn same_placement(placed: &Placed, level: &Rc<Level>) -> Option<usize> {
    if Rc::ptr_eq(&placed.level, level) {
        return Some(placed.index);
    }
    let old = &placed.level.placements[placed.index];
    let of_its_kind = |level: &Level| -> Vec<usize> {
        (0..level.placements.len()).filter(|&index| level.placements[index].kind == old.kind).collect()
    };
    let (before, now) = (of_its_kind(&placed.level), of_its_kind(level));
    let place_in = |level: &Level, index: usize| {
        (level.placements[index].x - level.origin.0, level.placements[index].y - level.origin.1)
    };
    let unmoved = now.iter().find(|&&index| place_in(level, index) == place_in(&placed.level, placed.index));
    let number = before.binary_search(&placed.index).ok().filter(|_| before.len() == now.len());
    unmoved.copied().or(number.map(|number| now[number]))
}
