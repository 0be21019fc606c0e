//! Connects `entity.name` to the built-in fields, and to those that a script makes by assignment.

use rhai::{Dynamic, ImmutableString};

use super::catalogue::functions_named;
use super::convert::refusal;
use super::fields::{BUILT_IN_FIELDS, Field, built_in_field};
use crate::files::{Diagnostic, did_you_mean};
use crate::physics::Slot;
use crate::script::compiled::Outcome;
use crate::script::host::{Host, Mode, check_size};
use crate::world::{Edit, FieldName, Stored, World, to_json};

const MOST_OWN_FIELDS: usize = 1000;

#[derive(Clone)]
pub enum Accessor {
    BuiltIn(&'static Field),
    Own(FieldName),
}

impl Accessor {
    pub fn named(name: ImmutableString) -> Accessor {
        built_in_field(&name).map_or_else(|| Accessor::Own(FieldName::new(name)), Accessor::BuiltIn)
    }

    /// A share in the value, which must be dropped before an [`Accessor::edit`] for that to copy nothing.
    #[inline]
    pub fn share(&self, host: &Host, me: Slot) -> Outcome<Stored> {
        let world = host.world();
        match self {
            Accessor::BuiltIn(field) => Ok(Stored::Plain((field.get)(&world, me))),
            Accessor::Own(name) => {
                world.entity(me).field(name).cloned().ok_or_else(|| unset_field(host, &world, me, name.as_str()))
            }
        }
    }

    #[inline]
    pub fn get(&self, host: &Host, me: Slot) -> Outcome<Dynamic> {
        Ok(match self.share(host, me)? {
            Stored::Plain(value) => value,
            collection => collection.to_dynamic(),
        })
    }

    #[inline]
    pub fn set(&self, host: &Host, me: Slot, value: &Dynamic) -> Outcome<()> {
        match self {
            _ if host.mode() != Mode::Simulate => self.refuse(host, me, value, || refusal(host, "setting a field")),
            Accessor::BuiltIn(Field { set: Some(set), name, .. }) => {
                set(&mut host.world_mut(), me, value, &host.program().sprites)
                    .map_err(|error| error.prefixed(&format!("`{name}`")))
            }
            Accessor::BuiltIn(field) => self.refuse(host, me, value, || field.read_only_error()),
            Accessor::Own(name) => {
                let value = store(host, name, value, 0)?;
                let mut world = host.world_mut();
                let entity = world.entity_mut(me);
                entity.set_field(name, value);
                if entity.fields.len() > MOST_OWN_FIELDS {
                    return Err(Diagnostic::error("this entity is over the limit of 1,000 fields"));
                }
                Ok(())
            }
        }
    }

    /// Changes the array or map that the keys of `path` lead to, and gives any item taken out of it.
    pub fn edit<'a>(
        &self,
        host: &Host,
        me: Slot,
        path: impl ExactSizeIterator<Item = &'a Dynamic>,
        edit: Edit<&Dynamic>,
    ) -> Outcome<Dynamic> {
        // No built-in field holds an array or a map.
        let Accessor::Own(name) = self else { return Ok(Dynamic::UNIT) };
        let store = |item| store(host, name, item, path.len() + 1);
        let edit = match edit {
            Edit::Set(key, item) => Edit::Set(key, store(item)?),
            Edit::Append(items) => Edit::Append(items.into_iter().map(store).collect::<Outcome<_>>()?),
            Edit::Pop => Edit::Pop,
            Edit::Remove(key) => Edit::Remove(key),
        };
        let mut world = host.world_mut();
        let Some(value) = world.entity_mut(me).field_mut(name) else { return Ok(Dynamic::UNIT) };
        let taken = value.edit(path, edit);
        check_size(value.size())?;
        Ok(taken.map_or(Dynamic::UNIT, |item| item.to_dynamic()))
    }

    /// Writing back the value that a field has is no change, and Rhai does that after some calls.
    #[cold]
    fn refuse(&self, host: &Host, me: Slot, value: &Dynamic, error: impl FnOnce() -> Diagnostic) -> Outcome<()> {
        let is_unchanged =
            Stored::new(value, 0).is_ok() && self.get(host, me).is_ok_and(|old| to_json(&old) == to_json(value));
        if is_unchanged { Ok(()) } else { Err(error()) }
    }
}

#[inline]
fn store(host: &Host, name: &FieldName, value: &Dynamic, depth: usize) -> Outcome<Stored> {
    let value = Stored::new(value, depth).map_err(|what| {
        let help = "a field holds finite numbers, bools, strings, arrays, maps, entities and `()`; look for a division by zero";
        Diagnostic::error(format!("the field `{}` cannot hold {what}", name.as_str())).help(help.to_owned())
    })?;
    host.admit(value.size())?;
    Ok(value)
}

#[cold]
fn unset_field(host: &Host, world: &World, me: Slot, name: &str) -> Diagnostic {
    let entity = world.entity(me);
    let error = Diagnostic::error(format!("{} #{} has no field `{name}`", entity.kind, entity.id));
    if !entity.is_created && host.current() != Some(me) {
        return error.prefixed("its create() has not finished yet, so").help(format!(
            "entities are created in order of id: read what the level gave it with `other.prop(\"{name}\", default)`, or wait for step()"
        ));
    }
    let known =
        BUILT_IN_FIELDS.iter().map(|field| field.name).chain(entity.fields.iter().map(|(name, _)| name.as_str()));
    error
        .help(format!("give it a starting value in create(): `this.{name} = 0;`"))
        .help(did_you_mean(name, known))
        .help(functions_named(name).next().map(|_| format!("it is a function: write `{name}()`")))
}
