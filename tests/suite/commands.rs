//! The command line, through the real binary.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Scene, TUNING, assert_mentions, pixelstep, write};

fn small_game() -> TempDir {
    let player = r#"fn create() { this.hp = 3; this.luck = random(); enter("ground"); } fn state_ground() { move_x(axis() * speed); }"#;
    Scene::bare(".P......\n########").kind("player", player).file(TUNING, "const speed = 1;").on_disk()
}

fn json_of(line: &str) -> Value {
    serde_json::from_str(line).unwrap()
}

#[test]
fn a_trace_is_a_json_line_a_tick_in_a_fixed_order() {
    let output = pixelstep(small_game().path(), &["sim", "--trace", "player", "--ticks", "2"]);
    let line = r#""id":1,"kind":"player","state":"ground","x":24,"y":16,"xvel":0.0,"yvel":0.0,"fields":{"hp":3,"luck":0.8833108082136426}}"#;
    assert_eq!(output.stdout, format!("{{\"tick\":1,{line}\n{{\"tick\":2,{line}\n"));
}

#[test]
fn sim_ends_with_a_summary_whose_hash_follows_the_seed() {
    let game = small_game();
    let summary = |seed| json_of(&pixelstep(game.path(), &["sim", "--seed", seed]).stdout);
    let first = summary("1");
    assert_eq!([&first["ticks"], &first["level"], &first["entities"]], [&json!(600), &json!("test"), &json!(1)]);
    assert_eq!(first, summary("1"));
    assert_ne!(first["hash"], summary("2")["hash"]);
}

#[test]
fn sim_plays_a_replay_and_fails_at_a_false_expectation() {
    let game = small_game();
    write(&game.path().join("r.replay"), "# walk\n10 right\nexpect find(\"player\").x == 34\n5\n");
    assert_eq!(json_of(&pixelstep(game.path(), &["sim", "--replay", "r.replay"]).stdout)["ticks"], 15);
    let output = pixelstep(game.path(), &["sim", "--replay", "r.replay", "--set", "speed=2"]);
    assert_eq!(output.status, Some(1));
    assert_mentions(&output.stderr, &["r.replay:3:8", "its left side is 44", "after tick 10"]);
}

#[test]
fn test_gives_a_line_for_each_replay_and_a_count() {
    let game = small_game();
    write(&game.path().join("tests/replays/bad.replay"), "1\nexpect false");
    write(&game.path().join("tests/replays/good.replay"), "1\nexpect true");
    let output = pixelstep(game.path(), &["test"]);
    assert_eq!(
        output.stdout,
        "FAIL  tests/replays/bad.replay\nok    tests/replays/good.replay (1 ticks)\n1 passed, 1 failed\n"
    );
    assert_eq!(output.status, Some(1));
}

#[test]
fn wrong_usage_exits_with_2_and_says_what_was_meant() {
    let game = small_game();
    let table: [(&[&str], &str); 15] = [
        (&["sim", "--set", "sped=2"], "did you mean `speed`?"),
        (&["check", "--set", "sped=2"], "did you mean `speed`?"),
        (&["sim", "--set", "speed"], "grav=0.2"),
        (&["sim", "--level", "tset"], "did you mean `test`?"),
        (&["sim", "--trace", "playr"], "did you mean `player`?"),
        (&["sim", "--replay", "none.replay"], "cannot read the replay"),
        (&["chek"], "did you mean `check`?"),
        (&["sim", "--set", "playr.speed=2"], "did you mean `player`?"),
        (&["sim", "--set", "player.speed=2"], "player.rhai has no constant `speed`"),
        (&["jump", "--height", "40"], "--vary"),
        (&["jump", "--height", "40", "--vary", "sped"], "did you mean `speed`?"),
        (&["jump", "--height", "0"], "pixels or ticks"),
        (&["jump", "--apex", "0.35"], "a second is 60 ticks"),
        (&["jump", "--save"], "--height"),
        (&["sim", "--fast"], "--fast"),
    ];
    for (arguments, advice) in table {
        let output = pixelstep(game.path(), arguments);
        assert_eq!(output.status, Some(2), "{arguments:?}");
        assert_mentions(&output.stderr, &[advice]);
    }
}

