//! What each of the sample game's kinds does, and what they do to the player.

use std::collections::BTreeSet;

use crate::sample_game::{hud_text, sample};
use crate::support::{Run, dedent};

/// The legend that all these scenes share. A scene may add lines of its own.
const LEGEND: &str = "c = coin\no = pot\nC = crate\nb = bomb\nw = walker\ns = spring\n^ = spikes\nf = checkpoint\n";

fn start(legend: &str, picture: &str) -> Run {
    sample(&format!("{LEGEND}{legend}\n---\n{}", dedent(picture))).start()
}

/// The values that `read` gives, after each of so many ticks with nothing held.
fn watch<T>(run: &mut Run, ticks: u32, read: impl Fn(&Run) -> T) -> Vec<T> {
    (0..ticks).map(|_| read(run.wait(1))).collect()
}

/// The least and the greatest.
fn span(values: impl IntoIterator<Item = i64>) -> (i64, i64) {
    let values: BTreeSet<_> = values.into_iter().collect();
    (*values.first().unwrap(), *values.last().unwrap())
}

fn is(kind: &str, state: &str) -> impl Fn(&Run) -> bool {
    move |run| run.get(kind, "state") == state
}

// ---- Lifts, blocks and belts

#[test]
fn a_lift_that_waits_leaves_soon_after_the_player_gets_on_and_returns_once_it_is_off() {
    for kind in ["lift", "block"] {
        let mut run = start(
            &format!("M = {kind} dx=64 speed=2 rest=15 waits=true"),
            if kind == "lift" { "P M\n##     ####" } else { "P\n##M    ####" },
        );
        let (x, y) = run.at(kind);
        assert_eq!(span(watch(&mut run, 200, |run| run.at(kind).0)), (x, x));
        assert_eq!(run.hold(15, "right").wait(50).at(kind), (x + 64, y));
        assert_eq!(run.wait(100).hold(60, "jump").at(kind), (x + 64, y), "a jump is not getting off");
        assert_eq!(run.hold(30, "right").wait(50).at(kind), (x, y));
    }
}

#[test]
fn lifts_and_blocks_carry_the_player_there_and_back_on_both_axes() {
    for kind in ["lift", "block"] {
        for (dx, dy) in [(40, 0), (-40, 0), (0, 40), (0, -40), (40, -24)] {
            let mut run = start(
                &format!("M = {kind} dx={dx} dy={dy}"),
                "
                .   P    .
                .   M
                .
                .
                .
                .
                ",
            );
            let (player, (x, y)) = (run.wait(25).at("player"), run.at(kind));
            for (dx, dy) in [(dx, dy), (0, 0)] {
                run.hold_until("", |run| run.at(kind) == (x + dx, y + dy));
                assert_eq!(run.at("player"), (player.0 + dx, player.1 + dy), "on a {kind}");
                assert_eq!(run.get("player", "state"), "ground");
            }
        }
    }
}

#[test]
fn a_lift_goes_round_a_path_that_starts_where_it_is() {
    let mut run = start(
        "L = lift path=[[100,100],[132,100],[132,120]] rest=10",
        "
        .L....
        .
        .
        ",
    );
    let (x, y) = run.at("lift");
    let mut stops = watch(&mut run, 175, |run| run.at("lift"));
    stops = stops.chunk_by(|a, b| a == b).filter(|stay| stay.len() >= 10).map(|stay| stay[0]).collect();
    assert_eq!(stops, [(x, y), (x + 32, y), (x + 32, y + 20), (x, y)]);
}

#[test]
fn the_player_jumps_up_through_a_lift_but_not_a_block() {
    for (kind, lands_at) in [("lift", 16), ("block", 48)] {
        let mut run = start(
            &format!("M = {kind}"),
            "
            .M.
            .
            .P.
            ###
            ",
        );
        assert_eq!(run.hold(60, "jump").at("player"), (24, lands_at), "under a {kind}");
    }
}

