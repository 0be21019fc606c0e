//! Where an entity would go from the tick shown: the real simulation, on a copy, with no effects.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::game::Game;
use super::jump;
use super::migrate::migrated;
use crate::files::Diagnostic;
use crate::sim::{Moment, TICKS_PER_SECOND};
use crate::world::{Handle, Input, Name};

/// How far to look when no future is recorded.
const LONGEST_JUMP: u64 = 5 * TICKS_PER_SECOND;

pub struct Preview {
    /// Under the newest files.
    pub new: Trail,
    /// As it happened, or would have before the files changed.
    pub old: Trail,
}

#[derive(Default)]
pub struct Trail {
    /// The foot at the tick shown, and after each later one.
    pub points: Vec<(i32, i32)>,
    /// What ended it early.
    pub error: Option<Diagnostic>,
    ahead: Option<LookAhead>,
}

struct LookAhead {
    moment: Moment,
    followed: Handle,
    level_starts: u64,
    plan: Plan,
}

enum Plan {
    /// The recorded input, and also each reload as it happened.
    History,
    RecordedInput,
    Jump {
        input: Input,
        has_risen: bool,
    },
}

impl Preview {
    /// Follows `entity`, or else the player. `before_edits` is the tick shown as it first was.
    pub fn new(game: &Game, before_edits: &Moment, entity: Option<Handle>) -> Preview {
        let start = |moment, plan| Trail::start(game, moment, entity, plan);
        let in_the_past = game.is_in_the_past();
        let new = match migrated(&game.now, &game.host, &game.content) {
            Ok(moment) => start(moment, in_the_past.then_some(Plan::RecordedInput)),
            Err(error) => Trail { error: Some(error), ahead: None, ..start(game.now.clone(), Some(Plan::History)) },
        };
        let old = match in_the_past {
            true => start(game.now.clone(), Some(Plan::History)),
            false if Rc::ptr_eq(&before_edits.content, &game.content) => Trail::default(),
            false => start(before_edits.clone(), None),
        };
        Preview { new, old }
    }

    pub fn is_complete(&self) -> bool {
        self.new.ahead.is_none() && self.old.ahead.is_none()
    }

    /// Lengthens the trails for about `time`, and by at least one tick.
    pub fn advance(&mut self, game: &Game, time: Duration) {
        let started = Instant::now();
        while !self.is_complete() {
            let old_is_behind =
                self.old.ahead.is_some() && (self.new.ahead.is_none() || self.old.points.len() < self.new.points.len());
            if old_is_behind { &mut self.old } else { &mut self.new }.extend(game);
            if started.elapsed() >= time {
                return;
            }
        }
    }
}

impl Trail {
    /// With no `plan`, the player makes a full running jump.
    fn start(game: &Game, mut moment: Moment, entity: Option<Handle>, plan: Option<Plan>) -> Trail {
        let world = &mut moment.world;
        let Some(slot) = entity.and_then(|entity| world.living(entity)).or(world.player()) else {
            return Trail::default();
        };
        let plan = plan.unwrap_or_else(|| {
            let Some(player) = world.player().map(|player| world.entity_mut(player)) else {
                return Plan::Jump { input: Input::default(), has_risen: false };
            };
            let (direction, sign) = if player.look.facing < 0 { ("left", -1.0) } else { ("right", 1.0) };
            player.velocity[0] =
                jump::full_speed(&game.host, &moment.content).map_or(player.velocity[0], |speed| speed * sign);
            // So that `jump` is a fresh press.
            world.input = Input::holding([Name::new(direction)]);
            Plan::Jump { input: Input::holding([direction, "jump"].map(Name::new)), has_risen: false }
        });
        let (shape, followed, level_starts) = (world.space.body(slot).shape, world.handle(slot), world.level_starts);
        Trail {
            points: vec![(shape.x, shape.y)],
            error: None,
            ahead: Some(LookAhead { moment, followed, level_starts, plan }),
        }
    }

    fn extend(&mut self, game: &Game) {
        let Some(mut run) = self.ahead.take() else { return };
        let tick = run.moment.world.tick;
        if let (Plan::History, Some(reloaded)) = (&run.plan, game.timeline.snapshot_at(tick))
            && !Rc::ptr_eq(&reloaded.content, &run.moment.content)
        {
            run.moment = reloaded.clone();
        }
        let input = match &run.plan {
            Plan::Jump { input, .. } => Some(input).filter(|_| self.points.len() as u64 <= LONGEST_JUMP),
            _ => game.timeline.inputs.at(tick + 1),
        };
        let Some(input) = input else { return };
        self.error = run.moment.tick(&game.host, input, None).0.err();
        let world = &run.moment.world;
        let Some(slot) =
            world.living(run.followed).filter(|_| self.error.is_none() && world.level_starts == run.level_starts)
        else {
            return;
        };
        let shape = world.space.body(slot).shape;
        self.points.push((shape.x, shape.y));
        if let Plan::Jump { has_risen, .. } = &mut run.plan {
            let on_ground = world.space.on_ground(slot);
            if on_ground && *has_risen {
                return;
            }
            *has_risen |= !on_ground;
        }
        self.ahead = Some(run);
    }
}
