//! Follows a chain such as `this.grid[y][x].hits += 1` down to the one item that it is about.
//!
//! There is one rule, whether the root is a variable, a field or a constant. Read as far as possible; that ends in a
//! result, at an entity, or at an item that the next link may change. Make that one change, store it at once, and
//! start again from what it gave. So a chain means what it would with a `let` after each call.

use std::ops::Range;

use rhai::{Dynamic, EvalAltResult, ImmutableString};

use super::items::{Collection, Nested, edit_variable, with_item_mut};
use crate::files::Diagnostic;
use crate::script::api::{Accessor, resolve, text};
use crate::script::explain::error_at;
use crate::script::host::Host;
use crate::script::internals::{Chain, Context, Function, Link, RhaiResult, Root, calculate};
use crate::world::{Edit, Handle, Stored, handle_of};

/// The methods that [`Walk::plan_call`] knows. They cost the same at any size.
pub const ITEM_METHODS: [&str; 9] = ["len", "is_empty", "contains", "get", "set", "push", "append", "pop", "remove"];

pub struct ChainShortcut {
    chain: Chain,
    /// For each link that is a `.name`: the field that it means on an entity.
    fields: Vec<Option<Accessor>>,
    /// The path of its script, whose constants it can read.
    file: ImmutableString,
}

/// What the links so far have led to, and the link to go on from.
enum Reached {
    Value(Dynamic, usize),
    /// That link names one of its fields.
    Entity(Handle, usize),
}

/// How far reading alone gets.
enum Plan<'a> {
    Read(Reached),
    /// That link, or the assignment after the last, may change the item that it is applied to. Without an edit,
    /// only Rhai knows how.
    Change(usize, Option<Edit<'a, Dynamic>>),
}

/// One run of a chain.
struct Walk<'a> {
    shortcut: &'a ChainShortcut,
    chain: &'a Chain,
    host: &'a Host,
    inputs: &'a [Dynamic],
}

impl ChainShortcut {
    pub fn new(chain: Chain, file: ImmutableString) -> ChainShortcut {
        let field = |link: &Link| match link {
            Link::Property(name) => name.clone().into_immutable_string().ok().map(Accessor::named),
            _ => None,
        };
        ChainShortcut { fields: chain.links.iter().map(field).collect(), chain, file }
    }

    #[inline]
    pub fn run(&self, host: &Host, context: &mut Context, inputs: &mut [Dynamic]) -> RhaiResult {
        // Most chains are a plain `constant`, `this.name` or `this.name = value`.
        if let (Root::Outer(name), [], None) = (&self.chain.root, &self.fields[..], self.chain.assigns)
            && let Some(value) = host.program().constants.get(name, Some(&self.file))
        {
            return Ok(value.to_dynamic());
        }
        if let (Root::This, [Some(field)], None | Some("=")) = (&self.chain.root, &self.fields[..], self.chain.assigns)
            && let Some(entity) = context.this_ptr().and_then(handle_of)
        {
            let result = resolve(host, entity).and_then(|slot| match inputs {
                [] => field.get(host, slot).map(Stored::into_dynamic),
                _ => field.set(host, slot, &inputs[0]).map(Dynamic::from),
            });
            return result.map_err(|mistake| error_at(mistake, self.chain.position(0)));
        }
        self.follow(host, context, inputs)
    }

    fn follow(&self, host: &Host, context: &mut Context, inputs: &mut [Dynamic]) -> RhaiResult {
        let computed = inputs.last_mut().filter(|_| matches!(self.chain.root, Root::Computed)).map(Dynamic::take);
        let walk = Walk { shortcut: self, chain: &self.chain, host, inputs };
        let mut reached = match (&self.chain.root, computed) {
            (_, Some(value)) => Reached::Value(value, 0),
            (Root::Outer(name), _) => walk.through_constant(context, name)?,
            _ => walk.through_variable(context)?,
        };
        loop {
            reached = match reached {
                Reached::Value(result, link) if link >= self.chain.links.len() => return Ok(result),
                Reached::Value(mut value, link) => match walk.plan(context, &value, link) {
                    Plan::Read(reached) => reached,
                    Plan::Change(end, edit) => walk.change(context, &mut value, link..end, edit)?,
                },
                Reached::Entity(entity, link) => walk.through_field(context, entity, link)?,
            };
        }
    }
}

