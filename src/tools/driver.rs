//! Runs live ticks: chooses each one's input, and holds the game when one fails.

use super::event::Event;
use super::game::Game;
use super::profile::Profile;
use crate::files::Diagnostic;
use crate::sim::{Buttons, trace_lines};
use crate::world::{Input, Name};

#[derive(Default)]
pub struct Driver {
    pub buttons: Buttons,
    /// Filled in by each tick while it is `Some`.
    pub profile: Option<Profile>,
    pub traced: Vec<Name>,
    /// No tick runs after this one.
    pub last_tick: Option<u64>,
    /// Why the game holds, until the next save.
    pub(super) error: Option<Diagnostic>,
    /// The input of the tick that failed.
    pub(super) retry: Option<Input>,
    /// A script has called `quit()`, and nothing has been done about it yet.
    pub(super) has_quit: bool,
}

impl Driver {
    pub(super) fn is_finished(&self, game: &Game) -> bool {
        self.last_tick.is_some_and(|last| game.world().tick >= last)
    }

    /// Runs one tick, unless the game is holding. True if it ran.
    pub(super) fn tick(&mut self, game: &mut Game, events: &mut Vec<Event>) -> bool {
        if self.error.is_some() || self.is_finished(game) {
            self.buttons.forget_taps();
            return false;
        }
        let input = match self.retry.take() {
            Some(input) => input,
            None => self.next_input(game, false, events),
        };
        let level = game.world().level_name.clone();
        let (result, effects) = game.tick(&input, self.profile.as_mut());
        if result.is_ok() {
            events.extend(trace_lines(game.world(), &self.traced).into_iter().map(Event::Trace));
        }
        if game.world().level_name != level {
            let warnings = game.content.program.levels.warnings(&game.world().level_name);
            events.extend(warnings.iter().cloned().map(Event::Mistake));
        }
        self.has_quit = effects.quits && result.is_ok();
        events.extend(Event::all_of(effects));
        let Err(error) = result else { return true };
        events.push(Event::Mistake(error.clone()));
        self.error = Some(error);
        self.retry = Some(input);
        false
    }

    /// Makes the next tick restart the level.
    pub(super) fn plan_restart(&mut self, game: &mut Game, events: &mut Vec<Event>) {
        self.error = None;
        self.retry = Some(self.next_input(game, true, events));
    }

    /// The replay's, until the player does anything.
    fn next_input(&mut self, game: &mut Game, restarts: bool, events: &mut Vec<Event>) -> Input {
        let keys = self.buttons.next_input(&game.content.settings);
        let replayed = game.next_replay_input().cloned();
        if keys.actions().is_empty() && !restarts {
            return replayed.unwrap_or(keys);
        }
        if replayed.is_some() {
            events.push(Event::Report(format!("you took over from the replay after tick {}", game.world().tick)));
        }
        game.take_over();
        if restarts { keys.restarting() } else { keys }
    }
}
