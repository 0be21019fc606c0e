//! Taking over a replay, and saving a run without losing anything.

use std::fs;

use pixelstep::internals::files::Source;
use pixelstep::internals::platform::Folder;
use pixelstep::internals::tools::{ReplayFile, Session};

use crate::support::{Scene, assert_mentions, holding, pixelstep, take_reports};

const REPLAY: &str = "# Walks.\n10 right\nexpect tick() == 10\n10 right # on\nexpect tick() == 20\n10\nexpect true\n";

fn replaying() -> Session {
    let mut scene = Scene::bare("P......").kind("player", "fn step() { move_x(axis()); }");
    scene.options.replay = Some(Source::decode("x.replay", REPLAY.as_bytes()));
    scene.session()
}

fn run(session: &mut Session, ticks: u32) {
    (0..ticks).for_each(|_| assert!(session.tick()));
}

fn taken_over_after_tick_12() -> Session {
    let mut session = replaying();
    run(&mut session, 25);
    session.seek(12);
    session.set_paused(false);
    session.set_button("left", true);
    run(&mut session, 3);
    session.set_button("left", false);
    run(&mut session, 10);
    session
}

#[test]
fn a_key_takes_over_a_replay_and_the_expectations_before_it_are_kept() {
    let mut session = taken_over_after_tick_12();
    assert_eq!(take_reports(&mut session), "you took over from the replay after tick 12\n");
    let expected = "level test\nseed 0\n# Walks.\n10 right\nexpect tick() == 10\n2 right\n3 left\n10\n";
    assert_eq!(session.recording().unwrap().text, expected);
}

#[test]
fn rewinding_to_before_the_takeover_gives_the_replay_back() {
    let mut session = taken_over_after_tick_12();
    session.seek(5);
    session.set_paused(false);
    run(&mut session, 15);
    assert_eq!(session.shown().unwrap().world.input, holding("right"));
    assert!(session.recording().unwrap().text.ends_with("10 right\nexpect tick() == 20\n"));
}

#[test]
fn recording_over_the_replay_that_is_playing_loses_nothing_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.replay");
    let other_spelling = folder.path().join("./x.replay");
    fs::write(&path, REPLAY).unwrap();
    for ticks in [0, 15, 40] {
        let mut session = replaying();
        run(&mut session, ticks);
        ReplayFile::new(path.clone(), Some(other_spelling.clone())).save(&session.recording().unwrap()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), REPLAY);
    }
    let recording = taken_over_after_tick_12().recording().unwrap();
    assert_mentions(
        &ReplayFile::new(path.clone(), Some(other_spelling.clone())).save(&recording).unwrap(),
        &["x.replay.old1"],
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), recording.text);
    assert_eq!(fs::read_to_string(folder.path().join("x.replay.old1")).unwrap(), REPLAY);
}

#[test]
fn a_recording_made_while_an_error_holds_the_game_reproduces_it() {
    let scene = Scene::bare("P").kind("player", r#"fn step() { if pressed("jump") { throw "ouch"; } }"#);
    let folder = scene.on_disk();
    let mut session = Session::open(Folder::new(folder.path()).scan(), scene.options);
    run(&mut session, 5);
    session.set_button("x", true);
    assert!(!session.tick());
    for name in ["run-1", "run-2"] {
        let report = session.recording().unwrap().save_as_new().unwrap();
        assert_mentions(&report, &["6 ticks", name]);
    }
    let output = pixelstep(folder.path(), &["test"]);
    assert_mentions(&(output.stdout + output.stderr.as_str()), &["0 passed, 2 failed", "ouch"]);
}

#[test]
fn recording_onto_any_replay_keeps_a_copy_of_it() {
    let recording = taken_over_after_tick_12().recording().unwrap();
    for (name, old) in [("x.replay", REPLAY), ("keys.txt", "Level gone # old\r\n5 fly\r\n"), ("y.replay", "5o right")] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, old).unwrap();
        ReplayFile::check(&path).unwrap();
        for (copy, held) in [("old1", old), ("old2", &recording.text)] {
            assert_mentions(
                &ReplayFile::new(path.clone(), None).save(&recording).unwrap(),
                &[&format!("{name}.{copy}")],
            );
            assert_eq!(fs::read_to_string(path.with_added_extension(copy)).unwrap(), held);
        }
    }
}

#[test]
fn recording_onto_a_file_that_is_no_replay_is_refused_and_a_new_file_can_have_any_name() {
    let folder = Scene::sample("#..P..#\n#######").on_disk();
    for path in ["scripts/tuning.rhai", "assets/levels/test.txt", "assets/levels/mill.txt", "assets/levels/cave.png"] {
        let before = fs::read(folder.path().join(path)).unwrap();
        let output = pixelstep(folder.path(), &["--record", path]);
        assert_mentions(&output.stderr, &[path, "it is not a replay"]);
        assert!(output.status != Some(0) && fs::read(folder.path().join(path)).unwrap() == before);
    }
    let path = folder.path().join("new.rhai");
    ReplayFile::check(&path).unwrap();
    assert!(!ReplayFile::new(path.clone(), None).save(&replaying().recording().unwrap()).unwrap().contains(".old"));
}
