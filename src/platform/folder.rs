//! Reads a game's folder into memory.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use crate::files::{Bytes, Contents, Files, Limit, Origin, is_foreign, is_game_file, is_hidden, is_tiled_project};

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
    /// The files that the game has asked for by name.
    asked_for: BTreeSet<String>,
    last_read: BTreeMap<String, (Option<Stamp>, Bytes)>,
}

/// What changes whenever a file does: its time and its length.
type Stamp = (SystemTime, u64);

/// `None` if the file is so new that another write could get the same stamp.
fn stamp_of(metadata: &fs::Metadata) -> Option<Stamp> {
    const TIMESTAMP_GRAIN: Duration = Duration::from_secs(2);
    // A copy can keep another file's date, but not the time of its last change.
    #[cfg(unix)]
    let time = {
        use std::os::unix::fs::MetadataExt;
        SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32)
    };
    #[cfg(not(unix))]
    let time = metadata.modified().ok()?;
    let age = time.elapsed().unwrap_or_else(|ahead| ahead.duration());
    (age > TIMESTAMP_GRAIN).then_some((time, metadata.len()))
}

impl Origin for Folder {
    /// The file is part of every later scan.
    fn fetch(&self, path: &str) -> Contents {
        self.cache().asked_for.insert(path.to_owned());
        self.read(path)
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
        self.look(folders).0
    }

    /// The files under `folders`, and the real folders whose changes could affect them.
    pub(super) fn look(&self, folders: &[&str]) -> (Files, BTreeSet<PathBuf>) {
        let (mut listed, mut visited) = (BTreeSet::new(), BTreeSet::new());
        for folder in folders {
            self.list(folder, &mut Vec::new(), &mut listed, &mut visited);
        }
        // Tiled's project is most often at the top.
        let top = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let names = top.map(|entry| entry.file_name().to_string_lossy().into_owned());
        listed.extend(names.filter(|name| is_tiled_project(name) && !is_hidden(name)));
        let others = &self.cache().asked_for - &listed;
        visited.extend(others.iter().filter_map(|path| real_folder_of(&self.root.join(path))));
        let read =
            |paths: &BTreeSet<String>| paths.iter().map(|path| (path.as_str().into(), self.read(path))).collect();
        let files = Files::from_origin(Arc::new(self.clone()), read(&listed), read(&others));
        self.cache().last_read.retain(|path, _| listed.contains(path) || others.contains(path));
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

    fn read(&self, path: &str) -> Contents {
        let full = self.root.join(path);
        let metadata = fs::metadata(&full).map_err(|error| error.to_string())?;
        if !metadata.is_file() {
            return Err("it is not an ordinary file".to_owned());
        } else if is_foreign(path) {
            // Only its name is used, for a warning.
            return Ok(path.as_bytes().into());
        }
        FILE_SIZE.check_clause(metadata.len().try_into().unwrap_or(usize::MAX), "it is")?;
        let (stamp, last) = (stamp_of(&metadata), self.cache().last_read.get(path).cloned());
        let bytes = match last {
            Some((old_stamp, bytes)) if stamp.is_some() && stamp == old_stamp => return Ok(bytes),
            _ => {
                let fresh = fs::read(&full).map_err(|error| error.to_string())?;
                // Sharing unchanged contents keeps old snapshots small and comparisons quick.
                last.map(|(_, bytes)| bytes).filter(|bytes| **bytes == *fresh).unwrap_or_else(|| fresh.into())
            }
        };
        self.cache().last_read.insert(path.to_owned(), (stamp, bytes.clone()));
        Ok(bytes)
    }
}

fn real_folder_of(file: &Path) -> Option<PathBuf> {
    Some(file.canonicalize().ok()?.parent()?.to_owned())
}
