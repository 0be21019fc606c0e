//! Draws the game at its own size, and enlarges that picture into the window.

use macroquad::prelude as mq;

use super::canvas::{Canvas, PAPER, corners};
use super::ground::Ground;
use crate::assets::Picture;
use crate::files::Diagnostic;
use crate::physics::{Rect, Shape};
use crate::script::{Art, Draw, DrawHooks, Figure, Host, Style};
use crate::sim::Moment;
use crate::world::Color;

const DEFAULT_BACKGROUND: Color = Color([0x29, 0x36, 0x6f, 0xff]);
/// A background sprite scrolls this many times slower than the level.
const BACKGROUND_DISTANCE: i32 = 8;

#[derive(Default)]
pub struct Scene {
    pub hides_hud: bool,
    /// Draws the terrain as it collides, over whatever it looks like.
    pub outlines_terrain: bool,
    /// From a draw hook, in the last frame.
    pub error: Option<Diagnostic>,
    /// What draw hooks have printed, and the mistakes not told before, until they are taken.
    pub prints: Vec<String>,
    pub mistakes: Vec<Diagnostic>,
    target: Option<mq::RenderTarget>,
    /// For a picture that a shake has pushed past the level's edge.
    shaken_target: Option<mq::RenderTarget>,
    hooks: DrawHooks,
    ground: Ground,
}

impl Scene {
    /// Leaves the canvas aimed at the window's own pixels.
    pub fn draw(&mut self, canvas: &mut Canvas, host: &Host, moment: &mut Moment, viewport: &Viewport) {
        let (size, uses_pivots) = (moment.content.settings.view_size, moment.content.settings.sprite_pivots);
        let is_the_cameras = viewport.view == moment.world.view(size);
        let view = if is_the_cameras { moment.world.view_within_bounds(size) } else { viewport.view };
        let drawing = self.hooks.draw(host, &mut moment.world, &moment.content.program, view);
        self.prints.extend(drawing.prints);
        self.mistakes.extend(drawing.warnings);
        // The tick in its note changes on every frame, but it is the same mistake.
        if drawing.error.as_ref().map(Diagnostic::order) != self.error.as_ref().map(Diagnostic::order) {
            self.mistakes.extend(drawing.error.clone());
            self.error = drawing.error;
        }

        let (mut target, world) = (target_for(&mut self.target, view), &moment.world);
        canvas.aim(Some(&target), (view.left, view.top), 1);
        // A paused view can show what is under the level, where the game's own camera never looks.
        let bottom = world.view_within_bounds(size).bottom.max(world.terrain().height() - 1);
        draw_background(canvas, moment, Rect { bottom: view.bottom.min(bottom), ..view });
        self.draw_all(canvas, &drawing.behind_tiles, uses_pivots);
        if world.level.scenery.is_empty() {
            self.ground.draw(canvas, moment, view);
        } else {
            world.level.scenery.each_in_view(view, world.time.elapsed, |picture, source, corners, tint| {
                canvas.picture(picture, source, corners, Color(tint))
            });
        }
        self.draw_all(canvas, &drawing.over_tiles, uses_pivots);
        if self.outlines_terrain {
            self.ground.draw_outline(canvas, moment, view);
        }
        // What is beside and under the level should not look like open sky.
        let right = Rect { left: world.terrain().width(), ..view };
        let under = Rect::new(0, bottom + 1, right.left - 1, view.bottom);
        let beyond_edges = [Rect { right: -1, ..view }, right, under];
        beyond_edges.into_iter().for_each(|area| canvas.rect(area, PAPER));
        let whole = Rect::sized(0, 0, view.width(), view.height());
        if view != viewport.view {
            // A texture repeats its last pixels, which so stand in for what is beyond the edge.
            let steady = std::mem::replace(&mut target, target_for(&mut self.shaken_target, view));
            let source = viewport.view.offset(-view.left, -view.top);
            canvas.aim(Some(&target), (0, 0), 1);
            canvas.copy(steady, source, whole);
        }
        if !self.hides_hud {
            canvas.aim(Some(&target), (0, 0), 1);
            self.draw_all(canvas, &drawing.hud, uses_pivots);
        }

        canvas.aim(None, (0, 0), 1);
        // Shrinking by the nearest pixel would drop whole rows.
        target.texture.set_filter(if viewport.scale < 1.0 { mq::FilterMode::Linear } else { mq::FilterMode::Nearest });
        canvas.copy(target, whole, viewport.to_window(viewport.view));
    }

    fn draw_all(&self, canvas: &mut Canvas, drawing: &[Draw], uses_pivots: bool) {
        for draw in drawing {
            match draw {
                Draw::Rect(rect, color) => canvas.rect(*rect, *color),
                Draw::Circle { centre, radius, color } => canvas.circle(*centre, *radius, *color),
                Draw::Line { from, to, color } => canvas.line(*from, *to, *color),
                Draw::Text { text, font, at, scale, color } => canvas.scaled_text(text, font, *at, *scale, *color),
                Draw::Figure(figure) => draw_figure(canvas, figure, uses_pivots),
            }
        }
    }
}

