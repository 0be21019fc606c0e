//! Keys, saves and the picture.

use std::fs;
use std::time::Duration;

use crate::driver::{PLAYER, TUNING, Window, eventually, sample_game};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_play_the_game_and_saves_change_it_break_it_and_mend_it() {
    let folder = sample_game();
    let mut window = Window::open(folder.path());
    window.xdotool("keydown Right");
    window.until(|player| player["x"].as_i64() > Some(80));
    window.xdotool("keyup Right");
    window.until(|player| player["xvel"] == 0.0);
    assert_eq!(window.jump_height(), 49);

    window.edit(TUNING, "grav = 0.17", "grav = 0.25");
    window.await_log("reloaded scripts/tuning.rhai in ");
    window.await_log("height 49 → 34 px, 3.1 → 2.1 tiles");
    assert_eq!(window.jump_height(), 34);

    window.edit(PLAYER, "round_vel();", "round_vell();");
    window.await_log("did you mean `round_vel`?");
    assert_eq!(window.jump_height(), 34, "the last good version plays on");

    window.edit(PLAYER, "round_vell();", "round_vel(); this.x = 1 / 0;");
    let failed_tick: u64 = window.await_log("on tick").rsplit(' ').next().unwrap().parse().unwrap();
    std::thread::sleep(Duration::from_millis(500));
    assert!(window.catch_up() < Some(failed_tick), "the game holds");
    window.edit(PLAYER, " this.x = 1 / 0;", "");
    assert_eq!(window.until(|_| true)["tick"], failed_tick, "the failed tick is tried again");
    assert_eq!(window.jump_height(), 34);

    window.xdotool("key Escape");
    assert_eq!(window.await_exit(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_on_a_broken_game_waits_for_the_fix() {
    let folder = sample_game();
    fs::write(folder.path().join("scripts/entities/oops.rhai"), "fn step( {").unwrap();
    let window = Window::launch(folder.path(), &[]);
    window.await_log("oops.rhai:1:");
    window.edit("scripts/entities/oops.rhai", "( {", "() {}");
    assert_eq!(window.until(|_| true)["tick"], 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_released_while_the_window_is_not_focused_does_not_stick() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    let id_of = |search| String::from_utf8(window.tool("xdotool", search)).unwrap().lines().next().unwrap().to_owned();
    let (game, root) = (id_of("search --name Homeward"), id_of("search --maxdepth 0 --name .*"));
    window.xdotool(&format!("windowfocus --sync {game} keydown Right"));
    window.until(|player| player["xvel"] == 2.23);
    window.xdotool(&format!("mousemove 1900 1190 windowfocus {root} keyup Right windowfocus {game}"));
    assert_eq!(window.until(|player| player["xvel"] == 0.0)["state"], "ground");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_picture_is_enlarged_by_a_whole_number_at_any_window_size() {
    let folder = sample_game();
    let player = r##"fn draw_hud() { draw_rect(0, 0, 10, 10, "#010203"); }"##;
    fs::write(folder.path().join(PLAYER), player).unwrap();
    let window = Window::open(folder.path());
    for (width, height, bar, scale) in [(1000, 700, 94, 3), (700, 430, 47, 2), (1280, 800, 94, 3)] {
        window.xdotool(&format!("search --name Homeward windowsize {width} {height}"));
        let corner = ((width - 320 * scale) / 2, (height - bar - 180 * scale) / 2);
        eventually("a square of whole pixels in the centred view", || {
            let square = window.pixels_of([1, 2, 3]);
            square.len() as u32 == 100 * scale * scale && square[0] == corner
        });
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn escape_closes_the_help_before_it_quits() {
    let folder = sample_game();
    let mut window = Window::open(folder.path());
    window.xdotool("key F1 sleep 0.3 key Escape");
    assert_eq!(window.jump_height(), 49);
    window.xdotool("key Escape");
    assert_eq!(window.await_exit(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_no_saves_the_saves_are_neither_read_nor_written() {
    let folder = sample_game();
    let player = r#"fn create() { this.runs = saved("runs", 0); save("runs", this.runs + 1); }"#;
    fs::write(folder.path().join(PLAYER), player).unwrap();
    for (flags, runs) in [(&[][..], 0), (&[], 1), (&["--no-saves"], 0), (&[], 2)] {
        let mut window = Window::launch(folder.path(), &[&["--level", "flat", "--ticks", "2"], flags].concat());
        assert_eq!(window.until(|_| true)["fields"]["runs"], runs);
        assert_eq!(window.await_exit(), Some(0));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_shake_moves_a_room_that_fills_the_view_and_shows_nothing_outside_it() {
    const SKY: [u8; 3] = [255, 0, 255];
    const HUD: [u8; 3] = [0, 255, 0];
    let folder = tempfile::TempDir::new().unwrap();
    let room =
        format!("{0}\n{1}#P{2}#\n{0}", "#".repeat(20), format!("#{}#\n", ".".repeat(18)).repeat(9), ".".repeat(17));
    let player = r##"fn step() { if pressed("action") { camera_shake(6, 100000); } }
        fn draw_hud() { draw_rect(0, 0, 4, 4, "#00ff00"); }"##;
    let settings = r##"const view_height = 192; const background = "#ff00ff";"##;
    for (path, text) in [("assets/levels/flat.txt", &*room), (PLAYER, player), ("scripts/game.rhai", settings)] {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let window = Window::open(folder.path());
    window.act("mousemove 101 101");
    let (sky, hud) = (window.pixels_of(SKY), window.pixels_of(HUD));
    window.act("key z");
    for _ in 0..4 {
        let shaken = window.pixels_of(SKY);
        assert!(shaken.len() == sky.len() && shaken != sky, "the sky moves, and there is no more of it");
        assert_eq!(window.pixels_of(HUD), hud);
    }
}
