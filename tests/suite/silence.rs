//! Mistakes and mishaps that could pass in silence: each is put right, or told.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use pixelstep::internals::platform::Folder;
use pixelstep::internals::sim::Pacer;
use pixelstep::internals::tools::{Jump, Session};
use serde_json::json;

use crate::sprites::png;
use crate::support::{LEVEL, Scene, assert_mentions, pixelstep, render, take_reports, write};

fn player(script: &str) -> Scene {
    Scene::bare("P\n####").kind("player", script)
}

#[test]
fn a_renamed_level_plays_on_and_a_deleted_one_says_what_has_started() {
    let scene = player("fn step() { this.x += 1; }").file("assets/levels/first.txt", "P");
    let (mut session, mut files) = (scene.session(), scene.files.clone());
    (0..5).for_each(|_| assert!(session.tick()));
    files.insert("assets/levels/hall.txt", files.bytes(LEVEL).unwrap());
    files.remove(LEVEL);
    session.reload(files.clone());
    assert_mentions(&take_reports(&mut session), &["the level `test` is now `hall`"]);
    let world = &session.shown().unwrap().world;
    assert_eq!((&*world.level_name, world.space.body(0).shape.x), ("hall", 13));
    files.remove("assets/levels/hall.txt");
    session.reload(files);
    assert_mentions(&take_reports(&mut session), &["the level `hall` is gone, so `first` has started"]);
}

#[test]
fn a_level_with_no_player_or_two_gets_a_warning_unless_that_is_meant() {
    for (grid, message) in [(".\n#", "nothing in this level places a `player`"), ("P.P\n#", "places 2 of `player`")] {
        let scene = player("").file(LEVEL, grid);
        let warnings = render(&scene.start().game.warnings());
        assert_mentions(&warnings, &[message, "test.txt"]);
        let line = warnings.split("write `").nth(1).unwrap().split('`').next().unwrap();
        assert_eq!(scene.file("scripts/game.rhai", line).start().game.warnings(), []);
    }
}

