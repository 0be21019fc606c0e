//! F2: hitboxes, where the tick's time goes, and the insides of one entity.

use std::cmp::Reverse;

use crate::physics::{BodyType, Rect, Slot};
use crate::sim::fields_json;
use crate::tools::{Profile, Session};
use crate::window::canvas::{ACCENT, CARD_MARGIN, Canvas, FAINT, INK, Mouse, PAPER, card_size, wrap};
use crate::window::viewport::Viewport;
use crate::world::{Color, World};

const WIDTH: i32 = 174;
/// Under where a game's own HUD usually is.
const TOP: i32 = 22;
const COSTLIEST_KINDS: usize = 3;
const LONGEST_VALUE: usize = 80;
/// A click this many level pixels from a box still picks it.
const REACH: i32 = 2;

/// A click picks the smallest entity under it; a click on nothing goes back to the player.
pub fn use_mouse(session: &mut Session, viewport: &Viewport, mouse: &Mouse) {
    let can_pick = mouse.clicked && (session.profile.is_some() || session.is_paused());
    let Some(world) = session.game.as_mut().filter(|_| can_pick).map(|game| &mut game.now.world) else { return };
    let (x, y) = viewport.to_level(mouse.pixel);
    let under = world.space.overlapping(Rect::pixel(x, y).grown(REACH), |_, _| true);
    let picked = under.into_iter().min_by_key(|&slot| world.space.body(slot).shape.w * world.space.body(slot).shape.h);
    let picked = picked.map(|slot| world.handle(slot));
    session.select(picked);
}

fn inspected(session: &Session) -> Option<(&World, Slot)> {
    let world = session.game.as_ref()?.world();
    Some((world, session.selected.and_then(|selected| world.living(selected)).or(world.player())?))
}

pub fn draw_hitboxes(canvas: &mut Canvas, session: &mut Session, viewport: &Viewport) {
    let Some(game) = session.game.as_mut().filter(|_| session.profile.is_some()) else { return };
    let space = &mut game.now.world.space;
    for slot in space.overlapping(viewport.view, |_, _| true) {
        let body = space.body(slot);
        let color = match body.body_type {
            BodyType::Actor if body.ghost => FAINT,
            BodyType::Actor => Color([0x9d, 0xd5, 0x66, 0xff]),
            BodyType::Solid => Color::WHITE,
            BodyType::Jumpthrough => Color([0x7a, 0xe8, 0xda, 0xff]),
        };
        canvas.outline(viewport.to_window(body.rect()), color);
        canvas.rect(viewport.to_window(Rect::pixel(body.shape.x, body.shape.y)), color);
    }
    if let Some((world, slot)) = inspected(session) {
        canvas.outline(viewport.to_window(world.space.body(slot).rect()).grown(1), ACCENT);
    }
}

pub fn draw_details(canvas: &mut Canvas, session: &Session) {
    let (Some(profile), Some(game)) = (&session.profile, &session.game) else { return };
    let mut top = TOP;
    let details = inspected(session).map(|(world, slot)| describe(world, slot));
    for lines in [describe_time(profile, game.world())].into_iter().chain(details) {
        canvas.card(&lines, CARD_MARGIN, top, PAPER);
        top += card_size(&lines).1 + CARD_MARGIN;
    }
}

fn describe_time(profile: &Profile, world: &World) -> Vec<(String, Color)> {
    let mut kinds: Vec<_> = profile.kinds.iter().filter(|(_, time)| !time.is_zero()).collect();
    kinds.sort_by_key(|(_, time)| Reverse(*time));
    let milliseconds = |time: std::time::Duration| time.as_secs_f64() * 1000.0;
    let time =
        if profile.kinds.is_empty() { String::new() } else { format!("tick {:.2} ms, ", milliseconds(profile.total)) };
    let total = format!("{time}{} entities", world.living_count());
    let line =
        |&&(kind, time): &&_| (format!("{:>9.2} {kind} ×{}", milliseconds(time), world.count_of_kind(kind)), FAINT);
    [(total, INK)].into_iter().chain(kinds.iter().take(COSTLIEST_KINDS).map(line)).collect()
}

fn describe(world: &World, slot: Slot) -> Vec<(String, Color)> {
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
        (format!("at {}, {}  size {}×{}", shape.x, shape.y, shape.w, shape.h), INK),
        (format!("vel   {:>6.2} {:>6.2}", entity.velocity[0], entity.velocity[1]), INK),
        (format!("fract {:>6.2} {:>6.2}", entity.fraction[0], entity.fraction[1]), INK),
        (if sensors.is_empty() { "no sensor is true".to_owned() } else { sensors.join(" ") }, ACCENT),
    ];
    lines.extend(
        space
            .carrier(slot)
            .map(|carrier| (format!("rides {} #{}", world.entity(carrier).kind, world.entity(carrier).id), INK)),
    );
    lines.extend(
        fields_json(entity)
            .iter()
            .map(|(name, value)| (format!("{name} {:.LONGEST_VALUE$}", value.to_string()), FAINT)),
    );
    lines.into_iter().flat_map(|(text, color)| wrap(&text, WIDTH).into_iter().map(move |line| (line, color))).collect()
}
