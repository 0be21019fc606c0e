//! Drawing in whole pixels. Everything is a quad, so neighbours that share a picture batch.

use std::rc::Rc;

use macroquad::prelude as mq;

use super::atlas::Atlas;
use crate::assets::Picture;
use crate::assets::font::{Font, GLYPH_WIDTH, Glyph, LINE_HEIGHT};
use crate::physics::{MAX_DISTANCE, Rect};
use crate::world::Color;

/// Macroquad keeps 0.4 MB for each batch that ever waited at once, so no more than this may.
const MOST_WAITING_BATCHES: u32 = 8;
/// The interface's scale on a display of ordinary density. A larger window gives it more room, not larger letters.
pub const USUAL_INTERFACE_SCALE: i32 = 2;
/// The scale is less where the interface would not have this much room.
const SMALLEST_INTERFACE: (i32, i32) = (480, 270);
/// Round the text on a card.
pub const CARD_MARGIN: i32 = 3;

pub const PAPER: Color = Color([0x17, 0x14, 0x2b, 0xec]);
pub const INK: Color = Color([0xff, 0xf4, 0xdc, 0xff]);
pub const FAINT: Color = Color([0x9a, 0xa6, 0xc2, 0xff]);
pub const TRACK: Color = Color([0x47, 0x4e, 0x6d, 0xff]);
pub const ACCENT: Color = Color([0xff, 0xd7, 0x5e, 0xff]);
pub const ALARM: Color = Color([0xff, 0x5f, 0x68, 0xff]);

const COPY_VERTICES: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; varying highp vec2 uv; uniform mat4 Projection;
void main() { gl_Position = Projection * vec4(position, 1); uv = texcoord; }";
/// Translucent drawing leaves the picture's own alpha below 1, which must not darken it.
const COPY_PIXELS: &str = "#version 100
varying highp vec2 uv; uniform sampler2D Texture;
void main() { gl_FragColor = vec4(texture2D(Texture, uv).rgb, 1); }";

pub struct Canvas {
    /// One white pixel, which makes plain shapes.
    white: Rc<Picture>,
    atlas: Atlas,
    opaque_copy: Option<mq::Material>,
    quad: mq::Mesh,
    camera: mq::Camera2D,
    waiting_batches: u32,
    /// What is on the surface being drawn to, in the coordinates that callers use.
    visible: Rect,
}

/// In real pixels, whatever the display's density.
pub fn window_size() -> (i32, i32) {
    let (width, height) = macroquad::miniquad::window::screen_size();
    ((width as i32).max(1), (height as i32).max(1))
}

pub fn interface_scale() -> i32 {
    let (width, height) = window_size();
    let usual = (USUAL_INTERFACE_SCALE as f32 * mq::screen_dpi_scale()).round() as i32;
    usual.min(width / SMALLEST_INTERFACE.0).min(height / SMALLEST_INTERFACE.1).max(1)
}

/// The whole window, in interface units.
pub fn interface() -> Rect {
    let (width, height) = window_size();
    Rect::sized(0, 0, width / interface_scale(), height / interface_scale())
}

pub fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * GLYPH_WIDTH
}

/// How many characters fit in that width.
pub fn columns_in(width: i32) -> usize {
    (width / GLYPH_WIDTH).max(1) as usize
}

pub type TextLine = (String, Color);

/// Breaks text into lines no wider than `width`.
pub fn wrap(text: &str, width: i32, color: Color) -> Vec<TextLine> {
    Font::built_in().wrap(text, width).into_iter().map(|line| (line.to_owned(), color)).collect()
}

pub fn corners(rect: Rect) -> [(f32, f32); 4] {
    let [left, top, right, bottom] = [rect.left, rect.top, rect.right + 1, rect.bottom + 1].map(|edge| edge as f32);
    [(left, top), (right, top), (right, bottom), (left, bottom)]
}

