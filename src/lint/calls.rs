//! Checks each call: that the function exists, its argument count, and its literal arguments.

use std::collections::BTreeSet;

use rhai::Position;
use rustc_hash::FxHashSet;

use super::checker::{Checker, NameIndex};
use crate::files::{self, Diagnostic, did_you_mean};
use crate::script::api::{self, Binding};
use crate::script::waiting::not_a_statement;
use crate::script::{
    CallSite, FORBIDDEN, Function, Hooks, Operand, Outline, Receiver, Role, SETTINGS_FILE, Type, check_name, forbidden,
    unknown_state,
};

/// Rhai's own, which it treats as syntax and so does not list.
const SYNTAX: [&str; 5] = ["type_of", "Fn", "call", "is_def_var", "is_def_fn"];

/// What people call things in other engines.
const KNOWN_ELSEWHERE: [(&str, &str); 11] = [
    ("ceil", "use `ceiling(n)`"),
    ("pow", "write `a ** b`"),
    ("place_meeting", "use `wall_at(dx, dy)` for walls, or `touching(kind, dx, dy)` for entities"),
    ("collision_point", "use `ground_at(x, y)`, or `entities_in(x, y, x, y)`"),
    ("instance_create", "use `spawn(kind, x, y)`"),
    ("instance_destroy", "use `destroy()`"),
    ("instance_exists", "use `alive(e)`"),
    ("keyboard_check", "use `held(action)`"),
    ("is_on_floor", "use `on_ground()`"),
    ("distance", "use `hypot(dx, dy)`"),
    ("rand", "use `random()` or `random(low, high)`"),
];

pub fn check_call(checker: &mut Checker, call: &CallSite) {
    let (name, count) = (call.name.as_str(), call.arguments.len());
    let helper = checker.helpers(name).find(|helper| helper.parameters.len() == count);
    if let Some(helper) = helper {
        return check_helper_call(checker, call, helper);
    }
    let fitting = checker.api_functions(name).find_map(|binding| Some((binding, fit(binding, call)?)));
    if let Some((binding, skipped)) = fitting {
        return check_arguments(checker, call, binding, skipped);
    }
    if let ("Fn", [Operand::Text(name, position)]) = (name, &call.arguments[..]) {
        check_function_as_a_value(checker, name, *position);
    }
    let mistake = if let Some((_, advice)) = FORBIDDEN.iter().find(|(other, _)| *other == name) {
        forbidden(name, advice)
    } else if SYNTAX.contains(&name)
        || checker.host.rhai_takes(name, count + usize::from(call.receiver != Receiver::Bare))
        || call.receiver != Receiver::Bare && may_be_a_maps_method(checker, name)
    {
        return;
    } else if let Some(usage) = usage(checker, name) {
        let on_entity = call.receiver == Receiver::This
            && !checker.has_helper(name)
            && api::functions_named(name).all(|binding| !binding.on_entity);
        let message = if on_entity {
            format!("`{name}` is not called on an entity")
        } else {
            format!("`{name}` cannot take {}", files::count(count, "argument"))
        };
        Diagnostic::error(message).help(format!("write {usage}"))
    } else if let Some(counts) = checker.host.rhai_functions.get(name) {
        Diagnostic::error(format!("`{name}` cannot take {}", files::count(count, "argument")))
            .help(rhai_usage(call, counts))
    } else if checker.broken.iter().any(|path| checker.is_library() || Role::of(path) == Some(Role::Library)) {
        return;
    } else {
        Diagnostic::error(format!("unknown function `{name}`")).help(advice_for_unknown(checker, name))
    };
    checker.report(call.position, mistake);
}

pub fn check_function_as_a_value(checker: &mut Checker, name: &str, position: Position) {
    let waits = |helper| checker.program.kinds.iter().any(|kind| kind.routines.has(helper));
    if checker.helpers(name).any(waits) {
        checker.report(position, not_a_statement(name));
    }
}

