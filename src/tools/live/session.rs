//! A game being played live: it follows saves, stops at errors, pauses and scrubs. The window
//! only feeds it keys and time, and shows the result.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::event::Event;
use super::game::{Game, Profile};
use super::pause::Pause;
use super::preview::{Preview, Selection};
use super::recording::Recording;
use super::reloader::{Reloader, Texts};
use crate::content::{Content, Settings};
use crate::files::{Diagnostic, Files};
use crate::physics::Slot;
use crate::platform::{Folder, SaveFile};
use crate::script::Outcome;
use crate::sim::{Buttons, Moment, Options, Pacer, trace_lines};
use crate::world::Input;

/// The most of one frame that goes to ticks, and to the preview. Both always make some progress.
const TICKING_TIME: Duration = Duration::from_millis(25);
const PREVIEW_TIME: Duration = Duration::from_millis(8);
/// Slow motion and fast forward, as multiples of real time.
const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

/// In the game's folder.
const SAVES_FILE: &str = ".saves.json";

#[derive(Default)]
pub struct Session {
    /// `None` until the files first load.
    pub game: Option<Game>,
    pub reloader: Reloader,
    /// They gather until the window takes them.
    pub events: Vec<Event>,
    pub buttons: Buttons,
    /// Filled in by each tick while it is `Some`.
    pub profile: Option<Profile>,
    /// The kinds that each tick gives trace lines for.
    pub traced: Vec<String>,
    /// No tick runs after this one.
    pub last_tick: Option<u64>,
    /// One of [`SPEEDS`].
    pub speed: f64,
    /// Once a frame's ticks have taken this long, the rest are dropped, so that the window still answers.
    pub ticking_time: Duration,
    pacer: Pacer,
    pause: Option<Pause>,
    selection: Option<Selection>,
    save_file: SaveFile,
    run_error: Option<Diagnostic>,
    /// Used for the next tick in place of the keys: the input of a tick that failed, or a restart.
    pending_input: Option<Input>,
}

impl Session {
    pub fn open(files: Files, options: Options) -> Session {
        let reloader = Reloader::new(files, options);
        let mut session = Session { reloader, speed: 1.0, ticking_time: TICKING_TIME, ..Session::default() };
        session.events = session.reloader.load(&mut session.game);
        session
    }

    /// Also reads and writes the game's saves, unless the game is built in, or a replay or `--saved` stands in for them.
    pub fn open_with_saves(files: Files, mut options: Options) -> Session {
        let path = Folder::of(&files).map(|folder| folder.root().join(SAVES_FILE));
        let mut save_file = SaveFile::open(path, &mut options);
        let session = Session::open(files, options);
        session.game.iter().for_each(|game| save_file.keep(&game.world().saves));
        Session { save_file, ..session }
    }

    /// Waits until what the last played tick saved is written.
    pub fn finish_saving(&mut self) {
        self.save_file.finish();
    }

    pub fn report(&mut self, notice: impl Into<String>) {
        self.events.push(Event::Report(notice.into()));
    }

    /// Why the next tick failed. The game is stopped until the next save.
    pub fn run_error(&self) -> Option<&Diagnostic> {
        self.run_error.as_ref()
    }

    /// Reloads if any file has been saved.
    pub fn poll(&mut self) {
        if let Some(files) = self.reloader.saved_files(&mut self.events) {
            self.reload(files);
        }
    }

