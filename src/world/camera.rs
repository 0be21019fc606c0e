//! What part of the level is in view. It moves only in ticks and by whole pixels, so that
//! nothing it follows can shake against anything else.

use super::{Handle, World};
use crate::physics::Rect;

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
    centre: Option<(i32, i32)>,
}

impl World {
    pub fn update_camera(&mut self) {
        let followed = match self.camera.focus {
            Focus::Player => self.player(),
            Focus::Entity(handle) => self.living(handle).or_else(|| self.player()),
            Focus::Point(x, y) => return self.camera.centre = Some((x, y)),
        };
        if let Some(slot) = followed {
            let shape = self.space.body(slot).shape;
            let (x, y) = (shape.x, shape.y - shape.h / 2);
            let (old_x, old_y) = self.camera.centre.unwrap_or((x, y));
            self.camera.centre = Some((old_x.clamp(x - SLACK.0, x + SLACK.0), old_y.clamp(y - SLACK.1, y + SLACK.1)));
        }
    }

    /// A view of that size, within the level. A smaller level stands at its bottom centre.
    pub fn view(&self, (width, height): (i32, i32)) -> Rect {
        let (x, y) = self.camera.centre.unwrap_or_default();
        let (spare_x, spare_y) = (self.level.terrain.width() - width, self.level.terrain.height() - height);
        let left = if spare_x < 0 { spare_x / 2 } else { (x - width / 2).clamp(0, spare_x) };
        Rect::sized(left, (y - height / 2).max(0).min(spare_y), width, height)
    }
}
