//! Solids and jumpthroughs: carrying, pushing and crushing.

use std::rc::Rc;

use pixelstep::internals::physics::BodyType::{Actor, Solid};
use pixelstep::internals::physics::{Body, BodyType, Material, Moved, Rect, Shape, Space, TerrainBuilder};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use crate::moves::{add_platform, blocks_in, engine_space, mirrored, random_line, random_tiles, space_of};
use crate::reference::Reference;
use crate::support::{Scene, seeded};

const MOVER: &str = r#"
    fn create() {
        this.body = prop("body", "jumpthrough");
        this.w = prop("w", 48);
        this.x += prop("shift", 0);
        this.y += prop("sink", 0);
    }
    fn step() {
        if tick() <= prop("wait", 0) { return; }
        this.xvel = prop("xvel", 0.0);
        this.yvel = prop("yvel", 0.0);
        round_vel();
        this.moved = move_x(this.xstep, true) && move_y(this.ystep);
    }"#;

/// A big empty level, with `rows` in the middle of it.
fn in_the_open(legend: &str, rows: &[&str]) -> Scene {
    let sky = ".".repeat(60) + "\n";
    let rows: String = rows.iter().map(|row| format!("{}{row}\n", ".".repeat(28))).collect();
    Scene::sample(&format!("{legend}\nC = crate\n---\n{0}{rows}{0}", sky.repeat(25))).kind("mover", MOVER)
}

#[test]
fn a_rider_stays_on_a_lift_at_any_speed_whichever_steps_first() {
    for body in ["jumpthrough", "solid"] {
        for (dx, dy) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0), (1.0, -1.0), (-1.0, 1.0)] {
            for speed in [0.3, 1.0, 5.0] {
                for (rows, sink) in [(["P", "M"], 0), (["M", "P"], 32)] {
                    let legend = format!("M = mover body={body} xvel={} yvel={} sink={sink}", dx * speed, dy * speed);
                    let mut run = in_the_open(&legend, &rows).start();
                    for tick in 1..=60 {
                        let (player, lift) = (run.wait(1).at("player"), run.at("mover"));
                        assert_eq!(player, (lift.0, lift.1 - 16), "{legend}, tick {tick}");
                        assert_eq!(run.get("player", "state"), "ground");
                    }
                }
            }
        }
    }
}

#[test]
fn the_camera_does_not_shake_a_rider_against_its_lift() {
    let mut run = in_the_open("M = mover xvel=1.3 yvel=-0.7", &["P", "M"]).start();
    run.wait(60);
    let on_screen = |run: &crate::support::Run, kind| {
        let (view, (x, y)) = (run.game.world().view((320, 180)), run.at(kind));
        (x - i64::from(view.left), y - i64::from(view.top))
    };
    let expected = (on_screen(&run, "player"), on_screen(&run, "mover"));
    for _ in 0..60 {
        run.wait(1);
        assert_eq!((on_screen(&run, "player"), on_screen(&run, "mover")), expected);
    }
}

#[test]
fn a_solid_that_comes_down_on_a_body_crushes_it_and_stops() {
    let victim = "fn create() { this.crushes = []; } fn crushed(by) { this.crushes.push(by.kind); }";
    let level = "M = mover body=solid yvel=5\nv = victim\n---\n..M..\n.....\n..v..\n#####";
    let mut run = Scene::bare(level).kind("mover", MOVER).kind("victim", victim).start();
    run.wait(4);
    assert_eq!((run.at("victim"), run.at("mover")), ((40, 48), (40, 32)));
    assert_eq!((run.get("victim", "crushes"), run.get("mover", "moved")), (json!(["mover"]), json!(false)));
}

