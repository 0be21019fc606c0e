//! Ordinary scripts at two sizes: cost must grow no faster than the job.

use std::rc::Rc;

use pixelstep::internals::content::{Content, Overrides};
use pixelstep::internals::files::Files;
use pixelstep::internals::platform::new_host;
use pixelstep::internals::script::Host;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::Game;
use pixelstep::internals::world::Input;

use crate::measure::{Target, memory_of, print_memory_of, race, row};

/// `N` in a script is the size. The level is an open floor of 1,000 × 1,500 tiles.
fn load(host: &Host, player: &str, other: &str, size: usize) -> Rc<Content> {
    let mut files = Files::default();
    files.insert("assets/levels/a.txt", format!("{}P\n{}", ".\n".repeat(1500), "#".repeat(1000)));
    files.insert("scripts/tuning.rhai", format!("const N = {size};"));
    files.insert("scripts/entities/player.rhai", player);
    files.insert("scripts/entities/e.rhai", other);
    files.insert("scripts/entities/target.rhai", "");
    Content::load(host, files, &Overrides::new(), &Content::default())
        .unwrap_or_else(|errors| panic!("{}", errors[0]))
        .into()
}

fn play(game: &mut Game, ticks: usize) {
    (0..ticks).for_each(|_| game.tick(&Input::default(), None).0.unwrap_or_else(|error| panic!("{error}")));
}

/// What holds the items, how it is filled, and one use of the item `i`.
const ITEMS: [(&str, &str, &str); 5] = [
    ("an array in a field", "this.a = []; this.a.pad(N, 0);", "this.a[i] = this.a[i] + 1;"),
    (
        "an array nested in a field",
        "this.a = #{ rows: [[]] }; this.a.rows[0].pad(N - 1, 0);",
        "this.a.rows[0][i] += 1;",
    ),
    ("a map in a field", "this.m = #{}; for i in 0..N { this.m[`${i}`] = 0; }", "this.m[`${i}`] += 1;"),
    ("a map nested in a field", "this.m = [#{}]; for i in 0..N { this.m[0][`${i}`] = 0; }", "this.m[0][`${i}`] += 1;"),
    ("an array in a constant, only read", "", "big[i];"),
];

pub fn item_rows() {
    const TICKS: usize = 32;
    const USES: usize = 200;
    for (name, fill, usage) in ITEMS {
        let script = format!(
            "const big = {{ let all = []; all.pad(N, 0); all }};
            fn create() {{ {fill} }}
            fn step() {{ let first = random_int(0, N - 1 - {USES}); for i in first..first + {USES} {{ {usage} }} }}"
        );
        let [mut large, mut small] = [50_000, 500].map(|size| {
            let host = new_host();
            Game::start(host.clone(), load(&host, &script, "", size), &Options::default()).unwrap()
        });
        let [large, small] = race(21, TICKS * USES, [&mut || play(&mut large, TICKS), &mut || play(&mut small, TICKS)]);
        row(&format!("One item of 50,000, in {name}"), large, "of 500", small, Target::AtMost(Some(2.0)));
    }
}

/// A name, the smaller size, and the scripts of the player and of `e`.
const CROWDS: [(&str, usize, &str, &str); 7] = [
    ("pushes to a variable", 4900, "fn create() { let a = []; for i in 0..N { a.push(i); } this.a = a; }", ""),
    ("pushes to a field", 4900, "fn create() { this.a = []; for i in 0..N { this.a.push(i); } }", ""),
    (
        "`remember`s, one from each `create()`",
        2000,
        r#"fn create() { for i in 0..N { spawn("e", i % 100 * 20, i / 100 * 20); } }"#,
        r#"fn create() { remember("seen_" + this.id, true); }"#,
    ),
    (
        "`find`s and `destroy`s",
        2000,
        r#"fn create() { for i in 0..N { spawn("e", i % 100 * 20, i / 100 * 20); } }
        fn step() { while alive(find("e")) { find("e").destroy(); } }"#,
        "",
    ),
    (
        "bullets that call `touching`",
        2000,
        r#"fn create() { spawn("target", 50, 50); for i in 0..N { spawn("e", random(0, 320), random(0, 180)); } }"#,
        r#"fn step() { move_x(1); touching("target"); }"#,
    ),
    (
        "scripted riders",
        2000,
        r#"fn create() { this.w = 4000; this.x = 3000; this.body = "solid"; for i in 0..N { spawn("e", 1010 + i % 3980, this.y - 16); } }
        fn step() { move_x(1); }"#,
        "",
    ),
    (
        "scripted crates in a stack",
        500,
        r#"fn create() { this.body = "jumpthrough"; for i in 0..N { spawn("e", this.x, this.y - 16 - 4 * i); } }
        fn step() { move_x(1); move_y(-1); }"#,
        r#"fn create() { this.h = 4; this.body = "solid"; }"#,
    ),
];

fn run_crowd(host: &Rc<Host>, content: &Rc<Content>) -> Game {
    let mut game = Game::start(host.clone(), content.clone(), &Options::default()).unwrap();
    play(&mut game, 4);
    game
}

pub fn crowd_rows() {
    for (index, (name, size, player, other)) in CROWDS.into_iter().enumerate() {
        let host = new_host();
        let (large, small) = (load(&host, player, other, 10 * size), load(&host, player, other, size));
        let [large, small] =
            race(15, 1, [&mut || drop(run_crowd(&host, &large)), &mut || drop(run_crowd(&host, &small))]);
        let (work, against) = (format!("{} {name}", 10 * size), size.to_string());
        row(&work, large, &against, small, Target::AtMost(Some(12.0)));
        let [large, small] = [10 * size, size].map(|size| memory_of(&format!("crowd {index}"), size));
        row("Their memory", large, &against, small, Target::AtMost(Some(12.0)));
    }
}

pub fn crowd_memory(index: usize, size: usize) {
    let (host, (_, _, player, other)) = (new_host(), CROWDS[index]);
    let content = load(&host, player, other, size);
    print_memory_of(|| run_crowd(&host, &content));
}
