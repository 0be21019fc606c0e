//! Makes the model of a map from its elements, and from the tilesets and templates that it names.

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use base64::Engine;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::{Element, FARTHEST, WrittenPaths, parse_xml};
use super::json::parse_json;
use super::model::{
    LayerContent, LayerStyle, MapCell, MapImage, MapLayer, MapObject, ObjectShape, Point, Property, TileDetails,
    TiledMap, Tileset, Tilesets, is_any_true, read_properties,
};
use crate::assets::context::{LevelContext, is_listed};
use crate::assets::picture::Picture;
use crate::files::{Diagnostic, Limit, Source, extension, resolve_path};

const DEEPEST_FILES: usize = 6;

/// The form is told by the text, as Tiled's extensions are only a custom.
pub fn is_json(source: &Source) -> bool {
    match source.text.trim_start().chars().next() {
        Some('<') => false,
        Some('{') => true,
        _ => matches!(extension(&source.path).as_str(), "json" | "tmj" | "tsj" | "tj"),
    }
}

pub fn parse_tree<'a>(source: &'a Source, paths: &mut WrittenPaths) -> Result<Element<'a>, Diagnostic> {
    let tree = if is_json(source) { parse_json(source, paths) } else { parse_xml(source, paths) };
    let mut root = tree.map_err(|error| source.underlying_fault().unwrap_or(error))?;
    root.number_lines(&Vec::from_iter(source.text.match_indices('\n').map(|(at, _)| at)));
    Ok(root)
}

pub fn parse_map(root: &Element, context: &mut LevelContext) -> Result<TiledMap, Diagnostic> {
    let (cell_width, cell_height) = root.pair("tilewidth", "tileheight", 0.0)?;
    let cell = (cell_width.trunc(), cell_height.trunc());
    if cell.0.min(cell.1) < 1.0 {
        return Err(root.error("a map's tiles must be at least 1 px a side"));
    }
    let (Some(columns), Some(rows)) = (root.natural("width")?, root.natural("height")?) else {
        return Err(root.error("this map does not give its `width` and `height`"));
    };
    let (tilesets, templates) = Default::default();
    let mut parser = MapParser { context, tilesets, templates, depth: 0, cells: 0 };
    let order = root.get("renderorder").unwrap_or_default();
    let mut map = TiledMap {
        size: (f64::from(columns) * cell.0, f64::from(rows) * cell.1),
        cell,
        is_infinite: root.flag("infinite").unwrap_or(false),
        backward: (order.starts_with("left"), order.ends_with("up")),
        background: root.color("backgroundcolor"),
        parallax_origin: root.pair("parallaxoriginx", "parallaxoriginy", 0.0)?,
        tilesets: parser.tilesets_of(root)?,
        layers: Vec::new(),
    };
    parser.add_layers(root, LayerStyle::PLAIN, &mut map)?;
    Ok(map)
}

struct MapParser<'a, 'b> {
    context: &'a mut LevelContext<'b>,
    /// These two are by path.
    tilesets: HashMap<String, Rc<Tileset>>,
    templates: HashMap<String, MapObject>,
    /// How many files are open, one inside another.
    depth: usize,
    cells: usize,
}

impl MapParser<'_, '_> {
    fn add_layers(&mut self, group: &Element, outer: LayerStyle, map: &mut TiledMap) -> Result<(), Diagnostic> {
        for layer in &group.children {
            let content = match layer.name {
                "layer" => LayerContent::Tiles(read_cells(layer, map, &mut self.cells)?),
                "objectgroup" => LayerContent::Objects {
                    objects: self.objects(layer, &map.tilesets)?,
                    in_file_order: layer.get("draworder") == Some("index"),
                },
                "imagelayer" => LayerContent::Image {
                    image: image_of(layer)?,
                    repeat: (layer.flag("repeatx").unwrap_or(false), layer.flag("repeaty").unwrap_or(false)),
                },
                "group" => {
                    let style = self.style(layer, outer)?;
                    self.add_layers(layer, style, map)?;
                    continue;
                }
                _ => continue,
            };
            let name = layer.get("name").unwrap_or_default().to_owned();
            map.layers.push(MapLayer { start: layer.span.start, name, style: self.style(layer, outer)?, content });
        }
        Ok(())
    }

