//! Starts a level: places its entities, then creates them.

use std::rc::Rc;

use rhai::Dynamic;

use crate::assets::{Level, Prop};
use crate::physics::{Body, Shape, Slot};
use crate::script::{Content, Host, Outcome};
use crate::world::{Entity, Handle, Name, Props, World};

/// The level, or the first thing that is wrong with it.
pub fn named(content: &Content, name: &str) -> Outcome<Rc<Level>> {
    content.levels.get(name).map_err(|mut errors| errors.swap_remove(0))
}

pub fn start_named(host: &Host, name: &str) -> Outcome<()> {
    let level = named(&host.content(), name)?;
    start(host, name, &level, None)
}

/// A `survivor` stays as it is, id and all, in place of the first of its kind that the level makes.
pub fn start(host: &Host, name: &str, level: &Rc<Level>, survivor: Option<(Entity, Body)>) -> Outcome<()> {
    host.world_mut().clear_for(name.into(), level.clone());
    let (mut placed, kept) = place(&mut host.world_mut(), level, survivor.clone());
    let replaces_a_placement = placed.iter().any(|&slot| Some(slot) == kept);
    placed.retain(|&slot| Some(slot) != kept);
    for &slot in &placed {
        if host.is_alive(slot) {
            host.create(slot)?;
        }
    }
    let mut world = host.world_mut();
    // Only now is each one's size known.
    for slot in placed {
        let body = world.space.body(slot);
        if !body.ghost && world.space.terrain().holds(body.shape) {
            let offset = world.space.free_spot_above(slot);
            world.space.teleport_by(slot, offset);
        }
    }
    if let (Some(slot), Some((entity, body))) = (kept.filter(|&slot| world.entity(slot).alive), survivor) {
        restore(&mut world, slot, entity, body);
        let spawned_twin = world.of_kind(world.entity(slot).kind).find(|&other| other != slot && !replaces_a_placement);
        if let Some(twin) = spawned_twin {
            hand_over(&mut world, twin, slot);
        }
    }
    world.sweep();
    Ok(())
}

/// Gives the slot of each placement, and of the survivor. The others' ids flow round its id.
fn place(world: &mut World, level: &Level, mut survivor: Option<(Entity, Body)>) -> (Vec<Slot>, Option<Slot>) {
    let kind = survivor.as_ref().map(|(entity, _)| entity.kind.as_str());
    let replaced = level.placements.iter().position(|placement| Some(&*placement.kind) == kind);
    let (mut slots, mut kept) = (Vec::with_capacity(level.placements.len()), None);
    for (_, placement) in level.placements.iter().enumerate().filter(|(index, _)| Some(*index) != replaced) {
        let due = survivor.take_if(|(entity, _)| entity.id == world.next_id());
        kept = kept.or(due.map(|(entity, body)| world.adopt(entity, body)));
        let (w, h) = placement.size.unwrap_or((Entity::DEFAULT_SIDE, Entity::DEFAULT_SIDE));
        slots.push(world.spawn(
            Name::new(&placement.kind),
            Shape { x: placement.x, y: placement.y, w, h },
            Props::default(),
        ));
    }
    kept = kept.or(survivor.map(|(entity, body)| world.adopt(entity, body)));
    if let (Some(index), Some(slot)) = (replaced, kept) {
        slots.insert(index, slot);
    }
    // A property can name any other placement, so these wait until all have their places.
    for (placement, &slot) in level.placements.iter().zip(&slots).filter(|(placement, _)| !placement.props.is_empty()) {
        let props = placement
            .props
            .iter()
            .map(|(name, prop)| (name.clone(), to_value(prop, &|index| world.handle(slots[index]))))
            .collect();
        Rc::make_mut(&mut world.entity_mut(slot).birth).props = props;
    }
    (slots, kept)
}

/// Undoes whatever the others' `create()` did to the survivor. The entities that it knew are gone.
fn restore(world: &mut World, slot: Slot, mut entity: Entity, body: Body) {
    let itself = world.handle(slot);
    entity.replace_handles(&|other| (other.id == itself.id).then_some(itself));
    *world.entity_mut(slot) = entity;
    world.space.insert(slot, body);
    if !body.ghost {
        world.space.teleport_by(slot, world.space.nearest_free_spot(slot));
    }
}

/// Removes an entity, and gives those that knew it another instead.
fn hand_over(world: &mut World, from: Slot, to: Slot) {
    let (old, new) = (world.handle(from), world.handle(to));
    world.destroy(from);
    for slot in world.order().to_vec() {
        world.entity_mut(slot).replace_handles(&|other| Some(if other == old { new } else { other }));
    }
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
