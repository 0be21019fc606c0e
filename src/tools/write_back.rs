//! Reads a constant's literal from its script, and writes another in its place.

use std::collections::BTreeSet;
use std::io;

use super::constant_id::{ConstantId, Literals};
use crate::content::{is_whole_literal, span_of};
use crate::files::{Diagnostic, Files, Source, splice_encoded};
use crate::platform::{Folder, check_writable, rewrite};
use crate::script::{Host, Outcome, Program, Script, compile};

pub(super) fn literal_in<'a>(script: &'a Script, name: &str) -> Option<&'a str> {
    Some(&script.source.text[span_of(script, name).ok()?])
}

/// As its file has it, whatever overrides it.
pub(super) fn saved_literal<'a>(program: &'a Program, id: &ConstantId) -> Option<&'a str> {
    literal_in(program.script(&id.path)?, &id.name)
}

/// The bytes of a script with one constant's literal replaced, and nothing else.
pub fn write_literal(host: &Host, file: &[u8], id: &ConstantId, literal: &str) -> Outcome<Vec<u8>> {
    let script = compile(host, Source::decode(&id.path, file))?;
    let span = span_of(&script, &id.name)?;
    if is_whole_literal(&script.source.text[span.clone()]).is_none() {
        return Err(Diagnostic::error(format!("`{}` is no longer a plain number", id.name)));
    }
    Ok(splice_encoded(file, span, literal))
}

/// Writes into the folder that `files` came from. If any of the scripts is broken or read-only, none is changed.
pub fn save_literals(host: &Host, files: &Files, literals: &Literals) -> Outcome<()> {
    let Some(folder) = Folder::of(files) else {
        return Err(Diagnostic::error("the built-in game has no files; `pixelstep new DIR` gives an editable copy"));
    };
    let edited = |path: &str, file: &[u8]| -> io::Result<Vec<u8>> {
        let mut file = file.to_vec();
        for (id, literal) in literals.iter().filter(|(id, _)| id.path == path) {
            file = write_literal(host, &file, id, literal).map_err(|error| io::Error::other(error.message()))?;
        }
        Ok(file)
    };
    let would_change = |path: &str| -> io::Result<bool> {
        let on_disk = folder.root().join(path);
        let file = std::fs::read(&on_disk)?;
        if edited(path, &file)? == file {
            return Ok(false);
        }
        check_writable(&on_disk).map(|()| true)
    };
    let failure = |path: &str, cause: io::Error| Diagnostic::error(format!("cannot write {path}: {cause}"));

    let mut to_write = Vec::new();
    for path in literals.keys().map(|id| id.path.as_str()).collect::<BTreeSet<_>>() {
        if would_change(path).map_err(|cause| failure(path, cause))? {
            to_write.push(path);
        }
    }
    for path in to_write {
        rewrite(&folder.root().join(path), |file| edited(path, file)).map_err(|cause| failure(path, cause))?;
    }
    Ok(())
}
