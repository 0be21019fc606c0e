//! From frames and key events to ticks.

use std::time::Duration;

use pixelstep::internals::sim::Pacer;
use pixelstep::internals::tools::{Event, Session};
use pixelstep::internals::world::Name;

use crate::support::{Scene, holding};

fn session(scene: Scene) -> Session {
    let mut session = Session::open(scene.files, scene.options);
    assert_eq!(session.load_errors, []);
    session.traced = vec![Name::new("player")];
    session
}

#[test]
fn any_frame_rate_gives_the_same_states_in_the_same_time() {
    let mut scene = Scene::sample("P.......\n########");
    scene.options.replay = Some(pixelstep::internals::files::Source::decode("", b"20 right\n30 right jump\n70 left"));
    let traces = [&[1.0 / 30.0][..], &[1.0 / 60.0], &[1.0 / 144.0], &[0.002, 0.014]].map(|frames| {
        let (mut session, mut clock, mut time) = (session(scene.clone()), Pacer::default(), 0.0);
        for &frame in frames.iter().cycle() {
            (0..clock.ticks_for(Duration::from_secs_f64(frame), 1.0)).for_each(|_| assert!(session.tick()));
            time += frame;
            if time > 1.999 {
                break;
            }
        }
        session.events.retain(|event| matches!(event, Event::Trace(_)));
        session.events
    });
    assert_eq!(traces[0].len(), 120);
    assert!(traces.iter().all(|trace| *trace == traces[0]));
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
    session(Scene::bare("P").kind("player", r#"fn step() { if pressed("jump") { print("press"); } }"#))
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
    let mut session = session(Scene::bare("#").file("scripts/game.rhai", settings));
    ["x", "a", "right_shift"].into_iter().for_each(|key| session.set_button(key, true));
    session.tick();
    assert_eq!(session.game.as_ref().unwrap().world().input, holding("dash left"));
}
