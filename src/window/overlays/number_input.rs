//! A number on the panel that can be dragged, nudged or typed.

use macroquad::input::KeyCode;

use super::widgets::{BACKDROP, Ui, button_width};
use crate::assets::font::LINE_HEIGHT;
use crate::physics::Rect;
use crate::tools::{ConstantId, JumpFigure};
use crate::window::canvas::{ACCENT, INK, text_width};
use crate::window::keyboard::KeyEvent;
use crate::world::Color;

/// In the window's pixels. Until the mouse has moved this far, a click may only be meant to focus the window.
const DRAG_THRESHOLD: i32 = 3;
const LONGEST_TYPED: usize = 12;

/// Which of the panel's numbers.
#[derive(Clone, PartialEq)]
pub enum NumberId {
    Constant(ConstantId),
    /// In pixels or ticks.
    Figure(JumpFigure),
    /// In tiles or seconds.
    LargeFigure(JumpFigure),
}

pub enum Gesture {
    Nudge {
        upward: bool,
    },
    /// To that fraction of the slider.
    Drag(f64),
}

/// The number that the mouse or the keyboard is busy with.
#[derive(Default)]
pub struct NumberInput {
    drag: Option<Drag>,
    typing: Option<(NumberId, String)>,
    /// What Enter has confirmed, until it is taken.
    pub entered: Option<(NumberId, String)>,
}

struct Drag {
    number: NumberId,
    grabbed_at: i32,
    has_moved: bool,
}

impl NumberInput {
    /// While a number is being typed, it takes every press.
    pub fn takes_key(&mut self, event: &KeyEvent) -> bool {
        let Some((_, text)) = &mut self.typing else { return false };
        match *event {
            KeyEvent::Typed(next @ ('0'..='9' | '.' | ',' | '-')) if text.len() < LONGEST_TYPED => text.push(next),
            KeyEvent::Down(stroke) => match stroke.key {
                KeyCode::Backspace => _ = text.pop(),
                KeyCode::Enter | KeyCode::KpEnter => self.confirm(),
                KeyCode::Escape => self.typing = None,
                _ => {}
            },
            _ => return false,
        }
        true
    }

    pub fn confirm(&mut self) {
        self.entered = self.typing.take().filter(|(_, text)| !text.is_empty());
    }

    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn let_go(&mut self) {
        self.drag = None;
    }

    /// A value that ends at `right`. A click starts typing another.
    pub fn value(&mut self, ui: &mut Ui, number: NumberId, shown: &str, (right, top): (i32, i32), color: Color) {
        if let Some((_, text)) = self.typing.as_ref().filter(|(typed, _)| *typed == number) {
            let text = format!("{text}_");
            let width = text_width(&text).max(text_width(shown));
            ui.canvas.rect(Rect::new(right - width, top - 1, right + 1, top + LINE_HEIGHT - 2), ACCENT);
            ui.canvas.text(&text, right + 1 - text_width(&text), top, BACKDROP);
        } else if ui.link(shown, right, top, color) {
            self.typing = Some((number, String::new()));
        }
    }

    /// A slider between a `-` and a `+`.
    pub fn slider(&mut self, ui: &mut Ui, number: NumberId, area: Rect, fraction: f64) -> Option<Gesture> {
        let (mut left, mut right) = (area.left, area.right + 1 - button_width("+"));
        let track = Rect { left: left + button_width("-") + 3, right: right - 4, ..area };
        let lowered = ui.button("-", &mut left, area.top, INK);
        let raised = ui.button("+", &mut right, area.top, INK);
        let is_held = self.drag.as_ref().is_some_and(|drag| drag.number == number);
        if ui.slider(track, fraction, is_held) {
            self.drag = Some(Drag { number, grabbed_at: ui.mouse.pixel.0, has_moved: false });
        } else if let Some(drag) = self.drag.as_mut().filter(|_| is_held) {
            drag.has_moved |= (ui.mouse.pixel.0 - drag.grabbed_at).abs() >= DRAG_THRESHOLD;
            return drag.has_moved.then(|| Gesture::Drag(ui.mouse.fraction_along(track)));
        }
        (lowered || raised).then_some(Gesture::Nudge { upward: raised })
    }
}
