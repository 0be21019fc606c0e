//! A game being played live: it follows saves, holds on errors, pauses and scrubs. The window
//! only feeds it keys and time, and shows the result.

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::game::Game;
use super::jump::JumpFigures;
use super::preview::Preview;
use super::profile::Profile;
use super::tunables::write_literal;
use crate::content::Settings;
use crate::files::{Diagnostic, Files};
use crate::platform::{Folder, Watcher, rewrite};
use crate::script::{Effects, Outcome, TUNING_FILE};
use crate::sim::{Buttons, Moment, Options, Pacer, trace_lines};
use crate::world::{Handle, Input, Name};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// The most of one frame that goes to ticks, and to the preview. Both always make some progress.
const TICKING_TIME: Duration = Duration::from_millis(25);
const PREVIEW_TIME: Duration = Duration::from_millis(8);

/// Something for the window to show, sound or print.
#[derive(Debug, PartialEq)]
pub enum Event {
    Report(String),
    Mistake(Diagnostic),
    Print(String),
    Sound(String),
    Trace(String),
}

#[derive(Default)]
pub struct Session {
    /// `None` until the files first load.
    pub game: Option<Game>,
    pub options: Options,
    pub buttons: Buttons,
    /// Why the newest files did not load.
    pub load_errors: Vec<Diagnostic>,
    /// Why the next tick failed. The game holds until the next save.
    pub run_error: Option<Diagnostic>,
    pub jump: Option<Outcome<JumpFigures>>,
    /// The entity to inspect and preview in place of the player.
    pub selected: Option<Handle>,
    /// Filled in by each tick while it is `Some`.
    pub profile: Option<Profile>,
    pub traced: Vec<Name>,
    /// No tick runs after this one.
    pub last_tick: Option<u64>,
    pub events: Vec<Event>,
    /// The newest on disk, good or not.
    files: Files,
    watcher: Option<Watcher>,
    clock: Pacer,
    /// Steps from real time in [`SPEEDS`].
    speed: isize,
    /// While paused: the tick shown, before any edits.
    paused_at: Option<Moment>,
    preview: Option<Preview>,
    /// The input of the tick that failed.
    retry: Option<Input>,
    jump_is_stale: bool,
    reported_jump: Option<JumpFigures>,
}

impl Session {
    pub fn open(files: Files, options: Options) -> Session {
        let watcher = Folder::of(&files).map(|folder| Watcher::new(folder, &files));
        let mut session = Session { options, watcher, ..Session::default() };
        session.load(files);
        session
    }

    fn report(&mut self, text: String) {
        self.events.push(Event::Report(text));
    }

    /// Applies any saves.
    pub fn poll(&mut self) {
        let Some(watcher) = &self.watcher else { return };
        self.events.extend(watcher.notice().map(Event::Report));
        if let Some(files) = watcher.changes() {
            self.reload(files);
        }
    }

    pub fn reload(&mut self, files: Files) {
        const MOST_NAMES: usize = 8;
        let started = Instant::now();
        let mut changed = files.changed_since(&self.files);
        if changed.is_empty() {
            return;
        }
        let in_use = self.game.as_ref().map(|game| files.changed_since(&game.content.files));
        changed = in_use.filter(|paths| !paths.is_empty()).unwrap_or(changed);
        let position = self.events.len();
        if self.load(files) {
            let more = if changed.len() > MOST_NAMES {
                format!(" and {} more", changed.len() - MOST_NAMES)
            } else {
                String::new()
            };
            changed.truncate(MOST_NAMES);
            let report =
                format!("reloaded {}{more} in {:.1} ms", changed.join(", "), started.elapsed().as_secs_f64() * 1000.0);
            self.events.insert(position, Event::Report(report));
        }
    }

    fn load(&mut self, files: Files) -> bool {
        self.files = files.clone();
        let old_warnings = self.game.as_ref().map(Game::warnings).unwrap_or_default();
        let result = match &mut self.game {
            Some(game) => game.reload(files, &self.options.overrides),
            None => Game::load(files, &self.options).map(|game| self.game = Some(game)),
        };
        self.load_errors = result.err().unwrap_or_default();
        self.events.extend(self.load_errors.iter().cloned().map(Event::Mistake));
        let Some(game) = self.game.as_mut().filter(|_| self.load_errors.is_empty()) else { return false };
        self.events
            .extend(game.warnings().into_iter().filter(|warning| !old_warnings.contains(warning)).map(Event::Mistake));
        let opening = std::mem::take(&mut game.opening);
        self.emit(opening);
        self.note_new_content();
        true
    }

    /// A failed tick may now work, and the preview and the jump may differ.
    fn note_new_content(&mut self) {
        (self.run_error, self.preview, self.jump_is_stale) = (None, None, true);
    }

    fn emit(&mut self, effects: Effects) {
        self.events.extend(effects.prints.into_iter().map(Event::Print));
        self.events.extend(effects.sounds.into_iter().map(|sound| Event::Sound(sound.to_string())));
    }

    /// Runs what is due in a frame of that length: ticks, or a slice of the preview.
    pub fn advance(&mut self, frame: Duration) {
        let started = Instant::now();
        if let (Some(game), Some(before_edits)) = (&self.game, &self.paused_at) {
            self.buttons.forget_taps();
            self.preview
                .get_or_insert_with(|| Preview::new(game, before_edits, self.selected))
                .advance(game, PREVIEW_TIME);
        } else {
            for _ in 0..self.clock.ticks_for(frame, self.speed()) {
                if !self.tick() || started.elapsed() > TICKING_TIME {
                    break;
                }
            }
        }
    }

