//! One tick: input, states and steps, touches, falls, and then any change of level.

use std::rc::Rc;

use rhai::Dynamic;

use super::level_start::start_level_named;
use crate::content::Content;
use crate::physics::Slot;
use crate::script::waiting::take_turn;
use crate::script::{Effects, Function, Host, Kind, Mode, Outcome, Program, lifecycle};
use crate::world::{FrozenInput, Input, Name, World};

/// A world, and the version of the game that it fits.
#[derive(Clone)]
pub struct Moment {
    pub world: World,
    pub content: Rc<Content>,
}

impl Moment {
    /// Runs `work` with the scripts free to change the world. An error keeps what they printed before it.
    pub fn simulate<T>(&mut self, host: &Host, work: impl FnOnce() -> Outcome<T>) -> Outcome<(T, Effects)> {
        match host.run(&mut self.world, &self.content.program, Mode::Simulate, work) {
            (Ok(result), effects) => Ok((result, effects)),
            (Err(error), effects) => Err(error.after_prints(effects.prints)),
        }
    }

    /// After an error the world is part-way through the tick, and of no further use.
    pub fn tick(
        &mut self,
        host: &Host,
        input: &Input,
        stopwatch: Option<&mut dyn Stopwatch>,
    ) -> (Outcome<()>, Effects) {
        let (world, program) = (&mut self.world, &self.content.program);
        world.tick += 1;
        world.camera.shake.age();
        if world.time.frozen_for > 0 && !input.restart {
            wait_out_freeze(world, input);
            return (Ok(()), Effects::default());
        }
        take_input(world, input);
        host.run(world, program, Mode::Simulate, || Tick { host, program, stopwatch }.run(input.restart))
    }
}

/// The presses that no hook has seen, with those of this tick.
fn taps_with(world: &World, input: &Input) -> Input {
    let frozen = world.time.frozen_input.as_ref();
    let before = frozen.map_or(&world.input, |frozen| &frozen.latest);
    let taps = input.only(|action| !before.holds(action));
    frozen.map_or(taps.clone(), |frozen| frozen.taps.and(&taps))
}

fn wait_out_freeze(world: &mut World, input: &Input) {
    world.time.frozen_input = Some(FrozenInput { latest: input.clone(), taps: taps_with(world, input) });
    world.time.frozen_for -= 1;
}

fn take_input(world: &mut World, input: &Input) {
    if world.time.frozen_input.is_none() {
        world.previous_input = std::mem::replace(&mut world.input, input.clone());
        return;
    }
    // A tap during a freeze counts as a fresh press now.
    let taps = taps_with(world, input);
    world.previous_input = world.input.only(|action| !taps.holds(action));
    world.input = input.and(&taps);
    let holds_more = world.input.actions() != input.actions();
    world.time.frozen_input = holds_more.then(|| FrozenInput { latest: input.clone(), taps: Input::default() });
}

/// What was let go during a pause counts as released in the first tick after it.
fn recall_releases(world: &mut World) {
    if let Some(before) = world.time.held_before_pause.take() {
        world.previous_input = world.previous_input.and(&before.only(|action| !world.input.holds(action)));
    }
}

/// Told of each hook that a tick calls. The engine has no clock of its own.
pub trait Stopwatch {
    fn start(&mut self);
    fn stop(&mut self, kind: &Kind);
}

struct Tick<'a, 'b> {
    host: &'a Host,
    program: &'a Program,
    stopwatch: Option<&'b mut dyn Stopwatch>,
}