/// Whether some map may have a function under that key, which is then its method.
fn may_be_a_maps_method(checker: &Checker, name: &str) -> bool {
    let NameIndex { map_keys, fields_written, functions, .. } = checker.everywhere;
    let mut outlines = checker.program.scripts.iter().flat_map(|script| script.outlines());
    let has_a_function_as_a_value = |outline: &Outline| {
        outline.calls.iter().any(|call| call.name == "Fn")
            || outline.outer_names.iter().any(|(name, ..)| functions.contains_key(name.as_str()))
    };
    (map_keys.contains(name) || fields_written.contains(name)) && outlines.any(has_a_function_as_a_value)
}

fn advice_for_unknown(checker: &Checker, name: &str) -> String {
    let owner =
        checker.program.kinds.iter().find(|kind| kind.script.functions.iter().any(|function| function.name == name));
    let helpers = checker.related().flat_map(|index| index.functions.keys().copied());
    let known = api::all_functions().map(|binding| binding.name).chain(helpers);
    if let Some(kind) = owner {
        let message = name.trim_start_matches("on_");
        format!(
            "it belongs to `{}`: name it `on_{message}` there and use `other.send(\"{message}\")`, or move it to scripts/lib",
            kind.name
        )
    } else if let Some((_, advice)) = KNOWN_ELSEWHERE.iter().find(|(other, _)| *other == name) {
        (*advice).to_owned()
    } else if api::built_in_field(name).is_some() {
        format!("`{name}` is a field: write `this.{name}`, without brackets")
    } else {
        let rhai = || did_you_mean(name, checker.host.rhai_functions.keys());
        did_you_mean(name, known).or_else(rhai).unwrap_or_else(|| "`pixelstep api` lists the functions".to_owned())
    }
}

fn check_helper_call(checker: &mut Checker, call: &CallSite, helper: &Function) {
    let name = &call.name;
    if call.receiver == Receiver::Bare && helper.outline.uses_this {
        let error = Diagnostic::error(format!("`{name}` uses `this`, which a bare call does not give it"));
        checker.report(call.position, error.help(format!("write `this.{name}(...)`")));
    } else if call.receiver == Receiver::Other
        // Then what is before the dot may well be an array, a map or text.
        && !checker.host.rhai_takes(name, call.arguments.len() + 1)
        && let Some(bare) = bare_entity_call_in(checker, helper)
    {
        let error =
            Diagnostic::error(format!("in `{name}`, the bare `{bare}` would act on this entity, not on the other one"));
        let help = format!("write `this.{bare}(...)` in the helper, or `send` the other a message");
        checker.report(call.position, error.help(help));
    }
}

/// An API call, in `helper` or what it calls, that acts on the entity whose hook is running.
fn bare_entity_call_in<'f>(checker: &'f Checker, helper: &'f Function) -> Option<&'f str> {
    let (mut waiting, mut seen) = (vec![helper], FxHashSet::default());
    while let Some(function) = waiting.pop() {
        for call in &function.outline.calls {
            let last = call.arguments.len().wrapping_sub(1);
            let names_who = |binding: &Binding| binding.parameters.get(last).is_some_and(|last| last.name == "who");
            let is_bare = |binding| fit(binding, call) == Some(0) && binding.on_entity && !names_who(binding);
            if call.receiver == Receiver::Bare
                && !checker.has_helper(&call.name)
                && api::functions_named(&call.name).any(is_bare)
            {
                return Some(&call.name);
            } else if call.receiver != Receiver::Other && seen.insert(&call.name) {
                waiting.extend(checker.helpers(&call.name));
            }
        }
    }
    None
}

