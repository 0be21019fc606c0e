//! Other values for constants, as `--set` and the sliders give them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::literals::{is_whole_literal, span_of};
use crate::files::{Diagnostic, Source, did_you_mean, stem};
use crate::script::{Outcome, Program, Script, TUNING_FILE};

/// Values as script text. A key is `NAME` for the tuning file, and `FILE.NAME` for any script.
pub type Overrides = BTreeMap<String, String>;

/// The script and the constant that a key means. `FILE` is the end of a path, such as `walker` or `lib/motion`.
pub fn constant_named<'a>(program: &'a Program, key: &'a str) -> Outcome<(&'a Rc<Script>, &'a str)> {
    let Some((file, name)) = key.rsplit_once('.') else {
        let missing = || Diagnostic::error(format!("cannot set `{key}`: this game has no {TUNING_FILE}"));
        let advice = || owners_of(program, key).next().map(|script| format!("write `{}.{key}`", stem(&script.path)));
        let script = program.script(TUNING_FILE).ok_or_else(|| missing().help(advice()))?;
        return span_of(script, key).map(|_| (script, key)).map_err(|error| error.help(advice()));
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
            Err(Diagnostic::error(format!("there is no kind or library `{file}`")).help(help))
        }
    }
}

fn owners_of<'a>(program: &'a Program, name: &'a str) -> impl Iterator<Item = &'a Rc<Script>> {
    program.scripts.iter().filter(move |script| script.constants().any(|(other, _)| other == name))
}

/// The script's text with other values in it. Doing this in the text makes computed constants follow.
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
