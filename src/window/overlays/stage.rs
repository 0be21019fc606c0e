//! The game's picture, with hitboxes and trails over it. Paused, it can be panned and zoomed.

use super::inspector::draw_hitboxes;
use super::trails::{draw_preview, draw_way};
use super::widgets::{MARGIN, Ui, button_width};
use crate::physics::{Rect, Slot};
use crate::tools::search::Survey;
use crate::tools::{Event, Framing, Session, scale_to_fit};
use crate::window::canvas::{ACCENT, Canvas, INK};
use crate::window::scene::{Scene, Shot};
use crate::window::viewport::{Enlarger, Viewport};
use crate::world::World;

/// In the window's pixels: how near a box a click must be, and how far the mouse moves before it is a drag.
const REACH: f64 = 8.0;
const DRAG_THRESHOLD: i32 = 4;

pub struct Stage {
    pub scene: Scene,
    enlarger: Enlarger,
    /// While paused.
    framing: Option<Framing>,
    /// Where the mouse was last, while its button is down, and whether it has been dragged.
    grab: Option<((i32, i32), bool)>,
}

impl Stage {
    pub fn new() -> Stage {
        Stage { scene: Scene::new(), enlarger: Enlarger::new(), framing: None, grab: None }
    }

    /// `area` is in the window's own pixels.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        session: &mut Session,
        survey: Option<&Survey>,
        area: Rect,
    ) -> Option<Viewport> {
        let host = session.game.as_ref()?.host.clone();
        let room = (area.width(), area.height());
        let shown = session.shown()?;
        let size = shown.content.settings.view_size;
        let usual_scale = scale_to_fit(size, room);
        let viewport = if let Some(preview) = session.preview() {
            let framing = self.framing.get_or_insert_with(|| Framing::new(shown, room));
            framing.follow(shown, preview, room);
            Viewport::new(framing.view(), framing.scale, area)
        } else {
            self.framing = None;
            Viewport::new(shown.world.view(size), usual_scale, area)
        };
        let is_inspecting = session.driver.profile.is_some();
        let shot =
            Shot { view: viewport.view, shows_hud: viewport.scale == usual_scale, outlines_terrain: is_inspecting };
        let picture = self.scene.draw(canvas, &host, session.shown_mut()?, shot);
        self.enlarger.show(canvas, picture, &viewport);
        session.events.extend(self.scene.prints.drain(..).map(Event::Print));
        session.events.extend(self.scene.mistakes.drain(..).map(Event::Mistake));

        if let Some(survey) = survey {
            draw_way(canvas, survey, &viewport);
        }
        if is_inspecting {
            draw_hitboxes(canvas, &mut session.shown_mut()?.world, &viewport);
        }
        if let Some(preview) = session.preview() {
            draw_preview(canvas, preview, &viewport);
        }
        Some(viewport)
    }

    pub fn mark_selection(canvas: &mut Canvas, session: &Session, viewport: &Viewport) {
        if let (Some(shown), Some(slot)) = (session.shown(), session.selected()) {
            canvas.outline(viewport.to_window(shown.world.space.body(slot).rect()).grown(1), ACCENT);
        }
    }

    /// A click picks the entity under it, or on nothing, the player again. True if there was such a click.
    pub fn use_mouse(&mut self, ui: &mut Ui, session: &mut Session, viewport: &Viewport, area: Rect) -> bool {
        let (x, y) = ui.mouse.pixel;
        let is_over = area.overlaps(Rect::pixel(x, y));
        if let Some(framing) = self.framing.as_mut().filter(|_| is_over) {
            let turn = ui.wheel(Rect::pixel(ui.mouse.x, ui.mouse.y));
            if turn != 0 {
                framing.zoom(turn < 0, (x - area.left - area.width() / 2, y - area.top - area.height() / 2));
            }
        }
        if is_over && std::mem::take(&mut ui.mouse.clicked) {
            self.grab = Some(((x, y), false));
        }
        let Some((last, is_dragged)) = &mut self.grab else { return false };
        if let Some(framing) = &mut self.framing {
            *is_dragged |= (x - last.0).abs().max((y - last.1).abs()) >= DRAG_THRESHOLD;
            if *is_dragged {
                framing.pan((x - last.0, y - last.1));
                *last = (x, y);
            }
            // While the game runs, a click cannot wait for its release: the entity would have walked off.
            if ui.mouse.is_down {
                return false;
            }
        }
        let is_click = !*is_dragged;
        self.grab = None;
        if is_click {
            let picked = session.shown_mut().and_then(|shown| entity_at(&mut shown.world, viewport, (x, y)));
            session.select(picked);
        }
        is_click
    }

    /// At the right of the bar, while paused.
    pub fn show_buttons(&mut self, ui: &mut Ui, area: Rect) {
        const LABELS: [&str; 3] = ["zoom -", "+", "fit"];
        let Some(framing) = &mut self.framing else { return };
        let mut left = area.right + 3 - MARGIN - LABELS.map(|label| button_width(label) + 2).iter().sum::<i32>();
        let [out, inward, fit] = LABELS.map(|label| ui.button(label, &mut left, area.top, INK));
        if out || inward {
            framing.zoom(inward, (0, 0));
        } else if fit {
            self.framing = None;
        }
    }
}

/// The nearest, and of those the smallest, so that a coin in front of a platform can be picked.
fn entity_at(world: &mut World, viewport: &Viewport, pixel: (i32, i32)) -> Option<Slot> {
    let (x, y) = viewport.to_level(pixel);
    let point = Rect::pixel(x, y);
    let near = world.space.overlapping(point.grown((REACH / viewport.scale).ceil() as i32), |_, _| true);
    near.into_iter().min_by_key(|&slot| {
        let area = world.space.body(slot).rect();
        (-area.depth_in(point).min(1), i64::from(area.width()) * i64::from(area.height()))
    })
}