#[test]
fn a_block_pushes_the_player_and_crushes_it_against_a_wall() {
    let mut run = start(
        "B = block dx=64",
        "
        .B P #
        ######
        ",
    );
    run.hold_until("", is("player", "dead"));
    assert_eq!(run.get("player", "bbox_right"), 79);
}

#[test]
fn a_block_that_comes_down_crushes_what_is_under_it() {
    let under_a_block = |letter| start("B = block dy=16 rest=0", &format!(".B.\n.{letter}.\n###"));
    under_a_block('P').hold_until("", is("player", "dead"));
    for (letter, kind) in [('w', "walker"), ('o', "pot")] {
        assert_eq!(under_a_block(letter).wait(20).count(kind), 0, "a {kind}");
    }
}

#[test]
fn a_belt_moves_what_stands_on_it_at_its_speed_across_its_tiles() {
    for (speed, distance) in [(1.0, 40), (-0.5, -20)] {
        for (letter, kind) in [('P', "player"), ('C', "crate"), ('o', "pot")] {
            let mut run = start(&format!("> = belt speed={speed}"), &format!("...{letter}\n>>>>>>>>"));
            assert_eq!(run.wait(40).at(kind), (56 + distance, 16), "a {kind}");
            assert_eq!(run.at("belt"), (8, 32));
        }
    }
}

#[test]
fn a_jump_keeps_the_speed_of_a_lift_and_lands_on_it_again() {
    let mut run = start(
        "L = lift dx=200 speed=2",
        "
        .P..................
        .L
        .
        .
        ",
    );
    let offset = |run: &Run| run.at("player").0 - run.at("lift").0;
    let before = offset(run.wait(40));
    assert_eq!(run.hold(25, "jump").get("player", "xvel"), 2.0);
    run.hold_until("jump", is("player", "ground"));
    assert!((offset(run.wait(10)) - before).abs() <= 2);
}

#[test]
fn a_jump_from_a_rising_lift_goes_higher() {
    let mut run = start(
        "L = lift dy=-16 speed=1",
        "
        .P.
        .L.
        .
        .
        ",
    );
    let take_off = run.wait(35).at("player").1;
    run.hold(1, "jump").hold_until("jump", |run| run.get("player", "yvel").as_f64().unwrap() >= 0.0);
    assert!(take_off - run.at("player").1 > 70);
}

// ---- Crates, pots and bombs

#[test]
fn a_crate_is_pushed_a_pixel_a_tick_until_it_meets_a_wall() {
    let mut run = start(
        "",
        "
        P C   #
        #######
        ",
    );
    let x = run.hold(20, "right").at("crate").0;
    assert_eq!(run.hold(10, "right").at("crate").0, x + 10);
    assert_eq!(run.hold(100, "right").at("crate"), (88, 16));
}

#[test]
fn a_crate_pushed_off_a_ledge_stacks_on_another() {
    let mut run = start(
        "",
        "
        PC
        ### ##
        ###C##
        ######
        ",
    );
    run.hold(120, "right");
    assert_eq!(run.all("crate", "x"), [56, 56]);
    assert_eq!(run.all("crate", "y"), [32, 48]);
    assert_eq!(run.at("player"), (91, 16));
}

#[test]
fn a_stack_of_crates_moves_with_its_lowest() {
    let mut run = start(
        "",
        "
        . C
        P C  #
        ######
        ",
    );
    assert_eq!(run.hold(100, "right").all("crate", "x"), [72, 72]);
}

#[test]
fn a_crate_lost_down_a_pit_comes_back() {
    let mut run = start(
        "",
        "
        PC
        ### #
        ",
    );
    run.hold_until("right", |run| run.at("crate").0 == 56);
    assert_eq!(run.wait(60).at("crate"), (24, 16));
}

