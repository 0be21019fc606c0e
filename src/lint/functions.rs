//! Checks the functions that a script defines.

use rustc_hash::FxHashSet;

use super::checker::Checker;
use crate::files::{Diagnostic, did_you_mean};
use crate::script::{Function, HOOKS, HookName, Role, Script, api, hook_stem};

/// What other engines call the hooks.
const HOOKS_ELSEWHERE: [(&str, &str); 6] = [
    ("update", "step"),
    ("process", "step"),
    ("init", "create"),
    ("ready", "create"),
    ("start", "create"),
    ("render", "draw"),
];

/// What the scripts call, or name as a value.
pub fn names_used<'a>(scripts: impl IntoIterator<Item = &'a Script>) -> FxHashSet<&'a str> {
    let mut used = FxHashSet::default();
    for outline in scripts.into_iter().flat_map(Script::outlines) {
        used.extend(outline.calls.iter().map(|call| call.name.as_str()));
        used.extend(outline.outer_names.iter().map(|(name, ..)| name.as_str()));
    }
    used
}

pub fn check_definitions(checker: &mut Checker, used_by_libraries: &FxHashSet<&str>) {
    let used_here = names_used([checker.script]);
    let is_kind = checker.script.is(Role::Kind);
    for function in &checker.script.functions {
        let is_used = used_here.contains(function.name.as_str()) || used_by_libraries.contains(function.name.as_str());
        let may_be_meant_as_hook = is_kind && !is_used && checker.has_room();
        let is_pointed_at = || checker.script.source.text.contains(&format!("Fn(\"{}\")", function.name));
        let as_hook = || may_be_meant_as_hook.then(|| failed_hook(checker, function))?.filter(|_| !is_pointed_at());
        if let Some(mistake) = name_clash(checker, function).or_else(as_hook) {
            checker.report(function.position, mistake);
        }
    }
}

fn name_clash(checker: &Checker, function: &Function) -> Option<Diagnostic> {
    let name = &function.name;
    let mut others = checker.program.libraries.iter().filter(|library| library.path != checker.script.path);
    // Rhai would silently run one of the two, depending on the order of calls.
    if let Some(library) = others.find(|library| library.functions.iter().any(|other| other.name == *name)) {
        let error = Diagnostic::error(format!("`{name}` is already the name of a helper in {}", library.path));
        return Some(error.help("rename this function"));
    }
    let hidden = api::functions_named(name).next()?;
    let warning = Diagnostic::warning(format!("this `{name}` is used in place of pixelstep's `{}`", hidden.usage()));
    Some(warning.help("to have both, rename it"))
}

/// For a function that nothing calls: why the engine will not call it either.
fn failed_hook(checker: &Checker, function: &Function) -> Option<Diagnostic> {
    let name = function.name.as_str();
    let never_called =
        |help: String| Diagnostic::warning(format!("`{name}` is not a hook, and nothing calls it")).help(help);
    let stems = || HOOKS.iter().map(|(signature, _)| hook_stem(signature));
    let Some(hook) = HookName::parse(name) else {
        let (start, subject) = name.split_once('_').unwrap_or((name, ""));
        let elsewhere = HOOKS_ELSEWHERE.iter().find(|(other, _)| *other == name.trim_start_matches('_'));
        let prefix = stems()
            .filter_map(|stem| stem.strip_suffix('_'))
            .find(|stem| !subject.is_empty() && did_you_mean(start, [stem]).is_some());
        let meant =
            elsewhere.map(|(_, hook)| (*hook).to_owned()).or(prefix.map(|prefix| format!("{prefix}_{subject}")));
        let help = meant.map(|hook| format!("did you mean `{hook}`?"));
        return help.or_else(|| did_you_mean(name, stems().filter(|stem| !stem.ends_with('_')))).map(never_called);
    };
    let (stem, subject) = (hook.stem, hook.subject);
    let never_runs = |missing: String, help: Option<String>| {
        let help = help.map(|help| help.replacen('`', &format!("`{stem}"), 1));
        Some(Diagnostic::warning(format!("`{name}` never runs: there is no {missing}")).maybe_help(help))
    };
    let has_state = || checker.script.functions.iter().any(|other| other.name.strip_prefix("state_") == Some(subject));
    let is_quoted = || checker.is_written_anywhere(&format!("\"{subject}\""));
    let needs_a_call_of = |other: &str| {
        let is_called = checker.is_written_anywhere(&format!("{other}("));
        (!is_called).then(|| Diagnostic::warning(format!("`{name}` never runs: nothing calls `{other}()`")))
    };
    match stem {
        _ if !hook.accepts(function.parameters.len()) => Some(wrong_parameters(name, hook.signature)),
        "while_paused" => needs_a_call_of("set_paused"),
        "level_started" => needs_a_call_of("persist"),
        "touch_" if checker.program.kind_named(subject).is_err() => {
            let kinds = checker.program.kinds.iter().map(|kind| kind.name);
            never_runs(format!("kind `{subject}`"), did_you_mean(subject, kinds))
        }
        "enter_" | "exit_" if !has_state() && !is_quoted() => {
            never_runs(format!("`state_{subject}`"), did_you_mean(subject, checker.script.hooks.state_names()))
        }
        "on_"
            if subject.len() > 3
                && let Some(meant) = stems().find(|stem| stem.starts_with(subject))
                && !is_quoted() =>
        {
            Some(never_called(format!("did you mean `{meant}`? `on_` hooks handle messages from `send`")))
        }
        _ => None,
    }
}

fn wrong_parameters(name: &str, signature: &str) -> Diagnostic {
    let parameters = signature.trim_start_matches(|next| next != '(');
    Diagnostic::error(format!("the hook `{name}` has the wrong number of parameters"))
        .help(format!("write `fn {name}{parameters}`"))
}
