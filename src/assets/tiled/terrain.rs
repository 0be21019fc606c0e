//! Turns contours into terrain, a column of pixels at a time.
//!
//! Corners are rounded to whole pixels, and a shape then takes every pixel that it touches. So a
//! ramp's column is as high as its edge gets within it, just as in a text level.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::model::{Contour, Point, whole_point};
use super::roundings::Roundings;
use crate::physics::{Material, Rect, Terrain, TerrainBuilder};

type Patch = (Rect, Material);

/// The terrain of some contours, ready to be painted anywhere.
#[derive(Default)]
pub struct Tracing {
    patches: Vec<Patch>,
    roundings: Roundings,
}

/// The budget that keeps a map's load to seconds. Painting one 16 px cell costs 1.
const MOST_WORK: usize = 1 << 27;
/// For each column of pixels that an edge crosses.
const CROSSING_COST: usize = 16;

pub struct TerrainPainter {
    builder: TerrainBuilder,
    level: Rect,
    /// Held back in case the next patch continues it, as a row of wall tiles does.
    pending: Option<Patch>,
    /// Toward `MOST_WORK`.
    work: usize,
    /// How many patches were inside the level.
    pub painted: usize,
    roundings: Roundings,
}

impl TerrainPainter {
    pub fn new(width: i32, height: i32) -> TerrainPainter {
        let (builder, level) = (TerrainBuilder::new(width, height), Rect::sized(0, 0, width, height));
        TerrainPainter { builder, level, pending: None, work: 0, painted: 0, roundings: Roundings::default() }
    }

    /// Whether it has given up.
    pub fn is_over_limit(&self) -> bool {
        self.work > MOST_WORK
    }

    /// The terrain, and the places where rounding has left a step or crack of one pixel in a floor.
    pub fn build(mut self) -> (Rc<Terrain>, BTreeSet<(i32, i32)>) {
        self.flush();
        let terrain = Rc::new(self.builder.build());
        let steps = self.roundings.steps_in(&terrain);
        (terrain, steps)
    }

    pub fn paint(&mut self, tracing: &Tracing, (dx, dy): (i32, i32)) {
        self.roundings.add_moved(&tracing.roundings, (dx, dy));
        for &(rect, material) in &tracing.patches {
            let rect = rect.offset(dx, dy);
            self.painted += usize::from(rect.overlaps(self.level));
            self.work += 1;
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
            self.work +=
                cells(rect.left, rect.right, self.level.right) * cells(rect.top, rect.bottom, self.level.bottom);
            self.builder.fill(rect, material);
        }
    }

    /// Adds a contour to `tracing`.
    pub fn trace(&mut self, contour: &Contour, one_way: bool, tracing: &mut Tracing) {
        let Tracing { patches, roundings } = tracing;
        sides(contour).for_each(|(a, b)| roundings.add_edge(a, b));
        let (mut edges, upright): (Vec<ContourEdge>, Vec<ContourEdge>) =
            edges(contour).into_iter().partition(|edge| edge.run() > 0);
        if !one_way && (!contour.closed || edges.is_empty()) {
            let line = |edge: &ContourEdge| Rect::new(edge.left.0, edge.high(), edge.left.0, edge.low() - 1);
            patches.extend(upright.iter().map(|edge| (line(edge), Material::Wall)));
            patches.extend(edges.iter().filter_map(ContourEdge::ramp_side));
            let corners = contour.points.iter().copied().map(whole_point);
            patches.extend(far_sides_of_hills(corners.clone()).into_iter().chain(far_sides_of_hills(corners.rev())));
        }
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.left.0));
        let mut crossing: Vec<ContourEdge> = Vec::new();
        let mut x = edges.last().map_or(0, |edge| edge.left.0);
        while !(self.is_over_limit() || edges.is_empty() && crossing.is_empty()) {
            while let Some(edge) = edges.pop_if(|edge| edge.left.0 <= x) {
                crossing.push(edge);
            }
            self.work += CROSSING_COST * crossing.len();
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

/// Softness spreads from a ramp through solid pixels, but a hill drawn as a line is hollow. So this marks
/// where the line comes back down through the rows of its ramps, going along it one way.
fn far_sides_of_hills(corners: impl Iterator<Item = (i32, i32)> + Clone) -> Vec<Patch> {
    let (mut patches, mut heading) = (Vec::new(), 0);
    // The first and last row of each ramp that has been climbed, the highest last.
    let mut climbed: Vec<(i32, i32)> = Vec::new();
    for (from, to) in corners.clone().zip(corners.skip(1)) {
        let (run, rise) = (to.0 - from.0, from.1 - to.1);
        if run != 0 && std::mem::replace(&mut heading, run.signum()) != run.signum() {
            climbed.clear();
        }
        if rise > 0 {
            climbed.extend((run != 0 && rise <= run.abs() + 1).then_some((to.1, from.1 - 1)));
            continue;
        }
        while let Some((top, bottom)) = climbed.pop_if(|(top, _)| *top <= to.1) {
            let rect = Rect::new(from.0.min(to.0) - i32::from(heading < 0), top, from.0.max(to.0), bottom.min(to.1));
            patches.push((rect, Material::RampSide(heading)));
            if bottom >= to.1 {
                climbed.push((to.1, bottom));
                break;
            }
        }
    }
    patches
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
