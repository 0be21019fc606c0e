//! Pausing, freezing, saves and music: what makes levels into a game.

use pixelstep::internals::script::Sound;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Run, Scene, assert_mentions, holding, pixelstep, seeded};
use crate::survivors::two_rooms;

fn player(script: &str) -> Scene {
    Scene::bare("P...\n####").kind("player", script)
}

#[track_caller]
fn value_of(code: &str) -> Value {
    player(&format!("fn create() {{ this.out = {{ {code} }}; }}")).start().get("player", "out")
}

/// Prints each tick that it steps in or waits in, and what is pressed then.
const PAUSER: &str = r#"
    fn create() { enter("a"); }
    fn state_a() {
        print(`${tick()}:${this.state_time}${if pressed("jump") { "!" } else { "" }}${if released("jump") { "." } else { "" }}`);
        if pressed("up") { set_paused(true); }
        if pressed("action") { freeze(3); freeze(2); }
    }
    fn while_paused() {
        print(`p${tick()} ${is_paused()}`);
        if pressed("up") { set_paused(false); }
        if pressed("down") { restart_level(); }
    }"#;

fn prints_of(ticks: &[&str]) -> String {
    let mut run = player(PAUSER).start();
    ticks.iter().for_each(|actions| _ = run.hold(1, actions));
    assert_eq!(run.game.world().tick, ticks.len() as u64);
    run.prints.join(", ")
}

#[test]
fn while_paused_only_its_hook_runs_and_time_stands_still() {
    assert_eq!(prints_of(&["", "up", "", "up", ""]), "1:0, 2:1, p2 true, p2 true, 3:2");
}

#[test]
fn a_new_level_ends_a_pause_and_a_freeze() {
    assert_eq!(prints_of(&["up", "down", ""]), "1:0, p1 true, 2:0");
    let mut run = player(PAUSER).start();
    run.hold(1, "up action").game.tick(&holding("").restarting(), None).0.unwrap();
    assert_eq!(run.wait(1).prints, ["1:0", "3:1"]);
}

#[test]
fn the_longest_freeze_wins_and_outranks_a_pause() {
    assert_eq!(prints_of(&["action", "", "", "", ""]), "1:0, 2:1");
    assert_eq!(prints_of(&["action up", "", "", "", ""]), "1:0, p1 true");
}

#[test]
fn a_tap_during_a_freeze_is_held_for_the_first_tick_after() {
    assert_eq!(prints_of(&["action", "", "jump", "", "", ""]), "1:0, 2:1!, 3:2.");
    assert_eq!(prints_of(&["action jump", "", "jump", "jump", "jump"]), "1:0!, 2:1!");
    assert_eq!(prints_of(&["action jump", "jump", "jump", "jump", "jump"]), "1:0!, 2:1");
    assert_eq!(prints_of(&["action jump", "jump", "", "", ""]), "1:0!, 2:1.");
}

#[test]
fn no_press_is_lost_next_to_a_freeze() {
    // Let go during it, and pressed again as it ends.
    assert_eq!(prints_of(&["action jump", "", "", "", "jump"]), "1:0!, 2:1!");
    // Tapped during it, and again just after, or as a second freeze begins.
    assert_eq!(prints_of(&["action", "jump", "", "", "", "jump"]), "1:0, 2:1!, 3:2!");
    assert_eq!(prints_of(&["action", "jump", "", "", "action", "jump", "", "", ""]), "1:0, 2:1!, 3:2!");
}

#[test]
fn a_level_that_begins_paused_does_so_after_a_restart_too() {
    let mut run = player("fn create() { set_paused(true); } fn step() { throw 1; }").start();
    assert!(run.wait(1).game.tick(&holding("").restarting(), None).0.is_ok());
}

#[test]
fn nothing_touches_or_animates_while_paused() {
    let scene = Scene::sample("c = coin\n---\nPc\n##");
    let mut run = scene
        .kind("player", "fn create() { this.coins = 0; set_paused(true); } fn while_paused() { this.x = 24; }")
        .start();
    assert_eq!((run.wait(20).get("coin", "frame"), run.at("player").0), (json!(0), 24));
}

