//! A name that is added to the API changes no game.

use pixelstep::internals::script::api::all_functions;
use serde_json::json;

use crate::support::{Scene, assert_mentions, render};

fn later_names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        all_functions().filter(|binding| !binding.is_reserved).map(|binding| binding.name).collect();
    names.dedup();
    assert!(names.contains(&"lerp"));
    names
}

#[test]
fn a_games_own_function_wins_whatever_its_parameters() {
    for (parameters, arguments) in
        [("", ""), ("a", "1"), ("a, b", "1, 2"), ("a, b, c", "1, 2, 3"), ("a, b, c, d", "1, 2, 3, 4")]
    {
        let each = |text: &dyn Fn(&str) -> String| later_names().into_iter().map(text).collect::<String>();
        let helpers = each(&|name| format!("fn {name}({parameters}) {{ \"own\" }}\n"));
        let calls = each(&|name| format!("{name}({arguments}), this.{name}({arguments}), "));
        let player = format!(
            "fn create() {{ this.got = [{calls}] + this.again(); }}\nfn again() {{ [{calls}] }}\nfn step() {{ find(\"player\").again(); }}"
        );
        let scene = Scene::bare("P\n#");
        for scene in [
            scene.clone().kind("player", &format!("{player}\n{helpers}")),
            scene.kind("player", &player).file("scripts/lib/own.rhai", &helpers),
        ] {
            let mut run = scene.start();
            assert_eq!(render(&run.game.warnings()), "");
            assert_eq!(run.wait(1).get("player", "got"), json!(vec!["own"; 4 * later_names().len()]));
        }
    }
}

#[test]
fn it_wins_only_in_the_scripts_that_can_see_it() {
    let scene = Scene::bare("a = a\nb = b\n---\nab")
        .file("scripts/lib/half.rhai", "fn half() { lerp(0, 10, 0.5) }")
        .kind("a", "fn create() { this.got = [lerp(0, 10, 0.5), half()]; } fn lerp(a, b, t) { 0 }")
        .kind("b", "fn create() { this.got = [lerp(0, 10, 0.5), half()]; }");
    let run = scene.start();
    assert_eq!((run.get("a", "got"), run.get("b", "got")), (json!([0, 0]), json!([5.0, 5.0])));
    let wrong_count = scene.kind("a", "fn create() { lerp(0, 10, 0.5); } fn lerp(a) { a }");
    assert_mentions(&wrong_count.try_start().err().unwrap(), &["`lerp` cannot take 3 arguments", "write `lerp(a)`"]);
}

#[test]
fn the_first_releases_names_stay_refused() {
    let error = Scene::bare("P").kind("player", "fn clamp(a) { a }").try_start().err().unwrap();
    assert_mentions(&error, &["`clamp` is already the name of an API function"]);
}

#[test]
fn fields_constants_and_helpers_may_have_the_names_of_later_functions_hooks_and_settings() {
    let settings = "solid_layers oneway_layers kind_aliases solve_goals sprite_pivots save_name solid_layer save_names";
    let names: Vec<_> = later_names().into_iter().chain(settings.split(' ')).collect();
    let constants: String = names.iter().map(|name| format!("const {name} = 1;\n")).collect();
    let sum: String = names.iter().map(|name| format!("this.{name} = {name}; this.sum += this.{name};")).collect();
    let player = format!(
        "fn create() {{ this.sum = 0; {sum} }} fn step() {{ if tick() == 1 {{ restart_level(); }} }}
        fn while_paused(a, b) {{ throw 1; }} fn level_started(name) {{ throw 2; }} fn level_startd() {{}}"
    );
    let mut run = Scene::bare("P\n#").file("scripts/game.rhai", &constants).kind("player", &player).start();
    assert_eq!(render(&run.game.warnings()), "");
    assert_eq!(run.wait(3).get("player", "sum"), names.len());
}

#[test]
fn a_later_hook_is_checked_in_a_game_that_calls_its_function() {
    let game = |script: &str| Scene::bare("P").kind("player", script).try_start();
    let wrong = game("fn create() { persist(); } fn level_started(name) {}").err().unwrap();
    assert_mentions(&wrong, &["wrong number of parameters", "`fn level_started()`"]);
    let misspelt = game("fn step() { set_paused(true); } fn while_pause() {}").unwrap();
    assert_mentions(&render(&misspelt.game.warnings()), &["did you mean `while_paused`?"]);
    let own = game("fn create() { persist(); } fn persist() {} fn level_started(name) {}").unwrap();
    assert_eq!(render(&own.game.warnings()), "");
}

#[test]
fn a_later_hook_gets_a_warning_in_a_game_that_never_calls_its_function_nor_the_hook() {
    let warnings = |script: &str| render(&Scene::bare("P").kind("player", script).start().game.warnings());
    assert_mentions(&warnings("fn level_started() {}"), &["`level_started` never runs", "`persist()`"]);
    assert_mentions(&warnings("fn while_paused() {}"), &["`while_paused` never runs", "`set_paused()`"]);
    assert_eq!(warnings("fn create() { this.level_started(); } fn level_started() {}"), "");
    assert_eq!(warnings("fn create() { persist(); } fn level_started() {}"), "");
}
