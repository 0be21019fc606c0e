//! All of a game's sprites, by name: single pictures, strips, sheets, numbered frames and Aseprite files.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;

use super::aseprite::read_aseprite;
use super::picture::{Frame, LastGood, Picture, Sprite};
use crate::files::{
    Bytes, Diagnostic, FileVersions, Files, did_you_mean, extension, find_named, has_extension, is_same_name,
};

const FOLDER: &str = "assets/sprites/";
const USUAL_FPS: f64 = 10.0;

/// An entry of the setting `sprite_sheets`.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    /// Of a cell, in pixels.
    w: u32,
    h: Option<u32>,
    fps: Option<f64>,
    #[serde(default)]
    tags: BTreeMap<String, SheetTag>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct SheetTag {
    from: usize,
    to: usize,
    fps: Option<f64>,
}

/// The sprites of one file, each with its name.
type Named = Vec<(String, Rc<Sprite>)>;

#[derive(Default)]
pub struct Sprites {
    by_name: BTreeMap<String, Rc<Sprite>>,
    by_path: BTreeMap<String, LastGood<Option<Sheet>, Named>>,
    sheets: BTreeMap<String, Sheet>,
    versions: FileVersions,
    pub warnings: Vec<Diagnostic>,
}

impl Sprites {
    /// Reads every sprite. `previous` gives those that are unchanged or damaged.
    pub fn load(files: &Files, sheets: &BTreeMap<String, Sheet>, previous: &Rc<Sprites>) -> Rc<Sprites> {
        let mut paths: Vec<&str> = files.under(FOLDER).filter(|path| has_extension(path, "png ase aseprite")).collect();
        let has_same_paths = previous.paths().eq(paths.iter().copied());
        if has_same_paths && previous.versions.changed_in(files).is_empty() && previous.sheets == *sheets {
            return previous.clone();
        }
        let mut sprites = Sprites { sheets: sheets.clone(), ..Sprites::default() };
        // A PNG beside an Aseprite file is its export, and takes the plain name without complaint.
        paths.sort_by_key(|path| is_png(path));
        let mut owners = BTreeMap::new();
        for &path in &paths {
            let name = name_of(path).0;
            if let Some(other) = owners.insert((name, is_png(path)), path) {
                let warning = Diagnostic::warning(format!("{path} hides {other}: both are the sprite `{name}`"));
                sprites.warnings.push(warning.in_file(path).help("rename or remove one of them"));
            }
            sprites.add_file(files, path, previous);
        }
        let pictures: Vec<&str> = owners.keys().filter(|(_, is_png)| *is_png).map(|(name, _)| *name).collect();
        for name in sheets.keys().filter(|name| !pictures.iter().any(|picture| is_same_name(name, picture))) {
            let warning =
                Diagnostic::warning(format!("`sprite_sheets` has `{name}`, but there is no {FOLDER}{name}.png"));
            sprites.warnings.push(warning.maybe_help(did_you_mean(name.trim_end_matches(".png"), &pictures)));
        }
        sprites.add_numbered(&pictures);
        Rc::new(sprites)
    }

    fn add_file(&mut self, files: &Files, path: &str, previous: &Sprites) {
        let (name, sheet) = (name_of(path).0, find_named(&self.sheets, name_of(path).0).cloned());
        let file =
            self.by_path.entry(path.to_owned()).or_insert(previous.by_path.get(path).cloned().unwrap_or_default());
        let read = |bytes: &Bytes| {
            if is_png(path) { read_png(path, bytes, sheet.as_ref()) } else { read_aseprite(name, bytes) }
        };
        self.warnings.extend(file.update(path, self.versions.read(files, path), &sheet, read));
        self.by_name.extend(file.get().into_iter().flatten().cloned());
        let placeholder = || Rc::new(Sprite { frames: vec![still(&Picture::placeholder())] });
        self.by_name.entry(name.to_owned()).or_insert_with(placeholder);
    }