    /// Reloads if any of those files has been saved, without waiting for the watcher.
    pub fn reread<'a>(&mut self, paths: impl Iterator<Item = &'a String>) {
        let files = self.reloader.with_reread(paths);
        self.reload(files);
    }

    pub fn reload(&mut self, files: Files) {
        let before = self.game.as_ref().map(|game| game.content.clone());
        self.events.extend(self.reloader.reload(&mut self.game, files));
        self.follow_new_content(before);
    }

    /// Puts `texts` in use in place of their files, unless they do not load.
    pub fn try_drafts(&mut self, texts: &Texts) -> Outcome<()> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let before = game.content.clone();
        self.events.extend(self.reloader.try_drafts(game, texts)?);
        self.follow_new_content(Some(before));
        Ok(())
    }

    /// A failed tick may now work, and the preview may differ.
    fn follow_new_content(&mut self, before: Option<Rc<Content>>) {
        if self.game.as_ref().zip(before).is_some_and(|(game, before)| !Rc::ptr_eq(&game.content, &before)) {
            self.run_error = None;
            self.refresh_preview();
        }
    }

    fn refresh_preview(&mut self) {
        if let (Some(game), Some(pause)) = (&self.game, &mut self.pause) {
            pause.refresh(game, self.selection);
        }
    }

    /// The game's, or the defaults until it has loaded.
    pub fn settings(&self) -> Settings {
        self.game.as_ref().map(|game| game.content.settings.clone()).unwrap_or_default()
    }

    /// A key or pad button went down or up.
    pub fn set_button(&mut self, button: &str, is_down: bool) {
        self.buttons.set(button, is_down, &self.settings());
        if let (Some(game), true) = (&self.game, is_down) {
            game.host.control_names.borrow_mut().note_press(button);
        }
    }

    /// To the next speed up or down.
    pub fn change_speed(&mut self, steps: isize) {
        let index = SPEEDS.partition_point(|&speed| speed < self.speed);
        self.speed = SPEEDS[index.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    }

    /// Runs what is due in a frame of that length: ticks, or a slice of the preview.
    pub fn advance(&mut self, frame: Duration) {
        self.events.extend(self.save_file.poll().map(|trouble| Event::Report(trouble.cause)));
        if let (Some(game), Some(pause)) = (&self.game, &mut self.pause) {
            self.buttons.forget_taps();
            return pause.preview.advance(game, PREVIEW_TIME);
        }
        let started = Instant::now();
        for _ in 0..self.pacer.ticks_for(frame, self.speed) {
            if !self.tick() || self.is_paused() || started.elapsed() > self.ticking_time {
                break;
            }
        }
    }

    /// Runs one tick, unless the game is stopped by an error or has finished. True if it ran.
    pub fn tick(&mut self) -> bool {
        let is_stopped = self.run_error.is_some() || self.is_finished();
        let input = if is_stopped { None } else { self.pending_input.take().or_else(|| self.next_input(false)) };
        let (Some(game), Some(input)) = (&mut self.game, input) else {
            self.buttons.forget_taps();
            return false;
        };
        let level = game.world().level_name.clone();
        let (result, effects) = game.tick(&input, self.profile.as_mut());
        if let Err(error) = result {
            self.events.extend(Event::all_of(effects));
            self.events.push(Event::Mistake(error.clone()));
            self.run_error = Some(error);
            self.pending_input = Some(input);
            return false;
        }

        let (world, quits) = (game.world(), effects.quits);
        self.events.extend(trace_lines(world, &self.traced).into_iter().map(Event::Trace));
        if world.level_name != level {
            let warnings = game.content.program.levels.warnings(&world.level_name);
            self.events.extend(warnings.iter().cloned().map(Event::Mistake));
        }
        self.events.extend(Event::all_of(effects));
        self.save_file.keep(&world.saves);
        if quits {
            self.report("the game called quit(), which would close an exported game");
            self.set_paused(true);
        }
        true
    }

    /// The replay's input, until the user presses a key or restarts the level. `None` if there is no game.
    fn next_input(&mut self, restarts: bool) -> Option<Input> {
        let game = self.game.as_mut()?;
        let keys = self.buttons.next_input(&game.content.settings);
        let replayed = game.next_replay_input().cloned();
        if keys.actions().is_empty() && !restarts {
            return replayed.or(Some(keys));
        }
        if replayed.is_some() {
            self.events.push(Event::Report(format!("you took over from the replay after tick {}", game.world().tick)));
        }
        game.take_over();
        Some(if restarts { keys.restarting() } else { keys })
    }

    pub fn is_finished(&self) -> bool {
        self.game.as_ref().zip(self.last_tick).is_some_and(|(game, last)| game.world().tick >= last)
    }

    /// A restart is the input of a tick, so that it is recorded and can be scrubbed over.
    pub fn restart_level(&mut self) {
        let was_paused = self.is_paused();
        self.set_paused(false);
        self.run_error = None;
        self.pending_input = self.next_input(true);
        self.tick();
        self.set_paused(was_paused || self.is_paused());
    }

    /// Pauses with the player's foot there, or as near as it fits. In the past, the later ticks stay until play goes on.
    pub fn drag_player(&mut self, foot: (i32, i32)) {
        self.set_paused(false);
        let Some(game) = &mut self.game else { return };
        self.run_error = game.drag_player(foot).err();
        self.set_paused(true);
    }

    /// Goes on in another level, paused or not. A broken one is only reported.
    pub fn go_to_level(&mut self, name: &str) {
        let was_paused = self.is_paused();
        self.set_paused(false);
        let Some(game) = &mut self.game else { return };
        match game.go_to_level(name) {
            Ok(effects) => {
                self.events.extend(game.content.program.levels.warnings(name).iter().cloned().map(Event::Mistake));
                self.events.extend(Event::all_of(effects));
                self.run_error = None;
                self.pending_input = None;
            }
            Err(error) => self.report(format!("cannot start `{name}`: {}", error.one_line())),
        }
        self.set_paused(was_paused);
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    /// Playing on starts from the tick shown.
    pub fn set_paused(&mut self, paused: bool) {
        let Some(game) = &mut self.game else { return };
        if paused {
            game.is_paused = true;
            self.pause.get_or_insert_with(|| Pause::new(game, self.selection));
        } else if let Some(pause) = self.pause.take() {
            pause.resume(game);
        }
    }

    /// Pauses at a tick of the history.
    pub fn seek(&mut self, tick: u64) {
        let Some(game) = &mut self.game else { return };
        let (oldest, newest) = game.history();
        if tick.clamp(oldest, newest) != game.world().tick {
            game.seek(tick);
            self.run_error = None;
            self.pending_input = None;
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
        if game.is_edited() && pause.step(game, ticks) {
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

    /// Where the selected entity, or else the player, was placed; then each property that it got there, with its line.
    pub fn describe_placement(&self) -> Vec<String> {
        let Some(Moment { world, .. }) = self.shown() else { return Vec::new() };
        let Some(slot) = self.selected().or(world.player()) else { return Vec::new() };
        let birth = &world.entity(slot).birth;
        let Some(placed) = &birth.placed else { return vec!["spawned by a script".to_owned()] };
        let (location, prop_locations) = &placed.level.locations[placed.index];
        let mut lines = vec![format!("placed in {location}")];
        for ((name, value), location) in birth.props.iter().zip(prop_locations.iter()) {
            lines.push(format!("{name} {:.40} ({location})", value.to_json().to_string()));
        }
        lines
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.pause.as_ref().map(|pause| &pause.preview)
    }

    /// The run up to the tick shown, and the tick after it if that failed.
    pub fn recording(&self) -> Option<Recording> {
        let mut further = self.pause.as_ref().map(|pause| pause.steps().to_vec()).unwrap_or_default();
        if self.run_error.is_some() {
            further.extend(self.pending_input.clone());
        }
        Some(Recording::of(self.game.as_ref()?, &further))
    }
}