impl Canvas {
    pub fn new() -> Canvas {
        let quad = mq::Mesh { vertices: Vec::new(), indices: vec![0, 1, 2, 0, 2, 3], texture: None };
        let shader = mq::ShaderSource::Glsl { vertex: COPY_VERTICES, fragment: COPY_PIXELS };
        Canvas {
            white: Rc::new(Picture::new(1, 1, || Some(vec![255; 4]))),
            atlas: Atlas::new(),
            opaque_copy: mq::load_material(shader, mq::MaterialParams::default()).ok(),
            quad,
            camera: mq::Camera2D::default(),
            waiting_batches: 0,
            visible: Rect::pixel(0, 0),
        }
    }

    /// From now on draws to `target`, or to the window, with each unit `scale` pixels wide.
    pub fn aim(&mut self, target: Option<&mq::RenderTarget>, top_left: (i32, i32), scale: i32) {
        let size =
            target.map_or_else(window_size, |target| (target.texture.width() as i32, target.texture.height() as i32));
        let extent = mq::vec2(size.0 as f32, size.1 as f32) / scale as f32;
        self.visible = Rect::sized(top_left.0, top_left.1, extent.x.ceil() as i32, extent.y.ceil() as i32);
        self.camera = mq::Camera2D {
            target: extent / 2.0,
            zoom: 2.0 / extent,
            render_target: target.cloned(),
            ..Default::default()
        };
        mq::set_camera(&self.camera);
        self.atlas.tidy();
    }

    /// Part of a picture; `corners` are where its own go, clockwise from the top left.
    pub fn picture(&mut self, picture: &Rc<Picture>, source: Rect, corners: [(f32, f32); 4], color: Color) {
        self.part(picture, source, false, corners, color);
    }

    /// Likewise, but all in one colour.
    pub fn silhouette(&mut self, picture: &Rc<Picture>, source: Rect, corners: [(f32, f32); 4], color: Color) {
        self.part(picture, source, true, corners, color);
    }

    pub fn quad(&mut self, corners: [(f32, f32); 4], color: Color) {
        self.part(&self.white.clone(), Rect::pixel(0, 0), false, corners, color);
    }

    fn part(&mut self, picture: &Rc<Picture>, source: Rect, is_silhouette: bool, to: [(f32, f32); 4], color: Color) {
        // Setting the camera makes macroquad draw all that waits.
        let entry = self.atlas.entry(picture, source, is_silhouette, || mq::set_camera(&self.camera));
        let (texture, area) = (entry.texture.clone(), entry.area);
        self.textured(texture, area, to, color);
    }

    /// Part of what has been drawn to another surface.
    pub fn copy(&mut self, from: mq::RenderTarget, source: Rect, to: Rect) {
        self.opaque_copy.iter().for_each(mq::gl_use_material);
        self.textured(from.texture, source, corners(to), Color::WHITE);
        mq::gl_use_default_material();
    }

    fn textured(&mut self, texture: mq::Texture2D, source: Rect, to: [(f32, f32); 4], Color(color): Color) {
        // Sampling just inside the source keeps a neighbouring tile from bleeding in.
        const INSET: [(f32, f32); 4] = [(0.01, 0.01), (-0.01, 0.01), (-0.01, -0.01), (0.01, -0.01)];
        let size = texture.size();
        let origin = mq::vec2(self.visible.left as f32, self.visible.top as f32);
        self.quad.vertices.clear();
        self.quad.vertices.extend(to.into_iter().zip(corners(source)).zip(INSET).map(|((to, from), inset)| {
            mq::Vertex {
                position: (mq::Vec2::from(to) - origin).extend(0.0),
                uv: (mq::Vec2::from(from) + mq::Vec2::from(inset)) / size,
                color,
                normal: mq::Vec4::ZERO,
            }
        }));
        if self.quad.texture.as_ref() != Some(&texture) {
            self.waiting_batches = (self.waiting_batches + 1) % MOST_WAITING_BATCHES;
            if self.waiting_batches == 0 {
                mq::set_camera(&self.camera);
            }
        }
        self.quad.texture = Some(texture);
        mq::draw_mesh(&self.quad);
    }

