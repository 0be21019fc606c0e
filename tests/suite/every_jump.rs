//! The model of windows: a player in plain Rust, which tries every way to make every jump of a row of pillars.

use pixelstep::internals::tools::search::{EASY, Findings};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::playtesting::{narrowest, windows_only};
use crate::solving::search_all;
use crate::support::{Scene, TUNING, seeded};

#[derive(Clone, Copy, Debug)]
pub struct Physics {
    speed: f64,
    /// Without the run button. The same, if there is none.
    walk: f64,
    accel: f64,
    jump: f64,
    /// Added to the jump at full speed.
    bonus: f64,
    grav: f64,
    fall_grav: f64,
}

impl Physics {
    pub fn with_jump(self, jump: f64) -> Physics {
        Physics { jump, ..self }
    }
}

pub const INSTANT: Physics =
    Physics { speed: 2.0, walk: 2.0, accel: 4.0, jump: 4.0, bonus: 0.0, grav: 0.2, fall_grav: 0.2 };
pub const HEAVY: Physics =
    Physics { speed: 2.5, walk: 2.5, accel: 0.0625, jump: 4.0, bonus: 0.5, grav: 0.125, fall_grav: 0.4375 };
pub const RUNNER: Physics = Physics { walk: 1.5, ..HEAVY };
const NIMBLE: Physics =
    Physics { speed: 2.25, walk: 2.25, accel: 0.25, jump: 3.75, bonus: 0.0, grav: 0.15625, fall_grav: 0.25 };

pub const PLAYER: &str = r#"
    fn create() { this.w = 12; this.h = 15; this.is_up = true; }
    fn step() {
        if !this.is_up {
            this.yvel = if pressed("jump") { -jump - bonus * abs(this.xvel) / speed } else { 0.0 };
            this.yvel_fract = 0;
        } else {
            if this.yvel < 0 && released("jump") { this.yvel *= 0.5; }
            if this.yvel < 0 && wall_above() { this.yvel = 0; }
            this.yvel = min(this.yvel + if this.yvel < 0 { grav } else { fall_grav }, 4.0);
        }
        this.xvel = approach(this.xvel, axis() * if held("action") { speed } else { walk }, accel);
        round_vel();
        if !move_x(this.xstep) { this.xvel = 0; this.xvel_fract = 0; }
        move_y(this.ystep);
        this.is_up = this.yvel < 0 || !on_ground();
    }
    fn fell() { restart_level(); }"#;

pub fn game(level: &str, Physics { speed, walk, accel, jump, bonus, grav, fall_grav }: Physics) -> Scene {
    let numbers = [
        ("speed", speed),
        ("walk", walk),
        ("accel", accel),
        ("jump", jump),
        ("bonus", bonus),
        ("grav", grav),
        ("fall_grav", fall_grav),
    ];
    Scene::bare(&format!("E = exit\nc = coin\n---\n{level}"))
        .file(TUNING, &numbers.map(|(name, value)| format!("const {name} = {value:?};\n")).concat())
        .file("assets/levels/end.txt", "P\n#")
        .kind("player", PLAYER)
        .kind("coin", "fn touch_player(player) { destroy(); }")
        .kind("exit", "fn touch_player(player) { load_level(\"end\"); }")
}

const ROWS: i32 = 12;

/// In tiles: the gap before it, its width and its height.
pub type Pillar = (i32, i32, i32);

/// Each one's first and last column of pixels, and its top.
fn in_pixels(pillars: &[Pillar]) -> Vec<(i32, i32, i32)> {
    let mut end = 0;
    let place = |&(gap, width, height): &Pillar| {
        end += gap + width;
        (16 * (end - width), 16 * end - 1, 16 * (ROWS - height))
    };
    pillars.iter().map(place).collect()
}

pub fn text_of(pillars: &[Pillar], has_a_coin: bool) -> String {
    let placed = in_pixels(pillars);
    let (first, last) = (placed[0], placed[placed.len() - 1]);
    let character = |x: i32, y: i32| match (x, y + 16) {
        at if at == (16, first.2) => 'P',
        at if at == (last.1 - 15, last.2) => 'E',
        (0, 16) if has_a_coin => 'c',
        _ if placed.iter().any(|&(left, right, top)| (left..=right).contains(&x) && y >= top) => '#',
        _ => '.',
    };
    let row = |row| (0..=last.1).step_by(16).map(|x| character(x, 16 * row)).chain(['\n']).collect::<String>();
    (0..ROWS).map(row).collect()
}

#[derive(Clone, Copy)]
struct Player<'a> {
    pillars: &'a [(i32, i32, i32)],
    physics: Physics,
    at: [i32; 2],
    velocity: [f64; 2],
    fraction: [f64; 2],
    is_up: bool,
    held_jump: bool,
}

