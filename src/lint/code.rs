//! Checks a piece of code: its calls, variables, comparisons and divisions.

use rhai::Position;

use super::calls::check_call;
use super::checker::Checker;
use crate::files::{Diagnostic, did_you_mean};
use crate::script::{Outline, Program, Role, api, unknown_variable};
use crate::world::Name;

pub fn check_outline(checker: &mut Checker, outline: &Outline) {
    for inner in &outline.break_values {
        let first = checker.findings.len();
        check_outline(checker, inner);
        let found = checker.findings.split_off(first);
        let room = checker.has_room();
        checker.findings.extend(found.into_iter().map(Diagnostic::into_warning).filter(|_| room));
    }
    for call in &outline.calls {
        if checker.has_room() {
            check_call(checker, call);
        }
    }
    let shared_constants_are_known = !checker.broken.iter().any(|path| Role::of(path) == Some(Role::Shared));
    for (name, position, is_assigned) in &outline.outer_names {
        if checker.has_room() && shared_constants_are_known {
            check_variable(checker, name, *position, *is_assigned);
        }
    }
    for (field, text, position) in &outline.comparisons {
        if checker.has_room()
            && checker.broken.is_empty()
            && let Some(warning) = never_equal(field, text, checker.program)
        {
            checker.report(*position, warning);
        }
    }
    for (left, right, position) in &outline.divisions {
        let whole = |operand| checker.value_of(operand)?.0.as_int().ok();
        if checker.has_room()
            && let (Some(left), Some(right)) = (whole(left), whole(right))
            && left.checked_rem(right).is_some_and(|remainder| remainder != 0)
        {
            let warning = Diagnostic::warning(format!(
                "{left} / {right} is {}: dividing whole numbers drops the remainder",
                left / right
            ));
            checker.report(*position, warning.help(format!("make one of them a decimal: {left}.0 / {right}")));
        }
    }
}

fn check_variable(checker: &mut Checker, name: &str, position: Position, is_assigned: bool) {
    let path = &checker.script.path;
    if checker.program.constants.get(name, Some(path)).is_some() {
        if is_assigned {
            let help = format!("keep a value that changes in a field: `this.{name} = {name};` in create()");
            checker.report(
                position,
                Diagnostic::error(format!("`{name}` is a constant, and cannot be changed")).help(help),
            );
        }
    } else if is_assigned || !checker.has_helper(name) {
        let mut fields = checker.script.outlines().flat_map(|outline| &outline.fields);
        let help = if api::built_in_field(name).is_some() || fields.any(|field| field.name == name) {
            Some(format!("a field is written `this.{name}`"))
        } else {
            api::functions_named(name).next().map(|_| format!("a function is called with brackets: `{name}()`"))
        };
        let function = checker.script.functions.iter().rfind(|function| function.position <= position);
        let locals =
            function.into_iter().flat_map(|function| function.parameters.iter().chain(&function.outline.locals));
        let known = checker.program.constants.names_in(path).chain(locals.map(|local| local.as_str()));
        checker.report(position, unknown_variable(name, known).help(help));
    }
}

/// For a `state` or `kind` that is compared with a misspelt name. Only a near miss counts, since a
/// map can have such a key too.
fn never_equal(field: &str, name: &str, program: &Program) -> Option<Diagnostic> {
    let kinds = || program.kinds.iter();
    let states = || kinds().flat_map(|kind| kind.script.hooks.state_names());
    let known = Name::existing(name);
    let help = match field {
        "kind" if known.and_then(|known| program.kind(known)).is_none() => {
            did_you_mean(name, kinds().map(|kind| kind.name))?
        }
        "state" if !states().any(|state| Some(state) == known) => did_you_mean(name, states())?,
        _ => return None,
    };
    Some(Diagnostic::warning(format!("there is no {field} `{name}`")).help(help))
}
