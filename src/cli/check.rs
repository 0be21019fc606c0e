//! `check`: every mistake that can be found without a player, in one go.

use std::rc::Rc;

use super::console::{Failure, out_or_drop, show_mistake};
use super::game_arguments::GameArguments;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::platform::new_host;
use crate::script::{DrawHooks, Host, Role};
use crate::sim::{Options, Replay};
use crate::tools::Game;
use crate::world::Input;

/// How long each level runs, with nothing held.
const TICKS: u64 = 180;

pub fn check(arguments: &GameArguments, built_in: &Files) -> Result<(), Failure> {
    check_with(arguments, &Options::default(), built_in)
}

/// `options` give what each level's run remembers.
pub fn check_with(arguments: &GameArguments, options: &Options, built_in: &Files) -> Result<(), Failure> {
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
    for name in content.program.levels.names() {
        findings.extend_from_slice(content.program.levels.warnings(name));
        match content.program.levels.get(name) {
            Err(errors) => findings.extend(errors),
            // A run of a kind that is known to be broken would only repeat the news, less clearly.
            Ok(_) if faulty_scripts.iter().any(|path| Role::of(path) != Some(Role::Kind)) => {}
            Ok(_) => findings.extend(
                short_run(&host, &content, name, options)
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

/// Runs and draws a level. An error ends the run, so it goes on without the kind at fault.
fn short_run(host: &Rc<Host>, content: &Rc<Content>, level: &str, options: &Options) -> Vec<Diagnostic> {
    let in_level = |error: Diagnostic| error.note(format!("in the level `{level}`, with no keys held"));
    let mut game =
        match Game::start(host.clone(), content.clone(), &Options { level: Some(level.to_owned()), ..options.clone() })
        {
            Ok(game) => game,
            Err(errors) => return errors.into_iter().map(in_level).collect(),
        };
    let (mut errors, mut font_warning) = (Vec::new(), None);
    for _ in 0..TICKS {
        let error = game.tick(&Input::default(), None).0.err().or_else(|| {
            let view = game.world().view(content.settings.view_size);
            let drawing = DrawHooks::default().draw(host, &mut game.now.world, &content.program, view);
            font_warning = font_warning.take().or_else(|| drawing.font_warning());
            drawing.error
        });
        let Some(error) = error else { continue };
        let at_fault = content.program.kinds.iter().find(|kind| kind.script.source.path == error.path());
        errors.push(in_level(error));
        if !at_fault.is_some_and(|kind| game.remove_kind(kind.name)) {
            break;
        }
    }
    errors.extend(font_warning);
    errors
}
