//! All of a game's sprites, by name: single pictures, strips and Aseprite files.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::aseprite::read_aseprite;
use super::picture::{Frame, LazyPicture, Sprite, cannot_show, stand_in_warning};
use crate::files::{Bytes, Diagnostic, FileVersions, Files, extension, same_bytes};
use crate::physics::Rect;

const FOLDER: &str = "assets/sprites/";
const STRIP_TICKS: f64 = 6.0;

#[derive(Clone, Debug, Default)]
pub struct Sprites {
    by_name: Rc<BTreeMap<String, Rc<Sprite>>>,
    by_path: Rc<BTreeMap<String, SpriteFile>>,
    warnings: Rc<[Diagnostic]>,
    versions: Rc<FileVersions>,
}

/// The last good version of one file.
#[derive(Clone, Debug)]
struct SpriteFile {
    bytes: Bytes,
    sprites: Rc<[(String, Rc<Sprite>)]>,
}

impl Sprites {
    /// Reads every sprite. `previous` gives those that are unchanged, damaged or gone.
    pub fn load(files: &Files, previous: &Sprites) -> Sprites {
        let mut paths: Vec<&str> =
            files.under(FOLDER).filter(|path| matches!(extension(path).as_str(), "png" | "ase" | "aseprite")).collect();
        if previous.versions.paths().eq(paths.iter().copied()) && previous.versions.changed_in(files).is_empty() {
            return previous.clone();
        }
        let mut versions = FileVersions::default();
        // A PNG beside an Aseprite file is its export, and takes the plain name without complaint.
        paths.sort_by_key(|path| is_png(path));
        let (mut by_name, mut by_path, mut warnings) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let mut owners = BTreeMap::new();
        for &path in &paths {
            let name = name_of(path).0;
            if let Some(other) = owners.insert((name, is_png(path)), path) {
                let warning = Diagnostic::warning(format!("{path} hides {other}: both are the sprite `{name}`"));
                warnings.push(warning.in_file(path).help("rename or remove one of them".to_owned()));
            }
            let old = previous.by_path.get(path);
            let file = versions.read(files, path).and_then(|bytes| match old {
                Some(old) if same_bytes(&old.bytes, &bytes) => Ok(old.clone()),
                _ => SpriteFile::read(path, bytes).map_err(|cause| cannot_show(path, &cause)),
            });
            let file = file.map_err(|error| warnings.push(stand_in_warning(error, old.is_some())));
            if let Some(file) = file.ok().or_else(|| old.cloned()) {
                by_name.extend(file.sprites.iter().cloned());
                by_path.insert(path.to_owned(), file);
            }
        }
        for (path, file) in previous.by_path.iter() {
            // One whose names have all passed to other files was renamed, and is not missed.
            let missed: Vec<_> = file.sprites.iter().filter(|(name, _)| !by_name.contains_key(name)).collect();
            if !by_path.contains_key(path) && !missed.is_empty() {
                by_name.extend(missed.into_iter().cloned());
                by_path.insert(path.clone(), file.clone());
                warnings.push(stand_in_warning(cannot_show(path, "it has gone missing"), true));
            }
        }
        for path in paths {
            let placeholder = || Rc::new(strip(LazyPicture::placeholder(), 1));
            by_name.entry(name_of(path).0.to_owned()).or_insert_with(placeholder);
        }
        Sprites {
            by_name: Rc::new(by_name),
            by_path: Rc::new(by_path),
            warnings: warnings.into(),
            versions: Rc::new(versions),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Rc<Sprite>> {
        self.by_name.get(name)
    }

    /// In order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// The files that they are read from.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.versions.paths()
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl SpriteFile {
    fn read(path: &str, bytes: Bytes) -> Result<SpriteFile, String> {
        let (name, count) = name_of(path);
        let sprites = if is_png(path) {
            let picture = LazyPicture::png(&bytes, None)?;
            if count == 0 || !picture.width.is_multiple_of(count) {
                return Err(format!("its width of {} px does not divide into {count} frames", picture.width));
            }
            vec![(name.to_owned(), strip(picture, count))]
        } else {
            read_aseprite(name, &bytes)?
        };
        Ok(SpriteFile { bytes, sprites: sprites.into_iter().map(|(name, sprite)| (name, Rc::new(sprite))).collect() })
    }
}

fn is_png(path: &str) -> bool {
    extension(path) == "png"
}

/// The sprite that a file holds, and how many frames its name promises.
fn name_of(path: &str) -> (&str, u32) {
    let name = path[FOLDER.len()..].rsplit_once('.').map_or("", |(name, _)| name);
    let strip = name.rsplit_once("_strip").and_then(|(name, count)| Some((name, count.parse().ok()?)));
    strip.filter(|_| is_png(path)).unwrap_or((name, 1))
}

fn strip(picture: LazyPicture, count: u32) -> Sprite {
    let (width, height) = ((picture.width / count) as i32, picture.height as i32);
    let frame = |index| Frame { source: Rect::sized(index * width, 0, width, height), ticks: STRIP_TICKS, pivot: None };
    Sprite { picture: Rc::new(picture), frames: (0..count as i32).map(frame).collect() }
}
