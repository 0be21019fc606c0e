//! The search, and the replay lines that use it.

#[path = "../puzzles/set.rs"]
mod set;

use std::cell::RefCell;
use std::fs;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pixelstep::internals::content::Content;
use pixelstep::internals::files::{Files, Source};
use pixelstep::internals::script::Host;
use pixelstep::internals::sim::{Moment, Options, Start, memory_text};
use pixelstep::internals::tools::Game;
use pixelstep::internals::tools::search::{
    BackgroundSearch, DEFAULT_TICKS, Findings, LevelSearch, SearchOptions, SearchReport, SearchStatus, in_parallel,
    levels_to_solve, resolve_reaches,
};
use serde_json::{Value, json};

use crate::support::{LEVEL, Output, Scene, assert_mentions, pixelstep, write};

const FLAT: &str = "E = exit to=ending\nc = coin\n---\n.\n.\n.\n P  c      E\n#############";

pub fn puzzles() -> Scene {
    Scene { files: set::puzzles(), options: Options::default() }
}

/// The puzzles' game, with one more level, `test`.
pub fn scene(level: &str) -> Scene {
    Scene { files: set::puzzles(), ..Scene::bare("") }.file(LEVEL, level)
}

/// So small that a search through all of its ticks is soon over.
fn cell() -> Scene {
    Scene::bare("####\n P #\n####").kind("player", "fn step() { move_x(axis()); }")
}

/// Searches each level on each seed, and plays each route back.
pub fn search_all(
    scene: &Scene,
    levels: &[&str],
    seeds: u64,
    threads: usize,
    search: fn(LevelSearch) -> Findings,
) -> Vec<(String, u64, Findings)> {
    let jobs: Vec<_> = levels.iter().flat_map(|level| (0..seeds).map(|seed| (level.to_string(), seed))).collect();
    let work = |host: &Host, content: &Rc<Content>, (level, seed): &(String, u64)| {
        let options =
            SearchOptions::from(Options { level: Some(level.clone()), seed: Some(*seed), ..Options::default() });
        let findings = search(LevelSearch::new(host, content, &options, &|_| true).unwrap());
        assert_eq!(findings.error, None);
        if let Some(to) = &findings.to {
            assert_eq!(*play_back(host, content, &findings.replay).world.level_name, **to);
        }
        findings
    };
    let mut all = Vec::new();
    let report = |(level, seed): &(String, u64), findings| all.push((level.clone(), *seed, findings));
    in_parallel(&scene.start().game.content, &jobs, threads, work, report).unwrap();
    all
}

pub fn solve_all(scene: &Scene, levels: &[&str], seeds: u64, threads: usize) -> Vec<(String, u64, Findings)> {
    search_all(scene, levels, seeds, threads, |mut search| {
        search.solve();
        search.findings
    })
}

/// It must stay in its level until its last tick.
pub fn play_back(host: &Host, content: &Rc<Content>, replay: &str) -> Moment {
    let Start { mut moment, replay, .. } = Start::new(host, content, &replaying(replay)).unwrap();
    for tick in 1..=replay.inputs.end() {
        assert_eq!(Some(&*moment.world.level_name), replay.level.as_deref());
        moment.tick(host, replay.inputs.at(tick).unwrap(), None).0.unwrap();
    }
    moment
}

fn replaying(text: &str) -> Options {
    Options { replay: Some(Source::decode("a.replay", text.as_bytes())), ..Options::default() }
}

fn assert_judged_rightly(levels: &[&str], seeds: u64) {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut wrong = solve_all(&puzzles(), levels, seeds, threads);
    wrong.retain(|(level, _, solution)| solution.to.as_deref() != (!level.starts_with("no_")).then_some("ending"));
    assert_eq!(wrong.iter().map(|(level, seed, _)| format!("{level}, seed {seed}")).collect::<Vec<_>>(), [""; 0]);
}

/// The JSON line of `solve` for the level `test`.
pub fn solve(scene: &Scene, more: &[&str]) -> (Option<i32>, Value) {
    let output = pixelstep(scene.on_disk().path(), &[&["solve", "--json", "--level", "test"], more].concat());
    (output.status, serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr)))
}

