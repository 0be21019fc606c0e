//! Opens the window.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use macroquad::window::Conf;

use super::app::App;
use super::overlays::window_for;
use super::viewport::opening_size;
use crate::tools::{Event, Session};

/// Plays until the user quits or `on_event` gives false, then ends the process with the status
/// from `on_quit`: on some platforms the event loop never returns. If no window opens, gives why.
pub fn play(
    session: Session,
    mut on_event: impl FnMut(&Event) -> bool + 'static,
    on_quit: impl FnOnce(&Session) -> u8 + 'static,
) -> String {
    let settings = session.game.as_ref().map(|game| game.content.settings.clone()).unwrap_or_default();
    let (window_width, window_height) = window_for(opening_size(settings.view_size));
    let conf = Conf {
        window_title: settings.title,
        window_width,
        window_height,
        high_dpi: true,
        icon: None,
        ..Conf::default()
    };

    // macroquad panics when it has no display, so panics are silent until the window is open.
    let usual_hook = Rc::new(Cell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let hook = usual_hook.clone();
    let run = async move {
        hook.take().into_iter().for_each(panic::set_hook);
        let session = App::new(session).run(&mut on_event).await;
        std::process::exit(on_quit(&session).into());
    };
    let result = panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, run)));
    match (usual_hook.take().map(panic::set_hook), result) {
        (None, Err(bug)) => panic::resume_unwind(bug),
        _ => "there is no display, or it has no OpenGL".to_owned(),
    }
}
