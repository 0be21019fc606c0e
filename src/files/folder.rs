//! Reads a game's folder into memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::{Diagnostic, Source};

pub type Bytes = Arc<[u8]>;

/// The folders that a running game is made of.
pub(super) const GAME_FOLDERS: [&str; 2] = ["scripts", "assets"];

/// Editors' swap, backup and temporary files all end in something else.
const EXTENSIONS: [&str; 13] =
    ["rhai", "txt", "tmx", "tsx", "tx", "tmj", "json", "png", "ase", "aseprite", "wav", "ogg", "replay"];
const LARGEST_FILE: u64 = 64 << 20;

/// The part of a path after its last dot, in lower case.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path's last part, without its extension.
pub fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Hidden files, and the lock and autosave files of Emacs and office programs.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
}

pub fn is_game_file(name: &str) -> bool {
    !is_hidden(name) && EXTENSIONS.contains(&extension(name).as_str())
}

/// A game's files at one moment, by their paths from its folder, with `/` between the parts.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Contents, or why they could not be read.
    entries: BTreeMap<Arc<str>, Result<Bytes, String>>,
    folder: Option<Folder>,
}

impl Files {
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.entries.insert(path.into(), Ok(bytes.as_ref().into()));
    }

    pub fn remove(&mut self, path: &str) {
        self.entries.remove(path);
    }

    /// Where the files came from, unless they are embedded.
    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_ref()
    }

    /// The paths that start with `prefix`, in order.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries.keys().map(|path| &**path).filter(move |path| path.starts_with(prefix))
    }

    /// A file's contents. One outside the scanned folders, such as a map's tileset, is read from
    /// disk, and is part of every later scan.
    pub fn bytes(&self, path: &str) -> Result<Bytes, Diagnostic> {
        let contents = match (self.entries.get(path), &self.folder) {
            (Some(contents), _) => contents.clone(),
            (None, Some(folder)) => folder.read_extra(path),
            (None, None) => Err("no such file".to_owned()),
        };
        contents.map_err(|cause| Diagnostic::error(format!("cannot read {path}: {cause}")).in_file(path))
    }

    pub fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::decode(path, &self.bytes(path)?))
    }

    /// The paths that were added, removed or changed since `older`.
    pub fn changed_since(&self, older: &Files) -> Vec<String> {
        let paths: BTreeSet<_> = self.entries.keys().chain(older.entries.keys()).collect();
        let differs = |path: &&Arc<str>| match (self.entries.get(*path), older.entries.get(*path)) {
            (Some(Ok(new)), Some(Ok(old))) => !Arc::ptr_eq(new, old) && new != old,
            (new, old) => new != old,
        };
        paths.into_iter().filter(differs).map(|path| path.to_string()).collect()
    }

    /// Whether `path` is missing, unreadable or empty, as it is half-way through many saves.
    pub(super) fn is_blank(&self, path: &str) -> bool {
        !matches!(self.entries.get(path), Some(Ok(bytes)) if !bytes.is_empty())
    }
}

/// A game's folder on disk. Clones share what they have read.
#[derive(Clone, Debug)]
pub struct Folder {
    root: Arc<Path>,
    /// Why to poll it rather than ask the system for events.
    pub(super) reason_to_poll: Option<&'static str>,
    memory: Arc<Mutex<Memory>>,
}

#[derive(Debug, Default)]
struct Memory {
    /// Files outside the scanned folders that the game has asked for.
    extras: BTreeSet<String>,
    last_read: BTreeMap<String, (Option<SystemTime>, Bytes)>,
}

impl Folder {
    pub fn new(root: &Path) -> Folder {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Folder { root: root.into(), reason_to_poll: None, memory: Arc::default() }
    }