    fn style(&mut self, layer: &Element, outer: LayerStyle) -> Result<LayerStyle, Diagnostic> {
        let is_old_image = layer.name == "imagelayer" && layer.get("offsetx").or(layer.get("offsety")).is_none();
        let offset = if is_old_image { layer.pair("x", "y", 0.0)? } else { layer.pair("offsetx", "offsety", 0.0)? };
        let parallax = layer.pair("parallaxx", "parallaxy", 1.0)?;
        let color = layer.color("tintcolor").unwrap_or([255; 4]);
        let mut tint = [0, 1, 2, 3].map(|channel| outer.tint[channel] * f32::from(color[channel]) / 255.0);
        tint[3] *= layer.number("opacity")?.unwrap_or(1.0) as f32;
        let name = layer.get("name").unwrap_or_default();
        self.context.names.layers.insert(name.to_owned());
        let (properties, vocabulary) = (read_properties(layer, Vec::new()), self.context.vocabulary);
        let is_solid =
            is_listed(name, &["walls", "collision", "collisions"]) || is_listed(name, &vocabulary.solid_layers);
        Ok(LayerStyle {
            offset: (outer.offset.0 + offset.0, outer.offset.1 + offset.1),
            parallax: (outer.parallax.0 * parallax.0, outer.parallax.1 * parallax.1),
            tint,
            visible: outer.visible && layer.flag("visible").unwrap_or(true),
            collides: outer.collides || is_solid || is_any_true(&properties, &["solid"]),
            one_way: outer.one_way
                || is_listed(name, &vocabulary.oneway_layers)
                || is_any_true(&properties, &["oneway"]),
        })
    }

    fn objects(&mut self, group: &Element, tilesets: &Tilesets) -> Result<Vec<MapObject>, Diagnostic> {
        group.all("object").map(|object| self.object(object, tilesets)).collect()
    }

    fn object(&mut self, element: &Element, tilesets: &Tilesets) -> Result<MapObject, Diagnostic> {
        let base = match element.get("template") {
            Some(path) => self.template(element, resolve_path(&element.source.path, path))?,
            None => MapObject { opacity: 1.0, visible: true, ..MapObject::default() },
        };
        let shape = shape_of(element)?.unwrap_or(base.shape);
        let size = match shape {
            ObjectShape::Point | ObjectShape::Polygon(_) | ObjectShape::Polyline(_) => (0.0, 0.0),
            _ => (element.number("width")?.unwrap_or(base.size.0), element.number("height")?.unwrap_or(base.size.1)),
        };
        let object = MapObject {
            start: element.span.start,
            line: element.line,
            id: element.natural("id")?.unwrap_or(0),
            name: element.get("name").filter(|name| !name.is_empty()).map_or(base.name, str::to_owned),
            class: element.class().filter(|class| !class.is_empty()).map_or(base.class, str::to_owned),
            position: element.pair("x", "y", 0.0)?,
            size,
            rotation: element.number("rotation")?.unwrap_or(base.rotation),
            opacity: element.number("opacity")?.unwrap_or(base.opacity),
            visible: element.flag("visible").unwrap_or(base.visible),
            shape,
            tile: element.natural("gid")?.and_then(|gid| tilesets.tile(gid)).or(base.tile),
            properties: read_properties(element, base.properties),
        };
        self.context.names.objects.insert(object.name.clone());
        self.note_marks(&object.class, &object.properties);
        Ok(object)
    }

