//! A game's own fonts, and letters that a font lacks.
//!
//! `blocks.ttf` and `blocks.otf` were made with fontTools. Of their 8 units to the em, 6 are above the baseline. A
//! space is 2 wide. `i` is 2 wide, with a block of 1 × 4, and `Ж` is 7 wide, with one of 5 × 8 from column 1.
//! `weights.ttf` is a variable font. Its `i` is 1 wide at its default weight of 100, and 3 wide at 400.

use pixelstep::internals::script::{Draw, DrawHooks};

use super::*;
use crate::support::{Run, Scene, assert_mentions, render};

const TRUETYPE: &[u8] = include_bytes!("blocks.ttf");
const OPENTYPE: &[u8] = include_bytes!("blocks.otf");
const TALK: &str = "assets/fonts/talk.ttf";
const SETTINGS: &str = "scripts/game.rhai";
const FONTS: &str = r#"const fonts = #{
    talk: #{ file: "talk.ttf", size: 16 },
    score: #{ file: "digits.png", w: 4, h: 5, letters: "0123€" },
    plain: #{ file: "digits.png", w: 2, h: 2 },
};"#;

fn scene(script: &str) -> Scene {
    let mut scene = Scene::bare("P\n#").kind("player", script).file(SETTINGS, FONTS);
    scene.files.insert(TALK, TRUETYPE);
    scene.files.insert("assets/fonts/digits.png", png(12, 10, [255; 4]));
    scene
}

fn talk_width(run: &Run) -> i32 {
    run.game.content.program.fonts.get("talk").unwrap().width("Жi")
}

#[test]
fn an_outline_font_is_drawn_with_hard_edges_on_its_baseline() {
    for bytes in [TRUETYPE, OPENTYPE] {
        let mut run = scene("").start();
        run.change_files(|files| files.insert(TALK, bytes)).unwrap();
        let font = run.game.content.program.fonts.get("talk").unwrap();
        assert_eq!((font.line_height, font.width("Ж i\ni")), (16, 22));
        for (letter, area) in [('i', Rect::sized(0, 4, 2, 8)), ('Ж', Rect::sized(2, 0, 10, 16))] {
            let glyph = font.glyph(letter);
            let (picture, source) = glyph.art.unwrap();
            assert_eq!(source.offset(glyph.offset.0, glyph.offset.1), area);
            assert!(picture.rgba.iter().all(|&channel| channel == 255));
        }
        run.edit(SETTINGS, "size: 16", "size: 13").unwrap();
        let (picture, _) = run.game.content.program.fonts.get("talk").unwrap().glyph('Ж').art.unwrap();
        assert!(picture.rgba.iter().all(|channel| [0, 255].contains(channel)));
    }
}

#[test]
fn a_grid_has_its_letters_in_reading_order() {
    let program = scene("").start().game.content.program.clone();
    let cell = |font, letter| program.fonts.get(font).unwrap().glyph(letter).art.unwrap().1;
    assert_eq!([cell("score", '€'), cell("plain", '\'')], [Rect::sized(4, 5, 4, 5), Rect::sized(2, 2, 2, 2)]);
}

