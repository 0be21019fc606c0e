//! Drawing, from `draw()` and `draw_hud()`.

use std::rc::Rc;

use rhai::Dynamic;

use super::call::{Call, Options, between, bounded, color, expected, number, pixel, shown, text};
use super::declaration::Permission::{Draws, Nothing};
use super::declaration::{Declaration, declare};
use crate::assets::font::Font;
use crate::files::did_you_mean;
use crate::physics::{MAX_DISTANCE, Rect, Shape};
use crate::script::compiled::Outcome;
use crate::script::drawing::figure_of;
use crate::script::effects::{Art, Draw, Figure, Style};
use crate::script::names::{Type, check_name};
use crate::world::{Color, Entity};

pub const DRAWING: &[Declaration] = &[
    declare(
        Draws,
        "this.draw_self(options: {scale_x scale_y angle color alpha flash dx dy} = #{})",
        "Draws its sprite, or its box in its `color` if it has none. The options are `scale_x` and `scale_y` (about the foot), \
         `angle` and `color` (in place of its own), `alpha` (0 to 1), `flash` (a colour that fills the silhouette, or `()`), and `dx` and `dy`.",
        |call| {
            let figure = figure_of(&call.host.world(), call.me);
            draw(call, Draw::Figure(Figure { style: style(&call.options(0)?, figure.style)?, ..figure }))
        },
    ),
    declare(
        Draws,
        "draw_sprite(name: Sprite, x: int, y: int, frame: int = 0, options: {scale_x scale_y angle color alpha flash dx dy} = #{})",
        "One frame of a sprite, standing on that point. Frames count from 0 and wrap round. The options are those of `draw_self`.",
        draw_sprite,
    ),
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
        "draw_circle(x: int, y: int, radius: float, color: Color)",
        "A filled circle round that point.",
        |call| {
            let radius = call.get(2, bounded)?.max(0.0);
            // It is drawn a row at a time.
            call.host.spend(radius.min(2048.0) as u64 * 2)?;
            draw(call, Draw::Circle { centre: call.point(0)?, radius, color: call.get(3, color)? })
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
        "draw_text(text: ?, x: int, y: int, color: Color, options: {font scale align width reveal} = #{})",
        "Text, or any value, from its top left. The options are [`font`](levels.md#fonts), `scale`, \
         `align` (`\"left\"`, `\"center\"` or `\"right\"` of `x`), `width` (wraps at spaces) and `reveal` (lays out all of it, \
         and draws only that many letters). A number in their place is the `scale`.",
        draw_text,
    ),
    declare(
        Nothing,
        "text_width(text: ?, options: {font scale} = #{}) -> int",
        "The width of its longest line, in pixels. A number in place of the options is the `scale`.",
        |call| {
            let (font, scale) = font_and_scale(call, 1)?;
            Ok((i64::from(font.width(&shown(call.host, &call.any(0)))) * i64::from(scale)).into())
        },
    ),
    declare(
        Nothing,
        "rgba(r: int, g: int, b: int, a: float) -> String",
        "A colour. `r`, `g` and `b` are 0 to 255, and `a` is 0 to 1.",
        |call| {
            // The cast keeps each within its range.
            let channel = |index, full: f64| call.get(index, number).map(|value| (value * full).round() as u8);
            Ok(Color([channel(0, 1.0)?, channel(1, 1.0)?, channel(2, 1.0)?, channel(3, 255.0)?]).to_string().into())
        },
    ),
];

fn draw(call: &Call, draw: Draw) -> Outcome<Dynamic> {
    call.host.effects_mut().draw(draw).map(Dynamic::from)
}

