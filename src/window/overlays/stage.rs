//! The game's picture, with hitboxes, trails and any error over it. Paused, it can be panned and zoomed.

use macroquad::time::get_time;

use super::findings::draw_findings;
use super::inspector::draw_hitboxes;
use super::trails::draw_preview;
use super::widgets::{MARGIN, Ui, button_width};
use crate::assets::font::LINE_HEIGHT;
use crate::files::Diagnostic;
use crate::physics::{Rect, Slot};
use crate::sim::Moment;
use crate::tools::{Event, LiveSearch, Preview, Session};
use crate::window::canvas::{ACCENT, CARD_MARGIN, Canvas, FAINT, INK, PAPER, card_size, columns_in, wrap};
use crate::window::scene::{Scene, Viewport, scale_to_fit};
use crate::world::{Color, World};

/// In the window's pixels: how near a box a click must be, and how far the mouse moves before it is a drag.
const REACH: f64 = 8.0;
const DRAG_THRESHOLD: i32 = 4;
/// Between steps of the zoom. A Mac's trackpad turns the wheel on every frame.
const ZOOM_SECONDS: f64 = if cfg!(target_os = "macos") { 0.15 } else { 0.0 };

#[derive(Default)]
pub struct Stage {
    pub scene: Scene,
    /// While paused.
    framing: Option<Framing>,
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
    fn new(world: &mut World, viewport: &Viewport, pixel: (i32, i32)) -> Grab {
        let (x, y) = viewport.to_level(pixel);
        let entity = entity_at(world, viewport, pixel);
        // The player can be picked up even from in front of something smaller.
        let player =
            world.player().filter(|&it| entity == Some(it) || world.space.body(it).rect().overlaps(Rect::pixel(x, y)));
        let foot = player.map(|player| world.space.body(player).shape);
        Grab { last: pixel, is_dragged: false, to_foot: foot.map(|foot| (foot.x - x, foot.y - y)) }
    }
}

impl Stage {
    /// `area` is in the window's own pixels.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        session: &mut Session,
        search: Option<&LiveSearch>,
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
        let is_inspecting = session.profile.is_some();
        self.scene.shows_hud = viewport.scale == usual_scale;
        self.scene.outlines_terrain = is_inspecting;
        self.scene.draw(canvas, &host, session.shown_mut()?, &viewport);
        session.events.extend(self.scene.prints.drain(..).map(Event::Print));
        session.events.extend(self.scene.mistakes.drain(..).map(Event::Mistake));

        if let Some(search) = search {
            draw_findings(canvas, search, &viewport);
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
            if turn != 0 && get_time() >= self.next_zoom {
                self.next_zoom = get_time() + ZOOM_SECONDS;
                framing.zoom(turn < 0, (x - area.left - area.width() / 2, y - area.top - area.height() / 2));
            }
        }
        if is_over && std::mem::take(&mut ui.mouse.clicked) {
            self.grab = session.shown_mut().map(|shown| Grab::new(&mut shown.world, viewport, (x, y)));
        }
        let Some(grab) = &mut self.grab else { return false };
        if let Some(framing) = &mut self.framing {
            let (dx, dy) = (x - grab.last.0, y - grab.last.1);
            grab.is_dragged |= dx.abs().max(dy.abs()) >= DRAG_THRESHOLD;
            if grab.is_dragged && (dx, dy) != (0, 0) {
                grab.last = (x, y);
                if let Some(to_foot) = grab.to_foot {
                    let (x, y) = viewport.to_level((x.clamp(area.left, area.right), y.clamp(area.top, area.bottom)));
                    session.drag_player((x + to_foot.0, y + to_foot.1));
                    // The level must not slide away under the mouse to frame the new trail.
                    framing.pan((0, 0));
                } else {
                    framing.pan((dx, dy));
                }
            }
            // While the game runs, a click cannot wait for its release: the entity would have walked off.
            if ui.mouse.is_down {
                return false;
            }
        }
        let is_click = self.grab.take().is_some_and(|grab| !grab.is_dragged);
        if is_click {
            let picked = session.shown_mut().and_then(|shown| entity_at(&mut shown.world, viewport, (x, y)));
            session.select(picked);
        }
        is_click
    }

    /// Pauses, and shows that place in the level.
    pub fn look_at(&mut self, session: &mut Session, (x, y): (i32, i32), area: Rect) {
        session.set_paused(true);
        let Some(shown) = session.shown() else { return };
        let framing = self.framing.get_or_insert_with(|| Framing::new(shown, (area.width(), area.height())));
        framing.centre = (f64::from(x), f64::from(y));
        framing.pan((0, 0));
    }

    /// Frames the player and its trails again.
    pub fn fit(&mut self) {
        self.framing = None;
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
            self.fit();
        }
    }
}

const POINTED_TILE: Color = Color([0xff, 0xff, 0xff, 0x70]);

/// Outlines the tile under the mouse, if that is in `area` of the window. Gives where the tile is in the level's file.
pub fn mark_pointed_tile(ui: &mut Ui, session: &Session, viewport: &Viewport, area: Rect) -> Option<String> {
    let pixel = Some(ui.mouse.pixel).filter(|&(x, y)| area.overlaps(Rect::pixel(x, y)))?;
    let (tile, location) = session.shown()?.world.level.tile_at(viewport.to_level(pixel))?;
    ui.canvas.outline(viewport.to_window(tile), POINTED_TILE);
    Some(location.to_string())
}

