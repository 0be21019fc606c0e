//! Paints terrain that has no tiles of its own, from its very pixels, so any ramp gets its grass.
//!
//! A sprite gives the look, as square tiles side by side: the fill; the surface, whose row d goes d pixels under any open
//! top; a one-way; and perhaps an open left side and an underside, which are laid on likewise.

use std::collections::HashMap;
use std::rc::Rc;

use super::canvas::{Canvas, corners};
use crate::assets::Picture;
use crate::physics::{Contact, Rect, Terrain};
use crate::sim::Moment;
use crate::world::Color;

/// Terrain is painted in squares of this side as they come into view.
const CHUNK: i32 = 64;
const DEEPEST_SURFACE: i32 = 32;

type Rgba = [u8; 4];

#[derive(Default)]
pub struct Ground {
    painted: Chunks,
    outlined: Chunks,
}

#[derive(Default)]
struct Chunks {
    source: Option<(Rc<Terrain>, Option<Rc<Picture>>)>,
    /// `None` where there is nothing to show.
    pictures: HashMap<(i32, i32), Option<Rc<Picture>>>,
}

impl Ground {
    pub fn draw(&mut self, canvas: &mut Canvas, moment: &Moment, view: Rect) {
        let look = moment
            .content
            .program
            .sprites
            .get(moment.world.level.terrain_sprite())
            .map(|sprite| sprite.picture().clone());
        let terrain = &moment.world.level.terrain;
        self.painted.draw(canvas, terrain, look.clone(), view, |x, y| paint(terrain, look.as_deref(), x, y));
    }

    /// What collides, whatever the level looks like.
    pub fn draw_outline(&mut self, canvas: &mut Canvas, moment: &Moment, view: Rect) {
        let terrain = &moment.world.level.terrain;
        self.outlined.draw(canvas, terrain, None, view, |x, y| match terrain.at(x, y) {
            Contact { one_way: true, .. } => [0x7a, 0xe8, 0xda, 0xff],
            here if !here.is_solid() => [0; 4],
            _ if !borders_air(terrain, x, y) => [0x17, 0x14, 0x2b, 0x60],
            Contact { slope: true, .. } => [0xff, 0xd7, 0x5e, 0xff],
            _ => [0xff; 4],
        });
    }
}

impl Chunks {
    fn draw(
        &mut self,
        canvas: &mut Canvas,
        terrain: &Rc<Terrain>,
        look: Option<Rc<Picture>>,
        view: Rect,
        color_at: impl Fn(i32, i32) -> Rgba,
    ) {
        let area_of = |(column, row): (i32, i32)| Rect::sized(column * CHUNK, row * CHUNK, CHUNK, CHUNK);
        match self.source.replace((terrain.clone(), look.clone())) {
            Some((_, old_look)) if old_look.as_ref().map(Rc::as_ptr) != look.as_ref().map(Rc::as_ptr) => {
                self.pictures.clear()
            }
            // A stroke in the editor changes few of them.
            Some((old, _)) if !Rc::ptr_eq(&old, terrain) => {
                self.pictures.retain(|&chunk, _| old.is_same_around(terrain, area_of(chunk).grown(DEEPEST_SURFACE)))
            }
            _ => {}
        }
        self.pictures.retain(|&chunk, _| area_of(chunk).overlaps(view.grown(4 * CHUNK)));
        for row in view.top.div_euclid(CHUNK)..=view.bottom.div_euclid(CHUNK) {
            for column in view.left.div_euclid(CHUNK)..=view.right.div_euclid(CHUNK) {
                let area = area_of((column, row));
                let paint_chunk = || {
                    let inside = |x, y| if (0..terrain.width()).contains(&x) { color_at(x, y) } else { [0; 4] };
                    let rgba = (0..CHUNK * CHUNK)
                        .flat_map(|index| inside(area.left + index % CHUNK, area.top + index / CHUNK));
                    let rgba = rgba.collect();
                    Rc::new(Picture::new(CHUNK as u32, CHUNK as u32, || Some(rgba)))
                };
                let has_terrain = || !terrain.is_empty_around(area.swept(0, -DEEPEST_SURFACE));
                if let Some(picture) =
                    self.pictures.entry((column, row)).or_insert_with(|| has_terrain().then(paint_chunk))
                {
                    canvas.picture(picture, picture.whole(), corners(area), Color::WHITE);
                }
            }
        }
    }
}

/// Terrain that reaches the level's top or bottom seems to go on.
fn is_air(terrain: &Terrain, x: i32, y: i32) -> bool {
    !terrain.at(x, y.clamp(0, terrain.height() - 1)).is_solid()
}

fn borders_air(terrain: &Terrain, x: i32, y: i32) -> bool {
    [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().any(|(dx, dy)| is_air(terrain, x + dx, y + dy))
}

fn paint(terrain: &Terrain, look: Option<&Picture>, x: i32, y: i32) -> Rgba {
    const FILL: i32 = 0;
    const SURFACE: i32 = 1;
    const ONE_WAY: i32 = 2;
    const SIDE: i32 = 3;
    const UNDERSIDE: i32 = 4;
    let look = look.filter(|look| look.paints_terrain());
    let (side, tiles) = look.map_or((4, 3), |look| (look.height as i32, (look.width / look.height) as i32));
    let sample = |tile: i32, column: i32, row: i32| match look {
        Some(look) => {
            look.rgba.as_chunks().0
                [(row.rem_euclid(side) * tiles * side + tile * side + column.rem_euclid(side)) as usize]
        }
        None => [[0x6d, 0x44, 0x41, 0xff], [0x4b, 0x9f, 0x56, 0xff], [0xdb, 0xa5, 0x6c, 0xff]][tile as usize],
    };
    let depths = 0..side.min(DEEPEST_SURFACE);
    if !terrain.at(x, y).is_solid() {
        return depths
            .clone()
            .find(|depth| terrain.at(x, y - depth).one_way)
            .map_or([0; 4], |depth| sample(ONE_WAY, x, depth));
    }
    // How far it is to the air that way.
    let depth =
        |dx: i32, dy: i32| depths.clone().find(|depth| is_air(terrain, x + dx * (depth + 1), y + dy * (depth + 1)));
    let shows = |color: &Rgba| color[3] >= 0x80;
    let from_top = depth(0, -1);
    let surface = from_top.map(|depth| sample(SURFACE, x, depth)).filter(shows);
    let edge = || {
        // A slope's face is a top, and no side.
        let from_side = || {
            [-1, 1].into_iter().filter_map(|dx| depth(dx, 0).filter(|depth| !terrain.at(x + dx * depth, y).slope)).min()
        };
        let under = || depth(0, 1).map(|depth| sample(UNDERSIDE, x, side - 1 - depth)).filter(shows);
        let beside = || from_side().map(|depth| sample(SIDE, depth, y)).filter(shows);
        (tiles > UNDERSIDE).then(under).flatten().or_else(|| (tiles > SIDE).then(beside)?)
    };
    let [red, green, blue, alpha] = surface.or_else(edge).unwrap_or_else(|| sample(FILL, x, y));
    // Without sides of its own, it gets a dark line round it.
    if tiles <= SIDE && from_top != Some(0) && borders_air(terrain, x, y) {
        [red / 2, green / 2, blue / 3 * 2, alpha]
    } else {
        [red, green, blue, alpha]
    }
}
