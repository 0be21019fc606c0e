//! Pictures, strips and Aseprite files, and what is shown while they are being saved.

use std::io::Cursor;
use std::rc::Rc;

use pixelstep::internals::assets::{Picture, Sprites};
use pixelstep::internals::files::{Files, Folder, extension};
use pixelstep::internals::physics::Rect;

pub fn png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(width, height, color.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The files under `PIXELSTEP_SAMPLES` with one of those extensions, by absolute path.
pub fn samples(extensions: &[&str]) -> Vec<String> {
    let root = std::env::var_os("PIXELSTEP_SAMPLES").expect("PIXELSTEP_SAMPLES should name a folder");
    let folder = Folder::new(root.as_ref());
    let files = folder.scan_folders(&["."]).0;
    let paths = files.under("").filter(|path| extensions.contains(&extension(path).as_str()));
    let paths: Vec<_> = paths.map(|path| format!("{}/{}", folder.root().display(), &path[2..])).collect();
    assert!(!paths.is_empty(), "no {extensions:?} files in PIXELSTEP_SAMPLES");
    paths
}

/// A 1 × 1 sprite of four frames, where frame n lasts 100 × (n + 1) ms and its red is n. A white
/// layer in a hidden group lies over it. Each tag covers all the frames.
fn aseprite(tags: &[(&str, u8)]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let sized = |body: Vec<u8>| [(body.len() as u32 + 4).to_le_bytes().to_vec(), body].concat();
    let layer = |flags, group, depth| sized(words(&[0x2004, flags, group, depth, 0, 0, 0, 255, 0, 0]));
    let cel = |layer, pixel: [u8; 4]| {
        sized([words(&[0x2005, layer, 0, 0]), vec![255], vec![0; 9], words(&[1, 1]), pixel.to_vec()].concat())
    };
    let mut tag_chunk = words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]);
    for &(name, direction) in tags {
        tag_chunk
            .extend([words(&[0, 3]), vec![direction], vec![0; 12], words(&[name.len() as u16]), name.into()].concat());
    }
    let mut file = words(&[0xa5e0, 4, 1, 1, 32, 1]);
    file.resize(124, 0);
    for frame in 0..4 {
        let mut chunks = vec![cel(0, [frame as u8, 0, 0, 255]), cel(2, [255; 4])];
        if frame == 0 {
            chunks.splice(..0, [layer(1, 0, 0), layer(0, 1, 0), layer(1, 0, 1), sized(tag_chunk.clone())]);
        }
        let count = chunks.len() as u16;
        file.extend(sized([words(&[0xf1fa, count, 100 * (frame + 1), 0, count, 0]), chunks.concat()].concat()));
    }
    sized(file)
}

fn load(named: &[(&str, &[u8])], previous: &Sprites) -> Sprites {
    let mut files = Files::default();
    named.iter().for_each(|(name, bytes)| files.insert(&format!("assets/sprites/{name}"), bytes));
    Sprites::load(&files, previous)
}

#[test]
fn a_picture_is_one_frame_and_a_strip_is_cut_into_its_frames() {
    let picture = png(12, 5, [9; 4]);
    let sprites = load(&[("pot.PNG", &picture), ("foes/run_strip3.png", &picture)], &Sprites::default());
    assert_eq!(sprites.names().collect::<Vec<_>>(), ["foes/run", "pot"]);
    assert_eq!(sprites.get("pot").unwrap().frames[0].source, Rect::sized(0, 0, 12, 5));
    let run = &sprites.get("foes/run").unwrap().frames;
    assert_eq!((run.len(), run[2].source, run[2].ticks), (3, Rect::sized(8, 0, 4, 5), 6.0));
}

