//! Mechanics that the engine was not built round, laid over the sample game: those of `docs/recipes.md`, and
//! from `tests/recipes` a ladder, a homing missile, a crumbling platform, and a switch with its door.

use std::fs;
use std::path::Path;

use pixelstep::internals::files::Folder;

use crate::docs::{read, steps_of};
use crate::sample_game::{hud_text, level, sample, view};
use crate::support::{Run, Scene, assert_mentions, holding, pixelstep, script_path};

#[test]
fn four_more_mechanics_need_no_change_to_rust() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recipes");
    let recipes = Folder::new(&root).scan_folders(&["scripts", "assets", "tests"]);
    let mut scene = sample("P");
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

/// The sample game, after following that part of the page.
fn following(text: &str) -> Scene {
    steps_of(text).iter().fold(sample("P\n####"), |scene, step| step.applied_to(scene))
}

fn recipe(heading: &str, level: &str) -> Run {
    let page = read("docs/recipes.md");
    let mut scene = following(page.split("\n## ").find(|section| section.starts_with(heading)).unwrap());
    scene.options.level = Some(level.to_owned());
    scene.start()
}

#[test]
fn all_the_recipes_go_into_one_game_with_no_warning() {
    let game = following(&read("docs/recipes.md")).on_disk();
    let checked = pixelstep(game.path(), &["check"]);
    assert!(checked.stdout.contains(" 0 errors, 0 warnings"), "{}", checked.stderr);
}

#[test]
fn the_pause_menu_holds_a_jump_plays_on_and_quits() {
    let mut run = recipe("A pause menu", "test");
    let held_at = run.hold(5, "jump").hold(1, "menu").at("player");
    assert_eq!(run.wait(30).at("player"), held_at);
    assert_eq!(hud_text(&mut run), ["0", "Play on", "Quit"]);
    assert_ne!(run.hold(1, "jump").wait(3).at("player"), held_at);

    let mut quits = |action| run.game.tick(&holding(action), None).1.quits;
    assert_eq!(["menu", "down", "jump"].map(&mut quits), [false, false, true]);
}

#[test]
fn doors_lead_to_each_other_and_a_gem_stays_collected() {
    let mut run = recipe("Doors between rooms", "hall");
    assert_eq!(run.hold(43, "right").count("gem"), 0);
    assert_eq!(level(run.hold(10, "up")), "vault");
    assert_eq!((run.at("player"), run.count("gem")), (run.at("door"), 1));
    assert_eq!(level(run.wait(1).hold(10, "up")), "hall");
    assert_eq!((run.at("player"), run.count("gem")), (run.at("door"), 0));
}

#[test]
fn the_sword_cuts_only_what_is_in_front() {
    for (key, states) in [("left", ["flat", "walk"]), ("right", ["walk", "flat"])] {
        let mut run = recipe("A sword", "arena");
        let level = "w = walker speed=0\n---\n....wPw\n##############";
        run.save("assets/levels/arena.txt", level).unwrap();
        run.hold(1, key).hold(2, "sword");
        assert_eq!(run.all("walker", "state"), states);
        assert_eq!(hud_text(&mut run), ["0"], "it draws without an error");
        assert_eq!(run.hold(20, "sword").count("sword"), 0);
        assert_eq!(run.get("player", "health"), 3);
    }
}

#[test]
fn the_room_camera_shows_only_the_room_that_the_player_is_in() {
    let mut run = recipe("A room camera", "castle");
    for _ in 0..250 {
        let left = view(run.hold(1, "right")).left;
        let x = run.at("player").0;
        assert_eq!(left, if x < 320 { 0 } else { 320 }, "at {x}");
    }
    assert_eq!(view(&run).left, 320);
}

#[test]
fn the_weak_wall_blocks_the_way_until_its_second_blast() {
    let mut run = recipe("A breakable wall", "mine");
    assert_eq!(run.hold(1, "action").wait(120).count("weak_wall"), 1);
    assert_eq!(run.hold(1, "action").wait(120).count("weak_wall"), 0);
    assert_eq!(run.hold(100, "right").get("player", "coins"), 1);

    let mut run = recipe("A breakable wall", "mine");
    assert_eq!(run.hold(100, "right").get("player", "bbox_right"), 143);
}

#[test]
fn a_dash_keeps_its_speed_through_the_edge_of_a_room() {
    let page = read("docs/recipes.md");
    let steps = steps_of(page.split("\n## ").find(|section| section.starts_with("Rooms joined")).unwrap());
    let mut scene = steps.iter().fold(crate::docs::finished(), |scene, step| step.applied_to(scene));
    scene.options.level = Some("west".to_owned());
    let mut run = scene.start();
    run.hold_until("right", |run| run.at("player").0 > 100);
    let speed = run.hold(2, "dash").get("player", "xvel");
    run.hold_until("", |run| level(run) == "east");
    assert_eq!((run.at("player"), run.get("player", "state")), ((10, 16), "dash".into()));
    assert_eq!((run.wait(1).get("player", "xvel"), run.count("hud")), (speed, 1));
    run.hold_until("left", |run| level(run) == "west");
    assert_eq!((run.at("player"), run.count("player")), ((118, 16), 1));
}

#[test]
fn thorns_hurt_only_near_the_side_that_they_grow_from() {
    for (character, hurts) in [("^", true), (">", true), ("<", true), ("v", false)] {
        let mut run = recipe("Spikes that face four ways", "briar");
        assert_eq!(run.all("thorns", "angle"), [180.0, 90.0, 270.0, 0.0]);
        // The player is 14 px tall, and so passes under thorns that hang a tile higher.
        let (above, beside) = if hurts { (".", character) } else { (character, ".") };
        run.edit("assets/levels/briar.txt", "#>      <#\n#   P ^  #", &format!("#     {above}  #\n#   P {beside}  #"))
            .unwrap();
        run.hold_until("right", |run| run.get("player", "health") != 3 || run.at("player").0 > 125);
        assert_eq!(run.get("player", "health") != 3, hurts, "{character}");
        assert_eq!(run.get("player", "bbox_right").as_i64() >= Some(107), ["<", "v"].contains(&character));
    }
}
