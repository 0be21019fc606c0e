//! Scripts mean what they do in plain Rhai, failures included, although the engine runs parts of them itself.
//!
//! Each case is run twice. Plain Rhai gets a `let` after every call in a chain, and entities that are shared maps.

use std::cell::RefCell;
use std::rc::Rc;

use pixelstep::internals::script::limited_engine;
use pixelstep::internals::world::to_json;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, Map, NativeCallContext, Scope};
use serde_json::Value;

use crate::support::{Scene, seeded};

const DATA: &str = r#"#{ list: [1, 2.5, [3, 4], #{ k: 5 }], map: #{ k: [6], t: "ab" }, n: 7, t: "xyz" }"#;

/// Both kinds have these. `on_grow` and `on_wipe` change the values that the sender is using.
const HELPERS: &str = r#"
    fn bump() { this += 1; this }
    fn set_first(to) { this[0] = to; }
    fn mark() { let keys = this.keys(); this.k = this.len(); keys }
    fn grow() { this.reverse(); this.push(0); this.set_first(this.len()); }
    fn twice(value) { [value, value] }
    fn fails(value) { value.missing }
    fn deep(n) { if n > 0 { deep(n - 1) } }
    fn on_grow(boss) { boss.a.list.push(7); boss.foes.push(this); boss.a.n }
    fn on_wipe(boss) { boss.a.map = #{ k: [0] }; boss.foes.clear(); this.hits.push(1); }
    fn on_flood(boss) { boss.a.list.pad(60000, 0); }
    fn view(value) {
        switch type_of(value) {
            "Entity" => ["entity", view(value.hits)],
            "array" => if value.len() > 99 { value.len() } else { value.map(view) },
            "map" => [value.keys(), view(value.values())],
            _ => value.to_debug(),
        }
    }"#;

/// Helpers for entities, with the names of Rhai's own methods. Plain Rhai does not get them, as they would hide those.
/// Where one is rightly called, it fails, as plain Rhai does for want of it.
const NAMESAKES: &str = "fn push(a) { this.no } fn len() { this.no } fn remove(a) { this.no } fn reverse() { this.no }";

/// The same statement for the engine, and for plain Rhai.
#[derive(Clone, Debug)]
struct Statement(String, String);

pub fn one_of(list: &str) -> impl Strategy<Value = String> + use<> {
    select(list.split('|').map(|choice| choice.trim().to_owned()).collect::<Vec<_>>())
}

fn root() -> impl Strategy<Value = String> {
    one_of(r#"this.a | this.a | this["a"] | v | v | FIXED | this.foes[0].a | other.a"#)
}

fn path() -> impl Strategy<Value = String> {
    let paths = r#" | .list | .list | .list | .list[0] | .list[1] | .list[-1] | .list[2] | .list[2][v.n - 6] |
        .list[3].k | .list[9] | .map | ["map"] | .map.k | .map["k"][0] | .map.t | .map.fresh | .map?.k | .n |
        .t | .t[1] | .n[0] | .list[0..2]"#;
    one_of(paths)
}

fn value() -> impl Strategy<Value = String> {
    one_of(
        r#"1 | 0.5 | "s" | 'c' | [9] | #{ z: [] } | this.a.map | v.list | FIXED.list | () |
        other.send("grow", this) | twice(v.n)"#,
    )
}

/// Rhai will not `get` from a constant, and we do. Nor is a constant assigned to, which is an error at load.
fn variable_for(root: String, usage: &str) -> String {
    let assigns = usage.split(' ').nth(1).is_some_and(|word| word.ends_with('='));
    if root == "FIXED" && (assigns || usage.contains("get(") || usage.contains("@ =")) { "v".to_owned() } else { root }
}

/// One use of some part of a field, a variable or a constant.
fn single_use() -> impl Strategy<Value = Statement> {
    let usage = one_of(
        r#"log += [@]; | @ = $; | @ = $; | @ += $; | @ -= 1; | @ *= 0.5; | @ %= 2; | @.push($); |
        @.append([$, 8]); | log += [@.pop()]; | log += [@.len()]; | log += [@.len]; | log += [@.is_empty]; |
        log += [@.remove("k")]; | log += [@.remove(0)]; | log += ["k" in @]; | log += [1 !in @]; |
        log += [@.get("k")]; | log += [@.get(-1)]; | log += [@.get(7)]; | log += [@.get(-7)]; | @.set(1, $); |
        @.set("j", $); | @.set(-7, 1); | @.clear(); | @.reverse(); | ({ @ }).reverse(); | log += [len(@)]; | log += [len(@?.k)]; |
        log += [@.pop() in @]; | log += [other.send("grow", this) in @]; |
        log += [get(@, 0)]; | 
        log += [@.map(twice)]; | @.retain(fails); | let copy = @; copy += 1; log += [copy, @]; |
        for item in @ { item += 1; log += [item]; }"#,
    );
    (root(), path(), usage, value()).prop_map(|(root, path, usage, value)| {
        // When `+=` fails on a missing key, Rhai leaves that key behind, and in a field we change nothing.
        let makes_a_key = usage.starts_with("@ ") && usage != "@ = $;";
        let target = variable_for(root, &usage) + if makes_a_key && path == ".map.fresh" { ".map.t" } else { &path };
        let code = usage.replace('$', &value).replace('@', &target);
        Statement(code.clone(), code)
    })
}

/// A helper that changes what it is called on. Plain Rhai gets the whole in a variable, and stores that afterwards.
fn helper_call() -> impl Strategy<Value = Statement> {
    let call = one_of("bump() | set_first(to) | mark() | grow()");
    (root(), path(), call, value()).prop_map(|(root, path, call, value)| {
        let root = variable_for(root, "get(");
        let plain = format!("let t = {root}; log += [t{path}.{call}]; {root} = t;");
        Statement(format!("let to = {value}; log += [{root}{path}.{call}];"), format!("let to = {value}; {plain}"))
    })
}

/// A chain that goes on after a call, perhaps into a hook that changes what it started from.
fn long_chain() -> impl Strategy<Value = Statement> {
    let on_data = (root(), path()).prop_map(|(root, path)| variable_for(root, "get(") + path.as_str());
    let start = prop_oneof![on_data, one_of("this.foes | this.foes | foes")];
    let call = one_of(
        r#".pop() | .pop() | .get(0) | .get(2) | .get("k") | .remove("k") | .remove(0) | .shift() | .len() |
        .extract(0)"#,
    );
    let rest = one_of(
        r#".send("grow", this) | .send("grow", this) | .send("wipe", this) | .hits.push(2) | .hits | .k | [0] |
        .push(3) | .pop() | .len() | .to_float() | .bump() | ?.k"#,
    );
    (start, call, rest).prop_map(|(start, call, rest)| {
        Statement(format!("log += [{start}{call}{rest}];"), format!("let it = {start}{call}; log += [it{rest}];"))
    })
}

/// Goes up to a limit, or well over it, with a `try` that must not help.
fn limit() -> impl Strategy<Value = Statement> {
    let usage = one_of(
        r#"for i in 0..24 { @.list[i % 4] = @.list; } | for i in 0..18 { @.list.push(@.list); } |
        for i in 0..18 { @.map[`${i}`] = @.map; } | for i in 0..18 { @.list += @.list; } |
        for i in 0..22 { @.t += @.t; } |
        @.list.pad(49990, 0); for i in 0..20 { try { @.list.push(i); } catch {} } | @.list.pad(20000, 0); |
        other.send("flood", this); | deep(30); | deep(99);"#,
    );
    (one_of("this.a | v | other.a"), usage).prop_map(|(root, usage)| {
        // What is left over would meet the limit later, and hide that it had got past it here.
        let code = format!("{usage} @.list = []; @.map = 0; @.t = 0; this.a.list = [];").replace('@', &root);
        Statement(code.clone(), code)
    })
}

/// Sums that assign, with the values at which a quick way could go wrong.
fn sum() -> impl Strategy<Value = Statement> {
    let operand = || {
        one_of(
            r#"0 | 1 | -3 | 7 | 9223372036854775807 | (-9223372036854775807-1) | 9007199254740993 | 0.0 | -0.0 |
        0.3 | 1e-17 | -2.5 | 1e308 | true | "a" | 'a' | () | [1] | this.a.n | FIXED.n"#,
        )
    };
    (operand(), one_of("+= | -= | *= | /= | %="), operand()).prop_map(|(left, operator, right)| {
        let code =
            format!("let t = [{left}]; t[0] {operator} {right}; let u = {left}; u {operator} t[0]; log += [t, u];");
        Statement(code.clone(), code)
    })
}

/// Sums, comparisons and choices, with the values at which a quick way could go wrong.
fn expression() -> impl Strategy<Value = String> {
    let wholes = "0 1 -3 7 9223372036854775807 (-9223372036854775807-1) 9007199254740993";
    let decimals = "0.0 -0.0 1.0 0.3 (0.1+0.2) 1e-17 -2.5 1e308 9007199254740992.0 (1.0/0.0) (0.0/0.0)";
    let others = r#"true false "a" "b" "" 'a' () [1] this.a.n v.n FIXED.n"#;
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
        "let w = 1; { let v = @; } let w = [w, v.n]; w + [#]",
        "const w = @; let all = []; for i in 0..3 { let u = #; if i == 1 { continue; } all += [[u, w, i]]; } all",
        "loop { let u = @; try { let w = #; throw w; } catch (w) { break [u, w == (), v.n]; } }",
    ];
    let forms: Vec<_> = binary.chain(assignments).chain(rest.map(str::to_owned)).collect();
    select(values).prop_recursive(3, 6, 2, move |inner| {
        let join = |(form, a, b): (String, String, String)| format!("{{ {} }}", form.replace('#', &b).replace('@', &a));
        (select(forms.clone()), inner.clone(), inner).prop_map(join)
    })
}

fn choice() -> impl Strategy<Value = Statement> {
    // Rhai refuses some, such as `if 1`, before it runs them.
    let parses = |code: &String| rhai::Engine::new_raw().compile(code).is_ok();
    let logged = |code| format!("let it = {code}; log += [it];");
    expression()
        .prop_filter("it does not parse", parses)
        .prop_map(logged)
        .prop_map(|code| Statement(code.clone(), code))
}

/// What `create()` leaves in `this.out`, or else whether it went over a limit.
type Outcome = Result<Value, bool>;

/// All but the last statement are tried. That one may end the run, unless it is tried too.
fn create(statements: &[&str], tries_all: bool) -> String {
    let line = |(index, code): (usize, &&str)| match tries_all || index + 1 < statements.len() {
        true => format!("try {{ {code} }} catch (e) {{ log += [\"message\" in e]; }}\n"),
        false => format!("{{ {code} }}\n"),
    };
    format!(
        "fn create() {{ let foes = [];
            for i in 0..3 {{ let e = spawn(\"e\", 0, 0); e.hits = [i]; e.a = {DATA}; foes.push(e); }}
            this.foes = foes; let other = foes[0]; this.a = {DATA}; let v = {DATA}; let log = [];
            {}
            this.out = view([log, this.a, v, this.foes, foes, other.a]); }}",
        String::from_iter(statements.iter().enumerate().map(line))
    )
}

fn in_the_engine(create: &str, has_namesakes: bool) -> Outcome {
    let helpers = format!("{HELPERS} {}", if has_namesakes { NAMESAKES } else { "" });
    let scene = Scene::bare("P\n####").kind("player", &format!("{create} {helpers}")).kind("e", &helpers);
    let scene = scene.file("scripts/tuning.rhai", &format!("const FIXED = {DATA};"));
    scene.try_start().map(|run| run.get("player", "out")).map_err(|error| {
        assert!(error.contains("in create() of") || error.contains("in on_"), "it did not load: {error}");
        error.contains("over the limit of")
    })
}

#[derive(Clone, Default)]
pub struct Entity(Rc<RefCell<Map>>);

/// With entities that have fields and take messages.
pub fn plain_engine() -> Engine {
    let mut engine = limited_engine();
    let get = |entity: &mut Entity, name: &str| -> Result<Dynamic, Box<EvalAltResult>> {
        entity
            .0
            .borrow()
            .get(name)
            .cloned()
            .ok_or_else(|| EvalAltResult::ErrorPropertyNotFound(name.into(), rhai::Position::NONE).into())
    };
    let set = |entity: &mut Entity, name: &str, value: Dynamic| _ = entity.0.borrow_mut().insert(name.into(), value);
    let send = |context: NativeCallContext, entity: Entity, message: &str, value: Dynamic| {
        context.call_fn_raw(format!("on_{message}"), true, true, &mut [&mut Dynamic::from(entity), &mut { value }])
    };
    engine.register_type_with_name::<Entity>("Entity").register_indexer_get(get).register_indexer_set(set);
    engine.register_fn("send", send).register_fn("make", |_: &str, _: i64, _: i64| Entity::default());
    engine
}

fn in_plain_rhai(create: &str) -> Outcome {
    let engine = plain_engine();
    let mut scope = Scope::new();
    scope.push_constant_dynamic("FIXED", engine.eval::<Dynamic>(DATA).unwrap());
    let script = engine.compile(format!("{} {HELPERS}", create.replace("spawn(", "make("))).unwrap();
    let player = Entity::default();
    let mut this = Dynamic::from(player.clone());
    match engine.call_fn_with_options::<Dynamic>(
        CallFnOptions::new().bind_this_ptr(&mut this),
        &mut scope,
        &script,
        "create",
        (),
    ) {
        Ok(_) => Ok(to_json(&player.0.borrow()["out"])),
        Err(error) => Err(error.unwrap_inner().is_system_exception()),
    }
}

fn compare(statements: &[Statement], tries_all: bool, has_namesakes: bool) -> Result<(), TestCaseError> {
    let (ours, plain): (Vec<&str>, Vec<&str>) = statements.iter().map(|Statement(a, b)| (&**a, &**b)).unzip();
    let (ours, plain) = (create(&ours, tries_all), create(&plain, tries_all));
    prop_assert_eq!(in_the_engine(&ours, has_namesakes), in_plain_rhai(&plain), "{}", ours);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_use_of_items_helpers_and_entities_gives_what_plain_rhai_gives(
        statements in vec(prop_oneof![4 => single_use(), 2 => helper_call(), 2 => long_chain(), 1 => sum(), 4 => choice()], 1..10),
        tries_all: bool,
        has_namesakes: bool,
    ) {
        compare(&statements, tries_all, has_namesakes)?;
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The model is the chain of `==` that a designer takes it to mean.
    #[test]
    fn a_switch_matches_a_number_exactly_when_equality_would(
        value in one_of(r#"0 | 1 | -3 | 0.0 | -0.0 | 1.0 | floor(-2.5) | 0.1 + 0.2 | 0.3 | 0.5 | 1e-17 | 1.1 * 1.1 |
            0.1 * 30 - 2 | 1.000001 | 2.5 | 7 | 7.0 | 1e30 | "1" | true | () | this.xvel"#),
        cases in proptest::sample::subsequence(vec!["0", "1", "1.0", "-3", "-3.0", "0.3", "0.5", "1.21", "\"1\"", "0.0"], 0..5),
        has_a_range: bool,
    ) {
        let mut seen = Vec::new();
        let cases = cases.into_iter().filter(|case| !seen.contains(&case.parse::<f64>().ok()) && { seen.push(case.parse().ok()); true });
        let (mut arms, mut tests) = (String::new(), String::new());
        for (index, case) in cases.enumerate() {
            arms += &format!("{case} => {index}, ");
            tests += &format!("if v == {case} {{ {index} }} else ");
        }
        if has_a_range {
            arms += "2..8 => 8, ";
            tests += r#"if type_of(v) in ["i64", "f64"] && v >= 2 && v < 8 { 8 } else "#;
        }
        let script = format!("fn create() {{ let v = {value}; this.got = switch v {{ {arms} _ => 9 }}; this.wanted = {tests} {{ 9 }}; }}");
        let run = Scene::bare("P").kind("player", &script).start();
        prop_assert_eq!(run.get("player", "got"), run.get("player", "wanted"), "{}", script);
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_limit_ends_the_script_as_it_does_in_plain_rhai(before in single_use(), limit in limit(), tries_all: bool) {
        compare(&[before, limit], tries_all, false)?;
    }
}
