//! Adds up all that is playing, into stereo samples.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::clip::Clip;

const MOST_VOICES: usize = 128;
/// Roughly how long a change of volume takes. A sudden one would click.
const GLIDE_SECONDS: f64 = 0.004;
const INAUDIBLE: f32 = 1e-4;

/// The frame changes it, and the speaker's thread reads it.
#[derive(Clone, Default)]
pub struct SharedMixer(Arc<Mutex<Mixer>>);

impl SharedMixer {
    pub fn lock(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Mixer {
    pub volumes: Volumes,
    /// Tells the speaker to let go of its device.
    pub is_closed: bool,
    pub seconds_mixed: f64,
    /// Oldest first.
    voices: Vec<Voice>,
}

/// The numbers are from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Volumes {
    pub sound: f32,
    pub music: f32,
    /// How far the music has replaced the music before.
    pub fade: f32,
    /// Everything is silent, and keeps its place.
    pub is_held: bool,
}

/// Which of the [`Volumes`] a voice follows.
#[derive(Clone, Copy, PartialEq)]
enum Bus {
    Sound,
    Music,
    OldMusic,
}

struct Voice {
    clip: Arc<Clip>,
    bus: Bus,
    /// At 0, the voice glides to silence and ends.
    volume: f32,
    pitch: f64,
    /// These two are in the clip's frames.
    position: f64,
    loop_start: f64,
    /// What its samples are multiplied by just now.
    gain: f32,
}

impl Mixer {
    pub fn play(&mut self, clip: Arc<Clip>, volume: f32, pitch: f64) {
        self.add(Voice { clip, bus: Bus::Sound, volume, pitch, position: 0.0, loop_start: 0.0, gain: 0.0 });
    }

    /// Loops a clip in place of the music, from that many seconds in. A `loop_from` past its end counts as 0.
    pub fn play_music(&mut self, clip: Arc<Clip>, seconds: f64, loop_from: f64) {
        if let Some(music) = self.voices.iter_mut().find(|voice| voice.bus == Bus::Music) {
            music.bus = Bus::OldMusic;
            music.volume = 0.0;
        }
        let loop_start =
            Some((loop_from * clip.rate).round()).filter(|&start| start < clip.frames() as f64).unwrap_or(0.0);
        let mut voice = Voice { clip, bus: Bus::Music, volume: 1.0, pitch: 1.0, position: 0.0, loop_start, gain: 0.0 };
        voice.advance(seconds);
        self.add(voice);
    }

    /// The music's clip, and how many seconds into it the music is.
    pub fn music(&self) -> Option<(&Arc<Clip>, f64)> {
        let music = self.voices.iter().find(|voice| voice.bus == Bus::Music)?;
        Some((&music.clip, music.position / music.clip.rate))
    }

    /// Lets all music die away, from its present loudness, as the next fade goes from 0 to 1.
    pub fn retire_music(&mut self) {
        for voice in self.voices.iter_mut().filter(|voice| voice.bus != Bus::Sound) {
            voice.volume *= if voice.bus == Bus::Music { self.volumes.fade } else { 1.0 - self.volumes.fade };
            voice.bus = Bus::OldMusic;
        }
    }

    pub fn stop_all(&mut self) {
        self.retire_music();
        self.voices.iter_mut().for_each(|voice| voice.volume = 0.0);
    }

    fn add(&mut self, mut voice: Voice) {
        // From its very start, a clip keeps its attack.
        if voice.position == 0.0 {
            voice.gain = voice.wanted_gain(self.volumes);
        }
        if self.voices.len() == MOST_VOICES {
            self.voices.remove(usize::from(self.voices[0].bus == Bus::Music));
        }
        self.voices.push(voice);
    }

    /// Fills `frames` with what comes next, at `rate` frames a second.
    pub fn mix(&mut self, frames: &mut [[f32; 2]], rate: u32) {
        let rate = f64::from(rate);
        let glide = (1.0 / (GLIDE_SECONDS * rate)).min(1.0) as f32;
        frames.fill([0.0; 2]);
        for voice in &mut self.voices {
            let wanted = voice.wanted_gain(self.volumes);
            for frame in frames.iter_mut() {
                let change = wanted - voice.gain;
                voice.gain = if change.abs() < INAUDIBLE { wanted } else { voice.gain + change * glide };
                if voice.is_at_end() || self.volumes.is_held && voice.gain == 0.0 {
                    break;
                }
                let [left, right] = voice.frame();
                frame[0] += left * voice.gain;
                frame[1] += right * voice.gain;
                voice.advance(1.0 / rate);
            }
        }
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
        self.seconds_mixed += frames.len() as f64 / rate;
        self.remove_ended();
    }

    /// Lets time pass unheard.
    pub fn skip(&mut self, seconds: f64) {
        for voice in &mut self.voices {
            voice.gain = 0.0;
            voice.advance(if self.volumes.is_held { 0.0 } else { seconds });
        }
        self.remove_ended();
    }

    fn remove_ended(&mut self) {
        self.voices.retain(|voice| {
            let is_faded = voice.volume < INAUDIBLE || voice.bus == Bus::OldMusic && self.volumes.fade == 1.0;
            !(voice.is_at_end() || is_faded && voice.gain == 0.0)
        });
    }
}

impl Voice {
    fn wanted_gain(&self, volumes: Volumes) -> f32 {
        match self.bus {
            _ if volumes.is_held => 0.0,
            Bus::Sound => self.volume * volumes.sound,
            Bus::Music => self.volume * volumes.music * volumes.fade,
            Bus::OldMusic => self.volume * volumes.music * (1.0 - volumes.fade),
        }
    }

    fn is_at_end(&self) -> bool {
        self.position >= self.clip.frames() as f64
    }

    fn advance(&mut self, seconds: f64) {
        self.position += seconds * self.pitch * self.clip.rate;
        if self.bus != Bus::Sound && self.is_at_end() {
            let loop_length = self.clip.frames() as f64 - self.loop_start;
            self.position = self.loop_start + (self.position - self.loop_start) % loop_length;
        }
    }

    /// Left and right, on a Catmull-Rom curve through the four nearest frames.
    fn frame(&self) -> [f32; 2] {
        let Clip { samples, channels, .. } = &*self.clip;
        let (length, whole, t) = (self.clip.frames() as isize, self.position as isize, self.position.fract() as f32);
        let start = self.loop_start as isize;
        let nearest = [whole - 1, whole, whole + 1, whole + 2].map(|index| match self.bus {
            _ if (0..length).contains(&index) => index,
            Bus::Sound => index.clamp(0, length - 1),
            _ if index < 0 && start > 0 => 0,
            _ => start + (index - length).rem_euclid(length - start),
        });
        [0, channels - 1].map(|channel| {
            let [a, b, c, d] = nearest.map(|index| f32::from(samples[index as usize * channels + channel]) / 32768.0);
            b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
        })
    }
}
