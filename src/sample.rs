//! The sample game, built into the binary. It is not part of the library, so that editing a script
//! costs the next `cargo run` only a relink. Cargo notices edited files, but not a new one alone.

use include_dir::{Dir, include_dir};
use pixelstep::internals::files::{Files, is_game_file};

static FOLDERS: [(&str, Dir); 3] = [
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ("assets", include_dir!("$CARGO_MANIFEST_DIR/assets")),
    ("tests/replays", include_dir!("$CARGO_MANIFEST_DIR/tests/replays")),
];

pub fn files() -> Files {
    let mut files = Files::default();
    let mut folders: Vec<_> = FOLDERS.iter().map(|(prefix, folder)| (prefix, folder)).collect();
    while let Some((prefix, folder)) = folders.pop() {
        folders.extend(folder.dirs().map(|inner| (prefix, inner)));
        for file in folder.files() {
            let path = format!("{prefix}/{}", file.path().to_string_lossy().replace('\\', "/"));
            if path.rsplit('/').next().is_some_and(is_game_file) {
                files.insert(&path, file.contents());
            }
        }
    }
    files
}
