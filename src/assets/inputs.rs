//! What a level is made from, noted as it is read so that it is only made again after a change.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::Picture;
use crate::files::{Bytes, Diagnostic, Files, Source};

/// A path, and the colour that is made transparent.
type PictureKey = (String, Option<[u8; 3]>);
/// Decoded pictures, with their files' bytes.
pub type Pictures = BTreeMap<PictureKey, (Bytes, Rc<Picture>)>;

pub fn same_bytes(a: &Bytes, b: &Bytes) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

/// The files that were asked for, including those that were missing.
#[derive(Debug, Default)]
pub struct Reads(BTreeMap<String, Option<Bytes>>);

impl Reads {
    pub fn unchanged_in(&self, files: &Files) -> bool {
        self.0.iter().all(|(path, then)| match (then, files.bytes(path)) {
            (Some(then), Ok(now)) => same_bytes(then, &now),
            (then, now) => then.is_none() && now.is_err(),
        })
    }
}

pub struct Inputs<'a> {
    files: &'a Files,
    /// The last good pictures of all levels.
    known: &'a Pictures,
    answers: BTreeMap<PictureKey, Option<Rc<Picture>>>,
    pub reads: Reads,
    pub pictures: Pictures,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Inputs<'a> {
    pub fn new(files: &'a Files, known: &'a Pictures) -> Inputs<'a> {
        let (answers, reads, pictures, warnings) = Default::default();
        Inputs { files, known, answers, reads, pictures, warnings }
    }

    fn bytes(&mut self, path: &str) -> Result<Bytes, Diagnostic> {
        let bytes = self.files.bytes(path);
        self.reads.0.insert(path.to_owned(), bytes.as_ref().ok().cloned());
        bytes
    }

    pub fn source(&mut self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::decode(path, &self.bytes(path)?))
    }

    /// The picture, else its last good version, else `None`. The last two come with one warning.
    pub fn picture(&mut self, path: &str, transparent: Option<[u8; 3]>) -> Option<Rc<Picture>> {
        let key = (path.to_owned(), transparent);
        if let Some(answer) = self.answers.get(&key) {
            return answer.clone();
        }
        let known = self.known.get(&key);
        let loaded = self.bytes(path).and_then(|bytes| match known {
            Some(known) if same_bytes(&known.0, &bytes) => Ok(known.clone()),
            _ => match Picture::decode_png(&bytes) {
                Ok(picture) => Ok((bytes, Rc::new(without_color(picture, transparent)))),
                Err(cause) => Err(cannot_show(path, &cause)),
            },
        });
        let loaded = loaded.map_err(|error| self.warnings.push(stand_in_warning(error, known.is_some())));
        let loaded = loaded.ok().or_else(|| known.cloned());
        let answer = loaded.as_ref().map(|(_, picture)| picture.clone());
        self.pictures.extend(loaded.map(|loaded| (key.clone(), loaded)));
        self.answers.insert(key, answer.clone());
        answer
    }
}

pub fn cannot_show(path: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot show {path}: {cause}")).in_file(path)
}

pub fn stand_in_warning(error: Diagnostic, has_last_good: bool) -> Diagnostic {
    error.into_warning().note(if has_last_good { "its last good version is shown" } else { "a placeholder is shown" })
}

fn without_color(mut picture: Picture, color: Option<[u8; 3]>) -> Picture {
    if let Some(color) = color {
        picture.rgba.chunks_exact_mut(4).filter(|pixel| pixel[..3] == color).for_each(|pixel| pixel.fill(0));
    }
    picture
}
