//! The sample as a whole game: its title, menu, clock, camera, fades and ending.

use pixelstep::internals::physics::Rect;
use pixelstep::internals::script::{Art, Draw, DrawHooks, Figure};

use crate::support::{LEVEL, Run, Scene, dedent, pixelstep};

/// The level, with today's sample game round it, less the replays of the sample's own levels.
pub fn sample(level: &str) -> Scene {
    let (mut scene, files) = (Scene::bare(""), crate::sample::files());
    for path in files.under("").filter(|path| !path.starts_with("tests/")) {
        scene.files.insert(path, files.bytes(path).unwrap());
    }
    scene.file(LEVEL, level)
}

pub fn view(run: &Run) -> Rect {
    run.game.world().view(run.game.now.content.settings.view_size)
}

pub fn level(run: &Run) -> String {
    run.game.world().level_name.to_string()
}

/// A text and its shadow count as one.
pub fn hud_text(run: &mut Run) -> Vec<String> {
    let view = view(run);
    let game = &mut run.game;
    let frame = DrawHooks::default().draw(&game.host, &mut game.now.world, &game.now.content.program, view);
    assert_eq!(frame.error.map(|error| error.to_string()), None);
    let text = |draw: &Draw| if let Draw::Text { text, .. } = draw { Some(text.to_string()) } else { None };
    let mut texts: Vec<String> = frame.hud.iter().filter_map(text).collect();
    texts.dedup();
    texts
}

#[track_caller]
fn assert_shows(run: &mut Run, text: &str) {
    let shown = hud_text(run);
    assert!(shown.iter().any(|line| line == text), "expected {text:?} in {shown:?}");
}

/// Presses and lets go of each action in turn.
fn tap<'a>(run: &'a mut Run, actions: &str) -> &'a mut Run {
    actions.split(' ').fold(run, |run, action| run.hold(1, action).wait(1))
}

fn in_level(name: &str) -> Scene {
    let mut scene = sample("#");
    scene.options.level = Some(name.to_owned());
    scene
}

fn volumes(run: &Run) -> (f64, f64) {
    let soundtrack = &run.game.world().soundtrack;
    (soundtrack.music_volume, soundtrack.sound_volume)
}

fn music(run: &Run) -> &str {
    &run.game.world().soundtrack.music.name
}

/// The game with a meadow that leads straight to the ending.
fn short_game() -> Scene {
    in_level("meadow")
        .file("assets/levels/meadow.txt", "T = title\nc = coin\nE = exit to=ending\n---\nTP cc E\n########")
}

fn go_home(run: &mut Run) -> &mut Run {
    run.hold_until("right", |run| run.all("home", "state") == ["reached"]);
    run.wait(300)
}

#[test]
fn the_sample_has_no_warning_and_keeps_its_jump() {
    let game = sample("P\n#").on_disk();
    let checked = pixelstep(game.path(), &["check"]);
    assert!(checked.stdout.contains(" 0 errors, 0 warnings"), "{}", checked.stderr);
    let jump: serde_json::Value = serde_json::from_str(&pixelstep(game.path(), &["jump", "--json"]).stdout).unwrap();
    assert_eq!(["height", "ticks", "distance"].map(|figure| &jump["held"][figure]), [49, 50, 112]);
}

#[test]
fn the_first_key_sends_the_title_away_and_already_moves_the_player() {
    let mut run = in_level("meadow").start();
    assert_shows(run.wait(300), "It is late, little fox");
    assert_eq!(music(&run), "homeward");
    assert_eq!(run.hold(1, "jump").get("player", "yvel"), -4.0);
    assert_eq!(hud_text(run.wait(90)), ["0", "0:01.5"]);
}

#[test]
fn saving_the_first_level_in_mid_run_does_not_bring_the_title_back() {
    let mut run = in_level("meadow").start();
    run.hold(70, "right").edit("assets/levels/meadow.txt", "Hold [jump]", "Keep [jump] down").unwrap();
    assert_eq!(hud_text(run.wait(1)), ["0", "0:01.1"]);
    assert_eq!(["camera", "hud", "menu"].map(|kind| run.count(kind)), [1, 1, 1]);
}

#[test]
fn the_menu_opens_at_the_title_and_at_home_and_hides_their_text() {
    let menu = ["Paused", ">", "Play on", "Music", "Sound", "Restart level"];
    assert_eq!(hud_text(tap(in_level("meadow").start().wait(5), "menu")), menu);
    assert_eq!(hud_text(tap(go_home(&mut in_level("ending").start()).wait(70), "menu")), menu);
}

