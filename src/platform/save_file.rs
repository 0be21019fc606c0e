//! Keeps a game's saves without holding up a frame, for the window, an exported program and a page alike.
//! The desktop and the web each have their own `storage`.

use std::io::{self, Write};

use super::storage::{Place, Storage};
use crate::sim::Options;
use crate::sim::saves::{FILE_SIZE, changed_names, decode, encode, encode_within_limit, is_newer, merge};
use crate::world::Memory;

const UNREADABLE: &str = "Your saved progress cannot be opened. It is left as it is, and nothing new will be saved.";
const DAMAGED: &str = "Your saved progress was damaged, so the game is starting afresh.";
const UNWRITABLE: &str = "The game cannot save here, so your progress will be lost when you leave.";

pub struct Trouble {
    /// For whoever can mend it.
    pub cause: String,
    /// `None` if the player has lost nothing.
    pub for_the_player: Option<&'static str>,
}

/// Other copies of the game may share the storage, so a write changes only the names that this copy has changed.
#[derive(Default)]
pub struct SaveFile {
    /// `None` if there are no saves to keep, or what is there must be left alone.
    storage: Option<Storage>,
    latest: Memory,
    /// What was last read, or written with success; and what the write under way holds.
    written: Memory,
    writing: Memory,
    /// Whether `latest` has yet to be handed to the storage.
    is_changed: bool,
    is_failing: bool,
    trouble: Option<Trouble>,
}

impl SaveFile {
    /// Puts the saves that are there into `options`. If a replay or `--saved` stands in for them, it touches nothing.
    pub fn open(place: Option<Place>, options: &mut Options) -> SaveFile {
        let mut file = SaveFile::default();
        let Some(place) = place.filter(|_| options.replay.is_none() && options.given_saves.is_empty()) else {
            return file;
        };
        let storage = Storage::open(place);
        match read_or_set_aside(&storage) {
            Ok((saves, damage)) => {
                options.saved = Some(encode(&saves));
                (file.storage, file.latest, file.written) = (Some(storage), saves.clone(), saves);
                file.trouble = damage.map(|cause| Trouble { cause, for_the_player: Some(DAMAGED) });
            }
            Err(cause) => {
                let cause =
                    format!("cannot read {}, so it is left alone and nothing is saved: {cause}", storage.name());
                file.trouble = Some(Trouble { cause, for_the_player: Some(UNREADABLE) });
            }
        }
        file
    }

    /// Call it once the game has started, as `create()` can save, and after each played tick.
    pub fn keep(&mut self, saves: &Memory) {
        // Unchanged saves share their tree, so this compares two pointers.
        self.is_changed = self.is_changed || self.latest != *saves;
        self.latest = saves.clone();
    }

    /// Call it each frame, to write any change. Gives each trouble once.
    pub fn poll(&mut self) -> Option<Trouble> {
        if self.trouble.is_none() && self.storage.as_ref().is_some_and(Storage::is_ready) {
            self.await_write();
            self.start_write();
        }
        self.trouble.take()
    }

    /// Brings what other copies have written into `saves`. It writes those first, so that none of them is lost.
    pub fn take_in(&mut self, saves: &mut Memory) {
        self.keep(saves);
        self.flush();
        if let Some(storage) = self.storage.as_ref().filter(|_| !self.is_failing)
            && let Ok(Some(bytes)) = storage.read()
            && let Ok(stored) = decode(&bytes)
        {
            (self.latest, self.written, *saves) = (stored.clone(), stored.clone(), stored);
        }
    }

    /// Waits until the latest saves are written. With no frame left to show any trouble, it goes to stderr.
    pub fn finish(&mut self) {
        self.flush();
        if let Some(trouble) = self.trouble.take() {
            _ = writeln!(io::stderr(), "{}", trouble.cause);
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
                    Some(Ok((nothing, Some(cause)))) => {
                        (self.written, self.trouble) = (nothing, Some(Trouble { cause, for_the_player: None }));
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
            let cause = format!("cannot save to {}: {cause}", storage.name());
            self.trouble = Some(Trouble { cause, for_the_player: Some(UNWRITABLE) });
        }
        self.is_failing = true;
    }
}

/// Also says if they were damaged. An error means that something is there which may be whole, or could not be moved.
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
