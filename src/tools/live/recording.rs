//! A run as the text of a replay.

use std::io;
use std::path::{Path, PathBuf};

use super::game::Game;
use crate::content::Content;
use crate::platform::{Folder, first_free, write_new};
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
        Recording::new(&game.replay, &game.content, inputs, takeover, game.why_a_replay_may_differ())
    }

    /// A run with no window, as far as its `moment`. Each `reach` is there as the keys that it found.
    pub fn of_replay(Start { replay, moment, .. }: &Start) -> Recording {
        let mut inputs = replay.inputs.clone();
        inputs.truncate(moment.world.tick);
        inputs.push(&Input::default(), moment.world.tick - inputs.end());
        Recording::new(replay, &moment.content, inputs, None, None)
    }

    /// The run followed `replay` up to the tick of the `takeover`.
    fn new(
        replay: &Replay,
        content: &Content,
        inputs: InputLog,
        takeover: Option<u64>,
        caveat: Option<String>,
    ) -> Recording {
        let mut notes = replay.notes.clone();
        notes.retain(|(tick, _)| *tick <= takeover.unwrap_or(inputs.end()));

        let mut comments =
            Vec::from_iter(caveat.iter().map(|why| format!("{}{}.", why[..1].to_uppercase(), &why[1..])));
        for (name, value) in &content.overrides {
            comments.push(format!("Recorded with --set {name}={value}"));
        }
        notes.retain(|(_, note)| !comments.iter().any(|comment| note.strip_prefix("# ") == Some(comment)));
        Recording {
            text: replay.write(&comments, &inputs, &notes),
            ticks: inputs.end(),
            caveat,
            has_own_keys: takeover.is_some(),
            root: Folder::of(&content.files).map(|folder| folder.root().to_owned()),
        }
    }

    /// Saves it among the game's replays, under a name that is not taken. Gives what to tell the user.
    pub fn save_as_new(&self) -> io::Result<String> {
        let root = self.root.clone().unwrap_or_default();
        let folder = Path::new(if self.root.is_some() { REPLAYS } else { "" });
        let path = first_free(|number| root.join(folder).join(format!("run-{number}.replay")));
        write_new(&path, self.text.as_bytes(), &mut Vec::new())?;
        Ok(self.report(path.strip_prefix(&root).unwrap_or(&path)))
    }

    pub(super) fn report(&self, path: &Path) -> String {
        let caveat = self.caveat.as_ref().map(|why| format!("; {why}")).unwrap_or_default();
        format!("recorded {} ticks in {}{caveat}", self.ticks, path.display())
    }
}
