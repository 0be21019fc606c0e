//! `wait`: when a hook goes on, what ends it, what is refused, and what an edit does to it.

mod blocking;

use pixelstep::internals::script::waiting::lines_waited_at;
use serde_json::json;

use crate::support::{LEVEL, Run, Scene, assert_mentions, pixelstep, script_path};

const LIBRARY: &str = "scripts/lib/help.rhai";

/// `note(x)` prints the tick and `x`. The player starts in the state `go`, and its `code` starts on line 1.
fn game(code: &str) -> Scene {
    Scene::bare("P\n####").kind("player", &script(code)).file(LIBRARY, "fn note(x) { print(`${tick()}:${x}`); }")
}

fn script(code: &str) -> String {
    format!("{code}\nfn create() {{ enter(\"go\"); }}")
}

fn notes(run: &mut Run, ticks: u32) -> String {
    std::mem::take(&mut run.wait(ticks).prints).join(" ")
}

#[test]
fn a_hook_goes_on_that_many_ticks_later_and_starts_again_in_the_tick_after_its_end() {
    let mut run =
        game("fn state_go() { note(1); wait(3); note(this.state_time); wait(0.9); wait(1.6); note(3); }").start();
    assert_eq!(notes(&mut run, 10), "1:1 4:3 6:3 7:1 10:9");
}

#[test]
fn step_touch_and_messages_go_on_meanwhile() {
    let code = r#"fn state_go() { wait(50); } fn step() { note("step"); send("hi"); } fn on_hi() { note("hi"); }
        fn touch(other) { note("touch"); }"#;
    let mut run = game(code).kind("coin", "fn create() { this.w = 40; }").file(LEVEL, "c = coin\n---\nPc\n##").start();
    notes(&mut run, 1);
    assert_eq!(notes(&mut run, 1), "2:step 2:hi 2:touch");
}

#[test]
fn paused_and_frozen_ticks_do_not_count() {
    let stops = r#"fn step() { if pressed("up") { set_paused(true); } if pressed("down") { freeze(7); } }
        fn while_paused() { if pressed("jump") { set_paused(false); } }"#;
    let mut run = game(&format!("fn state_go() {{ wait(5); print(this.state_time); }} {stops}")).start();
    run.hold(1, "up").wait(20).hold(1, "jump").hold(1, "down").wait(7);
    assert_eq!([notes(&mut run, 3), notes(&mut run, 1)], ["", "5"]);
}

#[test]
fn any_enter_ends_the_wait_and_the_lines_after_one_run_as_far_as_the_next() {
    let again =
        r#"fn state_go() { note("top"); wait(9); note("never"); } fn step() { if tick() == 3 { enter("go"); } }"#;
    assert_eq!(notes(&mut game(again).start(), 11), "1:top 4:top");
    let own = r#"fn state_go() { wait(1); enter("next"); note("still"); let f = 0..1; wait(2); note("never"); }
        fn state_next() { note("next"); wait(9); }"#;
    assert_eq!(notes(&mut game(own).start(), 8), "2:still 3:next");
    let boss = r#"fn step() { if tick() == 2 { find("player").enter("go"); } }"#;
    let scene = game("fn state_go() { note(1); wait(5); note(2); }").kind("boss", boss);
    assert_eq!(notes(&mut scene.file(LEVEL, "b = boss\n---\nP b\n###").start(), 8), "1:1 3:1 8:2");
    assert_eq!(notes(&mut game("fn state_go() { destroy(); note(1); wait(1); note(2); }").start(), 3), "1:1");
}

#[test]
fn a_survivor_takes_its_wait_to_the_next_level_and_loses_the_entities_that_stay_behind() {
    let code = r#"fn state_go() {
        persist(); let both = [this, find("coin")];
        for one in both { load_level("next"); wait(2); note(alive(one) && one == this); }
        note(both[1] == ()); wait(99); }"#;
    let scene = game(code).kind("coin", "").file(LEVEL, "c = coin\n---\ncP\n##");
    let mut run = scene.file("assets/levels/next.txt", "c = coin\n---\nccc P\n#####").start();
    assert_eq!(notes(&mut run, 9), "3:true 5:false 5:true");
}

