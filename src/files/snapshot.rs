//! A game's files at one moment, and what their paths say about them.

use std::any::Any;
use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use unicode_normalization::UnicodeNormalization;

use super::diagnostic::{Diagnostic, Source};

pub type Bytes = Arc<[u8]>;
/// A file's bytes, or why they could not be read.
pub type Contents = Result<Bytes, String>;
pub type Entries = BTreeMap<Arc<str>, Contents>;

/// Where files came from, and so where to ask for more.
pub trait Origin: Any + Debug + Send + Sync {
    fn fetch(&self, path: &str) -> Contents;
}

/// Files by their paths from the game's folder, with `/` between the parts.
#[derive(Clone, Debug, Default)]
pub struct Files {
    entries: Entries,
    origin: Option<Arc<dyn Origin>>,
    /// Those asked for by name, such as a tileset outside the folder. They are never listed. Clones share them.
    fetched: Arc<Mutex<Entries>>,
}

impl Files {
    pub fn from_origin(origin: Arc<dyn Origin>, entries: Entries, fetched: Entries) -> Files {
        Files { entries, origin: Some(origin), fetched: Arc::new(fetched.into()) }
    }

    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.entries.insert(path.into(), Ok(bytes.as_ref().into()));
    }

    /// Reads one file again from where they came from.
    pub fn refresh(&mut self, path: &str) {
        match self.origin.as_ref().map(|origin| origin.fetch(path)) {
            Some(Ok(bytes)) => _ = self.entries.insert(path.into(), Ok(bytes)),
            Some(Err(_)) => self.remove(path),
            None => {}
        }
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
        let contents = match (find_named(&self.entries, path), &self.origin) {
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
        // One at a time, as they may share the lock.
        let [fetched, fetched_then] = [self, older].map(|files| files.fetched().clone());
        let paths: BTreeSet<_> = self.entries.keys().chain(fetched.keys()).chain(older.entries.keys()).collect();
        let differs = |path: &&Arc<str>| match (
            self.entries.get(*path).or(fetched.get(*path)),
            older.entries.get(*path).or(fetched_then.get(*path)),
        ) {
            (Some(Ok(new)), Some(Ok(old))) => !same_bytes(new, old),
            (new, old) => new != old,
        };
        paths.into_iter().filter(differs).map(|path| path.to_string()).collect()
    }

    /// Whether `path` is missing, unreadable or empty, as it is half-way through many saves.
    pub fn is_blank(&self, path: &str) -> bool {
        !matches!(self.entries.get(path).or(self.fetched().get(path)), Some(Ok(bytes)) if !bytes.is_empty())
    }
}

/// Editors' swap, backup and temporary files all end in something else.
const EXTENSIONS: &str =
    "rhai txt tmx tsx tx tmj tsj tj tiled-project ldtk json png ase aseprite wav ogg mp3 ttf otf replay";

/// Formats that art and sound often come in, and that get a warning: a folder, its extensions, and what to do.
pub const FOREIGN_FORMATS: [(&str, &str, &str); 3] = [
    ("assets/sounds/", "xm mod it s3m mid midi flac opus m4a aac aif aiff wma", "export it as Ogg Vorbis, MP3 or WAV"),
    ("assets/sprites/", "gif jpg jpeg bmp webp tga svg", "export it as PNG"),
    FOREIGN_FONTS,
];
pub const FOREIGN_FONTS: (&str, &str, &str) = (
    "assets/fonts/",
    "woff woff2 ttc fon fnt bdf",
    "use one font in TrueType or OpenType, or a PNG of letters in equal cells",
);

/// Whether it has one of those extensions, which spaces separate.
pub fn has_extension(path: &str, extensions: &str) -> bool {
    let own = extension(path);
    extensions.split(' ').any(|other| other == own)
}

/// The part of a path after its last dot, in lower case.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path's last part, without its extension.
pub fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Hidden files, and the lock and autosave files of Emacs and office programs.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
}

pub fn is_foreign(name: &str) -> bool {
    FOREIGN_FORMATS.iter().any(|(_, extensions, _)| has_extension(name, extensions))
}

pub fn is_tiled_project(name: &str) -> bool {
    name.ends_with(".tiled-project")
}

pub fn is_game_file(name: &str) -> bool {
    !is_hidden(name) && (has_extension(name, EXTENSIONS) || is_foreign(name))
}

/// `é` can be one character or two. Editors write the first, and macOS often gives a file's name the second.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a == b || !a.is_ascii() && a.nfd().eq(b.nfd())
}

/// The value under a key that [`is_same_name`].
pub fn find_named<'a, K: Borrow<str> + Ord, V>(map: &'a BTreeMap<K, V>, name: &str) -> Option<&'a V> {
    match map.get(name) {
        None if !name.is_ascii() => {
            map.iter().find(|(key, _)| is_same_name(name, K::borrow(key))).map(|(_, value)| value)
        }
        found => found,
    }
}

/// On any system, as a map may have been saved on another.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.starts_with(r"\\") || matches!(path.get(1..3), Some(":/" | ":\\"))
}

/// Where a path that is written in the file `user` leads, from the game's folder. It has `..` only at its start.
pub fn resolve_path(user: &str, written: &str) -> String {
    let whole = if is_absolute(written) { written.to_owned() } else { format!("{user}/../{written}") };
    let whole = whole.replace('\\', "/");
    let mut parts: Vec<&str> = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    // Two slashes lead to another machine.
    let root = ["//", "/"].into_iter().find(|root| whole.starts_with(root)).unwrap_or_default();
    format!("{root}{}", parts.join("/"))
}

/// Quick for a file that has not been read again.
pub fn same_bytes(a: &Bytes, b: &Bytes) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
