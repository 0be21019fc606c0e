//! The meaning of a move, written the slow and obvious way: every pixel of the body is tested
//! at every step. It shares no code with the engine, whose results must equal it.

use pixelstep::internals::physics::{Rect, Shape};

#[derive(Clone, Copy, Default)]
struct Pixel {
    solid: bool,
    one_way: bool,
    /// The direction that it rises in, or 0.
    slope: i32,
    soft_left: bool,
    soft_right: bool,
}

impl Pixel {
    fn is_soft(self, dir: i32) -> bool {
        if dir > 0 { self.soft_right } else { self.soft_left }
    }
}

#[derive(Default)]
pub struct Reference {
    width: i32,
    rows: Vec<Vec<Pixel>>,
    pub solids: Vec<Rect>,
    pub lifts: Vec<Rect>,
}

impl Reference {
    /// From rows of `#`, `=`, `/` and `\`, and walls and pixels of one-way that are off the grid.
    pub fn new(tiles: &[String], walls: &[Rect], one_ways: &[(i32, i32)]) -> Reference {
        let width = tiles[0].len() as i32 * 16;
        let pixel = |x: i32, y: i32| {
            let (row, column) = (tiles[y as usize / 16].as_bytes(), x as usize / 16);
            let tile = row[column];
            let before = row[..column].iter().rev().take_while(|&&other| other == tile).count() as i32;
            let run = before + row[column..].iter().take_while(|&&other| other == tile).count() as i32;
            let (dir, from_low_end) = match tile {
                b'/' => (1, before * 16 + x % 16),
                b'\\' => (-1, run * 16 - 1 - (before * 16 + x % 16)),
                _ => (0, 0),
            };
            let slope = if 16 - y % 16 <= from_low_end / run + 1 { dir } else { 0 };
            let solid = tile == b'#' || slope != 0 || walls.iter().any(|wall| wall.overlaps(Rect::pixel(x, y)));
            Pixel { solid, slope, one_way: tile == b'=' && y % 16 == 0, ..Pixel::default() }
        };
        let mut rows: Vec<Vec<Pixel>> =
            (0..tiles.len() as i32 * 16).map(|y| (0..width).map(|x| pixel(x, y)).collect()).collect();
        for &(x, y) in one_ways {
            rows[y as usize][x as usize].one_way = true;
        }
        for row in &mut rows {
            soften(row.iter_mut(), 1);
            soften(row.iter_mut().rev(), -1);
        }
        // What is under hard wall is hard.
        for (y, x) in (1..rows.len()).flat_map(|y| (0..width as usize).map(move |x| (y, x))) {
            let (above, pixel) = (rows[y - 1][x], &mut rows[y][x]);
            if above.solid && pixel.solid {
                pixel.soft_left &= above.soft_left;
                pixel.soft_right &= above.soft_right;
            }
        }
        Reference { width, rows, ..Reference::default() }
    }

    fn pixel(&self, x: i32, y: i32) -> Pixel {
        let beside_level = Pixel { solid: x < 0 || x >= self.width, ..Pixel::default() };
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(beside_level)
    }

    /// The pixels of the box, less the corners that soft terrain ignores.
    fn felt(&self, body: Shape) -> impl Iterator<Item = (i32, i32, Pixel)> {
        let rect = body.rect();
        let all =
            (rect.top..=rect.bottom).flat_map(move |y| (rect.left..=rect.right).map(move |x| (x, y, self.pixel(x, y))));
        all.filter(move |&(x, y, pixel)| {
            ![-1, 1].into_iter().any(|dir| pixel.is_soft(dir) && (x - body.x) * dir >= body.y - y)
        })
    }

    fn in_solid(&self, body: Shape) -> bool {
        self.solids.iter().any(|&solid| self.is_held_by(solid, body))
    }

    /// Whether the box overlaps `solid`, other than by a corner that a ramp has led into it.
    pub fn is_held_by(&self, solid: Rect, body: Shape) -> bool {
        let rect = body.rect();
        let (dir, near) = if solid.left > body.x { (1, solid.left) } else { (-1, solid.right) };
        let other_at = |x, y| self.solids.iter().find(|&&other| other != solid && other.overlaps(Rect::pixel(x, y)));
        let is_joined = |y| {
            let mut x = near - dir;
            while (x - body.x) * dir >= 0 && !(self.pixel(x, y).solid && self.pixel(x, y).is_soft(dir)) {
                let Some(other) = other_at(x, y) else { return false };
                x = if dir > 0 { other.left } else { other.right } - dir;
            }
            (x - body.x) * dir >= 0
        };
        let mut rows = vec![solid.top];
        if rect.top >= solid.top {
            while let Some(above) = other_at(near, rows[rows.len() - 1] - 1) {
                rows.push(above.top);
            }
            let cover = self.pixel(near, rows[rows.len() - 1] - 1);
            if cover.solid && !cover.is_soft(dir) {
                return solid.overlaps(rect);
            }
            rows.push(rect.top);
        }
        let mut pixels = (rect.top..=rect.bottom).flat_map(|y| (rect.left..=rect.right).map(move |x| (x, y)));
        let is_soft = rows.into_iter().all(is_joined);
        pixels.any(|(x, y)| solid.overlaps(Rect::pixel(x, y)) && !(is_soft && (x - body.x) * dir >= body.y - y))
    }

