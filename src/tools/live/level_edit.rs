//! Brings a running world in line with levels that have been saved, changing only what was edited.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::level_diff::{Fate, LevelDiff};
use crate::assets::{Level, MAX_ENTITIES, PLAYER};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::{Host, Outcome, Program};
use crate::sim::{create_placed, hand_over, place, set_placement};
use crate::world::{Entity, Handle, Name, Placed, World};

/// What is left to do once the entities are in their places.
#[derive(Default)]
pub struct LevelEdit {
    /// In pixels: how far the whole level has moved.
    pub shift: (i32, i32),
    /// The player and survivors whose placements have moved or changed. They get that as an edit to `create()`.
    pub given_new_placements: FxHashSet<Slot>,
    /// The indices of the placements whose entities have yet to be created.
    to_create: Vec<usize>,
}

/// The player and survivors never start afresh.
fn carries_on(entity: &Entity) -> bool {
    entity.persists || entity.kind.as_str() == PLAYER
}

impl LevelEdit {
    /// Changes the terrain, and adds and removes entities, for the newest version of the world's level. No script runs.
    pub fn begin(world: &mut World, program: &Program, level: &Rc<Level>) -> LevelEdit {
        let mut edit = LevelEdit::default();
        if !Rc::ptr_eq(level, &world.level) {
            edit.change_level(world, level);
        }
        edit.follow_other_levels(world, program);
        edit
    }

    fn change_level(&mut self, world: &mut World, level: &Rc<Level>) {
        let player = world.player().map(|slot| world.space.body(slot).shape);
        let focus = player.map(|shape| (shape.x, shape.y)).or(world.camera.centre).unwrap_or_default();
        let (old_level, old_entities) = (world.level.clone(), world.placed.clone());
        let diff = LevelDiff::between(&old_level, level, focus);
        self.shift = diff.shift;
        world.swap_level(level.clone(), diff.shift);
        // A survivor from another level may stand in for a placement, but is not ruled by it.
        let is_from_here =
            |entity: &Entity| entity.birth.placed.as_ref().is_some_and(|placed| Rc::ptr_eq(&placed.level, &old_level));

        let mut entities = vec![None; level.placements.len()];
        // By id: the entities that are over, each with the placement that follows it, if any.
        let mut ended = FxHashMap::default();
        for (&handle, &fate) in old_entities.iter().zip(&diff.fates) {
            let living = world.living(handle).map(|slot| world.entity(slot));
            match fate {
                Fate::Unchanged(index) => entities[index] = Some(handle),
                Fate::MovedOrChanged(index) if living.is_some_and(carries_on) => entities[index] = Some(handle),
                Fate::MovedOrChanged(index) => {
                    // One that is alive keeps its id, and so its turn in a tick.
                    entities[index] = living.map(|_| handle);
                    ended.insert(handle.id, Some(index));
                    self.to_create.push(index);
                }
                Fate::Gone if living.is_some_and(|entity| !is_from_here(entity)) => {}
                Fate::Gone => {
                    world.living(handle).into_iter().for_each(|slot| world.destroy(slot));
                    ended.insert(handle.id, None);
                }
            }
        }
        let spawned = world.spawned_by(ended.keys().copied(), carries_on);
        ended.extend(spawned.iter().map(|&slot| (world.entity(slot).id, None)));
        spawned.into_iter().for_each(|slot| world.destroy(slot));

        // A player that no placement accounts for takes the place of a new one.
        let mut player =
            world.player().map(|slot| world.handle(slot)).filter(|&player| !entities.contains(&Some(player)));
        let mut is_fresh = vec![false; entities.len()];
        self.to_create.iter().for_each(|&index| is_fresh[index] = true);
        let entity_for = |(index, entity): (usize, Option<Handle>)| {
            let placement = &level.placements[index];
            entity.unwrap_or_else(|| {
                let stand_in = player.take_if(|_| *placement.kind == *PLAYER);
                is_fresh[index] = stand_in.is_none();
                stand_in.unwrap_or_else(|| place(world, placement))
            })
        };
        let entities: Rc<[Handle]> = entities.into_iter().enumerate().map(entity_for).collect();
        self.to_create = (0..entities.len()).filter(|&index| is_fresh[index]).collect();
        if !ended.is_empty() {
            let follower =
                |old: Handle| ended.get(&old.id).map_or(Some(old), |index| index.map(|index| entities[index]));
            world.replace_handles(&follower);
        }
        world.placed = entities.clone();
        for slot in
            world.order().to_vec().into_iter().filter(|&slot| is_from_here(world.entity(slot))).collect::<Vec<_>>()
        {
            self.follow_placement(world, slot, level, &diff, &entities);
        }
    }

