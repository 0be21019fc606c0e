//! The window on a dense display, and under a window manager.

use crate::driver::{Window, eventually, sample_game};

fn size_of(window: &Window) -> (u32, u32) {
    let geometry = window.tool("xdotool", "search --onlyvisible --name Homeward getwindowgeometry --shell");
    let geometry = String::from_utf8(geometry).unwrap();
    let side = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).unwrap();
    (side("WIDTH="), side("HEIGHT="))
}

#[test]
#[ignore = "needs Xvfb, xdotool and xrdb"]
fn a_display_of_twice_the_density_gets_twice_the_pixels() {
    let folder = sample_game();
    let (width, height) = size_of(&Window::open(folder.path()));
    let window = Window::launch_after("echo 'Xft.dpi: 192' | xrdb -nocpp -merge", folder.path(), &[]).ready();
    eventually("twice the size", || size_of(&window) == (2 * width, 2 * height));
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mutter"]
fn leaving_full_screen_under_mutter_brings_the_size_back() {
    let folder = sample_game();
    // Mutter ends with its screen.
    let mutter = "{ HOME=$PWD XDG_RUNTIME_DIR=$PWD dbus-run-session mutter --x11 --sm-disable >/dev/null 2>&1 & } \
        && timeout 25 sh -c 'until xdotool get_num_desktops >/dev/null 2>&1; do sleep 0.1; done'";
    let window = Window::launch_after(mutter, folder.path(), &[]).ready();
    window.act("mousemove 960 500");
    let before = size_of(&window);
    for size in [(1920, 1200), before] {
        window.act("key F11");
        eventually(&format!("the size {size:?}"), || size_of(&window) == size);
    }
}
