//! Whole ticks of scripted entities, with the timeline on.

use std::cell::Cell;
use std::rc::Rc;

use pixelstep::internals::files::Files;
use pixelstep::internals::script::limited_engine;
use pixelstep::internals::sim::Options;
use pixelstep::internals::tools::Game;
use pixelstep::internals::world::{Input, Name};
use rhai::{AST, Caches, CallFnOptions, Dynamic, Engine, EvalContext, Scope};

use crate::measure::{Amount, Target, memory_of, print_memory_of, race, row};

const SLIME: &str = r#"
const hop = 2.5;

fn create() {
    this.w = 12;
    this.h = 10;
    this.speed = prop("speed", 0.5);
    this.facing = -1;
    enter("walk");
}

fn state_walk() {
    this.xvel = this.facing * this.speed;
    if wall_on_side(this.facing) { this.facing = -this.facing; }
    if on_ground() && random() < 0.01 { this.yvel = -hop; }
}

fn step() {
    this.yvel = min(this.yvel + grav, terminal_velocity);
    move_and_collide();
}

fn touch_player(player) { player.send("hurt", this.x); }
"#;

/// A pen for ten, with a hill of two gradients. A floor is a row of them.
const PEN: [&str; 3] =
    ["#...............................", "#.e.e.e.e.e.//##\\.e.e.e.e.e.....", "################################"];
const PENS_A_FLOOR: usize = 10;
/// Two of the timeline's passing snapshots fall in each round.
const TICKS_A_ROUND: usize = 16;
const ROUNDS: usize = 31;

fn crowd(count: usize, script: &str) -> Game {
    let floor: String = PEN.iter().map(|row| row.repeat(PENS_A_FLOOR) + "\n").collect();
    let grid = floor.repeat(count / 10 / PENS_A_FLOOR).replacen("e.e", "ePe", 1);
    let mut files = Files::default();
    files.insert("assets/levels/crowd.txt", format!("e = extra\n---\n{grid}"));
    files.insert("scripts/tuning.rhai", "const grav = 0.17; const terminal_velocity = 3.0;");
    files.insert("scripts/entities/player.rhai", "fn on_hurt(x) {}");
    files.insert("scripts/entities/extra.rhai", script);
    let mut game = Game::load(files, &Options::default()).unwrap();
    round(&mut game);
    assert_eq!(game.world().living_count(), count + 1);
    game
}

fn round(game: &mut Game) {
    let input = Input::default();
    (0..TICKS_A_ROUND).for_each(|_| game.tick(&input, None).0.unwrap());
}

#[derive(Clone)]
struct Nobody;

/// Rhai with the game's limits, and natives that do nothing. `on_ground` is true as often as in
/// the game, so the script goes down the same branches; the rare turns and hops are left out.
fn bare_rhai(grounded_share: f64) -> (Engine, AST) {
    let mut engine = limited_engine();
    let (operations, grounded) = (Rc::new(Cell::new(0_u64)), Cell::new(0.0_f64));
    engine.on_progress(move |_| (operations.replace(operations.get() + 1) == u64::MAX).then_some(Dynamic::UNIT));
    #[allow(deprecated)]
    engine.on_var(|_, local_index, _| Ok((local_index == 0).then(|| 0.5.into())));
    for field in ["xvel", "yvel", "speed"] {
        engine.register_get_set(field, |_: &mut Nobody| 0.5, |_: &mut Nobody, _: f64| {});
    }
    engine.register_get("facing", |_: &mut Nobody| 1_i64);
    engine
        .register_fn("wall_on_side", |_: i64| false)
        .register_fn("random", || 0.5)
        .register_fn("move_and_collide", || true);
    engine.register_fn("on_ground", move || {
        let sum = grounded.get() + grounded_share;
        grounded.set(if sum >= 1.0 { sum - 1.0 } else { sum });
        sum >= 1.0
    });
    let ast = engine.compile(SLIME).unwrap();
    (engine, ast)
}

