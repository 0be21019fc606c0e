//! Drawing, from `draw()` and `draw_hud()`.

use rhai::Dynamic;

use super::call::Call;
use super::convert::{color, expected, number, pixel, text};
use super::declaration::Access::{Draws, Nothing};
use super::declaration::{Declaration, declare};
use crate::physics::{Rect, Shape};
use crate::script::compiled::Outcome;
use crate::script::drawing::draw_self;
use crate::script::effects::Draw;
use crate::world::{Color, Entity};

/// The font is fixed-width, so that `sim` can measure text without it.
pub const GLYPH_WIDTH: i32 = 6;

pub const DRAWING: &[Declaration] = &[
    declare(Draws, "this.draw_self()", "Draws its sprite, or its box in its `color` if it has none.", |call| {
        draw_self(call.host, call.me).map(Dynamic::from)
    }),
    declare(
        Draws,
        "draw_rect(x: int, y: int, w: int, h: int, color: Color)",
        "A filled box from its top left. A colour is `\"#rrggbb\"` or `\"#rrggbbaa\"`.",
        |call| {
            let ((x, y), (w, h)) = (call.point(0)?, call.point(2)?);
            draw(call, Draw::Rect(Rect::sized(x.min(x + w), y.min(y + h), w.abs(), h.abs()), call.get(4, color)?))
        },
    ),
    declare(
        Draws,
        "draw_line(x1: int, y1: int, x2: int, y2: int, color: Color)",
        "A line one pixel wide, with both its ends.",
        |call| draw(call, Draw::Line { from: call.point(0)?, to: call.point(2)?, color: call.get(4, color)? }),
    ),
    declare(
        Draws,
        "draw_text(text: ?, x: int, y: int, color: Color, scale: int = 1)",
        "Text, or any value, from its top left. A character is 6 × 9 px, times `scale`.",
        |call| {
            let text = call.any(0).to_string();
            call.host.spend(text.len() as u64 * 16)?;
            draw(
                call,
                Draw::Text {
                    text: text.into(),
                    at: call.point(1)?,
                    color: call.get(3, color)?,
                    scale: call.get_or(4, scale, 1)?,
                },
            )
        },
    ),
    declare(
        Nothing,
        "text_width(text: ?, scale: int = 1) -> int",
        "The width of its longest line, in pixels.",
        |call| {
            let longest = call.any(0).to_string().lines().map(|line| line.chars().count()).max().unwrap_or(0);
            Ok((longest as i64 * i64::from(GLYPH_WIDTH * call.get_or(1, scale, 1)?)).into())
        },
    ),
    declare(
        Draws,
        "draw_sprite(name: Sprite, x: int, y: int, frame: int = 0)",
        "One frame of a sprite, standing on that point. Frames count from 0 and wrap round.",
        |call| {
            let (name, (x, y), frame) = (call.get(0, text)?, call.point(1)?, call.get_or(3, number, 0.0)?);
            let sprite = call.host.program().sprites.get(&name).cloned();
            let Some(sprite) = sprite else {
                return draw(
                    call,
                    Draw::MissingSprite(name, Shape { x, y, w: Entity::DEFAULT_SIDE, h: Entity::DEFAULT_SIDE }.rect()),
                );
            };
            let frame = (frame.floor() as i64).rem_euclid(sprite.frames.len() as i64) as usize;
            draw(call, Draw::Sprite { sprite, frame, foot: (x, y), mirrored: false, angle: 0.0, color: Color::WHITE })
        },
    ),
];

fn scale(value: &Dynamic) -> Outcome<i32> {
    Some(pixel(value)?).filter(|scale| (1..=64).contains(scale)).ok_or_else(|| expected("from 1 to 64", value))
}

fn draw(call: &Call, draw: Draw) -> Outcome<Dynamic> {
    call.host.effects_mut().draw(draw).map(Dynamic::from)
}
