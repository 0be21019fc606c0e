//! Reads a game's folder into memory.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use crate::files::{Bytes, Contents, Files, Limit, Origin, is_game_file, is_hidden};

/// The folders that a running game is made of.
pub(super) const GAME_FOLDERS: [&str; 2] = ["scripts", "assets"];

const FILE_SIZE: Limit = Limit::new(64 << 20, "64 MiB");

/// A game's folder on disk. Clones share what they have read.
#[derive(Clone, Debug)]
pub struct Folder {
    root: Arc<Path>,
    /// Why to poll it rather than ask the system for events.
    pub(super) reason_to_poll: Option<&'static str>,
    cache: Arc<Mutex<ReadCache>>,
}

#[derive(Debug, Default)]
struct ReadCache {
    /// Files outside the scanned folders that the game has asked for.
    extras: BTreeSet<String>,
    last_read: BTreeMap<String, (Option<SystemTime>, Bytes)>,
}

/// Which files to read again although their date and size are as they were.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reread {
    None,
    /// A copy can keep another file's date, and a network folder can give an old one.
    Small,
}

impl Origin for Folder {
    /// The file is part of every later scan.
    fn fetch(&self, path: &str) -> Contents {
        self.cache().extras.insert(path.to_owned());
        self.read(path, Reread::Small)
    }
}

impl Folder {
    /// The folder that `files` were read from, unless they are built in.
    pub fn of(files: &Files) -> Option<&Folder> {
        (files.origin()? as &dyn Any).downcast_ref()
    }

    pub fn new(root: &Path) -> Folder {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Folder { root: root.into(), reason_to_poll: None, cache: Arc::default() }
    }

    /// Makes its watcher do without the system's events, and give that reason.
    pub fn polled(self, reason: &'static str) -> Folder {
        Folder { reason_to_poll: Some(reason), ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn cache(&self) -> MutexGuard<'_, ReadCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scripts and assets as they are now.
    pub fn scan(&self) -> Files {
        self.scan_folders(&GAME_FOLDERS)
    }

    pub fn scan_folders(&self, folders: &[&str]) -> Files {
        self.look(folders, Reread::Small).0
    }

    /// The files under `folders`, and the real folders whose changes could affect them.
    pub(super) fn look(&self, folders: &[&str], reread: Reread) -> (Files, BTreeSet<PathBuf>) {
        let mut paths = self.cache().extras.clone();
        let mut visited: BTreeSet<_> = paths.iter().filter_map(|path| real_folder_of(&self.root.join(path))).collect();
        for folder in folders {
            self.list(folder, &mut Vec::new(), &mut paths, &mut visited);
        }
        let entries = paths.iter().map(|path| (path.as_str().into(), self.read(path, reread)));
        let files = Files::from_origin(Arc::new(self.clone()), entries);
        self.cache().last_read.retain(|path, _| paths.contains(path));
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
            let Ok(file_type) = entry.file_type() else { continue };
            if file_type.is_dir() || file_type.is_symlink() && entry.path().is_dir() {
                if !is_hidden(&name) {
                    self.list(&path, ancestors, paths, visited);
                }
            } else if is_game_file(&name) {
                visited.extend(file_type.is_symlink().then(|| real_folder_of(&entry.path())).flatten());
                paths.insert(path);
            }
        }
        ancestors.pop();
    }

    fn read(&self, path: &str, reread: Reread) -> Contents {
        const LARGEST_SMALL_FILE: u64 = 64 << 10;
        /// Two writes this close together can share a timestamp.
        const TIMESTAMP_GRAIN: Duration = Duration::from_secs(2);
        let full = self.root.join(path);
        let metadata = fs::metadata(&full).map_err(|error| error.to_string())?;
        if !metadata.is_file() {
            return Err("it is not an ordinary file".to_owned());
        }
        FILE_SIZE.check_clause(metadata.len().try_into().unwrap_or(usize::MAX), "it is")?;
        let trusted_time =
            metadata.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > TIMESTAMP_GRAIN));
        let last = self.cache().last_read.get(path).cloned();
        let bytes = match last {
            Some((time, bytes))
                if time.is_some()
                    && time == trusted_time
                    && bytes.len() as u64 == metadata.len()
                    && (reread == Reread::None || metadata.len() > LARGEST_SMALL_FILE) =>
            {
                bytes
            }
            _ => {
                let fresh = fs::read(&full).map_err(|error| error.to_string())?;
                // Sharing unchanged contents keeps old snapshots small and comparisons quick.
                last.map(|(_, bytes)| bytes).filter(|bytes| **bytes == *fresh).unwrap_or_else(|| fresh.into())
            }
        };
        self.cache().last_read.insert(path.to_owned(), (trusted_time, bytes.clone()));
        Ok(bytes)
    }
}

fn real_folder_of(file: &Path) -> Option<PathBuf> {
    Some(file.canonicalize().ok()?.parent()?.to_owned())
}
