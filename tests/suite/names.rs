//! One rule for each kind of name: functions, hooks and settings.

use pixelstep::internals::script::api::all_functions;
use serde_json::json;

use crate::support::{Scene, assert_mentions, render};

/// But for `spawn`, which Rhai keeps for itself.
fn function_names() -> Vec<&'static str> {
    let mut names: Vec<_> = all_functions().map(|binding| binding.name).filter(|name| *name != "spawn").collect();
    names.dedup();
    assert!(names.contains(&"lerp") && names.contains(&"move_x"));
    names
}

#[test]
fn a_games_own_function_wins_whatever_its_parameters() {
    for (parameters, arguments) in
        [("", ""), ("a", "1"), ("a, b", "1, 2"), ("a, b, c", "1, 2, 3"), ("a, b, c, d", "1, 2, 3, 4")]
    {
        let each = |text: &dyn Fn(&str) -> String| function_names().into_iter().map(text).collect::<String>();
        let helpers = each(&|name| format!("fn {name}({parameters}) {{ \"own\" }}\n"));
        let calls = each(&|name| format!("{name}({arguments}), this.{name}({arguments}), "));
        let player = format!(
            "fn create() {{ this.got = [{calls}] + this.again(); }}\nfn again() {{ [{calls}] }}\nfn step() {{ let other = this; other.again(); }}"
        );
        let scene = Scene::bare("P\n#");
        for scene in [
            scene.clone().kind("player", &format!("{player}\n{helpers}")),
            scene.kind("player", &player).file("scripts/lib/own.rhai", &helpers),
        ] {
            let mut run = scene.start();
            assert_mentions(&render(&run.game.warnings()), &["this `move_x` is used in place of pixelstep's"]);
            assert_eq!(run.wait(1).get("player", "got"), json!(vec!["own"; 4 * function_names().len()]));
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
fn an_error_in_it_is_shown_where_it_is() {
    let scene = Scene::bare("P").file("scripts/lib/own.rhai", "fn tick() {\n[][0] }");
    let error = scene.kind("player", "fn create() { tick(); }").try_start().err().unwrap();
    assert_mentions(&error, &["own.rhai:2:"]);
}

#[test]
fn fields_and_constants_may_have_the_names_of_functions() {
    let names = function_names();
    let constants: String = names.iter().map(|name| format!("const {name} = 1;\n")).collect();
    let sum: String = names.iter().map(|name| format!("this.{name} = {name}; this.sum += this.{name};")).collect();
    let player = format!("fn create() {{ this.sum = 0; {sum} }}");
    let run = Scene::bare("P\n#").file("scripts/game.rhai", &constants).kind("player", &player).start();
    assert_eq!(render(&run.game.warnings()), "");
    assert_eq!(run.get("player", "sum"), names.len());
}

#[test]
fn a_hook_is_always_that_hook() {
    let game = |script: &str| Scene::bare("P").kind("player", script).try_start();
    for hook in ["level_started", "while_paused", "step"] {
        let wrong = game(&format!("fn {hook}(name) {{}}")).err().unwrap();
        assert_mentions(&wrong, &["wrong number of parameters", &format!("`fn {hook}()`")]);
    }
    assert_mentions(&render(&game("fn while_pause() {}").unwrap().game.warnings()), &["did you mean `while_paused`?"]);
}

fn with_settings(settings: &str) -> Scene {
    Scene::bare("P").kind("player", "").file("scripts/game.rhai", settings)
}

#[test]
fn a_setting_of_the_wrong_shape_is_an_error_that_names_the_entry_and_the_shape() {
    let cases = [
        ("solve_goals = #{ a: \"b\", z: false }", "`solve_goals.z` cannot be false"),
        ("sprite_sheets = #{ hero: #{ w: 16.5 } }", "`sprite_sheets.hero.w` cannot be 16.5"),
        ("sprite_sheets = #{ hero: #{ h: 16 } }", "`sprite_sheets.hero` needs `w`"),
        ("sprite_sheets = #{ hero: #{ w: 8, hh: 16 } }", "`sprite_sheets.hero.hh` means nothing: write one of `w`"),
        ("sprite_sheets = #{ a: #{ w: 8, tags: #{ b: \"c\" } } }", "`sprite_sheets.a.tags.b` cannot be \"c\""),
        ("fonts = #{ talk: \"story.ttf\" }", "`fonts.talk` cannot be \"story.ttf\""),
        ("solid_layers = [\"a\", 2]", "`solid_layers[1]` cannot be 2"),
        ("place_player = #{ a: [1] }", "`place_player.a` cannot be this array of 1"),
        ("controls = #{ dash: [1] }", "`controls.dash` cannot be this array of 1"),
        ("view_width = 8", "from 16 to 4096"),
    ];
    for (setting, message) in cases {
        let error = with_settings(&format!("const {setting};")).try_start().err().unwrap();
        let name = setting.split(' ').next().unwrap();
        assert_mentions(&error, &[message, "game.rhai:1:", &format!("write it like `const {name} = ")]);
    }
}

#[test]
fn every_setting_refuses_every_other_shape_in_plain_words_and_takes_its_own_example() {
    let source = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/src/content/settings.rs")).unwrap();
    let names: Vec<_> =
        source.lines().filter_map(|line| line.strip_prefix("            \"")?.split_once("\" => self.")).collect();
    assert!(names.len() >= 18);
    for (name, _) in names {
        let mut refused = 0;
        for value in ["7", "true", "\"a\"", "[[]]", "#{ a: 7 }", "#{ a: #{} }"] {
            let Err(error) = with_settings(&format!("const {name} = {value};")).try_start() else { continue };
            refused += 1;
            assert!(
                ["u32", "i32", "f64", "struct", "sequence", "tuple"].iter().all(|word| !error.contains(word)),
                "{error}"
            );
            let example = error.split("write it like `").nth(1).unwrap().split('`').next().unwrap();
            with_settings(example).start();
        }
        assert!(refused >= 5, "{name}");
    }
}

#[test]
fn a_whole_decimal_is_a_whole_number_in_any_setting() {
    let settings = |w: &str| {
        let text = format!(
            "const view_width = {w}; const sprite_sheets = #{{ a: #{{ w: {w} }} }}; const fonts = #{{ b: #{{ file: \"b.png\", w: {w}, h: {w} }} }};"
        );
        with_settings(&text).start().game.content.settings.clone()
    };
    assert_eq!(settings("16.0"), settings("16"));
}

#[test]
fn a_constant_that_looks_like_a_misspelt_setting_gets_a_warning_unless_a_script_reads_it() {
    let scene = with_settings("const solid_layer = [];");
    assert_mentions(&render(&scene.start().game.warnings()), &["did you mean `solid_layers`?"]);
    assert_eq!(scene.kind("player", "fn step() { print(solid_layer); }").start().game.warnings(), []);
}

#[test]
fn a_hook_that_nothing_can_set_off_gets_a_warning() {
    let warnings = |script: &str| render(&Scene::bare("P").kind("player", script).start().game.warnings());
    assert_mentions(&warnings("fn level_started() {}"), &["`level_started` never runs", "`persist()`"]);
    assert_mentions(&warnings("fn while_paused() {}"), &["`while_paused` never runs", "`set_paused()`"]);
    assert_eq!(warnings("fn create() { this.level_started(); } fn level_started() {}"), "");
    assert_eq!(warnings("fn create() { persist(); } fn level_started() {}"), "");
}
