//! `control_name`, and the buttons of a touch screen.

use pixelstep::internals::tools::Session;

use crate::sample_game::hud_text;
use crate::support::{Scene, assert_mentions};

fn scene(script: &str) -> Scene {
    let controls =
        r#"const controls = #{ dash: ["shift", "pad_right_trigger"], talk: "slash", wave: "pad_b", none: [] };"#;
    Scene::bare("P\n#").file("scripts/game.rhai", controls).kind("player", script)
}

fn naming(actions: &[&str]) -> Scene {
    scene(&format!(
        r##"fn draw_hud() {{ for it in {actions:?} {{ draw_text(control_name(it), 0, 0, "#ffffff"); }} }}"##
    ))
}

fn press(session: &mut Session, button: &str) {
    session.set_button(button, true);
    session.set_button(button, false);
}

#[test]
fn it_follows_the_device_last_pressed_and_falls_back_on_the_others() {
    let scene = naming(&["left", "jump", "dash", "talk", "wave", "none"]);
    let mut session = scene.session();
    for (button, names) in [
        ("pad_north", ["←", "A", "RT", "/", "B", "none"]),
        ("touch_jump", ["←", "jump", "dash", "talk", "wave", "none"]),
        ("q", ["←", "X", "Left shift", "/", "B", "none"]),
    ] {
        press(&mut session, button);
        session.set_button("pad_south", false);
        let mut run = scene.start();
        run.game.host = session.game.as_ref().unwrap().host.clone();
        assert_eq!(hud_text(&mut run), names);
    }
}

#[test]
fn it_gives_what_is_printed_on_the_players_keyboard() {
    for (key, symbol, names) in [
        // German and French players who press their own Z; then the key itself, in German and in Russian.
        ("y", 'z', ["Y", "/"]),
        ("w", 'z', ["W", "/"]),
        ("z", 'y', ["Y", "/"]),
        ("z", 'я', ["Z", "/"]),
        ("slash", '-', ["Z", "-"]),
    ] {
        let mut run = naming(&["action", "talk"]).start();
        run.game.host.control_names.borrow_mut().note_symbol(key, symbol);
        assert_eq!(hud_text(&mut run), names);
    }
}

#[test]
fn it_is_refused_where_it_could_change_a_run_unless_it_is_the_games_own_helper() {
    let step = r#"fn step() { this.name = control_name("jump"); }"#;
    assert_mentions(&scene(step).start().try_hold(1, "").unwrap_err(), &["control_name", "not allowed"]);
    assert_eq!(scene(&format!("{step} fn control_name(it) {{ it }}")).start().wait(1).get("player", "name"), "jump");
}

#[test]
fn a_touch_between_two_ticks_holds_its_action_for_one() {
    let mut session = scene(r#"fn step() { if held("none") { print("held"); } }"#).session();
    press(&mut session, "touch_none");
    (0..3).for_each(|_| _ = session.tick());
    assert_eq!(format!("{:?}", session.events).matches("held").count(), 1);
}
