//! Starts a level: places its entities, then creates them.

use std::rc::Rc;

use rhai::Dynamic;

use crate::level::{Level, Prop};
use crate::physics::{Body, Shape, Slot};
use crate::script::{Content, Host, Outcome};
use crate::world::{Entity, Handle, Name, replace_handles};

/// The level, or the first thing that is wrong with it.
pub fn named(content: &Content, name: &str) -> Outcome<Rc<Level>> {
    content.levels.get(name).map_err(|mut errors| errors.swap_remove(0))
}

pub fn start_named(host: &Host, name: &str) -> Outcome<()> {
    let level = named(&host.content(), name)?;
    start(host, name, &level, None)
}

/// A `survivor` keeps its id and state, and stands in for the first placement of its kind.
pub fn start(host: &Host, name: &str, level: &Rc<Level>, survivor: Option<(Entity, Body)>) -> Outcome<()> {
    let placed = place(host, name, level, survivor);
    for &slot in &placed {
        if host.is_alive(slot) {
            host.create(slot)?;
        }
    }
    // Only now is each one's size known.
    let mut world = host.world_mut();
    for slot in placed {
        let body = world.space.body(slot);
        if !body.ghost && world.space.terrain().holds(body.shape) {
            let offset = world.space.free_spot_above(slot);
            world.space.teleport_by(slot, offset);
        }
    }
    world.sweep();
    Ok(())
}

/// Gives the slots of the entities that have yet to be created.
fn place(host: &Host, name: &str, level: &Rc<Level>, mut survivor: Option<(Entity, Body)>) -> Vec<Slot> {
    let mut world = host.world_mut();
    world.clear_for(name.into(), level.clone());
    let count = level.placements.len();
    let kept = survivor.as_ref().map(|(entity, _)| {
        let replaced = level.placements.iter().position(|placement| *placement.kind == *entity.kind.as_str());
        let others = count - usize::from(replaced.is_some());
        (Handle::expected((entity.id as usize - 1).min(others), entity.id), replaced)
    });
    // An empty world gives out ids from 1 and slots from 0; the others flow round the survivor.
    let handle_of = |index: usize| match kept {
        Some((handle, replaced)) if replaced == Some(index) => handle,
        _ => {
            let rank = index
                - usize::from(kept.is_some_and(|(_, replaced)| replaced.is_some_and(|replaced| replaced < index)));
            let slot = rank + usize::from(kept.is_some_and(|(handle, _)| rank + 1 >= handle.id as usize));
            Handle::expected(slot, slot as u32 + 1)
        }
    };
    if let (Some((entity, _)), Some((handle, _))) = (&mut survivor, kept) {
        let only_itself = |other: Handle| (other.id == handle.id).then_some(handle);
        Rc::make_mut(&mut entity.fields).iter_mut().for_each(|(_, value)| replace_handles(value, &only_itself));
        Rc::make_mut(&mut Rc::make_mut(&mut entity.birth).props)
            .iter_mut()
            .for_each(|(_, value)| replace_handles(value, &only_itself));
        entity.blocker = None;
    }
    let mut placed = Vec::with_capacity(count);
    for (index, placement) in level.placements.iter().enumerate() {
        if let Some((entity, body)) = survivor.take_if(|(entity, _)| entity.id == world.next_id()) {
            world.adopt(entity, body);
        }
        if kept.is_none_or(|(_, replaced)| replaced != Some(index)) {
            let (w, h) = placement.size.unwrap_or((Entity::DEFAULT_SIDE, Entity::DEFAULT_SIDE));
            let props = placement.props.iter().map(|(name, prop)| (name.clone(), to_value(prop, &handle_of))).collect();
            placed.push(world.spawn(Name::new(&placement.kind), Shape { x: placement.x, y: placement.y, w, h }, props));
        }
    }
    if let Some((entity, body)) = survivor {
        world.adopt(entity, body);
    }
    placed
}

fn to_value(prop: &Prop, handle_of: &impl Fn(usize) -> Handle) -> Dynamic {
    match prop {
        Prop::Nothing => Dynamic::UNIT,
        Prop::Bool(truth) => (*truth).into(),
        Prop::Whole(whole) => (*whole).into(),
        Prop::Decimal(decimal) => (*decimal).into(),
        Prop::Text(text) => text.into(),
        Prop::List(items) => Dynamic::from_array(items.iter().map(|item| to_value(item, handle_of)).collect()),
        Prop::Map(items) => {
            Dynamic::from_map(items.iter().map(|(key, item)| (key.into(), to_value(item, handle_of))).collect())
        }
        Prop::Entity(index) => Dynamic::from(handle_of(*index)),
    }
}
