//! Time travel on screen: the timeline's bar and keys, and the preview's trails.

use std::time::Duration;

use macroquad::input::{KeyCode, is_key_down};

use crate::physics::Rect;
use crate::sim::{Pacer, TICKS_PER_SECOND};
use crate::tools::{Session, Trail};
use crate::window::canvas::{
    ACCENT, ALARM, Canvas, FAINT, INK, LINE_HEIGHT, Mouse, PAPER, TRACK, interface, interface_scale, text_width,
};
use crate::window::viewport::Viewport;
use crate::world::Color;

/// A held key starts to scrub after the first, and scrubs faster after the second.
const REPEAT_AFTER: Duration = Duration::from_millis(250);
const HURRY_AFTER: Duration = Duration::from_secs(2);
const HURRIED_SPEED: f64 = 4.0;
pub const BAR_HEIGHT: i32 = 24;
const OLD_TRAIL: Color = Color([0xb2, 0xbd, 0xd2, 0x70]);

#[derive(Default)]
pub struct Scrubber {
    /// The direction of the key that is down, and for how long it has been.
    held: Option<(i64, Duration)>,
    clock: Pacer,
    dragging: bool,
}

fn bar() -> Rect {
    let screen = interface();
    Rect { top: screen.bottom + 1 - BAR_HEIGHT, ..screen }
}

fn track() -> Rect {
    let bar = bar();
    Rect::new(bar.left + 6, bar.bottom - 7, bar.right - 6, bar.bottom - 4)
}

impl Scrubber {
    pub fn start(&mut self, session: &mut Session, direction: i64) {
        session.step(direction);
        self.held = Some((direction, Duration::ZERO));
    }

    pub fn scrub_while_held(&mut self, session: &mut Session, frame: Duration) {
        self.held.take_if(|(direction, _)| !is_key_down(if *direction < 0 { KeyCode::Comma } else { KeyCode::Period }));
        let Some((direction, time)) = &mut self.held else { return };
        *time += frame;
        let ticks = self.clock.ticks_for(frame, if *time > HURRY_AFTER { HURRIED_SPEED } else { 1.0 });
        if *time > REPEAT_AFTER && ticks > 0 {
            session.step(*direction * i64::from(ticks));
        }
    }

    pub fn use_mouse(&mut self, session: &mut Session, mouse: &mut Mouse) {
        let grabbed = session.is_paused() && mouse.is_over(bar()) && std::mem::take(&mut mouse.clicked);
        self.dragging = grabbed || self.dragging && mouse.is_down;
        if let Some((oldest, newest)) = session.game.as_ref().filter(|_| self.dragging).map(|game| game.history()) {
            session.seek(oldest + ((newest - oldest) as f64 * mouse.fraction_along(track())).round() as u64);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, session: &Session) {
        let Some(game) = session.game.as_ref().filter(|_| session.is_paused() || session.speed() != 1.0) else {
            return;
        };
        let (bar, track, (oldest, newest), tick) = (bar(), track(), game.history(), game.world().tick);
        canvas.rect(bar, PAPER);
        canvas.rect(track, TRACK);
        let x = track.left
            + ((tick - oldest) * (track.right - track.left) as u64).checked_div(newest - oldest).unwrap_or(0) as i32;
        canvas.rect(Rect { right: x, ..track }, FAINT);
        canvas.rect(Rect::new(x - 1, track.top - 2, x + 1, track.bottom + 2), ACCENT);
        let state = if session.is_paused() { "paused".to_owned() } else { format!("speed ×{}", session.speed()) };
        let ago = if tick < newest {
            format!(", {:.1} s ago", (newest - tick) as f64 / TICKS_PER_SECOND as f64)
        } else {
            String::new()
        };
        canvas.text(&format!("{state} · tick {tick}{ago}"), track.left, bar.top + 3, INK);
        let keys = if session.is_paused() { ", . scrub · P play from here" } else { "- = speed" };
        canvas.text(keys, track.right - text_width(keys), bar.top + 3, FAINT);
    }
}

/// In the window's own pixels, so that two trails one level pixel apart can be told apart.
pub fn draw_trails(canvas: &mut Canvas, session: &Session, viewport: &Viewport) {
    let Some(preview) = session.preview() else { return };
    draw_trail(canvas, &preview.old, viewport, OLD_TRAIL);
    draw_trail(canvas, &preview.new, viewport, ACCENT);
    if let (Some(error), Some(&(x, y))) = (&preview.new.error, preview.new.points.last()) {
        let (end, scale) = (viewport.to_window(Rect::pixel(x, y - 1)), interface_scale());
        let label = format!("× {}", error.message());
        let whole = viewport.to_window(viewport.view);
        let left = (end.left - 2 * scale).min(whole.right - text_width(&label) * scale).max(whole.left);
        let top = (end.top - (LINE_HEIGHT + 4) * scale).clamp(whole.top, whole.bottom.max(whole.top));
        canvas.rect(end.grown(2 * scale), ALARM);
        canvas.rect(Rect::sized(left, top, text_width(&label) * scale, LINE_HEIGHT * scale), PAPER);
        canvas.scaled_text(&label, (left, top), scale, ALARM);
    }
}

/// A dot for each tick, so that their spacing shows the speed.
fn draw_trail(canvas: &mut Canvas, trail: &Trail, viewport: &Viewport, color: Color) {
    const LONGEST_STRIDE: i32 = 32;
    let dot = |&(x, y): &(i32, i32)| viewport.to_window(Rect::pixel(x, y - 1));
    let centre = |point| (dot(point).left + viewport.scale / 2, dot(point).top + viewport.scale / 2);
    for [from, to] in trail
        .points
        .array_windows()
        .filter(|[from, to]| from != to && viewport.view.overlaps(Rect::pixel(to.0, to.1 - 1)))
    {
        // Anything longer is a teleport.
        if (to.0 - from.0).abs().max((to.1 - from.1).abs()) <= LONGEST_STRIDE {
            canvas.line(centre(from), centre(to), color);
        }
        canvas.rect(dot(to), color);
    }
}
