//! What part of the level is in view. It moves only in ticks and by whole pixels, so that
//! nothing it follows can shake against anything else.

use super::globals::Random;
use super::value::Handle;
use crate::physics::{Rect, Shape, Terrain};

/// How far the followed entity may stray from the centre before the camera moves, in pixels.
const SLACK: (i32, i32) = (12, 28);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Player,
    Entity(Handle),
    Point(i32, i32),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    pub focus: Focus,
    /// `None` until it has had something to look at.
    pub centre: Option<(i32, i32)>,
    /// What to keep the view within, besides the level.
    pub room: Option<Rect>,
    pub shake: Shake,
}

/// It dies away evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shake {
    /// How far it reaches now.
    pub pixels: f64,
    pub ticks_left: u32,
}

impl Shake {
    pub fn age(&mut self) {
        let left = self.ticks_left.saturating_sub(1);
        self.pixels *= f64::from(left) / f64::from(self.ticks_left.max(1));
        self.ticks_left = left;
    }

    /// To and fro across, and at random up and down, by numbers that are not the game's own.
    pub(super) fn offset(self, tick: u64) -> (i32, i32) {
        let reach = if self.ticks_left == 0 { 0.0 } else { self.pixels.ceil() };
        let across = if tick.is_multiple_of(2) { reach } else { -reach };
        (across as i32, (reach * (Random::new(tick).decimal() * 2.0 - 1.0)).round() as i32)
    }
}

impl Camera {
    /// For when the whole level has moved.
    pub(super) fn shift(&mut self, dx: i32, dy: i32) {
        self.centre = self.centre.map(|(x, y)| (x + dx, y + dy));
        self.room = self.room.map(|room| Rect::sized(room.left + dx, room.top + dy, room.width(), room.height()));
        if let Focus::Point(x, y) = self.focus {
            self.focus = Focus::Point(x + dx, y + dy);
        }
    }

    pub(super) fn follow(&mut self, shape: Shape) {
        let (x, y) = (shape.x, shape.y - shape.h / 2);
        let (old_x, old_y) = self.centre.unwrap_or((x, y));
        self.centre = Some((old_x.clamp(x - SLACK.0, x + SLACK.0), old_y.clamp(y - SLACK.1, y + SLACK.1)));
    }

    /// A view of that size, within the level. A smaller level stands at its bottom centre.
    pub(super) fn view(&self, level: &Terrain, (width, height): (i32, i32)) -> Rect {
        let (mut x, mut y) = self.centre.unwrap_or_default();
        if let Some(room) = self.room {
            let within = |centre: i32, start: i32, spare: i32, side: i32| {
                if spare < 0 {
                    start + spare / 2 + side / 2
                } else {
                    centre.clamp(start + side / 2, start + spare + side / 2)
                }
            };
            x = within(x, room.left, room.width() - width, width);
            y = within(y, room.top, room.height() - height, height);
        }
        let (spare_x, spare_y) = (level.width() - width, level.height() - height);
        let left = if spare_x < 0 { spare_x / 2 } else { (x - width / 2).clamp(0, spare_x) };
        Rect::sized(left, (y - height / 2).max(0).min(spare_y), width, height)
    }
}
