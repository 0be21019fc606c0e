//! How the sample's player runs and jumps, through its real script.

use crate::moves::mirrored;
use crate::sample_game::sample;
use crate::support::{Run, Scene, dedent};

const FLAT: &str = "P...................\n####################";

fn y(run: &Run) -> i64 {
    run.at("player").1
}

fn is_grounded(run: &Run) -> bool {
    run.get("player", "state") == "ground"
}

/// Holds `actions` until it lands, and gives the height reached and the ticks taken.
fn jump(run: &mut Run, actions: &str) -> (i64, u32) {
    let start = y(run);
    let mut top = y(run.hold(1, "jump"));
    let mut ticks = 1;
    while !is_grounded(run) {
        top = top.min(y(run.hold(1, actions)));
        ticks += 1;
    }
    run.wait(1);
    (start - top, ticks)
}

/// The scene and the key that goes right in it; then its mirror image.
fn both_ways(picture: &str) -> [(Scene, &'static str); 2] {
    [(sample(&dedent(picture)), "right"), (sample(&mirrored(picture)), "left")]
}

#[test]
fn a_held_jump_rises_49_pixels_and_lands_on_tick_50() {
    assert_eq!(jump(&mut sample(FLAT).start(), "jump"), (49, 50));
}

#[test]
fn a_hundred_ticks_at_walking_speed_cover_223_pixels() {
    let mut run = sample(FLAT).set("ground_accel_ticks", "0").start();
    assert_eq!(run.hold(100, "right").at("player").0, 8 + 223);
}

#[test]
fn half_a_pixel_a_tick_steps_0_1_0_1() {
    let mut run = sample(FLAT).set("ground_accel_ticks", "0").set("walk_speed", "0.5").start();
    assert_eq!([(); 4].map(|()| run.hold(1, "right").get("player", "xstep")), [0, 1, 0, 1]);
}

#[test]
fn it_takes_a_few_ticks_to_reach_full_speed() {
    let mut run = sample(FLAT).start();
    assert_eq!(run.hold_until("right", |run| run.get("player", "xvel").as_f64().unwrap() > 2.229), 6);
}

#[test]
fn letting_go_early_makes_a_lower_jump_unless_that_is_turned_off() {
    assert_eq!(jump(&mut sample(FLAT).start(), "").0, 15);
    assert_eq!(jump(&mut sample(FLAT).set("jump_cut", "1").start(), "").0, 49);
}

const ONE_WAY_48_UP: &str = "===\n...\n.P.\n###";

#[test]
fn every_jump_after_landing_at_the_very_top_of_an_arc_is_the_same_height() {
    let mut run = sample(ONE_WAY_48_UP).set("jump_speed", "3.95").start();
    assert_eq!((jump(&mut run, "jump").0, y(&run)), (48, 0));
    assert_eq!([(); 10].map(|()| jump(&mut run, "jump").0), [48; 10]);
}

#[test]
fn a_jump_that_peaks_one_pixel_below_a_one_way_falls_back() {
    let mut run = sample(ONE_WAY_48_UP).set("jump_speed", "3.91").start();
    assert_eq!((jump(&mut run, "jump").0, y(&run)), (47, 48));
}

#[test]
fn down_and_jump_drops_through_one_one_way_only() {
    let mut run = sample(".P.\n===\n===\n...\n###").start();
    run.hold(40, "down jump");
    assert_eq!((y(&run), is_grounded(&run)), (32, true));
}

#[test]
fn down_and_jump_is_a_normal_jump_when_partly_on_a_wall_or_a_slope() {
    for picture in ["..P...\n..#==.\n######", "..P...\n../==.\n######", "..P...\n./#==.\n######"] {
        for (scene, key) in both_ways(picture) {
            let mut run = scene.set("walk_speed", "1").set("ground_accel_ticks", "0").start();
            run.hold(9, key).hold(5, "down jump");
            assert!(y(&run) < 16, "{picture}");
        }
    }
}

const HILL: &str = "
    .P.........
    ###\\.......
    ####\\......
    #####\\.....
    ###########";

#[test]
fn running_down_a_slope_it_is_always_grounded_and_can_always_jump() {
    for (scene, key) in both_ways(HILL) {
        for ticks in 1..50 {
            let mut run = scene.start();
            assert!((0..ticks).all(|_| is_grounded(run.hold(1, key))));
            assert_eq!(run.hold(1, &format!("{key} jump")).get("player", "yvel"), -4.0);
        }
        assert_eq!(y(scene.start().hold(50, key)), 64);
    }
}

#[test]
fn it_climbs_a_slope_at_any_speed() {
    for speed in ["0.25", "1", "2.23"] {
        for (scene, key) in both_ways(".......\n..../##\n.P./###\n#######") {
            let mut run = scene.set("walk_speed", speed).start();
            run.hold_until(key, |run| y(run) == 16);
            assert!(is_grounded(&run));
        }
    }
}

#[test]
fn a_fall_at_500_pixels_a_tick_stops_on_a_one_way() {
    let level = format!("P\n{}=\n.", ".\n".repeat(40));
    let mut run = sample(&level).set("grav", "500").set("terminal_velocity", "500").start();
    assert_eq!((y(run.wait(3)), is_grounded(&run)), (41 * 16, true));
}

#[test]
fn a_jump_still_works_for_six_ticks_after_a_ledge() {
    for (scene, key) in both_ways("P.......\n##......\n........\n........") {
        for (coyote, late, jumps) in [("6", 1, true), ("6", 6, true), ("6", 7, false), ("0", 1, false)] {
            let mut run = scene.clone().set("coyote_ticks", coyote).start();
            run.hold_until(key, |run| !is_grounded(run));
            run.wait(late - 1).hold(1, "jump");
            assert_eq!(run.get("player", "yvel") == -4.0, jumps, "{late} ticks late");
        }
    }
}

#[test]
fn there_is_no_second_jump_in_the_air() {
    let mut run = sample(FLAT).start();
    assert_ne!(run.hold(1, "jump").wait(1).hold(1, "jump").get("player", "yvel"), -4.0);
}

#[test]
fn a_press_up_to_five_ticks_early_jumps_on_landing() {
    let scene = sample("P\n.\n.\n#");
    let first_tick_on_ground = scene.start().wait(1).hold_until("", is_grounded) + 2;
    for (buffer, early, jumps) in [("5", 5, true), ("5", 6, false), ("0", 0, true), ("0", 1, false)] {
        let mut run = scene.clone().set("jump_buffer_ticks", buffer).start();
        run.wait(first_tick_on_ground - early - 1).hold(early + 1, "jump");
        assert_eq!(run.get("player", "yvel") == -4.0, jumps, "{early} ticks early");
    }
}

#[test]
fn a_head_that_clips_a_corner_by_up_to_four_pixels_slips_round_it() {
    for (scene, key) in both_ways("..#.\n....\n.P..\n####") {
        for (nudge, overlap, slips) in [("4", 1, true), ("4", 4, true), ("4", 5, false), ("0", 1, false)] {
            let mut run =
                scene.clone().set("corner_nudge", nudge).set("walk_speed", "1").set("ground_accel_ticks", "0").start();
            run.hold(3 + overlap, key).wait(1);
            assert_eq!(jump(&mut run, "jump").0, if slips { 49 } else { 18 }, "{overlap} px under");
        }
    }
}

#[test]
fn letting_go_stops_pushing_a_crate() {
    let mut run = sample("C = crate\n---\n.PC.........\n############").start();
    let pushed_to = run.hold(20, "right").at("crate");
    assert!(pushed_to.0 > 50);
    assert_eq!(run.wait(60).at("crate"), pushed_to);
}

#[test]
fn a_jump_just_after_leaving_a_belt_keeps_its_speed() {
    let mut run = sample("b = belt speed=2\n---\nP...........\nbbb\n.\n.").start();
    run.hold_until("right", |run| !is_grounded(run));
    assert_eq!(run.hold(1, "right").hold(10, "right jump").get("player", "xvel"), 4.23);
}

#[test]
fn a_faster_fall_shortens_the_jump_and_a_hang_lengthens_it() {
    let scene = sample(FLAT).set("terminal_velocity", "9");
    let (height, ticks) = jump(&mut scene.start(), "jump");
    let (fast_height, fast_ticks) = jump(&mut scene.clone().set("fall_grav", "2").start(), "jump");
    assert!(fast_height == height && fast_ticks <= ticks - 5, "{fast_height} px in {fast_ticks} ticks");

    let hanging = scene.clone().set("hang_speed", "0.6");
    let (hang_height, hang_ticks) = jump(&mut hanging.start(), "jump");
    assert!(hang_height <= height + 2 && hang_ticks >= ticks + 5, "{hang_height} px in {hang_ticks} ticks");
    assert_eq!(jump(&mut hanging.start(), ""), jump(&mut scene.start(), ""), "only a held jump hangs");
}

/// A floor at y = 160, these polygons, and the player's foot at `x`, `y`.
fn among_polygons(polygons: &[&str], (x, y): (i32, i32)) -> Run {
    let object = |points| format!(r#"<object x="0" y="0"><polygon points="{points}"/></object>"#);
    let walls: String = polygons.iter().chain(&["0,160 320,160 320,176 0,176"]).map(object).collect();
    let map = format!(
        r#"<map orientation="orthogonal" width="20" height="11" tilewidth="16" tileheight="16">
        <objectgroup name="walls">{walls}</objectgroup>
        <objectgroup name="things"><object type="player" x="{x}" y="{y}"><point/></object></objectgroup></map>"#
    );
    let mut scene = sample(FLAT).file("assets/levels/crag.tmx", &map);
    scene.options.level = Some("crag".to_owned());
    scene.start()
}

/// Peaks at x = 160, with faces of 50°, 63° and 81°.
const PEAKS: [&str; 3] = ["60,160 160,40 260,160", "100,160 160,40 220,160", "140,160 160,40 180,160"];

#[test]
fn it_slides_down_a_steep_face_and_lands_only_at_the_bottom() {
    for peak in PEAKS {
        for x in [148, 172] {
            let mut run = among_polygons(&[peak], (x, 30));
            assert!(run.hold_until("", is_grounded) < 70);
            assert_eq!(y(&run), 160, "{peak}");
        }
    }
}

#[test]
fn it_cannot_hop_up_a_steep_face() {
    for peak in PEAKS {
        for (x, key) in [(40, "right"), (280, "left")] {
            let mut run = among_polygons(&[peak], (x, 160));
            for tick in 0..400 {
                run.hold(1, &if tick % 25 == 0 { key.to_owned() } else { format!("{key} jump") });
                assert!(y(&run) >= 160 - 49, "{peak}");
            }
        }
    }
}

#[test]
fn it_can_jump_out_from_between_a_steep_face_and_a_wall_or_another_face() {
    for other in ["160,160 160,40 200,40 200,160", "160,160 200,40 200,160"] {
        let mut run = among_polygons(&["120,160 120,40 160,160", other], (140, 30));
        run.hold_until("", is_grounded);
        let stuck_at = y(&run);
        assert!(stuck_at > 100 && y(run.hold(20, "jump")) < stuck_at - 40, "{other}");
    }
}
