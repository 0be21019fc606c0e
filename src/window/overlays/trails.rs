//! The preview's trails, drawn over the game. They are in the window's own pixels, so that
//! two that are one level pixel apart can be told apart.

use crate::physics::{Rect, Shape};
use crate::script::{Art, Figure, Style};
use crate::tools::Preview;
use crate::tools::search::is_teleport;
use crate::window::canvas::{ACCENT, ALARM, Canvas, interface_scale};
use crate::window::scene::{Viewport, draw_figure};
use crate::world::Color;

pub const OLD_TRAIL: Color = Color([0xb2, 0xbd, 0xd2, 0x90]);
const SELECTED_TRAIL: Color = Color([0x7a, 0xe8, 0xda, 0xff]);
const TO_COME: Color = Color([0xff, 0xff, 0xff, 0x90]);

pub fn draw_preview(canvas: &mut Canvas, preview: &Preview, viewport: &Viewport) {
    let Preview { new, old, start, .. } = preview;
    let uses_pivots = start.content.settings.sprite_pivots;
    for encounter in &new.encounters.found {
        draw_translucent(canvas, &encounter.other, viewport, uses_pivots);
        draw_translucent(canvas, &encounter.player, viewport, uses_pivots);
    }
    draw_trail(canvas, &old.selected_points, viewport, OLD_TRAIL);
    draw_trail(canvas, &old.points, viewport, OLD_TRAIL);
    draw_trail(canvas, &new.selected_points, viewport, SELECTED_TRAIL);
    draw_trail(canvas, &new.points, viewport, ACCENT);
    if let (Some(_), Some(&(x, y))) = (&new.error, new.points.last().or(new.selected_points.last())) {
        canvas.rect(viewport.to_window(Rect::pixel(x, y - 1)).grown(2 * interface_scale()), ALARM);
    }
}

/// Its sprite, seen through. A script may draw more than that, so a larger box is outlined too.
fn draw_translucent(canvas: &mut Canvas, figure: &Figure, viewport: &Viewport, uses_pivots: bool) {
    let (shape, outline) = (figure.shape, viewport.to_window(figure.shape.rect()));
    let Art::Frame(sprite, frame) = &figure.art else { return canvas.outline(outline, TO_COME) };
    let foot = viewport.to_window(Rect::pixel(shape.x, shape.y));
    let style = Style { scale: (viewport.scale, viewport.scale), color: TO_COME, ..figure.style };
    let in_window = Figure { shape: Shape { x: foot.left, y: foot.top, ..shape }, style, ..figure.clone() };
    draw_figure(canvas, &in_window, uses_pivots);
    let source = sprite.frames[*frame].source;
    if shape.w > source.width() || shape.h > source.height() {
        canvas.outline(outline, TO_COME);
    }
}

/// A dot for each tick, so that their spacing shows the speed.
fn draw_trail(canvas: &mut Canvas, points: &[(i32, i32)], viewport: &Viewport, color: Color) {
    let dot = |(x, y): (i32, i32)| viewport.to_window(Rect::pixel(x, y - 1));
    let centre = |point| (dot(point).left + dot(point).width() / 2, dot(point).top + dot(point).height() / 2);
    for &[from, to] in points.array_windows() {
        if from == to || !viewport.view.overlaps(Rect::pixel(to.0, to.1 - 1)) {
            continue;
        }
        if !is_teleport(from, to) {
            canvas.line(centre(from), centre(to), color);
        }
        canvas.rect(dot(to), color);
    }
}
