//! Rewrites Rhai's errors for a designer: the right file and line, plain words, and the fix.

use rhai::{Dynamic, EvalAltResult, LexError, ParseError, ParseErrorType, Position};

use super::compiled::Script;
use super::engine::{FORBIDDEN, MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, forbidden};
use super::{Function, Host, checks};
use crate::files::{Diagnostic, Source, name_character};
use crate::physics::Slot;

/// A mistake on its way out through Rhai.
#[derive(Clone)]
struct Mistake {
    diagnostic: Diagnostic,
}

pub fn to_script_error(diagnostic: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(Mistake { diagnostic }), Position::NONE).into()
}

fn advise(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).help(help.into())
}

pub fn syntax_error(source: &Source, error: &ParseError) -> Diagnostic {
    let last_line = source.text.lines().count();
    let (line, column) = (error.1.line().unwrap_or(last_line).min(last_line.max(1)), error.1.position().unwrap_or(1));
    let at = if error.1.line() == Some(line) { source.offset(line, column) } else { source.text.len() };
    let (before, after) = source.text.split_at(at);
    let mistake =
        habit_from_elsewhere(error.err_type(), before, after).unwrap_or_else(|| plain_words(error.err_type()));
    match error.err_type() {
        // Rhai points at the next statement; the designer needs the end of this one.
        ParseErrorType::MissingToken(token, _) if token == ";" && mistake.message().starts_with("expected") => {
            let code = (1..line)
                .zip(before.lines())
                .map(|(number, text)| (number, text.split("//").next().unwrap_or_default().trim_end()));
            let starts_line = before.rsplit('\n').next().is_some_and(|start| start.trim().is_empty());
            match code.filter(|(_, text)| starts_line && !text.is_empty()).last() {
                Some((line, text)) => mistake.at(source, line, text.chars().count() + 1),
                None => mistake.at(source, line, column),
            }
        }
        _ => mistake.at(source, line, column),
    }
}

/// Recognises, from the text on either side of the error, what another language or a word processor does.
fn habit_from_elsewhere(error: &ParseErrorType, before: &str, after: &str) -> Option<Diagnostic> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    let next_word = after.split(|character| !is_name(character)).next().unwrap_or_default();
    let line_so_far = before.rsplit('\n').next().unwrap_or_default().trim();
    let last_word = before.trim_end().rsplit(|character| !is_name(character)).next().unwrap_or_default();
    let digit_then = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
    if let Some((name, fix)) = after.chars().next().and_then(name_character) {
        return Some(advise(format!("{name} in the code"), fix));
    } else if digit_then(before)
        && after.strip_prefix(',').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
    {
        return Some(advise("a decimal comma", "use a point, as in `0.5`"));
    } else if let Some((name, advice)) = FORBIDDEN.iter().find(|(name, _)| *name == next_word) {
        return Some(forbidden(name, advice));
    } else if after.starts_with('|') {
        return Some(advise("scripts cannot use closures", "use a `for` loop, or pass the name of a function"));
    } else if after.starts_with("++") || after.starts_with("--") {
        return Some(advise(format!("Rhai has no `{}`", &after[..2]), format!("write `{}= 1`", &after[..1])));
    } else if after.starts_with('.') && after[1..].starts_with(|next: char| next.is_ascii_digit()) {
        return Some(advise("a number cannot start with a point", "write `0.5`, not `.5`"));
    } else if after.starts_with('#') && !after.starts_with("#{") {
        return Some(advise("unexpected `#`", "comments start with `//`, and a colour needs quotes: \"#ff8800\""));
    } else if after.starts_with("= ")
        && (line_so_far.contains("if ") || line_so_far.starts_with("while "))
        && !line_so_far.contains('{')
    {
        return Some(advise("`=` in a condition", "`=` assigns; to compare, write `==`"));
    }
    let (word, instead) = [next_word, last_word].into_iter().find_map(|word| {
        let instead = match word {
            "var" | "local" => "declare a variable with `let`",
            "function" | "def" | "func" => "declare a function with `fn`",
            "and" => "write `&&`",
            "or" => "write `||`",
            "not" => "write `!`",
            "then" | "end" => "put the body in braces: `if x { ... }`",
            "elif" | "elseif" => "write `else if`",
            "null" | "nil" => "nothing is written `()`",
            "import" => "helpers in scripts/lib are shared by every kind, with no import",
            "with" => "write `for other in find_all(\"kind\") { ... }`",
            _ => return None,
        };
        Some((word, instead))
    })?;
    let is_field =
        before.ends_with('.') && matches!(error, ParseErrorType::Reserved(_) | ParseErrorType::PropertyExpected);
    (!is_field).then(|| advise(format!("`{word}` is not part of the language here"), instead))
}

fn plain_words(error: &ParseErrorType) -> Diagnostic {
    match error {
        ParseErrorType::MissingToken(token, purpose) => {
            let help = match token.as_str() {
                ";" => Some("end each statement with `;`"),
                "}" => Some("a `{` above has no `}`"),
                "{" => Some("the bodies of `if`, `while` and `for` always need braces"),
                _ => None,
            };
            Diagnostic::error(format!("expected `{token}` {purpose}")).help(help.map(str::to_owned))
        }
        ParseErrorType::Reserved(word) => advise(format!("`{word}` is a reserved word"), "choose another name"),
        ParseErrorType::AssignmentToInvalidLHS(_) => {
            advise("this cannot be assigned to", "name it first: `let p = find(\"player\"); p.x = 9;`")
        }
        ParseErrorType::WrongFnDefinition => {
            advise("a function inside another", "the function above may lack its closing `}`")
        }
        ParseErrorType::ExprTooDeep => advise(
            format!("this code nests over the limit of {MAX_EXPRESSION_DEPTH} deep"),
            "move part of it into a variable or a helper",
        ),
        ParseErrorType::FnDuplicatedDefinition(name, _) => {
            advise(format!("`{name}` is defined twice"), "merge the two, or rename one")
        }
        ParseErrorType::BadInput(LexError::MalformedChar(_)) => {
            advise("single quotes hold one character", "put text in double quotes: \"text\"")
        }
        ParseErrorType::BadInput(LexError::UnterminatedString) => {
            advise("this string is never closed", "end it with a straight quote: \"")
        }
        other => Diagnostic::error(other.to_string()),
    }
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
        EvalAltResult::ErrorUnboundThis(_) => advise("there is no `this` here", "call a helper as `this.helper()`"),
        EvalAltResult::ErrorDotExpr(message, _) if message.contains("type '()'") => {
            advise(format!("`()` has no field `{}`", message.split('\'').nth(1).unwrap_or_default()), MAYBE_NOTHING)
        }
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
