//! Turns contours into terrain, a column of pixels at a time.
//!
//! Corners are rounded to whole pixels, and a shape then takes every pixel that it touches. So a
//! ramp's column is as high as its edge gets within it, just as in a text level.

use std::collections::BTreeSet;

use super::contour::{Contour, whole, whole_point};
use super::model::Point;
use crate::physics::{Material, Rect, Terrain, TerrainBuilder};

type Patch = (Rect, Material);

/// The terrain of some contours, ready to be painted anywhere.
#[derive(Default)]
pub struct Tracing {
    patches: Vec<Patch>,
    /// For each flat edge that is not at a whole height, the row of pixels that it passes through.
    uneven_rows: Vec<Rect>,
}

/// Limits on the work, which keep a load to seconds: corners of tiles' shapes, edges met by
/// columns, and 16 px cells painted.
const MOST_CORNERS: usize = 8_000_000;
const MOST_CROSSINGS: usize = 2_000_000;
const MOST_CELLS: usize = 1 << 25;
/// How many pixels of uneven rows are searched for steps.
const MOST_UNEVEN_PIXELS: i32 = 1_000_000;

pub struct TerrainPainter {
    builder: TerrainBuilder,
    level: Rect,
    /// Held back in case the next patch continues it, as a row of wall tiles does.
    pending: Option<Patch>,
    corners: usize,
    crossings: usize,
    cells: usize,
    uneven_rows: Vec<Rect>,
    uneven_pixels: i32,
}

impl TerrainPainter {
    pub fn new(width: i32, height: i32) -> TerrainPainter {
        let (builder, level) = (TerrainBuilder::new(width, height), Rect::sized(0, 0, width, height));
        TerrainPainter {
            builder,
            level,
            pending: None,
            corners: 0,
            crossings: 0,
            cells: 0,
            uneven_rows: Vec::new(),
            uneven_pixels: 0,
        }
    }

    /// Whether it has given up.
    pub fn is_over_limit(&self) -> bool {
        self.corners > MOST_CORNERS || self.crossings > MOST_CROSSINGS || self.cells > MOST_CELLS
    }

    /// Grows with everything that is painted, from 0.
    pub fn amount_painted(&self) -> usize {
        self.cells
    }

    /// For a tile's shapes, which are worked out anew for each object that uses the tile.
    pub fn count_corners(&mut self, count: usize) {
        self.corners += count;
    }

    /// The terrain, and the places where rounding has left a step of one pixel in a floor.
    pub fn build(mut self) -> (Terrain, BTreeSet<(i32, i32)>) {
        self.flush();
        let terrain = self.builder.build();
        let mut steps = BTreeSet::new();
        for row in self.uneven_rows {
            let y = row.top;
            for x in row.left.max(1)..=(row.right + 1).min(self.level.right) {
                if is_step(&terrain, x - 1, x, y) || is_step(&terrain, x, x - 1, y) {
                    steps.insert((x, y));
                }
            }
        }
        (terrain, steps)
    }

    pub fn paint(&mut self, tracing: &Tracing, (dx, dy): (i32, i32)) {
        let moved = |rect: Rect| Rect::new(rect.left + dx, rect.top + dy, rect.right + dx, rect.bottom + dy);
        for &row in &tracing.uneven_rows {
            if self.uneven_pixels > MOST_UNEVEN_PIXELS {
                break;
            }
            self.uneven_pixels += row.width() + 1;
            self.uneven_rows.push(moved(row));
        }
        for &(rect, material) in &tracing.patches {
            let rect = moved(rect);
            self.cells += 1;
            if self.is_over_limit() {
                return;
            } else if let Some((last, kind)) = &mut self.pending
                && (*kind, last.top, last.bottom, last.right + 1) == (material, rect.top, rect.bottom, rect.left)
            {
                last.right = rect.right;
            } else {
                self.flush();
                self.pending = Some((rect, material));
            }
        }
    }

    fn flush(&mut self) {
        if let Some((rect, material)) = self.pending.take().filter(|(rect, _)| rect.overlaps(self.level)) {
            let cells = |from: i32, to: i32, last: i32| (to.min(last) - from.max(0)).max(0) as usize / 16 + 1;
            self.cells +=
                cells(rect.left, rect.right, self.level.right) * cells(rect.top, rect.bottom, self.level.bottom);
            self.builder.fill(rect, material);
        }
    }