#[test]
fn the_title_and_the_signs_name_the_controls_in_use() {
    let mut title = in_level("meadow").start();
    let mut sign = sample("s = sign text=\"[action] throws [a] bomb\"\n---\nPs\n##").start();
    for (button, at_the_title, on_the_sign) in [
        ("x", "[←][→] run   [X] leap   [Enter] pause", "[Z] throws [a] bomb"),
        ("pad_up", "[←][→] run   [A] leap   [Start] pause", "[X] throws [a] bomb"),
        ("touch_up", "[←][→] run   [jump] leap   [menu] pause", "[action] throws [a] bomb"),
    ] {
        for (run, text) in [(&mut title, at_the_title), (&mut sign, on_the_sign)] {
            run.game.host.control_names.borrow_mut().note_press(button);
            assert_shows(run, text);
        }
    }
}

#[test]
fn the_menu_stops_the_game_and_the_clock_and_leaving_it_is_no_jump() {
    let mut run = in_level("meadow").start();
    let paused_at = run.hold(30, "left").hold(1, "menu").at("player");
    assert_eq!(run.hold(120, "right").at("player"), paused_at);
    assert_shows(&mut run, "Paused");
    assert_eq!(hud_text(run.hold(2, "jump")), ["0", "0:00.5"]);
    assert_eq!(run.hold(10, "jump").get("player", "state"), "ground");
}

#[test]
fn the_menu_sets_each_volume_within_its_range_and_saves_it() {
    let mut run = sample("P\n#").start();
    assert_eq!(volumes(&run), (0.7, 0.7));
    assert_eq!(volumes(tap(&mut run, "menu down left left down right right right right menu")), (0.5, 1.0));
    assert!(!hud_text(&mut run).contains(&"Paused".to_owned()));

    let mut next_day = sample("P\n#").start();
    next_day.game.now.world.saves = run.game.world().saves.clone();
    assert_eq!(volumes(tap(&mut next_day, "menu up jump")), (0.5, 1.0));
}

#[test]
fn the_volumes_follow_what_another_tab_saves_in_play_and_in_the_menu() {
    let muted = tap(&mut sample("P\n#").start(), &format!("menu down{}", " left".repeat(7))).game.world().saves.clone();
    for keys in ["", "menu"] {
        let mut run = sample("P\n#").start();
        tap(&mut run, keys).game.now.world.saves = muted.clone();
        assert_eq!(volumes(run.wait(20)), (0.0, 0.7));
    }
}

#[test]
fn before_its_first_tick_a_level_shows_no_plain_box() {
    for level in ["meadow", "mill", "cave", "ending"] {
        let mut run = in_level(level).start();
        let (view, game) = (view(&run), &mut run.game);
        let frame = DrawHooks::default().draw(&game.host, &mut game.now.world, &game.now.content.program, view);
        let is_a_box = |draw: &Draw| matches!(draw, Draw::Figure(Figure { art: Art::Box, .. }));
        assert!(!frame.over_tiles.iter().any(is_a_box), "{level}");
    }
}

#[test]
fn the_menu_restarts_the_level_but_its_own_key_only_closes_it() {
    let mut run = sample("c = coin\n---\nPc\n####").start();
    assert_eq!(run.hold(20, "right").count("coin"), 0);
    assert_eq!(tap(&mut run, "menu up menu").count("coin"), 0);
    tap(&mut run, "menu up jump");
    assert_eq!((run.at("player"), run.count("coin"), run.count("menu")), ((8, 16), 1, 1));
    assert!(run.hold(5, "right").at("player").0 > 8);
}

#[test]
fn a_level_changes_in_the_dark_and_the_music_plays_through() {
    let mut run = short_game().start();
    let tune = run.game.world().soundtrack.music.clone();
    run.hold_until("right", |run| run.count("fade") == 1);
    assert_eq!(run.hold_until("menu", |run| level(run) == "ending"), 16, "the menu does not open in the dark");
    assert_eq!(run.all("fade", "darkness"), [1.0]);
    assert_eq!(run.hold_until("", |run| run.count("fade") == 0), 16);
    assert_eq!(run.game.world().soundtrack.music, tune);
}