#[test]
fn a_levels_edit_leaves_a_wait_alone_unless_its_entity_starts_afresh() {
    let bat = script("fn state_go() { wait(6); note(this.x); wait(99); }");
    let mut run = game("fn state_go() {}").kind("bat", &bat).file(LEVEL, "b = bat\n---\nPb b\n#####").start();
    run.wait(3).save(LEVEL, "b = bat\n---\nPb  b\n#####").unwrap();
    assert_eq!(notes(&mut run, 9), "7:24 10:72");
}

/// Each is edited on tick 6, in its second wait, which would end on tick 9.
#[test]
fn after_each_kind_of_edit_it_goes_on_from_the_same_wait_or_says_that_it_cannot() {
    const CODE: &str = "
        fn state_go() {
            let n = 1;
            note(`top`);
            wait(4);
            for i in 0..2 {
                this.say(n + i);
            }
            note(`end`);
            wait(50);
        }
        fn say(what) { wait(4); note(what); }";
    const RESTARTED: &str = "7:top 15:1";
    for (from, to, expected) in [
        ("let n", "// wait(1);\nlet n", "9:1 13:2 13:end"),
        ("note(what)", "note(what * 10)", "9:10 13:20 13:end"),
        ("{ wait(4); note", "{ wait(1); note", "9:1 10:2 10:end"),
        ("let n = 1;", "let unused = 7; let n = 5;", "9:1 13:2 13:end"),
        ("note(`top`);", "note(`top`); wait(4); note(`more`);", "9:1 13:2 13:end"),
        ("wait(50);", "wait(1); note(`more`); wait(50);", "9:1 13:2 13:end 14:more"),
        ("            wait(4);\n", "", "9:1 13:2 13:end"),
        ("{ wait(4); note(what); }", "{ wait(4); note(what); wait(1); }", "9:1 14:2 15:end"),
        ("{ wait(4); note(what); }", "{ note(0); wait(1); note(1); wait(4); note(what); }", "9:1 9:0 10:1 14:2 14:end"),
        ("this.say(n + i);", "if n > 0 { this.say(n + i); }", "9:1 13:2 13:end"),
        ("for i in 0..2 {", "let m = 0; for i in 0..2 { n += m;", RESTARTED),
        ("for i in 0..2 {", "for j in 0..2 { let i = j;", RESTARTED),
        ("say", "tell", RESTARTED),
        ("this.say(n + i);", "", "7:top 11:end"),
        ("{ wait(4); note(what); }", "{ note(what); }", "7:top 11:1 11:2 11:end"),
    ] {
        let mut run = game(CODE).start();
        notes(&mut run, 6);
        let edited = CODE.replace(from, to);
        assert_ne!(edited, CODE);
        run.save(&script_path("player"), &script(&edited)).unwrap();
        let notice = run.notices.iter().any(|notice| notice.contains("state_go() of `player` starts from its top"));
        assert_eq!((notes(&mut run, 9).as_str(), notice), (expected, expected.starts_with("7:top")), "{to}");
    }
}

#[test]
fn a_wait_follows_a_helper_that_is_edited_in_a_library_or_moved_to_one_and_ends_with_its_state() {
    let (hook, say) = ("fn state_go() { this.say(); note(2); wait(50); }", "fn say() { wait(4); note(1); }");
    let mut run = game(&format!("{hook} {say}")).start();
    run.wait(2)
        .change_files(|files| {
            files.insert(&script_path("player"), script(hook));
            files.insert("scripts/lib/say.rhai", format!("\n{say}"));
        })
        .unwrap();
    let player = run.game.world().entity(run.slots("player")[0]);
    let lines = lines_waited_at(player, &run.game.content.program);
    assert_eq!(lines, [("scripts/entities/player.rhai", 1), ("scripts/lib/say.rhai", 2)]);
    run.edit("scripts/lib/say.rhai", "note(1)", "note(3)").unwrap();
    assert_eq!(notes(&mut run, 4), "5:3 5:2");
    run.save(&script_path("player"), "fn create() { enter(\"new\"); } fn state_new() { note(4); wait(9); }").unwrap();
    assert_eq!(notes(&mut run, 2), "7:4");
}

