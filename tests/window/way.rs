//! F4, and keys that a game takes from the window.

use std::fs;
use std::process::Command;

use crate::driver::{PIXELSTEP, TUNING, Window, eventually, sample_game};

const ROUTE_COLOR: [u8; 3] = [0x6c, 0xff, 0xa0];
const RING_COLOR: [u8; 3] = [0xff, 0x9a, 0xf0];
const ALARM_COLOR: [u8; 3] = [0xff, 0x5f, 0x68];

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f4_draws_the_route_and_says_when_a_save_loses_it() {
    let folder = sample_game();
    let level = "E = door\n---\n..........\n..........\n..........\n.....#....\n.P...#..E.\n##########";
    fs::write(folder.path().join("assets/levels/wall.txt"), level).unwrap();
    fs::write(folder.path().join("scripts/entities/door.rhai"), "fn touch_player(player) { load_level(\"flat\"); }")
        .unwrap();
    let window = Window::launch(folder.path(), &["--level", "wall"]).ready();
    assert_eq!(window.pixels_of(ROUTE_COLOR), []);
    window.xdotool("key F4");
    eventually("the route", || window.pixels_of(ROUTE_COLOR).len() > 200);
    window.edit(TUNING, "grav = 0.17", "grav = 0.9");
    window.await_log("this change loses the way through `wall`");
    eventually("the route go", || window.pixels_of(ROUTE_COLOR).is_empty());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f4_rings_what_is_out_of_reach_and_says_when_the_player_is_in_a_trap() {
    let folder = tempfile::TempDir::new().unwrap();
    assert!(Command::new(PIXELSTEP).args(["new", "--empty"]).arg(folder.path()).output().unwrap().status.success());
    let level = format!("E = door\n---\n.\n.\n E\n.\n.\n.\n P      E\n{}##########", "###  #####\n".repeat(5));
    fs::write(folder.path().join("assets/levels/pit.txt"), level).unwrap();
    fs::write(folder.path().join("assets/levels/end.txt"), "P\n#").unwrap();
    fs::write(folder.path().join("scripts/entities/door.rhai"), "fn touch_player(player) { load_level(\"end\"); }")
        .unwrap();
    let window = Window::launch(folder.path(), &["--level", "pit"]).ready();
    window.xdotool("key F4");
    eventually("a ring round the upper door", || window.pixels_of(RING_COLOR).len() > 100);
    // In the bar, and so not over the game.
    let is_alarmed = || window.pixels_of(ALARM_COLOR).iter().any(|&(_, y)| (540..584).contains(&y));
    assert!(!is_alarmed());
    window.xdotool("keydown Right");
    eventually("a warning of the trap", is_alarmed);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_game_that_binds_escape_and_p_gets_them_and_f6_still_pauses() {
    let folder = tempfile::TempDir::new().unwrap();
    let player = "fn create() { this.menus = 0; } fn step() { if pressed(\"menu\") { this.menus += 1; } }";
    for (path, text) in [
        ("scripts/game.rhai", "const controls = #{ menu: [\"escape\", \"p\"] };"),
        ("scripts/entities/player.rhai", player),
        ("assets/levels/a.txt", "P\n#"),
    ] {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let window = Window::launch(folder.path(), &[]).ready();
    for (key, menus) in [("Escape", 1), ("p", 2)] {
        window.xdotool(&format!("key {key}"));
        window.until(|player| player["fields"]["menus"] == menus);
    }
    window.xdotool("key F6");
    window.await_pause();
}
