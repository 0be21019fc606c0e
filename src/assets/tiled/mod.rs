//! Tiled maps. The `tiled` crate parses them (`prepare`, `parse`); `reader` makes a level of that.

mod entities;
mod layers;
mod outline;
mod parse;
mod prepare;
mod props;
mod reader;
mod terrain;
mod tile;
mod xml;

use ::tiled::{Layer, LayerType, Map, TileLayer};

use self::layers::Style;
use self::outline::{Outline, Point, extent, placer};
use self::prepare::{check_level_size, error_at};
use self::reader::Reader;
use self::tile::PlacedTile;
use super::Level;
use super::guard::unless_it_panics;
use super::inputs::Inputs;
use crate::files::{Diagnostic, Source};

pub enum Refusal {
    /// A sound map, of a sort that cannot be a level.
    Unsupported(Diagnostic),
    Broken(Diagnostic),
}

impl Refusal {
    pub fn into_diagnostic(self) -> Diagnostic {
        let (Refusal::Unsupported(error) | Refusal::Broken(error)) = self;
        error
    }
}

pub fn read_map(path: &str, kinds: &[&str], inputs: &mut Inputs) -> Result<Level, Refusal> {
    let source = inputs.source(path).map_err(Refusal::Broken)?;
    if let Some(map) = xml::tags(&source.text).next()
        && let Some(other @ ("isometric" | "staggered" | "hexagonal" | "oblique")) = map.get("orientation")
    {
        let error = error_at(&source, &map, format!("this map is {other}, and only orthogonal maps are supported"));
        let help = "in Tiled, choose Map > Map Properties, and set Orientation to Orthogonal";
        return Err(Refusal::Unsupported(error.help(help.to_owned())));
    }
    read_orthogonal(&source, kinds, inputs).map_err(Refusal::Broken)
}

fn read_orthogonal(source: &Source, kinds: &[&str], inputs: &mut Inputs) -> Result<Level, Diagnostic> {
    let map = parse::parse(source, inputs)?;
    let mut layers = layers::flatten(&map);
    let cell = (f64::from(map.tile_width), f64::from(map.tile_height));
    for (layer, _) in &layers {
        check_tiles(layer, cell).map_err(|message| locate(source, Place::Layer(layer.id()), message))?;
    }
    let mut size = (f64::from(map.width) * cell.0, f64::from(map.height) * cell.1);
    if let Some((low, high)) = content_of(&map, &layers, cell) {
        // By whole tiles, so that the grid stays where it was.
        let round_up = |(x, y): Point| ((x / cell.0).ceil().max(0.0) * cell.0, (y / cell.1).ceil().max(0.0) * cell.1);
        let shift = round_up((-low.0, -low.1));
        size = round_up((high.0 + shift.0, high.1 + shift.1));
        for (_, Style { offset, .. }) in &mut layers {
            *offset = (offset.0 + shift.0, offset.1 + shift.1);
        }
    }
    check_level_size(size.0, size.1).map_err(|message| locate(source, Place::Map, message))?;
    Reader::new(&map, source, kinds, inputs, (size.0 as i32, size.1 as i32)).read(&layers)
}

fn check_tiles(layer: &Layer, cell: Point) -> Result<(), String> {
    let Some(TileLayer::Finite(tiles)) = layer.as_tile_layer() else { return Ok(()) };
    let (columns, rows) = (tiles.width(), tiles.height());
    check_level_size(f64::from(columns) * cell.0, f64::from(rows) * cell.1)?;
    // The crate neither counts a layer's tiles nor tells how many it found.
    unless_it_panics(|| _ = tiles.get_tile_data(columns as i32 - 1, rows as i32 - 1))
        .ok_or_else(|| format!("this layer has fewer tiles than its size of {columns} × {rows}"))
}

/// The corners of all that an infinite map holds, which is what gives it a size.
fn content_of(map: &Map, layers: &[(Layer, Style)], cell: Point) -> Option<(Point, Point)> {
    let of_layer = |(layer, Style { offset, .. }): &(Layer, Style)| match layer.layer_type() {
        LayerType::Tiles(tiles) => extent(layers::tiles(&tiles).flat_map(|(column, row, _)| {
            let (left, top) = (offset.0 + f64::from(column) * cell.0, offset.1 + f64::from(row) * cell.1);
            [(left, top), (left + cell.0, top + cell.1)]
        })),
        LayerType::Objects(objects) => extent(objects.objects().flat_map(|object| {
            let points = PlacedTile::of_object(&object, *offset).map(|tile| tile.corners.to_vec());
            let points = points.or_else(|| Outline::of(&object, *offset).map(|outline| outline.points));
            points.unwrap_or_else(|| vec![placer(&object, *offset)((0.0, 0.0))])
        })),
        _ => None,
    };
    extent(layers.iter().filter(|_| map.infinite()).filter_map(of_layer).flat_map(<[Point; 2]>::from))
}

/// A part of a map, with its id.
#[derive(Clone, Copy)]
enum Place {
    Map,
    Layer(u32),
    Object(u32),
}

/// An error at the line where `place` starts, or in the file as a whole if it has no id.
fn locate(source: &Source, place: Place, message: impl Into<String>) -> Diagnostic {
    let found = xml::tags(&source.text).scan(false, |in_tileset, tag| {
        // A tile's collision shapes have ids of their own.
        *in_tileset = tag.name == "tileset" && tag.opens || *in_tileset && tag.name != "/tileset";
        Some(Some(tag).filter(|_| !*in_tileset))
    });
    let found = found.flatten().find(|tag| match (place, tag.name) {
        (Place::Map, "map") => true,
        (Place::Layer(id), "layer" | "objectgroup") | (Place::Object(id), "object") => {
            id != 0 && tag.number("id") == f64::from(id)
        }
        _ => false,
    });
    match found {
        Some(tag) => error_at(source, &tag, message),
        None => Diagnostic::error(message).in_file(&source.path),
    }
}
