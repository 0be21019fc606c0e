//! Warnings about a map that opens but will not play as its author meant, each with what mends it.

use std::collections::BTreeSet;

use super::model::{LayerContent, MapLayer, ObjectShape};
use crate::assets::level::PLAYER;
use crate::assets::vocabulary::{Vocabulary, folded};
use crate::files::Diagnostic;

const MOST_NAMES: usize = 20;

/// `None` if no layer has anything that could collide.
pub fn nothing_collides(layers: &[MapLayer], vocabulary: &Vocabulary) -> Option<Diagnostic> {
    let mut filled: Vec<&MapLayer> = layers.iter().filter(|layer| could_collide(layer)).collect();
    let names: Vec<&str> = filled.iter().map(|layer| layer.name.as_str()).collect();
    filled.sort_by_key(|layer| !matches!(layer.content, LayerContent::Tiles(_)));
    let hints = ["colli", "solid", "wall", "terrain", "ground", "platform", "floor", "main", "world", "level"];
    let likeliest = likeliest(filled.iter().map(|layer| layer.name.as_str()).collect(), &hints)?;
    let warning = Diagnostic::warning("nothing in this map collides");
    if filled.iter().any(|layer| layer.name == likeliest && layer.style.collides) {
        let help = format!("all that the layer {} holds is outside the map, or is an entity", quoted(likeliest));
        return Some(warning.help(help));
    }
    let mut solid: Vec<String> = vocabulary.solid_layers.iter().map(|name| quoted(name)).collect();
    solid.push(quoted(likeliest));
    let line = format!("const solid_layers = [{}];", solid.join(", "));
    Some(
        warning.help(format!("name its solid layers in scripts/game.rhai, as in: {line}")).note(list("layers", &names)),
    )
}

/// `names` are those of the map's classes and objects that are no kind.
pub fn no_player(names: &[String], vocabulary: &Vocabulary) -> Diagnostic {
    let warning = Diagnostic::warning(format!("nothing in this map places a `{PLAYER}`"));
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let Some(likeliest) = likeliest(names.clone(), &[PLAYER, "hero", "start", "spawn"]) else {
        return warning
            .help(format!("in Tiled, add a point of the class `{PLAYER}`; a shape in a colliding layer is terrain"));
    };
    let kept = vocabulary.kind_aliases.iter().filter(|(name, _)| folded(name) != folded(likeliest));
    let mut aliases: Vec<String> = kept.map(|(name, kind)| format!("{}: {}", quoted(name), quoted(kind))).collect();
    aliases.push(format!("{}: {}", quoted(likeliest), quoted(PLAYER)));
    let line = format!("const kind_aliases = #{{ {} }};", aliases.join(", "));
    warning.help(format!("name its start in scripts/game.rhai, as in: {line}")).note(list("classes and names", &names))
}

/// `steps` are in the level's pixels, and are told in the map's own.
pub fn hairline_steps(steps: &BTreeSet<(i32, i32)>, origin: (i32, i32)) -> Option<Diagnostic> {
    let mut places = steps.iter().map(|(x, y)| format!("({}, {})", x - origin.0, y - origin.1));
    let warning =
        Diagnostic::warning(format!("a step or crack of 1 px at {} blocks the way along a floor", places.next()?))
            .help(
                "corners are rounded to whole pixels: give the shapes that meet there the same whole position"
                    .to_owned(),
            );
    let others: Vec<String> = places.take(MOST_NAMES).collect();
    Some(if others.is_empty() { warning } else { warning.note(format!("there are more at {}", others.join(", "))) })
}

fn could_collide(layer: &MapLayer) -> bool {
    match &layer.content {
        LayerContent::Tiles(cells) => !cells.is_empty(),
        LayerContent::Objects { objects, .. } => {
            objects.iter().any(|object| !matches!(object.shape, ObjectShape::Point | ObjectShape::Text))
        }
        LayerContent::Image { .. } => false,
    }
}

/// The name that holds the earliest of `hints`, or else the first.
fn likeliest<'a>(names: Vec<&'a str>, hints: &[&str]) -> Option<&'a str> {
    names.into_iter().min_by_key(|name| {
        // Otherwise these would pass for "ground".
        let name = folded(name).replace("background", "").replace("foreground", "");
        hints.iter().position(|hint| name.contains(hint)).unwrap_or(hints.len())
    })
}

fn list(what: &str, names: &[&str]) -> String {
    let shown: Vec<String> = names.iter().take(MOST_NAMES).map(|name| quoted(name)).collect();
    format!("its {what} are {}{}", shown.join(", "), if names.len() > MOST_NAMES { " and more" } else { "" })
}

/// As a script would write it.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
