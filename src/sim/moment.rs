//! A world, and the version of the game that it fits.

use std::rc::Rc;

use super::tick::{Stopwatch, Tick};
use crate::content::Content;
use crate::script::{Effects, Host, Mode, Outcome};
use crate::world::{Input, World};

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

fn wait_out_freeze(world: &mut World, input: &Input) {
    let (before, taps) = world.time.unseen.take().unwrap_or_else(|| (world.input.clone(), Input::default()));
    world.time.unseen = Some((input.clone(), taps.and(&input.only(|action| !before.holds(action)))));
    world.time.frozen_for -= 1;
}

fn take_input(world: &mut World, input: &Input) {
    world.previous_input = std::mem::replace(&mut world.input, input.clone());
    // A tap during a freeze counts as a fresh press now.
    if let Some((_, taps)) = world.time.unseen.take() {
        world.previous_input = world.previous_input.only(|action| !taps.holds(action));
        world.input = input.and(&taps);
    }
}