#[test]
fn a_rising_jumpthrough_passes_an_actor_that_it_cannot_lift_and_stops_at_a_crate() {
    let level = |rider| format!("M = mover yvel=-1\nC = crate\n---\n#####\n..{rider}..\n..M..\n#####");
    let mut run = Scene::sample(&level('P')).kind("mover", MOVER).start();
    assert_eq!((run.wait(10).at("mover").1, run.get("player", "health")), (38, json!(3)));
    let mut run = Scene::sample(&level('C')).kind("mover", MOVER).start();
    assert_eq!((run.wait(10).at("mover").1, run.count("crate")), (48, 1));
}

#[test]
fn a_body_that_drops_through_a_sinking_lift_is_not_caught_by_it_again() {
    for speed in [0.3, 1.0, 2.0] {
        for (rows, sink) in [(["P", "M"], 0), (["M", "P"], 32)] {
            let mut run = in_the_open(&format!("M = mover yvel={speed} sink={sink}"), &rows).start();
            run.wait(3).hold(1, "down jump");
            for _ in 0..80 {
                assert_eq!(run.wait(1).get("player", "state"), "air", "at {speed} px a tick");
            }
            assert!(run.at("player").1 > run.at("mover").1);
        }
    }
}

#[test]
fn a_rider_over_the_gap_between_two_lifts_moves_as_far_as_they_do() {
    for (xvel, yvel) in [(3, 0), (-3, 0), (0, 3), (0, -3), (3, 3), (-3, -3)] {
        let lift = format!("mover w=16 xvel={xvel} yvel={yvel}");
        let mut run = in_the_open(&format!("A = {lift} shift=6\nB = {lift} shift=-6"), &[".P.", "A.B"]).start();
        let (x, y) = run.at("player");
        assert_eq!(run.wait(20).at("player"), (x + 20 * xvel, y + 20 * yvel));
    }
}

#[test]
fn touching_crates_a_stack_and_a_player_all_move_as_far_as_their_lift() {
    for (xvel, yvel) in [(3, 0), (-3, 0), (0, -2), (0, 2), (40, 0), (0, -150)] {
        let mut run = in_the_open(&format!("M = mover xvel={xvel} yvel={yvel}"), &[".C.", "CCP", ".M."]).start();
        let positions = |run: &crate::support::Run| {
            let (lift_x, lift_y) = run.at("mover");
            let relative = |field, origin| {
                ["crate", "player"]
                    .map(|kind| run.all(kind, field).iter().map(|at| at.as_i64().unwrap() - origin).collect::<Vec<_>>())
            };
            (relative("x", lift_x), relative("y", lift_y))
        };
        let (before, (x, y)) = (positions(&run), run.at("mover"));
        assert_eq!(positions(run.wait(5)), before, "at {xvel}, {yvel}");
        assert_eq!(run.at("mover"), (x + 5 * xvel, y + 5 * yvel));
    }
}

const RAMP: &str = "
    ..............
    ......../#####
    .M.P.C./######
    ##############";

#[test]
fn a_block_pushes_the_player_up_a_ramp() {
    for (picture, xvel) in [(crate::support::dedent(RAMP), 1), (mirrored(RAMP), -1)] {
        let level = format!("M = mover body=solid w=16 xvel={xvel}\n---\n{}", picture.replace('C', "."));
        let mut run = Scene::sample(&level).kind("mover", MOVER).start();
        run.wait(135);
        assert_eq!((run.at("player").1, run.at("mover").1, run.get("player", "health")), (16, 16, json!(3)));
    }
}

#[test]
fn the_player_pushes_a_crate_up_a_ramp() {
    for (picture, key) in [(crate::support::dedent(RAMP), "right"), (mirrored(RAMP), "left")] {
        let mut run = Scene::sample(&format!("C = crate\n---\n{}", picture.replace('M', "."))).start();
        run.hold(120, key);
        assert_eq!((run.at("player").1, run.at("crate").1, run.get("player", "health")), (16, 16, json!(3)));
    }
}

