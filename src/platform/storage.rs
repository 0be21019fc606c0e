//! The file that holds a game's saves. Another thread writes it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::writing::{first_free, remove_abandoned_drafts, replace};
use crate::sim::saves::FILE_SIZE;

/// From the start of one write to the next. It spares the disk when a game saves on every tick.
const SHORTEST_GAP: Duration = Duration::from_millis(200);

pub type Place = PathBuf;

pub struct Storage {
    path: PathBuf,
    next_write: Instant,
    /// The write whose result has not been taken.
    writer: Option<JoinHandle<io::Result<()>>>,
}

impl Storage {
    pub fn open(path: PathBuf) -> Storage {
        let _turn = take_turn(&path);
        remove_abandoned_drafts(&path);
        Storage { path, next_write: Instant::now(), writer: None }
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// `None` if nothing has been saved.
    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        read(&self.path)
    }

    /// Gives the new name of the damaged file, unless it could not be moved.
    pub fn set_aside(&self, _contents: &[u8]) -> Option<String> {
        let _turn = take_turn(&self.path);
        let aside = first_free(|number| self.path.with_added_extension(format!("damaged-{number}")));
        fs::rename(&self.path, &aside).ok().map(|()| aside.display().to_string())
    }

    /// `update` gets what is there, which may be nothing, and gives what to put in its place.
    pub fn start_write(&mut self, update: impl FnOnce(Option<&[u8]>) -> io::Result<String> + Send + 'static) {
        self.next_write = Instant::now() + SHORTEST_GAP;
        let path = self.path.clone();
        self.writer = Some(std::thread::spawn(move || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let _turn = take_turn(&path);
            replace(&path, update(read(&path)?.as_deref())?.as_bytes())
        }));
    }

    /// Whether another write may start.
    pub fn is_ready(&self) -> bool {
        Instant::now() >= self.next_write && self.writer.iter().all(JoinHandle::is_finished)
    }

    /// How the last write went. Each is told once.
    pub fn await_write(&mut self) -> Option<io::Result<()>> {
        Some(self.writer.take()?.join().unwrap_or_else(|_| Err(io::Error::other("the writer failed"))))
    }
}

/// Other copies of the game wait until this is dropped, on the systems that can lock a folder.
fn take_turn(path: &Path) -> Option<File> {
    File::open(path.parent()?).ok().filter(|folder| folder.lock().is_ok())
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not an ordinary file")),
        _ => File::open(path)?.take(FILE_SIZE.most as u64 + 1).read_to_end(&mut bytes).map(|_| Some(bytes)),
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