    /// Whether row `y` of the box holds the low end of a tread, in a one-way that rises toward `dir`.
    fn has_tread(&self, body: Shape, y: i32, dir: i32) -> bool {
        let at = |x, y| self.pixel(x, y).one_way && !self.pixel(x, y).solid;
        let steps_up = |x, y| at(x, y) && !at(x + dir, y) && at(x + dir, y - 1) && !at(x, y - 1);
        (body.rect().left..=body.rect().right).filter(|&x| at(x, y) && !at(x - dir, y)).any(|x| {
            let mut tread = (0..).map(|along| x + along * dir).take_while(|&x| at(x, y));
            steps_up(x - dir, y + 1) || tread.any(|x| steps_up(x, y))
        })
    }

    pub fn inside(&self, body: Shape) -> bool {
        self.in_solid(body) || self.felt(body).any(|(_, _, pixel)| pixel.solid)
    }

    fn ground_pixels(&self, body: Shape) -> impl Iterator<Item = Pixel> {
        self.felt(body.offset(0, 1))
            .filter(move |&(_, y, pixel)| pixel.solid || pixel.one_way && y == body.y)
            .map(|(_, _, pixel)| pixel)
    }

    pub fn on_ground(&self, body: Shape) -> bool {
        self.ground_pixels(body).next().is_some()
            || self.in_solid(body.offset(0, 1))
            || self.lifts.iter().any(|lift| lift.top == body.y && lift.shares_columns(body.rect()))
    }

    pub fn step_y(&self, body: Shape, dir: i32) -> Option<Shape> {
        let blocked = if dir > 0 { self.on_ground(body) } else { self.inside(body.offset(0, -1)) };
        (!blocked).then_some(body.offset(0, dir))
    }

    pub fn step_x(&self, body: Shape, dir: i32, do_slope: bool) -> Option<Shape> {
        let level = body.offset(dir, 0);
        if self.inside(level) {
            let is_ramp =
                |(x, _, pixel): (i32, i32, Pixel)| !pixel.solid || pixel.is_soft(dir) && (x - level.x) * dir >= 0;
            let climbs = do_slope && !self.in_solid(level) && self.felt(level).all(is_ramp);
            return Some(level.offset(0, -1)).filter(|&higher| climbs && !self.inside(higher));
        }
        let higher = level.offset(0, -1);
        if do_slope
            && self.on_ground(body)
            && self.has_tread(level, higher.y, dir)
            && self.felt(level).any(|(_, y, pixel)| pixel.one_way && y == higher.y)
            && !self.inside(higher)
        {
            return Some(higher);
        }
        let lower = level.offset(0, 1);
        let on_soft = |body| self.ground_pixels(body).any(|pixel| pixel.soft_left || pixel.soft_right);
        let descends = do_slope
            && self.on_ground(body)
            && !self.on_ground(level)
            && self.on_ground(lower)
            && (on_soft(body) || on_soft(lower) || self.has_tread(body, body.y, -dir));
        Some(if descends { lower } else { level })
    }
}

/// Marks each slope in a row, and what is joined to its tall side: terrain, then one-ways.
fn soften<'a>(row: impl Iterator<Item = &'a mut Pixel>, dir: i32) {
    let (mut in_solid, mut in_one_way) = (false, false);
    for pixel in row {
        in_one_way = (in_solid || in_one_way) && pixel.one_way && !pixel.solid;
        in_solid = pixel.slope == dir || in_solid && pixel.solid;
        *(if dir > 0 { &mut pixel.soft_right } else { &mut pixel.soft_left }) = in_solid || in_one_way;
    }
}

/// Steps `n` times, and stops before the first step that is blocked. True if none was.
pub fn repeat(body: &mut Shape, n: i32, step: impl Fn(Shape, i32) -> Option<Shape>) -> bool {
    (0..n.abs()).all(|_| step(*body, n.signum()).map(|next| *body = next).is_some())
}
