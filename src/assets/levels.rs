//! All of a game's levels, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::context::{LEVELS, LevelContext, LevelFormat, MapNames, Pictures, Vocabulary, is_listed, level_name};
use super::level::{Level, PLAYER, Placement};
use super::locations::{Location, Spot};
use super::text::parse_text_level;
use super::tiled::{read_map, rules_listed_in};
use crate::files::{Diagnostic, Files, did_you_mean, extension, find_named, has_extension, is_same_name};

#[derive(Clone, Debug, Default)]
pub struct Levels {
    vocabulary: Rc<Vocabulary>,
    entries: Rc<BTreeMap<String, Rc<LevelEntry>>>,
    listed: Rc<[String]>,
    pictures: Rc<Pictures>,
}

#[derive(Debug)]
struct LevelEntry {
    /// The files that have its name, whatever their extensions.
    candidates: Vec<String>,
    format: LevelFormat,
    level: Result<Rc<Level>, Vec<Diagnostic>>,
    warnings: Vec<Diagnostic>,
    /// Of the files that it is made from, with any that are missing.
    paths: BTreeSet<String>,
    names: MapNames,
}

impl Levels {
    /// Reads every level, but shares with `previous` those that no `changed` path, and no new or lost kind, can affect.
    pub fn load(files: &Files, changed: &[String], vocabulary: &Vocabulary, previous: &Levels) -> Levels {
        let old = &*previous.vocabulary;
        let has_same_settings = *vocabulary == Vocabulary { kinds: vocabulary.kinds.clone(), ..old.clone() };
        let changed_kinds = Vec::from_iter(&BTreeSet::from_iter(&vocabulary.kinds) ^ &BTreeSet::from_iter(&old.kinds));
        let has_changed = |path: &String| changed.iter().any(|other| is_same_name(path, other));
        let is_current = |entry: &LevelEntry| {
            let minds_the_kinds = !changed_kinds.is_empty() && entry.may_name_any(&changed_kinds, vocabulary);
            has_same_settings && !minds_the_kinds && !entry.paths.iter().chain(&entry.candidates).any(has_changed)
        };

        let mut pictures = previous.pictures.clone();
        let mut entries = BTreeMap::new();
        for (name, candidates) in candidates_by_name(files) {
            let entry = match previous.entries.get(name) {
                Some(old) if old.candidates == candidates && is_current(old) => old.clone(),
                _ => {
                    let context = LevelContext::new(files, Rc::make_mut(&mut pictures), vocabulary);
                    Rc::new(LevelEntry::read(&candidates, context))
                }
            };
            entries.insert(name.to_owned(), entry);
        }
        if !Rc::ptr_eq(&pictures, &previous.pictures) {
            forget_unused(Rc::make_mut(&mut pictures), &entries);
        }
        let listed = list(&entries);
        Levels { vocabulary: Rc::new(vocabulary.clone()), entries: Rc::new(entries), listed, pictures }
    }

    /// The levels, playable or broken: those in text or XML by name, then those in JSON.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().map(String::as_str)
    }

    /// The level or its errors. The error for an unknown name has no file.
    pub fn get(&self, name: &str) -> Result<Rc<Level>, Vec<Diagnostic>> {
        find_named(&self.entries, name).map_or_else(|| Err(vec![self.unknown(name)]), |entry| entry.level.clone())
    }

    /// Whether a file has that name, even if it is no good.
    pub fn has(&self, name: &str) -> bool {
        find_named(&self.entries, name).is_some()
    }

    pub fn warnings(&self, name: &str) -> &[Diagnostic] {
        find_named(&self.entries, name).map_or(&[], |entry| &entry.warnings)
    }

    /// Warnings of the files that were meant as levels, and are not listed as any.
    pub fn passed_over(&self) -> impl Iterator<Item = Diagnostic> {
        let has_maps = || self.paths().any(|path| extension(path) == "tmx");
        let unlisted = self.entries.iter().filter(move |(name, entry)| match entry.format {
            // Beside maps, it has been exported.
            LevelFormat::Ldtk => !has_maps() && !self.listed.contains(name),
            LevelFormat::Json => !self.listed.contains(name),
            format => format == LevelFormat::Slanted,
        });
        unlisted.filter_map(|(_, entry)| entry.level.clone().err()).flatten().map(Diagnostic::into_warning)
    }

    /// The files that the levels are made from, with any that are missing.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.names().flat_map(|name| &self.entries[name].paths).map(String::as_str)
    }

    /// The names in each level. `None` while one is broken, and so may have more.
    pub fn map_names(&self) -> Option<Vec<&MapNames>> {
        let entries = self.names().map(|name| &self.entries[name]);
        entries.map(|entry| entry.level.is_ok().then_some(&entry.names)).collect()
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let bare = level_name(name);
        let names: Vec<&str> = self.names().collect();
        let help = match self.entries.get(bare) {
            Some(_) if names.contains(&bare) => format!("did you mean `{bare}`? A level's name has no extension"),
            Some(entry) if let Err(errors) = &entry.level => return errors[0].clone(),
            _ if names.is_empty() => format!("add {LEVELS}{bare}.txt, or a Tiled map, {bare}.tmx"),
            _ => did_you_mean(name, &names).unwrap_or_else(|| format!("the levels are: {}", names.join(", "))),
        };
        Diagnostic::error(format!("there is no level `{name}`")).help(help)
    }
}

/// Each name, and the files that may hold its level, the likeliest first.
fn candidates_by_name(files: &Files) -> BTreeMap<&str, Vec<&str>> {
    let mut by_name: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for extension in ["tmx", "txt", "tmj", "json", "ldtk"] {
        for path in files.under(LEVELS).filter(|path| has_extension(path, extension)) {
            by_name.entry(level_name(path)).or_default().push(path);
        }
    }
    by_name
}

