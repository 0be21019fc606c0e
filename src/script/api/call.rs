//! One call from a script: who it acts on, and its arguments as Rust values.

use rhai::{Dynamic, ImmutableString};

use super::convert::{expected, pixel, resolve, text};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::compiled::Outcome;
use crate::script::host::Host;
use crate::script::names::{Type, check_name};
use crate::world::{Name, World, handle_of};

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
