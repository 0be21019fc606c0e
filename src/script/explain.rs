//! Rewrites Rhai's run-time errors for a designer: the right file and line, plain words, and the fix.

use std::any::type_name;
use std::ops::{Range, RangeInclusive};

use rhai::{Dynamic, EvalAltResult, ImmutableString, Position};

use super::compiled::Script;
use super::names::unknown_variable;
use super::program::Program;
use crate::files::{Diagnostic, Limit};
use crate::world::{Handle, too_large};

pub const CALL_DEPTH: Limit = Limit::new(64, "64 deep");
pub const VARIABLES: Limit = Limit::new(1024, "1,024 variables in scope");

pub fn advise(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).help(help.into())
}

/// Carries a mistake out through Rhai.
#[cold]
pub fn error_at(mistake: Diagnostic, position: Position) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(mistake), position).into()
}

/// Wraps a limit's error, as it leaves code in `file`, so that no `catch` takes it and it keeps its line. Rhai lets
/// those of its own limits be caught once they have passed through a function such as `map`.
#[cold]
pub fn past_every_catch(error: Box<EvalAltResult>, file: &str) -> Box<EvalAltResult> {
    let cause = error.unwrap_inner();
    let is_limit = cause.is_system_exception() || mistake_in(cause).is_some_and(|mistake| mistake.is_over_limit());
    if is_limit { EvalAltResult::ErrorSystem(file.to_owned(), error).into() } else { error }
}

/// Gives a `catch` one of the engine's mistakes as a map, like those of Rhai's own errors.
#[cold]
pub fn as_caught(mut error: Box<EvalAltResult>, file: &ImmutableString) -> Box<EvalAltResult> {
    let mut cause = &mut *error;
    while let EvalAltResult::ErrorInFunctionCall(.., inner, _) = cause {
        cause = inner;
    }
    // Here Rhai itself lets the name of a Rust type through.
    if let EvalAltResult::ErrorMismatchDataType(_, found, _) = cause
        && found.contains("::")
    {
        *found = plain_types(found);
    }
    let Some(mistake) = mistake_in(error.unwrap_inner()) else { return error };
    let position = error.position();
    let whole = |number: Option<usize>| Dynamic::from_int(number.unwrap_or(0) as i64);
    let entries = [
        ("error", "ErrorRuntime".into()),
        ("message", mistake.message().into()),
        ("source", file.into()),
        ("line", whole(position.line())),
        ("position", whole(position.position())),
    ];
    EvalAltResult::ErrorRuntime(Dynamic::from_map(entries.map(|(key, value)| (key.into(), value)).into()), position)
        .into()
}

fn mistake_in(error: &EvalAltResult) -> Option<Diagnostic> {
    if let EvalAltResult::ErrorRuntime(value, _) = error { value.clone().try_cast() } else { None }
}

/// The error that this one wraps.
fn inner(error: &EvalAltResult) -> Option<&EvalAltResult> {
    match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => Some(inner),
        EvalAltResult::ErrorSystem(_, inner) => inner.downcast_ref(),
        _ => None,
    }
}

/// The mistake of a hook that the code set off, which has its place already.
pub fn placed_mistake(error: &EvalAltResult) -> Option<Diagnostic> {
    inner(error).map_or_else(|| mistake_in(error).filter(Diagnostic::has_file), placed_mistake)
}

/// Places an error from code in `script` that starts at `start`. Being `over_budget` outranks what Rhai says.
pub fn run_error(
    program: &Program,
    script: &Script,
    start: Position,
    mut error: &EvalAltResult,
    over_budget: Option<Diagnostic>,
) -> Diagnostic {
    let (mut inside, mut culprit, mut position) = (script, script, start);
    loop {
        if !error.position().is_none() {
            culprit = inside;
            position = error.position();
        }
        let is_entered = |script: &&Script| match error {
            EvalAltResult::ErrorInFunctionCall(name, ..) => script.functions.iter().any(|other| other.name == name),
            EvalAltResult::ErrorSystem(file, _) => script.path == file,
            _ => false,
        };
        let mut scripts = [script].into_iter().chain(program.libraries.iter().map(|library| &**library));
        inside = scripts.find(is_entered).unwrap_or(inside);
        let Some(cause) = inner(error) else { break };
        error = cause;
    }
    let mistake = match (error, over_budget) {
        (_, Some(over_budget)) => over_budget,
        (EvalAltResult::ErrorVariableNotFound(name, _), _) => {
            let declared = culprit.constants().map(|(name, _)| name).chain(program.constants.names_in(&culprit.path));
            unknown_variable(name, declared).note("a constant can use only those declared before it")
        }
        (error, _) => describe_failure(error),
    };
    culprit.locate(mistake, position)
}