#[test]
fn a_crate_takes_its_rider_over_a_hill() {
    let level = "M = mover body=solid w=16 xvel=1\n---\n............\n.P...//\\....\n.M../###\\...\n############";
    let mut run = Scene::sample(level).kind("mover", MOVER).start();
    for _ in 0..145 {
        let (player, block) = (run.wait(1).at("player"), run.at("mover"));
        assert_eq!(player, (block.0, block.1 - 16));
    }
    assert_eq!(run.at("mover"), (169, 48));
}

#[test]
fn a_solid_stops_at_a_platform_that_it_does_not_carry() {
    for other in [BodyType::Solid, BodyType::Jumpthrough] {
        let mut space = space_of("........\n########");
        for (slot, x, body_type) in [(0, 16, BodyType::Solid), (1, 64, other)] {
            space.insert(slot, Body::new(slot as u32 + 1, Shape { x, y: 16, w: 16, h: 16 }));
            space.edit(slot, |body| body.body_type = body_type);
        }
        assert_eq!(space.move_x(0, 100, false), Moved::Stopped(Some(1)));
        assert_eq!(space.move_x(1, -1, false), Moved::Stopped(Some(0)));
        assert_eq!((space.body(0).shape.x, space.body(1).shape.x, space.take_crushes().len()), (48, 64, 0));
    }
}

/// Bodies dropped where they overlap nothing, so that many come to rest on each other.
fn crowd(tiles: &[String], one_ways: &[(i32, i32)], bodies: &[(i32, i32, i32, i32, u8)]) -> (Space, usize) {
    let (mut space, mut count) = (engine_space(tiles, &[], one_ways), 0);
    for block in blocks_in(tiles) {
        add_platform(&mut space, count, block, Solid);
        count += 1;
    }
    for &(x, y, w, h, kind) in bodies {
        let shape = Shape { x, y, w, h };
        if !space.terrain().holds(shape) && space.overlapping(shape.rect(), |_, _| true).is_empty() {
            space.insert(count, Body::new(count as u32 + 1, shape));
            space.edit(count, |body| {
                body.body_type = [
                    BodyType::Actor,
                    BodyType::Actor,
                    BodyType::Solid,
                    BodyType::Solid,
                    BodyType::Jumpthrough,
                    BodyType::Solid,
                ][kind as usize];
                body.ghost = kind == 5;
            });
            space.move_y(count, if kind < 4 { 60 } else { 0 });
            count += 1;
        }
    }
    (space, count)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_move_leaves_a_body_inside_a_wall_or_a_solid_and_long_moves_equal_single_steps(
        mut tiles in random_tiles(),
        one_ways in vec(random_line(), 0..4),
        bodies in vec((20..200, -40..110, 2..36, 2..20, 0..6_u8), 40),
        moves in vec((any::<usize>(), 0..5, prop_oneof![4 => -6..=6, 1 => -90..=90]), 150),
    ) {
        tiles[..4].fill("..............".to_owned());
        tiles[7..].clone_from_slice(&["./\\..//#\\\\./b.".to_owned(), "##############".to_owned()]);
        let one_ways = one_ways.concat();
        let mut reference = Reference::new(&tiles, &[], &one_ways);
        let (mut space, count) = crowd(&tiles, &one_ways, &bodies);
        let mut shut_in = Vec::new();
        for (who, kind, n) in moves {
            let before: Vec<Shape> = (0..count).map(|slot| space.body(slot).shape).collect();
            let (slot, mut stepwise) = (who % count, space.clone());
            let apply = |space: &mut Space, n| if kind < 2 { space.move_y(slot, n) } else { space.move_x(slot, n, kind > 2) };
            let moved = apply(&mut space, n);
            let stopped = (0..n.abs()).map(|_| apply(&mut stepwise, n.signum())).find(|step| *step != Moved::Fully);
            prop_assert_eq!(moved, stopped.unwrap_or(Moved::Fully));
            prop_assert!((0..count).all(|slot| space.body(slot).shape == stepwise.body(slot).shape));
            if who % 7 == 0 {
                space.drop_through(slot);
                space.begin_tick();
            }
            let bodies: Vec<&Body> = (0..count).map(|slot| space.body(slot)).collect();
            let solids = || bodies.iter().filter(|body| body.body_type == Solid);
            for body in &bodies {
                reference.solids.clear();
                prop_assert!(body.ghost || !reference.inside(body.shape), "{:?} is in the terrain", body);
                for solid in solids().filter(|solid| solid.id != body.id && solid.rect().overlaps(body.rect())) {
                    let others = solids().filter(|other| ![body.id, solid.id].contains(&other.id));
                    // Those of a convoy that step later may cover the way by which it came.
                    let is_allowed = [others.map(|other| other.rect()).collect(), Vec::new()].into_iter().any(|others| {
                        reference.solids = others;
                        let is_corner = |of: &Body, host: &Body| host.body_type == Solid && !reference.is_held_by(host.rect(), of.shape);
                        is_corner(body, solid) || is_corner(solid, body)
                    });
                    // A third solid can part these two from the ramp that led one into the other.
                    if !is_allowed && [body, solid].iter().all(|body| body.shape == before[body.id as usize - 1]) {
                        shut_in.push((body.id, solid.id));
                    }
                    prop_assert!(is_allowed || shut_in.contains(&(body.id, solid.id)), "{:?} is in {:?}", body, solid);
                }
            }
        }
    }
}

