//! The level editor, under a real pointer.

use std::fs;

use crate::driver::{TRAIL_COLOR, Window, eventually, sample_game};

const FLAT: &str = "assets/levels/flat.txt";
/// In the palette of a level with no legend.
const FIRST_KIND: (u32, u32) = (140, 402);

/// With the editor open, the view starts 12 px down and is enlarged twice.
fn at(column: u32, row: u32) -> String {
    format!("mousemove {} {}", 32 * column + 16, 32 * row - 8)
}

fn editing(window: Window) -> Window {
    window.xdotool("key e");
    window.await_pause();
    window
}

fn drag(window: &Window, button: u32, from: &str, to: &str) {
    for step in [format!("{from} mousedown {button}"), to.to_owned(), format!("mouseup {button}")] {
        window.xdotool(&step);
        window.await_frame();
    }
}

/// Those from the player's up, without the dots that keep a row.
fn rows(window: &Window) -> Vec<String> {
    let text = window.read(FLAT);
    let rows = text.lines().rev().skip(2).take(3).map(|row| row.replace('.', " ").trim_end().to_owned());
    rows.collect()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn painting_erasing_placing_a_new_kind_dragging_it_and_undoing_all() {
    let folder = sample_game();
    fs::write(folder.path().join("scripts/entities/acorn.rhai"), "").unwrap();
    let window = editing(Window::open(folder.path()));
    let first = window.read(FLAT);
    drag(&window, 1, &at(5, 9), &at(9, 9));
    assert_eq!(rows(&window), ["  P  #####", "", ""]);
    window.xdotool("keydown shift");
    drag(&window, 1, &at(6, 7), &at(8, 8));
    window.xdotool("keyup shift");
    drag(&window, 3, &at(7, 8), &at(7, 9));
    assert_eq!(rows(&window), ["  P  ## ##", "      # #", "      ###"]);

    let palette = format!("mousemove {} {}", FIRST_KIND.0, FIRST_KIND.1);
    drag(&window, 1, &palette, &palette);
    drag(&window, 1, &at(11, 9), &at(11, 9));
    assert!(window.read(FLAT).starts_with("a = acorn\n---\n"), "{}", &window.read(FLAT)[..40]);
    drag(&window, 1, &at(11, 9), &at(12, 7));
    assert_eq!(rows(&window), ["  P  ## ##", "      # #", "      ###   a"]);

    for _ in 0..5 {
        window.xdotool("key ctrl+z");
        window.await_log("saved the undo");
    }
    assert_eq!(window.read(FLAT), first);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_trail_follows_a_stroke_before_it_is_written_and_an_outside_save_meanwhile_is_kept() {
    let folder = sample_game();
    let window = editing(Window::open(folder.path()));
    let first = window.read(FLAT);
    let trail_end = || {
        window
            .pixels_of(TRAIL_COLOR)
            .into_iter()
            .filter(|(x, y)| *x < 640 && (60..280).contains(y))
            .map(|(x, _)| x)
            .max()
    };
    eventually("a whole jump", || trail_end() > Some(250));
    window.xdotool(&format!("{} mousedown 1", at(6, 9)));
    window.await_frame();
    window.xdotool(&at(6, 4));
    eventually("the trail stop at the wall", || trail_end().is_some_and(|end| end < 32 * 6));
    assert_eq!(window.read(FLAT), first);

    fs::write(folder.path().join(FLAT), format!("; Meanwhile.\n---\n{first}")).unwrap();
    window.xdotool("mouseup 1");
    window.await_log("saved the stroke");
    assert!(window.read(FLAT).starts_with("; Meanwhile.\n"));
    assert_eq!(rows(&window), ["  P   #", "      #", "      #"]);
}
