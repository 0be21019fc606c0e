//! Makes what is heard follow the world that is shown.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use super::library::{Library, Lookup};
use super::mixer::{Levels, SharedMixer};
use super::speaker;
use crate::content::Content;
use crate::files::Diagnostic;
use crate::script::Sound;
use crate::sim::TICKS_PER_SECOND;
use crate::world::{Music, World};

/// More ticks than this between two frames are a jump in time, not a slow frame.
const LONGEST_STEP: u64 = 60;
const MOST_WAITING: usize = 128;

pub struct Audio {
    mixer: SharedMixer,
    library: Library,
    notices: Receiver<Diagnostic>,
    /// Sounds that start as soon as they are decoded.
    waiting: Vec<Sound>,
    /// These two are of the world last followed.
    tick: u64,
    music: Option<Music>,
    /// How many seconds into the music to start, once it is decoded.
    cue: f64,
}

impl Audio {
    /// Returns at once. Another thread finds a device, and finds it again if it is lost.
    pub fn open() -> Audio {
        let (sender, notices) = mpsc::channel();
        let mixer = SharedMixer::default();
        speaker::start(mixer.clone(), sender.clone());
        Audio { mixer, library: Library::new(sender), notices, waiting: Vec::new(), tick: 0, music: None, cue: 0.0 }
    }

    /// It starts at the next [`Audio::follow`], unless that is quiet.
    pub fn play(&mut self, sound: &Sound, content: &Content) {
        let is_playable = !matches!(self.library.look_up(&sound.name, content), Lookup::Unplayable);
        if is_playable && self.waiting.len() < MOST_WAITING && !self.waiting.contains(sound) {
            self.waiting.push(sound.clone());
        }
    }

    /// Call it each frame, after the frame's sounds. While it is quiet, all that is playing keeps its place.
    pub fn follow(&mut self, world: &World, content: &Content, is_quiet: bool) {
        self.library.collect();
        self.follow_music(world, content, is_quiet);
        for sound in std::mem::take(&mut self.waiting).into_iter().filter(|_| !is_quiet) {
            match self.library.look_up(&sound.name, content) {
                Lookup::Ready(clip) => self.mixer.lock().play(clip, sound.volume as f32, sound.pitch),
                Lookup::Decoding => self.waiting.push(sound),
                Lookup::Unplayable => {}
            }
        }
    }

    /// Warnings about the device, and about files that cannot be played. Each comes once.
    pub fn take_notices(&mut self) -> Vec<Diagnostic> {
        self.notices.try_iter().collect()
    }

    fn follow_music(&mut self, world: &World, content: &Content, is_quiet: bool) {
        let music = &world.soundtrack.music;
        let lookup = self.library.look_up(&music.name, content);
        let age = world.tick.saturating_sub(music.since);
        let mut mixer = self.mixer.lock();
        let longest_step = if is_quiet && mixer.levels.is_held { 0 } else { LONGEST_STEP };
        if !(self.tick..=self.tick + longest_step).contains(&world.tick) {
            mixer.stop_all();
            self.cue = age as f64 / TICKS_PER_SECOND as f64;
        } else if self.music.as_ref() != Some(music) {
            mixer.retire_music();
            // Music that began within this frame is heard from its first note.
            self.cue = if music.since >= self.tick { 0.0 } else { age as f64 / TICKS_PER_SECOND as f64 };
        }
        self.tick = world.tick;
        self.music = Some(music.clone());
        mixer.levels = Levels {
            sound: world.soundtrack.sound_volume as f32,
            music: world.soundtrack.music_volume as f32,
            fade: if age < music.fade.into() { age as f32 / music.fade as f32 } else { 1.0 },
            is_held: is_quiet,
        };
        if let Lookup::Ready(clip) = lookup {
            match mixer.music() {
                Some((playing, _)) if Arc::ptr_eq(playing, &clip) => {}
                Some((_, seconds)) => mixer.play_music(clip, seconds),
                None => mixer.play_music(clip, self.cue),
            }
        }
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.mixer.lock().is_closed = true;
    }
}