    /// A survivor keeps up with the level that placed it, wherever it is now.
    fn follow_other_levels(&mut self, world: &mut World, program: &Program) {
        let mut diffs = FxHashMap::default();
        for slot in world.order().to_vec() {
            let entity = world.entity(slot);
            let Some(Placed { level_name, level: old, index }) =
                entity.birth.placed.clone().filter(|_| entity.persists)
            else {
                continue;
            };
            if let Some(level) = program.levels.get(&level_name).ok().filter(|level| !Rc::ptr_eq(level, &old)) {
                let focus = (old.placements[index].x, old.placements[index].y);
                let diff = diffs.entry(Rc::as_ptr(&old)).or_insert_with(|| LevelDiff::between(&old, &level, focus));
                self.follow_placement(world, slot, &level, diff, &[]);
            }
        }
    }

    /// Points a placed entity's birth at the new version of its level. `entities` are those of its placements.
    fn follow_placement(
        &mut self,
        world: &mut World,
        slot: Slot,
        level: &Rc<Level>,
        diff: &LevelDiff,
        entities: &[Handle],
    ) {
        let entity = world.entity_mut(slot);
        let Some(old) = entity.birth.placed.clone().filter(|_| entity.alive) else { return };
        let fate = diff.fates[old.index];
        let (Fate::Unchanged(index) | Fate::MovedOrChanged(index)) = fate else { return world.destroy(slot) };
        let (placed, carries_on) = (Placed { level: level.clone(), index, ..old }, carries_on(entity));
        let birth = Rc::make_mut(&mut entity.birth);
        if fate == Fate::Unchanged(index) && (diff.shift == (0, 0) || entities.is_empty()) {
            birth.placed = Some(placed);
            return;
        }
        set_placement(birth, placed, entities);
        match fate {
            Fate::MovedOrChanged(_) if carries_on => _ = self.given_new_placements.insert(slot),
            Fate::MovedOrChanged(_) => world.start_afresh(slot),
            _ => {}
        }
    }

    /// Runs the `create()` hooks of what is new, moved or changed. They leave the player, survivors and the game's
    /// random numbers as they were.
    pub fn finish(self, host: &Host) -> Outcome<()> {
        let mut world = host.world_mut();
        if world.living_count() > MAX_ENTITIES {
            return Err(Diagnostic::over_limit("with those that are alive, this level would be", "50,000 entities"));
        }
        let slots = world.order().iter().copied().filter(|_| !self.to_create.is_empty());
        let kept = slots.filter(|&slot| world.entity(slot).is_created && carries_on(world.entity(slot)));
        let kept: Vec<_> = kept.map(|slot| (slot, world.entity(slot).clone(), *world.space.body(slot))).collect();
        let (player, random, first_new_id) = (world.player(), world.random, world.next_id());
        drop(world);
        create_placed(host, &self.to_create)?;

        world = host.world_mut();
        world.random = random;
        for (slot, entity, body) in kept {
            if world.entity(slot).alive {
                *world.entity_mut(slot) = entity;
                world.space.insert(slot, body);
            }
        }
        // What spawned the player may have done so again.
        let twin = world.of_kind(Name::new(PLAYER)).find(|&slot| world.entity(slot).id >= first_new_id);
        if let (Some(twin), Some(player)) = (twin, player.filter(|&slot| world.entity(slot).alive)) {
            hand_over(&mut world, twin, player);
        }
        world.sweep();
        Ok(())
    }
}
