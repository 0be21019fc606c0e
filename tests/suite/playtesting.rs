//! `playtest`: windows, traps, and what is out of reach.

use pixelstep::internals::tools::search::{EASY, Findings, LevelSearch, levels_to_solve};
use serde_json::{Value, json};

use crate::solving::{play_back, puzzles, scene, search_all};
use crate::support::{Scene, assert_mentions, pixelstep};

/// The number of traps in each puzzle that has any.
const TRAPS: &[(&str, usize)] = &[
    ("bombed_crate", 2),
    ("crate_behind", 1),
    ("crate_in_a_slot", 1),
    ("crate_on_switch", 1),
    ("crate_step", 1),
    ("drop_behind", 1),
    ("key_left_above", 1),
    ("pit", 1),
    ("two_pits", 2),
];

/// The narrowest window of each puzzle that has any, give or take a tick.
const WINDOWS: &[(&str, usize)] = &[
    ("climb", 11),
    ("crumble", 11),
    ("dash_gap", 24),
    ("dashes_leftward", 24),
    ("diagonal_dash", 12),
    ("door_back", 24),
    ("double_jump", 22),
    ("key_behind", 24),
    ("lava", 3),
    ("lava_pit", 24),
    ("learn_to_dash", 24),
    ("lift_timing", 26),
    ("long_jump", 2),
    ("low_dash", 4),
    ("pit", 24),
    ("small_tiles", 31),
    ("stepping_stones", 12),
    ("three_keys", 25),
    ("two_pits", 39),
    ("up_dash", 13),
];

/// Those with a jump that no plan can repeat.
const UNMEASURED: &[&str] = &["lava", "wall_jump"];

/// No acceleration, no coyote time and one height of jump.
const PLAIN_PLAYER: &str = r#"
    fn create() { this.w = 6; this.h = 6; this.coins = 0; }
    fn step() {
        this.xvel = axis() * 1.5;
        this.yvel = if pressed("jump") && on_ground() { -3.4 } else { min(this.yvel + 0.16, 4) };
        move_and_collide();
    }"#;

pub fn narrowest(findings: &Findings) -> usize {
    findings.tightest.first().map_or(EASY, |press| press.window)
}

pub fn windows_only(mut search: LevelSearch) -> Findings {
    assert!(search.solve());
    search.measure_windows();
    search.findings
}

fn gap(tiles: usize) -> Scene {
    let floor = format!("{}{}{}", "#".repeat(12), " ".repeat(tiles), "#".repeat(12));
    scene(&format!("E = exit to=ending\n---\n.\n.\n.\n.\n.\n.\n P{}E\n{floor}", " ".repeat(20 + tiles)))
}

/// The ticks on which a held jump, at a run, gets the player to the far side.
fn takeoffs_that_work(scene: &Scene) -> Vec<u32> {
    let (mut run, mut works) = (scene.start(), Vec::new());
    let floor = run.at("player").1;
    for tick in 0.. {
        if run.at("player").1 > floor + 16 {
            break;
        }
        let mut jump = scene.start();
        jump.hold(tick, "right").hold(1, "right jump");
        jump.hold_until("right jump", |run| {
            run.at("player").1 > floor + 16
                || run.game.world().player().is_some_and(|player| run.game.world().space.on_ground(player))
        });
        let (x, y) = jump.at("player");
        works.extend((y == floor && x > 13 * 16).then_some(tick));
        run.hold(1, "right");
    }
    works
}

#[test]
fn a_gaps_window_is_that_of_trying_every_takeoff_and_the_route_jumps_in_its_middle() {
    let heavy = |tiles| gap(tiles).set("grav", "0.3").set("jump_speed", "5.0").set("coyote_ticks", "0");
    let quick = |tiles| gap(tiles).set("walk_speed", "3.5").set("ground_accel_ticks", "20");
    let plain = |tiles| gap(tiles).kind("player", PLAIN_PLAYER);
    for (case, scene) in [gap(3), gap(6), gap(7), heavy(3), heavy(4), quick(8), plain(2), plain(3)].iter().enumerate() {
        let works = takeoffs_that_work(scene);
        let (.., findings) = search_all(scene, &["test"], 1, 1, windows_only).remove(0);
        assert!(narrowest(&findings).abs_diff(works.len()) <= 2, "{case}: {:?}, {works:?}", findings.tightest);
        let mut run = scene.start();
        let middle = run.hold(works[works.len() / 2], "right").at("player").0;
        let press = &findings.tightest[0];
        assert!(press.action == "jump" && i64::from(press.foot.0).abs_diff(middle) <= 8, "{case}: {press:?}, {middle}");
        assert!(findings.route.positions.iter().any(|position| position.foot() == press.foot));
    }
}