/// Bodies in slots from 0, each as its type, foot and size.
fn bodies_in(picture: &str, bodies: &[(BodyType, i32, i32, i32, i32)]) -> Space {
    let mut space = space_of(picture);
    for (slot, &(body_type, x, y, w, h)) in bodies.iter().enumerate() {
        space.insert(slot, Body::new(slot as u32 + 1, Shape { x, y, w, h }));
        space.edit(slot, |body| body.body_type = body_type);
    }
    space.begin_tick();
    space
}

const OPEN: &str = "....................";

#[test]
fn a_rider_across_two_lifts_that_rise_at_a_slant_keeps_up_whichever_moves_first() {
    for order in [[0, 1], [1, 0]] {
        let mut space = bodies_in(OPEN, &[(Solid, 100, 0, 32, 8), (Solid, 136, 0, 32, 8), (Actor, 121, -8, 16, 14)]);
        for _ in 0..10 {
            space.begin_tick();
            for lift in order {
                assert_eq!([space.move_x(lift, 3, true), space.move_y(lift, -1)], [Moved::Fully; 2]);
            }
        }
        assert_eq!((space.body(2).shape.x, space.body(2).shape.y), (151, -18));
    }
}

#[test]
fn a_body_that_is_both_pushed_and_carried_moves_once_whichever_moves_first() {
    for order in [[0, 1], [1, 0]] {
        let mut space = bodies_in(OPEN, &[(Solid, 100, 0, 32, 8), (Solid, 86, -10, 16, 8), (Actor, 100, -8, 12, 14)]);
        order.into_iter().for_each(|mover| assert_eq!(space.move_x(mover, 3, true), Moved::Fully));
        assert_eq!(space.body(2).shape.x, 103);
    }
}

#[test]
fn a_solid_pushes_an_actor_down_a_ramp_and_stays_on_it() {
    let mut space =
        bodies_in("........\n##\\.....\n###\\....\n########", &[(Solid, 10, 16, 16, 16), (Actor, 24, 16, 12, 14)]);
    for _ in 0..80 {
        assert!(space.move_x(0, 1, true) == Moved::Fully && space.on_ground(0) && space.on_ground(1));
    }
    assert_eq!((space.body(1).shape.x, space.body(1).shape.y), (104, 48));
}

#[test]
fn a_lift_that_terrain_stops_crushes_nobody_now_or_later() {
    let bodies = [(Solid, 40, 32, 16, 8), (Solid, 46, 24, 16, 8), (Actor, 59, 20, 10, 4)];
    let mut space = bodies_in("....#\n....#", &bodies);
    space.edit(0, |lift| (lift.shape.x, lift.shape.w) = (48, 32));
    assert_eq!((space.move_x(0, 1, true), space.take_crushes()), (Moved::Stopped(None), vec![]));
}

