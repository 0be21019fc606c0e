//! A level, whichever format it came from: its terrain, its entities and its scenery.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::locations::{Location, Locations, Spot};
use super::picture::{LazyPicture, Picture};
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
    pub locations: Locations,
}

impl Level {
    /// The tile that holds a pixel, and where that tile is in the file. `None` outside a text level's grid.
    pub fn tile_at(&self, (x, y): (i32, i32)) -> Option<(Rect, Location)> {
        let Locations { path, tile_size: (width, height), first_row, .. } = &self.locations;
        let (column, row) = ((x - self.origin.0).checked_div_euclid(*width)?, (y - self.origin.1).div_euclid(*height));
        let spot = match first_row {
            None => Spot::Tile(column, row),
            Some(_) if !(0..self.terrain.width()).contains(&x) || !(0..self.terrain.height()).contains(&y) => {
                return None;
            }
            Some(first) => Spot::Character { line: first + row as usize, column: column as usize + 1 },
        };
        let area = Rect::sized(self.origin.0 + column * width, self.origin.1 + row * height, *width, *height);
        Some((area, Location { path: path.clone(), spot }))
    }

    /// Where the placement of that index is written, and where each of its properties is.
    pub fn locate(&self, index: usize) -> &(Location, Rc<[Location]>) {
        &self.locations.placements[index]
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

/// Part of a picture, drawn somewhere in the level.
#[derive(Clone, Debug)]
pub struct Piece {
    pub picture: Rc<Picture>,
    /// The pixels of `picture` to draw.
    pub source: Rect,
    /// Where the source's top left, top right, bottom right and bottom left corners go, in level
    /// pixels. This covers any flip, stretch and rotation.
    pub corners: [(f32, f32); 4],
    /// RGBA, multiplied in.
    pub tint: [u8; 4],
}

/// A piece as it is kept: with all the frames of its animation, and none of them decoded.
#[derive(Debug)]
pub(super) struct Decal {
    /// Never empty.
    pub frames: Rc<[DecalFrame]>,
    pub corners: [(i32, i32); 4],
    pub tint: [u8; 4],
}

#[derive(Debug)]
pub(super) struct DecalFrame {
    pub picture: Rc<LazyPicture>,
    pub source: Rect,
    /// In milliseconds from the start of the animation.
    pub end: u64,
}

impl DecalFrame {
    /// All of a picture, for ever.
    pub fn still(picture: Rc<LazyPicture>) -> DecalFrame {
        DecalFrame { source: picture.whole(), picture, end: 0 }
    }
}

impl Decal {
    /// The pixels that it can touch.
    fn bounds(&self) -> Rect {
        let [a, b, c, d] = self.corners.map(|(x, y)| Rect::new(x, y, x - 1, y - 1));
        a.union(b).union(c).union(d)
    }

    fn piece(&self, (dx, dy): (i32, i32), tick: u64) -> Piece {
        let length = self.frames[self.frames.len() - 1].end;
        let frame = match (tick.wrapping_mul(1000) / 60).checked_rem(length) {
            Some(time) => &self.frames[self.frames.partition_point(|frame| frame.end <= time)],
            None => &self.frames[0],
        };
        let corners = self.corners.map(|(x, y)| ((x + dx) as f32, (y + dy) as f32));
        Piece { picture: frame.picture.decoded(), source: frame.source, corners, tint: self.tint }
    }
}

/// What a map shows besides its entities.
#[derive(Debug, Default)]
pub struct Scenery {
    pub background: Option<[u8; 4]>,
    /// With the view's centre here, parallax moves no layer.
    pub(super) parallax_origin: (f64, f64),
    layers: Vec<(SceneryLayer, Parallax)>,
}

/// How fast a layer scrolls, across and down: at 1 it keeps to the level, and at 0 to the view.
pub(super) type Parallax = (f64, f64);

#[derive(Debug)]
enum SceneryLayer {
    /// `reach` covers all of the grid's decals.
    Tiles {
        grid: TileGrid,
        reach: Rect,
    },
    /// Each decal is listed in the squares that it touches, unless it is `large`.
    Loose {
        decals: Vec<Decal>,
        squares: SparseGrid,
        large: Vec<u32>,
    },
    Image {
        decal: Decal,
        repeat: (bool, bool),
    },
}

/// The side of the squares by which loose decals are found, in pixels.
const SQUARE: i32 = 256;

impl Scenery {
    /// Whether there is nothing to show, so that the terrain itself must be drawn.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Visits the pieces that reach into `view` at that tick, back to front.
    pub fn each_in_view(&self, view: Rect, tick: u64, mut visit: impl FnMut(&Piece)) {
        for (layer, parallax) in &self.layers {
            let shift_x = parallax_shift(parallax.0, view.left + view.width() / 2, self.parallax_origin.0);
            let shift_y = parallax_shift(parallax.1, view.top + view.height() / 2, self.parallax_origin.1);
            let view = view.offset(-shift_x, -shift_y);
            layer.each_near(view, |decal, dx, dy| {
                if decal.bounds().offset(dx, dy).overlaps(view) {
                    visit(&decal.piece((dx + shift_x, dy + shift_y), tick));
                }
            });
        }
    }

    pub(super) fn add_tiles(&mut self, grid: TileGrid, parallax: Parallax) {
        if let Some(reach) = grid.decals.iter().map(Decal::bounds).reduce(Rect::union) {
            self.layers.push((SceneryLayer::Tiles { grid, reach }, parallax));
        }
    }

    /// `decals` go from back to front.
    pub(super) fn add_loose(&mut self, decals: Vec<Decal>, parallax: Parallax) {
        const MOST_SQUARES: i32 = 64;
        let (mut squares, mut large) = (SparseGrid::default(), Vec::new());
        for (index, decal) in (0..).zip(&decals) {
            let Rect { left, top, right, bottom } = squares_under(decal.bounds());
            if (right - left + 1).saturating_mul(bottom - top + 1) > MOST_SQUARES {
                large.push(index);
            } else {
                (top..=bottom).for_each(|row| (left..=right).for_each(|column| squares.push(column, row, index)));
            }
        }
        squares.0.values_mut().for_each(|row| row.sort_unstable());
        if !decals.is_empty() {
            self.layers.push((SceneryLayer::Loose { decals, squares, large }, parallax));
        }
    }

    /// `repeat` is across, and down.
    pub(super) fn add_image(&mut self, decal: Decal, repeat: (bool, bool), parallax: Parallax) {
        self.layers.push((SceneryLayer::Image { decal, repeat }, parallax));
    }
}

impl SceneryLayer {
    /// Visits the decals that may be in `view`, each with how far across and down it is moved.
    fn each_near(&self, view: Rect, mut visit: impl FnMut(&Decal, i32, i32)) {
        match self {
            SceneryLayer::Tiles { grid, reach } => {
                let ((left, top), (width, height)) = (grid.origin, grid.cell_size);
                let near = Rect::new(
                    (view.left - left - reach.right).div_euclid(width),
                    (view.top - top - reach.bottom).div_euclid(height),
                    (view.right - left - reach.left).div_euclid(width),
                    (view.bottom - top - reach.top).div_euclid(height),
                );
                grid.cells.each_within(near, grid.backward, |column, row, stamp| {
                    visit(&grid.decals[stamp as usize], left + column * width, top + row * height);
                });
            }
            SceneryLayer::Loose { decals, squares, large } => {
                let mut near = large.clone();
                squares.each_within(squares_under(view), (false, false), |_, _, index| near.push(index));
                near.sort_unstable();
                near.dedup();
                near.into_iter().for_each(|index| visit(&decals[index as usize], 0, 0));
            }
            SceneryLayer::Image { decal, repeat } => {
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

fn squares_under(area: Rect) -> Rect {
    let square = |pixel: i32| pixel.div_euclid(SQUARE);
    Rect::new(square(area.left), square(area.top), square(area.right), square(area.bottom))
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
    /// Indices into `decals`.
    pub cells: SparseGrid,
}

/// A sparse grid: by row, then as `(column, value)` in order of column.
#[derive(Debug, Default)]
pub(super) struct SparseGrid(BTreeMap<i32, Vec<(i32, u32)>>);

impl SparseGrid {
    pub fn push(&mut self, column: i32, row: i32, value: u32) {
        self.0.entry(row).or_default().push((column, value));
    }

    fn each_within(&self, area: Rect, backward: (bool, bool), mut visit: impl FnMut(i32, i32, u32)) {
        if area.left > area.right || area.top > area.bottom {
            return;
        }
        for (&row, cells) in directed(self.0.range(area.top..=area.bottom), backward.1) {
            let start = cells.partition_point(|&(column, _)| column < area.left);
            let end = cells.partition_point(|&(column, _)| column <= area.right);
            directed(cells[start..end].iter(), backward.0).for_each(|&(column, value)| visit(column, row, value));
        }
    }
}

fn directed<I: DoubleEndedIterator>(mut items: I, backward: bool) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || if backward { items.next_back() } else { items.next() })
}