fn check_arguments(checker: &mut Checker, call: &CallSite, binding: &Binding, skipped: usize) {
    if call.receiver != Receiver::Bare && !binding.on_entity {
        return;
    }
    let on_self = call.receiver != Receiver::Other && skipped == 0 && !checker.is_library();
    let kinds = || checker.program.kinds.iter().map(|kind| &kind.script.hooks);
    for (parameter, argument) in binding.parameters.iter().zip(&call.arguments[skipped..]) {
        if let (Type::Options(_), Operand::Map(keys)) = (parameter.of_type, argument) {
            for (key, position, value) in keys {
                let font = checker.text_of(value).filter(|_| key == "font");
                let result = check_name(parameter.of_type, key, checker.program)
                    .and_then(|()| font.map_or(Ok(()), |font| check_name(Type::Font, &font, checker.program)));
                if let Err(mistake) = result {
                    checker.report(*position, mistake);
                }
            }
        }
        let Some((value, position)) = checker.program.value_of(argument, checker.script) else { continue };
        let text = value.clone().into_immutable_string().unwrap_or_default();
        let mistake = match parameter.of_type {
            Type::Distance if matches!(argument, Operand::Decimal(..)) => {
                api::distance(&value).err().map(|error| error.prefixed(&format!("`n` of `{}`", call.name)))
            }
            Type::Options(_) => None,
            _ if !value.is_string() => None,
            Type::State if on_self || checker.broken.is_empty() => {
                let scope: Vec<&Hooks> = if on_self { vec![&checker.script.hooks] } else { kinds().collect() };
                let states = || scope.iter().flat_map(|hooks| hooks.state_names());
                (!states().any(|state| state.as_str() == text)).then(|| unknown_state(&text, states()))
            }
            Type::Message if checker.broken.is_empty() => {
                let messages = || kinds().flat_map(|hooks| &hooks.messages).map(|(message, _)| *message);
                (!messages().any(|message| message.as_str() == text)).then(|| {
                    let help = did_you_mean(&text, messages())
                        .unwrap_or_else(|| format!("a kind handles it with `fn on_{text}(value)`"));
                    Diagnostic::warning(format!("no kind handles the message `{text}`")).help(help)
                })
            }
            Type::Action if checker.broken.iter().any(|path| path.eq_ignore_ascii_case(SETTINGS_FILE)) => None,
            other => check_name(other, &text, checker.program).err(),
        };
        if let Some(mistake) = mistake {
            checker.report(position, mistake);
        }
    }
}

/// If the call fits `binding`: how many leading arguments are not its parameters. Rhai takes
/// `destroy(e)` for `e.destroy()`, and `e.alive()` for `alive(e)`.
fn fit(binding: &Binding, call: &CallSite) -> Option<usize> {
    let count = call.arguments.len();
    let may_start_with_entity = matches!(call.arguments.first(), Some(Operand::This | Operand::Unknown));
    match call.receiver {
        // Its one argument may be the entity, or the options.
        Receiver::Bare if binding.name == "draw_self" && count == 1 && may_start_with_entity => Some(1),
        Receiver::Bare if binding.takes(count) => Some(0),
        Receiver::Bare => {
            (binding.on_entity && may_start_with_entity && binding.takes(count - 1) && binding.parameters.is_empty())
                .then_some(1)
        }
        _ if binding.on_entity => binding.takes(count).then_some(0),
        Receiver::This if binding.name != "alive" => None,
        _ => binding.takes(count + 1).then_some(0),
    }
}

/// `counts` are the numbers of arguments that one of Rhai's own functions takes.
fn rhai_usage(call: &CallSite, counts: &BTreeSet<usize>) -> String {
    let counts: Vec<_> = counts.iter().map(usize::to_string).collect();
    match call.receiver {
        _ if call.name == "print" => "join the parts: print(`x is ${this.x}`)".to_owned(),
        Receiver::Bare => format!("it takes {}; a decimal has a point, not a comma", counts.join(" or ")),
        _ => format!("it takes {}, counting the value before the dot", counts.join(" or ")),
    }
}

fn usage(checker: &Checker, name: &str) -> Option<String> {
    let of_helpers = checker.helpers(name).map(|helper| format!("`{name}({})`", helper.parameters.join(", ")));
    let mut forms: Vec<_> =
        checker.api_functions(name).map(|binding| format!("`{}`", binding.usage())).chain(of_helpers).collect();
    forms.dedup();
    (!forms.is_empty()).then(|| forms.join(" or "))
}
