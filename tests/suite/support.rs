//! Games for tests: built in memory, or written to a folder for the real binary.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::Command;

use pixelstep::internals::content::Overrides;
use pixelstep::internals::files::{Diagnostic, Files};
use pixelstep::internals::physics::Slot;
use pixelstep::internals::platform::Folder;
use pixelstep::internals::script::api::BUILT_IN_FIELDS;
use pixelstep::internals::sim::{Options, fields_json};
use pixelstep::internals::tools::{self, Event, Game, Session, Wanted};
use pixelstep::internals::world::{Input, Name, to_json};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

pub const LEVEL: &str = "assets/levels/test.txt";
pub const TUNING: &str = "scripts/tuning.rhai";

/// Takes off the indentation that all lines share, so that a picture can sit in a test.
pub fn dedent(text: &str) -> String {
    let lines = || text.lines().skip_while(|line| line.trim().is_empty());
    let indent = lines().filter(|line| !line.trim().is_empty()).map(|line| line.len() - line.trim_start().len()).min();
    lines().map(|line| format!("{}\n", line.get(indent.unwrap_or(0)..).unwrap_or_default())).collect()
}

pub fn script_path(kind: &str) -> String {
    format!("scripts/entities/{kind}.rhai")
}

/// The files of a game whose level `test` is the one to play.
#[derive(Clone)]
pub struct Scene {
    pub files: Files,
    pub options: Options,
}

impl Scene {
    /// Nothing but the level.
    pub fn bare(level: &str) -> Scene {
        Scene { files: Files::default(), options: Options { level: Some("test".to_owned()), ..Options::default() } }
            .file(LEVEL, level)
    }

    /// The level, with the whole sample game round it.
    pub fn sample(level: &str) -> Scene {
        Scene { files: crate::sample::files(), ..Scene::bare("") }.file(LEVEL, level)
    }

    /// Likewise with the first release's sample, for a test that edits its scripts or knows its levels.
    pub fn pinned(level: &str) -> Scene {
        Scene { files: crate::released::released("sample").files, ..Scene::bare("") }.file(LEVEL, level)
    }

    pub fn file(mut self, path: &str, text: &str) -> Scene {
        self.files.insert(path, dedent(text));
        self
    }

    pub fn kind(self, kind: &str, script: &str) -> Scene {
        self.file(&script_path(kind), script)
    }

    /// Like `--set`.
    pub fn set(mut self, name: &str, value: &str) -> Scene {
        self.options.overrides.insert(name.to_owned(), value.to_owned());
        self
    }

    pub fn try_start(&self) -> Result<Run, String> {
        let game = Game::load(self.files.clone(), &self.options).map_err(|findings| render(&findings))?;
        Ok(Run {
            game,
            files: self.files.clone(),
            overrides: self.options.overrides.clone(),
            prints: Vec::new(),
            sounds: Vec::new(),
            notices: Vec::new(),
        })
    }

    #[track_caller]
    pub fn start(&self) -> Run {
        self.try_start().unwrap_or_else(|errors| panic!("the game did not load:\n{errors}"))
    }

    /// As the window would play it.
    #[track_caller]
    pub fn session(&self) -> Session {
        let session = Session::open(self.files.clone(), self.options.clone());
        assert_eq!(render(&session.reloader.errors), "");
        session
    }

    /// Writes the files to a new folder.
    pub fn on_disk(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        self.files.under("").for_each(|path| write(&folder.path().join(path), self.files.bytes(path).unwrap()));
        folder
    }
}

/// The window's tools, on a game in a real folder.
pub struct Desk {
    pub tools: tools::Desk,
    pub folder: TempDir,
}

