//! A window on the desktop, for the tools and for an exported program: opening it, and pacing its frames.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use macroquad::miniquad::window;
use macroquad::prelude as mq;

use crate::platform::{catch_stop_signals, is_asked_to_stop};

/// Frames are at least this long, because vsync cannot be relied on to keep the loop from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
const SHORTEST_IDLE_FRAME: Duration = Duration::from_millis(30);
/// What any display of ordinary density has for a game's picture.
const ROOM: (i32, i32) = (1024, 640);

/// The size of a game's picture as its window opens.
pub fn opening_size((width, height): (i32, i32)) -> (i32, i32) {
    let scale = (ROOM.0 / width).min(ROOM.1 / height).max(1);
    (width * scale, height * scale)
}

/// Runs `play` in a window, and then ends the process with the status that it gives: on some platforms the event
/// loop never returns. If no window opens, it ends the process with an error, and `advice` after it.
pub fn open_window(title: &str, size: (i32, i32), advice: &'static str, play: impl Future<Output = u8> + 'static) {
    let mut conf = mq::Conf { window_title: title.to_owned(), high_dpi: true, icon: None, ..Default::default() };
    (conf.window_width, conf.window_height) = size;
    // macroquad panics when it has no display.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |_| {
        _ = writeln!(io::stderr(), "error: cannot open a window (there is no display, or it has no OpenGL){advice}");
        std::process::exit(1);
    }));
    macroquad::Window::from_config(conf, async move {
        std::panic::set_hook(usual_hook);
        // Letters are buttons here, and must not start composing Chinese, Japanese or Korean.
        window::set_ime_enabled(false);
        // Only macOS allows for a dense display. The others take the size as real pixels, however small they are.
        if cfg!(not(target_os = "macos")) && mq::screen_dpi_scale() > 1.0 && size.0 <= ROOM.0 {
            mq::request_new_screen_size(size.0 as f32, size.1 as f32);
        }
        std::process::exit(play.await.into());
    });
}

pub struct Window {
    /// Whether frames come slowly.
    pub is_idle: bool,
    pub escape_leaves_fullscreen: bool,
    /// While it fills the screen: what puts it back as it was.
    restore: Option<Box<dyn FnOnce()>>,
    last_frame: Instant,
}

impl Window {
    pub fn new() -> Window {
        mq::prevent_quit();
        catch_stop_signals();
        Window { is_idle: false, escape_leaves_fullscreen: false, restore: None, last_frame: Instant::now() }
    }

    /// Shows what was drawn, and gives the time since the last frame. `None` once it should close.
    pub async fn next_frame(&mut self) -> Option<Duration> {
        mq::next_frame().await;
        let shortest = if self.is_idle { SHORTEST_IDLE_FRAME } else { SHORTEST_FRAME };
        std::thread::sleep(shortest.saturating_sub(self.last_frame.elapsed()));
        let elapsed = self.last_frame.elapsed();
        self.last_frame += elapsed;
        let escapes = self.restore.is_some() && self.escape_leaves_fullscreen;
        if mq::is_key_pressed(mq::KeyCode::F11) || escapes && mq::is_key_pressed(mq::KeyCode::Escape) {
            match self.restore.take() {
                Some(restore) => restore(),
                None => self.restore = Some(Box::new(fill_the_screen())),
            }
        }
        Some(elapsed).filter(|_| !mq::is_quit_requested() && !is_asked_to_stop())
    }
}

/// Gives what undoes it. Only macOS puts the window back by itself; GNOME would leave it maximised.
fn fill_the_screen() -> impl FnOnce() {
    let size = window::screen_size();
    #[cfg(windows)]
    let place = window::get_window_position();
    mq::set_fullscreen(true);
    move || {
        mq::set_fullscreen(false);
        if cfg!(not(target_os = "macos")) {
            window::set_window_size(size.0 as u32, size.1 as u32);
        }
        #[cfg(windows)]
        window::set_window_position(place.0, place.1);
    }
}
