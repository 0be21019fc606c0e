//! Lets an edit to `create()` reach living entities: the old and the new version are both tried on
//! scratch copies, and what differs is merged.

use rhai::Dynamic;

use crate::physics::Slot;
use crate::script::api::BUILT_IN_FIELDS;
use crate::script::{Host, Outcome, lifecycle};
use crate::sim::{Moment, start_level_named};
use crate::world::{Entity, Fields, Name, Stored, World, to_json};

const NEVER_MERGED: [&str; 6] = ["x", "y", "xvel", "yvel", "xvel_fract", "yvel_fract"];

/// What one run of `create()` left in an entity.
struct Created {
    state: Option<Name>,
    /// In the order of [`BUILT_IN_FIELDS`].
    built_in: Vec<Dynamic>,
    own: Fields,
}

/// One run of `create()` on a scratch copy. `None` if the entity destroyed itself.
type Attempt = Outcome<Option<Created>>;

/// `new` is `old` under newer content. Only the entities in `slots` are updated.
pub fn merge_edited_creates(new: &mut Moment, host: &Host, old: &Moment, slots: &[Slot]) -> Outcome<()> {
    let program = new.content.program.clone();
    let is_edited: Vec<bool> =
        program.kinds.iter().map(|kind| !program.runs_like(&old.content.program, kind)).collect();
    let kind_of = |slot: Slot| program.kind(new.world.entity(slot).kind).map(|kind| kind.index);
    let mut slots: Vec<Slot> =
        slots.iter().copied().filter(|&slot| kind_of(slot).is_some_and(|kind| is_edited[kind])).collect();
    if slots.is_empty() {
        return Ok(());
    }
    slots.sort_by_key(|&slot| kind_of(slot));
    let first_scratch_id = new.world.next_id();
    let mut attempts = attempt_both(host, old.clone(), new.clone(), &slots)?;
    retry_at_level_start(host, old, new, &slots, &mut attempts)?;
    new.simulate(host, || {
        for (&slot, attempts) in slots.iter().zip(attempts) {
            update(host, slot, attempts, first_scratch_id)?;
        }
        host.world_mut().sweep();
        Ok(())
    })?;
    Ok(())
}

fn update(host: &Host, slot: Slot, attempts: (Attempt, Attempt), first_scratch_id: u32) -> Outcome<()> {
    let (chosen_state, had_no_states) = match attempts {
        (Ok(Some(old)), Ok(Some(new))) => {
            merge_built_in_fields(host, slot, &old, &new)?;
            merge_own_fields(host.world_mut().entity_mut(slot), &old, &new, first_scratch_id);
            (new.state, old.state.is_none())
        }
        (Ok(_), Err(error)) => return Err(error.note("while running the edited create() for an entity that is alive")),
        // The old one fails too, so the cause is the world as it is now, not the edit.
        (_, new) => (new.ok().flatten().and_then(|new| new.state), false),
    };
    let (kind, state) = (host.world().entity(slot).kind, host.world().entity(slot).state);
    let exists = |state| host.program().kind(kind).is_some_and(|kind| kind.script.hooks.state(state).is_some());
    if state.map_or(had_no_states, |state| !exists(state)) {
        host.world_mut().entity_mut(slot).state = None;
        if let Some(state) = chosen_state {
            lifecycle::enter(host, slot, state.as_str())?;
        }
    }
    Ok(())
}

/// Tries the failed attempts again in a fresh start of the level. A `create()` may look for an entity that is gone by
/// now, or read a field that the same edit gives to another.
fn retry_at_level_start(
    host: &Host,
    old: &Moment,
    new: &Moment,
    slots: &[Slot],
    attempts: &mut [(Attempt, Attempt)],
) -> Outcome<()> {
    let mut failed: Vec<usize> =
        (0..slots.len()).filter(|&index| attempts[index].0.is_err() || attempts[index].1.is_err()).collect();
    if failed.is_empty() {
        return Ok(());
    }
    let (Some(fresh_old), Some(fresh_new)) = (restarted(old, host), restarted(new, host)) else { return Ok(()) };
    let is_there = |fresh: &World, slot| {
        fresh.living(new.world.handle(slot)).is_some() && fresh.entity(slot).kind == new.world.entity(slot).kind
    };
    failed.retain(|&index| is_there(&fresh_old.world, slots[index]) && is_there(&fresh_new.world, slots[index]));
    let again =
        attempt_both(host, fresh_old, fresh_new, &failed.iter().map(|&index| slots[index]).collect::<Vec<_>>())?;
    for (index, pair) in failed.into_iter().zip(again) {
        attempts[index] = pair;
    }
    Ok(())
}

