//! Art and sound as artists deliver them, and what is said of files that cannot be used.

use pixelstep::internals::files::resolve_path;

use super::*;
use crate::support::{Run, Scene, assert_mentions, pixelstep, render};

const SETTINGS: &str = "scripts/game.rhai";
const HERO: &str = "assets/sprites/hero.png";
const SHEETS: &str = r#"const sprite_sheets = #{
    hero: #{ w: 4, h: 5, tags: #{ idle: 0, run: #{ from: 2, to: 4, fps: 15 } } },
    "items/coin": #{ w: 6, fps: 20 },
};"#;

fn with_files(paths: &[&str]) -> Scene {
    let mut scene = Scene::bare("P\n#").kind("player", "");
    paths.iter().for_each(|path| scene.files.insert(path, png(12, 10, [9; 4])));
    scene
}

fn with_sheets() -> Scene {
    with_files(&[HERO, "assets/sprites/items/coin.png"]).file(SETTINGS, SHEETS)
}

/// Each frame's left, top, height and ticks.
fn frames(run: &Run, name: &str) -> Vec<(i32, i32, i32, f64)> {
    let frames = &run.game.content.program.sprites.get(name).unwrap().frames;
    frames.iter().map(|frame| (frame.source.left, frame.source.top, frame.source.height(), frame.ticks)).collect()
}

fn warnings(scene: &Scene) -> String {
    render(&scene.start().game.warnings())
}

#[test]
fn a_sheet_is_cut_into_cells_and_its_tags_are_sprites() {
    let mut run = with_sheets().start();
    assert_eq!((frames(&run, "hero").len(), frames(&run, "hero/idle")), (6, vec![(0, 0, 5, 6.0)]));
    assert_eq!(frames(&run, "hero/run"), [(8, 0, 5, 4.0), (0, 5, 5, 4.0), (4, 5, 5, 4.0)]);
    assert_eq!(frames(&run, "items/coin"), [(0, 0, 10, 3.0), (6, 0, 10, 3.0)]);
    run.edit(SETTINGS, "to: 4", "to: 2").unwrap();
    assert_eq!((frames(&run, "hero/run").len(), run.game.warnings()), (1, vec![]));
}

#[test]
fn a_sheet_can_have_a_margin_and_spacing_and_what_is_left_over_is_ignored() {
    let cut = |entry: &str| {
        let scene = with_files(&[HERO]).file(SETTINGS, &format!("const sprite_sheets = #{{ hero: #{{ {entry} }} }};"));
        Vec::from_iter(frames(&scene.start(), "hero").into_iter().map(|(left, top, height, _)| (left, top, height)))
    };
    assert_eq!(cut("w: 3, h: 3, margin: 1, spacing: 2"), [(1, 1, 3), (6, 1, 3), (1, 6, 3), (6, 6, 3)]);
    assert_eq!(cut("w: 5, margin: 2"), [(2, 2, 6), (7, 2, 6)]);
    assert_eq!(cut("w: 5, h: 7"), [(0, 0, 7), (5, 0, 7)]);
}

#[test]
fn a_sheet_that_stops_fitting_says_why_and_keeps_its_last_good_version() {
    for (from, to, why) in [
        ("w: 4", "w: 13", "12 × 10 px hold no cells of 13 × 5"),
        ("w: 4", "w: 4, margin: 4294967295, spacing: 4294967295", "hold no cells"),
        ("h: 5", "h: 0", "cells of 4 × 0"),
        ("to: 4", "to: 6", "`hero/run` goes from 2 to 6, but its cells go from 0 to 5"),
        ("to: 4", "to: 1", "goes from 2 to 1"),
        ("fps: 15", "fps: 0", "above 0"),
    ] {
        let mut run = with_sheets().start();
        run.edit(SETTINGS, from, to).unwrap();
        assert_mentions(&render(&run.game.warnings()), &[HERO, why, "last good"]);
        assert_eq!(frames(&run, "hero/run").len(), 3);
    }
}

#[test]
fn a_sheet_with_no_picture_gets_a_warning() {
    let scene = with_sheets().file(SETTINGS, &SHEETS.replace("hero:", "hreo:"));
    assert_mentions(&warnings(&scene), &["did you mean `hero`?"]);
}

#[test]
fn numbered_pictures_are_frames_in_the_order_of_their_numbers() {
    for pattern in ["walk_0#", "walk#", "walk (#)", "walk-#", "walk.000#", "walk/#", "walk/hero-walk-#"] {
        let pictures =
            [10, 2, 9].map(|number| (pattern.replace('#', &number.to_string()) + ".png", png(number, 1, [9; 4])));
        let named = pictures.each_ref().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        let widths =
            |sprites: &Sprites| Vec::from_iter(sprites.get("walk").unwrap().frames.iter().map(|it| it.picture.width));
        let all = load(&named, &Rc::default());
        assert_eq!(widths(&all), [2, 9, 10], "{pattern}");
        assert_eq!(widths(&load(&named[..2], &all)), [2, 10], "a frame can be deleted");
        assert_eq!(widths(&load(&[&named[..], &[("walk.png", &png(5, 1, [9; 4]))]].concat(), &all)), [5]);
    }
}

