//! Follows a chain such as `this.grid[y][x].hits += 1` down to the one item that it is about.
//! Whatever is left of the chain then is Rhai's to run, on that item alone.

use rhai::Dynamic;

use super::items::{Collection, Quick, apply_to_variable, with_item};
use crate::files::Diagnostic;
use crate::physics::Slot;
use crate::script::api::{Accessor, resolve};
use crate::script::compiled::Outcome;
use crate::script::host::{Host, Mode};
use crate::script::internals::{Chain, Context, Link, RhaiResult, Root, calculate};
use crate::script::language::to_script_error;
use crate::world::{Edit, Handle, Stored, handle_of};

pub struct Access {
    chain: Chain,
    /// For each link that is a `.name`: the field that it means on an entity.
    fields: Vec<Option<Accessor>>,
    /// How many links lead to something that must exist. A plain `=` can make its last.
    to_follow: usize,
}

/// Where following a variable's value ended.
enum Reached {
    Result(Dynamic),
    /// An entity, with the link that names its field.
    Entity(Handle, usize),
    NothingQuick,
}

/// A field, and the link that names it.
#[derive(Clone, Copy)]
struct Owner<'a> {
    slot: Slot,
    field: &'a Accessor,
    link: usize,
}

/// One run of an access.
struct Walk<'a> {
    access: &'a Access,
    chain: &'a Chain,
    host: &'a Host,
    inputs: &'a [Dynamic],
}

impl Access {
    pub fn new(chain: Chain) -> Access {
        let field = |link: &Link| match link {
            Link::Property(name) => name.clone().into_immutable_string().ok().map(Accessor::named),
            _ => None,
        };
        let to_follow = chain.links.len().saturating_sub(usize::from(chain.assigns == Some("=")));
        Access { fields: chain.links.iter().map(field).collect(), to_follow, chain }
    }

    #[inline]
    pub fn run(&self, host: &Host, context: &mut Context, inputs: &[Dynamic]) -> RhaiResult {
        let walk = Walk { access: self, chain: &self.chain, host, inputs };
        if !host.budget().spend(self.chain.links.len() as u64) {
            return Err(walk.error(0, host.budget().error()));
        }
        let mut computed;
        let variable = match &self.chain.root {
            Root::This => context.this_ptr_mut(),
            Root::Local(name) => context.scope_mut().get_mut(name),
            Root::Computed => {
                computed = inputs.last().filter(|root| root.is::<Handle>()).cloned();
                computed.as_mut()
            }
            Root::Constant(name) => match host.program().constants.get(name, context.source()) {
                Some(value) if self.chain.assigns.is_none() => {
                    return walk.through_stored(context, value.clone(), None, 0);
                }
                _ => None,
            },
        };
        match variable.filter(|value| !value.is_read_only()).map(|value| walk.through_variable(value, 0)) {
            Some(Ok(Reached::Result(result))) => Ok(result),
            Some(Ok(Reached::Entity(entity, link))) => walk.through_field(context, entity, link),
            Some(Err(mistake)) => Err(walk.error(usize::MAX, mistake)),
            Some(Ok(Reached::NothingQuick)) | None => self.chain.run_whole(context, inputs),
        }
    }
}

impl<'a> Walk<'a> {
    #[cold]
    fn error(&self, link: usize, mistake: Diagnostic) -> Box<rhai::EvalAltResult> {
        let mut error = to_script_error(mistake);
        error.set_position(self.chain.position(link));
        error
    }

