//! The window and the frame loop of an exported program.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::EventHandler;
use macroquad::prelude as mq;

use super::player::Player;
use super::run::Run;
use crate::content::Settings;
use crate::files::Diagnostic;
use crate::platform::{catch_stop_signals, is_asked_to_stop};
use crate::script::Outcome;
use crate::window::canvas::{CARD_MARGIN, Canvas, INK, PAPER, interface, interface_scale, text_width, wrap};
use crate::window::viewport::opening_size;

/// Frames are at least this long, because vsync cannot be relied on. Without the focus there is no hurry.
const PLAYED_FRAME: Duration = Duration::from_millis(4);
const HELD_FRAME: Duration = Duration::from_millis(30);

/// Plays until the game or the user quits, then ends the process: on some platforms the event loop never
/// returns. An error stays in the window until that is closed, unless `is_unattended`.
pub fn play_in_window(settings: &Settings, run: Outcome<Run>, is_unattended: bool) {
    let mut conf = mq::Conf { window_title: settings.title.clone(), high_dpi: true, icon: None, ..Default::default() };
    (conf.window_width, conf.window_height) = opening_size(settings.view_size);
    let binds_escape = settings.binds("escape");

    // macroquad panics when it has no display.
    std::panic::set_hook(Box::new(|_| {
        _ = writeln!(io::stderr(), "error: cannot open a window: there is no display, or it has no OpenGL");
        std::process::exit(1);
    }));
    macroquad::Window::from_config(conf, async move {
        drop(std::panic::take_hook());
        let mut window = GameWindow::new(binds_escape);
        let result = match run {
            Ok(run) => play(&mut window, Player::new(run), is_unattended).await,
            Err(error) => Err(error),
        };
        if let Err(error) = &result {
            _ = writeln!(io::stderr(), "{error}");
            let mut canvas = Canvas::new();
            while !is_unattended && window.next_frame().await.is_some() {
                draw_error(&mut canvas, error);
            }
        }
        std::process::exit(result.is_err().into());
    });
}

async fn play(window: &mut GameWindow, mut player: Player, is_unattended: bool) -> Outcome<()> {
    let mut result = Ok(());
    while result.is_ok() && pass_on_output(&mut player.run).is_ok() && !player.run.is_over() {
        let Some(elapsed) = window.next_frame().await else { break };
        result = player.frame(elapsed, window.has_focus || is_unattended);
    }
    player.run.finish();
    _ = pass_on_output(&mut player.run);
    result
}

/// Fails once nobody reads the results.
fn pass_on_output(run: &mut Run) -> io::Result<()> {
    run.messages.drain(..).for_each(|line| _ = writeln!(io::stderr(), "{line}"));
    run.results.drain(..).try_for_each(|line| writeln!(io::stdout(), "{line}"))
}

fn draw_error(canvas: &mut Canvas, error: &Diagnostic) {
    mq::clear_background(mq::BLACK);
    canvas.aim(None, (0, 0), interface_scale());
    let room = interface().width() - 2 * CARD_MARGIN;
    let text = format!("The game has stopped.\n\n{}", error.render_to_fit((room / text_width("m")).max(1) as usize));
    let lines: Vec<_> = wrap(&text, room).into_iter().map(|line| (line, INK)).collect();
    canvas.card(&lines, 0, 0, PAPER);
}

struct GameWindow {
    subscriber: usize,
    last_frame: Instant,
    has_focus: bool,
    is_fullscreen: bool,
    binds_escape: bool,
}

impl GameWindow {
    fn new(binds_escape: bool) -> GameWindow {
        mq::prevent_quit();
        catch_stop_signals();
        let subscriber = register_input_subscriber();
        GameWindow { subscriber, last_frame: Instant::now(), has_focus: true, is_fullscreen: false, binds_escape }
    }

    /// Shows what was drawn, and gives the time since the last frame. `None` once it should close.
    async fn next_frame(&mut self) -> Option<Duration> {
        mq::next_frame().await;
        let shortest = if self.has_focus { PLAYED_FRAME } else { HELD_FRAME };
        std::thread::sleep(shortest.saturating_sub(self.last_frame.elapsed()));
        let elapsed = self.last_frame.elapsed();
        self.last_frame += elapsed;
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        let leaves = self.is_fullscreen && !self.binds_escape && mq::is_key_pressed(mq::KeyCode::Escape);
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
impl EventHandler for GameWindow {
    fn window_minimized_event(&mut self) {
        self.has_focus = false;
    }

    fn window_restored_event(&mut self) {
        self.has_focus = true;
    }

    fn update(&mut self) {}

    fn draw(&mut self) {}
}
