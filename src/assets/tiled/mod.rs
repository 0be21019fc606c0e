//! Tiled maps. `element` or `json` makes a tree of a file, `parse` makes the `model` of that, and `builder` makes
//! a level of the model. This file runs them in turn, and tells a level from the other files of a Tiled project.

mod advice;
mod builder;
mod classes;
mod element;
mod json;
mod model;
mod parse;
mod roundings;
mod terrain;
mod tile;
mod written;

use std::collections::BTreeSet;

use self::builder::build_level;
use self::element::Element;
use self::model::{Contour, LayerContent, MapLayer, Point, TiledMap, extent, placer};
use self::parse::{is_json, parse_map, parse_tree};
use self::tile::PlacedTile;
pub use self::written::WrittenObject;
use crate::assets::context::{LevelContext, LevelFormat};
use crate::assets::level::{LEVEL_SIDE, Level};
use crate::files::{Diagnostic, Files, Source, extension, has_extension, resolve_path, stem};

/// Changes `format` if the file is undamaged, but cannot be a level.
pub fn read_map(source: &Source, context: &mut LevelContext, format: &mut LevelFormat) -> Result<Level, Diagnostic> {
    let mut refuse = |real_format, error| {
        *format = real_format;
        Err(error)
    };
    let has_key = |key| source.text.contains(&format!("\"{key}\""));
    // Of the maps' extensions, only this one is also used for other things.
    let is_plain_json = extension(&source.path) == "json";
    let root = match parse_tree(source, &mut Vec::new()) {
        Ok(root) if root.name == "map" => root,
        _ if extension(&source.path) == "ldtk" || has_key("defs") && has_key("jsonVersion") => {
            let help = "in LDtk's project settings, turn on the export of Tiled files and save. Leave the .tmx files where \
                        LDtk puts them, as they find their pictures from there, and keep the project in assets/levels";
            let error = Diagnostic::error("this is an LDtk project, which must be exported for Tiled");
            return refuse(LevelFormat::Ldtk, error.in_file(&source.path).help(help));
        }
        Ok(root) if is_plain_json => return refuse(LevelFormat::NotALevel, root.error("this is not a Tiled map")),
        Ok(root) => return Err(root.error("this is not a Tiled map")),
        Err(error) if is_plain_json && !has_key("layers") => return refuse(LevelFormat::NotALevel, error),
        Err(error) => return Err(error),
    };
    if let Some(other @ ("isometric" | "staggered" | "hexagonal" | "oblique")) = root.get("orientation") {
        let error = root.error(format!("this map is {other}, and only orthogonal maps are supported"));
        let help = "in Tiled, choose Map > Map Properties, and set Orientation to Orthogonal";
        return refuse(LevelFormat::Slanted, error.help(help));
    } else if has_layer(&root, "input") && has_layer(&root, "output") && is_named_by_rules(&source.path, context) {
        return refuse(LevelFormat::NotALevel, root.error("this map holds automapping rules, and is not a level"));
    }
    let mut map = parse_map(&root, context)?;
    let origin = if map.is_infinite { fit_to_content(&mut map, context) } else { (0, 0) };
    let (width, height) = map.size;
    root.check(&LEVEL_SIDE, width.max(height) as usize, &format!("this map is {width} × {height} px,"))?;
    drop(root);
    build_level(&map, origin, source, context)
}

/// The text of a map, tileset or template, with each path replaced by `new_path` of it, if that gives one.
/// `None` if that changes nothing.
pub fn replace_paths(source: &Source, mut new_path: impl FnMut(&str) -> Option<String>) -> Option<String> {
    let mut paths = Vec::new();
    parse_tree(source, &mut paths).ok()?;
    // Those that start with `:/` are built into Tiled.
    paths.retain(|(_, path)| !path.is_empty() && !path.starts_with(":/"));
    paths.sort_by_key(|(span, _)| span.start);
    let (mut text, mut copied) = (String::new(), 0);
    for (span, path) in paths {
        let Some(path) = new_path(&path) else { continue };
        let json = serde_json::Value::from(&*path).to_string();
        let escaped = if is_json(source) { json[1..json.len() - 1].into() } else { quick_xml::escape::escape(&path) };
        text.extend([&source.text[copied..span.start], &escaped]);
        copied = span.end;
    }
    (copied > 0).then(|| text + &source.text[copied..])
}

