//! Runs every check on every script.

use super::checker::Checker;
use super::code::check_outline;
use super::fields::{FieldUses, check_fields};
use super::functions::check_definitions;
use super::props::misspelt_props;
use crate::files::{Diagnostic, Files};
use crate::script::{Host, Program, Script};

/// `broken` lists the scripts that failed to load.
pub fn check_scripts(host: &Host, program: &Program, files: &Files, broken: &[String]) -> Vec<Diagnostic> {
    let mut findings = misspelt_props(program, files);
    let all_fields = FieldUses::of(program.scripts.iter().map(|script| &**script));
    for script in program.scripts.iter().filter(|script| !broken.contains(&script.source.path)) {
        let mut checker = Checker::new(host, program, script, broken);
        check_definitions(&mut checker);
        for outline in script.outlines() {
            check_outline(&mut checker, outline);
        }
        if broken.is_empty() {
            check_fields(&mut checker, &all_fields);
        }
        findings.append(&mut checker.findings);
    }
    findings
}

/// For the script of an [`Expectation`](crate::script::Expectation).
pub fn check_expression(host: &Host, program: &Program, expression: &Script) -> Vec<Diagnostic> {
    let mut checker = Checker::new(host, program, expression, &[]);
    check_outline(&mut checker, &expression.top_level_outline);
    checker.findings
}
