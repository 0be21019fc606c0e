//! Atlases, against frames that a plain packer has trimmed, turned and packed.

use image::RgbaImage;
use image::imageops::{crop_imm, replace, rotate90};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::support::{Scene, assert_mentions, encode, render, seeded};

const ATLAS: &str = "assets/sprites/hero.json";
const PICTURE: &str = "assets/sprites/hero.png";

/// A frame as it was drawn, and how it is to be packed.
#[derive(Clone, Debug)]
struct Drawn {
    image: RgbaImage,
    /// The left, top, width and height of all that is not clear.
    kept: [u32; 4],
    is_turned: bool,
}

fn drawn() -> impl Strategy<Value = Drawn> {
    ([1..6u32, 1..6], [0..3u32, 0..3, 0..3, 0..3], any::<(u8, bool)>()).prop_map(
        |([w, h], [left, top, right, bottom], (shade, is_turned))| {
            let mut image = RgbaImage::new(left + w + right, top + h + bottom);
            let art = RgbaImage::from_fn(w, h, |x, y| [x as u8, y as u8, shade, 255].into());
            replace(&mut image, &art, left.into(), top.into());
            Drawn { image, kept: [left, top, w, h], is_turned }
        },
    )
}

/// The PNG, and each frame's entry in the JSON.
fn pack(frames: &[Drawn]) -> (Vec<u8>, Vec<Value>) {
    let mut atlas = RgbaImage::from_pixel(20, 20, [255; 4].into());
    let mut entries = Vec::new();
    for (index, Drawn { image, kept: [left, top, w, h], is_turned }) in (0..).zip(frames) {
        let (x, y, trimmed) = (index % 3 * 7, index / 3 * 7, crop_imm(image, *left, *top, *w, *h).to_image());
        replace(&mut atlas, &if *is_turned { rotate90(&trimmed) } else { trimmed }, x, y);
        entries.push(json!({
            "frame": { "x": x, "y": y, "w": w, "h": h },
            "rotated": is_turned,
            "spriteSourceSize": { "x": left, "y": top, "w": w, "h": h },
            "sourceSize": { "w": image.width(), "h": image.height() },
        }));
    }
    let mut bytes = Cursor::new(Vec::new());
    atlas.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    (bytes.into_inner(), entries)
}

fn pixels(sprites: &Sprites, name: &str) -> Vec<RgbaImage> {
    let cut = |frame: &pixelstep::internals::assets::Frame| {
        let (picture, part) = (&frame.picture, frame.source);
        let whole = RgbaImage::from_raw(picture.width, picture.height, picture.rgba.clone()).unwrap();
        crop_imm(&whole, part.left as u32, part.top as u32, part.width() as u32, part.height() as u32).to_image()
    };
    sprites.get(name).unwrap().frames.iter().map(cut).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_frame_comes_back_as_it_was_drawn(
        frames in prop::collection::vec(drawn(), 1..=9),
        form in 0..3,
        encoding in 0..4usize,
    ) {
        let (picture, mut entries) = pack(&frames);
        // They count down, so neither the file's order nor the alphabet's is that of their numbers.
        let name = |index: usize| format!("run_{}", 12 - index);
        let file = |index: usize| name(index) + ".png";
        let hash = Value::from_iter(entries.iter().enumerate().map(|(index, entry)| (file(index), entry.clone())));
        entries.iter_mut().enumerate().for_each(|(index, entry)| entry["filename"] = file(index).into());
        let json = match form {
            0 => json!({ "frames": hash }),
            1 => json!({ "frames": entries }),
            _ => json!({ "textures": [{ "frames": entries }] }),
        };
        let json = encode(&format!("{json:#}").replace('\n', "\r\n"), encoding);
        let sprites = load(&[("hero.png", &picture), ("hero.json", &json)], &Rc::default());

        let mut images: Vec<_> = frames.into_iter().map(|frame| frame.image).collect();
        prop_assert_eq!(&sprites.warnings, &[]);
        prop_assert_eq!(&pixels(&sprites, "hero"), &images);
        for (index, image) in images.iter().enumerate() {
            prop_assert_eq!(pixels(&sprites, &format!("hero/{}", name(index))), std::slice::from_ref(image));
        }
        images.reverse();
        prop_assert_eq!(pixels(&sprites, "hero/run"), images);
    }
}

/// For a picture of 12 × 10 px. The frames are 1, 2, 3 and more pixels wide, and last 50 ms for each.
fn atlas(names: &[&str], tags: Value) -> String {
    let frame =
        |(w, name)| json!({ "filename": name, "frame": { "x": 0, "y": 0, "w": w, "h": 10.0 }, "duration": 50 * w });
    let frames = Vec::from_iter((1..).zip(names).map(frame));
    json!({ "frames": frames, "meta": { "size": { "w": 12, "h": 10 }, "frameTags": tags } }).to_string()
}

fn running() -> String {
    atlas(&["a", "b", "c"], json!([{ "name": "run", "from": 1, "to": 2, "direction": "forward" }]))
}

fn scene(json: &str) -> Scene {
    let mut scene = Scene::bare("P\n#").kind("player", "").file(ATLAS, json);
    scene.files.insert(PICTURE, png(12, 10, [9; 4]));
    scene
}

fn widths(sprites: &Sprites, name: &str) -> Vec<i32> {
    sprites.get(name).unwrap().frames.iter().map(|frame| frame.source.width()).collect()
}

fn sprites_of(scene: &Scene) -> Rc<Sprites> {
    scene.start().game.content.program.sprites.clone()
}

