//! A Tiled map, whichever format and version it was saved in, with its templates filled in and its
//! groups dissolved.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

use super::element::{Element, FARTHEST};
use crate::assets::context::{PictureKey, Vocabulary, is_listed};
use crate::assets::level::Prop;
use crate::assets::locations::{Location, Spot};
use crate::assets::picture::Picture;

/// In pixels; y grows downward.
pub type Point = (f64, f64);

pub struct TiledMap {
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
    /// Like an object's, the byte of the map's file at which it is written.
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

/// The class that makes a one-way in a colliding layer.
pub const PLATFORM: &str = "platform";

impl LayerStyle {
    pub const PLAIN: LayerStyle = LayerStyle {
        offset: (0.0, 0.0),
        parallax: (1.0, 1.0),
        tint: [1.0; 4],
        visible: true,
        collides: false,
        one_way: false,
    };

    /// The style of a tile or shape in the layer, which its class and properties can make a wall or a one-way.
    pub fn marked(self, class: &str, properties: &[Property], vocabulary: &Vocabulary) -> LayerStyle {
        let is_in = |list| is_listed(class, list) || is_any_true(properties, list);
        let collides = self.collides || is_in(&vocabulary.solid_classes);
        let is_one_way = is_in(&vocabulary.oneway_classes)
            || is_any_true(properties, &["oneway"])
            || collides && class.eq_ignore_ascii_case(PLATFORM);
        LayerStyle { collides, one_way: self.one_way || is_one_way, ..self }
    }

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
    pub line: usize,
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
    pub properties: Vec<Property>,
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
    Embedded(Rc<Picture>),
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
    pub properties: Vec<Property>,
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

/// One of Tiled's custom properties. Until the level is built, a [`Prop::Entity`] holds an object's id.
#[derive(Clone)]
pub struct Property {
    pub name: String,
    pub value: Prop,
    /// The custom type of its value, if it has one.
    pub class: String,
    pub location: Location,
}

impl Property {
    /// As a bool or as text.
    pub fn is_true(&self) -> bool {
        matches!(&self.value, Prop::Text(text) if text.trim().eq_ignore_ascii_case("true"))
            || self.value == Prop::Bool(true)
    }
}

pub fn is_any_true(properties: &[Property], names: &[impl AsRef<str>]) -> bool {
    properties.iter().any(|property| property.is_true() && is_listed(&property.name, names))
}

/// Those of `owner`, on top of those that it inherits.
pub fn read_properties(owner: &Element, inherited: Vec<Property>) -> Vec<Property> {
    let read = |property: &Element| Property {
        name: property.get("name").unwrap_or_default().to_owned(),
        value: read_value(property),
        class: property.get("propertytype").unwrap_or_default().to_owned(),
        location: Location { path: property.source.path.as_str().into(), spot: Spot::Line(property.line) },
    };
    let mut own: Vec<_> = owner.all("properties").flat_map(|properties| properties.all("property")).map(read).collect();
    // So that of `Speed` and `speed` on one owner, the lower-case one wins.
    own.sort_by(|a, b| a.name.cmp(&b.name));
    overridden(inherited.into_iter().chain(own))
}

/// In order of name. Later ones override earlier ones, in any letter case.
pub fn overridden(properties: impl Iterator<Item = Property>) -> Vec<Property> {
    let by_name: BTreeMap<_, _> = properties.map(|property| (property.name.to_lowercase(), property)).collect();
    by_name.into_values().collect()
}

/// As in Tiled, a value that does not fit its type is no error.
fn read_value(property: &Element) -> Prop {
    let text = property.get("value").unwrap_or(&property.text);
    match property.get("type").unwrap_or_default() {
        "class" => Prop::Map(read_properties(property, Vec::new()).into_iter().map(|it| (it.name, it.value)).collect()),
        "list" => Prop::List(property.all("item").map(read_value).collect()),
        "object" => Prop::Entity(text.parse().unwrap_or(0)),
        "bool" => Prop::Bool(text == "1" || text.eq_ignore_ascii_case("true")),
        "int" if let Ok(whole) = text.parse() => Prop::Whole(whole),
        "int" | "float" => decimal(text).map_or(Prop::Nothing, Prop::Decimal),
        "color" if let Some([red, green, blue, alpha]) = property.color("value") => {
            Prop::Text(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))
        }
        _ => Prop::Text(text.to_owned()),
    }
}

/// Old versions of Tiled kept single precision, and so wrote 0.1 as 0.10000000149. That is the 0.1 of a script.
fn decimal(text: &str) -> Option<f64> {
    let exact = text.parse::<f64>().ok().filter(|exact| exact.is_finite())?;
    let places = text.split_once('.').map_or(0, |(_, digits)| digits.len());
    let was_single = (6..30).contains(&places) && format!("{:.places$}", exact as f32) == text;
    if was_single { (exact as f32).to_string().parse().ok() } else { Some(exact) }
}

/// The nearest whole pixel. Halves all go one way, so a shape keeps its size wherever it is.
pub fn whole(value: f64) -> i32 {
    (value + 0.5).floor().clamp(-8.0 * FARTHEST, 8.0 * FARTHEST) as i32
}

pub fn whole_point((x, y): Point) -> (i32, i32) {
    (whole(x), whole(y))
}

/// Clockwise from the top left.
pub fn corners((width, height): Point) -> [Point; 4] {
    [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
}

/// The least and the greatest x and y.
pub fn extent(points: impl IntoIterator<Item = Point>) -> Option<(Point, Point)> {
    let boxes = points.into_iter().map(|point| (point, point));
    boxes.reduce(|(low, high), ((x, y), _)| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))))
}

