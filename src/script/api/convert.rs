//! A script's values as Rust's, or what is wrong with them.

use rhai::{Dynamic, ImmutableString};

use crate::files::Diagnostic;
use crate::physics::{MAX_DISTANCE, Slot};
use crate::script::compiled::Outcome;
use crate::script::host::{Host, Mode};
use crate::world::{Color, Handle, describe, handle_of};

/// A value of the wrong type. The caller adds whose value it is.
#[cold]
pub fn expected(what: &str, value: &Dynamic) -> Diagnostic {
    let help = match value.as_float() {
        Ok(decimal) if !decimal.is_finite() => Some("look for a division by zero, or the root of a negative number"),
        _ if value.is_unit() => Some("`()` means that nothing was found or returned"),
        _ => None,
    };
    Diagnostic::error(format!("must be {what}, not {}", describe(value))).help(help.map(str::to_owned))
}

/// Any finite number.
#[inline]
pub fn number(value: &Dynamic) -> Outcome<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    number.ok().filter(|number| number.is_finite()).ok_or_else(|| expected("a number", value))
}

/// A number no larger than a position or a speed can be.
#[inline]
pub fn bounded(value: &Dynamic) -> Outcome<f64> {
    let number = number(value)?;
    if number.abs() <= f64::from(MAX_DISTANCE) {
        Ok(number)
    } else {
        Err(expected("within the limit of ±100,000,000", value))
    }
}

/// A number within `range`.
pub fn between(range: std::ops::RangeInclusive<f64>) -> impl Fn(&Dynamic) -> Outcome<f64> {
    move |value| {
        let number = number(value)?;
        if range.contains(&number) {
            Ok(number)
        } else {
            Err(expected(&format!("from {} to {}", range.start(), range.end()), value))
        }
    }
}

/// A length of time. Less than nothing is none.
pub fn ticks(value: &Dynamic) -> Outcome<u32> {
    Ok(pixel(value)?.max(0) as u32)
}

/// A position, rounded half to even.
#[inline]
pub fn pixel(value: &Dynamic) -> Outcome<i32> {
    Ok(bounded(value)?.round_ties_even() as i32)
}

/// The length of a move, which is never rounded: that would lose the fraction on every tick.
#[inline]
pub fn distance(value: &Dynamic) -> Outcome<i32> {
    let number = bounded(value)?;
    if f64::from(number as i32) == number {
        return Ok(number as i32);
    }
    let help = "set `this.xvel` or `this.yvel`, call `round_vel()`, and move by `this.xstep` or `this.ystep`";
    Err(expected("a whole number of pixels", value).help(help.to_owned()))
}

#[inline]
pub fn truth(value: &Dynamic) -> Outcome<bool> {
    value.as_bool().map_err(|_| expected("true or false", value))
}

#[inline]
pub fn text(value: &Dynamic) -> Outcome<ImmutableString> {
    value.as_immutable_string_ref().map(|text| text.clone()).map_err(|_| expected("a string", value))
}

pub fn color(value: &Dynamic) -> Outcome<Color> {
    Color::parse(&text(value)?).ok_or_else(|| expected("a colour, \"#rrggbb\" or \"#rrggbbaa\"", value))
}

/// The slot of an entity that is alive, or was destroyed in this tick.
#[inline]
pub fn resolve(host: &Host, handle: Handle) -> Outcome<Slot> {
    host.world().resolve(handle).ok_or_else(|| gone(handle))
}

/// As it is printed or drawn: an entity is its kind and its id.
pub fn shown(host: &Host, value: &Dynamic) -> String {
    let Some(handle) = handle_of(value) else { return value.to_string() };
    let world = host.world();
    let kind = world.resolve(handle).map(|slot| world.entity(slot).kind);
    format!("{} #{}", kind.map_or("destroyed entity", |kind| kind.as_str()), handle.id)
}

#[cold]
fn gone(handle: Handle) -> Diagnostic {
    Diagnostic::error(format!("entity #{} has been destroyed", handle.id))
        .help("test an entity that you keep with `alive(e)` first".to_owned())
}

#[cold]
pub fn refusal(host: &Host, what: &str) -> Diagnostic {
    let (place, help) = match host.mode() {
        Mode::Load => ("a constant", "move it into a hook, such as create()"),
        Mode::Simulate => ("this hook", "draw in `fn draw()` or `fn draw_hud()`"),
        Mode::Draw => ("a draw hook", "drawing cannot change the simulation: do this in step()"),
        Mode::Inspect => ("an `expect`", "an expectation can only look at the game"),
    };
    Diagnostic::error(format!("{what} is not allowed in {place}")).help(help.to_owned())
}