fn target_for(kept: &mut Option<mq::RenderTarget>, view: Rect) -> mq::RenderTarget {
    kept.take_if(|target| target.texture.size() != mq::vec2(view.width() as f32, view.height() as f32));
    kept.get_or_insert_with(|| mq::render_target(view.width() as u32, view.height() as u32)).clone()
}

fn draw_background(canvas: &mut Canvas, Moment { world, content }: &Moment, view: Rect) {
    let setting = world
        .level
        .background
        .as_ref()
        .map(|(name, _)| name)
        .or(content.settings.background.as_ref())
        .map_or("", String::as_str);
    let of_map = world.level.scenery.background.map(Color);
    let Color([red, green, blue, _]) = of_map.or(Color::parse(setting)).unwrap_or(DEFAULT_BACKGROUND);
    mq::clear_background(mq::Color::from_rgba(red, green, blue, 255));
    let Some(sprite) = content.program.sprites.get(setting).filter(|_| of_map.is_none()) else { return };
    let source = sprite.frames[0].source;
    // The sky goes on above the picture, in the median colour of its top row, which passes over stars.
    let picture = sprite.picture();
    let pixels = picture.rgba.as_chunks().0.iter().skip((source.top * picture.width as i32 + source.left) as usize);
    let mut top_row: Vec<[u8; 4]> = pixels.take(source.width() as usize).copied().collect();
    top_row.sort_unstable();
    if let Some(&sky) = top_row.get(top_row.len() / 2).filter(|_| view.height() > source.height()) {
        canvas.rect(Rect { bottom: view.bottom - source.height(), ..view }, Color(sky));
    }
    let first = view.left - (view.left / BACKGROUND_DISTANCE).rem_euclid(source.width());
    for left in (first..=view.right).step_by(source.width() as usize) {
        let area = Rect::sized(left, view.bottom + 1 - source.height(), source.width(), source.height());
        canvas.picture(picture, source, corners(area), Color::WHITE);
    }
}

/// Draws a sprite or a box on its foot: mirrored, stretched, turned and tinted.
pub fn draw_figure(canvas: &mut Canvas, figure: &Figure, uses_pivots: bool) {
    let quad = quad_of(figure, uses_pivots);
    let [a, b, c, d] = quad.map(|(x, y)| Rect::pixel(x as i32, y as i32));
    // Drawing a picture decodes it.
    if !canvas.shows(a.union(b).union(c).union(d).grown(1)) {
        return;
    }
    let Style { color, flash, alpha, .. } = figure.style;
    let faded =
        |Color([red, green, blue, own]): Color| Color([red, green, blue, (f64::from(own) * alpha).round() as u8]);
    let art = match &figure.art {
        Art::Frame(sprite, frame) => Some((&sprite.frames[*frame].picture, sprite.frames[*frame].source)),
        Art::MissingSprite(_) => Some((&Picture::placeholder(), Picture::placeholder().whole())),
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
    // Multiplying by a negative scale would move an odd width by a pixel.
    let is_mirrored = *is_mirrored != (style.scale.0 < 0.0);
    let from_foot = match pivot {
        Some((x, y)) => Rect::sized(if is_mirrored { x - w } else { -x }, -y, w, h),
        None => Shape { x: 0, y: 0, w, h }.rect(),
    };
    let scale = mq::Vec2::new(style.scale.0.abs() as f32, style.scale.1 as f32);
    let mut quad = corners(from_foot).map(|corner| (mq::Vec2::from(corner) * scale).round());
    if is_mirrored {
        quad = [quad[1], quad[0], quad[3], quad[2]];
    }
    if style.angle != 0.0 {
        let (centre, turn) =
            ((quad[0] + quad[2]) / 2.0, mq::Vec2::from_angle(style.angle.rem_euclid(360.0).to_radians() as f32));
        quad = quad.map(|corner| centre + turn.rotate(corner - centre));
    }
    let foot = mq::Vec2::new((shape.x + style.offset.0) as f32, (shape.y + style.offset.1) as f32);
    quad.map(|corner| (foot + corner).into())
}

/// Where the level is in the window.
pub struct Viewport {
    /// In the level's pixels.
    pub view: Rect,
    /// Of the view, in the window's pixels.
    top_left: (i32, i32),
    /// A whole number, unless it is less than 1.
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

/// The largest whole scale at which `size` fits in `room`, which keeps the pixels even; or else the fraction that fits.
pub fn scale_to_fit(size: (i32, i32), room: (i32, i32)) -> f64 {
    let exact = (f64::from(room.0.max(1)) / f64::from(size.0)).min(f64::from(room.1.max(1)) / f64::from(size.1));
    if exact >= 1.0 { exact.floor() } else { exact }
}