impl<'a> Walk<'a> {
    #[inline]
    fn through_variable(&self, context: &mut Context) -> RhaiResult<Reached> {
        let variable = match &self.chain.root {
            Root::Local(name) => context.scope().get(name),
            _ => context.this_ptr(),
        };
        let Some(value) = variable else { return Ok(Reached::Value(self.chain.run_root(context)?, 0)) };
        match self.plan(context, value, 0) {
            Plan::Read(reached) => Ok(reached),
            Plan::Change(end, _) if value.is_read_only() => {
                let mut item = self.copy_of_item(value, 0..end).into_read_only();
                self.leave_to_rhai(context, &mut item, end)
            }
            Plan::Change(end, edit) => {
                // Nothing else can see a variable, so it can be out of its place while Rhai runs.
                let mut value = self.swap_variable(context, Dynamic::UNIT);
                let reached = self.change(context, &mut value, 0..end, edit);
                _ = self.swap_variable(context, value);
                reached
            }
        }
    }

    fn swap_variable(&self, context: &mut Context, new: Dynamic) -> Dynamic {
        let variable = match &self.chain.root {
            Root::Local(name) => context.scope_mut().get_mut(name),
            _ => context.this_ptr_mut(),
        };
        std::mem::replace(variable.expect("it has just been read"), new)
    }

    #[inline]
    fn through_constant(&self, context: &mut Context, name: &str) -> RhaiResult<Reached> {
        let program = self.host.program();
        let Some(value) = program.constants.get(name, Some(&self.shortcut.file)) else {
            return Ok(Reached::Value(self.chain.run_root(context)?, 0));
        };
        match self.plan(context, value, 0) {
            Plan::Read(reached) => Ok(reached),
            Plan::Change(end, _) => {
                self.leave_to_rhai(context, &mut self.copy_of_item(value, 0..end).into_read_only(), end)
            }
        }
    }

    #[inline]
    fn through_field(&self, context: &mut Context, entity: Handle, link: usize) -> RhaiResult<Reached> {
        let (host, blame) = (self.host, |mistake| self.error(link, mistake));
        let slot = resolve(host, entity).map_err(blame)?;
        let computed;
        let field = match &self.shortcut.fields[link] {
            Some(field) => field,
            None => {
                let name = text(self.key(link)).map_err(|mistake| blame(mistake.prefixed("a field's name")))?;
                host.spend(name.len() as u64 / 16).map_err(blame)?;
                computed = Accessor::named(name);
                &computed
            }
        };
        let next = link + 1;
        if next == self.chain.links.len() && self.chain.assigns == Some("=") {
            field.set(host, slot, &self.inputs[0]).map_err(blame)?;
            return Ok(Reached::Value(Dynamic::UNIT, next));
        }
        let value = field.get(host, slot).map_err(blame)?;
        let (end, edit) = match self.plan(context, &value, next) {
            Plan::Read(reached) => return Ok(reached),
            Plan::Change(end, edit) => (end, edit),
        };
        let path = (next..end).map(|link| self.key(link));
        if let Some(edit) = edit {
            drop(value);
            return Ok(Reached::Value(field.edit(host, slot, path, edit).map_err(blame)?, end + 1));
        }
        let item = path.clone().try_fold(&value, Stored::item).expect("it has just been read");
        let mut copy = item.to_dynamic();
        let reached = self.leave_to_rhai(context, &mut copy, end)?;
        if !item.equals(&copy) {
            _ = field.edit(host, slot, path, Edit::Replace(copy)).map_err(blame)?;
        }
        Ok(reached)
    }