    /// Measures the jump if the scripts have changed. It is apart from the reload so as not to delay it.
    pub fn measure_jump(&mut self) {
        if let Some(game) = self.game.as_ref().filter(|_| std::mem::take(&mut self.jump_is_stale)) {
            self.jump = Some(JumpFigures::measure(&game.host, &game.content));
        }
    }

    /// Says how the jump has changed since this was last called, if it has.
    pub fn report_jump(&mut self) {
        if let Some(Ok(new)) = self.jump
            && let Some(change) = self.reported_jump.replace(new).and_then(|old| old.describe_change(&new))
        {
            self.report(format!("jump: {change}"));
        }
    }

    /// A key or pad button went down or up.
    pub fn set_button(&mut self, button: &str, is_down: bool) {
        let defaults = Settings::default();
        self.buttons.set(button, is_down, self.game.as_ref().map_or(&defaults, |game| &game.content.settings));
    }

    pub fn is_finished(&self) -> bool {
        self.game.as_ref().is_some_and(|game| self.last_tick.is_some_and(|last| game.world().tick >= last))
    }

    /// Runs one tick, unless the game is holding. True if it ran.
    pub fn tick(&mut self) -> bool {
        let can_run = self.run_error.is_none() && !self.is_finished();
        let Some(game) = self.game.as_mut().filter(|_| can_run) else {
            self.buttons.forget_taps();
            return false;
        };
        let input = self.retry.take().unwrap_or_else(|| {
            let keys = self.buttons.next_input(&game.content.settings);
            game.replay.inputs.at(game.world().tick + 1).cloned().unwrap_or(keys)
        });
        let level = game.world().level_name.clone();
        let (result, effects) = game.tick(&input, self.profile.as_mut());
        match result {
            Ok(()) => self.events.extend(trace_lines(game.world(), &self.traced).into_iter().map(Event::Trace)),
            Err(error) => (self.run_error, self.retry) = (Some(error), Some(input)),
        }
        if game.world().level_name != level {
            self.events.extend(
                game.content.program.levels.warnings(&game.world().level_name).iter().cloned().map(Event::Mistake),
            );
        }
        self.emit(effects);
        self.events.extend(self.run_error.clone().map(Event::Mistake));
        self.run_error.is_none()
    }

    pub fn restart_level(&mut self) {
        let Some(game) = &self.game else { return };
        (self.retry, self.run_error) = (Some(self.buttons.next_input(&game.content.settings).restarting()), None);
        self.tick();
        if self.is_paused() {
            self.set_paused(true);
        }
    }

    pub fn is_paused(&self) -> bool {
        self.paused_at.is_some()
    }

    /// Pausing again starts the preview afresh, from the tick now shown.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused_at = self.game.as_ref().filter(|_| paused).map(|game| game.now.clone());
        self.preview = None;
    }

    /// Pauses at a tick of the history.
    pub fn seek(&mut self, tick: u64) {
        let Some(game) = &mut self.game else { return };
        let (oldest, newest) = game.history();
        if tick.clamp(oldest, newest) != game.world().tick {
            (self.run_error, self.retry) = (game.seek(tick).err(), None);
        } else if self.is_paused() {
            return;
        }
        self.set_paused(true);
    }

    /// Pauses `ticks` later or earlier. From the newest tick, a step forward runs a new one.
    pub fn step(&mut self, ticks: i64) {
        let Some(game) = &self.game else { return };
        if ticks > 0 && !game.is_in_the_past() {
            self.tick();
            self.set_paused(true);
        } else {
            self.seek(game.world().tick.saturating_add_signed(ticks));
        }
    }

    pub fn select(&mut self, entity: Option<Handle>) {
        (self.selected, self.preview) = (entity, None);
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.preview.as_ref()
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[(3 + self.speed) as usize]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = (self.speed + steps).clamp(-3, 2);
    }

    /// Gives a tuning constant another value at once, without touching its file.
    pub fn try_constant(&mut self, name: &str, literal: &str) {
        let overrides = &mut self.options.overrides;
        let Some(game) = self.game.as_mut().filter(|_| overrides.get(name).is_none_or(|old| old != literal)) else {
            return;
        };
        let mut tried = overrides.clone();
        tried.insert(name.to_owned(), literal.to_owned());
        // A value that the scripts refuse, such as a zero that they divide by, is passed over.
        if game.reload(game.content.files.clone(), &tried).is_ok() {
            *overrides = tried;
            self.note_new_content();
        }
    }

    /// Writes the value that [`Session::try_constant`] gave into the tuning file.
    pub fn save_constant(&mut self, name: &str) {
        let (Some(game), Some(literal)) = (&self.game, self.options.overrides.get(name)) else { return };
        let Some(folder) = Folder::of(&self.files).cloned() else {
            return self
                .report("the built-in game cannot be saved: `pixelstep new DIR` gives an editable copy".to_owned());
        };
        let (host, path) = (
            Rc::clone(&game.host),
            game.content.program.script(TUNING_FILE).map_or(TUNING_FILE, |script| &script.path),
        );
        let change =
            |file: &[u8]| write_literal(&host, file, name, literal).map_err(|error| io::Error::other(error.message()));
        match rewrite(&folder.root().join(path), change) {
            Ok(()) => {
                self.report(format!("saved {name} = {literal} in {path}"));
                self.options.overrides.remove(name);
                self.load(folder.scan());
            }
            Err(cause) => self.report(format!("{name} = {literal} is in use, but was not saved in {path}: {cause}")),
        }
    }
}
