//! Where the player would go from the tick paused at: the real simulation, on a copy, with no effects.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::encounters::Encounters;
use super::game::Game;
use super::migration::migrated;
use crate::files::Diagnostic;
use crate::physics::{Rect, Slot};
use crate::sim::{Moment, TICKS_PER_SECOND};
use crate::tools::tuning::jump::full_speed;
use crate::world::{Handle, Input, Name, World};

/// In ticks: how long keys stay held for the player to land, and how far to look into a replay.
const LONGEST_JUMP: u64 = 5 * TICKS_PER_SECOND;
const REPLAY_AHEAD: u64 = 10 * TICKS_PER_SECOND;
/// The view frames a trail until the player has flown and is on the ground again, within these many ticks.
const FEWEST_FRAMED: usize = 45;
const MOST_FRAMED: usize = 240;
/// A longer move in one tick, in pixels, is a teleport.
const LONGEST_STRIDE: i32 = 32;

pub struct Preview {
    /// The tick paused at, under the newest files.
    pub start: Moment,
    /// Under the newest files.
    pub new: Trail,
    /// As it happened, or would have before the files changed.
    pub old: Trail,
}

#[derive(Default)]
pub struct Trail {
    /// The player's foot at the start, and after each later tick.
    pub points: Vec<(i32, i32)>,
    /// Likewise for the entity selected.
    pub selected_points: Vec<(i32, i32)>,
    pub encounters: Encounters,
    /// What ended it early.
    pub error: Option<Diagnostic>,
    /// Of each tick.
    pub(super) inputs: Vec<Input>,
    /// How many points the view should frame, once that is known.
    framed: Option<usize>,
    has_flown: bool,
    ahead: Option<LookAhead>,
}

struct LookAhead {
    moment: Moment,
    player: Option<Selection>,
    selected: Option<Selection>,
    plan: Plan,
}

enum Plan {
    /// The recorded input, and also each reload as it happened.
    History,
    /// The recorded input, then the replay's, and then the last of those until the player lands.
    KnownKeys,
    /// Until the player has left the ground and landed, or that tick.
    Hold { input: Input, has_risen: bool, last_tick: u64 },
}

impl Preview {
    /// `before_edits` is the tick paused at, as it first was.
    pub fn new(game: &Game, before_edits: &Moment, selected: Option<Selection>) -> Preview {
        let with_newest_plan = |mut moment: Moment| {
            let has_keys = known_input(game, moment.world.tick + 1).is_some();
            let plan = if has_keys { Plan::KnownKeys } else { running_jump(game, &mut moment) };
            Trail::start(moment, selected, plan)
        };
        let old = if game.is_in_the_past() {
            Trail::start(game.now.clone(), selected, Plan::History)
        } else if Rc::ptr_eq(&before_edits.content, &game.content) {
            Trail::default()
        } else {
            with_newest_plan(before_edits.clone())
        };
        match migrated(&game.now, &game.host, &game.content) {
            Ok(start) => Preview { new: with_newest_plan(start.clone()), start, old },
            Err(error) => {
                let stub = Trail::start(game.now.clone(), selected, Plan::History);
                Preview { start: game.now.clone(), new: Trail { error: Some(error), ahead: None, ..stub }, old }
            }
        }
    }

    pub fn is_complete(&self) -> bool {
        self.new.ahead.is_none() && self.old.ahead.is_none()
    }

    /// Lengthens the trails for about `time`, and by at least one tick.
    pub fn advance(&mut self, game: &Game, time: Duration) {
        let started = Instant::now();
        while !self.is_complete() {
            let old_is_behind = self.old.ahead.is_some() && self.old.inputs.len() < self.new.inputs.len();
            if old_is_behind || self.new.ahead.is_none() {
                self.old.extend(game);
            } else {
                self.new.extend(game);
            }
            if started.elapsed() >= time {
                return;
            }
        }
    }

    /// The box round the start of both trails, as far as they are known.
    pub fn area(&self) -> Option<Rect> {
        let points = self.new.framed_points().iter().chain(self.old.framed_points());
        points.map(|&(x, y)| Rect::pixel(x, y)).reduce(Rect::union)
    }

    /// Whether [`Preview::area`] has stopped growing.
    pub fn is_area_known(&self) -> bool {
        [&self.new, &self.old].iter().all(|trail| trail.framed.is_some() || trail.ahead.is_none())
    }
}

/// From the history, or beyond it from a replay that is still playing.
fn known_input(game: &Game, tick: u64) -> Option<&Input> {
    let is_replayed = game.timeline.takeover.is_none() && tick <= game.history().1 + REPLAY_AHEAD;
    game.timeline.inputs.at(tick).or_else(|| game.replay.inputs.at(tick).filter(|_| is_replayed))
}

/// Brings the player to full speed, the way that it faces.
fn running_jump(game: &Game, moment: &mut Moment) -> Plan {
    let world = &mut moment.world;
    let last_tick = world.tick + LONGEST_JUMP;
    let Some(slot) = world.player() else {
        return Plan::Hold { input: Input::default(), has_risen: false, last_tick };
    };
    let player = world.entity_mut(slot);
    let direction = if player.look.facing < 0 { "left" } else { "right" };
    if let Ok(speed) = full_speed(&game.host, &moment.content) {
        player.velocity[0] = if player.look.facing < 0 { -speed } else { speed };
    }
    // So that `jump` is a fresh press.
    world.input = Input::holding([Name::new(direction)]);
    Plan::Hold { input: Input::holding([direction, "jump"].map(Name::new)), has_risen: false, last_tick }
}

