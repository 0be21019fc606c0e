//! Keeps a game's saves on the disk, without holding up a frame.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::writing::{remove_abandoned_drafts, replace};
use crate::sim::saves::{LARGEST_FILE, decode, encode_within_limit, is_newer};
use crate::world::Memory;

/// From the start of one write to the next. It spares the disk when a game saves on every tick.
const SHORTEST_GAP: Duration = Duration::from_millis(200);

pub struct SaveFile {
    /// `None` if the file there must be left alone.
    path: Option<PathBuf>,
    latest: Memory,
    /// Whether `latest` has yet to be handed to a writer.
    is_changed: bool,
    writer: Option<JoinHandle<io::Result<()>>>,
    next_write: Instant,
    is_failing: bool,
    notice: Option<String>,
}

impl SaveFile {
    /// Also gives the saves in the file, and a notice if it could not be used.
    pub fn open(path: PathBuf) -> (SaveFile, Memory, Option<String>) {
        remove_abandoned_drafts(&path);
        let (path, saves, notice) = match read_or_set_aside(&path) {
            Ok((saves, notice)) => (Some(path), saves, notice),
            Err(cause) => {
                let notice =
                    format!("cannot read {}, so it is left alone and nothing is saved: {cause}", path.display());
                (None, Memory::new(), Some(notice))
            }
        };
        let file = SaveFile {
            path,
            latest: saves.clone(),
            is_changed: false,
            writer: None,
            next_write: Instant::now(),
            is_failing: false,
            notice: None,
        };
        (file, saves, notice)
    }

    /// Call it after each played tick.
    pub fn keep(&mut self, saves: &Memory) {
        // Unchanged saves share their tree, so this compares two pointers.
        self.is_changed = self.is_changed || self.latest != *saves;
        self.latest = saves.clone();
        self.write_if_due();
    }

    /// Call it each frame: it starts a write that had to wait. Says once that writes are failing.
    pub fn poll(&mut self) -> Option<String> {
        self.write_if_due();
        self.notice.take()
    }

    /// Waits until the latest saves are written. With no frame left to show a failure, it goes to stderr.
    pub fn finish(mut self) {
        self.await_writer();
        self.start_writer();
        self.await_writer();
        if let Some(notice) = self.notice.filter(|_| self.is_failing) {
            _ = writeln!(io::stderr(), "{notice}");
        }
    }

    fn write_if_due(&mut self) {
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            self.await_writer();
        }
        if self.is_changed && self.writer.is_none() && Instant::now() >= self.next_write {
            self.start_writer();
        }
    }

    fn start_writer(&mut self) {
        let Some(path) = self.path.clone().filter(|_| self.is_changed) else { return };
        self.is_changed = false;
        self.next_write = Instant::now() + SHORTEST_GAP;
        // A script's values cannot leave this thread, but their text can.
        let started = encode_within_limit(&self.latest).ok_or_else(too_large).and_then(|text| {
            std::thread::Builder::new().spawn(move || {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                replace(&path, text.as_bytes())
            })
        });
        match started {
            Ok(writer) => self.writer = Some(writer),
            Err(cause) => self.fail(&cause),
        }
    }

    fn await_writer(&mut self) {
        let Some(writer) = self.writer.take() else { return };
        match writer.join().unwrap_or_else(|_| Err(io::Error::other("the writer failed"))) {
            Ok(()) => self.is_failing = false,
            Err(cause) => self.fail(&cause),
        }
    }

    fn fail(&mut self, cause: &io::Error) {
        // A disk may get room again, but saves that are too large stay so until they change.
        self.is_changed |= cause.kind() != io::ErrorKind::FileTooLarge;
        if let (false, Some(path)) = (self.is_failing, &self.path) {
            self.notice = Some(format!("cannot save to {}: {cause}", path.display()));
        }
        self.is_failing = true;
    }
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("the saves are over the limit of {} MiB", LARGEST_FILE >> 20))
}

/// An error means that a file is there which may be undamaged, or could not be moved out of harm's way.
fn read_or_set_aside(path: &Path) -> io::Result<(Memory, Option<String>)> {
    let bytes = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((Memory::new(), None)),
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Ok(metadata) if metadata.len() > LARGEST_FILE as u64 => return Err(too_large()),
        _ => fs::read(path)?,
    };
    match decode(&bytes) {
        Ok(saves) => Ok((saves, None)),
        Err(cause) if is_newer(&bytes) => Err(io::Error::other(cause)),
        Err(cause) => {
            let aside = set_aside(path).map_err(|_| io::Error::other(cause.clone()))?;
            let notice = format!("the saves were damaged, and are set aside as {}: {cause}", aside.display());
            Ok((Memory::new(), Some(notice)))
        }
    }
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let aside = path.with_added_extension(format!("damaged-{number}"));
        // Taking the name first keeps another window from renaming over it.
        match File::create_new(&aside).map(drop) {
            Ok(()) => {
                fs::rename(path, &aside).inspect_err(|_| _ = fs::remove_file(&aside))?;
                return Ok(aside);
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}

/// Where an exported game keeps its saves. `None` if the user has no data folder.
pub fn user_saves_path(save_name: &str) -> Option<PathBuf> {
    let named_by = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let at_home = |folder| std::env::home_dir().filter(|home| home.is_absolute()).map(|home| home.join(folder));
    let data = if cfg!(windows) {
        named_by("APPDATA").or_else(|| at_home(r"AppData\Roaming"))
    } else if cfg!(target_os = "macos") {
        at_home("Library/Application Support")
    } else {
        named_by("XDG_DATA_HOME").or_else(|| at_home(".local/share"))
    };
    // The prefix keeps it from being a name that Windows reserves, such as `con`.
    Some(data?.join("pixelstep").join(format!("saves-{}.json", as_file_name(save_name))))
}

/// Any text as a short name that every system allows. Players' saves are found by it, so it must never change.
fn as_file_name(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut name = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-_ ".contains(&byte) {
            name.push(byte.into());
        } else {
            name += &format!("%{byte:02X}");
        }
    }
    if name.len() > LONGEST {
        let mut checksum = flate2::Crc::new();
        checksum.update(text.as_bytes());
        name = format!("{}+{:08x}", &name[..LONGEST], checksum.sum());
    }
    name
}
