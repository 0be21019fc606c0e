//! Tells a level from the other files of a Tiled project, and reads it.

use super::builder::build_level;
use super::contour::{Contour, extent, placer};
use super::element::{Element, error_at};
use super::model::{LayerContent, MapLayer, Point, TiledMap};
use super::parse::{parse_map, parse_tree};
use super::tile::PlacedTile;
use crate::assets::level::Level;
use crate::assets::level_files::LevelFiles;
use crate::assets::vocabulary::{Glossary, folded};
use crate::files::{Diagnostic, Source, extension, stem};
use crate::physics::MAX_LEVEL_SIDE;

pub enum MapRefusal {
    Broken(Diagnostic),
    /// An undamaged file that cannot be a level, such as a tileset.
    NotALevel(Diagnostic),
    Ldtk,
}

pub fn read_map(source: &Source, glossary: &Glossary, files: &mut LevelFiles) -> Result<Level, MapRefusal> {
    // Of the three extensions, only this one is also used for other things.
    let is_plain_json = extension(&source.path) == "json";
    let root = match parse_tree(source) {
        Ok(root) if root.name == "map" => root,
        _ if source.text.contains("\"defs\"") && source.text.contains("\"jsonVersion\"") => {
            return Err(MapRefusal::Ldtk);
        }
        Ok(root) if is_plain_json => return Err(MapRefusal::NotALevel(root.error("this is not a Tiled map"))),
        Ok(root) => return Err(MapRefusal::Broken(root.error("this is not a Tiled map"))),
        Err(error) if is_plain_json && !source.text.contains("\"layers\"") => return Err(MapRefusal::NotALevel(error)),
        Err(error) => return Err(MapRefusal::Broken(error)),
    };
    if let Some(other @ ("isometric" | "staggered" | "hexagonal" | "oblique")) = root.get("orientation") {
        let error = root.error(format!("this map is {other}, and only orthogonal maps are supported"));
        let help = "in Tiled, choose Map > Map Properties, and set Orientation to Orthogonal";
        return Err(MapRefusal::NotALevel(error.help(help.to_owned())));
    } else if is_rule_map(&root) {
        return Err(MapRefusal::NotALevel(root.error("this map holds automapping rules, and is not a level")));
    }
    let mut map = parse_map(&root, glossary, files).map_err(MapRefusal::Broken)?;
    drop(root);
    let origin = if map.is_infinite { fit_to_content(&mut map, files) } else { (0, 0) };
    let (width, height) = map.size;
    if width.max(height) > MAX_LEVEL_SIDE.into() {
        let message = format!("this map is {width} × {height} px, over the limit of 65,536 px a side");
        return Err(MapRefusal::Broken(error_at(source, map.start, message)));
    }
    build_level(&map, origin, source, glossary, files).map_err(MapRefusal::Broken)
}

pub fn ldtk_error(path: &str) -> Diagnostic {
    let help = "in LDtk's project settings, turn on the export of Tiled files and save; \
                then put the .tmx files from its `tiled` folder in assets/levels";
    Diagnostic::error("this is an LDtk project, which must be exported for Tiled").in_file(path).help(help.to_owned())
}

/// Whether it is automapping's `rules.txt` or a list like it: paths, filters and comments.
pub fn is_rules_list(source: &Source) -> bool {
    let is_path = |line: &str| matches!(extension(line).as_str(), "tmx" | "tmj" | "json" | "txt");
    let is_filter = |line: &str| line.starts_with('[') && line.ends_with(']');
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_named_so = stem(&source.path) == "rules";
    lines.clone().all(|line| is_path(line) || is_filter(line) || is_comment(line))
        && (is_named_so || lines.any(is_path))
}

/// Automapping knows the layers of a rule by names such as `input_Ground` and `output2_Ground`.
fn is_rule_map(map: &Element) -> bool {
    fn add_names(group: &Element, names: &mut Vec<String>) {
        let layers = group.all("layer").chain(group.all("objectgroup"));
        names.extend(layers.filter_map(|layer| layer.get("name")).map(folded));
        group.all("group").for_each(|inner| add_names(inner, names));
    }
    let mut names = Vec::new();
    add_names(map, &mut names);
    let has = |start: &str| names.iter().any(|name| name.starts_with(start) && name.contains('_'));
    has("input") && has("output")
}

/// Gives an infinite map the size of what it holds, and moves that until nothing is negative.
/// Returns how far.
fn fit_to_content(map: &mut TiledMap, files: &mut LevelFiles) -> (i32, i32) {
    let cell = map.cell;
    let boxes = map.layers.iter().filter_map(|layer| extent_of(layer, cell, files));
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

fn extent_of(layer: &MapLayer, cell: Point, files: &mut LevelFiles) -> Option<(Point, Point)> {
    let offset = layer.style.offset;
    match &layer.content {
        LayerContent::Tiles(cells) => extent(cells.iter().flat_map(|each| {
            let (left, top) = (offset.0 + f64::from(each.column) * cell.0, offset.1 + f64::from(each.row) * cell.1);
            [(left, top), (left + cell.0, top + cell.1)]
        })),
        LayerContent::Objects { objects, .. } => extent(objects.iter().flat_map(|object| {
            if let Some(tile) = PlacedTile::of_object(object, offset, files) {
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
