//! The panel, the timeline and the layout. Places are those of the window as it opens.

use std::fs;

use crate::driver::{FLOOR, PLAYER, TRAIL_COLOR, TUNING, Window, eventually, sample_game};

const TUNE_BUTTON: (u32, u32) = (300, 618);
const UNDO_BUTTON: (u32, u32) = (676, 40);
const WALKER: &str = "scripts/entities/walker.rhai";

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn dragging_a_slider_changes_only_its_literal_and_a_mere_click_changes_nothing() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    let before = window.read(TUNING);
    window.click(TUNE_BUTTON);
    // The slider of `grav`, which goes from 0 to 0.5.
    window.click((790, 348));
    assert_eq!((window.jump_height(), window.read(TUNING)), (49, before.clone()));

    window.act("mousedown 1");
    window.act("mousemove 742 348");
    assert_eq!(window.jump_height(), 34, "it applies at once");
    assert_eq!(window.read(TUNING), before, "nothing is written until it is let go");
    window.xdotool("mouseup 1");
    window.await_log("saved grav = 0.25");
    window.await_log("height 49 → 34 px");
    assert_eq!(window.read(TUNING), before.replace("grav = 0.17", "grav = 0.25"));
    assert_eq!(window.jump_height(), 34);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn clicking_a_walker_changing_its_constant_and_undoing_leaves_its_file_as_it_began() {
    let folder = sample_game();
    let level = fs::read_to_string(folder.path().join("assets/levels/flat.txt")).unwrap();
    let level = format!("w = walker\n---\n{}", level.replace("..P", "..P.....w"));
    fs::write(folder.path().join("assets/levels/flat.txt"), level).unwrap();
    let script = fs::read_to_string(folder.path().join(WALKER)).unwrap();
    // It stands still, to be clicked.
    let script = script.replace("prop(\"speed\", ", "0 * prop(\"speed\", ");
    let before = format!("const first = 3.20;\n{script}").replace('\n', "\r\n");
    fs::write(folder.path().join(WALKER), &before).unwrap();
    let window = Window::open(folder.path());
    window.click(TUNE_BUTTON);
    window.click((272, 376));
    // The `+` of its first constant, which is below its two properties, and then its value.
    window.click((826, 216));
    window.await_log("saved first = 3.21 in scripts/entities/walker.rhai");
    window.click((935, 196));
    window.xdotool("type -- -4.5");
    window.xdotool("key Return");
    window.await_log("saved first = -4.5");
    assert_eq!(window.read(WALKER), before.replacen("3.20", "-4.5", 1));

    window.click(UNDO_BUTTON);
    window.await_log("saved the undo");
    assert_eq!(window.read(WALKER), before.replacen("3.20", "3.21", 1));
    window.xdotool("key ctrl+z");
    window.await_log("saved the undo");
    assert_eq!(window.read(WALKER), before);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_height_typed_in_tiles_becomes_the_jump() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    window.click(TUNE_BUTTON);
    window.click((900, 64));
    window.xdotool("type 4.5");
    window.xdotool("key Return");
    window.await_log("height 49 → 72 px");
    assert_eq!(window.jump_height(), 72);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_tools_and_notices_leave_the_whole_game_in_sight() {
    let folder = sample_game();
    // It looks away from itself, so that F2 draws no hitbox.
    let player = r##"fn step() { camera_at(2000, 0); }
        fn draw_hud() { draw_rect(0, 0, view_width, view_height, "#010203"); }"##;
    fs::write(folder.path().join(PLAYER), player).unwrap();
    let window = Window::open(folder.path());
    for (action, scale) in [
        ("key F9", 3),
        ("key F3", 2),
        ("key F2 key F9", 2),
        ("search --name Homeward windowsize 1280 800", 3),
        ("search --name Homeward windowsize 640 400", 1),
    ] {
        window.xdotool(&format!("{action} sleep 0.3"));
        eventually(action, || window.pixels_of([1, 2, 3]).len() == 320 * 180 * scale * scale);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn pausing_scrubbing_and_editing_redraws_the_trail_and_plays_on_from_there() {
    let folder = sample_game();
    fs::write(folder.path().join("jump.replay"), "level flat\n30\n50 right jump\n100000").unwrap();
    let window = Window::launch(folder.path(), &["--replay", "jump.replay"]);
    window.until(|player| player["tick"] == 100);
    window.xdotool("mousemove 100 100 key p");
    window.await_pause();
    // From the timeline to beyond its start.
    window.xdotool("mousemove 300 594 sleep 0.3 mousedown 1 sleep 0.3 mousemove 0 594 sleep 0.3 mouseup 1");
    // Below the HUD's coin; the view starts 12 px down and is enlarged 3 times.
    let trail_height = || {
        window
            .pixels_of(TRAIL_COLOR)
            .into_iter()
            .filter(|&(_, y)| (60..540).contains(&y))
            .map(|(_, y)| FLOOR - 1 - (12 + i64::from(y) / 3))
            .max()
    };
    eventually("a trail 49 px high", || trail_height() == Some(49));
    window.edit(TUNING, "grav = 0.17", "grav = 0.1");
    eventually("a trail 82 px high", || trail_height() == Some(82));

    window.catch_up();
    window.xdotool("key p");
    assert_eq!(window.until(|_| true)["tick"], 1);
    assert_eq!(
        window.until(|player| player["state"] == "air" && player["yvel"].as_f64() >= Some(0.0))["y"],
        FLOOR - 82
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn escape_closes_the_panel_and_asks_again_before_losing_a_value() {
    let folder = sample_game();
    let mut window = Window::open(folder.path());
    window.tool("chmod", &format!("a-w {}", folder.path().join(TUNING).display()));
    window.click(TUNE_BUTTON);
    // The `+` of `grav`.
    window.click((826, 348));
    window.await_log("grav = 0.171 is in use, but not saved");
    window.act("key Escape");
    window.xdotool("key Escape");
    window.await_log("quit again to lose what is not saved in scripts/tuning.rhai");
    assert!(window.game.0.try_wait().unwrap().is_none());
    window.xdotool("key Escape");
    assert_eq!(window.await_exit(), Some(0));
}
