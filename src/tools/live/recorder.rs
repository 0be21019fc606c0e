//! `--record`: keeps a run in a file, without losing what the file held, or the run to a crash.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fs, io};

use super::recording::Recording;
use super::session::Session;
use crate::files::{Source, extension};
use crate::platform::{check_writable, first_free, write_new, write_whole};
use crate::sim::KEYWORDS;

/// The most of a run that a crash loses.
const BETWEEN_WRITES: Duration = Duration::from_secs(2);

/// Writes from a thread of its own, so that no frame waits for the disk.
pub struct Recorder {
    sender: Sender<Recording>,
    writer: JoinHandle<Option<io::Result<String>>>,
    /// `None` for a pipe or a terminal, which gets the run once, at its end.
    last_write: Option<Instant>,
}

impl Recorder {
    pub fn start(mut file: ReplayFile) -> Recorder {
        let last_write = fs::metadata(&file.path).ok().is_none_or(|it| it.is_file()).then(Instant::now);
        let (sender, recordings) = mpsc::channel();
        let writer = thread::spawn(move || recordings.iter().fold(None, |_, recording| Some(file.save(&recording))));
        Recorder { sender, writer, last_write }
    }

    pub fn keep_up(&mut self, session: &Session) {
        if let Some(last_write) = self.last_write.as_mut().filter(|time| time.elapsed() > BETWEEN_WRITES) {
            *last_write = Instant::now();
            _ = session.recording().map(|recording| self.sender.send(recording));
        }
    }

    /// Gives what to tell the user, unless the game never started.
    pub fn finish(self, session: &Session) -> Option<io::Result<String>> {
        _ = self.sender.send(session.recording()?);
        drop(self.sender);
        self.writer.join().ok()?
    }
}

pub struct ReplayFile {
    path: PathBuf,
    /// The replay that is being played, which may be this very file.
    played: Option<PathBuf>,
    is_written: bool,
    /// Where a copy of what it held before is.
    backup: Option<PathBuf>,
}

impl ReplayFile {
    pub fn new(path: PathBuf, played: Option<PathBuf>) -> ReplayFile {
        ReplayFile { path, played, is_written: false, backup: None }
    }

    /// Fails if a recording could not be written there, or would replace something other than a replay.
    pub fn check(path: &Path) -> io::Result<()> {
        check_writable(path)?;
        let is_named_as_one = extension(&path.to_string_lossy()) == "replay";
        if holds_something(path) && !is_named_as_one && !reads_like_a_replay(&fs::read(path)?) {
            return Err(io::Error::other("it is not a replay, and recording would replace it"));
        }
        Ok(())
    }

    /// Gives what to tell the user.
    pub fn save(&mut self, recording: &Recording) -> io::Result<String> {
        let path = &self.path;
        if !self.is_written && holds_something(path) {
            let old = fs::read(path)?;
            // Comparing contents sees through links and other spellings of a path.
            let is_played = |played: &PathBuf| played.is_file() && fs::read(played).is_ok_and(|it| it == old);
            if self.played.as_ref().is_some_and(is_played) && !recording.has_own_keys {
                return Ok(format!("{} is as it was, since you did not take over from it", path.display()));
            }
            let backup = first_free(|number| path.with_added_extension(format!("old{number}")));
            write_new(&backup, &old, &mut Vec::new())?;
            self.backup = Some(backup);
        }
        let needless_backup = self.backup.as_ref().filter(|_| !self.is_written);
        write_whole(path, recording.text.as_bytes()).inspect_err(|_| _ = needless_backup.map(fs::remove_file))?;
        self.is_written = true;
        let backup = self.backup.as_ref().map(|backup| format!("; what it held before is in {}", backup.display()));
        Ok(recording.report(path) + backup.as_deref().unwrap_or_default())
    }
}

fn holds_something(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// It goes by each line's first word, since a replay that no longer fits the game is still a replay.
fn reads_like_a_replay(bytes: &[u8]) -> bool {
    let text = Source::decode("", bytes).text.to_lowercase();
    let first_words = text.lines().filter_map(|line| line.split('#').next()?.split_whitespace().next());
    let starts_a_line = |word: &str| KEYWORDS.contains(&word) || word.trim_end_matches(',').parse::<u64>().is_ok();
    // A level's rows can all look like comments.
    first_words.clone().next().is_some() && first_words.into_iter().all(starts_a_line)
}
