//! Checks the functions that a script defines.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::files::{Diagnostic, did_you_mean};
use crate::script::content::is_kind_path;
use crate::script::hooks::{HOOKS, HookName, hook_stem};
use crate::script::{Function, api};

/// What other engines call the hooks.
const HOOKS_ELSEWHERE: [(&str, &str); 6] = [
    ("update", "step"),
    ("process", "step"),
    ("init", "create"),
    ("ready", "create"),
    ("start", "create"),
    ("render", "draw"),
];

impl Checker<'_> {
    pub(super) fn check_definitions(&mut self) {
        let callers =
            self.content.libraries.iter().flat_map(|library| library.outlines()).chain(self.script.outlines());
        let used: FxHashSet<&str> = callers
            .flat_map(|outline| {
                outline.calls.iter().map(|call| &call.name).chain(outline.outer_names.iter().map(|(name, ..)| name))
            })
            .map(|name| name.as_str())
            .collect();
        let is_kind = is_kind_path(&self.script.path);
        for function in &self.script.functions {
            let may_be_meant_as_hook = is_kind && !used.contains(function.name.as_str()) && self.has_room();
            if let Some(mistake) =
                self.name_clash(function).or_else(|| self.failed_hook(function).filter(|_| may_be_meant_as_hook))
            {
                self.report(function.position, mistake);
            }
        }
    }

    /// Rhai would silently run one of the two, depending on the order of calls.
    fn name_clash(&self, function: &Function) -> Option<Diagnostic> {
        let name = &function.name;
        let mut others = self.content.libraries.iter().filter(|library| library.path != self.script.path);
        let owner = if api::functions_named(name).next().is_some() {
            "an API function".to_owned()
        } else {
            let library =
                others.find(|library| library.module.iter_script_fn_info().any(|(_, _, other, ..)| other == name))?;
            format!("a helper in {}", library.path)
        };
        Some(
            Diagnostic::error(format!("`{name}` is already the name of {owner}"))
                .help("rename this function".to_owned()),
        )
    }

    /// For a function that nothing calls: why the engine will not call it either.
    fn failed_hook(&self, function: &Function) -> Option<Diagnostic> {
        let name = function.name.as_str();
        let never_called =
            |help: String| Diagnostic::warning(format!("`{name}` is not a hook, and nothing calls it")).help(help);
        let Some(hook) = HookName::parse(name) else {
            let (start, subject) = name.split_once('_').unwrap_or((name, ""));
            let stems = || HOOKS.iter().map(|(signature, _)| hook_stem(signature));
            let elsewhere = HOOKS_ELSEWHERE.iter().find(|(other, _)| *other == name.trim_start_matches('_'));
            let prefix = stems()
                .filter_map(|stem| stem.strip_suffix('_'))
                .find(|stem| !subject.is_empty() && did_you_mean(start, [stem]).is_some());
            let meant =
                elsewhere.map(|(_, hook)| (*hook).to_owned()).or(prefix.map(|prefix| format!("{prefix}_{subject}")));
            let help = meant.map(|hook| format!("did you mean `{hook}`?"));
            return help.or_else(|| did_you_mean(name, stems().filter(|stem| !stem.ends_with('_')))).map(never_called);
        };
        let hooks = &self.script.hooks;
        let with_stem = |help: String| help.replacen('`', &format!("`{}", hook.stem), 1);
        match hook.stem {
            _ if !hook.accepts(function.parameters.len()) => {
                let parameters = &hook.signature[hook.signature.find('(')?..];
                Some(
                    Diagnostic::error(format!("the hook `{name}` has the wrong number of parameters"))
                        .help(format!("write `fn {name}{parameters}`")),
                )
            }
            "touch_" if self.content.kind_named(hook.subject).is_err() => {
                let help = did_you_mean(hook.subject, self.content.kinds.iter().map(|kind| kind.name)).map(with_stem);
                Some(
                    Diagnostic::warning(format!("`{name}` never runs: there is no kind `{}`", hook.subject)).help(help),
                )
            }
            "enter_" | "exit_"
                if !self
                    .script
                    .functions
                    .iter()
                    .any(|other| other.name.strip_prefix("state_") == Some(hook.subject)) =>
            {
                let is_entered = self
                    .content
                    .scripts
                    .iter()
                    .any(|script| script.source.text.contains(&format!("\"{}\"", hook.subject)));
                let help = did_you_mean(hook.subject, hooks.state_names()).map(with_stem);
                (!is_entered).then(|| {
                    Diagnostic::warning(format!("`{name}` never runs: there is no `state_{}`", hook.subject)).help(help)
                })
            }
            "on_"
                if !self
                    .content
                    .scripts
                    .iter()
                    .any(|script| script.source.text.contains(&format!("\"{}\"", hook.subject))) =>
            {
                let meant = HOOKS
                    .iter()
                    .map(|(signature, _)| hook_stem(signature))
                    .find(|stem| stem.starts_with(hook.subject) && hook.subject.len() > 3)?;
                Some(never_called(format!("did you mean `{meant}`? `on_` hooks handle messages from `send`")))
            }
            _ => None,
        }
    }
}
