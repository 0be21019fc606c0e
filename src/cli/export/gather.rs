//! Finds the files that a game uses.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::outside::Outsiders;
use crate::content::Content;
use crate::files::{Contents, Diagnostic, Files, Origin, extension};
use crate::platform::new_host;

/// Hands out a game's files, and notes which.
#[derive(Debug)]
struct RecordingOrigin {
    files: Files,
    fetched: Mutex<BTreeSet<String>>,
}

impl Origin for RecordingOrigin {
    fn fetch(&self, path: &str) -> Contents {
        let bytes = self.files.bytes(path).map_err(|error| error.message().to_owned())?;
        self.fetched.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        Ok(bytes)
    }
}

/// Its scripts, levels, sprites and sounds, and what its maps refer to, wherever that is.
pub fn gather(content: &Content) -> Result<Files, Vec<Diagnostic>> {
    let listed = listed_files(content);
    // Loading it again from only those shows what else it asks for.
    let origin = Arc::new(RecordingOrigin { files: content.files.clone(), fetched: Mutex::default() });
    let entries = listed.iter().map(|&path| (path.into(), origin.fetch(path)));
    let files = Files::from_origin(origin.clone(), entries);
    Content::load(&new_host(), files, &content.overrides, &Content::default())?;

    let (mut gathered, mut outsiders) = (Files::default(), Outsiders::default());
    for path in origin.fetched.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        let bytes = content.files.bytes(path).map_err(|error| vec![error])?;
        let is_from_tiled = match extension(path).as_str() {
            "tmx" | "tmj" | "json" => true,
            other => !listed.contains(path.as_str()) && other != "png" && !bytes.starts_with(b"\x89PNG"),
        };
        let place = outsiders.place_of(path);
        if is_from_tiled {
            gathered.insert(&place, outsiders.redirect(&content.files.source(path).map_err(|error| vec![error])?));
        } else {
            gathered.insert(&place, bytes);
        }
    }
    Ok(gathered)
}

/// The files that are part of a game because of where they are.
fn listed_files(content: &Content) -> BTreeSet<&str> {
    let (files, program) = (&content.files, &content.program);
    let has_extension = |path: &str, extensions: &[&str]| extensions.contains(&extension(path).as_str());
    let mut listed: BTreeSet<&str> = program.sounds.values().map(String::as_str).collect();
    listed.extend(files.under("scripts/").filter(|path| program.script(path).is_some()));
    listed.extend(files.under("assets/sprites/").filter(|path| has_extension(path, &["png", "ase", "aseprite"])));
    let levels: BTreeSet<String> = program.levels.names().map(|name| format!("assets/levels/{name}")).collect();
    for path in files.under("assets/levels/").filter(|path| has_extension(path, &["txt", "tmx", "tmj", "json"])) {
        if path.rsplit_once('.').is_some_and(|(bare, _)| levels.contains(bare)) {
            listed.insert(path);
        }
    }
    listed
}