    fn note_marks(&mut self, class: &str, properties: &[Property]) {
        let true_ones = properties.iter().filter(|property| property.is_true()).map(|property| property.name.as_str());
        let marks = true_ones.chain([class]).filter(|mark| !mark.is_empty());
        self.context.names.marks.extend(marks.map(str::to_owned));
    }

    fn template(&mut self, user: &Element, path: String) -> Result<MapObject, Diagnostic> {
        if !self.templates.contains_key(&path) {
            let template = self.in_file(user, &path, "template", |parser, root| {
                let tilesets = parser.tilesets_of(root)?;
                let object = root.child("object").ok_or_else(|| root.error("this template has no object"))?;
                parser.object(object, &tilesets)
            })?;
            self.templates.insert(path.clone(), template);
        }
        Ok(self.templates[&path].clone())
    }

    /// Reads the file that `user` names, whose root must be of that `sort`.
    fn in_file<T>(
        &mut self,
        user: &Element,
        path: &str,
        sort: &str,
        read: impl FnOnce(&mut Self, &Element) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.depth == DEEPEST_FILES {
            return Err(user.error(format!("{path} refers to itself, directly or through other files")));
        }
        let source = self.context.source(path).map_err(|error| user.error(error.message()))?;
        let root = parse_tree(&source, &mut Vec::new())?;
        if root.name != sort {
            return Err(user.error(format!("{path} is not a Tiled {sort}")));
        }
        self.depth += 1;
        let result = read(self, &root);
        self.depth -= 1;
        result
    }

    fn tilesets_of(&mut self, owner: &Element) -> Result<Tilesets, Diagnostic> {
        let mut tilesets = Tilesets::default();
        for element in owner.all("tileset") {
            let tileset = match element.get("source") {
                // Automapping's markers, which are built into Tiled.
                Some(path) if path.starts_with(":/") => {
                    Rc::new(Tileset { name: path.to_owned(), ..Tileset::default() })
                }
                Some(path) if element.children.is_empty() => {
                    self.tileset_file(element, resolve_path(&element.source.path, path))?
                }
                _ => Rc::new(self.tileset(element)?),
            };
            tilesets.0.insert(element.natural("firstgid")?.unwrap_or(1), tileset);
        }
        Ok(tilesets)
    }

    fn tileset_file(&mut self, user: &Element, path: String) -> Result<Rc<Tileset>, Diagnostic> {
        if !self.tilesets.contains_key(&path) {
            let tileset = self.in_file(user, &path, "tileset", Self::tileset)?;
            self.tilesets.insert(path.clone(), Rc::new(tileset));
        }
        Ok(self.tilesets[&path].clone())
    }

    fn tileset(&mut self, element: &Element) -> Result<Tileset, Diagnostic> {
        let (margin, spacing) = element.pair("margin", "spacing", 0.0)?;
        let mut tileset = Tileset {
            name: element.get("name").unwrap_or_default().to_owned(),
            tile_size: element.pair("tilewidth", "tileheight", 0.0)?,
            margin,
            spacing,
            columns: element.natural("columns")?.unwrap_or(0),
            offset: element.child("tileoffset").map_or(Ok((0.0, 0.0)), |offset| offset.pair("x", "y", 0.0))?,
            fills_cell: element.get("tilerendersize") == Some("grid"),
            keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
            anchor: anchor(element.get("objectalignment").unwrap_or_default()),
            sheet: image_of(element)?,
            tiles: HashMap::new(),
        };
        if tileset.sheet.is_some() && tileset.tile_size.0.min(tileset.tile_size.1) < 1.0 {
            return Err(element.error("a tileset's tiles must be at least 1 px a side"));
        }
        for tile in element.all("tile") {
            let id = tile.natural("id")?.ok_or_else(|| tile.error("this tile has no `id`"))?;
            self.add_details(tile, tileset.tiles.entry(id).or_default())?;
        }
        Ok(tileset)
    }