#[test]
fn a_crate_that_drops_through_a_one_way_takes_its_rider() {
    let mut space = bodies_in("...\n===", &[(Solid, 24, 16, 16, 16), (Actor, 24, 0, 12, 14)]);
    assert!(space.drop_through(0));
    space.move_y(0, 5);
    assert_eq!(space.body(1).shape.y, 6);
}

/// A lift in slot 0, then the other bodies, among `walls`. Heights are measured from the lift's top.
fn lift_with(lift: BodyType, walls: &[Rect], bodies: impl Iterator<Item = (BodyType, Shape)>) -> Space {
    const FLOOR: i32 = 40_000;
    let mut terrain = TerrainBuilder::new(20_000, FLOOR);
    for wall in walls {
        terrain.fill(Rect { top: wall.top + FLOOR, bottom: wall.bottom + FLOOR, ..*wall }, Material::Wall);
    }
    let mut space = Space::new(Rc::new(terrain.build()));
    let lift = (lift, Shape { x: 2100, y: 8, w: 4000, h: 8 });
    for (slot, (body_type, shape)) in [lift].into_iter().chain(bodies).enumerate() {
        space.insert(slot, Body::new(slot as u32 + 1, shape.offset(0, FLOOR)));
        space.edit(slot, |body| body.body_type = body_type);
    }
    space.begin_tick();
    space
}

fn heap(count: i32) -> impl Iterator<Item = (BodyType, Shape)> {
    (0..count).map(|_| (Actor, Shape { x: 3992, y: 0, w: 16, h: 16 }))
}

fn stack(count: i32) -> impl Iterator<Item = (BodyType, Shape)> {
    (0..count).map(|index| (Solid, Shape { x: 3992, y: -16 * index, w: 16, h: 16 }))
}

const WALL_AHEAD: Rect = Rect { left: 4000, top: -16, right: 4010, bottom: -1 };

/// `scene` plays with that many bodies, and gives the space that they are in.
fn assert_linear_work(scene: impl Fn(i32) -> Space) {
    let (few, many) = (scene(100).take_work(), scene(1000).take_work());
    assert!(many <= 12 * few, "ten times the bodies took {many} against {few}");
}

#[test]
fn a_heap_of_blocked_riders_is_left_behind_with_linear_work() {
    assert_linear_work(|count| {
        let mut space = lift_with(Solid, &[WALL_AHEAD], heap(count));
        assert_eq!(space.move_x(0, 3, true), Moved::Fully);
        assert!((1..=count as usize).all(|slot| space.body(slot).shape.x == 3992));
        space
    });
}

#[test]
fn a_row_of_blocked_crates_keeps_its_riders_with_linear_work() {
    assert_linear_work(|count| {
        let pair = |x| [(Solid, Shape { x, y: 0, w: 2, h: 16 }), (Actor, Shape { x, y: -16, w: 2, h: 16 })];
        let row = (0..count).flat_map(|index| pair(3999 - 2 * index));
        let mut space = lift_with(Solid, &[WALL_AHEAD], row);
        assert_eq!(space.move_x(0, 3, true), Moved::Fully);
        assert!((1..=2 * count as usize).all(|slot| space.body(slot).shape.x == space.body(slot).previous.0));
        space
    });
}

#[test]
fn a_stack_rides_rests_and_is_crushed_with_linear_work() {
    assert_linear_work(|count| {
        let ceiling = Rect::sized(3900, -16 * count - 60, 200, 10);
        let mut space = lift_with(Solid, &[ceiling], stack(count));
        assert_eq!(space.move_x(0, 50, true), Moved::Fully);
        assert_eq!(space.move_x(0, -50, true), Moved::Fully);
        assert!((1..=count as usize).all(|slot| space.move_y(slot, 1) == Moved::Stopped(Some(slot - 1))));
        assert_eq!(space.move_y(0, -60), Moved::Stopped(Some(1)));
        assert_eq!(space.take_crushes().len(), count as usize);
        space
    });
}

