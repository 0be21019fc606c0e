//! A whole game, loaded. It never changes: a reload makes another, which shares whatever was not edited.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::overrides::{Overrides, constant_named, with_overrides};
use super::passed_over::passed_over;
use super::settings::Settings;
use super::unmatched::unmatched_names;
use crate::assets::font::Fonts;
use crate::assets::{Levels, Sprites, Vocabulary, find_rule_maps};
use crate::files::{Diagnostic, Files, extension, has_extension, is_tiled_project, stem};
use crate::lint::check_scripts;
use crate::script::waiting::find_routines;
use crate::script::{
    Constant, Host, Mode, Outcome, Program, Role, SETTINGS_FILE, Script, TUNING_FILE, Type, check_name, compile,
    empty_script, evaluate_constants,
};
use crate::world::{Name, Stored, World};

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
        let Loader { program, settings, mut findings, broken, .. } = Loader::run(host, &files, overrides, previous);
        findings.extend(passed_over(&files, &program).filter(|_| broken.is_empty()));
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
                Diagnostic::error("this game has no level").help("add one, such as assets/levels/first.txt")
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

const SOUNDS: &str = "assets/sounds/";

/// Builds a program from a game's files: scripts first, then constants, then what those can name.
struct Loader<'a> {
    host: &'a Host,
    program: Program,
    settings: Settings,
    findings: Vec<Diagnostic>,
    /// The paths of scripts whose functions or constants are unknown because of an error.
    broken: Vec<String>,
    /// By path: the scripts that have overrides, compiled with those in place.
    overridden: BTreeMap<String, Rc<Script>>,
}

