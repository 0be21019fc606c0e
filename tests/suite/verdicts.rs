//! What the search says of levels that a plainer one would misjudge.

use std::path::Path;

use pixelstep::internals::platform::Folder;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::search::{Findings, is_teleport};
use serde_json::{Value, json};

use crate::every_jump::{HEAVY, INSTANT, PLAYER, RUNNER, game, measured, text_of, true_window};
use crate::playtesting::{narrowest, windows_only};
use crate::solving::{assert_passes, puzzles, scene, search_all, sim, solve, solve_all};
use crate::support::{Output, Scene, assert_mentions, pixelstep};

/// With room to jump in, the player at its left end, and the exit at its right.
fn over(floor: &str) -> String {
    format!(".\n.\n.\n.\n.\n.\n.P{}E\n{floor}", ".".repeat(floor.len() - 3))
}

fn windows(findings: &Findings) -> Vec<usize> {
    findings.tightest.iter().map(|press| press.window).collect()
}

fn measure(scene: &Scene) -> Findings {
    search_all(scene, &["test"], 1, 1, windows_only).remove(0).2
}

fn playtest(scene: &Scene, more: &[&str]) -> (Output, Value) {
    let (game, arguments) = (scene.on_disk(), [&["playtest", "--level", "test"], more].concat());
    let json = pixelstep(game.path(), &[&arguments[..], &["--json"]].concat()).stdout;
    (pixelstep(game.path(), &arguments), serde_json::from_str(&json).unwrap())
}

#[test]
fn a_late_landing_does_not_narrow_the_next_jump() {
    let pillars = [(0, 8, 3), (4, 4, 3), (4, 4, 3), (4, 9, 3)];
    let (found, truth) =
        (windows(&measured(&text_of(&pillars, false), HEAVY, 1)[0]), true_window(&pillars, HEAVY, 0.0));
    assert!(found.len() == 3 && found[0].abs_diff(truth) <= 1, "{found:?}, not {truth}");
}

#[test]
fn stepping_stones_are_alike_on_every_seed_and_no_easier_with_a_weaker_jump() {
    let stones = over("######...#...#...#...#...####");
    let usual = Vec::from_iter(measured(&stones, INSTANT, 4).iter().map(narrowest));
    assert!(usual == [13; 4] || usual == [14; 4], "{usual:?}");
    let weaker = [3.7, 3.4, 3.1].map(|jump| narrowest(&measured(&stones, INSTANT.with_jump(jump), 1)[0]));
    assert!([&usual[..1], &weaker].concat().is_sorted_by(|stronger, weaker| stronger >= weaker), "{weaker:?}");
}

#[test]
fn under_a_low_ceiling_the_jump_is_tapped() {
    let level = "####################\n.\n.P.................E\n##########..########";
    assert_eq!(windows(&measured(level, INSTANT, 1)[0]), [13]);
}

#[test]
fn a_run_button_is_held() {
    for gap in [4, 6, 7, 8] {
        let pillars = [(0, 14, 3), (gap, 9, 3)];
        let found = narrowest(&measured(&text_of(&pillars, false), RUNNER, 1)[0]);
        assert!(found.abs_diff(true_window(&pillars, RUNNER, 0.0)) <= 1, "{gap}: {found}");
    }
}

#[test]
fn the_action_that_jumps_is_found_by_trying_and_a_shot_has_no_window() {
    let plain = game(&over("##########.....#########"), INSTANT);
    let shot = "fn step() { if pressed(\"jump\") { spawn(\"shot\", this.x, this.y); }";
    let on_up = plain.clone().kind("player", &PLAYER.replace("\"jump\"", "\"up\"").replace("fn step() {", shot));
    let (plain, on_up) = (measure(&plain), measure(&on_up.kind("shot", "fn step() { destroy(); }")));
    assert_eq!((on_up.tightest[0].action, windows(&on_up)), ("up", windows(&plain)));
    assert_eq!(windows(&plain).len(), 1);
}

#[test]
#[ignore = "searches for long, in a debug build"]
fn a_jump_that_no_plan_repeats_is_named_and_the_level_is_not_called_easy() {
    let level = include_str!("../puzzles/assets/levels/wall_jump.txt");
    let (output, line) = playtest(&scene(level), &[]);
    assert_mentions(&output.stdout, &["1 not measured, no trap", "not measured: jumps at ("]);
    assert!(line["unmeasured"][0]["x"].is_i64() && !output.stdout.contains("nothing tight"), "{line}");
}

