//! Makes what is heard follow the world that is shown.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use super::clip::Clip;
use super::mixer::{SharedMixer, Volumes};
use super::speaker::keep_playing;
use crate::content::Content;
use crate::files::{Bytes, Diagnostic, find_named, same_bytes};
use crate::script::Sound;
use crate::sim::TICKS_PER_SECOND;
use crate::world::{Music, World};

/// More ticks than this between two frames are a jump in time, not a slow frame.
const LONGEST_STEP: u64 = 60;
const MOST_WAITING: usize = 128;

pub struct Audio {
    mixer: SharedMixer,
    clips: ClipCache,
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
        let (speakers_mixer, speakers_notices) = (mixer.clone(), sender.clone());
        thread::spawn(move || keep_playing(&speakers_mixer, &speakers_notices));
        let clips = ClipCache { entries: HashMap::new(), decoders: HashMap::new(), notices: sender };
        Audio { mixer, clips, notices, waiting: Vec::new(), tick: 0, music: None, cue: 0.0 }
    }

    /// It starts at the next [`Audio::follow`], unless that is quiet.
    pub fn play(&mut self, sound: &Sound, content: &Content) {
        let is_playable = !matches!(self.clips.look_up(&sound.name, content), Lookup::Unplayable);
        if is_playable && self.waiting.len() < MOST_WAITING && !self.waiting.contains(sound) {
            self.waiting.push(sound.clone());
        }
    }

    /// Call it each frame, after the frame's sounds. While it is quiet, all that is playing keeps its place.
    pub fn follow(&mut self, world: &World, content: &Content, is_quiet: bool) {
        self.clips.collect();
        self.follow_music(world, content, is_quiet);
        for sound in std::mem::take(&mut self.waiting).into_iter().filter(|_| !is_quiet) {
            match self.clips.look_up(&sound.name, content) {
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
        let lookup = self.clips.look_up(&music.name, content);
        let age = world.tick.saturating_sub(music.since);
        let mut mixer = self.mixer.lock();
        let longest_step = if is_quiet && mixer.volumes.is_held { 0 } else { LONGEST_STEP };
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
        mixer.volumes = Volumes {
            sound: world.soundtrack.sound_volume as f32,
            music: world.soundtrack.music_volume as f32,
            fade: if age < music.fade.into() { age as f32 / music.fade as f32 } else { 1.0 },
            is_held: is_quiet,
        };
        if let Lookup::Ready(clip) = lookup {
            match mixer.music() {
                Some((playing, _)) if Arc::ptr_eq(playing, &clip) => {}
                Some((_, seconds)) => mixer.play_music(clip, seconds, music.loop_from),
                None => mixer.play_music(clip, self.cue, music.loop_from),
            }
        }
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.mixer.lock().is_closed = true;
    }
}

/// The game's sounds, each decoded on another thread when it is first wanted or has changed.
struct ClipCache {
    /// By path.
    entries: HashMap<String, Entry>,
    decoders: HashMap<String, JoinHandle<Result<Clip, String>>>,
    notices: Sender<Diagnostic>,
}

#[derive(Default)]
struct Entry {
    /// The file as last given to a decoder.
    bytes: Option<Bytes>,
    /// The last version of it that decoded.
    clip: Option<Arc<Clip>>,
}

enum Lookup {
    Ready(Arc<Clip>),
    Decoding,
    Unplayable,
}

impl ClipCache {
    fn look_up(&mut self, name: &str, content: &Content) -> Lookup {
        let Some(path) = find_named(&content.program.sounds, name) else { return Lookup::Unplayable };
        if self.decoders.contains_key(path) {
            return Lookup::Decoding;
        }
        let entry = self.entries.entry(path.clone()).or_default();
        let bytes = content.files.bytes(path);
        let current = bytes.clone().unwrap_or_default();
        let is_known = entry.bytes.as_ref().is_some_and(|seen| same_bytes(seen, &current));
        entry.bytes = Some(current);
        match bytes {
            _ if is_known => {}
            Err(unreadable) => _ = self.notices.send(unreadable.into_warning()),
            Ok(bytes) => {
                self.decoders.insert(path.clone(), thread::spawn(move || Clip::decode(&bytes)));
                return Lookup::Decoding;
            }
        }
        entry.clip.clone().map_or(Lookup::Unplayable, Lookup::Ready)
    }

    /// Takes in what the decoders have finished.
    fn collect(&mut self) {
        let finished: Vec<_> = self.decoders.extract_if(|_, decoder| decoder.is_finished()).collect();
        for (path, decoder) in finished {
            match decoder.join().expect("`Clip::decode` catches its own panics") {
                Ok(clip) => self.entries.entry(path).or_default().clip = Some(Arc::new(clip)),
                Err(cause) => {
                    let help = "export it as WAV, Ogg Vorbis or MP3, in mono or stereo";
                    let warning = Diagnostic::warning(format!("cannot play this: {cause}"));
                    _ = self.notices.send(warning.help(help).in_file(&path));
                }
            }
        }
    }
}
