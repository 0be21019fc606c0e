//! The frame loop, and what the window's own keys do.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use macroquad::input::{KeyCode, is_quit_requested, prevent_quit};
use macroquad::window::{next_frame, set_fullscreen};

use super::canvas::{Canvas, Mouse, interface_scale};
use super::keyboard::Keyboard;
use super::overlays::messages::Messages;
use super::overlays::panel::Panel;
use super::overlays::scrubber::Scrubber;
use super::overlays::{inspector, scrubber};
use super::scene::{Scene, Shot};
use super::viewport::{Enlarger, Viewport};
use crate::platform::{Folder, catch_stop_signals, is_asked_to_stop, write_new};
use crate::tools::{Event, Profile, Session};

/// Vsync cannot be relied on to keep the loop from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub struct App {
    session: Session,
    canvas: Canvas,
    keyboard: Keyboard,
    scene: Scene,
    enlarger: Enlarger,
    /// Of the last frame.
    viewport: Option<Viewport>,
    messages: Messages,
    scrubber: Scrubber,
    panel: Panel,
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
            scene: Scene::new(),
            enlarger: Enlarger::new(),
            viewport: None,
            messages: Messages::new(),
            scrubber: Scrubber::default(),
            panel: Panel::default(),
            #[cfg(feature = "audio")]
            audio: crate::platform::Audio::open()
                .map_err(|cause| {
                    session.events.push(Event::Report(format!("no sound device, so playing silently ({cause})")))
                })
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
            self.draw();
            next_frame().await;
        }
        self.pass_on_events(on_event);
        self.session
    }

    fn update(&mut self, frame: Duration) {
        // Left until now, it does not delay the first tick after a save.
        self.session.measure_jump();
        if !self.panel.is_dragging() {
            self.session.report_jump();
        }
        self.session.poll();
        for key in self.keyboard.poll(&mut self.session) {
            self.obey(key);
        }
        #[cfg(feature = "gamepad")]
        for name in self.gamepads.poll(|button, is_down| self.session.set_button(button, is_down)) {
            self.session.events.push(Event::Report(format!("gamepad: {name}")));
        }
        // The topmost gets the mouse first.
        let mut mouse = Mouse::read();
        self.panel.use_mouse(&mut self.session, &mut mouse);
        self.scrubber.use_mouse(&mut self.session, &mut mouse);
        if let Some(viewport) = &self.viewport {
            inspector::use_mouse(&mut self.session, viewport, &mouse);
        }
        self.scrubber.scrub_while_held(&mut self.session, frame);
        self.session.advance(frame);
    }

    fn obey(&mut self, key: KeyCode) {
        let session = &mut self.session;
        match key {
            KeyCode::Escape => self.quitting = true,
            KeyCode::F1 => self.messages.toggle_help(),
            KeyCode::F2 => session.profile = session.profile.is_none().then(Profile::default),
            KeyCode::F3 => self.panel.toggle(),
            KeyCode::F5 => session.restart_level(),
            KeyCode::F9 => {
                let report =
                    save_recording(session).unwrap_or_else(|cause| format!("cannot save the recording: {cause}"));
                session.events.push(Event::Report(report));
            }
            KeyCode::F11 => {
                self.fullscreen = !self.fullscreen;
                set_fullscreen(self.fullscreen);
            }
            KeyCode::P => session.set_paused(!session.is_paused()),
            KeyCode::Comma => self.scrubber.start(session, -1),
            KeyCode::Period => self.scrubber.start(session, 1),
            KeyCode::Minus | KeyCode::KpSubtract => session.change_speed(-1),
            KeyCode::Equal | KeyCode::KpAdd => session.change_speed(1),
            _ => {}
        }
    }

    fn pass_on_events(&mut self, on_event: &mut impl FnMut(&Event) -> bool) {
        for event in std::mem::take(&mut self.session.events) {
            self.quitting |= !on_event(&event);
            self.messages.hear(&event);
            #[cfg(feature = "audio")]
            if let (Event::Sound(name), Some(audio), Some(game)) = (&event, &mut self.audio, &self.session.game) {
                self.session.events.extend(audio.play(name, &game.content).map(Event::Mistake));
            }
        }
    }

    fn draw(&mut self) {
        let (session, canvas) = (&mut self.session, &mut self.canvas);
        macroquad::window::clear_background(macroquad::color::BLACK);
        self.viewport = session.game.as_mut().map(|game| {
            let view = game.world().view(game.now.content.settings.view_size);
            let shot = Shot { view, shows_hud: true, outlines_terrain: session.profile.is_some() };
            let (picture, viewport) = (self.scene.draw(canvas, &game.host, &mut game.now, shot), Viewport::new(view));
            self.enlarger.show(canvas, picture, &viewport);
            viewport
        });
        session.events.extend(self.scene.prints.drain(..).map(Event::Print));
        session.events.extend(self.scene.mistakes.drain(..).map(Event::Mistake));
        if let Some(viewport) = &self.viewport {
            inspector::draw_hitboxes(canvas, session, viewport);
            scrubber::draw_trails(canvas, session, viewport);
        }
        canvas.aim(None, (0, 0), interface_scale());
        inspector::draw_details(canvas, session);
        self.scrubber.draw(canvas, session);
        self.panel.draw(canvas, session, &Mouse::read());
        self.messages.draw(canvas, session, self.scene.error.as_ref(), self.panel.width());
    }
}

/// Into the game's replays, under a name that is not taken.
fn save_recording(session: &Session) -> io::Result<String> {
    let game = session.game.as_ref().ok_or_else(|| io::Error::other("the game has not started"))?;
    let (root, folder) = Folder::of(&game.content.files)
        .map_or((PathBuf::new(), ""), |folder| (folder.root().to_owned(), "tests/replays"));
    fs::create_dir_all(root.join(folder))?;
    let mut names = (1..).map(|number| PathBuf::from(folder).join(format!("run-{number}.replay")));
    let path = names.find(|name| root.join(name).symlink_metadata().is_err()).unwrap_or_default();
    write_new(&root.join(&path), game.recording(&session.options.overrides).as_bytes())?;
    Ok(game.recording_report(&path))
}
