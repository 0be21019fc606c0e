//! `check`: every mistake that can be found without a player, in one go.

use std::cell::OnceCell;
use std::rc::Rc;

use super::console::{Failure, out_or_drop, show_mistake};
use super::game_arguments::GameArguments;
use crate::content::Content;
use crate::files::{Diagnostic, Files, count};
use crate::platform::{Clip, new_host};
use crate::script::{DrawHooks, Host, Role};
use crate::sim::{Moment, Options, Replay, Start, start_level_named};
use crate::tools::search::levels_to_solve;
use crate::world::Input;

/// `options` give what each level's run remembers.
pub fn check(arguments: &GameArguments, options: &Options, built_in: &Files) -> Result<(), Failure> {
    let host = new_host();
    let (files, overrides) = (arguments.files(built_in)?, arguments.overrides());
    let (content, mut findings) = Content::load_as_far_as_possible(&host, files, &overrides, &Content::default());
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
    findings.extend(content.program.sounds.values().filter_map(|path| check_sound(&content.files, path).err()));
    let trial = LevelTrial { host: &host, content: &content, options, with_survivors: OnceCell::new() };
    let is_news = |error: &Diagnostic| !faulty_scripts.iter().any(|path| path == error.path());
    for name in content.program.levels.names() {
        findings.extend_from_slice(content.program.levels.warnings(name));
        match content.program.levels.get(name) {
            Err(errors) => findings.extend(errors),
            // A run of a kind that is known to be broken would only repeat the news, less clearly.
            Ok(_) if faulty_scripts.iter().any(|path| Role::of(path) != Some(Role::Kind)) => {}
            Ok(_) => findings.extend(trial.mistakes_in(name).into_iter().filter(is_news)),
        }
    }
    let replays = arguments.replays(built_in)?;
    for source in &replays {
        let parsed =
            source.clone().map_err(|error| vec![error]).and_then(|source| Replay::parse(&source, &host, &content));
        findings.extend(parsed.err().into_iter().flatten());
    }
    // A run only repeats what the load has said of a missing letter, and without the place.
    let placed: Vec<String> = findings.iter().filter(|it| it.has_file()).map(|it| it.message().to_owned()).collect();
    findings.retain(|finding| finding.has_file() || !placed.iter().any(|message| message == finding.message()));
    findings.sort_by_cached_key(Diagnostic::order);
    findings.dedup_by_key(|finding| finding.order());
    findings.iter().for_each(show_mistake);
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let checked = [
        count(content.program.kinds.len(), "kind"),
        count(content.program.levels.names().count(), "level"),
        count(replays.len(), "replay"),
    ];
    let found = [count(errors, "error"), count(findings.len() - errors, "warning")];
    out_or_drop(format!("checked {}: {}", checked.join(", "), found.join(", ")))?;
    if errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn check_sound(files: &Files, path: &str) -> Result<(), Diagnostic> {
    let bytes = files.bytes(path).map_err(Diagnostic::into_warning)?;
    let unplayable = |cause| Diagnostic::warning(format!("cannot play this: {cause}")).in_file(path);
    Clip::decode(&bytes).map(drop).map_err(unplayable)
}

const TRIAL_TICKS: u64 = 180;

/// Runs and draws a level with nothing held, to see what goes wrong.
struct LevelTrial<'a> {
    host: &'a Host,
    content: &'a Rc<Content>,
    options: &'a Options,
    /// A world with the survivors of every level, if the game has any.
    with_survivors: OnceCell<Option<Moment>>,
}

impl LevelTrial<'_> {
    fn mistakes_in(&self, level: &str) -> Vec<Diagnostic> {
        let options = Options { level: Some(level.to_owned()), ..self.options.clone() };
        let mut mistakes = match Start::new(self.host, self.content, &options) {
            Ok(start) if start.effects.quits => Vec::new(),
            Ok(start) => self.run(start.moment),
            Err(errors) => errors,
        };
        // A later level may rely on what has survived from an earlier one.
        if mistakes.iter().any(Diagnostic::is_error)
            && self.content.first_level() != Ok(level)
            && let Some(survivors) = self.with_survivors.get_or_init(|| self.gather_survivors())
            && let Some(arrival) = self.enter(survivors, level)
        {
            mistakes = self.run(arrival);
        }
        let in_level = |error: Diagnostic| error.note(format!("in the level `{level}`, with no keys held"));
        mistakes.into_iter().map(|mistake| if mistake.is_error() { in_level(mistake) } else { mistake }).collect()
    }

    fn gather_survivors(&self) -> Option<Moment> {
        let start = Start::new(self.host, self.content, self.options).ok()?;
        let mut now = start.moment;
        for level in self.content.program.levels.names() {
            now = self.enter(&now, level).unwrap_or(now);
        }
        now.world.order().iter().any(|&slot| now.world.entity(slot).persists).then_some(now)
    }

    fn enter(&self, from: &Moment, level: &str) -> Option<Moment> {
        let mut next = from.clone();
        next.simulate(self.host, || start_level_named(self.host, level)).ok()?;
        Some(next)
    }

    /// A failed tick is undone, and the run goes on without the kind at fault.
    fn run(&self, start: Moment) -> Vec<Diagnostic> {
        let (program, view_size) = (&self.content.program, self.content.settings.view_size);
        let (mut now, mut mistakes, mut font_warning) = (start, Vec::new(), None);
        for _ in 0..TRIAL_TICKS {
            let before = now.clone();
            let (result, effects) = now.tick(self.host, &Input::default(), None);
            if result.is_err() {
                now = before;
            } else if effects.quits {
                break;
            }
            let error = result.err().or_else(|| {
                let view = now.world.view(view_size);
                let drawing = DrawHooks::default().draw(self.host, &mut now.world, program, view);
                font_warning = font_warning.take().or_else(|| drawing.font_warning());
                drawing.error
            });
            let Some(error) = error else { continue };
            let at_fault = program.kinds.iter().find(|kind| kind.script.source.path == error.path());
            mistakes.push(error);
            if !at_fault.is_some_and(|kind| now.world.remove_kind(kind.name)) {
                break;
            }
        }
        mistakes.extend(font_warning);
        mistakes
    }
}
