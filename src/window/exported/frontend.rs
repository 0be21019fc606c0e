//! One frame of an exported game: ticks, then picture and sound out.

use std::time::Duration;

use super::run::Run;
use crate::physics::Rect;
use crate::platform::Audio;
use crate::script::Outcome;
use crate::sim::Pacer;
use crate::window::canvas::{Canvas, window_size};
use crate::window::scene::{Scene, Viewport, scale_to_fit};

pub struct Frontend {
    pub run: Run,
    /// 1 for real time.
    pub speed: f64,
    pacer: Pacer,
    pub canvas: Canvas,
    scene: Scene,
    audio: Audio,
}

impl Frontend {
    pub fn new(run: Run) -> Frontend {
        Frontend {
            run,
            speed: 1.0,
            pacer: Pacer::default(),
            canvas: Canvas::new(),
            scene: Scene::default(),
            audio: Audio::open(),
        }
    }

    /// Without the focus the game waits, unless a replay is playing it. Any error ends the game.
    pub fn frame(&mut self, elapsed: Duration, has_focus: bool) -> Outcome<()> {
        if has_focus || self.run.is_replaying() {
            for _ in 0..self.pacer.ticks_for(elapsed, self.speed) {
                if !self.run.is_over() {
                    self.run.tick()?;
                }
            }
        } else {
            self.run.buttons.forget_taps();
        }
        self.run.attend_to_saves();
        self.make_sound(has_focus);
        self.draw()
    }

    fn make_sound(&mut self, has_focus: bool) {
        let now = &self.run.now;
        for sound in self.run.sounds.drain(..) {
            self.audio.play(&sound, &now.content);
        }
        self.audio.follow(&now.world, &now.content, !has_focus);
        self.run.messages.extend(self.audio.take_notices().iter().map(ToString::to_string));
    }

    fn draw(&mut self) -> Outcome<()> {
        let (size, (width, height)) = (self.run.now.content.settings.view_size, window_size());
        let whole = Rect::sized(0, 0, width, height);
        let viewport = Viewport::new(self.run.now.world.view(size), scale_to_fit(size, (width, height)), whole);
        self.scene.draw(&mut self.canvas, &self.run.host, &mut self.run.now, &viewport);
        self.run.messages.append(&mut self.scene.prints);
        self.scene.mistakes.clear();
        self.scene.error.take().map_or(Ok(()), Err)
    }
}
