//! Mechanics that the engine was not built round: a ladder, a homing missile, a crumbling
//! platform, and a switch with its door. Their files in `tests/recipes` go over the sample game.

use std::fs;
use std::path::Path;

use pixelstep::internals::files::Folder;

use crate::support::{Scene, assert_mentions, pixelstep, script_path};

#[test]
fn four_more_mechanics_need_no_change_to_rust() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recipes");
    let (recipes, _) = Folder::new(&root).scan_folders(&["scripts", "assets", "tests"]);
    let mut scene = Scene::sample("#");
    recipes.under("").for_each(|path| scene.files.insert(path, recipes.bytes(path).unwrap()));
    let player = [
        scene.files.bytes(&script_path("player")).unwrap().to_vec(),
        fs::read(root.join("player-additions.rhai")).unwrap(),
    ];
    scene.files.insert(&script_path("player"), player.concat());
    let game = scene.on_disk();

    assert_mentions(&pixelstep(game.path(), &["check"]).stdout, &["0 errors, 0 warnings"]);
    let tested = pixelstep(game.path(), &["test"]);
    assert_eq!(tested.status, Some(0), "{}", tested.stderr);
    assert_mentions(&tested.stdout, &["ladder.replay", "turret.replay", "crumble.replay", "door.replay"]);
}
