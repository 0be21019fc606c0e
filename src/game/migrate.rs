//! Carries a running world over to a new version of the game.

use std::rc::Rc;

use rhai::Dynamic;

use super::{Moment, levels};
use crate::physics::{Body, Slot};
use crate::script::{BUILT_IN_FIELDS, Content, Host, Outcome};
use crate::world::{Entity, Focus, Name, World, any_handle, replace_handles, same_value};

const NEVER_MERGED: [&str; 6] = ["x", "y", "xvel", "yvel", "xvel_fract", "yvel_fract"];

/// What one run of `create()` left in an entity.
struct Start {
    state: Option<Name>,
    /// In the order of [`BUILT_IN_FIELDS`].
    built_in: Vec<Dynamic>,
    own: Rc<Vec<(Name, Dynamic)>>,
}

/// `None` for an entity that does not live through its `create()`.
type Rerun = Outcome<Option<Start>>;

impl Moment {
    /// This moment as it is under `content`. Nothing that a reload sets off is heard or printed.
    pub fn migrated(&self, host: &Host, content: &Rc<Content>) -> Outcome<Moment> {
        let mut next = Moment { world: self.world.clone(), content: content.clone() };
        if Rc::ptr_eq(&self.content, content) {
            return Ok(next);
        }
        let name = self.world.level_name.clone();
        if !content.levels.names().any(|level| *level == *name) {
            let first = content.first_level()?;
            next.simulate(host, |_| levels::start_named(host, first)).0?;
            next.world.update_camera();
            return Ok(next);
        }
        let level = levels::named(content, &name)?;
        let was_edited = !Rc::ptr_eq(&level, &self.world.level) && !level.plays_like(&self.world.level);
        for slot in self.world.order().iter().copied() {
            let entity = next.world.entity_mut(slot);
            entity.look.find_sprite(&content.sprites);
            if content.kind(entity.kind).is_none() {
                next.world.destroy(slot);
            }
        }
        next.world.sweep();
        let only = was_edited.then(|| next.world.player());
        next.merge_edited_creates(host, self, |slot| only.is_none_or(|player| player == Some(slot)))?;
        if was_edited {
            let (world, mut camera) = (&next.world, next.world.camera);
            let player = world.player().map(|slot| (world.entity(slot).clone(), *world.space.body(slot)));
            next.simulate(host, |_| levels::start(host, &name, &level, player)).0?;
            let world = &mut next.world;
            camera.focus = if let Focus::Point(..) = camera.focus { camera.focus } else { world.camera.focus };
            world.camera = camera;
            world.update_camera();
        }
        next.world.level = level;
        Ok(next)
    }

    /// Runs the old and the new `create()` of each edited kind on scratch copies, and merges what differs.
    fn merge_edited_creates(&mut self, host: &Host, old: &Moment, included: impl Fn(Slot) -> bool) -> Outcome<()> {
        let edited = self.content.kinds.iter().filter(|kind| !self.content.runs_like(&old.content, kind));
        let slots: Vec<Slot> =
            edited.flat_map(|kind| self.world.of_kind(kind.name)).filter(|&slot| included(slot)).collect();
        if slots.is_empty() {
            return Ok(());
        }
        let first_scratch_id = self.world.next_id();
        let mut starts = rerun_both(host, old.clone(), self.clone(), &slots);
        self.retry_at_level_start(host, old, &slots, &mut starts);
        let merge_all = |content: &Content| {
            for (&slot, starts) in slots.iter().zip(starts) {
                let (chosen_state, gained_states) = match starts {
                    (Ok(Some(old)), Ok(Some(new))) => {
                        merge(&mut host.world_mut(), content, slot, &old, &new, first_scratch_id)?;
                        (new.state, old.state.is_none())
                    }
                    (Ok(_), Err(error)) => {
                        return Err(error.note("while running the edited create() for an entity that is alive"));
                    }
                    // The old one fails too, so the cause is the world as it is now, not the edit.
                    (_, new) => (new.ok().flatten().and_then(|new| new.state), false),
                };
                let (kind, state) = (host.world().entity(slot).kind, host.world().entity(slot).state);
                let exists = |state| content.kind(kind).is_some_and(|kind| kind.script.hooks.state(state).is_some());
                if state.map_or(gained_states, |state| !exists(state)) {
                    host.world_mut().entity_mut(slot).state = None;
                    chosen_state.map_or(Ok(()), |state| host.enter(slot, state.as_str()))?;
                }
            }
            host.world_mut().sweep();
            Ok(())
        };
        self.simulate(host, merge_all).0
    }

