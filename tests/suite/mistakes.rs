//! What a designer gets wrong, and what they are told: the file, the line and the fix.

use pixelstep::internals::files::Source;

use pixelstep::internals::script::DrawHooks;
use pixelstep::internals::tools::search::run_checks;

use crate::support::{LEVEL, Scene, TUNING, render};

const PLAYER: &str = "scripts/entities/player.rhai";
const COIN: &str = "scripts/entities/coin.rhai";
const LIB: &str = "scripts/lib/helpers.rhai";
const SETTINGS: &str = "scripts/game.rhai";
const REPLAY: &str = "run.replay";
/// Goes before the line that must be blamed.
const MARK: char = '→';

/// A file's text, and some of what its first finding must say.
type Mistake<'a> = (&'a str, &'a [&'a str]);

fn game() -> Scene {
    Scene::bare("P\n#")
        .kind("player", "")
        .kind("coin", "fn on_take() {}\nfn shine() {}")
        .file(TUNING, "const grav = 0.2;\nconst lives = 3;")
}

/// Every warning and error from loading, three ticks and a drawing.
fn findings(scene: &Scene) -> String {
    let mut run = match scene.try_start() {
        Ok(run) => run,
        Err(errors) => return errors,
    };
    let mut found = render(&run.game.warnings());
    let error = (0..3).find_map(|_| {
        run.try_hold(1, "").err().or_else(|| {
            run_checks(&run.game.host, &mut run.game.replay, &mut run.game.now).err().map(|error| error.to_string())
        })
    });
    let game = &mut run.game;
    let view = game.world().view((320, 180));
    let drawn = || {
        DrawHooks::default()
            .draw(&game.host, &mut game.now.world, &game.content.program, view)
            .error
            .map(|error| error.to_string())
    };
    found.extend(error.or_else(drawn));
    found
}

/// Tries each mistake as the file at `path`, and fails with all that were not explained.
#[track_caller]
fn assert_explained(base: &Scene, path: &str, mistakes: &[Mistake]) {
    let unexplained = mistakes.iter().filter_map(|(marked, parts)| {
        let (text, mut scene) = (marked.replace(MARK, ""), base.clone());
        if path == REPLAY {
            scene.options.replay = Some(Source::decode(path, text.as_bytes()));
        } else {
            scene.files.insert(path, text);
        }
        let line = marked.lines().position(|line| line.contains(MARK)).expect("a line is marked") + 1;
        let found = findings(&scene);
        // The source line would match anything that is quoted from it.
        let told: String = found.lines().filter(|line| !line.contains(" | ")).collect();
        let is_placed = found.lines().nth(1).is_some_and(|place| place.contains(&format!("--> {path}:{line}:")));
        (!is_placed || !parts.iter().all(|part| told.contains(part)))
            .then(|| format!("{marked}\nshould give {parts:?}, but gave:\n{found}\n\n"))
    });
    let unexplained: String = unexplained.collect();
    assert!(unexplained.is_empty(), "{unexplained}");
}

/// The same for lines in the middle of the player's `step()`.
#[track_caller]
fn assert_explained_in_step(mistakes: &[Mistake]) {
    let script =
        |code| format!("fn step() {{\n    let n = 1;\n{MARK}    {code}\n    n += 1;\n}}\nfn state_walk() {{}}\n");
    let scripts: Vec<String> = mistakes.iter().map(|(code, _)| script(code)).collect();
    let whole: Vec<Mistake> = scripts.iter().zip(mistakes).map(|(script, (_, parts))| (&**script, *parts)).collect();
    assert_explained(&game(), PLAYER, &whole);
}

