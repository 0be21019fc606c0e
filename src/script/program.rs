//! One version of a game as its scripts see it: all that they can call, read or name.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::ImmutableString;
use rustc_hash::FxHashSet;

use super::compiled::{Outcome, Script};
use super::constants::Constants;
use crate::assets::{Levels, Sprites};
use crate::files::{Diagnostic, did_you_mean};
use crate::world::Name;

pub struct Kind {
    pub name: Name,
    /// In [`Program::kinds`].
    pub index: usize,
    pub script: Rc<Script>,
}

#[derive(Default)]
pub struct Program {
    /// Every script, in order of path.
    pub scripts: Vec<Rc<Script>>,
    pub libraries: Vec<Rc<Script>>,
    pub kinds: Vec<Kind>,
    pub constants: Constants,
    /// In pixels.
    pub view_size: (i32, i32),
    pub actions: Vec<Name>,
    pub levels: Levels,
    pub sprites: Sprites,
    /// The furthest that any sprite reaches from its entity's foot, in pixels.
    pub sprite_reach: i32,
    /// Each sound's path, by its name.
    pub sounds: BTreeMap<String, String>,
    /// The names that some script's function shares with one of Rhai's own.
    pub shadowed_methods: FxHashSet<ImmutableString>,
    /// Indices into `kinds`, by [`Name::index`].
    kind_indices: Vec<usize>,
}

impl Program {
    pub fn add_kind(&mut self, name: Name, script: Rc<Script>) {
        self.kind_indices.resize(self.kind_indices.len().max(name.index() + 1), usize::MAX);
        self.kind_indices[name.index()] = self.kinds.len();
        self.kinds.push(Kind { name, index: self.kinds.len(), script });
    }

    #[inline]
    pub fn kind(&self, name: Name) -> Option<&Kind> {
        self.kinds.get(*self.kind_indices.get(name.index())?)
    }

    pub fn kind_named(&self, name: &str) -> Outcome<&Kind> {
        Name::existing(name).and_then(|name| self.kind(name)).ok_or_else(|| {
            Diagnostic::error(format!("there is no kind `{name}`"))
                .help(format!("a kind is a script: add scripts/entities/{name}.rhai"))
                .help(did_you_mean(name, self.kinds.iter().map(|kind| kind.name)))
        })
    }

    /// In any letter case.
    pub fn script(&self, path: &str) -> Option<&Rc<Script>> {
        match self.scripts.binary_search_by(|script| script.path.as_str().cmp(path)) {
            Ok(index) => Some(&self.scripts[index]),
            Err(_) => self.scripts.iter().find(|script| script.path.eq_ignore_ascii_case(path)),
        }
    }

    /// Whether `kind`'s code, and every constant that it could read, are as they were in `older`.
    pub fn runs_like(&self, older: &Program, kind: &Kind) -> bool {
        let mut scripts = self.libraries.iter().chain([&kind.script]);
        self.has_code_of(older, kind) && scripts.all(|script| self.constants.agree_for(&older.constants, script))
    }

    pub(super) fn has_code_of(&self, older: &Program, kind: &Kind) -> bool {
        older.kind(kind.name).is_some_and(|old| Rc::ptr_eq(&old.script, &kind.script))
            && self.libraries.iter().map(Rc::as_ptr).eq(older.libraries.iter().map(Rc::as_ptr))
    }
}
