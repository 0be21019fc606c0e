//! A stroke in the level editor, frame by frame but for the drawing, and what the search on its own thread makes of an edit.

use std::time::Duration;

use pixelstep::internals::files::Files;
use pixelstep::internals::physics::Rect;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::search::{BackgroundSearch, SearchStatus};
use pixelstep::internals::tools::{Brush, Desk, Gesture, Request, Session, Wanted};
use pixelstep::internals::world::{Input, Name};

use crate::live::level_files;
use crate::measure::{Amount, Target, median, row, seconds};

const FRAME: f64 = 1.0 / 60.0;

/// Paused, with five seconds of keys ahead for the trail.
fn paused(files: Files, level: &str) -> Desk {
    let mut desk = Desk::new(Session::open(files, Options { level: Some(level.to_owned()), ..Options::default() }));
    let game = desk.session.game.as_mut().unwrap();
    for tick in 0..330 {
        let actions = ["right", "jump"].into_iter().take(1 + tick / 20 % 2);
        game.tick(&Input::holding(actions.map(Name::new)), None).0.unwrap();
    }
    desk.perform(Request::Seek(30));
    desk
}

/// The median time from one more tile of a stroke until `is_done`.
fn stroke(desk: &mut Desk, is_done: impl Fn(&Desk) -> bool) -> Amount {
    let add_a_tile = |length| {
        seconds(|| {
            let tiles = (0..length).map(|column| (10 + column, 0)).collect();
            desk.perform(Request::Edit(Gesture::Paint(Brush::Character('='), tiles)));
            loop {
                desk.update(Wanted::Nothing);
                desk.session.advance(Duration::from_secs_f64(FRAME));
                if is_done(desk) {
                    break;
                }
            }
        })
    };
    Amount::Seconds(median((1..=31).map(add_a_tile).collect()))
}

pub fn rows() {
    let (two_frames, within) = (Amount::Seconds(2.0 * FRAME), Target::AtMost(Some(1.0)));
    let time =
        stroke(&mut paused(crate::sample::files(), "meadow"), |desk| desk.session.preview().unwrap().is_complete());
    row("From a painted tile to its whole trail, in the sample", time, "two frames", two_frames, within);

    let mut files = crate::sample::files();
    let large = level_files(1000).source("assets/levels/big.txt").unwrap().text.replacen("---\n", "---\n.\n.P\n", 1);
    files.insert("assets/levels/big.txt", large);
    let time = stroke(&mut paused(files, "big"), |_| true);
    row("A frame of a stroke in 1,000 × 200 tiles", time, "a 30th of a second", two_frames, Target::AtMost(Some(1.0)));
    label_row();
}

/// F4 is open on the mill's last gap, which gets a tile wider.
fn label_row() {
    let (search, mut files) = (BackgroundSearch::new().unwrap(), crate::sample::files());
    let until_labelled = |files: &Files| {
        let options = Options { level: Some("mill".to_owned()), ..Options::default() };
        search.search(files.clone(), options, Some(Rect::sized(1400, 60, 320, 180)));
        while search.report().findings.tightest.is_empty() {
            assert_ne!(search.report().status, SearchStatus::Playtested, "the gap has no label");
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    until_labelled(&files);
    let mill = files.source("assets/levels/mill.txt").unwrap().text;
    files.insert("assets/levels/mill.txt", mill.replace(" ########\n", "  #######\n"));
    let time = Amount::Seconds(seconds(|| until_labelled(&files)));
    row("From a wider gap to F4's label on it", time, "two seconds", Amount::Seconds(2.0), Target::AtMost(Some(1.0)));
}
