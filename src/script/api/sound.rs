//! Sounds and music.

use rhai::Dynamic;

use super::call::Call;
use super::convert::{between, expected, number, text, ticks};
use super::declaration::Access::Changes;
use super::declaration::{Declaration, declare};
use crate::files::did_you_mean;
use crate::script::compiled::Outcome;
use crate::script::effects::Sound;
use crate::world::Music;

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
        "music(name: Music, options: {fade} = #{})",
        "Loops a sound without a gap, across levels. The same name again changes nothing, and `\"\"` stops it. The option `fade` is in ticks.",
        |call| {
            let (name, fade) = (call.get(0, text)?, call.options(1)?.get_or("fade", ticks, 0)?);
            call.change(|world| {
                if *world.soundtrack.music.name != *name.as_str() {
                    world.soundtrack.music = Music { name: name.as_str().into(), fade, since: world.tick };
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
        other => Err(expected("\"music\" or \"sound\"", value).help(did_you_mean(other, ["music", "sound"]))),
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
