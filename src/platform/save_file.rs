//! Keeps a game's saves without holding up a frame. The desktop and the web share it, each with its own `storage`.

use std::io::{self, Write};

use super::storage::{Place, Storage};
use crate::sim::saves::{FILE_SIZE, changed_names, decode, encode_within_limit, is_newer, merge};
use crate::world::Memory;

/// Other copies of the game may share the storage, so a write changes only the names that this copy has changed.
pub struct SaveFile {
    /// `None` if what is there must be left alone.
    storage: Option<Storage>,
    latest: Memory,
    /// What was last read, or written with success; and what the write under way holds.
    written: Memory,
    writing: Memory,
    /// Whether `latest` has yet to be handed to the storage.
    is_changed: bool,
    is_failing: bool,
    notice: Option<String>,
}

impl SaveFile {
    /// Also gives the saves that are there, and a notice if they could not be used.
    pub fn open(place: Place) -> (SaveFile, Memory, Option<String>) {
        let storage = Storage::open(place);
        let (storage, saves, notice) = match read_or_set_aside(&storage) {
            Ok((saves, notice)) => (Some(storage), saves, notice),
            Err(cause) => {
                let notice =
                    format!("cannot read {}, so it is left alone and nothing is saved: {cause}", storage.name());
                (None, Memory::new(), Some(notice))
            }
        };
        let [latest, written, writing] = [&saves; 3].map(Memory::clone);
        let file = SaveFile { storage, latest, written, writing, is_changed: false, is_failing: false, notice: None };
        (file, saves, notice)
    }

    /// Call it after each played tick.
    pub fn keep(&mut self, saves: &Memory) {
        // Unchanged saves share their tree, so this compares two pointers.
        self.is_changed = self.is_changed || self.latest != *saves;
        self.latest = saves.clone();
    }

    /// Call it each frame, to write any change. Says once that writes are failing.
    pub fn poll(&mut self) -> Option<String> {
        if self.storage.as_ref().is_some_and(Storage::is_ready) {
            self.await_write();
            self.start_write();
        }
        self.notice.take()
    }

    /// The saves with what other copies have written. `None` if taking them would lose some of this copy's.
    pub fn read_again(&mut self) -> Option<Memory> {
        self.flush();
        let bytes = self.storage.as_ref().filter(|_| !self.is_failing)?.read().ok()??;
        self.latest = decode(&bytes).ok()?;
        self.written = self.latest.clone();
        Some(self.latest.clone())
    }

    /// Waits until the latest saves are written. With no frame left to show a failure, it goes to stderr.
    pub fn finish(mut self) {
        self.flush();
        if let Some(notice) = self.notice.filter(|_| self.is_failing) {
            _ = writeln!(io::stderr(), "{notice}");
        }
    }

    fn flush(&mut self) {
        self.await_write();
        self.start_write();
        self.await_write();
    }

    fn start_write(&mut self) {
        let Some(storage) = self.storage.as_mut().filter(|_| self.is_changed) else { return };
        self.is_changed = false;
        self.writing = self.latest.clone();
        let changed = changed_names(&self.written, &self.writing);
        match encode_within_limit(&self.writing) {
            Ok(ours) => storage.start_write(move |stored| merge(stored, &ours, &changed).map_err(io::Error::other)),
            // They stay too large until they change, so this is not tried again.
            Err(cause) => self.fail(&cause),
        }
    }

    fn await_write(&mut self) {
        match self.storage.as_mut().and_then(Storage::await_write) {
            Some(Ok(())) => (self.written, self.is_failing) = (self.writing.clone(), false),
            Some(Err(cause)) => {
                self.is_changed = true;
                match self.storage.as_ref().map(read_or_set_aside) {
                    Some(Ok((nothing, Some(notice)))) => {
                        (self.written, self.notice) = (nothing, Some(notice));
                        self.flush();
                    }
                    _ => self.fail(&cause.to_string()),
                }
            }
            None => {}
        }
    }

    fn fail(&mut self, cause: &str) {
        if let (false, Some(storage)) = (self.is_failing, &self.storage) {
            self.notice = Some(format!("cannot save to {}: {cause}", storage.name()));
        }
        self.is_failing = true;
    }
}

/// An error means that something is there which may be undamaged, or could not be moved out of harm's way.
fn read_or_set_aside(storage: &Storage) -> Result<(Memory, Option<String>), String> {
    let Some(bytes) = storage.read().map_err(|cause| cause.to_string())? else {
        return Ok((Memory::new(), None));
    };
    FILE_SIZE.check_clause(bytes.len(), "the saves are")?;
    match decode(&bytes) {
        Ok(saves) => Ok((saves, None)),
        Err(cause) if is_newer(&bytes) => Err(cause),
        Err(cause) => {
            let Some(aside) = storage.set_aside(&bytes) else { return Err(cause) };
            Ok((Memory::new(), Some(format!("the saves were damaged, and are set aside as {aside}: {cause}"))))
        }
    }
}
