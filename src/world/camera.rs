//! What part of the level is in view. It moves only in ticks and by whole pixels, so that
//! nothing it follows can shake against anything else.

use super::handle::Handle;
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
}

impl Camera {
    pub(super) fn follow(&mut self, shape: Shape) {
        let (x, y) = (shape.x, shape.y - shape.h / 2);
        let (old_x, old_y) = self.centre.unwrap_or((x, y));
        self.centre = Some((old_x.clamp(x - SLACK.0, x + SLACK.0), old_y.clamp(y - SLACK.1, y + SLACK.1)));
    }

    /// A view of that size, within the level. A smaller level stands at its bottom centre.
    pub(super) fn view(&self, level: &Terrain, (width, height): (i32, i32)) -> Rect {
        let (x, y) = self.centre.unwrap_or_default();
        let (spare_x, spare_y) = (level.width() - width, level.height() - height);
        let left = if spare_x < 0 { spare_x / 2 } else { (x - width / 2).clamp(0, spare_x) };
        Rect::sized(left, (y - height / 2).max(0).min(spare_y), width, height)
    }
}
