//! A whole game, loaded: scripts, constants, levels and sprites. It never changes; a reload
//! makes another, which shares whatever was not edited.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::compiled::Script;
use super::constants::{self, Constant, Constants};
use super::{Host, Mode, Outcome, Settings, Tunable, checks, tuning};
use crate::assets::{Levels, Sprites, Vocabulary};
use crate::files::{Diagnostic, Files, Source, extension, stem};
use crate::world::{Name, World};

pub const TUNING_FILE: &str = "scripts/tuning.rhai";
const SETTINGS_FILE: &str = "scripts/game.rhai";

/// Whether every script can read that one's constants.
pub(super) fn is_shared_path(path: &str) -> bool {
    [TUNING_FILE, SETTINGS_FILE].iter().any(|shared| path.eq_ignore_ascii_case(shared))
}

pub fn is_kind_path(path: &str) -> bool {
    path.starts_with("scripts/entities/")
}

pub(super) fn is_library_path(path: &str) -> bool {
    path.starts_with("scripts/lib/")
}

/// Tuning constants to replace, each with its value as script text.
pub type Overrides = BTreeMap<String, String>;

pub struct Kind {
    pub name: Name,
    /// In [`Content::kinds`].
    pub index: usize,
    pub script: Rc<Script>,
}

#[derive(Default)]
pub struct Content {
    pub files: Files,
    pub kinds: Vec<Kind>,
    pub settings: Settings,
    pub tunables: Vec<Tunable>,
    pub levels: Levels,
    pub sprites: Sprites,
    pub warnings: Vec<Diagnostic>,
    /// The furthest that any sprite reaches from its entity's foot, in pixels.
    pub(super) sprite_reach: i32,
    pub(super) libraries: Vec<Rc<Script>>,
    pub(super) constants: Constants,
    /// Every script, as it is saved.
    pub(super) scripts: Vec<Rc<Script>>,
    /// Indices into `kinds`, by [`Name::index`].
    kind_indices: Vec<usize>,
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
        let mut loader = Loader { host, content: Content::default(), findings: Vec::new(), broken: Vec::new() };
        Host::with_deep_stack(|| {
            loader.compile_scripts(&files, previous);
            loader.evaluate_constants(overrides);
        });
        let Loader { mut content, mut findings, broken, .. } = loader;
        let kinds = content.kinds.iter().map(|kind| kind.name.to_string()).collect();
        content.levels = Levels::load(&files, &Vocabulary { kinds, ..Vocabulary::default() }, &previous.levels);
        content.sprites = Sprites::load(&files, &previous.sprites);
        let frames = content.sprites.names().filter_map(|name| content.sprites.get(name)?.frames.first());
        content.sprite_reach = frames.map(|frame| frame.source.width() + frame.source.height()).max().unwrap_or(0);
        content.files = files;
        findings.extend_from_slice(content.sprites.warnings());
        findings.extend(checks::check_scripts(host, &content, &broken));
        (content, findings)
    }

    #[inline]
    pub fn kind(&self, name: Name) -> Option<&Kind> {
        self.kinds.get(*self.kind_indices.get(name.index())?)
    }

    pub fn kind_named(&self, name: &str) -> Outcome<&Kind> {
        Name::existing(name).and_then(|name| self.kind(name)).ok_or_else(|| checks::unknown_kind(name, self))
    }

    /// The level to start in when none is asked for.
    pub fn first_level(&self) -> Result<&str, Diagnostic> {
        match &self.settings.first_level {
            Some(name) => checks::first_level_error(self).map_or(Ok(name), Err),
            None => self.levels.names().next().ok_or_else(|| {
                Diagnostic::error("this game has no level").help("add one, such as assets/levels/first.txt".to_owned())
            }),
        }
    }

    /// Each sound's name and path.
    pub fn sounds(&self) -> impl Iterator<Item = (&str, &str)> {
        const FOLDER: &str = "assets/sounds/";
        let paths = self.files.under(FOLDER).filter(|path| ["wav", "ogg"].contains(&extension(path).as_str()));
        paths.map(|path| (&path[FOLDER.len()..path.len() - ".wav".len()], path))
    }

    /// Whether `kind`'s code, and every constant that it could read, are as they were in `older`.
    pub fn runs_like(&self, older: &Content, kind: &Kind) -> bool {
        older.kind(kind.name).is_some_and(|old| Rc::ptr_eq(&old.script, &kind.script))
            && self.libraries.iter().map(Rc::as_ptr).eq(older.libraries.iter().map(Rc::as_ptr))
            && self
                .libraries
                .iter()
                .chain([&kind.script])
                .all(|script| self.constants.agree_for(&older.constants, script))
    }

    pub(super) fn script(&self, path: &str) -> Option<&Rc<Script>> {
        self.scripts.iter().find(|script| script.path.eq_ignore_ascii_case(path))
    }

    pub(super) fn settings_script(&self) -> Option<&Rc<Script>> {
        self.script(SETTINGS_FILE)
    }

    /// The tuning file's path, in the letter case that it has on disk.
    pub fn tuning_path(&self) -> &str {
        self.script(TUNING_FILE).map_or(TUNING_FILE, |script| &script.path)
    }
}

