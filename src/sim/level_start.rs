//! Starts a level: places its entities, then creates them.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::Dynamic;

use super::survivors::Survivors;
use crate::assets::{Level, PLAYER, Prop};
use crate::physics::{Shape, Slot};
use crate::script::{Host, Outcome, Program, lifecycle};
use crate::world::{Entity, Handle, Makers, Name, Placed, Props, Stored, World};

/// What lives on from the level before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    /// Only what has called `persist()`.
    Persistent,
    /// For an edit to the level: also the player, where it is, and what its `create()` made.
    AlsoThePlayer,
}

/// The level, or the first thing that is wrong with it.
pub fn level_named(program: &Program, name: &str) -> Outcome<Rc<Level>> {
    program.levels.get(name).map_err(|mut errors| errors.swap_remove(0))
}

pub fn start_level_named(host: &Host, name: &str) -> Outcome<()> {
    let level = level_named(&host.program(), name)?;
    start_level(host, name, &level, Kept::Persistent)
}

pub fn start_level(host: &Host, name: &str, level: &Rc<Level>, kept: Kept) -> Outcome<()> {
    let is_edit = kept == Kept::AlsoThePlayer;
    let mut world = host.world_mut();
    let mut survivors = Survivors::take_from(&world, is_edit);
    world.clear_for(name.into(), level.clone());
    let stand_ins = survivors.stand_ins(name, level);
    let placed = place(&mut world, level, &stand_ins, &mut survivors);
    let players: Vec<usize> =
        stand_ins.keys().copied().filter(|&index| *level.placements[index].kind == *PLAYER).collect();
    let newcomers: Vec<Handle> =
        (0..placed.len()).filter(|index| !stand_ins.contains_key(index)).map(|index| placed[index]).collect();
    for &index in players.iter().filter(|_| !is_edit) {
        arrive(&mut world, placed[index], (level.placements[index].x, level.placements[index].y));
    }
    drop(world);
    for &handle in &newcomers {
        let slot = host.world().living(handle);
        slot.map_or(Ok(()), |slot| lifecycle::create(host, slot))?;
    }
    let mut world = host.world_mut();
    // Only now is each one's size known.
    newcomers.into_iter().for_each(|handle| raise_out_of_terrain(&mut world, handle));
    if is_edit {
        survivors.undo_changes(&mut world);
    }
    if let Some(slot) = survivors.player.and_then(|player| world.living(survivors.handles[player])) {
        if is_edit && !world.space.body(slot).ghost {
            let offset = world.space.nearest_free_spot(slot);
            world.space.teleport_by(slot, offset);
        }
        // If the level places no player, something's `create()` may have spawned a second one.
        let twin =
            world.of_kind(world.entity(slot).kind).find(|&other| !survivors.handles.contains(&world.handle(other)));
        if let Some(twin) = twin.filter(|_| players.is_empty()) {
            if !is_edit {
                let (player, start) = (world.handle(slot), world.space.body(twin).shape);
                arrive(&mut world, player, (start.x, start.y));
            }
            hand_over(&mut world, twin, slot);
        }
    }
    drop(world);
    for handle in survivors.handles {
        let slot = host.world().living(handle);
        if let Some(slot) = slot.filter(|&slot| host.world().entity(slot).persists) {
            _ = host.call_if_present(slot, |hooks| hooks.level_started.as_ref(), Vec::new)?;
        }
    }
    host.world_mut().sweep();
    Ok(())
}

/// Adds the survivors, and an entity for each placement that none stands in for. Gives each placement's entity.
fn place(
    world: &mut World,
    level: &Rc<Level>,
    stand_ins: &BTreeMap<usize, usize>,
    survivors: &mut Survivors,
) -> Vec<Handle> {
    let mut spawned = Vec::with_capacity(level.placements.len());
    for (index, placement) in level.placements.iter().enumerate() {
        spawned.push((!stand_ins.contains_key(&index)).then(|| {
            survivors.add_those_whose_id_is_next(world);
            let (w, h) = placement.size.unwrap_or((Entity::DEFAULT_SIDE, Entity::DEFAULT_SIDE));
            let shape = Shape { x: placement.x, y: placement.y, w, h };
            world.spawn(Name::new(&placement.kind), shape, Props::default(), Makers::default())
        }));
    }
    survivors.add_the_rest(world);
    let handle = |(index, slot): (usize, &Option<Slot>)| {
        slot.map_or_else(|| survivors.handles[stand_ins[&index]], |slot| world.handle(slot))
    };
    let placed: Vec<Handle> = spawned.iter().enumerate().map(handle).collect();
    // A property can name any other placement, so these wait until all have their entities.
    for (index, placement) in level.placements.iter().enumerate() {
        let Some(slot) = spawned[index] else { continue };
        let level_name = world.level_name.clone();
        let birth = Rc::make_mut(&mut world.entity_mut(slot).birth);
        birth.placed = Some(Placed { level_name, level: level.clone(), index });
        if !placement.props.is_empty() {
            birth.props = placement.props.iter().map(|(name, prop)| (name.clone(), to_stored(prop, &placed))).collect();
        }
    }
    placed
}

/// Puts a surviving player where the level's own would have started.
fn arrive(world: &mut World, player: Handle, (x, y): (i32, i32)) {
    let Some(slot) = world.resolve(player) else { return };
    let at = world.space.body(slot).shape;
    world.space.teleport_by(slot, (x - at.x, y - at.y));
    raise_out_of_terrain(world, player);
}

fn raise_out_of_terrain(world: &mut World, handle: Handle) {
    let Some(slot) = world.resolve(handle) else { return };
    let body = world.space.body(slot);
    if !body.ghost && world.terrain().holds(body.shape) {
        let offset = world.space.free_spot_above(slot);
        world.space.teleport_by(slot, offset);
    }
}

/// Destroys `from` and what its `create()` spawned, and points every field that held `from` at `to`.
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
