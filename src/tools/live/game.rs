//! A run of a game: the present moment, the past behind it, and the newest files that loaded.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::migration::{Migration, migrated};
use super::remap::Lineages;
use super::timeline::Timeline;
use crate::content::{Content, Overrides};
use crate::files::{Diagnostic, Files};
use crate::physics::Slot;
use crate::platform::new_host;
use crate::script::{Effects, Host, Kind, Outcome};
use crate::sim::{Moment, Options, Replay, Start, Stopwatch, start_level_named};
use crate::tools::search::resolve_reaches;
use crate::world::{Input, Name, World};

const DRAGGED: &str = "the player was dragged";

pub struct Game {
    pub host: Rc<Host>,
    /// The tick that is shown. In the past, it has the content of its own time.
    pub now: Moment,
    /// The newest version that loaded.
    pub content: Rc<Content>,
    pub replay: Replay,
    /// Why the replay stops short. Up to there, it can still be watched and taken over.
    replay_warning: Option<Diagnostic>,
    /// What `create()` hooks played and printed as the run started.
    pub opening: Effects,
    pub(super) timeline: Timeline,
    /// A past tick with the player dragged elsewhere. Like an edit, it joins the history only if play goes on from it.
    dragged: Option<Moment>,
    /// While it is, a reload leaves `now` as it is. So each edit starts from that, and one that is taken back leaves no trace.
    pub(super) is_paused: bool,
    /// What the last reload made of the tick shown, to save making it again.
    reloaded: Option<Moment>,
    pub lineages: Rc<RefCell<Lineages>>,
}

impl Game {
    pub fn load(files: Files, options: &Options) -> Result<Game, Vec<Diagnostic>> {
        let host = new_host();
        let content = Content::load(&host, files, &options.overrides, &Content::default())?;
        let mut game = Game::start(host, Rc::new(content), options)?;
        game.replay_warning =
            resolve_reaches(&game.host, &mut game.replay, &game.now).err().map(Diagnostic::into_warning);
        Ok(game)
    }

    pub fn start(host: Rc<Host>, content: Rc<Content>, options: &Options) -> Result<Game, Vec<Diagnostic>> {
        let Start { moment: now, replay, effects: opening } = Start::new(&host, &content, options)?;
        Ok(Game {
            timeline: Timeline::new(&now),
            dragged: None,
            is_paused: false,
            reloaded: None,
            lineages: Rc::default(),
            host,
            now,
            content,
            replay,
            replay_warning: None,
            opening,
        })
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    /// What is worth telling about the newest files, short of stopping the game.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.content.warnings(&self.world().level_name).into_iter().chain(self.replay_warning.clone()).collect()
    }

    /// Takes all of `files` or, on any error, none. Gives notices of how the world was carried over.
    pub fn reload(&mut self, files: Files, overrides: &Overrides) -> Result<Vec<String>, Vec<Diagnostic>> {
        let content = Rc::new(Content::load(&self.host, files, overrides, &self.content)?);
        let (levels, level) = (&content.program.levels, &self.world().level_name);
        if levels.has(level) {
            let (old, new) = (self.content.program.levels.get(level), levels.get(level)?);
            old.iter().for_each(|old| self.lineages.borrow_mut().note_save(old, &new));
        }
        let mut notices = Vec::new();
        if !self.is_in_the_past() {
            let next = self.migrated(&content, self.is_paused, &mut notices).map_err(|error| vec![error])?;
            if self.is_paused { self.reloaded = Some(next) } else { self.branch(next) }
        }
        self.content = content;
        Ok(notices)
    }

    /// The oldest and newest ticks that [`Game::seek`] can show.
    pub fn history(&self) -> (u64, u64) {
        self.timeline.range()
    }

    pub fn is_in_the_past(&self) -> bool {
        self.world().tick < self.history().1
    }

    fn dragged_now(&self) -> Option<&Moment> {
        self.dragged.as_ref().filter(|dragged| dragged.world.tick == self.world().tick)
    }

