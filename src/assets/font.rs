//! Fonts: the built-in one, and a game's own. They measure text, so that it can be laid out with no window.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use ab_glyph::{Font as _, FontRef, FontVec, OutlineCurve, OutlinedGlyph, PxScaleFactor, VariableFont};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::picture::{DAMAGED, LastGood, Picture};
use crate::files::{Bytes, Diagnostic, FOREIGN_FONTS, Files, extension, has_extension};
use crate::physics::Rect;

/// Of the built-in font, in pixels.
pub const GLYPH_WIDTH: i32 = 6;
pub const LINE_HEIGHT: i32 = 10;

pub const FONTS: &str = "assets/fonts/";
/// The built-in font's last letter, which stands for any that a font lacks.
const BOX: char = '□';
const ARROWS: RangeInclusive<char> = '←'..='↓';
/// In pixels. Only a damaged font has a letter that is larger, or further from its place.
const LARGEST_GLYPH: f32 = 1024.0;
/// Of a pixel, for it to be drawn. At a half, a thin stroke between two pixels would vanish.
const LEAST_COVERAGE: f32 = 0.4;
/// Likewise, for the middle of a stroke that is much thinner than a pixel.
const LEAST_HAIRLINE: f32 = 0.1;
const REGULAR_WEIGHT: f32 = 400.0;

/// An entry of the setting `fonts`.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct FontSetting {
    file: String,
    /// Pixels to the em.
    size: Option<f32>,
    /// Of a grid's cell, in pixels.
    w: Option<u32>,
    h: Option<u32>,
    letters: Option<String>,
}

pub struct Font {
    /// Both in pixels.
    pub line_height: i32,
    space_width: i32,
    /// All of a grid's letters, or those of the `outlines` that have been asked for.
    glyphs: RefCell<FxHashMap<char, Glyph>>,
    /// With the pixels in one of their units.
    outlines: Option<(FontVec, f32)>,
}

#[derive(Clone, Default)]
pub struct Glyph {
    /// A picture and its part of that, unless it is blank.
    pub art: Option<(Rc<Picture>, Rect)>,
    /// Of that part's top left, from the pen at the top of the line.
    pub offset: (i32, i32),
    /// How far the pen then moves.
    pub advance: i32,
}

impl Font {
    pub fn built_in() -> Rc<Font> {
        thread_local! {
            static BUILT_IN: Rc<Font> = {
                let letters = (' '..='~').chain('\u{a0}'..='ÿ').chain(ARROWS).chain([BOX]).collect::<String>();
                let bytes = include_bytes!("font.png").as_slice().into();
                let font = Font::grid(&bytes, GLYPH_WIDTH as u32, LINE_HEIGHT as u32 - 1, Some(&letters));
                font.expect("this is always the same picture").into()
            };
        }
        BUILT_IN.with(Rc::clone)
    }

    /// The error is a clause, here and below.
    fn read(bytes: &Bytes, setting: &FontSetting) -> Result<Font, String> {
        let (_, foreign, advice) = FOREIGN_FONTS;
        if has_extension(&setting.file, foreign) {
            return Err(format!("a .{} file is not read; {advice}", extension(&setting.file)));
        }
        match (extension(&setting.file) == "png", setting.w.zip(setting.h), setting.size) {
            (true, Some((w, h)), _) => Font::grid(bytes, w, h, setting.letters.as_deref()),
            (true, ..) => Err("`fonts` must give the `w` and `h` of its cells".to_owned()),
            (false, _, Some(size @ 1.0..=256.0)) => Font::outlined(bytes, size),
            (false, ..) => Err("`fonts` must give it a `size` from 1 to 256".to_owned()),
        }
    }

    fn grid(bytes: &Bytes, w: u32, h: u32, letters: Option<&str>) -> Result<Font, String> {
        let picture = Rc::new(without_paper(Picture::png(bytes, None)?));
        let Picture { width, height, .. } = *picture;
        if !width.is_multiple_of(w) || !height.is_multiple_of(h) {
            return Err(format!("its {width} × {height} px do not divide into cells of {w} × {h}"));
        }
        let cells = picture.cells(w, h, 0, 0)?;
        let ascii: String = (' '..='~').take(cells.len()).collect();
        let letters: Vec<char> = letters.unwrap_or(&ascii).lines().flat_map(str::chars).collect();
        if letters.len() > cells.len() {
            return Err(format!("it has {} cells for {} letters", cells.len(), letters.len()));
        }
        let glyph = |cell| Glyph { art: Some((picture.clone(), cell)), offset: (0, 0), advance: w as i32 };
        let glyphs =
            letters.into_iter().zip(cells.into_iter().map(glyph)).filter(|(letter, _)| !letter.is_whitespace());
        let glyphs = RefCell::new(glyphs.collect());
        Ok(Font { line_height: h as i32 + 1, space_width: w as i32, glyphs, outlines: None })
    }

