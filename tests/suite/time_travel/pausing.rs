//! What a paused game shows: edits in the past, trails, encounters, the selection and the view.

use std::time::Duration;

use pixelstep::internals::files::Source;
use pixelstep::internals::physics::{Rect, Slot};
use pixelstep::internals::tools::{Preview, Session};
use pixelstep::internals::window::Framing;
use pixelstep::internals::world::{Name, World};

use crate::support::{LEVEL, Scene, TUNING, take_reports};

const FLAT: &str = "P...................\n####################";

/// Has played the whole of `keys`, as a replay.
pub fn after(scene: &Scene, keys: &str) -> Session {
    let mut scene = scene.clone();
    scene.options.replay = Some(Source::decode("keys.replay", keys.as_bytes()));
    let mut session = scene.session();
    for _ in 0..session.game.as_ref().unwrap().replay.inputs.end() {
        assert!(session.tick());
    }
    session
}

pub fn whole_preview(session: &mut Session) -> &Preview {
    while !session.preview().unwrap().is_complete() {
        session.advance(Duration::ZERO);
    }
    session.preview().unwrap()
}

pub fn shown(session: &Session) -> &World {
    &session.shown().unwrap().world
}

pub fn first(session: &Session, kind: &str) -> Option<Slot> {
    shown(session).of_kind(Name::new(kind)).next()
}

pub fn foot(session: &Session) -> (i32, i32) {
    let shape = shown(session).space.body(shown(session).player().unwrap()).shape;
    (shape.x, shape.y)
}

#[test]
fn a_wall_added_in_the_past_shows_and_steps_follow_the_new_trail_into_it() {
    let scene = Scene::pinned(FLAT);
    let mut session = after(&scene, "100 right");
    let old_end = foot(&session);
    session.seek(10);
    session.reload(scene.clone().file(LEVEL, &FLAT.replacen("P.....", "P....#", 1)).files);
    assert!(shown(&session).space.ground_at(88, 8));

    let trail = whole_preview(&mut session).new.points.clone();
    for point in &trail[1..60] {
        session.step(1);
        assert_eq!(foot(&session), *point);
    }
    assert_eq!(foot(&session), (75, 16));
    session.step(-50);
    assert_eq!(foot(&session), trail[9]);
    assert_eq!(whole_preview(&mut session).old.points.last(), Some(&old_end), "the history is untouched");

    session.step(40);
    let state = shown(&session).complete_state();
    session.set_paused(false);
    assert_eq!((shown(&session).complete_state(), shown(&session).tick), (state, 59));
}

#[test]
fn a_trail_that_outlasts_the_recording_lands_and_is_in_view() {
    let mut scene = Scene::pinned("#");
    scene.options.level = Some("meadow".to_owned());
    let mut session = after(&scene, "100 right\n55 right jump");
    session.seek(70);
    let tuning = scene.files.source(TUNING).unwrap().text;
    session.reload(scene.file(TUNING, &tuning.replace("grav = 0.17", "grav = 0.09")).files);
    let points = whole_preview(&mut session).new.points.clone();
    let (x, y) = points[points.len() - 1];
    assert!(points.len() > 86 && shown(&session).space.ground_at(x, y), "it ends at {x}, {y}");

    for room in [(960, 540), (640, 540), (640, 360)] {
        let mut framing = Framing::new(session.shown().unwrap(), room);
        framing.follow(session.shown().unwrap(), session.preview().unwrap(), room);
        assert!(points.iter().all(|&(x, y)| framing.view().overlaps(Rect::pixel(x, y))), "{room:?}");
    }
}

#[test]
fn a_view_that_was_panned_or_zoomed_stays_where_it_was_put() {
    let mut session = after(&Scene::pinned(FLAT), "30 right");
    session.seek(10);
    whole_preview(&mut session);
    let (moment, preview, room) = (session.shown().unwrap(), session.preview().unwrap(), (960, 540));
    let mut framing = Framing::new(moment, room);
    framing.follow(moment, preview, room);
    let before = framing.view();
    framing.pan((-900, 0));
    framing.follow(moment, preview, room);
    assert_eq!(framing.view().left, before.left + 300);
    framing.zoom(false, (-480, -270));
    framing.follow(moment, preview, room);
    assert_eq!(framing.view(), Rect::sized(before.left + 300, before.top, 480, 270));

    // A row added above the level moves all that is in it.
    session.reload(Scene::pinned(&format!(".\n{FLAT}")).files);
    framing.follow(session.shown().unwrap(), session.preview().unwrap(), room);
    assert_eq!(framing.view().top, before.top + 16);
}

#[test]
fn what_the_player_will_meet_is_shown_where_that_happens() {
    let script = "fn step() { move_x(-1); } fn touch_player(player) { if this.x < 200 { destroy(); } }";
    let level = "e = enemy\nc = coin\n---\nP.c.......e.........\n####################";
    let mut session = after(&Scene::pinned(level).kind("enemy", script), "80 right");
    session.seek(0);
    let [met] = &whole_preview(&mut session).new.encounters.found[..] else { panic!("the coin stays put") };
    assert!(met.other.shape.x < 130 && met.other.shape.rect().grown(4).overlaps(met.player.shape.rect()));
}

