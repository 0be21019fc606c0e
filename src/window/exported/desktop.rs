//! The frame loop of an exported program.

use std::io::{self, Write};

use super::frontend::Frontend;
use super::run::Run;
use crate::content::Settings;
use crate::files::Diagnostic;
use crate::script::Outcome;
use crate::window::canvas::{CARD_MARGIN, Canvas, INK, PAPER, columns_in, interface, interface_scale, wrap};
use crate::window::desktop::{Window, open_window, opening_size};

/// Plays until the game or the user quits, then ends the process. An error stays in the window until that is closed,
/// unless `is_unattended`.
pub fn play_in_window(settings: &Settings, run: Outcome<Run>, is_unattended: bool) {
    let binds_escape = settings.binds("escape");
    open_window(&settings.title, opening_size(settings.view_size), "", async move {
        let mut window = Window::new();
        window.idles = true;
        window.escape_leaves_fullscreen = !binds_escape;
        let result = match run {
            Ok(run) => play(&mut window, Frontend::new(run), is_unattended).await,
            Err(error) => Err(error),
        };
        let Err(error) = result else { return 0 };
        _ = writeln!(io::stderr(), "{error}");
        let mut canvas = Canvas::new();
        while !is_unattended && window.next_frame().await.is_some() {
            draw_error(&mut canvas, &error);
        }
        1
    });
}

async fn play(window: &mut Window, mut frontend: Frontend, is_unattended: bool) -> Outcome<()> {
    let mut result = Ok(());
    while result.is_ok() && pass_on_output(&mut frontend.run).is_ok() && !frontend.run.is_over() {
        let Some(elapsed) = window.next_frame().await else { break };
        result = frontend.frame(elapsed, window.has_focus || is_unattended);
    }
    frontend.run.finish();
    _ = pass_on_output(&mut frontend.run);
    result
}

/// Fails once nobody reads the results.
fn pass_on_output(run: &mut Run) -> io::Result<()> {
    run.messages.drain(..).for_each(|line| _ = writeln!(io::stderr(), "{line}"));
    run.results.drain(..).try_for_each(|line| writeln!(io::stdout(), "{line}"))
}

fn draw_error(canvas: &mut Canvas, error: &Diagnostic) {
    canvas.aim(None, (0, 0), interface_scale());
    let room = interface().width() - 2 * CARD_MARGIN;
    let text = format!("The game has stopped.\n\n{}", error.render_to_fit(columns_in(room)));
    canvas.card(&wrap(&text, room, INK), 0, 0, PAPER);
}
