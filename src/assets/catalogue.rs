//! All of a game's levels, by name.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::inputs::{Inputs, Pictures, Reads};
use super::tiled::{Refusal, read_map};
use super::{Level, parse_text_level};
use crate::files::{Diagnostic, Files, did_you_mean, extension};

const FOLDER: &str = "assets/levels/";

/// What the names in a game's levels mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    pub kinds: Vec<String>,
    pub solid_layers: Vec<String>,
    pub oneway_layers: Vec<String>,
    /// A name that a map uses, and the kind that it stands for.
    pub kind_aliases: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Levels {
    kinds: Rc<[String]>,
    entries: Rc<BTreeMap<String, Rc<Entry>>>,
}

#[derive(Debug)]
struct Entry {
    /// The files that claim this name.
    paths: Vec<String>,
    level: Result<Rc<Level>, Vec<Diagnostic>>,
    /// False for a file in a format that is not supported, which is only a mistake if asked for.
    listed: bool,
    warnings: Vec<Diagnostic>,
    reads: Reads,
    pictures: Pictures,
}

impl Levels {
    /// Reads every level, sharing with `previous` those whose files and kinds have not changed.
    pub fn load(files: &Files, vocabulary: &Vocabulary, previous: &Levels) -> Levels {
        let kinds: &[&str] = &vocabulary.kinds.iter().map(String::as_str).collect::<Vec<_>>();
        let mut claims: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for path in files.under(FOLDER) {
            if let Some((name, _)) = path[FOLDER.len()..].rsplit_once('.')
                && matches!(extension(path).as_str(), "txt" | "tmx" | "tmj" | "json")
            {
                claims.entry(name).or_default().push(path.to_owned());
            }
        }
        let same_kinds = previous.kinds.iter().eq(kinds);
        let mut pictures: Pictures = previous.entries.values().flat_map(|entry| entry.pictures.clone()).collect();
        let mut entries = BTreeMap::new();
        for (name, paths) in claims {
            let entry = match previous.entries.get(name) {
                Some(old) if same_kinds && old.paths == paths && old.reads.unchanged_in(files) => old.clone(),
                old => {
                    let mut entry = Entry::read(paths, kinds, Inputs::new(files, &pictures));
                    pictures.extend(entry.pictures.clone());
                    if let (Err(_), Some(old)) = (&entry.level, old) {
                        // They are still the last good ones when the map is mended.
                        entry.pictures = old.pictures.clone();
                    }
                    Rc::new(entry)
                }
            };
            entries.insert(name.to_owned(), entry);
        }
        Levels { kinds: kinds.iter().map(|&kind| kind.to_owned()).collect(), entries: Rc::new(entries) }
    }

    /// The levels, playable or broken, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|(_, entry)| entry.listed).map(|(name, _)| name.as_str())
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
            Some(entry) if entry.listed => format!("did you mean `{bare}`? A level's name has no extension"),
            Some(entry) if let Err(errors) = &entry.level => return errors[0].clone(),
            _ if names.is_empty() => format!("add {FOLDER}{bare}.txt, or a Tiled map, {bare}.tmx"),
            _ => did_you_mean(name, &names).unwrap_or_else(|| format!("the levels are: {}", names.join(", "))),
        };
        Diagnostic::error(format!("there is no level `{name}`")).help(help)
    }
}

impl Entry {
    fn read(paths: Vec<String>, kinds: &[&str], mut inputs: Inputs) -> Entry {
        let readable: Vec<_> = paths.iter().filter(|path| matches!(extension(path).as_str(), "txt" | "tmx")).collect();
        let mut listed = !readable.is_empty();
        let level = match readable[..] {
            [] => Err(vec![
                Diagnostic::error("JSON maps are not supported")
                    .in_file(&paths[0])
                    .help("in Tiled, choose File > Save As, and the type \"Tiled map files (*.tmx)\"".to_owned()),
            ]),
            [path] if extension(path) == "txt" => {
                inputs.source(path).map_err(|error| vec![error]).and_then(|source| parse_text_level(&source, kinds))
            }
            [path] => read_map(path, kinds, &mut inputs).map_err(|refusal| {
                listed = matches!(refusal, Refusal::Broken(_));
                vec![refusal.into_diagnostic()]
            }),
            [first, second, ..] => Err(vec![
                Diagnostic::error(format!("{first} and {second} are two levels with one name"))
                    .in_file(first)
                    .help("rename or remove one of them".to_owned()),
            ]),
        };
        let Inputs { reads, pictures, warnings, .. } = inputs;
        Entry { paths, level: level.map(Rc::new), listed, warnings, reads, pictures }
    }
}
