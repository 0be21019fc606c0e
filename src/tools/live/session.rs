//! A game being played live: it follows saves, holds on errors, pauses and scrubs. The window
//! only feeds it keys and time, and shows the result.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::game::{Game, Profile};
use super::pause::Pause;
use super::preview::{Preview, Selection};
use super::recording::Recording;
use super::reloading::{Event, Reloader};
use crate::content::Settings;
use crate::files::{Diagnostic, Files};
use crate::physics::Slot;
use crate::platform::{Folder, SaveFile};
use crate::sim::saves::encode;
use crate::sim::{Buttons, Moment, Options, Pacer, trace_lines};
use crate::tools::tuning::constants::{ConstantId, Literals};
use crate::world::{Input, Name};

/// The most of one frame that goes to ticks, and to the preview. Both always make some progress.
const TICKING_TIME: Duration = Duration::from_millis(25);
const PREVIEW_TIME: Duration = Duration::from_millis(8);

/// In the game's folder.
const SAVES_FILE: &str = ".saves.json";

pub struct Session {
    /// `None` until the files first load.
    pub game: Option<Game>,
    pub events: Vec<Event>,
    pub driver: Driver,
    pub speed: Speed,
    reloader: Reloader,
    pause: Option<Pause>,
    selection: Option<Selection>,
    save_file: Option<SaveFile>,
}

impl Session {
    pub fn open(files: Files, options: Options) -> Session {
        let mut session = Session {
            game: None,
            events: Vec::new(),
            driver: Driver::default(),
            speed: Speed::default(),
            reloader: Reloader::new(&files, options),
            pause: None,
            selection: None,
            save_file: None,
        };
        session.reloader.load(&mut session.game, files, &mut session.events);
        session
    }

    /// Starts with what the game has saved, and keeps what it saves, unless it is built in or a replay plays it.
    pub fn open_with_saves(files: Files, mut options: Options) -> Session {
        let Some(folder) = Folder::of(&files).filter(|_| options.replay.is_none()) else {
            return Session::open(files, options);
        };
        let (save_file, saves, notice) = SaveFile::open(folder.root().join(SAVES_FILE));
        options.saved = Some(encode(&saves));
        let mut session = Session::open(files, options);
        session.save_file = Some(save_file);
        session.events.extend(notice.map(Event::Report));
        session
    }

    /// Waits until what the last played tick saved is written.
    pub fn finish_saving(&mut self) {
        if let Some(save_file) = self.save_file.take() {
            save_file.finish();
        }
    }

    pub fn report(&mut self, notice: impl Into<String>) {
        self.events.push(Event::Report(notice.into()));
    }

    /// Why the newest files did not load.
    pub fn load_errors(&self) -> &[Diagnostic] {
        &self.reloader.errors
    }

    /// Why the next tick failed. The game holds until the next save.
    pub fn run_error(&self) -> Option<&Diagnostic> {
        self.driver.error.as_ref()
    }

    /// Applies any saves.
    pub fn poll(&mut self) {
        if let Some(files) = self.reloader.poll(&mut self.events) {
            self.reload(files);
        }
    }

    pub fn reload(&mut self, files: Files) {
        if self.reloader.reload(&mut self.game, files, &mut self.events) {
            self.note_new_content();
        }
    }

    /// Loads what the tools have just written, without waiting for the watcher.
    pub fn rescan(&mut self) {
        let files = self.game.as_ref().and_then(|game| Folder::of(&game.content.files)).map(Folder::scan);
        if files.is_some_and(|files| self.reloader.load(&mut self.game, files, &mut self.events)) {
            self.note_new_content();
        }
    }

