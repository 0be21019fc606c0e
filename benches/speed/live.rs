//! What a designer waits for: a save, a level's loading, the preview.

use std::fs;
use std::rc::Rc;
use std::time::Duration;

use pixelstep::internals::content::{Content, Overrides};
use pixelstep::internals::files::Files;
use pixelstep::internals::platform::{Folder, new_host};
use pixelstep::internals::script::Host;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::{Event, Game, Preview, Session};
use pixelstep::internals::world::{Input, Name, Random};

use crate::measure::{Amount, Target, median, memory_of, print_memory_of, race, row, seconds, write_files};

const TICKS_A_MINUTE: usize = 3600;

pub fn tick_after_the_next_reload(session: &mut Session) {
    session.events.clear();
    while !session.events.iter().any(|event| matches!(event, Event::Saved(_))) {
        std::thread::sleep(Duration::from_micros(100));
        session.poll();
    }
    assert!(session.tick());
}

pub fn save_rows() {
    let (sample, folder) = (crate::sample::files(), tempfile::tempdir().unwrap());
    write_files(folder.path(), &sample);
    let player = folder.path().join("scripts/entities/player.rhai");
    let (text, temporary) = (fs::read_to_string(&player).unwrap(), player.with_extension("tmp"));
    let mut session = Session::open(Folder::new(folder.path()).scan(), Options::default());
    for (way, target) in [("in place", &player), ("by rename", &temporary)] {
        let save = |version| {
            std::thread::sleep(Duration::from_millis(30));
            seconds(|| {
                fs::write(target, format!("{text}// {way} {version}\n")).unwrap();
                if *target != player {
                    fs::rename(target, &player).unwrap();
                }
                tick_after_the_next_reload(&mut session);
            })
        };
        let time = Amount::Seconds(median((0..41).map(save).collect()));
        row(
            &format!("Save {way} to first tick"),
            time,
            "one 60 Hz frame",
            Amount::Seconds(1.0 / 60.0),
            Target::AtMost(Some(1.0)),
        );
    }
}

/// 200 rows of walls, ramps, one-ways and coins.
pub fn level_files(columns: usize) -> Files {
    let mut random = Random::new(1);
    let pieces = [
        "..........",
        "..........",
        "..........",
        "####......",
        ".//##\\....",
        "....===...",
        "..c.......",
        "##########",
    ];
    let mut row = || {
        (0..columns / 10).map(|_| pieces[(random.decimal() * pieces.len() as f64) as usize]).collect::<String>() + "\n"
    };
    let mut files = Files::default();
    files.insert("assets/levels/big.txt", format!("c = coin\n---\n{}", (0..200).map(|_| row()).collect::<String>()));
    files.insert("scripts/entities/coin.rhai", "fn create() { this.w = 8; }");
    files
}

fn load(host: &Rc<Host>, files: &Files) -> Game {
    let content = Content::load(host, files.clone(), &Overrides::new(), &Content::default()).unwrap();
    Game::start(host.clone(), Rc::new(content), &Options::default()).unwrap()
}

/// Each call saves the level that is being played, with its first coin moved and a wall changed.
fn level_saver(count: usize, script: &str) -> impl FnMut() + use<> {
    let rows = format!("{}\n{}\n", "c.".repeat(100), "#".repeat(200)).repeat(count / 100);
    let version = |first_row: &str| {
        let mut files = Files::default();
        files.insert("assets/levels/big.txt", format!("c = coin\n---\n{first_row}\n{rows}"));
        files.insert("scripts/entities/coin.rhai", script);
        files
    };
    let mut versions = [version("c.#."), version(".c.#")];
    let mut game = load(&new_host(), &versions[0]);
    move || {
        versions.reverse();
        game.reload(versions[0].clone(), &Overrides::new()).unwrap();
    }
}

pub fn level_rows() {
    let (host, large, small) = (new_host(), level_files(1000), level_files(100));
    let [large, small] = race(21, 1, [&mut || drop(load(&host, &large)), &mut || drop(load(&host, &small))]);
    row("Loading 1,000 × 200 tiles", large, "100 × 200", small, Target::AtMost(Some(12.0)));
    for (name, script) in [("entities", "fn create() { this.w = 8; }"), ("survivors", "fn create() { persist(); }")] {
        let [mut many, mut few] = [10_000, 1000].map(|count| level_saver(count, script));
        let [many, few] = race(21, 1, [&mut many, &mut few]);
        row(&format!("A level's save with 10,000 {name}"), many, "1,000", few, Target::AtMost(Some(12.0)));
    }
    row(
        "Memory of 1,000 × 200 tiles",
        memory_of("level", 1000),
        "100 × 200",
        memory_of("level", 100),
        Target::AtMost(Some(12.0)),
    );
}

pub fn level_memory(columns: usize) {
    let (host, files) = (new_host(), level_files(columns));
    print_memory_of(|| load(&host, &files));
}

/// The sample game, with new keys three times a second.
fn play_at_random(ticks: usize) -> Game {
    let (mut game, mut random, mut input) =
        (Game::load(crate::sample::files(), &Options::default()).unwrap(), Random::new(1), Input::default());
    for tick in 0..ticks {
        if tick % 20 == 0 {
            let actions = [("right", 0.6), ("left", 0.3), ("jump", 0.5), ("action", 0.1)];
            input = Input::holding(
                actions.into_iter().filter(|(_, share)| random.decimal() < *share).map(|(action, _)| Name::new(action)),
            );
        }
        game.tick(&input, None).0.unwrap();
    }
    game
}

pub fn timeline_rows() {
    let mut game = play_at_random(400);
    game.seek(100);
    game.reload(crate::sample::files(), &Overrides::from([("grav".to_owned(), "0.2".to_owned())])).unwrap();
    let mut preview = || {
        let mut preview = Preview::new(&game, None);
        preview.advance(&game, Duration::MAX);
        assert!(preview.new.points.len() >= 301 && preview.old.points.len() == 301);
    };
    let [time] = race(11, 1, [&mut preview]);
    row("A 5 s preview, both trails", time, "its budget", Amount::Seconds(0.1), Target::AtMost(Some(1.0)));
    let (hour, early) = (memory_of("timeline", 60 * TICKS_A_MINUTE), memory_of("timeline", 5 * TICKS_A_MINUTE));
    row("The sample game's memory after an hour", hour, "its budget", Amount::Bytes(64e6), Target::AtMost(Some(1.0)));
    row("The sample game's memory after an hour", hour, "after 5 minutes", early, Target::AtMost(None));
}

pub fn timeline_memory(ticks: usize) {
    print_memory_of(|| play_at_random(ticks));
}
