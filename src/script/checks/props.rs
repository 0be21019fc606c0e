//! Checks the properties that levels give. A misspelt one would silently leave the default.

use rustc_hash::FxHashSet;

use crate::files::{Diagnostic, did_you_mean, extension};
use crate::script::Content;
use crate::script::outline::Operand;

const MOST_NAMES_A_LEVEL: usize = 200;

/// Only a name close to one that is read gets a warning: maps often hold properties for other tools.
pub fn misspelt_props(content: &Content) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (name, level) in content.levels.names().filter_map(|name| Some((name, content.levels.get(name).ok()?))) {
        let mut seen = FxHashSet::default();
        let given = level
            .placements
            .iter()
            .flat_map(|placement| placement.props.iter().map(|(prop, _)| (&placement.kind, prop)));
        for (kind, prop) in given.filter(|&pair| seen.insert(pair)).take(MOST_NAMES_A_LEVEL) {
            let is_read = props_read_by(content, kind).any(|read| read.eq_ignore_ascii_case(prop));
            if !is_read && let Some(help) = did_you_mean(prop, props_read_by(content, kind)) {
                let warning = Diagnostic::warning(format!("`{kind}` never reads the property `{prop}`")).help(help);
                warnings.push(place_in_level(warning, content, name, prop));
            }
        }
    }
    warnings
}

fn props_read_by<'a>(content: &'a Content, kind: &str) -> impl Iterator<Item = &'a str> {
    let scripts = content.libraries.iter().chain(content.kind_named(kind).map(|kind| &kind.script));
    let calls = scripts.flat_map(|script| script.outlines()).flat_map(|outline| &outline.calls);
    calls.filter(|call| call.name == "prop").filter_map(|call| match call.arguments.first()? {
        Operand::Text(name, _) => Some(name.as_str()),
        _ => None,
    })
}

fn place_in_level(warning: Diagnostic, content: &Content, level: &str, prop: &str) -> Diagnostic {
    let start = format!("assets/levels/{level}.");
    let path = content.files.under(&start).find(|path| ["txt", "tmx"].contains(&extension(path).as_str()));
    let Some(source) = path.and_then(|path| content.files.source(path).ok()) else { return warning };
    let spellings = [format!(" {prop}="), format!(" {prop} ="), format!("\"{prop}\"")];
    let column_in = |line: &str| {
        spellings.iter().find_map(|spelling| Some(line[..line.find(spelling.as_str())?].chars().count() + 2))
    };
    match (1..).zip(source.text.lines()).find_map(|(number, line)| Some((number, column_in(line)?))) {
        Some((line, column)) => warning.at(&source, line, column),
        None => warning.in_file(&source.path),
    }
}
