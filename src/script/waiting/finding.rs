//! Works out which of a kind's functions wait, and refuses any `wait` that could not be gone on from.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::routines::{Routine, Routines};
use crate::files::Diagnostic;
use crate::script::compiled::Script;
use crate::script::explain::{misplaced_wait, what_waits};
use crate::script::hooks::HookName;
use crate::script::host::Host;
use crate::script::internals::{Function, WaitingCall, steps_of};
use crate::script::shortcuts::ShortcutMaker;

/// A function's name, and its number of parameters.
type Signature<'a> = (&'a str, usize);

const WAIT: Signature = ("wait", 1);

pub fn find_routines(host: &Host, kind: &Rc<Script>, libraries: &[Rc<Script>]) -> Routines {
    // Of two with one signature, Rhai runs the later.
    let mut visible = FxHashMap::default();
    for script in libraries.iter().chain([kind]) {
        visible.extend(script.functions.iter().map(|function| (signature_of(function), (script, function))));
    }
    let waiting = those_that_wait(visible.values().map(|(_, function)| &***function));
    let waits = |name: &str, count| waiting.contains(&(name, count));
    let index_of = |call: &WaitingCall| waiting[1..].iter().position(|&it| it == (&call.name, call.arguments));

    let mut routines = Routines::default();
    for (script, function) in waiting.iter().filter_map(|signature| visible.get(signature).copied()) {
        let (body, calls) = steps_of(function, &waits, &ShortcutMaker { host, file: script.path.clone() });
        let hook = HookName::parse(&function.name).filter(|_| Rc::ptr_eq(script, kind));
        for call in function.outline.calls.iter().filter(|call| waits(&call.name, call.arguments.len())) {
            let mistake = match &hook {
                Some(hook) if hook.stem != "state_" => misplaced_wait(&call.name, &format!("in {}()", function.name)),
                _ if calls.iter().any(|own| own.position == call.position) => continue,
                _ => not_a_statement(&call.name),
            };
            routines.mistakes.push(script.locate(mistake, call.position));
        }
        let callees = calls.iter().map(index_of).collect();
        routines.all.push(Routine { script: script.clone(), function: function.clone(), body, calls, callees });
    }
    routines
}

fn signature_of(function: &Function) -> Signature<'_> {
    (&function.name, function.parameters.len())
}

/// `wait`, and then each function that leads to it. Nothing, if the game has a helper of that name.
fn those_that_wait<'a>(functions: impl Iterator<Item = &'a Function>) -> Vec<Signature<'a>> {
    let mut callers: FxHashMap<Signature, Vec<Signature>> = FxHashMap::default();
    for function in functions {
        if signature_of(function) == WAIT {
            return Vec::new();
        }
        for call in &function.outline.calls {
            callers.entry((&call.name, call.arguments.len())).or_default().push(signature_of(function));
        }
    }
    let (mut found, mut seen) = (vec![WAIT], FxHashSet::default());
    let mut next = 0;
    while let Some(signature) = found.get(next) {
        found.extend(callers.remove(signature).into_iter().flatten().filter(|&caller| seen.insert(caller)));
        next += 1;
    }
    found
}

pub fn not_a_statement(name: &str) -> Diagnostic {
    let help = format!(
        "write `{name}(...);` as a statement of its own, in a state or in a helper that one calls; keep any result in a field"
    );
    Diagnostic::error(format!("{} cannot be used in an expression or a `try`", what_waits(name))).help(help)
}