impl<'a> Loader<'a> {
    fn run(host: &'a Host, files: &Files, overrides: &Overrides, previous: &Content) -> Loader<'a> {
        let (program, settings, findings, broken, overridden) = Default::default();
        let mut loader = Loader { host, program, settings, findings, broken, overridden };
        loader.compile_scripts(files, &previous.program);
        loader.find_routines(&previous.program);
        loader.apply_overrides(overrides);
        loader.evaluate_constants(files, &previous.program);
        loader.load_assets(files, previous);
        loader
    }

    fn compile_scripts(&mut self, files: &Files, previous: &Program) {
        let not_loaded = |path, help: &str| Diagnostic::warning("this script is not loaded").in_file(path).help(help);
        // Notepad adds the extension, and Windows hides it.
        for path in files.under("scripts/").filter(|path| path.to_lowercase().ends_with(".rhai.txt")) {
            self.findings.push(not_loaded(path, "take the `.txt` off its name"));
        }
        for path in files.under("scripts/").filter(|path| extension(path) == "rhai" && !path.ends_with(".d.rhai")) {
            let Some(role) = Role::of(path) else {
                self.findings.push(not_loaded(path, "kinds go in scripts/entities, and shared helpers in scripts/lib"));
                continue;
            };
            let compiled =
                files.source(path).and_then(|source| match previous.script(path).filter(|old| old.source == source) {
                    Some(unchanged) => Ok(unchanged.clone()),
                    None => compile(self.host, source).map(Rc::new),
                });
            let script = compiled.unwrap_or_else(|error| {
                self.fail(path, error);
                Rc::new(empty_script(self.host, path))
            });
            match role {
                Role::Kind => self.add_kind(Name::new(stem(path)), &script),
                Role::Library => self.program.libraries.push(script.clone()),
                Role::Shared => {}
            }
            self.program.scripts.push(script);
        }
    }

    fn add_kind(&mut self, name: Name, script: &Rc<Script>) {
        let Some(twin) = self.program.kind(name) else { return self.program.add_kind(name, script.clone()) };
        let error = Diagnostic::error(format!("the kind `{name}` is also defined by {}", twin.script.path));
        self.findings.push(error.in_file(&script.path).help("rename or delete one of them"));
    }

    fn find_routines(&mut self, previous: &Program) {
        for index in 0..self.program.kinds.len() {
            let kind = &self.program.kinds[index];
            let routines = match previous.kind(kind.name) {
                Some(old) if self.program.has_code_of(previous, kind) => old.routines.clone(),
                _ => find_routines(self.host, &kind.script, &self.program.libraries).into(),
            };
            self.findings.extend_from_slice(&routines.mistakes);
            self.program.kinds[index].routines = routines;
        }
    }

    fn fail(&mut self, path: &str, error: Diagnostic) {
        self.findings.push(error);
        self.broken.push(path.to_owned());
    }

    fn apply_overrides(&mut self, overrides: &Overrides) {
        let mut by_path: BTreeMap<&str, (&Script, BTreeMap<&str, &str>)> = BTreeMap::new();
        let mut errors = Vec::new();
        for (key, value) in overrides {
            match constant_named(&self.program, key) {
                Ok((script, name)) => {
                    _ = by_path.entry(&script.path).or_insert((script, BTreeMap::new())).1.insert(name, value)
                }
                // It may be in a script that did not compile.
                Err(_) if !self.broken.is_empty() => {}
                Err(error) => errors.push(error),
            }
        }
        for (path, (script, values)) in by_path {
            match with_overrides(script, &values).and_then(|source| compile(self.host, source)) {
                Ok(script) => _ = self.overridden.insert(path.to_owned(), script.into()),
                Err(error) => errors.push(error),
            }
        }
        self.findings.extend(errors.into_iter().take(1).map(|error| error.note("while applying --set").into_usage()));
    }

    /// Settings come first, then tuning, then each file's own; each sees those before it.
    fn evaluate_constants(&mut self, files: &Files, previous: &Program) {
        if let Some(script) = self.program.script(SETTINGS_FILE).cloned() {
            let constants = self.evaluate(std::slice::from_ref(&script));
            self.settings = Settings::read(&self.program, &script, &constants, &mut self.findings);
        }
        // A constant can measure text.
        self.program.fonts = Fonts::load(files, &self.settings.fonts, &previous.fonts);
        self.findings.extend_from_slice(&self.program.fonts.warnings);
        let (width, height) = self.settings.view_size;
        let defaults = [
            ("title", self.settings.title.as_str().into()),
            ("view_width", i64::from(width).into()),
            ("view_height", i64::from(height).into()),
        ];
        for (name, value) in defaults {
            self.program.constants.add(name, Stored::Plain(value), None);
        }
        self.evaluate(&Vec::from_iter(self.program.script(TUNING_FILE).cloned()));
        let kinds = self.program.kinds.iter().map(|kind| &kind.script);
        self.evaluate(&self.program.libraries.iter().chain(kinds).cloned().collect::<Vec<_>>());
    }

    /// Adds the scripts' constants to the program, and gives them too.
    fn evaluate(&mut self, scripts: &[Rc<Script>]) -> Vec<Constant> {
        let mut visible = Program::default();
        visible.constants = self.program.constants.clone();
        visible.fonts = self.program.fonts.clone();
        let evaluate = |script: &Rc<Script>| {
            evaluate_constants(self.host, self.overridden.get(script.path.as_str()).unwrap_or(script))
        };
        let (results, effects) = self.host.run(&mut World::default(), &visible.into(), Mode::Load, || {
            scripts.iter().map(evaluate).collect::<Vec<_>>()
        });
        let shared_file_is_broken = self.broken.iter().any(|path| Role::of(path) == Some(Role::Shared));
        let (mut all, mut prints) = (Vec::new(), effects.prints);
        for (script, result) in scripts.iter().zip(results) {
            match result {
                Ok(constants) => {
                    let owner = Some(&**script).filter(|script| !script.is(Role::Shared));
                    constants
                        .iter()
                        .for_each(|constant| self.program.constants.add(&constant.name, constant.value.clone(), owner));
                    all.extend(constants);
                }
                // It may only lack a constant from the broken file.
                Err(_) if shared_file_is_broken => self.broken.push(script.path.to_string()),
                Err(error) => self.fail(&script.path, error.after_prints(std::mem::take(&mut prints))),
            }
        }
        all
    }

    fn load_assets(&mut self, files: &Files, previous: &Content) {
        let (program, changed) = (&mut self.program, files.changed_since(&previous.files));
        program.view_size = self.settings.view_size;
        program.controls = self.settings.controls.clone();
        let kinds = program.kinds.iter().map(|kind| kind.name.to_string()).collect();
        let tiled_projects = files.under("").filter(|path| is_tiled_project(path)).map(str::to_owned).collect();
        let vocabulary =
            Vocabulary { kinds, tiled_projects, rule_maps: find_rule_maps(files), ..self.settings.map_names.clone() };
        program.levels = Levels::load(files, &changed, &vocabulary, &previous.program.levels);
        self.findings.extend(unmatched_names(&vocabulary, program));
        program.sprites = Sprites::load(files, &changed, &self.settings.sprite_sheets, &previous.program.sprites);
        self.findings.extend_from_slice(&program.sprites.warnings);
        let frames = program.sprites.names().filter_map(|name| program.sprites.get(name)?.frames.first());
        program.sprite_reach = frames.map(|frame| frame.source.width() + frame.source.height()).max().unwrap_or(0);
        let sounds = |extensions| files.under(SOUNDS).filter(move |path| has_extension(path, extensions));
        for path in sounds("ogg wav").chain(sounds("mp3")) {
            let name = &path[SOUNDS.len()..path.len() - ".wav".len()];
            program.sounds.entry(name.to_owned()).or_insert_with(|| path.to_owned());
        }
    }
}
