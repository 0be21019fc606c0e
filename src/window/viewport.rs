//! Puts the game's picture in the window.

use macroquad::prelude as mq;

use super::canvas::{Canvas, corners};
use crate::physics::Rect;
use crate::world::Color;

const COPY_VERTICES: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; varying highp vec2 uv; uniform mat4 Projection;
void main() { gl_Position = Projection * vec4(position, 1); uv = texcoord; }";
/// Translucent drawing leaves the picture's own alpha below 1, which must not darken it.
const COPY_PIXELS: &str = "#version 100
varying highp vec2 uv; uniform sampler2D Texture;
void main() { gl_FragColor = vec4(texture2D(Texture, uv).rgb, 1); }";

/// The size of a game's picture as its window opens.
pub fn opening_size((width, height): (i32, i32)) -> (i32, i32) {
    const ROOM: (i32, i32) = (1024, 640);
    let scale = (ROOM.0 / width).min(ROOM.1 / height).max(1);
    (width * scale, height * scale)
}

/// Where the level is in the window.
pub struct Viewport {
    /// In the level's pixels.
    pub view: Rect,
    /// Of the view, in the window's pixels.
    top_left: (i32, i32),
    /// A whole number, or one over a whole number.
    pub scale: f64,
}

impl Viewport {
    /// Centred in `area` of the window.
    pub fn new(view: Rect, scale: f64, area: Rect) -> Viewport {
        let margin = |room: i32, side: i32| (room - (f64::from(side) * scale) as i32) / 2;
        let left = area.left + margin(area.width(), view.width());
        let top = area.top + margin(area.height(), view.height());
        Viewport { view, scale, top_left: (left, top) }
    }

    /// The window's pixels that show `area` of the level.
    pub fn to_window(&self, area: Rect) -> Rect {
        // Whatever is this far out of view only needs to stay out of view.
        const FAR: i32 = 1 << 16;
        let scaled = |offset: i32| (f64::from(offset.clamp(-FAR, FAR)) * self.scale).floor() as i32;
        let x = |x: i32| self.top_left.0 + scaled(x - self.view.left);
        let y = |y: i32| self.top_left.1 + scaled(y - self.view.top);
        let (left, top) = (x(area.left), y(area.top));
        Rect::new(left, top, left.max(x(area.right + 1) - 1), top.max(y(area.bottom + 1) - 1))
    }

    pub fn to_level(&self, (x, y): (i32, i32)) -> (i32, i32) {
        let unscaled = |offset: i32| (f64::from(offset) / self.scale).floor() as i32;
        (self.view.left + unscaled(x - self.top_left.0), self.view.top + unscaled(y - self.top_left.1))
    }
}

pub struct Enlarger(Option<mq::Material>);

impl Enlarger {
    pub fn new() -> Enlarger {
        let shader = mq::ShaderSource::Glsl { vertex: COPY_VERTICES, fragment: COPY_PIXELS };
        Enlarger(mq::load_material(shader, mq::MaterialParams::default()).ok())
    }

    /// Leaves the canvas aimed at the window's own pixels.
    pub fn show(&self, canvas: &mut Canvas, picture: mq::Texture2D, viewport: &Viewport) {
        let whole = Rect::sized(0, 0, viewport.view.width(), viewport.view.height());
        canvas.aim(None, (0, 0), 1);
        self.0.iter().for_each(mq::gl_use_material);
        canvas.textured(Some(picture), whole, corners(viewport.to_window(viewport.view)), Color::WHITE);
        mq::gl_use_default_material();
    }
}
