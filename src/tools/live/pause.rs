//! A paused game: its preview, and steps along that preview which leave the history as it is.

use super::game::Game;
use super::preview::{Preview, Selection};
use crate::physics::Slot;
use crate::script::Host;
use crate::sim::Moment;
use crate::world::{Input, World};

pub struct Pause {
    pub preview: Preview,
    /// `reached`, with sprites for newborn entities. It is drawn, and never played on.
    pub shown: Moment,
    /// How many ticks along the new trail the designer has stepped, and the moment there.
    steps: usize,
    reached: Moment,
}

impl Pause {
    pub fn new(game: &Game, selection: Option<Selection>) -> Pause {
        let preview = Preview::new(game, selection);
        let reached = preview.start.clone();
        Pause { shown: with_newborn_sprites(&reached, &game.host), preview, steps: 0, reached }
    }

    /// For when the files or the selection have changed.
    pub fn refresh(&mut self, game: &Game, selection: Option<Selection>) {
        let earlier = std::mem::replace(&mut self.preview, Preview::new(game, selection));
        self.preview.keep_old_trail_of(earlier);
        let steps = std::mem::take(&mut self.steps);
        self.reached = self.preview.start.clone();
        self.step_to(game, steps);
    }

    /// Steps along the new trail. False if it is already at that end.
    pub fn step(&mut self, game: &Game, ticks: i64) -> bool {
        let before = self.steps;
        self.step_to(game, before.saturating_add_signed(ticks as isize));
        self.steps != before
    }

    fn step_to(&mut self, game: &Game, steps: usize) {
        let inputs = self.preview.new.first_inputs(game, steps);
        if inputs.len() < self.steps {
            self.reached = self.preview.start.clone();
            self.steps = 0;
        }
        for input in &inputs[self.steps..] {
            // The preview has run these ticks already, so they cannot fail.
            _ = game.host.without_backstop(|| self.reached.tick(&game.host, input, None));
        }
        self.steps = inputs.len();
        self.shown = with_newborn_sprites(&self.reached, &game.host);
    }

    /// The input of each step taken.
    pub fn steps(&self) -> &[Input] {
        &self.preview.new.inputs[..self.steps]
    }

    /// Plays the steps for real, so that the game goes on from the moment shown.
    pub fn resume(self, game: &mut Game) {
        game.play_on();
        let host = game.host.clone();
        let takeover = game.timeline.takeover;
        for input in self.steps() {
            _ = host.without_backstop(|| game.tick(input, None));
        }
        // The steps repeat the designer's own keys from there on, and not the replay's.
        if takeover.is_some_and(|tick| tick <= game.world().tick) {
            game.timeline.takeover = takeover;
        }
    }
}

/// An entity that picks its sprite as it steps has none on the tick of its birth, so it is shown with that of the next tick.
fn with_newborn_sprites(moment: &Moment, host: &Host) -> Moment {
    let has_no_sprite_yet = |world: &World, slot: Slot| {
        world.entity(slot).birth.tick == world.time.elapsed && world.entity(slot).look.sprite_name.is_none()
    };
    let world = &moment.world;
    let newborn: Vec<Slot> = world.order().iter().copied().filter(|&slot| has_no_sprite_yet(world, slot)).collect();
    let mut shown = moment.clone();
    if newborn.is_empty() {
        return shown;
    }
    let mut next = moment.clone();
    if next.tick(host, &Input::default(), None).0.is_ok() {
        for slot in newborn.into_iter().filter(|&slot| Selection::of(world, slot).find(&next.world).is_some()) {
            shown.world.entity_mut(slot).look = next.world.entity(slot).look.clone();
        }
    }
    shown
}
