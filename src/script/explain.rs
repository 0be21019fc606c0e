//! Rewrites Rhai's run-time errors for a designer: the right file and line, plain words, and the fix.

use rhai::{Dynamic, EvalAltResult, Position};

use super::compiled::Script;
use super::engine::MAX_CALL_DEPTH;
use super::{Function, Host, checks};
use crate::files::Diagnostic;
use crate::physics::Slot;

/// A mistake on its way out through Rhai.
#[derive(Clone)]
struct Mistake {
    diagnostic: Diagnostic,
}

pub fn to_script_error(diagnostic: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(Mistake { diagnostic }), Position::NONE).into()
}

pub fn advise(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).help(help.into())
}

/// Places an error from code in `script` that starts at `start`, and says which entity ran it.
pub fn run_error(
    host: &Host,
    script: &Script,
    start: Position,
    hook: Option<(Slot, &Function)>,
    mut error: EvalAltResult,
) -> Diagnostic {
    let content = host.content();
    let mut inside = script;
    let mut place = (script, start);
    loop {
        if !error.position().is_none() {
            place = (inside, error.position());
        }
        let EvalAltResult::ErrorInFunctionCall(name, .., inner, _) = error else { break };
        let mut scripts = [script].into_iter().chain(content.libraries.iter().map(|library| &**library));
        inside = scripts.find(|script| script.functions.iter().any(|function| function.name == name)).unwrap_or(inside);
        error = *inner;
    }
    let mistake = match error {
        // It comes from a hook that this code set off, and has its place already.
        EvalAltResult::ErrorRuntime(ref value, _)
            if value.read_lock::<Mistake>().is_some_and(|mistake| mistake.diagnostic.has_file()) =>
        {
            return describe_failure(error);
        }
        _ if host.budget.is_exceeded() => host.budget.error(),
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            let declared = place.0.constant_names().chain(content.constants.names_in(&place.0.path));
            checks::unknown_variable(&name, declared).note("a constant can use only those declared before it")
        }
        other => describe_failure(other),
    };
    let mistake = place.0.locate(mistake, place.1);
    let Some((slot, function)) = hook else { return mistake };
    let world = host.world();
    let entity = world.entity(slot);
    let state = entity.state.map_or("with no state".to_owned(), |state| format!("in state \"{state}\""));
    mistake.note(format!("in {}() of {} #{}, {state}, on tick {}", function.name, entity.kind, entity.id, world.tick))
}

fn describe_failure(mut error: EvalAltResult) -> Diagnostic {
    const MAYBE_NOTHING: &str =
        "`find`, `touching`, `ground` and `blocker` give `()` when there is none: test with `alive(e)` first";
    error.clear_position();
    match error {
        EvalAltResult::ErrorRuntime(value, _) => match value.try_cast_result::<Mistake>() {
            Ok(mistake) => mistake.diagnostic,
            Err(thrown) if thrown.to_string() == "error in comparer for sorting" => advise(
                "the function given to `sort` contradicts itself",
                "it must always order the same two items the same way; to pick at random, use `choose`",
            ),
            Err(thrown) => Diagnostic::error(format!("the script threw: {thrown}")),
        },
        EvalAltResult::ErrorStackOverflow(_) => advise(
            format!("functions call each other over the limit of {MAX_CALL_DEPTH} deep"),
            "look for endless recursion: a helper that leads back to itself",
        ),
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            let limit = if what.contains("string") {
                "text grew over the limit of 1 MiB"
            } else {
                "an array or map grew over the limit of 50,000 items"
            };
            advise(limit, "look for something that is added to without end")
        }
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
    text.replace("&str | ImmutableString | String", "string").replace("i64", "whole number").replace("f64", "decimal")
}
