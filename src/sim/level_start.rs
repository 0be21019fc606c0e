//! Starts a level: places its entities, then creates them.

use std::collections::VecDeque;
use std::rc::Rc;

use rhai::Dynamic;
use rustc_hash::FxHashMap;

use crate::assets::{Level, Prop};
use crate::physics::{Body, Shape, Slot};
use crate::script::{Host, Outcome, Program, lifecycle};
use crate::world::{Entity, Handle, Makers, Name, Props, Stored, World};

/// Entities that carry on through an edit to their level, just as they are, ids and all.
#[derive(Default)]
pub struct Kept {
    /// It takes the place of the level's first entity of its kind.
    pub player: Option<Handle>,
    /// In order of id, and with the player.
    pub entities: Vec<(Entity, Body)>,
}

/// The level, or the first thing that is wrong with it.
pub fn level_named(program: &Program, name: &str) -> Outcome<Rc<Level>> {
    program.levels.get(name).map_err(|mut errors| errors.swap_remove(0))
}

pub fn start_level_named(host: &Host, name: &str) -> Outcome<()> {
    let level = level_named(&host.program(), name)?;
    start_level(host, name, &level, Kept::default())
}

pub fn start_level(host: &Host, name: &str, level: &Rc<Level>, kept: Kept) -> Outcome<()> {
    host.world_mut().clear_for(name.into(), level.clone());
    let player = kept.entities.iter().find(|(entity, _)| kept.player.is_some_and(|player| player.id == entity.id));
    let player = player.map(|(entity, _)| (entity.id, entity.kind));
    let replaced =
        player.and_then(|(_, kind)| level.placements.iter().position(|placement| *placement.kind == *kind.as_str()));
    let (mut placed, kept_handles) = place(&mut host.world_mut(), level, replaced, &kept);
    if let (Some(index), Some((id, _))) = (replaced, player) {
        placed.insert(index, kept_handles[&id]);
    }
    give_props(&mut host.world_mut(), level, &placed);
    placed.retain(|handle| !kept_handles.contains_key(&handle.id));
    for &handle in &placed {
        let slot = host.world().living(handle);
        slot.map_or(Ok(()), |slot| lifecycle::create(host, slot))?;
    }
    let world = &mut host.world_mut();
    // Only now is each one's size known.
    for handle in placed {
        raise_out_of_terrain(world, handle);
    }
    for (entity, body) in kept.entities {
        restore(world, entity, body, &kept_handles);
    }
    if let Some((id, kind)) = player
        && let Some(slot) = world.living(kept_handles[&id])
    {
        if !world.space.body(slot).ghost {
            let offset = world.space.nearest_free_spot(slot);
            world.space.teleport_by(slot, offset);
        }
        // If the level places no player, something's `create()` may have spawned a second one.
        let twin = world.of_kind(kind).find(|&other| !kept_handles.contains_key(&world.entity(other).id));
        if let (Some(twin), None) = (twin, replaced) {
            hand_over(world, twin, slot);
        }
    }
    world.sweep();
    Ok(())
}

/// Adds all placements but the one `replaced`, with the ids that the kept entities leave free.
/// Gives the new handles of those placements, and of the kept by their ids.
fn place(
    world: &mut World,
    level: &Level,
    replaced: Option<usize>,
    kept: &Kept,
) -> (Vec<Handle>, FxHashMap<u32, Handle>) {
    let mut waiting: VecDeque<_> = kept.entities.iter().collect();
    let mut kept_handles = FxHashMap::default();
    let mut adopt = |world: &mut World, (entity, body): &(Entity, Body)| {
        let slot = world.adopt(entity.clone(), *body);
        kept_handles.insert(entity.id, world.handle(slot));
    };
    let mut placed = Vec::with_capacity(level.placements.len());
    for (_, placement) in level.placements.iter().enumerate().filter(|(index, _)| Some(*index) != replaced) {
        while let Some(due) = waiting.pop_front_if(|(entity, _)| entity.id == world.next_id()) {
            adopt(world, due);
        }
        let (w, h) = placement.size.unwrap_or((Entity::DEFAULT_SIDE, Entity::DEFAULT_SIDE));
        let shape = Shape { x: placement.x, y: placement.y, w, h };
        let slot = world.spawn(Name::new(&placement.kind), shape, Props::default(), Makers::default());
        placed.push(world.handle(slot));
    }
    waiting.into_iter().for_each(|late| adopt(world, late));
    (placed, kept_handles)
}

/// A property can name any other placement, so this waits until all have their handles.
fn give_props(world: &mut World, level: &Level, placed: &[Handle]) {
    for (placement, &handle) in level.placements.iter().zip(placed).filter(|(placement, _)| !placement.props.is_empty())
    {
        let props = placement.props.iter().map(|(name, prop)| (name.clone(), to_stored(prop, placed))).collect();
        if let Some(slot) = world.resolve(handle) {
            Rc::make_mut(&mut world.entity_mut(slot).birth).props = props;
        }
    }
}

fn raise_out_of_terrain(world: &mut World, handle: Handle) {
    let Some(slot) = world.resolve(handle) else { return };
    let body = world.space.body(slot);
    if !body.ghost && world.terrain().holds(body.shape) {
        let offset = world.space.free_spot_above(slot);
        world.space.teleport_by(slot, offset);
    }
}

/// Undoes whatever the others' `create()` did to a kept entity. Of the entities that it knew, only the kept remain.
fn restore(world: &mut World, mut entity: Entity, body: Body, kept: &FxHashMap<u32, Handle>) {
    let Some(slot) = world.living(kept[&entity.id]) else { return };
    entity.replace_handles(&|other| kept.get(&other.id).copied());
    *world.entity_mut(slot) = entity;
    world.space.insert(slot, body);
}

/// Removes an entity and what its `create()` made, and gives those that knew it another instead.
fn hand_over(world: &mut World, from: Slot, to: Slot) {
    let (old, new) = (world.handle(from), world.handle(to));
    for slot in world.with_all_that_it_made(from) {
        world.destroy(slot);
    }
    for slot in world.order().to_vec() {
        world.entity_mut(slot).replace_handles(&|other| Some(if other == old { new } else { other }));
    }
}

fn to_stored(prop: &Prop, placed: &[Handle]) -> Stored {
    Stored::Plain(match prop {
        Prop::List(items) => return Stored::array(items.iter().map(|item| to_stored(item, placed)).collect()),
        Prop::Map(items) => {
            return Stored::map(
                items.iter().map(|(key, item)| (key.as_str().into(), to_stored(item, placed))).collect(),
            );
        }
        Prop::Nothing => Dynamic::UNIT,
        Prop::Bool(truth) => (*truth).into(),
        Prop::Whole(whole) => (*whole).into(),
        Prop::Decimal(decimal) => (*decimal).into(),
        Prop::Text(text) => text.into(),
        Prop::Entity(index) => Dynamic::from(placed[*index]),
    })
}
