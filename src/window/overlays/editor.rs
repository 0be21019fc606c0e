//! E: the outlines and handles over the level, and the gestures that the mouse makes of them.

use super::palette::{Palette, Tool};
use super::pointer::{DRAG_THRESHOLD, REACH, entity_at};
use super::widgets::Ui;
use crate::assets::{Level, Target};
use crate::physics::{Rect, Shape};
use crate::tools::{Brush, Gesture, Handle, Line, Request, Selected, Session, Tile, tiles_along, tiles_within};
use crate::window::canvas::{ACCENT, interface_scale};
use crate::window::scene::Viewport;
use crate::world::{Color, World};

const OUTLINE: Color = Color([0xff, 0x9a, 0xf0, 0xff]);
const POINTED: Color = Color([0xff, 0xff, 0xff, 0x30]);

#[derive(Default)]
pub struct Editor {
    pub palette: Palette,
    drag: Option<Drag>,
}

struct Drag {
    held: Held,
    /// Where it began, in the window's pixels and in the level's.
    pressed_at: (i32, i32),
    start: (i32, i32),
    /// The world's `shift` then. A stroke beyond an edge moves the level under the pointer.
    shift: (i32, i32),
    /// The gesture as it was last asked for.
    asked: Option<Gesture>,
}

enum Held {
    /// With the tiles that the pointer has passed over.
    Brush(Brush, Vec<Tile>),
    Placement(Target),
    Handle(Box<Selected>, Handle),
}

impl Editor {
    /// `area` is the stage, in the window's own pixels. It leaves a click on the player, or one that pans, to others.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewport: &Viewport, area: Rect) {
        let Some(world) = session.shown().map(|shown| &shown.world) else { return };
        let (level, selected) = (&world.level, Selected::of(session));
        draw_placements(ui, level, selected.as_ref(), viewport);
        let (x, y) = ui.mouse.pixel;
        let point = viewport.to_level((x.clamp(area.left, area.right), y.clamp(area.top, area.bottom)));
        if self.drag.is_none() && area.overlaps(Rect::pixel(x, y)) && !ui.mouse.is_panning && session.is_paused() {
            self.mark_what_a_click_would_change(ui, level, point, viewport);
            if ui.mouse.clicked || ui.mouse.right_clicked {
                let held = self.take_hold(ui, world, selected, viewport);
                self.drag =
                    held.map(|held| Drag { held, pressed_at: (x, y), start: point, shift: world.shift, asked: None });
                ui.mouse.clicked &= self.drag.is_none();
            }
        }
        let Some(drag) = &mut self.drag else { return };
        let point = (point.0 - world.shift.0 + drag.shift.0, point.1 - world.shift.1 + drag.shift.1);
        if let Some(gesture) = drag.gesture(ui, level, point).filter(|gesture| drag.asked.as_ref() != Some(gesture)) {
            ui.ask(Request::Edit(drag.asked.insert(gesture).clone()));
        }
        if !ui.mouse.is_down && !ui.mouse.right_is_down {
            ui.requests.extend(self.let_go());
        }
    }

    pub fn let_go(&mut self) -> Option<Request> {
        self.drag.take().map(|_| Request::LetGo)
    }

    fn mark_what_a_click_would_change(&self, ui: &mut Ui, level: &Level, point: (i32, i32), viewport: &Viewport) {
        let ((column, row), (width, height)) = (tile_at(level, point), level.tile_size);
        let tile = Rect::sized(column * width, row * height, width, height);
        let area = match self.palette.tool {
            _ if level.first_row.is_none() => return,
            Tool::Resize { is_row: true, .. } => Rect { left: 0, right: level.terrain.width() - 1, ..tile },
            Tool::Resize { is_row: false, .. } => Rect { top: 0, bottom: level.terrain.height() - 1, ..tile },
            Tool::Paint(_) => tile,
        };
        ui.canvas.rect(viewport.to_window(area), POINTED);
    }

    fn take_hold(&self, ui: &mut Ui, world: &World, selected: Option<Selected>, viewport: &Viewport) -> Option<Held> {
        let (level, point) = (&world.level, viewport.to_level(ui.mouse.pixel));
        let (tile, is_text) = (tile_at(level, point), level.first_row.is_some());
        if ui.mouse.right_clicked {
            return Some(Held::Brush(Brush::Eraser, vec![tile]));
        } else if is_text && let Tool::Resize { is_row, inserts } = self.palette.tool {
            let line = if is_row { Line::Row(tile.1) } else { Line::Column(tile.0) };
            let gesture = if inserts { Gesture::Insert(line) } else { Gesture::Delete(line) };
            ui.mouse.clicked = false;
            ui.requests.extend([Request::Edit(gesture), Request::LetGo]);
            return None;
        }
        let pointer = Rect::pixel(ui.mouse.pixel.0, ui.mouse.pixel.1);
        let is_pointed_at = |handle: &&Handle| mark_of(handle, viewport).grown(REACH as i32 / 2).overlaps(pointer);
        if let Some(&handle) = selected.iter().flat_map(|selected| &selected.handles).rfind(is_pointed_at) {
            return Some(Held::Handle(selected?.into(), handle));
        }
        let is_under = |area: Rect| area.overlaps(Rect::pixel(point.0, point.1));
        // What a script has spawned, or keeps out of sight, is not in the brush's way.
        let entity = entity_at(world, viewport, ui.mouse.pixel).filter(|&slot| is_under(world.space.body(slot).rect()));
        if entity.is_some() && entity == world.player() {
            return None;
        }
        let of_entity = entity.filter(|&slot| world.entity(slot).look.visible).map(|slot| world.handle(slot));
        let outlined = (0..level.placements.len()).filter(|&index| is_under(outline_of(level, index)));
        let index = outlined.min_by_key(|&index| outline_of(level, index).width() + outline_of(level, index).height());
        match (index.or_else(|| world.placed.iter().position(|&handle| Some(handle) == of_entity)), &self.palette.tool)
        {
            (Some(index), _) => {
                ui.ask(Request::Select(world.living(world.placed[index])));
                level.target_of(index).map(Held::Placement)
            }
            (None, Tool::Paint(brush)) if is_text => Some(Held::Brush(brush.clone(), vec![tile])),
            _ => None,
        }
    }
}

