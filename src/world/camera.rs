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

    /// A view of that size, within the level. A level smaller than the view is centred in it.
    pub fn view(&self, (width, height): (i32, i32)) -> Rect {
        let start = |centre: i32, view: i32, level: i32| {
            if level < view { (level - view) / 2 } else { (centre - view / 2).clamp(0, level - view) }
        };
        let (x, y) = self.camera.centre.unwrap_or_default();
        let terrain = &self.level.terrain;
        Rect::sized(start(x, width, terrain.width()), start(y, height, terrain.height()), width, height)
    }
}