#[test]
fn check_reports_load_errors_warnings_and_run_time_errors_in_one_go() {
    let scene = Scene::bare("a = a\nb = b\nc = c\n---\nabc\n###")
        .kind("a", "fn step() { move_x(1 }")
        .kind("b", "fn step() { if tick() == 50 { this.x = 1 / (tick() - 50); } }")
        .kind("c", "fn stpe() {}\nfn draw() { if tick() > 60 { draw_rect(0, 0, 1, 1, this.kind); } }")
        .file("assets/levels/other.txt", "#?#");
    let output = pixelstep(scene.on_disk().path(), &["check"]);
    assert_mentions(&output.stderr, &["a.rhai:1:", "b.rhai:1:", "c.rhai:1:", "c.rhai:2:", "other.txt:1:2"]);
    assert_mentions(&output.stdout, &["4 errors, 1 warning"]);
    assert_eq!(output.status, Some(1));
}

#[test]
fn outside_a_game_the_built_in_one_runs_and_new_writes_a_clean_copy() {
    let folder = TempDir::new().unwrap();
    let built_in = pixelstep(folder.path(), &["sim"]);
    assert_mentions(&built_in.stderr, &["pixelstep new"]);
    assert_eq!(pixelstep(folder.path(), &["new", "mine"]).status, Some(0));
    assert_eq!(pixelstep(folder.path(), &["sim", "mine"]).stdout, built_in.stdout);
    assert_mentions(&pixelstep(folder.path(), &["check", "mine"]).stdout, &["0 errors, 0 warnings"]);
}

#[test]
fn new_never_overwrites_a_file() {
    let game = small_game();
    assert_eq!(pixelstep(game.path(), &["new", "."]).status, Some(1));
    assert_eq!(fs::read_to_string(game.path().join(TUNING)).unwrap(), "const speed = 1;\n");
}

#[test]
fn jump_measures_the_real_player_script() {
    let folder = TempDir::new().unwrap();
    let figures = json_of(&pixelstep(folder.path(), &["jump", "--json"]).stdout);
    assert_eq!(
        figures,
        json!({ "held": { "height": 49, "ticks": 50, "distance": 112, "apex": 22 }, "tapped": { "height": 15, "ticks": 26, "distance": 58, "apex": 11 } })
    );
    assert_mentions(&pixelstep(folder.path(), &["jump", "--set", "grav=0.25"]).stdout, &["height 34 px (2.1 tiles)"]);
}

#[test]
fn api_prints_both_forms_of_a_function_and_each_field() {
    let definitions = pixelstep(TempDir::new().unwrap().path(), &["api"]).stdout;
    assert_mentions(
        &definitions,
        &[
            "module static;",
            "fn move_y(n: int) -> bool;",
            "fn on_ground(entity: Entity) -> bool;",
            "fn get xprev(entity: Entity) -> int;",
        ],
    );
}

#[test]
fn a_false_expectation_points_at_the_part_that_is_false() {
    let game = small_game();
    write(&game.path().join("r.replay"), "1\nexpect true && tick() > 5");
    assert_mentions(
        &pixelstep(game.path(), &["sim", "--replay", "r.replay"]).stderr,
        &["r.replay:2:16", "left side is 1"],
    );
}