/// Takes a point from an object's own space to that of a layer at `offset`.
pub fn placer(object: &MapObject, offset: Point) -> impl Fn(Point) -> Point + use<> {
    // Trimmed, so that right angles are exact and platforms agree.
    let trim = |ratio: f64| (ratio * 1e9).round() / 1e9;
    let (sin, cos) = object.rotation.to_radians().sin_cos();
    let (sin, cos) = (trim(sin), trim(cos));
    let (left, top) = (object.position.0 + offset.0, object.position.1 + offset.1);
    move |(x, y)| (left + x * cos - y * sin, top + x * sin + y * cos)
}

/// Where an object's shape lies, once it is moved and rotated.
pub struct Contour {
    pub points: Vec<Point>,
    /// False for a polyline.
    pub closed: bool,
}

impl Contour {
    /// `None` for what cannot be terrain: points, text, and shapes of no size.
    pub fn of(object: &MapObject, offset: Point) -> Option<Contour> {
        let (width, height) = object.size;
        let points = match &object.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.clone(),
            _ if width == 0.0 && height == 0.0 => return None,
            ObjectShape::Rect => corners((width, height)).to_vec(),
            ObjectShape::Ellipse => rounded((width, height), (width / 2.0, height / 2.0)),
            ObjectShape::Capsule => rounded((width, height), (width.min(height) / 2.0, width.min(height) / 2.0)),
            ObjectShape::Point | ObjectShape::Text => return None,
        };
        let closed = !matches!(object.shape, ObjectShape::Polyline(_));
        Some(Contour { points, closed }.map(placer(object, offset)))
    }

    pub fn map(self, place: impl Fn(Point) -> Point) -> Contour {
        Contour { points: self.points.into_iter().map(place).collect(), ..self }
    }
}

/// A box with its corners rounded off.
fn rounded((width, height): Point, radius: Point) -> Vec<Point> {
    const STEPS: i32 = 6;
    let (right, bottom) = (width - radius.0, height - radius.1);
    let centres = [(right, bottom), (radius.0, bottom), radius, (right, radius.1)];
    let arc = |(quarter, (x, y)): (i32, Point)| {
        (0..=STEPS).map(move |step| {
            let (sin, cos) = (f64::from(quarter * STEPS + step) / f64::from(STEPS) * FRAC_PI_2).sin_cos();
            (x + radius.0 * cos, y + radius.1 * sin)
        })
    };
    (0..).zip(centres).flat_map(arc).collect()
}
