//! Reads files for one level, and notes what the level depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::picture::{LazyPicture, cannot_show, stand_in_warning};
use super::versions::{FileVersions, same_bytes};
use super::vocabulary::KindsSought;
use crate::files::{Bytes, Diagnostic, Files, Source};

/// A path, and the colour that is made transparent.
pub type PictureKey = (String, Option<[u8; 3]>);

/// What all of a game's levels have read.
#[derive(Clone, Debug, Default)]
pub struct SharedFiles {
    pub versions: FileVersions,
    /// The last good version of each picture.
    pub pictures: BTreeMap<PictureKey, (Bytes, Rc<LazyPicture>)>,
}

pub struct LevelFiles<'a> {
    files: &'a Files,
    shared: &'a mut SharedFiles,
    /// The pictures that have been asked for, each with its warning if that is yet to be given.
    checked: BTreeMap<PictureKey, Option<Diagnostic>>,
    /// Including those that were missing.
    pub paths: BTreeSet<String>,
    pub kinds: KindsSought,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> LevelFiles<'a> {
    pub fn new(files: &'a Files, shared: &'a mut SharedFiles) -> LevelFiles<'a> {
        let (checked, paths, kinds, warnings) = Default::default();
        LevelFiles { files, shared, checked, paths, kinds, warnings }
    }

    fn bytes(&mut self, path: &str) -> Result<Bytes, Diagnostic> {
        self.paths.insert(path.to_owned());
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
