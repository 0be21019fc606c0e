//! Starts a level: carries the survivors over, places its entities, then creates them.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::Dynamic;
use rustc_hash::FxHashMap;

use crate::assets::{Level, PLAYER, Placement, Prop};
use crate::physics::{Shape, Slot};
use crate::script::{Host, Outcome, Program, lifecycle};
use crate::world::{Birth, Entity, Handle, Name, Placed, Props, Stored, World};

/// The level, or the first thing that is wrong with it.
pub fn level_named(program: &Program, name: &str) -> Outcome<Rc<Level>> {
    program.levels.get(name).map_err(|mut errors| errors.swap_remove(0))
}

pub fn start_level_named(host: &Host, name: &str) -> Outcome<()> {
    let level = level_named(&host.program(), name)?;
    start_level(host, name, &level)
}

pub fn start_level(host: &Host, name: &str, level: &Rc<Level>) -> Outcome<()> {
    let mut world = host.world_mut();
    let survivors = clear_but_for_survivors(&mut world, name, level);
    let player = world.player().map(|slot| world.handle(slot));
    let stand_ins = stand_ins(&world, &survivors);
    let entity_for =
        |(index, placement)| stand_ins.get(&index).copied().unwrap_or_else(|| place(&mut world, placement));
    let placed: Rc<[Handle]> = level.placements.iter().enumerate().map(entity_for).collect();
    world.placed = placed;
    let mut places_a_player = false;
    for (&index, survivor) in stand_ins.iter().filter(|&(&index, _)| *level.placements[index].kind == *PLAYER) {
        arrive(&mut world, survivor.slot(), shape_of(&level.placements[index]));
        places_a_player = true;
    }
    drop(world);
    create_placed(host, &Vec::from_iter((0..level.placements.len()).filter(|index| !stand_ins.contains_key(index))))?;

    // If the level places no player, something's `create()` may have spawned a second one.
    let mut world = host.world_mut();
    let twin = world.of_kind(Name::new(PLAYER)).find(|&other| !survivors.contains(&world.handle(other)));
    if let (Some(player), Some(twin), false) = (player.and_then(|player| world.living(player)), twin, places_a_player) {
        let start = world.space.body(twin).shape;
        arrive(&mut world, player, start);
        hand_over(&mut world, twin, player);
    }
    drop(world);
    for survivor in survivors {
        if host.is_alive(survivor.slot()) && host.world().entity(survivor.slot()).persists {
            _ = host.call_if_present(survivor.slot(), |hooks| hooks.level_started.as_ref(), Vec::new)?;
        }
    }
    host.world_mut().sweep();
    Ok(())
}

/// Those that have called `persist()` take the first ids. Any other entity in their fields becomes `()`.
fn clear_but_for_survivors(world: &mut World, name: &str, level: &Rc<Level>) -> Vec<Handle> {
    let slots = world.order().iter().copied().filter(|&slot| world.entity(slot).persists && world.entity(slot).alive);
    let survivors: Vec<_> = slots.map(|slot| (world.entity(slot).clone(), *world.space.body(slot))).collect();
    world.clear_for(name.into(), level.clone());
    let mut by_old_id = FxHashMap::default();
    for (entity, mut body) in survivors {
        let old_id = entity.id;
        body.id = world.next_id();
        let slot = world.adopt(Entity { id: body.id, ..entity }, body);
        by_old_id.insert(old_id, world.handle(slot));
    }
    world.replace_handles(&|old| by_old_id.get(&old.id).copied());
    world.order().iter().map(|&slot| world.handle(slot)).collect()
}

/// The survivors that take the place of one of the level's own, by the index of that placement.
fn stand_ins(world: &World, survivors: &[Handle]) -> BTreeMap<usize, Handle> {
    let placements = &world.level.placements;
    let mut players = (0..placements.len()).filter(|&index| *placements[index].kind == *PLAYER);
    let mut stand_ins = BTreeMap::new();
    for &survivor in survivors {
        let entity = world.entity(survivor.slot());
        let from_here = entity.birth.placed.as_ref().filter(|placed| Rc::ptr_eq(&placed.level, &world.level));
        let index = if entity.kind.as_str() == PLAYER { players.next() } else { from_here.map(|placed| placed.index) };
        if let Some(index) = index {
            stand_ins.entry(index).or_insert(survivor);
        }
    }
    stand_ins
}

