//! Where the player would go from the tick paused at: the real simulation, on a copy, with no effects.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::encounters::Encounters;
use super::flat_run::full_speed;
use super::game::Game;
use crate::files::Diagnostic;
use crate::physics::{Rect, Slot};
use crate::sim::{Moment, TICKS_PER_SECOND};
use crate::tools::search::is_teleport;
use crate::world::{Handle, Input, Name, World};

/// In ticks: how long keys stay held for the player to land, and how far to look into a replay.
const LONGEST_JUMP: u64 = 5 * TICKS_PER_SECOND;
const REPLAY_AHEAD: u64 = 10 * TICKS_PER_SECOND;
/// The view frames a trail until the player has flown and is on the ground again, within these many ticks.
const FEWEST_FRAMED: usize = 45;
const MOST_FRAMED: usize = 240;

pub struct Preview {
    /// The tick paused at, under the newest files.
    pub start: Moment,
    /// Under the newest files.
    pub new: Trail,
    /// As it happened, or would have before the files changed.
    pub old: Trail,
    selected: Option<Selection>,
    pub made: Instant,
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
    /// The input of each tick.
    pub inputs: Vec<Input>,
    /// How many points the view should frame, once that is known.
    framed: Option<usize>,
    has_flown: bool,
    /// `None` once the trail has ended.
    simulation: Option<Simulation>,
}

/// The copy of the game that a trail is being drawn from.
struct Simulation {
    moment: Moment,
    player: Option<Selection>,
    selected: Option<Selection>,
    source: InputSource,
    /// The [`World::shift`] of the level that the trail is drawn on, which may be a newer one.
    drawn_shift: (i32, i32),
}

enum InputSource {
    /// The recorded input, and also each reload as it happened.
    History,
    /// The recorded input, then the replay's, and then the last of those until the player lands.
    KnownKeys,
    /// Until the player has left the ground and landed, or that tick.
    Hold { input: Input, has_risen: bool, last_tick: u64 },
}

impl Preview {
    pub fn new(game: &Game, selected: Option<Selection>) -> Preview {
        let start = game.edited();
        let shift = start.as_ref().unwrap_or(&game.now).world.shift;
        let trail_from = |mut moment: Moment| {
            let has_keys = known_input(game, moment.world.tick + 1).is_some();
            let source = if has_keys { InputSource::KnownKeys } else { running_jump(game, &mut moment) };
            Trail::start(moment, selected, source, shift)
        };
        let old = if game.is_in_the_past() {
            Trail::start(game.now.clone(), selected, InputSource::History, shift)
        } else if Rc::ptr_eq(&game.now.content, &game.content) {
            Trail::default()
        } else {
            trail_from(game.now.clone())
        };
        let (new, start) = match start {
            Ok(start) => (trail_from(start.clone()), start),
            Err(error) => {
                let stub = Trail::start(game.now.clone(), selected, InputSource::History, shift);
                (Trail { error: Some(error), simulation: None, ..stub }, game.now.clone())
            }
        };
        Preview { start, new, old, selected, made: Instant::now() }
    }

    /// No edit changes the old trail, unless it shifts the level. `earlier` is of the same pause.
    pub(super) fn keep_old_trail_of(&mut self, earlier: Preview) {
        let has_one = |preview: &Preview| !preview.old.points.is_empty();
        let setting = |preview: &Preview| (preview.selected, preview.start.world.shift);
        if has_one(self) && has_one(&earlier) && setting(self) == setting(&earlier) {
            self.old = earlier.old;
        }
    }

    pub fn is_complete(&self) -> bool {
        self.new.simulation.is_none() && self.old.simulation.is_none()
    }