/// In the bottom left corner of `area`: where the selected entity was placed, and what the mouse points at. Its
/// properties are left to the panel or the inspector if one `is_docked`.
pub fn draw_locations(canvas: &mut Canvas, session: &Session, pointed: Option<String>, is_docked: bool, area: Rect) {
    let mut lines = Vec::new();
    if let Some((shown, slot)) = session.shown().zip(session.selected()) {
        let mut placement = session.describe_placement();
        placement.truncate(if is_docked { 1 } else { usize::MAX });
        let text = format!("{} {}", shown.world.entity(slot).kind, placement.join("\n"));
        lines = wrap(&text, area.width() - 2 * CARD_MARGIN, ACCENT);
        lines.truncate((area.height() / 2 / LINE_HEIGHT).max(0) as usize);
    }
    lines.extend(pointed.map(|text| (text, INK)));
    if !lines.is_empty() {
        canvas.card(&lines, area.left, area.bottom + 1 - card_size(&lines).1, PAPER);
    }
}

const BANNER: Color = Color([0x5a, 0x14, 0x2a, 0xff]);

/// Shows the most pressing error across the top of the game.
pub fn draw_banner(canvas: &mut Canvas, session: &Session, draw_error: Option<&Diagnostic>, screen: Rect) {
    let preview_error = session.preview().and_then(|preview| preview.new.error.as_ref());
    let (error, status) = match (session.load_errors().first(), session.run_error(), preview_error, draw_error) {
        (Some(error), ..) if session.game.is_none() => (error, "Save a fix, and the game starts."),
        (Some(error), ..) => (error, "The last good version is still playing. Save a fix to load it."),
        (_, Some(error), ..) => (error, "The tick was undone. Save a fix to try it again; F5 restarts the level."),
        (_, _, Some(error), _) => (error, "This is where the preview ends."),
        (.., Some(error)) => (error, "The game plays on."),
        _ => return,
    };
    let room = screen.width() - 2 * CARD_MARGIN;
    let mut lines = wrap(&error.render_to_fit(columns_in(room)), room, INK);
    lines.truncate((screen.height() * 2 / 3 / LINE_HEIGHT) as usize);
    let others = session.load_errors().iter().skip(1).filter(|error| error.is_error()).count();
    lines.extend((others > 0).then(|| (format!("The terminal shows {others} more."), FAINT)));
    lines.extend(wrap(status, room, ACCENT));
    canvas.rect(Rect { bottom: card_size(&lines).1, ..screen }, BANNER);
    canvas.card(&lines, 0, 0, Color([0; 4]));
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

/// Screen pixels for each of the level's.
const SMALLEST_SCALE: f64 = 0.5;
const LARGEST_SCALE: f64 = 16.0;
/// Kept in view round the trails, in the level's pixels.
const TRAIL_MARGIN: i32 = 16;

/// What part of the level a paused game shows, and how large.
pub struct Framing {
    pub scale: f64,
    /// In the level's pixels.
    centre: (f64, f64),
    /// In screen pixels.
    room: (i32, i32),
    /// The tick shown when it was last panned or zoomed. From then on it stops framing the trails.
    moved_by_hand: Option<u64>,
    tick: u64,
    /// The [`World::shift`] that `centre` allows for, so that rows or columns added to the level do not move the view.
    shift: (i32, i32),
}

impl Framing {
    /// As the game's own camera has it.
    pub fn new(shown: &Moment, room: (i32, i32)) -> Framing {
        let size = shown.content.settings.view_size;
        let view = shown.world.view(size);
        let centre = (f64::from(view.left + size.0 / 2), f64::from(view.top + size.1 / 2));
        let (tick, shift) = (shown.world.tick, shown.world.shift);
        Framing { scale: scale_to_fit(size, room), centre, room, moved_by_hand: None, tick, shift }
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
        self.tick = world.tick;
        self.centre.0 += f64::from(world.shift.0 - self.shift.0);
        self.centre.1 += f64::from(world.shift.1 - self.shift.1);
        self.shift = world.shift;
        let size = shown.content.settings.view_size;
        let player = world.player().map(|slot| world.space.body(slot).rect());
        if let Some(tick) = &mut self.moved_by_hand {
            // Scrubbing must still not lose the player.
            if std::mem::replace(tick, world.tick) != world.tick {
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

    /// Drags the level by that many screen pixels.
    pub fn pan(&mut self, (dx, dy): (i32, i32)) {
        self.centre.0 -= f64::from(dx) / self.scale;
        self.centre.1 -= f64::from(dy) / self.scale;
        self.moved_by_hand = Some(self.tick);
    }

    /// One step in or out. What is `offset` screen pixels from the centre stays where it is.
    pub fn zoom(&mut self, inward: bool, offset: (i32, i32)) {
        let scale = if inward { self.scale.floor() + 1.0 } else { self.scale.ceil() - 1.0 };
        self.pan((-offset.0, -offset.1));
        self.scale = scale.clamp(SMALLEST_SCALE.min(self.scale), LARGEST_SCALE.max(self.scale));
        self.pan(offset);
    }
}
