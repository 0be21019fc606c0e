//! Sorts what each layer holds into terrain, entities and scenery.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use ::tiled::{DrawOrder, ImageLayer, Layer, LayerType, Map, Object, ObjectLayer, RenderOrder, TileLayer};
use rustc_hash::FxHashMap;

use super::entities::{Entities, Entity};
use super::layers::{Style, rgba, tiles};
use super::outline::{Outline, corners, placer, size_of, whole_point};
use super::terrain::{Painter, Patch};
use super::tile::{Missing, PLATFORM, PlacedTile, is_one_way, picture_of, piece};
use super::{Place, locate};
use crate::assets::inputs::Inputs;
use crate::assets::scenery::{Cells, TileGrid};
use crate::assets::{Level, Picture, Piece, Scenery};
use crate::files::{Diagnostic, Source, did_you_mean};

/// Each warning searches the file for its line, and nobody reads more.
const MOST_WARNINGS: usize = 100;

pub struct Reader<'a, 'b> {
    map: &'a Map,
    source: &'a Source,
    inputs: &'a mut Inputs<'b>,
    /// By their names in lower case.
    kinds: HashMap<String, Rc<str>>,
    painter: Painter,
    entities: Entities<'a>,
    scenery: Scenery,
    placeholder: Rc<Picture>,
    warned: HashSet<String>,
}

