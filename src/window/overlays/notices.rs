//! The last things that the session had to say, under the game.

use std::time::{Duration, Instant};

use super::widgets::MARGIN;
use crate::physics::Rect;
use crate::tools::Event;
use crate::window::canvas::{ACCENT, Canvas, FAINT, INK, LINE_HEIGHT, wrap};
use crate::world::Color;

const NOTICE_TIME: Duration = Duration::from_secs(8);
const MOST_NOTICES: usize = 2;

#[derive(Default)]
pub struct Notices(Vec<(String, Color, Instant)>);

impl Notices {
    pub fn hear(&mut self, event: &Event) {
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
            for line in wrap(text, area.width() - MARGIN).iter().take(share) {
                canvas.text(line, area.left + MARGIN, top, color);
                top += LINE_HEIGHT;
            }
        }
    }
}