#[test]
fn aseprite_tags_play_in_their_direction_without_hidden_groups() {
    let file = aseprite(&[("on", 0), ("back", 1), ("swing", 2), ("sway", 3)]);
    let sprites = load(&[("hero.aseprite", &file)], &Sprites::default());
    assert_eq!(sprites.warnings(), []);
    let reds = |name| {
        let sprite = sprites.get(name).unwrap();
        sprite.frames.iter().map(|frame| sprite.picture().rgba[frame.source.left as usize * 4]).collect::<Vec<_>>()
    };
    assert_eq!([reds("hero"), reds("hero/on"), reds("hero/back")], [[0, 1, 2, 3], [0, 1, 2, 3], [3, 2, 1, 0]]);
    assert_eq!([reds("hero/swing"), reds("hero/sway")], [[0, 1, 2, 3, 2, 1], [3, 2, 1, 0, 1, 2]]);
    assert_eq!(sprites.get("hero").unwrap().frames[1].ticks, 12.0);
}

#[test]
fn an_unchanged_half_written_or_missing_file_keeps_the_last_good_sprite() {
    for (name, bytes) in [("a.png", png(4, 4, [9; 4])), ("a.ase", aseprite(&[]))] {
        let good = load(&[(name, &bytes)], &Sprites::default());
        let kept = |sprites: Sprites| {
            (Rc::ptr_eq(sprites.get("a").unwrap(), good.get("a").unwrap()), sprites.warnings().len())
        };
        assert_eq!(kept(load(&[(name, &bytes)], &good)), (true, 0));
        assert_eq!(kept(load(&[], &load(&[], &good))), (true, 1));
        // A PNG's pixels are all there some way before its end.
        for length in 0..bytes.len() - 24 {
            assert_eq!(kept(load(&[(name, &bytes[..length])], &good)), (true, 1), "{name} cut to {length}");
        }
    }
}

#[test]
fn a_renamed_strip_is_not_missed() {
    let picture = png(12, 4, [9; 4]);
    let sprites = load(&[("a_strip3.png", &picture)], &load(&[("a_strip2.png", &picture)], &Sprites::default()));
    assert_eq!((sprites.get("a").unwrap().frames.len(), sprites.warnings()), (3, &[][..]));
}

#[test]
fn a_file_that_was_never_good_shows_a_placeholder_and_says_why() {
    for (name, bytes, why) in [
        ("a.png", b"GIF89a".to_vec(), "not a PNG"),
        ("a.png", png(8193, 1, [9; 4]), "8,192"),
        ("a_strip5.png", png(12, 4, [9; 4]), "5 frames"),
        ("a_strip0.png", png(12, 4, [9; 4]), "0 frames"),
    ] {
        let sprites = load(&[(name, &bytes)], &Sprites::default());
        assert_eq!(*sprites.get("a").unwrap().picture(), Picture::placeholder());
        assert!(sprites.warnings()[0].message().contains(why), "{}", sprites.warnings()[0]);
    }
}

#[test]
fn no_damaged_byte_of_an_aseprite_file_stops_the_load() {
    let good = aseprite(&[("swing", 2)]);
    for (at, byte) in (0..good.len()).flat_map(|at| [(at, 0), (at, 3), (at, 255)]) {
        let mut bytes = good.clone();
        bytes[at] = byte;
        assert!(!load(&[("a.ase", &bytes)], &Sprites::default()).get("a").unwrap().frames.is_empty());
    }
}

#[test]
#[ignore = "needs PIXELSTEP_SAMPLES"]
fn every_sample_aseprite_file_has_visible_frames() {
    for path in samples(&["ase", "aseprite"]) {
        let sprites = load(&[("a.ase", &std::fs::read(&path).unwrap())], &Sprites::default());
        assert_eq!(sprites.warnings(), [], "{path}");
        for name in sprites.names() {
            let sprite = sprites.get(name).unwrap();
            let alpha = |x, y| sprite.picture().rgba[(y * sprite.picture().width as i32 + x) as usize * 4 + 3];
            let shows =
                |area: Rect| (area.top..=area.bottom).any(|y| (area.left..=area.right).any(|x| alpha(x, y) > 0));
            assert!(sprite.frames.iter().any(|frame| shows(frame.source)), "{path}: {name}");
        }
    }
}
