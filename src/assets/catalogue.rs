//! All of a game's levels, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::level::Level;
use super::level_files::{LevelFiles, SharedFiles};
use super::text::parse_with_kinds;
use super::tiled::{MapRefusal, is_rules_list, ldtk_error, read_map};
use super::vocabulary::{Glossary, KindsSought, Vocabulary, folded};
use crate::files::{Diagnostic, Files, did_you_mean, extension};

const FOLDER: &str = "assets/levels/";

#[derive(Clone, Debug, Default)]
pub struct Levels {
    vocabulary: Rc<Vocabulary>,
    entries: Rc<BTreeMap<String, Rc<LevelEntry>>>,
    listed: Rc<[String]>,
    shared: Rc<SharedFiles>,
}

/// In order of precedence. A JSON map is often an export of another level, and LDtk's project the
/// source of them all, so neither hides a level or is reported as broken beside one that comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum LevelFormat {
    TextOrXml,
    Json,
    Ldtk,
    /// Such as a tileset or an isometric map, which is only a mistake if it is asked for.
    NotALevel,
}

#[derive(Debug)]
struct LevelEntry {
    /// The files that claim its name.
    claimants: Vec<String>,
    format: LevelFormat,
    level: Result<Rc<Level>, Vec<Diagnostic>>,
    warnings: Vec<Diagnostic>,
    paths_read: BTreeSet<String>,
    kinds_sought: KindsSought,
}

impl Levels {
    /// Reads every level, but shares with `previous` those that no change can have affected.
    pub fn load(files: &Files, vocabulary: &Vocabulary, previous: &Levels) -> Levels {
        let changed_paths = previous.shared.versions.changed_in(files);
        let old = &*previous.vocabulary;
        let (old_kinds, kinds) = (BTreeSet::from_iter(&old.kinds), BTreeSet::from_iter(&vocabulary.kinds));
        let changed_kinds: Vec<&String> = kinds.symmetric_difference(&old_kinds).copied().collect();
        let same_settings = old.solid_layers == vocabulary.solid_layers
            && old.oneway_layers == vocabulary.oneway_layers
            && old.kind_aliases == vocabulary.kind_aliases;
        let is_current = |entry: &LevelEntry| {
            same_settings
                && !changed_paths.iter().any(|&path| entry.paths_read.contains(path))
                && (changed_kinds.is_empty()
                    || (entry.level.is_ok() || entry.format == LevelFormat::NotALevel)
                        && !entry.kinds_sought.is_affected_by(&changed_kinds))
        };

        let glossary = Glossary::new(vocabulary);
        let mut shared = previous.shared.clone();
        let mut entries = BTreeMap::new();
        for (name, claimants) in claims(files) {
            let entry = match previous.entries.get(name) {
                Some(old) if old.claimants == claimants && is_current(old) => old.clone(),
                _ => {
                    Rc::new(LevelEntry::read(&claimants, &glossary, LevelFiles::new(files, Rc::make_mut(&mut shared))))
                }
            };
            entries.insert(name.to_owned(), entry);
        }
        if !changed_paths.is_empty() {
            forget_unused(Rc::make_mut(&mut shared), &entries);
        }
        let listed = list(&entries, previous);
        Levels { vocabulary: Rc::new(vocabulary.clone()), entries: Rc::new(entries), listed, shared }
    }

    /// The levels, playable or broken: those in text or XML by name, then those in JSON.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().map(String::as_str)
    }

    /// The level or its errors. The error for an unknown name has no file.
    pub fn get(&self, name: &str) -> Result<Rc<Level>, Vec<Diagnostic>> {
        self.entries.get(name).map_or_else(|| Err(vec![self.unknown(name)]), |entry| entry.level.clone())
    }

    pub fn warnings(&self, name: &str) -> &[Diagnostic] {
        self.entries.get(name).map_or(&[], |entry| &entry.warnings)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let bare = name.strip_prefix(FOLDER).unwrap_or(name);
        let bare = bare.rsplit_once('.').map_or(bare, |(bare, _)| bare);
        let names: Vec<&str> = self.names().collect();
        let help = match self.entries.get(bare) {
            Some(_) if names.contains(&bare) => format!("did you mean `{bare}`? A level's name has no extension"),
            Some(entry) if let Err(errors) = &entry.level => return errors[0].clone(),
            _ if names.is_empty() => format!("add {FOLDER}{bare}.txt, or a Tiled map, {bare}.tmx"),
            _ => did_you_mean(name, &names).unwrap_or_else(|| format!("the levels are: {}", names.join(", "))),
        };
        Diagnostic::error(format!("there is no level `{name}`")).help(help)
    }
}

