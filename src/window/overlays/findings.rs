//! F4: what the search has found, drawn over the game.

use super::trails::OLD_TRAIL;
use super::widgets::Ui;
use crate::files::count;
use crate::physics::Rect;
use crate::tools::LiveSearch;
use crate::tools::search::{EASY, Findings, SearchStatus};
use crate::window::canvas::{ACCENT, ALARM, Canvas, INK, PAPER, TextLine, card_size, interface_scale};
use crate::window::scene::Viewport;
use crate::world::Color;

const REACHED: Color = Color([0x4c, 0xe0, 0x8a, 0x38]);
const TRAP: Color = Color([0xff, 0x30, 0x40, 0x90]);
const ROUTE: Color = Color([0x6c, 0xff, 0xa0, 0xff]);
const UNTOUCHED: Color = Color([0xff, 0x9a, 0xf0, 0xff]);
/// In interface units.
const MARK_RADIUS: i32 = 4;
const RING_RADIUS: f64 = 9.0;

/// Where the player can get to, the route, the traps, and what was never touched. In the window's own pixels.
pub fn draw_findings(canvas: &mut Canvas, search: &LiveSearch, viewport: &Viewport) {
    let (Findings { tiles, tile_side, route, traps, untouched, .. }, view) = (&search.report.findings, viewport.view);
    let mut shade = |(x, y): (i32, i32), color| {
        let tile = Rect::sized(x, y, *tile_side, *tile_side);
        let (left, top) = (tile.left.max(view.left), tile.top.max(view.top));
        if tile.overlaps(view) {
            canvas.rect(
                viewport.to_window(Rect::new(left, top, tile.right.min(view.right), tile.bottom.min(view.bottom))),
                color,
            );
        }
    };
    tiles.iter().for_each(|&tile| shade(tile, REACHED));
    for trap in traps {
        trap.shaded_tiles(*tile_side).into_iter().for_each(|tile| shade(tile, TRAP));
    }
    let status = search.report.status;
    let color = if matches!(status, SearchStatus::Found | SearchStatus::Playtested) { ROUTE } else { OLD_TRAIL };
    for [from, to] in route.positions.array_windows() {
        if let (Some(start), Some(end)) = (in_window(viewport, from.foot()), in_window(viewport, to.foot()))
            && !to.is_teleported_from(*from)
        {
            draw_thick_line(canvas, start, end, color);
        }
    }
    // Until the whole level has been looked at, most things are untouched.
    for (_, x, y) in untouched.iter().filter(|_| status != SearchStatus::Found) {
        let Some((x, y)) = in_window(viewport, (*x, y - 4)) else { continue };
        let point = |step: i32| {
            let (sine, cosine) = (f64::from(step) * std::f64::consts::TAU / 16.0).sin_cos();
            (x + (cosine * RING_RADIUS * viewport.scale) as i32, y + (sine * RING_RADIUS * viewport.scale) as i32)
        };
        (0..16).for_each(|step| draw_thick_line(canvas, point(step), point(step + 1), UNTOUCHED));
    }
}

/// The window of the next jump on the trail, and if they are shown, of the tightest on the route. In interface units.
pub fn label_windows(canvas: &mut Canvas, search: &LiveSearch, viewport: &Viewport, shows_route: bool) {
    let tightest = search.report.findings.tightest.iter().filter(|_| shows_route);
    let labels =
        tightest.map(|press| (press.foot, format!("{}: {}", press.action, count(press.window, "tick")), ROUTE, 0));
    let unmeasured = search.report.findings.unmeasured.iter().filter(|_| shows_route);
    let labels = labels.chain(unmeasured.map(|&foot| (foot, "not measured".to_owned(), OLD_TRAIL, 0)));
    let own = search.next_jump.as_ref().and_then(|jump| {
        let text = match jump.window? {
            0 => "too far for a jump".to_owned(),
            EASY.. => "your jump: any time".to_owned(),
            window => format!("your jump: {}", count(window, "tick")),
        };
        Some((jump.foot, text, ACCENT, 1))
    });
    for (foot, text, color, row) in labels.chain(own) {
        let Some((x, y)) = in_window(viewport, foot) else { continue };
        let (lines, unit) = ([(text, color)], interface_scale());
        let (width, height) = card_size(&lines);
        let room = viewport.to_window(viewport.view);
        let left = (x / unit - width / 2).min(room.right / unit - width).max(room.left / unit);
        canvas.card(&lines, left, (y / unit + 2 + row * height).min(room.bottom / unit - (2 - row) * height), PAPER);
    }
}

/// A cross where the way ends. Out of view, an arrow points to it; a click on that gives the place. In interface units.
pub fn mark_the_end(ui: &mut Ui, search: &LiveSearch, viewport: &Viewport) -> Option<(i32, i32)> {
    let (end, unit) = (search.report.findings.furthest?, interface_scale());
    if let Some((x, y)) = in_window(viewport, end).map(|(x, y)| (x / unit, y / unit)) {
        for slant in [-MARK_RADIUS, MARK_RADIUS] {
            draw_thick_line(ui.canvas, (x - MARK_RADIUS, y - slant), (x + MARK_RADIUS, y + slant), ALARM);
        }
        return None;
    }
    let view = viewport.view;
    let label = match end {
        (x, _) if x < view.left => "← it ends",
        (x, _) if x > view.right => "it ends →",
        (_, y) if y <= view.top => "it ends ↑",
        _ => "it ends ↓",
    };
    let (width, height) = card_size(&[(label.to_owned(), ALARM)]);
    let (room, spot) = (viewport.to_window(view), viewport.to_window(Rect::pixel(end.0, end.1)));
    let mut left = (spot.left / unit).min(room.right / unit - width).max(room.left / unit + 1);
    let top = (spot.top / unit - height).min(room.bottom / unit - height).max(room.top / unit + 3 * height);
    ui.button(label, &mut left, top, ALARM).then_some(end)
}

/// How the search stands, for the bar.
pub fn status_of(search: &LiveSearch) -> TextLine {
    let failing = search.report.others.iter().filter(|(_, _, is_well)| !is_well).map(|(level, ..)| level.as_str());
    let others = match (search.report.others.len(), Vec::from_iter(failing)) {
        (0, _) => String::new(),
        (count, failing) if failing.is_empty() => format!("; {count} more ok"),
        (_, failing) => format!("; look at {}", failing.join(", ")),
    };
    let usual = if search.report.findings.to.is_some() { ROUTE } else { INK };
    (search.summary() + others.as_str(), if search.has_bad_news() { ALARM } else { usual })
}

/// The colour of a level's name, once it has been playtested.
pub fn color_of_level(search: &LiveSearch, name: &str) -> Option<Color> {
    let (_, _, is_well) = search.report.others.iter().find(|(level, ..)| level == name)?;
    Some(if *is_well { ROUTE } else { ALARM })
}

/// `None` if that foot is out of view.
fn in_window(viewport: &Viewport, (x, y): (i32, i32)) -> Option<(i32, i32)> {
    let pixel = Some(Rect::pixel(x, y - 1)).filter(|&pixel| viewport.view.overlaps(pixel))?;
    Some((viewport.to_window(pixel).left, viewport.to_window(pixel).top))
}

fn draw_thick_line(canvas: &mut Canvas, from: (i32, i32), to: (i32, i32), color: Color) {
    for (dx, dy) in [(0, 0), (1, 0), (0, 1)] {
        canvas.line((from.0 + dx, from.1 + dy), (to.0 + dx, to.1 + dy), color);
    }
}
