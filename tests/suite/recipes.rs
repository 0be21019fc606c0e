//! Mechanics that the engine was not built round: those of `docs/recipes.md` in the empty game, and in the sample, from
//! `tests/recipes`, a ladder, a homing missile, a crumbling platform, and a switch with its door.

use std::fs;
use std::path::Path;

use pixelstep::internals::platform::Folder;
use tempfile::TempDir;

use crate::docs::{read, steps_of};
use crate::sample_game::{hud_text, level, sample, view};
use crate::support::{LEVEL, Run, Scene, assert_mentions, holding, pixelstep, render, script_path};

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

/// The game from `new --empty`, after following that part of the page.
fn following(text: &str) -> Scene {
    let folder = TempDir::new().unwrap();
    assert_eq!(pixelstep(folder.path(), &["new", ".", "--empty"]).status, Some(0));
    let (mut scene, files) = (Scene::bare("P\n####"), Folder::new(folder.path()).scan());
    files.under("").for_each(|path| scene.files.insert(path, files.bytes(path).unwrap()));
    steps_of(text).iter().fold(scene, |scene, step| step.applied_to(scene))
}

/// With `level` as the level `test`, and any other as `other`.
fn recipe(heading: &str, level: &str, other: &str) -> Run {
    let page = read("docs/recipes.md");
    let scene = following(page.split("\n## ").find(|section| section.starts_with(heading)).unwrap());
    let mut run = scene.file(LEVEL, level).file("assets/levels/other.txt", other).start();
    assert_eq!(render(&run.wait(1).game.warnings()), "");
    run
}

const PLAIN: &str = "P\n#";

fn restarts(run: &Run) -> u64 {
    run.game.world().level_starts - 1
}

#[test]
fn all_the_recipes_go_into_one_game_with_no_warning() {
    let game = following(&read("docs/recipes.md")).on_disk();
    let checked = pixelstep(game.path(), &["check"]);
    assert!(checked.stdout.contains(" 0 errors, 0 warnings"), "{}", checked.stderr);
}

#[test]
fn the_boss_hops_three_times_warns_and_charges_until_a_wall_stops_it() {
    let mut run = recipe("A boss", "b = boss\n---\nP\n#\n#\n#      b\n########", PLAIN);
    let mut heights = Vec::new();
    while run.wait(1).get("boss", "color") != "#ffd75e" {
        heights.push(run.at("boss").1 < 64);
    }
    heights.dedup();
    assert_eq!(heights, [false, true, false, true, false, true, false]);
    assert_eq!(run.wait(29).at("boss"), (120, 64));
    assert_eq!((run.wait(40).at("boss"), run.get("boss", "color")), ((24, 64), "#e24f58".into()));
}

#[test]
fn the_cutscene_holds_the_player_pans_away_and_back_and_plays_once() {
    let mut run = recipe("A cutscene", &format!("c = cutscene dx=400\n---\nP c\n{}", "#".repeat(60)), PLAIN);
    run.hold_until("right", |run| run.get("player", "state") == "still");
    let held_at = run.at("player");
    assert_eq!((view(run.hold(70, "right")).left, run.at("player")), (280, held_at));
    run.hold_until("right", |run| run.count("cutscene") == 0);
    assert_eq!((view(&run).left, run.at("player")), (0, held_at));
    assert!(view(run.hold(200, "right")).left > 200);
}

#[test]
fn the_talker_types_each_line_and_waits_for_a_press() {
    let mut run = recipe("Typed-out", "t = talker\n---\nPt\n###", PLAIN);
    assert_eq!(hud_text(run.hold(5, "right").hold(1, "action").wait(12)), ["Nobody"]);
    assert_eq!(hud_text(run.wait(200)), ["Nobody comes this way."]);
    assert_eq!(hud_text(run.hold(1, "action").wait(200)).len(), 2);
    assert!(hud_text(run.hold(1, "action").wait(9)).is_empty());
}

#[test]
fn sparks_fly_from_a_landing_and_go() {
    let mut run = recipe("Particles", "  P\n#####", PLAIN);
    assert_eq!(run.wait(30).hold(5, "jump").count("spark"), 0);
    run.hold_until("", |run| run.count("spark") == 6);
    assert!(run.wait(8).all("spark", "x").iter().any(|x| *x != 40));
    assert_eq!(run.wait(20).count("spark"), 0);
}