#[test]
#[ignore = "searches for long, in a debug build"]
fn a_boss_is_beaten_whatever_its_health() {
    let shooting = "fn step() { if pressed(\"action\") { spawn(\"shot\", this.x, this.y - 4); }";
    let boss = "fn create() { this.left = prop(\"health\", 1); }
        fn touch_shot(shot) { shot.destroy(); this.left -= 1; if this.left == 0 { load_level(\"end\"); } }";
    for health in [12, 100] {
        let scene = game("", INSTANT)
            .file(crate::support::LEVEL, &format!("B = boss health={health}\n---\n.\n.\n P         B\n##############"))
            .kind("player", &PLAYER.replace("fn step() {", shooting))
            .kind("shot", "fn create() { this.w = 4; this.h = 4; } fn step() { if !move_x(5) { destroy(); } }")
            .kind("boss", boss);
        assert!(solve_all(&scene, &["test"], 2, 2).iter().all(|(.., findings)| findings.to.is_some()), "{health}");
    }
}

#[test]
fn the_search_goes_on_from_a_change_that_is_made_in_mid_air() {
    let legend = "E = exit\no = orb\nr = ledge lit=true\nb = ledge lit=false\n---\n";
    let grid = ".\n.\n.....o....o....o\n.\n.P....................E\n###...bb...rr...bb..###";
    let orb = r#"fn create() { this.last = -100; }
        fn touch_player(player) {
            if tick() > this.last + 30 { for ledge in find_all("ledge") { ledge.send("flip"); } }
            this.last = tick();
        }"#;
    let ledge = r#"fn create() { this.lit = !prop("lit", true); this.on_flip(); }
        fn on_flip() { this.lit = !this.lit; this.body = if this.lit { "jumpthrough" } else { "actor" }; }"#;
    let scene = game("", INSTANT).file(crate::support::LEVEL, &format!("{legend}{grid}"));
    for (_, seed, findings) in solve_all(&scene.kind("orb", orb).kind("ledge", ledge), &["test"], 4, 2) {
        assert!(findings.to.is_some() && findings.searched < 100_000, "seed {seed}: {}", findings.searched);
    }
}

#[test]
fn a_reach_gets_past_ladders_and_levers_and_fails_only_after_all_its_ticks() {
    for level in ["ladder", "two_levers"] {
        assert_passes(sim(&puzzles(), &format!("level {level}\nreach level_name() == \"ending\""), &[]));
    }
    let output = sim(&Scene::bare("P\n#").kind("player", ""), "level test\nreach false", &[]);
    assert_mentions(&output.stderr, &["no way was found to make this true, in 1000000 ticks"]);
}

#[test]
#[ignore = "searches for long, in a debug build"]
fn a_level_that_needs_a_pickup_from_two_levels_before_is_tried_with_it() {
    let exit = "fn touch_player(player) { remember(\"time\", tick()); load_level(prop(\"to\", \"end\")); }";
    for (keep, read, field) in [("remember", "recall", "remembered"), ("save", "saved", "saved")] {
        let scene = game(&over("######.......#####"), INSTANT)
            .file("scripts/game.rhai", "const first_level = \"a\";")
            .file("assets/levels/a.txt", "c = coin\nE = exit to=b\n---\n#######\nc  P  E\n#######")
            .file("assets/levels/b.txt", "E = exit to=test\n---\n###\nP E\n###")
            .kind("exit", exit)
            .kind("coin", &format!("fn touch_player(player) {{ {keep}(\"boots\", true); destroy(); }}"))
            .kind(
                "player",
                &PLAYER.replace("-jump -", &format!("-jump * if {read}(\"boots\", false) {{ 1.5 }} else {{ 1.0 }} -")),
            );
        let (output, line) = playtest(&scene, &["--ticks", "100000"]);
        assert_mentions(&output.stdout, &["a way to end (needs boots=true from before); tightest"]);
        assert_eq!(line[field], json!({ "boots": true }));
        assert_passes(sim(&scene, line["replay"].as_str().unwrap(), &[]));
        assert_eq!(solve(&scene, &["--ticks", "5000", "--remember", "hat=1"]).1["solved"], false);
    }
}

#[test]
#[ignore = "searches for long, in a debug build"]
fn only_a_coin_that_cannot_be_had_is_called_untouched() {
    let behind =
        ".\n.\n.\n.\n...c\n..######\n.\n............####\n.\n.P......................E\n#########################";
    let found = search_all(&game(behind, HEAVY), &["test"], 4, 2, |search| search.playtest());
    assert!(found.iter().all(|(.., findings)| findings.untouched.is_empty()));
    let sealed = game("", INSTANT).file(crate::support::LEVEL, "tile_size = 8\nE = exit\nc = coin\n---\n#\n#\n#\n#\n#\n#\n#\n#\n#            ###\n# E   P      #c#\n################");
    let sealed = sealed.kind("coin", "fn create() { this.w = 8; this.h = 8; } fn touch_player(player) { destroy(); }");
    assert_eq!(playtest(&sealed, &[]).1["untouched"][0]["kind"], "coin");
}

#[test]
fn a_playtest_that_runs_out_of_ticks_fails_and_claims_nothing_of_traps() {
    let pit = game(
        &(over("########..#########") + "\n########..#########".repeat(4).as_str() + "\n###################"),
        INSTANT,
    );
    let (output, line) = playtest(&pit, &["--ticks", "10000"]);
    assert_eq!((output.status, &line["solved"], &line["incomplete"]), (Some(1), &json!(true), &json!(true)));
    assert!(!output.stdout.contains("no trap"), "{}", output.stdout);
    assert_eq!(playtest(&pit, &[]).1["incomplete"], false);
}

#[test]
fn a_trap_that_a_change_makes_names_the_change() {
    let level = "E = exit\nb = block\n---\n.\n.\n.\n.          E\n.       ####\n.       ####\n.       ####\n P     b####\n############";
    let block = "fn create() { this.w = 16; this.h = 32; this.body = \"solid\"; }
        fn step() { if pressed(\"down\") && alive(touching(\"player\", -2, 0)) { destroy(); } }";
    let (output, line) = playtest(&game("", INSTANT).file(crate::support::LEVEL, level).kind("block", block), &[]);
    assert_mentions(&output.stdout, &["1 trap", ": the block at (120, 128) is gone"]);
    assert_eq!(line["traps"][0]["cause"], "the block at (120, 128) is gone");
}

#[test]
fn the_route_of_a_playtest_neither_dies_nor_dithers() {
    for findings in measured(&over("######...##....###...#...####"), INSTANT, 4) {
        let feet = Vec::from_iter(findings.route.positions.iter().map(|position| position.foot()));
        assert!(!feet.array_windows().any(|&[from, to]| is_teleport(from, to)));
        // A straight run takes 210 ticks, and each of the four jumps a few changes of keys.
        assert!(feet.len() < 500 && findings.replay.lines().count() < 40, "{}", findings.replay);
    }
}

#[test]
#[ignore = "needs PIXELSTEP_REAL_LEVELS, a game with levels from the Video Game Level Corpus"]
fn real_levels_have_the_windows_of_an_exhaustive_sweep() {
    let folder = std::env::var_os("PIXELSTEP_REAL_LEVELS").expect("PIXELSTEP_REAL_LEVELS should name a folder");
    let scene = Scene { files: Folder::new(Path::new(&folder)).scan(), options: Options::default() };
    let bounds =
        [("smb-1-1", 17, 60), ("smb-1-3", 22, 60), ("smb-6-3", 14, 24), ("smb2j-1-1", 22, 60), ("smb2j-2-2", 5, 15)];
    let all = search_all(&scene, &bounds.map(|(level, ..)| level), 1, 2, |search| search.playtest());
    for ((level, _, findings), (_, lower, upper)) in all.iter().zip(bounds) {
        assert!((lower - 3..=upper).contains(&narrowest(findings)), "{level}: {}", findings.in_brief());
    }
    let out_of_reach = Vec::from_iter(all[1..4].iter().map(|(.., findings)| findings.untouched.len()));
    assert_eq!(out_of_reach, [0, 1, 0]);
}