    fn outlined(bytes: &[u8], size: f32) -> Result<Font, String> {
        let mut face =
            FontVec::try_from_vec(bytes.to_vec()).map_err(|_| "it is damaged, or is not TrueType or OpenType")?;
        // Many variable fonts start at their thinnest.
        face.set_variation(b"wght", REGULAR_WEIGHT);
        let scale = size / face.units_per_em().filter(|_| has_all_tables(bytes)).ok_or(DAMAGED)?;
        let line_height =
            ((face.height_unscaled() + face.line_gap_unscaled()) * scale).round().clamp(1.0, LARGEST_GLYPH) as i32;
        let space_width = (size / 3.0) as i32;
        Ok(Font { line_height, space_width, glyphs: RefCell::default(), outlines: Some((face, scale)) })
    }

    fn own_glyph(&self, letter: char) -> Option<Glyph> {
        if let Some(known) = self.glyphs.borrow().get(&letter) {
            return Some(known.clone());
        }
        let traced = self.outlines.as_ref().and_then(|(face, scale)| trace(face, *scale, letter));
        let glyph = traced.or_else(|| self.borrowed_arrow(letter))?;
        self.glyphs.borrow_mut().insert(letter, glyph.clone());
        Some(glyph)
    }

    /// `control_name` gives arrows, which few fonts have.
    fn borrowed_arrow(&self, letter: char) -> Option<Glyph> {
        let offset = (0, (self.line_height - LINE_HEIGHT) / 2);
        ARROWS.contains(&letter).then(|| Glyph { offset, ..Font::built_in().glyph(letter) })
    }

    pub fn glyph(&self, letter: char) -> Glyph {
        match self.own_glyph(letter) {
            Some(glyph) => glyph,
            None if letter.is_whitespace() => Glyph { advance: self.space_width, ..Glyph::default() },
            None => Font::built_in().glyph(BOX),
        }
    }

    pub fn lacks(&self, letter: char) -> bool {
        !letter.is_whitespace() && self.own_glyph(letter).is_none()
    }

    /// Of the longest line, in pixels.
    pub fn width(&self, text: &str) -> i32 {
        let width = |line: &str| line.chars().map(|letter| self.glyph(letter).advance).fold(0, i32::saturating_add);
        text.lines().map(width).max().unwrap_or(0)
    }

    /// Breaks text into lines of at most that many pixels, at spaces where it can.
    pub fn wrap<'a>(&self, text: &'a str, width: i32) -> Vec<&'a str> {
        let first_past_the_edge = |line: &str| {
            let mut room = width;
            line.char_indices().find(|&(at, letter)| {
                room -= self.glyph(letter).advance;
                room < 0 && at > 0
            })
        };
        let mut lines = Vec::new();
        for mut rest in text.lines().map(str::trim_end) {
            while let Some((limit, next)) = first_past_the_edge(rest) {
                let last_space = rest[..limit].rfind(' ').filter(|&space| space > 0);
                let end = if next == ' ' { limit } else { last_space.unwrap_or(limit) };
                lines.push(rest[..end].trim_end());
                rest = rest[end..].trim_start();
            }
            lines.push(rest);
        }
        lines
    }
}

/// In a grid with no clear pixel, the colour of the bottom right corner is cleared.
fn without_paper(grid: Picture) -> Picture {
    Picture::new(grid.width, grid.height, move || {
        let pixels: &[[u8; 4]] = grid.rgba.as_chunks().0;
        let paper = pixels.last().filter(|_| pixels.iter().all(|&[.., alpha]| alpha == 255));
        Some(pixels.iter().flat_map(|pixel| if Some(pixel) == paper { [0; 4] } else { *pixel }).collect())
    })
}

/// For a pixel font, the least size at which all the corners of its letters are on whole pixels.
pub fn own_size(bytes: &[u8]) -> Option<u32> {
    const LARGEST: u32 = 64;
    /// In pixels. A font's units are whole numbers, so they are a little off.
    const TOLERANCE: f32 = 0.05;
    let face = FontRef::try_from_slice(bytes).ok()?;
    let em = face.units_per_em()?;
    let letters = ('0'..='9').chain('A'..='Z').chain('a'..='z').map(|letter| face.glyph_id(letter));
    let mut corners = Vec::new();
    for curve in letters.filter(|id| id.0 != 0).filter_map(|id| face.outline(id)).flat_map(|outline| outline.curves) {
        let OutlineCurve::Line(corner, _) = curve else { return None };
        corners.extend([corner.x / em, corner.y / em]);
    }
    let is_whole = |pixels: f32| (pixels - pixels.round()).abs() < TOLERANCE;
    (1..=LARGEST).find(|&size| !corners.is_empty() && corners.iter().all(|corner| is_whole(corner * size as f32)))
}

