//! Dragging the player, and the list of levels.

use std::fs;

use crate::driver::{FLOOR, TRAIL_COLOR, Window, eventually, sample_game};

const LEVELS_BUTTON: (u32, u32) = (720, 618);

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_trail_follows_a_dragged_player_and_the_recording_says_so() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    window.xdotool("key p");
    window.await_pause();
    // Between the HUD and the bar. The view starts 12 px down and is enlarged 3 times.
    let trail_starts_at = |x: u32| {
        let trail = window.pixels_of(TRAIL_COLOR).into_iter().filter(|(_, y)| (60..540).contains(y));
        trail.map(|(x, _)| x).min().is_some_and(|start| start.abs_diff(3 * x) < 10)
    };
    eventually("the trail", || trail_starts_at(40));
    window.xdotool("mousemove 120 425 mousedown 1");
    window.await_frame();
    // Into the floor.
    window.xdotool("mousemove 420 440");
    eventually("the trail follow", || trail_starts_at(140));
    window.xdotool("mouseup 1 key p");
    let player = window.until(|_| true);
    assert_eq!((player["x"].as_i64(), player["y"].as_i64()), (Some(140), Some(FLOOR)));
    window.xdotool("key F9");
    window.await_log("the player was dragged after tick");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_last_of_hundreds_of_levels_can_be_chosen_and_a_broken_one_says_why_not() {
    let folder = sample_game();
    let write = |name: &str, text| fs::write(folder.path().join(format!("assets/levels/{name}.txt")), text).unwrap();
    // Names this long get a row each.
    write(&"a".repeat(50), "P?");
    (0..200).for_each(|number| write(&format!("room{number}"), "P\n#"));
    write("zenith", "......P\n#######");
    let window = Window::open(folder.path());
    window.click(LEVELS_BUTTON);
    window.click((100, 18));
    window.await_log("cannot start `aaaa");
    window.click(LEVELS_BUTTON);
    // The foot of the scroll bar, and then the last row.
    window.act("mousemove 958 538 mousedown 1");
    window.act("mouseup 1");
    window.click((100, 512));
    window.until(|player| player["x"] == 104);
}