#[test]
fn a_heap_is_pushed_and_crushed_with_linear_work() {
    assert_linear_work(|count| {
        let pusher = (Solid, Shape { x: 3976, y: 0, w: 16, h: 16 });
        let mut space = lift_with(Solid, &[Rect { left: 4005, ..WALL_AHEAD }], [pusher].into_iter().chain(heap(count)));
        assert_eq!(space.move_x(1, 9, true), Moved::Stopped(Some(2)));
        assert_eq!((space.body(2).shape.x, space.take_crushes().len()), (3997, count as usize));
        space
    });
}

#[test]
fn a_heap_drops_through_a_lift_with_linear_work() {
    assert_linear_work(|count| {
        let mut space = lift_with(BodyType::Jumpthrough, &[], heap(count));
        assert!((1..=count as usize).all(|slot| space.drop_through(slot)));
        space.begin_tick();
        space
    });
}

#[test]
fn hidden_state_shows_a_drop_until_its_body_is_removed() {
    let mut space = lift_with(BodyType::Jumpthrough, &[], heap(1));
    let (standing, mut teleported) = (*space.body(1), space.clone());
    teleported.edit(1, |body| body.shape.y += 1);
    assert!(space.drop_through(1));
    assert_ne!(space.hidden_state(), teleported.hidden_state());
    assert_eq!(space.hidden_state(), space.clone().hidden_state());
    space.remove(1);
    space.insert(1, standing);
    assert!(space.on_ground(1) && space.hidden_state().is_empty());
}

#[test]
fn a_heap_of_bullets_finds_its_oldest_and_its_target_with_linear_work() {
    assert_linear_work(|count| {
        let mut space = lift_with(Solid, &[], heap(count));
        (2..=count as usize).for_each(|slot| space.edit(slot, |body| body.group = 3000));
        for slot in 3..=count as usize {
            space.move_x(slot, 10, true);
            let area = space.body(slot).rect();
            assert_eq!(space.overlapping_in_group(area, 0, |_, _| true), [1]);
            assert_eq!(space.oldest_overlapping_in_group(area, 3000, |other, _| other != slot), Some(2));
        }
        space
    });
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn searches_find_what_a_look_at_every_body_finds(
        changes in vec((0..30_usize, 0..8, -200..200, -200..200, any::<[u8; 2]>(), 0..3_u32), 200),
    ) {
        let mut space = space_of(OPEN);
        let mut living: Vec<bool> = Vec::new();
        for (id, (slot, action, x, y, sizes, group)) in (1..).zip(changes) {
            let [w, h] = sizes.map(|size| [1, 9, 30, 64, 65, 300, 4096][size as usize % 7]);
            let (slot, shape) = (slot.min(living.len()), Shape { x, y, w, h });
            living.resize(living.len().max(slot + 1), false);
            if !living[slot] {
                space.insert(slot, Body::new(id, shape));
                living[slot] = true;
            } else if action == 0 {
                space.remove(slot);
                living[slot] = false;
            } else if action == 1 {
                space = space.clone();
            } else if action < 5 {
                space.edit(slot, |body| (body.shape, body.group) = (shape, group));
            } else {
                let area = shape.rect();
                let mut expected: Vec<usize> = (0..living.len()).filter(|&slot| living[slot]).collect();
                expected.retain(|&other| other != slot && space.body(other).rect().overlaps(area));
                expected.sort_by_key(|&other| space.body(other).id);
                prop_assert_eq!(&space.overlapping(area, |other, _| other != slot), &expected);
                expected.retain(|&other| space.body(other).group == group);
                prop_assert_eq!(&space.overlapping_in_group(area, group, |other, _| other != slot), &expected);
                let oldest = space.oldest_overlapping_in_group(area, group, |other, _| other != slot);
                prop_assert_eq!(oldest, expected.first().copied());
            }
        }
    }
}
