//! The mouse over the game: a click picks an entity, a drag moves the player or the view, and the wheel zooms.

use macroquad::time::get_time;

use super::framing::Framing;
use super::widgets::Ui;
use crate::physics::{Rect, Slot};
use crate::tools::Request;
use crate::window::scene::Viewport;
use crate::world::World;

/// In the window's pixels: how near a box a click must be, and how far the mouse moves before it is a drag.
pub const REACH: f64 = 8.0;
pub const DRAG_THRESHOLD: i32 = 4;
/// Between steps of the zoom. A Mac's trackpad turns the wheel on every frame.
const ZOOM_SECONDS: f64 = if cfg!(target_os = "macos") { 0.15 } else { 0.0 };

#[derive(Default)]
pub struct Pointer {
    /// While the mouse's button is down.
    grab: Option<Grab>,
    next_zoom: f64,
}

struct Grab {
    /// Where the mouse was last, in the window's pixels.
    last: (i32, i32),
    is_dragged: bool,
    /// From the mouse to the player's foot, in the level's pixels, if it took hold of the player. Any other drag pans.
    to_foot: Option<(i32, i32)>,
}

impl Grab {
    fn new(world: &World, viewport: &Viewport, pixel: (i32, i32)) -> Grab {
        let (x, y) = viewport.to_level(pixel);
        let entity = entity_at(world, viewport, pixel);
        // The player can be picked up even from in front of something smaller.
        let player =
            world.player().filter(|&it| entity == Some(it) || world.space.body(it).rect().overlaps(Rect::pixel(x, y)));
        let foot = player.map(|player| world.space.body(player).shape);
        Grab { last: pixel, is_dragged: false, to_foot: foot.map(|foot| (foot.x - x, foot.y - y)) }
    }
}

impl Pointer {
    /// `area` is the stage, in the window's own pixels. There is a `framing` while the game is paused.
    pub fn follow(
        &mut self,
        ui: &mut Ui,
        world: &World,
        viewport: &Viewport,
        area: Rect,
        framing: Option<&mut Framing>,
    ) {
        let (x, y) = ui.mouse.pixel;
        let is_over = area.overlaps(Rect::pixel(x, y));
        if is_over && ui.mouse.is_panning && self.grab.is_none() {
            self.grab = Some(Grab { last: (x, y), is_dragged: true, to_foot: None });
        } else if is_over && std::mem::take(&mut ui.mouse.clicked) {
            self.grab = Some(Grab::new(world, viewport, (x, y)));
        }
        if let Some(framing) = framing {
            let turn = ui.wheel(Rect::pixel(ui.mouse.x, ui.mouse.y));
            if is_over && turn != 0 && get_time() >= self.next_zoom {
                self.next_zoom = get_time() + ZOOM_SECONDS;
                framing.zoom(turn < 0, (x - area.left - area.width() / 2, y - area.top - area.height() / 2));
            }
            let Some(grab) = &mut self.grab else { return };
            let (dx, dy) = (x - grab.last.0, y - grab.last.1);
            grab.is_dragged |= dx.abs().max(dy.abs()) >= DRAG_THRESHOLD;
            if grab.is_dragged && (dx, dy) != (0, 0) {
                grab.last = (x, y);
                if let Some(to_foot) = grab.to_foot {
                    let (x, y) = viewport.to_level((x.clamp(area.left, area.right), y.clamp(area.top, area.bottom)));
                    ui.ask(Request::DragPlayer((x + to_foot.0, y + to_foot.1)));
                    // The level must not slide away under the mouse to frame the new trail.
                    framing.hold_still();
                } else {
                    framing.pan((dx, dy));
                }
            }
            // While the game runs, a click cannot wait for its release: the entity would have walked off.
            if ui.mouse.is_down || ui.mouse.is_panning {
                return;
            }
        }
        if self.grab.take().is_some_and(|grab| !grab.is_dragged) {
            ui.ask(Request::Select(entity_at(world, viewport, (x, y))));
        }
    }
}

/// The nearest, and of those the smallest, so that a coin in front of a platform can be picked.
pub fn entity_at(world: &World, viewport: &Viewport, pixel: (i32, i32)) -> Option<Slot> {
    let (x, y) = viewport.to_level(pixel);
    let (point, area_of) = (Rect::pixel(x, y), |slot| world.space.body(slot).rect());
    let reach = point.grown((REACH / viewport.scale).ceil() as i32);
    world.order().iter().copied().filter(|&slot| area_of(slot).overlaps(reach)).min_by_key(|&slot| {
        let area = area_of(slot);
        (-area.depth_in(point).min(1), i64::from(area.width()) * i64::from(area.height()))
    })
}
