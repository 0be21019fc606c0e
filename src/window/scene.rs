//! Draws the game at its own size, then enlarges that by a whole number to fit the window.

use std::collections::HashSet;

use macroquad::prelude as mq;

use super::canvas::{Canvas, PAPER, corners, window_size};
use super::ground::Ground;
use crate::assets::{Picture, Sprite};
use crate::files::Diagnostic;
use crate::game::{Event, Moment, Session};
use crate::physics::Rect;
use crate::script::Draw;
use crate::world::Color;

const DEFAULT_BACKGROUND: Color = Color([0x29, 0x36, 0x6f, 0xff]);
/// A background sprite scrolls this many times slower than the level.
const BACKGROUND_DISTANCE: i32 = 8;
const MOST_MISSING_SPRITE_WARNINGS: usize = 100;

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
    fn new(view: Rect) -> Viewport {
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

pub struct Scene {
    target: Option<mq::RenderTarget>,
    copy: Option<mq::Material>,
    ground: Ground,
    placeholder: std::rc::Rc<Picture>,
    /// From a draw hook, in the last frame.
    error: Option<Diagnostic>,
    missing_sprites: HashSet<String>,
}

impl Scene {
    pub fn new() -> Scene {
        let copy = mq::load_material(
            mq::ShaderSource::Glsl { vertex: COPY_VERTICES, fragment: COPY_PIXELS },
            mq::MaterialParams::default(),
        );
        Scene {
            target: None,
            copy: copy.ok(),
            ground: Ground::default(),
            placeholder: Picture::placeholder().into(),
            error: None,
            missing_sprites: HashSet::new(),
        }
    }

    pub fn error(&self) -> Option<&Diagnostic> {
        self.error.as_ref()
    }

    /// Leaves the canvas aimed at the window's own pixels. `covered` of those are hidden on the right.
    pub fn draw(&mut self, canvas: &mut Canvas, session: &mut Session, covered: i32) -> Option<Viewport> {
        mq::clear_background(mq::BLACK);
        let game = session.game.as_mut()?;
        let size = game.now.content.settings.view_size;
        let Viewport { top_left: (margin, _), scale, .. } = Viewport::new(game.world().view(size));
        // Enough that a jump to the right, and its trail, stay in sight.
        let view = game.world().panned_view(size, (covered - margin).max(0) / scale * 7 / 8);
        let frame = game.host.draw(&mut game.now.world, &game.now.content, view);
        session.events.extend(frame.prints.into_iter().map(Event::Print));
        // The tick in its note changes on every frame, but it is the same mistake.
        if frame.error.as_ref().map(Diagnostic::order) != self.error.as_ref().map(Diagnostic::order) {
            session.events.extend(frame.error.clone().map(Event::Mistake));
            self.error = frame.error;
        }

        let target = self.target_for(view);
        canvas.aim(Some(&target), (view.left, view.top), 1);
        draw_background(canvas, &game.now, view);
        self.draw_all(canvas, &frame.behind_tiles, &mut session.events);
        let scenery = &game.world().level.scenery;
        if scenery.is_empty() {
            self.ground.draw(canvas, &game.now, view);
        } else {
            scenery.each_in_view(view, game.world().tick, |piece| {
                canvas.picture(&piece.picture, piece.source, piece.corners, Color(piece.tint))
            });
        }
        if session.profile.is_some() {
            self.ground.draw_outline(canvas, &game.now, view);
        }
        self.draw_all(canvas, &frame.over_tiles, &mut session.events);
        // The level's edges are walls, and should not look like open sky.
        let beyond_edges = [Rect { right: -1, ..view }, Rect { left: game.world().level.terrain.width(), ..view }];
        beyond_edges.into_iter().for_each(|area| canvas.rect(area, PAPER));
        canvas.aim(Some(&target), (0, 0), 1);
        self.draw_all(canvas, &frame.hud, &mut session.events);

        let viewport = Viewport::new(view);
        canvas.aim(None, (0, 0), 1);
        self.copy.iter().for_each(mq::gl_use_material);
        canvas.textured(
            Some(target.texture),
            Rect::sized(0, 0, view.width(), view.height()),
            corners(viewport.to_window(view)),
            Color::WHITE,
        );
        mq::gl_use_default_material();
        Some(viewport)
    }

    fn target_for(&mut self, view: Rect) -> mq::RenderTarget {
        self.target.take_if(|target| target.texture.size() != mq::vec2(view.width() as f32, view.height() as f32));
        let make = || {
            let target = mq::render_target(view.width() as u32, view.height() as u32);
            target.texture.set_filter(mq::FilterMode::Nearest);
            target
        };
        self.target.get_or_insert_with(make).clone()
    }

    fn draw_all(&mut self, canvas: &mut Canvas, drawing: &[Draw], events: &mut Vec<Event>) {
        for draw in drawing {
            match draw {
                Draw::Rect(rect, color) => canvas.rect(*rect, *color),
                Draw::Line { from, to, color } => canvas.line(*from, *to, *color),
                Draw::Text { text, at, scale, color } => canvas.scaled_text(text, *at, *scale, *color),
                Draw::Sprite { sprite, frame, foot, mirrored, angle, color } => {
                    draw_sprite(canvas, sprite, *frame, *foot, *mirrored, *angle, *color)
                }
                Draw::MissingSprite(name, area) => {
                    canvas.picture(&self.placeholder, self.placeholder.whole(), corners(*area), Color::WHITE);
                    if self.missing_sprites.len() < MOST_MISSING_SPRITE_WARNINGS
                        && self.missing_sprites.insert(name.to_string())
                    {
                        events.push(Event::Mistake(Diagnostic::warning(format!(
                            "showing a placeholder for the missing sprite `{name}`"
                        ))));
                    }
                }
            }
        }
    }
}

fn draw_background(canvas: &mut Canvas, Moment { world, content }: &Moment, view: Rect) {
    let setting = content.settings.background.as_deref().unwrap_or_default();
    let of_map = world.level.scenery.background.map(Color);
    let Color([red, green, blue, _]) = of_map.or(Color::parse(setting)).unwrap_or(DEFAULT_BACKGROUND);
    mq::clear_background(mq::Color::from_rgba(red, green, blue, 255));
    let Some(sprite) = content.sprites.get(setting).filter(|_| of_map.is_none()) else { return };
    let source = sprite.frames[0].source;
    let first = view.left - (view.left / BACKGROUND_DISTANCE).rem_euclid(source.width());
    for left in (first..=view.right).step_by(source.width() as usize) {
        let area = Rect::sized(left, view.bottom + 1 - source.height(), source.width(), source.height());
        canvas.picture(&sprite.picture(), source, corners(area), Color::WHITE);
    }
}

fn draw_sprite(
    canvas: &mut Canvas,
    sprite: &Sprite,
    frame: usize,
    (x, y): (i32, i32),
    mirrored: bool,
    angle: f64,
    color: Color,
) {
    let source = sprite.frames[frame].source;
    let area = Rect::sized(x - source.width() / 2, y - source.height(), source.width(), source.height());
    let mut quad = corners(area);
    if mirrored {
        quad = [quad[1], quad[0], quad[3], quad[2]];
    }
    if angle != 0.0 {
        let centre = (mq::Vec2::from(quad[0]) + mq::Vec2::from(quad[2])) / 2.0;
        let turn = mq::Vec2::from_angle(angle.rem_euclid(360.0).to_radians() as f32);
        quad = quad.map(|corner| (centre + turn.rotate(mq::Vec2::from(corner) - centre)).into());
    } else if !canvas.shows(area) {
        return;
    }
    canvas.picture(&sprite.picture(), source, quad, color);
}