#[test]
fn habits_from_other_languages_get_the_rhai_way() {
    assert_explained_in_step(&[
        ("var a = 1;", &["`let`"]),
        ("int a = 1;", &["`let`"]),
        ("let a: int = 1;", &["no declared type"]),
        ("n++;", &["`+= 1`"]),
        ("n--;", &["`-= 1`"]),
        ("-- a comment", &["`//`"]),
        ("# a comment", &["`//`"]),
        ("if n = 3 {}", &["`==`"]),
        ("if (this.x=3) {}", &["`==`"]),
        ("if n === 3 {}", &["write `==`"]),
        ("if n !== 3 {}", &["write `!=`"]),
        ("if n ~= 3 {}", &["write `!=`"]),
        ("if n <> 3 {}", &["write `!=`"]),
        ("if true and false {}", &["`&&`"]),
        ("if true or false {}", &["`||`"]),
        ("if not true {}", &["`!`"]),
        ("if true then n = 2 end", &["braces"]),
        ("if n == 1", &["braces"]),
        ("if true {} elif false {}", &["`else if`"]),
        ("if true {}; else {}", &["no `;` between"]),
        ("let a = n > 0 ? 1 : 2;", &["if test { a } else { b }"]),
        ("for (let i = 0; i < 3; i++) {}", &["for i in 0..10"]),
        ("let a = { speed: 1 };", &["`#{`"]),
        ("let a = null;", &["`()`"]),
        ("let a = None;", &["`()`"]),
        ("let a = True;", &["`true`"]),
        ("let a = 'walk';", &["double quotes"]),
        ("let a = 0.5f;", &["only the digits"]),
        ("let a = .5;", &["`0.5`"]),
        ("let a = Math.abs(n);", &["`abs(n)`"]),
        ("let a = ceil(0.5) * PI;", &["`ceiling(n)`", "`PI()`"]),
        ("this.x += dt;", &["pixels a tick"]),
        ("self.x = 1;", &["`this`"]),
        ("with (coin) {}", &["find_all"]),
        ("place_meeting(1, 2);", &["wall_at"]),
        ("print(\"n\", n);", &["join the parts"]),
        ("this.color = #ff8800;", &["needs quotes"]),
    ]);
}

#[test]
fn slips_of_the_keyboard_are_shown_where_they_are() {
    assert_explained_in_step(&[
        ("this.x = 1", &["expected `;`"]),
        ("this.x = 1 // a comment", &["expected `;`"]),
        ("move_x(1;", &["never closed"]),
        ("let a = \"walk;", &["never closed"]),
        ("/* switched off", &["`*/`"]),
        ("this.xvel = 0,5;", &["decimal comma"]),
        ("this.xvel = min(0,5, 1);", &["it takes 2", "not a comma"]),
        ("enter(“walk”);", &["curly quote"]),
        ("enter(\"walk”);", &["curly quote"]),
        ("n = 5 – 1;", &["plain minus"]),
        ("n =\u{a0}1;", &["plain space"]),
        ("let énergie = 1;", &["a to z"]),
        ("this.default = 1;", &["reserved word"]),
        ("find(\"coin\").x = 9;", &["let p ="]),
    ]);
}

#[test]
fn what_scripts_cannot_have_is_refused_at_load() {
    assert_explained_in_step(&[
        ("sleep(1);", &["wait("]),
        ("timestamp();", &["`tick()`"]),
        ("exit();", &["`return`"]),
        ("eval(\"1\");", &["cannot use `eval`"]),
        ("import \"helpers\";", &["scripts/lib"]),
        ("[1].map(|item| item);", &["closures"]),
    ]);
}

#[test]
fn wrong_names_and_counts_are_errors_even_in_code_that_never_runs() {
    assert_explained_in_step(&[
        ("if false { move_and_colide(); }", &["error", "did you mean `move_and_collide`"]),
        ("if false { n = garv; }", &["error", "did you mean `grav`"]),
        ("if false { xvel = 1; }", &["`this.xvel`"]),
        ("if false { if on_ground {} }", &["`on_ground()`"]),
        ("if false { this.x(); }", &["without brackets"]),
        ("if false { spawn(\"coin\", 1); }", &["spawn(kind, x, y"]),
        ("if false { spawn(\"cion\", 1, 2); }", &["did you mean `coin`"]),
        ("if false { enter(\"wlak\"); }", &["did you mean `walk`"]),
        ("if false { enter(walk); }", &["needs quotes"]),
        ("if false { held(\"jmup\"); }", &["did you mean `jump`"]),
        ("if false { held(\"dash\"); }", &["scripts/game.rhai"]),
        ("if false { load_level(\"tset\"); }", &["did you mean `test`"]),
        ("if false { move_x(2.23); }", &["round_vel()", "xstep"]),
        ("if false { this.state = \"walk\"; }", &["read-only", "enter("]),
        ("if false { this.color = \"red\"; }", &["#rrggbb"]),
        ("if false { grav = 1; }", &["is a constant", "this.grav"]),
        ("if false { find(\"coin\").shine(); }", &["belongs to `coin`", "send("]),
    ]);
}

