//! Words over the game: where things are in their files, and the error that matters most.

use super::widgets::Ui;
use crate::assets::font::LINE_HEIGHT;
use crate::files::Diagnostic;
use crate::physics::Rect;
use crate::tools::Session;
use crate::window::canvas::{ACCENT, CARD_MARGIN, Canvas, FAINT, INK, PAPER, card_size, columns_in, wrap};
use crate::window::scene::Viewport;
use crate::world::Color;

const POINTED_TILE: Color = Color([0xff, 0xff, 0xff, 0x70]);

/// Outlines the tile under the mouse, if that is in `area` of the window. Gives where the tile is in the level's file.
pub fn mark_pointed_tile(ui: &mut Ui, session: &Session, viewport: &Viewport, area: Rect) -> Option<String> {
    let pixel = Some(ui.mouse.pixel).filter(|&(x, y)| area.overlaps(Rect::pixel(x, y)))?;
    let (tile, location) = session.shown()?.world.level.tile_at(viewport.to_level(pixel))?;
    ui.canvas.outline(viewport.to_window(tile), POINTED_TILE);
    Some(location.to_string())
}

/// In the bottom left corner of `area`: where the selected entity was placed, and what the mouse points at. Its
/// properties are left to the panel or the inspector if one `is_docked`.
pub fn draw_locations(canvas: &mut Canvas, session: &Session, pointed: Option<String>, is_docked: bool, area: Rect) {
    let mut lines = Vec::new();
    if let Some((shown, slot)) = session.shown().zip(session.selected()) {
        let mut placement = session.describe_placement();
        placement.truncate(if is_docked { 1 } else { usize::MAX });
        let text = format!("{} {}", shown.world.entity(slot).kind, placement.join("\n"));
        lines = wrap(&text, area.width() - 2 * CARD_MARGIN, ACCENT);
        lines.truncate((area.height() / 2 / LINE_HEIGHT).max(0) as usize);
    }
    lines.extend(pointed.map(|text| (text, INK)));
    if !lines.is_empty() {
        canvas.card(&lines, area.left, area.bottom + 1 - card_size(&lines).1, PAPER);
    }
}

const BANNER: Color = Color([0x5a, 0x14, 0x2a, 0xff]);

/// Shows the most pressing error across the top of the game.
pub fn draw_banner(canvas: &mut Canvas, session: &Session, draw_error: Option<&Diagnostic>, screen: Rect) {
    let preview_error = session.preview().and_then(|preview| preview.new.error.as_ref());
    let (error, status) = match (session.reloader.errors.first(), session.run_error(), preview_error, draw_error) {
        (Some(error), ..) if session.game.is_none() => (error, "Save a fix, and the game starts."),
        (Some(error), ..) => (error, "The last good version is still playing. Save a fix to load it."),
        (_, Some(error), ..) => (error, "The tick was undone. Save a fix to try it again; F5 restarts the level."),
        (_, _, Some(error), _) => (error, "This is where the preview ends."),
        (.., Some(error)) => (error, "The game plays on."),
        _ => return,
    };
    let room = screen.width() - 2 * CARD_MARGIN;
    let mut lines = wrap(&error.render_to_fit(columns_in(room)), room, INK);
    lines.truncate((screen.height() * 2 / 3 / LINE_HEIGHT) as usize);
    let others = session.reloader.errors.iter().skip(1).filter(|error| error.is_error()).count();
    lines.extend((others > 0).then(|| (format!("The terminal shows {others} more."), FAINT)));
    lines.extend(wrap(status, room, ACCENT));
    canvas.rect(Rect { bottom: card_size(&lines).1, ..screen }, BANNER);
    canvas.card(&lines, 0, 0, Color([0; 4]));
}
