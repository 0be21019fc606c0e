//! The game's sounds, each decoded off the frame when it is first wanted or has changed.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;

use super::clip::Clip;
use crate::content::Content;
use crate::files::{Bytes, Diagnostic};

/// Of all clips together: 512 MiB.
const MOST_SAMPLES: usize = 256 << 20;
/// Enough that a long tune does not hold up the short sounds.
const MOST_DECODERS: usize = 4;

pub struct Library {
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

pub enum Lookup {
    Ready(Arc<Clip>),
    Decoding,
    Unplayable,
}

impl Library {
    pub fn new(notices: Sender<Diagnostic>) -> Library {
        Library { entries: HashMap::new(), decoders: HashMap::new(), notices }
    }

    pub fn look_up(&mut self, name: &str, content: &Content) -> Lookup {
        let Some(path) = content.program.sounds.get(name) else { return Lookup::Unplayable };
        let entry = self.entries.entry(path.clone()).or_default();
        let bytes = content.files.bytes(path);
        let current = bytes.clone().unwrap_or_default();
        let is_known = entry.bytes.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &current) || *seen == current);
        if self.decoders.contains_key(path) || !is_known && self.decoders.len() >= MOST_DECODERS {
            return Lookup::Decoding;
        }
        entry.bytes = Some(current);
        match bytes {
            _ if is_known => {}
            Err(unreadable) => _ = self.notices.send(unreadable.into_warning()),
            Ok(bytes) => {
                if let Ok(decoder) = std::thread::Builder::new().spawn(move || Clip::decode(&bytes)) {
                    self.decoders.insert(path.clone(), decoder);
                    return Lookup::Decoding;
                }
            }
        }
        entry.clip.clone().map_or(Lookup::Unplayable, Lookup::Ready)
    }

    /// Takes in what the decoders have finished.
    pub fn collect(&mut self) {
        let finished: Vec<_> = self.decoders.extract_if(|_, decoder| decoder.is_finished()).collect();
        for (path, decoder) in finished {
            let Ok(decoded) = decoder.join() else { continue };
            let warning = match decoded {
                Ok(clip) if self.make_room(clip.samples.len(), &path) => {
                    self.entries.entry(path).or_default().clip = Some(Arc::new(clip));
                    continue;
                }
                Ok(_) => Diagnostic::warning("cannot play this: the sounds now playing fill the limit of 512 MiB"),
                Err(cause) => Diagnostic::warning(format!("cannot play this: {cause}"))
                    .help("export it as WAV or Ogg Vorbis, in mono or stereo".to_owned()),
            };
            _ = self.notices.send(warning.in_file(&path));
        }
    }

    /// If need be, forgets the clips that are not playing. False if that is not enough.
    fn make_room(&mut self, samples: usize, for_path: &str) -> bool {
        let fits = |entries: &HashMap<String, Entry>| {
            let clips = entries.values().filter_map(|entry| entry.clip.as_ref());
            clips.map(|clip| clip.samples.len()).sum::<usize>() + samples <= MOST_SAMPLES
        };
        if !fits(&self.entries) {
            let is_idle = |entry: &Entry| entry.clip.as_ref().is_some_and(|clip| Arc::strong_count(clip) == 1);
            self.entries.retain(|path, entry| path == for_path || !is_idle(entry));
        }
        fits(&self.entries)
    }
}