    pub fn shows(&self, area: Rect) -> bool {
        self.visible.overlaps(area)
    }

    pub fn rect(&mut self, rect: Rect, color: Color) {
        if self.shows(rect) {
            self.quad(corners(rect), color);
        }
    }

    /// The pixels whose middles are within `radius` of that pixel's top left corner.
    pub fn circle(&mut self, (x, y): (i32, i32), radius: f64, color: Color) {
        let reach = radius.ceil() as i32;
        for row in (y - reach).max(self.visible.top)..(y + reach).min(self.visible.bottom + 1) {
            let half = (radius.powi(2) - (f64::from(row - y) + 0.5).powi(2)).max(0.0).sqrt().round() as i32;
            let (left, right) = ((x - half).max(self.visible.left), (x + half - 1).min(self.visible.right));
            self.rect(Rect::new(left, row, right, row), color);
        }
    }

    pub fn outline(&mut self, rect: Rect, color: Color) {
        let (left, right) = (Rect { right: rect.left, ..rect }, Rect { left: rect.right, ..rect });
        [rect.row(rect.top), rect.row(rect.bottom), left, right].into_iter().for_each(|side| self.rect(side, color));
    }

    /// One pixel wide, with both its ends.
    pub fn line(&mut self, from: (i32, i32), to: (i32, i32), color: Color) {
        let (from, to) = (mq::vec2(from.0 as f32, from.1 as f32) + 0.5, mq::vec2(to.0 as f32, to.1 as f32) + 0.5);
        let span = (to - from).abs();
        // A parallelogram one pixel thick across its longer axis covers one pixel a step.
        let along = if span == mq::Vec2::ZERO { mq::vec2(0.5, 0.0) } else { (to - from) / span.max_element() / 2.0 };
        let across = if span.x >= span.y { mq::vec2(0.0, 0.5) } else { mq::vec2(0.5, 0.0) };
        let quad = [from - along - across, to + along - across, to + along + across, from - along + across];
        self.quad(quad.map(Into::into), color);
    }

    pub fn text(&mut self, text: &str, x: i32, y: i32, color: Color) {
        self.scaled_text(text, &Font::built_in(), (x, y), 1, color);
    }

    pub fn scaled_text(&mut self, text: &str, font: &Font, (left, top): (i32, i32), scale: i32, color: Color) {
        let line_height = font.line_height * scale;
        for (y, line) in (top..=self.visible.bottom + line_height).step_by(line_height as usize).zip(text.lines()) {
            let mut x = left;
            for Glyph { art, offset: (dx, dy), advance } in line.chars().map(|letter| font.glyph(letter)) {
                if let Some((picture, source)) = art {
                    let area =
                        Rect::sized(x + dx * scale, y + dy * scale, source.width() * scale, source.height() * scale);
                    if self.shows(area) {
                        self.picture(&picture, source, corners(area), color);
                    }
                }
                x = (x + advance * scale).min(MAX_DISTANCE);
            }
        }
    }

    /// Lines of text on a card, whose size [`card_size`] gives.
    pub fn card(&mut self, lines: &[TextLine], left: i32, top: i32, paper: Color) {
        let (width, height) = card_size(lines);
        self.rect(Rect::sized(left, top, width, height), paper);
        self.lines(lines, left + CARD_MARGIN, top + CARD_MARGIN);
    }

    pub fn lines(&mut self, lines: &[TextLine], left: i32, top: i32) {
        for (row, (line, color)) in (0..).zip(lines) {
            self.text(line, left, top + row * LINE_HEIGHT, *color);
        }
    }
}

pub fn card_size(lines: &[TextLine]) -> (i32, i32) {
    let widest = lines.iter().map(|(line, _)| text_width(line)).max().unwrap_or(0);
    (widest + 2 * CARD_MARGIN, lines.len() as i32 * LINE_HEIGHT + CARD_MARGIN + 1)
}
