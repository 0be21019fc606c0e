//! Rewrites Rhai's run-time errors for a designer: the right file and line, plain words, and the fix.

use rhai::{EvalAltResult, Position};

use super::compiled::Script;
use super::language::MAX_CALL_DEPTH;
use super::names::unknown_variable;
use super::program::Program;
use crate::files::Diagnostic;
use crate::world::Handle;

pub fn advise(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).help(help.into())
}

/// For text, or else an array or a map.
pub fn too_large(is_text: bool) -> Diagnostic {
    let limit = if is_text {
        "text grew over the limit of 1 MiB"
    } else {
        "an array or map grew over the limit of 50,000 items"
    };
    advise(limit, "look for something that is added to without end")
}

/// Whether it comes from a hook that the code set off, and so has its place already.
pub fn is_placed(error: &EvalAltResult) -> bool {
    matches!(error.unwrap_inner(), EvalAltResult::ErrorRuntime(value, _) if value.read_lock::<Diagnostic>().is_some_and(|mistake| mistake.has_file()))
}

/// Places an error from code in `script` that starts at `start`. Being `over_budget` outranks what Rhai says.
pub fn run_error(
    program: &Program,
    script: &Script,
    start: Position,
    mut error: EvalAltResult,
    over_budget: Option<Diagnostic>,
) -> Diagnostic {
    let (mut inside, mut culprit, mut position) = (script, script, start);
    loop {
        if !error.position().is_none() {
            culprit = inside;
            position = error.position();
        }
        let EvalAltResult::ErrorInFunctionCall(name, .., inner, _) = error else { break };
        let mut scripts = [script].into_iter().chain(program.libraries.iter().map(|library| &**library));
        inside = scripts.find(|script| script.functions.iter().any(|function| function.name == name)).unwrap_or(inside);
        error = *inner;
    }
    let mistake = match (error, over_budget) {
        (error, _) if is_placed(&error) => return describe_failure(error),
        (_, Some(over_budget)) => over_budget,
        (EvalAltResult::ErrorVariableNotFound(name, _), _) => {
            let declared = culprit.constants().map(|(name, _)| name).chain(program.constants.names_in(&culprit.path));
            unknown_variable(&name, declared).note("a constant can use only those declared before it")
        }
        (error, _) => describe_failure(error),
    };
    culprit.locate(mistake, position)
}

fn describe_failure(mut error: EvalAltResult) -> Diagnostic {
    const MAYBE_NOTHING: &str =
        "`find`, `touching`, `ground` and `blocker` give `()` when there is none: test with `alive(e)` first";
    error.clear_position();
    match error {
        EvalAltResult::ErrorRuntime(value, _) => {
            value.try_cast_result().unwrap_or_else(|thrown| Diagnostic::error(format!("the script threw: {thrown}")))
        }
        EvalAltResult::ErrorStackOverflow(_) => advise(
            format!("functions call each other over the limit of {MAX_CALL_DEPTH} deep"),
            "look for endless recursion: a helper that leads back to itself",
        ),
        EvalAltResult::ErrorDataTooLarge(what, _) => too_large(what.contains("string")),
        EvalAltResult::ErrorTooManyVariables(_) => {
            advise("this is over the limit of 1,024 variables in scope", "keep them in an array or a map")
        }
        EvalAltResult::ErrorUnboundThis(_) => advise("there is no `this` here", "call a helper as `this.helper()`"),
        EvalAltResult::ErrorDotExpr(message, _) if message.contains("type '()'") => {
            advise(format!("`()` has no field `{}`", message.split('\'').nth(1).unwrap_or_default()), MAYBE_NOTHING)
        }
        EvalAltResult::ErrorDotExpr(ref message, _)
            if let [_, name, _, of_type, _] = message.split('\'').collect::<Vec<_>>()[..] =>
        {
            let is_length = ["length", "size", "count"].contains(&name);
            Diagnostic::error(format!("this {} has no field `{name}`", plain_types(of_type)))
                .help(is_length.then(|| "write `.len()`".to_owned()))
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
            advise(format!("these types don't work together: {}", plain_types(&signature)), help)
        }
        EvalAltResult::ErrorMismatchDataType(expected, found, _) => {
            let help = match (expected.as_str(), found.as_str()) {
                ("bool", _) => Some("a condition must be true or false: compare it, as in `n != 0`, or use `alive(e)`"),
                ("i64", "f64") => Some("use `to_int(n)`"),
                _ => None,
            };
            Diagnostic::error(plain_types(&format!("expected {expected}, but this is {found}")))
                .help(help.map(str::to_owned))
        }
        EvalAltResult::ErrorPropertyNotFound(name, _) => {
            advise(format!("this map has no key `{name}`"), format!("test with `\"{name}\" in map`"))
        }
        EvalAltResult::ErrorNonPureMethodCallOnConstant(..) | EvalAltResult::ErrorAssignmentToConstant(..) => {
            advise("a constant cannot be changed", "copy it into a field or a `let` first")
        }
        other => Diagnostic::error(plain_types(&other.to_string())),
    }
}

fn plain_types(text: &str) -> String {
    let text = text.replace(std::any::type_name::<Handle>(), "an entity");
    text.replace("&str | ImmutableString | String", "string").replace("i64", "whole number").replace("f64", "decimal")
}
