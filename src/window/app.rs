//! The frame loop: devices in, a session advanced, and the result out.

use std::time::{Duration, Instant};

use macroquad::input::{KeyCode, is_quit_requested, prevent_quit};
use macroquad::window::{next_frame, set_fullscreen};

use super::canvas::Canvas;
use super::keyboard::{KeyEvent, Keyboard, key_name};
use super::overlays::Workbench;
use crate::platform::{Audio, Gamepads, catch_stop_signals, is_asked_to_stop};
use crate::tools::{Event, Session};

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
