//! The mistakes that can be found in scripts without running them.

mod calls;
mod fields;
mod functions;
mod names;
mod props;

use std::rc::Rc;

use rhai::{Dynamic, Position};
use rustc_hash::FxHashMap;

pub use names::{check_name, first_level_error, unknown_kind, unknown_state, unknown_variable};

use super::compiled::Script;
use super::outline::{Operand, Outline};
use super::{Content, Function, Host};
use crate::files::Diagnostic;
use crate::script::content::{is_library_path, is_shared_path};

/// One wrong paste can hold thousands, and each costs a search for advice.
const MOST_FINDINGS_A_FILE: usize = 30;

/// `broken` lists the scripts that failed to load: what they might have defined gets the benefit of the doubt.
pub fn check_scripts(host: &Host, content: &Content, broken: &[String]) -> Vec<Diagnostic> {
    let mut findings: Vec<_> = first_level_error(content).map(Diagnostic::into_warning).into_iter().collect();
    findings.extend(props::misspelt_props(content));
    let all_fields = fields::Census::of(content.scripts.iter());
    for script in content.scripts.iter().filter(|script| !broken.contains(&script.source.path)) {
        let mut checker = Checker::new(host, content, script, broken);
        checker.check_definitions();
        for outline in script.outlines() {
            checker.check_outline(outline);
        }
        if broken.is_empty() {
            checker.check_fields(&all_fields);
        }
        findings.append(&mut checker.findings);
    }
    findings
}

impl Host {
    /// Checks what [`Host::compile_expression`] gave.
    pub fn check_expression(&self, content: &Content, expression: &Script) -> Vec<Diagnostic> {
        let mut checker = Checker::new(self, content, expression, &[]);
        checker.check_outline(&expression.top_level_outline);
        checker.findings
    }
}

struct Checker<'a> {
    host: &'a Host,
    content: &'a Content,
    script: &'a Script,
    /// The script functions that it can call, by name.
    helpers: FxHashMap<&'a str, Vec<&'a Rc<Function>>>,
    broken: &'a [String],
    findings: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn new(host: &'a Host, content: &'a Content, script: &'a Script, broken: &'a [String]) -> Checker<'a> {
        let mut checker =
            Checker { host, content, script, helpers: FxHashMap::default(), broken, findings: Vec::new() };
        // A library's helper runs as some kind, and may call that kind's own.
        let kinds = content.kinds.iter().map(|kind| &kind.script).filter(|_| is_library_path(&script.path));
        let others = content.libraries.iter().chain(kinds).flat_map(|other| &other.functions);
        for function in script.functions.iter().chain(others) {
            checker.helpers.entry(&function.name).or_default().push(function);
        }
        checker
    }

    fn is_library(&self) -> bool {
        is_library_path(&self.script.path)
    }

    fn has_room(&self) -> bool {
        self.findings.len() < MOST_FINDINGS_A_FILE
    }

    fn report(&mut self, position: Position, mistake: Diagnostic) {
        // Warnings leave room for errors, which must never be missed.
        if self.findings.len() < MOST_FINDINGS_A_FILE - usize::from(!mistake.is_error()) {
            self.findings.push(self.script.locate(mistake, position));
        }
    }

    /// The value of a literal, or of a constant.
    fn value_of(&self, operand: &Operand) -> Option<(Dynamic, Position)> {
        match operand {
            Operand::Text(text, position) => Some((text.clone().into(), *position)),
            Operand::Whole(whole) => Some(((*whole).into(), Position::NONE)),
            Operand::Decimal(decimal, position) => Some(((*decimal).into(), *position)),
            Operand::Constant(name, position) => {
                Some((self.content.constants.get(name, Some(&self.script.path))?.clone(), *position))
            }
            Operand::This | Operand::Unknown => None,
        }
    }

    fn check_outline(&mut self, outline: &Outline) {
        for call in &outline.calls {
            if self.has_room() {
                self.check_call(call);
            }
        }
        let shared_constants_are_known = !self.broken.iter().any(|path| is_shared_path(path));
        for (name, position, is_assigned) in &outline.outer_names {
            if self.has_room() && shared_constants_are_known {
                self.check_variable(name, *position, *is_assigned);
            }
        }
        for (field, text, position) in &outline.comparisons {
            if self.has_room()
                && self.broken.is_empty()
                && let Some(warning) = names::never_equal(field, text, self.content)
            {
                self.report(*position, warning);
            }
        }
        for (left, right, position) in &outline.divisions {
            let whole = |operand| self.value_of(operand)?.0.as_int().ok();
            if self.has_room()
                && let (Some(left), Some(right)) = (whole(left), whole(right))
                && left.checked_rem(right).is_some_and(|remainder| remainder != 0)
            {
                let warning = Diagnostic::warning(format!(
                    "{left} / {right} is {}: dividing whole numbers drops the remainder",
                    left / right
                ));
                self.report(*position, warning.help(format!("make one of them a decimal: {left}.0 / {right}")));
            }
        }
    }

    fn check_variable(&mut self, name: &str, position: Position, is_assigned: bool) {
        let path = &self.script.path;
        if self.content.constants.get(name, Some(path)).is_some() {
            if is_assigned {
                let help = format!("keep a value that changes in a field: `this.{name} = {name};` in create()");
                self.report(
                    position,
                    Diagnostic::error(format!("`{name}` is a constant, and cannot be changed")).help(help),
                );
            }
        } else if is_assigned || !self.helpers.contains_key(name) {
            let mut fields = self.script.outlines().flat_map(|outline| &outline.fields);
            let help = if super::api::built_in_field(name).is_some() || fields.any(|field| field.name == name) {
                Some(format!("a field is written `this.{name}`"))
            } else {
                super::api::functions_named(name)
                    .next()
                    .map(|_| format!("a function is called with brackets: `{name}()`"))
            };
            let function = self.script.functions.iter().rfind(|function| function.position <= position);
            let locals =
                function.into_iter().flat_map(|function| function.parameters.iter().chain(&function.outline.locals));
            let known = self.content.constants.names_in(path).chain(locals.map(|local| local.as_str()));
            self.report(position, unknown_variable(name, known).help(help));
        }
    }
}