    /// Reads into `value`, which the links before `link` led to.
    fn plan(&self, context: &Context, value: &impl Nested, link: usize) -> Plan<'a> {
        let Some(next) = self.chain.links.get(link) else { return self.plan_end(value, link) };
        if self.chain.is_optional(link) && value.plain().is_some_and(Dynamic::is_unit) {
            // It skips the rest of the chain, but not a function that the chain is given to.
            let rest = self.chain.links[link..].iter().take_while(|link| !matches!(link, Link::Copy));
            return gives(Dynamic::UNIT, link + rest.count());
        }
        match next {
            Link::Copy => self.plan_on_a_copy(context, value, link + 1),
            Link::Method(name, arguments) | Link::Function(name, arguments) => {
                let is_rhais = !self.means_a_helper(context, value, link, name, arguments.len());
                let plan =
                    is_rhais.then(|| self.plan_call(context, value, link, name, &self.inputs[arguments.clone()]));
                plan.flatten().unwrap_or(Plan::Change(link, None))
            }
            _ if let Some(entity) = value.plain().and_then(handle_of) => Plan::Read(Reached::Entity(entity, link)),
            _ => value
                .with_item(self.key(link), |item| self.plan(context, item, link + 1))
                .unwrap_or_else(|| self.plan_missing_key(context, value, link)),
        }
    }

    #[inline]
    fn plan_end(&self, value: &impl Nested, end: usize) -> Plan<'a> {
        let Some(operator) = self.chain.assigns else { return gives(value.copy(), end) };
        let new = &self.inputs[0];
        let edit = match (operator, value.collection()) {
            ("=", _) => Some(Edit::Replace(new.clone())),
            ("+=", Some(Collection::Array(_))) => {
                Some(Edit::Append(new.clone().try_cast_result().unwrap_or_else(|one| vec![one])))
            }
            _ => value.plain().and_then(|old| calculate(old, operator.trim_end_matches('='), new)).map(Edit::Replace),
        };
        Plan::Change(end, edit)
    }

    fn plan_missing_key(&self, context: &Context, value: &impl Nested, link: usize) -> Plan<'a> {
        let (key, is_last) = (self.key(link), link + 1 == self.chain.links.len());
        let plan = match (value.collection(), &self.chain.links[link], self.chain.assigns) {
            (Some(Collection::Map(_)), _, Some("=")) if is_last && key.is_string() => {
                Some(Plan::Change(link, Some(Edit::Set(key, self.inputs[0].clone()))))
            }
            // An array's length can be asked for without brackets.
            (Some(Collection::Array(_)), Link::Property(name), None) => text(name)
                .ok()
                .filter(|name| name != "pop")
                .and_then(|name| self.plan_call(context, value, link, &name, &[])),
            _ => None,
        };
        plan.unwrap_or(Plan::Change(link, None))
    }

    /// Reading needs no copy, so one is made only when the links from `link` on may change it.
    fn plan_on_a_copy(&self, context: &Context, value: &impl Nested, link: usize) -> Plan<'a> {
        match self.plan(context, value, link) {
            Plan::Change(..) => gives(value.copy(), link),
            read => read,
        }
    }

    /// `None` unless it is one of the [`ITEM_METHODS`], with arguments of the usual types.
    fn plan_call(
        &self,
        context: &Context,
        value: &impl Nested,
        link: usize,
        name: &str,
        arguments: &'a [Dynamic],
    ) -> Option<Plan<'a>> {
        use Collection::{Array, Map};
        let collection = value.collection()?;
        let is_key = |key: &Dynamic| if matches!(collection, Array(_)) { key.is_int() } else { key.is_string() };
        let has = |key| value.with_item(key, |_| ()).is_some();
        let edit = match (collection, name, arguments) {
            (Array(length) | Map(length), "len", []) => return Some(gives((length as i64).into(), link + 1)),
            (Array(length) | Map(length), "is_empty", []) => return Some(gives((length == 0).into(), link + 1)),
            (Map(_), "contains", [key]) if is_key(key) => return Some(gives(has(key).into(), link + 1)),
            // Rhai takes an index that is before the start for the first item.
            (_, "get", [key]) if is_key(key) && (has(key) || key.as_int().unwrap_or(0) >= 0) => {
                let found = value.with_item(key, |item| self.plan_on_a_copy(context, item, link + 1));
                return Some(found.unwrap_or_else(|| gives(Dynamic::UNIT, link + 1)));
            }
            (_, "set", [key, item]) if has(key) || matches!(collection, Map(_)) && is_key(key) => {
                Edit::Set(key, item.clone())
            }
            (Array(_), "push", [item]) => Edit::Append(vec![item.clone()]),
            (Array(_), "append", [items]) => Edit::Append(items.clone().try_cast()?),
            (Array(_), "pop", []) => Edit::Pop,
            (Map(_), "remove", [key]) if is_key(key) => Edit::Remove(key),
            _ => return None,
        };
        Some(Plan::Change(link, Some(edit)))
    }

    /// Whether a call is of a function that the running script can see, or that a map holds, and not of Rhai's own.
    fn means_a_helper(
        &self,
        context: &Context,
        value: &impl Nested,
        link: usize,
        name: &ImmutableString,
        arguments: usize,
    ) -> bool {
        let item = |key: &ImmutableString| {
            value.with_item(&key.clone().into(), |item| item.plain().is_some_and(Dynamic::is_fnptr))
        };
        if let Link::Function(..) = self.chain.links[link] {
            return Function::visible(context, name, arguments + 1).is_some();
        }
        item(name) == Some(true)
            || Function::visible(context, name, arguments)
                .is_some_and(|helper| helper.is_written_for(|key| item(key).is_some()))
    }

    /// Makes a planned change to the item that `links` lead to, in one of Rhai's own values.
    fn change(
        &self,
        context: &mut Context,
        value: &mut Dynamic,
        links: Range<usize>,
        edit: Option<Edit<Dynamic>>,
    ) -> RhaiResult<Reached> {
        let Range { start, end } = links;
        if start < end {
            let inside = with_item_mut(value, self.key(start), |item| self.change(context, item, start + 1..end, edit));
            return inside.expect("it has just been read");
        }
        let Some(edit) = edit else { return self.leave_to_rhai(context, value, end) };
        let taken = edit_variable(self.host, value, edit).map_err(|mistake| self.error(end, mistake))?;
        Ok(Reached::Value(taken, end + 1))
    }

    fn leave_to_rhai(&self, context: &mut Context, item: &mut Dynamic, link: usize) -> RhaiResult<Reached> {
        let (result, next) = self.chain.run_piece(context, link, self.inputs, item)?;
        Ok(Reached::Value(result, next))
    }

    fn copy_of_item(&self, value: &impl Nested, Range { start, end }: Range<usize>) -> Dynamic {
        if start == end {
            return value.copy();
        }
        value.with_item(self.key(start), |item| self.copy_of_item(item, start + 1..end)).expect("it has just been read")
    }

    /// What a `.name` or an `[index]` looks up.
    #[inline]
    fn key(&self, link: usize) -> &'a Dynamic {
        match &self.chain.links[link] {
            Link::Property(name) => name,
            Link::Index(input) => &self.inputs[*input],
            _ => unreachable!("a plan stops at the first call that changes anything"),
        }
    }

    #[cold]
    fn error(&self, link: usize, mistake: Diagnostic) -> Box<EvalAltResult> {
        error_at(mistake, self.chain.position(link))
    }
}

#[inline]
fn gives<'a>(value: Dynamic, next_link: usize) -> Plan<'a> {
    Plan::Read(Reached::Value(value, next_link))
}
