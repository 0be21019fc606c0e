//! One call from a script: who it acts on, and its arguments as Rust's values, or what is wrong with them.

use std::any::type_name;

use rhai::{Dynamic, ImmutableString};

use crate::files::Diagnostic;
use crate::physics::{MAX_DISTANCE, Slot};
use crate::script::compiled::Outcome;
use crate::script::host::{Host, Mode};
use crate::script::names::{Type, check_name};
use crate::world::{Color, Handle, Name, World, describe, handle_of, number_of};

pub struct Parameter {
    pub name: &'static str,
    pub of_type: Type,
    pub(super) default: Option<&'static str>,
}

pub struct Options {
    given: rhai::Map,
    function: &'static str,
}

impl Options {
    pub fn get_or<T>(&self, key: &str, convert: impl FnOnce(&Dynamic) -> Outcome<T>, default: T) -> Outcome<T> {
        let Some(value) = self.given.get(key) else { return Ok(default) };
        convert(value).map_err(|error| error.prefixed(&format!("the option `{key}` of `{}`", self.function)))
    }
}

pub struct Call<'a> {
    pub host: &'a Host,
    /// The entity that it acts on, if it is that kind of function.
    pub me: Slot,
    pub(super) arguments: &'a [Dynamic],
    pub(super) name: &'static str,
    pub(super) parameters: &'static [Parameter],
}

impl Call<'_> {
    /// The argument as it came, or `()` if it was left out.
    pub fn any(&self, index: usize) -> Dynamic {
        self.arguments.get(index).cloned().unwrap_or_default()
    }

    /// A required argument, through one of the conversions in `convert`.
    #[inline]
    pub fn get<T>(&self, index: usize, convert: impl FnOnce(&Dynamic) -> Outcome<T>) -> Outcome<T> {
        convert(&self.arguments[index]).map_err(|error| self.blame(index, error))
    }

    #[inline]
    pub fn get_or<T>(&self, index: usize, convert: impl FnOnce(&Dynamic) -> Outcome<T>, default: T) -> Outcome<T> {
        if index < self.arguments.len() { self.get(index, convert) } else { Ok(default) }
    }

    #[cold]
    fn blame(&self, index: usize, error: Diagnostic) -> Diagnostic {
        error.prefixed(&format!("`{}` of `{}`", self.parameters[index].name, self.name))
    }

    /// Two arguments in a row, as a position.
    pub fn point(&self, index: usize) -> Outcome<(i32, i32)> {
        Ok((self.get(index, pixel)?, self.get(index + 1, pixel)?))
    }

    /// An optional `who`.
    #[inline]
    pub fn who(&self, index: usize) -> Outcome<Slot> {
        let who =
            self.get_or(index, |value| handle_of(value).map(Some).ok_or_else(|| expected("an entity", value)), None)?;
        who.map_or(Ok(self.me), |who| resolve(self.host, who))
    }

    /// The name of something that exists, of the parameter's type.
    pub fn existing(&self, index: usize) -> Outcome<ImmutableString> {
        let name = self.get(index, text)?;
        check_name(self.parameters[index].of_type, &name, &self.host.program())?;
        Ok(name)
    }

    /// An optional map of options, with no key that the declaration lacks.
    pub fn options(&self, index: usize) -> Outcome<Options> {
        let to_map =
            |value: &Dynamic| value.clone().try_cast().ok_or_else(|| expected("a map of options, in `#{ }`", value));
        let given: rhai::Map = self.get_or(index, to_map, rhai::Map::new())?;
        for key in given.keys() {
            check_name(self.parameters[index].of_type, key, &self.host.program())?;
        }
        Ok(Options { given, function: self.name })
    }

    pub fn kind(&self, index: usize) -> Outcome<Name> {
        Ok(self.host.program().kind_named(&self.get(index, text)?)?.name)
    }

    /// For a function that only changes the world.
    pub fn change(&self, change: impl FnOnce(&mut World)) -> Outcome<Dynamic> {
        change(&mut self.host.world_mut());
        Ok(Dynamic::UNIT)
    }

    pub fn entity(&self, slot: Option<Slot>) -> Dynamic {
        slot.map_or(Dynamic::UNIT, |slot| Dynamic::from(self.host.world().handle(slot)))
    }

    pub fn entities(&self, slots: &[Slot]) -> Outcome<Dynamic> {
        self.host.spend(slots.len() as u64)?;
        Ok(Dynamic::from_array(slots.iter().map(|&slot| self.entity(Some(slot))).collect()))
    }
}

/// A value of the wrong type. The caller adds whose value it is.
#[cold]
pub fn expected(what: &str, value: &Dynamic) -> Diagnostic {
    let help = match value.as_float() {
        Ok(decimal) if !decimal.is_finite() => Some("look for a division by zero, or the root of a negative number"),
        _ if value.is_unit() => Some("`()` means that nothing was found or returned"),
        _ => None,
    };
    Diagnostic::error(format!("must be {what}, not {}", describe(value))).maybe_help(help)
}

/// Any finite number.
#[inline]
pub fn number(value: &Dynamic) -> Outcome<f64> {
    number_of(value).filter(|number| number.is_finite()).ok_or_else(|| expected("a number", value))
}

/// A number no larger than a position or a speed can be.
#[inline]
pub fn bounded(value: &Dynamic) -> Outcome<f64> {
    let number = number(value)?;
    if number.abs() <= f64::from(MAX_DISTANCE) {
        Ok(number)
    } else {
        Err(expected("within the limit of ±100,000,000", value).into_limit())
    }
}

/// A number within `range`.
pub fn between(range: std::ops::RangeInclusive<f64>) -> impl Fn(&Dynamic) -> Outcome<f64> {
    move |value| {
        let outside = || expected(&format!("from {} to {}", range.start(), range.end()), value);
        Some(number(value)?).filter(|number| range.contains(number)).ok_or_else(outside)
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
    Err(expected("a whole number of pixels", value).help(help))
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
    let Some(handle) = handle_of(value) else { return value.to_string().replace(type_name::<Handle>(), "an entity") };
    let world = host.world();
    let kind = world.resolve(handle).map(|slot| world.entity(slot).kind);
    format!("{} #{}", kind.map_or("destroyed entity", |kind| kind.as_str()), handle.id)
}

#[cold]
fn gone(handle: Handle) -> Diagnostic {
    Diagnostic::error(format!("entity #{} has been destroyed", handle.id))
        .help("test an entity that you keep with `alive(e)` first")
}

#[cold]
pub fn refusal(host: &Host, what: &str) -> Diagnostic {
    let (place, help) = match host.mode() {
        Mode::Load => ("a constant", "move it into a hook, such as create()"),
        Mode::Simulate => ("this hook", "draw in `fn draw()` or `fn draw_hud()`"),
        Mode::Draw => ("a draw hook", "drawing cannot change the simulation: do this in step()"),
        Mode::Inspect => ("an `expect`", "an expectation can only look at the game"),
    };
    Diagnostic::error(format!("{what} is not allowed in {place}")).help(help)
}
