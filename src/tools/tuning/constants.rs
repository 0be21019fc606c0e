//! The constants of scripts: naming one, reading its literal, and writing another in its place.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{Content, constant_named, is_whole_literal, span_of};
use crate::files::{Diagnostic, Files, Source, splice_encoded, stem};
use crate::script::{Host, Outcome, Program, Script, TUNING_FILE, compile};
use crate::tools::live::reloader::Texts;
use crate::world::number_of;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConstantId {
    pub path: String,
    pub name: String,
}

/// Values as script text.
pub type Literals = BTreeMap<ConstantId, String>;

impl ConstantId {
    pub fn new(script: &Script, name: &str) -> ConstantId {
        ConstantId { path: script.path.to_string(), name: name.to_owned() }
    }

    /// The constant that `--set` means by `key`.
    pub fn from_key(program: &Program, key: &str) -> Outcome<ConstantId> {
        constant_named(program, key).map(|(script, name)| ConstantId::new(script, name))
    }

    /// The shortest name for it that `--set` takes.
    pub fn key(&self, program: &Program) -> String {
        let ConstantId { path, name } = self;
        if path.eq_ignore_ascii_case(TUNING_FILE) {
            return name.clone();
        }
        let short = format!("{}.{name}", stem(path));
        if ConstantId::from_key(program, &short).is_ok() {
            return short;
        }
        let without_extension = path.rsplit_once('.').map_or(path.as_str(), |(start, _)| start);
        format!("{}.{name}", without_extension.trim_start_matches("scripts/"))
    }

    /// Whether an override's key means this constant.
    pub fn has_key(&self, program: &Program, key: &str) -> bool {
        ConstantId::from_key(program, key).is_ok_and(|other| other == *self)
    }

    /// Its value in use, if that is a number.
    pub(super) fn number(&self, content: &Content) -> Option<f64> {
        number_of(&content.program.constants.get(&self.name, Some(&self.path))?.to_dynamic())
    }
}

/// As its file has it, whatever overrides it.
pub fn saved_literal<'a>(program: &'a Program, id: &ConstantId) -> Option<&'a str> {
    let script = program.script(&id.path)?;
    Some(&script.source.text[span_of(script, &id.name).ok()?])
}

/// The scripts that hold those constants, with their literals replaced and every other byte kept.
pub fn with_literals(host: &Host, files: &Files, literals: &Literals) -> Outcome<Texts> {
    let mut texts = Texts::new();
    for (ConstantId { path, name }, literal) in literals {
        let file = texts.remove(path).map_or_else(|| files.bytes(path), Ok)?;
        let script = compile(host, Source::decode(path, &file))?;
        let span = span_of(&script, name)?;
        // The tools replace only a number, and never an expression that the user has put in its place.
        if is_whole_literal(&script.source.text[span.clone()]).is_none() {
            return Err(Diagnostic::error(format!("`{name}` is no longer a plain number")));
        }
        texts.insert(path.clone(), splice_encoded(&file, vec![(span, literal.clone())]).into());
    }
    Ok(texts)
}

/// Rounded to that many significant digits.
pub(super) fn with_digits(value: f64, significant: usize) -> f64 {
    format!("{value:.*e}", significant - 1).parse().unwrap_or(value)
}

/// A number as a script writes it, without the stray digits that arithmetic leaves.
pub(super) fn literal_of(value: f64, is_whole: bool) -> String {
    if is_whole {
        return (value.round() as i64).to_string();
    }
    // Adding zero turns -0 into 0.
    let text = (with_digits(value, 14) + 0.0).to_string();
    if text.contains('.') { text } else { text + ".0" }
}

/// A plain literal, or what someone types for one: `0,25` too.
pub(super) fn number_in(text: &str) -> Option<f64> {
    text.trim().replace('_', "").replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A script, and the libraries whose helpers it calls, directly or through other helpers.
pub(super) fn with_its_libraries<'a>(script: &'a Script, program: &'a Program) -> Vec<&'a Script> {
    let mut scripts = vec![script];
    let mut seen: BTreeSet<&str> = script.functions.iter().map(|function| function.name.as_str()).collect();
    let mut waiting: Vec<_> = script.outlines().collect();
    while let Some(outline) = waiting.pop() {
        for call in outline.calls.iter().filter(|call| seen.insert(&call.name)) {
            for library in &program.libraries {
                for helper in library.functions.iter().filter(|helper| helper.name == call.name) {
                    waiting.push(&helper.outline);
                    scripts.push(library);
                }
            }
        }
    }
    scripts[1..].sort_by_key(|library| &library.path);
    scripts.dedup_by_key(|script| script.path.clone());
    scripts
}
