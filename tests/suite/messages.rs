//! Mistakes that are easy to miss, and results that must not be lost.

use std::process::Stdio;

use tempfile::TempDir;

use crate::support::{Scene, TUNING, assert_mentions, command, pixelstep, render, write};

fn player(script: &str) -> Scene {
    Scene::bare("P\n#").kind("player", script)
}

fn warnings_of(script: &str) -> String {
    render(&player(script).start().game.warnings())
}

#[test]
fn reading_a_field_of_an_entity_that_is_not_yet_created_says_so() {
    let scene = Scene::bare("a = a\nb = b\n---\nab").kind("b", "fn create() { this.speed = 1; }");
    let error = scene.kind("a", r#"fn create() { this.n = find("b").speed; }"#).try_start().err().unwrap();
    assert_mentions(&error, &["a.rhai:1:", "create() has not finished", "b #2", "prop(\"speed\""]);
    assert!(!error.contains("starting value"), "{error}");
}

#[test]
fn an_entity_for_a_condition_is_called_that() {
    let error = player(r#"fn create() { if find("player") {} }"#).try_start().err().unwrap();
    assert_mentions(&error, &["player.rhai:1:18", "but this is an entity", "alive(e)"]);
}

#[test]
fn a_mistake_in_the_value_of_a_break_is_found() {
    for (value, named) in
        [("nosuch(1)", "unknown function `nosuch`"), ("loop { break nosuch; }", "unknown variable `nosuch`")]
    {
        let scene = Scene::bare("P").kind("player", &format!("fn step() {{ loop {{ break {value}; }} }}"));
        assert_mentions(&scene.try_start().err().unwrap(), &[named, "player.rhai:1:"]);
    }
}

#[test]
fn another_engines_field_that_is_set_and_never_read_gets_what_to_write() {
    for (field, advice) in
        [("alpha", "this.color"), ("image_xscale", "this.facing"), ("solid", "this.body"), ("hspeed", "this.xvel")]
    {
        assert_mentions(&warnings_of(&format!("fn create() {{ this.{field} = 1; }}")), &[field, "never read", advice]);
        assert_eq!(warnings_of(&format!("fn create() {{ this.{field} = 1; print(this.{field}); }}")), "");
    }
}

#[test]
fn what_was_printed_before_an_error_shows_with_it() {
    let in_create = player(r#"fn create() { print("a clue"); throw 1; }"#);
    let in_constant = player("").file(TUNING, r#"const a = { print("a clue"); [][0] };"#);
    for (scene, arguments) in [(&in_create, "sim"), (&in_create, "check"), (&in_create, "jump"), (&in_constant, "sim")]
    {
        assert_mentions(&pixelstep(scene.on_disk().path(), &[arguments]).stderr, &["a clue\nerror: "]);
    }
    let mut run = player("").start();
    let error = run.save("scripts/entities/player.rhai", r#"fn create() { print("a clue"); throw 1; }"#).unwrap_err();
    assert_mentions(&error, &["a clue\nerror: "]);
}

#[test]
fn a_misspelt_command_is_named_whatever_follows_it() {
    for arguments in [&["chek", "game"][..], &["chek", ".", "--set", "a=1"], &["tset"]] {
        let output = pixelstep(TempDir::new().unwrap().path(), arguments);
        assert_eq!(output.status, Some(2));
        assert_mentions(
            &output.stderr,
            &[if arguments[0] == "chek" { "did you mean `check`?" } else { "did you mean `test`?" }],
        );
    }
}

#[test]
fn a_failure_sets_the_exit_status_even_if_nobody_reads_the_output() {
    let game = player("fn step() { if tick() == 100 { throw 1; } }").on_disk();
    write(&game.path().join("tests/replays/a.replay"), "1");
    write(&game.path().join("tests/replays/b.replay"), "50\nexpect false");
    for arguments in [&["test"][..], &["check"], &["sim", "--trace", "player", "--replay", "tests/replays/b.replay"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = command(game.path(), arguments).stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn new_leaves_nothing_behind_when_it_cannot_finish() {
    let folder = TempDir::new().unwrap();
    // The assets are written before this is found to be in the way.
    write(&folder.path().join("scripts"), "");
    assert_eq!(pixelstep(folder.path(), &["new", "."]).status, Some(1));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    std::fs::remove_file(folder.path().join("scripts")).unwrap();
    assert_eq!(pixelstep(folder.path(), &["new", "."]).status, Some(0));
}

#[test]
#[cfg(unix)]
#[ignore = "needs kill, and takes seconds"]
fn a_run_that_is_stopped_for_a_while_goes_on() {
    let game = player("fn step() { let n = 0; for i in 0..300000 { n += i; } }").on_disk();
    let sim =
        command(game.path(), &["sim", "--ticks", "60"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    for (pause, signal) in [(200, "-STOP"), (7000, "-CONT")] {
        std::thread::sleep(std::time::Duration::from_millis(pause));
        assert!(std::process::Command::new("kill").args([signal, &sim.id().to_string()]).status().unwrap().success());
    }
    let output = sim.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_definitions_file_declares_no_name_that_rhai_reserves() {
    let definitions = pixelstep(TempDir::new().unwrap().path(), &["api"]).stdout;
    let declarations: Vec<_> = definitions.lines().filter_map(|line| line.strip_prefix("fn ")).collect();
    assert!(declarations.len() > 100 && definitions.contains("// fn spawn("));
    for declaration in declarations {
        let (name, rest) = declaration.trim_start_matches("get ").trim_start_matches("set ").split_once('(').unwrap();
        let parameters =
            rest.split(')').next().unwrap().split_terminator(", ").map(|typed| typed.split_once(": ").unwrap().0);
        let as_script = format!("fn {name}({}) {{}}", parameters.collect::<Vec<_>>().join(", "));
        assert!(rhai::Engine::new_raw().compile(&as_script).is_ok() && declaration.ends_with(';'), "{declaration}");
    }
}
