//! What a level is read with: the game's names, and its files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::picture::{LazyPicture, cannot_show, stand_in_warning};
use crate::files::{Bytes, Diagnostic, FileVersions, Files, Source, did_you_mean, same_bytes};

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
pub struct NameLookup<'a> {
    pub vocabulary: &'a Vocabulary,
    kinds: HashMap<String, Rc<str>>,
    aliases: HashMap<String, &'a str>,
}

impl<'a> NameLookup<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> NameLookup<'a> {
        let kinds = vocabulary.kinds.iter().map(|kind| (folded(kind), kind.as_str().into())).collect();
        let aliases = vocabulary.kind_aliases.iter().map(|(name, kind)| (folded(name), kind.as_str())).collect();
        NameLookup { vocabulary, kinds, aliases }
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

/// A path, and the colour that is made transparent.
pub type PictureKey = (String, Option<[u8; 3]>);

/// What all of a game's levels have read.
#[derive(Clone, Debug, Default)]
pub struct SharedFiles {
    pub versions: FileVersions,
    /// The last good version of each picture.
    pub pictures: BTreeMap<PictureKey, (Bytes, Rc<LazyPicture>)>,
}

/// What a level was made from. It is read again only when one of these changes.
#[derive(Debug, Default)]
pub struct LevelInputs {
    /// Including those that were missing.
    pub paths: BTreeSet<String>,
    /// The kinds that it looked for, folded, and found or not.
    pub kinds: BTreeSet<String>,
    /// Those that got a warning, whose "did you mean" changes with the kinds that are spelt alike.
    pub unknown_kinds: Vec<String>,
    /// For each map with layers named like automapping's, whether a list of rules named it.
    pub rule_maps: BTreeMap<String, bool>,
}

impl LevelInputs {
    pub fn depend_on_any(&self, kinds: &[&String]) -> bool {
        kinds.iter().any(|kind| self.kinds.contains(&folded(kind)))
            || self.unknown_kinds.iter().any(|name| did_you_mean(name, kinds).is_some())
    }
}

/// What one level is read with. It notes all that the level depends on.
pub struct LevelContext<'a> {
    pub lookup: &'a NameLookup<'a>,
    /// Whether a list of automapping rules names the map at a path.
    is_named_by_rules: &'a dyn Fn(&str) -> bool,
    files: &'a Files,
    shared: &'a mut SharedFiles,
    /// The pictures that have been asked for, each with its warning if that is yet to be given.
    checked: BTreeMap<PictureKey, Option<Diagnostic>>,
    pub inputs: LevelInputs,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> LevelContext<'a> {
    pub fn new(
        files: &'a Files,
        shared: &'a mut SharedFiles,
        lookup: &'a NameLookup<'a>,
        is_named_by_rules: &'a dyn Fn(&str) -> bool,
    ) -> LevelContext<'a> {
        let (checked, inputs, warnings) = Default::default();
        LevelContext { lookup, is_named_by_rules, files, shared, checked, inputs, warnings }
    }

    pub fn is_named_by_rules(&mut self, path: &str) -> bool {
        *self.inputs.rule_maps.entry(path.to_owned()).or_insert((self.is_named_by_rules)(path))
    }

    fn bytes(&mut self, path: &str) -> Result<Bytes, Diagnostic> {
        self.inputs.paths.insert(path.to_owned());
        self.shared.versions.read(self.files, path)
    }

    pub fn source(&mut self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::decode(path, &self.bytes(path)?))
    }

    /// The picture, else its last good version, else `None`. The last two come with one warning.
    pub fn picture_to_draw(&mut self, key: &PictureKey) -> Option<Rc<LazyPicture>> {
        let picture = self.picture_to_measure(key);
        self.warnings.extend(self.checked.get_mut(key).and_then(Option::take));
        picture
    }

    /// The same, with no warning.
    pub fn picture_to_measure(&mut self, key: &PictureKey) -> Option<Rc<LazyPicture>> {
        if !self.checked.contains_key(key) {
            let error = self.refresh(key).err();
            let has_last_good = self.shared.pictures.contains_key(key);
            self.checked.insert(key.clone(), error.map(|error| stand_in_warning(error, has_last_good)));
        }
        self.shared.pictures.get(key).map(|(_, picture)| picture.clone())
    }

    fn refresh(&mut self, key: &PictureKey) -> Result<(), Diagnostic> {
        let (path, transparent) = key;
        let bytes = self.bytes(path)?;
        if self.shared.pictures.get(key).is_none_or(|(known, _)| !same_bytes(known, &bytes)) {
            let picture = LazyPicture::png(&bytes, *transparent).map_err(|cause| cannot_show(path, &cause))?;
            self.shared.pictures.insert(key.clone(), (bytes, Rc::new(picture)));
        }
        Ok(())
    }
}
