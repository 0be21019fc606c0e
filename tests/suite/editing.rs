//! The level editor, with no window.

mod fresh_run;
mod gestures;
mod plain_grid;

use pixelstep::internals::tools::{Gesture, Request};
use pixelstep::internals::world::{Name, World};

use crate::support::{Desk, holding};

impl Desk {
    fn edit(&mut self, gesture: Gesture) {
        self.perform(Request::Edit(gesture));
        self.perform(Request::LetGo);
    }

    /// Plays on with those keys, and pauses.
    fn play(&mut self, keys: &[(u32, &str)]) {
        self.perform(Request::Pause(false));
        let game = self.session.game.as_mut().unwrap();
        for &(ticks, actions) in keys {
            (0..ticks).for_each(|_| game.tick(&holding(actions), None).0.unwrap());
        }
        self.perform(Request::Pause(true));
    }

    fn world(&self) -> &World {
        &self.session.shown().unwrap().world
    }

    fn feet(&self, kind: &str) -> Vec<(i32, i32)> {
        let foot = |slot| self.world().space.body(slot).shape;
        self.world().of_kind(Name::new(kind)).map(foot).map(|shape| (shape.x, shape.y)).collect()
    }
}