/// Each name, and the files that may hold its level, the likeliest first.
fn claims(files: &Files) -> BTreeMap<&str, Vec<&str>> {
    const EXTENSIONS: [&str; 5] = ["tmx", "txt", "tmj", "json", "ldtk"];
    let mut ranked = Vec::new();
    for path in files.under(FOLDER) {
        if let Some((name, extension)) = path[FOLDER.len()..].rsplit_once('.')
            && let Some(rank) = EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension))
        {
            ranked.push((rank, name, path));
        }
    }
    ranked.sort_by_key(|&(rank, ..)| rank);
    let mut claims: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (_, name, path) in ranked {
        claims.entry(name).or_default().push(path);
    }
    claims
}

fn list(entries: &BTreeMap<String, Rc<LevelEntry>>, previous: &Levels) -> Rc<[String]> {
    let mut levels: Vec<_> = entries.iter().filter(|(_, entry)| entry.format != LevelFormat::NotALevel).collect();
    levels.sort_by_key(|(_, entry)| entry.format);
    let first_format = levels.first().map(|(_, entry)| entry.format);
    // A level that a save has just broken stays listed, so that its error is shown.
    levels.retain(|(name, entry)| {
        entry.level.is_ok()
            || Some(entry.format) == first_format
            || entry.format == LevelFormat::Json && previous.listed.contains(name)
    });
    levels.into_iter().map(|(name, _)| name.clone()).collect()
}

fn forget_unused(shared: &mut SharedFiles, entries: &BTreeMap<String, Rc<LevelEntry>>) {
    let used: BTreeSet<&str> = entries.values().flat_map(|entry| &entry.paths_read).map(String::as_str).collect();
    shared.versions.retain(|path| used.contains(path));
    // A broken map has not got as far as its pictures, and will want their last good versions.
    if entries.values().all(|entry| entry.level.is_ok() || entry.format > LevelFormat::Json) {
        shared.pictures.retain(|(path, _), _| used.contains(path.as_str()));
    }
}

impl LevelEntry {
    fn read(claimants: &[&str], glossary: &Glossary, mut files: LevelFiles) -> LevelEntry {
        let mut chosen = claimants[0];
        let (mut format, mut level) = read_level(chosen, glossary, &mut files);
        for &path in &claimants[1..] {
            if format == LevelFormat::NotALevel {
                let other = read_level(path, glossary, &mut files);
                if other.0 != LevelFormat::NotALevel {
                    chosen = path;
                    (format, level) = other;
                }
            } else if format_of(path) == LevelFormat::TextOrXml
                && read_level(path, glossary, &mut files).0 == LevelFormat::TextOrXml
            {
                let error = Diagnostic::error(format!("{chosen} and {path} are two levels with one name"));
                level = Err(vec![error.in_file(chosen).help("rename or remove one of them".to_owned())]);
            }
        }
        LevelEntry {
            claimants: claimants.iter().map(|&path| path.to_owned()).collect(),
            format,
            level: level.map(Rc::new),
            warnings: files.warnings,
            paths_read: files.paths,
            kinds_sought: files.kinds,
        }
    }
}

fn format_of(path: &str) -> LevelFormat {
    match extension(path).as_str() {
        "tmj" | "json" => LevelFormat::Json,
        "ldtk" => LevelFormat::Ldtk,
        _ => LevelFormat::TextOrXml,
    }
}

fn read_level(
    path: &str,
    glossary: &Glossary,
    files: &mut LevelFiles,
) -> (LevelFormat, Result<Level, Vec<Diagnostic>>) {
    let format = format_of(path);
    if format == LevelFormat::Ldtk {
        return (format, Err(vec![ldtk_error(path)]));
    }
    let source = match files.source(path) {
        Ok(source) => source,
        Err(error) => return (format, Err(vec![error])),
    };
    if extension(path) != "txt" {
        return match read_map(&source, glossary, files) {
            Ok(level) => (format, Ok(level)),
            Err(MapRefusal::Broken(error)) => (format, Err(vec![error])),
            Err(MapRefusal::Ldtk) => (LevelFormat::Ldtk, Err(vec![ldtk_error(path)])),
            Err(MapRefusal::NotALevel(error)) => (LevelFormat::NotALevel, Err(vec![error])),
        };
    }
    let kinds: Vec<&str> = glossary.vocabulary.kinds.iter().map(String::as_str).collect();
    match parse_with_kinds(&source, &kinds) {
        Ok((level, kinds)) => {
            files.kinds.names.extend(kinds.iter().map(|kind| folded(kind)));
            (format, Ok(level))
        }
        Err(_) if is_rules_list(&source) => {
            let error = Diagnostic::error("this is a list of Tiled's automapping rules, not a level");
            (LevelFormat::NotALevel, Err(vec![error.in_file(path)]))
        }
        Err(errors) => (format, Err(errors)),
    }
}