    /// Lengthens the trails for about `time`, and by at least one tick.
    pub fn advance(&mut self, game: &Game, time: Duration) {
        let started = Instant::now();
        while !self.is_complete() {
            let old_is_behind = self.old.simulation.is_some() && self.old.inputs.len() < self.new.inputs.len();
            if old_is_behind || self.new.simulation.is_none() {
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
        [&self.new, &self.old].iter().all(|trail| trail.framed.is_some() || trail.simulation.is_none())
    }
}

/// From the history, or beyond it from a replay that is still playing.
fn known_input(game: &Game, tick: u64) -> Option<&Input> {
    let is_replayed = game.timeline.takeover.is_none() && tick <= game.history().1 + REPLAY_AHEAD;
    game.recorded_input(tick).or_else(|| game.replay.inputs.at(tick).filter(|_| is_replayed))
}

/// For when no keys are known: sets the player to full speed, the way that it faces, and holds that way and `jump`.
fn running_jump(game: &Game, moment: &mut Moment) -> InputSource {
    let world = &mut moment.world;
    let last_tick = world.tick + LONGEST_JUMP;
    let Some(slot) = world.player() else {
        return InputSource::Hold { input: Input::default(), has_risen: false, last_tick };
    };
    let player = world.entity_mut(slot);
    let direction = if player.look.facing < 0 { "left" } else { "right" };
    if let Ok(speed) = full_speed(&game.host, &moment.content) {
        player.velocity[0] = if player.look.facing < 0 { -speed } else { speed };
    }
    // So that `jump` is a fresh press.
    world.input = Input::holding([Name::new(direction)]);
    InputSource::Hold { input: Input::holding([direction, "jump"].map(Name::new)), has_risen: false, last_tick }
}

impl Simulation {
    fn foot(&self, slot: Slot) -> (i32, i32) {
        let (shape, shift) = (self.moment.world.space.body(slot).shape, self.moment.world.shift);
        (shape.x - shift.0 + self.drawn_shift.0, shape.y - shift.1 + self.drawn_shift.1)
    }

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
        match &mut self.source {
            InputSource::History => {
                if let Some(reloaded) = game.timeline.snapshot_at(tick)
                    && !Rc::ptr_eq(&reloaded.content, &self.moment.content)
                {
                    self.moment = reloaded.clone();
                }
                game.recorded_input(tick + 1).cloned()
            }
            InputSource::KnownKeys => known_input(game, tick + 1).cloned().or_else(|| {
                let input = Input::holding(known_input(game, tick)?.actions().iter().copied());
                self.source = InputSource::Hold { input, has_risen: true, last_tick: tick + LONGEST_JUMP };
                self.next_input(game)
            }),
            InputSource::Hold { input, has_risen, last_tick } => {
                let has_landed = *has_risen && !is_in_the_air;
                *has_risen |= is_in_the_air;
                (!has_landed && tick < *last_tick).then(|| input.clone())
            }
        }
    }
}

impl Trail {
    fn start(moment: Moment, selected: Option<Selection>, source: InputSource, drawn_shift: (i32, i32)) -> Trail {
        let player = moment.world.player().map(|slot| Selection::of(&moment.world, slot));
        let mut trail = Trail { encounters: Encounters::starting_from(&moment.world), ..Trail::default() };
        trail.add_points(Simulation {
            moment,
            player,
            selected: selected.filter(|&other| Some(other) != player),
            source,
            drawn_shift,
        });
        trail
    }

    /// Adds the points of the tick that `run` is at. The trail ends once it has nothing to follow.
    fn add_points(&mut self, run: Simulation) {
        self.points.extend(run.player().map(|slot| run.foot(slot)));
        self.selected_points.extend(run.selected().map(|slot| run.foot(slot)));
        let count = self.points.len();
        if self.points.last_chunk().is_some_and(|&[from, to]| is_teleport(from, to)) {
            self.framed.get_or_insert(count - 1);
        } else if count > MOST_FRAMED || count > FEWEST_FRAMED && self.has_flown && !run.is_in_the_air() {
            self.framed.get_or_insert(count);
        }
        self.has_flown |= run.is_in_the_air();
        if run.player().is_some() || run.selected().is_some() {
            self.simulation = Some(run);
        }
    }

    fn extend(&mut self, game: &Game) {
        let Some(mut run) = self.simulation.take() else { return };
        let Some(input) = run.next_input(game) else { return };
        let (result, effects) = run.moment.tick(&game.host, &input, None);
        self.error = result.err();
        if self.error.is_some() || effects.quits {
            return;
        }
        if let Some(player) = run.player() {
            self.encounters.look(&mut run.moment, player);
        }
        self.inputs.push(input);
        self.add_points(run);
    }

    /// Fewer if the trail is shorter.
    pub(super) fn first_inputs(&mut self, game: &Game, count: usize) -> &[Input] {
        while self.inputs.len() < count && self.simulation.is_some() {
            self.extend(game);
        }
        &self.inputs[..count.min(self.inputs.len())]
    }

    fn framed_points(&self) -> &[(i32, i32)] {
        &self.points[..self.framed.unwrap_or(self.points.len())]
    }
}

/// An entity that is followed from tick to tick. A handle alone would not do, since
/// each start of a level numbers its entities afresh.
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
