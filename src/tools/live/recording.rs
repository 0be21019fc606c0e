//! A run as the text of a replay.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::game::Game;
use crate::content::Content;
use crate::platform::{Folder, write_new};
use crate::sim::{InputLog, Replay, Start};
use crate::world::Input;

const REPLAYS: &str = "tests/replays";

pub struct Recording {
    pub text: String,
    ticks: u64,
    /// Why it may not reproduce the run.
    caveat: Option<String>,
    /// The player did something, rather than only watch a replay.
    pub(super) has_own_keys: bool,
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
        let recording = Recording::new(
            &game.replay,
            &game.first_level,
            &game.content,
            inputs,
            takeover,
            game.why_a_replay_may_differ(),
        );
        Recording { has_own_keys: takeover.is_some(), ..recording }
    }

    /// A run with no window, as far as its `moment`. Each `reach` is there as the keys that it found.
    pub fn of_replay(Start { replay, level, moment, .. }: &Start) -> Recording {
        let mut inputs = replay.inputs.clone();
        inputs.truncate(moment.world.tick);
        inputs.push(&Input::default(), moment.world.tick - inputs.end());
        Recording::new(replay, level, &moment.content, inputs, None, None)
    }

    /// The run followed `replay` up to the tick of the `takeover`.
    fn new(
        replay: &Replay,
        level: &str,
        content: &Content,
        inputs: InputLog,
        takeover: Option<u64>,
        caveat: Option<String>,
    ) -> Recording {
        let mut notes = replay.notes.clone();
        notes.retain(|(tick, _)| *tick <= takeover.unwrap_or(inputs.end()));
        // The command line and the saves can add to what the replay's own lines gave.
        notes.retain(|(_, note)| !matches!(note.split_whitespace().next(), Some("remember" | "saved")));
        notes.splice(0..0, replay.memory_lines().into_iter().map(|line| (0, line)));

        let mut comments =
            Vec::from_iter(caveat.iter().map(|why| format!("{}{}.", why[..1].to_uppercase(), &why[1..])));
        for (name, value) in &content.overrides {
            comments.push(format!("Recorded with --set {name}={value}"));
        }
        notes.retain(|(_, note)| !comments.iter().any(|comment| note.strip_prefix("# ") == Some(comment)));
        Recording {
            text: Replay::write(comments.into_iter(), level, replay.seed.unwrap_or(0), &inputs, &notes),
            ticks: inputs.end(),
            caveat,
            has_own_keys: false,
            root: Folder::of(&content.files).map(|folder| folder.root().to_owned()),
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

    pub(super) fn report(&self, path: &Path) -> String {
        let caveat = self.caveat.as_ref().map(|why| format!("; {why}")).unwrap_or_default();
        format!("recorded {} ticks in {}{caveat}", self.ticks, path.display())
    }
}

pub(super) fn first_free(path_for: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(path_for).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
