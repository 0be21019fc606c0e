//! What the window tells: the latest notices under the game, and an error across its top.

use std::time::{Duration, Instant};

use super::widgets::MARGIN;
use crate::files::Diagnostic;
use crate::physics::Rect;
use crate::script::font::{GLYPH_WIDTH, LINE_HEIGHT};
use crate::tools::{Event, Session};
use crate::window::canvas::{ACCENT, CARD_MARGIN, Canvas, FAINT, INK, card_size, wrap};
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

const BANNER: Color = Color([0x5a, 0x14, 0x2a, 0xff]);

pub fn draw_banner(canvas: &mut Canvas, session: &Session, draw_error: Option<&Diagnostic>, screen: Rect) {
    let preview_error = session.preview().and_then(|preview| preview.new.error.as_ref());
    let (error, status) = match (session.load_errors().first(), session.run_error(), preview_error, draw_error) {
        (Some(error), ..) if session.game.is_none() => (error, "Save a fix, and the game starts."),
        (Some(error), ..) => (error, "The last good version is still playing. Save a fix to load it."),
        (_, Some(error), ..) => (error, "The tick was undone. Save a fix to try it again; F5 restarts the level."),
        (_, _, Some(error), _) => (error, "This is where the preview ends."),
        (.., Some(error)) => (error, "The game plays on."),
        _ => return,
    };
    let room = screen.width() - 2 * CARD_MARGIN;
    let mut lines: Vec<_> =
        wrap(&error.render_to_fit((room / GLYPH_WIDTH) as usize), room).into_iter().map(|line| (line, INK)).collect();
    lines.truncate((screen.height() * 2 / 3 / LINE_HEIGHT) as usize);
    let others = session.load_errors().iter().skip(1).filter(|error| error.is_error()).count();
    lines.extend((others > 0).then(|| (format!("The terminal shows {others} more."), FAINT)));
    lines.extend(wrap(status, room).into_iter().map(|line| (line, ACCENT)));
    canvas.rect(Rect { bottom: card_size(&lines).1, ..screen }, BANNER);
    canvas.card(&lines, 0, 0, Color([0; 4]));
}