/// The parser passes over a table that is past the file's end, and so would take half a font for a blank one.
fn has_all_tables(bytes: &[u8]) -> bool {
    let number = |digits: &[u8]| digits.iter().fold(0, |number, &digit| number << 8 | u64::from(digit));
    let mut tables = bytes[12..].as_chunks::<16>().0.iter().take(number(&bytes[4..6]) as usize);
    tables.all(|table| number(&table[8..12]) + number(&table[12..]) <= bytes.len() as u64)
}

/// `None` if the font lacks that letter.
fn trace(face: &FontVec, scale: f32, letter: char) -> Option<Glyph> {
    let id = Some(face.glyph_id(letter)).filter(|id| id.0 != 0)?;
    let advance = (face.h_advance_unscaled(id) * scale).round() as i32;
    let Some(outline) = face.outline(id) else { return Some(Glyph { advance, ..Glyph::default() }) };
    let on_baseline = id.with_scale_and_position(1.0, (0.0, (face.ascent_unscaled() * scale).round()));
    let outline = OutlinedGlyph::new(on_baseline, outline, PxScaleFactor { horizontal: scale, vertical: scale });
    let bounds = outline.px_bounds();
    if bounds.width().max(bounds.height()) > LARGEST_GLYPH {
        return None;
    }
    let (width, height) = (bounds.width().max(1.0) as u32, bounds.height().max(1.0) as u32);
    let picture = Picture::new(width, height, move || Some(with_hard_edges(&outline, width, height)));
    let (source, offset) = (picture.whole(), (bounds.min.x as i32, bounds.min.y as i32));
    Some(Glyph { art: Some((picture.into(), source)), offset, advance })
}

fn with_hard_edges(outline: &OutlinedGlyph, width: u32, height: u32) -> Vec<u8> {
    // A blank border gives every pixel four neighbours.
    let stride = width as usize + 2;
    let index = |x: u32, y: u32| (y as usize + 1) * stride + x as usize + 1;
    let mut coverage = vec![0.0_f32; stride * (height as usize + 2)];
    outline.draw(|x, y, covered| coverage[index(x, y)] = covered);
    let is_hairline = |at: usize, across: usize, along: usize| {
        let (before, after) = (coverage[at - along], coverage[at + along]);
        // Such as where a round letter dips under the baseline.
        let is_a_bump = before.max(after) > LEAST_COVERAGE && before.min(after) < LEAST_HAIRLINE;
        coverage[at] > LEAST_HAIRLINE && coverage[at] >= coverage[at - across] + coverage[at + across] && !is_a_bump
    };
    let is_ink = |at: usize| coverage[at] > LEAST_COVERAGE || is_hairline(at, 1, stride) || is_hairline(at, stride, 1);
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| index(x, y)));
    pixels.flat_map(|at| [u8::from(is_ink(at)) * 255; 4]).collect()
}

/// A game's own fonts.
#[derive(Clone, Default)]
pub struct Fonts {
    by_name: BTreeMap<String, LastGood<FontSetting, Rc<Font>>>,
    /// The files that they are read from.
    pub paths: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Fonts {
    /// `previous` gives those that are unchanged or damaged.
    pub fn load(files: &Files, settings: &BTreeMap<String, FontSetting>, previous: &Fonts) -> Fonts {
        let mut fonts = Fonts::default();
        for (name, setting) in settings {
            let path = format!("{FONTS}{}", setting.file);
            let mut font = previous.by_name.get(name).cloned().unwrap_or_default();
            let read = |bytes: &Bytes| Font::read(bytes, setting).map(Rc::new);
            fonts.warnings.extend(font.update(&path, files.bytes(&path), setting, read));
            fonts.warnings.extend(distortion(files, &path, setting));
            fonts.by_name.insert(name.clone(), font);
            fonts.paths.push(path);
        }
        fonts
    }

    /// The built-in font stands in for one that was never good.
    pub fn get(&self, name: &str) -> Option<Rc<Font>> {
        Some(self.by_name.get(name)?.get().cloned().unwrap_or_else(Font::built_in))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

/// The warning for a pixel font whose pixels would come out uneven.
fn distortion(files: &Files, path: &str, setting: &FontSetting) -> Option<Diagnostic> {
    let (size, own) = (setting.size?, own_size(&files.bytes(path).ok()?)?);
    let warning = Diagnostic::warning(format!("{path} is a pixel font of size {own}, and is distorted at {size}"));
    (size % own as f32 != 0.0)
        .then(|| warning.in_file(path).help(format!("give it `size: {own}`, or a multiple of that")))
}

pub fn missing_letter(letter: char) -> Diagnostic {
    let help = "the built-in font has only Latin-1 and ←↑→↓; name another in scripts/game.rhai, as in \
                `const fonts = #{ talk: #{ file: \"talk.ttf\", size: 16 } };`, and draw with the option `font: \"talk\"`";
    Diagnostic::warning(format!("`{}` shows as a box: its font lacks it", letter.escape_debug())).help(help)
}
