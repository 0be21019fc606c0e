//! Rewrites Rhai's syntax errors for a designer, who often has another language's habits.

use rhai::{LexError, ParseError, ParseErrorType};

use super::explain::advise;
use super::language::{EXPRESSION_DEPTH, FORBIDDEN, forbidden};
use crate::files::{Diagnostic, Source, name_character};

/// Other languages' operators, each with what to write instead.
const FOREIGN_OPERATORS: [(&str, &str); 8] = [
    ("===", "write `==`"),
    ("!==", "write `!=`"),
    ("~=", "write `!=`"),
    ("<>", "write `!=`"),
    (":=", "write `=`"),
    ("++", "write `+= 1`"),
    ("--", "write `-= 1`; comments start with `//`"),
    ("?", "write `if test { a } else { b }`"),
];

pub fn syntax_error(source: &Source, error: &ParseError) -> Diagnostic {
    if let Some(fault) = source.underlying_fault() {
        return fault;
    }
    let last_line = source.text.lines().count();
    let (line, column) = (error.1.line().unwrap_or(last_line).min(last_line.max(1)), error.1.position().unwrap_or(1));
    let at = if error.1.line() == Some(line) { source.offset(line, column) } else { source.text.len() };
    let (before, after) = source.text.split_at(at);
    if let Some(mistake) = habit_from_elsewhere(error.err_type(), before, after) {
        return mistake.at(source, line, column);
    } else if let Some(start) = unclosed_comment(before).filter(|_| after.trim().is_empty()) {
        return advise("this comment is never closed", "end it with `*/`").at_byte(source, start);
    }
    let mistake = plain_words(error.err_type());
    // Rhai points at what came instead; the designer needs the end of the line that lacks it.
    let ends_a_line = matches!(error.err_type(), ParseErrorType::MissingToken(token, _) if token != "}")
        && last_line_of(before).trim().is_empty();
    let code = (1..line)
        .zip(before.lines())
        .map(|(number, text)| (number, text.split("//").next().unwrap_or_default().trim_end()));
    match code.filter(|(_, text)| ends_a_line && !text.is_empty()).last() {
        Some((line, text)) => mistake.at(source, line, text.chars().count() + 1),
        None => mistake.at(source, line, column),
    }
}

