//! Runs the ticks of a search: counts them, and tests the goal after each.

use super::controls::{Controls, Keys};
use super::goal::Goal;
use super::route::{Position, Route};
use crate::files::Diagnostic;
use crate::script::{Host, Mode, Trial};
use crate::sim::Moment;

const TICKS_BETWEEN_ASKING: u64 = 64;
/// Each can take a second, so this many cancel the search.
const MOST_RUNAWAY_SCRIPTS: u32 = 5;

pub enum Verdict {
    GoOn,
    Met,
    /// It quit, or left for a level that does not count, or the search was cancelled.
    Astray,
    Failed(Diagnostic),
}

pub struct Tester<'a> {
    pub host: &'a Host,
    pub start: Moment,
    pub goal: Goal<'a>,
    pub controls: Controls,
    pub ticks: u64,
    /// Now and then it is given the count of ticks, and cancels the search by giving false.
    pub go_on: &'a dyn Fn(u64) -> bool,
    pub is_cancelled: bool,
    runaway_scripts: u32,
    /// How the goal's expression has fared.
    pub trial: Trial,
}

impl<'a> Tester<'a> {
    /// It never presses the actions named in `without`.
    pub fn new(host: &'a Host, start: &Moment, goal: Goal<'a>, without: &[String]) -> Tester<'a> {
        Tester {
            host,
            start: start.clone(),
            goal,
            controls: Controls::new(&start.content, without),
            ticks: 0,
            go_on: &|_| true,
            is_cancelled: false,
            runaway_scripts: 0,
            trial: Trial::default(),
        }
    }

    /// For another search, which goes on with this one's count of ticks and is cancelled with it.
    pub fn followed_by(&self, start: &Moment, goal: Goal<'a>, without: &[String]) -> Tester<'a> {
        Tester { go_on: self.go_on, ticks: self.ticks, ..Tester::new(self.host, start, goal, without) }
    }

    pub fn tick(&mut self, now: &mut Moment, keys: Keys) -> Verdict {
        self.ticks += 1;
        self.is_cancelled |= self.ticks.is_multiple_of(TICKS_BETWEEN_ASKING) && !(self.go_on)(self.ticks);
        if self.is_cancelled {
            return Verdict::Astray;
        }
        match now.tick(self.host, self.controls.input(keys), None) {
            (Ok(()), _) if self.is_met(now) => Verdict::Met,
            (Ok(()), effects) if effects.quits || self.has_left(now) => Verdict::Astray,
            (Ok(()), _) => Verdict::GoOn,
            (Err(error), _) => {
                self.runaway_scripts += u32::from(error.is_over_limit());
                self.is_cancelled |= self.runaway_scripts >= MOST_RUNAWAY_SCRIPTS;
                Verdict::Failed(error)
            }
        }
    }

    fn has_left(&self, now: &Moment) -> bool {
        matches!(self.goal, Goal::Leave { .. }) && now.world.level_name != self.start.world.level_name
    }

    pub fn is_met(&mut self, now: &mut Moment) -> bool {
        match self.goal {
            Goal::Leave { to } => self.has_left(now) && to.is_none_or(|to| to == &*now.world.level_name),
            Goal::Make(expression) => {
                let test = || expression.try_out(self.host, &mut self.trial);
                self.host.run(&mut now.world, &now.content.program, Mode::Inspect, test).0
            }
        }
    }

    /// Whether a player who lets go of the keys is still standing that many ticks later.
    pub fn is_safe(&mut self, mut now: Moment, ticks: usize) -> bool {
        let Some(mut before) = Position::of_player(&now.world) else { return false };
        let level_starts = now.world.level_starts;
        (0..ticks).all(|_| {
            let goes_on = matches!(self.tick(&mut now, 0), Verdict::GoOn) && now.world.level_starts == level_starts;
            let stands = |position: Position| {
                position.is_steady() && !position.is_teleported_from(std::mem::replace(&mut before, position))
            };
            goes_on && Position::of_player(&now.world).is_some_and(stands)
        })
    }

    /// Plays `keys` from the start. These ticks are not counted, as they search for nothing.
    pub fn route_of(&mut self, keys: Vec<Keys>) -> Route {
        self.route_from(self.start.clone(), keys)
    }

    pub fn route_from(&mut self, mut now: Moment, keys: Vec<Keys>) -> Route {
        let (mut positions, mut position) = (Vec::new(), Position::default());
        for &held in &keys {
            position = Position::of_player(&now.world).unwrap_or(position);
            positions.push(position);
            _ = now.tick(self.host, self.controls.input(held), None);
        }
        Route { keys, positions, last_level: now.world.level_name.to_string() }
    }
}

/// Worlds along a route, so that a try need not begin at the start.
pub struct Playback {
    /// The world before every `spacing`th tick, as far as they are known.
    saved: Vec<Moment>,
    spacing: usize,
}

impl Playback {
    pub fn new(tester: &Tester, route: &Route) -> Playback {
        const MOST_SAVED: usize = 200;
        Playback { saved: vec![tester.start.clone()], spacing: (route.keys.len() / MOST_SAVED).max(8) }
    }

    /// The world before that tick.
    pub fn moment_at(&mut self, tester: &mut Tester, route: &Route, tick: usize) -> Moment {
        let index = (tick / self.spacing).min(self.saved.len() - 1);
        let mut now = self.saved[index].clone();
        for played in index * self.spacing..tick {
            tester.tick(&mut now, route.keys[played]);
            if played + 1 == self.saved.len() * self.spacing {
                self.saved.push(now.clone());
            }
        }
        now
    }

    /// For when the route has changed from that tick on.
    pub fn forget_after(&mut self, tick: usize) {
        self.saved.truncate(tick / self.spacing + 1);
    }
}
