//! A level, whichever format it came from: its terrain, its entities and its scenery.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::locations::{Location, Locations, Spot, Target};
use super::picture::Picture;
use crate::files::Limit;
use crate::physics::{MAX_LEVEL_SIDE, Rect, Terrain};

/// The most entities that can be alive at once.
pub const MAX_ENTITIES: usize = 50_000;
pub(super) const ENTITIES: Limit = Limit::new(MAX_ENTITIES, "50,000 entities");
pub(super) const LEVEL_SIDE: Limit = Limit::new(MAX_LEVEL_SIDE as usize, "65,536 px a side");

/// The kind that `P`, the camera and the tuning tools default to.
pub const PLAYER: &str = "player";

#[derive(Debug, Default)]
pub struct Level {
    pub terrain: Rc<Terrain>,
    /// In the order of their ids.
    pub placements: Vec<Placement>,
    pub scenery: Scenery,
    /// Where the map's own (0, 0) is. Only an infinite map moves it, to keep every position positive.
    pub origin: (i32, i32),
    /// In pixels.
    pub tile_size: (i32, i32),
    pub path: Rc<str>,
    /// The line that holds a text level's top row, from 1. `None` for a map.
    pub first_row: Option<usize>,
    /// Tells one version of a text level from another.
    pub fingerprint: u64,
    /// The legend's characters, in its order, and their kinds.
    pub letters: Vec<(char, Rc<str>)>,
    /// What else it gives, each with its line: the sprite that paints its terrain, and a background in place of the setting.
    pub terrain_sprite: Option<(String, usize)>,
    pub background: Option<(String, usize)>,
    /// One for each placement.
    pub locations: Vec<Locations>,
}

impl Level {
    /// How the editor finds a placement in the file, unless that is not its to change.
    pub fn target_of(&self, index: usize) -> Option<Target> {
        match (self.locations[index].0.spot, self.first_row) {
            (Spot::Character { line, column }, Some(first)) => {
                Some(Target::Tile(column as i32 - 1, (line - first) as i32))
            }
            (Spot::Object { id, .. }, _) => Some(Target::Object(id)),
            _ => None,
        }
    }

    pub fn terrain_sprite(&self) -> &str {
        self.terrain_sprite.as_ref().map_or("terrain", |(name, _)| name)
    }

    /// Its columns and its rows, of which it has at least one each.
    pub fn size_in_tiles(&self) -> [usize; 2] {
        let count = |pixels: i32, side: i32| (pixels as usize).div_ceil(side.max(1) as usize).max(1);
        [count(self.terrain.width(), self.tile_size.0), count(self.terrain.height(), self.tile_size.1)]
    }

    /// The tile that holds a pixel, and where that tile is in the file. `None` outside a text level's grid.
    pub fn tile_at(&self, (x, y): (i32, i32)) -> Option<(Rect, Location)> {
        let (width, height) = self.tile_size;
        let (column, row) = ((x - self.origin.0).checked_div_euclid(width)?, (y - self.origin.1).div_euclid(height));
        let spot = match self.first_row {
            None => Spot::Tile(column, row),
            Some(_) if !(0..self.terrain.width()).contains(&x) || !(0..self.terrain.height()).contains(&y) => {
                return None;
            }
            Some(first) => Spot::Character { line: first + row as usize, column: column as usize + 1 },
        };
        let area = Rect::sized(self.origin.0 + column * width, self.origin.1 + row * height, width, height);
        Some((area, Location { path: self.path.clone(), spot }))
    }
}

/// An entity as a level places it.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub kind: Rc<str>,
    /// Its foot.
    pub x: i32,
    pub y: i32,
    /// Its starting width and height, if the level gives them.
    pub size: Option<(i32, i32)>,
    pub props: Rc<[(String, Prop)]>,
    /// If it is a tile of a map.
    pub tile: Option<TilePose>,
}

/// How a tile lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TilePose {
    /// Left to right, before it is turned.
    pub is_mirrored: bool,
    /// Degrees clockwise.
    pub angle: f64,
    /// Of its collision shapes, from the entity's foot.
    pub bounds: Option<Rect>,
}

/// A value that a level gives to `prop()`.
#[derive(Clone, Debug, PartialEq)]
pub enum Prop {
    Nothing,
    Bool(bool),
    Whole(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Prop>),
    Map(Vec<(String, Prop)>),
    /// An index into the level's placements.
    Entity(usize),
}

impl Prop {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Prop::Whole(whole) => Some(whole as f64),
            Prop::Decimal(decimal) => Some(decimal),
            _ => None,
        }
    }

    /// To the nearest pixel, if it is `[x, y]`.
    pub fn point(&self) -> Option<(i32, i32)> {
        let Prop::List(items) = self else { return None };
        let [x, y] = items.as_array()?.each_ref().map(|item| Some(item.number()?.clamp(-1e8, 1e8).round() as i32));
        x.zip(y)
    }
}

/// A picture that is drawn somewhere in the level, with all the frames of its animation.
#[derive(Debug)]
pub(super) struct Decal {
    /// Never empty.
    pub frames: Rc<[DecalFrame]>,
    /// Where its own corners go, clockwise from the top left. This covers any flip, stretch and rotation.
    pub corners: [(i32, i32); 4],
    /// RGBA, multiplied in.
    pub tint: [u8; 4],
}

#[derive(Debug)]
pub(super) struct DecalFrame {
    pub picture: Rc<Picture>,
    pub source: Rect,
    /// In milliseconds from the start of the animation.
    pub end: u64,
}

