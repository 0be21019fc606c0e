//! One call from a script: who it acts on, and its arguments as Rust values.

use rhai::{Dynamic, ImmutableString};

use super::{Access, Binding, Forms};
use crate::files::Diagnostic;
use crate::physics::{MAX_DISTANCE, Slot};
use crate::script::checks::check_name;
use crate::script::{Host, Mode, Outcome};
use crate::world::{Color, Handle, Name, describe, handle_of};

pub struct Call<'a, 'b> {
    pub host: &'a Host,
    /// The entity that it acts on, if it is that kind of function.
    pub me: Slot,
    arguments: &'a [&'b mut Dynamic],
    binding: &'static Binding,
}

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

#[cold]
fn gone(handle: Handle) -> Diagnostic {
    Diagnostic::error(format!("entity #{} has been destroyed", handle.id))
        .help("test an entity that you keep with `alive(e)` first".to_owned())
}

#[cold]
pub fn refusal(host: &Host, what: &str) -> Diagnostic {
    let (place, help) = match host.mode.get() {
        Mode::Load => ("a constant", "move it into a hook, such as create()"),
        Mode::Simulate => ("this hook", "draw in `fn draw()` or `fn draw_hud()`"),
        Mode::Draw => ("a draw hook", "drawing cannot change the simulation: do this in step()"),
        Mode::Inspect => ("an `expect`", "an expectation can only look at the game"),
    };
    Diagnostic::error(format!("{what} is not allowed in {place}")).help(help.to_owned())
}

impl Call<'_, '_> {
    #[inline]
    pub(super) fn dispatch(host: &Host, forms: Forms, arguments: &[&mut Dynamic]) -> Outcome<Dynamic> {
        let receiver = forms.method.and_then(|binding| Some((binding, handle_of(arguments[0])?)));
        let (binding, me, arguments) = match (receiver, forms.bare) {
            (Some((binding, receiver)), _) => (binding, Some(resolve(host, receiver)?), &arguments[1..]),
            (None, Some(binding)) if forms.method.is_none() || !arguments[0].is_unit() => {
                (binding, host.current.get(), arguments)
            }
            _ => return Err(not_an_entity(forms, arguments[0])),
        };
        let allowed = match (binding.declaration.access, host.mode.get()) {
            (Access::Nothing, _) | (Access::Changes, Mode::Simulate) | (Access::Draws, Mode::Draw) => true,
            (access, mode) => access == Access::Reads && mode != Mode::Load,
        };
        if !allowed {
            return Err(refusal(host, &format!("`{}`", binding.name)));
        } else if binding.on_entity && me.is_none() {
            return Err(Diagnostic::error(format!("`{0}` needs an entity here", binding.name))
                .help(format!("write `find(\"player\").{}(...)`", binding.name)));
        }
        let result = (binding.declaration.run)(&Call { host, me: me.unwrap_or_default(), arguments, binding })?;
        host.spend(0)?;
        Ok(result)
    }

    /// The argument as it came, or `()` if it was left out.
    pub fn any(&self, index: usize) -> Dynamic {
        self.arguments.get(index).map_or(Dynamic::UNIT, |value| (**value).clone())
    }

    /// A required argument, through one of this module's conversions.
    #[inline]
    pub fn get<T>(&self, index: usize, convert: impl FnOnce(&Dynamic) -> Outcome<T>) -> Outcome<T> {
        convert(self.arguments[index]).map_err(|error| self.blame(index, error))
    }

    #[inline]
    pub fn get_or<T>(&self, index: usize, convert: impl FnOnce(&Dynamic) -> Outcome<T>, default: T) -> Outcome<T> {
        if index < self.arguments.len() { self.get(index, convert) } else { Ok(default) }
    }

    #[cold]
    fn blame(&self, index: usize, error: Diagnostic) -> Diagnostic {
        error.prefixed(&format!("`{}` of `{}`", self.binding.parameters[index].name, self.binding.name))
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
        check_name(self.binding.parameters[index].of_type, &name, &self.host.content())?;
        Ok(name)
    }

    pub fn kind(&self, index: usize) -> Outcome<Name> {
        Ok(self.host.content().kind_named(&self.get(index, text)?)?.name)
    }

    pub fn entity(&self, slot: Option<Slot>) -> Dynamic {
        slot.map_or(Dynamic::UNIT, |slot| Dynamic::from(self.host.world().handle(slot)))
    }

    pub fn entities(&self, slots: &[Slot]) -> Outcome<Dynamic> {
        self.host.spend(slots.len() as u64)?;
        Ok(Dynamic::from_array(slots.iter().map(|&slot| self.entity(Some(slot))).collect()))
    }
}

#[cold]
fn not_an_entity(forms: Forms, receiver: &Dynamic) -> Diagnostic {
    let name = forms.method.map_or("", |binding| binding.name);
    Diagnostic::error(format!("`{name}` was given {} where an entity should be", describe(receiver))).help(
        "`find`, `touching`, `ground` and `blocker` give `()` when there is none: test with `alive(e)` first"
            .to_owned(),
    )
}
