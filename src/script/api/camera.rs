//! What part of the level is in view.

use super::call::Call;
use super::convert::{between, ticks};
use super::declaration::Access::{Changes, Reads};
use super::declaration::{Declaration, declare};
use crate::physics::Rect;
use crate::world::{Focus, Shake};

pub const CAMERA: &[Declaration] = &[
    declare(
        Changes,
        "this.camera_follow()",
        "The camera follows this entity, as it does `player` when a level starts.",
        |call| call.change(|world| world.camera.focus = Focus::Entity(world.handle(call.me))),
    ),
    declare(
        Changes,
        "camera_at(x: int, y: int)",
        "Centres the camera there, within the level, until `camera_follow()`.",
        |call| {
            let (x, y) = call.point(0)?;
            call.change(|world| world.camera.focus = Focus::Point(x, y))
        },
    ),
    declare(
        Changes,
        "camera_bounds(left: int, top: int, right: int, bottom: int)",
        "Keeps the view within a room, which ends just before `right` and `bottom`, until the level ends. A room smaller than the view is centred, as far as the level's edges allow.",
        |call| {
            let ((left, top), (right, bottom)) = (call.point(0)?, call.point(2)?);
            let room = Rect::sized(left.min(right), top.min(bottom), (right - left).abs(), (bottom - top).abs());
            call.change(|world| world.camera.room = Some(room))
        },
    ),
    declare(Changes, "camera_bounds()", "Frees the view of its room.", |call| {
        call.change(|world| world.camera.room = None)
    }),
    declare(
        Changes,
        "camera_shake(pixels: float, ticks: int)",
        "Shakes the view by up to that much, dying away over that many ticks, unless it is already shaking harder. It uses none of the game's random numbers.",
        |call| {
            let shake = Shake { pixels: call.get(0, between(0.0..=4096.0))?, ticks_left: call.get(1, ticks)? };
            call.change(|world| {
                if shake.ticks_left > 0 && shake.pixels >= world.camera.shake.pixels {
                    world.camera.shake = shake;
                }
            })
        },
    ),
    declare(Reads, "camera_x() -> int", "The view's centre as the last tick left it, without shake.", |call| {
        let view = view(call);
        Ok(i64::from(view.left + view.width() / 2).into())
    }),
    declare(Reads, "camera_y() -> int", "Likewise.", |call| {
        let view = view(call);
        Ok(i64::from(view.top + view.height() / 2).into())
    }),
];

fn view(call: &Call) -> Rect {
    call.host.world().steady_view(call.host.program().view_size)
}