#[test]
fn shots_go_the_way_that_the_player_faces_and_the_second_breaks_the_wall() {
    let mut run = recipe("Shooting", "W = weak_wall\n---\nW   P   W\n#########", PLAIN);
    assert_eq!(run.hold(1, "left").hold(1, "action").wait(30).all("weak_wall", "strength"), [1, 2]);
    assert_eq!(run.hold(1, "action").wait(30).all("weak_wall", "x"), [136]);
    assert_eq!(run.count("shot"), 0);
}

#[test]
fn the_feather_gives_one_more_jump_in_the_air_and_stays_taken() {
    let mut run = recipe("A double jump", "f = feather\n---\nP f\n####", PLAIN);
    let height = |run: &mut Run| {
        16 - run.wait(80).hold(18, "jump").wait(1).hold(18, "jump").wait(1).hold(2, "jump").at("player").1
    };
    assert!(height(&mut run) < 10);
    assert!((75..90).contains(&height(run.wait(40).hold(16, "right"))));
    run.game.tick(&holding("").restarting(), None).0.unwrap();
    assert_eq!(run.count("feather"), 0);
}

#[test]
fn the_ladder_is_climbed_stood_on_gone_down_and_jumped_off() {
    let mut run = recipe("A ladder", "H = ladder\n---\n.\n.\n.\nPH\n####", PLAIN);
    let place = |run: &mut Run| (run.at("player").1, run.get("player", "state"));
    assert_eq!(place(run.hold(8, "right").hold(21, "up").wait(30)), (44, "climb".into()));
    assert_eq!(place(run.hold(60, "up")), (16, "ground".into()));
    assert_eq!(place(run.hold(70, "down")), (64, "ground".into()));
    assert_eq!(place(run.hold(11, "up").hold(5, "up jump")).1, "air");
}

#[test]
fn the_pause_menu_holds_a_jump_plays_on_and_quits() {
    let mut run = recipe("A pause menu", "m = menu\n---\nPm\n##", PLAIN);
    let held_at = run.hold(5, "jump").hold(1, "menu").at("player");
    assert_eq!(run.wait(30).at("player"), held_at);
    assert_eq!(hud_text(&mut run), ["Play on", "Quit"]);
    assert_ne!(run.hold(1, "jump").wait(3).at("player"), held_at);

    let mut quits = |action| run.game.tick(&holding(action), None).1.quits;
    assert_eq!(["menu", "down", "jump"].map(&mut quits), [false, false, true]);
}

#[test]
fn doors_lead_to_each_other() {
    let mut run = recipe("Doors", "D = door to=other\n---\nP  D\n######", "D = door to=test\n---\nP    D\n######");
    assert_eq!(level(run.hold(24, "right").hold(10, "up")), "other");
    assert_eq!(run.at("player"), run.at("door"));
    assert_eq!(level(run.wait(1).hold(10, "up")), "test");
    assert_eq!(run.at("player"), run.at("door"));
}

#[test]
fn a_jump_goes_on_through_the_edge_of_a_room() {
    let room = |line: &str| format!("E = edges {line}\n---\n.\n.\n.\n    PE\n########");
    let mut run = recipe("Rooms joined", &room("right=other"), &room("left=test"));
    run.hold(15, "right").hold_until("right jump", |run| level(run) == "other");
    assert_eq!((run.at("player").0, run.get("player", "state")), (10, "air".into()));
    assert!(run.get("player", "yvel").as_f64() < Some(-2.0));
    run.hold_until("left", |run| level(run) == "test");
    assert_eq!((run.at("player").0, run.count("player")), (118, 1));
}

#[test]
fn the_room_camera_shows_only_the_room_that_the_player_is_in() {
    let mut run = recipe("A room camera", &format!("R = rooms\n---\n  P R\n{}", "#".repeat(40)), PLAIN);
    for _ in 0..250 {
        let left = view(run.hold(1, "right")).left;
        let x = run.at("player").0;
        assert_eq!(left, if x < 320 { 0 } else { 320 }, "at {x}");
    }
    assert_eq!(view(&run).left, 320);
}

#[test]
fn thorns_hurt_only_near_the_side_that_they_grow_from() {
    // The player is 14 px tall, and its right side starts at 12.
    for (angle, reached) in [(0, 32), (90, 32), (180, 32), (270, 44)] {
        let mut run = recipe("Spikes", &format!("^ = thorns tile_angle={angle}\n---\nP ^\n####"), PLAIN);
        let ticks = run.hold_until("right", |run| restarts(run) == 1);
        assert_eq!(12 + 2 * ticks, reached, "{angle}");
    }
}
