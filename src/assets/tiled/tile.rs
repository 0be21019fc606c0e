//! One use of a tileset's tile: where it lands, how it looks and what it blocks.

use std::rc::Rc;

use super::model::{
    Contour, LayerStyle, MapImage, MapObject, Point, Property, TileRef, Tileset, corners, extent, placer, whole_point,
};
use super::terrain::{TerrainPainter, Tracing};
use crate::assets::context::{LevelContext, Vocabulary};
use crate::assets::level::TilePose;
use crate::assets::picture::Picture;
use crate::physics::Rect;

#[derive(Clone)]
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

    pub fn properties(&self) -> &[Property] {
        self.tile.details().map_or(&[], |details| &details.properties)
    }

    /// Each of its collision shapes, and where that lands.
    pub fn shapes(&self) -> impl Iterator<Item = (&MapObject, Contour)> {
        let shapes = self.tile.details().into_iter().flat_map(|details| &details.shapes);
        shapes.filter_map(|shape| Some((shape, Contour::of(shape, (0.0, 0.0))?.map(|point| self.place(point)))))
    }

    /// Its collision shapes, or else its whole box, as far as they count in that style.
    pub fn trace(&self, style: LayerStyle, vocabulary: &Vocabulary, painter: &mut TerrainPainter) -> Tracing {
        let styled =
            |(shape, contour): (&MapObject, _)| (contour, style.marked(&shape.class, &shape.properties, vocabulary));
        let mut contours: Vec<_> = self.shapes().map(styled).collect();
        if contours.is_empty() {
            contours.push((Contour { points: self.corners.to_vec(), closed: true }, style));
        }
        let mut tracing = Tracing::default();
        for (contour, style) in contours.iter().filter(|(_, style)| style.collides || style.one_way) {
            painter.trace(contour, style.one_way, &mut tracing);
        }
        tracing
    }

    pub fn pose(&self, foot: (i32, i32)) -> TilePose {
        let [origin, right, _, bottom] = self.corners;
        let [across, down] = [right, bottom].map(|(x, y)| (x - origin.0, y - origin.1));
        // Trimmed, so that right angles are exact and platforms agree.
        let angle = ((-down.0).atan2(down.1).to_degrees() * 1e3 + 360e3).round() % 360e3 / 1e3;
        let bounds = extent(self.shapes().flat_map(|(_, contour)| contour.points)).map(|(low, high)| {
            let ((left, top), (right, bottom)) = (whole_point(low), whole_point(high));
            Rect::new(left, top, right - 1, bottom - 1).offset(-foot.0, -foot.1)
        });
        TilePose { is_mirrored: across.0 * down.1 < across.1 * down.0, angle, bounds }
    }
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

pub fn picture_to_draw(image: &MapImage, context: &mut LevelContext) -> Option<Rc<Picture>> {
    match image {
        MapImage::File(key) => context.picture_to_draw(key),
        MapImage::Embedded(picture) => Some(picture.clone()),
    }
}

/// A tile's picture, and its part of that. `None` if the tileset lacks the tile.
pub fn art_of(tileset: &Tileset, id: u32, context: &mut LevelContext) -> Option<(Rc<Picture>, Rect)> {
    let own = tileset.tiles.get(&id).filter(|details| details.image.is_some());
    let image = own.map_or(&tileset.sheet, |details| &details.image).as_ref()?;
    let Some(picture) = picture_to_draw(image, context) else {
        return Some((Picture::placeholder(), Picture::placeholder().whole()));
    };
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
    let fits = left.min(top) >= 0.0 && left + width <= picture.width.into() && top + height <= picture.height.into();
    fits.then(|| (picture, Rect::sized(left as i32, top as i32, width as i32, height as i32)))
}