struct Loader<'a> {
    host: &'a Host,
    content: Content,
    findings: Vec<Diagnostic>,
    /// The paths of scripts whose functions or constants are unknown because of an error.
    broken: Vec<String>,
}

impl Loader<'_> {
    fn compile_scripts(&mut self, files: &Files, previous: &Content) {
        // Notepad adds the extension, and Windows hides it.
        for path in files.under("scripts/").filter(|path| path.to_lowercase().ends_with(".rhai.txt")) {
            let help = "take the `.txt` off its name".to_owned();
            self.findings.push(Diagnostic::warning("this script is not loaded").in_file(path).help(help));
        }
        for path in files.under("scripts/").filter(|path| extension(path) == "rhai" && !path.ends_with(".d.rhai")) {
            if !(is_shared_path(path) || is_kind_path(path) || is_library_path(path)) {
                let help = "kinds go in scripts/entities, and shared helpers in scripts/lib".to_owned();
                self.findings.push(Diagnostic::warning("this script is not loaded").in_file(path).help(help));
                continue;
            }
            let compiled =
                files.source(path).and_then(|source| match previous.script(path).filter(|old| old.source == source) {
                    Some(unchanged) => Ok(unchanged.clone()),
                    None => Script::compile(self.host, source).map(Rc::new),
                });
            let script = compiled.unwrap_or_else(|error| {
                self.fail(path, error);
                Rc::new(Script::from_ast(
                    self.host,
                    Source { path: path.to_owned(), text: String::new() },
                    &rhai::AST::empty(),
                ))
            });
            if is_kind_path(path) {
                self.add_kind(Name::new(stem(path)), &script);
            } else if is_library_path(path) {
                self.content.libraries.push(script.clone());
            }
            self.content.scripts.push(script);
        }
    }

    fn add_kind(&mut self, name: Name, script: &Rc<Script>) {
        if let Some(twin) = self.content.kind(name) {
            let error = Diagnostic::error(format!("the kind `{name}` is also defined by {}", twin.script.path));
            return self.findings.push(error.in_file(&script.path).help("rename or delete one of them".to_owned()));
        }
        let Content { kinds, kind_indices, .. } = &mut self.content;
        kind_indices.resize(kind_indices.len().max(name.index() + 1), usize::MAX);
        kind_indices[name.index()] = kinds.len();
        kinds.push(Kind { name, index: kinds.len(), script: script.clone() });
    }

    fn fail(&mut self, path: &str, error: Diagnostic) {
        self.findings.push(error);
        self.broken.push(path.to_owned());
    }

    /// Settings come first, then tuning, then each file's own; each sees those before it.
    fn evaluate_constants(&mut self, overrides: &Overrides) {
        if let Some(script) = self.content.settings_script().cloned() {
            let constants = self.evaluate(&[&script], false).concat();
            self.content.settings = Settings::read(&script, &constants, &mut self.findings);
        }
        let Settings { title, view_size: (width, height), .. } = self.content.settings.clone();
        for (name, value) in [
            ("title", title.into()),
            ("view_width", i64::from(width).into()),
            ("view_height", i64::from(height).into()),
        ] {
            self.content.constants.add(name, value, None);
        }
        if let Some(saved) =
            self.content.script(TUNING_FILE).cloned().filter(|script| !self.broken.contains(&script.source.path))
        {
            let overridden =
                || tuning::with_overrides(&saved, overrides).and_then(|source| Script::compile(self.host, source));
            match if overrides.is_empty() { Ok(saved.clone()) } else { overridden().map(Rc::new) } {
                Ok(script) => {
                    self.content.tunables = tuning::tunables(&saved, &self.evaluate(&[&script], false).concat())
                }
                Err(error) => self.fail(&saved.path, error.note("while applying --set").into_usage()),
            }
        } else if let Some(name) = overrides.keys().next().filter(|_| self.broken.is_empty()) {
            self.findings
                .push(Diagnostic::error(format!("cannot set `{name}`: this game has no {TUNING_FILE}")).into_usage());
        }
        let Content { libraries, kinds, .. } = &self.content;
        let own: Vec<_> = libraries.iter().chain(kinds.iter().map(|kind| &kind.script)).cloned().collect();
        self.evaluate(&own.iter().collect::<Vec<_>>(), true);
    }

    fn evaluate(&mut self, scripts: &[&Rc<Script>], are_private: bool) -> Vec<Vec<Constant>> {
        let visible = Rc::new(Content { constants: self.content.constants.clone(), ..Content::default() });
        let evaluate_each = || scripts.iter().map(|script| constants::evaluate(self.host, script)).collect::<Vec<_>>();
        let (results, _) = self.host.run(&mut World::default(), &visible, Mode::Load, evaluate_each);
        let shared_file_is_broken = self.broken.iter().any(|path| is_shared_path(path));
        let mut evaluated = Vec::new();
        for (script, result) in scripts.iter().zip(results) {
            match result {
                Ok(constants) => {
                    for Constant { name, value, .. } in &constants {
                        self.content.constants.add(name, value.clone(), are_private.then_some(script));
                    }
                    evaluated.push(constants);
                }
                // It may only lack a constant from the broken file.
                Err(_) if shared_file_is_broken => self.broken.push(script.path.to_string()),
                Err(error) => self.fail(&script.path, error),
            }
        }
        evaluated
    }
}
