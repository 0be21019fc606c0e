//! What a level is read with: the game's names, and its files.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::picture::{LastGood, Picture};
use crate::files::{Bytes, Diagnostic, Files, Source, is_same_name};

pub const LEVELS: &str = "assets/levels/";

/// The kinds that have scripts, and the settings of `game.rhai` that explain a map's own names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    pub kinds: Vec<String>,
    /// The paths of the files in which Tiled keeps its custom classes.
    pub tiled_projects: Vec<String>,
    /// The paths that the lists of Tiled's automapping rules name, in lower case.
    pub rule_maps: BTreeSet<String>,
    pub solid_layers: Vec<String>,
    pub oneway_layers: Vec<String>,
    pub solid_classes: Vec<String>,
    pub oneway_classes: Vec<String>,
    /// For a name that a map uses, the kind that it stands for.
    pub kind_aliases: BTreeMap<String, String>,
    /// For a level that places no player: the foot of one, or `None` if it needs none.
    pub place_player: BTreeMap<String, Option<(f64, f64)>>,
}

impl Vocabulary {
    /// The kind of that name, in any letter case.
    pub(super) fn kind(&self, name: &str) -> Option<Rc<str>> {
        self.kinds.iter().rfind(|kind| is_same_word(name, kind)).map(|kind| kind.as_str().into())
    }

    /// The kind that a map's name is an alias of, or else that name.
    pub(super) fn unaliased<'a>(&'a self, name: &'a str) -> &'a str {
        self.kind_aliases.iter().rfind(|(alias, _)| is_same_word(name, alias)).map_or(name, |(_, kind)| kind)
    }
}

/// The names in a map and its tilesets that settings can refer to, as it spells them.
#[derive(Debug, Default)]
pub struct MapNames {
    /// With those of groups.
    pub layers: BTreeSet<String>,
    /// The classes and true properties of tiles and objects.
    pub marks: BTreeSet<String>,
    pub objects: BTreeSet<String>,
}

/// The names in a map match in any letter case.
pub fn is_same_word(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim(), b.trim());
    a.eq_ignore_ascii_case(b) || !a.is_ascii() && is_same_name(&a.to_lowercase(), &b.to_lowercase())
}

pub fn is_listed(name: &str, list: &[impl AsRef<str>]) -> bool {
    list.iter().any(|listed| is_same_word(name, listed.as_ref()))
}

/// The level that a file of the levels' folder holds.
pub fn level_name(path: &str) -> &str {
    let name = path.strip_prefix(LEVELS).unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(name, _)| name)
}

/// In order of precedence. A JSON map is often an export of another level, and LDtk's project the
/// source of them all, so neither hides a level or is reported as broken beside one that comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LevelFormat {
    TextOrXml,
    Json,
    Ldtk,
    /// Isometric, or the like.
    Slanted,
    /// Such as a tileset, which is only a mistake if it is asked for.
    NotALevel,
}

impl LevelFormat {
    pub fn is_level(self) -> bool {
        self < LevelFormat::Slanted
    }
}

/// A path, and the colour that is made transparent.
pub type PictureKey = (String, Option<[u8; 3]>);

/// The pictures that a game's levels share.
pub type Pictures = BTreeMap<PictureKey, LastGood<(), Rc<Picture>>>;

/// What one level is read with. It notes all that the level depends on.
pub struct LevelContext<'a> {
    pub vocabulary: &'a Vocabulary,
    files: &'a Files,
    pictures: &'a mut Pictures,
    /// The pictures that have been asked for, each with its warning if that is yet to be given.
    checked: BTreeMap<PictureKey, Option<Diagnostic>>,
    /// Of the files that it has read, or found missing.
    pub paths: BTreeSet<String>,
    pub names: MapNames,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> LevelContext<'a> {
    pub fn new(files: &'a Files, pictures: &'a mut Pictures, vocabulary: &'a Vocabulary) -> LevelContext<'a> {
        let (checked, paths, names, warnings) = Default::default();
        LevelContext { vocabulary, files, pictures, checked, paths, names, warnings }
    }

    fn bytes(&mut self, path: &str) -> Result<Bytes, Diagnostic> {
        self.paths.insert(path.to_owned());
        self.files.bytes(path)
    }

    pub fn source(&mut self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::decode(path, &self.bytes(path)?))
    }

    /// The picture, else its last good version, else `None`. The last two come with one warning.
    pub fn picture_to_draw(&mut self, key: &PictureKey) -> Option<Rc<Picture>> {
        let picture = self.picture_to_measure(key);
        self.warnings.extend(self.checked.get_mut(key).and_then(Option::take));
        picture
    }

    /// The same, with no warning.
    pub fn picture_to_measure(&mut self, key: &PictureKey) -> Option<Rc<Picture>> {
        if !self.checked.contains_key(key) {
            let (bytes, picture) = (self.bytes(&key.0), self.pictures.entry(key.clone()).or_default());
            let warning = picture.update(&key.0, bytes, &(), |bytes| Picture::png(bytes, key.1).map(Rc::new));
            self.checked.insert(key.clone(), warning);
        }
        self.pictures[key].get().cloned()
    }
}
