//! Puts entities that an edit has added or moved where they would be by now, had the level always had them there.

use rustc_hash::FxHashMap;

use crate::physics::{Body, Slot};
use crate::script::{Host, Program};
use crate::sim::{Moment, start_level_named};
use crate::world::{Entity, Handle, Input, World};

/// The most that the level is run again for, counting each entity that acts in each tick. It is a second or two.
const MOST_TURNS: u64 = 1_000_000;

/// `indices` are of the level's placements. Gives a notice if they have to start afresh instead.
pub fn put_in_phase(now: &mut Moment, host: &Host, indices: &[usize]) -> Option<String> {
    let (world, program) = (&now.world, &now.content.program);
    let acts = |slot: Slot| acts_by_itself(world.entity(slot), program);
    if !indices.iter().any(|&index| world.living(world.placed[index]).is_some_and(acts)) {
        return None;
    }
    if world.ticks_in_level * world.order().iter().filter(|&&slot| acts(slot)).count() as u64 > MOST_TURNS {
        return Some("this level has run too long to run again, so what is new or moved starts afresh".to_owned());
    }
    let fresh = fresh_run(now, host)?;
    take_from(&fresh, &mut now.world, indices);
    None
}

fn acts_by_itself(entity: &Entity, program: &Program) -> bool {
    entity.state.is_some() || program.kind(entity.kind).is_some_and(|kind| kind.script.hooks.step.is_some())
}

/// The level as it is now, run with no keys for as long as it has been played. `None` if a script fails.
fn fresh_run(now: &Moment, host: &Host) -> Option<World> {
    let mut fresh = now.clone();
    (fresh.world.random, fresh.world.memory) = now.world.at_level_start.clone();
    fresh.world.time.elapsed -= now.world.ticks_in_level;
    fresh.world.input = Input::default();
    fresh.simulate(host, || start_level_named(host, &now.world.level_name)).ok()?;
    fresh.world.keeps_its_level = true;
    for _ in 0..now.world.ticks_in_level {
        // No key will come to end a pause.
        (fresh.world.time.is_paused, fresh.world.time.frozen_for) = (false, 0);
        fresh.tick(host, &Input::default(), None).0.ok()?;
    }
    Some(fresh.world)
}

/// Replaces the entities of those placements, and what they have spawned. Any that `fresh` has lost stays as it is.
fn take_from(fresh: &World, world: &mut World, indices: &[usize]) {
    let mut twins: FxHashMap<u32, Handle> = fresh.placed.iter().map(|it| it.id).zip(world.placed.to_vec()).collect();
    twins.extend(fresh.player().map(|slot| fresh.entity(slot).id).zip(world.player().map(|slot| world.handle(slot))));
    let both_living = |&index: &usize| fresh.living(fresh.placed[index]).zip(world.living(world.placed[index]));
    let mut pairs: Vec<(Slot, Slot)> = indices.iter().filter_map(both_living).collect();

    let owners: FxHashMap<u32, u32> =
        pairs.iter().map(|&(from, to)| (fresh.entity(from).id, world.entity(to).id)).collect();
    let owner_of = |entity: &Entity| entity.birth.owner.filter(|_| !entity.carries_on()).map(|owner| owner.id);
    for slot in world.order().to_vec() {
        if owner_of(world.entity(slot)).is_some_and(|owner| owners.values().any(|&id| id == owner)) {
            world.destroy(slot);
        }
    }
    for &from in fresh.order() {
        let Entity { id, kind, birth, .. } = fresh.entity(from);
        if owner_of(fresh.entity(from)).is_some_and(|owner| owners.contains_key(&owner)) {
            let to = world.spawn(*kind, birth.shape, birth.props.clone(), None);
            twins.insert(*id, world.handle(to));
            pairs.push((from, to));
        }
    }
    for (from, to) in pairs {
        let id = world.entity(to).id;
        let mut entity = Entity { id, next_id_after_create: id + 1, ..fresh.entity(from).clone() };
        entity.replace_handles(&|handle| twins.get(&handle.id).copied());
        *world.entity_mut(to) = entity;
        let mut body: Body = *fresh.space.body(from);
        body.id = id;
        world.space.insert(to, body);
    }
    world.sweep();
}