impl Player<'_> {
    fn pillar_at(&self, [x, y]: [i32; 2]) -> Option<usize> {
        self.pillars.iter().position(|&(left, right, top)| x + 5 >= left && x - 6 <= right && y > top)
    }

    fn standing_on(&self) -> Option<usize> {
        self.pillar_at([self.at[0], self.at[1] + 1]).filter(|_| !self.is_up)
    }

    fn tick(&mut self, dir: f64, jumps: bool) {
        let Physics { speed, accel, jump, bonus, grav, fall_grav, .. } = self.physics;
        let [xvel, yvel] = &mut self.velocity;
        if self.is_up {
            *yvel *= if *yvel < 0.0 && self.held_jump && !jumps { 0.5 } else { 1.0 };
            *yvel = (*yvel + if *yvel < 0.0 { grav } else { fall_grav }).min(4.0);
        } else {
            *yvel = if jumps && !self.held_jump { -jump - bonus * xvel.abs() / speed } else { 0.0 };
            self.fraction[1] = 0.0;
        }
        *xvel += (dir * speed - *xvel).clamp(-accel, accel);
        self.held_jump = jumps;
        for axis in 0..2 {
            let exact = self.fraction[axis] + self.velocity[axis];
            self.fraction[axis] = exact - exact.round_ties_even();
            for _ in 0..exact.round_ties_even().abs() as i32 {
                let mut next = self.at;
                next[axis] += exact.signum() as i32;
                if self.pillar_at(next).is_none() {
                    self.at = next;
                } else if axis == 0 {
                    (self.velocity[0], self.fraction[0]) = (0.0, 0.0);
                }
            }
        }
        self.is_up = self.velocity[1] < 0.0 || self.pillar_at([self.at[0], self.at[1] + 1]).is_none();
    }

    /// The pillar that it lands on, if it can stop there or that is the last. A `hold` of 0 only walks.
    fn fly(mut self, hold: usize, let_go: usize) -> Option<usize> {
        for tick in 0..200 {
            self.tick(f64::from(tick < let_go), tick < hold);
            if !self.is_up {
                break;
            }
        }
        let pillar = self.standing_on()?;
        while self.velocity[0] > 0.0 && pillar + 1 < self.pillars.len() {
            self.tick(0.0, false);
        }
        self.standing_on().filter(|&other| other == pillar)
    }
}

/// The narrowest window of the widest path, with each run starting from the far end of its pillar at that speed.
pub fn true_window(pillars: &[Pillar], physics: Physics, speed: f64) -> usize {
    let pillars = &in_pixels(pillars);
    let mut widest = vec![0; pillars.len()];
    widest[0] = EASY;
    for (from, &(left, _, top)) in pillars.iter().enumerate().take(pillars.len() - 1) {
        let at = [(left - 5).max(6), top];
        let mut player =
            Player { pillars, physics, at, velocity: [speed, 0.0], fraction: [0.0; 2], is_up: false, held_jump: false };
        let mut run = Vec::new();
        while !player.is_up {
            run.push(player);
            player.tick(1.0, false);
        }
        for (hold, let_go) in
            (0..=40).filter(|&hold| hold != 1).flat_map(|hold| (0..=60).chain([200]).map(move |let_go| (hold, let_go)))
        {
            let landings = Vec::from_iter(run.iter().map(|player| player.fly(hold, let_go)));
            for same in landings.chunk_by(Option::eq) {
                if let Some(to) = same[0].filter(|&to| to > from) {
                    widest[to] = widest[to].max(widest[from].min(if hold == 0 { EASY } else { same.len() }));
                }
            }
        }
    }
    widest[pillars.len() - 1]
}

pub fn measured(level: &str, physics: Physics, seeds: u64) -> Vec<Findings> {
    search_all(&game(level, physics), &["test"], seeds, 2, windows_only)
        .into_iter()
        .map(|(.., findings)| findings)
        .collect()
}

fn pillars() -> impl Strategy<Value = Vec<Pillar>> {
    (vec((1..6, 1..8, 2..5), 1..4), 1..6, 2..5)
        .prop_map(|(middle, gap, height)| [vec![(0, 8, 3)], middle, vec![(gap, 9, height)]].concat())
}

fn physics() -> impl Strategy<Value = Physics> {
    select(&[INSTANT, NIMBLE, HEAVY, RUNNER][..])
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(8) })]

    #[test]
    fn the_tightest_window_is_that_of_trying_everything_on_any_seed_and_with_a_coin_far_off(pillars in pillars(), physics in physics()) {
        let from_rest = true_window(&pillars, physics, 0.0);
        prop_assume!(from_rest > 3);
        let level = text_of(&pillars, false);
        let found = [measured(&level, physics, 2), measured(&text_of(&pillars, true), physics, 1)].concat();
        let window = narrowest(&found[0]);
        // With momentum, the jump before may give more speed than a short pillar does.
        let is_right = window + 3 >= from_rest && (window <= from_rest + 3 || window <= true_window(&pillars, physics, physics.speed) + 3);
        prop_assert!(is_right, "{window}, not {from_rest} in\n{level}");
        prop_assert!(found.iter().all(|other| other.tightest == found[0].tightest && other.unmeasured.is_empty()), "{}", level);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3) })]

    #[test]
    #[ignore = "searches for long, in a debug build"]
    fn widening_the_one_gap_never_widens_its_window(run_up in 3..12, height in 2..5, physics in physics()) {
        let gaps = (1..9).map(|gap| [(0, run_up, 3), (gap, 12, height)]).take_while(|pillars| true_window(pillars, physics, 0.0) > 3);
        let windows = Vec::from_iter(gaps.map(|pillars| narrowest(&measured(&text_of(&pillars, false), physics, 1)[0])));
        prop_assert!(windows.is_sorted_by(|narrow_gap, wide_gap| narrow_gap >= wide_gap), "{:?}", windows);
    }
}