impl Drag {
    /// With the pointer at that point of the level as it was. `None` while it is only a click.
    fn gesture(&mut self, ui: &Ui, level: &Level, point: (i32, i32)) -> Option<Gesture> {
        let (mouse, (width, height)) = (&ui.mouse, level.tile_size);
        let has_moved =
            (mouse.pixel.0 - self.pressed_at.0).abs().max((mouse.pixel.1 - self.pressed_at.1).abs()) >= DRAG_THRESHOLD;
        let snapped = |by: i32, step: i32| (f64::from(by) / f64::from(step.max(1))).round() as i32 * step.max(1);
        let by = |(across, down)| (snapped(point.0 - self.start.0, across), snapped(point.1 - self.start.1, down));
        let unless_shift = |step| if mouse.has_shift { (1, 1) } else { step };
        Some(match &mut self.held {
            Held::Brush(brush, tiles) => {
                let (first, tile) = (tiles[0], tile_at(level, point));
                tiles.extend(tiles_along(tiles[tiles.len() - 1], tile));
                Gesture::Paint(
                    brush.clone(),
                    if mouse.has_shift { tiles_within(first, tile).collect() } else { tiles.clone() },
                )
            }
            _ if !has_moved && self.asked.is_none() => return None,
            Held::Placement(target @ Target::Tile(..)) => Gesture::Move(*target, by((width, height))),
            Held::Placement(target) => Gesture::Move(*target, by(unless_shift((width, height)))),
            Held::Handle(selected, handle) => selected.drag(*handle, by(unless_shift((width / 2, height / 2)))),
        })
    }
}

fn tile_at(level: &Level, (x, y): (i32, i32)) -> Tile {
    (x.div_euclid(level.tile_size.0), y.div_euclid(level.tile_size.1))
}

/// In the level's pixels.
fn outline_of(level: &Level, index: usize) -> Rect {
    let placement = &level.placements[index];
    let (w, h) = placement.size.unwrap_or(level.tile_size);
    Shape { x: placement.x, y: placement.y, w, h }.rect()
}

/// In the window's pixels.
fn mark_of(handle: &Handle, viewport: &Viewport) -> Rect {
    let corner = viewport.to_window(Rect::pixel(handle.at.0, handle.at.1));
    Rect::pixel(corner.left, corner.top).grown(2 * interface_scale())
}

fn draw_placements(ui: &mut Ui, level: &Level, selected: Option<&Selected>, viewport: &Viewport) {
    for index in (0..level.placements.len()).filter(|&index| outline_of(level, index).overlaps(viewport.view)) {
        let is_selected = selected.is_some_and(|selected| Some(selected.target) == level.target_of(index));
        ui.canvas.outline(viewport.to_window(outline_of(level, index)), if is_selected { ACCENT } else { OUTLINE });
    }
    let Some(Selected { foot, handles, .. }) = selected else { return };
    let in_window = |(x, y)| (viewport.to_window(Rect::pixel(x, y)).left, viewport.to_window(Rect::pixel(x, y)).top);
    let mut from = *foot;
    for handle in handles {
        ui.canvas.line(in_window(from), in_window(handle.at), OUTLINE);
        ui.canvas.rect(mark_of(handle, viewport), OUTLINE);
        from = handle.at;
    }
}
