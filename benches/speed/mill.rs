//! A tick of the first release's mill, against that release's own program.

use std::path::Path;
use std::process::Command;

use pixelstep::internals::files::Source;
use pixelstep::internals::platform::Folder;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::Game;

use crate::measure::{Amount, Target, race, row};

pub fn rows() {
    let Some(released) = std::env::var_os("PIXELSTEP_RELEASED") else {
        return eprintln!("no row for the mill: set PIXELSTEP_RELEASED to a release build of fbc04c1");
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/sample");
    let replay = folder.join("tests/replays/mill.replay");
    let options = Options { replay: Some(Source::decode("", &std::fs::read(&replay).unwrap())), ..Options::default() };
    let first = Game::load(Folder::new(&folder).scan(), &options).unwrap();
    let ticks = first.replay.inputs.end();
    let mut ours = || {
        let mut game = Game::start(first.host.clone(), first.content.clone(), &options).unwrap();
        for tick in 1..=ticks {
            game.tick(&first.replay.inputs.at(tick).unwrap().clone(), None).0.unwrap();
        }
    };
    let theirs = |ticks: u64| {
        let mut sim = Command::new(&released);
        sim.arg("sim").arg(&folder).arg("--replay").arg(&replay).args(["--ticks", &ticks.to_string()]);
        assert!(sim.output().unwrap().status.success());
    };
    let [ours, whole, starting] = race(41, ticks as usize, [&mut ours, &mut || theirs(ticks), &mut || theirs(0)]);
    let theirs = Amount::Seconds(whole.value() - starting.value());
    row("A tick of the mill, with its replay's keys", ours, "at fbc04c1", theirs, Target::Faster(Some(1.5)));
}
