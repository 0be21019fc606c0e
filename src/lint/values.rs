//! Checks that depend on what a field or an item holds, as far as the scripts' own text tells.

use rhai::Position;
use rustc_hash::FxHashSet;

use super::checker::Checker;
use crate::files::Diagnostic;
use crate::script::{CallOnItem, FieldUse, Function, Holder, HookName, Receiver, Script};

/// Warns of a call that changes a copy of a field or an item, which looks as if it changed the thing itself.
pub fn check_call_on_item(checker: &mut Checker, call: &CallOnItem) {
    let name = &call.name;
    let helper = checker.helpers(name).find(|helper| helper.parameters.len() == call.arguments);
    let text = || source_from(checker.script, call.start);
    let (item, help) = match helper {
        None if call.is_bare && call.root.is_a_constant() => {
            (split_argument(text()).0, "a constant cannot be changed: copy it into a field or a `let` first".to_owned())
        }
        None if call.is_bare => {
            let (item, rest) = split_argument(text());
            (item, format!("write `{item}.{name}({})`", split_at_end(rest, &[]).0.trim()))
        }
        Some(helper) if !call.is_bare && changes_a_copy(checker, call, helper) => {
            let item = text().split(&format!(".{name}(")).next().unwrap_or_default().trim();
            let arguments = if call.arguments == 0 { "" } else { "..." };
            (item, format!("write `let item = {item}; item.{name}({arguments}); {item} = item;`"))
        }
        _ => return,
    };
    let warning = Diagnostic::warning(format!("`{name}` changes only a copy of `{item}`"));
    checker.report(call.position, warning.help(help));
}

/// Only a helper that is called through an entity's field gets a copy. An entity is never one.
fn changes_a_copy(checker: &Checker, call: &CallOnItem, helper: &Function) -> bool {
    let comes_from = |holder, names: &[&str]| {
        origins(checker, holder).iter().any(|origin| origin.depth == 0 && names.contains(&origin.name.as_str()))
    };
    let is_data = |holder| comes_from(holder, &[Holder::LITERAL]) && !comes_from(holder, &["spawn()", "find()"]);
    // With no name between them, the item is a variable's own.
    let is_in_a_field = call.item.name != call.root.name && !call.root.is_a_constant();
    is_in_a_field
        && changes_this(checker, helper)
        && !checker.host.rhai_takes(&call.name, call.arguments + 1)
        && (helper.outline.uses_this_as_a_value || is_data(&call.item))
        && !is_data(&call.root)
}

fn changes_this(checker: &Checker, helper: &Function) -> bool {
    let on_this = helper.outline.calls.iter().filter(|call| call.receiver == Receiver::This);
    let mut callees = on_this.flat_map(|call| checker.helpers(&call.name));
    helper.outline.flow.changes_this || callees.any(|callee| callee.outline.flow.changes_this)
}

/// Whether some map may have a function under that key, which is then its method.
pub fn may_be_a_maps_method(checker: &Checker, name: &str) -> bool {
    let is_a_function = |origin: &Holder| {
        origin.name == "Fn()" || origin.is_a_constant() && checker.has_helper(origin.name.trim_start())
    };
    origins(checker, &Holder::named(name)).iter().any(is_a_function)
}

/// Whether `this.name` is in a helper that is not called on `this`, and some map has that key.
pub fn is_a_maps_key(checker: &Checker, field: &FieldUse) -> bool {
    let outlines = || checker.related().flat_map(|index| &index.scripts).flat_map(|script| script.outlines());
    let function = checker.script.functions.iter().rfind(|function| function.position <= field.position);
    let is_for_maps = |function: &Function| {
        let mut calls = outlines().flat_map(|outline| &outline.calls).filter(|call| call.name == function.name);
        HookName::parse(&function.name).is_none() && !calls.any(|call| call.receiver == Receiver::This)
    };
    function.is_some_and(|function| is_for_maps(function.as_ref()))
        && outlines().flat_map(|outline| &outline.flow.stores).any(|(target, _)| target.name == field.name.as_str())
}

/// Every holder that a value in `holder` may have come from.
fn origins(checker: &Checker, holder: &Holder) -> FxHashSet<Holder> {
    /// `node = node[0]` in a loop would lead on for ever.
    const DEEPEST: usize = 8;
    // Two kinds may keep different things under one name.
    let is_own = checker.related().any(|index| index.fields_written.contains(holder.name.as_str()));
    let indices: Vec<_> = if is_own { checker.related().collect() } else { vec![checker.everywhere] };
    let scripts: Vec<_> = indices.iter().flat_map(|index| &index.scripts).collect();
    let (mut found, mut waiting) = (FxHashSet::default(), vec![holder.clone()]);
    while let Some(holder) = waiting.pop() {
        let stores = scripts.iter().flat_map(|script| script.outlines()).flat_map(|outline| &outline.flow.stores);
        for (target, source) in stores.filter(|(target, _)| target.name == holder.name && target.depth <= holder.depth)
        {
            let origin = Holder { name: source.name.clone(), depth: source.depth + holder.depth - target.depth };
            if origin.depth <= DEEPEST && found.insert(origin.clone()) {
                waiting.push(origin);
            }
        }
    }
    found
}

fn source_from(script: &Script, start: Position) -> &str {
    &script.source.text[script.source.offset(start.line().unwrap_or(1), start.position().unwrap_or(1))..]
}

fn split_argument(text: &str) -> (&str, &str) {
    let (first, rest) = split_at_end(text, &[',']);
    (first.trim(), rest.strip_prefix(',').unwrap_or(rest))
}

/// Splits before the bracket that closes the call that `text` is inside, or before an earlier one of `ends`.
fn split_at_end<'t>(text: &'t str, ends: &[char]) -> (&'t str, &'t str) {
    let mut depth = 0;
    let end = text.find(|next: char| {
        depth += i32::from("([{".contains(next)) - i32::from(")]}".contains(next));
        depth < 0 || depth == 0 && ends.contains(&next)
    });
    text.split_at(end.unwrap_or(text.len()))
}