fn style(options: &Options, usual: Style) -> Outcome<Style> {
    let scale = |key| options.get_or(key, between(-4096.0..=4096.0), 1.0);
    let color_or_nothing = |value: &Dynamic| if value.is_unit() { Ok(None) } else { color(value).map(Some) };
    Ok(Style {
        scale: (scale("scale_x")?, scale("scale_y")?),
        angle: options.get_or("angle", bounded, usual.angle)?,
        color: options.get_or("color", color, usual.color)?,
        alpha: options.get_or("alpha", number, 1.0)?.clamp(0.0, 1.0),
        flash: options.get_or("flash", color_or_nothing, None)?,
        offset: (options.get_or("dx", pixel, 0)?, options.get_or("dy", pixel, 0)?),
    })
}

fn draw_sprite(call: &Call) -> Outcome<Dynamic> {
    let (name, (x, y), frame) = (call.get(0, text)?, call.point(1)?, call.get_or(3, number, 0.0)?);
    let art = match call.host.program().sprites.get(&name) {
        Some(sprite) => {
            Art::Frame(sprite.clone(), (frame.floor() as i64).rem_euclid(sprite.frames.len() as i64) as usize)
        }
        None => Art::MissingSprite(name),
    };
    let shape = Shape { x, y, w: Entity::DEFAULT_SIDE, h: Entity::DEFAULT_SIDE };
    draw(call, Draw::Figure(Figure { art, shape, is_mirrored: false, style: style(&call.options(4)?, Style::PLAIN)? }))
}

fn draw_text(call: &Call) -> Outcome<Dynamic> {
    let (text, (x, y), color) = (shown(call.host, &call.any(0)), call.point(1)?, call.get(3, color)?);
    call.host.spend(text.len() as u64 * 16)?;
    let (font, scale) = font_and_scale(call, 4)?;
    if !call.any(4).is_map() {
        return draw(call, Draw::Text { text: text.into(), font, at: (x, y), scale, color });
    }
    let options = call.options(4)?;
    let (width, halves_left) = (options.get_or("width", pixel, i32::MAX)?, options.get_or("align", alignment, 0)?);
    let scaled = |pixels: i32| pixels.saturating_mul(scale).min(MAX_DISTANCE);
    let revealed = text.char_indices().nth(options.get_or("reveal", pixel, i32::MAX)?.max(0) as usize);
    let hidden_from = text[revealed.map_or(text.len(), |(at, _)| at)..].as_ptr().addr();
    for (row, line) in (0..).zip(font.wrap(&text, width / scale)) {
        let at = (x - scaled(font.width(line)) * halves_left / 2, y + scaled(row * font.line_height));
        let line = &line[..hidden_from.saturating_sub(line.as_ptr().addr()).min(line.len())];
        _ = draw(call, Draw::Text { text: line.into(), font: font.clone(), at, scale, color })?;
    }
    Ok(Dynamic::UNIT)
}

/// From an argument that is a map of options, or only a scale.
fn font_and_scale(call: &Call, index: usize) -> Outcome<(Rc<Font>, i32)> {
    if !call.any(index).is_map() {
        return Ok((Font::built_in(), call.get_or(index, text_scale, 1)?));
    }
    let (options, program) = (call.options(index)?, call.host.program());
    let name = options.get_or("font", |name| text(name).map(Some), None)?;
    name.iter().try_for_each(|name| check_name(Type::Font, name, &program))?;
    let font = name.and_then(|name| program.fonts.get(&name)).unwrap_or_else(Font::built_in);
    Ok((font, options.get_or("scale", text_scale, 1)?))
}

fn text_scale(value: &Dynamic) -> Outcome<i32> {
    Some(pixel(value)?).filter(|scale| (1..=64).contains(scale)).ok_or_else(|| expected("from 1 to 64", value))
}

/// How many halves of a line lie left of its `x`.
fn alignment(value: &Dynamic) -> Outcome<i32> {
    const NAMES: [&str; 3] = ["left", "center", "right"];
    let name = text(value)?;
    let halves = NAMES.iter().position(|other| *other == name).map(|index| index as i32);
    halves.ok_or_else(|| expected("\"left\", \"center\" or \"right\"", value).maybe_help(did_you_mean(&name, NAMES)))
}
