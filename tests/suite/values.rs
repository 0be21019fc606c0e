//! Arrays and maps in fields, variables and constants: what they cost, their limits, and what `plain_rhai.rs` cannot compare.

use pixelstep::internals::world::{FieldName, Name, Stored};
use serde_json::{Value, json};

use crate::support::{Run, Scene, assert_mentions, render};

fn player(script: &str) -> Scene {
    Scene::bare("P\n####").kind("player", script).kind("e", "")
}

/// The field `out`, after `code` has run in `create()`.
#[track_caller]
fn out(code: &str, more: &str) -> Value {
    player(&format!("fn create() {{ {code} }}\n{more}")).start().get("player", "out")
}

#[track_caller]
fn error_of(code: &str) -> String {
    player(&format!("fn create() {{\n{code} }}")).try_start().err().expect("it should fail")
}

#[test]
fn an_array_that_is_assigned_is_a_copy() {
    let code = "this.a = [[1]]; this.b = this.a; let c = this.a; this.b[0][0] = 2; c[0].push(3); this.out = [this.a, this.b, c];";
    assert_eq!(out(code, ""), json!([[[1]], [[2]], [[1, 3]]]));
}

#[test]
fn a_chain_goes_on_through_the_entities_that_it_meets() {
    let code = r#"let e = spawn("e", 0, 0); e.hits = [0]; e.tag = 1; this.foes = [#{ it: e }];
        this.foes[0].it.hits[0] += 2; this.foes[0].it.x += 5; find("e").hits.push(3);
        this.out = [e.hits, e.x, [e].pop().hits, [e].pop().tag, this.foes.pop().it.kind, this.foes];"#;
    assert_eq!(out(code, ""), json!([[2, 3], 5, [2, 3], 1, "e", []]));
}

