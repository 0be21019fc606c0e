//! Brings a running world in line with levels that have been saved, changing only what was edited.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::level_diff::{Fate, LevelDiff};
use super::remap::{Lineages, Remap};
use crate::assets::{Level, MAX_ENTITIES, PLAYER};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::{Host, Outcome, Program};
use crate::sim::{create_placed, hand_over, place, set_placement};
use crate::world::{Entity, Handle, Name, Placed, World};

/// What is left to do once the entities are in their places.
#[derive(Default)]
pub struct LevelEdit {
    pub remap: Remap,
    /// The old foot and the new of each placement that has moved by itself.
    pub moved: Vec<[(i32, i32); 2]>,
    /// The player and survivors whose placements have moved or changed. They get that as an edit to `create()`.
    pub given_new_placements: FxHashSet<Slot>,
    /// The indices of the placements whose entities have yet to be created.
    pub to_create: Vec<usize>,
}

fn is_placed_by(entity: &Entity, level: &Rc<Level>) -> bool {
    entity.birth.placed.as_ref().is_some_and(|placed| Rc::ptr_eq(&placed.level, level))
}

/// By id: the entities that an edit has ended, each with the index of the placement that follows it, if any.
type Ended = FxHashMap<u32, Option<usize>>;

/// Destroys what is gone, and what that or anything that starts afresh has spawned. Also gives the entity that each of
/// the new level's placements keeps. One that starts afresh while alive keeps its id, and so its turn in a tick.
fn end_what_is_over(world: &mut World, diff: &LevelDiff, placements: usize) -> (Vec<Option<Handle>>, Ended) {
    let (mut kept, mut ended) = (vec![None; placements], Ended::default());
    for (&handle, &fate) in world.placed.iter().zip(&diff.fates) {
        let living = world.living(handle).map(|slot| world.entity(slot));
        match fate {
            Fate::Unchanged(index) => kept[index] = Some(handle),
            Fate::MovedOrChanged(index) => {
                kept[index] = living.map(|_| handle);
                ended.extend((!living.is_some_and(Entity::carries_on)).then_some((handle.id, Some(index))));
            }
            // A survivor from another level only stands in for the placement.
            Fate::Gone if living.is_some_and(|entity| !is_placed_by(entity, &world.level)) => {}
            Fate::Gone => _ = ended.insert(handle.id, None),
        }
    }
    // An owner is older than what it owns, so one pass finds all.
    for slot in world.order().to_vec() {
        let entity = world.entity(slot);
        if !entity.carries_on() && entity.birth.owner.is_some_and(|owner| ended.contains_key(&owner.id)) {
            ended.insert(entity.id, None);
        }
        if ended.get(&entity.id) == Some(&None) {
            world.destroy(slot);
        }
    }
    (kept, ended)
}

impl LevelEdit {
    /// Changes the terrain, and adds and removes entities, for the newest version of the world's level. No script runs.
    pub fn begin(world: &mut World, program: &Program, level: &Rc<Level>, lineages: &Lineages) -> LevelEdit {
        let mut edit = LevelEdit::default();
        if !Rc::ptr_eq(level, &world.level) {
            edit.change_level(world, level, lineages);
        }
        edit.follow_other_levels(world, program, lineages);
        edit
    }

    fn change_level(&mut self, world: &mut World, level: &Rc<Level>, lineages: &Lineages) {
        let (name, old_level) = (world.level_name.clone(), world.level.clone());
        let diff = LevelDiff::between(&old_level, level, lineages);
        let (kept, ended) = end_what_is_over(world, &diff, level.placements.len());
        world.swap_level(level.clone(), |foot| diff.remap.offset_at(foot));

        // A player that no placement accounts for takes the place of a new one.
        let mut player = world.player().map(|slot| world.handle(slot)).filter(|&player| !kept.contains(&Some(player)));
        let mut entities = Vec::new();
        for (index, (placement, kept)) in level.placements.iter().zip(kept).enumerate() {
            let entity = kept.or_else(|| player.take_if(|_| *placement.kind == *PLAYER));
            if entity.is_none_or(|entity| ended.contains_key(&entity.id)) {
                self.to_create.push(index);
            }
            entities.push(entity.unwrap_or_else(|| place(world, placement)));
        }
        world.placed = entities.as_slice().into();
        let follower = |old: Handle| ended.get(&old.id).map_or(Some(old), |index| index.map(|index| entities[index]));
        if !ended.is_empty() {
            world.replace_handles(&follower);
        }
        for slot in world.order().to_vec() {
            if is_placed_by(world.entity(slot), &old_level) {
                self.follow_placement(world, slot, (&name, level), &diff, &entities);
            }
        }
        for (before, fate) in old_level.placements.iter().zip(diff.fates) {
            if let Fate::MovedOrChanged(index) = fate {
                self.moved.push([before, &level.placements[index]].map(|placement| (placement.x, placement.y)));
            }
        }
        self.remap = diff.remap;
    }

    /// A survivor keeps up with the level that placed it, wherever it is now.
    fn follow_other_levels(&mut self, world: &mut World, program: &Program, lineages: &Lineages) {
        let mut diffs = FxHashMap::default();
        for slot in world.order().to_vec() {
            let entity = world.entity_mut(slot);
            let Some(old) = entity.birth.placed.clone().filter(|_| entity.persists) else { continue };
            let Some(level) = program.levels.get(&old.level_name).ok().filter(|new| !Rc::ptr_eq(new, &old.level))
            else {
                continue;
            };
            let diff =
                diffs.entry(Rc::as_ptr(&old.level)).or_insert_with(|| LevelDiff::between(&old.level, &level, lineages));
            match diff.fates[old.index] {
                // It is this level's player now.
                Fate::Gone if entity.kind.as_str() == PLAYER => Rc::make_mut(&mut entity.birth).placed = None,
                Fate::Unchanged(index) => Rc::make_mut(&mut entity.birth).placed = Some(Placed { level, index, ..old }),
                _ => self.follow_placement(world, slot, (&old.level_name, &level), diff, &[]),
            }
        }
    }

    /// Gives a placed entity the new version of its placement. `entities` are those that its properties can name.
    fn follow_placement(
        &mut self,
        world: &mut World,
        slot: Slot,
        (name, level): (&Rc<str>, &Rc<Level>),
        diff: &LevelDiff,
        entities: &[Handle],
    ) {
        let entity = world.entity_mut(slot);
        let Some(old) = entity.birth.placed.clone().filter(|_| entity.alive) else { return };
        let fate = diff.fates[old.index];
        let (Fate::Unchanged(index) | Fate::MovedOrChanged(index)) = fate else { return world.destroy(slot) };
        set_placement(
            Rc::make_mut(&mut entity.birth),
            Placed { level_name: name.clone(), level: level.clone(), index },
            entities,
        );
        match fate {
            Fate::MovedOrChanged(_) if entity.carries_on() => _ = self.given_new_placements.insert(slot),
            Fate::MovedOrChanged(_) => world.start_afresh(slot),
            _ => {}
        }
    }

    /// Runs the `create()` hooks of what is new, moved or changed. They leave the player, survivors and the game's
    /// random numbers as they were.
    pub fn finish(&self, host: &Host) -> Outcome<()> {
        let mut world = host.world_mut();
        if world.living_count() > MAX_ENTITIES {
            return Err(Diagnostic::over_limit("with those that are alive, this level would be", "50,000 entities"));
        }
        let slots = world.order().iter().copied().filter(|_| !self.to_create.is_empty());
        let kept = slots.filter(|&slot| world.entity(slot).is_created && world.entity(slot).carries_on());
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
