//! All of a game's sprites, by name: single pictures, strips, sheets, atlases, numbered frames and Aseprite files.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;

use super::aseprite::read_aseprite;
use super::atlas::{looks_like_atlas, read_atlas};
use super::numbering::{sequences, split_number};
use super::picture::{Frame, LastGood, Named, Picture, Sprite, USUAL_FPS};
use crate::files::{
    Bytes, Diagnostic, Files, Source, did_you_mean, extension, find_named, has_extension, is_same_name,
};

const FOLDER: &str = "assets/sprites/";

/// An entry of the setting `sprite_sheets`.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    /// Of a cell, in pixels.
    w: u32,
    h: Option<u32>,
    /// In pixels: round the cells, and between them.
    #[serde(default)]
    margin: u32,
    #[serde(default)]
    spacing: u32,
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

/// What says where a PNG's frames are.
#[derive(Clone, PartialEq)]
enum Layout {
    /// Its name, which may be a strip's.
    Name,
    Sheet(Sheet),
    Atlas(Source),
}

#[derive(Default)]
pub struct Sprites {
    by_name: BTreeMap<String, Rc<Sprite>>,
    by_path: BTreeMap<String, LastGood<Layout, Named>>,
    sheets: BTreeMap<String, Sheet>,
    /// By the name of the picture that each is for.
    atlases: BTreeMap<String, Source>,
    pub warnings: Vec<Diagnostic>,
}

impl Sprites {
    /// Reads every sprite. `previous` gives those that are damaged, or not among the paths that have `changed` since.
    pub fn load(
        files: &Files,
        changed: &[String],
        sheets: &BTreeMap<String, Sheet>,
        previous: &Rc<Sprites>,
    ) -> Rc<Sprites> {
        if previous.sheets == *sheets && !changed.iter().any(|path| path.starts_with(FOLDER)) {
            return previous.clone();
        }
        let mut sprites = Sprites { sheets: sheets.clone(), ..Sprites::default() };
        let paths = files.under(FOLDER).filter(|path| has_extension(path, "png ase aseprite json"));
        let (json_paths, mut paths): (Vec<&str>, Vec<&str>) = paths.partition(|path| extension(path) == "json");
        json_paths.into_iter().for_each(|path| sprites.note_atlas(files, path, previous));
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
        let has_picture = |name: &str| pictures.iter().any(|picture| is_same_name(name, picture));
        for name in sheets.keys().filter(|name| !has_picture(name)) {
            let warning =
                Diagnostic::warning(format!("`sprite_sheets` has `{name}`, but there is no {FOLDER}{name}.png"));
            sprites.warnings.push(warning.maybe_help(did_you_mean(name.trim_end_matches(".png"), &pictures)));
        }
        for (name, atlas) in sprites.atlases.iter().filter(|(name, _)| !has_picture(name)) {
            let warning = Diagnostic::warning(format!("this atlas is not used: there is no {FOLDER}{name}.png"));
            sprites.warnings.push(warning.in_file(&atlas.path).help("give it and its picture the same name"));
        }
        sprites.add_numbered(&pictures);
        Rc::new(sprites)
    }

    /// What was an atlas stays one, as a save may have left too little of it to tell by.
    fn note_atlas(&mut self, files: &Files, path: &str, previous: &Sprites) {
        let (name, Ok(source)) = (name_of(path).0, files.source(path)) else { return };
        if !is_strip(name) && (previous.atlases.contains_key(name) || looks_like_atlas(&source)) {
            self.atlases.insert(name.to_owned(), source);
        }
    }

