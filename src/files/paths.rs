//! What a path in a game's folder says about its file.

use std::path::Path;

/// Editors' swap, backup and temporary files all end in something else.
const EXTENSIONS: [&str; 16] = [
    "rhai", "txt", "tmx", "tsx", "tx", "tmj", "tsj", "tj", "ldtk", "json", "png", "ase", "aseprite", "wav", "ogg",
    "replay",
];

/// The part of a path after its last dot, in lower case.
pub fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path's last part, without its extension.
pub fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Hidden files, and the lock and autosave files of Emacs and office programs.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
}

pub fn is_game_file(name: &str) -> bool {
    !is_hidden(name) && EXTENSIONS.contains(&extension(name).as_str())
}

/// On any system, as a map may have been saved on another.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || matches!(path.get(1..3), Some(":/" | ":\\"))
}

/// Where a path that is written in the file `user` leads, from the game's folder. It has `..` only at its start.
pub fn resolve_path(user: &str, written: &str) -> String {
    let whole = if is_absolute(written) { written.to_owned() } else { format!("{user}/../{written}") };
    let mut parts: Vec<&str> = Vec::new();
    for part in whole.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let root = if whole.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}
