//! Connects `entity.name` to the built-in fields, and to those that a script makes by assignment.

use std::any::TypeId;
use std::rc::Weak;

use rhai::{Dynamic, FuncRegistration, Module, RhaiFunc};

use super::call::{self, expected, refusal, text};
use super::fields::{BUILT_IN_FIELDS, Field, built_in_field};
use super::native;
use crate::files::{Diagnostic, did_you_mean};
use crate::physics::Slot;
use crate::script::{Host, Mode, Outcome};
use crate::world::{Handle, Name, World, handle_of, same_value, stored_size};

const MOST_OWN_FIELDS: usize = 1000;

/// A field, found by name before any script runs.
#[derive(Clone, Copy)]
enum Accessor {
    BuiltIn(&'static Field),
    Own(Name),
}

impl Accessor {
    fn named(name: &str) -> Accessor {
        built_in_field(name).map_or_else(|| Accessor::Own(Name::new(name)), Accessor::BuiltIn)
    }

    #[inline]
    fn get(self, host: &Host, me: Slot) -> Outcome<Dynamic> {
        let world = host.world();
        match self {
            Accessor::BuiltIn(field) => Ok((field.get)(&world, me)),
            Accessor::Own(name) => {
                world.entity(me).field(name).cloned().ok_or_else(|| unset_field(&world, me, name.as_str()))
            }
        }
    }

    #[inline]
    fn set(self, host: &Host, me: Slot, value: &mut Dynamic) -> Outcome<Dynamic> {
        match self {
            _ if host.mode.get() != Mode::Simulate => {
                self.refuse(host, me, value, || refusal(host, "setting a field"))?
            }
            Accessor::BuiltIn(Field { set: Some(set), name, .. }) => {
                set(&mut host.world_mut(), me, value, &host.content().sprites)
                    .map_err(|error| error.prefixed(&format!("`{name}`")))?;
            }
            Accessor::BuiltIn(field) => self.refuse(host, me, value, || field.read_only_error())?,
            Accessor::Own(name) => {
                host.budget.spend(stored_size(value).map_err(|what| unstorable(name, &what))?);
                let mut world = host.world_mut();
                let entity = world.entity_mut(me);
                entity.set_field(name, value.take());
                if entity.fields.len() > MOST_OWN_FIELDS {
                    return Err(Diagnostic::error("this entity is over the limit of 1,000 fields"));
                }
            }
        }
        Ok(Dynamic::UNIT)
    }

    /// After `this.list.len()` or `this.blocker.x = 4`, Rhai writes the field back unchanged.
    #[cold]
    fn refuse(self, host: &Host, me: Slot, value: &Dynamic, error: impl FnOnce() -> Diagnostic) -> Outcome<()> {
        let unchanged = stored_size(value).is_ok() && self.get(host, me).is_ok_and(|old| same_value(&old, value));
        if unchanged { Ok(()) } else { Err(error()) }
    }
}

#[cold]
fn unstorable(name: Name, what: &str) -> Diagnostic {
    let help =
        "a field holds finite numbers, bools, strings, arrays, maps, entities and `()`; look for a division by zero";
    Diagnostic::error(format!("the field `{name}` cannot hold {what}")).help(help.to_owned())
}

#[cold]
fn unset_field(world: &World, me: Slot, name: &str) -> Diagnostic {
    let entity = world.entity(me);
    let known =
        BUILT_IN_FIELDS.iter().map(|field| field.name).chain(entity.fields.iter().map(|(name, _)| name.as_str()));
    Diagnostic::error(format!("{} #{} has no field `{name}`", entity.kind, entity.id))
        .help(format!("give it a starting value in create(): `this.{name} = 0;`"))
        .help(did_you_mean(name, known))
        .help(super::functions_named(name).next().map(|_| format!("it is a function: write `{name}()`")))
}

/// Registers a native whose first argument is an entity, and whose others have any type.
fn register_on_entity(
    module: &mut Module,
    host: &Weak<Host>,
    name: String,
    others: usize,
    run: impl Fn(&Host, Slot, &mut [&mut Dynamic]) -> Outcome<Dynamic> + 'static,
) {
    let func = native(host, move |host, arguments| {
        let handle = handle_of(arguments[0]).ok_or_else(|| expected("an entity", arguments[0]))?;
        run(host, call::resolve(host, handle)?, &mut arguments[1..])
    });
    let types: Vec<_> = [TypeId::of::<Handle>()].into_iter().chain(vec![TypeId::of::<Dynamic>(); others]).collect();
    let func = RhaiFunc::Method { func, has_context: false, is_pure: true, is_volatile: true };
    FuncRegistration::new(name).set_into_module_raw(module, types, func);
}

fn register_accessor(module: &mut Module, host: &Weak<Host>, name: &str) {
    let accessor = Accessor::named(name);
    register_on_entity(module, host, format!("get${name}"), 0, move |host, me, _| accessor.get(host, me));
    register_on_entity(module, host, format!("set${name}"), 1, move |host, me, arguments| {
        accessor.set(host, me, arguments[0])
    });
}

/// An accessor for each name that a script mentions is faster than the indexer.
pub fn register_own_field(module: &mut Module, host: &Weak<Host>, name: &str) {
    if built_in_field(name).is_none() {
        register_accessor(module, host, name);
    }
}

pub(super) fn register_built_in_fields(module: &mut Module, host: &Weak<Host>) {
    for field in BUILT_IN_FIELDS {
        register_accessor(module, host, field.name);
    }
    // `entity["name"]`, which Rhai also tries for a name that has no accessor.
    let name_in = |value: &Dynamic| text(value).map_err(|error| error.prefixed("a field's name"));
    register_on_entity(module, host, "index$get$".to_owned(), 1, move |host, me, arguments| {
        let name = name_in(arguments[0])?;
        Name::existing(&name)
            .or_else(|| built_in_field(&name).map(|field| Name::new(field.name)))
            .ok_or_else(|| unset_field(&host.world(), me, &name))?;
        Accessor::named(&name).get(host, me)
    });
    register_on_entity(module, host, "index$set$".to_owned(), 2, move |host, me, arguments| {
        let name = name_in(arguments[0])?;
        host.spend(100 + name.len() as u64)?;
        Accessor::named(&name).set(host, me, arguments[1])
    });
}
