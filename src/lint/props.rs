//! Checks the properties that levels give. A misspelt one would silently leave the default.

use rustc_hash::FxHashSet;

use crate::files::{Diagnostic, Files, did_you_mean};
use crate::script::Program;

const MOST_NAMES_A_LEVEL: usize = 200;

/// Only a name close to one that is read gets a warning: maps often hold properties for other tools.
pub fn misspelt_props(program: &Program, files: &Files) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for level in program.levels.names().filter_map(|name| program.levels.get(name).ok()) {
        let mut seen = FxHashSet::default();
        let given = level.placements.iter().zip(&level.locations).flat_map(|(placement, (_, places))| {
            placement.props.iter().zip(&**places).map(|((prop, _), place)| (&placement.kind, prop, place))
        });
        for (kind, prop, place) in given.filter(|&(kind, prop, _)| seen.insert((kind, prop))).take(MOST_NAMES_A_LEVEL) {
            if !props_read_by(program, kind).any(|read| read.eq_ignore_ascii_case(prop))
                && let Some(help) = did_you_mean(prop, props_read_by(program, kind))
                && let Some((path, line)) = place.line()
                && let Ok(source) = files.source(path)
            {
                let text = source.text.lines().nth(line - 1).unwrap_or_default();
                let column = text[..text.rfind(prop.as_str()).unwrap_or(0)].chars().count() + 1;
                let warning = Diagnostic::warning(format!("`{kind}` never reads the property `{prop}`"));
                warnings.push(warning.at(&source, line, column).help(help));
            }
        }
    }
    warnings
}

fn props_read_by<'a>(program: &'a Program, kind: &str) -> impl Iterator<Item = &'a str> {
    let scripts = program.libraries.iter().chain(program.kind_named(kind).map(|kind| &kind.script));
    let calls = scripts.flat_map(|script| script.outlines()).flat_map(|outline| &outline.calls);
    calls.filter(|call| call.name == "prop").filter_map(|call| Some(call.arguments.first()?.text()?.0))
}