#[test]
fn a_blast_breaks_crates_and_pots_that_are_near_and_in_sight() {
    let mut run = start(
        "",
        "
        obC  C  b#o
        ###########
        ",
    );
    run.hold_until("", is("bomb", "blast"));
    assert_eq!(run.all("crate", "x"), [88]);
    assert_eq!(run.all("pot", "x"), [168]);
    let pieces = |sprite| run.all("piece", "sprite").iter().filter(|name| **name == sprite).count();
    assert_eq!((pieces("splinter"), pieces("shard")), (8, 6));
    assert_eq!(run.wait(30).count("bomb"), 0);
}

#[test]
fn a_pot_that_is_landed_on_leaves_a_coin_and_pieces_that_bounce_and_go() {
    let mut run = start(
        "",
        "
        . P .
        .
        . o .
        #####
        ",
    );
    run.hold_until("", |run| run.count("pot") == 0);
    assert_eq!((run.count("coin"), run.count("piece")), (1, 6));
    assert_eq!(run.get("player", "yvel"), -2.5);

    let heights = watch(&mut run, 48, |run| run.at("piece").1);
    let landing = heights.iter().position(|&y| y == 48).unwrap();
    assert!(heights[landing..].iter().any(|&y| y < 46), "{heights:?}");
    assert_eq!(run.wait(50).count("piece"), 0);
}

#[test]
fn walking_past_a_pot_leaves_it_whole() {
    let mut run = start(
        "",
        "
        P o
        #####
        ",
    );
    assert_eq!(run.hold(40, "right").count("pot"), 1);
}

#[test]
fn the_player_throws_one_bomb_at_a_time_the_way_it_faces() {
    for (direction, sign) in [("left", -1), ("right", 1)] {
        let mut run = start(
            "",
            "
            .......P
            ###############
            ",
        );
        run.hold(1, direction).wait(5).hold(1, "action").wait(5).hold(1, "action");
        assert_eq!(run.count("bomb"), 1);
        run.hold_until("", is("bomb", "blast"));
        assert!((run.at("bomb").0 - run.at("player").0) * sign > 48);
        assert_eq!(run.get("player", "state"), "ground");
    }
}

#[test]
fn a_blast_knocks_the_player_and_walkers_away_unharmed() {
    let mut run = start(
        "W = walker speed=0",
        "
        .    PbW
        #############
        ",
    );
    run.hold_until("", is("bomb", "blast"));
    assert!(is("player", "hurt")(&run) && is("walker", "thrown")(&run));
    run.wait(60);
    assert!(run.at("player").0 < 88 - 32 && run.at("walker").0 > 120 + 32);
    assert!(is("player", "ground")(&run) && is("walker", "walk")(&run));
    assert_eq!(run.get("player", "health"), 3);
}

// ---- Walkers

#[test]
fn a_walker_turns_at_a_ledge_and_at_a_wall() {
    let mut run = start(
        "",
        "
        .  w #
        . ####
        ",
    );
    let path = watch(&mut run, 400, |run| run.at("walker"));
    assert_eq!(span(path.iter().map(|at| at.0)), (38, 74));
    assert_eq!(span(path.iter().map(|at| at.1)), (16, 16));
}

#[test]
fn a_walker_crosses_ramps_both_ways_without_turning() {
    let mut run = start(
        "",
        r"
        .   /\
        # //##\ w#
        ##########
        ",
    );
    run.hold_until("", |run| run.get("walker", "facing") == 1);
    assert_eq!(run.at("walker"), (22, 32));
    run.hold_until("", |run| run.get("walker", "facing") == -1);
    assert_eq!(run.at("walker"), (138, 32));
}

#[test]
fn a_stomped_walker_bounces_the_player_and_goes() {
    let mut run = start(
        "W = walker speed=0",
        "
        P
        .
        W
        #
        ",
    );
    run.hold_until("", is("walker", "flat"));
    assert_eq!(run.get("player", "yvel"), -3.2);
    assert_eq!(run.wait(60).count("walker"), 0);
    assert_eq!(run.get("player", "health"), 3);
}

#[test]
fn a_walker_met_from_the_side_hurts() {
    let mut run = start(
        "",
        "
        P w
        ###
        ",
    );
    run.hold_until("", is("player", "hurt"));
    assert_eq!(run.get("player", "health"), 2);
    assert_eq!(run.get("walker", "state"), "walk");
}

