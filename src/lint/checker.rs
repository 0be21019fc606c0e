//! What all the checks of one script share.

use std::rc::Rc;

use rhai::{Dynamic, Position};
use rustc_hash::FxHashMap;

use crate::files::Diagnostic;
use crate::script::api::{Binding, functions_named};
use crate::script::{Function, Host, Operand, Program, Role, Script};

/// One wrong paste can hold thousands, and each costs a search for advice.
const MOST_FINDINGS_A_FILE: usize = 30;

pub struct Checker<'a> {
    pub host: &'a Host,
    pub program: &'a Program,
    pub script: &'a Script,
    /// The script functions that it can call, by name.
    pub helpers: FxHashMap<&'a str, Vec<&'a Rc<Function>>>,
    /// The paths of scripts that failed to load. What they might have defined gets the benefit of the doubt.
    pub broken: &'a [String],
    pub findings: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    pub fn new(host: &'a Host, program: &'a Program, script: &'a Script, broken: &'a [String]) -> Checker<'a> {
        let mut checker =
            Checker { host, program, script, helpers: FxHashMap::default(), broken, findings: Vec::new() };
        // A library's helper runs as some kind, and may call that kind's own.
        let kinds = program.kinds.iter().map(|kind| &kind.script).filter(|_| script.is(Role::Library));
        let others = program.libraries.iter().chain(kinds).flat_map(|other| &other.functions);
        for function in script.functions.iter().chain(others) {
            checker.helpers.entry(&function.name).or_default().push(function);
        }
        checker
    }

    pub fn is_library(&self) -> bool {
        self.script.is(Role::Library)
    }

    /// The API's functions of that name, unless it is a newer one that the game has taken for its own.
    pub fn api_functions(&self, name: &str) -> impl Iterator<Item = &'static Binding> {
        let scripts = self.program.libraries.iter().map(|library| &**library).chain([self.script]);
        let is_taken = self.helpers.contains_key(name)
            && scripts.flat_map(|script| &script.functions).any(|function| function.name == name);
        functions_named(name).filter(move |binding| binding.is_reserved || !is_taken)
    }

    pub fn has_room(&self) -> bool {
        self.findings.len() < MOST_FINDINGS_A_FILE
    }

    pub fn report(&mut self, position: Position, mistake: Diagnostic) {
        // Warnings leave room for errors, which must never be missed.
        if self.findings.len() < MOST_FINDINGS_A_FILE - usize::from(!mistake.is_error()) {
            self.findings.push(self.script.locate(mistake, position));
        }
    }

    /// The value of a literal, or of a constant.
    pub fn value_of(&self, operand: &Operand) -> Option<(Dynamic, Position)> {
        match operand {
            Operand::Text(text, position) => Some((text.clone().into(), *position)),
            Operand::Whole(whole) => Some(((*whole).into(), Position::NONE)),
            Operand::Decimal(decimal, position) => Some(((*decimal).into(), *position)),
            Operand::Constant(name, position) => {
                Some((self.program.constants.get(name, Some(&self.script.path))?.to_dynamic(), *position))
            }
            Operand::This | Operand::Map(_) | Operand::Unknown => None,
        }
    }
}
