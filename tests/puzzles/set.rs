//! Small levels that each pose one problem, for the search's tests and benchmark. Those named `no_*` have no way through.

use std::path::Path;

use pixelstep::internals::files::Files;
use pixelstep::internals::platform::Folder;

const PLAYER: &str = "scripts/entities/player.rhai";

/// The files of those folders of `tests`, each laid over the one before.
fn layered(layers: &[(&str, &[&str])]) -> Files {
    let mut all = Files::default();
    for (game, folders) in layers {
        let files = Folder::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(game)).scan_folders(folders);
        files.under("").for_each(|path| all.insert(path, files.bytes(path).unwrap()));
    }
    all
}

/// The puzzles, with the scripts of the released sample and recipes, and the sample's last level to lead to.
pub fn puzzles() -> Files {
    let mut files = layered(&[
        ("released/sample", &["scripts", "assets/sprites", "assets/sounds"]),
        ("released/recipes", &["scripts"]),
        ("puzzles", &["scripts", "assets"]),
    ]);
    files.insert("assets/levels/ending.txt", "P\n#");
    let player = files
        .source(PLAYER)
        .unwrap()
        .text
        .replace("fn create() {", "fn create() { this.create_moves();")
        .replace("fn state_air() {", "fn state_air() { this.try_wall_jump();")
        .replace("fn step() {", "fn step() { this.try_moves();")
        .replace("if pressed(\"action\")", "if pressed(\"action\") && \"bomb\" in this.moves");
    files.insert(PLAYER, player + include_str!("player-additions.rhai"));
    files
}
