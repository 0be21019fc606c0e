//! Readies a file for the `tiled` crate, which trusts every size that it is given and rejects a
//! few things that Tiled writes.

use super::xml::{Tag, tags};
use crate::files::{Diagnostic, Source};
use crate::physics::MAX_LEVEL_SIDE;

const DEEPEST: usize = 64;
/// Far enough for any map, and near enough that `f32` holds every whole pixel.
pub const FARTHEST: f64 = 1_000_000.0;
const MOST_CELLS: f64 = 20_000_000.0;
const MOST_TILESET_TILES: f64 = 500_000.0;
const MEASURES: [&str; 12] = [
    "x",
    "y",
    "width",
    "height",
    "offsetx",
    "offsety",
    "rotation",
    "opacity",
    "tilewidth",
    "tileheight",
    "margin",
    "spacing",
];

/// What a map and the files that it names have asked for so far.
#[derive(Default)]
pub struct Demands {
    infinite: bool,
    /// In pixels.
    cell: (f64, f64),
    cells: f64,
    tileset_tiles: f64,
}

pub fn error_at(source: &Source, tag: &Tag, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at_byte(source, tag.span.start + 1)
}

/// The text to parse. Every line keeps its number.
pub fn prepare(source: &Source, demands: &mut Demands) -> Result<String, Diagnostic> {
    let text = &source.text;
    let mut prepared = String::with_capacity(text.len());
    let (mut copied, mut depth) = (0, 0_usize);
    // Inside tile data in the XML encoding, which becomes CSV: what goes before the next tile.
    let mut separator = None;
    for tag in tags(text) {
        depth = (depth + usize::from(tag.opens)).saturating_sub(tag.name.starts_with('/').into());
        if depth > DEEPEST {
            return Err(error_at(source, &tag, format!("this nests over the limit of {DEEPEST} deep")));
        }
        demands.check(&tag).map_err(|message| error_at(source, &tag, message))?;
        let original = &text[tag.span.clone()];
        let with = |attribute: &str| original.replacen(tag.name, &format!("{} {attribute}", tag.name), 1);
        let replacement = match tag.name {
            "data" if tag.opens && tag.get("encoding").is_none() => {
                separator = Some("");
                with("encoding=\"csv\"")
            }
            "chunk" | "/data" => {
                separator = separator.and((tag.name == "chunk").then_some(""));
                continue;
            }
            "tile" | "/tile" if let Some(before) = separator => {
                let lines = "\n".repeat(original.matches('\n').count());
                separator = Some(",");
                if tag.name == "tile" { format!("{before}{}{lines}", tag.get("gid").unwrap_or("0")) } else { lines }
            }
            // Tiled leaves out the size of a picture that it could not open.
            "image" if tag.get("width").or(tag.get("height")).is_none() => with("width=\"0\" height=\"0\""),
            // A colour that is not set.
            "property" | "item" if tag.get("type") == Some("color") && tag.get("value") == Some("") => {
                original.replacen("type=\"color\"", "", 1)
            }
            // Tiled 1.9 wrote `class`, which the crate lets a template's empty `type` override.
            "object" if tag.get("type").is_none() && tag.get("class").is_some() => {
                original.replacen(" class=", " type=", 1)
            }
            _ => continue,
        };
        prepared.extend([&text[copied..tag.span.start], &replacement]);
        copied = tag.span.end;
    }
    Ok(prepared + &text[copied..])
}

impl Demands {
    fn check(&mut self, tag: &Tag) -> Result<(), String> {
        let is_wild = |number: &str| number.parse().is_ok_and(|number: f64| !(-FARTHEST..=FARTHEST).contains(&number));
        let (width, height) = (tag.number("width"), tag.number("height"));
        match tag.name {
            "map" => {
                self.infinite = tag.get("infinite") == Some("1");
                let (tile_width, tile_height) = (tag.number("tilewidth"), tag.number("tileheight"));
                self.cell = (tile_width, tile_height);
                if tile_width.min(tile_height) < 1.0 {
                    return Err("a map's tiles must be at least 1 px a side".to_owned());
                } else if !self.infinite {
                    check_level_size(width * tile_width, height * tile_height)?;
                }
            }
            "layer" if !self.infinite => self.cells += (width * height).abs(),
            "chunk" if (tag.number("x") * self.cell.0).abs().max((tag.number("y") * self.cell.1).abs()) > FARTHEST => {
                return Err("these tiles are over the limit of 1,000,000 px from the map's origin".to_owned());
            }
            // The crate stores chunks in squares of 16, however little of one is used.
            "chunk" => self.cells += width.max(16.0) * height.max(16.0),
            "tileset" => self.tileset_tiles += tag.number("tilecount").max(0.0),
            "image" if tag.get("source").is_none() => {
                return Err("a picture embedded in a map is not supported: keep it in a PNG file".to_owned());
            }
            _ => {}
        }
        for (name, value) in tag.attributes() {
            if MEASURES.contains(&name) && is_wild(value) || name == "points" && value.split([' ', ',']).any(is_wild) {
                return Err(format!("`{name}` is not a number within the limit of ±1,000,000"));
            }
        }
        if self.cells > MOST_CELLS {
            Err("this map's layers together are over the limit of 20,000,000 tiles".to_owned())
        } else if self.tileset_tiles > MOST_TILESET_TILES {
            Err("this map's tilesets together are over the limit of 500,000 tiles".to_owned())
        } else {
            Ok(())
        }
    }
}

pub fn check_level_size(width: f64, height: f64) -> Result<(), String> {
    if width.max(height) > MAX_LEVEL_SIDE.into() {
        return Err(format!("this map is {width} × {height} px, over the limit of 65,536 px a side"));
    }
    Ok(())
}