impl Deref for Desk {
    type Target = tools::Desk;
    fn deref(&self) -> &tools::Desk {
        &self.tools
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut tools::Desk {
        &mut self.tools
    }
}

impl Desk {
    pub fn open(scene: &Scene) -> Desk {
        let folder = scene.on_disk();
        let session = Session::open(Folder::new(folder.path()).scan(), scene.options.clone());
        Desk { tools: tools::Desk::new(session), folder }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// As another program would.
    pub fn save(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        write(&self.path(path), bytes);
        self.tools.session.reload(Folder::new(self.folder.path()).scan());
        self.update(Wanted::Nothing);
    }
}

/// Takes a session's events, and gives its notices, one a line.
pub fn take_reports(session: &mut Session) -> String {
    let report = |event| if let Event::Report(text) | Event::Saved(text) = event { Some(text + "\n") } else { None };
    session.events.drain(..).filter_map(report).collect()
}

pub fn render(findings: &[Diagnostic]) -> String {
    findings.iter().map(|finding| format!("{finding}\n")).collect()
}

/// Holds the actions in a list such as `"right jump"`.
pub fn holding(actions: &str) -> Input {
    Input::holding(actions.split_whitespace().map(Name::new))
}

pub struct Run {
    pub game: Game,
    pub prints: Vec<String>,
    pub sounds: Vec<String>,
    /// Of the last reload.
    pub notices: Vec<String>,
    files: Files,
    overrides: Overrides,
}

impl Run {
    pub fn try_hold(&mut self, ticks: u32, actions: &str) -> Result<(), String> {
        (0..ticks).try_for_each(|_| {
            let (result, effects) = self.game.tick(&holding(actions), None);
            self.prints.extend(effects.prints);
            self.sounds.extend(effects.sounds.iter().map(|sound| sound.name.to_string()));
            result.map_err(|error| error.to_string())
        })
    }

    #[track_caller]
    pub fn hold(&mut self, ticks: u32, actions: &str) -> &mut Run {
        self.try_hold(ticks, actions).unwrap_or_else(|error| panic!("a tick failed:\n{error}"));
        self
    }

    #[track_caller]
    pub fn wait(&mut self, ticks: u32) -> &mut Run {
        self.hold(ticks, "")
    }

    /// Holds `actions` until `done`, and gives the ticks that took.
    #[track_caller]
    pub fn hold_until(&mut self, actions: &str, done: impl Fn(&Run) -> bool) -> u32 {
        (1..=2000).find(|_| done(self.hold(1, actions))).expect("it never happened")
    }

    /// Saves a file with `from` replaced by `to`.
    #[track_caller]
    pub fn edit(&mut self, path: &str, from: &str, to: &str) -> Result<(), String> {
        let text = self.files.source(path).unwrap().text;
        assert!(text.contains(from), "{path} has no {from:?}");
        self.save(path, &text.replace(from, to))
    }

    pub fn save(&mut self, path: &str, text: &str) -> Result<(), String> {
        self.change_files(|files| files.insert(path, dedent(text)))
    }

    pub fn change_files(&mut self, change: impl FnOnce(&mut Files)) -> Result<(), String> {
        change(&mut self.files);
        self.game
            .reload(self.files.clone(), &self.overrides)
            .map(|notices| self.notices = notices)
            .map_err(|findings| render(&findings))
    }

    pub fn slots(&self, kind: &str) -> Vec<Slot> {
        self.game.world().of_kind(Name::new(kind)).collect()
    }

    pub fn count(&self, kind: &str) -> usize {
        self.slots(kind).len()
    }

    /// A field, built in or not, of each entity of a kind.
    #[track_caller]
    pub fn all(&self, kind: &str, field: &str) -> Vec<Value> {
        let world = self.game.world();
        let read = |slot| match BUILT_IN_FIELDS.iter().find(|built_in| built_in.name == field) {
            Some(built_in) => to_json(&(built_in.get)(world, slot)),
            None => {
                fields_json(world.entity(slot)).remove(field).unwrap_or_else(|| panic!("{kind} has no field {field}"))
            }
        };
        self.slots(kind).into_iter().map(read).collect()
    }

    /// A field of the oldest entity of a kind.
    #[track_caller]
    pub fn get(&self, kind: &str, field: &str) -> Value {
        self.all(kind, field).into_iter().next().unwrap_or_else(|| panic!("there is no {kind}"))
    }

    #[track_caller]
    pub fn at(&self, kind: &str) -> (i64, i64) {
        (self.get(kind, "x").as_i64().unwrap(), self.get(kind, "y").as_i64().unwrap())
    }
}

/// Writes a file, and any folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// As UTF-8, that with a mark, UTF-16 both ways round, or Latin-1.
pub fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.chars().map(|latin_1| latin_1 as u8).collect(),
    }
}

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The real binary, in `folder`, with no display.
pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pixelstep"));
    command.current_dir(folder).args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn pixelstep(folder: &Path, arguments: &[&str]) -> Output {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

/// The same cases on every run, and no files left behind. CI runs that many, and a newcomer the first quarter.
pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = if std::env::var_os("PIXELSTEP_ALL_CASES").is_some() { cases } else { cases.div_ceil(4) };
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}
