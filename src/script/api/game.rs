//! Input, and the game as a whole.

use rhai::Dynamic;

use super::call::Call;
use super::convert::{ticks, truth};
use super::declaration::Access::{Changes, Reads};
use super::declaration::{Declaration, declare};
use crate::script::compiled::Outcome;

pub const INPUT: &[Declaration] = &[
    declare(Reads, "held(action: Action) -> bool", "The action is down in this tick.", |call| {
        action(call, |now, _| now)
    }),
    declare(Reads, "pressed(action: Action) -> bool", "It is down, and was not in the last tick.", |call| {
        action(call, |now, before| now && !before)
    }),
    declare(Reads, "released(action: Action) -> bool", "It is not down, and was in the last tick.", |call| {
        action(call, |now, before| before && !now)
    }),
    declare(Reads, "axis() -> int", "-1 for `left`, 1 for `right`, 0 for neither or both.", |call| {
        let input = &call.host.world().input;
        Ok((i64::from(input.holds("right")) - i64::from(input.holds("left"))).into())
    }),
];

fn action(call: &Call, test: fn(bool, bool) -> bool) -> Outcome<Dynamic> {
    let (action, world) = (call.existing(0)?, call.host.world());
    Ok(test(world.input.holds(&action), world.previous_input.holds(&action)).into())
}

pub const GAME: &[Declaration] = &[
    declare(
        Reads,
        "tick() -> int",
        "The number of this tick, from 1, across levels. There are 60 a second. It stands still while the game is paused or frozen.",
        |call| Ok((call.host.world().time.elapsed as i64).into()),
    ),
    declare(Changes, "load_level(name: Level)", "Starts that level as the tick ends.", |call| {
        let name = call.existing(0)?;
        call.change(|world| world.next_level = Some(name.as_str().into()))
    }),
    declare(Changes, "restart_level()", "Starts this level again as the tick ends.", |call| {
        call.change(|world| world.next_level = Some(world.level_name.clone()))
    }),
    declare(Reads, "level_name() -> String", "The level's file name, without its extension.", |call| {
        Ok((*call.host.world().level_name).into())
    }),
    declare(Reads, "level_width() -> int", "In pixels.", |call| {
        Ok(i64::from(call.host.world().terrain().width()).into())
    }),
    declare(Reads, "level_height() -> int", "In pixels.", |call| {
        Ok(i64::from(call.host.world().terrain().height()).into())
    }),
    declare(
        Changes,
        "set_paused(on: bool)",
        "From the next tick, nothing steps, touches, animates or ages, and only `while_paused()` hooks run. A new level ends it.",
        |call| {
            let on = call.get(0, truth)?;
            call.change(|world| world.time.is_paused = on)
        },
    ),
    declare(Reads, "is_paused() -> bool", "What `set_paused` last set.", |call| {
        Ok(call.host.world().time.is_paused.into())
    }),
    declare(
        Changes,
        "freeze(ticks: int)",
        "Hit-stop: for that many ticks, from the next, only drawing goes on. The longest of several wins, and it outranks a pause. A tap made meanwhile is held for the first tick after.",
        |call| {
            let ticks = call.get(0, ticks)?;
            call.change(|world| world.time.frozen_for = world.time.frozen_for.max(ticks))
        },
    ),
    declare(
        Changes,
        "quit()",
        "As the tick ends, closes an exported program, and ends `sim` or a preview. Beside the tools it pauses, and on the web it does nothing.",
        |call| {
            call.host.effects_mut().quits = true;
            Ok(Dynamic::UNIT)
        },
    ),
];
