//! A run as a replay file, and saving that without losing any other.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::game::Game;
use crate::platform::{Folder, write_new, write_whole};
use crate::sim::Replay;
use crate::world::Input;

const REPLAYS: &str = "tests/replays";

pub struct Recording {
    pub text: String,
    ticks: u64,
    /// Scripts or levels changed during the run.
    may_differ: bool,
    /// The player did something, rather than only watch a replay.
    has_own_keys: bool,
    /// The game's folder, unless it is built in.
    root: Option<PathBuf>,
}

impl Recording {
    /// The run up to the game's present tick, and then `further`. It keeps the `expect` lines and
    /// comments of a replay for as long as the run followed that.
    pub fn of(game: &Game, further: &[Input]) -> Recording {
        let mut inputs = game.timeline.inputs.clone();
        inputs.truncate(game.world().tick);
        for input in further {
            inputs.push(input, 1);
        }
        let takeover = game.timeline.takeover.filter(|&tick| tick < inputs.end());
        let mut notes = game.replay.notes.clone();
        notes.retain(|(tick, _)| *tick <= takeover.unwrap_or(inputs.end()));
        // The command line and the saves can add to what the replay's own lines gave.
        notes.retain(|(_, note)| !matches!(note.split_whitespace().next(), Some("remember" | "saved")));
        notes.splice(0..0, game.replay.memory_lines().into_iter().map(|line| (0, line)));

        let may_differ = game.files_changed_during_run();
        let mut comments = Vec::new();
        if may_differ {
            comments.push("Scripts or levels changed during this run, so it may replay differently.".to_owned());
        }
        for (name, value) in &game.content.overrides {
            comments.push(format!("Recorded with --set {name}={value}"));
        }
        notes.retain(|(_, note)| !comments.iter().any(|comment| note.strip_prefix("# ") == Some(comment)));
        Recording {
            text: Replay::write(comments.into_iter(), &game.first_level, game.seed, &inputs, &notes),
            ticks: inputs.end(),
            may_differ,
            has_own_keys: takeover.is_some(),
            root: Folder::of(&game.content.files).map(|folder| folder.root().to_owned()),
        }
    }

    /// Saves it among the game's replays, under a name that is not taken. Gives what to tell the user.
    pub fn save_as_new(&self) -> io::Result<String> {
        let root = self.root.clone().unwrap_or_default();
        let folder = Path::new(if self.root.is_some() { REPLAYS } else { "" });
        let missing: Vec<_> = folder.ancestors().map(|part| root.join(part)).filter(|path| !path.exists()).collect();
        let path = first_free(|number| root.join(folder).join(format!("run-{number}.replay")));
        let result = fs::create_dir_all(root.join(folder)).and_then(|()| write_new(&path, self.text.as_bytes()));
        if result.is_err() {
            missing.iter().for_each(|made| _ = fs::remove_dir(made));
        }
        result.map(|()| self.report(path.strip_prefix(&root).unwrap_or(&path)))
    }

    /// Saves it as `path`, which may be the very replay that was `played`. Gives what to tell the user.
    pub fn save_as(&self, path: &Path, played: Option<&Path>) -> io::Result<String> {
        let is_the_replay = played.is_some_and(|played| is_same_replay(played, path));
        if !is_the_replay {
            return write_whole(path, self.text.as_bytes()).map(|()| self.report(path));
        }
        if !self.has_own_keys {
            return Ok(format!("{} is as it was, since you did not take over from it", path.display()));
        }
        let backup = first_free(|number| path.with_added_extension(format!("old{number}")));
        write_new(&backup, &fs::read(path)?)?;
        write_whole(path, self.text.as_bytes()).inspect_err(|_| _ = fs::remove_file(&backup))?;
        Ok(format!("{}; what it held before is in {}", self.report(path), backup.display()))
    }

    fn report(&self, path: &Path) -> String {
        let caveat =
            if self.may_differ { "; scripts or levels changed during it, so it may replay differently" } else { "" };
        format!("recorded {} ticks in {}{caveat}", self.ticks, path.display())
    }
}

/// Comparing contents sees through links and other spellings of a path.
fn is_same_replay(one: &Path, other: &Path) -> bool {
    one.is_file()
        && other.is_file()
        && fs::read(one).is_ok_and(|bytes| fs::read(other).is_ok_and(|other| other == bytes))
}

fn first_free(path_for: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(path_for).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
