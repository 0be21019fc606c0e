//! The model of `wait`: plain Rhai, in which it blocks while a clock moves on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use pixelstep::internals::tools::{Desk, Request};
use pixelstep::internals::world::Input;
use proptest::collection::vec;
use proptest::prelude::*;
use rhai::{CallFnOptions, Dynamic, EvalAltResult, Scope};

use crate::plain_rhai::{Entity, one_of, plain_engine};
use crate::support::{Scene, script_path, seeded};

/// `a` is a whole number, and `b` and `c` are anything. Each statement has a line of its own.
fn block(calls: &'static str, is_in_a_loop: bool, depth: u32) -> BoxedStrategy<String> {
    let simple = one_of(
        r#"wait(1); | wait(a % 3); | wait(2.0); | wait(-1); | print(`${tick()} ${a} ${b} ${c} ${this.n}`); |
        print(`${tick()} ${a} ${b} ${c} ${this.n}`); | a += 1; | this.n += a; | let a = (a * 3 + 1) % 11; | b = #{ k: [a] }; |
        let b = `<${a}>`; | let c = [a, 0.5]; | const c = [a]; | if a % 2 == 0 { c.push(a); } | if a % 7 == 6 { return; } |
        if a == 9 { a /= 0; } | try { a /= a % 2; } catch { a += 2; } | nap(a); | for i in 0..3 { if i == 1 { break; } a += i; }"#,
    );
    let jumps =
        one_of(if is_in_a_loop { "if a % 3 == 0 { break; } | if a % 2 == 0 { a += 1; continue; }" } else { "a += 2;" });
    let mut statement = prop_oneof![8 => simple, 2 => jumps, 2 => one_of(calls)].boxed();
    if depth > 0 {
        let choices = one_of(
            r#"{ @ } | if a % 2 == 0 { @ } | if a > 4 { @ } else { $ } | if a % 3 == 0 { @ } else if a % 3 == 1 { $ } else { wait(1) } |
            switch a % 4 { 0 if this.n > 2 => { @ } 1 => wait(2), 1..3 => { $ } } | switch a * 1.0 { 0.5 => 1, _ => { @ } } | if b { @ }"#,
        );
        let loops = one_of(
            r#"while a < 8 { @ a += 2; } | loop { @ if a % 2 == 0 { break; } } | do { @ } while a % 3 == 0; | do { @ } until a > 3; |
            for a in 0..3 { @ } | for b in 1..=a { @ } | for (b, a) in ["x", [2], ()] { @ } | for c in "hé" { @ } |
            for a in range(6, 0, -2) { @ } | for (a, b) in 7..9223372036854775807 { @ } | for a in 3..1 { @ } | for b in a { @ }"#,
        );
        let inner = |is_in_a_loop| block(calls, is_in_a_loop, depth - 1);
        let choice = (choices, inner(is_in_a_loop), inner(is_in_a_loop)).prop_map(|(form, first, second)| {
            let (before, after) = form.split_once('@').unwrap();
            format!("{before}\n{first}{}", after.replace('$', &format!("\n{second}")))
        });
        let fuelled =
            |(form, body): (String, String)| form.replace('@', &format!("\nif fuel() < 0 {{ return; }}\n{body}"));
        statement = prop_oneof![6 => statement, 2 => choice, 2 => (loops, inner(true)).prop_map(fuelled)].boxed();
    }
    vec(statement, 1..5).prop_map(|statements| statements.join("\n") + "\n").boxed()
}

