//! The game's picture. Paused, it can be panned and zoomed.

use super::framing::Framing;
use super::widgets::{MARGIN, Ui, button_width};
use crate::physics::Rect;
use crate::sim::Moment;
use crate::tools::{Event, Session};
use crate::window::canvas::{Canvas, INK};
use crate::window::scene::{Scene, Viewport, scale_to_fit};

#[derive(Default)]
pub struct Stage {
    pub scene: Scene,
    /// While paused.
    pub framing: Option<Framing>,
}

impl Stage {
    /// Runs the draw hooks, and passes on what they print. `area` is in the window's own pixels.
    pub fn draw(&mut self, canvas: &mut Canvas, session: &mut Session, area: Rect) -> Option<Viewport> {
        let (host, shown) = (session.game.as_ref()?.host.clone(), session.shown()?);
        let size = shown.content.settings.view_size;
        let usual_scale = scale_to_fit(size, (area.width(), area.height()));
        let viewport = if let Some(preview) = session.preview() {
            let framing = self.framing_for(shown, area);
            framing.follow(shown, preview, (area.width(), area.height()));
            Viewport::new(framing.view(), framing.scale, area)
        } else {
            self.framing = None;
            Viewport::new(shown.world.view(size), usual_scale, area)
        };
        self.scene.hides_hud = viewport.scale != usual_scale;
        self.scene.outlines_terrain = session.profile.is_some();
        self.scene.draw(canvas, &host, session.shown_mut()?, &viewport);
        session.events.extend(self.scene.prints.drain(..).map(Event::Print));
        session.events.extend(self.scene.mistakes.drain(..).map(Event::Mistake));
        Some(viewport)
    }

    pub fn framing_for(&mut self, shown: &Moment, area: Rect) -> &mut Framing {
        self.framing.get_or_insert_with(|| Framing::new(shown, (area.width(), area.height())))
    }

    /// At the right of the bar, while paused.
    pub fn show_buttons(&mut self, ui: &mut Ui, area: Rect) {
        const LABELS: [&str; 3] = ["-", "+", "fit"];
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
