//! F4: where the player can get to, the route through the level, and where the way ends.

use crate::physics::Rect;
use crate::tools::Trail;
use crate::tools::search::{Survey, Way};
use crate::window::canvas::{ALARM, Canvas, interface_scale};
use crate::window::viewport::Viewport;
use crate::world::Color;

const REACHED: Color = Color([0x4c, 0xe0, 0x8a, 0x38]);
const ROUTE: Color = Color([0x6c, 0xff, 0xa0, 0xff]);
/// A route that worked before the last change.
const OLD_ROUTE: Color = Color([0xb2, 0xbd, 0xd2, 0x90]);
/// In interface units.
const MARK_RADIUS: i32 = 4;

pub fn draw_way(canvas: &mut Canvas, survey: &Survey, viewport: &Viewport) {
    let view = viewport.view;
    for &(x, y) in &survey.tiles {
        let tile = Rect::sized(x, y, Survey::TILE, Survey::TILE);
        if tile.overlaps(view) {
            let (left, top) = (tile.left.max(view.left), tile.top.max(view.top));
            let in_view = Rect::new(left, top, tile.right.min(view.right), tile.bottom.min(view.bottom));
            canvas.rect(viewport.to_window(in_view), REACHED);
        }
    }
    let in_window = |(x, y): (i32, i32)| {
        let dot = viewport.to_window(Rect::pixel(x, y - 1));
        (dot.left, dot.top)
    };
    let is_in_view = |(x, y): (i32, i32)| view.overlaps(Rect::pixel(x, y - 1));
    let color = if survey.way == Way::Found { ROUTE } else { OLD_ROUTE };
    for &[from, to] in survey.route.array_windows() {
        if from != to && is_in_view(from) && is_in_view(to) && !Trail::is_teleport(from, to) {
            draw_thick_line(canvas, in_window(from), in_window(to), color);
        }
    }
    if let (Some(end), Way::InDoubt | Way::Lost | Way::NotFound) = (survey.furthest, survey.way) {
        // Out of view, the cross waits at the edge that is nearest to it.
        let radius = MARK_RADIUS * interface_scale();
        let (inside, (x, y)) = (viewport.to_window(view).grown(-radius), in_window(end));
        let (x, y) = (x.max(inside.left).min(inside.right), y.max(inside.top).min(inside.bottom));
        for slant in [-radius, radius] {
            draw_thick_line(canvas, (x - radius, y - slant), (x + radius, y + slant), ALARM);
        }
    }
}

fn draw_thick_line(canvas: &mut Canvas, from: (i32, i32), to: (i32, i32), color: Color) {
    for (dx, dy) in [(0, 0), (1, 0), (0, 1)] {
        canvas.line((from.0 + dx, from.1 + dy), (to.0 + dx, to.1 + dy), color);
    }
}