fn list(entries: &BTreeMap<String, Rc<LevelEntry>>) -> Rc<[String]> {
    let mut levels: Vec<_> = entries.iter().filter(|(_, entry)| entry.format.is_level()).collect();
    levels.sort_by_key(|(_, entry)| entry.format);
    let first_format = levels.first().map(|(_, entry)| entry.format);
    levels.retain(|(_, entry)| entry.level.is_ok() || Some(entry.format) == first_format);
    levels.into_iter().map(|(name, _)| name.clone()).collect()
}

fn forget_unused(pictures: &mut Pictures, entries: &BTreeMap<String, Rc<LevelEntry>>) {
    let used: BTreeSet<&str> = entries.values().flat_map(|entry| &entry.paths).map(String::as_str).collect();
    // A broken map has not got as far as its pictures, and will want their last good versions.
    if entries.values().all(|entry| entry.level.is_ok() || entry.format > LevelFormat::Json) {
        pictures.retain(|(path, _), _| used.contains(path.as_str()));
    }
}

impl LevelEntry {
    /// A near spelling counts, as it changes a warning's advice. So does any text level, whose names are not kept.
    fn may_name_any(&self, kinds: &[&String], vocabulary: &Vocabulary) -> bool {
        let names = self.names.marks.iter().chain(&self.names.objects).map(|name| vocabulary.unaliased(name.trim()));
        self.candidates.iter().any(|path| extension(path) == "txt")
            || names.chain([PLAYER]).any(|name| is_listed(name, kinds) || did_you_mean(name, kinds).is_some())
    }

    fn read(candidates: &[&str], mut context: LevelContext) -> LevelEntry {
        let mut chosen = candidates[0];
        let (mut format, mut level) = read_level(chosen, &mut context);
        for &path in &candidates[1..] {
            if !format.is_level() {
                // What has been ruled out, such as a map of rules, is no part of the level.
                context.paths.clear();
                let other = read_level(path, &mut context);
                if other.0.is_level() {
                    chosen = path;
                    (format, level) = other;
                }
            } else if has_extension(path, "tmx txt") && read_level(path, &mut context).0 == LevelFormat::TextOrXml {
                let error = Diagnostic::error(format!("{chosen} and {path} are two levels with one name"));
                level = Err(vec![error.in_file(chosen).help("rename or remove one of them")]);
            }
        }
        if let (Ok(level), Some(kind)) = (&mut level, context.vocabulary.kind(PLAYER)) {
            match find_named(&context.vocabulary.place_player, level_name(chosen)) {
                Some(Some(foot)) => place_player(level, kind, *foot),
                Some(None) => {}
                None => context.warnings.extend(warning_of_players(level)),
            }
        }
        let candidates = candidates.iter().map(|&path| path.to_owned()).collect();
        let LevelContext { warnings, paths, names, .. } = context;
        LevelEntry { candidates, format, level: level.map(Rc::new), warnings, paths, names }
    }
}

/// Unless the level places just one.
fn warning_of_players(level: &Level) -> Option<Diagnostic> {
    let placed = level.placements.iter().zip(&level.locations);
    let players: Vec<_> = placed.filter(|(placement, _)| *placement.kind == *PLAYER).map(|(_, (at, _))| at).collect();
    let name = serde_json::Value::from(level_name(&level.path));
    let warning = match (&players[..], level.first_row) {
        ([_], _) => return None,
        ([], Some(_)) => Diagnostic::warning("nothing in this level places a `player`").help("add a `P`"),
        ([], None) => Diagnostic::warning("nothing in this level places a `player`").help(format!(
            "give an object the class `player`; or in scripts/game.rhai, name its class in `kind_aliases`, \
             or give its foot in pixels, as in `const place_player = #{{ {name}: [x, y] }};`"
        )),
        ([first, second, ..], _) => Diagnostic::warning(format!("this level places {} of `player`", players.len()))
            .help(format!("the camera and the tools follow only the first ({first}), and not the next ({second})")),
    };
    let note = format!("if that is meant, write `const place_player = #{{ {name}: () }};` in scripts/game.rhai");
    Some(warning.in_file(&level.path).note(note))
}

fn place_player(level: &mut Level, kind: Rc<str>, (x, y): (f64, f64)) {
    if level.placements.iter().all(|placement| placement.kind != kind) {
        let [x, y] = [x, y].map(|pixels| pixels.clamp(-1e6, 1e6).round_ties_even() as i32);
        level.placements.push(Placement { kind, x, y, size: None, props: [].into(), tile: None });
        level.locations.push((Location { path: "".into(), spot: Spot::Setting }, [].into()));
    }
}

/// Only reading a file can tell that it is not of the format that its extension suggests.
fn read_level(path: &str, context: &mut LevelContext) -> (LevelFormat, Result<Level, Vec<Diagnostic>>) {
    let mut format = if has_extension(path, "tmx txt") { LevelFormat::TextOrXml } else { LevelFormat::Json };
    let level = context.source(path).map_err(|error| vec![error]).and_then(|source| {
        if extension(path) != "txt" {
            return read_map(&source, context, &mut format).map_err(|error| vec![error]);
        }
        let level = parse_text_level(&source, &context.vocabulary.kinds);
        if level.is_err() && rules_listed_in(&source).is_some() {
            format = LevelFormat::NotALevel;
            let error = Diagnostic::error("this is a list of Tiled's automapping rules, not a level");
            return Err(vec![error.in_file(path)]);
        }
        level
    });
    (format, level)
}
