//! One version of a game as its scripts see it: all that they can call, read or name.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{Dynamic, ImmutableString, Position};
use rustc_hash::FxHashMap;

use super::compiled::{Outcome, Script};
use super::internals::{CallSite, Operand};
use super::waiting::routines::Routines;
use crate::assets::font::Fonts;
use crate::assets::{Levels, Sprites};
use crate::files::{Diagnostic, did_you_mean, is_same_name};
use crate::world::{Name, Stored};

pub struct Kind {
    pub name: Name,
    /// In [`Program::kinds`].
    pub index: usize,
    pub script: Rc<Script>,
    pub routines: Rc<Routines>,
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
    /// Each action, and the names of its keys and pad buttons.
    pub controls: Vec<(Name, Vec<String>)>,
    pub levels: Levels,
    pub sprites: Rc<Sprites>,
    pub fonts: Fonts,
    /// The furthest that any sprite reaches from its entity's foot, in pixels.
    pub sprite_reach: i32,
    /// Each sound's path, by its name.
    pub sounds: BTreeMap<String, String>,
    /// Indices into `kinds`, by [`Name::index`].
    kind_indices: Vec<usize>,
}

impl Program {
    pub fn add_kind(&mut self, name: Name, script: Rc<Script>) {
        self.kind_indices.resize(self.kind_indices.len().max(name.index() + 1), usize::MAX);
        self.kind_indices[name.index()] = self.kinds.len();
        self.kinds.push(Kind { name, index: self.kinds.len(), script, routines: Rc::default() });
    }

    #[inline]
    pub fn kind(&self, name: Name) -> Option<&Kind> {
        self.kinds.get(*self.kind_indices.get(name.index())?)
    }

    pub fn kind_named(&self, name: &str) -> Outcome<&Kind> {
        let spelt_alike = || self.kinds.iter().find(|kind| is_same_name(name, kind.name.as_str()));
        Name::existing(name).and_then(|name| self.kind(name)).or_else(spelt_alike).ok_or_else(|| {
            Diagnostic::error(format!("there is no kind `{name}`"))
                .help(format!("a kind is a script: add scripts/entities/{name}.rhai"))
                .maybe_help(did_you_mean(name, self.kinds.iter().map(|kind| kind.name)))
        })
    }

    /// In any letter case.
    pub fn script(&self, path: &str) -> Option<&Rc<Script>> {
        match self.scripts.binary_search_by(|script| script.path.as_str().cmp(path)) {
            Ok(index) => Some(&self.scripts[index]),
            Err(_) => self.scripts.iter().find(|script| script.path.eq_ignore_ascii_case(path)),
        }
    }

    /// Every call in every script.
    pub fn calls(&self) -> impl Iterator<Item = &CallSite> {
        self.scripts.iter().flat_map(|script| script.outlines()).flat_map(|outline| &outline.calls)
    }

    /// The value of a literal in that script, or of a constant.
    pub fn value_of(&self, operand: &Operand, script: &Script) -> Option<(Dynamic, Position)> {
        match operand {
            Operand::Text(text, position) => Some((text.clone().into(), *position)),
            Operand::Whole(whole) => Some(((*whole).into(), Position::NONE)),
            Operand::Decimal(decimal, position) => Some(((*decimal).into(), *position)),
            Operand::Constant(name, position) => {
                Some((self.constants.get(name, Some(&script.path))?.to_dynamic(), *position))
            }
            Operand::This | Operand::Map(_) | Operand::Unknown => None,
        }
    }

    /// Whether any script may ask about that action.
    pub fn reads(&self, action: &str) -> bool {
        self.calls().any(|call| match (call.name.as_str(), call.arguments.first()) {
            ("axis", _) => action == "left" || action == "right",
            ("held" | "pressed" | "released", Some(Operand::Text(name, _))) => name == action,
            ("held" | "pressed" | "released" | "Fn", _) => true,
            _ => false,
        })
    }

    /// Whether `kind`'s code, and every constant that it could read, are as they were in `older`.
    pub fn runs_like(&self, older: &Program, kind: &Kind) -> bool {
        let mut scripts = self.libraries.iter().chain([&kind.script]);
        self.has_code_of(older, kind) && scripts.all(|script| self.constants.agree_for(&older.constants, script))
    }

    pub fn has_code_of(&self, older: &Program, kind: &Kind) -> bool {
        older.kind(kind.name).is_some_and(|old| Rc::ptr_eq(&old.script, &kind.script))
            && self.libraries.iter().map(Rc::as_ptr).eq(older.libraries.iter().map(Rc::as_ptr))
    }
}

/// Top-level constants, which Rhai's functions cannot see by themselves.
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
        let mut names = script.outlines().flat_map(|outline| &outline.outer_names);
        names.all(|(name, ..)| self.get(name, Some(&script.path)) == other.get(name, Some(&script.path)))
    }
}
