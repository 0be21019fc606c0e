//! Draws a sprite or a box on its foot: mirrored, stretched, turned and tinted.

use std::rc::Rc;

use macroquad::prelude::Vec2;

use super::canvas::{Canvas, corners};
use crate::assets::Picture;
use crate::physics::{Rect, Shape};
use crate::script::{Art, Figure, Style};
use crate::world::Color;

pub fn draw_figure(canvas: &mut Canvas, figure: &Figure, placeholder: &Rc<Picture>, uses_pivots: bool) {
    let quad = quad_of(figure, uses_pivots);
    let [a, b, c, d] = quad.map(|(x, y)| Rect::pixel(x as i32, y as i32));
    // Before asking for the picture, which decodes it.
    if !canvas.shows(a.union(b).union(c).union(d).grown(1)) {
        return;
    }
    let Style { color, flash, alpha, .. } = figure.style;
    let faded =
        |Color([red, green, blue, own]): Color| Color([red, green, blue, (f64::from(own) * alpha).round() as u8]);
    let art = match &figure.art {
        Art::Frame(sprite, frame) => Some((sprite.picture(), sprite.frames[*frame].source)),
        Art::MissingSprite(_) => Some((placeholder.clone(), placeholder.whole())),
        Art::Box => None,
    };
    // Under a full flash, the picture would only show through a fade.
    if flash.is_none_or(|Color([.., strength])| strength < 255) {
        match &art {
            Some((picture, source)) => canvas.picture(picture, *source, quad, faded(color)),
            None => canvas.quad(quad, faded(color)),
        }
    }
    match (flash, &art) {
        (Some(flash), Some((picture, source))) => canvas.silhouette(picture, *source, quad, faded(flash)),
        (Some(flash), None) => canvas.quad(quad, faded(flash)),
        (None, _) => {}
    }
}

/// Where the corners of its art go, clockwise from the art's own top left.
fn quad_of(Figure { art, shape, is_mirrored, style }: &Figure, uses_pivots: bool) -> [(f32, f32); 4] {
    let (w, h, pivot) = match art {
        Art::Frame(sprite, frame) => {
            let frame = &sprite.frames[*frame];
            (frame.source.width(), frame.source.height(), frame.pivot.filter(|_| uses_pivots))
        }
        Art::Box | Art::MissingSprite(_) => (shape.w, shape.h, None),
    };
    let from_foot = match pivot {
        Some((x, y)) => Rect::sized(if *is_mirrored { x - w } else { -x }, -y, w, h),
        None => Shape { x: 0, y: 0, w, h }.rect(),
    };
    let scale = Vec2::new(style.scale.0 as f32, style.scale.1 as f32);
    let mut quad = corners(from_foot).map(|corner| (Vec2::from(corner) * scale).round());
    if *is_mirrored {
        quad = [quad[1], quad[0], quad[3], quad[2]];
    }
    if style.angle != 0.0 {
        let (centre, turn) =
            ((quad[0] + quad[2]) / 2.0, Vec2::from_angle(style.angle.rem_euclid(360.0).to_radians() as f32));
        quad = quad.map(|corner| centre + turn.rotate(corner - centre));
    }
    let foot = Vec2::new((shape.x + style.offset.0) as f32, (shape.y + style.offset.1) as f32);
    quad.map(|corner| (foot + corner).into())
}
