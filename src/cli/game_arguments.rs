//! The arguments that several commands share, and what they name.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;

use super::console::{Failure, cannot_write, say};
use crate::content::{Content, Overrides};
use crate::files::{Diagnostic, Files, Source};
use crate::platform::{Folder, new_host};
use crate::script::Host;
use crate::sim::Options;
use crate::tools::ReplayFile;

#[derive(Args)]
pub struct GameArguments {
    /// The game's folder [default: the current one if it has scripts/, else the built-in game]
    game: Option<PathBuf>,
    /// Override a tuning constant, or as FILE.NAME any other; those computed from it follow (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    set: Vec<(String, String)>,
}

/// A game, and what each run of it starts with.
#[derive(Args)]
pub struct StartArguments {
    #[command(flatten)]
    pub game: GameArguments,
    /// Start as if the game had remembered this; the value is a Rhai literal (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    remember: Vec<(String, String)>,
    /// Start as if the game had saved this, likewise (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    saved: Vec<(String, String)>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub start: StartArguments,
    /// The level to start in
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The seed of the random numbers [default: the replay's, else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Take the input from a replay file
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Stop after N ticks [default for sim: the replay's length, else 600]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// After each tick, print a JSON line for each entity of this kind (repeatable)
    #[arg(long, value_name = "KIND")]
    pub trace: Vec<String>,
    /// Write the keys that are played as a replay file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

fn name_and_value(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').map(|(name, value)| (name.trim(), value.trim())).unwrap_or_default();
    if name.is_empty() || value.is_empty() {
        return Err("expected a name and a value, such as grav=0.2".to_owned());
    }
    Ok((name.to_owned(), value.to_owned()))
}

impl GameArguments {
    pub fn folder(&self) -> Result<Option<Folder>, Failure> {
        match &self.game {
            Some(path) if path.join("scripts").is_dir() || path.join("assets").is_dir() => Ok(Some(Folder::new(path))),
            Some(path) if path.is_file() => {
                let help = "name the folder that holds `scripts`; `--level` and `--replay` choose what to play in it";
                let error = Diagnostic::error(format!("{} is a file, and a game is a folder", path.display()));
                Err(Failure::Usage(error.help(help)))
            }
            Some(path) => {
                let help = format!("`pixelstep new {}` writes one there", path.display());
                let error =
                    Diagnostic::error(format!("there is no game in {}: it has no scripts folder", path.display()));
                Err(Failure::Usage(error.help(help)))
            }
            None => Ok(Path::new("scripts").is_dir().then(|| Folder::new(Path::new(".")))),
        }
    }

    pub fn files(&self, built_in: &Files) -> Result<Files, Failure> {
        let scan = |folder: Folder| match std::env::var_os("PIXELSTEP_POLL") {
            Some(_) => folder.polled("PIXELSTEP_POLL is set").scan(),
            None => folder.scan(),
        };
        Ok(self.folder()?.map(scan).unwrap_or_else(|| {
            say("no scripts folder here, so this is the built-in game; `pixelstep new DIR` gives an editable copy");
            built_in.clone()
        }))
    }

    /// The game's replay files, or why each cannot be read.
    pub fn replays(&self, built_in: &Files) -> Result<Vec<Result<Source, Diagnostic>>, Failure> {
        let files = self.folder()?.map_or_else(|| built_in.clone(), |folder| folder.scan_folders(&["tests/replays"]));
        let paths = files.under("tests/replays/").filter(|path| crate::files::extension(path) == "replay");
        Ok(paths.map(|path| files.source(path)).collect())
    }

    pub fn load(&self, built_in: &Files) -> Result<(Rc<Host>, Rc<Content>), Failure> {
        let host = new_host();
        let content = Content::load(&host, self.files(built_in)?, &self.overrides(), &Content::default())?;
        Ok((host, Rc::new(content)))
    }

    pub fn overrides(&self) -> Overrides {
        self.set.iter().cloned().collect()
    }
}

impl StartArguments {
    pub fn options(&self) -> Options {
        let (remembered, given_saves) = (self.remember.clone(), self.saved.clone());
        Options { overrides: self.game.overrides(), remembered, given_saves, ..Options::default() }
    }
}

impl RunArguments {
    pub fn options(&self) -> Result<Options, Failure> {
        let replay = self.replay.as_deref().map(read_replay).transpose()?;
        if let Some(path) = &self.record {
            ReplayFile::check(path).map_err(|cause| cannot_write(path, &cause))?;
        }
        Ok(Options { level: self.level.clone(), seed: self.seed, replay, ..self.start.options() })
    }
}

pub fn read_replay(path: &Path) -> Result<Source, Failure> {
    let unread =
        |cause| Failure::Usage(Diagnostic::error(format!("cannot read the replay {}: {cause}", path.display())));
    Ok(Source::decode(&path.to_string_lossy(), &fs::read(path).map_err(unread)?))
}
