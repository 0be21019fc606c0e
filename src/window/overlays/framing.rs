//! What part of the level a paused game shows, and how large.

use crate::physics::Rect;
use crate::sim::Moment;
use crate::tools::Preview;
use crate::window::scene::scale_to_fit;

/// Screen pixels for each of the level's.
const SMALLEST_SCALE: f64 = 0.5;
const LARGEST_SCALE: f64 = 16.0;
/// Kept in view round the trails, in the level's pixels.
const TRAIL_MARGIN: i32 = 16;

pub struct Framing {
    pub scale: f64,
    /// In the level's pixels.
    centre: (f64, f64),
    /// In screen pixels.
    room: (i32, i32),
    /// Once it has been panned or zoomed, it stops framing the trails.
    is_moved_by_hand: bool,
    tick: u64,
    /// The world's `shift` that `centre` allows for, so that rows or columns added to the level do not move the view.
    shift: (i32, i32),
}

impl Framing {
    /// As the game's own camera has it.
    pub fn new(shown: &Moment, room: (i32, i32)) -> Framing {
        let size = shown.content.settings.view_size;
        let view = shown.world.view(size);
        let centre = (f64::from(view.left + size.0 / 2), f64::from(view.top + size.1 / 2));
        let (tick, shift) = (shown.world.tick, shown.world.shift);
        Framing { scale: scale_to_fit(size, room), centre, room, is_moved_by_hand: false, tick, shift }
    }

    /// In the level's pixels.
    pub fn view(&self) -> Rect {
        let side = |room: i32| ((f64::from(room) / self.scale) as i32).max(1);
        let (width, height) = (side(self.room.0), side(self.room.1));
        Rect::sized(self.centre.0.round() as i32 - width / 2, self.centre.1.round() as i32 - height / 2, width, height)
    }

    /// Moves and zooms no more than it must to show the player and the trails, so that a slider's effect stands out.
    pub fn follow(&mut self, shown: &Moment, preview: &Preview, room: (i32, i32)) {
        let world = &shown.world;
        self.room = room;
        let is_scrubbed = std::mem::replace(&mut self.tick, world.tick) != world.tick;
        self.centre.0 += f64::from(world.shift.0 - self.shift.0);
        self.centre.1 += f64::from(world.shift.1 - self.shift.1);
        self.shift = world.shift;
        let size = shown.content.settings.view_size;
        let player = world.player().map(|slot| world.space.body(slot).rect());
        if self.is_moved_by_hand {
            // Scrubbing must still not lose the player.
            if is_scrubbed {
                self.bring_into_view(player.unwrap_or(world.view(size)).grown(TRAIL_MARGIN));
            }
            return;
        }
        let area = match player.into_iter().chain(preview.area()).reduce(Rect::union) {
            Some(area) => area.grown(TRAIL_MARGIN),
            None => world.view(size),
        };
        let usual = scale_to_fit(size, room);
        let scale_with =
            |spare: i32| scale_to_fit((area.width() + spare, area.height() + spare), room).clamp(usual.min(1.0), usual);
        let old_scale = self.scale;
        self.scale = self.scale.min(scale_with(0));
        // Zooming back in needs room to spare, or the view would flicker between two scales.
        if preview.is_area_known() {
            self.scale = self.scale.max(scale_with(TRAIL_MARGIN));
        }
        if self.scale != old_scale {
            self.centre = (f64::from(area.left + area.width() / 2), f64::from(area.top + area.height() / 2));
        }
        self.bring_into_view(area);
        self.keep_within(world.terrain().width(), world.terrain().height());
        if let Some(player) = player {
            self.bring_into_view(player);
        }
    }

    fn bring_into_view(&mut self, area: Rect) {
        let view = self.view();
        self.centre.0 += f64::from((area.right - view.right).max(0).min(area.left - view.left));
        self.centre.1 += f64::from((area.bottom - view.bottom).max(0).min(area.top - view.top));
    }

    /// Shows nothing beside or below the level that it need not.
    fn keep_within(&mut self, width: i32, height: i32) {
        let view = self.view();
        let spare = width - view.width();
        let left = if spare < 0 { spare / 2 } else { view.left.clamp(0, spare) };
        self.centre.0 += f64::from(left - view.left);
        self.centre.1 += f64::from((height - 1 - view.bottom).min(0));
    }

    pub fn look_at(&mut self, (x, y): (i32, i32)) {
        self.centre = (f64::from(x), f64::from(y));
        self.hold_still();
    }

    /// Stops it framing the trails.
    pub fn hold_still(&mut self) {
        self.is_moved_by_hand = true;
    }

    /// Drags the level by that many screen pixels.
    pub fn pan(&mut self, (dx, dy): (i32, i32)) {
        self.centre.0 -= f64::from(dx) / self.scale;
        self.centre.1 -= f64::from(dy) / self.scale;
        self.hold_still();
    }

    /// One step in or out. What is `offset` screen pixels from the centre stays where it is.
    pub fn zoom(&mut self, inward: bool, offset: (i32, i32)) {
        let scale = if inward { self.scale.floor() + 1.0 } else { self.scale.ceil() - 1.0 };
        self.pan((-offset.0, -offset.1));
        self.scale = scale.clamp(SMALLEST_SCALE.min(self.scale), LARGEST_SCALE.max(self.scale));
        self.pan(offset);
    }
}
