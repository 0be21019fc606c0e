//! The bar under the game: the latest notices, the timeline, the speed and the list of levels.

use std::time::{Duration, Instant};

use macroquad::input::KeyCode;

use super::widgets::{BUTTON_ROW, MARGIN, Scroll, Ui, button_width};
use crate::assets::font::LINE_HEIGHT;
use crate::physics::Rect;
use crate::sim::{Pacer, TICKS_PER_SECOND};
use crate::tools::{Event, Request, Session};
use crate::window::canvas::{ACCENT, ALARM, FAINT, INK, TextLine, columns_in, text_width, wrap};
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
    pub fn start(&mut self, direction: i64, key: Option<KeyCode>) -> Request {
        self.held = Some(Held { key, direction, time: Duration::ZERO });
        Request::Step(direction)
    }

    pub fn release(&mut self, key: Option<KeyCode>) {
        self.held.take_if(|held| held.key == key);
    }

    pub fn stop(&mut self) {
        self.held = None;
    }

    pub fn scrub_while_held(&mut self, frame: Duration) -> Option<Request> {
        let held = self.held.as_mut()?;
        // One slow frame is not a held key.
        held.time += frame.min(REPEAT_AFTER / 4);
        let ticks = self.pacer.ticks_for(frame, if held.time > HURRY_AFTER { HURRIED_SPEED } else { 1.0 });
        (held.time > REPEAT_AFTER && ticks > 0).then(|| Request::Step(held.direction * i64::from(ticks)))
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, area: Rect) {
        let (mut left, top) = (area.left + MARGIN, area.top + 1);
        let (label, color) = if session.is_paused() { ("P play ", ACCENT) } else { ("P pause", INK) };
        if ui.button(label, &mut left, top, color) {
            ui.ask(Request::Pause(!session.is_paused()));
        }
        for (label, direction) in [("←", -1), ("→", 1)] {
            if ui.button(label, &mut left, top, INK) {
                ui.ask(self.start(direction, None));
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
            ui.ask(Request::Seek(oldest + ((newest - oldest) as f64 * ui.mouse.fraction_along(track)).round() as u64));
        }
    }
}

/// At the right of `area`. Gives where it starts.
fn show_speed(ui: &mut Ui, session: &Session, area: Rect) -> i32 {
    let (factor, top) = (session.speed, area.top + 1);
    let start = area.right - MARGIN - 2 * button_width("+") - text_width("×0.25") - 3;
    let mut left = start;
    if ui.button("-", &mut left, top, INK) {
        ui.ask(Request::Speed(-1));
    }
    ui.canvas.text(&format!("{:^5}", format!("×{factor}")), left, top + 1, if factor == 1.0 { FAINT } else { ACCENT });
    left += text_width("×0.25") + 2;
    if ui.button("+", &mut left, top, INK) {
        ui.ask(Request::Speed(1));
    }
    start
}

/// The game's levels in columns, along the bottom of `room`. Gives the one that was clicked.
pub fn show_levels(
    ui: &mut Ui,
    session: &Session,
    room: Rect,
    scroll: &mut Scroll,
    color_of: impl Fn(&str) -> Option<Color>,
) -> Option<String> {
    let (levels, current) = (&session.game.as_ref()?.content.program.levels, &session.shown()?.world.level_name);
    let mut names: Vec<&str> = levels.names().collect();
    // So that `room2` comes before `room10`.
    names.sort_by_key(|&name| (name.trim_end_matches(char::is_numeric), name.len()));
    let width = names.iter().map(|name| button_width(name) + 2).max()?.min(room.width() - 2 * MARGIN).max(1);
    let columns = ((room.width() - 2 * MARGIN) / width).max(1) as usize;
    let rows = names.len().div_ceil(columns);
    let rows_in_view = rows.min(((room.height() - MARGIN) / BUTTON_ROW).max(1) as usize);
    let area = Rect { top: (room.bottom - MARGIN - rows as i32 * BUTTON_ROW).max(room.top), ..room };
    ui.backdrop(area);
    scroll.show(ui, area, rows - rows_in_view, rows);

    let mut chosen = None;
    for (row, names) in (0..).zip(names.chunks(columns).skip(scroll.first).take(rows_in_view)) {
        let mut left = area.left + MARGIN;
        for &name in names {
            let color = match levels.get(name) {
                Err(_) => ALARM,
                Ok(_) if name == &**current => ACCENT,
                Ok(_) => color_of(name).unwrap_or(INK),
            };
            let label = format!("{name:0$.0$}", columns_in(width - button_width("") - 2));
            if ui.button(&label, &mut left, area.top + MARGIN + row * BUTTON_ROW, color) {
                chosen = Some(name.to_owned());
            }
        }
    }
    chosen
}

pub const NOTICE_TIME: Duration = Duration::from_secs(8);
const MOST_NOTICES: usize = 2;

#[derive(Default)]
pub struct Notices(Vec<Notice>);

struct Notice {
    line: TextLine,
    since: Instant,
    /// It only says that a file was saved, which the notices after it imply.
    is_routine: bool,
}

impl Notices {
    pub fn add(&mut self, event: &Event) {
        let line = match event {
            Event::Report(text) | Event::Saved(text) => (text.clone(), INK),
            Event::Mistake(warning) if !warning.is_error() => (format!("warning: {}", warning.one_line()), ACCENT),
            _ => return,
        };
        let is_routine = matches!(event, Event::Saved(_));
        if is_routine {
            self.0.clear();
        }
        self.0.push(Notice { line, since: Instant::now(), is_routine });
        self.0.drain(..self.0.len().saturating_sub(MOST_NOTICES));
    }

    /// Shows any `status`, and with nothing to tell, `hint`. What does not fit in `area` grows upward. Gives the area that it took.
    pub fn draw(&mut self, ui: &mut Ui, area: Rect, status: Option<TextLine>, hint: &str) -> Rect {
        self.0.retain(|notice| notice.since.elapsed() < NOTICE_TIME);
        let width = area.width() - MARGIN;
        let lines_of = |notices: &[Notice]| -> Vec<TextLine> {
            let texts = notices.iter().map(|notice| &notice.line).chain(&status);
            texts.flat_map(|(text, color)| wrap(text, width, *color)).collect()
        };
        let height_of = |lines: &[TextLine]| lines.len() as i32 * LINE_HEIGHT;
        let lines = match &self.0[..] {
            [] if status.is_none() => wrap(hint, width, FAINT),
            [first, _] if first.is_routine && height_of(&lines_of(&self.0)) > area.height() => lines_of(&self.0[1..]),
            all => lines_of(all),
        };
        let area = Rect { top: area.top.min(area.bottom - height_of(&lines)), ..area };
        ui.backdrop(area);
        ui.canvas.lines(&lines, area.left + MARGIN, area.top + 2);
        area
    }
}