#[test]
fn check_warns_of_a_misspelt_property_in_a_level() {
    let scene =
        Scene::bare("a = a sped=2 note=x\n---\na").kind("a", r#"fn create() { this.xvel = prop("speed", 1); }"#);
    let output = pixelstep(scene.on_disk().path(), &["check"]);
    assert_mentions(&output.stderr, &["test.txt:1:7", "did you mean `speed`?"]);
    assert_mentions(&output.stdout, &["0 errors, 1 warning"]);
}

#[test]
fn jump_finds_the_constants_for_a_wanted_jump_and_saves_them_only_when_asked() {
    let game = Scene::sample("#").on_disk();
    let tuning = || fs::read_to_string(game.path().join(TUNING)).unwrap();
    let before = tuning();
    let wish = ["jump", "--json", "--height", "51", "--apex", "21", "--distance", "96"];
    let found = json_of(&pixelstep(game.path(), &wish).stdout);
    assert_eq!([&found["held"]["height"], &found["held"]["apex"], &found["held"]["distance"]], [51, 21, 96]);
    assert_eq!(tuning(), before);

    assert_eq!(pixelstep(game.path(), &[&wish[..], &["--save"]].concat()).status, Some(0));
    assert_eq!(json_of(&pixelstep(game.path(), &["jump", "--json"]).stdout)["held"], found["held"]);
    let mut expected = before;
    for (name, old) in [("jump_speed", "4.0"), ("grav", "0.17"), ("walk_speed", "2.23")] {
        expected = expected.replace(&format!("{name} = {old}"), &format!("{name} = {}", found["constants"][name]));
    }
    assert_eq!(tuning(), expected);
}

#[test]
fn jump_shows_the_nearest_and_writes_nothing_when_the_wish_is_out_of_reach() {
    let game = Scene::sample("#").on_disk();
    let before = fs::read(game.path().join(TUNING)).unwrap();
    let output = pixelstep(game.path(), &["jump", "--height", "99", "--vary", "walk_speed", "--save"]);
    assert_eq!(output.status, Some(1));
    assert_mentions(&output.stdout, &["walk_speed = 2.23", "height 49 px"]);
    assert_mentions(&output.stderr, &["nearest"]);
    assert_eq!(fs::read(game.path().join(TUNING)).unwrap(), before);
}

#[test]
fn recording_to_where_nothing_can_be_written_fails_before_the_window_opens() {
    let game = small_game();
    for path in ["missing/r.replay", "scripts"] {
        let output = pixelstep(game.path(), &["play", "--record", path]);
        assert_eq!(output.status, Some(1));
        assert!(output.stderr.contains(&format!("cannot write {path}")) && !output.stderr.contains("window"));
    }
}

#[test]
fn a_warning_in_the_game_does_not_hide_a_mistake_on_the_command_line() {
    let game = Scene::bare("P\n#").kind("player", "fn update() {}").on_disk();
    for command in ["sim", "play"] {
        assert_eq!(pixelstep(game.path(), &[command, "--set", "bogus=1"]).status, Some(2));
    }
}

#[test]
fn play_does_not_wait_for_a_fix_to_its_replay() {
    let game = Scene::bare("P\n#").kind("player", "").file("a.replay", "30 rihgt").on_disk();
    let output = pixelstep(game.path(), &["play", "--replay", "a.replay"]);
    assert!(output.stderr.contains("rihgt") && !output.stderr.contains("window"), "{}", output.stderr);
}

#[test]
fn a_hash_sign_in_any_quotes_does_not_start_a_replays_comment() {
    let replay = r##"
        level test # it's the only one
        remember a "x\\" # a comment
        expect '#' == '#' && `#` == "#" && recall("a", "").len() == 2 # it's true"##;
    let game = Scene::bare("P\n#").kind("player", "").file("tests/replays/a.replay", replay).on_disk();
    assert_mentions(&pixelstep(game.path(), &["test"]).stdout, &["1 passed"]);
}

#[test]
fn saving_under_set_says_what_is_not_saved() {
    let game = Scene::pinned("E = exit to=meadow\n---\nPE\n##").on_disk();
    let said =
        |arguments: &[&str]| pixelstep(game.path(), &[arguments, &["--set", "grav=0.3", "--save"]].concat()).stderr;
    assert_mentions(&said(&["jump", "--height", "60", "--vary", "jump_speed"]), &["also needs grav = 0.3"]);
    assert_mentions(&said(&["solve", "--level", "test"]), &["the same `--set`"]);
}

#[test]
fn an_empty_game_is_a_box_that_runs_and_jumps_in_a_room() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(pixelstep(folder.path(), &["new", ".", "--empty"]).status, Some(0));
    assert_mentions(
        &pixelstep(folder.path(), &["check"]).stdout,
        &["1 kind, 1 level, 0 replays: 0 errors, 0 warnings"],
    );
    let files = pixelstep::internals::platform::Folder::new(folder.path()).scan();
    let shown =
        crate::docs::read("README.md").split("```rust\n").nth(1).unwrap().split("```").next().unwrap().to_owned();
    assert!(files.source("scripts/entities/player.rhai").unwrap().text.contains(&shown), "the README quotes it");
    let mut run = Scene { files, options: Default::default() }.start();
    assert_eq!(run.hold(60, "right").at("player"), (91, 176));
    assert_eq!(run.hold(10, "jump").get("player", "state"), "air");
    assert_eq!(run.hold(200, "right jump").at("player"), (299, 144));
    assert_eq!(run.get("player", "state"), "ground");
}