#[test]
fn a_wait_that_is_out_of_place_is_an_error_at_load() {
    let helpers = "fn nap() { wait(1); } fn rest() { nap(); }";
    for (code, column, parts) in [
        ("fn step() { wait(1); }", 13, ["`wait` cannot be used in step()", "put it in a state"]),
        ("fn touch(o) { if true { rest(); } }", 25, ["`rest` waits, and so cannot be used in touch()", "fn state_"]),
        ("fn enter_go() { this.rest(); }", 22, ["in enter_go()", "put it in a state"]),
        ("fn on_hit() { nap(); }", 15, ["in on_hit()", "put it in a state"]),
        ("fn draw() { wait(1); }", 13, ["in draw()", "put it in a state"]),
        ("fn state_a() { let x = wait(1); }", 24, ["in an expression", "`wait(...);` as a statement"]),
        ("fn state_a() { if rest() { wait(1); } }", 19, ["`rest` waits", "`rest(...);` as a statement"]),
        ("fn state_a() { let x = if true { wait(1); 2 }; }", 34, ["in an expression", "in a state"]),
        ("fn state_a() { this.nap().len(); }", 21, ["in an expression", "in a state"]),
        ("fn state_a() { wait(nap()); }", 21, ["`nap` waits", "in a state"]),
        ("fn state_a() { return nap(); }", 23, ["`nap` waits", "in a state"]),
        ("fn state_a() { try { wait(1); } catch {} }", 22, ["a `try`", "in a state"]),
        ("fn state_a() { try {} catch { rest(); } }", 31, ["a `try`", "in a state"]),
        ("fn state_a() { [1].for_each(nap); }", 29, ["`nap` waits", "in a state"]),
        ("fn state_a() { Fn(\"nap\").call(); }", 19, ["`nap` waits", "in a state"]),
        ("fn state_a() { this.wait(1); }", 21, ["`wait` is not called on an entity", "wait(ticks)"]),
        ("fn f() { 1 + nap() }", 14, ["`nap` waits", "in a state"]),
        ("const c = wait(1);", 11, ["`wait`", "error"]),
    ] {
        let error =
            game(&format!("{code}\nfn state_go() {{}}")).file("scripts/lib/nap.rhai", helpers).try_start().err();
        assert_mentions(&error.expect(code), &[&format!("player.rhai:1:{column}"), parts[0], parts[1]]);
    }
}

#[test]
fn mistakes_that_show_only_as_it_runs_name_their_line_and_cause() {
    for (code, parts) in [
        ("loop { if false { wait(1); } }", ["player.rhai:1:", "endless loop"]),
        ("while true { wait(0); }", ["player.rhai:1:", "endless loop"]),
        ("let steps = 0..3; wait(1);", ["player.rhai:1:35", "the variable `steps`"]),
        ("let ratio = 0.0 / 0.0; this.nap(1);", ["player.rhai:1:45", "the variable `ratio`"]),
        ("this.nap(note);", ["nap.rhai:1:13", "the variable `x`"]),
        ("wait(\"long\");", ["player.rhai:1:17", "`ticks` of `wait`"]),
        ("[1].nap(1);", ["player.rhai:1:21", "an entity"]),
        ("this.nap([]);", ["nap.rhai:1:", "no item 0"]),
        ("this.state_go(); wait(1);", ["player.rhai:1:", "endless recursion"]),
    ] {
        let scene =
            game(&format!("fn state_go() {{ {code} }}")).file("scripts/lib/nap.rhai", "fn nap(x) { wait(1); x[0]; }");
        assert_mentions(&scene.start().try_hold(2, "").expect_err(code), &parts);
    }
}

#[test]
fn a_games_own_helper_called_wait_is_used_in_its_place() {
    let mut run = game("fn wait(n) { note(n); } fn state_go() { wait(5); } fn step() { wait(6); }").start();
    assert_eq!(notes(&mut run, 1), "1:5 1:6");
}

#[test]
fn a_search_gets_through_a_door_that_waits() {
    let door = r#"fn create() { this.body = "solid"; this.h = 160; enter("shut"); }
        fn bumped(other, dx, dy) { if this.state == "shut" { enter("opening"); } }
        fn state_shut() {}
        fn state_opening() { for knock in 0..3 { wait(50); } destroy(); }"#;
    let scene = Scene::sample("D = door\nE = exit to=ending\n---\nP  D  E\n#######").kind("door", door);
    let output = pixelstep(scene.on_disk().path(), &["solve", "--level", "test", "--json"]);
    let verdict: serde_json::Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    assert_eq!((&verdict["solved"], verdict["ticks"].as_u64() > Some(150)), (&json!(true), true));
}
