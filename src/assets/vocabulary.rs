//! What the names in a game's levels mean.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::files::did_you_mean;

/// The kinds that have scripts, and the settings of `game.rhai` that explain a map's own names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    pub kinds: Vec<String>,
    pub solid_layers: Vec<String>,
    pub oneway_layers: Vec<String>,
    /// A name that a map uses, and the kind that it stands for.
    pub kind_aliases: Vec<(String, String)>,
}

/// The form in which names are compared.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

/// A vocabulary, ready to be asked about names in any letter case.
pub struct Glossary<'a> {
    pub vocabulary: &'a Vocabulary,
    kinds: HashMap<String, Rc<str>>,
    aliases: HashMap<String, &'a str>,
}

impl<'a> Glossary<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Glossary<'a> {
        let kinds = vocabulary.kinds.iter().map(|kind| (folded(kind), kind.as_str().into())).collect();
        let aliases = vocabulary.kind_aliases.iter().map(|(name, kind)| (folded(name), kind.as_str())).collect();
        Glossary { vocabulary, kinds, aliases }
    }

    /// What `name` is an alias of, or else `name` itself.
    pub fn unaliased<'b>(&self, name: &'b str) -> &'b str
    where
        'a: 'b,
    {
        self.aliases.get(&folded(name)).copied().unwrap_or(name.trim())
    }

    pub fn kind(&self, name: &str) -> Option<Rc<str>> {
        self.kinds.get(&folded(name)).cloned()
    }

    pub fn is_solid_layer(&self, name: &str) -> bool {
        let name = folded(name);
        ["walls", "collision", "collisions"].contains(&name.as_str())
            || self.vocabulary.solid_layers.iter().any(|solid| folded(solid) == name)
    }

    pub fn is_oneway_layer(&self, name: &str) -> bool {
        self.vocabulary.oneway_layers.iter().any(|oneway| folded(oneway) == folded(name))
    }
}

/// The kinds that a level looked for. Adding or removing any other leaves the level as it is.
#[derive(Debug, Default)]
pub struct KindsSought {
    /// Folded, and found or not.
    pub names: BTreeSet<String>,
    /// Those that got a warning, whose "did you mean" changes with the kinds that are spelt alike.
    pub warned_of: Vec<String>,
}

impl KindsSought {
    pub fn is_affected_by(&self, changed_kinds: &[&String]) -> bool {
        changed_kinds.iter().any(|kind| self.names.contains(&folded(kind)))
            || self.warned_of.iter().any(|name| did_you_mean(name, changed_kinds).is_some())
    }
}