fn shape_of(placement: &Placement) -> Shape {
    let (w, h) = placement.size.unwrap_or((Entity::DEFAULT_SIDE, Entity::DEFAULT_SIDE));
    Shape { x: placement.x, y: placement.y, w, h }
}

/// Adds the entity for a placement. It waits for [`create_placed`], since a property can name any other placement.
pub fn place(world: &mut World, placement: &Placement) -> Handle {
    let slot = world.spawn(Name::new(&placement.kind), shape_of(placement), Props::default(), None);
    world.handle(slot)
}

/// Gives a birth its place, size and properties. `entities` are those of the level's placements.
pub fn set_placement(birth: &mut Birth, placed: Placed, entities: &[Handle]) {
    let placement = &placed.level.placements[placed.index];
    birth.shape = shape_of(placement);
    if !placement.props.is_empty() || !birth.props.is_empty() {
        birth.props = placement.props.iter().map(|(name, prop)| (name.clone(), to_stored(prop, entities))).collect();
    }
    birth.placed = Some(placed);
}

/// Runs `create()` for the entities of the level's placements with those indices.
pub fn create_placed(host: &Host, indices: &[usize]) -> Outcome<()> {
    let mut world = host.world_mut();
    let entities = world.placed.clone();
    for &index in indices {
        let placed = Placed { level_name: world.level_name.clone(), level: world.level.clone(), index };
        set_placement(Rc::make_mut(&mut world.entity_mut(entities[index].slot()).birth), placed, &entities);
    }
    drop(world);
    let slots = || indices.iter().map(|&index| entities[index].slot());
    for slot in slots().filter(|&slot| host.is_alive(slot)) {
        lifecycle::create(host, slot)?;
    }
    // Only now is each one's size known.
    slots().for_each(|slot| raise_out_of_terrain(&mut host.world_mut(), slot));
    Ok(())
}

/// Puts a surviving player where the level's own would have started.
fn arrive(world: &mut World, player: Slot, start: Shape) {
    let at = world.space.body(player).shape;
    world.space.teleport_by(player, (start.x - at.x, start.y - at.y));
    raise_out_of_terrain(world, player);
}

fn raise_out_of_terrain(world: &mut World, slot: Slot) {
    let body = world.space.body(slot);
    if !body.ghost && world.terrain().holds(body.shape) {
        let offset = world.space.free_spot_above(slot);
        world.space.teleport_by(slot, offset);
    }
}

/// Destroys `from` and what was spawned while its `create()` ran, and points every field that held `from` at `to`.
pub fn hand_over(world: &mut World, from: Slot, to: Slot) {
    let (old, new) = (world.handle(from), world.handle(to));
    let ids = old.id..world.entity(from).next_id_after_create;
    for slot in world.order().to_vec() {
        if ids.contains(&world.entity(slot).id) {
            world.destroy(slot);
        }
    }
    world.replace_handles(&|other| Some(if other == old { new } else { other }));
}

fn to_stored(prop: &Prop, entities: &[Handle]) -> Stored {
    Stored::Plain(match prop {
        Prop::List(items) => return Stored::array(items.iter().map(|item| to_stored(item, entities)).collect()),
        Prop::Map(items) => {
            return Stored::map(
                items.iter().map(|(key, item)| (key.as_str().into(), to_stored(item, entities))).collect(),
            );
        }
        Prop::Nothing => Dynamic::UNIT,
        Prop::Bool(truth) => (*truth).into(),
        Prop::Whole(whole) => (*whole).into(),
        Prop::Decimal(decimal) => (*decimal).into(),
        Prop::Text(text) => text.into(),
        Prop::Entity(index) => entities.get(*index).copied().map_or(Dynamic::UNIT, Dynamic::from),
    })
}
