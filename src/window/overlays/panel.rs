//! F3: a slider for each number in the tuning file, and the jump that they give.

use macroquad::input::mouse_wheel;

use crate::physics::Rect;
use crate::tools::{self, Jump, Session, Slider, Tunable};
use crate::window::canvas::{
    ACCENT, CARD_MARGIN, Canvas, FAINT, INK, LINE_HEIGHT, Mouse, PAPER, TRACK, card_size, interface, text_width, wrap,
};

const WIDTH: i32 = 186;
const MARGIN: i32 = 4;
const HEADER_HEIGHT: i32 = 3 * LINE_HEIGHT + MARGIN;
/// A name and a value, a label, and a slider.
const ROW_HEIGHT: i32 = 2 * LINE_HEIGHT + 3;

#[derive(Default)]
pub struct Panel {
    is_open: bool,
    first_row: usize,
    drag: Option<Drag>,
}

struct Drag {
    name: String,
    /// As it was when grabbed, so that a save meanwhile does not move the scale.
    slider: Slider,
    track: Rect,
}

fn area(session: &Session) -> Rect {
    let screen = interface();
    // Clear of the timeline.
    let bottom = screen.bottom - if session.is_paused() { super::scrubber::BAR_HEIGHT } else { 0 };
    Rect { left: screen.right + 1 - WIDTH, bottom, ..screen }
}

fn track_in(row: Rect) -> Rect {
    Rect::new(row.left + MARGIN, row.bottom - 3, row.right - MARGIN, row.bottom - 2)
}

fn tunables(session: &Session) -> Vec<Tunable> {
    session.game.as_ref().map_or_else(Vec::new, |game| tools::tunables(&game.content))
}

fn rows_that_fit(session: &Session) -> usize {
    ((area(session).height() - HEADER_HEIGHT) / ROW_HEIGHT).max(1) as usize
}

impl Panel {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    /// What it covers of the right of the interface.
    pub fn width(&self) -> i32 {
        if self.is_open { WIDTH } else { 0 }
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    fn rows(&self, session: &Session) -> impl Iterator<Item = (Rect, Tunable)> + use<> {
        let area = area(session);
        let rows =
            (0..).map(move |index| Rect::sized(area.left, HEADER_HEIGHT + index * ROW_HEIGHT, WIDTH, ROW_HEIGHT));
        rows.zip(tunables(session).into_iter().skip(self.first_row).take(rows_that_fit(session)))
    }

    pub fn use_mouse(&mut self, session: &mut Session, mouse: &mut Mouse) {
        if self.is_open && mouse.is_over(area(session)) {
            let wheel = mouse_wheel().1;
            self.first_row = self.first_row.saturating_add_signed(isize::from(wheel < 0.0) - isize::from(wheel > 0.0));
            if std::mem::take(&mut mouse.clicked) {
                // Only the lower half of a row, so that a click on a name changes nothing.
                let grabbed =
                    self.rows(session).find(|(row, _)| mouse.is_over(Rect { top: row.top + LINE_HEIGHT, ..*row }));
                self.drag = grabbed.and_then(|(row, tunable)| {
                    Some(Drag { name: tunable.name.clone(), slider: tunable.slider?, track: track_in(row) })
                });
            }
        }
        self.first_row = self.first_row.min(tunables(session).len().saturating_sub(rows_that_fit(session)));
        if let Some(Drag { name, slider, track }) = &self.drag {
            session.try_constant(name, &slider.literal_at(mouse.fraction_along(*track)));
        }
        if let Some(drag) = self.drag.take_if(|_| !mouse.is_down) {
            session.save_constant(&drag.name);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, session: &Session, mouse: &Mouse) {
        if !self.is_open {
            return;
        }
        let area = area(session);
        canvas.rect(area, PAPER);
        for (index, line) in (0..).zip(header(session).iter().take(3)) {
            canvas.text(line, area.left + MARGIN, 2 + index * LINE_HEIGHT, if index == 0 { FAINT } else { ACCENT });
        }
        let mut full_label = None;
        for (row, tunable) in self.rows(session) {
            let is_active = self.drag.as_ref().map_or(mouse.is_over(row), |drag| drag.name == tunable.name);
            let label = wrap(&tunable.label, WIDTH);
            draw_row(canvas, row, &tunable, label.first().map_or("", String::as_str), is_active);
            full_label = full_label.or((is_active && label.len() > 1).then_some((row, label)));
        }
        let (count, shown) = (tunables(session).len() as i32, rows_that_fit(session) as i32);
        if count > shown {
            let height = area.height() - HEADER_HEIGHT;
            canvas.rect(
                Rect::sized(
                    area.right - 1,
                    HEADER_HEIGHT + height * self.first_row as i32 / count,
                    2,
                    height * shown / count,
                ),
                FAINT,
            );
        }
        if let Some((row, label)) = full_label {
            let lines: Vec<_> = label.into_iter().map(|line| (line, INK)).collect();
            canvas.card(&lines, area.left - card_size(&lines).0 - CARD_MARGIN, row.top, PAPER);
        }
    }
}

fn header(session: &Session) -> Vec<String> {
    let line = |name, jump: Jump| format!("{name:<6} {:>4} px {:>5} {:>5} px", jump.height, jump.ticks, jump.distance);
    match &session.jump {
        _ if tunables(session).is_empty() => {
            wrap("Constants in scripts/tuning.rhai get a slider here.", WIDTH - 2 * MARGIN)
        }
        Some(Ok(figures)) => {
            vec!["jump    height ticks distance".to_owned(), line("held", figures.held), line("tapped", figures.tapped)]
        }
        Some(Err(error)) => wrap(&format!("No jump figures: {}", error.message()), WIDTH - 2 * MARGIN),
        None => Vec::new(),
    }
}

fn draw_row(canvas: &mut Canvas, row: Rect, tunable: &Tunable, label: &str, is_active: bool) {
    const LONGEST_VALUE: usize = 10;
    let color = match tunable.slider {
        None => FAINT,
        Some(_) if is_active => ACCENT,
        Some(_) => INK,
    };
    let value = format!("{:.LONGEST_VALUE$}", tunable.value.to_string());
    canvas.text(&tunable.name, row.left + MARGIN, row.top, color);
    canvas.text(&value, row.right + 1 - MARGIN - text_width(&value), row.top, color);
    canvas.text(label, row.left + MARGIN, row.top + LINE_HEIGHT - 1, FAINT);
    if let Some(Slider { value, low, high, .. }) = tunable.slider {
        let track = track_in(row);
        let x = track.left
            + (((value - low) / (high - low)).clamp(0.0, 1.0) * f64::from(track.right - track.left)).round() as i32;
        canvas.rect(track, TRACK);
        canvas.rect(Rect { right: x, ..track }, color);
        canvas.rect(Rect::new(x - 1, track.top - 1, x + 1, track.bottom + 1), color);
    }
}
