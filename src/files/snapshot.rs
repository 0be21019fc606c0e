//! A game's files at one moment.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::diagnostic::{Diagnostic, Source};

pub type Bytes = Arc<[u8]>;
/// A file's bytes, or why they could not be read.
pub type Contents = Result<Bytes, String>;
type Entries = BTreeMap<Arc<str>, Contents>;

/// Where files came from, and so where to ask for more.
pub trait Origin: Any + Debug + Send + Sync {
    fn fetch(&self, path: &str) -> Contents;
}

/// Files by their paths from the game's folder, with `/` between the parts.
#[derive(Clone, Debug, Default)]
pub struct Files {
    entries: Entries,
    origin: Option<Arc<dyn Origin>>,
    /// Those asked for later, such as a tileset outside the folder. Clones share them.
    fetched: Arc<Mutex<Entries>>,
}

impl Files {
    pub fn from_origin(origin: Arc<dyn Origin>, entries: impl Iterator<Item = (Arc<str>, Contents)>) -> Files {
        Files { entries: entries.collect(), origin: Some(origin), fetched: Arc::default() }
    }

    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.entries.insert(path.into(), Ok(bytes.as_ref().into()));
    }

    pub fn remove(&mut self, path: &str) {
        self.entries.remove(path);
    }

    /// `None` for files that are built in.
    pub fn origin(&self) -> Option<&dyn Origin> {
        self.origin.as_deref()
    }

    fn fetched(&self) -> MutexGuard<'_, Entries> {
        self.fetched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The paths that start with `prefix`, in order.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let from_prefix = self.entries.range(Arc::from(prefix)..);
        from_prefix.map(|(path, _)| &**path).take_while(move |path| path.starts_with(prefix))
    }

    pub fn bytes(&self, path: &str) -> Result<Bytes, Diagnostic> {
        let contents = match (self.entries.get(path), &self.origin) {
            (Some(contents), _) => contents.clone(),
            (None, Some(origin)) => self.fetched().entry(path.into()).or_insert_with(|| origin.fetch(path)).clone(),
            (None, None) => Err("no such file".to_owned()),
        };
        contents.map_err(|cause| Diagnostic::error(format!("cannot read {path}: {cause}")).in_file(path))
    }

    pub fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::decode(path, &self.bytes(path)?))
    }

    /// The paths that were added, removed or changed since `older`.
    pub fn changed_since(&self, older: &Files) -> Vec<String> {
        let fetched_then = older.fetched().clone();
        let paths: BTreeSet<_> = self.entries.keys().chain(older.entries.keys()).collect();
        let differs = |path: &&Arc<str>| {
            let old = older.entries.get(*path).or(fetched_then.get(*path));
            match (self.entries.get(*path), old) {
                (Some(Ok(new)), Some(Ok(old))) => !Arc::ptr_eq(new, old) && new != old,
                (new, old) => new != old,
            }
        };
        paths.into_iter().filter(differs).map(|path| path.to_string()).collect()
    }

    /// Whether `path` is missing, unreadable or empty, as it is half-way through many saves.
    pub fn is_blank(&self, path: &str) -> bool {
        !matches!(self.entries.get(path), Some(Ok(bytes)) if !bytes.is_empty())
    }
}
