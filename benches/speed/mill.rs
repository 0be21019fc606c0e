//! A tick of the first release's mill, against that release's own program.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use crate::measure::{Amount, Target, race, row};

/// The length of its replay.
const TICKS: usize = 1424;

pub fn rows() {
    let Some(released) = std::env::var_os("PIXELSTEP_RELEASED") else {
        return eprintln!("no row for the mill: set PIXELSTEP_RELEASED to a release build of fbc04c1");
    };
    let ours = OsStr::new(env!("CARGO_BIN_EXE_pixelstep"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/sample");
    let sim = |program: &OsStr, ticks: usize| {
        let mut sim = Command::new(program);
        sim.current_dir(&folder).args(["sim", "--replay", "tests/replays/mill.replay", "--ticks", &ticks.to_string()]);
        assert!(sim.output().unwrap().status.success());
    };
    let [our_run, our_start, their_run, their_start] = race(
        61,
        TICKS,
        [&mut || sim(ours, TICKS), &mut || sim(ours, 0), &mut || sim(&released, TICKS), &mut || sim(&released, 0)],
    );
    let ours = Amount::Seconds(our_run.value() - our_start.value());
    let theirs = Amount::Seconds(their_run.value() - their_start.value());
    row("A tick of the mill, with its replay's keys", ours, "at fbc04c1", theirs, Target::Faster(Some(1.5)));
}
