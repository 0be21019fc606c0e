//! Saves to a game of 200 kinds and 200 maps.

use std::fs;
use std::path::Path;
use std::time::Duration;

use pixelstep::internals::platform::Folder;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::Session;

use crate::measure::{Amount, Target, median, row, seconds, write_files};

/// From the number of a version to a script's name and text.
type Save<'a> = &'a dyn Fn(usize) -> (String, String);

const COUNT: usize = 200;

/// The first release's sample, with copies of its walker and of its Tiled map.
fn write_game(root: &Path) {
    let sample = Folder::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/sample")).scan();
    let mut files = sample.clone();
    for number in 0..COUNT {
        files.insert(
            &format!("scripts/entities/walker{number}.rhai"),
            sample.bytes("scripts/entities/walker.rhai").unwrap(),
        );
        files.insert(&format!("assets/levels/cave{number}.tmx"), sample.bytes("assets/levels/cave.tmx").unwrap());
    }
    write_files(root, &files);
}

pub fn rows() {
    let folder = tempfile::tempdir().unwrap();
    write_game(folder.path());
    let mut session = Session::open(Folder::new(folder.path()).scan(), Options::default());
    let read = |path: &str| fs::read_to_string(folder.path().join(path)).unwrap();
    let (script, tuning) = (read("scripts/entities/player.rhai"), read("scripts/tuning.rhai"));
    let saves: [(&str, f64, Save); 3] = [
        ("to one script", 1.0, &|version| ("entities/player".to_owned(), format!("{script}// {version}\n"))),
        ("to a constant", 3.0, &|version| {
            ("tuning".to_owned(), tuning.replace("grav = 0.17", &format!("grav = 0.17{version}1")))
        }),
        ("of a new kind", 3.0, &|version| (format!("entities/new{version}"), "fn step() {}".to_owned())),
    ];
    // Files this new are read again on every look, which a designer's old ones are not.
    std::thread::sleep(Duration::from_millis(2500));
    for (what, frames, save) in saves {
        let time = |version| {
            std::thread::sleep(Duration::from_millis(30));
            let (name, text) = save(version);
            seconds(|| {
                fs::write(folder.path().join(format!("scripts/{name}.rhai")), text).unwrap();
                crate::live::tick_after_the_next_reload(&mut session);
            })
        };
        let time = Amount::Seconds(median((0..21).map(time).collect()));
        let work = format!("A save {what}, with 200 kinds and 200 maps");
        row(&work, time, "one 60 Hz frame", Amount::Seconds(1.0 / 60.0), Target::AtMost(Some(frames)));
    }
}
