//! A world, and the version of the game that it fits.

use std::rc::Rc;

use super::tick::{Stopwatch, Tick};
use crate::content::Content;
use crate::script::{Effects, Host, Mode, Outcome};
use crate::world::{FrozenInput, Input, World};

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