/// The paths in automapping's `rules.txt`, or in a list like it. `None` if it is no such list.
pub fn rules_listed_in(source: &Source) -> Option<Vec<&str>> {
    let is_path = |line: &&str| has_extension(line, "tmx tmj json txt");
    let is_filter = |line: &str| line.starts_with('[') && line.ends_with(']');
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    let lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_list = lines.clone().all(|line| is_path(&line) || is_filter(line) || is_comment(line))
        && (stem(&source.path) == "rules" || lines.clone().any(|line| is_path(&line)));
    is_list.then(|| lines.filter(|line| !is_comment(line)).filter(is_path).collect())
}

/// The paths that a game's lists of rules name, in lower case. A list is any among the assets, the `rules.txt` of the
/// game's folder, or one that those name.
pub fn find_rule_maps(files: &Files) -> BTreeSet<String> {
    let is_text = |path: &&str| extension(path) == "txt";
    let mut waiting = Vec::from_iter(files.under("assets/").chain(["rules.txt"]).filter(is_text).map(str::to_owned));
    let mut named = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        let Ok(list) = files.source(&path) else { continue };
        let paths = rules_listed_in(&list).into_iter().flatten().map(|written| resolve_path(&path, written));
        waiting.extend(paths.filter(|path| named.insert(path.to_lowercase()) && is_text(&path.as_str())));
    }
    named
}

/// A list may also reach a map by an absolute path, or from outside the game's folder.
fn is_named_by_rules(path: &str, context: &LevelContext) -> bool {
    let ending = format!("/{}", path.to_lowercase());
    context.vocabulary.rule_maps.iter().any(|named| format!("/{named}").ends_with(&ending))
}

/// Automapping knows the layers of a rule by names such as `input_Ground` and `output2_Ground`.
fn has_layer(group: &Element, start: &str) -> bool {
    let mut names = group.all("layer").chain(group.all("objectgroup")).filter_map(|layer| layer.get("name"));
    names.any(|name| name.trim().to_lowercase().starts_with(start) && name.contains('_'))
        || group.all("group").any(|inner| has_layer(inner, start))
}

/// Gives an infinite map the size of what it holds, and moves that until nothing is negative.
/// Returns how far.
fn fit_to_content(map: &mut TiledMap, context: &mut LevelContext) -> (i32, i32) {
    let cell = map.cell;
    let boxes = map.layers.iter().filter_map(|layer| extent_of(layer, cell, context));
    let Some((low, high)) = extent(boxes.flat_map(<[Point; 2]>::from)) else { return (0, 0) };
    // By whole tiles, so that the grid stays where it was.
    let round_up = |(x, y): Point| ((x / cell.0).ceil().max(0.0) * cell.0, (y / cell.1).ceil().max(0.0) * cell.1);
    let shift = round_up((-low.0, -low.1));
    let shifted = |(x, y): Point| (x + shift.0, y + shift.1);
    map.size = round_up(shifted(high));
    map.parallax_origin = shifted(map.parallax_origin);
    for layer in &mut map.layers {
        layer.style.offset = shifted(layer.style.offset);
    }
    (shift.0 as i32, shift.1 as i32)
}

fn extent_of(layer: &MapLayer, cell: Point, context: &mut LevelContext) -> Option<(Point, Point)> {
    let offset = layer.style.offset;
    match &layer.content {
        LayerContent::Tiles(cells) => extent(cells.iter().flat_map(|each| {
            let (left, top) = (offset.0 + f64::from(each.column) * cell.0, offset.1 + f64::from(each.row) * cell.1);
            [(left, top), (left + cell.0, top + cell.1)]
        })),
        LayerContent::Objects { objects, .. } => extent(objects.iter().flat_map(|object| {
            if let Some(tile) = PlacedTile::of_object(object, offset, context) {
                tile.corners.to_vec()
            } else if let Some(contour) = Contour::of(object, offset) {
                // A floor drawn as a line takes the row of pixels under that line.
                let is_terrain_line = !contour.closed && (layer.style.collides || layer.style.one_way);
                let floors = contour.points.array_windows().filter(|[a, b]| is_terrain_line && a.1 == b.1);
                floors.map(|&[(x, y), _]| (x, y + 1.0)).chain(contour.points.iter().copied()).collect()
            } else {
                vec![placer(object, offset)((0.0, 0.0))]
            }
        })),
        LayerContent::Image { .. } => None,
    }
}
