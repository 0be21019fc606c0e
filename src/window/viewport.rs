//! Puts the game's picture in the window, enlarged by a whole number.

use macroquad::prelude as mq;

use super::canvas::{Canvas, corners, window_size};
use crate::physics::Rect;
use crate::world::Color;

const COPY_VERTICES: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; varying highp vec2 uv; uniform mat4 Projection;
void main() { gl_Position = Projection * vec4(position, 1); uv = texcoord; }";
/// Translucent drawing leaves the picture's own alpha below 1, which must not darken it.
const COPY_PIXELS: &str = "#version 100
varying highp vec2 uv; uniform sampler2D Texture;
void main() { gl_FragColor = vec4(texture2D(Texture, uv).rgb, 1); }";

/// Where the level is in the window.
pub struct Viewport {
    /// In the level's pixels.
    pub view: Rect,
    /// Of the view, in the window's pixels.
    top_left: (i32, i32),
    pub scale: i32,
}

impl Viewport {
    pub fn new(view: Rect) -> Viewport {
        let (window, size) = (window_size(), (view.width(), view.height()));
        let scale = (window.0 / size.0).min(window.1 / size.1).max(1);
        Viewport { view, scale, top_left: ((window.0 - size.0 * scale) / 2, (window.1 - size.1 * scale) / 2) }
    }

    /// The window's pixels that show `area` of the level.
    pub fn to_window(&self, area: Rect) -> Rect {
        // Whatever is this far out of view only needs to stay out of view.
        const FAR: i32 = 1 << 16;
        let x = |x: i32| self.top_left.0 + (x - self.view.left).clamp(-FAR, FAR) * self.scale;
        let y = |y: i32| self.top_left.1 + (y - self.view.top).clamp(-FAR, FAR) * self.scale;
        Rect::new(x(area.left), y(area.top), x(area.right + 1) - 1, y(area.bottom + 1) - 1)
    }

    pub fn to_level(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (
            self.view.left + (x - self.top_left.0).div_euclid(self.scale),
            self.view.top + (y - self.top_left.1).div_euclid(self.scale),
        )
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
