//! Runaway scripts and oversized files, through the real binary.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Scene, assert_mentions, command, pixelstep};

/// A player whose `step()` is `code`, on line 3.
fn stepping(code: &str) -> Scene {
    Scene::bare("P\n#").kind("player", &format!("fn step() {{\n    let n = 0.0;\n    {code}\n}}")).kind("coin", "")
}

#[test]
fn nan_infinity_and_huge_numbers_are_refused_at_the_line_that_stores_or_passes_them() {
    let bounded =
        ["this.x = @;", "this.yvel = @;", "this.w = @;", "move_x(@);", "spawn(\"coin\", 0, @);", "camera_at(@, 0);"];
    let finite = [
        "this.own = @;",
        "this.own = [#{ a: @ }];",
        "remember(\"a\", @);",
        "approach(@, 0, 1);",
        "spawn(\"coin\", 0, 0, #{ a: @ });",
    ];
    let not_finite = [("n / n", "NaN"), ("1 / n", "infinity"), ("-1 / n", "infinity")];
    let huge = [("1e300 + n", "100,000,000"), ("9223372036854775807", "100,000,000"), ("-100000001", "100,000,000")];
    for (uses, numbers) in [(&bounded[..], not_finite), (&finite, not_finite), (&bounded, huge)] {
        for (code, (number, name)) in uses.iter().flat_map(|code| numbers.map(|number| (code, number))) {
            let error = stepping(&code.replace('@', number)).start().try_hold(1, "").unwrap_err();
            assert_mentions(&error, &["player.rhai:3:", name]);
        }
    }
}

#[test]
fn printing_in_a_loop_is_cut_short() {
    let game = stepping("let wide = \"\"; wide.pad(5000, 'x'); for i in 0..5000 { print(wide); }").on_disk();
    let output = pixelstep(game.path(), &["sim", "--ticks", "1"]);
    assert_eq!((output.status, output.stderr.lines().count()), (Some(0), 201));
    assert!(output.stderr.lines().all(|line| line.len() <= 2000));
    assert_mentions(&output.stderr, &["limit of 200 lines"]);
}

#[test]
#[ignore = "needs a display"]
fn printing_on_every_tick_neither_floods_nor_stalls_the_window() {
    let game = stepping("for i in 0..5000 { print(i); }").on_disk();
    let mut play = command(game.path(), &["play", "--ticks", "60"]);
    let output = play.envs(std::env::var_os("DISPLAY").map(|display| ("DISPLAY", display))).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    assert_mentions(&errors, &["limit of 200 lines a second"]);
}

