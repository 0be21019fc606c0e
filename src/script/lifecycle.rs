//! What happens to entities at once, from within a script or a tick, and the hooks that it runs.

use std::rc::Rc;

use rhai::Dynamic;

use super::{Host, Outcome, checks};
use crate::physics::{Moved, Slot};
use crate::world::Name;

impl Host {
    /// Runs a new entity's `create()`, and notes what that starts from.
    pub fn create(&self, slot: Slot) -> Outcome<()> {
        {
            let mut world = self.world_mut();
            let (random, memory) = (world.random, world.memory.clone());
            let birth = Rc::make_mut(&mut world.entity_mut(slot).birth);
            (birth.random, birth.memory) = (random, memory);
        }
        self.call_if_present(slot, |hooks| hooks.create.as_ref(), Vec::new).map(drop)
    }

    pub fn destroy(&self, slot: Slot) -> Outcome<()> {
        if self.is_alive(slot) {
            self.world_mut().destroy(slot);
            _ = self.call_if_present(slot, |hooks| hooks.destroyed.as_ref(), Vec::new)?;
        }
        Ok(())
    }

    #[inline]
    pub fn is_alive(&self, slot: Slot) -> bool {
        self.world().entity(slot).alive
    }

    pub fn enter(&self, slot: Slot, name: &str) -> Outcome<()> {
        let content = self.content();
        let (kind, old) = {
            let world = self.world();
            (world.entity(slot).kind, world.entity(slot).state)
        };
        let Some(kind) = content.kind(kind).filter(|_| self.is_alive(slot)) else { return Ok(()) };
        let hooks = &kind.script.hooks;
        let Some(new) = hooks.states.iter().find(|state| state.name.as_str() == name) else {
            return Err(
                checks::unknown_state(name, hooks.state_names()).note(format!("the entity is of kind `{}`", kind.name))
            );
        };
        if let Some(exit) = old.and_then(|old| hooks.state(old)?.exit.as_ref()) {
            _ = self.call(slot, kind, exit, Vec::new())?;
        }
        {
            let mut world = self.world_mut();
            let entity = world.entity_mut(slot);
            (entity.state, entity.state_time, entity.state_has_run) = (Some(new.name), 0, false);
        }
        match &new.enter {
            Some(enter) if self.is_alive(slot) => self.call(slot, kind, enter, Vec::new()).map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn send(&self, slot: Slot, message: &str, value: Dynamic) -> Outcome<Dynamic> {
        let Some(message) = Name::existing(message).filter(|_| self.is_alive(slot)) else { return Ok(Dynamic::UNIT) };
        self.call_if_present(
            slot,
            |hooks| hooks.messages.iter().find(|(name, _)| *name == message).map(|(_, hook)| hook),
            || vec![value],
        )
    }

    /// Moves an entity along one axis, and tells those that it hit. True if it went all the way.
    #[inline]
    pub(super) fn move_by(&self, slot: Slot, dx: i32, dy: i32, do_slope: bool) -> Outcome<bool> {
        let mut world = self.world_mut();
        let moved = if dy == 0 { world.space.move_x(slot, dx, do_slope) } else { world.space.move_y(slot, dy) };
        let blocker = if let Moved::Stopped(blocker) = moved { blocker } else { None };
        world.entity_mut(slot).blocker = blocker.map(|blocker| world.handle(blocker));
        drop(world);
        if moved != Moved::Fully {
            self.spend(0)?;
        }
        if let Some(blocker) = blocker {
            self.report_collision(slot, blocker, dx.signum(), dy.signum())?;
        }
        Ok(moved == Moved::Fully)
    }

    fn report_collision(&self, mover: Slot, blocker: Slot, dx: i32, dy: i32) -> Outcome<()> {
        let entity = |slot| Dynamic::from(self.world().handle(slot));
        let crushes = self.world_mut().space.take_crushes();
        for crush in crushes.into_iter().filter(|crush| self.is_alive(crush.body)) {
            _ = self.call_if_present(crush.body, |hooks| hooks.crushed.as_ref(), || vec![entity(crush.by)])?;
        }
        if self.is_alive(mover) && self.is_alive(blocker) && self.world().space.body(blocker).is_platform() {
            let arguments = || vec![entity(mover), i64::from(dx).into(), i64::from(dy).into()];
            _ = self.call_if_present(blocker, |hooks| hooks.bumped.as_ref(), arguments)?;
        }
        // The hooks may have moved the mover again.
        let blocker = self.world().handle(blocker);
        self.world_mut().entity_mut(mover).blocker = Some(blocker);
        Ok(())
    }
}