/// What a tile does in one layer, worked out when it is first met.
struct Stamp<'a> {
    tile: PlacedTile<'a>,
    kind: Option<Rc<str>>,
    patches: Vec<Patch>,
    /// Its index among the layer's pictures.
    look: Option<u32>,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(map: &'a Map, source: &'a Source, kinds: &[&str], inputs: &'a mut Inputs<'b>, size: (i32, i32)) -> Self {
        let kinds = kinds.iter().map(|&kind| (kind.to_lowercase(), kind.into())).collect();
        let (painter, placeholder) = (Painter::new(size.0, size.1), Rc::new(Picture::placeholder()));
        let (entities, scenery, warned) = Default::default();
        Reader { map, source, inputs, kinds, painter, entities, scenery, placeholder, warned }
    }

    pub fn read(mut self, layers: &[(Layer<'a>, Style)]) -> Result<Level, Diagnostic> {
        for (layer, style) in layers {
            let place = Place::Layer(layer.id());
            match layer.layer_type() {
                LayerType::Tiles(tiles) => self.read_tiles(&tiles, style, place)?,
                LayerType::Objects(objects) => self.read_objects(&objects, style)?,
                LayerType::Image(image) => self.read_image(&image, style),
                LayerType::Group(_) => {}
            }
            if self.painter.is_over_limit() {
                let error = locate(self.source, place, "this map's collision shapes are over the limit of detail");
                return Err(error.help("use fewer or smaller slanted shapes, or split the map".to_owned()));
            }
        }
        self.scenery.background = self.map.background_color.map(rgba);
        let (terrain, placements) = (Rc::new(self.painter.build()), self.entities.into_placements());
        Ok(Level { terrain, placements, scenery: self.scenery, origin: (0, 0) })
    }

    fn read_tiles(&mut self, layer: &TileLayer<'a>, style: &Style, place: Place) -> Result<(), Diagnostic> {
        let (width, height) = (self.map.tile_width as i32, self.map.tile_height as i32);
        let order = self.map.render_order;
        let from_right = matches!(order, RenderOrder::LeftDown | RenderOrder::LeftUp);
        let from_bottom = matches!(order, RenderOrder::RightUp | RenderOrder::LeftUp);
        let origin = whole_point(style.offset);
        let (mut looks, mut cells) = (Vec::new(), Cells::default());
        let mut stamps = FxHashMap::default();
        for (column, row, tile) in tiles(layer) {
            let key = (tile.tileset_index(), tile.id(), tile.flip_d, tile.flip_h, tile.flip_v);
            let stamp = stamps.entry(key).or_insert_with(|| {
                self.stamp(PlacedTile::in_cell(&tile, (width.into(), height.into())), style, place, &mut looks)
            });
            let (left, top) = (origin.0 + column * width, origin.1 + row * height);
            self.painter.paint(&stamp.patches, (left, top));
            if let Some(look) = stamp.look {
                cells.push(column, row, look);
            }
            if let Some(kind) = stamp.kind.clone() {
                let corners = stamp.tile.corners.map(|(x, y)| (x + f64::from(left), y + f64::from(top)));
                let entity = Entity { kind, corners, tile: Some((stamp.tile.tileset, stamp.tile.id)), object: None };
                self.entities.add(entity).map_err(|message| locate(self.source, place, message))?;
            }
        }
        let (cell_size, backward) = ((width, height), (from_right, from_bottom));
        self.scenery.add_tiles(TileGrid { origin, cell_size, backward, stamps: looks, cells });
        Ok(())
    }

    fn stamp(&mut self, tile: PlacedTile<'a>, style: &Style, place: Place, looks: &mut Vec<Piece>) -> Stamp<'a> {
        let kind = self.kind_of(&[tile.class()], style, place);
        let patches = if kind.is_none() { tile.patches(style, &mut self.painter) } else { Vec::new() };
        let look = (kind.is_none() && style.visible).then(|| {
            looks.push(self.piece_of(&tile, style.tint_with(1.0), place));
            looks.len() as u32 - 1
        });
        Stamp { tile, kind, patches, look }
    }

    fn read_objects(&mut self, layer: &ObjectLayer<'a>, style: &Style) -> Result<(), Diagnostic> {
        let mut pieces = Vec::new();
        for object in layer.objects() {
            pieces.extend(self.read_object(object, style)?.map(|piece| (object.y, piece)));
        }
        if layer.draw_order == DrawOrder::TopDown {
            pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        self.scenery.add_loose(pieces.into_iter().map(|(_, piece)| piece).collect());
        Ok(())
    }

    /// Gives its picture, if it is scenery.
    fn read_object(&mut self, object: Object<'a>, style: &Style) -> Result<Option<Piece>, Diagnostic> {
        let place = Place::Object(object.id());
        let one_way = style.one_way || is_one_way(&object.user_type, &object.properties, style);
        let tile = PlacedTile::of_object(&object, style.offset);
        if tile.is_none()
            && (style.collides || one_way)
            && let Some(outline) = Outline::of(&object, style.offset)
        {
            let mut patches = Vec::new();
            self.painter.trace(&outline, one_way, &mut patches);
            self.painter.paint(&patches, (0, 0));
            return Ok(None);
        }
        let inherited = tile.as_ref().filter(|_| object.user_type.is_empty()).map(PlacedTile::class);
        if let Some(kind) = self.kind_of(&[inherited.unwrap_or(&object.user_type), &object.name], style, place) {
            let own_box = || corners(size_of(&object)).map(placer(&object, style.offset));
            let corners = tile.as_ref().map_or_else(own_box, |tile| tile.corners);
            let tile = tile.map(|tile| (tile.tileset, tile.id));
            let entity = Entity { kind, corners, tile, object: Some((object, style.offset)) };
            return self.entities.add(entity).map(|()| None).map_err(|message| locate(self.source, place, message));
        }
        let Some(tile) = tile else { return Ok(None) };
        let patches = tile.patches(&Style { one_way, ..*style }, &mut self.painter);
        self.painter.paint(&patches, (0, 0));
        Ok((style.visible && object.visible).then(|| self.piece_of(&tile, style.tint_with(object.opacity), place)))
    }

    fn read_image(&mut self, layer: &ImageLayer, style: &Style) {
        let Some(image) = layer.image.as_ref().filter(|_| style.visible) else { return };
        let picture = picture_of(image, self.inputs).unwrap_or_else(|| self.placeholder.clone());
        let (left, top) = style.offset;
        let corners = corners((picture.width.into(), picture.height.into())).map(|(x, y)| (left + x, top + y));
        let piece = piece((picture.clone(), picture.whole()), corners, style.tint_with(1.0));
        self.scenery.add_image(piece, (layer.repeat_x, layer.repeat_y));
    }

    fn piece_of(&mut self, tile: &PlacedTile, tint: [u8; 4], place: Place) -> Piece {
        let art = tile.art(self.inputs).unwrap_or_else(|missing| {
            let name = &tile.tileset.name;
            if matches!(missing, Missing::Tile) && self.is_news(format!("tileset {name}")) {
                let warning = locate(self.source, place, format!("the tileset `{name}` has no tile {}", tile.id));
                self.inputs.warnings.push(warning.into_warning().note("a placeholder is shown"));
            }
            (self.placeholder.clone(), self.placeholder.whole())
        });
        piece(art, tile.corners, tint)
    }

    /// The first of `names` that is a kind. If none is, warns of the first that is not blank.
    fn kind_of(&mut self, names: &[&str], style: &Style, place: Place) -> Option<Rc<str>> {
        let mut names = names.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        if let Some(kind) = names.clone().find_map(|name| self.kinds.get(&name.to_lowercase())) {
            return Some(kind.clone());
        }
        let name = names.next().filter(|name| !(style.collides && name.eq_ignore_ascii_case(PLATFORM)))?;
        let lowercase = name.to_lowercase();
        if self.is_news(format!("kind {lowercase}")) {
            let help = did_you_mean(name, self.kinds.values())
                .unwrap_or_else(|| format!("a kind is a script: add scripts/entities/{lowercase}.rhai"));
            let warning = locate(self.source, place, format!("there is no kind `{name}`, so it makes no entity"));
            self.inputs.warnings.push(warning.into_warning().help(help));
        }
        None
    }

    fn is_news(&mut self, subject: String) -> bool {
        self.warned.len() < MOST_WARNINGS && self.warned.insert(subject)
    }
}
