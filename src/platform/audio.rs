//! Plays sounds through kira.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings};

use crate::content::Content;
use crate::files::{Bytes, Diagnostic};

/// A sound driver or decoder that panics costs the sound, not the game.
fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

pub struct Audio {
    device: AudioManager,
    /// By name: the file as last seen, and the last version of it that decoded.
    sounds: HashMap<String, (Bytes, Option<StaticSoundData>)>,
}

impl Audio {
    /// The error says why there is no device.
    pub fn open() -> Result<Audio, String> {
        let opened = unless_it_panics(|| <AudioManager>::new(AudioManagerSettings::default()));
        let device = opened.ok_or("its driver failed")?.map_err(|cause| cause.to_string())?;
        Ok(Audio { device, sounds: HashMap::new() })
    }

    /// Gives a warning the first time that it meets a damaged file.
    pub fn play(&mut self, name: &str, content: &Content) -> Option<Diagnostic> {
        let path = content.program.sounds.get(name)?;
        let bytes = content.files.bytes(path).ok()?;
        let (seen, sound) = self.sounds.entry(name.to_owned()).or_default();
        let mut warning = None;
        if !Arc::ptr_eq(seen, &bytes) {
            *seen = bytes.clone();
            match unless_it_panics(|| StaticSoundData::from_cursor(Cursor::new(bytes)).ok()).flatten() {
                Some(decoded) if decoded.sample_rate > 0 => *sound = Some(decoded),
                _ => warning = Some(Diagnostic::warning("this is not a whole WAV or Ogg Vorbis file").in_file(path)),
            }
        }
        // It fails only when too many are playing for one more to be heard.
        _ = sound.clone().map(|sound| self.device.play(sound));
        warning
    }
}