fn script() -> impl Strategy<Value = String> {
    let calls = r#"this.inner(a); | this.others[a % 2].inner(told(a)); | this.map.it[this.map.zero].inner(a + 1); |
        this.nobody?.inner(told(1)); | this.others.get(told(0)).inner(told(1)); | this["others"][1].inner(2);"#;
    (block(calls, false, 3), block("nap(2); | a -= 1;", false, 2)).prop_map(|(outer, inner)| {
        format!(
            "fn state_go() {{ this.outer(); print(`${{tick()}} end ${{this.n}} ${{this.others[0].n}}`); enter(\"done\"); }}
            fn state_done() {{}}
            fn prepare() {{
                this.others = [spawn(\"other\", 0, 0), spawn(\"other\", 0, 0)];
                for i in 0..2 {{ this.others[i].n = 100 + i; }}
                this.n = 0; this.nobody = (); this.map = #{{ it: this.others, zero: 0 }};
            }}
            fn told(n) {{ print(`told ${{n}}`); n }}
            fn nap(n) {{ wait(n % 2); wait(1) }}
            fn outer() {{ let a = 1; let b = true; let c = [];\n{outer}}}
            fn inner(a) {{ let b = (); let c = [1];\n{inner}}}"
        )
    })
}

/// What was printed, and then the line of any error.
type Log = Vec<String>;

fn in_plain_rhai(script: &str) -> Log {
    let (mut engine, log, clock, fuel) =
        (plain_engine(), Rc::new(RefCell::new(Log::new())), Rc::new(Cell::new(1)), Cell::new(30));
    let (printed, waited, read) = (log.clone(), clock.clone(), clock.clone());
    let wait =
        move |ticks: Dynamic| waited.set(waited.get() + ticks.to_string().parse::<f64>().unwrap().max(0.0) as i64);
    engine.on_print(move |text| printed.borrow_mut().push(text.to_owned()));
    engine.register_fn("wait", wait).register_fn("tick", move || read.get()).register_fn("enter", |_: &str| ());
    engine.register_fn("fuel", move || fuel.replace(fuel.get() - 1_i64));
    let (script, mut this) =
        (engine.compile(script.replace("spawn(", "make(")).unwrap(), Dynamic::from(Entity::default()));
    let mut call = |name| {
        let options = CallFnOptions::new().bind_this_ptr(&mut this);
        engine.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), &script, name, ())
    };
    let error = call("prepare").and_then(|_| call("state_go")).err();
    let line = error.map(|error: Box<EvalAltResult>| error.unwrap_inner().position().line().unwrap());
    log.take().into_iter().chain(line.map(|line| format!("line {line}"))).collect()
}

fn game(script: &str) -> Scene {
    let rest = r#"fn create() { this.prepare(); enter("go"); }
        fn fuel() { remember("fuel", recall("fuel", 31) - 1); recall("fuel", 0) }"#;
    Scene::bare("P\n#").kind("other", "").kind("player", &format!("{script}\n{rest}"))
}

const MOST_TICKS: usize = 2000;

fn line_in(error: &str) -> String {
    format!("line {}", error.split("player.rhai:").nth(1).unwrap().split(':').next().unwrap())
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Each tick is run on the world, and then on a copy from before it, which is the one that goes on.
    #[test]
    fn a_hook_that_waits_does_what_it_would_if_wait_blocked_and_so_does_a_copy(script in script()) {
        let run = game(&script).start();
        let (host, mut moment, mut log) = (&run.game.host, run.game.now.clone(), Log::new());
        for _ in 0..MOST_TICKS {
            let mut copy = moment.clone();
            _ = moment.tick(host, &Input::default(), None);
            let (result, effects) = copy.tick(host, &Input::default(), None);
            prop_assert_eq!(moment.world.complete_state(), copy.world.complete_state());
            log.extend(effects.prints.into_iter().chain(result.err().map(|error| line_in(&error.to_string()))));
            if log.last().is_some_and(|last| last.contains("end") || last.contains("line")) {
                break;
            }
            moment = copy;
        }
        prop_assert_eq!(log, in_plain_rhai(&script), "{}", script);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn rewinding_or_saving_with_comments_added_and_playing_on_equals_playing_through(
        script in script(), at in 1..12_u64, back in 0..12_u64, is_saved: bool,
    ) {
        let [mut plain, mut live] = [(); 2].map(|()| Desk::new(game(&script).session()));
        let play_to = |desk: &mut Desk, tick| {
            desk.perform(Request::Pause(false));
            while desk.session.game.as_ref().unwrap().world().tick < tick && desk.session.tick() {}
            desk.session.game.as_ref().unwrap().world().complete_state()
        };
        play_to(&mut live, at + back);
        live.perform(Request::Seek(at));
        if is_saved {
            let mut files = game(&script).files;
            let text = files.source(&script_path("player")).unwrap().text;
            files.insert(&script_path("player"), format!("// New.\n{}", text.replace(";\n", "; // wait(9);\n\n")));
            live.session.reload(files);
        }
        prop_assert_eq!(play_to(&mut live, 40), play_to(&mut plain, 40), "{}", script);
    }
}
