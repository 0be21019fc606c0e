//! A window on the desktop, for the tools and for an exported program: opening it, and pacing its frames.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::EventHandler;
use macroquad::prelude as mq;

use crate::platform::{catch_stop_signals, is_asked_to_stop};

/// Frames are at least this long, because vsync cannot be relied on to keep the loop from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
const SHORTEST_IDLE_FRAME: Duration = Duration::from_millis(30);

/// The size of a game's picture as its window opens.
pub fn opening_size((width, height): (i32, i32)) -> (i32, i32) {
    const ROOM: (i32, i32) = (1024, 640);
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
        std::process::exit(play.await.into());
    });
}

pub struct Window {
    pub has_focus: bool,
    /// Whether frames come slowly while it does not have the focus.
    pub idles: bool,
    pub escape_leaves_fullscreen: bool,
    is_fullscreen: bool,
    subscriber: usize,
    last_frame: Instant,
}

impl Window {
    pub fn new() -> Window {
        mq::prevent_quit();
        catch_stop_signals();
        Window {
            has_focus: true,
            idles: false,
            escape_leaves_fullscreen: false,
            is_fullscreen: false,
            subscriber: register_input_subscriber(),
            last_frame: Instant::now(),
        }
    }

    /// Shows what was drawn, and gives the time since the last frame. `None` once it should close.
    pub async fn next_frame(&mut self) -> Option<Duration> {
        mq::next_frame().await;
        let shortest = if self.idles && !self.has_focus { SHORTEST_IDLE_FRAME } else { SHORTEST_FRAME };
        std::thread::sleep(shortest.saturating_sub(self.last_frame.elapsed()));
        let elapsed = self.last_frame.elapsed();
        self.last_frame += elapsed;
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        let leaves = self.is_fullscreen && self.escape_leaves_fullscreen && mq::is_key_pressed(mq::KeyCode::Escape);
        if leaves || mq::is_key_pressed(mq::KeyCode::F11) {
            self.is_fullscreen = !self.is_fullscreen;
            mq::set_fullscreen(self.is_fullscreen);
        }
        // A key can only have come to a window with the focus, whatever else the system has said.
        self.has_focus |= !mq::get_keys_down().is_empty();
        Some(elapsed).filter(|_| !mq::is_quit_requested() && !is_asked_to_stop())
    }
}

/// Despite their names, these events are about the focus.
impl EventHandler for Window {
    fn window_minimized_event(&mut self) {
        self.has_focus = false;
    }

    fn window_restored_event(&mut self) {
        self.has_focus = true;
    }

    fn update(&mut self) {}

    fn draw(&mut self) {}
}