#[test]
fn saves_are_apart_from_what_is_remembered() {
    let both = r#"save("a", 1.0); remember("a", 2);"#;
    assert_eq!(value_of(&format!(r#"{both} forget_all(); [saved("a", 0), recall("a", 0)]"#)), json!([1.0, 0]));
    assert_eq!(value_of(&format!(r#"{both} erase_saves(); [saved("a", 0), recall("a", 0)]"#)), json!([0, 2]));
    assert_mentions(
        &player(r#"fn create() { save("a", [this]); }"#).try_start().err().unwrap(),
        &["`save` cannot keep an entity"],
    );
}

#[test]
fn music_carries_across_levels_and_the_same_name_changes_nothing() {
    let script = r#"fn step() { music(if tick() < 4 { "a" } else { "" }, #{ fade: tick() * 10 }); set_volume("music", 0.5); restart_level(); }"#;
    let mut run = player(script).file("assets/sounds/a.wav", "").start();
    let heard = |run: &Run| {
        let track = &run.game.world().soundtrack;
        (track.music.name.to_string(), track.music.fade, track.music.since, track.music_volume, track.sound_volume)
    };
    assert_eq!(heard(run.wait(3)), ("a".to_owned(), 10, 1, 0.5, 1.0));
    assert_eq!(heard(run.wait(2)), (String::new(), 40, 4, 0.5, 1.0));
    run.game.seek(2);
    assert_eq!(heard(&run).0, "a");
}

#[test]
fn a_sound_takes_options_and_a_misspelt_one_is_a_mistake() {
    let playing =
        |options: &str| player(&format!(r#"fn step() {{ play("a", {options}); }}"#)).file("assets/sounds/a.wav", "");
    let (_, effects) = playing("#{ pitch: 2 }").start().game.tick(&holding(""), None);
    assert_eq!(effects.sounds, [Sound { name: "a".into(), volume: 1.0, pitch: 2.0 }]);
    assert_mentions(&playing("#{ pich: 2 }").try_start().err().unwrap(), &["player.rhai:1:", "did you mean `pitch`?"]);
    assert_mentions(&playing("#{} + #{ pich: 2 }").start().try_hold(1, "").unwrap_err(), &["did you mean `pitch`?"]);
    assert_mentions(
        &playing("#{ pitch: 0 }").start().try_hold(1, "").unwrap_err(),
        &["the option `pitch` of `play` must be from"],
    );
}

#[test]
fn a_reloads_trial_of_create_does_none_of_it() {
    let mut run = player("fn create() {}").file("assets/sounds/a.wav", "").start();
    let before = run.wait(1).game.world().complete_state();
    let all = r#"fn create() { set_paused(true); freeze(5); persist(); save("a", 1); music("a"); camera_shake(3, 9); camera_bounds(0, 0, 9, 9); quit(); }"#;
    run.save("scripts/entities/player.rhai", all).unwrap();
    assert_eq!(run.game.world().complete_state(), before);
}

#[test]
fn quit_ends_sim_and_check_as_the_tick_ends() {
    let game = player("fn step() { if tick() == 7 { quit(); } }").on_disk();
    assert_mentions(&pixelstep(game.path(), &["sim"]).stdout, &["{\"ticks\":7,"]);
    for (hook, ticks) in [("create", 0), ("step", 1)] {
        let game = player(&format!("fn {hook}() {{ quit(); }} fn draw() {{ throw 1; }}")).on_disk();
        assert_mentions(&pixelstep(game.path(), &["sim"]).stdout, &[&format!("{{\"ticks\":{ticks},")]);
        assert_eq!(pixelstep(game.path(), &["check"]).status, Some(0));
    }
}

#[test]
fn lerp_and_random_int_include_both_ends() {
    assert_eq!(
        value_of("[lerp(2, 4, 0), lerp(0.1, 0.3, 1), lerp(2, 4, 0.25), lerp(2, 4, 2)]"),
        json!([2.0, 0.3, 2.5, 6.0])
    );
    let seen = value_of("let seen = #{}; for i in 0..200 { seen[`${random_int(-1, 2)}`] = 1; } seen.keys()");
    assert_eq!(seen, json!(["-1", "0", "1", "2"]));
}

#[test]
fn released_is_true_for_the_one_tick_after_letting_go() {
    let mut run = player(r#"fn step() { if released("jump") { print(tick()); } }"#).start();
    assert_eq!(run.wait(1).hold(2, "jump").wait(3).hold(1, "jump").wait(1).prints, ["4", "8"]);
}

/// Every key does something that stops time, outlasts the level or leaves it.
const BUSY: &str = r#"
    fn create() { if random() < 0.5 { persist(); } this.starts = 0; }
    fn level_started() { this.starts += 1; spawn("e", this.x, 0, #{ owner: this }); }
    fn step() {
        move_x(axis());
        if pressed("up") { set_paused(true); }
        if pressed("jump") { freeze(random_int(1, 6)); camera_shake(3, 9); save("jumps", saved("jumps", 0) + 1); }
        if pressed("action") { load_level(choose(["test", "next"])); music(choose(["", "a"])); }
    }
    fn while_paused() {
        if pressed("up") { set_paused(false); }
        if pressed("jump") { erase_saves(); set_volume("sound", random()); freeze(2); }
        if pressed("action") { restart_level(); }
    }"#;

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rewinding_previewing_and_replaying_equal_playing(
        ticks in vec(prop::sample::select(&["", "", "right", "left", "up", "jump", "right jump", "action"][..]), 20..150),
        stop in any::<prop::sample::Index>(),
    ) {
        let scene = two_rooms("").kind("player", BUSY).file("assets/sounds/a.wav", "");
        let (mut run, stop) = (scene.start(), stop.index(ticks.len()));
        let play = |run: &mut Run, ticks: &[&str]| ticks.iter().map(|actions| run.hold(1, actions).game.world().clone()).collect::<Vec<_>>();
        let played = play(&mut run, &ticks);
        let recording = pixelstep::internals::tools::Recording::of(&run.game, &[]).text;

        run.game.seek(stop as u64 + 1);
        prop_assert_eq!(run.game.world().complete_state(), played[stop].complete_state());
        let this_level = played[stop..].iter().take_while(|world| world.level_starts == played[stop].level_starts);
        let feet: Vec<_> = this_level.map(|world| world.space.body(world.player().unwrap()).shape).map(|at| (at.x, at.y)).collect();
        if stop + 1 < ticks.len() {
            let mut preview = pixelstep::internals::tools::Preview::new(&run.game, None);
            preview.advance(&run.game, std::time::Duration::MAX);
            prop_assert_eq!(&preview.new.points[..feet.len()], &feet);
        }
        for (again, first) in play(&mut run, &ticks[stop + 1..]).iter().zip(&played[stop + 1..]) {
            prop_assert_eq!(again.complete_state(), first.complete_state());
        }

        let mut replayed = scene.clone();
        replayed.options.replay = Some(pixelstep::internals::files::Source::decode("run.replay", recording.as_bytes()));
        let mut game = replayed.start().game;
        for world in &played {
            let input = game.replay.inputs.at(world.tick).unwrap().clone();
            game.tick(&input, None).0.unwrap();
            prop_assert_eq!(game.world().complete_state(), world.complete_state());
        }
    }
}
