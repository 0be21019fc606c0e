//! The warning for a map in which nothing collides. Other engines' names can mean anything, so it guesses none: it
//! lists what the map has, and says what each setting does.

use std::collections::BTreeSet;

use super::model::{LayerContent, MapLayer, ObjectShape, Property};
use crate::files::Diagnostic;

const MOST_NAMES: usize = 20;

/// The classes and true properties of a map's tiles and shapes, as it spells them.
#[derive(Default)]
pub struct Marks(BTreeSet<String>);

impl Marks {
    pub fn add(&mut self, class: &str, properties: &[Property]) {
        let true_ones = properties.iter().filter(|property| property.is_true()).map(|property| property.name.as_str());
        self.0.extend(true_ones.chain([class]).filter(|mark| !mark.is_empty()).map(str::to_owned));
    }
}

/// `None` if no layer has anything that could collide.
pub fn nothing_collides(layers: &[MapLayer], marks: &Marks) -> Option<Diagnostic> {
    let warning = Diagnostic::warning("nothing in this map collides");
    let help = "say what does in scripts/game.rhai. `const solid_layers = [\"name\"];` makes a wall of everything in a \
        layer, and `const solid_classes = [\"name\"];` only of the tiles and shapes with that class or true property. \
        `oneway_layers` and `oneway_classes` make one-ways likewise";
    if let Some(layer) = layers.iter().find(|layer| layer.style.collides && could_collide(layer)) {
        let help = format!("all that the layer {:?} holds is outside the map, or is an entity", layer.name);
        return Some(warning.help(help));
    }
    let layers = list(layers.iter().filter(|layer| could_collide(layer)).map(|layer| &layer.name))?;
    let marks = list(marks.0.iter()).unwrap_or("none".to_owned());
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
fn list<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<String> {
    let shown: Vec<String> = names.by_ref().take(MOST_NAMES).map(|name| serde_json::json!(name).to_string()).collect();
    (!shown.is_empty()).then(|| shown.join(", ") + if names.next().is_some() { " and more" } else { "" })
}
