//! Input, and the game as a whole.

use rhai::Dynamic;

use super::call::Call;
use super::convert::text;
use super::declaration::Access::{Changes, Reads};
use super::declaration::{Declaration, declare};
use crate::files::Diagnostic;
use crate::script::compiled::Outcome;
use crate::world::{Focus, MAX_ITEMS, Stored, World};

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

fn change(call: &Call, change: impl FnOnce(&mut World)) -> Outcome<Dynamic> {
    change(&mut call.host.world_mut());
    Ok(Dynamic::UNIT)
}

pub const GAME: &[Declaration] = &[
    declare(Reads, "tick() -> int", "The number of this tick, from 1, across levels. There are 60 a second.", |call| {
        Ok((call.host.world().tick as i64).into())
    }),
    declare(
        Changes,
        "remember(name: String, value: ?)",
        "Keeps a value across levels and restarts. It cannot hold entities.",
        remember,
    ),
    declare(
        Reads,
        "recall(name: String, default: ?) -> ?",
        "What was remembered under that name, else `default`.",
        |call| {
            Ok(call
                .host
                .world()
                .memory
                .get(call.get(0, text)?.as_str())
                .map_or_else(|| call.any(1), |value| value.to_dynamic()))
        },
    ),
    declare(Changes, "forget_all()", "Forgets all that was remembered.", |call| {
        change(call, |world| world.memory = Default::default())
    }),
    declare(Changes, "load_level(name: Level)", "Starts that level as the tick ends.", |call| {
        let name = call.existing(0)?;
        change(call, |world| world.next_level = Some(name.as_str().into()))
    }),
    declare(Changes, "restart_level()", "Starts this level again as the tick ends.", |call| {
        change(call, |world| world.next_level = Some(world.level_name.clone()))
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
        "this.camera_follow()",
        "The camera follows this entity, as it does `player` when a level starts.",
        |call| change(call, |world| world.camera.focus = Focus::Entity(world.handle(call.me))),
    ),
    declare(
        Changes,
        "camera_at(x: int, y: int)",
        "Centres the camera there, within the level, until `camera_follow()`.",
        |call| {
            let (x, y) = call.point(0)?;
            change(call, |world| world.camera.focus = Focus::Point(x, y))
        },
    ),
    declare(Changes, "play(sound: Sound)", "Plays a sound from `assets/sounds`, at most once a tick.", |call| {
        const MOST_SOUNDS_A_TICK: usize = 32;
        let (sound, sounds) = (call.get(0, text)?, &mut call.host.effects_mut().sounds);
        if sounds.len() < MOST_SOUNDS_A_TICK && !sounds.contains(&sound) {
            sounds.push(sound);
        }
        Ok(Dynamic::UNIT)
    }),
];

fn remember(call: &Call) -> Outcome<Dynamic> {
    let name = call.get(0, text)?;
    let value = Stored::new(&call.arguments[1], 0)
        .map_err(|what| Diagnostic::error(format!("`remember` cannot keep {what}")))?;
    if value.any_handle(&|_| true) {
        let help = "entities end with their level: remember a position or an id instead".to_owned();
        return Err(Diagnostic::error("`remember` cannot keep an entity").help(help));
    }
    call.host.admit(value.size())?;
    call.host.spend(name.len() as u64 / 16)?;
    let memory = &mut call.host.world_mut().memory;
    if memory.size() >= MAX_ITEMS && !memory.contains_key(name.as_str()) {
        return Err(Diagnostic::error("this would be over the limit of 50,000 remembered names"));
    }
    memory.insert_mut(name.as_str().into(), value);
    Ok(Dynamic::UNIT)
}
