//! A Tiled map, whichever format and version it was saved in, with its templates filled in and its
//! groups dissolved.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::props::Properties;
use crate::assets::level_files::PictureKey;
use crate::assets::picture::LazyPicture;

/// In pixels; y grows downward.
pub type Point = (f64, f64);

pub struct TiledMap {
    /// Like every `start` here, the byte of the map's file at which it is written.
    pub start: usize,
    pub size: Point,
    pub cell: Point,
    pub is_infinite: bool,
    /// Whether tiles are drawn from the right; from the bottom.
    pub backward: (bool, bool),
    pub background: Option<[u8; 4]>,
    pub parallax_origin: Point,
    pub tilesets: Tilesets,
    /// Back to front.
    pub layers: Vec<MapLayer>,
}

pub struct MapLayer {
    pub start: usize,
    pub name: String,
    pub style: LayerStyle,
    pub content: LayerContent,
}

/// A layer's own settings, combined with those of its groups.
#[derive(Clone, Copy)]
pub struct LayerStyle {
    pub offset: Point,
    pub parallax: (f64, f64),
    /// RGBA from 0 to 1, opacity included.
    pub tint: [f32; 4],
    pub visible: bool,
    pub collides: bool,
    pub one_way: bool,
}

impl LayerStyle {
    pub const PLAIN: LayerStyle = LayerStyle {
        offset: (0.0, 0.0),
        parallax: (1.0, 1.0),
        tint: [1.0; 4],
        visible: true,
        collides: false,
        one_way: false,
    };

    /// The tint of something in the layer that has an opacity of its own.
    pub fn tint_with(&self, opacity: f64) -> [u8; 4] {
        let [red, green, blue, alpha] = self.tint;
        [red, green, blue, alpha * opacity as f32].map(|channel| (channel * 255.0).round() as u8)
    }
}

pub enum LayerContent {
    /// Those that are not empty, in reading order.
    Tiles(Vec<MapCell>),
    /// Unless `in_file_order`, they are drawn from the top down.
    Objects { objects: Vec<MapObject>, in_file_order: bool },
    /// `repeat` is across, and down.
    Image { image: Option<MapImage>, repeat: (bool, bool) },
}

pub struct MapCell {
    pub column: i32,
    pub row: i32,
    /// A tile's number among all the map's tilesets, with its flips in the top bits.
    pub gid: u32,
}

#[derive(Clone, Default)]
pub struct MapObject {
    pub start: usize,
    pub id: u32,
    pub name: String,
    pub class: String,
    pub position: Point,
    /// Zero for points, polygons and polylines.
    pub size: Point,
    /// In degrees, clockwise.
    pub rotation: f64,
    pub opacity: f64,
    pub visible: bool,
    pub shape: ObjectShape,
    pub tile: Option<TileRef>,
    pub properties: Properties,
}

#[derive(Clone, Default)]
pub enum ObjectShape {
    #[default]
    Rect,
    Ellipse,
    Capsule,
    Point,
    Text,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

pub enum MapImage {
    File(PictureKey),
    Embedded(Rc<LazyPicture>),
}

#[derive(Default)]
pub struct Tileset {
    pub name: String,
    pub tile_size: Point,
    pub margin: f64,
    pub spacing: f64,
    /// 0 if the file does not say.
    pub columns: u32,
    /// Where its tiles are drawn, from their places.
    pub offset: Point,
    /// Whether its tiles are stretched to the map's cells.
    pub fills_cell: bool,
    pub keeps_aspect: bool,
    /// The point of a tile object that is at its position, as shares of its size from its bottom left.
    pub anchor: Point,
    /// `None` for a collection, whose tiles each have a picture.
    pub sheet: Option<MapImage>,
    /// Only those that the file says something of.
    pub tiles: HashMap<u32, TileDetails>,
}

#[derive(Default)]
pub struct TileDetails {
    pub class: String,
    pub properties: Properties,
    /// How many bytes of its file they take.
    pub properties_length: usize,
    pub image: Option<MapImage>,
    /// The part of `image` that it is, as it was when the tileset was saved.
    pub corner: Point,
    pub size: Point,
    /// Whether that was all of it.
    pub is_whole_image: bool,
    /// From the collision editor.
    pub shapes: Vec<MapObject>,
    /// Each frame's tile and milliseconds.
    pub animation: Vec<(u32, u32)>,
}

/// A tile of a tileset, and how it is flipped.
#[derive(Clone)]
pub struct TileRef {
    pub tileset: Rc<Tileset>,
    pub id: u32,
    pub flip_x: bool,
    pub flip_y: bool,
    pub flip_diagonal: bool,
}

impl TileRef {
    pub fn details(&self) -> Option<&TileDetails> {
        self.tileset.tiles.get(&self.id)
    }

    /// The same for every use of the tile, however it is flipped.
    pub fn identity(&self) -> (*const Tileset, u32) {
        (Rc::as_ptr(&self.tileset), self.id)
    }
}

/// By the gid of each one's first tile.
#[derive(Default)]
pub struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

/// The bits of a gid that are not flips.
const TILE_BITS: u32 = (1 << 28) - 1;

impl Tilesets {
    pub fn has_tile(&self, gid: u32) -> bool {
        gid & TILE_BITS != 0 && self.0.first_key_value().is_some_and(|(&first, _)| first <= gid & TILE_BITS)
    }

    pub fn tile(&self, gid: u32) -> Option<TileRef> {
        let (first, tileset) = self.0.range(..=gid & TILE_BITS).next_back().filter(|_| self.has_tile(gid))?;
        let [flip_x, flip_y, flip_diagonal] = [31, 30, 29].map(|bit| gid & (1 << bit) != 0);
        Some(TileRef { tileset: tileset.clone(), id: (gid & TILE_BITS) - first, flip_x, flip_y, flip_diagonal })
    }
}