#[test]
fn what_is_probably_a_mistake_is_a_warning() {
    assert_explained_in_step(&[
        ("send(\"taek\");", &["warning", "did you mean `take`"]),
        ("this.xvle = 1;", &["warning", "did you mean `xvel`"]),
        ("if false { n = this.hp; }", &["warning", "never set"]),
        ("this.xvel = 1 / 2;", &["warning", "1.0 / 2"]),
        ("this.xvel = lives / 2;", &["warning", "3.0 / 2"]),
        ("if this.state == \"wlak\" {}", &["warning", "did you mean `walk`"]),
        ("if this.kind != \"Coin\" {}", &["warning", "did you mean `coin`"]),
        ("this.sprite = \"hero\";", &["warning", "assets/sprites"]),
        ("play(\"ding\");", &["warning", "assets/sounds"]),
    ]);
    let hooks: &[Mistake] = &[
        ("\n→fn setp() {}", &["warning", "did you mean `step`"]),
        ("\n→fn update() {}", &["warning", "did you mean `step`"]),
        ("\n→fn stat_walk() {}", &["warning", "did you mean `state_walk`"]),
        ("\n→fn touch_cion(other) {}", &["warning", "did you mean `touch_coin`"]),
        ("fn state_walk() {}\n→fn enter_wlak() {}", &["warning", "did you mean `enter_walk`"]),
        ("\n→fn on_create() {}", &["warning", "did you mean `create`"]),
    ];
    assert_explained(&game(), PLAYER, hooks);
}

#[test]
fn mistakes_in_the_shape_of_a_script_are_explained() {
    let mistakes: &[Mistake] = &[
        ("\n→function step() {}", &["`fn`"]),
        ("\n→fn step {\n}", &["`fn step() { ... }`"]),
        ("\n→fn step(dt) {}", &["write `fn step()`"]),
        ("\n→fn touch_coin() {}", &["write `fn touch_coin(other)`"]),
        ("fn step() {}\n→fn step() {}", &["defined twice"]),
        ("fn create() {\n→fn step() {}", &["closing `}`"]),
        ("fn step() {\n}\n→}", &["too many"]),
        ("\n→let speed = 2;", &["`const speed`"]),
        ("\n→print(1);", &["outside any function"]),
        ("\n→fn on_ground() { true }", &["warning", "in place of pixelstep's"]),
        ("\n→fn spawn() {}", &["Rhai keeps the word `spawn`"]),
        ("\n→fn bounce() {}", &["helper in scripts/lib/helpers.rhai"]),
        ("fn step() {\n→hop();\n}\nfn hop() { this.yvel = -1; }", &["`this.hop(...)`"]),
        ("fn touch(other) {\n→other.bounce();\n}", &["`this.move_y(...)`"]),
    ];
    let with_helper = game().file(LIB, "fn bounce() { move_y(-1); }");
    let (clash, others): (Vec<Mistake>, Vec<Mistake>) = mistakes.iter().partition(|(text, _)| text.contains("bounce"));
    assert_explained(&with_helper, PLAYER, &clash);
    assert_explained(&game(), PLAYER, &others);
}

#[test]
fn mistakes_in_tuning_and_settings_are_explained() {
    let tuning: &[Mistake] = &[
        ("→const a = 1\nconst b = 2;", &["expected `;`"]),
        ("const a = 1;\n→const a = 2;", &["declared twice"]),
        ("\n→grav = 0.2;", &["const name = value;"]),
        ("→const a = b;\nconst b = 1;", &["declared before it"]),
        ("\n→const a = random();", &["move it into a hook"]),
        ("\n→const a = 1.0 / 0.0;", &["infinity"]),
    ];
    assert_explained(&game(), TUNING, tuning);
    let settings: &[Mistake] = &[
        ("\n→const view_width = 0;", &["16 to 4096"]),
        ("\n→const view_widht = 320;", &["did you mean `view_width`"]),
        ("\n→const first_level = \"tset\";", &["did you mean `test`"]),
        ("\n→const controls = #{ jump: [\"spcae\"] };", &["did you mean `space`"]),
        ("\n→const controls = #{ \"big jump\": [\"j\"] };", &["name of an action"]),
    ];
    assert_explained(&game(), SETTINGS, settings);
}

#[test]
fn run_time_errors_say_what_went_wrong_and_how_to_mend_it() {
    assert_explained_in_step(&[
        ("n = find(\"coin\").x;", &["alive(e)"]),
        ("find(\"coin\").destroy();", &["alive(e)"]),
        ("move_x(n * 0.5);", &["round_vel()"]),
        ("enter(\"wla\" + \"k\");", &["did you mean `walk`"]),
        ("n = this.on_ground;", &["has no field", "`on_ground()`"]),
        ("if n {}", &["n != 0"]),
        ("n = [1][n];", &["no item 1", "count from 0"]),
        ("n = [1][0.0 * n];", &["to_int"]),
        ("n = [1].length;", &["`.len()`"]),
        ("n = #{ a: 1 }.b;", &["no key `b`"]),
        ("for i in 0..n * 2.0 {}", &["to_int"]),
        ("n = \"a\" - n;", &["string, whole number"]),
        ("n /= n - 1;", &["by zero"]),
        ("this.body = \"soild\";", &["did you mean `solid`"]),
        ("draw_rect(0, 0, 1, 1, \"#ffffff\");", &["fn draw()"]),
        ("remember(\"me\", this);", &["cannot keep an entity"]),
    ]);
}

