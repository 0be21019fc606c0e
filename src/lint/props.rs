//! Checks the properties that levels give. A misspelt one would silently leave the default.

use rustc_hash::FxHashSet;

use crate::files::{Diagnostic, Files, did_you_mean, extension};
use crate::script::{Operand, Program};

const MOST_NAMES_A_LEVEL: usize = 200;

/// Only a name close to one that is read gets a warning: maps often hold properties for other tools.
pub fn misspelt_props(program: &Program, files: &Files) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (name, level) in program.levels.names().filter_map(|name| Some((name, program.levels.get(name).ok()?))) {
        let mut seen = FxHashSet::default();
        let given = level
            .placements
            .iter()
            .flat_map(|placement| placement.props.iter().map(|(prop, _)| (&placement.kind, prop)));
        for (kind, prop) in given.filter(|&pair| seen.insert(pair)).take(MOST_NAMES_A_LEVEL) {
            let is_read = props_read_by(program, kind).any(|read| read.eq_ignore_ascii_case(prop));
            if !is_read && let Some(help) = did_you_mean(prop, props_read_by(program, kind)) {
                let warning = Diagnostic::warning(format!("`{kind}` never reads the property `{prop}`")).help(help);
                warnings.push(place_in_level(warning, files, name, prop));
            }
        }
    }
    warnings
}

fn props_read_by<'a>(program: &'a Program, kind: &str) -> impl Iterator<Item = &'a str> {
    let scripts = program.libraries.iter().chain(program.kind_named(kind).map(|kind| &kind.script));
    let calls = scripts.flat_map(|script| script.outlines()).flat_map(|outline| &outline.calls);
    calls.filter(|call| call.name == "prop").filter_map(|call| match call.arguments.first()? {
        Operand::Text(name, _) => Some(name.as_str()),
        _ => None,
    })
}

fn place_in_level(warning: Diagnostic, files: &Files, level: &str, prop: &str) -> Diagnostic {
    let start = format!("assets/levels/{level}.");
    let path = files.under(&start).find(|path| ["txt", "tmx", "tmj", "json"].contains(&extension(path).as_str()));
    let Some(source) = path.and_then(|path| files.source(path).ok()) else { return warning };
    let spellings = [format!(" {prop}="), format!(" {prop} ="), format!("\"{prop}\"")];
    let column_in = |line: &str| {
        spellings.iter().find_map(|spelling| Some(line[..line.find(spelling.as_str())?].chars().count() + 2))
    };
    match (1..).zip(source.text.lines()).find_map(|(number, line)| Some((number, column_in(line)?))) {
        Some((line, column)) => warning.at(&source, line, column),
        None => warning.in_file(&source.path),
    }
}