impl<'a> Tick<'a, '_> {
    fn run(mut self, restart: bool) -> Outcome<()> {
        let host = self.host;
        if restart || !host.world().time.is_paused {
            host.world_mut().time.elapsed += 1;
        }
        if restart {
            let name = host.world().level_name.clone();
            start_level_named(host, &name)?;
        }
        // The level that has just restarted may begin paused.
        let is_paused = host.world().time.is_paused;
        if is_paused { self.run_paused_hooks() } else { self.play() }?;
        host.world_mut().sweep();
        let next_level = host.world_mut().next_level.take();
        if let Some(name) = next_level.filter(|_| !host.world().keeps_its_level) {
            start_level_named(host, &name)?;
        }
        host.world_mut().update_camera();
        Ok(())
    }

    fn run_paused_hooks(&mut self) -> Outcome<()> {
        let mut world = self.host.world_mut();
        if world.time.held_before_pause.is_none() {
            world.time.held_before_pause = Some(world.previous_input.clone());
        }
        let slots = world.order().to_vec();
        drop(world);
        for slot in slots {
            if let Some(kind) = self.living_kind(slot)
                && let Some(hook) = &kind.script.hooks.while_paused
            {
                self.call(slot, kind, hook, Vec::new())?;
            }
        }
        Ok(())
    }

    fn play(&mut self) -> Outcome<()> {
        let host = self.host;
        recall_releases(&mut host.world_mut());
        host.world_mut().ticks_in_level += 1;
        host.world_mut().space.begin_tick();
        // Those spawned from here on first step in the next tick.
        let count = host.world().order().len();
        for index in 0..count {
            let slot = host.world().order()[index];
            self.step(slot)?;
        }
        for (slot, other) in self.touching_pairs()? {
            self.touch(slot, other)?;
        }
        let fallen = self.animate_and_find_fallen();
        for slot in fallen {
            match self.living_kind(slot).map(|kind| (kind, &kind.script.hooks.fell)) {
                Some((kind, Some(fell))) => self.call(slot, kind, fell, Vec::new())?,
                _ => lifecycle::destroy(host, slot)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn living_kind(&self, slot: Slot) -> Option<&'a Kind> {
        let world = self.host.world();
        let entity = world.entity(slot);
        self.program.kind(entity.kind).filter(|_| entity.alive)
    }

    #[inline]
    fn call(&mut self, slot: Slot, kind: &Kind, hook: &Function, arguments: Vec<Dynamic>) -> Outcome<()> {
        self.timed(kind, |host| host.call(slot, kind, hook, arguments).map(drop))
    }

    #[inline]
    fn timed(&mut self, kind: &Kind, work: impl FnOnce(&Host) -> Outcome<()>) -> Outcome<()> {
        self.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.start());
        let result = work(self.host);
        self.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.stop(kind));
        result
    }

    #[inline]
    fn step(&mut self, slot: Slot) -> Outcome<()> {
        let Some(kind) = self.living_kind(slot) else { return Ok(()) };
        let hooks = &kind.script.hooks;
        let state = self.host.world_mut().entity_mut(slot).advance_state();
        match state.and_then(|state| hooks.state(state)?.run.as_ref()) {
            Some(hook) if kind.routines.has(hook) => self.timed(kind, |host| take_turn(host, slot, kind, hook))?,
            Some(hook) => self.call(slot, kind, hook, Vec::new())?,
            None => {}
        }
        match &hooks.step {
            Some(hook) if self.host.is_alive(slot) => self.call(slot, kind, hook, Vec::new()),
            _ => Ok(()),
        }
    }

    /// Each entity with a touch hook, and each that it touches, in order of their ids.
    fn touching_pairs(&self) -> Outcome<Vec<(Slot, Slot)>> {
        let mut pairs = Vec::new();
        for kind in &self.program.kinds {
            let hooks = &kind.script.hooks;
            let specific =
                hooks.touches.iter().filter(|_| hooks.touch.is_none()).map(|(other, hook)| (Some(*other), hook));
            for (other, hook) in specific.chain(hooks.touch.iter().map(|hook| (None, hook))) {
                let help = "too many entities with this hook overlap each other";
                let blame = |error| kind.script.locate(error, hook.position).help(help);
                self.find_pairs(kind.name, other, &mut pairs).map_err(blame)?;
            }
        }
        let world = self.host.world();
        pairs.sort_unstable_by_key(|&(slot, other)| (world.entity(slot).id, world.entity(other).id));
        Ok(pairs)
    }

    /// Searches round whichever kind is rarer, so that idle coins cost nothing: only the player looks.
    fn find_pairs(&self, kind: Name, other: Option<Name>, pairs: &mut Vec<(Slot, Slot)>) -> Outcome<()> {
        let world = self.host.world();
        let rarer = other.filter(|&other| world.count_of_kind(other) < world.count_of_kind(kind));
        let seekers: Vec<Slot> = world.of_kind(rarer.unwrap_or(kind)).collect();
        drop(world);
        for seeker in seekers {
            let found = self.host.world_mut().touching(seeker, if rarer.is_some() { Some(kind) } else { other });
            self.host.spend(found.len() as u64 * 4)?;
            pairs
                .extend(found.into_iter().map(|found| if rarer.is_some() { (found, seeker) } else { (seeker, found) }));
        }
        Ok(())
    }

    fn touch(&mut self, slot: Slot, other: Slot) -> Outcome<()> {
        let host = self.host;
        let Some(kind) = self.living_kind(slot) else { return Ok(()) };
        let (hooks, other_kind) = (&kind.script.hooks, host.world().entity(other).kind);
        let specific = hooks.touches.iter().find(|(name, _)| *name == other_kind).map(|(_, hook)| hook);
        for hook in specific.into_iter().chain(&hooks.touch) {
            if host.is_alive(slot) && host.is_alive(other) {
                let other = Dynamic::from(host.world().handle(other));
                self.call(slot, kind, hook, vec![other])?;
            }
        }
        Ok(())
    }

    /// One pass does both, because for idle entities the passes are all the cost there is.
    fn animate_and_find_fallen(&self) -> Vec<Slot> {
        let mut world = self.host.world_mut();
        let bottom = world.terrain().height();
        let mut fallen = Vec::new();
        for index in 0..world.order().len() {
            let slot = world.order()[index];
            world.entity_mut(slot).look.animate();
            let body = world.space.body(slot);
            // A survivor can find itself below a lower level without having fallen.
            if body.rect().top >= bottom && (body.shape.y > body.previous.1 || !world.entity(slot).persists) {
                fallen.push(slot);
            }
        }
        fallen
    }
}
