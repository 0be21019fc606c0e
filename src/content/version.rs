//! A whole game, loaded. It never changes: a reload makes another, which shares whatever was not edited.

use std::rc::Rc;

use super::loader::Loader;
use super::overrides::Overrides;
use super::settings::Settings;
use crate::files::{Diagnostic, Files};
use crate::lint::check_scripts;
use crate::script::{Host, Outcome, Program, SETTINGS_FILE, Type, check_name};

#[derive(Default)]
pub struct Content {
    pub files: Files,
    /// With the files, all that it was loaded from.
    pub overrides: Overrides,
    pub program: Rc<Program>,
    pub settings: Settings,
    warnings: Vec<Diagnostic>,
}

impl Content {
    /// Loads all of `files` or, if any script has an error, gives all that was found.
    pub fn load(
        host: &Host,
        files: Files,
        overrides: &Overrides,
        previous: &Content,
    ) -> Result<Content, Vec<Diagnostic>> {
        let (content, mut findings) = Content::load_as_far_as_possible(host, files, overrides, previous);
        findings.sort_by_cached_key(Diagnostic::order);
        findings.dedup();
        if findings.iter().any(Diagnostic::is_error) {
            Err(findings)
        } else {
            Ok(Content { warnings: findings, ..content })
        }
    }

    /// A script with an error counts as empty, so that the others can still be checked.
    pub fn load_as_far_as_possible(
        host: &Host,
        files: Files,
        overrides: &Overrides,
        previous: &Content,
    ) -> (Content, Vec<Diagnostic>) {
        let Loader { program, settings, mut findings, broken, .. } =
            Loader::run(host, &files, overrides, &previous.program);
        findings.extend(check_scripts(host, &program, &files, &broken));
        let content =
            Content { files, overrides: overrides.clone(), program: program.into(), settings, warnings: Vec::new() };
        if content.settings.first_level.is_some() {
            findings.extend(content.first_level().err().map(Diagnostic::into_warning));
        }
        (content, findings)
    }

    /// The level to start in when none is asked for.
    pub fn first_level(&self) -> Outcome<&str> {
        let (Some(name), Some(script)) = (&self.settings.first_level, self.program.script(SETTINGS_FILE)) else {
            return self.program.levels.names().next().ok_or_else(|| {
                Diagnostic::error("this game has no level").help("add one, such as assets/levels/first.txt".to_owned())
            });
        };
        check_name(Type::Level, name, &self.program).map(|()| name.as_str()).map_err(|error| {
            let declared = script.constants().find(|(name, _)| *name == "first_level");
            error.at(&script.source, declared.and_then(|(_, position)| position.line()).unwrap_or(1), 1)
        })
    }

    /// What is worth telling while `level` is played, short of stopping the game.
    pub fn warnings(&self, level: &str) -> Vec<Diagnostic> {
        let levels = &self.program.levels;
        let broken = levels.names().filter_map(|name| levels.get(name).err()).flatten().map(Diagnostic::into_warning);
        self.warnings.iter().chain(levels.warnings(level)).cloned().chain(broken).collect()
    }
}
