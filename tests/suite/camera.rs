//! What is in view.

use serde_json::json;

use crate::support::{Run, Scene};

/// A level of 1,600 × 800 px, with the player's foot at (808, 416) and an `e` at (1208, 416).
fn running(step: &str) -> Run {
    let (sky, middle) = (".\n".repeat(25), format!("{0}P{1}e\n", ".".repeat(50), ".".repeat(24)));
    let level = format!("e = e\n---\n{sky}{middle}{}{}", ".\n".repeat(23), "#".repeat(100));
    Scene::bare(&level).kind("player", &format!("fn step() {{ {step} }}")).kind("e", "").start()
}

fn corner(run: &Run) -> (i32, i32) {
    let view = run.game.world().view((320, 180));
    (view.left, view.top)
}

#[test]
fn the_camera_follows_the_player_once_it_leaves_the_middle() {
    let mut run = running("this.x += 4;");
    assert_eq!((corner(&run), corner(run.wait(3)), corner(run.wait(2))), ((648, 318), (648, 318), (656, 318)));
}

#[test]
fn camera_follow_picks_another_entity_until_that_is_destroyed() {
    let mut run = running(r#"if tick() == 1 { find("e").camera_follow(); } if tick() == 3 { find("e").destroy(); }"#);
    assert_eq!((corner(run.wait(2)).0, corner(run.wait(1)).0), (1208 - 12 - 160, 808 + 12 - 160));
}

#[test]
fn camera_at_holds_a_point_within_the_level_until_camera_follow() {
    let mut run =
        running("switch tick() { 1 => camera_at(500, 300), 3 => camera_at(-50, 9000), 4 => camera_follow() }");
    assert_eq!((corner(run.wait(2)), corner(run.wait(1))), ((340, 210), (0, 620)));
    assert_eq!(corner(run.wait(1)), (808 - 12 - 160, 408 + 28 - 90));
}

#[test]
fn camera_bounds_keeps_the_view_in_a_room_and_centres_a_small_one() {
    let mut run = running(
        "switch tick() { 1 => camera_bounds(700, 0, 1020, 450), 2 => camera_bounds(100, 100, 200, 200), 3 => camera_bounds(),
        4 => { camera_bounds(0, 0, 320, 180); restart_level(); } } this.seen = [camera_x(), camera_y()];",
    );
    assert_eq!(corner(run.wait(1)), (700, 270));
    assert_eq!((corner(run.wait(1)), run.get("player", "seen")), ((0, 60), json!([160, 150])));
    assert_eq!((corner(run.wait(1)), corner(run.wait(1))), ((648, 318), (648, 318)));
}

#[test]
fn a_shake_moves_the_view_even_at_the_edge_and_in_a_freeze_and_dies_away() {
    let script = "camera_at(0, 0); if tick() == 1 { camera_shake(4, 4); camera_shake(1, 99); freeze(9); } this.seen = camera_x();";
    let mut run = running(script);
    let random = run.game.world().random;
    assert_eq!([(); 6].map(|()| corner(run.wait(1)).0), [-4, 3, -2, 1, 0, 0]);
    assert_eq!((run.game.world().random, run.get("player", "seen")), (random, json!(808)));
}

#[test]
fn what_is_drawn_in_a_shake_stays_within_the_level_and_the_room() {
    for (setup, lefts) in [("camera_at(0, 0)", [0, 3, 0, 1, 0]), ("camera_bounds(700, 0, 1020, 450)", [700; 5])] {
        let mut run = running(&format!("{setup}; if tick() == 1 {{ camera_shake(4, 4); }}"));
        assert_eq!([(); 5].map(|()| run.wait(1).game.world().view_within_bounds((320, 180)).left), lefts);
    }
}