#[test]
fn a_helper_that_is_called_through_a_field_changes_it() {
    let script = "fn hurt() { this.hp -= 1; }
        fn create() { this.l = [#{ hp: 3 }]; this.pos = #{ hp: 5 }; this.l[0].hurt(); find(\"player\").pos.hurt(); }";
    let run = player(script).start();
    assert_eq!((run.get("player", "l"), run.get("player", "pos")), (json!([{ "hp": 2 }]), json!({ "hp": 4 })));
    assert_eq!(run.game.warnings(), []);
}

#[test]
fn a_change_that_cannot_land_is_an_error_with_the_line_to_write() {
    let cases = [
        ("push(this.a, [1, 2])", "write `this.a.push([1, 2])`"),
        ("let n = pop(this.a[0].b)", "write `this.a[0].b.pop()`"),
        ("let l = [[]]; insert(l[0], 0, \"),\")", "write `l[0].insert(0, \"),\")`"),
        ("clear(LIST)", "a constant cannot be changed"),
    ];
    for (code, advice) in cases {
        let error = player(&format!("const LIST = []; fn step() {{ {code}; }}")).try_start().err().unwrap();
        assert_mentions(&error, &["would change only a copy", advice]);
    }
}

#[test]
fn advice_for_a_global_and_for_a_loop_over_a_map() {
    let error = |code: &str| player(&format!("const speed = 2; fn create() {{ {code} }}")).try_start().err().unwrap();
    for code in ["this.xvel = 2 * global::speed;", "let v = global::speed;", "print(global::speed);"] {
        assert_mentions(&error(code), &["without `global::`"]);
    }
    assert_mentions(&error("let bag = #{ key: 1 }; for name in bag {}"), &["map.keys()"]);
}

#[test]
fn a_strip_that_does_not_divide_says_so() {
    for name in ["run_strip_7", "run_strip7"] {
        let mut scene = player("");
        scene.files.insert(&format!("assets/sprites/{name}.png"), png(30, 8, [255; 4]));
        assert_mentions(&render(&scene.start().game.warnings()), &[name, "30 px does not divide into 7 frames"]);
    }
}

#[test]
fn a_jump_is_measured_at_full_speed_whichever_field_holds_the_speed() {
    for (gain, top) in [("0.05", 3), ("0.02", 2), ("0.5", 4), ("0.01", 3)] {
        let script = format!(
            "fn create() {{ this.hsp = 0.0; this.vsp = 0.0; }}
            fn step() {{
                this.hsp = approach(this.hsp, axis() * {top}.0, {gain});
                this.vsp = if pressed(\"jump\") && on_ground() {{ -4.0 }} else {{ min(this.vsp + 0.2, 4.0) }};
                move_x(to_int(round(this.hsp)));
                if !move_y(to_int(round(this.vsp))) {{ this.vsp = 0.0; }}
            }}"
        );
        let game = player(&script).start().game;
        let jump = Jump::held(&game.host, &game.content).unwrap();
        assert_eq!(jump.distance, top * jump.ticks, "{gain}");
    }
}

#[test]
fn check_warns_of_a_sound_that_cannot_be_played() {
    let game = player("").file("assets/sounds/tune.mp3", "not a sound").on_disk();
    let output = pixelstep(game.path(), &["check"]);
    assert_mentions(
        &(output.stderr + output.stdout.as_str()),
        &["cannot play this", "tune.mp3", "0 errors, 1 warning"],
    );
}

#[test]
fn a_release_during_a_pause_is_seen_once_after_it_and_a_press_is_not() {
    let script = r#"fn create() { this.seen = []; }
        fn step() {
            if released("jump") { this.seen.push("released"); }
            if pressed("up") { this.seen.push("pressed"); }
            if pressed("action") { set_paused(true); }
        }
        fn while_paused() { if pressed("action") { set_paused(false); } }"#;
    let mut run = player(script).start();
    run.hold(2, "jump").hold(1, "jump action").hold(5, "up").hold(1, "up action").hold(5, "up");
    assert_eq!(run.get("player", "seen"), json!(["released"]));
}

#[test]
fn saves_that_are_damaged_during_play_are_set_aside() {
    let game = player(r#"fn step() { save(`tick ${tick()}`, true); }"#).on_disk();
    let path = game.path().join(".saves.json");
    write(&path, r#"{"version":1,"saves":{"old":1}}"#);
    let mut session = Session::open_with_saves(Folder::new(game.path()).scan(), Default::default());
    write(&path, "{ half");
    assert!(session.tick());
    session.finish_saving();
    assert_eq!(fs::read_to_string(game.path().join(".saves.json.damaged-1")).unwrap(), "{ half");
    assert_mentions(&fs::read_to_string(path).unwrap(), &["\"old\": 1", "\"tick 1\": true"]);
}

#[test]
fn formats_that_no_game_can_use_are_named_but_not_read() {
    let game = player("").file("assets/sounds/tune.flac", &"x".repeat(100_000)).on_disk();
    let files = Folder::new(game.path()).scan();
    assert!(files.bytes("assets/sounds/tune.flac").unwrap().len() < 100);
    assert_mentions(&pixelstep(game.path(), &["check"]).stderr, &["tune.flac is not used"]);
}

#[test]
fn a_file_that_keeps_its_date_and_size_is_still_seen_to_change() {
    let game = player("").on_disk();
    let (folder, path) = (Folder::new(game.path()), game.path().join(LEVEL));
    let date = fs::metadata(&path).unwrap().modified().unwrap();
    std::thread::sleep(Duration::from_millis(2100));
    let first = folder.scan();
    assert!(Arc::ptr_eq(&first.bytes(LEVEL).unwrap(), &folder.scan().bytes(LEVEL).unwrap()));
    fs::write(&path, "P\n#==#\n").unwrap();
    if cfg!(unix) {
        fs::File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
    }
    assert_eq!(folder.scan().changed_since(&first), [LEVEL]);
}

#[test]
fn ticks_come_evenly_on_a_fast_screen_with_a_coarse_clock() {
    for (rate, frames_a_tick) in [(60.0, 1), (120.0, 2), (119.88, 2), (180.0, 3), (240.0, 4), (239.76, 4)] {
        for phase in [0.0, 0.3, 0.5, 0.9] {
            let clock = |frame: u32| Duration::from_millis((f64::from(frame) * 1000.0 / rate + phase) as u64);
            let (mut pacer, frames) = (Pacer::default(), 3600 * frames_a_tick);
            let due: Vec<u32> =
                (0..frames).map(|frame| pacer.ticks_for(clock(frame + 1) - clock(frame), 1.0)).collect();
            let uneven = due.windows(frames_a_tick as usize).filter(|run| run.iter().sum::<u32>() != 1).count();
            // A screen that is a little slow must gain a frame now and then.
            assert!(uneven <= if rate.fract() == 0.0 { 2 } else { 20 }, "{rate} Hz: {uneven}");
            assert!((f64::from(due.iter().sum::<u32>()) - f64::from(frames) * 60.0 / rate).abs() <= 2.0, "{rate} Hz");
        }
    }
}

#[test]
fn of_two_solids_that_meet_on_a_ramp_neither_is_inside_the_other() {
    for ramp in ["/", "//", "///"] {
        for width in [6, 12, 16, 20] {
            let mover =
                format!(r#"fn create() {{ this.body = "solid"; this.w = {width}; }} fn step() {{ move_x(1, true); }}"#);
            let script = r#"fn create() { this.body = "solid"; }
                fn step() { if wall_at(0, 0) || find("mover").wall_at(0, 0) { throw "inside"; } }"#;
            let level = format!("m = mover\nc = crate\n---\n.\n.m {ramp}c  \n#########");
            let mut run = Scene::bare(&level).kind("mover", &mover).kind("crate", script).start();
            assert!(run.wait(120).at("mover").0 > run.at("crate").0);
        }
    }
}

#[test]
fn new_quotes_a_name_with_a_space() {
    let folder = tempfile::TempDir::new().unwrap();
    assert_mentions(&pixelstep(folder.path(), &["new", "my game", "--empty"]).stdout, &["`pixelstep \"my game\"`"]);
}

#[test]
fn the_hash_tells_apart_whatever_can_change_the_future() {
    let hash_after = |code: &str| {
        let script = format!("fn create() {{ this.v = \"a\"; }} fn step() {{ {code}; }}");
        Scene::bare("P\n=\n.\n#").kind("player", &script).start().wait(1).game.world().hash()
    };
    let changes = [
        "0",
        "camera_at(9, 9)",
        "camera_shake(2, 9)",
        "this.v = 'a'",
        "spawn(\"player\", 0, 0, #{ a: 1 })",
        "spawn(\"player\", 0, 0, #{ a: 2 })",
        "save(\"a\", 1)",
        "remember(\"a\", 1)",
        "freeze(2)",
        "persist()",
    ];
    assert_eq!(
        changes.iter().map(|code| hash_after(code)).collect::<std::collections::BTreeSet<_>>().len(),
        changes.len()
    );
}