    /// Gives constants other values at once, without touching their files.
    pub fn try_literals(&mut self, literals: &Literals) -> Result<(), Vec<Diagnostic>> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let before = game.content.clone();
        self.reloader.try_literals(game, literals)?;
        if !Rc::ptr_eq(&before, &game.content) {
            self.note_new_content();
        }
        Ok(())
    }

    pub fn tried_literal(&self, id: &ConstantId) -> Option<&str> {
        self.reloader.tried_literal(id)
    }

    /// A failed tick may now work, and the preview may differ.
    fn note_new_content(&mut self) {
        self.driver.error = None;
        self.refresh_preview();
    }

    fn refresh_preview(&mut self) {
        if let (Some(game), Some(pause)) = (&self.game, &mut self.pause) {
            pause.refresh(game, self.selection);
        }
    }

    /// Whether the game's controls use that key.
    pub fn is_bound(&self, button: &str) -> bool {
        self.game.as_ref().is_some_and(|game| game.content.settings.binds(button))
    }

    /// A key or pad button went down or up.
    pub fn set_button(&mut self, button: &str, is_down: bool) {
        match &self.game {
            Some(game) => self.driver.buttons.set(button, is_down, &game.content.settings),
            None => self.driver.buttons.set(button, is_down, &Settings::default()),
        }
    }

    /// Runs what is due in a frame of that length: ticks, or a slice of the preview.
    pub fn advance(&mut self, frame: Duration) {
        self.events.extend(self.save_file.as_mut().and_then(SaveFile::poll).map(Event::Report));
        if let (Some(game), Some(pause)) = (&self.game, &mut self.pause) {
            self.driver.buttons.forget_taps();
            return pause.preview.advance(game, PREVIEW_TIME);
        }
        let started = Instant::now();
        for _ in 0..self.speed.ticks_for(frame) {
            if !self.tick() || self.is_paused() || started.elapsed() > TICKING_TIME {
                break;
            }
        }
    }

    /// Runs one tick, unless the game is holding. True if it ran.
    pub fn tick(&mut self) -> bool {
        let Some(game) = &mut self.game else {
            self.driver.buttons.forget_taps();
            return false;
        };
        let has_run = self.driver.tick(game, &mut self.events);
        if has_run && let Some(save_file) = &mut self.save_file {
            save_file.keep(&game.world().saves);
        }
        if std::mem::take(&mut self.driver.has_quit) {
            self.report("the game called quit(), which would close an exported game");
            self.set_paused(true);
        }
        has_run
    }

    pub fn is_finished(&self) -> bool {
        self.game.as_ref().is_some_and(|game| self.driver.is_finished(game))
    }

    pub fn restart_level(&mut self) {
        let was_paused = self.is_paused();
        self.set_paused(false);
        if let Some(game) = &mut self.game {
            self.driver.plan_restart(game, &mut self.events);
        }
        self.tick();
        self.set_paused(was_paused || self.is_paused());
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    /// Playing on starts from the tick shown.
    pub fn set_paused(&mut self, paused: bool) {
        let Some(game) = &mut self.game else { return };
        if paused {
            self.pause.get_or_insert_with(|| Pause::new(game, self.selection));
        } else if let Some(pause) = self.pause.take() {
            pause.make_steps_real(game);
        }
    }

    /// Pauses at a tick of the history.
    pub fn seek(&mut self, tick: u64) {
        let Some(game) = &mut self.game else { return };
        let (oldest, newest) = game.history();
        if tick.clamp(oldest, newest) != game.world().tick {
            self.driver.error = game.seek(tick).err();
            self.driver.retry = None;
            self.pause = None;
        }
        self.pause.take_if(|pause| !pause.steps().is_empty());
        self.set_paused(true);
    }

    /// Pauses `ticks` later or earlier. After an edit, later is along the new trail, as far as that goes.
    /// Beyond the end of the history, a step forward runs a new tick.
    pub fn step(&mut self, ticks: i64) {
        self.set_paused(true);
        let (Some(game), Some(pause)) = (&self.game, &mut self.pause) else { return };
        let is_edited = !Rc::ptr_eq(&game.now.content, &game.content);
        if is_edited && pause.walk(game, ticks) {
            return;
        }
        if ticks > 0 && pause.shown.world.tick >= game.history().1 {
            self.set_paused(false);
            self.tick();
            self.set_paused(true);
        } else if ticks < 0 || pause.steps().is_empty() {
            self.seek(game.world().tick.saturating_add_signed(ticks));
        }
    }

    /// What the window shows. While paused, that is under the newest files, even in the past.
    pub fn shown(&self) -> Option<&Moment> {
        match &self.pause {
            Some(pause) => Some(&pause.shown),
            None => Some(&self.game.as_ref()?.now),
        }
    }

    /// Drawing and searching a world need it mutable, for its caches.
    pub fn shown_mut(&mut self) -> Option<&mut Moment> {
        match &mut self.pause {
            Some(pause) => Some(&mut pause.shown),
            None => Some(&mut self.game.as_mut()?.now),
        }
    }

    /// Picks an entity of the moment shown, to inspect and to preview beside the player.
    pub fn select(&mut self, slot: Option<Slot>) {
        self.selection = self.shown().zip(slot).map(|(shown, slot)| Selection::of(&shown.world, slot));
        self.refresh_preview();
    }

    /// In the moment shown.
    pub fn selected(&self) -> Option<Slot> {
        self.selection?.find(&self.shown()?.world)
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.pause.as_ref().map(|pause| &pause.preview)
    }

    /// The run up to the tick shown, and the tick after it if that failed.
    pub fn recording(&self) -> Option<Recording> {
        let mut further = self.pause.as_ref().map(|pause| pause.steps().to_vec()).unwrap_or_default();
        if self.driver.error.is_some() {
            further.extend(self.driver.retry.clone());
        }
        Some(Recording::of(self.game.as_ref()?, &further))
    }
}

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

const FACTORS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const REAL_TIME: usize = 3;

pub struct Speed {
    /// In [`FACTORS`].
    index: usize,
    pacer: Pacer,
}

impl Default for Speed {
    fn default() -> Speed {
        Speed { index: REAL_TIME, pacer: Pacer::default() }
    }
}

impl Speed {
    pub fn factor(&self) -> f64 {
        FACTORS[self.index]
    }

    pub fn change(&mut self, steps: isize) {
        self.index = self.index.saturating_add_signed(steps).min(FACTORS.len() - 1);
    }

    pub(super) fn ticks_for(&mut self, frame: Duration) -> u32 {
        self.pacer.ticks_for(frame, self.factor())
    }
}