    /// Adds a contour to `tracing`.
    pub fn trace(&mut self, contour: &Contour, one_way: bool, tracing: &mut Tracing) {
        let Tracing { patches, uneven_rows } = tracing;
        for (a, b) in sides(contour).filter(|(a, b)| a.1 == b.1 && a.1.fract() != 0.0) {
            let y = whole(a.1.floor());
            uneven_rows.push(Rect::new(whole(a.0.min(b.0)), y, whole(a.0.max(b.0)) - 1, y));
        }
        let (mut edges, upright): (Vec<ContourEdge>, Vec<ContourEdge>) =
            edges(contour).into_iter().partition(|edge| edge.run() > 0);
        if !one_way && (!contour.closed || edges.is_empty()) {
            let line = |edge: &ContourEdge| Rect::new(edge.left.0, edge.high(), edge.left.0, edge.low() - 1);
            patches.extend(upright.iter().map(|edge| (line(edge), Material::Wall)));
            patches.extend(edges.iter().filter_map(ContourEdge::ramp_side));
        }
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.left.0));
        let mut crossing: Vec<ContourEdge> = Vec::new();
        let mut x = edges.last().map_or(0, |edge| edge.left.0);
        while !(self.is_over_limit() || edges.is_empty() && crossing.is_empty()) {
            while let Some(edge) = edges.pop_if(|edge| edge.left.0 <= x) {
                crossing.push(edge);
            }
            self.crossings += crossing.len();
            crossing.sort_by(|a, b| a.middle_of(x).total_cmp(&b.middle_of(x)));
            // While all the edges are flat, every column is the same.
            let changes = crossing.iter().map(|edge| if edge.rise() == 0 { edge.right.0 } else { x + 1 });
            let end = changes.chain(edges.last().map(|edge| edge.left.0)).min().unwrap_or(x + 1);
            // A polygon is filled between pairs of edges. A line is its own top and bottom.
            for pair in crossing.chunks(if contour.closed { 2 } else { 1 }) {
                let (over, under) = (pair[0], pair[pair.len() - 1]);
                let top = over.top_of(x);
                let is_thin = one_way || !contour.closed && over.slope().is_some();
                let bottom = if is_thin { top } else { (under.bottom_of(x) - 1).max(top) };
                let column = Rect::new(x, top, end - 1, bottom);
                match over.slope() {
                    _ if one_way => patches.push((column, Material::OneWay)),
                    Some(dir) => {
                        patches.push((Rect { bottom: bottom.min(over.low() - 1), ..column }, Material::Slope(dir)));
                        if bottom >= over.low() {
                            patches.push((Rect { top: over.low(), ..column }, Material::Wall));
                        }
                    }
                    None => patches.push((column, Material::Wall)),
                }
            }
            x = end;
            crossing.retain(|edge| edge.right.0 > x);
        }
    }
}

/// Whether column `high` is a flat floor at `y`, and column `low` one at a pixel below that.
fn is_step(terrain: &Terrain, high: i32, low: i32, y: i32) -> bool {
    let is_floor = |x, y| {
        let here = terrain.at(x, y);
        (here.wall || here.one_way) && !here.slope && !terrain.at(x, y - 1).any()
    };
    is_floor(high, y) && terrain.at(high, y).wall && is_floor(low, y + 1)
}

fn sides(contour: &Contour) -> impl Iterator<Item = (Point, Point)> {
    let points = &contour.points;
    let next = points.iter().skip(1).chain(points.first().filter(|_| contour.closed));
    points.iter().copied().zip(next.copied())
}

fn edges(contour: &Contour) -> Vec<ContourEdge> {
    let mut edges = Vec::new();
    for (a, b) in sides(contour) {
        let (high, low): (Point, Point) = if a.1 < b.1 { (a, b) } else { (b, a) };
        let was_gentle = low.1 - high.1 < (low.0 - high.0).abs() + 0.5;
        let (high, low) = (whole_point(high), whole_point(low));
        let edge = ContourEdge::new(high, low);
        if was_gentle && edge.run() > 0 && edge.rise() == edge.run() + 1 {
            // Only rounding made it too steep to walk up, so it gets one more column at its foot.
            let foot = (low.0 + (low.0 - high.0).signum(), low.1);
            edges.push(ContourEdge::new(high, foot));
            edges.extend(contour.closed.then(|| ContourEdge::new(foot, low)));
        } else {
            edges.push(edge);
        }
    }
    edges
}

/// A straight line between corners of pixels.
#[derive(Clone, Copy)]
struct ContourEdge {
    left: (i32, i32),
    right: (i32, i32),
}

impl ContourEdge {
    fn new(a: (i32, i32), b: (i32, i32)) -> ContourEdge {
        ContourEdge { left: a.min(b), right: a.max(b) }
    }

    fn high(&self) -> i32 {
        self.left.1.min(self.right.1)
    }

    fn low(&self) -> i32 {
        self.left.1.max(self.right.1)
    }

    fn run(&self) -> i32 {
        self.right.0 - self.left.0
    }

    fn rise(&self) -> i32 {
        self.low() - self.high()
    }

    /// The way that it rises, if it is gentle enough to be a slope.
    fn slope(&self) -> Option<i32> {
        (1..=self.run()).contains(&self.rise()).then(|| (self.left.1 - self.right.1).signum())
    }

    /// Exact wherever the answer is a whole number.
    fn y_at(&self, x: i32) -> f64 {
        let fall = f64::from(self.right.1 - self.left.1) * f64::from(x - self.left.0);
        f64::from(self.left.1) + fall / f64::from(self.run())
    }

    fn middle_of(&self, column: i32) -> f64 {
        self.y_at(column).midpoint(self.y_at(column + 1))
    }

    fn top_of(&self, column: i32) -> i32 {
        self.y_at(column).min(self.y_at(column + 1)).floor() as i32
    }

    fn bottom_of(&self, column: i32) -> i32 {
        self.y_at(column).max(self.y_at(column + 1)).ceil() as i32
    }

    /// Where the tall side would be, if this line were a solid ramp.
    fn ramp_side(&self) -> Option<Patch> {
        let dir = self.slope()?;
        let x = if dir > 0 { self.right.0 } else { self.left.0 - 1 };
        Some((Rect::new(x, self.high(), x, self.low() - 1), Material::RampSide(dir)))
    }
}
