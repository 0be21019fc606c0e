//! Making, ending, messaging and finding entities.

use rhai::Dynamic;

use super::call::{Call, expected, text, truth};
use super::declaration::Permission::{Changes, Reads};
use super::declaration::{Declaration, declare};
use crate::assets::MAX_ENTITIES;
use crate::files::Diagnostic;
use crate::physics::{Rect, Shape};
use crate::script::compiled::Outcome;
use crate::script::explain::misplaced_wait;
use crate::script::lifecycle::{create, destroy, enter, send};
use crate::world::{Entity, Placed, Props, describe, handle_of};

const OPERATIONS_FOR_A_SPAWN: u64 = 100;

pub const LIFE: &[Declaration] = &[
    declare(
        Changes,
        "spawn(kind: Kind, x: int, y: int, props: Map = #{}) -> Entity",
        "Makes an entity with its foot there, runs its `create()`, and gives it. `props` feeds its `prop()`.",
        spawn,
    ),
    declare(
        Changes,
        "this.destroy()",
        "Removes it from collisions and searches at once. It is readable until the tick ends.",
        |call| destroy(call.host, call.me).map(Dynamic::from),
    ),
    declare(
        Changes,
        "this.persist(on: bool = true)",
        "It lives on, with its fields and state, through changes and restarts of the level, until `destroy()` or `persist(false)`.",
        |call| {
            let on = call.get_or(0, truth, true)?;
            call.change(|world| world.entity_mut(call.me).persists = on)
        },
    ),
    declare(Reads, "alive(e: Entity) -> bool", "False for a destroyed entity, and for `()`.", |call| {
        let entity = call.get(0, |value| match handle_of(value) {
            None if !value.is_unit() => Err(expected("an entity or ()", value)),
            entity => Ok(entity),
        })?;
        Ok(entity.is_some_and(|entity| call.host.world().living(entity).is_some()).into())
    }),
    declare(
        Changes,
        "this.enter(state: State)",
        "Runs `exit_<old>()` and `enter_<state>()`, then returns to its caller. Entering the current state restarts it.",
        |call| enter(call.host, call.me, &call.get(0, text)?).map(Dynamic::from),
    ),
    declare(
        Changes,
        "wait(ticks: int)",
        "[Stops](scripting.md#waiting) a `state_` hook, which goes on from there that many ticks later. Below 1 it does not stop.",
        // A routine runs those that are in their place.
        |_| Err(misplaced_wait("wait", "here")),
    ),
    declare(
        Changes,
        "this.send(message: Message, value: ? = ()) -> ?",
        "Runs its `on_<message>` hook at once and gives the result. A kind without one ignores it.",
        |call| send(call.host, call.me, &call.get(0, text)?, call.any(1)),
    ),
    declare(
        Reads,
        "this.prop(name: String, default: ?) -> ?",
        "What the level or `spawn` gave it under that name, as `default`'s type (any number for a number); else `default`.",
        prop,
    ),
];

fn spawn(call: &Call) -> Outcome<Dynamic> {
    let (kind, (x, y)) = (call.kind(0)?, call.point(1)?);
    let to_props = |value: &Dynamic| {
        let map = value.as_map_ref().map_err(|_| expected("a map, such as #{ speed: 2 }", value))?;
        let store = |(name, value): (&_, _)| {
            Ok((String::from(AsRef::<str>::as_ref(name)), call.host.store(value, 1, &|| "cannot hold".to_owned())?))
        };
        map.iter().map(store).collect()
    };
    let props = call.get_or(3, to_props, Props::default())?;
    call.host.spend(OPERATIONS_FOR_A_SPAWN)?;
    if call.host.world().living_count() >= MAX_ENTITIES {
        let help = "look for a `spawn` without end, and `destroy()` what has done its job";
        return Err(Diagnostic::over_limit("this would be", "50,000 entities").help(help));
    }
    let shape = Shape { x, y, w: Entity::DEFAULT_SIDE, h: Entity::DEFAULT_SIDE };
    let slot = call.host.world_mut().spawn(kind, shape, props, call.host.current());
    create(call.host, slot)?;
    Ok(call.entity(Some(slot)))
}

