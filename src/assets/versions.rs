//! Remembers files as they were read, so that what was made of them is kept until they change.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::files::{Bytes, Diagnostic, Files};

pub fn same_bytes(a: &Bytes, b: &Bytes) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

/// By path. A file that could not be read is `None`.
#[derive(Clone, Debug, Default)]
pub struct FileVersions(BTreeMap<String, Option<Bytes>>);

impl FileVersions {
    pub fn read(&mut self, files: &Files, path: &str) -> Result<Bytes, Diagnostic> {
        let bytes = files.bytes(path);
        self.0.insert(path.to_owned(), bytes.as_ref().ok().cloned());
        bytes
    }

    /// In order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn changed_in(&self, files: &Files) -> Vec<&str> {
        let changed = self.0.iter().filter(|(path, then)| match (then, files.bytes(path)) {
            (Some(then), Ok(now)) => !same_bytes(then, &now),
            (then, now) => then.is_some() || now.is_ok(),
        });
        changed.map(|(path, _)| path.as_str()).collect()
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|path, _| keep(path));
    }
}