fn foot(world: &World, slot: Slot) -> (i32, i32) {
    let shape = world.space.body(slot).shape;
    (shape.x, shape.y)
}

impl LookAhead {
    fn player(&self) -> Option<Slot> {
        self.player?.find(&self.moment.world)
    }

    fn selected(&self) -> Option<Slot> {
        self.selected?.find(&self.moment.world)
    }

    fn is_in_the_air(&self) -> bool {
        self.player().is_some_and(|slot| !self.moment.world.space.on_ground(slot))
    }

    /// `None` at the trail's end.
    fn next_input(&mut self, game: &Game) -> Option<Input> {
        let tick = self.moment.world.tick;
        let is_in_the_air = self.is_in_the_air();
        match &mut self.plan {
            Plan::History => {
                if let Some(reloaded) = game.timeline.snapshot_at(tick)
                    && !Rc::ptr_eq(&reloaded.content, &self.moment.content)
                {
                    // An edit of the level numbers the entities afresh, but the player goes on.
                    self.moment = reloaded.clone();
                    self.player = reloaded.world.player().map(|slot| Selection::of(&reloaded.world, slot));
                }
                game.timeline.inputs.at(tick + 1).cloned()
            }
            Plan::KnownKeys => known_input(game, tick + 1).cloned().or_else(|| {
                let input = Input::holding(known_input(game, tick)?.actions().iter().copied());
                self.plan = Plan::Hold { input, has_risen: true, last_tick: tick + LONGEST_JUMP };
                self.next_input(game)
            }),
            Plan::Hold { input, has_risen, last_tick } => {
                let has_landed = *has_risen && !is_in_the_air;
                *has_risen |= is_in_the_air;
                (!has_landed && tick < *last_tick).then(|| input.clone())
            }
        }
    }
}

impl Trail {
    fn start(moment: Moment, selected: Option<Selection>, plan: Plan) -> Trail {
        let player = moment.world.player().map(|slot| Selection::of(&moment.world, slot));
        let mut trail = Trail { encounters: Encounters::starting_from(&moment.world), ..Trail::default() };
        trail.go_on_from(LookAhead { moment, player, selected: selected.filter(|&other| Some(other) != player), plan });
        trail
    }

    /// Adds the points of the tick that `run` is at. The trail ends once it has nothing to follow.
    fn go_on_from(&mut self, run: LookAhead) {
        let world = &run.moment.world;
        self.points.extend(run.player().map(|slot| foot(world, slot)));
        self.selected_points.extend(run.selected().map(|slot| foot(world, slot)));
        let count = self.points.len();
        if self.points.last_chunk().is_some_and(|&[from, to]| Trail::is_teleport(from, to)) {
            self.framed.get_or_insert(count - 1);
        } else if count > MOST_FRAMED || count > FEWEST_FRAMED && self.has_flown && !run.is_in_the_air() {
            self.framed.get_or_insert(count);
        }
        self.has_flown |= run.is_in_the_air();
        if run.player().is_some() || run.selected().is_some() {
            self.ahead = Some(run);
        }
    }

    fn extend(&mut self, game: &Game) {
        let Some(mut run) = self.ahead.take() else { return };
        let Some(input) = run.next_input(game) else { return };
        if let Some(player) = run.player() {
            self.encounters.before_tick(&mut run.moment, player);
        }
        let (result, effects) = run.moment.tick(&game.host, &input, None);
        self.error = result.err();
        if self.error.is_some() || effects.quits {
            return;
        }
        if let Some(player) = run.player() {
            self.encounters.after_tick(&run.moment.world, player);
        }
        self.inputs.push(input);
        self.go_on_from(run);
    }

    /// Fewer if the trail is shorter.
    pub(super) fn first_inputs(&mut self, game: &Game, count: usize) -> &[Input] {
        while self.inputs.len() < count && self.ahead.is_some() {
            self.extend(game);
        }
        &self.inputs[..count.min(self.inputs.len())]
    }

    fn framed_points(&self) -> &[(i32, i32)] {
        &self.points[..self.framed.unwrap_or(self.points.len())]
    }

    pub fn is_teleport(from: (i32, i32), to: (i32, i32)) -> bool {
        (to.0 - from.0).abs().max((to.1 - from.1).abs()) > LONGEST_STRIDE
    }
}

/// A handle alone would not do, since each start of a level numbers its entities afresh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    handle: Handle,
    kind: Name,
    level_starts: u64,
}

impl Selection {
    pub fn of(world: &World, slot: Slot) -> Selection {
        Selection { handle: world.handle(slot), kind: world.entity(slot).kind, level_starts: world.level_starts }
    }

    /// Its slot, if it is alive in that world.
    pub fn find(self, world: &World) -> Option<Slot> {
        world.living(self.handle).filter(|&slot| Selection::of(world, slot) == self)
    }
}