pub fn rows() {
    const WALKERS: usize = 2000;
    let mut walkers = crowd(WALKERS, SLIME);
    (0..8).for_each(|_| round(&mut walkers));
    let world = walkers.world();
    let grounded = world.of_kind(Name::new("extra")).filter(|&slot| world.space.on_ground(slot)).count();
    let (engine, ast) = bare_rhai(grounded as f64 / WALKERS as f64);
    let hooks = || (0..TICKS_A_ROUND * WALKERS).flat_map(|_| ["state_walk", "step"]);
    let mut plain_calls = || {
        let (mut scope, mut this) = (Scope::new(), Dynamic::from(Nobody));
        for hook in hooks() {
            let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
            _ = engine.call_fn_with_options::<Dynamic>(options, &mut scope, &ast, hook, ()).unwrap();
        }
    };
    let mut cached_calls = || {
        let (mut global, mut caches, mut scope, mut this) =
            (engine.new_global_runtime_state(), Caches::new(), Scope::new(), Dynamic::from(Nobody));
        global.lib.push(ast.shared_lib().clone());
        let mut context = EvalContext::new(&engine, &mut global, &mut caches, &mut scope, None);
        hooks().for_each(|hook| _ = context.call_fn_raw(hook, true, true, &mut [&mut this]).unwrap());
    };
    let (mut many, mut few, mut aim) = (crowd(10 * WALKERS, SLIME), crowd(500, SLIME), crowd(3000, SLIME));
    let mut coins = crowd(20_000, "fn touch_player(player) { destroy(); }");
    let [walkers, plain, cached, many, few, aim, coins] = race(
        ROUNDS,
        TICKS_A_ROUND,
        [
            &mut || round(&mut walkers),
            &mut plain_calls,
            &mut cached_calls,
            &mut || round(&mut many),
            &mut || round(&mut few),
            &mut || round(&mut aim),
            &mut || round(&mut coins),
        ],
    );
    row("A tick of 2,000 walkers", walkers, "bare Rhai, by `call_fn`", plain, Target::AtMost(Some(1.25)));
    row("A tick of 2,000 walkers", walkers, "bare Rhai, keeping its caches", cached, Target::AtMost(Some(1.25)));
    row("A tick of 3,000 walkers", aim, "one 60 Hz frame", Amount::Seconds(1.0 / 60.0), Target::AtMost(Some(1.0)));
    row("A tick of 20,000 walkers", many, "2,000", walkers, Target::AtMost(Some(12.0)));
    let memory = [10 * WALKERS, WALKERS].map(|count| memory_of("walkers", count));
    row("Memory of 20,000 walkers after 10 s", memory[0], "2,000", memory[1], Target::AtMost(Some(12.0)));
    row("A tick of 20,000 idle coins", coins, "500 walkers", few, Target::AtMost(Some(1.0)));
}

/// The same patrol, written both ways: a step on each tick for a while, and then a rest.
const WAITER: &str = r#"
fn create() { enter("patrol"); }
fn state_patrol() {
    for i in 0..20 { move_x(this.facing); wait(1); }
    wait(20);
    this.facing = -this.facing;
}"#;
const COUNTER: &str = r#"
fn create() { enter("patrol"); }
fn state_patrol() {
    if this.state_time < 20 { move_x(this.facing); }
    if this.state_time >= 40 { this.facing = -this.facing; enter("patrol"); }
}"#;

pub fn waiting_rows() {
    let sleeper = |body: &str| {
        format!(r#"fn create() {{ enter("a"); }} fn state_a() {{ {body} this.facing = -this.facing; enter("a"); }}"#)
    };
    let cases = [
        ("wait for half a second", sleeper("wait(30);"), sleeper("if this.state_time < 30 { return; }"), Some(1.0)),
        ("also wait a tick at a time", WAITER.to_owned(), COUNTER.to_owned(), None),
    ];
    for (what, waiter, counter, most) in cases {
        let [mut waiters, mut counters] = [waiter, counter].map(|script| crowd(2000, &script));
        // A round holds whole patrols.
        let patrols = |game: &mut Game| (0..8).for_each(|_| round(game));
        let [waiters, counters] =
            race(11, 8 * TICKS_A_ROUND, [&mut || patrols(&mut waiters), &mut || patrols(&mut counters)]);
        let name = format!("A tick of 2,000 entities that {what}");
        row(&name, waiters, "counting `state_time`", counters, Target::AtMost(most));
    }
}

pub fn walker_memory(count: usize) {
    print_memory_of(|| {
        let mut game = crowd(count, SLIME);
        (0..600 / TICKS_A_ROUND).for_each(|_| round(&mut game));
        game
    });
}
