//! Runs every check on every script.

use super::checker::Checker;
use super::code::check_outline;
use super::fields::check_fields;
use super::functions::{check_definitions, names_used};
use super::props::misspelt_props;
use super::survey::Survey;
use crate::files::{Diagnostic, Files};
use crate::script::{Host, Program, Script};

/// `broken` lists the scripts that failed to load.
pub fn check_scripts(host: &Host, program: &Program, files: &Files, broken: &[String]) -> Vec<Diagnostic> {
    let mut findings = misspelt_props(program, files);
    let libraries = Survey::of(libraries_of(program));
    let everywhere = Survey::of(libraries_of(program).chain(program.kinds.iter().map(|kind| &*kind.script)));
    let used_by_libraries = names_used(libraries_of(program));
    for script in program.scripts.iter().filter(|script| !broken.contains(&script.source.path)) {
        let mut checker = Checker::new(host, program, &libraries, script, broken);
        if checker.is_library() {
            checker.partners = &everywhere;
        }
        check_definitions(&mut checker, &used_by_libraries);
        for outline in script.outlines() {
            check_outline(&mut checker, outline);
        }
        if broken.is_empty() {
            check_fields(&mut checker, &everywhere);
        }
        findings.append(&mut checker.findings);
    }
    findings
}

/// For the script of an [`Expectation`](crate::script::Expectation).
pub fn check_expression(host: &Host, program: &Program, expression: &Script) -> Vec<Diagnostic> {
    let libraries = Survey::of(libraries_of(program));
    let mut checker = Checker::new(host, program, &libraries, expression, &[]);
    check_outline(&mut checker, &expression.top_level_outline);
    checker.findings
}

fn libraries_of(program: &Program) -> impl Iterator<Item = &Script> {
    program.libraries.iter().map(|library| &**library)
}
