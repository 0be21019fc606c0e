//! Where an object's shape lies, once it is moved and rotated.

use std::f64::consts::FRAC_PI_2;

use super::element::FARTHEST;
use super::model::{MapObject, ObjectShape, Point};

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
