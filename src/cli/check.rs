//! `check`: every mistake that can be found without a player, in one go.

use std::rc::Rc;

use super::console::{Failure, out_or_drop, show_mistake};
use super::game_arguments::GameArguments;
use super::level_trial::LevelTrial;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::platform::new_host;
use crate::script::Role;
use crate::sim::{Options, Replay};
use crate::tools::search::levels_to_solve;

/// `options` give what each level's run remembers.
pub fn check(arguments: &GameArguments, options: &Options, built_in: &Files) -> Result<(), Failure> {
    let host = new_host();
    let (content, mut findings) = Content::load_as_far_as_possible(
        &host,
        arguments.files(built_in)?,
        &arguments.overrides(),
        &Content::default(),
    );
    options.check_memory(&host)?;
    if let Some(error) = findings.iter().find(|finding| finding.is_usage()) {
        return Err(error.clone().into());
    }
    let content = Rc::new(content);
    let faulty_scripts: Vec<String> =
        findings.iter().filter(|finding| finding.is_error()).map(|error| error.path().to_owned()).collect();
    if let Err(error) = content.first_level() {
        findings.retain(|finding| finding.message() != error.message());
        findings.push(error);
    }
    findings.extend(levels_to_solve(&content).err().map(Diagnostic::into_warning));
    let trial = LevelTrial::new(&host, &content, options);
    for name in content.program.levels.names() {
        findings.extend_from_slice(content.program.levels.warnings(name));
        match content.program.levels.get(name) {
            Err(errors) => findings.extend(errors),
            // A run of a kind that is known to be broken would only repeat the news, less clearly.
            Ok(_) if faulty_scripts.iter().any(|path| Role::of(path) != Some(Role::Kind)) => {}
            Ok(_) => findings.extend(
                trial
                    .mistakes_in(name)
                    .into_iter()
                    .filter(|error| !faulty_scripts.iter().any(|path| path == error.path())),
            ),
        }
    }
    let replays = arguments.replays(built_in)?;
    for source in &replays {
        let parsed =
            source.clone().map_err(|error| vec![error]).and_then(|source| Replay::parse(&source, &host, &content));
        findings.extend(parsed.err().into_iter().flatten());
    }
    findings.sort_by_cached_key(Diagnostic::order);
    findings.dedup_by_key(|finding| finding.order());
    findings.iter().for_each(show_mistake);
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let checked = [
        count(content.program.kinds.len(), "kind"),
        count(content.program.levels.names().count(), "level"),
        count(replays.len(), "replay"),
    ];
    out_or_drop(format!(
        "checked {}: {}, {}",
        checked.join(", "),
        count(errors, "error"),
        count(findings.len() - errors, "warning")
    ))?;
    if errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
