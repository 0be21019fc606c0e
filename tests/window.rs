//! The real window, under Xvfb, with real key presses. Run with `cargo test --test window -- --ignored`.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

const PIXELSTEP: &str = env!("CARGO_BIN_EXE_pixelstep");
const PATIENCE: Duration = Duration::from_secs(30);
const TUNING: &str = "scripts/tuning.rhai";
const PLAYER: &str = "scripts/entities/player.rhai";
const FLOOR: i64 = 160;
/// Of the trail under the newest scripts.
const TRAIL_COLOR: [u8; 3] = [0xff, 0xd7, 0x5e];

struct Process(Child);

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
fn sample_game() -> TempDir {
    let folder = TempDir::new().unwrap();
    assert!(Command::new(PIXELSTEP).arg("new").arg(folder.path()).output().unwrap().status.success());
    let floor = "#".repeat(2000);
    fs::write(folder.path().join("assets/levels/flat.txt"), format!("{}..P\n{floor}\n{floor}", ".\n".repeat(9)))
        .unwrap();
    folder
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "never saw {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

struct Window {
    game: Process,
    _screen: Process,
    display: String,
    folder: PathBuf,
    trace: Receiver<String>,
    log: Receiver<String>,
}

impl Window {
    fn launch(folder: &Path, arguments: &[&str]) -> Window {
        let xvfb = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1280x800x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut screen = Process(xvfb.expect("Xvfb should be installed"));
        let display = format!(":{}", lines_of(screen.0.stdout.take().unwrap()).recv_timeout(PATIENCE).unwrap());
        let mut command = Command::new(PIXELSTEP);
        // Only this file, if there is one, says what sound devices there are.
        command.env("ALSA_CONFIG_PATH", folder.join("alsa.conf")).env("DISPLAY", &display);
        command.current_dir(folder).args(["play", "--trace", "player"]).args(arguments);
        let mut game = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let (trace, log) = (lines_of(game.0.stdout.take().unwrap()), lines_of(game.0.stderr.take().unwrap()));
        Window { game, _screen: screen, display, folder: folder.to_owned(), trace, log }
    }

    /// Running the level `flat`, with the pointer over the window so that it gets the keys.
    fn open(folder: &Path) -> Window {
        let window = Window::launch(folder, &["--level", "flat"]);
        window.until(|_| true);
        window.xdotool("mousemove 100 100");
        window
    }

    fn tool(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        assert!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn xdotool(&self, arguments: &str) {
        self.tool("xdotool", arguments);
    }

    /// The pixels of the screen that have that colour.
    fn pixels_of(&self, color: [u8; 3]) -> Vec<(u32, u32)> {
        let screen = image::load_from_memory(&self.tool("import", "-window root png:-")).unwrap().into_rgb8();
        screen.enumerate_pixels().filter(|(.., pixel)| pixel.0 == color).map(|(x, y, _)| (x, y)).collect()
    }

    #[track_caller]
    fn until(&self, wanted: impl Fn(&Value) -> bool) -> Value {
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
    fn catch_up(&self) -> Option<u64> {
        self.trace.try_iter().last().map(|line| serde_json::from_str::<Value>(&line).unwrap()["tick"].as_u64().unwrap())
    }

    #[track_caller]
    fn await_log(&self, part: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.log.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(part)).unwrap_or_else(|| panic!("the log never had {part:?}"))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap()
    }

    #[track_caller]
    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from));
        fs::write(self.folder.join(path), text.replace(from, to)).unwrap();
    }

    fn jump_height(&self) -> i64 {
        self.catch_up();
        self.xdotool("keydown x");
        self.until(|player| player["state"] == "air");
        let top = self.until(|player| player["yvel"].as_f64() >= Some(0.0));
        self.xdotool("keyup x");
        self.until(|player| player["state"] == "ground");
        FLOOR - top["y"].as_i64().unwrap()
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_play_the_game_and_saves_change_it_break_it_and_mend_it() {
    let folder = sample_game();
    let mut window = Window::open(folder.path());
    window.xdotool("keydown Right");
    window.until(|player| player["x"].as_i64() > Some(80));
    window.xdotool("keyup Right");
    window.until(|player| player["xvel"] == 0.0);
    assert_eq!(window.jump_height(), 49);

    window.edit(TUNING, "grav = 0.17", "grav = 0.25");
    window.await_log("reloaded scripts/tuning.rhai in ");
    window.await_log("height 49 → 34 px, 3.1 → 2.1 tiles");
    assert_eq!(window.jump_height(), 34);

    window.edit(PLAYER, "round_vel();", "round_vell();");
    window.await_log("did you mean `round_vel`?");
    assert_eq!(window.jump_height(), 34, "the last good version plays on");

    window.edit(PLAYER, "round_vell();", "round_vel(); this.x = 1 / 0;");
    let failed_tick: u64 = window.await_log("on tick").rsplit(' ').next().unwrap().parse().unwrap();
    std::thread::sleep(Duration::from_millis(500));
    assert!(window.catch_up() < Some(failed_tick), "the game holds");
    window.edit(PLAYER, " this.x = 1 / 0;", "");
    assert_eq!(window.until(|_| true)["tick"], failed_tick, "the failed tick is tried again");
    assert_eq!(window.jump_height(), 34);

    window.xdotool("key Escape");
    eventually("it quit", || window.game.0.try_wait().unwrap().is_some_and(|status| status.success()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn play_and_sim_print_the_same_trace_and_a_recording_repeats_it() {
    let folder = sample_game();
    fs::write(folder.path().join("in.replay"), "seed 7\n40 right\n30 right jump\n1 action\n99 left").unwrap();
    let mut window =
        Window::launch(folder.path(), &["--replay", "in.replay", "--ticks", "170", "--record", "out.replay"]);
    let played: String = window.trace.iter().map(|line| line + "\n").collect();
    assert!(window.game.0.wait().unwrap().success());
    assert_eq!(played.lines().count(), 170);
    for replay in ["in.replay", "out.replay"] {
        let sim = Command::new(PIXELSTEP)
            .current_dir(folder.path())
            .args(["sim", "--trace", "player", "--replay", replay])
            .output();
        assert_eq!(String::from_utf8(sim.unwrap().stdout).unwrap(), played);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_on_a_broken_game_waits_for_the_fix() {
    let folder = sample_game();
    fs::write(folder.path().join("scripts/entities/oops.rhai"), "fn step( {").unwrap();
    let window = Window::launch(folder.path(), &[]);
    window.await_log("oops.rhai:1:");
    window.edit("scripts/entities/oops.rhai", "( {", "() {}");
    assert_eq!(window.until(|_| true)["tick"], 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_released_while_the_window_is_not_focused_does_not_stick() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    let id_of = |search| String::from_utf8(window.tool("xdotool", search)).unwrap().lines().next().unwrap().to_owned();
    let (game, root) = (id_of("search --name pixelstep"), id_of("search --maxdepth 0 --name .*"));
    window.xdotool(&format!("windowfocus --sync {game} keydown Right"));
    window.until(|player| player["xvel"] == 2.23);
    window.xdotool(&format!("mousemove 1270 790 windowfocus {root} keyup Right windowfocus {game}"));
    assert_eq!(window.until(|player| player["xvel"] == 0.0)["state"], "ground");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn dragging_a_slider_changes_only_its_literal() {
    let folder = sample_game();
    let window = Window::open(folder.path());
    let before = window.read(TUNING);
    // The third slider, to the middle of its range of 0 to 0.5.
    window.xdotool("key F3 sleep 0.5 mousemove 700 198 sleep 0.3 mousedown 1 sleep 0.3 mousemove 773 198");
    window.await_log("→ 34 px");
    assert_eq!(window.read(TUNING), before, "nothing is written until it is let go");
    window.xdotool("mouseup 1");
    window.await_log("saved grav = 0.25");
    assert_eq!(window.read(TUNING), before.replace("grav = 0.17", "grav = 0.25"));
    assert_eq!(window.jump_height(), 34);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn pausing_scrubbing_and_editing_redraws_the_trail_and_plays_on_from_there() {
    let folder = sample_game();
    fs::write(folder.path().join("jump.replay"), "level flat\n30\n50 right jump\n100000").unwrap();
    let window = Window::launch(folder.path(), &["--replay", "jump.replay"]);
    window.until(|player| player["tick"] == 100);
    let handle = || window.pixels_of(TRAIL_COLOR).into_iter().filter(|&(_, y)| y > 520).map(|(x, _)| x).min();
    window.xdotool("mousemove 100 100 key p keydown comma");
    eventually("the timeline's handle at its start", || handle().is_some_and(|x| x < 12));
    window.xdotool("keyup comma");
    // Below the HUD's coin; the view starts 12 px down and is enlarged 3 times.
    let trail_height = || {
        window
            .pixels_of(TRAIL_COLOR)
            .into_iter()
            .filter(|&(_, y)| y > 60)
            .map(|(_, y)| FLOOR - 1 - (12 + i64::from(y) / 3))
            .max()
    };
    eventually("a trail 49 px high", || trail_height() == Some(49));
    window.edit(TUNING, "grav = 0.17", "grav = 0.1");
    eventually("a trail 82 px high", || trail_height() == Some(82));

    window.catch_up();
    window.xdotool("key p");
    assert_eq!(window.until(|_| true)["tick"], 1);
    assert_eq!(
        window.until(|player| player["state"] == "air" && player["yvel"].as_f64() >= Some(0.0))["y"],
        FLOOR - 82
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_picture_is_enlarged_by_a_whole_number_at_any_window_size() {
    let folder = sample_game();
    let player = r##"fn draw_hud() { draw_rect(0, 0, 10, 10, "#010203"); }"##;
    fs::write(folder.path().join(PLAYER), player).unwrap();
    let window = Window::open(folder.path());
    for (width, height, scale) in [(1000, 700, 3), (700, 390, 2), (1280, 800, 4)] {
        window.xdotool(&format!("search --name pixelstep windowsize {width} {height}"));
        let corner = ((width - 320 * scale) / 2, (height - 180 * scale) / 2);
        eventually("a square of whole pixels in the centred view", || {
            let square = window.pixels_of([1, 2, 3]);
            square.len() as u32 == 100 * scale * scale && square[0] == corner
        });
    }
}

#[cfg(feature = "audio")]
mod audio {
    use super::*;

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn with_no_sound_device_it_plays_silently() {
        let folder = sample_game();
        fs::write(folder.path().join("alsa.conf"), "").unwrap();
        let window = Window::open(folder.path());
        window.await_log("no sound device");
        assert_eq!(window.jump_height(), 49);
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn a_jump_is_heard_through_alsa() {
        let folder = sample_game();
        let pipe = folder.path().join("speaker");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let device =
            format!("pcm.default {{ type file; file \"{}\"; format raw; slave.pcm {{ type null }} }}", pipe.display());
        fs::write(folder.path().join("alsa.conf"), device).unwrap();
        // Open for writing too, so that it neither waits for the game nor ends when ALSA reopens it.
        let mut speaker = fs::File::options().read(true).write(true).open(pipe).unwrap();
        let (sender, is_loud) = mpsc::channel();
        std::thread::spawn(move || {
            let mut samples = [0; 4096];
            while speaker.read_exact(&mut samples).is_ok() && sender.send(samples.iter().any(|&byte| byte != 0)).is_ok()
            {
                std::thread::sleep(Duration::from_millis(5));
            }
        });
        let window = Window::open(folder.path());
        assert!((0..20).all(|_| is_loud.recv_timeout(PATIENCE) == Ok(false)), "it is silent until the jump");
        window.jump_height();
        eventually("a sound", || is_loud.try_iter().any(|is_loud| is_loud));
    }
}