fn assert_judged_rightly(levels: &[&str], seeds: u64) {
    let (threads, mut wrong) = (std::thread::available_parallelism().map_or(1, usize::from), Vec::new());
    let game = puzzles().start().game;
    for (level, seed, findings) in search_all(&puzzles(), levels, seeds, threads, |search| search.playtest()) {
        let traps = TRAPS.iter().find(|(name, _)| *name == level).map_or(0, |(_, traps)| *traps);
        let window = WINDOWS.iter().find(|(name, _)| *name == level).map(|(_, window)| *window);
        let is_right = findings.to.is_some()
            && findings.traps.len() == traps
            && window.map_or(findings.tightest.is_empty(), |window| window.abs_diff(narrowest(&findings)) <= 1)
            && findings.unmeasured.is_empty() != UNMEASURED.contains(&level.as_str());
        if !is_right || findings.is_incomplete || level == "coin_too_high" && findings.untouched.len() != 1 {
            wrong.push(format!("{level}, seed {seed}: {}", findings.in_brief()));
        }
        for trap in &findings.traps {
            let now = play_back(&game.host, &game.content, &trap.replay);
            let foot = now.world.space.body(now.world.player().unwrap()).shape;
            assert!((foot.x, foot.y) == trap.foot && trap.has_caught(&now, findings.tile_side), "{level}, seed {seed}");
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_few_puzzles_get_their_traps_and_windows() {
    assert_judged_rightly(&["pit", "lava_pit", "key_left_above", "way_round"], 1);
}

/// `PIXELSTEP_SEEDS=10` is for after a change to the search.
#[test]
#[ignore = "takes minutes, even in a release build"]
fn every_puzzle_gets_its_traps_and_windows() {
    let levels = levels_to_solve(&puzzles().start().game.content).unwrap();
    let open: Vec<_> = levels.iter().map(String::as_str).filter(|name| !name.starts_with("no_")).collect();
    assert_judged_rightly(&open, std::env::var("PIXELSTEP_SEEDS").map_or(1, |seeds| seeds.parse().unwrap()));
}

#[test]
#[ignore = "takes minutes in a debug build"]
fn the_sample_gets_harder_as_it_goes_with_no_trap_and_nothing_out_of_reach() {
    let all = search_all(&Scene::sample("P"), &["meadow", "mill", "cave"], 1, 3, |search| search.playtest());
    for (level, _, findings) in &all {
        assert!(findings.passes(12) && findings.untouched.is_empty(), "{level}: {:?}", findings.untouched);
        assert!(!findings.route.has_a_teleport(), "{level}: its route dies on the way");
    }
    assert!(all.iter().map(|(.., findings)| narrowest(findings)).is_sorted_by(|earlier, later| earlier > later));
}

#[test]
fn the_command_gives_json_or_words_and_fails_on_a_narrow_window() {
    let level = "E = exit to=ending\nc = coin\n---\n c\n###\n.\n.\n.\n.\n.\n P               E\n########      ####";
    let game = scene(level).on_disk();
    let playtest = |more: &[&str]| pixelstep(game.path(), &[&["playtest", "--level", "test"], more].concat());
    let output = playtest(&["--json"]);
    let line: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((output.status, &line["solved"], &line["to"]), (Some(0), &json!(true), &json!("ending")));
    assert_eq!((&line["traps"], &line["untouched"]), (&json!([]), &json!([{ "kind": "coin", "x": 24, "y": 12 }])));
    let window = line["tightest"][0]["window"].as_u64().unwrap();
    assert_eq!((&line["tightest"][0]["action"], window.abs_diff(17) <= 2), (&json!("jump"), true));

    let strict = playtest(&["--min-window", &(window + 1).to_string()]);
    assert_eq!(strict.status, Some(1));
    let searched = format!("({} searched)", line["searched"]);
    assert_mentions(&strict.stdout, &["FAIL", ", under ", &searched, "never touched coin at (24, 12)", "not proof"]);
}

#[test]
fn a_pause_menu_that_restarts_is_no_way_out_of_a_pit() {
    let menu = r#"
        fn step() { if pressed("pause") { set_paused(true); } }
        fn while_paused() { if pressed("jump") { restart_level(); } }"#;
    let level =
        "E = exit to=ending\nm = menu\n---\nm\n.\n P    E\n###  ##\n###  ##\n###  ##\n###  ##\n###  ##\n#######";
    let settings = "const controls = #{ dash: [], pause: \"enter\" };";
    let game = scene(level).kind("menu", menu).file("scripts/game.rhai", settings).on_disk();
    let output = pixelstep(game.path(), &["playtest", "--level", "test"]);
    assert_eq!(output.status, Some(1));
    assert_mentions(&output.stdout, &["1 trap", ", 128): a place with no way out"]);
}