impl Decal {
    /// The pixels that it can touch.
    pub fn bounds(&self) -> Rect {
        let [a, b, c, d] = self.corners.map(|(x, y)| Rect::new(x, y, x - 1, y - 1));
        a.union(b).union(c).union(d)
    }

    fn frame_at(&self, tick: u64) -> &DecalFrame {
        let time = (tick.wrapping_mul(1000) / 60).checked_rem(self.frames[self.frames.len() - 1].end);
        &self.frames[time.map_or(0, |time| self.frames.partition_point(|frame| frame.end <= time))]
    }
}

/// What a map shows besides its entities.
#[derive(Debug, Default)]
pub struct Scenery {
    pub background: Option<[u8; 4]>,
    /// With the view's centre here, parallax moves no layer.
    pub(super) parallax_origin: (f64, f64),
    /// Back to front. None is empty.
    pub(super) layers: Vec<(SceneryLayer, Parallax)>,
}

/// How fast a layer scrolls, across and down: at 1 it keeps to the level, and at 0 to the view.
pub(super) type Parallax = (f64, f64);

#[derive(Debug)]
pub(super) enum SceneryLayer {
    Tiles(TileGrid),
    /// Back to front.
    Objects(Vec<Decal>),
    /// And whether it repeats across; down.
    Image(Decal, (bool, bool)),
}

impl Scenery {
    /// Whether there is nothing to show, so that the terrain itself must be drawn.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Draws what reaches into `view` at that tick, back to front: a picture, its part, its corners and its tint.
    pub fn each_in_view(
        &self,
        view: Rect,
        tick: u64,
        mut draw: impl FnMut(&Rc<Picture>, Rect, [(f32, f32); 4], [u8; 4]),
    ) {
        for (layer, parallax) in &self.layers {
            let shift_x = parallax_shift(parallax.0, view.left + view.width() / 2, self.parallax_origin.0);
            let shift_y = parallax_shift(parallax.1, view.top + view.height() / 2, self.parallax_origin.1);
            let view = view.offset(-shift_x, -shift_y);
            layer.each_near(view, |decal, dx, dy| {
                if decal.bounds().offset(dx, dy).overlaps(view) {
                    let DecalFrame { picture, source, .. } = decal.frame_at(tick);
                    let corners = decal.corners.map(|(x, y)| ((x + dx + shift_x) as f32, (y + dy + shift_y) as f32));
                    draw(picture, *source, corners, decal.tint);
                }
            });
        }
    }
}

impl SceneryLayer {
    /// Visits the decals that may be in `view`, each with how far across and down it is moved.
    fn each_near(&self, view: Rect, mut visit: impl FnMut(&Decal, i32, i32)) {
        match self {
            SceneryLayer::Tiles(grid) => grid.each_near(view, visit),
            SceneryLayer::Objects(decals) => decals.iter().for_each(|decal| visit(decal, 0, 0)),
            SceneryLayer::Image(decal, repeat) => {
                let first = decal.bounds();
                for dy in copies(repeat.1, (first.top, first.bottom), (view.top, view.bottom)) {
                    for dx in copies(repeat.0, (first.left, first.right), (view.left, view.right)) {
                        visit(decal, dx, dy);
                    }
                }
            }
        }
    }
}

/// Along one axis, how far a layer is drawn from its place.
fn parallax_shift(factor: f64, view_centre: i32, origin: f64) -> i32 {
    const FARTHEST_SHIFT: f64 = 1e8;
    ((1.0 - factor) * (f64::from(view_centre) - origin)).round().clamp(-FARTHEST_SHIFT, FARTHEST_SHIFT) as i32
}

/// Along one axis, the offsets at which an image that covers `first` is drawn.
fn copies(repeats: bool, first: (i32, i32), view: (i32, i32)) -> impl Iterator<Item = i32> {
    let length = (first.1 - first.0 + 1).max(1);
    let copy_at = |pixel: i32| if repeats { (pixel - first.0).div_euclid(length) } else { 0 };
    (copy_at(view.0)..=copy_at(view.1)).map(move |copy| copy * length)
}

/// A tile layer, at eight bytes for each tile that is not empty.
#[derive(Debug)]
pub(super) struct TileGrid {
    /// The top left pixel of column 0, row 0.
    pub origin: (i32, i32),
    pub cell_size: (i32, i32),
    /// Whether tiles are drawn from the right; from the bottom.
    pub backward: (bool, bool),
    /// Each different tile, placed as for a cell whose top left is (0, 0).
    pub decals: Vec<Decal>,
    /// It covers all of them.
    pub reach: Rect,
    /// By row: each column that has a tile, in order, with an index into `decals`.
    pub rows: BTreeMap<i32, Vec<(i32, u32)>>,
}

impl TileGrid {
    fn each_near(&self, view: Rect, mut visit: impl FnMut(&Decal, i32, i32)) {
        let TileGrid { origin: (left, top), cell_size: (width, height), reach, backward, .. } = *self;
        let column_at = |x: i32| (x - left).div_euclid(width);
        let (first, last) =
            ((view.top - top - reach.bottom).div_euclid(height), (view.bottom - top - reach.top).div_euclid(height));
        for (&row, cells) in directed(self.rows.range(first..=last.max(first)), backward.1) {
            let cells = &cells[cells.partition_point(|cell| cell.0 < column_at(view.left - reach.right))..];
            let cells = &cells[..cells.partition_point(|cell| cell.0 <= column_at(view.right - reach.left))];
            for &(column, decal) in directed(cells.iter(), backward.0) {
                visit(&self.decals[decal as usize], left + column * width, top + row * height);
            }
        }
    }
}

fn directed<I: DoubleEndedIterator>(mut items: I, backward: bool) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || if backward { items.next_back() } else { items.next() })
}
