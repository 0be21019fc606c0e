//! The bar under the game: the latest notices, the timeline and the speed. Also scrubbing while a key is held.

use std::time::{Duration, Instant};

use macroquad::input::KeyCode;

use super::widgets::{MARGIN, Ui, button_width};
use crate::physics::Rect;
use crate::script::font::LINE_HEIGHT;
use crate::sim::{Pacer, TICKS_PER_SECOND};
use crate::tools::{Event, Session};
use crate::window::canvas::{ACCENT, Canvas, FAINT, INK, text_width, wrap};
use crate::world::Color;

/// A held key starts to scrub after the first, and scrubs faster after the second.
const REPEAT_AFTER: Duration = Duration::from_millis(250);
const HURRY_AFTER: Duration = Duration::from_secs(2);
const HURRIED_SPEED: f64 = 4.0;

#[derive(Default)]
pub struct Scrubber {
    held: Option<Held>,
    pacer: Pacer,
    is_dragging: bool,
}

struct Held {
    /// `None` for the mouse.
    key: Option<KeyCode>,
    direction: i64,
    time: Duration,
}

impl Scrubber {
    pub fn start(&mut self, session: &mut Session, direction: i64, key: Option<KeyCode>) {
        session.step(direction);
        self.held = Some(Held { key, direction, time: Duration::ZERO });
    }

    pub fn release(&mut self, key: Option<KeyCode>) {
        self.held.take_if(|held| held.key == key);
    }

    pub fn stop(&mut self) {
        self.held = None;
    }

    pub fn scrub_while_held(&mut self, session: &mut Session, frame: Duration) {
        let Some(held) = &mut self.held else { return };
        // One slow frame is not a held key.
        held.time += frame.min(REPEAT_AFTER / 4);
        let ticks = self.pacer.ticks_for(frame, if held.time > HURRY_AFTER { HURRIED_SPEED } else { 1.0 });
        if held.time > REPEAT_AFTER && ticks > 0 {
            session.step(held.direction * i64::from(ticks));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, area: Rect) {
        let (mut left, top) = (area.left + MARGIN, area.top + 1);
        let (label, color) = if session.is_paused() { ("P play ", ACCENT) } else { ("P pause", INK) };
        if ui.button(label, &mut left, top, color) {
            session.set_paused(!session.is_paused());
        }
        for (label, direction) in [("←", -1), ("→", 1)] {
            if ui.button(label, &mut left, top, INK) {
                self.start(session, direction, None);
            }
        }
        if !ui.mouse.is_down {
            self.release(None);
        }
        let right = show_speed(ui, session, area);

        let (Some(game), Some(shown)) = (&session.game, session.shown()) else { return };
        let (oldest, newest) = game.history();
        let tick = shown.world.tick;
        let mut status = format!("tick {tick}");
        if tick < newest {
            status += &format!(", -{:.1} s", (newest - tick) as f64 / TICKS_PER_SECOND as f64);
        }
        let status_left = right - text_width("tick 10000, -60.0 s");
        ui.canvas.text(&status, status_left, top + 1, FAINT);

        let track = Rect::new(left + 2, top, status_left - 2 * MARGIN, area.bottom - 1);
        let fraction = ((tick - oldest) as f64 / (newest - oldest).max(1) as f64).min(1.0);
        self.is_dragging = ui.slider(track, fraction, self.is_dragging) || self.is_dragging && ui.mouse.is_down;
        if self.is_dragging {
            session.seek(oldest + ((newest - oldest) as f64 * ui.mouse.fraction_along(track)).round() as u64);
        }
    }
}

/// At the right of `area`. Gives where it starts.
fn show_speed(ui: &mut Ui, session: &mut Session, area: Rect) -> i32 {
    let (factor, top) = (session.speed, area.top + 1);
    let start = area.right - MARGIN - 2 * button_width("+") - text_width("×0.25") - 3;
    let mut left = start;
    if ui.button("-", &mut left, top, INK) {
        session.change_speed(-1);
    }
    ui.canvas.text(&format!("{:^5}", format!("×{factor}")), left, top + 1, if factor == 1.0 { FAINT } else { ACCENT });
    left += text_width("×0.25") + 2;
    if ui.button("+", &mut left, top, INK) {
        session.change_speed(1);
    }
    start
}

const NOTICE_TIME: Duration = Duration::from_secs(8);
const MOST_NOTICES: usize = 2;

/// Each with its colour, and the time that it came.
#[derive(Default)]
pub struct Notices(Vec<(String, Color, Instant)>);

impl Notices {
    pub fn add(&mut self, event: &Event) {
        let (text, color) = match event {
            Event::Report(text) => (text.clone(), INK),
            Event::Mistake(warning) if !warning.is_error() => (format!("warning: {}", warning.one_line()), ACCENT),
            _ => return,
        };
        // What was said of older files no longer holds.
        if text.starts_with("reloaded") || text.starts_with("saved") {
            self.0.clear();
        }
        self.0.push((text, color, Instant::now()));
        self.0.drain(..self.0.len().saturating_sub(MOST_NOTICES));
    }

    /// With nothing to tell, it shows `hint`.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, hint: &str) {
        self.0.retain(|(_, _, since)| since.elapsed() < NOTICE_TIME);
        let mut notices: Vec<_> = self.0.iter().map(|(text, color, _)| (text.as_str(), *color)).collect();
        if notices.is_empty() {
            notices.push((hint, FAINT));
        }
        // Each gets its share of the lines, and the terminal has the rest.
        let share = (area.height() / LINE_HEIGHT) as usize / notices.len();
        let mut top = area.top + 2;
        for (text, color) in notices {
            for (line, color) in wrap(text, area.width() - MARGIN, color).iter().take(share) {
                canvas.text(line, area.left + MARGIN, top, *color);
                top += LINE_HEIGHT;
            }
        }
    }
}
