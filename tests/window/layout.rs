//! What fits in the window, and stays in view.

use std::collections::BTreeSet;
use std::fs;

use crate::driver::{PLAYER, TUNING, Window, eventually, sample_game};

const INK: [u8; 3] = [0xff, 0xf4, 0xdc];
const TRACK: [u8; 3] = [0x47, 0x4e, 0x6d];
const DISABLED: [u8; 3] = [0x66, 0x6e, 0x90];

/// The pixels of that colour that are right of `left`, and in those rows.
fn ink_in(window: &Window, color: [u8; 3], left: u32, rows: std::ops::Range<u32>) -> Vec<(u32, u32)> {
    window.pixels_of(color).into_iter().filter(|(x, y)| *x > left && rows.contains(y)).collect()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_larger_window_has_more_sliders() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    window.act("key F3");
    for (width, height, sliders) in [(960, 634, 9), (1280, 800, 12), (1920, 1080, 18)] {
        window.xdotool(&format!("search --name Homeward windowsize {width} {height}"));
        eventually(&format!("{sliders} sliders"), || {
            let rows: BTreeSet<_> = ink_in(&window, TRACK, width - 320, 0..height - 94).iter().map(|it| it.1).collect();
            rows.iter().filter(|&row| !rows.contains(&(row + 1))).count() >= sliders
        });
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_jumps_figures_stay_as_the_sliders_scroll_and_a_disabled_button_keeps_its_label() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    window.act("key F3");
    let (figures, sliders) = (|| ink_in(&window, INK, 640, 54..186), || ink_in(&window, INK, 640, 230..490));
    let before = (figures(), sliders(), window.pixels_of(DISABLED));
    assert!(!before.0.is_empty() && !before.2.is_empty());
    window.act("mousemove 900 400 click --repeat 5 5");
    // Over `undo`.
    window.act("mousemove 676 40");
    eventually("the sliders scroll", || sliders() != before.1);
    assert_eq!((figures(), window.pixels_of(DISABLED)), (before.0, before.2));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_long_notice_is_shown_to_its_end() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    window.edit(TUNING, "grav = 0.17", "grav = 0.1");
    let notice = window.await_log("jump: ");
    // What is left for the second line, at 12 px a letter.
    let rest = notice.split_once("distance 112 → ").unwrap().1;
    let end = 8 + 12 * rest.chars().count() as u32;
    eventually("its last word", || {
        ink_in(&window, INK, 0, 564..582).iter().map(|it| it.0).max().is_some_and(|last| last.abs_diff(end) < 12)
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_large_view_opens_at_full_size_and_shrinks_no_more_than_it_must() {
    let folder = sample_game();
    let player = r##"fn draw_hud() { draw_rect(0, 0, view_width, view_height, "#010203"); }"##;
    fs::write(folder.path().join(PLAYER), player).unwrap();
    let settings = fs::read_to_string(folder.path().join("scripts/game.rhai")).unwrap();
    fs::write(folder.path().join("scripts/game.rhai"), settings.replace("320", "1920").replace("180", "1080")).unwrap();
    let window = Window::open(folder.path());
    eventually("all of it", || window.pixels_of([1, 2, 3]).len() == 1920 * 1080);
    window.xdotool("search --name Homeward windowsize 1920 1080");
    eventually("all that fits", || (1750 * 985..1754 * 987).contains(&window.pixels_of([1, 2, 3]).len()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_sky_goes_on_above_its_picture() {
    const SKY: [u8; 3] = [1, 2, 3];
    let folder = sample_game();
    let sprites = fs::read_dir(folder.path().join("assets/sprites")).unwrap().flatten().map(|entry| entry.path());
    sprites.filter(|path| path.file_stem().unwrap() == "sky").for_each(|path| fs::remove_file(path).unwrap());
    image::RgbImage::from_pixel(32, 20, SKY.into()).save(folder.path().join("assets/sprites/sky.png")).unwrap();
    let window = Window::open(folder.path());
    eventually("sky at the top", || window.pixels_of(SKY).contains(&(480, 0)));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_panel_gains_an_entitys_own_properties_and_the_inspector_what_is_saved() {
    const ACCENT: [u8; 3] = [0xff, 0xd7, 0x5e];
    let folder = sample_game();
    let window = Window::open(folder.path());
    // In rows of pixels, of which a line of text has about fourteen.
    let accented_below = |top| BTreeSet::from_iter(ink_in(&window, ACCENT, 640, top..540).iter().map(|it| it.1)).len();
    window.act("key F3");
    window.edit(
        "assets/levels/flat.txt",
        ".\n.\n.\n.\n.\n.\n.\n.\n.\n",
        "P = player power=2\n---\n.\n.\n.\n.\n.\n.\n.\n.\n.\n",
    );
    window.await_log("reloaded");
    // Its `+`.
    window.click((826, 260));
    window.await_log("saved power = 3");

    window.act("key F3 key F2");
    let before = accented_below(110);
    window.edit(PLAYER, "fn step() {", "fn step() { save(\"best\", 1);");
    eventually("the saves' heading shows", || accented_below(110) > before + 10);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_negative_scale_mirrors_an_odd_width_in_its_own_columns() {
    let folder = sample_game();
    let player = r##"fn create() { this.w = 5; }
        fn draw() { draw_self(#{ color: "#ff0001", dy: -20 }); draw_self(#{ color: "#00ff01", scale_x: -1 }); }"##;
    fs::write(folder.path().join(PLAYER), player).unwrap();
    let window = Window::open(folder.path());
    let columns = |color| window.pixels_of(color).iter().map(|it| it.0).collect::<BTreeSet<_>>();
    eventually("both are drawn", || !columns([0, 255, 1]).is_empty());
    assert_eq!(columns([255, 0, 1]), columns([0, 255, 1]));
}
