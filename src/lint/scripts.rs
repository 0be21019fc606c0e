//! Runs every check on every script.

use super::checker::Checker;
use super::code::check_outline;
use super::fields::check_fields;
use super::functions::{check_definitions, names_used};
use super::props::misspelt_props;
use super::survey::Surveys;
use crate::files::{Diagnostic, Files};
use crate::script::{Host, Program, Script};

/// `broken` lists the scripts that failed to load.
pub fn check_scripts(host: &Host, program: &Program, files: &Files, broken: &[String]) -> Vec<Diagnostic> {
    let mut findings = misspelt_props(program, files);
    let surveys = Surveys::of(program);
    let used_by_libraries = names_used(program.libraries.iter().map(|library| &**library));
    for script in program.scripts.iter().filter(|script| !broken.contains(&script.source.path)) {
        let mut checker = Checker::new(host, program, &surveys, script, broken);
        check_definitions(&mut checker, &used_by_libraries);
        for outline in script.outlines() {
            check_outline(&mut checker, outline);
        }
        if broken.is_empty() {
            check_fields(&mut checker);
        }
        findings.append(&mut checker.findings);
    }
    findings
}

/// For the script of an [`Expectation`](crate::script::Expectation).
pub fn check_expression(host: &Host, program: &Program, expression: &Script) -> Vec<Diagnostic> {
    let surveys = Surveys::of(program);
    let mut checker = Checker::new(host, program, &surveys, expression, &[]);
    check_outline(&mut checker, &expression.top_level_outline);
    checker.findings
}