fn prop(call: &Call) -> Outcome<Dynamic> {
    let (name, default) = (call.get(0, text)?, call.any(1));
    let world = call.host.world();
    let birth = &world.entity(call.me).birth;
    let mut given =
        birth.props.iter().filter(|(other, _)| other.eq_ignore_ascii_case(&name)).map(|(_, value)| value.to_dynamic());
    let of_tile = || tile_prop(birth.placed.as_ref()?, &name);
    let Some(value) = &given.find(|value| !value.is_unit()).or_else(of_tile) else { return Ok(default) };
    convert_like(value, &default).ok_or_else(|| {
        let (value, default) = (describe(value), describe(&default));
        Diagnostic::error(format!("the property `{name}` is {value}, which cannot stand for {default}")).help(format!(
            "correct it in the level `{}` or the `spawn`, or give a default of that type",
            world.level_name
        ))
    })
}

fn tile_prop(placed: &Placed, name: &str) -> Option<Dynamic> {
    let placement = &placed.level.placements[placed.index];
    let tile = placement.tile?;
    Some(match name.to_ascii_lowercase().as_str() {
        "tile_angle" => tile.angle.into(),
        "tile_mirrored" => tile.is_mirrored.into(),
        "tile_box" => {
            let area = tile.bounds?.offset(placement.x, placement.y);
            [area.left, area.top, area.width(), area.height()].map(i64::from).into_iter().collect()
        }
        _ => return None,
    })
}

fn convert_like(value: &Dynamic, default: &Dynamic) -> Option<Dynamic> {
    let is_simple = value.is_string() || value.is_int() || value.is_float() || value.is_bool();
    if default.is_unit() || value.type_id() == default.type_id() {
        Some(value.clone())
    } else if !is_simple {
        None
    } else if default.is_string() {
        Some(value.to_string().into())
    } else if default.is_bool() {
        match value.to_string().trim().to_lowercase().as_str() {
            "true" | "1" => Some(true.into()),
            "false" | "0" => Some(false.into()),
            _ => None,
        }
    } else if default.is_int() || default.is_float() {
        let number: f64 = value.to_string().trim().parse().ok().filter(|number: &f64| number.is_finite())?;
        Some(if default.is_int() && number as i64 as f64 == number { (number as i64).into() } else { number.into() })
    } else {
        None
    }
}

pub const FINDING: &[Declaration] = &[
    declare(Reads, "find(kind: Kind) -> Entity", "The oldest entity of that kind, or `()`.", |call| {
        Ok(call.entity(call.host.world().of_kind(call.kind(0)?).next()))
    }),
    declare(Reads, "find_all(kind: Kind) -> Array", "Every entity of that kind. Lists come in order of id.", |call| {
        call.entities(&call.host.world().of_kind(call.kind(0)?).collect::<Vec<_>>())
    }),
    declare(
        Reads,
        "this.touching(kind: Kind) -> Entity",
        "The oldest entity of that kind that it overlaps, or `()`.",
        |call| touching(call, (0, 0)),
    ),
    declare(
        Reads,
        "this.touching(kind: Kind, dx: int, dy: int) -> Entity",
        "Likewise, as if it were at that offset.",
        |call| touching(call, call.point(1)?),
    ),
    declare(
        Reads,
        "entities_in(left: int, top: int, right: int, bottom: int) -> Array",
        "Every entity that overlaps that box, edges included.",
        |call| {
            let ((left, top), (right, bottom)) = (call.point(0)?, call.point(2)?);
            let area = Rect::pixel(left, top).union(Rect::pixel(right, bottom));
            let found = call.host.world_mut().space.overlapping(area, |_, _| true);
            call.entities(&found)
        },
    ),
    declare(Reads, "this.ground() -> Entity", "The solid or jumpthrough that carries it, or `()`.", |call| {
        Ok(call.entity(call.host.world().space.carrier(call.me)))
    }),
    declare(Reads, "this.riders() -> Array", "The entities that it carries directly.", |call| {
        let riders = call.host.world_mut().space.riders(call.me);
        call.entities(&riders)
    }),
];

fn touching(call: &Call, (dx, dy): (i32, i32)) -> Outcome<Dynamic> {
    let kind = call.kind(0)?;
    let found = call.host.world_mut().first_touching(call.me, kind, dx, dy);
    Ok(call.entity(found))
}
