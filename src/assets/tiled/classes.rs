//! The default values of custom classes, which Tiled keeps in its project and leaves out of a map.

use std::collections::BTreeMap;

use super::model::{Property, overridden, read_properties};
use super::parse::parse_tree;
use crate::assets::context::LevelContext;
use crate::assets::level::Prop;
use crate::files::Diagnostic;

/// Of classes as members of others. It ends a class that holds itself.
const DEEPEST: usize = 4;

/// Each one's members, by its name.
pub struct Classes(BTreeMap<String, Vec<Property>>);

impl Classes {
    pub fn read(context: &mut LevelContext) -> Result<Classes, Diagnostic> {
        let mut classes = BTreeMap::new();
        for path in &context.vocabulary.tiled_projects {
            let source = context.source(path)?;
            for class in parse_tree(&source, &mut Vec::new())?.all("class") {
                classes.insert(class.get("name").unwrap_or_default().to_owned(), read_properties(class, Vec::new()));
            }
        }
        Ok(Classes(classes))
    }

    /// The properties of something of that class, with the default of each member that they leave out.
    pub fn complete(&self, class: &str, given: Vec<Property>, depth: usize) -> Vec<Property> {
        let defaults = self.0.get(class).filter(|_| depth <= DEEPEST).into_iter().flatten().cloned();
        let mut properties = overridden(defaults.chain(given));
        for property in &mut properties {
            if let Prop::Map(members) = &mut property.value {
                let defaults = self.complete(&property.class, Vec::new(), depth + 1);
                fill_in(members, defaults.into_iter().map(|member| (member.name, member.value)));
            }
        }
        properties
    }
}

fn fill_in(members: &mut Vec<(String, Prop)>, defaults: impl IntoIterator<Item = (String, Prop)>) {
    for (name, default) in defaults {
        match (members.iter_mut().find(|(other, _)| *other == name), default) {
            (Some((_, Prop::Map(inner))), Prop::Map(defaults)) => fill_in(inner, defaults),
            (Some(_), _) => {}
            (None, default) => members.push((name, default)),
        }
    }
}
