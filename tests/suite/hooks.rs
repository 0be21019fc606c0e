//! When hooks run, and what the script API gives them.

use pixelstep::internals::script::DrawHooks;
use serde_json::json;

use crate::support::{Run, Scene, TUNING};

/// Entities `a` and `b`, on a floor.
fn pair(row: &str, a: &str, b: &str) -> Scene {
    Scene::bare(&format!("a = a\nb = b\n---\n{row:.<8}\n########")).kind("a", a).kind("b", b)
}

#[track_caller]
fn prints(run: &mut Run, ticks: u32) -> String {
    run.wait(ticks);
    [std::mem::take(&mut run.game.opening.prints), std::mem::take(&mut run.prints)].concat().join(" ")
}

/// What an expression gives in the first step of an `a`, which has a `b` two tiles to its right.
#[track_caller]
fn value_of(code: &str) -> String {
    prints(&mut pair("a.b", &format!("fn step() {{ print({{ {code} }}); }}"), "").start(), 1)
}

#[test]
fn a_levels_entities_all_exist_before_any_is_created_and_step_in_order() {
    let a = r#"fn create() { print(find("b").id); } fn step() { print("a"); }"#;
    let b = r#"fn create() { enter("s"); } fn state_s() { print("state"); } fn step() { print("b"); }"#;
    assert_eq!(prints(&mut pair("ab", a, b).start(), 1), "2 a state b");
}

#[test]
fn a_spawned_entity_is_created_at_once_and_steps_from_the_next_tick() {
    let a = r#"fn step() { if tick() == 1 { print(spawn("b", 2.5, 3.5, #{ n: 7 }).n); } }"#;
    let b = r#"fn create() { this.n = prop("n", 0); } fn step() { print(`${tick()}:${this.x},${this.y}`); }"#;
    assert_eq!(prints(&mut pair("a", a, b).start(), 2), "7 2:2,4");
}

#[test]
fn entering_a_state_runs_exit_and_enter_at_once_and_one_state_hook_a_tick() {
    let a = r#"
        fn create() { enter("one"); }
        fn state_one() { print(`one${this.state_time}`); if this.state_time == 1 { enter("two"); print("back"); } }
        fn exit_one() { print("exit"); }
        fn enter_two() { print("enter"); }
        fn state_two() { print(`two${this.state_time}`); if tick() == 4 { enter("two"); } }"#;
    assert_eq!(prints(&mut pair("a", a, "").start(), 5), "one0 one1 exit enter back two0 two1 enter two0");
}

#[test]
fn touches_run_after_all_steps_in_order_of_id_and_skip_the_destroyed() {
    let a = r#"fn create() { this.w = 100; } fn touch_b(b) { print(b.id); if b.id == 2 { find_all("b")[1].destroy(); } } fn touch(other) { print("any"); }"#;
    let b = r#"fn step() { print("step"); } fn touch_a(a) { print(`b${this.id}`); }"#;
    assert_eq!(prints(&mut pair("abbb", a, b).start(), 1), "step step step 2 any 4 any b2 b4");
}

#[test]
fn a_message_runs_at_once_as_the_receiver_and_gives_its_result() {
    let a = r#"fn step() { let b = find("b"); print(b.send("double", 4)); print(b.send("hop")); print(send("double", 1) == ()); move_y(-1); }"#;
    let b = "fn on_double(n) { n * 2 } fn on_hop() { move_y(-5) }";
    let mut run = pair("a.b", a, b).start();
    assert_eq!((prints(&mut run, 1).as_str(), run.at("a").1, run.at("b").1), ("8 true true", 15, 11));
}

#[test]
fn a_solid_hears_who_bumped_it_and_becomes_their_blocker() {
    let a = "fn step() { print(move_x(100)); print(this.blocker.kind); this.blocker.y = 15; move_x(-1); print(this.blocker == ()); }";
    let b = r#"fn create() { this.body = "solid"; } fn bumped(other, dx, dy) { print(`${other.kind}:${dx},${dy}`); }"#;
    let mut run = pair("a.b", a, b).start();
    assert_eq!((prints(&mut run, 1).as_str(), run.at("b").1), ("a:1,0 false b true", 15));
}

#[test]
fn move_and_collide_zeroes_a_blocked_axis_unless_a_bump_set_it() {
    let a = "fn step() { this.xvel = 50.5; this.yvel = 1; print(move_and_collide()); }";
    let solid = r#"fn create() { this.body = "solid"; }"#;
    let mut run = pair("a.b", a, solid).start();
    assert_eq!(prints(&mut run, 1), "false");
    assert_eq!(["xvel", "xvel_fract", "yvel"].map(|field| run.get("a", field)), [0.0; 3]);
    let mut run = pair("a.b", a, &format!("{solid} fn bumped(other, dx, dy) {{ other.xvel = -2; }}")).start();
    assert_eq!(run.wait(1).get("a", "xvel"), -2.0);
}

