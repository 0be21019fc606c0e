//! `new`: writes a game to a folder, whole or not at all.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::console::{Failure, cannot_write, out};
use crate::files::{Diagnostic, Files};
use crate::platform::write_new;
use crate::script::SETTINGS_FILE;

pub fn empty_game() -> Files {
    let mut files = Files::default();
    files.insert("assets/levels/room.txt", include_str!("empty/room.txt"));
    files.insert("scripts/entities/player.rhai", include_str!("empty/player.rhai"));
    files.insert("scripts/game.rhai", include_str!("empty/game.rhai"));
    files.insert("scripts/tuning.rhai", include_str!("empty/tuning.rhai"));
    files
}

pub fn new(folder: &Path, sample: &Files) -> Result<(), Failure> {
    if let Some(taken) = sample.under("").map(|path| folder.join(path)).find(|path| path.symlink_metadata().is_ok()) {
        let error = Diagnostic::error(format!("{} exists already, so nothing was written", taken.display()));
        return Err(error.help("choose a new or empty folder").into());
    }
    let sample = &with_a_save_name(sample);
    let mut made = Vec::new();
    for path in sample.under("") {
        let target = folder.join(path);
        let failure = |cause| cannot_write(&target, &cause).note("nothing was left behind");
        write_new(&target, &sample.bytes(path)?, &mut made).map_err(failure)?;
    }
    let name = folder.display().to_string();
    let is_one_word = name.chars().all(|next| next.is_alphanumeric() || "._-/\\:".contains(next));
    let typed = if is_one_word { name.clone() } else { format!("\"{name}\"") };
    out(format!("Wrote a game to {name}. Play it with `pixelstep {typed}`, and edit scripts/tuning.rhai as it runs."))
}

/// One that no other game has, as the games on one host share their storage.
fn with_a_save_name(game: &Files) -> Files {
    let settings = game.source(SETTINGS_FILE).map(|source| source.text).unwrap_or_default();
    let name = format!("game-{:016x}", RandomState::new().hash_one(0));
    let comment = "// Players' saves are kept under this name. Never change it once the game is out.";
    let mut game = game.clone();
    game.insert(SETTINGS_FILE, format!("{settings}\n{comment}\nconst save_name = \"{name}\";\n").trim_start());
    game
}
