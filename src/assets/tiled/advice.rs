//! The warning for a map in which nothing collides. Other engines' names can mean anything, so it guesses none: it
//! lists what the map has, and says what each setting does.

use std::collections::BTreeSet;

use super::model::{LayerContent, MapLayer, ObjectShape};
use crate::files::{Diagnostic, listed};

const MOST_NAMES: usize = 20;

/// `None` if no layer has anything that could collide.
pub fn nothing_collides(layers: &[MapLayer], marks: &BTreeSet<String>) -> Option<Diagnostic> {
    let warning = Diagnostic::warning("nothing in this map collides");
    let help = "say what does in scripts/game.rhai. `const solid_layers = [\"name\"];` makes a wall of everything in a \
        layer, and `const solid_classes = [\"name\"];` only of the tiles and shapes with that class or true property. \
        `oneway_layers` and `oneway_classes` make one-ways likewise";
    if let Some(layer) = layers.iter().find(|layer| layer.style.collides && could_collide(layer)) {
        let help = format!("all that the layer {:?} holds is outside the map, or is an entity", layer.name);
        return Some(warning.help(help));
    }
    let layers = list(layers.iter().filter(|layer| could_collide(layer)).map(|layer| &layer.name))?;
    let marks = list(marks.iter()).unwrap_or("none".to_owned());
    let warning = warning.help(help).note(format!("its layers: {layers}"));
    Some(warning.note(format!("its classes and true properties: {marks}")))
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

/// Each as a script would write it: Rhai reads the escapes of JSON.
fn list<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    Some(listed(names.map(|name| serde_json::json!(name).to_string()), MOST_NAMES)).filter(|list| !list.is_empty())
}
