//! The frame loop of an exported program.

use std::io::{self, Write};

use super::frontend::Frontend;
use super::run::Run;
use crate::content::Settings;
use crate::platform::Gamepads;
use crate::script::Outcome;
use crate::window::canvas::{CARD_MARGIN, Canvas, INK, PAPER, columns_in, interface, interface_scale, wrap};
use crate::window::desktop::{Window, open_window, opening_size};
use crate::window::keyboard::{KeyEvent, Keyboard, key_name};

/// Plays until the game or the user quits, then ends the process. An error stays in the window until that is closed,
/// unless `is_unattended`.
pub fn play_in_window(settings: &Settings, run: Outcome<Run>, is_unattended: bool) {
    let binds_escape = settings.binds("escape");
    open_window(&settings.title, opening_size(settings.view_size), "", async move {
        let mut window = Window::new();
        window.escape_leaves_fullscreen = !binds_escape;
        let result = match run {
            Ok(run) => play(&mut window, Frontend::new(run), is_unattended).await,
            Err(error) => Err(error),
        };
        let Err(error) = result else { return 0 };
        _ = writeln!(io::stderr(), "{error}");
        let mut canvas = Canvas::new();
        while !is_unattended && window.next_frame().await.is_some() {
            let reason = error.render_to_fit(columns_in(room_on_a_card()));
            draw_card(&mut canvas, &format!("The game has stopped.\n\n{reason}"));
        }
        1
    });
}

async fn play(window: &mut Window, mut frontend: Frontend, is_unattended: bool) -> Outcome<()> {
    let (mut keyboard, mut gamepads) = (Keyboard::new(), Gamepads::open());
    let mut result = Ok(());
    while result.is_ok() && pass_on_output(&mut frontend.run).is_ok() && !frontend.run.is_over() {
        let Some(elapsed) = window.next_frame().await else { break };
        keyboard.poll().into_iter().for_each(|event| handle_key(&mut frontend.run, event));
        gamepads.poll(|button, is_down| frontend.run.set_button(button, is_down));
        window.is_idle = !keyboard.has_focus && !is_unattended;
        result = frontend.frame(elapsed, !window.is_idle);
        if let Some(text) = frontend.run.notice() {
            draw_card(&mut frontend.canvas, text);
        }
    }
    frontend.run.finish();
    _ = pass_on_output(&mut frontend.run);
    result
}

fn handle_key(run: &mut Run, event: KeyEvent) {
    match event {
        KeyEvent::Down(stroke) => {
            stroke.teach(&run.host);
            run.set_button(&key_name(stroke.key), true);
        }
        KeyEvent::Up(key) => run.set_button(&key_name(key), false),
        KeyEvent::LostFocus => run.buttons.release_all(),
        KeyEvent::GainedFocus => run.take_in_saves(),
        KeyEvent::Typed(_) => {}
    }
}

/// Fails once nobody reads the results.
fn pass_on_output(run: &mut Run) -> io::Result<()> {
    run.messages.drain(..).for_each(|line| _ = writeln!(io::stderr(), "{line}"));
    run.results.drain(..).try_for_each(|line| writeln!(io::stdout(), "{line}"))
}

fn room_on_a_card() -> i32 {
    interface().width() - 2 * CARD_MARGIN
}

fn draw_card(canvas: &mut Canvas, text: &str) {
    canvas.aim(None, (0, 0), interface_scale());
    canvas.card(&wrap(text, room_on_a_card(), INK), 0, 0, PAPER);
}
