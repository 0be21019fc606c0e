//! Writes the tools' changes into a game's folder.

use std::io;

use crate::files::{Diagnostic, Files};
use crate::platform::{Folder, check_writable, rewrite};
use crate::script::Outcome;
use crate::tools::live::reloader::Texts;

/// Replaces files that are still as `on_disk` has them. If any is read-only, none is changed.
pub fn write_texts(on_disk: &Files, texts: &Texts) -> Outcome<()> {
    let Some(folder) = Folder::of(on_disk) else {
        return Err(Diagnostic::error("the built-in game has no files; `pixelstep new DIR` gives an editable copy"));
    };
    let failure = |path: &str, cause: io::Error| Diagnostic::error(format!("cannot write {path}: {cause}"));
    let changed = || texts.iter().filter(|(path, text)| on_disk.bytes(path).as_ref() != Ok(text));
    for (path, _) in changed() {
        check_writable(&folder.root().join(path)).map_err(|cause| failure(path, cause))?;
    }
    for (path, text) in changed() {
        rewrite(&folder.root().join(path), &on_disk.bytes(path)?, text).map_err(|cause| failure(path, cause))?;
    }
    Ok(())
}
