//! Runs ticks for a search: counts them, and tests the goal after each.

use super::controls::{Controls, Keys};
use super::goal::Goal;
use super::route::{Route, Spot};
use crate::files::Diagnostic;
use crate::script::{Host, Mode};
use crate::sim::Moment;

pub enum Verdict {
    GoOn,
    Met,
    /// It quit, or left for a level that does not count.
    Astray,
    Failed(Diagnostic),
}

pub struct Tester<'a> {
    pub host: &'a Host,
    pub start: Moment,
    pub goal: Goal<'a>,
    pub controls: Controls,
    pub ticks: u64,
    /// Why the goal's expression failed, for as long as it has failed in every state.
    pub expression_error: Option<Diagnostic>,
    has_expression_worked: bool,
}

impl<'a> Tester<'a> {
    pub fn new(host: &'a Host, start: &Moment, goal: Goal<'a>) -> Tester<'a> {
        let (start, controls) = (start.clone(), Controls::new(&start.content));
        Tester { host, start, goal, controls, ticks: 0, expression_error: None, has_expression_worked: false }
    }

    pub fn tick(&mut self, now: &mut Moment, keys: Keys) -> Verdict {
        self.ticks += 1;
        match now.tick(self.host, self.controls.input(keys), None) {
            (Ok(()), effects) => match self.judge(now) {
                Verdict::GoOn if effects.quits => Verdict::Astray,
                verdict => verdict,
            },
            (Err(error), _) => Verdict::Failed(error),
        }
    }

    pub fn judge(&mut self, now: &mut Moment) -> Verdict {
        let level = &now.world.level_name;
        let expression = match self.goal {
            Goal::Leave { .. } if *level == self.start.world.level_name => return Verdict::GoOn,
            Goal::Leave { to } if to.is_none_or(|to| to == &**level) => return Verdict::Met,
            Goal::Leave { .. } => return Verdict::Astray,
            Goal::Make(expression) => expression,
        };
        let host = self.host;
        match host.run(&mut now.world, &now.content.program, Mode::Inspect, || expression.is_true(host)).0 {
            Ok(is_true) => {
                self.has_expression_worked = true;
                self.expression_error = None;
                return if is_true { Verdict::Met } else { Verdict::GoOn };
            }
            Err(error) if !self.has_expression_worked => _ = self.expression_error.get_or_insert(error),
            Err(_) => {}
        }
        Verdict::GoOn
    }

    /// Plays `keys` from the start. These ticks are not counted, as they search for nothing.
    pub fn route_of(&mut self, keys: Vec<Keys>) -> Route {
        let (mut now, mut spots, mut spot) = (self.start.clone(), Vec::new(), Spot::default());
        for &held in &keys {
            spot = Spot::of_player(&now.world).unwrap_or(spot);
            spots.push(spot);
            _ = now.tick(self.host, self.controls.input(held), None);
        }
        Route { keys, spots, last_level: now.world.level_name.to_string() }
    }
}
