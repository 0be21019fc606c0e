//! A run of a game: the present moment, the past behind it, and the newest files that loaded.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::migration::migrated;
use super::timeline::Timeline;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::platform::new_host;
use crate::script::{Effects, Host, Kind, Outcome};
use crate::sim::{Moment, Options, Replay, Start, Stopwatch};
use crate::tools::search::replay_lines::resolve_reaches;
use crate::world::{Input, Name, World};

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
    pub(super) first_level: String,
    pub seed: u64,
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
        let Start { moment: now, replay, effects: opening, level: first_level, seed } =
            Start::new(&host, &content, options)?;
        Ok(Game {
            timeline: Timeline::new(&now),
            host,
            now,
            content,
            replay,
            replay_warning: None,
            opening,
            first_level,
            seed,
        })
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    /// What is worth telling about the newest files, short of stopping the game.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.content.warnings(&self.world().level_name).into_iter().chain(self.replay_warning.clone()).collect()
    }

    /// The oldest and newest ticks that [`Game::seek`] can show.
    pub fn history(&self) -> (u64, u64) {
        self.timeline.range()
    }

    pub fn is_in_the_past(&self) -> bool {
        self.world().tick < self.history().1
    }

    /// Runs the tick after the one shown, and forgets any that followed it before. After an
    /// error the world is as it was, and only the prints remain.
    pub fn tick(&mut self, input: &Input, profile: Option<&mut Profile>) -> (Outcome<()>, Effects) {
        if self.is_in_the_past() || !Rc::ptr_eq(&self.now.content, &self.content) {
            match migrated(&self.now, &self.host, &self.content) {
                Ok(migrated) => self.branch(migrated),
                Err(error) => return (Err(error), Effects::default()),
            }
        }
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
        if !Rc::ptr_eq(&next.content, &self.now.content) {
            self.timeline.first_reload.get_or_insert(next.world.tick);
        }
        self.now = next;
    }

    /// Shows another tick of the history, as it happened.
    pub fn seek(&mut self, tick: u64) -> Outcome<()> {
        let (oldest, newest) = self.history();
        self.now = self.timeline.rebuild(&self.host, tick.clamp(oldest, newest));
        if !self.is_in_the_past() && !Rc::ptr_eq(&self.now.content, &self.content) {
            self.branch(migrated(&self.now, &self.host, &self.content)?);
        }
        Ok(())
    }

    /// Whether a recording, played with today's files, may go differently.
    pub(super) fn files_changed_during_run(&self) -> bool {
        self.timeline.first_reload.is_some() || !Rc::ptr_eq(&self.now.content, &self.content)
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