#[test]
fn padding_text_pads_it_and_empty_padding_does_nothing() {
    let code = "this.a = \"é\"; this.a.pad(4, \"xy\"); this.a.pad(9, \"\"); this.a.pad(-1, \"z\");";
    assert_eq!(stepping(code).start().wait(1).get("player", "a"), "éxyx");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let game = stepping("").on_disk();
    let mut sim = command(game.path(), &["sim", "--trace", "player", "--ticks", "10000000"]);
    let mut child = sim.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_mentions(&first, &["\"tick\":1,"]);
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_play_points_to_sim_in_one_line() {
    let output = pixelstep(stepping("").on_disk().path(), &["play"]);
    assert_eq!((output.status, output.stderr.lines().count()), (Some(1), 1), "{}", output.stderr);
    assert_mentions(&output.stderr, &["pixelstep sim"]);
}

#[cfg(target_os = "linux")]
mod under_a_cap {
    use std::process::Command;

    use super::*;
    use crate::support::{LEVEL, TUNING};

    /// The exit status and standard error of `sim` with 1 GB, its 128 MB stack included, and 30 s of CPU.
    fn sim(scene: &Scene, ticks: &str) -> (Option<i32>, String) {
        let game = scene.on_disk();
        let mut capped = Command::new("prlimit");
        capped.args([
            "--as=1000000000",
            "--cpu=30",
            "--core=0",
            env!("CARGO_BIN_EXE_pixelstep"),
            "sim",
            "--ticks",
            ticks,
        ]);
        let output = capped.current_dir(game.path()).output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
    }

    #[track_caller]
    fn assert_refused(scene: &Scene, parts: &[&str]) {
        let (status, errors) = sim(scene, "600");
        assert!(status == Some(1) && !errors.contains("panicked"), "{status:?}: {errors}");
        assert_mentions(&errors, parts);
    }

    /// On a busy machine the clock can stop a script before a count does, so only "limit" is certain.
    #[track_caller]
    fn assert_each_stopped_at_its_line(runaways: &[&str]) {
        for code in runaways {
            assert_refused(&stepping(code), &["player.rhai:3:", "over the limit of", "player #1"]);
        }
    }

    fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
        (0..count).map(|number| line(number) + "\n").collect()
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn an_endless_loop_is_stopped_at_the_loop() {
        assert_each_stopped_at_its_line(&[
            "loop {}",
            "while !on_slope() { n += 1; }",
            "for i in 0..9223372036854775807 {}",
            "for i in range(0.0, 1.0, 1e-300) {}",
            "loop { try { loop { n += 1; } } catch {} }",
            "loop { print(n); }",
            "loop { move_x(1); move_x(-1); }",
            "line_clear(8, -100000000, 8, 0);",
            "loop { spawn(\"coin\", 0, 0).destroy(); }",
            "let s = \"\"; s.pad(900000, 'x'); loop { s.to_upper(); }",
        ]);
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn a_loop_in_a_function_that_rhais_library_calls_is_stopped() {
        for code in ["[1, 2].map(spin)", "[1, 2].reduce(spin)", "[3, 1, 2].sort(spin)"] {
            let script = format!("fn step() {{ {code}; }}\nfn spin(a, b) {{ loop {{ a = b; }} }}");
            assert_refused(&stepping("").kind("player", &script), &["player.rhai:", "endless loop"]);
        }
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn endless_recursion_is_stopped_by_whatever_way_it_goes() {
        let nested = format!("{}this.dive(n - 1){}", "(1 + ".repeat(25), ")".repeat(25));
        for script in [
            "fn step() { this.again(); }\nfn again() { this.again(); }",
            "fn step() { send(\"a\"); }\nfn on_a() { send(\"a\"); }",
            "fn create() { enter(\"a\"); }\nfn enter_a() { enter(\"a\"); }",
            "fn create() { spawn(\"player\", 0, 0); }",
            "fn step() { destroy(); }\nfn destroyed() { spawn(\"player\", 0, 0).destroy(); }",
            "fn step() { send(\"a\"); }\nfn on_a() { for i in 0..2 { try { send(\"a\"); } catch {} } }",
            &format!(
                "fn step() {{ send(\"a\"); }}\nfn on_a() {{ this.dive(60) }}\nfn dive(n) {{ if n == 0 {{ send(\"a\") }} else {{ {nested} }} }}"
            ),
        ] {
            assert_refused(&stepping("").kind("player", script), &["player.rhai:", "over the limit of"]);
        }
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn runaway_growth_is_stopped_at_the_line_that_grows() {
        assert_each_stopped_at_its_line(&[
            "let s = \"x\"; loop { s += s; }",
            "let a = [1]; loop { a = [a, a]; }",
            "let a = []; loop { a = [a]; }",
            "let m = #{}; loop { n += 1; m[`${n}`] = 1; }",
            "let big = []; big.pad(40000, 0); let m = #{}; loop { n += 1; m[`${n}`] = big; }",
            "this.s = \"x\"; loop { this.s += this.s; }",
            "this.a = []; loop { this.a.push(1); }",
            "this.a = []; loop { this.a = [this.a]; }",
            "loop { n += 1; this[`f${n}`] = 1; }",
            "loop { n += 1; remember(`${n}`, 1); }",
            "loop { n += 1; remember(`${n}`, 1); spawn(\"coin\", 0, 0); }",
            "let s = \"\"; s.pad(900000, 'x'); s.replace(\"x\", s);",
            "let s = \"\"; s.pad(9999999999999, \"x\");",
            "let a = []; a.pad(9999999999999, 1);",
            "blob(9999999999999);",
        ]);
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn entities_that_multiply_are_stopped() {
        assert_refused(&stepping("spawn(\"player\", 8, 16);"), &["player.rhai:3:", "50,000 entities"]);
        let touching = "fn step() { spawn(\"player\", 8, 16); }\nfn touch(other) {}";
        assert_refused(&stepping("").kind("player", touching), &["player.rhai:", "over the limit of"]);
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn the_escapes_of_rhais_library_are_closed() {
        for (code, refusal) in [
            ("sleep(1e300);", "cannot use `sleep`"),
            ("Fn(\"sleep\").call(1e300);", "cannot use `sleep`"),
            ("Fn(\"eval\").call(\"1\");", "eval"),
            ("import \"player\";", "no import"),
            ("2 ** 9999999999;", "overflow"),
            ("to_int(1e300);", "overflow"),
        ] {
            assert_refused(&stepping(code), &["player.rhai:3:", refusal]);
        }
        let shuffle = "fn step() { let a = []; a.pad(500, 1); a.sort(toss); }\nfn toss(a, b) { choose([-1, 1]) }";
        assert_eq!(sim(&stepping("").kind("player", shuffle), "1"), (Some(0), String::new()));
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn code_that_nests_or_chains_without_end_is_refused() {
        for link in ["(", "[", "!", "1 + ", "n.", "true && ", "`${", "if true { ", "if false {} else "] {
            assert_refused(&stepping(&link.repeat(50_000)), &["player.rhai:3:", "limit of 128 deep"]);
        }
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn oversized_files_are_refused_with_the_limit() {
        let script = "scripts/entities/coin.rhai";
        for (path, text, limit) in [
            (script, format!("//{}", "x".repeat(1 << 20)), "1 MiB"),
            (script, "//\n".repeat(65_536), "65,535 lines"),
            (script, lines(30_000, |n| format!("fn enter_s{n}() {{}}")), "1,000 functions"),
            (TUNING, lines(30_000, |n| format!("const c{n} = 1;")), "1,000 constants"),
            (LEVEL, "#".repeat(4097), "65,536 px"),
            (LEVEL, "#\n".repeat(4097), "65,536 px"),
            (LEVEL, lines(51, |_| "P".repeat(1000)), "50,000 entities"),
            (LEVEL, "#".repeat((64 << 20) + 1), "64 MiB"),
        ] {
            assert_refused(&stepping("").file(path, &text), &[path, limit]);
        }
        assert_refused(&stepping(&lines(1024, |n| format!("let v{n} = 1;"))), &["1,024 variables"]);
        assert_refused(&stepping("this.h = 4097;"), &["player.rhai:3:", "4,096 px"]);
    }

    #[test]
    #[ignore = "needs prlimit"]
    fn what_is_just_within_the_limits_runs() {
        let ride = "this.body = \"solid\"; this.ghost = true; for i in 0..20 { spawn(\"coin\", this.x, this.y - 16); }";
        for scene in [
            stepping("")
                .kind("coin", &lines(1000, |n| format!("const c{n} = 1; fn f{n}(o) {{ o.f{}(o) }}", (n + 1) % 1000))),
            stepping("")
                .kind("coin", "")
                .file(LEVEL, &format!("c = coin\n---\nP{}", &lines(50, |_| "c".repeat(1000))[1..])),
            stepping("").file(LEVEL, &(lines(4095, |_| "#".to_owned()) + "#".repeat(4095).as_str() + "P")),
            stepping("this.w = 4096; this.h = 4096; move_x(100000000); move_y(-100000000);"),
            stepping(&format!("{ride} move_y(-99999000);")),
            stepping(&format!("{ride} move_x(100000000);")),
            stepping("let far = 100000000; entities_in(-far, -far, far, far);"),
            stepping("if !line_clear(8, -9000000, 8, 0) { throw \"blocked\"; }"),
        ] {
            assert_eq!(sim(&scene, "1"), (Some(0), String::new()));
        }
    }
}

/// Each loop is a little under the limit.
#[test]
fn a_long_loop_within_the_limit_runs() {
    for (turns, body) in [(9_900_000, ""), (3_300_000, "z += 1;"), (1_000_000, "same(i);")] {
        let script = format!("fn same(n) {{ n }} fn create() {{ let z = 0; for i in 0..{turns} {{ {body} }} }}");
        assert_eq!(Scene::bare("P\n#").kind("player", &script).try_start().err(), None, "{body}");
    }
}
