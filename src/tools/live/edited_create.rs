//! Lets an edit to `create()`, or to the place and properties that it starts from, reach living entities. The old and
//! the new version are both tried on scratch copies, and what differs is merged.

use rhai::Dynamic;
use rustc_hash::FxHashMap;

use super::level_edit::LevelEdit;
use super::positions::{PROBE, move_positions};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::api::BUILT_IN_FIELDS;
use crate::script::{Host, Outcome, lifecycle};
use crate::sim::{Moment, start_level_named};
use crate::world::{Entity, Stored, to_json};

const NEVER_MERGED: [&str; 6] = ["x", "y", "xvel", "yvel", "xvel_fract", "yvel_fract"];

/// What one run of `create()` left in an entity.
struct Created {
    entity: Entity,
    /// In the order of [`BUILT_IN_FIELDS`].
    built_in: Vec<Dynamic>,
}

/// One run of `create()` on a scratch copy. `None` if the entity destroyed itself.
type Attempt = Outcome<Option<Created>>;

/// `new` is `old` under newer content. An entity is updated if its kind's code has changed, or what it was born with.
/// Gives a notice if the edit could not reach one.
pub fn merge_edited_creates(new: &mut Moment, host: &Host, old: &Moment, edit: &LevelEdit) -> Outcome<Option<String>> {
    let program = new.content.program.clone();
    let is_edited: Vec<bool> =
        program.kinds.iter().map(|kind| !program.runs_like(&old.content.program, kind)).collect();
    let kind_of = |slot: Slot| program.kind(new.world.entity(slot).kind).map(|kind| kind.index);
    let mut slots = new.world.order().to_vec();
    slots.retain(|&slot| new.world.entity(slot).alive && new.world.entity(slot).is_created);
    // Only those that carry on can have been left with a place that has moved by itself, such as a checkpoint's.
    let may_hold_a_moved_place =
        |slot| !edit.remap.moves_nothing() || !edit.moved.is_empty() && new.world.entity(slot).carries_on();
    slots.retain(|&slot| {
        may_hold_a_moved_place(slot)
            || edit.given_new_placements.contains(&slot)
            || kind_of(slot).is_some_and(|kind| is_edited[kind])
    });
    if slots.is_empty() {
        return Ok(None);
    }
    slots.sort_by_key(|&slot| kind_of(slot));
    let merge = Merge { first_scratch_id: new.world.next_id(), edit };
    let (before, after) = (attempt_all(host, old, &slots, (0, 0))?, attempt_all(host, new, &slots, (0, 0))?);
    let probed: Vec<_> = slots.iter().copied().filter(|&slot| may_hold_a_moved_place(slot)).collect();
    let mut probes: FxHashMap<_, _> = probed.iter().copied().zip(attempt_all(host, old, &probed, PROBE)?).collect();
    // A `create()` may look for an entity that is gone by now, or read a field that the same edit gives to another.
    // It is at fault only if it also fails as the level starts.
    let failure = after.iter().chain(&before).find_map(|attempt| attempt.as_ref().err()).map(Diagnostic::one_line);
    if after.iter().any(Result::is_err) {
        let name = new.world.level_name.clone();
        new.clone().simulate(host, || start_level_named(host, &name))?;
    }
    let attempts = before.into_iter().zip(after);
    new.simulate(host, || {
        slots.iter().zip(attempts).try_for_each(|(&slot, attempts)| {
            update(host, slot, attempts, probes.remove(&slot).and_then(|probe| probe.ok()?), merge)
        })
    })?;
    Ok(failure.map(|cause| format!("press F5 to see all of that: create() cannot run again now ({cause})")))
}

#[derive(Clone, Copy)]
struct Merge<'a> {
    /// From here on, ids are those of entities that only an attempt spawned.
    first_scratch_id: u32,
    edit: &'a LevelEdit,
}

/// `probe` is what the old `create()` makes a little way off.
fn update(host: &Host, slot: Slot, attempts: (Attempt, Attempt), probe: Option<Created>, merge: Merge) -> Outcome<()> {
    let (chosen_state, had_no_states) = match attempts {
        (Ok(Some(old)), Ok(Some(new))) => {
            merge_built_in_fields(host, slot, &old, &new)?;
            merge_own_fields(host.world_mut().entity_mut(slot), &old.entity, &new.entity, probe, merge);
            (new.entity.state, old.entity.state.is_none())
        }
        (_, new) => (new.ok().flatten().and_then(|new| new.entity.state), false),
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

fn attempt_all(host: &Host, moment: &Moment, slots: &[Slot], offset: (i32, i32)) -> Outcome<Vec<Attempt>> {
    let attempt_each = || Ok(slots.iter().map(|&slot| attempt(host, slot, offset)).collect());
    Ok(if slots.is_empty() { Vec::new() } else { moment.clone().simulate(host, attempt_each)?.0 })
}

/// Runs `create()` on the entity as it was born, but for that offset, and then puts the entity back.
fn attempt(host: &Host, slot: Slot, offset: (i32, i32)) -> Attempt {
    let mut world = host.world_mut();
    let (entity, body, count) = (world.entity(slot).clone(), *world.space.body(slot), world.order().len());
    if !entity.alive {
        return Ok(None);
    }
    world.random = entity.birth.random;
    world.time.elapsed = entity.birth.tick;
    world.memory = entity.birth.memory.clone();
    world.start_afresh(slot);
    world.space.teleport_by(slot, offset);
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
    let built_in = BUILT_IN_FIELDS.iter().map(|field| (field.get)(&world, slot)).collect();
    let created = Created { entity: std::mem::replace(world.entity_mut(slot), entity), built_in };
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

fn merge_own_fields(entity: &mut Entity, old: &Entity, new: &Entity, probe: Option<Created>, merge: Merge) {
    let Merge { first_scratch_id, edit } = merge;
    let mut kept = Vec::new();
    for (name, new) in new.fields.iter() {
        let holds_scratch_entity = || new.any_handle(&|handle| handle.id >= first_scratch_id);
        let takes_new_value = match (old.field(name), entity.field(name)) {
            (_, None) => true,
            (Some(old), Some(now)) => old != new && is_unchanged(old, now) && !holds_scratch_entity(),
            (None, Some(_)) => false,
        };
        if takes_new_value {
            let mut value = new.clone();
            value.replace_handles(&|handle| (handle.id < first_scratch_id).then_some(handle));
            entity.set_field(name, value);
        } else if let (Some(old), Some(probed)) =
            (old.field(name), probe.as_ref().and_then(|probe| probe.entity.field(name)))
        {
            kept.push((name, old, probed));
        }
    }
    move_positions(entity, &kept, edit);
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
