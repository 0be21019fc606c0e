//! Other keyboard layouts. Keys are pressed by X11's numbers for their positions.

use crate::driver::{TRAIL_COLOR, Window, eventually, sample_game};

/// The keys that a user of the layout presses for: jump, action, pause, back, forward and faster. 50 is Shift.
const LAYOUTS: [(&str, [&str; 6]); 4] = [
    ("us", ["53", "52", "33", "59", "60", "21"]),
    ("ru", ["53", "52", "33", "59", "60", "21"]),
    ("fr", ["53", "25", "33", "58", "50+59", "21"]),
    ("de", ["53", "29", "33", "59", "60", "35"]),
];

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_sample_and_the_tools_work_on_every_layout() {
    for (layout, [jump, action, pause, back, forward, faster]) in LAYOUTS {
        println!("{layout}");
        let folder = sample_game();
        let arguments = ["--level", "flat", "--trace", "bomb"];
        let window = Window::launch_after(&format!("setxkbmap {layout}"), folder.path(), &arguments).ready();
        // 40 is D, which runs right. It must stay down while jump is let go.
        window.xdotool(&format!("keydown 40 keydown {jump}"));
        window.until(|entity| entity["state"] == "air");
        window.xdotool(&format!("keyup {jump}"));
        assert_eq!(window.until(|entity| entity["state"] == "ground")["xvel"], 2.23);
        window.xdotool("keyup 40");
        window.until(|entity| entity["xvel"] == 0.0);
        window.xdotool(&format!("key {action}"));
        window.until(|entity| entity["kind"] == "bomb");

        for [pause, back, forward] in [[pause, back, forward], ["F6", "F7", "F8"]] {
            window.xdotool(&format!("key {pause}"));
            let tick = window.await_pause().unwrap();
            window.xdotool(&format!("key {back} {back} {back} {forward} {pause}"));
            assert_eq!(window.until(|_| true)["tick"], tick - 1);
            window.xdotool("sleep 0.3");
        }

        // The speed is the only thing on the timeline's row that lights up.
        let is_lit = || window.pixels_of(TRAIL_COLOR).iter().any(|&(x, y)| x > 800 && y > 580);
        assert!(!is_lit());
        window.xdotool(&format!("key {faster}"));
        eventually("another speed", is_lit);
    }
}