pub fn sim(scene: &Scene, replay: &str, more: &[&str]) -> Output {
    let game = scene.clone().file("a.replay", replay).on_disk();
    pixelstep(game.path(), &[&["sim", "--replay", "a.replay"], more].concat())
}

#[track_caller]
pub fn assert_passes(output: Output) {
    assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""));
}

#[track_caller]
fn assert_fails(output: Output, parts: &[&str]) {
    assert_eq!(output.status, Some(1), "{}", output.stderr);
    assert_mentions(&output.stderr, parts);
}

#[test]
fn a_few_puzzles_are_solved_with_routes_that_play_back() {
    assert_judged_rightly(&["long_jump", "ladder", "wall_jump", "up_dash", "key_behind", "door_back"], 1);
    assert_judged_rightly(&["hold_up", "charged_leap"], 1);
}

#[test]
#[ignore = "takes minutes, even in a release build"]
fn every_puzzle_is_judged_rightly_on_ten_seeds() {
    let levels = levels_to_solve(&puzzles().start().game.content).unwrap();
    let (closed, open): (Vec<_>, Vec<_>) = levels.iter().map(String::as_str).partition(|name| name.starts_with("no_"));
    assert!(open.len() >= 20 && closed.len() >= 4);
    assert_judged_rightly(&open, 10);
    assert_judged_rightly(&closed, 1);
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let levels = ["crushers", "drop", "timed_door"];
    assert_eq!(solve_all(&puzzles(), &levels, 1, 1), solve_all(&puzzles(), &levels, 1, 3));
}

#[test]
fn a_route_over_flat_ground_only_holds_right() {
    for seed in ["0", "1", "2"] {
        let (status, line) = solve(&scene(FLAT), &["--seed", seed]);
        let replay = format!("level test\nseed {seed}\n{} right\nexpect level_name() == \"ending\"\n", line["ticks"]);
        assert_eq!((status, &line["to"], &line["replay"]), (Some(0), &json!("ending"), &json!(replay)));
    }
}

#[test]
fn an_unsolved_level_tells_how_far_it_got_and_what_it_never_touched() {
    let level = "E = exit to=ending\nc = coin\n---\n########\n P c#c E\n########";
    let (status, line) = solve(&scene(level), &["--ticks", "20000"]);
    let untouched = json!([{ "kind": "coin", "x": 88, "y": 28 }, { "kind": "exit", "x": 120, "y": 32 }]);
    assert_eq!((status, &line["solved"], &line["untouched"]), (Some(1), &json!(false), &untouched));
    assert!((48..64).contains(&line["furthest"]["x"].as_i64().unwrap()), "{line}");
    assert_eq!(line["searched"], 20000);
}

#[test]
fn doubt_is_shown_early_and_the_search_goes_on() {
    let output = pixelstep(cell().on_disk().path(), &["solve", "--ticks", "100000"]);
    assert_mentions(&output.stderr, &["test: no way yet beyond (", "still looking"]);
    assert_mentions(&output.stdout, &["no way found (100000 searched)"]);
}

#[test]
fn the_way_ends_at_the_last_safe_footing_and_each_kind_that_was_never_touched_has_one_line() {
    let level =
        "E = exit to=ending\n^ = spikes\n---\n.\n.\n P     #\n###    # ^^^^^^ E\n###    ##########\n###^^^^#\n########";
    let game = scene(&level.replace("---\n.\n.\n", "---\n       #\n       #\n       #\n       #\n")).on_disk();
    let output = pixelstep(game.path(), &["solve", "--level", "test", "--ticks", "20000"]);
    assert_mentions(
        &output.stdout,
        &[", 80)\n      never touched exit at ", "never touched spikes at ", " and 2 more"],
    );
    assert_eq!(output.stdout.matches("never touched").count(), 2);
}

