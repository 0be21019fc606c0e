//! Moving and sensing.

use rhai::Dynamic;

use super::call::{Call, distance, number, truth};
use super::declaration::Permission::{Changes, Reads};
use super::declaration::{Declaration, declare};
use crate::physics::Space;
use crate::script::compiled::Outcome;
use crate::script::lifecycle::move_by;

pub const MOVING: &[Declaration] = &[
    declare(
        Changes,
        "this.round_vel()",
        "Adds `xvel` and `yvel` to `xvel_fract` and `yvel_fract`, rounds half to even into `xstep` and `ystep`, \
         and keeps the rest in the fractions. The velocities are untouched.",
        |call| call.change(|world| world.entity_mut(call.me).round_velocity()),
    ),
    declare(
        Changes,
        "this.move_x(n: Distance, do_slope: bool = false, who: Entity = this) -> bool",
        "Moves `n` whole pixels right, one at a time, and stops before the first that is blocked; true if all were \
         moved. With `do_slope` it follows ramps up and down. It touches no velocity.",
        |call| Ok(move_by(call.host, call.who(2)?, call.get(0, distance)?, 0, call.get_or(1, truth, false)?)?.into()),
    ),
    declare(Changes, "this.move_y(n: Distance, who: Entity = this) -> bool", "Likewise, `n` pixels down.", |call| {
        Ok(move_by(call.host, call.who(1)?, 0, call.get(0, distance)?, false)?.into())
    }),
    declare(
        Changes,
        "this.move_and_collide() -> bool",
        "`round_vel()`, `move_x(xstep, true)` and `move_y(ystep)`. Zeroes the velocity and fraction of a blocked \
         axis, unless a `bumped` hook has just changed that velocity; true if neither was.",
        move_and_collide,
    ),
    declare(
        Changes,
        "this.drop_through() -> bool",
        "If it stands only on one-ways: moves down through their top, ignores them until clear of them, and gives true.",
        |call| Ok(call.host.world_mut().space.drop_through(call.me).into()),
    ),
];

fn move_and_collide(call: &Call) -> Outcome<Dynamic> {
    let (host, me) = (call.host, call.me);
    let [dx, dy] = {
        let mut world = host.world_mut();
        let entity = world.entity_mut(me);
        entity.round_velocity();
        entity.step
    };
    let (mut unblocked, mut blocker) = (true, None);
    for (axis, dx, dy) in [(0, dx, 0), (1, 0, dy)].into_iter().filter(|&(_, dx, dy)| (dx, dy) != (0, 0)) {
        let before = host.world().entity(me).velocity[axis];
        if !move_by(host, me, dx, dy, true)? {
            let mut world = host.world_mut();
            let entity = world.entity_mut(me);
            // A `bumped` hook, such as a spring's, may have given it a new velocity.
            if entity.velocity[axis] == before {
                entity.velocity[axis] = 0.0;
            }
            entity.fraction[axis] = 0.0;
            unblocked = false;
            blocker = entity.blocker.or(blocker);
        }
    }
    host.world_mut().entity_mut(me).blocker = blocker;
    Ok(unblocked.into())
}

#[inline]
fn sense(call: &Call, question: impl FnOnce(&Space) -> bool) -> Outcome<Dynamic> {
    Ok(question(&call.host.world().space).into())
}

pub const SENSING: &[Declaration] = &[
    declare(
        Reads,
        "this.on_ground() -> bool",
        "True exactly when an actor's `move_y(1)` would be blocked here.",
        |call| sense(call, |space| space.on_ground(call.me)),
    ),
    declare(
        Reads,
        "this.wall_above() -> bool",
        "True exactly when an actor's `move_y(-1)` would be blocked here.",
        |call| sense(call, |space| space.wall_above(call.me)),
    ),
    declare(
        Reads,
        "this.wall_on_side(dir: int) -> bool",
        "True exactly when an actor's `move_x(dir, true)` would be blocked here. Only the sign of `dir` counts.",
        |call| {
            let dir = call.get(0, number)?;
            sense(call, |space| space.wall_on_side(call.me, i32::from(dir > 0.0) - i32::from(dir < 0.0)))
        },
    ),
    declare(
        Reads,
        "this.on_wall() -> bool",
        "It stands on a wall or a solid. Several kinds of ground can be true at once.",
        |call| sense(call, |space| space.ground_contact(call.me).wall),
    ),
    declare(Reads, "this.on_slope() -> bool", "It stands on a slope.", |call| {
        sense(call, |space| space.ground_contact(call.me).slope)
    }),
    declare(Reads, "this.on_jumpthrough() -> bool", "It stands on a one-way: terrain or a jumpthrough.", |call| {
        sense(call, |space| space.ground_contact(call.me).one_way)
    }),
    declare(
        Reads,
        "this.steep_side() -> int",
        "The downhill side, -1 or 1, if all that it stands on leans more than 45°; otherwise 0.",
        |call| Ok(i64::from(call.host.world().space.steep_side(call.me)).into()),
    ),
    declare(
        Reads,
        "this.wall_at(dx: int, dy: int) -> bool",
        "The body would be inside a wall, slope or solid at that offset.",
        |call| {
            let (dx, dy) = call.point(0)?;
            sense(call, |space| space.wall_at(call.me, dx, dy))
        },
    ),
    declare(
        Reads,
        "ground_at(x: int, y: int) -> bool",
        "That pixel is wall, slope, solid or the top of a one-way.",
        |call| {
            let (x, y) = call.point(0)?;
            sense(call, |space| space.ground_at(x, y))
        },
    ),
    declare(Reads, "slope_at(x: int, y: int) -> bool", "That pixel is slope.", |call| {
        let (x, y) = call.point(0)?;
        sense(call, |space| space.terrain().at(x, y).slope)
    }),
    declare(
        Reads,
        "line_clear(x1: int, y1: int, x2: int, y2: int) -> bool",
        "No wall, slope or solid (but those that hold its ends) is on that line. A foot is in the floor, so look \
         from a little above it.",
        |call| {
            let (from, to) = (call.point(0)?, call.point(2)?);
            sense(call, |space| space.line_clear(from, to))
        },
    ),
];