fn last_line_of(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

fn unclosed_comment(text: &str) -> Option<usize> {
    let is_code = |line: &str| !line.contains("//") && line.matches('"').count().is_multiple_of(2);
    text.rfind("/*").filter(|&start| !text[start..].contains("*/") && is_code(last_line_of(&text[..start])))
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

/// Recognises, from the text on either side of the error, what another language or a word processor does.
fn habit_from_elsewhere(error: &ParseErrorType, before: &str, after: &str) -> Option<Diagnostic> {
    let next_word = after.split(|character| !is_name(character)).next().unwrap_or_default();
    let last_word = before.trim_end().rsplit(|character| !is_name(character)).next().unwrap_or_default();
    let (line_so_far, rest_of_line) = (last_line_of(before).trim(), after.lines().next().unwrap_or_default());
    let follows_digit = before.ends_with(|last: char| last.is_ascii_digit());
    let in_condition = (line_so_far.contains("if ") || line_so_far.contains("while ")) && !line_so_far.contains('{');
    let is_unclosed = matches!(error, ParseErrorType::BadInput(LexError::UnterminatedString));
    let odd_character =
        if is_unclosed { rest_of_line.chars().find(|next| "“”".contains(*next)) } else { after.chars().next() };
    // Rhai stops at an operator's first character or at its second.
    let is_here = |operator: &str| {
        after.starts_with(operator)
            || operator.len() > 1 && before.ends_with(&operator[..1]) && after.starts_with(&operator[1..])
    };
    let (message, help) = if is_here("::") || after.starts_with("global::") {
        ("scripts have no `::`", "write the name alone, without `global::`: functions see the constants as they are")
    } else if let Some((name, fix)) = odd_character.and_then(name_character) {
        return Some(advise(format!("{name} in the code"), fix));
    } else if let Some((name, advice)) = FORBIDDEN.iter().find(|(name, _)| *name == next_word) {
        return Some(forbidden(name, advice));
    } else if let Some((operator, instead)) = FOREIGN_OPERATORS.iter().find(|(operator, _)| is_here(operator)) {
        return Some(advise(format!("Rhai has no `{operator}`"), *instead));
    } else if follows_digit && after.strip_prefix(',').is_some_and(starts_with_digit) {
        ("a decimal comma", "use a point, as in `0.5`")
    } else if follows_digit && after.starts_with(char::is_alphabetic) {
        ("a number cannot end in letters", "write only the digits, as in `0.5`, and `*` to multiply")
    } else if after.strip_prefix('.').is_some_and(starts_with_digit) {
        ("a number cannot start with a point", "write `0.5`, not `.5`")
    } else if after.starts_with(|next: char| next.is_alphabetic() && !next.is_ascii()) {
        ("a name cannot hold this letter", "use a to z, digits and `_`; text and comments can hold any letter")
    } else if after.starts_with('|') {
        ("scripts cannot use closures", "use a `for` loop, or pass the name of a function")
    } else if after.starts_with('#') && !after.starts_with("#{") {
        ("unexpected `#`", "comments start with `//`, and a colour needs quotes: \"#ff8800\"")
    } else if in_condition && after.starts_with('=') && !after.starts_with("==") {
        ("`=` in a condition", "`=` assigns; to compare, write `==`")
    } else if line_so_far.starts_with("for") && line_so_far.contains('(') && !line_so_far.contains(" in ") {
        ("this is not how a `for` loop is written", "write `for i in 0..10 { ... }`")
    } else if after.starts_with(':') && line_so_far.replace("#{", "").contains('{') && line_so_far.contains('=') {
        ("unexpected `:`", "a map starts with `#{`, as in `#{ speed: 2 }`")
    } else if after.starts_with(':') && ["let ", "const ", "fn "].iter().any(|start| line_so_far.starts_with(start)) {
        ("unexpected `:`", "names have no declared type, and a body goes in braces")
    } else if next_word == "spawn" && last_word == "fn" {
        ("Rhai keeps the word `spawn`, so no function can have that name", "rename this function")
    } else if next_word == "else" {
        ("this `else` follows no `if`", "it goes straight after the `}` of an `if`, with no `;` between")
    } else {
        let is_field =
            before.ends_with('.') && matches!(error, ParseErrorType::Reserved(_) | ParseErrorType::PropertyExpected);
        // A word at the end of the line above is more likely a name that lacks its `;`.
        let last_word = if line_so_far.is_empty() && last_word != "end" { "" } else { last_word };
        return [next_word, last_word].into_iter().find_map(foreign_word).filter(|_| !is_field);
    };
    Some(advise(message, help))
}

fn foreign_word(word: &str) -> Option<Diagnostic> {
    let instead = match word {
        "var" | "local" | "int" | "float" | "bool" => "declare a variable with `let`",
        "function" | "def" | "func" | "void" => "declare a function with `fn`",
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
    Some(advise(format!("`{word}` is not part of the language here"), instead))
}

fn plain_words(error: &ParseErrorType) -> Diagnostic {
    match error {
        ParseErrorType::MissingToken(token, purpose) => {
            let help = match token.as_str() {
                ";" => Some("end each statement with `;`"),
                "}" => Some("a `{` above has no `}`"),
                "{" => Some("the bodies of `if`, `while` and `for` always need braces"),
                "," => Some("or a bracket before this is never closed"),
                _ => None,
            };
            Diagnostic::error(format!("expected `{token}` {purpose}")).maybe_help(help)
        }
        ParseErrorType::Reserved(word) => advise(format!("`{word}` is a reserved word"), "choose another name"),
        ParseErrorType::VariableExpected => advise(
            "expected the name of a variable",
            "words of the language, such as `switch`, `loop` and `in`, cannot be names",
        ),
        ParseErrorType::AssignmentToInvalidLHS(_) => {
            advise("this cannot be assigned to", "name it first: `let p = find(\"player\"); p.x = 9;`")
        }
        ParseErrorType::AssignmentToConstant(_) => {
            advise("a constant cannot be changed", "declare it with `let`, or keep it in a field")
        }
        ParseErrorType::WrongFnDefinition => {
            advise("a function inside another", "the function above may lack its closing `}`")
        }
        ParseErrorType::FnMissingParams(name) => {
            advise(format!("`{name}` has no brackets"), format!("write `fn {name}() {{ ... }}`"))
        }
        ParseErrorType::ExprTooDeep => {
            EXPRESSION_DEPTH.error("this code nests").help("move part of it into a variable or a helper")
        }
        ParseErrorType::FnDuplicatedDefinition(name, _) => {
            advise(format!("`{name}` is defined twice"), "merge the two, or rename one")
        }
        ParseErrorType::BadInput(LexError::UnexpectedInput(text)) if text == "}" => {
            advise("unexpected `}`", "there is one `}` too many, or the line before is unfinished")
        }
        ParseErrorType::BadInput(LexError::UnexpectedInput(text)) if text == "=" => {
            advise("unexpected `=`", "`=` assigns; to compare, write `==`")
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
