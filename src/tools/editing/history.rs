//! The one history of a game's scripts and levels: what the tools do to them, and what other programs save.
//!
//! A step holds whole files, so undoing it is right to the byte.

use std::rc::Rc;

use super::writing::write_texts;
use crate::files::{Files, has_extension};
use crate::script::Outcome;
use crate::tools::live::event::Event;
use crate::tools::live::reloader::Texts;
use crate::tools::live::session::Session;

const MOST_STEPS: usize = 1000;

/// Given the files, the new contents of those that it changes. It is worked out afresh whenever it is used, so it keeps
/// what another program has saved meanwhile.
pub type Change = dyn Fn(&Files) -> Outcome<Texts>;

#[derive(Default)]
pub struct History {
    /// As the newest step left them: those on disk, but for any that could not be written. One that has been deleted
    /// stays, so that its coming back is a step like any other.
    files: Files,
    /// As last seen.
    on_disk: Rc<Files>,
    /// Each holds what one undo or redo brings back.
    undos: Vec<Texts>,
    redos: Vec<Texts>,
    /// The files of the change that is being tried.
    tried: Vec<String>,
    /// Of the drag under way: the last form that the game took, or else the first, and its name for notices.
    dragged: Option<(String, Box<Change>)>,
}

impl History {
    /// Makes a step of what other programs have saved.
    pub fn follow(&mut self, session: &mut Session) {
        let before = std::mem::replace(&mut self.on_disk, session.reloader.on_disk.clone());
        if Rc::ptr_eq(&before, &self.on_disk) {
            return;
        }
        let mut step = Texts::new();
        for path in self.on_disk.changed_since(&before).into_iter().filter(|path| is_editable(path)) {
            let Ok(saved) = self.on_disk.bytes(&path) else { continue };
            let old = self.files.bytes(&path).ok().filter(|old| *old != saved);
            if old.as_ref().zip(before.bytes(&path).ok()).is_some_and(|(old, was_on_disk)| *old != was_on_disk) {
                session.report(format!("{path} has changed, and replaces what was not saved; undo brings that back"));
            }
            self.files.insert(&path, saved);
            step.extend(old.map(|old| (path, old)));
        }
        self.add_step(step);
    }

    fn add_step(&mut self, step: Texts) {
        if !step.is_empty() {
            self.undos.push(step);
            self.undos.drain(..self.undos.len().saturating_sub(MOST_STEPS));
            self.redos.clear();
        }
    }

    /// Puts a change in use until [`History::let_go`]. A form of it that the game refuses, such as a move into a wall or a
    /// zero that a script divides by, is passed over.
    pub fn drag(&mut self, session: &mut Session, what: String, change: Box<Change>) {
        if self.try_out(session, &change).is_ok() || self.dragged.is_none() {
            self.dragged = Some((what, change));
        }
    }

    /// Writes what was dragged, as one step. False if that has changed nothing.
    pub fn let_go(&mut self, session: &mut Session) -> bool {
        self.dragged.take().is_some_and(|(what, change)| self.commit(session, &what, &change))
    }

    /// Puts a change in use, in place of any that was being tried, and writes nothing.
    fn try_out(&mut self, session: &mut Session, change: &Change) -> Outcome<Texts> {
        self.follow(session);
        let texts = change(&self.files)?;
        let mut drafts = self.texts_of(&self.tried);
        drafts.extend(texts.clone());
        session.try_drafts(&drafts)?;
        self.tried = texts.keys().cloned().collect();
        Ok(texts)
    }

    /// Gives up the change that is being tried.
    fn take_back(&mut self, session: &mut Session) {
        _ = self.try_out(session, &|_| Ok(Texts::new()));
    }

    /// Makes a change and writes it, as one step. `what` names it in notices. False if it has changed nothing.
    pub fn commit(&mut self, session: &mut Session, what: &str, change: &Change) -> bool {
        session.reread(change(&self.files).unwrap_or_default().keys());
        match self.try_out(session, change) {
            Ok(texts) => {
                let step = self.write(session, what, texts);
                let has_changed = !step.is_empty();
                self.add_step(step);
                has_changed
            }
            Err(error) => {
                self.take_back(session);
                session.report(format!("not changed: {}", error.one_line()));
                false
            }
        }
    }

    /// Gives the step that reverses it. A text that cannot be written stays in use.
    fn write(&mut self, session: &mut Session, what: &str, texts: Texts) -> Texts {
        self.tried.clear();
        let mut reverse = self.texts_of(texts.keys());
        reverse.retain(|path, old| texts[path] != *old);
        texts.iter().for_each(|(path, text)| self.files.insert(path, text));
        if texts.iter().any(|(path, text)| !self.on_disk.bytes(path).is_ok_and(|saved| saved == *text)) {
            match write_texts(&self.on_disk, &texts) {
                Ok(()) => {
                    let paths = Vec::from_iter(texts.keys().cloned()).join(", ");
                    session.events.push(Event::Saved(format!("saved {what} in {paths}")));
                    session.reread(texts.keys());
                    self.follow(session);
                }
                Err(error) => session.report(format!("{what} is in use, but not saved: {}", error.message())),
            }
        }
        reverse
    }

    pub fn undo(&mut self, session: &mut Session) {
        let redo = self.take_step(session, "the undo", |history| &mut history.undos);
        self.redos.extend(redo);
    }

    pub fn redo(&mut self, session: &mut Session) {
        let undo = self.take_step(session, "the redo", |history| &mut history.redos);
        self.undos.extend(undo);
    }

    /// Applies the newest of those steps, and gives the step that reverses it.
    fn take_step(
        &mut self,
        session: &mut Session,
        what: &str,
        steps: fn(&mut History) -> &mut Vec<Texts>,
    ) -> Option<Texts> {
        session.reread(steps(self).last()?.keys());
        self.take_back(session);
        let mut texts = steps(self).pop()?;
        texts.retain(|path, _| {
            let cause = self.on_disk.bytes(path).err();
            cause.map(|error| session.report(format!("{what} is left out: {}", error.message()))).is_none()
        });
        // Even a text that does not load is brought back, as it was a step.
        _ = session.try_drafts(&texts);
        Some(self.write(session, what, texts)).filter(|reverse| !reverse.is_empty())
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    /// Whether a change to that file is in use, but could not be written.
    pub fn is_unsaved(&self, path: &str) -> bool {
        self.on_disk.bytes(path).is_ok_and(|saved| self.files.bytes(path).is_ok_and(|text| text != saved))
    }

    /// The files whose changes quitting would lose.
    pub fn unsaved(&self) -> Vec<&str> {
        self.files.under("").filter(|path| self.is_unsaved(path)).collect()
    }

    fn texts_of<'a>(&self, paths: impl IntoIterator<Item = &'a String>) -> Texts {
        paths.into_iter().filter_map(|path| Some((path.clone(), self.files.bytes(path).ok()?))).collect()
    }
}

fn is_editable(path: &str) -> bool {
    has_extension(path, "rhai") || path.starts_with("assets/levels/") && has_extension(path, "txt tmx tmj json")
}