    /// Adds rather than replaces, as old JSON describes a tile in two places.
    fn add_details(&mut self, tile: &Element, details: &mut TileDetails) -> Result<(), Diagnostic> {
        if let Some(class) = tile.class() {
            details.class = class.to_owned();
        }
        // Before Tiled 1.1, a tile's properties could be on its group of shapes.
        for owner in tile.child("objectgroup").into_iter().chain([tile]) {
            details.properties = read_properties(owner, std::mem::take(&mut details.properties));
        }
        self.note_marks(&details.class, &details.properties);
        if let Some(image) = tile.child("image") {
            let whole = image.pair("width", "height", 0.0)?;
            details.image = image_of(tile)?;
            details.corner = tile.pair("x", "y", 0.0)?;
            details.size = (tile.number("width")?.unwrap_or(whole.0), tile.number("height")?.unwrap_or(whole.1));
            details.is_whole_image = details.corner == (0.0, 0.0) && details.size == whole;
        }
        if let Some(shapes) = tile.child("objectgroup") {
            details.shapes = self.objects(shapes, &Tilesets::default())?;
        }
        for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
            details.animation.push((frame.natural("tileid")?.unwrap_or(0), frame.natural("duration")?.unwrap_or(0)));
        }
        Ok(())
    }
}

fn shape_of(object: &Element) -> Result<Option<ObjectShape>, Diagnostic> {
    for child in &object.children {
        return Ok(Some(match child.name {
            "ellipse" => ObjectShape::Ellipse,
            "capsule" => ObjectShape::Capsule,
            "point" => ObjectShape::Point,
            "text" => ObjectShape::Text,
            "polygon" => ObjectShape::Polygon(points_of(child)?),
            "polyline" => ObjectShape::Polyline(points_of(child)?),
            _ => continue,
        }));
    }
    Ok(None)
}

fn points_of(shape: &Element) -> Result<Vec<Point>, Diagnostic> {
    let parse_point = |point: &str| {
        let (x, y) = point.split_once(',').unwrap_or_default();
        Ok((shape.parse_number("points", x)?, shape.parse_number("points", y)?))
    };
    shape.get("points").unwrap_or_default().split_whitespace().map(parse_point).collect()
}

fn image_of(owner: &Element) -> Result<Option<MapImage>, Diagnostic> {
    let Some(image) = owner.child("image") else { return Ok(None) };
    let transparent = image.color("trans").map(|[red, green, blue, _]| [red, green, blue]);
    if let Some(path) = image.get("source").filter(|path| !path.is_empty()) {
        return Ok(Some(MapImage::File((resolve_path(&image.source.path, path), transparent))));
    }
    let Some(data) = image.child("data") else { return Ok(None) };
    let bytes = decode_base64(&data.text).unwrap_or_default().into();
    match Picture::png(&bytes, transparent) {
        Ok(picture) => Ok(Some(MapImage::Embedded(Rc::new(picture)))),
        Err(cause) => Err(image.error(format!("cannot show this embedded picture: {cause}"))),
    }
}

fn anchor(alignment: &str) -> Point {
    match alignment {
        "topleft" => (0.0, 1.0),
        "top" => (0.5, 1.0),
        "topright" => (1.0, 1.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 0.0),
        "bottomright" => (1.0, 0.0),
        _ => (0.0, 0.0),
    }
}

const TILES: Limit = Limit::new(20_000_000, "20,000,000 tiles");
const REACH: Limit = Limit::new(2 * FARTHEST as usize, "2,000,000 px from the map's origin");
/// A layer that was shrunk by hand may hold this many tiles more than its size.
const MOST_SPARE_TILES: usize = 65_536;

