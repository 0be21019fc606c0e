//! An error, across the top of the game.

use crate::files::Diagnostic;
use crate::physics::Rect;
use crate::script::font::GLYPH_WIDTH;
use crate::tools::Session;
use crate::window::canvas::{ACCENT, CARD_MARGIN, Canvas, FAINT, INK, LINE_HEIGHT, card_size, wrap};
use crate::world::Color;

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
