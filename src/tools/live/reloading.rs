//! What a save sets off: new content is loaded, and the world is carried over to it. "A reload" in
//! docs/architecture.md has the steps.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Instant;

use super::game::Game;
use super::migration::migrated;
use super::session::{Event, Session};
use crate::content::{Content, Overrides};
use crate::files::{Diagnostic, Files};
use crate::platform::Folder;
use crate::script::compile;
use crate::tools::tuning::constants::{
    ConstantId, Literals, UnsavedValue, check_is_plain_number, literal_in, saved_literal,
};

impl Session {
    /// Reloads if any file has been saved.
    pub fn poll(&mut self) {
        let Some(watcher) = &self.watcher else { return };
        self.events.extend(watcher.notice().map(Event::Report));
        if let Some(files) = watcher.changes() {
            self.reload(files);
        }
    }

    /// Loads `files` if they differ from the last, and reports which did.
    pub fn reload(&mut self, files: Files) {
        let started = Instant::now();
        let just_saved = files.changed_since(&self.files);
        if just_saved.is_empty() {
            return;
        }
        // Mending a script also brings in all that was saved while it was broken.
        let waiting = self.game.as_ref().map(|game| files.changed_since(&game.content.files)).unwrap_or_default();
        let names = list_of(if waiting.is_empty() { &just_saved } else { &waiting });
        let before_warnings = self.events.len();
        self.load(files);
        if self.load_errors.is_empty() {
            let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
            self.events.insert(before_warnings, Event::Saved(format!("reloaded {names} in {milliseconds:.1} ms")));
        }
    }

    /// Loads what the tools have just written, without waiting for the watcher.
    pub fn rescan(&mut self) {
        if let Some(files) = self.game.as_ref().and_then(|game| Folder::of(&game.content.files)).map(Folder::scan) {
            self.load(files);
        }
    }

    /// Reloads the game, or starts it if there is none yet. Reports the errors, and the warnings that are new.
    pub(super) fn load(&mut self, files: Files) {
        self.files = files.clone();
        let old_warnings = self.game.as_ref().map(Game::warnings).unwrap_or_default();
        let mut unsaved = self.unsaved.clone();
        let result = match &mut self.game {
            Some(game) => {
                // Once the user edits a constant in its file, the file wins.
                unsaved.retain(|id, value| {
                    let script = files.source(&id.path).and_then(|source| compile(&game.host, source));
                    script.is_ok_and(|script| literal_in(&script, &id.name) == Some(&value.in_file))
                });
                game.reload(files, &overrides_with(&self.options.overrides, &unsaved))
            }
            None => Game::load(files, &self.options).map(|game| self.game = Some(game)),
        };
        self.load_errors = result.err().unwrap_or_default();
        self.events.extend(self.load_errors.iter().cloned().map(Event::Mistake));
        let Some(game) = self.game.as_mut().filter(|_| self.load_errors.is_empty()) else { return };
        let new_warnings = game.warnings().into_iter().filter(|warning| !old_warnings.contains(warning));
        self.events.extend(new_warnings.map(Event::Mistake));
        self.events.extend(Event::all_of(std::mem::take(&mut game.opening)));
        self.unsaved = unsaved;
        self.note_new_content();
    }

    /// Reloads with other values for constants, in place of any from `--set`, without touching their files.
    pub fn try_literals(&mut self, literals: &Literals) -> Result<(), Vec<Diagnostic>> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let program = game.content.program.clone();
        let (mut given, mut unsaved) = (self.options.overrides.clone(), self.unsaved.clone());
        for (id, literal) in literals {
            given.retain(|key, _| !id.has_key(&program, key));
            unsaved.remove(id);
            if let Some(in_file) = saved_literal(&program, id).filter(|in_file| in_file != literal) {
                check_is_plain_number(id, in_file).map_err(|error| vec![error])?;
                let value =
                    UnsavedValue { key: id.key(&program), literal: literal.clone(), in_file: in_file.to_owned() };
                unsaved.insert(id.clone(), value);
            }
        }
        let overrides = overrides_with(&given, &unsaved);
        if overrides != game.content.overrides {
            game.reload(game.content.files.clone(), &overrides)?;
            self.note_new_content();
        }
        self.options.overrides = given;
        self.unsaved = unsaved;
        Ok(())
    }

    /// The constants that quitting would lose, as `name = value`.
    pub fn unsaved_values(&self) -> Vec<String> {
        self.unsaved.values().map(|value| format!("{} = {}", value.key, value.literal)).collect()
    }

    /// The value that [`Session::try_literals`] put in use, until the file has it too.
    pub fn unsaved_literal(&self, id: &ConstantId) -> Option<&str> {
        self.unsaved.get(id).map(|value| value.literal.as_str())
    }
}

impl Game {
    /// Takes all of `files` or, on any error, none.
    pub fn reload(&mut self, files: Files, overrides: &Overrides) -> Result<(), Vec<Diagnostic>> {
        let content = Rc::new(Content::load(&self.host, files, overrides, &self.content)?);
        // A level that was broken in the same way before does not hold up work on the rest.
        let errors_of = |content: &Content, name| content.program.levels.get(name).err();
        let newly_broken =
            |name| errors_of(&content, name).filter(|errors| errors_of(&self.content, name).as_ref() != Some(errors));
        let errors: Vec<_> = content.program.levels.names().filter_map(newly_broken).flatten().collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        if !self.is_in_the_past() {
            self.branch(migrated(&self.now, &self.host, &content).map_err(|error| vec![error])?);
        }
        self.content = content;
        Ok(())
    }
}

fn overrides_with(given: &Overrides, unsaved: &BTreeMap<ConstantId, UnsavedValue>) -> Overrides {
    let mut overrides = given.clone();
    overrides.extend(unsaved.values().map(|value| (value.key.clone(), value.literal.clone())));
    overrides
}

fn list_of(paths: &[String]) -> String {
    const MOST_NAMES: usize = 8;
    if paths.len() <= MOST_NAMES {
        return paths.join(", ");
    }
    format!("{} and {} more", paths[..MOST_NAMES].join(", "), paths.len() - MOST_NAMES)
}
