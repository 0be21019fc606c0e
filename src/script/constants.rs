//! Top-level constants, which Rhai's functions cannot see by themselves.

use rhai::ImmutableString;
use rustc_hash::FxHashMap;

use super::compiled::Script;
use crate::world::Stored;

#[derive(Clone, Default)]
pub struct Constants {
    shared: Table,
    by_file: FxHashMap<ImmutableString, Table>,
}

type Table = FxHashMap<Box<str>, Stored>;

impl Constants {
    /// A file's own constant hides a shared one.
    #[inline]
    pub fn get(&self, name: &str, file: Option<&str>) -> Option<&Stored> {
        file.and_then(|file| self.by_file.get(file)?.get(name)).or_else(|| self.shared.get(name))
    }

    /// With no `owner`, every script can read it.
    pub fn add(&mut self, name: &str, value: Stored, owner: Option<&Script>) {
        let table = match owner {
            Some(script) => self.by_file.entry(script.path.clone()).or_default(),
            None => &mut self.shared,
        };
        table.insert(name.into(), value);
    }

    pub fn names_in(&self, file: &str) -> impl Iterator<Item = &str> {
        self.by_file.get(file).into_iter().chain([&self.shared]).flat_map(Table::keys).map(|name| &**name)
    }

    /// Whether every constant that `script` names has the same value here as in `other`.
    pub fn agree_for(&self, other: &Constants, script: &Script) -> bool {
        let outlines = script.outlines().flat_map(|outline| outline.break_values.iter().chain([outline]));
        let mut names = outlines.flat_map(|outline| &outline.outer_names);
        names.all(|(name, ..)| self.get(name, Some(&script.path)) == other.get(name, Some(&script.path)))
    }
}
