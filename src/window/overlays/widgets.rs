//! Buttons and sliders. Each is drawn and answers the mouse in one call.

use macroquad::prelude as mq;

use crate::assets::font::LINE_HEIGHT;
use crate::physics::Rect;
use crate::tools::Request;
use crate::window::canvas::{ACCENT, Canvas, FAINT, INK, TRACK, interface_scale, text_width};
use crate::world::Color;

pub const MARGIN: i32 = 4;
pub const BACKDROP: Color = Color([0x17, 0x14, 0x2b, 0xff]);
pub const BUTTON: Color = Color([0x2c, 0x2b, 0x4a, 0xff]);
/// For the label of a button that can do nothing now.
pub const DISABLED: Color = Color([0x66, 0x6e, 0x90, 0xff]);
const BUTTON_HEIGHT: i32 = LINE_HEIGHT + 1;
pub const BUTTON_ROW: i32 = 13;
/// Of the tool that is beside the game.
pub const SIDE_WIDTH: i32 = 160;

/// In interface units.
pub struct Mouse {
    pub x: i32,
    pub y: i32,
    /// In the window's own pixels.
    pub pixel: (i32, i32),
    pub is_down: bool,
    /// Whoever acts on a click takes it.
    pub clicked: bool,
    pub right_is_down: bool,
    pub right_clicked: bool,
    /// The middle button is down, or the left with Space.
    pub is_panning: bool,
    pub has_shift: bool,
}

impl Mouse {
    pub fn read() -> Mouse {
        let (x, y) = mq::mouse_position();
        let pixel = ((x * mq::screen_dpi_scale()) as i32, (y * mq::screen_dpi_scale()) as i32);
        let (is_down, clicked) =
            (mq::is_mouse_button_down(mq::MouseButton::Left), mq::is_mouse_button_pressed(mq::MouseButton::Left));
        Mouse {
            x: pixel.0 / interface_scale(),
            y: pixel.1 / interface_scale(),
            pixel,
            is_down,
            clicked,
            right_is_down: mq::is_mouse_button_down(mq::MouseButton::Right),
            right_clicked: mq::is_mouse_button_pressed(mq::MouseButton::Right),
            is_panning: mq::is_mouse_button_down(mq::MouseButton::Middle)
                || is_down && mq::is_key_down(mq::KeyCode::Space),
            has_shift: mq::is_key_down(mq::KeyCode::LeftShift) || mq::is_key_down(mq::KeyCode::RightShift),
        }
    }

    pub fn is_over(&self, area: Rect) -> bool {
        area.overlaps(Rect::pixel(self.x, self.y))
    }

    /// From 0 at the left of `track` to 1 at its right.
    pub fn fraction_along(&self, track: Rect) -> f64 {
        let scale = interface_scale();
        (f64::from(self.pixel.0 - track.left * scale) / f64::from(((track.right - track.left) * scale).max(1)))
            .clamp(0.0, 1.0)
    }
}

/// One frame's canvas and mouse, and what the mouse has asked for.
pub struct Ui<'a> {
    pub canvas: &'a mut Canvas,
    pub mouse: Mouse,
    pub requests: Vec<Request>,
}

pub fn button_width(label: &str) -> i32 {
    text_width(label) + 5
}

impl Ui<'_> {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Takes the click, if it is there.
    pub fn clicked(&mut self, area: Rect) -> bool {
        self.mouse.is_over(area) && std::mem::take(&mut self.mouse.clicked)
    }

    /// 1 if the wheel turned toward the user over `area`, and -1 if away.
    pub fn wheel(&self, area: Rect) -> i32 {
        let turn = if self.mouse.is_over(area) { mq::mouse_wheel().1 } else { 0.0 };
        i32::from(turn < 0.0) - i32::from(turn > 0.0)
    }

    /// A dock's ground, with a line round it.
    pub fn backdrop(&mut self, area: Rect) {
        self.canvas.rect(area, BACKDROP);
        self.canvas.rect(area.row(area.top), BUTTON);
        self.canvas.rect(Rect { right: area.left, ..area }, BUTTON);
    }

    /// Moves `left` on to where the next button goes. True if it was clicked.
    pub fn button(&mut self, label: &str, left: &mut i32, top: i32, color: Color) -> bool {
        let area = Rect::sized(*left, top, button_width(label), BUTTON_HEIGHT);
        *left = area.right + 3;
        self.canvas.rect(area, if self.mouse.is_over(area) && color != DISABLED { TRACK } else { BUTTON });
        self.canvas.text(label, area.left + 3, top + 1, color);
        self.clicked(area)
    }

    /// Text that ends at `right`, and lights up under the mouse. True if it was clicked.
    pub fn link(&mut self, text: &str, right: i32, top: i32, color: Color) -> bool {
        let area = Rect::new(right - text_width(text), top - 1, right + 1, top + LINE_HEIGHT - 2);
        if self.mouse.is_over(area) {
            self.canvas.rect(area, TRACK);
        }
        self.canvas.text(text, right + 1 - text_width(text), top, color);
        self.clicked(area)
    }

    /// A track along the middle of `area`, with its handle `fraction` of the way. True if it was grabbed.
    pub fn slider(&mut self, area: Rect, fraction: f64, is_held: bool) -> bool {
        let middle = area.top + area.height() / 2;
        let track = Rect { top: middle - 1, bottom: middle, ..area };
        let x = track.left + (fraction * f64::from(track.right - track.left)).round() as i32;
        let reach = Rect { left: area.left - 2, right: area.right + 2, ..area };
        self.canvas.rect(track, TRACK);
        self.canvas.rect(Rect { right: x, ..track }, FAINT);
        let color = if is_held || self.mouse.is_over(reach) { ACCENT } else { INK };
        self.canvas.rect(Rect::new(x - 1, track.top - 2, x + 1, track.bottom + 2), color);
        self.clicked(reach)
    }
}

/// Which item of a long list is first in view.
#[derive(Default)]
pub struct Scroll {
    pub first: usize,
    is_held: bool,
}

impl Scroll {
    /// Follows the wheel over `area`, and the bar that it draws down the right. `last` is the furthest that `first` may go.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, last: usize, count: usize) {
        let bar = Rect { left: area.right - 2, ..area };
        self.is_held = ui.clicked(bar) || self.is_held && ui.mouse.is_down;
        if self.is_held {
            self.first = ((ui.mouse.y - bar.top).max(0) * (last as i32 + 1) / bar.height().max(1)) as usize;
        }
        self.first = self.first.saturating_add_signed(ui.wheel(area) as isize).min(last);
        if last > 0 {
            let y = |item: usize| bar.top + bar.height() * item as i32 / count as i32;
            let thumb = Rect::new(bar.left + 1, y(self.first), bar.right, y(self.first + count - last) - 1);
            ui.canvas.rect(thumb, FAINT);
        }
    }
}
