//! What all the checks of one script share.

use rhai::{ImmutableString, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::Diagnostic;
use crate::script::api::{Binding, functions_named};
use crate::script::{Function, Host, Operand, Program, Receiver, Role, Script};

/// One wrong paste can hold thousands, and each costs a search for advice.
const MOST_FINDINGS_A_FILE: usize = 30;

pub struct Checker<'a> {
    pub host: &'a Host,
    pub program: &'a Program,
    pub script: &'a Script,
    own: NameIndex<'a>,
    libraries: &'a NameIndex<'a>,
    pub everywhere: &'a NameIndex<'a>,
    /// The other code that it runs with. For a library, whose helpers run as some kind, that includes every kind.
    pub partners: &'a NameIndex<'a>,
    /// The paths of scripts that failed to load. What they might have defined gets the benefit of the doubt.
    pub broken: &'a [String],
    pub findings: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    /// `shared` indexes the libraries, and then those with all the kinds.
    pub fn new(host: &'a Host, program: &'a Program, shared: &'a [NameIndex; 2], script: &'a Script) -> Checker<'a> {
        let ([libraries, everywhere], own) = (shared, NameIndex::of([script]));
        let partners = if script.is(Role::Library) { everywhere } else { libraries };
        Checker { host, program, script, own, libraries, everywhere, partners, broken: &[], findings: Vec::new() }
    }

    pub fn related(&self) -> impl Iterator<Item = &NameIndex<'a>> {
        [&self.own, self.partners].into_iter()
    }

    /// The script functions of that name that it can call.
    pub fn helpers(&self, name: &str) -> impl Iterator<Item = &'a Function> {
        self.related().filter_map(move |index| index.functions.get(name)).flatten().copied()
    }

    pub fn has_helper(&self, name: &str) -> bool {
        self.helpers(name).next().is_some()
    }

    pub fn is_library(&self) -> bool {
        self.script.is(Role::Library)
    }

    /// The API's functions of that name, unless the game has taken it for its own.
    pub fn api_functions(&self, name: &str) -> impl Iterator<Item = &'static Binding> {
        let is_taken = self.own.functions.contains_key(name) || self.libraries.functions.contains_key(name);
        functions_named(name).filter(move |_| !is_taken)
    }

    pub fn has_room(&self) -> bool {
        self.findings.len() < MOST_FINDINGS_A_FILE
    }

    pub fn each<T>(&mut self, items: &[T], check: fn(&mut Checker, &T)) {
        for item in items {
            if self.has_room() {
                check(self, item);
            }
        }
    }

    pub fn report(&mut self, position: Position, mistake: Diagnostic) {
        // Warnings leave room for errors, which must never be missed.
        if self.findings.len() < MOST_FINDINGS_A_FILE - usize::from(!mistake.is_error()) {
            self.findings.push(self.script.locate(mistake, position));
        }
    }

    pub fn text_of(&self, operand: &Operand) -> Option<ImmutableString> {
        self.program.value_of(operand, self.script)?.0.into_immutable_string().ok()
    }

    /// Whether any script has that text, and so may use a name in a way that the checks cannot follow.
    pub fn is_written_anywhere(&self, text: &str) -> bool {
        self.program.scripts.iter().any(|script| script.source.text.contains(text))
    }
}

/// The functions that some scripts define and the fields that they use, by name.
#[derive(Default)]
pub struct NameIndex<'a> {
    pub functions: FxHashMap<&'a str, Vec<&'a Function>>,
    /// The names after a dot.
    pub fields_read: FxHashSet<&'a str>,
    pub fields_written: FxHashSet<&'a str>,
    pub fields_written_on_others: FxHashSet<&'a str>,
    /// Of the maps that are written out.
    pub map_keys: FxHashSet<&'a str>,
}

impl<'a> NameIndex<'a> {
    pub fn of(scripts: impl IntoIterator<Item = &'a Script>) -> NameIndex<'a> {
        let mut index = NameIndex::default();
        for script in scripts {
            index.map_keys.extend(script.outlines().flat_map(|outline| &outline.map_keys).map(|key| key.as_str()));
            for function in &script.functions {
                index.functions.entry(&function.name).or_default().push(function);
            }
            for field in script.outlines().flat_map(|outline| &outline.fields) {
                let is_written = field.assigned.is_some();
                if is_written { &mut index.fields_written } else { &mut index.fields_read }.insert(&field.name);
                if is_written && field.receiver == Receiver::Other {
                    index.fields_written_on_others.insert(&field.name);
                }
            }
        }
        index
    }
}
