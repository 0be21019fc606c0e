//! What happens to entities at once, from within a script or a tick, and the hooks that it runs.

use std::rc::Rc;

use rhai::Dynamic;

use super::compiled::Outcome;
use super::host::Host;
use super::names::unknown_state;
use crate::physics::{Moved, Slot};
use crate::world::{Entity, Name};

/// Runs a new entity's `create()`, and notes what that starts from.
pub fn create(host: &Host, slot: Slot) -> Outcome<()> {
    let mut world = host.world_mut();
    let (random, memory) = (world.random, world.memory.clone());
    let birth = Rc::make_mut(&mut world.entity_mut(slot).birth);
    birth.random = random;
    birth.memory = memory;
    drop(world);
    let result = host.call_if_present(slot, |hooks| hooks.create.as_ref(), Vec::new);
    let mut world = host.world_mut();
    world.entity_mut(slot).is_created = true;
    world.entity_mut(slot).next_id_after_create = world.next_id();
    result.map(drop)
}

pub fn destroy(host: &Host, slot: Slot) -> Outcome<()> {
    if host.is_alive(slot) {
        host.world_mut().destroy(slot);
        _ = host.call_if_present(slot, |hooks| hooks.destroyed.as_ref(), Vec::new)?;
    }
    Ok(())
}

pub fn enter(host: &Host, slot: Slot, name: &str) -> Outcome<()> {
    let program = host.program();
    let Entity { kind, state: old, .. } = *host.world().entity(slot);
    let Some(kind) = program.kind(kind).filter(|_| host.is_alive(slot)) else { return Ok(()) };
    let hooks = &kind.script.hooks;
    let Some(new) = hooks.states.iter().find(|state| state.name.as_str() == name) else {
        return Err(unknown_state(name, hooks.state_names()).note(format!("the entity is of kind `{}`", kind.name)));
    };
    if let Some(exit) = old.and_then(|old| hooks.state(old)?.exit.as_ref()) {
        _ = host.call(slot, kind, exit, Vec::new())?;
    }
    host.world_mut().entity_mut(slot).begin_state(new.name);
    match &new.enter {
        Some(enter) if host.is_alive(slot) => host.call(slot, kind, enter, Vec::new()).map(drop),
        _ => Ok(()),
    }
}

pub(super) fn send(host: &Host, slot: Slot, message: &str, value: Dynamic) -> Outcome<Dynamic> {
    let Some(message) = Name::existing(message).filter(|_| host.is_alive(slot)) else { return Ok(Dynamic::UNIT) };
    host.call_if_present(
        slot,
        |hooks| hooks.messages.iter().find(|(name, _)| *name == message).map(|(_, hook)| hook),
        || vec![value],
    )
}

/// Moves an entity along one axis, and tells those that it hit. True if it went all the way.
#[inline]
pub(super) fn move_by(host: &Host, slot: Slot, dx: i32, dy: i32, do_slope: bool) -> Outcome<bool> {
    let mut world = host.world_mut();
    let moved = if dy == 0 { world.space.move_x(slot, dx, do_slope) } else { world.space.move_y(slot, dy) };
    let blocker = if let Moved::Stopped(blocker) = moved { blocker } else { None };
    world.entity_mut(slot).blocker = blocker.map(|blocker| world.handle(blocker));
    drop(world);
    if moved != Moved::Fully {
        // Counts the work that physics has done, in case that is what cut the move short.
        host.spend(0)?;
    }
    if let Some(blocker) = blocker {
        report_collision(host, slot, blocker, dx.signum(), dy.signum())?;
    }
    Ok(moved == Moved::Fully)
}

fn report_collision(host: &Host, mover: Slot, blocker: Slot, dx: i32, dy: i32) -> Outcome<()> {
    let entity = |slot| Dynamic::from(host.world().handle(slot));
    let crushes = host.world_mut().space.take_crushes();
    for crush in crushes.into_iter().filter(|crush| host.is_alive(crush.body)) {
        _ = host.call_if_present(crush.body, |hooks| hooks.crushed.as_ref(), || vec![entity(crush.by)])?;
    }
    if host.is_alive(mover) && host.is_alive(blocker) && host.world().space.body(blocker).is_platform() {
        let arguments = || vec![entity(mover), i64::from(dx).into(), i64::from(dy).into()];
        _ = host.call_if_present(blocker, |hooks| hooks.bumped.as_ref(), arguments)?;
    }
    // The hooks may have moved the mover again.
    let blocker = host.world().handle(blocker);
    host.world_mut().entity_mut(mover).blocker = Some(blocker);
    Ok(())
}
