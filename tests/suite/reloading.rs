//! What a save keeps, what it changes, and what happens when it is wrong.

use pixelstep::internals::tools::{Event, Session};
use serde_json::json;

use crate::support::{LEVEL, Run, Scene, TUNING, assert_mentions, script_path};

const A: &str = "scripts/entities/a.rhai";

fn one(script: &str) -> Run {
    Scene::bare("a = a\n---\n.a......\n########").kind("a", script).kind("b", r#"fn create() { print("b"); }"#).start()
}

#[test]
fn changing_gravity_changes_the_jump_in_progress() {
    let mut run = Scene::sample("P...\n####").start();
    let (y, yvel) = (run.hold(10, "jump").at("player").1, run.get("player", "yvel").as_f64().unwrap());
    run.edit(TUNING, "grav = 0.17", "grav = 1.0").unwrap();
    assert_eq!((run.at("player").1, run.get("player", "yvel")), (y, json!(yvel)));
    assert_eq!(
        (run.hold(1, "jump").get("player", "yvel"), run.get("player", "state")),
        (json!(yvel + 1.0), json!("air"))
    );
}

#[test]
fn files_load_together_or_not_at_all() {
    let mut run =
        Scene::bare("a = a\n---\na").kind("a", "fn step() { this.n = n; }").file(TUNING, "const n = 1;").start();
    let error = run.change_files(|files| {
        files.insert(TUNING, "const n = 2;");
        files.insert(A, "fn step() { this.n = n +; }");
    });
    assert_mentions(&error.unwrap_err(), &["a.rhai:1:"]);
    assert_eq!(run.wait(1).get("a", "n"), 1);
    run.edit(A, "+;", "+ 10;").unwrap();
    assert_eq!(run.wait(1).get("a", "n"), 12);
}

#[test]
fn an_edit_to_create_reaches_only_fields_that_are_new_or_still_at_their_start() {
    let mut run = one(
        "fn create() { this.w = 8; this.speed = 1; this.hp = 3; this.xvel = 1; } fn step() { this.hp -= 1; this.x += 1; }",
    );
    run.wait(1);
    run.edit(
        A,
        "w = 8; this.speed = 1; this.hp = 3; this.xvel = 1;",
        "w = 9; this.speed = 2; this.hp = 9; this.xvel = 5; this.y = 0; this.fresh = this.x;",
    )
    .unwrap();
    assert_eq!(["w", "speed", "hp", "fresh"].map(|field| run.get("a", field)), [9, 2, 2, 24]);
    assert_eq!((run.at("a"), run.get("a", "xvel")), ((25, 16), json!(1.0)));
}

#[test]
fn a_constant_that_create_reads_reaches_living_entities() {
    let mut run =
        Scene::bare("a = a\n---\na").kind("a", "fn create() { this.n = n * 2; }").file(TUNING, "const n = 1;").start();
    run.edit(TUNING, "1", "4").unwrap();
    assert_eq!(run.get("a", "n"), 8);
}

#[test]
fn a_home_position_and_a_random_phase_survive_an_unrelated_edit() {
    let mut run = one(
        "fn create() { this.home = this.x; this.phase = random(); this.speed = 1; } fn step() { this.x += this.speed; random(); }",
    );
    let before = ["home", "phase"].map(|field| run.get("a", field));
    run.wait(10).edit(A, "speed = 1", "speed = 2").unwrap();
    assert_eq!((["home", "phase"].map(|field| run.get("a", field)), run.get("a", "speed")), (before, json!(2)));
}

#[test]
fn nothing_else_that_an_edited_create_does_takes_effect() {
    let mut run = one(r#"fn create() { this.child = spawn("b", 1, 1); }"#);
    let before = run.wait(1).game.world().random;
    run.edit(A, "1, 1);", r#"1, 1); this.second = spawn("b", 2, 2); remember("x", random()); restart_level();"#)
        .unwrap();
    let world = run.game.world();
    assert_eq!((world.random, world.memory.size(), &world.next_level), (before, 0, &None));
    assert_eq!(
        (run.count("b"), run.get("a", "child"), run.get("a", "second")),
        (1, json!({ "entity": 2 }), json!(null))
    );
}

#[test]
fn an_edited_create_that_fails_is_a_load_error() {
    let mut run = one("fn create() { this.n = 1; }");
    assert_mentions(&run.edit(A, "= 1", "= [][0]").unwrap_err(), &["a.rhai:1:", "in create()"]);
    assert_eq!(run.wait(1).get("a", "n"), 1);
}

#[test]
fn an_entity_whose_state_is_gone_enters_the_one_that_create_chooses() {
    let mut run = one(r#"fn create() { enter("one"); } fn state_one() { enter("two"); } fn state_two() {}"#);
    run.wait(1).edit(A, "fn state_two() {}", "fn state_two() { 1 }").unwrap();
    assert_eq!(run.get("a", "state"), "two");
    run.save(A, r#"fn create() { enter("new_one"); } fn enter_new_one() { this.x += 1; } fn state_new_one() {}"#)
        .unwrap();
    assert_eq!((run.get("a", "state"), run.at("a").0), (json!("new_one"), 25));
}

#[test]
fn an_entity_that_had_no_states_enters_its_first() {
    let mut run = one("");
    run.save(A, r#"fn create() { enter("idle"); } fn state_idle() {}"#).unwrap();
    assert_eq!(run.get("a", "state"), "idle");
}

#[test]
fn a_player_who_is_walled_in_moves_to_the_nearest_free_spot() {
    let mut run = Scene::sample("......\n......\n..P...\n######").start();
    run.hold(3, "right").save(LEVEL, "###...\n###...\n###..P\n######").unwrap();
    assert_eq!(run.at("player"), (53, 48));
}

#[test]
fn a_new_script_and_its_letter_come_alive_in_the_running_game() {
    let mut run = Scene::sample("P...\n####").start();
    run.wait(5).save(&script_path("hopper"), "fn step() { move_y(-1); }").unwrap();
    run.save(LEVEL, "h = hopper\n---\nP..h\n####").unwrap();
    assert_eq!(run.wait(3).at("hopper"), (56, 13));
}

#[test]
fn a_failed_tick_is_undone_and_tried_again_with_the_same_input_after_a_save() {
    let script = r#"fn step() { move_x(1); play("jump"); if pressed("jump") { this.hit = 1 / 0; } }"#;
    let scene = Scene::sample("a = a\n---\na.......").kind("a", script);
    let mut session = Session::open(scene.files.clone(), scene.options.clone());
    (0..20).for_each(|_| assert!(session.tick()));
    let state = |session: &Session| session.game.as_ref().unwrap().world().complete_state();
    let before = state(&session);
    session.events.clear();
    session.set_button("x", true);
    session.set_button("x", false);
    assert!(!session.tick() && !session.tick());
    assert_eq!(state(&session), before);
    let [Event::Mistake(error)] = &session.events[..] else { panic!("{:?}", session.events) };
    assert_mentions(&error.to_string(), &["a.rhai:1:", "a #1", "tick 21"]);

    session.reload(scene.kind("a", &script.replace("/ 0", "/ 1")).files);
    assert!(session.tick());
    let world = session.game.as_ref().unwrap().world();
    assert_eq!((world.tick, world.entity(0).fields.len()), (21, 1));
}

#[test]
fn a_session_on_a_broken_game_waits_for_the_fix() {
    let scene = Scene::bare("P").kind("player", "fn step( {");
    let mut session = Session::open(scene.files.clone(), scene.options.clone());
    assert!(!session.tick() && session.reloader.errors.len() == 1);
    session.reload(scene.kind("player", "fn step() {}").files);
    assert!(session.tick() && session.reloader.errors.is_empty());
    assert!(session.events.iter().any(
        |event| matches!(event, Event::Saved(text) if text.starts_with("reloaded scripts/entities/player.rhai in "))
    ));
}

#[test]
fn an_edited_level_neither_doubles_a_spawned_player_nor_lets_others_reset_it() {
    let door = r#"fn create() { this.made = spawn("player", this.x, this.y); find("player").send("reset"); }"#;
    let player = "fn on_reset() { this.x = 8; this.keys = 0; } fn step() { this.x += 1; this.keys += 1; }";
    let mut run = Scene::bare("d = door\n---\nd...\n####").kind("door", door).kind("player", player).start();
    run.wait(3).edit(LEVEL, "d...", ".d..").unwrap();
    assert_eq!((run.all("player", "keys"), run.at("player")), (vec![json!(3)], (11, 16)));
    assert_eq!(run.get("door", "made"), json!({ "entity": 2 }));
}

#[test]
fn an_edited_create_that_needs_the_levels_start_loads_and_advises_a_restart() {
    let scene = Scene::bare("a = a\nb = b\nk = key\n---\nbak").kind("key", "fn step() { destroy(); }").kind("b", "");
    let mut run = scene.kind("a", r#"fn create() { this.key_x = find("key").x; }"#).start();
    run.wait(2);
    let saved = run.change_files(|files| {
        files.insert(&script_path("b"), "fn create() { this.speed = 2; }");
        files.insert(A, r#"fn create() { this.key_x = find("key").x; this.speed = find("b").speed; }"#);
    });
    assert_eq!((saved, run.get("b", "speed"), run.count("key")), (Ok(()), json!(2), 0));
    assert_mentions(&run.notices.concat(), &["press F5", "a.rhai:1:"]);
}

#[test]
fn a_whole_starting_value_that_became_a_decimal_is_still_at_its_start() {
    let mut run = one("fn create() { this.n = 2; } fn step() { this.n *= 1.0; }");
    run.wait(1).edit(A, "= 2", "= 5").unwrap();
    assert_eq!(run.get("a", "n"), 5);
}