    /// Whether [`Game::edited`] differs from the tick as it happened.
    pub(super) fn is_edited(&self) -> bool {
        self.dragged_now().is_some() || !Rc::ptr_eq(&self.now.content, &self.content)
    }

    /// The tick shown, as play would go on from it: under the newest files, and after any drag.
    pub(super) fn edited(&self) -> Outcome<Moment> {
        let is_current =
            |next: &&Moment| next.world.tick == self.world().tick && Rc::ptr_eq(&next.content, &self.content);
        self.reloaded
            .as_ref()
            .filter(is_current)
            .map_or_else(|| self.migrated(&self.content, true, &mut Vec::new()), |next| Ok(next.clone()))
    }

    fn migrated(&self, content: &Rc<Content>, is_paused: bool, notices: &mut Vec<String>) -> Outcome<Moment> {
        let migration = Migration { host: &self.host, content, lineages: &self.lineages.borrow(), is_paused };
        migrated(self.dragged_now().unwrap_or(&self.now), &migration, notices)
    }

    /// Ends a pause. At the newest tick, what was edited meanwhile becomes the present.
    pub(super) fn play_on(&mut self) {
        self.is_paused = false;
        if !self.is_in_the_past()
            && self.is_edited()
            && let Ok(edited) = self.edited()
        {
            self.branch(edited);
        }
    }

    /// Runs the tick after the one shown, and forgets any that followed it before. After an
    /// error the world is as it was, and only the prints remain.
    pub fn tick(&mut self, input: &Input, profile: Option<&mut Profile>) -> (Outcome<()>, Effects) {
        if self.is_in_the_past() || self.is_edited() {
            match self.edited() {
                Ok(edited) => self.branch(edited),
                Err(error) => return (Err(error), Effects::default()),
            }
        }
        self.dragged = None;
        let (result, mut effects) = match profile {
            Some(profile) => profile.time_tick(&mut self.now, &self.host, input),
            None => self.now.tick(&self.host, input, None),
        };
        if result.is_ok() {
            self.timeline.inputs.push(input, 1);
            self.timeline.snapshot_if_due(&self.now);
        } else {
            effects.sounds.clear();
            self.now = self.timeline.rebuild(&self.host, self.history().1);
        }
        (result, effects)
    }

    /// Makes `next` the present, and forgets the ticks that came after it.
    pub(super) fn branch(&mut self, next: Moment) {
        self.timeline.branch_from(&next);
        self.reloaded = None;
        if !Rc::ptr_eq(&next.content, &self.now.content) {
            self.timeline.first_reload.get_or_insert(next.world.tick);
        }
        if self.dragged.take_if(|dragged| dragged.world.tick == next.world.tick).is_some() {
            self.timeline.interventions.entry(next.world.tick).or_insert(DRAGGED.to_owned());
        }
        self.now = next;
    }

    /// Puts the player's foot there, or as near as it fits.
    pub(super) fn drag_player(&mut self, foot: (i32, i32)) -> Outcome<()> {
        let mut next = self.edited()?;
        let Some(player) = next.world.player() else { return Ok(()) };
        put_down(&mut next.world, player, foot);
        self.dragged = Some(next.clone());
        if !self.is_in_the_past() {
            self.branch(next);
        }
        Ok(())
    }

    /// Starts a level as `load_level` would, and forgets the ticks after the one shown. An error changes nothing.
    pub(super) fn go_to_level(&mut self, name: &str) -> Outcome<Effects> {
        let mut next = self.edited()?;
        let ((), effects) = next.simulate(&self.host, || start_level_named(&self.host, name))?;
        next.world.update_camera();
        self.dragged = None;
        self.branch(next);
        self.take_over();
        self.timeline.interventions.insert(self.world().tick, format!("the level `{name}` was chosen"));
        Ok(effects)
    }

    /// Shows another tick of the history, as it happened.
    pub fn seek(&mut self, tick: u64) {
        let (oldest, newest) = self.history();
        self.now = self.timeline.rebuild(&self.host, tick.clamp(oldest, newest));
    }

