//! F2: hitboxes, the insides of one entity, what is remembered and saved, and where the tick's time goes.

use std::cmp::Reverse;

use super::widgets::{MARGIN, SIDE_WIDTH, Scroll, Ui};
use crate::assets::font::LINE_HEIGHT;
use crate::files::stem;
use crate::physics::{BodyType, Rect, Slot};
use crate::script::waiting::lines_waited_at;
use crate::sim::{Moment, fields_json};
use crate::tools::{Profile, Session};
use crate::window::canvas::{ACCENT, Canvas, FAINT, INK, TextLine, wrap};
use crate::window::scene::Viewport;
use crate::world::{Color, Memory, World};

const COSTLIEST_KINDS: usize = 3;
const LONGEST_VALUE: usize = 80;
/// Each frame writes them out afresh.
const MOST_REMEMBERED: usize = 200;

pub fn draw_hitboxes(canvas: &mut Canvas, world: &World, viewport: &Viewport) {
    for body in world.order().iter().map(|&slot| world.space.body(slot)).filter(|it| it.rect().overlaps(viewport.view))
    {
        let color = match body.body_type {
            BodyType::Actor if body.ghost => FAINT,
            BodyType::Actor => Color([0x9d, 0xd5, 0x66, 0xff]),
            BodyType::Solid => Color::WHITE,
            BodyType::Jumpthrough => Color([0x7a, 0xe8, 0xda, 0xff]),
        };
        canvas.outline(viewport.to_window(body.rect()), color);
        canvas.rect(viewport.to_window(Rect::pixel(body.shape.x, body.shape.y)), color);
    }
}

/// In as many columns as `area` has room for.
pub fn show_inspector(ui: &mut Ui, session: &Session, area: Rect, scroll: &mut Scroll) {
    ui.backdrop(area);
    let (Some(profile), Some(shown)) = (&session.profile, session.shown()) else { return };
    let world = &shown.world;
    let mut entries = session.selected().or(world.player()).map(|slot| describe(shown, slot)).unwrap_or_default();
    entries.extend(session.describe_placement().into_iter().map(|line| (line, INK)));
    entries.extend(describe_memory(&world.memory, "remembered"));
    entries.extend(describe_memory(&world.saves, "saved"));
    entries.extend(describe_time(profile, world));

    let columns = (area.width() / SIDE_WIDTH).max(1);
    let rows = ((area.height() - MARGIN) / LINE_HEIGHT).max(1);
    let width = area.width() / columns;
    let lines: Vec<_> = entries.iter().flat_map(|(text, color)| wrap(text, width - 2 * MARGIN, *color)).collect();
    scroll.show(ui, area, lines.len().saturating_sub((rows * columns) as usize), lines.len());
    for (index, (line, color)) in (0..rows * columns).zip(&lines[scroll.first..]) {
        let left = area.left + MARGIN + index / rows * width;
        ui.canvas.text(line, left, area.top + MARGIN + index % rows * LINE_HEIGHT, *color);
    }
}

fn describe_memory(memory: &Memory, title: &str) -> Vec<TextLine> {
    let mut lines = Vec::new();
    if !memory.is_empty() {
        lines.push((format!("{} {title}", memory.size()), ACCENT));
    }
    for (name, value) in memory.iter().take(MOST_REMEMBERED) {
        lines.push((format!("{name} {:.LONGEST_VALUE$}", value.to_json().to_string()), FAINT));
    }
    lines
}

fn describe_time(profile: &Profile, world: &World) -> Vec<TextLine> {
    let mut kinds: Vec<_> = profile.kinds.iter().filter(|(_, time)| !time.is_zero()).collect();
    kinds.sort_by_key(|(_, time)| Reverse(*time));
    let milliseconds = |time: std::time::Duration| time.as_secs_f64() * 1000.0;
    let time =
        if profile.kinds.is_empty() { String::new() } else { format!("{:.2} ms, ", milliseconds(profile.total)) };
    let total = format!("{time}{} entities", world.living_count());
    let line =
        |&&(kind, time): &&_| (format!("{:.2} {kind} ×{}", milliseconds(time), world.count_of_kind(kind)), FAINT);
    [(total, ACCENT)].into_iter().chain(kinds.iter().take(COSTLIEST_KINDS).map(line)).collect()
}

fn describe(Moment { world, content }: &Moment, slot: Slot) -> Vec<TextLine> {
    let (entity, space) = (world.entity(slot), &world.space);
    let (shape, ground) = (space.body(slot).shape, space.ground_contact(slot));
    let sensors = [
        ("on_ground", space.on_ground(slot)),
        ("on_wall", ground.wall),
        ("on_slope", ground.slope),
        ("on_jumpthrough", ground.one_way),
        ("wall_above", space.wall_above(slot)),
        ("wall_on_side(-1)", space.wall_on_side(slot, -1)),
        ("wall_on_side(1)", space.wall_on_side(slot, 1)),
    ];
    let sensors: Vec<_> = sensors.into_iter().filter(|(_, is_true)| *is_true).map(|(name, _)| name).collect();
    let state = entity.state.map(|state| format!(" {state} ({})", entity.state_time)).unwrap_or_default();
    let mut lines = vec![
        (format!("{} #{}{state}", entity.kind, entity.id), ACCENT),
        (format!("at {}, {}  {}×{}", shape.x, shape.y, shape.w, shape.h), INK),
        (format!("vel   {:>6.2} {:>6.2}", entity.velocity[0], entity.velocity[1]), INK),
        (format!("fract {:>6.2} {:>6.2}", entity.fraction[0], entity.fraction[1]), INK),
        (if sensors.is_empty() { "no sensor is true".to_owned() } else { sensors.join(" ") }, ACCENT),
    ];
    if let Some(waiting) = &entity.waiting {
        lines.push((format!("waits {} more at", waiting.ticks_left), ACCENT));
        let places = lines_waited_at(entity, &content.program).into_iter();
        lines.extend(places.map(|(path, line)| (format!(" {}.rhai, line {line}", stem(path)), INK)));
    }
    if let Some(carrier) = space.carrier(slot).map(|carrier| world.entity(carrier)) {
        lines.push((format!("rides {} #{}", carrier.kind, carrier.id), INK));
    }
    for (name, value) in fields_json(entity) {
        lines.push((format!("{name} {:.LONGEST_VALUE$}", value.to_string()), FAINT));
    }
    lines
}
