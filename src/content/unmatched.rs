//! Warnings of the names in the settings for maps that no level has. A misspelt one would silently do nothing.

use std::collections::BTreeSet;

use crate::assets::{Vocabulary, is_same_word};
use crate::files::{Diagnostic, did_you_mean};
use crate::script::{Program, SETTINGS_FILE};

const NO_LAYER: &str = "no map has such a layer";
const NO_MARK: &str = "no map has such a class or true property";

pub fn unmatched_names(vocabulary: &Vocabulary, program: &Program) -> Vec<Diagnostic> {
    let (Some(maps), Some(script)) = (program.levels.map_names(), program.script(SETTINGS_FILE)) else {
        return Vec::new();
    };
    let layers = BTreeSet::from_iter(maps.iter().flat_map(|map| &map.layers).map(String::as_str));
    let marks = BTreeSet::from_iter(maps.iter().flat_map(|map| &map.marks).map(String::as_str));
    let labels = &marks | &maps.iter().flat_map(|map| &map.objects).map(String::as_str).collect();
    let levels = BTreeSet::from_iter(program.levels.names());

    let mut warnings = Vec::new();
    for (setting, position) in script.constants() {
        let (given, known, lack): (Vec<&String>, _, _) = match setting {
            "solid_layers" => (vocabulary.solid_layers.iter().collect(), &layers, NO_LAYER),
            "oneway_layers" => (vocabulary.oneway_layers.iter().collect(), &layers, NO_LAYER),
            "solid_classes" => (vocabulary.solid_classes.iter().collect(), &marks, NO_MARK),
            "oneway_classes" => (vocabulary.oneway_classes.iter().collect(), &marks, NO_MARK),
            "kind_aliases" => (vocabulary.kind_aliases.keys().collect(), &labels, "no map has such a class or object"),
            "place_player" => (vocabulary.place_player.keys().collect(), &levels, "there is no such level"),
            _ => continue,
        };
        for name in given.into_iter().filter(|name| !known.iter().any(|known| is_same_word(name, known))) {
            let warning = Diagnostic::warning(format!("`{setting}` has `{name}`, but {lack}"));
            warnings.push(script.locate(warning.maybe_help(did_you_mean(name, known)), position));
        }
    }
    warnings
}
