//! Measuring the jump, and finding the constants for another, on players of several makes.

use pixelstep::internals::tools::{Fit, Jump, JumpFigure, JumpTarget, constants_to_vary};

use crate::support::{Scene, TUNING, assert_mentions};

/// Pixels a second in whole numbers, a floaty top, a heavy fall, and a run that drag limits.
const FLOATY: &str = r#"
    const gravity = 900;
    const leap = -260;
    const thrust = 0.4;
    const drag = 0.2;
    fn create() { this.w = 8; this.h = 8; }
    fn step() {
        this.xvel += axis() * thrust - this.xvel * drag;
        let share = if abs(this.yvel) < 0.6 { 0.5 } else if this.yvel > 0 { 1.8 } else { 1.0 };
        this.yvel += gravity * share / 3600.0;
        if on_ground() && pressed("jump") { this.yvel = leap / 60.0; }
        move_and_collide();
    }"#;

/// It crouches, and then rises at one speed for a count of ticks, which must stay whole.
const ROCKET: &str = r#"
    fn create() { this.rising = 0; this.crouch = 0; }
    fn step() {
        this.xvel = axis() * pace;
        if on_ground() && pressed("jump") { this.crouch = 4; }
        this.crouch -= 1;
        if this.crouch == 0 { for i in 0..boost_ticks { this.rising += 1; } }
        this.yvel = if this.rising > 0 { -climb } else { 4 };
        this.rising = max(this.rising - 1, 0);
        move_and_collide();
    }"#;

/// As a beginner writes it: small whole numbers.
const PLAIN: &str = r#"
    fn step() {
        this.xvel = axis() * walk_speed;
        this.yvel += grav;
        if on_ground() && pressed("jump") { this.yvel = -jump_speed; }
        move_and_collide();
    }"#;

fn player(script: &str, tuning: &str) -> Scene {
    Scene::bare("#").kind("player", script).file(TUNING, tuning)
}

fn rocket() -> Scene {
    player(ROCKET, "const climb = 3.0; const boost_ticks = 12; const pace = 1.5;")
}

fn held(scene: &Scene) -> Jump {
    let game = scene.start().game;
    Jump::held(&game.host, &game.content).unwrap()
}

/// Zero leaves a figure out. Checks the fit against a fresh game with its literals.
#[track_caller]
fn fit(scene: &Scene, vary: &str, figures: [i32; 3]) -> Fit {
    let game = scene.start().game;
    let mut target = JumpTarget::keeping(held(scene));
    for (figure, value) in JumpFigure::ALL.into_iter().zip(figures).filter(|(_, value)| *value > 0) {
        target.ask(figure, value);
    }
    let names: Vec<_> = vary.split_whitespace().map(str::to_owned).collect();
    let fit = Fit::find(&game.host, &game.content, &constants_to_vary(&game.content, &names).unwrap(), target).unwrap();
    let mut changed = scene.clone();
    for (id, literal) in &fit.literals {
        changed = changed.set(&id.key(&game.content.program), literal);
    }
    assert_eq!(held(&changed), fit.jump);
    assert!(fit.measurements <= 60);
    fit
}

#[track_caller]
fn assert_fits_a_spread_of_jumps(scene: &Scene, vary: &str) {
    for height in [20, 51, 80, 130] {
        for (apex, distance) in [(12, 60), (21, 96), (30, 200), (40, 90)] {
            let Fit { jump, literals, is_close_enough, measurements, .. } = fit(scene, vary, [height, apex, distance]);
            let found = format!("{height} {apex} {distance}: {jump:?} in {measurements}, {:?}", literals.values());
            println!("{found}");
            assert!((jump.height - height).abs() <= 1 && (jump.apex - apex).abs() <= 1, "{found}");
            assert!((jump.distance - distance).abs() <= 2 && is_close_enough, "{found}");
            assert!(literals.values().all(|literal| literal.len() <= 8), "{found}");
        }
    }
}

#[test]
fn the_samples_jump_can_be_fitted() {
    assert_fits_a_spread_of_jumps(&Scene::sample("#"), "");
}

