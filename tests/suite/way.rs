//! The search as the window uses it.

use std::time::{Duration, Instant};

use pixelstep::internals::files::Source;
use pixelstep::internals::physics::Rect;
use pixelstep::internals::sim::Moment;
use pixelstep::internals::tools::search::{NextJump, SearchStatus};
use pixelstep::internals::tools::{LiveSearch, Session, Wanted};

use crate::support::{Scene, assert_mentions, holding, take_reports};

const PLAYER: &str = "fn step() { if recall(\"can_walk\", true) { move_x(axis() * speed); } }";

fn corridor(speed: i32) -> Scene {
    Scene::bare("P = player\nE = exit\n---\n#P.....E#\n#########")
        .file("assets/levels/next.txt", "#")
        .file("scripts/tuning.rhai", &format!("const speed = {speed};"))
        .kind("player", PLAYER)
        .kind("exit", "fn touch_player(player) { load_level(\"next\"); }")
}

fn verdict(watch: &mut LiveSearch, session: &mut Session) -> SearchStatus {
    let started = Instant::now();
    loop {
        watch.update(session, Wanted::AWay);
        if !matches!(watch.report.status, SearchStatus::Sought | SearchStatus::InDoubt) {
            return watch.report.status;
        }
        assert!(started.elapsed() < Duration::from_secs(300), "the search never ended");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_change_that_loses_the_way_says_so_and_so_does_one_that_brings_it_back() {
    let (mut session, mut watch) = (corridor(2).session(), LiveSearch::default());
    assert_eq!(verdict(&mut watch, &mut session), SearchStatus::Found);
    assert_eq!(take_reports(&mut session), "");

    session.reload(corridor(0).files);
    assert_eq!(verdict(&mut watch, &mut session), SearchStatus::Lost);
    assert_mentions(&take_reports(&mut session), &["this change loses the way through `test`", "(24, 16)"]);

    session.reload(corridor(1).files);
    assert_eq!(verdict(&mut watch, &mut session), SearchStatus::Found);
    assert_mentions(&take_reports(&mut session), &["a way through `test` is found again"]);
}

#[test]
fn the_search_starts_with_what_the_game_remembered_on_arrival() {
    let mut scene = corridor(2);
    scene.options.remembered.push(("can_walk".to_owned(), "false".to_owned()));
    assert_eq!(verdict(&mut LiveSearch::default(), &mut scene.session()), SearchStatus::NotFound);
}

#[test]
fn a_playtest_says_when_the_player_is_in_a_trap_and_goes_on_to_the_other_levels() {
    let level = "E = exit to=ending\n---\n.\n.\n P    E\n###  ##\n###  ##\n###  ##\n###  ##\n###  ##\n#######";
    let goals = "const solve_goals = #{ ending: (), mill: (), cave: () };";
    let scene = Scene::pinned(level).file("scripts/game.rhai", goals);
    let scene = scene.file("assets/levels/meadow.txt", "E = exit to=ending\n---\nP E\n###");
    let (mut session, mut watch, started) = (scene.session(), LiveSearch::default(), Instant::now());
    while watch.report.others.is_empty() {
        watch.update(&mut session, Wanted::APlaytest(Rect::sized(0, 0, 320, 180)));
        assert!(started.elapsed() < Duration::from_secs(300), "the search never ended");
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(watch.report.others, [("meadow".to_owned(), "nothing tight, no trap".to_owned(), true)]);
    assert_mentions(&watch.summary(), &["there is a way through `test`", "1 trap"]);
    for _ in 0..120 {
        session.game.as_mut().unwrap().tick(&holding("right"), None).0.unwrap();
    }
    watch.update(&mut session, Wanted::APlaytest(Rect::sized(0, 0, 320, 180)));
    assert_mentions(&watch.summary(), &["you are in a trap"]);
}

#[test]
fn the_next_jump_on_a_trail_has_the_window_of_its_gap_wherever_the_trail_takes_off() {
    let level = "---\n.\n.\n.\n.\n P\n############      ##########";
    for (grav, takeoff, window) in [("0.17", 50, 17), ("0.17", 78, 17), ("0.14", 78, 27), ("0.4", 78, 0)] {
        let game = Scene::pinned(level).set("grav", grav).start().game;
        let inputs = [vec![holding("right"); takeoff], vec![holding("right jump"); 90]].concat();
        let start = Moment { world: game.world().clone(), content: game.content.clone() };
        let mut jump = NextJump::on_trail(&game.host, &start, &inputs).unwrap();
        while jump.window.is_none() {
            jump.advance(&game.host, Duration::from_millis(1));
        }
        assert!(jump.window.unwrap().abs_diff(window) <= 2, "{grav}, {takeoff}: {:?}", jump.window);
    }
}

#[test]
fn nothing_is_searched_until_it_is_wanted() {
    let (mut session, mut watch) = (corridor(2).session(), LiveSearch::default());
    watch.update(&mut session, Wanted::Nothing);
    assert_eq!(watch.report.status, SearchStatus::Unknown);
}

#[test]
fn the_window_plays_a_reach_and_records_what_the_run_began_with() {
    let mut scene = corridor(2);
    let text = "remember coins 3\nreach level_name() == \"next\"\n".to_owned();
    scene.options.replay = Some(Source { path: "a.replay".to_owned(), text });
    scene.options.remembered.push(("can_walk".to_owned(), "true".to_owned()));
    let mut session = scene.session();
    for _ in 0..100 {
        session.tick();
    }
    assert_eq!(session.shown().unwrap().world.level_name.to_string(), "next");
    let recording = session.recording().unwrap().text;
    assert_mentions(&recording, &["remember can_walk true\nremember coins 3\n", " right\n", "expect level_name()"]);
    assert_eq!(recording.matches("remember").count(), 2);
}