#[test]
fn without_asks_whether_an_action_is_needed_and_saved_gives_a_save() {
    let step = scene("E = exit to=ending\n---\n.\n.\n P # E\n######");
    assert_eq!(solve(&step, &["--without", "dash", "--without", "left"]).0, Some(0));
    assert_eq!(solve(&step, &["--without", "jump", "--ticks", "10000"]).1["solved"], false);
    let misspelt = pixelstep(step.on_disk().path(), &["solve", "--without", "jmup"]);
    assert_eq!((misspelt.status, misspelt.stderr.contains("did you mean `jump`")), (Some(2), true));

    let locked = step.kind("exit", r#"fn touch_player(player) { if saved("key", false) { load_level("ending"); } }"#);
    assert_eq!(solve(&locked, &["--ticks", "10000"]).1["solved"], false);
    let (_, line) = solve(&locked, &["--saved", "key=true"]);
    assert_passes(sim(&locked, line["replay"].as_str().unwrap(), &[]));
}

#[test]
fn a_script_error_comes_with_a_replay_that_causes_it_and_the_search_goes_on() {
    let scene = scene(FLAT).kind("coin", "fn touch_player(player) { player.coins /= 0; }");
    let (status, line) = solve(&scene, &[]);
    assert_eq!((status, &line["solved"]), (Some(1), &json!(true)));
    assert_mentions(line["error"].as_str().unwrap(), &["coin.rhai:1"]);
    assert_fails(sim(&scene, line["error_replay"].as_str().unwrap(), &[]), &["coin.rhai:1"]);
}

#[test]
fn it_sits_through_fades_and_titles_but_never_leaves_by_a_pause_menu() {
    let menu = r#"
        fn step() { if pressed("pause") { set_paused(true); } }
        fn while_paused() { if pressed("jump") { load_level("drop"); } }"#;
    let fading = r#"
        fn create() { this.left = 50; }
        fn touch_player(player) { set_paused(true); }
        fn while_paused() { this.left -= 1; if this.left == 0 { load_level("ending"); } }"#;
    let title = r#"
        fn create() { set_paused(true); }
        fn while_paused() { if pressed("pause") { load_level("ending"); } }"#;
    let game = |level| scene(level).file("scripts/game.rhai", "const controls = #{ dash: [], pause: \"enter\" };");
    let paused = game("E = exit to=ending\nm = menu\n---\nm\n.\n.\n P       E\n###    ###").kind("menu", menu);
    let faded = game("f = fading\n---\n.\n P    f\n#######").kind("fading", fading);
    for scene in [paused, faded, game("t = title\n---\nt").kind("title", title)] {
        for (_, seed, solution) in solve_all(&scene, &["test"], 4, 1) {
            assert_eq!(solution.to.as_deref(), Some("ending"), "seed {seed}");
        }
    }
}

#[test]
fn save_writes_a_test_and_replaces_only_its_own_files() {
    let game = scene(FLAT).on_disk();
    let save = || pixelstep(game.path(), &["solve", "--level", "test", "--save", "--remember", "coins=7"]);
    let path = game.path().join("tests/replays/solved-test.replay");
    assert_eq!((save().status, save().status), (Some(0), Some(0)));
    assert_mentions(&fs::read_to_string(&path).unwrap(), &["remember coins 7"]);
    assert_mentions(&pixelstep(game.path(), &["test"]).stdout, &["1 passed, 0 failed"]);
    write(&path, "1 # mine");
    assert_fails(save(), &["left alone"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "1 # mine");
}

#[test]
fn a_misspelt_level_is_refused_before_any_search() {
    let output = pixelstep(scene(FLAT).on_disk().path(), &["solve", "--level", "tset"]);
    assert_eq!(output.status, Some(2));
    let game = scene(FLAT)
        .file("scripts/game.rhai", "const controls = #{ dash: [] }; const solve_goals = #{ test: \"endng\" };");
    assert_fails(pixelstep(game.on_disk().path(), &["solve"]), &["solve_goals", "did you mean `ending`"]);
    assert_mentions(&pixelstep(game.on_disk().path(), &["check"]).stderr, &["warning", "solve_goals"]);
}

const REACHING: &str = "level test\n5 left\nreach find(\"player\").coins == 1\nexpect level_name() == \"test\"\n\
    # Out.\nreach level_name() == \"ending\"\nexpect recall(\"coins\", 0) == 1\n";

#[test]
fn reach_plays_what_it_finds_and_goes_on_from_there() {
    assert_passes(sim(&scene(FLAT), REACHING, &[]));
    assert_passes(sim(&scene(FLAT), REACHING, &["--set", "walk_speed=1", "--set", "grav=0.1"]));
    assert_fails(sim(&scene(FLAT), &format!("{REACHING}expect false"), &[]), &["a.replay:8:8"]);
}

#[test]
fn a_resolved_replay_is_the_run_of_sim_as_plain_lines() {
    let game = scene(FLAT).start().game;
    let mut start = Start::new(&game.host, &game.content, &replaying(REACHING)).unwrap();
    resolve_reaches(&game.host, &mut start.replay, &start.moment).unwrap();
    let plain = start.replay.write(&[], &start.replay.inputs, &start.replay.notes);
    assert_mentions(&plain, &["# Out.\n", "expect level_name() == \"ending\"\nexpect recall"]);
    assert_eq!(sim(&scene(FLAT), &plain, &[]).stdout, sim(&scene(FLAT), REACHING, &[]).stdout);
    assert_passes(sim(&scene(FLAT), &plain, &[]));
}

#[test]
fn never_plays_nothing_and_fails_with_the_keys_that_it_found() {
    let cell = cell();
    let output = sim(&cell, "level test\nnever find(\"player\").x > 60\n1\nexpect tick() == 1", &[]);
    assert_eq!(output.status, Some(0));
    assert_mentions(&output.stderr, &["note: no way was found to make this true, in ", "a.replay:2:7"]);
    assert_fails(sim(&cell, "level test\nnever find(\"player\").x > 30", &[]), &["a.replay:2:7", " right"]);
}

#[test]
fn a_never_that_cannot_mean_what_it_says_is_an_error() {
    for (expression, cause) in [
        ("level_name() == \"Ending\"", "did you mean `ending`"),
        ("level_name() == \"ending\" && find(\"player\").helth == 3", "did you mean `health`"),
        ("find(\"player\").state == \"ded\"", "did you mean `dead`"),
        ("find(\"player\").coins", "true or false"),
    ] {
        assert_fails(
            sim(&scene("####\n P #\n####"), &format!("level test\nnever {expression}"), &[]),
            &["a.replay:2", cause],
        );
    }
}

#[test]
fn a_never_after_a_restart_searches_the_restarted_world() {
    let ageing = Scene::bare("P\n#").kind("player", "fn create() { this.age = 0; } fn step() { this.age += 1; }");
    assert_fails(sim(&ageing, "30\nrestart\nnever find(\"player\").age == 5\n1", &[]), &["a way was found"]);
}

#[test]
fn sim_records_the_keys_that_a_reach_found() {
    let game = scene(FLAT).file("a.replay", REACHING).on_disk();
    let searched = pixelstep(game.path(), &["sim", "--replay", "a.replay", "--record", "b.replay"]);
    assert!(!fs::read_to_string(game.path().join("b.replay")).unwrap().contains("reach"));
    assert_eq!(pixelstep(game.path(), &["sim", "--replay", "b.replay"]).stdout, searched.stdout);
    assert_eq!(searched.status, Some(0));
}

#[test]
fn what_comes_true_as_the_game_quits_counts() {
    let ending = scene(FLAT).kind("coin", r#"fn touch_player(player) { remember("won", true); quit(); }"#);
    assert_passes(sim(&ending, "level test\nreach recall(\"won\", false)", &[]));
    assert_fails(sim(&ending, "level test\nnever recall(\"won\", false)", &[]), &["a way was found"]);
}

#[test]
#[ignore = "searches for long, in a debug build"]
fn never_does_not_pass_on_a_search_that_runaway_scripts_cut_short() {
    let stuck = Scene::bare("P\n#").kind("player", r#"fn step() { if held("jump") { loop { rgba(0, 0, 0, 0); } } }"#);
    assert_fails(sim(&stuck, "level test\nnever false", &[]), &["runaway scripts ended this search"]);
}

#[test]
fn the_seed_of_a_replay_is_also_that_of_its_searches() {
    let runs = ["0", "1", "2"].map(|seed| sim(&cell(), "level test\nnever false", &["--seed", seed]).stderr);
    assert!(runs[0] != runs[1] || runs[0] != runs[2], "{}", runs[0]);
}

#[test]
fn the_window_plays_a_replay_up_to_a_reach_that_fails() {
    let mut cell = cell();
    cell.options = replaying("level test\n5 left\nreach false");
    let game = cell.start().game;
    assert_eq!(game.replay.inputs.end(), 5);
    assert_mentions(&crate::support::render(&game.warnings()), &["no way was found"]);
}

#[test]
fn what_the_players_own_touch_hook_names_can_be_untouched() {
    let player = r#"fn step() { move_x(axis()); } fn touch(other) { if other.kind == "door" { destroy(); } }"#;
    let walled = Scene::bare("d = door\n---\n#P#d\n####").kind("player", player).kind("door", "");
    assert_eq!(solve(&walled, &["--ticks", "10000"]).1["untouched"], json!([{ "kind": "door", "x": 56, "y": 16 }]));
}

#[test]
fn an_expression_that_fails_in_some_states_is_false_there_and_one_that_always_fails_is_an_error() {
    let cell = scene("P = player moves=[\"bomb\"]\n---\n####\n P #\n####");
    assert_passes(sim(&cell, "level test\nreach find(\"bomb\").x > 0", &[]));
    assert_fails(sim(&cell, "level test\nnever find(\"coin\").x > 0", &[]), &["a.replay:2", "in every state"]);
}

#[test]
fn a_misplaced_or_mistaken_line_is_refused_where_it_is() {
    for (replay, parts) in [
        ("reach true\n1 right", ["a.replay:2:1", "may follow a `reach`"]),
        ("restart\nreach true", ["a.replay:2:1", "straight after a `restart`"]),
        ("never alive(find(\"plyer\"))", ["a.replay:1", "did you mean `player`"]),
        ("reach", ["a.replay:1:1", "searches for nothing"]),
        ("1\nremember a 1", ["a.replay:2:1", "before the first tick"]),
        ("saved best", ["a.replay:1:7", "a name and a value"]),
        ("remember name cave", ["a.replay:1:15", "double quotes"]),
    ] {
        assert_fails(sim(&scene(FLAT), replay, &[]), &parts);
    }
}

#[test]
fn a_game_starts_with_what_is_remembered_and_saved_and_the_flag_wins() {
    let replay = "level test\nremember coins 4\nsaved best [1, #{ a: 2 }] # two\n\
        expect find(\"player\").coins == 4 && saved(\"best\", [])[1].a == 2";
    assert_passes(sim(&scene(FLAT), replay, &[]));
    assert_fails(sim(&scene(FLAT), replay, &["--remember", "coins=5"]), &["its left side is 5"]);
    assert_eq!(sim(&scene(FLAT), replay, &["--remember", "coins=five"]).status, Some(2));
}

#[test]
fn any_memory_is_written_as_lines_that_give_it_back() {
    let script = r##"fn create() {
        remember("a \"b\" # c", [1.0, -2, 1e21, 1e-7, (), '#', "é\\\n\"#", #{ "x y": [true] }]);
        remember("nothing", ());
        remember("", -9223372036854775807 - 1);
    }"##;
    let game = Scene::bare("P").kind("player", script).start().game;
    let memory = &game.world().memory;
    let options = Options {
        remembered: memory_text(memory),
        saved: Some(pixelstep::internals::sim::saves::encode(memory)),
        ..Options::default()
    };
    let lines = Start::new(&game.host, &game.content, &options).unwrap().replay.write(&[], &Default::default(), &[]);
    let again = Start::new(&game.host, &game.content, &replaying(&lines)).unwrap().replay;
    assert!(again.memory == *memory && again.saves == *memory, "{lines}");
    assert_eq!(again.write(&[], &again.inputs, &again.notes), lines);
}

#[test]
fn a_quit_ends_sim_and_fails_any_check_that_was_still_to_come() {
    let scene = Scene::bare("P\n#").kind("player", "fn step() { if tick() == 3 { quit(); } }");
    assert_mentions(&sim(&scene, "10", &[]).stdout, &["\"ticks\":3,"]);
    assert_fails(sim(&scene, "10\nexpect true", &[]), &["quit on tick 3"]);
}

#[test]
#[ignore = "searches for long, in a debug build"]
fn the_samples_tests_survive_a_change_of_gravity() {
    let output = pixelstep(env!("CARGO_MANIFEST_DIR").as_ref(), &["test", "--set", "grav=0.1"]);
    assert_eq!(output.status, Some(0), "{}{}", output.stdout, output.stderr);
}

#[test]
#[ignore = "searches for a minute"]
fn a_tuning_that_leaves_the_springs_short_is_soon_in_doubt_there() {
    let game = crate::released::released("sample").set("jump_speed", "4.83").set("grav", "0.246");
    let game = game.set("walk_speed", "2.18").set("terminal_velocity", "5.2");
    let first_doubt = |search: LevelSearch| {
        let doubt = RefCell::new(None);
        let (mut search, note) = (search, |findings: &Findings| _ = doubt.replace(Some(findings.clone())));
        search.on_doubt = &note;
        search.solve();
        doubt.take().unwrap()
    };
    let (Game { host, content, .. }, start) = (game.start().game, game.options);
    for (level, spring) in [("meadow", 1512), ("cave", 1608)] {
        // Only `--remember` keeps it from going on to try what can be brought there.
        let start =
            Options { level: Some(level.to_owned()), remembered: vec![("a".into(), "1".into())], ..start.clone() };
        let options = SearchOptions { most_ticks: DEFAULT_TICKS / 3, ..start.into() };
        let findings = first_doubt(LevelSearch::new(&host, &content, &options, &|_| true).unwrap());
        assert!(findings.furthest.unwrap().0.abs_diff(spring) < 32, "{:?}", findings.furthest);
        assert!(findings.untouched.iter().any(|(kind, ..)| kind == "exit"));
    }
}

fn finished(background: &BackgroundSearch, files: &Files, options: &Options) -> Arc<SearchReport> {
    background.search(files.clone(), options.clone(), None);
    let began = Instant::now();
    while matches!(background.report().status, SearchStatus::Sought | SearchStatus::InDoubt) {
        assert!(began.elapsed() < Duration::from_secs(300), "the search never ended");
        std::thread::sleep(Duration::from_millis(5));
    }
    background.report()
}

#[test]
fn a_background_search_finds_the_way_tries_it_first_after_a_change_and_says_when_it_is_lost() {
    let background = BackgroundSearch::new().unwrap();
    let open = scene("E = exit to=ending\n---\n#########\n.\n P #   E\n#########");
    let first = finished(&background, &open.files, &open.options);
    let Findings { route, furthest, tiles, .. } = &first.findings;
    assert_eq!((first.status, route.positions[0].foot(), *furthest), (SearchStatus::Found, (24, 48), None));
    assert!(tiles.contains(&(16, 32)));

    let again = finished(&background, &open.files, &open.options);
    // It watches the level for 200 ticks before it moves.
    assert!(again.status == SearchStatus::Found && again.findings.searched as usize <= 200 + route.keys.len());

    let weak = open.clone().set("jump_speed", "1.0");
    let lost = finished(&background, &weak.files, &weak.options);
    let Findings { route, furthest, .. } = &lost.findings;
    assert!(lost.status == SearchStatus::Lost && furthest.unwrap().0 < 48 && !route.keys.is_empty(), "{lost:?}");

    let broken = open.clone().kind("exit", "fn (");
    let unknown = finished(&background, &broken.files, &broken.options);
    assert!(unknown.status == SearchStatus::Unknown && unknown.error.is_some());
}

#[test]
fn an_old_route_that_no_longer_works_says_where_before_any_search() {
    let open = scene("E = exit to=ending\n---\n.\n.\n.\n P           E\n######    ####");
    let route = solve_all(&open, &["test"], 1, 1).remove(0).2.route;
    let ends = [open.clone(), open.clone().set("grav", "0.6")].map(|scene| {
        let (game, options) = (scene.start().game, SearchOptions::from(scene.options.clone()));
        LevelSearch::new(&game.host, &game.content, &options, &|_| true).unwrap().try_first(route.clone())
    });
    assert!(matches!(ends, [None, Some((..=100, 64))]), "{ends:?}");
}

#[test]
fn a_background_search_shows_nothing_of_a_search_that_was_replaced_or_cancelled() {
    let (background, open) = (BackgroundSearch::new().unwrap(), scene(FLAT));
    background.search(open.files.clone(), Options { level: Some("no_key".to_owned()), ..Options::default() }, None);
    let report = finished(&background, &open.files, &open.options);
    assert_eq!((report.level.as_str(), report.status), ("test", SearchStatus::Found));
    background.cancel();
    std::thread::sleep(Duration::from_millis(50));
    assert_eq!(background.report().status, SearchStatus::Unknown);
}
