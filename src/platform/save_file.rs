//! Keeps a game's saves without holding up a frame. The desktop and the web share it, each with its own `storage`.

use std::io::{self, Write};

use super::storage::{Place, Storage};
use crate::files::Limit;
use crate::sim::saves::{LARGEST_FILE, decode, encode_within_limit, is_newer};
use crate::world::Memory;

const SIZE: Limit = Limit::new(LARGEST_FILE, "16 MiB");

pub struct SaveFile {
    /// `None` if what is there must be left alone.
    storage: Option<Storage>,
    latest: Memory,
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
        let latest = saves.clone();
        let file = SaveFile { storage, latest, is_changed: false, is_failing: false, notice: None };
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

    /// Waits until the latest saves are written. With no frame left to show a failure, it goes to stderr.
    pub fn finish(mut self) {
        self.await_write();
        self.start_write();
        self.await_write();
        if let Some(notice) = self.notice.filter(|_| self.is_failing) {
            _ = writeln!(io::stderr(), "{notice}");
        }
    }

    fn start_write(&mut self) {
        let Some(storage) = self.storage.as_mut().filter(|_| self.is_changed) else { return };
        self.is_changed = false;
        match encode_within_limit(&self.latest) {
            Some(text) => storage.start_write(text),
            // They stay too large until they change, so this is not tried again.
            None => self.fail(SIZE.error("the saves are").message()),
        }
    }

    fn await_write(&mut self) {
        match self.storage.as_mut().and_then(Storage::await_write) {
            Some(Ok(())) => self.is_failing = false,
            Some(Err(cause)) => {
                self.is_changed = true;
                self.fail(&cause.to_string());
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
    let Some(bytes) = storage.read(SIZE.most + 1).map_err(|cause| cause.to_string())? else {
        return Ok((Memory::new(), None));
    };
    SIZE.check_clause(bytes.len(), "the saves are")?;
    match decode(&bytes) {
        Ok(saves) => Ok((saves, None)),
        Err(cause) if is_newer(&bytes) => Err(cause),
        Err(cause) => {
            let Some(aside) = storage.set_aside(&bytes) else { return Err(cause) };
            Ok((Memory::new(), Some(format!("the saves were damaged, and are set aside as {aside}: {cause}"))))
        }
    }
}