    /// A `create()` may need what is gone by now, or another's new field; the level's start has both.
    fn retry_at_level_start(&self, host: &Host, old: &Moment, slots: &[Slot], starts: &mut [(Rerun, Rerun)]) {
        let mut failed: Vec<usize> =
            (0..slots.len()).filter(|&index| starts[index].0.is_err() || starts[index].1.is_err()).collect();
        if failed.is_empty() {
            return;
        }
        let (Some(old), Some(new)) = (old.restarted(host), self.restarted(host)) else { return };
        let is_there = |fresh: &World, slot| {
            fresh.living(self.world.handle(slot)).is_some() && fresh.entity(slot).kind == self.world.entity(slot).kind
        };
        failed.retain(|&index| is_there(&old.world, slots[index]) && is_there(&new.world, slots[index]));
        let again = rerun_both(host, old, new, &failed.iter().map(|&index| slots[index]).collect::<Vec<_>>());
        failed.into_iter().zip(again).for_each(|(index, pair)| starts[index] = pair);
    }

    /// The level as it starts, but with each entity that is still alive born as it really was.
    fn restarted(&self, host: &Host) -> Option<Moment> {
        let mut fresh = self.clone();
        fresh.simulate(host, |_| levels::start_named(host, &self.world.level_name)).0.ok()?;
        for &slot in self.world.order() {
            if fresh.world.living(self.world.handle(slot)).is_some() {
                fresh.world.entity_mut(slot).birth = self.world.entity(slot).birth.clone();
            }
        }
        Some(fresh)
    }

    fn rerun_creates(mut self, host: &Host, slots: &[Slot]) -> Vec<Rerun> {
        let rerun = |&slot: &Slot| {
            let mut world = host.world_mut();
            let (entity, body, count) = (world.entity(slot).clone(), *world.space.body(slot), world.order().len());
            if !entity.alive {
                return Ok(None);
            }
            (world.random, world.tick, world.memory) =
                (entity.birth.random, entity.birth.tick, entity.birth.memory.clone());
            *world.entity_mut(slot) = Entity::new(entity.id, entity.kind, entity.birth.clone());
            world.space.insert(slot, Body::new(entity.id, entity.birth.shape));
            drop(world);
            let result = host.create(slot);
            let mut world = host.world_mut();
            for index in count..world.order().len() {
                let spawned = world.order()[index];
                world.destroy(spawned);
            }
            let start = world.entity(slot).alive.then(|| Start::of(&world, slot));
            if start.is_some() {
                *world.entity_mut(slot) = entity;
                world.space.insert(slot, body);
            }
            result.map(|()| start)
        };
        self.simulate(host, |_| slots.iter().map(rerun).collect()).0
    }
}

fn rerun_both(host: &Host, old: Moment, new: Moment, slots: &[Slot]) -> Vec<(Rerun, Rerun)> {
    old.rerun_creates(host, slots).into_iter().zip(new.rerun_creates(host, slots)).collect()
}

/// `2.0` is still `2`, for a field that arithmetic has passed through.
fn is_still(start: &Dynamic, now: &Dynamic) -> bool {
    same_value(start, now) || start.as_int().is_ok_and(|whole| now.as_float() == Ok(whole as f64))
}

impl Start {
    fn of(world: &World, slot: Slot) -> Start {
        let built_in = BUILT_IN_FIELDS.iter().map(|field| (field.get)(world, slot));
        Start { state: world.entity(slot).state, built_in: built_in.collect(), own: world.entity(slot).fields.clone() }
    }
}

fn merge(
    world: &mut World,
    content: &Content,
    slot: Slot,
    old: &Start,
    new: &Start,
    first_scratch_id: u32,
) -> Outcome<()> {
    for (field, (old, new)) in BUILT_IN_FIELDS.iter().zip(old.built_in.iter().zip(&new.built_in)) {
        if let Some(set) = field.set
            && !NEVER_MERGED.contains(&field.name)
            && !same_value(old, new)
            && same_value(old, &(field.get)(world, slot))
        {
            set(world, slot, new, &content.sprites)?;
        }
    }
    let entity = world.entity_mut(slot);
    for (name, new) in new.own.iter() {
        let old = old.own.iter().find(|(other, _)| other == name).map(|(_, value)| value);
        let holds_scratch_entity = any_handle(new, &|handle| handle.id >= first_scratch_id);
        let takes_new_value = match (old, entity.field(*name)) {
            (_, None) => true,
            (Some(old), Some(now)) => !holds_scratch_entity && !same_value(old, new) && is_still(old, now),
            (None, Some(_)) => false,
        };
        if takes_new_value {
            let mut value = new.clone();
            replace_handles(&mut value, &|handle| (handle.id < first_scratch_id).then_some(handle));
            entity.set_field(*name, value);
        }
    }
    Ok(())
}