#[test]
fn a_pixel_font_is_advised_at_its_own_size_and_warned_of_at_an_uneven_one() {
    let warnings = |settings: &str| render(&scene("").file(SETTINGS, settings).start().game.warnings());
    assert_mentions(&warnings(""), &[r#"file: "talk.ttf", size: 8 }"#]);
    assert_mentions(&warnings(&FONTS.replace("16", "12")), &[TALK, "distorted at 12", "`size: 8`"]);
    assert_eq!(warnings(&FONTS.replace("16", "24")), "");
}

/// The alpha of each pixel of a letter's picture.
fn ink(scene: &Scene, font: &str, letter: char) -> Vec<u8> {
    let (picture, _) = scene.start().game.content.program.fonts.get(font).unwrap().glyph(letter).art.unwrap();
    picture.rgba.iter().skip(3).step_by(4).copied().collect()
}

#[test]
fn a_stroke_much_thinner_than_a_pixel_is_drawn() {
    assert_eq!(ink(&scene("").file(SETTINGS, &FONTS.replace("16", "2")), "talk", 'i'), [255]);
}

#[test]
fn a_variable_font_is_drawn_at_its_regular_weight() {
    let mut scene = scene("").file(SETTINGS, &FONTS.replace("16", "8"));
    scene.files.insert(TALK, include_bytes!("weights.ttf"));
    assert_eq!(ink(&scene, "talk", 'i'), [255; 3 * 4]);
}

#[test]
fn a_grid_with_no_clear_pixel_loses_its_paper() {
    for (paper, alpha) in [([0, 0, 0, 255], 0), ([255, 0, 255, 255], 0), ([0, 0, 0, 128], 128)] {
        let grid = image::RgbaImage::from_fn(12, 10, |x, _| if x == 1 { [255; 4] } else { paper }.into());
        let (mut scene, mut bytes) = (scene(""), Cursor::new(Vec::new()));
        grid.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        scene.files.insert("assets/fonts/digits.png", bytes.into_inner());
        assert_eq!(ink(&scene, "score", '0')[..3], [alpha, 255, alpha]);
    }
}

#[test]
fn a_font_with_no_arrows_borrows_the_built_in_ones() {
    let run = scene(r##"fn draw() { draw_text("←", 0, 0, "#ffffff", #{ font: "talk" }); }"##).start();
    let arrow = run.game.content.program.fonts.get("talk").unwrap().glyph('←');
    let built_in = pixelstep::internals::assets::font::Font::built_in().glyph('←');
    assert_eq!((arrow.art.unwrap().1, arrow.offset, run.game.warnings()), (built_in.art.unwrap().1, (0, 3), vec![]));
}

#[test]
fn a_font_in_another_format_gets_one_warning() {
    for file in ["talk.ttc", "talk.woff2", "talk.fnt"] {
        let mut scene = scene("").file(SETTINGS, &FONTS.replace("talk.ttf", file));
        scene.files.remove(TALK);
        let warnings = scene.file(&format!("assets/fonts/{file}"), "data").start().game.warnings();
        assert_eq!(warnings.len(), 1);
        assert_mentions(&render(&warnings), &[file, "file is not read", "TrueType"]);
    }
}

#[test]
fn text_is_measured_wrapped_and_aligned_in_its_font() {
    let script = r##"const wide = text_width("0 €", #{ font: "score", scale: 2 });
        fn create() { this.widths = [wide, text_width("ab", 3), text_width("ab", #{})]; }
        fn draw() { draw_text("ii ii Ж", 100, 0, "#ffffff", #{ font: "talk", width: 24, align: "right" }); }"##;
    let mut run = scene(script).start();
    assert_eq!((run.get("player", "widths"), run.game.warnings()), (vec![24, 36, 12].into(), vec![]));
    let (game, view) = (&mut run.game, Rect::sized(0, 0, 320, 180));
    let drawing = DrawHooks::default().draw(&game.host, &mut game.now.world, &game.content.program, view);
    let line = |draw: &Draw| if let Draw::Text { text, at, .. } = draw { Some((text.to_string(), *at)) } else { None };
    let lines: Vec<_> = drawing.over_tiles.iter().filter_map(line).collect();
    assert_eq!(lines, [("ii ii".to_owned(), (80, 0)), ("Ж".to_owned(), (86, 16))]);
}

#[test]
fn a_font_that_is_cut_short_or_wrongly_set_says_why_and_keeps_its_last_good_version() {
    let mut run = scene("").start();
    for length in [0, 11, 200, TRUETYPE.len() / 2, TRUETYPE.len() - 8] {
        run.change_files(|files| files.insert(TALK, &TRUETYPE[..length])).unwrap();
        assert_mentions(&render(&run.game.warnings()), &[TALK, "damaged", "last good"]);
        assert_eq!(talk_width(&run), 18);
    }
    for (from, to, why) in [
        ("size: 16", "size: 0", "from 1 to 256"),
        ("0123€", "0123456", "6 cells for 7 letters"),
        ("w: 4", "w: 5", "12 × 10 px do not divide into cells of 5 × 5"),
        ("w: 4, ", "", "`w` and `h`"),
    ] {
        let mut run = scene("").start();
        run.edit(SETTINGS, from, to).unwrap();
        assert_mentions(&render(&run.game.warnings()), &[why, "last good"]);
        assert_eq!(talk_width(&run), 18);
    }
}

#[test]
fn no_damaged_byte_stops_the_load_or_the_drawing() {
    let settings = scene("").start().game.content.settings.fonts.clone();
    for good in [TRUETYPE, OPENTYPE] {
        for (at, byte) in (0..good.len()).flat_map(|at| [0, 1, 127, 128, 255].map(|byte| (at, byte))) {
            let mut files = Files::default();
            files.insert(TALK, [&good[..at], &[byte], &good[at + 1..]].concat());
            let font = pixelstep::internals::assets::font::Fonts::load(&files, &settings, &Default::default())
                .get("talk")
                .unwrap();
            for (picture, _) in "Жi ?".chars().filter_map(|letter| font.glyph(letter).art) {
                assert_eq!(picture.rgba.len() as u32, 4 * picture.width * picture.height);
            }
            assert!(font.line_height > 0);
        }
    }
}

#[test]
fn written_text_that_its_font_lacks_gets_a_warning_at_load() {
    let warnings = |code: &str| {
        let script =
            format!("fn draw() {{ if false {{ draw_text(1, 0, 0, \"#ffffff\"); }} }}\nfn on_ask() {{ {code} }}");
        render(&scene(&script).start().game.warnings())
    };
    for (code, letter) in [
        (r#"["Graj", "Wyjdź"]"#, "`ź`"),
        (r#"`It’s ${1}`"#, "`’`"),
        (r##"draw_text("Ж", 0, 0, "#ffffff")"##, "`Ж`"),
        (r##"draw_text("12a", 0, 0, "#ffffff", #{ font: "score" })"##, "`a`"),
    ] {
        assert_mentions(&warnings(code), &[letter, "shows as a box", "player.rhai:2"]);
    }
    assert_eq!(warnings(r#"print("ź"); remember("ź", 1); ["Ж", "€", "é"]"#), "");
    let misspelt = scene(r#"fn on_ask() { text_width("a", #{ font: "tlak" }) }"#);
    assert_mentions(&misspelt.try_start().err().unwrap(), &["no font `tlak`", "`talk`?"]);
}
