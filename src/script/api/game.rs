//! The game as a whole: input, time and levels, what it remembers and saves, the camera, and sound.

use rhai::Dynamic;

use super::call::{Call, between, expected, number, text, ticks, truth};
use super::declaration::Permission::{Changes, Draws, Reads};
use super::declaration::{Declaration, declare};
use crate::files::{Diagnostic, did_you_mean};
use crate::physics::Rect;
use crate::script::compiled::Outcome;
use crate::script::effects::Sound;
use crate::world::{Focus, ITEMS, Memory, Music, Shake, Stored, World};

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
    declare(
        Draws,
        "control_name(action: Action) -> String",
        "What to press for it on the device last used: `\"X\"`, a pad's `\"A\"`, or a touch screen's `\"jump\"`. Only in draw hooks.",
        |call| {
            let (action, program) = (call.existing(0)?, call.host.program());
            let bound = program.controls.iter().find(|(other, _)| other.as_str() == action.as_str());
            Ok(call.host.control_names.borrow().name(&action, bound.map_or(&[], |(_, buttons)| buttons)).into())
        },
    ),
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

pub const MEMORY: &[Declaration] = &[
    declare(
        Changes,
        "remember(name: String, value: ?)",
        "Keeps a value across levels and restarts. It cannot hold entities.",
        |call| keep(call, "remembered", |world| &mut world.memory),
    ),
    declare(
        Reads,
        "recall(name: String, default: ?) -> ?",
        "What was remembered under that name, else `default`.",
        |call| look_up(call, &call.host.world().memory),
    ),
    declare(Changes, "forget_all()", "Forgets all that was remembered.", |call| {
        call.change(|world| world.memory = Memory::new())
    }),
    declare(
        Changes,
        "save(name: String, value: ?)",
        "Like `remember`, but kept after quitting, and apart from it: `forget_all()` spares it.",
        |call| keep(call, "saved", |world| &mut world.saves),
    ),
    declare(Reads, "saved(name: String, default: ?) -> ?", "What was saved under that name, else `default`.", |call| {
        look_up(call, &call.host.world().saves)
    }),
    declare(Changes, "erase_saves()", "Forgets all that was saved.", |call| {
        call.change(|world| world.saves = Memory::new())
    }),
];

fn look_up(call: &Call, memory: &Memory) -> Outcome<Dynamic> {
    Ok(memory.get(call.get(0, text)?.as_str()).map_or_else(|| call.any(1), Stored::to_dynamic))
}

fn keep(call: &Call, kept: &str, memory_of: fn(&mut World) -> &mut Memory) -> Outcome<Dynamic> {
    let name = call.get(0, text)?;
    let refusal = || format!("`{}` cannot keep", call.name);
    let value = call.host.store(&call.arguments[1], 0, &refusal)?;
    if value.any_handle(&|_| true) {
        let help = "entities end with their level: remember a position or an id instead";
        return Err(Diagnostic::error("an entity").prefixed(&refusal()).help(help));
    }
    call.host.spend(name.len() as u64 / 16)?;
    let mut world = call.host.world_mut();
    let memory = memory_of(&mut world);
    match memory.get(name.as_str()) {
        // Left alone, it stays shared with the snapshots, and so is seen at once to be unchanged.
        Some(old) if *old == value => {}
        None if memory.size() >= ITEMS.most => {
            return Err(Diagnostic::over_limit("this would be", &format!("50,000 {kept} names")));
        }
        _ => memory.insert_mut(name.as_str().into(), value),
    }
    Ok(Dynamic::UNIT)
}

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

const MOST_SOUNDS_A_TICK: usize = 32;

pub const SOUND: &[Declaration] = &[
    declare(
        Changes,
        "play(sound: Sound, options: {volume pitch} = #{})",
        "Plays a sound from `assets/sounds`, at most once a tick. The options `volume` (0 to 4) and `pitch` (1/16 to 16) scale the file's loudness and speed.",
        play,
    ),
    declare(
        Changes,
        "music(name: Music, options: {fade loop_from} = #{})",
        "Loops a sound, across levels. The same name again changes nothing, and `\"\"` stops it. The option `fade` is in ticks, and `loop_from` is the seconds of intro that play only once.",
        |call| {
            let (name, options) = (call.get(0, text)?, call.options(1)?);
            let (fade, loop_from) =
                (options.get_or("fade", ticks, 0)?, options.get_or("loop_from", number, 0.0)?.max(0.0));
            call.change(|world| {
                if *world.soundtrack.music.name != *name.as_str() {
                    world.soundtrack.music = Music { name: name.as_str().into(), fade, loop_from, since: world.tick };
                }
            })
        },
    ),
    declare(
        Changes,
        "set_volume(bus: String, volume: float)",
        "Sets the volume of `\"music\"` or `\"sound\"`, from 0 to 1.",
        |call| {
            let (is_music, volume) = (call.get(0, is_music_bus)?, call.get(1, number)?.clamp(0.0, 1.0));
            call.change(|world| match is_music {
                true => world.soundtrack.music_volume = volume,
                false => world.soundtrack.sound_volume = volume,
            })
        },
    ),
];

fn is_music_bus(value: &Dynamic) -> Outcome<bool> {
    match text(value)?.as_str() {
        "music" => Ok(true),
        "sound" => Ok(false),
        other => Err(expected("\"music\" or \"sound\"", value).maybe_help(did_you_mean(other, ["music", "sound"]))),
    }
}

fn play(call: &Call) -> Outcome<Dynamic> {
    let (name, options) = (call.get(0, text)?, call.options(1)?);
    let volume = options.get_or("volume", number, 1.0)?.clamp(0.0, 4.0);
    let pitch = options.get_or("pitch", between(0.0625..=16.0), 1.0)?;
    let sounds = &mut call.host.effects_mut().sounds;
    if sounds.len() < MOST_SOUNDS_A_TICK && sounds.iter().all(|other| other.name != name) {
        sounds.push(Sound { name, volume, pitch });
    }
    Ok(Dynamic::UNIT)
}