fn describe_failure(error: &EvalAltResult) -> Diagnostic {
    const MAYBE_NOTHING: &str =
        "`find`, `touching`, `ground` and `blocker` give `()` when there is none: test with `alive(e)` first";
    match error {
        _ if let Some(mistake) = mistake_in(error) => mistake,
        EvalAltResult::ErrorRuntime(thrown, _) => {
            // An error that was caught, and thrown again.
            let message = thrown.as_map_ref().ok().and_then(|map| map.get("message").map(Dynamic::to_string));
            Diagnostic::error(plain_types(&format!("the script threw: {}", message.unwrap_or(thrown.to_string()))))
        }
        EvalAltResult::ErrorStackOverflow(_) => CALL_DEPTH
            .error("functions call each other")
            .help("look for endless recursion: a helper that leads back to itself"),
        EvalAltResult::ErrorDataTooLarge(what, _) => too_large(what.contains("string")),
        EvalAltResult::ErrorTooManyVariables(_) => VARIABLES.error("this is").help("keep them in an array or a map"),
        EvalAltResult::ErrorUnboundThis(_) => advise("there is no `this` here", "call a helper as `this.helper()`"),
        EvalAltResult::ErrorDotExpr(message, _) if message.contains("type '()'") => {
            advise(format!("`()` has no field `{}`", message.split('\'').nth(1).unwrap_or_default()), MAYBE_NOTHING)
        }
        EvalAltResult::ErrorDotExpr(message, _)
            if let [_, name, _, of_type, _] = message.split('\'').collect::<Vec<_>>()[..] =>
        {
            let is_length = ["length", "size", "count"].contains(&name);
            Diagnostic::error(format!("this {} has no field `{name}`", plain_types(of_type)))
                .maybe_help(is_length.then_some("write `.len()`"))
        }
        EvalAltResult::ErrorArrayBounds(length, index, _) => advise(
            format!("there is no item {index} in an array of {length}"),
            "items count from 0, so the last is at `len() - 1`",
        ),
        EvalAltResult::ErrorFunctionNotFound(signature, _) => {
            let help = if signature.contains("()") {
                "one of the values is `()`, which means nothing was found or returned"
            } else if signature.starts_with("..") {
                "a range needs whole numbers: use `to_int(n)`"
            } else {
                "check the type of each value"
            };
            advise(format!("these types don't work together: {}", plain_types(signature)), help)
        }
        EvalAltResult::ErrorMismatchDataType(expected, found, _) => {
            let help = match (expected.as_str(), found.as_str()) {
                ("bool", _) => Some("a condition must be true or false: compare it, as in `n != 0`, or use `alive(e)`"),
                ("i64", "f64") => Some("use `to_int(n)`"),
                ("i64", range) if range.contains("ange") => {
                    Some("to take part of an array, write `list.extract(0..2)`")
                }
                _ => None,
            };
            Diagnostic::error(plain_types(&format!("expected {expected}, but this is {found}"))).maybe_help(help)
        }
        EvalAltResult::ErrorFor(_) => advise(
            "`for` can only go through an array, a range or text",
            "for a map, write `for key in map.keys()`; for a count, `for i in 0..count`",
        ),
        EvalAltResult::ErrorPropertyNotFound(name, _) => {
            advise(format!("this map has no key `{name}`"), format!("test with `\"{name}\" in map`"))
        }
        EvalAltResult::ErrorNonPureMethodCallOnConstant(..) | EvalAltResult::ErrorAssignmentToConstant(..) => {
            advise("a constant cannot be changed", "copy it into a field or a `let` first")
        }
        other => {
            let text = other.to_string();
            Diagnostic::error(plain_types(text.strip_suffix(&format!(" ({})", other.position())).unwrap_or(&text)))
        }
    }
}

/// Rust's names for a script's types, in words.
pub fn plain_types(text: &str) -> String {
    let names = [
        (type_name::<Handle>(), "an entity"),
        (type_name::<Range<i64>>(), "a range"),
        (type_name::<RangeInclusive<i64>>(), "a range"),
        ("&str | ImmutableString | String", "string"),
        ("i64", "whole number"),
        ("f64", "decimal"),
    ];
    names.iter().fold(text.to_owned(), |text, (name, words)| text.replace(name, words))
}

/// The start of a message about `wait`, or about a helper that waits.
pub fn what_waits(name: &str) -> String {
    if name == "wait" { "`wait`".to_owned() } else { format!("`{name}` waits, and so") }
}

/// `place` is such as "in step()".
pub fn misplaced_wait(name: &str, place: &str) -> Diagnostic {
    let help =
        "put it in a state: write `enter(\"busy\");` here, and move the lines that wait to `fn state_busy() { ... }`";
    Diagnostic::error(format!("{} cannot be used {place}", what_waits(name))).help(help)
}