// ---- Harm, death and checkpoints

#[test]
fn spikes_take_a_heart_and_knock_the_player_back_out_of_control() {
    for (picture, direction, sign) in [("...P ^\n#########", "right", -1), ("...^ P\n#########", "left", 1)] {
        let mut run = start("", picture);
        run.hold_until(direction, is("player", "hurt"));
        let (x, y) = run.at("player");
        assert_eq!(run.get("player", "health"), 2);
        assert_eq!(run.hold(6, direction).at("player"), (x, y), "a hit stops time");
        assert_eq!(run.hold(10, direction).at("player").0, x + sign * 20);
        assert!(run.at("player").1 < y);
        run.hold_until("", is("player", "ground"));
    }
}

#[test]
fn each_hit_is_followed_by_a_spell_of_mercy_and_the_third_kills() {
    let mut run = start(
        "",
        "
        #P#
        # #
        #^#
        ###
        ",
    );
    run.hold_until("", is("player", "hurt"));
    assert_eq!(run.hold_until("", |run| run.get("player", "health") == 1), 6 + 90);
    assert_eq!(run.hold_until("", is("player", "dead")), 6 + 90);
    run.hold_until("", is("player", "ground"));
    assert_eq!(run.at("player"), (24, 16));
    assert_eq!(run.get("player", "health"), 3);
}

#[test]
fn a_player_who_falls_comes_back_at_the_last_checkpoint_with_its_coins() {
    let mut run = start(
        "",
        "
        P f c f   .
        ########
        ",
    );
    run.hold_until("right", is("player", "dead"));
    assert_eq!(run.all("checkpoint", "state"), ["down", "up"]);
    assert_eq!(run.sounds.iter().filter(|sound| *sound == "checkpoint").count(), 2);
    run.hold_until("", is("player", "ground"));
    assert_eq!(run.at("player"), (104, 16));
    assert_eq!(run.get("player", "coins"), 1);
    assert_eq!(run.get("player", "visible"), true);
}

#[test]
fn a_jump_over_a_checkpoint_still_raises_its_flag() {
    let mut run = start(
        "",
        "
        P  f
        ########
        ",
    );
    assert_eq!(run.hold(50, "right jump").get("checkpoint", "state"), "up");
}

// ---- Coins, springs, signs and ways out

#[test]
fn coins_are_collected_and_counted_on_the_hud() {
    let mut run = start(
        "",
        "
        P cc
        #####
        ",
    );
    assert_eq!(hud_text(&mut run), ["0"]);
    assert_eq!(run.hold(40, "right").count("coin"), 0);
    assert_eq!(hud_text(&mut run), ["2"]);
}

#[test]
fn a_spring_throws_the_player_as_high_as_its_speed_says() {
    for (spring, tiles) in [("spring", 6), ("spring speed=7.5", 10)] {
        let mut run = start(
            &format!("S = {spring}"),
            "
            P
            S
            #
            ",
        );
        let (top, _) = span(watch(&mut run, 70, |run| run.at("player").1));
        assert_eq!((32 - top) / 16, tiles, "{top}");
        assert_eq!(run.sounds, ["spring"]);
    }
}

#[test]
fn a_sign_shows_its_text_only_while_the_player_is_near() {
    let mut run = start(
        r#"1 = sign text="Mind the gap""#,
        "
        P     1
        ##############
        ",
    );
    let shown = |run: &mut Run| hud_text(run).contains(&"Mind the gap".to_owned());
    assert!(!shown(&mut run));
    assert!(shown(run.hold(45, "right")));
    assert!(!shown(run.hold(45, "right")));
}

#[test]
fn an_exit_leads_to_its_level_and_the_coins_come_along() {
    let mut run = start(
        "E = exit to=mill",
        "
        P c E
        #####
        ",
    );
    run.hold_until("right", |run| &*run.game.world().level_name == "mill");
    assert_eq!(run.get("player", "coins"), 1);
}