#[test]
fn a_run_time_error_names_the_entity_its_state_and_the_tick() {
    let mistakes: &[Mistake] = &[
        (
            "fn create() { enter(\"walk\"); }\nfn state_walk() {\n→if tick() == 2 { this.w = 0; }\n}",
            &["state_walk() of player #1", "in state \"walk\"", "on tick 2"],
        ),
        (
            "fn create() {\nthis.c = spawn(\"coin\", 0, 0);\nthis.c.destroy();\n}\nfn step() {\n→this.x = this.c.x;\n}",
            &["#2 has been destroyed", "step() of player #1", "on tick 1"],
        ),
        ("fn draw() {\n→this.x += 1;\n}", &["cannot change the simulation", "draw() of player #1"]),
    ];
    assert_explained(&game(), PLAYER, mistakes);
}

#[test]
fn an_error_in_a_helper_is_shown_in_the_helpers_own_file() {
    let mistakes: &[Mistake] = &[
        ("fn help() {\n→this.w = 0;\n}", &["step() of player #1"]),
        ("fn help() { this.more(); }\n\nfn more() {\n→this.x = [][0];\n}", &["no item 0", "player #1"]),
        ("fn help() {\n→this.x = garv;\n}", &["did you mean `grav`"]),
        ("fn help() {\nlet n = 1;\n→while n > 0 { n = 1; }\n}", &["endless loop", "player #1"]),
        ("fn help() {\n→while this.x > 0 { }\n}", &["endless loop"]),
    ];
    assert_explained(&game().kind("player", "fn step() { this.help(); }"), LIB, mistakes);
}

#[test]
fn an_error_in_a_hook_that_another_set_off_is_shown_in_that_hook() {
    let mistakes: &[Mistake] = &[
        ("fn on_take() {}\nfn create() {\n→this.w = 0;\n}", &["create() of coin #2"]),
        ("fn on_take() {\n→this.w = 0;\n}", &["on_take() of coin #2"]),
        ("fn on_take() { enter(\"gone\"); }\nfn enter_gone() {\n→this.w = 0;\n}", &["in state \"gone\""]),
        ("fn on_take() { this.more(); }\nfn more() {\n→this.w = 0;\n}", &["on_take() of coin #2"]),
        ("fn on_take() {}\nfn create() {\n→prop(\"worth\", 1);\n}", &["`worth` is the string \"lots\""]),
    ];
    let player =
        "fn step() { this.more(); }\nfn more() { spawn(\"coin\", 0, 0, #{ worth: \"lots\" }).send(\"take\"); }";
    assert_explained(&game().kind("player", player), COIN, mistakes);
}

#[test]
fn mistakes_in_a_level_are_explained() {
    let mistakes: &[Mistake] = &[
        ("P\n→ x\n##", &["unknown character `x`", "legend"]),
        ("\n→p\n#", &["capital `P`"]),
        ("P\n→\t#", &["a tab", "use spaces"]),
        ("→c = coin\nPc\n##", &["`---`"]),
        ("; coins\n→c = cion\n---\nPc", &["did you mean `coin`"]),
        ("→cc = coin\n---\nP", &["`c = coin`"]),
        ("→# coins\n---\nP", &["comments start with `;`"]),
        ("→c = coin # shiny\n---\nP", &["comments start with `;`"]),
        ("c = coin\n→c = player\n---\nP", &["twice"]),
        ("→c = coin worth\n---\nP", &["`worth=value`"]),
        ("→c = coin speed=0,5\n---\nP", &["decimal comma"]),
        ("→c = coin label=“hi”\n---\nP", &["curly quote"]),
        ("→c = coin label=\"hi\n---\nP", &["never closed"]),
        ("→c = coin stops=[1, 2\n---\nP", &["never closed"]),
        ("c = coin\n→---", &["no grid"]),
    ];
    assert_explained(&game(), LEVEL, mistakes);
}

