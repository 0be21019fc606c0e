//! The frame loop: devices in, a session advanced, and the result out.

use std::time::{Duration, Instant};

use macroquad::input::{KeyCode, is_quit_requested, prevent_quit};
use macroquad::window::{next_frame, set_fullscreen};

use super::canvas::Canvas;
use super::keyboard::{KeyEvent, Keyboard, key_name};
use super::overlays::Workbench;
use crate::platform::{catch_stop_signals, is_asked_to_stop};
use crate::tools::{Event, Session};

/// Vsync cannot be relied on to keep the loop from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub struct App {
    session: Session,
    canvas: Canvas,
    keyboard: Keyboard,
    workbench: Workbench,
    #[cfg(feature = "audio")]
    audio: Option<crate::platform::Audio>,
    #[cfg(feature = "gamepad")]
    gamepads: crate::platform::Gamepads,
    fullscreen: bool,
    quitting: bool,
}

impl App {
    #[cfg_attr(not(feature = "audio"), expect(unused_mut))]
    pub fn new(mut session: Session) -> App {
        App {
            canvas: Canvas::new(),
            keyboard: Keyboard::new(),
            workbench: Workbench::new(),
            #[cfg(feature = "audio")]
            audio: crate::platform::Audio::open()
                .map_err(|cause| session.report(format!("no sound device, so playing silently ({cause})")))
                .ok(),
            #[cfg(feature = "gamepad")]
            gamepads: crate::platform::Gamepads::open(),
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
            macroquad::window::clear_background(macroquad::color::BLACK);
            self.workbench.show(&mut self.canvas, &mut self.session);
            next_frame().await;
        }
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
        #[cfg(feature = "gamepad")]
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
            #[cfg(feature = "audio")]
            if let (Event::Sound(name), Some(audio), Some(game)) = (&event, &mut self.audio, &self.session.game) {
                self.session.events.extend(audio.play(name, &game.content).map(Event::Mistake));
            }
        }
    }
}
