//! Arrays and maps in fields, variables and constants: they mean what they do in Rhai, at any size.

use pixelstep::internals::script::limited_engine;
use pixelstep::internals::world::{FieldName, Name, Stored, to_json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rhai::{CallFnOptions, Dynamic, Scope};
use serde_json::{Value, json};

use crate::support::{Run, Scene, assert_mentions, seeded};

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

const START: &str = r#"#{ list: [1, 2.5, [3, 4], #{ k: 5 }], map: #{ k: [6], t: "ab" }, n: 7, t: "xyz" }"#;

/// A statement that uses some part of a field, a variable or a constant.
fn statement() -> impl Strategy<Value = String> {
    let root = select(&["this.a", "this.a", "this[\"a\"]", "v", "v", "FIXED"][..]);
    let path = select(
        &[
            "",
            ".list",
            ".list",
            ".list[0]",
            ".list[1]",
            ".list[-1]",
            ".list[2]",
            ".list[2][v.n - 6]",
            ".list[3].k",
            ".list[9]",
            ".map",
            "[\"map\"]",
            ".map.k",
            ".map[\"k\"][0]",
            ".map.t",
            ".map.fresh",
            ".map?.k",
            ".n",
            ".t",
            ".t[1]",
            ".n[0]",
        ][..],
    );
    let usage = select(
        &[
            "log += [@];",
            "@ = #;",
            "@ = #;",
            "@ += #;",
            "@ -= 1;",
            "@ *= 0.5;",
            "@ %= 2;",
            "@.push(#);",
            "@.append([#, 8]);",
            "log += [@.pop()];",
            "log += [@.len()];",
            "log += [@.len];",
            "log += [@.is_empty()];",
            "log += [@.remove(\"k\")];",
            "log += [@.remove(0)];",
            "log += [\"k\" in @];",
            "log += [1 !in @];",
            "log += [@.get(\"k\")];",
            "log += [@.get(-1)];",
            "log += [@.get(7)];",
            "@.set(1, #);",
            "@.set(\"j\", #);",
            "@.clear();",
            "@.reverse();",
            "({ @ }).reverse();",
            "log += [@.to_string().len()];",
            "let copy = @; copy += 1; log += [copy, @];",
            "for item in [@] { log += [item]; }",
        ][..],
    );
    let value = select(&["1", "0.5", "\"s\"", "'c'", "[9]", "#{ z: [] }", "this.a.map", "v.list", "()"][..]);
    (root, path, usage, value).prop_map(|(root, path, usage, value)| {
        // A constant cannot be assigned to, which is an error at load, and Rhai will not `get` from one.
        let root = if (usage.starts_with("@ ") || usage.contains(".get(")) && root == "FIXED" { "v" } else { root };
        // When `+=` fails on a missing key, Rhai leaves that key behind, and we change nothing.
        let path = if path == ".map.fresh" && usage.starts_with("@ ") && usage != "@ = #;" { ".map.t" } else { path };
        format!(
            "try {{ {} }} catch {{ log += [\"failed\"]; }}",
            usage.replace('#', value).replace('@', &format!("{root}{path}"))
        )
    })
}

/// Sums, comparisons and choices, with the values at which a quick way could go wrong.
fn expression() -> impl Strategy<Value = String> {
    let wholes = "0 1 -3 7 9223372036854775807 (-9223372036854775807-1) 9007199254740993";
    let decimals = "0.0 -0.0 1.0 0.3 (0.1+0.2) 1e-17 -2.5 1e308 9007199254740992.0 (1.0/0.0) (0.0/0.0)";
    let others = r#"true false "a" "b" "" 'a' () [1] this.n v FIXED"#;
    let values: Vec<_> =
        [wholes, decimals, others].iter().flat_map(|list| list.split(' ')).map(str::to_owned).collect();
    let binary = "+ - * / % == != < <= > >= && || ??".split(' ').map(|operator| format!("(@) {operator} (#)"));
    let assignments = "+-*/%".chars().map(|operator| format!("let t = [@]; t[0] {operator}= #; t[0]"));
    let rest = [
        "-(@)",
        "!(@)",
        "if (@) == (#) { 1 } else { 2; }",
        "if (@) { # }",
        "let w = @; if true { w + (#) }",
        "let w = 1; { let v = @; } let w = [w, v]; w + [#]",
        "const w = @; let all = []; for i in 0..3 { let u = #; if i == 1 { continue; } all += [[u, w, i]]; } all",
        "loop { let u = @; try { let w = #; throw w; } catch (w) { break [u, w == (), v]; } }",
    ];
    let forms: Vec<_> = binary.chain(assignments).chain(rest.map(str::to_owned)).collect();
    select(values).prop_recursive(3, 6, 2, move |inner| {
        let join = |(form, a, b): (String, String, String)| format!("{{ {} }}", form.replace('#', &b).replace('@', &a));
        (select(forms.clone()), inner.clone(), inner).prop_map(join)
    })
}

/// What plain Rhai leaves in `this.out`, unless it fails.
fn out_of_plain_rhai(body: &str, constant: &str) -> Option<Value> {
    let (engine, mut this) = (limited_engine(), Dynamic::from_map(Default::default()));
    let mut scope = Scope::new();
    scope.push_constant_dynamic("FIXED", engine.eval::<Dynamic>(constant).unwrap());
    let plain = engine.compile(format!("fn create() {{ {body} }}")).ok()?;
    let options = CallFnOptions::new().bind_this_ptr(&mut this);
    _ = engine.call_fn_with_options::<Dynamic>(options, &mut scope, &plain, "create", ()).ok()?;
    Some(to_json(&this)["out"].take())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_sum_or_choice_gives_what_plain_rhai_gives(expressions in vec(expression(), 20)) {
        // Rhai refuses some, such as `if 1`, before it runs them.
        let parser = rhai::Engine::new_raw();
        let expressions = expressions.iter().filter(|code| parser.compile(code).is_ok());
        let logged = |code| format!("try {{ let it = {code}; log += [it.to_debug()]; }} catch {{ log += [0]; }}\n");
        let body = format!("this.n = 2; let v = 0.5; let log = []; {} this.out = log;", String::from_iter(expressions.map(logged)));
        let plain = out_of_plain_rhai(&body, "4");
        prop_assume!(plain.is_some());
        prop_assert_eq!(Some(out(&body, "const FIXED = 4;")), plain, "{}", body);
    }

    #[test]
    fn any_use_of_an_item_gives_what_plain_rhai_gives(statements in vec(statement(), 1..12)) {
        let body = format!("this.a = {START}; let v = {START}; let log = []; {} this.out = [log, this.a, v];", statements.join("\n"));
        let plain = out_of_plain_rhai(&body, START);
        // Some mistakes get past `catch`.
        prop_assume!(plain.is_some());
        prop_assert_eq!(Some(out(&body, &format!("const FIXED = {START};"))), plain, "{}", body);
    }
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
    run.game.seek(40).unwrap();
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
fn sorting_is_stable_and_a_comparer_that_contradicts_itself_is_an_error() {
    let fill = "let a = []; for i in 0..200 { a.push([i * 7 % 10, i]); }";
    let sorted = out(&format!("{fill} a.sort(first); this.out = a;"), "fn first(a, b) { a[0] - b[0] }");
    let mut expected: Vec<_> = (0..200).map(|i| [i * 7 % 10, i]).collect();
    expected.sort_by_key(|pair| pair[0]);
    assert_eq!(sorted, json!(expected));
    let toss = "fn toss(a, b) { choose([-1, 1]) }";
    assert_mentions(&error_of(&format!("{fill} a.sort(toss); }} {toss} fn unused() {{")), &["contradicts itself"]);
    // As the first release shuffled them.
    assert_eq!(out("this.out = [1, 2, 3, 4, 5, 6, 7, 8]; this.out.sort(toss);", toss), json!([3, 5, 1, 2, 6, 7, 4, 8]));
}

#[test]
fn a_computed_field_name_does_not_join_the_names_that_are_kept_for_good() {
    assert_eq!(out("this[`made_up_${7}`] = 1; this.out = this[`made_up_${7}`];", ""), json!(1));
    assert!(Name::existing("made_up_7").is_none() && Name::existing("player").is_some());
}
