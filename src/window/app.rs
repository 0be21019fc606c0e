//! The window with the tools, and its frame loop: devices in, a session advanced, and the result out.

use std::time::Duration;

use macroquad::input::KeyCode;

use super::canvas::Canvas;
use super::desktop::{Window, open_window, opening_size};
use super::keyboard::{KeyEvent, Keyboard, key_name};
use crate::platform::{Audio, Gamepads, is_asked_to_stop};
use crate::tools::{Desk, Event};
use crate::window::overlays::layout::window_for;
use crate::window::overlays::workbench::Workbench;

/// Plays until the user quits or `on_event` gives false, then ends the process with the status from `on_quit`.
pub fn play(
    desk: Desk,
    mut on_event: impl FnMut(&Event) -> bool + 'static,
    on_quit: impl FnOnce(Desk) -> u8 + 'static,
) {
    let settings = desk.session.settings();
    let size = window_for(opening_size(settings.view_size));
    open_window(&settings.title, size, "; `pixelstep sim` runs a game without one", async move {
        let mut app = App {
            desk,
            canvas: Canvas::new(),
            keyboard: Keyboard::new(),
            workbench: Workbench::default(),
            audio: Audio::open(),
            gamepads: Gamepads::open(),
            quitting: false,
        };
        app.run(&mut on_event).await;
        on_quit(app.desk)
    });
}

struct App {
    desk: Desk,
    canvas: Canvas,
    keyboard: Keyboard,
    workbench: Workbench,
    audio: Audio,
    gamepads: Gamepads,
    quitting: bool,
}

impl App {
    async fn run(&mut self, on_event: &mut impl FnMut(&Event) -> bool) {
        let mut window = Window::new();
        while !self.quitting && !self.desk.session.is_finished() {
            let frame = match window.next_frame().await {
                Some(frame) => frame,
                None if is_asked_to_stop() || self.workbench.confirm_quit(&self.desk) => break,
                None => Duration::ZERO,
            };
            self.update(frame);
            self.pass_on_events(on_event);
            self.follow_with_audio();
            self.workbench.show(&mut self.canvas, &mut self.desk);
            self.perform_requests();
        }
        self.desk.session.finish_saving();
        self.pass_on_events(on_event);
    }

    fn update(&mut self, frame: Duration) {
        self.desk.update(self.workbench.wanted());
        self.workbench.repeat_held_keys(frame);
        self.perform_requests();
        self.desk.session.poll();
        for event in self.keyboard.poll() {
            if !self.workbench.takes_key(&self.desk.session, &event) {
                self.handle_key(&event);
            }
            self.perform_requests();
        }
        for name in self.gamepads.poll(|button, is_down| self.desk.session.set_button(button, is_down)) {
            self.desk.session.report(format!("gamepad: {name}"));
        }
        self.desk.session.advance(frame);
    }

    fn perform_requests(&mut self) {
        self.workbench.requests.drain(..).for_each(|request| self.desk.perform(request));
    }

    /// For the keys that no tool has taken.
    fn handle_key(&mut self, event: &KeyEvent) {
        match *event {
            KeyEvent::Down(stroke)
                if stroke.key == KeyCode::Escape && !self.desk.session.settings().binds("escape") =>
            {
                if !stroke.is_repeat && !self.workbench.close_a_tool() {
                    self.quitting |= self.workbench.confirm_quit(&self.desk);
                }
            }
            KeyEvent::Down(stroke) => {
                self.desk.session.game.iter().for_each(|game| stroke.teach(&game.host));
                self.desk.session.set_button(&key_name(stroke.key), true);
            }
            KeyEvent::Up(key) => self.desk.session.set_button(&key_name(key), false),
            KeyEvent::LostFocus => self.desk.session.buttons.release_all(),
            KeyEvent::Typed(_) | KeyEvent::GainedFocus => {}
        }
    }

    fn pass_on_events(&mut self, on_event: &mut impl FnMut(&Event) -> bool) {
        for event in std::mem::take(&mut self.desk.session.events) {
            self.quitting |= !on_event(&event);
            self.workbench.notices.add(&event);
            if let (Event::Sound(sound), Some(game)) = (&event, &self.desk.session.game) {
                self.audio.play(sound, &game.content);
            }
        }
    }

    fn follow_with_audio(&mut self) {
        let is_quiet = self.desk.session.is_paused() || self.desk.session.run_error().is_some();
        if let Some(shown) = self.desk.session.shown() {
            self.audio.follow(&shown.world, &shown.content, is_quiet);
        }
        for notice in self.audio.take_notices() {
            // A missing device is no mistake in the game.
            let event = if notice.has_file() { Event::Mistake(notice) } else { Event::Report(notice.message().into()) };
            self.desk.session.events.push(event);
        }
    }
}