    /// Why a recording up to the tick shown, played with today's files, may go differently.
    pub(super) fn why_a_replay_may_differ(&self) -> Option<String> {
        let tick = self.world().tick;
        let earliest = self.timeline.interventions.range(..=tick).next().map(|(&tick, what)| (tick, what.as_str()));
        let by_hand = earliest.or(self.dragged_now().map(|_| (tick, DRAGGED)));
        let has_reloaded = self.timeline.first_reload.is_some() || !Rc::ptr_eq(&self.now.content, &self.content);
        let mut reasons = Vec::from_iter(by_hand.map(|(tick, what)| format!("{what} after tick {tick}")));
        reasons.extend(has_reloaded.then(|| "scripts or levels changed during this run".to_owned()));
        (!reasons.is_empty()).then(|| format!("{}, so it may replay differently", reasons.join(", and ")))
    }

    /// The history's input for a later tick. Keys from beyond an intervention were meant for another place.
    pub(super) fn recorded_input(&self, tick: u64) -> Option<&Input> {
        let next_intervention = self.timeline.interventions.range(self.world().tick + 1..).next();
        self.timeline.inputs.at(tick).filter(|_| next_intervention.is_none_or(|(&after, _)| tick <= after))
    }

    /// The replay's input for the tick after the one shown, unless the player has taken over by then.
    pub(super) fn next_replay_input(&self) -> Option<&Input> {
        let tick = self.world().tick;
        self.replay.inputs.at(tick + 1).filter(|_| self.timeline.takeover.is_none_or(|takeover| takeover > tick))
    }

    /// The ticks after the one shown are the player's own.
    pub(super) fn take_over(&mut self) {
        let tick = self.world().tick;
        self.timeline.takeover = Some(self.timeline.takeover.map_or(tick, |earlier| earlier.min(tick)));
    }
}

/// Moves a body to the free spot of the level that is nearest to `(x, y)`.
fn put_down(world: &mut World, slot: Slot, (x, y): (i32, i32)) {
    /// In pixels. Nearer than this to the ground, it is meant to stand there.
    const SNAP: i32 = 6;
    let (width, height) = (world.terrain().width(), world.terrain().height());
    let space = &mut world.space;
    let from = space.body(slot).shape;
    space.teleport_by(slot, (x.clamp(0, width) - from.x, y.min(height) - from.y));
    let nearest = space.nearest_free_spot(slot);
    let is_under_the_level = space.body(slot).shape.y + nearest.1 > height;
    space.teleport_by(slot, if is_under_the_level { space.free_spot_above(slot) } else { nearest });
    let mut lowered = 0;
    while lowered < SNAP && !space.on_ground(slot) && !space.wall_at(slot, 0, 1) {
        space.teleport_by(slot, (0, 1));
        lowered += 1;
    }
    if space.on_ground(slot) {
        world.entity_mut(slot).velocity[1] = 0.0;
    } else {
        space.teleport_by(slot, (0, -lowered));
    }
    world.update_camera();
}

/// Where the last tick's time went.
#[derive(Clone, Default)]
pub struct Profile {
    pub total: Duration,
    /// By the index of each kind.
    pub kinds: Vec<(Name, Duration)>,
    hook_started: Option<Instant>,
}

impl Profile {
    fn time_tick(&mut self, moment: &mut Moment, host: &Host, input: &Input) -> (Outcome<()>, Effects) {
        let started = Instant::now();
        self.kinds = moment.content.program.kinds.iter().map(|kind| (kind.name, Duration::ZERO)).collect();
        let result = moment.tick(host, input, Some(self));
        self.total = started.elapsed();
        result
    }
}

impl Stopwatch for Profile {
    fn start(&mut self) {
        self.hook_started = Some(Instant::now());
    }

    fn stop(&mut self, kind: &Kind) {
        self.kinds[kind.index].1 += self.hook_started.take().map_or(Duration::ZERO, |started| started.elapsed());
    }
}