#[test]
fn home_counts_the_coins_and_keeps_only_the_best_time() {
    let mut run = short_game().start();
    let best = |run: &mut Run| hud_text(run).into_iter().find(|line| line.to_lowercase().contains("best")).unwrap();
    let again = |run: &mut Run| {
        run.wait(70).hold_until("jump", |run| level(run) == "meadow");
        assert_eq!((run.get("player", "coins"), music(run)), (0.into(), "homeward"));
    };
    assert_shows(go_home(run.hold(1, "up").wait(120)), "Coins found: 5 of 8");
    assert_eq!(best(run.wait(60)), "0:05.5 is your best time!");
    assert_eq!(music(&run), "");

    again(&mut run);
    assert_eq!(best(&mut run), "Best time 0:05.5");
    assert_eq!(best(go_home(run.hold(1, "up").wait(3720))), "Time 1:05.5, best 0:05.5");
    again(&mut run);
    assert_eq!(best(go_home(run.wait(600))), "0:03.5 is your best time!");
}

#[test]
fn the_total_at_home_counts_each_coin_and_pot_once_through_restarts() {
    let mut run = sample("c = coin\no = pot\nE = exit to=ending\n---\nocPc..E\n########").start();
    assert_eq!(run.hold(20, "right").count("coin"), 1);
    assert_eq!(tap(&mut run, "menu up jump").count("coin"), 2);
    run.hold_until("right", |run| level(run) == "ending" && run.get("player", "coins") == 2);
    assert_eq!(tap(&mut run, "menu up jump").get("player", "coins"), 1);
    assert_shows(go_home(&mut run), "Coins found: 4 of 9");
}

#[test]
fn a_run_that_skips_the_title_sets_no_time() {
    let mut run = in_level("ending").start();
    assert_eq!(hud_text(go_home(&mut run)), ["You made it home!", "Coins found: 3 of 6", "Press [X] to play again"]);
    assert!(run.game.world().saves.is_empty());
}

#[test]
fn the_guardian_sleeps_until_it_is_neared_hurts_only_who_is_on_the_floor_as_it_lands_and_can_be_stomped_at_rest() {
    for (keys, health) in [("", 2), ("jump", 3)] {
        let mut run = sample("G = guardian\n---\nP         G\n############").start();
        assert_eq!(run.wait(200).at("guardian"), (168, 16));
        run.hold_until("right", |run| run.at("player").0 > 120);
        run.hold_until("", |run| run.at("guardian").1 < -30);
        run.wait(10).hold_until(keys, |run| run.get("guardian", "state") == "rest");
        assert_eq!(run.get("player", "health"), health);
    }
    let mut run = sample("G = guardian\n---\nP    G\n############").start();
    run.hold_until("", |run| run.get("guardian", "state") == "rest");
    assert_eq!(run.hold(36, "right jump").wait(30).count("guardian"), 0);
}

#[test]
fn missing_the_first_jump_costs_only_a_jump_out_on_either_side() {
    for way in ["left jump", "right jump"] {
        let mut run = in_level("meadow").start();
        let (_, floor) = run.at("player");
        assert_eq!(run.hold(200, "right").at("player").1, floor + 32);
        assert_eq!(run.hold(35, way).wait(20).at("player").1, floor, "{way}");
    }
}

fn plain() -> Run {
    sample(&dedent(&format!("{0}{1}P\n{2}\n{0}", ".\n".repeat(12), ".".repeat(40), "#".repeat(80)))).start()
}

#[test]
fn the_camera_looks_the_way_the_player_runs_and_never_jerks() {
    let mut run = plain();
    for (key, lead) in [("right", 32), ("left", -32)] {
        for _ in 0..70 {
            let before = view(&run).left;
            assert!((view(run.hold(1, key)).left - before).abs() <= 4);
        }
        assert_eq!(i64::from(view(&run).left) + 160 - run.at("player").0, lead);
    }
}

#[test]
fn the_camera_holds_still_for_a_hop() {
    let mut run = plain();
    let before = view(run.wait(20));
    assert!((0..60).all(|tick| view(run.hold(1, if tick < 5 { "jump" } else { "" })) == before));
}

#[test]
fn the_player_stretches_in_a_jump_squashes_on_landing_and_recovers() {
    let mut run = plain();
    let stretch = |run: &Run| run.get("player", "stretch").as_f64().unwrap();
    assert!(stretch(run.hold(1, "jump")) > 0.2);
    assert!(stretch(run.hold(49, "jump")) < -0.2);
    assert_eq!(stretch(run.wait(10)), 0.0);
}

#[test]
fn a_blast_shakes_the_view_for_a_moment() {
    let mut run = plain();
    let before = view(run.hold(1, "action").wait(20));
    run.hold_until("", |run| run.get("bomb", "state") == "blast");
    assert_ne!(view(&run), before);
    assert_eq!(view(run.wait(16)), before);
}