    /// What that link looks up, unless it is a call.
    #[inline]
    fn key(&self, link: usize) -> Option<&'a Dynamic> {
        match self.chain.links.get(link)? {
            Link::Property(name) => Some(name),
            Link::Index(input) => Some(&self.inputs[*input]),
            Link::Method(..) => None,
        }
    }

    /// The entity that `value` is, if that link names a field.
    #[inline]
    fn entity(&self, value: &Dynamic, link: usize) -> Option<Handle> {
        self.key(link).filter(|key| key.is_string()).and_then(|_| handle_of(value))
    }

    fn through_variable(&self, value: &mut Dynamic, link: usize) -> Outcome<Reached> {
        if let Some(entity) = self.entity(value, link) {
            return Ok(Reached::Entity(entity, link));
        } else if let Some(key) = self.key(link).filter(|_| link < self.access.to_follow)
            && let Some(reached) = with_item(value, key, |item| self.through_variable(item, link + 1))
        {
            return reached;
        } else if link == self.chain.links.len() {
            let Some(operator) = self.chain.assigns else { return Ok(Reached::Result(value.clone())) };
            if let Some(result) = arithmetic(value, operator, &self.inputs[0]) {
                *value = result;
                return Ok(Reached::Result(Dynamic::UNIT));
            }
        }
        // A map in a variable can hold a function, which is then its method.
        let has_own_method = matches!(self.chain.links.get(link), Some(Link::Method(name, _))
            if value.as_map_ref().is_ok_and(|map| map.get(name.as_str()).is_some_and(Dynamic::is_fnptr)));
        let collection = Collection::of(value).filter(|_| !has_own_method);
        match collection.and_then(|collection| collection.quick(self.host, self.chain, link, self.inputs)) {
            Some(quick) => apply_to_variable(self.host, value, quick).map(Reached::Result),
            None => Ok(Reached::NothingQuick),
        }
    }

    #[inline]
    fn through_field(&self, context: &mut Context, entity: Handle, link: usize) -> RhaiResult {
        let blame = |mistake| self.error(link, mistake);
        let slot = resolve(self.host, entity).map_err(blame)?;
        let computed;
        let field = match &self.access.fields[link] {
            Some(field) => field,
            None => {
                let name = self.key(link).and_then(|key| key.clone().into_immutable_string().ok()).unwrap_or_default();
                self.host.spend(name.len() as u64 / 16).map_err(blame)?;
                computed = Accessor::named(name);
                &computed
            }
        };
        if link == self.access.to_follow {
            return field.set(self.host, slot, &self.inputs[0]).map(Dynamic::from).map_err(blame);
        } else if link + 1 == self.chain.links.len() && self.chain.assigns.is_none() {
            return field.get(self.host, slot).map_err(blame);
        }
        let value = field.share(self.host, slot).map_err(blame)?;
        self.through_stored(context, value, Some(Owner { slot, field, link }), link + 1)
    }

    /// With no `owner`, the value is a constant's.
    fn through_stored(
        &self,
        context: &mut Context,
        value: Stored,
        owner: Option<Owner>,
        mut link: usize,
    ) -> RhaiResult {
        let mut item = &value;
        while let Some(inner) = self.key(link).filter(|_| link < self.access.to_follow).and_then(|key| item.item(key)) {
            item = inner;
            link += 1;
        }
        if let Stored::Plain(plain) = item
            && let Some(entity) = self.entity(plain, link)
        {
            return self.through_field(context, entity, link);
        } else if link == self.chain.links.len() && self.chain.assigns.is_none() {
            return Ok(item.to_dynamic());
        }
        let quick = Collection::of_stored(item).and_then(|found| found.quick(self.host, self.chain, link, self.inputs));
        // Elsewhere a change is refused, but not one that changes nothing.
        let may_edit = owner.filter(|_| self.host.mode() == Mode::Simulate);
        match (quick, may_edit, owner) {
            (Some(Quick::Answer(answer)), ..) => Ok(answer),
            (Some(Quick::Contains(key)), ..) => Ok(item.item(key).is_some().into()),
            (Some(Quick::Get(key)), ..) => Ok(item.item(key).map(Stored::to_dynamic).unwrap_or_default()),
            (Some(Quick::Edit(edit)), Some(owner), _) => {
                drop(value);
                self.edit(owner, link, edit)
            }
            (Some(Quick::AppendAll(items)), Some(owner), _) => {
                drop(value);
                self.edit(owner, link, Edit::Append(items.as_array_ref()?.iter().collect()))
            }
            (.., None) => self.chain.run_from(context, link, self.inputs, &mut item.to_dynamic().into_read_only()),
            (.., Some(owner)) => {
                let item = item.clone();
                drop(value);
                self.finish_on_a_copy(context, &item, owner, link)
            }
        }
    }

    /// Runs the rest of the chain on a copy of an item, and stores that if it has changed.
    fn finish_on_a_copy(&self, context: &mut Context, item: &Stored, owner: Owner, link: usize) -> RhaiResult {
        let mut copy = item.to_dynamic();
        let operator = self.chain.assigns.filter(|_| link == self.chain.links.len());
        let result = match operator.and_then(|operator| arithmetic(&copy, operator, &self.inputs[0])) {
            Some(sum) => {
                copy = sum;
                Dynamic::UNIT
            }
            None => {
                let result = self.chain.run_from(context, link, self.inputs, &mut copy)?;
                // A helper's `this` is a copy, like any other argument.
                let went_to_a_helper = matches!(self.chain.links.get(link), Some(Link::Method(name, arguments))
                    if !self.host.rhai_takes(name, arguments.len() + 1));
                if went_to_a_helper || item.equals(&copy) {
                    return Ok(result);
                }
                result
            }
        };
        match self.key(link - 1).filter(|_| link - 1 > owner.link) {
            Some(key) => _ = self.edit(owner, link - 1, Edit::Set(key, &copy))?,
            None => owner.field.set(self.host, owner.slot, &copy).map_err(|mistake| self.error(owner.link, mistake))?,
        }
        Ok(result)
    }

    /// Changes the array or map that the links before `end` lead to.
    fn edit(&self, owner: Owner, end: usize, edit: Edit<&Dynamic>) -> RhaiResult {
        let path: Vec<_> = (owner.link + 1..end).filter_map(|link| self.key(link)).collect();
        owner
            .field
            .edit(self.host, owner.slot, path.into_iter(), edit)
            .map_err(|mistake| self.error(owner.link, mistake))
    }
}

/// What `left += right` or the like leaves, if that is a usual sum.
#[inline]
fn arithmetic(left: &Dynamic, assignment: &str, right: &Dynamic) -> Option<Dynamic> {
    calculate(left, assignment.strip_suffix('=')?, right)
}
