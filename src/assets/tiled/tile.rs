//! One use of a tileset's tile: where it lands, how it looks and what it blocks.

use std::rc::Rc;

use ::tiled::{FillMode, Image, LayerTile, Object, ObjectAlignment, Properties, Tile, TileRenderSize, Tileset};

use super::layers::Style;
use super::outline::{Outline, Point, corners, placer, size_of, whole_point};
use super::parse::normalise;
use super::props::is_true;
use super::terrain::{Painter, Patch};
use crate::assets::inputs::Inputs;
use crate::assets::{Picture, Piece};
use crate::physics::Rect;

/// The class that makes a one-way in a colliding layer.
pub const PLATFORM: &str = "platform";

pub enum Missing {
    Tile,
    /// Which has had its warning.
    Picture,
}

pub struct PlacedTile<'a> {
    pub tileset: &'a Tileset,
    pub id: u32,
    pub data: Option<Tile<'a>>,
    /// In the tileset's own pixels.
    size: Point,
    /// Where its top left, top right, bottom right and bottom left corners land.
    pub corners: [Point; 4],
}

impl<'a> PlacedTile<'a> {
    /// In a cell whose top left is (0, 0). A larger tile sticks out above and to the right.
    pub fn in_cell(tile: &LayerTile<'a>, cell: Point) -> PlacedTile<'a> {
        let mut placed = PlacedTile::new(tile.get_tileset(), tile.id());
        let size = if placed.tileset.tile_render_size == TileRenderSize::Grid { cell } else { placed.size };
        placed.corners = placed.fitted(size, [tile.flip_d, tile.flip_h, tile.flip_v]).map(|(x, y)| (x, y + cell.1));
        placed
    }

    pub fn of_object(object: &Object<'a>, offset: Point) -> Option<PlacedTile<'a>> {
        use ObjectAlignment as At;
        let tile = object.get_tile()?;
        let mut placed = PlacedTile::new(tile.get_tileset(), tile.id());
        let size = Some(size_of(object)).filter(|size| size.0 != 0.0 && size.1 != 0.0).unwrap_or(placed.size);
        let across = match placed.tileset.object_alignment {
            At::Unspecified | At::TopLeft | At::Left | At::BottomLeft => 0.0,
            At::Top | At::Center | At::Bottom => 0.5,
            At::TopRight | At::Right | At::BottomRight => 1.0,
        };
        let up = match placed.tileset.object_alignment {
            At::Unspecified | At::BottomLeft | At::Bottom | At::BottomRight => 0.0,
            At::Left | At::Center | At::Right => 0.5,
            At::TopLeft | At::Top | At::TopRight => 1.0,
        };
        let place = placer(object, offset);
        let corners = placed.fitted(size, [tile.flip_d, tile.flip_h, tile.flip_v]);
        placed.corners = corners.map(|(x, y)| place((x - across * size.0, y + up * size.1)));
        Some(placed)
    }

    fn new(tileset: &'a Tileset, id: u32) -> PlacedTile<'a> {
        let data = tileset.get_tile(id);
        let size = match data.as_ref().and_then(|data| data.image_rect) {
            Some(rect) if rect.width > 0 && rect.height > 0 => (rect.width.into(), rect.height.into()),
            _ => (tileset.tile_width.max(1).into(), tileset.tile_height.max(1).into()),
        };
        PlacedTile { tileset, id, data, size, corners: corners(size) }
    }

    /// Its corners when flipped and stretched into a box whose bottom left is (0, 0).
    fn fitted(&self, size: Point, [diagonal, horizontal, vertical]: [bool; 3]) -> [Point; 4] {
        let mut scale = (size.0 / self.size.0, size.1 / self.size.1);
        if self.tileset.fill_mode == FillMode::PreserveAspectFit {
            scale = (scale.0.min(scale.1), scale.0.min(scale.1));
        }
        let turned = |(x, y): Point| if diagonal { (y, x) } else { (x, y) };
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let (width, height) = turned(size);
        let centre_x = f64::from(self.tileset.offset_x) * scale.0 + width / 2.0;
        let centre_y = f64::from(self.tileset.offset_y) * scale.1 - height / 2.0;
        corners(self.size).map(|(x, y)| {
            let (x, y) = turned(((x - self.size.0 / 2.0) * scale.0, (y - self.size.1 / 2.0) * scale.1));
            (centre_x + x * sign(horizontal), centre_y + y * sign(vertical))
        })
    }

    /// Where a point of the tile lands.
    fn place(&self, (x, y): Point) -> Point {
        let [origin, right, _, down] = self.corners;
        let along = |origin: f64, right: f64, down: f64| {
            origin + (right - origin) * x / self.size.0 + (down - origin) * y / self.size.1
        };
        (along(origin.0, right.0, down.0), along(origin.1, right.1, down.1))
    }

    pub fn class(&self) -> &str {
        self.data.as_ref().map_or("", |data| &data.user_type)
    }

    /// Its collision shapes, or else its whole box, as far as they count in a layer of that style.
    pub fn patches(&self, style: &Style, painter: &mut Painter) -> Vec<Patch> {
        let one_way = style.one_way
            || self.data.as_ref().is_some_and(|data| is_one_way(&data.user_type, &data.properties, style));
        let shapes = self.data.iter().flat_map(|data| &data.collision).flat_map(|group| group.object_data());
        let mut outlines: Vec<(Outline, bool)> = shapes
            .filter_map(|shape| {
                let outline = Outline::of(shape, (0.0, 0.0))?.map(|point| self.place(point));
                Some((outline, one_way || is_one_way(&shape.user_type, &shape.properties, style)))
            })
            .collect();
        if outlines.is_empty() {
            outlines.push((Outline { points: self.corners.to_vec(), closed: true }, one_way));
        }
        let mut patches = Vec::new();
        for (outline, one_way) in outlines.iter().filter(|(_, one_way)| style.collides || *one_way) {
            painter.trace(outline, *one_way, &mut patches);
        }
        patches
    }

    /// Its picture and its part of that.
    pub fn art(&self, inputs: &mut Inputs) -> Result<(Rc<Picture>, Rect), Missing> {
        let own = self.data.as_ref().and_then(|data| data.image.as_ref().zip(data.image_rect));
        let image = own.map(|(image, _)| image).or(self.tileset.image.as_ref()).ok_or(Missing::Tile)?;
        let picture = picture_of(image, inputs).ok_or(Missing::Picture)?;
        let (left, top) = match own {
            // All of the file, even if it has been resized since the tileset was saved.
            Some((_, rect)) if (rect.x, rect.y, rect.width, rect.height) == (0, 0, image.width, image.height) => {
                return Ok((picture.clone(), picture.whole()));
            }
            Some((_, rect)) => (rect.x.into(), rect.y.into()),
            None => {
                let (margin, spacing) = (f64::from(self.tileset.margin), f64::from(self.tileset.spacing));
                let fitting = (f64::from(picture.width) - margin + spacing) / (self.size.0 + spacing);
                let columns = if self.tileset.columns > 0 { self.tileset.columns } else { fitting.max(1.0) as u32 };
                let start = |index: u32, side: f64| margin + f64::from(index) * (side + spacing);
                (start(self.id % columns, self.size.0), start(self.id / columns, self.size.1))
            }
        };
        if left.min(top) < 0.0 || left + self.size.0 > picture.width.into() || top + self.size.1 > picture.height.into()
        {
            return Err(Missing::Tile);
        }
        Ok((picture, Rect::sized(left as i32, top as i32, self.size.0 as i32, self.size.1 as i32)))
    }
}

pub fn is_one_way(class: &str, properties: &Properties, style: &Style) -> bool {
    is_true(properties, "oneway") || style.collides && class.eq_ignore_ascii_case(PLATFORM)
}

pub fn picture_of(image: &Image, inputs: &mut Inputs) -> Option<Rc<Picture>> {
    inputs
        .picture(&normalise(&image.source), image.transparent_colour.map(|color| [color.red, color.green, color.blue]))
}

pub fn piece((picture, source): (Rc<Picture>, Rect), corners: [Point; 4], tint: [u8; 4]) -> Piece {
    Piece { picture, source, corners: corners.map(whole_point).map(|(x, y)| (x as f32, y as f32)), tint }
}
