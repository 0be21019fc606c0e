//! One tick: states and steps, touches, falls, and then any change of level.

use std::rc::Rc;
use std::time::{Duration, Instant};

use rhai::Dynamic;

use super::levels;
use crate::physics::Slot;
use crate::script::{Content, Effects, Function, Host, Kind, Mode, Outcome};
use crate::world::{Input, Name, World};

/// A world, and the version of the game that it fits.
#[derive(Clone)]
pub struct Moment {
    pub world: World,
    pub content: Rc<Content>,
}

/// Where a tick's time went.
#[derive(Clone, Default)]
pub struct Profile {
    pub total: Duration,
    pub kinds: Vec<(Name, Duration)>,
}

impl Moment {
    /// Runs `work` with the scripts free to change the world.
    pub(super) fn simulate<T>(&mut self, host: &Host, work: impl FnOnce(&Content) -> T) -> (T, Effects) {
        let content = &self.content;
        host.run(&mut self.world, content, Mode::Simulate, || work(content))
    }

    /// After an error the world is part-way through the tick, and of no further use.
    pub fn tick(&mut self, host: &Host, input: &Input, profile: Option<&mut Profile>) -> (Outcome<()>, Effects) {
        let world = &mut self.world;
        world.tick += 1;
        world.previous_input = std::mem::replace(&mut world.input, input.clone());
        let Some(profile) = profile else {
            return self.simulate(host, |content| Tick { host, content, times: None }.run(input.restart));
        };
        let started = Instant::now();
        profile.kinds = self.content.kinds.iter().map(|kind| (kind.name, Duration::ZERO)).collect();
        let result =
            self.simulate(host, |content| Tick { host, content, times: Some(&mut profile.kinds) }.run(input.restart));
        profile.total = started.elapsed();
        result
    }
}

struct Tick<'a> {
    host: &'a Host,
    content: &'a Content,
    /// By the index of each kind.
    times: Option<&'a mut [(Name, Duration)]>,
}

impl<'a> Tick<'a> {
    fn run(mut self, restart: bool) -> Outcome<()> {
        let host = self.host;
        if restart {
            let name = host.world().level_name.clone();
            levels::start_named(host, &name)?;
        }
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
                _ => host.destroy(slot)?,
            }
        }
        host.world_mut().sweep();
        let next_level = host.world_mut().next_level.take();
        if let Some(name) = next_level {
            levels::start_named(host, &name)?;
        }
        host.world_mut().update_camera();
        Ok(())
    }

    #[inline]
    fn living_kind(&self, slot: Slot) -> Option<&'a Kind> {
        let world = self.host.world();
        let entity = world.entity(slot);
        self.content.kind(entity.kind).filter(|_| entity.alive)
    }

    #[inline]
    fn call(&mut self, slot: Slot, kind: &Kind, hook: &Function, arguments: Vec<Dynamic>) -> Outcome<()> {
        let started = self.times.is_some().then(Instant::now);
        let result = self.host.call(slot, kind, hook, arguments);
        if let (Some(times), Some(started)) = (&mut self.times, started) {
            times[kind.index].1 += started.elapsed();
        }
        result.map(drop)
    }

    #[inline]
    fn step(&mut self, slot: Slot) -> Outcome<()> {
        let Some(kind) = self.living_kind(slot) else { return Ok(()) };
        let hooks = &kind.script.hooks;
        let state = self.host.world_mut().entity_mut(slot).advance_state();
        if let Some(hook) = state.and_then(|state| hooks.state(state)?.run.as_ref()) {
            self.call(slot, kind, hook, Vec::new())?;
        }
        match &hooks.step {
            Some(hook) if self.host.is_alive(slot) => self.call(slot, kind, hook, Vec::new()),
            _ => Ok(()),
        }
    }

    /// Each entity with a touch hook, and each that it touches, in order of their ids.
    fn touching_pairs(&self) -> Outcome<Vec<(Slot, Slot)>> {
        let mut pairs = Vec::new();
        for kind in &self.content.kinds {
            let hooks = &kind.script.hooks;
            let specific =
                hooks.touches.iter().filter(|_| hooks.touch.is_none()).map(|(other, hook)| (Some(*other), hook));
            for (other, hook) in specific.chain(hooks.touch.iter().map(|hook| (None, hook))) {
                self.find_pairs(kind.name, other, &mut pairs).map_err(|error| {
                    kind.script
                        .blame(error, hook)
                        .help("too many entities with this hook overlap each other".to_owned())
                })?;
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
            let found = self.host.world_mut().touching(seeker, if rarer.is_some() { Some(kind) } else { other }, 0, 0);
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
        let bottom = world.level.terrain.height();
        let mut fallen = Vec::new();
        for index in 0..world.order().len() {
            let slot = world.order()[index];
            world.entity_mut(slot).look.animate();
            if world.space.body(slot).rect().top >= bottom {
                fallen.push(slot);
            }
        }
        fallen
    }
}
