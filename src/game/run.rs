//! A run of a game: the present moment, the past behind it, and the newest files that loaded.

use std::path::Path;
use std::rc::Rc;

use super::timeline::Timeline;
use super::{Inputs, Moment, Profile, Replay, levels};
use crate::files::{Diagnostic, Files, Source};
use crate::script::{Content, Effects, Host, Outcome, Overrides};
use crate::world::{Input, Name, World};

/// How to start a run. `level` and `seed` win over the replay's.
#[derive(Clone, Default)]
pub struct Options {
    pub level: Option<String>,
    pub seed: Option<u64>,
    pub replay: Option<Source>,
    pub overrides: Overrides,
}

pub struct Game {
    pub host: Rc<Host>,
    /// The tick that is shown. In the past, it has the content of its own time.
    pub now: Moment,
    /// The newest version that loaded.
    pub content: Rc<Content>,
    pub replay: Replay,
    /// What `create()` hooks played and printed as the run started.
    pub opening: Effects,
    pub(super) timeline: Timeline,
    first_level: String,
    seed: u64,
}

impl Game {
    pub fn load(files: Files, options: &Options) -> Result<Game, Vec<Diagnostic>> {
        let host = Host::new();
        let content = Content::load(&host, files, &options.overrides, &Content::default())?;
        Game::start(host, Rc::new(content), options)
    }

    pub fn start(host: Rc<Host>, content: Rc<Content>, options: &Options) -> Result<Game, Vec<Diagnostic>> {
        let replay = options
            .replay
            .as_ref()
            .map_or_else(|| Ok(Replay::default()), |source| Replay::parse(source, &host, &content))?;
        let first_level = match options.level.as_ref().or(replay.level.as_ref()) {
            Some(name) => name.clone(),
            None => content.first_level().map_err(|error| vec![error])?.to_owned(),
        };
        let level = content.levels.get(&first_level).map_err(|errors| {
            let blame = |error: Diagnostic| {
                if error.has_file() || options.level.is_none() { error } else { error.into_usage() }
            };
            errors.into_iter().map(blame).collect::<Vec<_>>()
        })?;
        let seed = options.seed.or(replay.seed).unwrap_or(0);
        let mut now = Moment { world: World::new(seed), content: content.clone() };
        let (result, opening) = now.simulate(&host, |_| levels::start(&host, &first_level, &level, None));
        result.map_err(|error| vec![error])?;
        now.world.update_camera();
        Ok(Game { timeline: Timeline::new(&now), host, now, content, replay, opening, first_level, seed })
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    /// What is worth telling about the newest files, short of stopping the game.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let levels = &self.content.levels;
        let broken = levels.names().filter_map(|name| levels.get(name).err()).flatten().map(Diagnostic::into_warning);
        self.content.warnings.iter().chain(levels.warnings(&self.world().level_name)).cloned().chain(broken).collect()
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
            match self.now.migrated(&self.host, &self.content) {
                Ok(migrated) => self.branch(migrated),
                Err(error) => return (Err(error), Effects::default()),
            }
        }
        let (result, mut effects) = self.now.tick(&self.host, input, profile);
        if result.is_ok() {
            self.timeline.inputs.push(input, 1);
            self.timeline.keep_up(&self.now);
        } else {
            effects.sounds.clear();
            self.now = self.timeline.rebuild(&self.host, self.history().1);
        }
        (result, effects)
    }

    fn branch(&mut self, next: Moment) {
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
            self.branch(self.now.migrated(&self.host, &self.content)?);
        }
        Ok(())
    }

    /// Takes all of `files` or, on any error, none.
    pub fn reload(&mut self, files: Files, overrides: &Overrides) -> Result<(), Vec<Diagnostic>> {
        let content = Rc::new(Content::load(&self.host, files, overrides, &self.content)?);
        // A level that was broken in the same way before does not hold up work on the rest.
        let errors_of = |content: &Content, name| content.levels.get(name).err();
        let newly_broken =
            |name| errors_of(&content, name).filter(|errors| errors_of(&self.content, name).as_ref() != Some(errors));
        let errors: Vec<_> = content.levels.names().filter_map(newly_broken).flatten().collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        if !self.is_in_the_past() {
            self.branch(self.now.migrated(&self.host, &content).map_err(|error| vec![error])?);
        }
        self.content = content;
        Ok(())
    }

    /// Whether a recording, played with today's files, may go differently.
    fn files_changed_during_run(&self) -> bool {
        self.timeline.first_reload.is_some() || !Rc::ptr_eq(&self.now.content, &self.content)
    }

    /// The run up to the tick shown, as a replay file.
    pub fn recording(&self, overrides: &Overrides) -> String {
        let mut inputs: Inputs = self.timeline.inputs.clone();
        inputs.truncate(self.world().tick);
        let changed = self
            .files_changed_during_run()
            .then(|| "Scripts or levels changed during this run, so it may replay differently.".to_owned());
        let comments = changed
            .into_iter()
            .chain(overrides.iter().map(|(name, value)| format!("Recorded with --set {name}={value}")));
        Replay::write(comments, &self.first_level, self.seed, &inputs)
    }

    /// What to tell the user once that is written to `path`.
    pub fn recording_report(&self, path: &Path) -> String {
        let caveat = if self.files_changed_during_run() {
            "; scripts or levels changed during it, so it may replay differently"
        } else {
            ""
        };
        format!("recorded {} ticks in {}{caveat}", self.world().tick, path.display())
    }

    /// Takes every entity of a kind out of the world, running no hook. False if there was none.
    pub fn remove_kind(&mut self, kind: Name) -> bool {
        let mut next = self.now.clone();
        let slots: Vec<_> = next.world.of_kind(kind).collect();
        slots.iter().for_each(|&slot| next.world.destroy(slot));
        next.world.sweep();
        self.branch(next);
        !slots.is_empty()
    }
}
