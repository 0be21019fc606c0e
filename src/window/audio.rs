//! Plays sounds through kira. With no device, the game is silent and otherwise the same.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings};

use crate::files::{Bytes, Diagnostic};
use crate::game::{Event, Session};

/// A sound driver or decoder that panics costs the sound, not the game.
fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

pub struct Audio {
    device: Option<AudioManager>,
    /// By name: the file as last seen, and the last version of it that decoded.
    sounds: HashMap<String, (Bytes, Option<StaticSoundData>)>,
}

impl Audio {
    pub fn new(session: &mut Session) -> Audio {
        let opened = unless_it_panics(|| {
            <AudioManager>::new(AudioManagerSettings::default()).map_err(|cause| cause.to_string())
        });
        let device = opened.unwrap_or_else(|| Err("its driver failed".to_owned()));
        let device = device.map_err(|cause| {
            session.events.push(Event::Report(format!("no sound device, so playing silently ({cause})")))
        });
        Audio { device: device.ok(), sounds: HashMap::new() }
    }

    pub fn play(&mut self, name: &str, session: &mut Session) {
        let (Some(device), Some(game)) = (&mut self.device, &session.game) else { return };
        let Some((_, path)) = game.content.sounds().find(|(sound, _)| *sound == name) else { return };
        let Ok(bytes) = game.content.files.bytes(path) else { return };
        let (seen, sound) = self.sounds.entry(name.to_owned()).or_default();
        if !Arc::ptr_eq(seen, &bytes) {
            *seen = bytes.clone();
            match unless_it_panics(|| StaticSoundData::from_cursor(Cursor::new(bytes)).ok()).flatten() {
                Some(decoded) if decoded.sample_rate > 0 => *sound = Some(decoded),
                _ => session.events.push(Event::Mistake(
                    Diagnostic::warning("this is not a whole WAV or Ogg Vorbis file").in_file(path),
                )),
            }
        }
        // It fails only when too many are playing for one more to be heard.
        _ = sound.clone().map(|sound| device.play(sound));
    }
}