#[test]
fn a_strip_can_have_its_count_after_an_underscore() {
    let run = with_files(&["assets/sprites/run_strip_6.png"]).start();
    assert_eq!((frames(&run, "run").len(), frames(&run, "run_strip_6").len()), (6, 1));
}

#[test]
fn an_mp3_is_a_sound_unless_another_format_has_its_name() {
    let paths = ["a.MP3", "b.mp3", "b.ogg", "c.mp3", "c.wav"].map(|name| format!("assets/sounds/{name}"));
    let script = r#"fn create() { music("a", #{ loop_from: 1.5 }); }"#;
    let run = with_files(&paths.each_ref().map(String::as_str)).kind("player", script).start();
    assert_eq!(Vec::from_iter(run.game.content.program.sounds.values()), [&paths[0], &paths[2], &paths[4]]);
    assert_eq!(run.game.world().soundtrack.music.loop_from, 1.5);
}

#[test]
fn a_file_that_is_passed_over_is_named_with_what_to_do() {
    for (path, advice) in [
        ("assets/sounds/theme.xm", "Ogg Vorbis, MP3 or WAV"),
        ("assets/sprites/foes/bat.GIF", "as PNG"),
        ("assets/sprites/terrain.png", "three squares"),
        ("assets/fonts/talk.woff2", "TrueType"),
        ("assets/fonts/talk.ttf", r#"const fonts = #{ "talk": #{ file: "talk.ttf", size: 16 } };"#),
        ("assets/levels/world.ldtk", "export of Tiled files"),
    ] {
        let checked = pixelstep(with_files(&[path]).on_disk().path(), &["check"]);
        assert_mentions(&checked.stderr, &[path, advice]);
        assert_mentions(&checked.stdout, &["0 errors, 1 warning"]);
    }
    let bmfont = warnings(&with_files(&["assets/fonts/tiny.fnt", "assets/fonts/tiny.png"]));
    assert_mentions(&bmfont, &["tiny.fnt is not used", "if its letters are in equal cells", "w: …, h: …"]);
    let slanted = with_files(&[]).file("assets/levels/a.tmx", r#"<map orientation="isometric"/>"#);
    assert_mentions(&warnings(&slanted), &["a.tmx", "Orthogonal"]);
    assert_eq!(warnings(&with_files(&["assets/sounds/theme.xm", "assets/sounds/theme.ogg"])), "");
}

#[test]
fn an_accent_matches_whether_it_is_one_character_or_two() {
    for (in_files, in_text) in [("he\u{301}ros", "héros"), ("héros", "he\u{301}ros")] {
        let script = format!(
            r#"fn create() {{ this.sprite = "{in_text}"; play("{in_text}"); spawn("{in_text}", 0, 0); }}
            fn step() {{ if tick() == 1 {{ load_level("{in_text}"); }} }}"#
        );
        let scene = with_files(&[&format!("assets/sprites/{in_files}.png"), &format!("assets/sounds/{in_files}.ogg")])
            .kind("player", &script)
            .kind(in_files, "")
            .file(&format!("assets/levels/{in_files}.txt"), &format!("h = {in_text}\n---\nhh"));
        assert!(scene.files.bytes(&format!("assets/sprites/{in_text}.png")).is_ok());
        assert_eq!(warnings(&scene), "");
        assert_eq!(scene.start().wait(1).count(in_files), 2);
    }
}

#[test]
fn a_path_to_another_machine_keeps_both_its_slashes() {
    for written in ["//nas/art/t.tsx", r"\\nas\art\t.tsx"] {
        assert_eq!(resolve_path("assets/levels/a.tmx", written), "//nas/art/t.tsx");
    }
    assert_eq!(resolve_path("//nas/art/t.tsx", "../t.png"), "//nas/t.png");
}

#[test]
fn a_text_level_can_have_smaller_tiles_and_the_jump_is_told_in_them() {
    let scene = Scene::sample("tile_size = 8 ; px\n---\n.P\n##//");
    let level = Scene::bare("tile_size=8\n---\n.P\n##//").kind("player", "").start().game.world().level.clone();
    assert_eq!(
        (level.terrain.width(), level.terrain.height(), level.placements[0].x, level.placements[0].y),
        (32, 16, 12, 8)
    );
    assert!(level.terrain.at(31, 8).slope && !level.terrain.at(29, 8).any() && level.terrain.at(16, 15).slope);
    let sample_settings = crate::sample::files().source(SETTINGS).unwrap().text;
    let first_level = sample_settings.lines().find(|line| line.starts_with("const first_level")).unwrap();
    let scene = scene.file(SETTINGS, &sample_settings.replace(first_level, r#"const first_level = "test";"#));
    assert_mentions(&pixelstep(scene.on_disk().path(), &["jump"]).stdout, &["height 49 px (6.1 tiles)"]);
    for line in ["tile_size = 0", "tile_size = 8.5", "tile_size 8", "tile_size = 8x8"] {
        let error = Scene::bare(&format!("{line}\n---\n#")).try_start().err().unwrap();
        assert_mentions(&error, &["test.txt:1", "from 1 to 256"]);
    }
}