#[test]
fn a_floaty_player_with_constants_in_its_own_file_can_be_fitted() {
    assert_fits_a_spread_of_jumps(&player(FLOATY, ""), "gravity leap thrust");
}

#[test]
fn more_constants_than_figures_can_be_varied() {
    assert_fits_a_spread_of_jumps(&Scene::sample("#"), "grav jump_speed walk_speed terminal_velocity jump_cut");
}

#[test]
fn a_count_of_ticks_stays_whole() {
    assert_fits_a_spread_of_jumps(&rocket(), "climb boost_ticks pace");
}

#[test]
fn whole_speeds_get_decimals_if_the_jump_needs_them() {
    let scene = player(PLAIN, "const jump_speed = 9; const grav = 1; const walk_speed = 2;");
    assert_fits_a_spread_of_jumps(&scene, "");
    let twice_as_far = fit(&scene, "", [0, 0, 2 * held(&scene).distance]);
    assert_eq!(Vec::from_iter(twice_as_far.literals.values()), ["1", "9", "4"]);
}

#[test]
fn figures_that_are_left_out_stay_and_so_do_constants_that_need_not_change() {
    let scene = Scene::sample("#");
    let higher = fit(&scene, "", [64, 0, 0]).jump;
    assert_eq!((higher.height, higher.apex, higher.distance), (64, 22, 112));
    let shorter = fit(&scene, "", [0, 0, 80]);
    assert_eq!(Vec::from_iter(shorter.literals.values())[..2], ["0.17", "4.0"]);
}

#[test]
fn with_too_few_constants_the_figures_left_out_give_way() {
    let fit = fit(&Scene::sample("#"), "jump_speed", [80, 0, 0]);
    assert!(fit.is_close_enough && fit.jump.height == 80 && fit.jump.apex > 22, "{:?}", fit.jump);
}

#[test]
fn a_target_out_of_reach_ends_within_the_budget() {
    for figures in [[3, 200, 5], [900_000, 1, 900_000], [1, 900_000, 1]] {
        assert!(!fit(&Scene::sample("#"), "", figures).is_close_enough);
    }
}

#[test]
fn the_apex_counts_from_take_off_and_not_from_the_press() {
    let jump = held(&rocket());
    assert_eq!((jump.height, jump.apex, jump.ticks), (36, 12, 3 + 12 + 9));
}

#[test]
fn the_jump_is_measured_in_a_level_of_ordinary_height() {
    let tuning = "const jump_speed = 9; const grav = 1; const walk_speed = 2;";
    let wary =
        format!("fn create() {{ if level_height() < 360 || this.y > level_height() - 32 {{ destroy(); }} }}{PLAIN}");
    assert_eq!(held(&player(&wary, tuning)).height, 45);

    let game = player("fn create() { this.w = find(\"player\").nothing; }", "").start().game;
    assert_mentions(&Jump::held(&game.host, &game.content).unwrap_err().to_string(), &["while measuring the jump"]);
}

#[test]
fn a_constant_that_starts_at_zero_can_give_an_exact_jump() {
    let fit = fit(&Scene::sample("#"), "hang_speed", [0, 30, 0]);
    assert!(fit.jump.apex == 30 && fit.measurements <= 30, "{:?} in {}", fit.jump, fit.measurements);
}

#[test]
fn a_constant_goes_below_zero_only_if_its_range_does() {
    for figures in [[0, 0, 130], [0, 30, 150], [0, 15, 0]] {
        let literals = fit(&Scene::sample("#"), "hang_speed grav jump_speed", figures).literals;
        assert!(literals.values().all(|literal| !literal.starts_with('-')), "{literals:?}");
    }
    let script = PLAIN.replace("-jump_speed", "-jump_speed - boost");
    for (boost, is_found) in [("0.0;", false), ("0;", false), ("0.0; // -3..3", true)] {
        let tuning = format!("const jump_speed = 9; const grav = 1; const walk_speed = 2; const boost = {boost}");
        let fit = fit(&player(&script, &tuning), "boost", [28, 0, 0]);
        assert_eq!((fit.is_close_enough, fit.literals.values().any(|it| it.starts_with('-'))), (is_found, is_found));
    }
}
