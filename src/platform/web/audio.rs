//! Sound, through the browser.

use super::browser;
use crate::content::Content;
use crate::files::{Bytes, find_named};
use crate::script::Sound;
use crate::sim::TICKS_PER_SECOND;
use crate::world::{Music, World};

/// Web Audio decodes and mixes it.
#[derive(Default)]
pub struct Audio {
    music: Music,
    /// Of sounds and of music, as the page last heard.
    volumes: Option<(f64, f64)>,
}

fn file_of(name: &str, content: &Content) -> Bytes {
    find_named(&content.program.sounds, name).and_then(|path| content.files.bytes(path).ok()).unwrap_or_default()
}

impl Audio {
    pub fn open() -> Audio {
        Audio::default()
    }

    pub fn play(&mut self, sound: &Sound, content: &Content) {
        browser::play_sound(&sound.name, &file_of(&sound.name, content), sound.volume, sound.pitch);
    }

    /// The page goes quiet by itself, because a hidden tab gets no frame in which to be told.
    pub fn follow(&mut self, world: &World, content: &Content, _is_quiet: bool) {
        let soundtrack = &world.soundtrack;
        let volumes = (soundtrack.sound_volume, soundtrack.music_volume);
        if self.volumes.replace(volumes) != Some(volumes) {
            browser::set_volumes(volumes.0, volumes.1);
        }
        if self.music != soundtrack.music {
            self.music = soundtrack.music.clone();
            let fade_seconds = f64::from(soundtrack.music.fade) / TICKS_PER_SECOND as f64;
            browser::play_music(&file_of(&self.music.name, content), fade_seconds, self.music.loop_from);
        }
    }

    /// The page writes its own to the console.
    pub fn take_notices(&mut self) -> Vec<String> {
        Vec::new()
    }
}
