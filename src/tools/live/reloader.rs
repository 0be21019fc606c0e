//! Keeps a game on the newest version of its files that loads. "A reload" in docs/architecture.md has the steps.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Instant;

use super::event::Event;
use super::game::Game;
use crate::files::{Bytes, Diagnostic, Files, listed};
use crate::platform::{Folder, News, Watcher};
use crate::script::Outcome;
use crate::sim::Options;

const MOST_NAMES: usize = 8;

/// The contents of some files, by path.
pub type Texts = BTreeMap<String, Bytes>;

#[derive(Default)]
pub struct Reloader {
    pub options: Options,
    /// The newest on disk, whether they loaded or not.
    pub on_disk: Rc<Files>,
    /// Why they did not load.
    pub errors: Vec<Diagnostic>,
    /// What the tools have put in use in place of a file. Each lasts until its file changes.
    drafts: Texts,
    watcher: Option<Watcher>,
    /// The files that the tools have read for themselves, perhaps later than the watcher did.
    reread: BTreeSet<String>,
}

impl Reloader {
    pub fn new(files: Files, options: Options) -> Reloader {
        let watcher = Folder::of(&files).map(|folder| Watcher::new(folder, &files));
        Reloader { options, watcher, on_disk: files.into(), ..Reloader::default() }
    }

    /// The files, if any has been saved.
    pub(super) fn saved_files(&self, events: &mut Vec<Event>) -> Option<Files> {
        let mut newest = None;
        for news in self.watcher.as_ref()?.news.try_iter() {
            match news {
                News::Saved(files) => newest = Some(files),
                News::Notice(notice) => events.push(Event::Report(notice)),
            }
        }
        let mut files = newest?;
        let changed = files.changed_since(&self.on_disk);
        changed.iter().filter(|path| self.reread.contains(*path)).for_each(|path| files.refresh(path));
        Some(files)
    }

    /// The files with those read again, for when there is no time to wait for the watcher.
    pub(super) fn with_reread<'a>(&mut self, paths: impl Iterator<Item = &'a String>) -> Files {
        let mut files = Files::clone(&self.on_disk);
        for path in paths {
            files.refresh(path);
            self.reread.insert(path.clone());
        }
        files
    }

    /// Loads `files` if they differ from the last, and reports which did.
    pub(super) fn reload(&mut self, game: &mut Option<Game>, files: Files) -> Vec<Event> {
        let started = Instant::now();
        let just_saved = files.changed_since(&self.on_disk);
        if just_saved.is_empty() {
            return Vec::new();
        }
        self.drafts.retain(|path, _| !just_saved.contains(path));
        self.on_disk = files.into();
        // Mending a script also brings in all that was saved while it was broken.
        let newest = with_texts(&self.on_disk, &self.drafts);
        let waiting = game.as_ref().map_or(just_saved.clone(), |game| newest.changed_since(&game.content.files));
        if waiting.is_empty() && self.errors.is_empty() {
            return Vec::new();
        }
        let mut events = self.load(game);
        if self.errors.is_empty() {
            let names = listed(if waiting.is_empty() { just_saved } else { waiting }, MOST_NAMES);
            let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
            events.insert(0, Event::Saved(format!("reloaded {names} in {milliseconds:.1} ms")));
        }
        events
    }

    /// Reloads the game, or starts it if there is none yet. Reports the errors, and the warnings that are new.
    pub(super) fn load(&mut self, game: &mut Option<Game>) -> Vec<Event> {
        let files = with_texts(&self.on_disk, &self.drafts);
        let result = match game {
            Some(game) => self.swap_in(game, files),
            None => Game::load(files, &self.options).map(|new| {
                let game = game.insert(new);
                let warnings = game.warnings().into_iter().map(Event::Mistake);
                warnings.chain(Event::all_of(std::mem::take(&mut game.opening))).collect()
            }),
        };
        self.errors = result.as_ref().err().cloned().unwrap_or_default();
        result.unwrap_or_else(|errors| errors.into_iter().map(Event::Mistake).collect())
    }

    /// Puts `texts` in use without touching their files. The rest stays as it last loaded, so that another file's error
    /// does not hold up the tools.
    pub(super) fn try_drafts(&mut self, game: &mut Game, texts: &Texts) -> Outcome<Vec<Event>> {
        let files = with_texts(&game.content.files, texts);
        let mut events = Vec::new();
        if !files.changed_since(&game.content.files).is_empty() || self.options.overrides != game.content.overrides {
            events = self.swap_in(game, files).map_err(|mut findings| findings.swap_remove(0))?;
        }
        self.drafts.extend(texts.clone());
        self.drafts.retain(|path, draft| self.on_disk.bytes(path).is_ok_and(|saved| saved != *draft));
        Ok(events)
    }

    fn swap_in(&self, game: &mut Game, files: Files) -> Result<Vec<Event>, Vec<Diagnostic>> {
        let old_warnings = game.warnings();
        let notices = game.reload(files, &self.options.overrides)?;
        let new_warnings = game.warnings().into_iter().filter(|warning| !old_warnings.contains(warning));
        Ok(new_warnings.map(Event::Mistake).chain(notices.into_iter().map(Event::Report)).collect())
    }
}

fn with_texts(files: &Files, texts: &Texts) -> Files {
    let mut files = files.clone();
    texts.iter().for_each(|(path, bytes)| files.insert(path, bytes));
    files
}