/// If the writes were counted by the size, 1,000 of them would be far over the limit of operations.
#[test]
fn one_item_of_a_large_array_or_map_is_within_a_ticks_budget() {
    let uses = "this.g[i] += 1; this.rows[0][i] = big[i] + this.g.len() - this.g.len; other.m[`${i}`] = i;
        if `${i}` in other.m { this.pushed.push(other.m.get(`${i}`)); local.push(i); local += [this.pushed[-1]]; local.pop(); }";
    let script = format!(
        "const big = {{ let all = []; all.pad(50000, 2); all }};
        fn create() {{ this.g = big; this.rows = [this.g.extract(1)]; this.pushed = []; spawn(\"e\", 0, 0).send(\"a\"); }}
        fn step() {{ let other = find(\"e\"); let local = []; for i in 0..1000 {{ {uses} }} this.out = [local.len(), other.m.len(), this.g[999]]; }}"
    );
    let mut run = player(&script).kind("e", "fn on_a() { this.m = #{}; }").start();
    assert_eq!(run.wait(1).get("player", "out"), json!([1000, 1000, 3]));
}

#[test]
fn the_limits_hold_for_a_value_that_grows_an_item_at_a_time() {
    let grows = |start: &str, step: &str| error_of(&format!("{start}; for i in 0..50001 {{ {step}; }}"));
    for (start, step) in [
        ("let m = #{}", "m[`${i}`] = 1"),
        ("let m = #{}", "m.set(`${i}`, 1)"),
        ("let a = []", "a.push(1)"),
        ("let a = []", "a += [[1, 2, 3]]"),
        ("this.m = #{}", "this.m[`${i}`] = 1"),
        ("this.a = [[], []]", "this.a[i % 2].push(1)"),
    ] {
        assert_mentions(&grows(start, step), &["player.rhai:2:", "50,000 items"]);
    }
    assert_mentions(&grows("let s = \"\"; s.pad(999, 'x'); this.a = []", "this.a.push(s)"), &["1 MiB"]);
    assert_mentions(&grows("this.a = [1]", "this.a[0] = this.a"), &["32 deep"]);
    let halves = "let half = []; half.pad(30000, 0); let m = #{}; m[\"a\"] = half; m[\"b\"] = 0; m[\"c\"] = half;";
    for keeps in ["this.m = m;", "remember(\"m\", m);"] {
        assert_mentions(&error_of(&format!("{halves} {keeps}")), &["50,000 items"]);
    }
    assert_eq!(
        out("this.a = []; for i in 0..99999 { this.a.push([i]); this.a.pop(); } this.out = this.a;", ""),
        json!([])
    );
}

#[test]
fn snapshots_share_a_large_field_that_has_not_changed() {
    let mut run =
        player("fn create() { this.g = []; this.g.pad(10000, 0); this.t = 0; } fn step() { this.t += 1; }").start();
    let address = |run: &Run| match run.game.world().entity(0).field(&FieldName::new("g".into())) {
        Some(Stored::Array(array)) => std::rc::Rc::as_ptr(array),
        _ => panic!("it should be an array"),
    };
    let first = address(&run);
    assert_eq!(address(run.wait(100)), first);
    run.game.seek(40);
    assert_eq!((address(&run), run.get("player", "t")), (first, json!(40)));
}

#[test]
fn thousands_of_entities_can_each_remember_something_as_they_are_made() {
    let scene = player(r#"fn create() { for i in 0..20000 { spawn("e", 30, 16); } }"#);
    let run = scene.kind("e", r#"fn create() { remember("seen_" + this.id, true); }"#).start();
    assert_eq!(run.game.world().memory.size(), 20000);
}

#[test]
fn finding_passes_over_the_destroyed_in_order() {
    let code = r#"for i in 0..9 { spawn("e", 0, 0); } let all = find_all("e"); let ids = [];
        for i in [4, 0, 1, 8, 3, 2, 6] { all[i].destroy(); ids.push(find("e").id); } this.out = [ids, find_all("e").len()];"#;
    assert_eq!(out(code, ""), json!([[2, 3, 4, 4, 4, 7, 7], 2]));
}

#[test]
fn a_helper_for_entities_does_not_hide_a_method_of_arrays_maps_or_text() {
    let helpers = "fn push(dir) { this.x += dir; } fn remove(x) { destroy(); } fn len() { this.w } fn to_upper() { 0 }";
    let code = r#"this.list = [1]; this.list.push(2); this.list.remove(0); let m = #{ a: 1 }; m.remove("a"); this.push(3);
        this.out = [this.list, m, this.x, this.len(), [5].len(), "a".to_upper(), "a,b".split(",").len()];"#;
    assert_eq!(out(code, helpers), json!([[2], {}, 11, 16, 1, "A", 2]));
}

#[test]
fn a_helper_written_for_an_array_or_a_map_still_wins() {
    let code = "this.v = #{ x: 3, y: 4 }; this.out = [this.v.len(), [1, 2].contains(3), #{ a: 1 }.len()];";
    assert_eq!(
        out(code, "fn len() { hypot(this.x, this.y) } fn contains(n) { this[0] + this[1] == n }"),
        json!([5.0, true, 1])
    );
}

#[test]
fn sorting_is_stable_and_a_comparer_that_contradicts_itself_loses_nothing() {
    let fill = "let a = []; for i in 0..200 { a.push([i * 7 % 10, i]); }";
    let sorted = out(&format!("{fill} a.sort(first); this.out = a;"), "fn first(a, b) { a[0] - b[0] }");
    let mut expected: Vec<_> = (0..200).map(|i| [i * 7 % 10, i]).collect();
    expected.sort_by_key(|pair| pair[0]);
    assert_eq!(sorted, json!(expected));
    let toss = "fn toss(a, b) { choose([-1, 1]) }";
    assert_eq!(
        out(
            &format!("{fill} a.sort(toss); a.sort(second); this.out = a.map(last);"),
            &format!("{toss} fn second(a, b) {{ a[1] - b[1] }} fn last(a) {{ a[1] }}")
        ),
        json!(Vec::from_iter(0..200))
    );
    let no_tie = "fn by(a, b) { if a < b { return -1; } if a > b { return 1; } }";
    assert_eq!(out("this.out = [3, 1, 2, 2]; this.out.sort(by);", no_tie), json!([1, 2, 2, 3]));
}

#[test]
fn a_computed_field_name_does_not_join_the_names_that_are_kept_for_good() {
    assert_eq!(out("this[`made_up_${7}`] = 1; this.out = this[`made_up_${7}`];", ""), json!(1));
    assert!(Name::existing("made_up_7").is_none() && Name::existing("player").is_some());
}

#[test]
fn an_item_that_holds_its_own_array_or_map_meets_the_limit() {
    for code in [
        "let grid = []; grid.pad(40, 0); for y in 0..40 { grid[y] = grid; }",
        "let grid = [[]]; grid[0].pad(40, 0); for y in 0..40 { grid[0].set(y, grid); }",
        "let m = #{ a: 0, b: 0 }; for y in 0..40 { m.a = m; m.b = m; }",
        "let a = []; a.pad(1030, 0); for y in 0..40 { a.push(a); }",
    ] {
        assert_mentions(&error_of(code), &["player.rhai:2:", "50,000 items"]);
    }
}

#[test]
fn what_a_hook_does_to_a_list_is_kept_when_the_message_is_sent_in_the_same_chain() {
    for take in ["pop()", "shift()", "remove(0)"] {
        let code = format!("fn create() {{ this.q = [spawn(\"e\", 0, 0)]; this.q.{take}.send(\"go\", this); }}");
        let run = player(&code).kind("e", "fn on_go(boss) { boss.q.push(7); }").start();
        assert_eq!(run.get("player", "q"), json!([7]));
    }
}

/// If any of these took time by the size, it would be far over the limit of processor time.
#[test]
fn one_item_costs_the_same_wherever_it_stands_in_a_chain_and_whatever_other_helpers_are_called() {
    let forms =
        "@.l.get(5).a; @.m.get(\"k5\").a; @.l.push(#{ a: 1 }); @.l.pop().a; @.l.get(99999); @.l.len().to_float();
        len(@.l); @.l.is_empty; contains(@.m, \"k5\"); @.get(\"l\")[5].a; @.m.remove(\"k0\")?.a; @.l[5].keys();";
    let forms = ["this.all", "all"].map(|root| forms.replace('@', root)).join("\n");
    let script = format!(
        "const big = {{ let l = []; l.pad(50000, [])  ; l }};
        fn push(dir) {{ this.x += dir; }}
        fn create() {{ this.all = #{{ l: [], m: #{{}} }}; for i in 0..12000 {{ this.all.l.push(#{{ a: i }}); this.all.m[`k${{i}}`] = #{{ a: i }}; }} }}
        fn step() {{ let all = this.all; let l = all.l; for i in 0..5000 {{ {forms} push(l, i); big.get(i).len(); len(big); }} this.out = l.len(); }}"
    );
    let mut run = player(&script).kind("e", "fn len() { 0 } fn get(key) { this[key] } fn pop() { this[0] }").start();
    assert_eq!(run.wait(1).get("player", "out"), 17000);
}

#[test]
fn no_limit_can_be_caught() {
    for (code, limit) in [
        ("this.a = []; for i in 0..60000 { try { this.a.push(i); } catch {} }", "50,000 items"),
        ("let a = []; for i in 0..60000 { try { a.push(i); } catch {} }", "50,000 items"),
        ("this.a = []; for i in 0..40 { try { this.a = [this.a]; } catch {} }", "32 deep"),
        ("for i in 0..2000 { try { this[`f${i}`] = 1; } catch {} }", "1,000 fields"),
        ("for i in 0..60000 { try { remember(`${i}`, 1); } catch {} }", "50,000 remembered names"),
        ("for i in 0..60000 { try { spawn(\"e\", 0, 0); } catch {} }", "50,000 entities"),
        ("try { send(\"a\"); } catch {} } fn on_a() { send(\"a\");", "100 deep"),
        ("try { [1].map(again); } catch {} } fn again(n) { again(n)", "64 deep"),
        ("try { [1, 2].dedup(again); } catch {} } fn again(a, b) { again(a, b)", "64 deep"),
        ("try { this.w = 5000; } catch {}", "4,096 px"),
    ] {
        assert_mentions(&error_of(code), &["player.rhai:2:", limit]);
    }
}

#[test]
fn a_comparer_may_give_a_decimal_and_its_mistakes_are_reported() {
    let list = "let l = [#{ d: 0.7 }, #{ d: 0.5 }, #{ d: 0.6 }];";
    for sort in ["l.sort(by)", "l.sort(\"by\")", "l = l.order(by)"] {
        let sorted = out(&format!("{list} {sort}; this.out = l;"), "fn by(a, b) { a.d - b.d }");
        assert_eq!(sorted, json!([{ "d": 0.5 }, { "d": 0.6 }, { "d": 0.7 }]));
        assert_mentions(
            &error_of(&format!("{list} {sort}; }}\nfn by(a, b) {{ a.typo")),
            &["player.rhai:3:", "no key `typo`"],
        );
        assert_mentions(
            &error_of(&format!("{list} {sort}; }}\nfn by(a, b) {{ \"a\"")),
            &["player.rhai:2:", "gave the string"],
        );
    }
}

#[test]
fn a_caught_error_has_a_message_and_no_error_names_a_rust_type() {
    let code = "try { this[\"no\" + \"pe\"]; } catch (e) { this.out = [e.message, e.line, `${e}`.contains(\"::\")]; }";
    assert_eq!(out(code, ""), json!(["player #1 has no field `nope`", 1, false]));
    for code in ["[1, 2][0..2]", "if this {}"] {
        assert_eq!(out(&format!("try {{ {code} }} catch (e) {{ this.out = `${{e}}`.contains(\"::\"); }}"), ""), false);
    }
    assert_mentions(&error_of("try { move_x([]); } catch { throw; }"), &["`n` of `move_x` must be a number"]);
    for code in ["let l = [1, 2, 3]; l[0..2];", "let l = [1]; l[0..=1];", "if this {}", "throw [this];", "this[1];"] {
        let error = error_of(code);
        assert!(!error.contains("::") && !error.contains("i64"), "{error}");
    }
}

#[test]
fn what_is_taken_from_a_constant_can_be_changed_and_a_map_can_have_methods() {
    let code = "this.out = []; for n in waves { n += 1; this.out.push(n); } this.out.push(longer(waves)); this.out.push(waves);";
    assert_eq!(out(code, "const waves = [1, 2]; fn longer(l) { l.push(0); l }"), json!([2, 3, [1, 2, 0], [1, 2]]));
    for make in [
        "#{ n: 1, f: Fn(\"bump\") }",
        "#{ n: 1, f: bump }",
        "#{ n: 1 }; m.f = bump",
        "make(bump)",
        "#{ n: 1 }; m[\"f\"] = bump",
        "0; for g in [bump] { m = #{ n: 1, f: g }; }",
    ] {
        let helpers = "fn bump() { this.n += 1; } fn make(g) { #{ n: 1, f: g } }";
        let mut run = player(&format!("fn create() {{ let m = {make}; m.f(); this.out = m.n; }} {helpers}")).start();
        assert_eq!((run.wait(1).get("player", "out"), render(&run.game.warnings())), (json!(2), String::new()));
    }
    assert_mentions(&error_of("this.speed = prop(\"speed\", 1); this.speed();"), &["unknown function `speed`"]);
}

#[test]
fn a_draw_hook_cannot_change_an_item_of_a_field() {
    let scene = player("fn create() { this.m = #{ l: [0] }; }\nfn draw() { this.m.l.push(1); }").on_disk();
    assert_mentions(&crate::support::pixelstep(scene.path(), &["check"]).stderr, &["not allowed in a draw hook"]);
}
