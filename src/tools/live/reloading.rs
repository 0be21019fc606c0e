//! Keeps a game on the newest files that load, and on the values being tried for its constants.

use std::collections::BTreeMap;
use std::time::Instant;

use super::game::Game;
use crate::content::{Overrides, is_whole_literal};
use crate::files::{Diagnostic, Files};
use crate::platform::{Folder, Watcher};
use crate::script::{Effects, Sound, compile};
use crate::sim::Options;
use crate::tools::tuning::constants::{ConstantId, Literals, literal_in, saved_literal};

pub struct Reloader {
    /// Why the newest files did not load.
    pub errors: Vec<Diagnostic>,
    /// The newest on disk, good or not.
    files: Files,
    watcher: Option<Watcher>,
    options: Options,
    tried: BTreeMap<ConstantId, TriedValue>,
}

/// A value that is in use, but not in its file.
#[derive(Clone)]
struct TriedValue {
    key: String,
    literal: String,
    /// Once the file has anything else, the file wins.
    in_file: String,
}

fn overrides_with(given: &Overrides, tried: &BTreeMap<ConstantId, TriedValue>) -> Overrides {
    let mut overrides = given.clone();
    overrides.extend(tried.values().map(|value| (value.key.clone(), value.literal.clone())));
    overrides
}

impl Reloader {
    pub fn new(files: &Files, options: Options) -> Reloader {
        let watcher = Folder::of(files).map(|folder| Watcher::new(folder, files));
        Reloader { errors: Vec::new(), files: files.clone(), watcher, options, tried: BTreeMap::new() }
    }

    /// The files, if any has been saved.
    pub fn poll(&self, events: &mut Vec<Event>) -> Option<Files> {
        let watcher = self.watcher.as_ref()?;
        events.extend(watcher.notice().map(Event::Report));
        watcher.changes()
    }

    /// Loads `files` if they differ from the last, and reports which did. True if the game has them now.
    pub fn reload(&mut self, game: &mut Option<Game>, files: Files, events: &mut Vec<Event>) -> bool {
        let started = Instant::now();
        let just_saved = files.changed_since(&self.files);
        if just_saved.is_empty() {
            return false;
        }
        // A mended script lets in all that was saved while it was broken.
        let waiting = game.as_ref().map(|game| files.changed_since(&game.content.files)).unwrap_or_default();
        let names = list_of(if waiting.is_empty() { &just_saved } else { &waiting });
        let before_warnings = events.len();
        if !self.load(game, files, events) {
            return false;
        }
        let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
        events.insert(before_warnings, Event::Report(format!("reloaded {names} in {milliseconds:.1} ms")));
        true
    }

    /// Starts the game if there is none yet. True if it has the files now.
    pub fn load(&mut self, game: &mut Option<Game>, files: Files, events: &mut Vec<Event>) -> bool {
        self.files = files.clone();
        let old_warnings = game.as_ref().map(Game::warnings).unwrap_or_default();
        let result = match game {
            Some(game) => self.update(game, files),
            None => Game::load(files, &self.options).map(|started| *game = Some(started)),
        };
        self.errors = result.err().unwrap_or_default();
        events.extend(self.errors.iter().cloned().map(Event::Mistake));
        let Some(game) = game.as_mut().filter(|_| self.errors.is_empty()) else { return false };
        let new_warnings = game.warnings().into_iter().filter(|warning| !old_warnings.contains(warning));
        events.extend(new_warnings.map(Event::Mistake));
        events.extend(Event::all_of(std::mem::take(&mut game.opening)));
        true
    }

    fn update(&mut self, game: &mut Game, files: Files) -> Result<(), Vec<Diagnostic>> {
        let mut tried = self.tried.clone();
        tried.retain(|id, value| {
            let script = files.source(&id.path).and_then(|source| compile(&game.host, source));
            script.is_ok_and(|script| literal_in(&script, &id.name) == Some(&value.in_file))
        });
        game.reload(files, &overrides_with(&self.options.overrides, &tried))?;
        self.tried = tried;
        Ok(())
    }

    /// Puts values in use, in place of any from `--set`, without touching their files.
    pub fn try_literals(&mut self, game: &mut Game, literals: &Literals) -> Result<(), Vec<Diagnostic>> {
        let program = game.content.program.clone();
        let mut given = self.options.overrides.clone();
        let mut tried = self.tried.clone();
        for (id, literal) in literals {
            given.retain(|key, _| !id.has_key(&program, key));
            tried.remove(id);
            if let Some(in_file) = saved_literal(&program, id).filter(|in_file| in_file != literal) {
                if is_whole_literal(in_file).is_none() {
                    return Err(vec![Diagnostic::error(format!("`{}` is no longer a plain number", id.name))]);
                }
                let value = TriedValue { key: id.key(&program), literal: literal.clone(), in_file: in_file.to_owned() };
                tried.insert(id.clone(), value);
            }
        }
        let overrides = overrides_with(&given, &tried);
        if overrides != game.content.overrides {
            game.reload(game.content.files.clone(), &overrides)?;
        }
        self.options.overrides = given;
        self.tried = tried;
        Ok(())
    }

    pub fn tried_literal(&self, id: &ConstantId) -> Option<&str> {
        self.tried.get(id).map(|value| value.literal.as_str())
    }
}

fn list_of(paths: &[String]) -> String {
    const MOST_NAMES: usize = 8;
    if paths.len() <= MOST_NAMES {
        return paths.join(", ");
    }
    format!("{} and {} more", paths[..MOST_NAMES].join(", "), paths.len() - MOST_NAMES)
}

/// Something for the window to show, sound or print.
#[derive(Debug, PartialEq)]
pub enum Event {
    /// A notice, for the window and the terminal.
    Report(String),
    Mistake(Diagnostic),
    Print(String),
    Sound(Sound),
    Trace(String),
}

impl Event {
    pub(super) fn all_of(effects: Effects) -> impl Iterator<Item = Event> {
        let sounds = effects.sounds.into_iter().map(Event::Sound);
        effects.prints.into_iter().map(Event::Print).chain(sounds)
    }
}
