//! From frames and key events to ticks.

use std::time::Duration;

use pixelstep::internals::sim::Pacer;
use pixelstep::internals::tools::{Event, Session};

use crate::support::{Scene, holding};

/// Key events, each at a number of sixths of a second: every frame rate here has a frame's end there.
const KEYS: [(u32, &str, bool); 6] =
    [(0, "right", true), (2, "x", true), (5, "x", false), (5, "right", false), (5, "a", true), (9, "a", false)];

#[test]
fn the_same_keys_at_any_frame_rate_give_the_same_game_in_the_same_time() {
    let scene = Scene::sample("P.......\n########");
    let mut expected = scene.start();
    expected.hold(20, "right").hold(30, "right jump").hold(40, "left").wait(30);
    // How long the frames last, in 1/720 s, and the most ticks that one of them runs.
    for (frames, most_ticks) in [(&[120][..], 10), (&[24], 2), (&[12], 1), (&[5], 1), (&[3], 1), (&[1, 9, 20, 10], 2)] {
        let mut session = scene.session();
        // Or a busy machine could cut a frame of several ticks short.
        session.ticking_time = Duration::MAX;
        let (mut time, mut most_in_a_frame) = (0, 0);
        for &frame in frames.iter().cycle() {
            for (_, key, is_down) in KEYS.into_iter().filter(|(sixths, ..)| sixths * 120 == time) {
                session.set_button(key, is_down);
            }
            let before = session.shown().unwrap().world.tick;
            session.advance(Duration::from_secs(1) * frame / 720);
            most_in_a_frame = most_in_a_frame.max(session.shown().unwrap().world.tick - before);
            time += frame;
            if time == 2 * 720 {
                break;
            }
        }
        assert_eq!(most_in_a_frame, most_ticks, "{frames:?}");
        assert_eq!(
            session.shown().unwrap().world.complete_state(),
            expected.game.world().complete_state(),
            "{frames:?}"
        );
    }
}

#[test]
fn a_slow_frame_is_owed_several_ticks() {
    let mut clock = Pacer::default();
    assert_eq!([30, 20, 10].map(|rate| clock.ticks_for(Duration::from_secs(1) / rate, 1.0)), [2, 3, 6]);
}

#[test]
fn a_paused_game_runs_no_tick_and_forgets_taps() {
    let mut session = counting_presses();
    session.set_paused(true);
    session.set_button("x", true);
    session.set_button("x", false);
    session.advance(Duration::from_millis(100));
    assert_eq!(session.shown().unwrap().world.tick, 0);
    session.set_paused(false);
    assert_eq!(presses_in(5, &mut session), 0);
}

#[test]
fn a_long_stall_is_not_caught_up_with() {
    let mut clock = Pacer::default();
    assert_eq!([5000, 17, 16].map(|ms| clock.ticks_for(Duration::from_millis(ms), 1.0)), [1, 1, 1]);
}

#[test]
fn slow_motion_spreads_the_same_ticks_over_more_frames() {
    let mut clock = Pacer::default();
    assert_eq!((0..60).map(|_| clock.ticks_for(Duration::from_secs(1) / 60, 0.25)).sum::<u32>(), 15);
}

fn counting_presses() -> Session {
    Scene::bare("P").kind("player", r#"fn step() { if pressed("jump") { print("press"); } }"#).session()
}

fn presses_in(ticks: u32, session: &mut Session) -> usize {
    (0..ticks).for_each(|_| assert!(session.tick()));
    session.events.iter().filter(|event| matches!(event, Event::Print(_))).count()
}

#[test]
fn a_tap_within_one_frame_is_exactly_one_press() {
    for ticks_in_that_frame in [0, 3] {
        let mut session = counting_presses();
        session.set_button("x", true);
        session.set_button("x", false);
        presses_in(ticks_in_that_frame, &mut session);
        assert_eq!(presses_in(5, &mut session), 1);
    }
}

#[test]
fn letting_go_and_pressing_again_within_one_frame_is_a_second_press() {
    let mut session = counting_presses();
    session.set_button("x", true);
    assert_eq!(presses_in(2, &mut session), 1);
    session.set_button("x", false);
    session.set_button("x", true);
    assert_eq!(presses_in(5, &mut session), 2);
}

#[test]
fn losing_focus_lets_go_of_every_key() {
    let mut session = counting_presses();
    session.set_button("right", true);
    session.tick();
    assert_eq!(session.game.as_ref().unwrap().world().input, holding("right"));
    session.buttons.release_all();
    session.tick();
    assert_eq!(session.game.as_ref().unwrap().world().input, holding(""));
}

#[test]
fn controls_are_laid_over_the_defaults() {
    let settings = r#"const controls = #{ jump: ["K"], dash: ["Shift", "pad_b"] };"#;
    let mut session = Scene::bare("#").file("scripts/game.rhai", settings).session();
    ["x", "a", "right_shift"].into_iter().for_each(|key| session.set_button(key, true));
    session.tick();
    assert_eq!(session.game.as_ref().unwrap().world().input, holding("dash left"));
}
