//! Shares out the window, so that no tool covers the game or another tool.

use super::widgets::{BUTTON_ROW, SIDE_WIDTH};
use crate::assets::font::LINE_HEIGHT;
use crate::physics::Rect;
use crate::window::canvas::{USUAL_INTERFACE_SCALE, interface, interface_scale, window_size};
use crate::window::scene::scale_to_fit;

/// In interface units.
const NOTICES_HEIGHT: i32 = 2 * LINE_HEIGHT + 1;
const BAR_HEIGHT: i32 = NOTICES_HEIGHT + 2 * BUTTON_ROW;
const SHORTEST_TRAY: i32 = 6 * LINE_HEIGHT;
const NARROWEST_BAR: i32 = 480;

/// In interface units, but for the stage.
pub struct Layout {
    /// Where the game goes, in the window's own pixels.
    pub stage: Rect,
    pub over_the_game: Rect,
    /// The first open tool is beside the game, and the second under it.
    pub docks: Vec<Rect>,
    pub notices: Rect,
    pub timeline: Rect,
    pub buttons: Rect,
}

impl Layout {
    pub fn new(view_size: (i32, i32), open_tools: usize) -> Layout {
        let unit = interface_scale();
        // A window's size need not be a whole number of units, so the last row and column reach its edge.
        let whole = interface();
        let screen = Rect { right: (window_size().0 - 1) / unit, ..whole };
        let buttons = Rect { top: whole.bottom + 1 - BUTTON_ROW, bottom: (window_size().1 - 1) / unit, ..screen };
        let timeline = Rect::sized(0, buttons.top - BUTTON_ROW, screen.width(), BUTTON_ROW);
        let notices = Rect::sized(0, timeline.top - NOTICES_HEIGHT, screen.width(), NOTICES_HEIGHT);

        let mut free = Rect { bottom: notices.top - 1, ..whole };
        let mut docks = Vec::new();
        if open_tools > 0 {
            docks.push(Rect::new(free.right + 1 - SIDE_WIDTH, 0, screen.right, free.bottom));
            free.right -= SIDE_WIDTH;
        }
        if open_tools > 1 {
            let room = (free.width() * unit, (free.height() - SHORTEST_TRAY) * unit);
            let game_height = f64::from(view_size.1) * scale_to_fit(view_size, room);
            let top = (game_height / f64::from(unit)).ceil() as i32;
            docks.push(Rect::new(0, top, free.width() - 1, free.bottom));
            free.bottom = top - 1;
        }
        let stage = Rect::sized(0, 0, (free.width() * unit).max(1), (free.height() * unit).max(1));
        Layout {
            stage,
            over_the_game: Rect::sized(0, 0, stage.width() / unit, stage.height() / unit),
            docks,
            notices,
            timeline,
            buttons,
        }
    }
}

/// The size of a window that has the bar under a game's picture of that size.
pub fn window_for((width, height): (i32, i32)) -> (i32, i32) {
    let unit = (width / NARROWEST_BAR).clamp(1, USUAL_INTERFACE_SCALE);
    // The stage is a whole number of units.
    let (width, height) = (width + width % unit, height + height % unit);
    (width.max(NARROWEST_BAR + SIDE_WIDTH), height + BAR_HEIGHT * unit)
}