/// The layer's tiles, in reading order. `cells_so_far` counts those of all layers, empty or not.
fn read_cells(layer: &Element, map: &TiledMap, cells_so_far: &mut usize) -> Result<Vec<MapCell>, Diagnostic> {
    let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
    // The element that gives an area, and the text of its tiles.
    let mut areas: Vec<(&Element, &str)> = data.all("chunk").map(|chunk| (chunk, chunk.text.trim())).collect();
    if areas.is_empty() && !data.text.trim().is_empty() {
        areas.push((layer, data.text.trim()));
    }
    let mut cells = Vec::new();
    for &(area, text) in &areas {
        let (left, top) = area.pair("x", "y", 0.0)?;
        let (columns, rows) = (area.natural("width")?.unwrap_or(0), area.natural("height")?.unwrap_or(0));
        let count = (columns as usize).saturating_mul(rows as usize);
        *cells_so_far = cells_so_far.saturating_add(count);
        area.check(&TILES, *cells_so_far, "this map's layers together are")?;
        let reach = |first: f64, count: u32, cell: f64| first.abs().max(first + f64::from(count) - 1.0) * cell;
        let farthest = reach(left, columns, map.cell.0).max(reach(top, rows, map.cell.1));
        area.check(&REACH, farthest.ceil() as usize, "these tiles are")?;
        let gids = decode(data, text, count + MOST_SPARE_TILES + 1).map_err(|message| area.error(message))?;
        if gids.len() < count || gids.len() > count + MOST_SPARE_TILES || count == 0 && gids.iter().any(|&gid| gid != 0)
        {
            let amount = if gids.len() < count { "fewer" } else { "far more" };
            return Err(area.error(format!("this layer has {amount} tiles than its size of {columns} × {rows}")));
        }
        *cells_so_far += gids.len() - count;
        for (index, &gid) in (0..).zip(&gids[..count]).filter(|&(_, &gid)| map.tilesets.has_tile(gid)) {
            let (column, row) = (left as i32 + (index % columns) as i32, top as i32 + (index / columns) as i32);
            cells.push(MapCell { column, row, gid });
        }
    }
    if areas.len() > 1 {
        // Where chunks overlap, the later one wins.
        cells.reverse();
        cells.sort_by_key(|cell| (cell.row, cell.column));
        cells.dedup_by_key(|cell| (cell.row, cell.column));
    }
    Ok(cells)
}

fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    base64::engine::general_purpose::STANDARD_NO_PAD.decode(digits).ok()
}

/// Stops after `most` tiles, however many the text would unpack to.
fn decode(data: &Element, text: &str, most: usize) -> Result<Vec<u32>, String> {
    match data.get("encoding").unwrap_or_default() {
        "" | "csv" => {
            let gids: Result<_, _> = text.split_terminator(',').take(most).map(|gid| gid.trim().parse()).collect();
            gids.map_err(|_| "this layer's data is not a list of tile numbers".to_owned())
        }
        "base64" => {
            let packed = decode_base64(text).ok_or("this layer's data is not valid base64")?;
            let bytes = unpack(&packed, data.get("compression").unwrap_or_default(), 4 * most as u64)?;
            Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
        }
        other => Err(format!("`{other}` is not one of Tiled's encodings")),
    }
}

fn unpack(packed: &[u8], compression: &str, most_bytes: u64) -> Result<Vec<u8>, String> {
    /// A zstd stream says how much it must remember, and the decoder unpacks that much ahead.
    const USUAL_ZSTD_WINDOW: u64 = 8 << 20;
    let damaged = || format!("this layer's {compression} data is damaged, or far too large for it");
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        // Tiled takes either under either name.
        "zlib" | "gzip" if packed.starts_with(b"\x1f\x8b") => Box::new(GzDecoder::new(packed)),
        "zlib" | "gzip" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => {
            let window = USUAL_ZSTD_WINDOW.max(2 * most_bytes);
            Box::new(StreamingDecoder::new_with_max_window_size(packed, window).map_err(|_| damaged())?)
        }
        other => return Err(format!("`{other}` is not one of Tiled's compressions")),
    };
    let mut bytes = Vec::new();
    stream.take(most_bytes).read_to_end(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}