#[test]
fn a_shot_is_shown_as_met_just_if_it_comes_within_a_pixel() {
    let shot = "fn create() { this.w = 4; this.h = 4; this.y = find(\"player\").bbox_top - prop(\"gap\", 0); }
        fn step() { move_x(-4); }
        fn touch_player(player) { destroy(); }";
    for (gap, start) in (-6..4).flat_map(|gap| (0..4).map(move |start| (gap, start))) {
        let level = format!("s = shot gap={gap}\n---\n.\n..P.......s\n###########");
        let script = shot.replacen("this.w", &format!("this.x += {start}; this.w"), 1);
        let mut session = after(&Scene::pinned(&level).kind("shot", &script), "40");
        session.seek(0);
        assert_eq!(whole_preview(&mut session).new.encounters.found.is_empty(), gap > 0, "{gap}, from {start}");
    }
}

#[test]
fn a_ride_is_shown_where_it_ends() {
    let lift = r#"fn create() { this.body = "jumpthrough"; this.ghost = true; } fn step() { move_x(1); }"#;
    let level = "L = raft\n---\nP...................\nL...................\n.\n####################";
    let mut session = after(&Scene::pinned(level).kind("raft", lift), "100\n30 left");
    session.seek(0);
    let places: Vec<_> = whole_preview(&mut session).new.encounters.found.iter().map(|met| met.other.shape.x).collect();
    assert!(matches!(places[..], [108..=125]), "{places:?}");
}

#[test]
fn selecting_an_entity_adds_its_trail_to_the_players() {
    let mut session = after(&Scene::pinned("w = walker\n---\nP.......w.\n##########"), "20 right");
    session.seek(0);
    let players = whole_preview(&mut session).new.points.clone();
    session.select(first(&session, "walker"));
    let trail = &whole_preview(&mut session).new;
    assert_eq!((&trail.points, trail.selected_points.last()), (&players, Some(&(126, 16))));
    session.select(None);
    assert_eq!(whole_preview(&mut session).new.selected_points, []);
}

#[test]
fn nothing_is_selected_in_the_next_level() {
    let level = "w = walker\nE = exit to=other\n---\nP.E.....w.\n##########";
    let mut session = Scene::pinned(level).file("assets/levels/other.txt", level).session();
    session.select(first(&session, "walker"));
    session.set_button("right", true);
    while &*shown(&session).level_name == "test" {
        assert_eq!(session.selected(), first(&session, "walker"));
        assert!(session.tick());
    }
    assert_eq!(session.selected(), None);
}

#[test]
fn on_a_levels_first_tick_the_player_has_its_sprite() {
    let mut session = after(&Scene::pinned(FLAT), "5");
    session.seek(0);
    let look = &shown(&session).entity(first(&session, "player").unwrap()).look;
    assert_eq!(look.sprite_name.as_deref(), Some("player_idle"));
    session.set_paused(false);
    assert_eq!(shown(&session).complete_state(), Scene::pinned(FLAT).start().game.world().complete_state());
}

#[test]
fn under_a_replay_the_preview_uses_the_keys_that_are_still_to_come() {
    let mut scene = Scene::pinned(FLAT);
    let end = foot(&after(&scene, "40 right\n20 left"));
    scene.options.replay = Some(Source::decode("keys.replay", b"40 right\n20 left"));
    let mut session = scene.session();
    (0..20).for_each(|_| assert!(session.tick()));
    for tick in [20, 5] {
        session.seek(tick);
        assert_eq!(whole_preview(&mut session).new.points.last(), Some(&end));
    }
}

#[test]
fn quitting_pauses_with_a_notice_and_ends_a_preview() {
    let mut session =
        Scene::bare("P...").kind("player", "fn step() { move_x(1); if tick() == 5 { quit(); } }").session();
    while !session.is_paused() {
        session.advance(Duration::from_millis(100));
    }
    assert_eq!(shown(&session).tick, 5);
    assert!(take_reports(&mut session).contains("quit()"));
    session.seek(0);
    assert_eq!(whole_preview(&mut session).new.points.len(), 5);
}

#[test]
fn stepping_to_the_end_of_a_new_trail_leaves_the_later_history_alone() {
    let scene = Scene::pinned(FLAT);
    let mut session = after(&scene, "20 right\nrestart\n100 right");
    session.seek(10);
    session.reload(scene.clone().file(LEVEL, &format!("{FLAT}#")).files);
    whole_preview(&mut session);
    (0..40).for_each(|_| session.step(1));
    assert!(shown(&session).tick > 10);
    assert_eq!(session.game.as_ref().unwrap().history().1, 120);
}
