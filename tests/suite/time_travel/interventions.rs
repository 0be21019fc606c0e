//! Dragging the player and choosing a level, and what those do to the history and a recording.

use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::{ReplayFile, Session};

use super::pausing::{after, foot, shown, whole_preview};
use crate::support::{LEVEL, Scene, TUNING, assert_mentions, take_reports};

const ROOM: &str = "
    ..............................
    ..........===.................
    ..............................
    P..............#####..........
    ##############################
    ##############################";

fn play_on(session: &mut Session, ticks: u32) {
    session.set_paused(false);
    (0..ticks).for_each(|_| assert!(session.tick()));
}

fn recorded(session: &Session) -> String {
    session.recording().unwrap().text
}

#[track_caller]
fn assert_recording_is_true(scene: &Scene, session: &Session) {
    assert!(!recorded(session).contains('#'), "{}", recorded(session));
    let scene = Scene { options: Options::default(), ..scene.clone() };
    assert_eq!(shown(&after(&scene, &recorded(session))).complete_state(), shown(session).complete_state());
}

#[test]
fn a_dragged_player_is_never_left_in_a_wall_or_outside_the_level() {
    let mut session = after(&Scene::pinned(ROOM), "5");
    for (x, y) in (-40..540).step_by(29).flat_map(|x| (-20..160).step_by(13).map(move |y| (x, y))) {
        session.drag_player((x, y));
        let (world, foot) = (shown(&session), foot(&session));
        assert!(!world.space.wall_at(world.player().unwrap(), 0, 0), "dragged to {x}, {y}");
        assert!((0..480).contains(&foot.0) && foot.1 <= 64, "dragged to {x}, {y}, it is at {foot:?}");
    }
}

#[test]
fn a_player_dragged_to_just_above_the_ground_stands_on_it() {
    let mut session = after(&Scene::pinned(ROOM), "5");
    for (to, expected) in [((100, 60), (100, 64)), ((180, 12), (180, 16)), ((100, 40), (100, 40))] {
        session.drag_player(to);
        assert_eq!((foot(&session), whole_preview(&mut session).new.points[0]), (expected, expected));
    }
}

#[test]
fn a_drag_in_the_past_replays_the_keys_from_there_and_outlasts_edits_and_scrubbing() {
    let scene = Scene::pinned(ROOM);
    let mut session = after(&scene, "10\n40 right");
    let old_end = foot(&session);
    session.seek(10);
    session.drag_player((108, 64));
    let preview = whole_preview(&mut session);
    assert_eq!(preview.old.points.last(), Some(&old_end));
    assert_eq!(preview.new.points.last(), Some(&(old_end.0 + 100, 64)));

    session.reload(scene.clone().file(LEVEL, &ROOM.replace("===", "====")).files);
    for (tick, expected) in [(10, (108, 64)), (3, (8, 64)), (50, old_end), (10, (108, 64))] {
        session.seek(tick);
        assert_eq!(foot(&session), expected, "tick {tick}");
    }
    let trail = whole_preview(&mut session).new.points.clone();
    session.step(20);
    assert_eq!(foot(&session), trail[20]);
    play_on(&mut session, 20);
    assert_eq!(foot(&session), trail[40]);
}

#[test]
fn scrubbing_shows_a_drag_from_its_own_tick_on_and_a_trail_from_before_ends_there() {
    let scene = Scene::pinned(ROOM);
    let mut session = after(&scene, "20");
    session.drag_player((400, 64));
    let tuning = scene.files.source(TUNING).unwrap().text.replace("grav = 0.17", "grav = 0.2");
    session.reload(scene.file(TUNING, &tuning).files);
    play_on(&mut session, 100);
    assert_mentions(&recorded(&session), &["dragged after tick 20, and scripts or levels changed"]);
    for (tick, x) in [(70, 400), (20, 400), (19, 8), (120, 400), (5, 8)] {
        session.seek(tick);
        assert_eq!(foot(&session), (x, 64), "tick {tick}");
    }
    let preview = whole_preview(&mut session);
    assert_eq!((preview.old.points.len(), preview.new.points.len()), (16, 16));
}

#[test]
fn a_recording_says_why_it_cannot_reproduce_the_run_until_that_is_rewound() {
    let scene = Scene::pinned(ROOM).file("assets/levels/other.txt", "..P\n###");
    for (is_drag, reason) in [(true, "player was dragged after tick 20"), (false, "`other` was chosen after tick 20")] {
        for keys in ["20 right", "50 right"] {
            let mut session = after(&scene, keys);
            session.seek(20);
            if is_drag {
                session.drag_player((400, 64));
            } else {
                session.go_to_level("other");
            }
            assert_mentions(&recorded(&session), &["# The ", reason]);
            play_on(&mut session, 10);
            let folder = tempfile::tempdir().unwrap();
            assert_mentions(
                &ReplayFile::new(folder.path().join("x"), None).save(&session.recording().unwrap()).unwrap(),
                &[reason],
            );

            session.seek(19);
            assert!(!recorded(&session).contains(reason));
            play_on(&mut session, 40);
            assert_recording_is_true(&scene, &session);
        }
    }
}

#[test]
fn a_drag_in_the_past_that_is_not_played_from_leaves_no_trace() {
    let scene = Scene::pinned(ROOM);
    let mut session = after(&scene, "50 right");
    session.seek(20);
    session.drag_player((400, 64));
    session.seek(10);
    play_on(&mut session, 30);
    assert_recording_is_true(&scene, &session);
}

#[test]
fn choosing_a_level_keeps_what_is_remembered_and_whether_the_game_is_paused() {
    let player = r#"fn create() { remember("starts", recall("starts", 0) + 1); }"#;
    let mut session = Scene::bare("P").kind("player", player).file("assets/levels/other.txt", "..P").session();
    for (is_paused, name, x) in [(false, "other", 40), (true, "test", 8)] {
        session.set_paused(is_paused);
        session.go_to_level(name);
        assert_eq!((&*shown(&session).level_name, foot(&session).0, session.is_paused()), (name, x, is_paused));
    }
    assert_eq!(shown(&session).memory["starts"].to_json(), 3);
}

#[test]
fn choosing_a_broken_level_says_why_and_changes_nothing() {
    let scene = Scene::pinned(ROOM)
        .kind("dud", r#"fn create() { throw "ouch"; }"#)
        .file("assets/levels/typo.txt", "P?")
        .file("assets/levels/fails.txt", "d = dud\n---\nPd");
    let mut session = after(&scene, "20 right");
    for (name, cause) in [("typo", "unknown character `?`"), ("fails", "ouch")] {
        session.go_to_level(name);
        assert_mentions(&take_reports(&mut session), &[&format!("cannot start `{name}`"), cause]);
        assert_recording_is_true(&scene, &session);
    }
}