    fn add_file(&mut self, files: &Files, path: &str, previous: &Sprites) {
        let (name, count) = name_of(path);
        let layout = match (find_named(&self.sheets, name), find_named(&self.atlases, name)) {
            _ if !is_png(path) => Layout::Name,
            (Some(sheet), _) => Layout::Sheet(sheet.clone()),
            (None, Some(atlas)) if count == 1 => Layout::Atlas(atlas.clone()),
            _ => Layout::Name,
        };
        let file =
            self.by_path.entry(path.to_owned()).or_insert(previous.by_path.get(path).cloned().unwrap_or_default());
        let read =
            |bytes: &Bytes| if is_png(path) { read_png(path, bytes, &layout) } else { read_aseprite(name, bytes) };
        self.warnings.extend(file.update(path, files.bytes(path), &layout, read));
        let mut named = file.get().cloned().unwrap_or_default();
        if matches!(layout, Layout::Atlas(_)) {
            // An Aseprite file's own tags have pivots, which the atlas that it exported lacks.
            named.retain(|(part, _)| part == name || !self.by_name.contains_key(part));
        }
        self.by_name.extend(named);
        let placeholder = || Rc::new(Sprite { frames: vec![Frame::still(&Picture::placeholder())] });
        self.by_name.entry(name.to_owned()).or_insert_with(placeholder);
    }

    /// Gives meaning to names that no file has: `run` is `run_strip_6`, or else a sequence of numbered pictures.
    fn add_numbered(&mut self, pictures: &[&str]) {
        let (strips, singles): (Vec<&str>, Vec<&str>) = pictures.iter().partition(|name| is_strip(name));
        let mut found = Vec::new();
        for name in strips {
            let Some((start, count)) = split_number(name) else { continue };
            match strip(self.by_name[name].picture(), count) {
                Ok(frames) => found.push((start.trim_end_matches("_strip"), frames)),
                Err(cause) => {
                    let path = format!("{FOLDER}{name}.png");
                    self.warnings.push(Diagnostic::warning(format!("{path} is no strip: {cause}")).in_file(&path));
                }
            }
        }
        for (name, members) in sequences(&singles) {
            let frames = members.into_iter().flat_map(|index| self.by_name[singles[index]].frames.clone());
            found.push((name, frames.collect()));
        }
        for (name, frames) in found {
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
        self.by_path.keys().chain(self.atlases.values().map(|atlas| &atlas.path)).map(String::as_str)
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

fn is_strip(name: &str) -> bool {
    split_number(name).is_some_and(|(start, _)| start.ends_with("_strip"))
}

/// The error is a clause, here and below.
fn read_png(path: &str, bytes: &Bytes, layout: &Layout) -> Result<Named, String> {
    let ((name, count), picture) = (name_of(path), Rc::new(Picture::png(bytes, None)?));
    match layout {
        Layout::Name => Ok(vec![(name.to_owned(), Sprite { frames: strip(&picture, count)? }.into())]),
        Layout::Sheet(sheet) => cut_sheet(name, sheet, &picture),
        Layout::Atlas(atlas) => {
            read_atlas(name, atlas, &picture).map_err(|cause| format!("its atlas {} {cause}", atlas.path))
        }
    }
}

fn cut_sheet(name: &str, sheet: &Sheet, picture: &Rc<Picture>) -> Result<Named, String> {
    let h = sheet.h.unwrap_or(picture.height.saturating_sub(sheet.margin.saturating_mul(2)));
    let cells = picture.cells(sheet.w, h, sheet.margin, sheet.spacing)?;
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
        let frames =
            cells[from..=to].iter().map(|&source| Frame { source, ticks: 60.0 / fps, ..Frame::still(picture) });
        sprites.push((name, Sprite { frames: frames.collect() }.into()));
    }
    Ok(sprites)
}

fn strip(picture: &Rc<Picture>, count: u32) -> Result<Vec<Frame>, String> {
    if !picture.width.is_multiple_of(count) {
        return Err(format!("its width of {} px does not divide into {count} frames", picture.width));
    }
    let cells = picture.cells(picture.width / count, picture.height, 0, 0)?;
    Ok(cells.into_iter().map(|source| Frame { source, ..Frame::still(picture) }).collect())
}