#[test]
fn mistakes_in_a_replay_are_explained() {
    let mistakes: &[Mistake] = &[
        ("→", &["empty", "F9"]),
        ("1\n→30 rihgt", &["did you mean `right`"]),
        ("1\n→right 30", &["`30 right jump`"]),
        ("1\n→1,5 right", &["whole number"]),
        ("# a run\n→level tset", &["did you mean `test`"]),
        ("# a run\n→level “test”", &["curly quote"]),
        ("# a run\n→seed -1", &["0 or more"]),
        ("1\n→seed 7", &["before the first tick"]),
        ("1\n→expcet true", &["did you mean `expect`"]),
        ("1\n→expect", &["expect find("]),
        ("1\n→expect find(\"palyer\").x > 0", &["did you mean `player`"]),
        ("1\n→expect find(\"player\").x = 8", &["`==`"]),
        ("2\n→expect find(\"player\").x > 200", &["left side is 8", "after tick 2"]),
        ("1\n→expect find(\"player\").x", &["true or false"]),
        ("1\n→expect find(\"coin\").x > 0", &["alive(e)"]),
        ("1\n→expect find(\"player\").move_x(1)", &["only look"]),
    ];
    assert_explained(&game(), REPLAY, mistakes);
}

#[test]
fn valid_scripts_give_no_finding() {
    let scripts = [
        "",
        "// Only a comment, with “curly quotes”, é and a /* in it",
        "fn step() { print(\"“é” # not code, 0,5\"); }",
        "const hop = grav * 2;\nfn step() { this.yvel = -hop; }",
        "const grav = 1;\nfn step() { this.yvel = grav; }",
        "fn step() { this.fall(2); }\nfn fall(grav) { grav += 1; this.yvel = grav; }",
        "fn step() { let lives = 4; lives -= 1; this.x = lives / 2 + 4 / 2 + 1.0 / 2; }",
        "fn step() { this.x = twice(2); }\nfn twice(n) { n * 2 }",
        "fn step() { for (item, index) in [1, 2] { this.x = item + index; } }",
        "fn step() { try { throw 1; } catch (error) { print(error); } }",
        "fn step() { this.x = switch this.facing { 1 => 8, _ => 9 }; do { } until true; }",
        "fn step() { this.x = sin(1) + sqrt(4) + min(1, 2.5) + clamp(1.5, 0, 1) + abs(-1) + PI() + 2.0.floor(); }",
        "fn step() { move_x(2.0); move_x(-1, true, this); this.move_y(0); }",
        "fn create() { this.list = []; this.map = #{ a: 1 }; }\nfn step() { this.list.push(this.map.a); this.map.b = 2; }",
        "fn create() { this.tag = \"a\"; this.end = 1; }\nfn step() { print(`${this.tag} ${this.end}`); }",
        "fn create() { this.note_for_the_inspector = 1; }",
        "fn create() { this[\"hp\"] = 3; }\nfn step() { this.hp -= 1; }",
        "fn step() { let c = spawn(\"coin\", 0, 0); c.worth = 2; c.send(\"take\"); if c.alive() { destroy(c); } }",
        "fn step() { let c = find(\"coin\"); if c != () && alive(c) { c.x = 1; } print(c?.x ?? 0); }",
        "fn step() { let item = #{ kind: \"sword\" }; if item.kind == \"sword\" && this.state == \"\" {} }",
        "fn step() { let a = [2, 1]; a.sort(order); print(a.map(\"twice\")); }\nfn order(a, b) { a - b }\nfn twice(n) { n * 2 }",
        "fn create() { enter(\"idle\"); }\nfn enter_idle() {}",
        "fn create() { enter([\"a\", \"b\"][0]); }\nfn state_a() {}\nfn state_b() {}\nfn exit_a() {}",
        "fn step() { this.stop(); if this.on_ledge() {} }\nfn stop() { this.xvel = 0; }\nfn on_ledge() { false }",
        "fn step() { if this.on_top_of(1, 2) { this.draw_back(); } }\nfn on_top_of(a, b) { true }\nfn draw_back() {}",
        "fn touch(other) { other.halt(); }\nfn halt() { this.xvel = 0; this.move_x(0); }",
        "fn create() { this.list = [1]; }\nfn draw() { draw_text(this.list.len(), 0, 0, \"#ffffff80\", 2); draw_self(); }",
    ];
    let alarms: String = scripts
        .iter()
        .map(|script| (script, findings(&game().kind("player", script))))
        .filter(|(_, found)| !found.is_empty())
        .map(|(script, found)| format!("{script}\ngave:\n{found}\n\n"))
        .collect();
    assert!(alarms.is_empty(), "{alarms}");
}
