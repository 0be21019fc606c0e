//! Runs every check on every script, and checks a piece of code's variables, comparisons and divisions.

use rhai::{ImmutableString, Position};

use super::calls::{check_call, check_function_as_a_value};
use super::checker::{Checker, NameIndex};
use super::copies::check_call_on_copy;
use super::fields::check_fields;
use super::functions::{check_definitions, names_used};
use super::letters::check_letters;
use super::props::misspelt_props;
use crate::files::{Diagnostic, Files, did_you_mean};
use crate::script::{
    Host, Operand, Outline, Program, Role, Script, Type, api, check_name, unknown_state, unknown_variable,
};
use crate::world::Name;

/// `broken` lists the scripts that failed to load.
pub fn check_scripts(host: &Host, program: &Program, files: &Files, broken: &[String]) -> Vec<Diagnostic> {
    let mut findings = misspelt_props(program, files);
    let kinds = program.kinds.iter().map(|kind| &*kind.script);
    let shared = [NameIndex::of(libraries_of(program)), NameIndex::of(libraries_of(program).chain(kinds))];
    let used_by_libraries = names_used(libraries_of(program));
    for script in program.scripts.iter().filter(|script| !broken.contains(&script.source.path)) {
        let mut checker = Checker::new(host, program, &shared, script);
        checker.broken = broken;
        check_definitions(&mut checker, &used_by_libraries);
        for outline in script.outlines() {
            check_outline(&mut checker, outline);
        }
        if broken.is_empty() {
            check_fields(&mut checker);
            check_letters(&mut checker);
        }
        findings.append(&mut checker.findings);
    }
    findings
}

/// For the script of an [`Expectation`](crate::script::Expectation).
pub fn check_expression(host: &Host, program: &Program, expression: &Script) -> Vec<Diagnostic> {
    let shared = [NameIndex::of(libraries_of(program)), NameIndex::of(libraries_of(program))];
    let mut checker = Checker::new(host, program, &shared, expression);
    check_outline(&mut checker, &expression.top_level_outline);
    checker.findings
}

/// For a `never`, which a misspelt name would make pass: each must be one that the game has.
pub fn check_names(program: &Program, expression: &Script) -> Vec<Diagnostic> {
    let (outline, everywhere) = (&expression.top_level_outline, NameIndex::of(program.scripts.iter().map(|it| &**it)));
    let is_written = |name: &str| program.scripts.iter().any(|script| script.source.text.contains(name));
    let is_quoted = |name: &str| is_written(&format!("\"{name}\""));
    let mut findings = Vec::new();
    for (subject, text, position) in &outline.comparisons {
        let states = || program.kinds.iter().flat_map(|kind| kind.script.hooks.state_names());
        let mistake = match subject.as_str() {
            "level_name()" => check_name(Type::Level, text, program).err(),
            "kind" if !is_quoted(text) => check_name(Type::Kind, text, program).err(),
            "state" if !text.is_empty() && states().all(|state| state.as_str() != text) => {
                Some(unknown_state(text, states())).filter(|_| !is_quoted(text))
            }
            _ => None,
        };
        findings.extend(mistake.map(|mistake| expression.locate(mistake, *position)));
    }
    for call in outline.calls.iter().filter(|call| ["recall", "saved"].contains(&call.name.as_str())) {
        let kept = program.calls().filter(|call| ["remember", "save"].contains(&call.name.as_str()));
        // A name that a script works out could be any.
        let names: Option<Vec<&str>> = kept.map(|call| Some(call.arguments.first()?.text()?.0)).collect();
        if let (Some((name, position)), Some(names)) = (call.arguments.first().and_then(Operand::text), names)
            && !is_quoted(name)
            && let Some(help) = did_you_mean(name, names)
        {
            let error = Diagnostic::error(format!("no script keeps `{name}`"));
            findings.push(expression.locate(error.help(help), position));
        }
    }
    for field in outline.fields.iter().filter(|field| api::built_in_field(&field.name).is_none()) {
        let known =
            api::BUILT_IN_FIELDS.iter().map(|field| field.name).chain(everywhere.fields_written.iter().copied());
        if let Some(help) = did_you_mean(&field.name, known).filter(|_| !is_written(&field.name)) {
            let error = Diagnostic::error(format!("no script sets a field `{}`", field.name));
            findings.push(expression.locate(error.help(help), field.position));
        }
    }
    findings
}

fn libraries_of(program: &Program) -> impl Iterator<Item = &Script> {
    program.libraries.iter().map(|library| &**library)
}

pub fn check_outline(checker: &mut Checker, outline: &Outline) {
    checker.each(&outline.calls, check_call);
    checker.each(&outline.calls_on_copies, check_call_on_copy);
    if !checker.broken.iter().any(|path| Role::of(path) == Some(Role::Shared)) {
        checker.each(&outline.outer_names, check_variable);
    }
    if checker.broken.is_empty() {
        checker.each(&outline.comparisons, check_comparison);
    }
    checker.each(&outline.divisions, check_division);
}

fn check_division(checker: &mut Checker, (left, right, position): &(Operand, Operand, Position)) {
    let whole = |operand| checker.program.value_of(operand, checker.script)?.0.as_int().ok();
    if let (Some(left), Some(right)) = (whole(left), whole(right))
        && left.checked_rem(right).is_some_and(|remainder| remainder != 0)
    {
        let message = format!("{left} / {right} is {}: dividing whole numbers drops the remainder", left / right);
        let help = format!("make one of them a decimal: {left}.0 / {right}");
        checker.report(*position, Diagnostic::warning(message).help(help));
    }
}

fn check_variable(checker: &mut Checker, &(ref name, position, is_assigned): &(ImmutableString, Position, bool)) {
    let path = &checker.script.path;
    if checker.program.constants.get(name, Some(path)).is_some() {
        if is_assigned {
            let help = format!("keep a value that changes in a field: `this.{name} = {name};` in create()");
            let error = Diagnostic::error(format!("`{name}` is a constant, and cannot be changed"));
            checker.report(position, error.help(help));
        }
    } else if is_assigned || !checker.has_helper(name) {
        let mut fields = checker.script.outlines().flat_map(|outline| &outline.fields);
        let help = if api::built_in_field(name).is_some() || fields.any(|field| field.name == *name) {
            Some(format!("a field is written `this.{name}`"))
        } else {
            api::functions_named(name).next().map(|_| format!("a function is called with brackets: `{name}()`"))
        };
        let function = checker.script.functions.iter().rfind(|function| function.position <= position);
        let locals =
            function.into_iter().flat_map(|function| function.parameters.iter().chain(&function.outline.locals));
        let known = checker.program.constants.names_in(path).chain(locals.map(|local| local.as_str()));
        checker.report(position, unknown_variable(name, known).maybe_help(help));
    } else {
        check_function_as_a_value(checker, name, position);
    }
}

/// For a `state` or `kind` that is compared with a misspelt name. Only a near miss counts, since a
/// map can have such a key too.
fn check_comparison(checker: &mut Checker, (field, name, position): &(ImmutableString, ImmutableString, Position)) {
    let kinds = checker.program.kinds.iter();
    let known: Vec<Name> = match field.as_str() {
        "kind" => kinds.map(|kind| kind.name).collect(),
        "state" => kinds.flat_map(|kind| kind.script.hooks.state_names()).collect(),
        _ => return,
    };
    if !Name::existing(name).is_some_and(|name| known.contains(&name))
        && let Some(help) = did_you_mean(name, known)
    {
        checker.report(*position, Diagnostic::warning(format!("there is no {field} `{name}`")).help(help));
    }
}
