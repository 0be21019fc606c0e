//! One use of a tileset's tile: where it lands, how it looks and what it blocks.

use std::rc::Rc;

use super::model::{
    Contour, LayerStyle, MapImage, MapObject, Point, Properties, TileRef, Tileset, corners, is_true, placer,
};
use super::terrain::{CORNER_COST, TerrainPainter, Tracing};
use crate::assets::context::LevelContext;
use crate::assets::picture::LazyPicture;
use crate::physics::Rect;

/// The class that makes a one-way in a colliding layer.
pub const PLATFORM: &str = "platform";

pub struct PlacedTile {
    pub tile: TileRef,
    /// In the tileset's own pixels.
    size: Point,
    /// Where its top left, top right, bottom right and bottom left corners land.
    pub corners: [Point; 4],
}

impl PlacedTile {
    /// In a cell whose top left is (0, 0). A larger tile sticks out above and to the right.
    pub fn in_cell(tile: TileRef, cell: Point, context: &mut LevelContext) -> PlacedTile {
        let mut placed = PlacedTile::new(tile, context);
        let size = if placed.tile.tileset.fills_cell { cell } else { placed.size };
        placed.corners = placed.fitted(size).map(|(x, y)| (x, y + cell.1));
        placed
    }

    pub fn of_object(object: &MapObject, offset: Point, context: &mut LevelContext) -> Option<PlacedTile> {
        let mut placed = PlacedTile::new(object.tile.clone()?, context);
        let size = if object.size.0 == 0.0 || object.size.1 == 0.0 { placed.size } else { object.size };
        let (across, up) = placed.tile.tileset.anchor;
        let place = placer(object, offset);
        placed.corners = placed.fitted(size).map(|(x, y)| place((x - across * size.0, y + up * size.1)));
        Some(placed)
    }

    fn new(tile: TileRef, context: &mut LevelContext) -> PlacedTile {
        let size = size_of(&tile.tileset, tile.id, context);
        PlacedTile { tile, size, corners: corners(size) }
    }

    /// Its corners when flipped and stretched into a box whose bottom left is (0, 0).
    fn fitted(&self, size: Point) -> [Point; 4] {
        let TileRef { ref tileset, flip_x, flip_y, flip_diagonal, .. } = self.tile;
        let mut scale = (size.0 / self.size.0, size.1 / self.size.1);
        if tileset.keeps_aspect {
            scale = (scale.0.min(scale.1), scale.0.min(scale.1));
        }
        let turned = |(x, y): Point| if flip_diagonal { (y, x) } else { (x, y) };
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let (width, height) = turned(size);
        let centre_x = tileset.offset.0 * scale.0 + width / 2.0;
        let centre_y = tileset.offset.1 * scale.1 - height / 2.0;
        corners(self.size).map(|(x, y)| {
            let (x, y) = turned(((x - self.size.0 / 2.0) * scale.0, (y - self.size.1 / 2.0) * scale.1));
            (centre_x + x * sign(flip_x), centre_y + y * sign(flip_y))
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
        self.tile.details().map_or("", |details| &details.class)
    }

    /// Whether a property of its own says that it collides.
    pub fn is_marked_solid(&self) -> bool {
        let names = ["collides", "collide", "solid"];
        self.tile.details().is_some_and(|details| names.iter().any(|name| is_true(&details.properties, name)))
    }

    /// Its collision shapes, or else its whole box, as far as they count in a layer of that style.
    pub fn trace(&self, style: &LayerStyle, painter: &mut TerrainPainter) -> Tracing {
        let details = self.tile.details();
        let one_way = style.one_way || details.is_some_and(|tile| is_one_way(&tile.class, &tile.properties, style));
        let mut contours = Vec::new();
        for shape in details.iter().flat_map(|details| &details.shapes) {
            if painter.is_over_limit() {
                break;
            }
            let contour = Contour::of(shape, (0.0, 0.0));
            painter.work += CORNER_COST * contour.as_ref().map_or(1, |contour| contour.points.len().max(1));
            if let Some(contour) = contour {
                let one_way = one_way || is_one_way(&shape.class, &shape.properties, style);
                contours.push((contour.map(|point| self.place(point)), one_way));
            }
        }
        if contours.is_empty() {
            contours.push((Contour { points: self.corners.to_vec(), closed: true }, one_way));
        }
        let mut tracing = Tracing::default();
        for (contour, one_way) in contours.iter().filter(|(_, one_way)| style.collides || *one_way) {
            painter.trace(contour, *one_way, &mut tracing);
        }
        tracing
    }
}

pub fn is_one_way(class: &str, properties: &Properties, style: &LayerStyle) -> bool {
    is_true(properties, "oneway") || style.collides && class.eq_ignore_ascii_case(PLATFORM)
}

/// In its own pixels. A tile that is a whole picture follows that picture when it is resized.
fn size_of(tileset: &Tileset, id: u32, context: &mut LevelContext) -> Point {
    if let Some(details) = tileset.tiles.get(&id) {
        let picture = match details.image.as_ref().filter(|_| details.is_whole_image) {
            Some(MapImage::File(key)) => context.picture_to_measure(key),
            Some(MapImage::Embedded(picture)) => Some(picture.clone()),
            None => None,
        };
        if let Some(picture) = picture {
            return (picture.width.into(), picture.height.into());
        } else if details.size.0.min(details.size.1) >= 1.0 {
            return details.size;
        }
    }
    (tileset.tile_size.0.max(1.0), tileset.tile_size.1.max(1.0))
}

pub fn picture_to_draw(image: &MapImage, context: &mut LevelContext) -> Option<Rc<LazyPicture>> {
    match image {
        MapImage::File(key) => context.picture_to_draw(key),
        MapImage::Embedded(picture) => Some(picture.clone()),
    }
}

pub enum MissingArt {
    Tile,
    /// Which has had its warning.
    Picture,
}

/// A tile's picture, and its part of that.
pub fn art_of(tileset: &Tileset, id: u32, context: &mut LevelContext) -> Result<(Rc<LazyPicture>, Rect), MissingArt> {
    let own = tileset.tiles.get(&id).filter(|details| details.image.is_some());
    let image = own.map_or(&tileset.sheet, |details| &details.image).as_ref().ok_or(MissingArt::Tile)?;
    let picture = picture_to_draw(image, context).ok_or(MissingArt::Picture)?;
    let (width, height) = size_of(tileset, id, context);
    let (left, top) = match own {
        Some(details) => details.corner,
        None => {
            let Tileset { margin, spacing, .. } = *tileset;
            let fitting = (f64::from(picture.width) - margin + spacing) / (width + spacing);
            let columns = if tileset.columns > 0 { tileset.columns } else { fitting.max(1.0) as u32 };
            let start = |index: u32, side: f64| margin + f64::from(index) * (side + spacing);
            (start(id % columns, width), start(id / columns, height))
        }
    };
    if left.min(top) < 0.0 || left + width > picture.width.into() || top + height > picture.height.into() {
        return Err(MissingArt::Tile);
    }
    Ok((picture, Rect::sized(left as i32, top as i32, width as i32, height as i32)))
}
