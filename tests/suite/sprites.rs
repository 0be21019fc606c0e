//! Pictures, sheets, atlases, Aseprite files and fonts, and what is shown while they are being saved.

mod aseprite;
mod atlases;
mod delivered;
mod fonts;
mod png;

use std::io::Cursor;
use std::rc::Rc;

use pixelstep::internals::assets::{Picture, Sprites};
use pixelstep::internals::files::{Files, extension};
use pixelstep::internals::physics::Rect;
use pixelstep::internals::platform::Folder;

pub fn png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(width, height, color.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The files under `PIXELSTEP_SAMPLES` with one of those extensions, by absolute path.
pub fn samples(extensions: &[&str]) -> Vec<String> {
    let root = std::env::var_os("PIXELSTEP_SAMPLES").expect("PIXELSTEP_SAMPLES should name a folder");
    let folder = Folder::new(root.as_ref());
    let files = folder.scan_folders(&["."]);
    let paths = files.under("").filter(|path| extensions.contains(&extension(path).as_str()));
    let paths: Vec<_> = paths.map(|path| format!("{}/{}", folder.root().display(), &path[2..])).collect();
    assert!(!paths.is_empty(), "no {extensions:?} files in PIXELSTEP_SAMPLES");
    paths
}

fn load(named: &[(&str, &[u8])], previous: &Rc<Sprites>) -> Rc<Sprites> {
    let mut files = Files::default();
    named.iter().for_each(|(name, bytes)| files.insert(&format!("assets/sprites/{name}"), bytes));
    let changed = Vec::from_iter(files.under("").chain(previous.paths()).map(str::to_owned));
    Sprites::load(&files, &changed, &Default::default(), previous)
}

fn assert_drawable(sprites: &Sprites) {
    for name in sprites.names() {
        let sprite = sprites.get(name).unwrap();
        let picture = sprite.picture();
        assert_eq!(picture.rgba.len(), 4 * picture.width as usize * picture.height as usize);
        assert!(!sprite.frames.is_empty());
        assert!(sprite.frames.iter().all(|frame| frame.source.union(picture.whole()) == picture.whole()));
    }
}

#[test]
fn a_picture_is_one_frame_and_a_strip_is_cut_into_its_frames() {
    let picture = png(12, 5, [9; 4]);
    let sprites = load(&[("pot.PNG", &picture), ("foes/run_strip3.png", &picture)], &Rc::default());
    assert_eq!(sprites.names().collect::<Vec<_>>(), ["foes/run", "pot"]);
    assert_eq!(sprites.get("pot").unwrap().frames[0].source, Rect::sized(0, 0, 12, 5));
    let run = &sprites.get("foes/run").unwrap().frames;
    assert_eq!((run.len(), run[2].source, run[2].ticks), (3, Rect::sized(8, 0, 4, 5), 6.0));
}

#[test]
fn an_unchanged_or_half_written_file_keeps_the_last_good_sprite() {
    for (name, bytes) in [("a.png", png(4, 4, [9; 4])), ("a.ase", aseprite::with_tags(&[]))] {
        let good = load(&[(name, &bytes)], &Rc::default());
        let kept = |sprites: Rc<Sprites>| {
            (Rc::ptr_eq(sprites.get("a").unwrap(), good.get("a").unwrap()), sprites.warnings.len())
        };
        assert_eq!(kept(load(&[(name, &bytes)], &good)), (true, 0));
        assert!(load(&[], &good).get("a").is_none());
        // A PNG's pixels are all there some way before its end.
        for length in 0..bytes.len() - 24 {
            assert_eq!(kept(load(&[(name, &bytes[..length])], &good)), (true, 1), "{name} cut to {length}");
        }
    }
}

#[test]
fn a_renamed_strip_is_not_missed() {
    let picture = png(12, 4, [9; 4]);
    let sprites = load(&[("a_strip3.png", &picture)], &load(&[("a_strip2.png", &picture)], &Rc::default()));
    assert_eq!((sprites.get("a").unwrap().frames.len(), &sprites.warnings[..]), (3, &[][..]));
}

#[test]
fn a_file_that_was_never_good_shows_a_placeholder_and_says_why() {
    for (name, bytes, why) in [
        ("a.png", b"GIF89a".to_vec(), "not a PNG"),
        ("a.png", png(8193, 1, [9; 4]), "8,192"),
        ("a_strip5.png", png(12, 4, [9; 4]), "5 frames"),
        ("a_strip0.png", png(12, 4, [9; 4]), "0 frames"),
    ] {
        let sprites = load(&[(name, &bytes)], &Rc::default());
        assert_eq!(*sprites.get("a").unwrap().picture().rgba, *Picture::placeholder().rgba);
        assert!(sprites.warnings[0].message().contains(why), "{}", sprites.warnings[0]);
    }
}

#[test]
#[ignore = "needs PIXELSTEP_SAMPLES"]
fn every_sample_aseprite_file_has_visible_frames() {
    for path in samples(&["ase", "aseprite"]) {
        let sprites = load(&[("a.ase", &std::fs::read(&path).unwrap())], &Rc::default());
        assert_eq!(sprites.warnings, [], "{path}");
        for name in sprites.names() {
            let sprite = sprites.get(name).unwrap();
            let alpha = |x, y| sprite.picture().rgba[(y * sprite.picture().width as i32 + x) as usize * 4 + 3];
            let shows =
                |area: Rect| (area.top..=area.bottom).any(|y| (area.left..=area.right).any(|x| alpha(x, y) > 0));
            assert!(sprite.frames.iter().any(|frame| shows(frame.source)), "{path}: {name}");
        }
    }
}
