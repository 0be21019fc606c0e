//! Other values for constants, as `--set` and the sliders give them. They are put into the script's text, so that
//! computed constants follow.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::files::{Diagnostic, Source, did_you_mean, stem};
use crate::script::{Outcome, Program, Script, TUNING_FILE};

/// Values as script text. A key is `NAME` for the tuning file, and `FILE.NAME` for any script.
pub type Overrides = BTreeMap<String, String>;

/// The script and the constant that a key means. `FILE` is the end of a path, such as `walker` or `lib/motion`.
pub fn constant_named<'a>(program: &'a Program, key: &'a str) -> Outcome<(&'a Rc<Script>, &'a str)> {
    let Some((file, name)) = key.rsplit_once('.') else {
        let missing = || Diagnostic::error(format!("cannot set `{key}`: this game has no {TUNING_FILE}"));
        let advice = || owners_of(program, key).next().map(|script| format!("write `{}.{key}`", stem(&script.path)));
        let script = program.script(TUNING_FILE).ok_or_else(|| missing().maybe_help(advice()))?;
        return span_of(script, key).map(|_| (script, key)).map_err(|error| error.maybe_help(advice()));
    };
    let ending = format!("/{}", file.strip_suffix(".rhai").unwrap_or(file));
    let is_meant = |script: &&Rc<Script>| script.path.rsplit_once('.').is_some_and(|(path, _)| path.ends_with(&ending));
    let mut owners = owners_of(program, name).filter(is_meant);
    match (owners.next(), owners.next(), program.scripts.iter().find(is_meant)) {
        (Some(first), Some(second), _) => {
            let error = Diagnostic::error(format!("both {} and {} have a constant `{name}`", first.path, second.path));
            Err(error.help(format!("give its folder too, as in `lib/{file}.{name}`")))
        }
        (Some(script), ..) | (.., Some(script)) => span_of(script, name).map(|_| (script, name)),
        _ => {
            let help = did_you_mean(file, program.scripts.iter().map(|script| stem(&script.path)));
            Err(Diagnostic::error(format!("there is no kind or library `{file}`")).maybe_help(help))
        }
    }
}

fn owners_of<'a>(program: &'a Program, name: &'a str) -> impl Iterator<Item = &'a Rc<Script>> {
    program.scripts.iter().filter(move |script| script.constants().any(|(other, _)| other == name))
}

/// The script's text with other values in it.
pub fn with_overrides(script: &Script, values: &BTreeMap<&str, &str>) -> Outcome<Source> {
    let spans: Outcome<Vec<_>> = values.iter().map(|(name, value)| Ok((span_of(script, name)?, value))).collect();
    let mut spans = spans?;
    spans.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut source = script.source.clone();
    for (span, value) in spans {
        let old = &script.source.text[span.clone()];
        // `grav=1` must not turn the divisions that use it into whole ones.
        let point =
            if is_whole_literal(old) == Some(false) && is_whole_literal(value) == Some(true) { ".0" } else { "" };
        let quote = if old.starts_with('"') && !value.starts_with('"') { "\"" } else { "" };
        let line_ends = "\n".repeat(old.matches('\n').count());
        source.text.replace_range(span, &format!("{quote}{value}{point}{quote}{line_ends}"));
    }
    Ok(source)
}

/// Where the value of each top-level constant is in the script's text.
pub fn value_spans(script: &Script) -> impl Iterator<Item = (&str, Range<usize>)> {
    script.constants().filter_map(|(name, position)| {
        let after_const = script.source.offset(position.line()?, position.position()?);
        let mut code = code_characters(&script.source.text, after_const)
            .skip_while(|(_, character)| *character != '=')
            .skip(1)
            .peekable();
        let start = code.peek()?.0;
        let mut depth = 0;
        let ends = code.take_while(|(_, character)| {
            depth += i32::from("([{".contains(*character)) - i32::from(")]}".contains(*character));
            *character != ';' || depth > 0
        });
        let (last, character) = ends.last()?;
        Some((name, start..last + character.len_utf8()))
    })
}

/// The characters from `at` on, without spaces, comments and the insides of quotes.
fn code_characters(text: &str, mut at: usize) -> impl Iterator<Item = (usize, char)> {
    let mut open_quote = None;
    std::iter::from_fn(move || {
        loop {
            let (rest, start) = (&text[at..], at);
            let character = rest.chars().next()?;
            at += character.len_utf8();
            match (open_quote, character) {
                (Some('"' | '\''), '\\') => at += text[at..].chars().next().map_or(0, char::len_utf8),
                (Some(quote), _) if quote != character => {}
                (_, '"' | '\'' | '`') => {
                    open_quote = open_quote.xor(Some(character));
                    return Some((start, character));
                }
                _ if rest.starts_with("//") => at = start + rest.find('\n').unwrap_or(rest.len()),
                _ if rest.starts_with("/*") => at = start + rest.find("*/").map_or(rest.len(), |end| end + 2),
                _ if character.is_whitespace() => {}
                _ => return Some((start, character)),
            }
        }
    })
}

/// Whether a literal is a whole number; `None` if it is not a plain number at all.
pub fn is_whole_literal(text: &str) -> Option<bool> {
    let digits = text.replace('_', "");
    let is_number = digits.parse::<f64>().is_ok()
        && text.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit());
    is_number.then(|| digits.parse::<i64>().is_ok())
}

pub fn span_of(script: &Script, name: &str) -> Outcome<Range<usize>> {
    value_spans(script).find(|(other, _)| *other == name).map(|(_, span)| span).ok_or_else(|| {
        let help = did_you_mean(name, value_spans(script).map(|(name, _)| name));
        Diagnostic::error(format!("{} has no constant `{name}`", script.path)).maybe_help(help)
    })
}