    /// Gives meaning to names that no file has: `run` is `run_strip_6`, or else `run_1`, `run_2` and so on, or else the
    /// numbered pictures in the folder `run`.
    fn add_numbered(&mut self, pictures: &[&str]) {
        let (mut strips, mut namesakes, mut folders) = <(Vec<_>, BTreeMap<_, Vec<_>>, BTreeMap<_, Vec<_>>)>::default();
        for &name in pictures {
            let Some((start, number)) = split_number(name) else { continue };
            if let Some(start) = start.strip_suffix("_strip") {
                match strip(self.by_name[name].picture(), number) {
                    Ok(frames) => strips.push((start, frames)),
                    Err(cause) => {
                        let path = format!("{FOLDER}{name}.png");
                        self.warnings.push(Diagnostic::warning(format!("{path} is no strip: {cause}")).in_file(&path));
                    }
                }
                continue;
            }
            namesakes.entry(start).or_default().push((number, name));
            if let Some((folder, _)) = name.rsplit_once('/') {
                folders.entry(folder).or_default().push((number, name));
            }
        }
        for (name, mut members) in namesakes.into_iter().chain(folders) {
            members.sort_unstable();
            let frames = members.iter().flat_map(|(_, member)| self.by_name[*member].frames.clone());
            strips.push((name, frames.collect()));
        }
        for (name, frames) in strips.into_iter().filter(|(name, ..)| !name.is_empty() && !name.ends_with('/')) {
            self.by_name.entry(name.to_owned()).or_insert(Rc::new(Sprite { frames }));
        }
    }

    pub fn get(&self, name: &str) -> Option<&Rc<Sprite>> {
        find_named(&self.by_name, name)
    }

    /// In order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// The files that they are read from.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.versions.paths()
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

/// `walk_01`, `walk1` and `walk (1)` are all `walk` and 1.
fn split_number(name: &str) -> Option<(&str, u32)> {
    let name = name.trim_end_matches(')');
    let start = name.trim_end_matches(|last: char| last.is_ascii_digit());
    Some((start.trim_end_matches([' ', '_', '-', '.', '(']), name[start.len()..].parse().ok()?))
}

/// The error is a clause, here and below.
fn read_png(path: &str, bytes: &Bytes, sheet: Option<&Sheet>) -> Result<Named, String> {
    let ((name, count), picture) = (name_of(path), Rc::new(Picture::png(bytes, None)?));
    let Some(sheet) = sheet else {
        return Ok(vec![(name.to_owned(), Sprite { frames: strip(&picture, count)? }.into())]);
    };
    let cells = picture.cells(sheet.w, sheet.h.unwrap_or(picture.height))?;
    let all = SheetTag { from: 0, to: cells.len() - 1, fps: None };
    let tags = sheet.tags.iter().map(|(tag, range)| (format!("{name}/{tag}"), range));
    let mut sprites = Named::new();
    for (name, &SheetTag { from, to, fps }) in tags.chain([(name.to_owned(), &all)]) {
        let fps = fps.or(sheet.fps).unwrap_or(USUAL_FPS);
        if from > to || to > all.to {
            return Err(format!("`{name}` goes from {from} to {to}, but its cells go from 0 to {}", all.to));
        } else if fps <= 0.0 {
            return Err(format!("the `fps` of `{name}` must be above 0"));
        }
        let frames = cells[from..=to].iter().map(|&source| Frame { source, ticks: 60.0 / fps, ..still(&picture) });
        sprites.push((name, Sprite { frames: frames.collect() }.into()));
    }
    Ok(sprites)
}

fn strip(picture: &Rc<Picture>, count: u32) -> Result<Vec<Frame>, String> {
    if !picture.width.is_multiple_of(count) {
        return Err(format!("its width of {} px does not divide into {count} frames", picture.width));
    }
    let cells = picture.cells(picture.width / count, picture.height)?;
    Ok(cells.into_iter().map(|source| Frame { source, ..still(picture) }).collect())
}

fn still(picture: &Rc<Picture>) -> Frame {
    Frame { picture: picture.clone(), source: picture.whole(), ticks: 60.0 / USUAL_FPS, pivot: None }
}
