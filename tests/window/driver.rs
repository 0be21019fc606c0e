//! Runs the real binary on a screen of its own, and works it with xdotool.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PIXELSTEP: &str = env!("CARGO_BIN_EXE_pixelstep");
pub const PATIENCE: Duration = Duration::from_secs(30);
pub const TUNING: &str = "scripts/tuning.rhai";
pub const PLAYER: &str = "scripts/entities/player.rhai";
pub const FLOOR: i64 = 160;
/// Of the trail under the newest scripts.
pub const TRAIL_COLOR: [u8; 3] = [0xff, 0xd7, 0x5e];

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn lines_of(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}

/// A copy of the sample game with a long, flat level called `flat`.
pub fn sample_game() -> TempDir {
    let folder = TempDir::new().unwrap();
    assert!(Command::new(PIXELSTEP).arg("new").arg(folder.path()).output().unwrap().status.success());
    let floor = "#".repeat(2000);
    fs::write(folder.path().join("assets/levels/flat.txt"), format!("{}..P\n{floor}\n{floor}", ".\n".repeat(9)))
        .unwrap();
    folder
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "never saw {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Window {
    pub game: Process,
    _screen: Process,
    display: String,
    folder: PathBuf,
    pub trace: Receiver<String>,
    log: Receiver<String>,
}

impl Window {
    pub fn launch(folder: &Path, arguments: &[&str]) -> Window {
        Window::launch_after("true", folder, arguments)
    }

    /// `setup` is a shell command, run on the new screen in the game's own process.
    pub fn launch_after(setup: &str, folder: &Path, arguments: &[&str]) -> Window {
        let xvfb = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1920x1200x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut screen = Process(xvfb.expect("Xvfb should be installed"));
        let display = format!(":{}", lines_of(screen.0.stdout.take().unwrap()).recv_timeout(PATIENCE).unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{setup} && exec \"$@\""), "sh", PIXELSTEP]);
        // Only this file, if there is one, says what sound devices there are.
        command.env("ALSA_CONFIG_PATH", folder.join("alsa.conf")).env("DISPLAY", &display);
        if std::env::var_os("PULSE_SERVER").is_none() {
            command.env("PULSE_SERVER", format!("unix:{}", folder.join("no-server").display()));
        }
        command.current_dir(folder).args(["play", "--trace", "player"]).args(arguments);
        let mut game = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let (trace, log) = (lines_of(game.0.stdout.take().unwrap()), lines_of(game.0.stderr.take().unwrap()));
        Window { game, _screen: screen, display, folder: folder.to_owned(), trace, log }
    }

    /// Running the level `flat`, with the pointer over the window so that it gets the keys.
    pub fn open(folder: &Path) -> Window {
        Window::launch(folder, &["--level", "flat"]).ready()
    }

    pub fn ready(self) -> Window {
        self.until(|_| true);
        self.xdotool("mousemove 100 100");
        self
    }

    /// While the game runs: does it, and waits for more ticks than two frames can hold, so that the tools have seen it.
    pub fn act(&self, arguments: &str) {
        self.xdotool(arguments);
        self.catch_up();
        for _ in 0..25 {
            self.until(|_| true);
        }
    }

    /// Even while the game is paused: waits until the window has seen all that was done to it.
    pub fn await_frame(&self) {
        // The second comes in a later frame than the first.
        for _ in 0..2 {
            self.xdotool("key F9");
            self.await_log("recorded ");
        }
    }

    pub fn click(&self, (x, y): (u32, u32)) {
        self.act(&format!("mousemove {x} {y} click 1"));
    }

    #[track_caller]
    pub fn await_exit(&mut self) -> Option<i32> {
        eventually("it quit", || self.game.0.try_wait().unwrap().is_some());
        self.game.0.wait().unwrap().code()
    }

    /// Waits until no more ticks come, and gives the last.
    #[track_caller]
    pub fn await_pause(&self) -> Option<u64> {
        let mut last = None;
        eventually("a pause", || {
            std::thread::sleep(Duration::from_millis(500));
            self.catch_up().inspect(|&tick| last = Some(tick)).is_none()
        });
        last
    }

    pub fn tool(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn xdotool(&self, arguments: &str) {
        self.tool("xdotool", arguments);
    }

    /// The pixels of the screen that have that colour.
    pub fn pixels_of(&self, color: [u8; 3]) -> Vec<(u32, u32)> {
        let screen = image::load_from_memory(&self.tool("import", "-window root png:-")).unwrap().into_rgb8();
        screen.enumerate_pixels().filter(|(.., pixel)| pixel.0 == color).map(|(x, y, _)| (x, y)).collect()
    }

    #[track_caller]
    pub fn until(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let line = self.trace.recv_timeout(PATIENCE).ok().filter(|_| started.elapsed() < PATIENCE);
            let line = line.unwrap_or_else(|| {
                panic!("the trace never got there; the log has {:#?}", self.log.try_iter().collect::<Vec<_>>())
            });
            let player = serde_json::from_str(&line).unwrap();
            if wanted(&player) {
                return player;
            }
        }
    }

    /// The tick of the newest line so far.
    pub fn catch_up(&self) -> Option<u64> {
        self.trace.try_iter().last().map(|line| serde_json::from_str::<Value>(&line).unwrap()["tick"].as_u64().unwrap())
    }

    #[track_caller]
    pub fn await_log(&self, part: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.log.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(part)).unwrap_or_else(|| panic!("the log never had {part:?}"))
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from));
        fs::write(self.folder.join(path), text.replace(from, to)).unwrap();
    }

    pub fn jump_height(&self) -> i64 {
        self.catch_up();
        self.xdotool("keydown x");
        self.until(|player| player["state"] == "air");
        let top = self.until(|player| player["yvel"].as_f64() >= Some(0.0));
        self.xdotool("keyup x");
        self.until(|player| player["state"] == "ground");
        FLOOR - top["y"].as_i64().unwrap()
    }
}
