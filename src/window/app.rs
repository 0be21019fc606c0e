//! The window with the tools, and its frame loop: devices in, a session advanced, and the result out.

use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::time::{Duration, Instant};

use macroquad::input::{KeyCode, is_quit_requested, prevent_quit};
use macroquad::window::{Conf, next_frame, set_fullscreen};

use super::canvas::Canvas;
use super::keyboard::{KeyEvent, Keyboard, key_name};
use super::viewport::opening_size;
use crate::platform::{Audio, Gamepads, catch_stop_signals, is_asked_to_stop};
use crate::tools::{Event, Session};
use crate::window::overlays::workbench::{Workbench, window_for};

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

/// Vsync cannot be relied on to keep the loop from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub struct App {
    session: Session,
    canvas: Canvas,
    keyboard: Keyboard,
    workbench: Workbench,
    audio: Audio,
    gamepads: Gamepads,
    fullscreen: bool,
    quitting: bool,
}

impl App {
    pub fn new(session: Session) -> App {
        App {
            canvas: Canvas::new(),
            keyboard: Keyboard::new(),
            workbench: Workbench::new(),
            audio: Audio::open(),
            gamepads: Gamepads::open(),
            session,
            fullscreen: false,
            quitting: false,
        }
    }

    pub async fn run(mut self, on_event: &mut impl FnMut(&Event) -> bool) -> Session {
        prevent_quit();
        catch_stop_signals();
        let mut last_frame = Instant::now();
        while !(self.quitting || is_quit_requested() || is_asked_to_stop() || self.session.is_finished()) {
            std::thread::sleep(SHORTEST_FRAME.saturating_sub(last_frame.elapsed()));
            let frame = last_frame.elapsed();
            last_frame += frame;
            self.update(frame);
            self.pass_on_events(on_event);
            self.follow_with_audio();
            macroquad::window::clear_background(macroquad::color::BLACK);
            self.workbench.show(&mut self.canvas, &mut self.session);
            next_frame().await;
        }
        self.session.finish_saving();
        self.pass_on_events(on_event);
        self.session
    }

    fn update(&mut self, frame: Duration) {
        self.workbench.update(&mut self.session, frame);
        self.session.poll();
        for event in self.keyboard.poll() {
            if !self.workbench.takes_key(&mut self.session, &event) {
                self.obey(&event);
            }
        }
        for name in self.gamepads.poll(|button, is_down| self.session.set_button(button, is_down)) {
            self.session.report(format!("gamepad: {name}"));
        }
        self.session.advance(frame);
    }

    /// For the keys that no tool has taken.
    fn obey(&mut self, event: &KeyEvent) {
        match *event {
            KeyEvent::Down(stroke) => match stroke.key {
                KeyCode::Escape if !self.session.is_bound("escape") => self.quitting |= !stroke.is_repeat,
                KeyCode::F11 if !stroke.is_repeat => {
                    self.fullscreen = !self.fullscreen;
                    set_fullscreen(self.fullscreen);
                }
                key => self.session.set_button(&key_name(key), true),
            },
            KeyEvent::Up(key) => self.session.set_button(&key_name(key), false),
            KeyEvent::LostFocus => self.session.driver.buttons.release_all(),
            KeyEvent::Typed(_) => {}
        }
    }

    fn pass_on_events(&mut self, on_event: &mut impl FnMut(&Event) -> bool) {
        for event in std::mem::take(&mut self.session.events) {
            self.quitting |= !on_event(&event);
            self.workbench.hear(&event);
            if let (Event::Sound(sound), Some(game)) = (&event, &self.session.game) {
                self.audio.play(sound, &game.content);
            }
        }
    }

    fn follow_with_audio(&mut self) {
        let is_quiet = self.session.is_paused() || self.session.run_error().is_some();
        if let Some(shown) = self.session.shown() {
            self.audio.follow(&shown.world, &shown.content, is_quiet);
        }
        for notice in self.audio.take_notices() {
            // A missing device is no mistake in the game.
            let event = if notice.has_file() { Event::Mistake(notice) } else { Event::Report(notice.message().into()) };
            self.session.events.push(event);
        }
    }
}