#[test]
fn what_falls_out_of_the_level_is_destroyed_unless_it_has_a_fell_hook() {
    let sink = r#"fn create() { this.ghost = true; this.y = 47; } fn step() { this.y += tick() - 1; } fn destroyed() { print("gone"); }"#;
    let mut run = pair("ab", sink, &format!(r#"{sink} fn fell() {{ print("fell"); }}"#)).start();
    assert_eq!(prints(&mut run, 1), "");
    assert_eq!((prints(&mut run, 2).as_str(), run.count("a"), run.count("b")), ("gone fell fell", 0, 1));
}

#[test]
fn a_destroyed_entity_is_gone_at_once_and_readable_until_the_tick_ends() {
    assert_eq!(
        value_of(r#"let b = find("b"); b.destroy(); [alive(b), find("b"), b.x, entities_in(0, 0, 99, 99).len()]"#),
        "[false, (), 40, 1]"
    );
    let a = r#"fn create() { this.b = find("b"); } fn step() { if tick() == 1 { this.b.destroy(); } else { spawn("b", 0, 0); print(this.b.x); } }"#;
    assert!(pair("ab", a, "").start().try_hold(2, "").unwrap_err().contains("#2 has been destroyed"));
}

#[test]
fn expressions_give_what_the_reference_says() {
    let table = [
        (
            r#"[this == find("a"), this != find("b"), this == (), () != this, alive(())]"#,
            "[true, true, false, true, false]",
        ),
        ("[this.bbox_left, this.bbox_right, this.bbox_top, this.bbox_bottom]", "[0, 15, 0, 15]"),
        ("move_x(2.0); [this.x, this.xprev, this.yprev]", "[10, 8, 16]"),
        (
            r#"let b = find("b"); move_x(1, false, b); move_y(-2, b); b.move_x(2, true); [b.x, b.y, this.x]"#,
            "[43, 14, 8]",
        ),
        (r#"[touching("b"), touching("b", 17, 0), touching("a")]"#, "[(), b #2, ()]"),
        (
            "[on_ground(), on_wall(), on_slope(), on_jumpthrough(), wall_above(), wall_on_side(-1)]",
            "[true, true, false, false, false, true]",
        ),
        (
            "[wall_at(0, 1), wall_at(1, 0), ground_at(8, 16), ground_at(8, 15), slope_at(8, 16)]",
            "[true, false, true, false, false]",
        ),
        (
            r#"let b = find("b"); b.body = "solid"; [line_clear(8, 8, 70, 8), line_clear(8, 8, 40, 8), line_clear(8, 8, 8, 40)]"#,
            "[false, true, false]",
        ),
        (
            r#"let b = find("b"); b.body = "solid"; this.x = 40; this.y = 0; [ground(), b.riders(), on_wall()]"#,
            "[b #2, [a #1], true]",
        ),
        ("this.ghost = true; [move_y(8), move_x(-50), this.x, this.y]", "[true, true, -42, 24]"),
        ("this.xvel = 1.5; round_vel(); [this.xvel, this.xstep, this.xvel_fract]", "[1.5, 2, -0.5]"),
        (
            "this.list = [1]; this.list.push(2); this.tag = #{ hp: 3 }; this.tag.hp -= 1; [this.list, this.tag.hp]",
            "[[1, 2], 2]",
        ),
        (
            "[approach(1, 5, 3), approach(1, 0, 2.5), clamp(1.5, 0, 1), sqrt(4), min(1, 2.5), floor(3), abs(-2)]",
            "[4, 0.0, 1.0, 2.0, 1.0, 3, 2]",
        ),
        (
            r#"[level_name(), level_width(), level_height(), view_width, text_width("abc"), axis()]"#,
            r#"["test", 128, 32, 320, 18, 0]"#,
        ),
        // SplitMix64 from seed 0 starts 0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f.
        ("[random(), to_int(random(100, 200)), choose([7, 8, 9])]", "[0.8833108082136426, 143, 7]"),
    ];
    for (code, expected) in table {
        assert_eq!(value_of(code), expected, "{code}");
    }
}

#[test]
fn properties_take_the_type_of_their_default() {
    let level = "a = a n=2 half=0.5 yes=true text=\"2\" word=up list=[1, \"a b\"]\n---\na";
    let a = r#"fn create() { this.all = [prop("n", 0.0), prop("half", 0), prop("YES", false), prop("text", 0), prop("n", ""), prop("word", ""), prop("list", []), prop("none", 9)]; }"#;
    assert_eq!(
        Scene::bare(level).kind("a", a).start().get("a", "all"),
        json!([2.0, 0.5, true, 2, "2", "up", [1, "a b"], 9])
    );
}

#[test]
fn memory_outlives_a_level_and_a_level_changes_as_the_tick_ends() {
    let a = r#"
        fn create() { print(`${level_name()}${recall("n", 0)}`); }
        fn step() {
            remember("n", recall("n", 0) + 1);
            if tick() == 1 { restart_level(); } else if tick() == 2 { load_level("next"); } else { forget_all(); restart_level(); }
            print(level_name());
        }"#;
    let mut run = pair("a", a, "").file("assets/levels/next.txt", "a = a\n---\na").start();
    assert_eq!(prints(&mut run, 3), "test0 test test1 test next2 next next0");
}

#[test]
fn a_deep_helper_reads_a_constant_and_a_parameter_hides_one() {
    let a =
        "const own = grav * 2; fn step() { print(this.outer()); print(hide(5)); print(own); } fn hide(grav) { grav }";
    let library = "const own = 9; fn outer() { inner() } fn inner() { grav + own }";
    let mut run = pair("a", a, "").file(TUNING, "const grav = 1;").file("scripts/lib/deep.rhai", library).start();
    assert_eq!(prints(&mut run, 1), "10 5 2");
}

#[test]
fn two_kinds_each_run_their_own_helper_of_the_same_name() {
    let script = |word| format!(r#"fn step() {{ print(this.word()); }} fn word() {{ "{word}" }}"#);
    assert_eq!(prints(&mut pair("ab", &script("a"), &script("b")).start(), 3), "a b a b a b");
}

#[test]
fn an_ordinary_nested_script_loads_in_every_build() {
    let a = "fn step() { for i in 0..2 { if i > 0 { if this.x > 0 {
        print(((this.x + 1) * (this.y - (2 + i * (3 + (i - 1) * (4 + min(i, max(1, abs(i - 3)))))))) / 9); } } } }";
    assert_eq!(prints(&mut pair("a", a, "").start(), 1), "11");
}

#[test]
fn a_body_placed_inside_terrain_is_moved_up() {
    let run = Scene::bare("a = a\n---\n...\n#..\n#a.\n###").kind("a", "fn create() { this.w = 24; }").start();
    assert_eq!(run.at("a"), (24, 16));
}

#[test]
fn drawing_cannot_change_the_simulation() {
    let a = r##"fn create() { this.list = [1]; } fn draw() { draw_text(this.list.len() + random(), 0, 0, "#ffffff"); draw_self(); } fn draw_hud() { this.x = 99; }"##;
    let mut game = pair("a", a, "").start().game;
    let (before, view) = (game.world().hash(), game.world().view((320, 180)));
    let frame = DrawHooks::default().draw(&game.host, &mut game.now.world, &game.now.content.program, view);
    assert_eq!((frame.over_tiles.len(), game.world().hash()), (2, before));
    assert!(frame.error.unwrap().message().contains("not allowed in a draw hook"));
}

#[test]
fn only_entities_in_view_are_drawn() {
    let mut game = Scene::bare(&format!("a = a\n---\n{}", "a".repeat(1000))).kind("a", "").start().game;
    let view = game.world().view((320, 180));
    assert_eq!(
        DrawHooks::default().draw(&game.host, &mut game.now.world, &game.now.content.program, view).over_tiles.len(),
        20
    );
}

#[test]
fn a_sprite_advances_loops_and_says_when_it_is_done() {
    let mut run = Scene::sample("a = a\n---\na")
        .kind("a", r#"fn step() { this.sprite = "coin"; this.sprite_speed = 2; }"#)
        .start();
    assert_eq!([run.wait(17).get("a", "frame"), run.get("a", "sprite_done")], [json!(5), json!(false)]);
    assert_eq!([run.wait(1).get("a", "frame"), run.get("a", "sprite_done")], [json!(0), json!(true)]);
}

#[test]
fn an_endless_draw_hook_runs_once_and_is_then_left_out() {
    let mut game = pair("a", r#"fn draw() { print("drawing"); loop {} }"#, "").start().game;
    let view = game.world().view((320, 180));
    let mut hooks = DrawHooks::default();
    let frames = [(); 2].map(|()| hooks.draw(&game.host, &mut game.now.world, &game.now.content.program, view));
    assert_eq!(
        frames.map(|frame| (frame.prints.len(), frame.over_tiles.len(), frame.error.is_some())),
        [(1, 1, true), (0, 1, true)]
    );
}