/// The level as it starts, but with each entity that is still alive born as it really was.
fn restarted(moment: &Moment, host: &Host) -> Option<Moment> {
    let mut fresh = moment.clone();
    fresh.simulate(host, || start_level_named(host, &moment.world.level_name)).ok()?;
    for &slot in moment.world.order() {
        if fresh.world.living(moment.world.handle(slot)).is_some() {
            fresh.world.entity_mut(slot).birth = moment.world.entity(slot).birth.clone();
        }
    }
    Some(fresh)
}

fn attempt_both(host: &Host, old: Moment, new: Moment, slots: &[Slot]) -> Outcome<Vec<(Attempt, Attempt)>> {
    let attempt_all = |mut scratch: Moment| {
        let (attempts, _) =
            scratch.simulate(host, || Ok(slots.iter().map(|&slot| attempt(host, slot)).collect::<Vec<_>>()))?;
        Outcome::Ok(attempts)
    };
    Ok(attempt_all(old)?.into_iter().zip(attempt_all(new)?).collect())
}

/// Runs `create()` on the entity as it was born, and then puts the entity back.
fn attempt(host: &Host, slot: Slot) -> Attempt {
    let mut world = host.world_mut();
    let (entity, body, count) = (world.entity(slot).clone(), *world.space.body(slot), world.order().len());
    if !entity.alive {
        return Ok(None);
    }
    world.random = entity.birth.random;
    world.time.elapsed = entity.birth.tick;
    world.memory = entity.birth.memory.clone();
    *world.entity_mut(slot) = Entity::new(entity.id, entity.kind, entity.birth.clone());
    world.space.insert(slot, World::new_body(entity.id, entity.kind, entity.birth.shape));
    drop(world);
    let result = lifecycle::create(host, slot).map_err(|error| error.after_prints(host.take_prints()));
    host.take_prints();
    let mut world = host.world_mut();
    for index in count..world.order().len() {
        let spawned = world.order()[index];
        world.destroy(spawned);
    }
    if !world.entity(slot).alive {
        return result.map(|()| None);
    }
    let created = Created {
        state: world.entity(slot).state,
        built_in: BUILT_IN_FIELDS.iter().map(|field| (field.get)(&world, slot)).collect(),
        own: world.entity(slot).fields.clone(),
    };
    *world.entity_mut(slot) = entity;
    world.space.insert(slot, body);
    result.map(|()| Some(created))
}

fn merge_built_in_fields(host: &Host, slot: Slot, old: &Created, new: &Created) -> Outcome<()> {
    let world = &mut host.world_mut();
    for (field, (old, new)) in BUILT_IN_FIELDS.iter().zip(old.built_in.iter().zip(&new.built_in)) {
        if let Some(set) = field.set
            && !NEVER_MERGED.contains(&field.name)
            && to_json(old) != to_json(new)
            && to_json(old) == to_json(&(field.get)(world, slot))
        {
            set(world, slot, new, &host.program().sprites)?;
        }
    }
    Ok(())
}

fn merge_own_fields(entity: &mut Entity, old: &Created, new: &Created, first_scratch_id: u32) {
    for (name, new) in new.own.iter() {
        let old = old.own.iter().find(|(other, _)| other == name).map(|(_, value)| value);
        let holds_scratch_entity = || new.any_handle(&|handle| handle.id >= first_scratch_id);
        let takes_new_value = match (old, entity.field(name)) {
            (_, None) => true,
            (Some(old), Some(now)) => old != new && is_unchanged(old, now) && !holds_scratch_entity(),
            (None, Some(_)) => false,
        };
        if takes_new_value {
            let mut value = new.clone();
            value.replace_handles(&|handle| (handle.id < first_scratch_id).then_some(handle));
            entity.set_field(name, value);
        }
    }
}

/// `2` and `2.0` count as the same, since arithmetic turns one into the other.
fn is_unchanged(start: &Stored, now: &Stored) -> bool {
    match (start, now) {
        (Stored::Plain(start), Stored::Plain(now))
            if let (Ok(whole), Ok(decimal)) = (start.as_int(), now.as_float()) =>
        {
            decimal == whole as f64
        }
        _ => start == now,
    }
}