    /// Makes its watcher do without the system's events, and give that reason.
    pub fn polled(self, reason: &'static str) -> Folder {
        Folder { reason_to_poll: Some(reason), ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scripts and assets as they are now.
    pub fn scan(&self) -> Files {
        self.scan_folders(&GAME_FOLDERS).0
    }

    /// The files under `folders`, and the real folders whose changes could affect them.
    pub fn scan_folders(&self, folders: &[&str]) -> (Files, BTreeSet<PathBuf>) {
        let mut paths = self.memory().extras.clone();
        let mut visited = BTreeSet::new();
        for folder in folders {
            self.list(folder, &mut Vec::new(), &mut paths, &mut visited);
        }
        let mut files = Files { folder: Some(self.clone()), ..Files::default() };
        for path in &paths {
            let full = self.root.join(path);
            let outside = full.is_symlink() || !folders.iter().any(|folder| path.starts_with(folder));
            if outside && let Ok(real) = full.canonicalize() {
                visited.extend(real.parent().map(Path::to_owned));
            }
            files.entries.insert(path.as_str().into(), self.read(path));
        }
        self.memory().last_read.retain(|path, _| paths.contains(path));
        (files, visited)
    }

    fn list(
        &self,
        folder: &str,
        ancestors: &mut Vec<PathBuf>,
        paths: &mut BTreeSet<String>,
        visited: &mut BTreeSet<PathBuf>,
    ) {
        const DEEPEST: usize = 8;
        let Ok(real) = self.root.join(folder).canonicalize() else { return };
        // A link back to a folder above would list the same files without end.
        if ancestors.len() > DEEPEST || ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) {
            return;
        }
        let Ok(entries) = fs::read_dir(&real) else { return };
        visited.insert(real.clone());
        ancestors.push(real);
        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = format!("{folder}/{name}");
            if entry
                .file_type()
                .is_ok_and(|file_type| file_type.is_dir() || file_type.is_symlink() && entry.path().is_dir())
            {
                if !is_hidden(&name) {
                    self.list(&path, ancestors, paths, visited);
                }
            } else if is_game_file(&name) {
                paths.insert(path);
            }
        }
        ancestors.pop();
    }

    fn read_extra(&self, path: &str) -> Result<Bytes, String> {
        self.memory().extras.insert(path.to_owned());
        self.read(path)
    }

    fn read(&self, path: &str) -> Result<Bytes, String> {
        /// Smaller files are read every time, since a copy can keep another file's date.
        const ALWAYS_READ: u64 = 64 << 10;
        /// Two writes this close together can share a timestamp.
        const TIMESTAMP_GRAIN: Duration = Duration::from_secs(2);
        let full = self.root.join(path);
        let metadata = fs::metadata(&full).map_err(|error| error.to_string())?;
        if !metadata.is_file() {
            return Err("it is not an ordinary file".to_owned());
        } else if metadata.len() > LARGEST_FILE {
            return Err(format!("it is over the limit of {} MiB", LARGEST_FILE >> 20));
        }
        let settled = metadata.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > TIMESTAMP_GRAIN));
        let last = self.memory().last_read.get(path).cloned();
        let bytes = match last {
            Some((time, bytes))
                if time.is_some()
                    && time == settled
                    && bytes.len() as u64 == metadata.len()
                    && metadata.len() > ALWAYS_READ =>
            {
                bytes
            }
            _ => {
                let fresh = fs::read(&full).map_err(|error| error.to_string())?;
                // Sharing unchanged contents keeps old snapshots small and comparisons quick.
                last.map(|(_, bytes)| bytes).filter(|bytes| **bytes == *fresh).unwrap_or_else(|| fresh.into())
            }
        };
        self.memory().last_read.insert(path.to_owned(), (settled, bytes.clone()));
        Ok(bytes)
    }

    /// Replaces a file in one step with `change` of its contents. If someone else saves it
    /// meanwhile, starts again from their version.
    pub fn rewrite(&self, path: &str, change: impl Fn(&[u8]) -> io::Result<Vec<u8>>) -> io::Result<()> {
        const ATTEMPTS: usize = 5;
        // Resolving links keeps them links.
        let target = self.root.join(path).canonicalize()?;
        let temporary = target.with_file_name(format!(".pixelstep-{}.tmp", std::process::id()));
        let permissions = fs::metadata(&target)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        let attempt = || {
            let before = fs::read(&target)?;
            let after = change(&before)?;
            let mut file = fs::File::create(&temporary)?;
            file.write_all(&after)?;
            file.set_permissions(permissions.clone())?;
            file.sync_all()?;
            let unchanged = fs::read(&target)? == before;
            if unchanged {
                fs::rename(&temporary, &target)?;
            }
            Ok(unchanged)
        };
        let result = (0..ATTEMPTS).map(|_| attempt()).find(|result| !matches!(result, Ok(false)));
        _ = fs::remove_file(&temporary);
        result.unwrap_or_else(|| Err(io::Error::other("another program keeps changing the file"))).map(drop)
    }
}