#[test]
fn a_part_is_a_tag_or_else_a_frame_or_else_numbered_frames() {
    let names = ["a.png", "a1.png", "b.png", "b 1.aseprite", "c/0002", "c/0001", "d.002", "d.001"];
    let sprites = sprites_of(&scene(&atlas(&names, json!([{ "name": "a", "from": 2, "to": 3 }]))));
    let parts = ["hero/a", "hero/b", "hero/c", "hero/d"].map(|name| widths(&sprites, name));
    assert_eq!(parts, [vec![3, 4], vec![3], vec![6, 5], vec![8, 7]]);
    assert_eq!(sprites.get("hero/b").unwrap().frames[0].ticks, 9.0);
}

#[test]
fn a_tag_plays_in_its_direction() {
    for (direction, order) in
        [("reverse", &[3, 2, 1][..]), ("pingpong", &[1, 2, 3, 2]), ("pingpong_reverse", &[3, 2, 1, 2])]
    {
        let tags = json!([{ "name": "run", "from": 0, "to": 2, "direction": direction }]);
        assert_eq!(widths(&sprites_of(&scene(&atlas(&["a", "b", "c"], tags))), "hero/run"), order);
    }
}

#[test]
fn a_sheet_a_strips_name_and_an_aseprite_files_tags_win() {
    let sheet = scene(&running()).file("scripts/game.rhai", "const sprite_sheets = #{ hero: #{ w: 6 } };");
    assert_eq!(widths(&sprites_of(&sheet), "hero"), [6, 6]);

    let (picture, json) = (png(12, 10, [9; 4]), running());
    for strip in ["hero_strip2", "hero_strip_2"] {
        let (png_name, json_name) = (format!("{strip}.png"), format!("{strip}.json"));
        let sprites = load(&[(&png_name, &picture), (&json_name, json.as_bytes())], &Rc::default());
        assert_eq!((widths(&sprites, "hero"), &sprites.warnings[..]), (vec![6, 6], &[][..]));
    }

    let source = aseprite::with_tags(&[("run", 0)]);
    let sprites =
        load(&[("hero.ase", &source), ("hero.png", &picture), ("hero.json", json.as_bytes())], &Rc::default());
    assert_eq!((widths(&sprites, "hero").len(), widths(&sprites, "hero/run").len()), (3, 4));
}

#[test]
fn other_json_beside_a_picture_is_left_alone() {
    for json in ["{}", "[1]", "// notes\n{", r#"{ "frames": 4 }"#, r#"{ "frames": [{ "frame": 0, "hit": true }] }"#] {
        let sprites = sprites_of(&scene(json));
        assert_eq!((widths(&sprites, "hero"), &sprites.warnings[..]), (vec![12], &[][..]), "{json}");
        assert_eq!(Vec::from_iter(sprites.paths()), [PICTURE]);
    }
}

#[test]
fn an_atlas_with_no_picture_of_its_name_gets_a_warning() {
    let mut scene = scene(&running());
    scene.files.remove(PICTURE);
    assert_mentions(&render(&sprites_of(&scene).warnings), &[ATLAS, "there is no assets/sprites/hero.png"]);
}

#[test]
fn an_atlas_reloads_and_can_be_added_and_deleted() {
    let mut run = scene("{}").start();
    run.save(ATLAS, &running()).unwrap();
    run.edit(ATLAS, r#""from":1"#, r#""from":0"#).unwrap();
    assert_eq!(widths(&run.game.content.program.sprites, "hero/run"), [1, 2, 3]);
    run.change_files(|files| files.remove(ATLAS)).unwrap();
    assert_eq!((widths(&run.game.content.program.sprites, "hero"), run.game.warnings()), (vec![12], vec![]));
}

#[test]
fn an_atlas_that_is_damaged_or_does_not_fit_says_why_and_keeps_its_last_good_version() {
    let good = running();
    let mistakes = [
        (r#""x":0"#, r#""x":10"#, "a frame `c` that reaches outside the picture's 12 × 10 px"),
        (r#""y":0"#, r#""y":-1"#, "a frame `a` that does not give its place and size in whole pixels"),
        (r#""duration""#, r#""sourceSize":{"w":9000,"h":1},"duration""#, "8,192"),
        (r#""w":12"#, r#""w":24"#, "for a picture of 24 × 10 px, not 12 × 10"),
        (r#""from":1,"to":2"#, r#""from":3,"to":4"#, "`run` from 3 to 4, but only 3 frames"),
        (r#""from":1,"#, "", "`from`"),
        (r#""frames""#, r#""franes""#, "no `frames`"),
        (r#","meta""#, r#""meta""#, "not valid JSON: expected `,` or `}` at line 1"),
    ];
    let edited = mistakes.map(|(from, to, why)| (good.replace(from, to), why));
    let cut_short = (0..good.len()).map(|length| (good[..length].to_owned(), "half-written"));
    let mut run = scene(&good).start();
    for (json, why) in edited.into_iter().chain(cut_short) {
        run.change_files(|files| files.insert(ATLAS, &json)).unwrap();
        assert_mentions(&render(&run.game.warnings()), &[ATLAS, why, "last good"]);
        assert_eq!(widths(&run.game.content.program.sprites, "hero/run"), [2, 3]);
    }
    for (json, why) in [(&good[..99], "not valid JSON"), ("", "half-written")] {
        assert_mentions(&render(&sprites_of(&scene(json)).warnings), &[ATLAS, why, "placeholder"]);
    }
}
