//! Sound files, what a real PulseAudio server hears, and saves in the real window.
//! Run all with `cargo test --test sound -- --include-ignored`.
//!
//! The files in `sounds/` are 0.2 s of a 200 Hz sine at half of full scale, 22,050 frames a second, encoded by SoX
//! and LAME.

use std::f32::consts::TAU;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use pixelstep::internals::content::Content;
use pixelstep::internals::platform::{Audio, Clip, new_host};
use pixelstep::internals::script::Sound;
use pixelstep::internals::sim::saves;
use pixelstep::internals::world::{Music, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use driver::{Process, Window, eventually};

#[expect(dead_code)]
#[path = "window/driver.rs"]
mod driver;

const OGG: &[u8] = include_bytes!("sounds/tone.ogg");
const IMA_ADPCM: &[u8] = include_bytes!("sounds/tone-ima.wav");
const MS_ADPCM: &[u8] = include_bytes!("sounds/tone-ms.wav");
const MP3: &[u8] = include_bytes!("sounds/tone.mp3");
const PATIENCE: Duration = Duration::from_secs(60);
/// Of the recording.
const RATE: usize = 48_000;

/// Left and right.
type Frame = [f32; 2];

fn wav(rate: u32, frames: impl Iterator<Item = Frame>) -> Vec<u8> {
    let data: Vec<u8> = frames.flatten().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).collect();
    let word = |number: usize| (number as u32).to_le_bytes();
    let format = [&[1, 0, 2, 0][..], &rate.to_le_bytes(), &word(rate as usize * 4), &[4, 0, 16, 0]].concat();
    [b"RIFF", &word(36 + data.len())[..], b"WAVEfmt ", &word(16), &format, b"data", &word(data.len()), &data].concat()
}

/// The same sine as the files hold.
fn tone() -> Vec<u8> {
    wav(22_050, (0..4410).map(|frame| [0.5 * (frame as f32 * TAU * 200.0 / 22_050.0).sin(); 2]))
}

/// A level that never changes, so that each recorded frame shows its volume.
fn steady(frame: Frame, seconds: usize) -> Vec<u8> {
    wav(8000, std::iter::repeat_n(frame, seconds * 8000))
}

/// The left channel is the time since its start, in hundreds of seconds.
fn clock(right: f32) -> Vec<u8> {
    wav(1000, (0..100_000).map(|frame| [frame as f32 / 100_000.0, right]))
}

fn patched(mut bytes: Vec<u8>, at: usize, patch: &[u8]) -> Vec<u8> {
    bytes[at..at + patch.len()].copy_from_slice(patch);
    bytes
}

/// Mends the checksums of an Ogg file's pages, so that damage gets as far as the decoder.
fn with_checksums(mut ogg: Vec<u8>) -> Vec<u8> {
    let mut starts: Vec<usize> = (0..OGG.len()).filter(|&at| OGG[at..].starts_with(b"OggS")).collect();
    starts.push(OGG.len());
    for page in starts.windows(2) {
        ogg[page[0] + 22..][..4].fill(0);
        let mut sum = 0_u32;
        for &byte in &ogg[page[0]..page[1]] {
            sum ^= u32::from(byte) << 24;
            (0..8).for_each(|_| sum = (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7));
        }
        ogg = patched(ogg, page[0] + 22, &sum.to_le_bytes());
    }
    ogg
}

#[test]
fn each_format_decodes_to_the_tone_and_no_padding() {
    let plain = Clip::decode(&tone()).unwrap();
    // A picture in a tag can hold anything, such as what starts a frame of sound.
    let tagged = [&b"ID3\x03\0\0\0\0\x07\x68"[..], &MP3[..1000], MP3, b"TAG", &[b' '; 125]].concat();
    for file in [OGG, IMA_ADPCM, MS_ADPCM, MP3, &tagged, &[&[0; 700], MP3].concat()] {
        let clip = Clip::decode(file).unwrap();
        assert_eq!((clip.frames(), clip.channels, clip.rate), (4410, 1, 22_050.0));
        let pairs = clip.samples.iter().zip(plain.samples.iter().step_by(2));
        assert!(pairs.map(|(ours, plain)| usize::from(ours.abs_diff(*plain))).sum::<usize>() / 4410 < 200);
    }
}

#[test]
fn a_wav_with_odd_lengths_or_chunks_plays_as_it_does_in_a_browser() {
    let plain = tone();
    let with_chunks = |chunks: &[u8]| [&plain[..36], chunks, &plain[36..]].concat();
    let piped = |length: u32| patched(patched(tone(), 4, &length.to_le_bytes()), 40, &length.to_le_bytes());
    for file in [
        piped(0x7fff_f000),
        piped(u32::MAX),
        patched(tone(), 4, &(plain.len() as u32 - 12).to_le_bytes()),
        with_chunks(b"fact\x08\0\0\0\x3a\x11\0\0\0\0\0\0"),
        with_chunks(b"LIST\x03\0\0\0odd\0"),
        patched(with_chunks(&[2, 0, 0, 0]), 16, &[20]),
    ] {
        assert_eq!(Clip::decode(&file).unwrap().samples, Clip::decode(&plain).unwrap().samples);
    }
    let a_law = patched(patched(tone(), 20, &[6]), 32, &[2, 0, 8]);
    assert_eq!(Clip::decode(&a_law).unwrap().frames(), 2 * 4410);
}

#[test]
fn a_file_that_cannot_be_played_is_told_why() {
    for (file, cause) in [
        (Vec::new(), "not WAV, Ogg or MP3"),
        (b"ID3\x04".to_vec(), "damaged"),
        (MP3[..MP3.len() / 2].to_vec(), "cut short"),
        (b"fLaC".to_vec(), "FLAC"),
        (patched(tone(), 20, &[0x55]), "MP3"),
        (patched(tone(), 20, &[0x99]), "not supported"),
        (patched(OGG.to_vec(), 28, b"OpusHead"), "Opus"),
        (patched(patched(tone(), 22, &[6]), 32, &[12]), "6 channels"),
        (tone()[..1000].to_vec(), "cut short"),
        (wav(8000, std::iter::empty()), "no sound"),
    ] {
        let error = Clip::decode(&file).err().unwrap();
        assert!(error.contains(cause), "{error:?} should have {cause:?}");
    }
    assert!(Clip::decode(&wav(0, [[0.0; 2]].into_iter())).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_clip_that_can_be_mixed(
        file in prop::sample::select(vec![OGG.to_vec(), IMA_ADPCM.to_vec(), MS_ADPCM.to_vec(), MP3.to_vec(), tone()]),
        damage in prop::collection::vec((prop_oneof![4..64_usize, 4..9999_usize], any::<u8>()), 1..4),
    ) {
        let mut file = damage.iter().fold(file, |file, &(at, byte)| {
            let at = at % file.len();
            patched(file, at, &[byte])
        });
        if file.starts_with(b"OggS") {
            file = with_checksums(file);
        }
        if let Ok(clip) = Clip::decode(&file) {
            prop_assert!(clip.frames() > 0 && clip.rate > 0.0 && clip.channels <= 2);
        }
    }
}

/// A sound server that plays to nowhere, and a recording of it.
struct Server {
    _recorder: Process,
    _daemon: Process,
    frames: Receiver<Frame>,
}

impl Server {
    fn start(folder: &Path) -> Server {
        let socket = folder.join("socket");
        _ = fs::remove_file(&socket);
        let mut daemon = Command::new("pulseaudio");
        daemon.args(["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm"]);
        daemon.args(["--realtime=no", "--high-priority=no"]);
        daemon.args(["-L", "module-null-sink sink_name=nowhere format=float32le rate=48000 norewinds=1"]);
        daemon.args(["-L", &format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display())]);
        let daemon = Process(daemon.stderr(Stdio::null()).spawn().expect("pulseaudio should be installed"));
        let started = Instant::now();
        while !Command::new("pactl").arg("info").output().unwrap().status.success() {
            assert!(started.elapsed() < PATIENCE, "the server did not start");
            std::thread::sleep(Duration::from_millis(50));
        }
        let mut recorder = Command::new("parec");
        recorder.args(["-d", "nowhere.monitor", "--format=float32le", "--rate=48000", "--latency-msec=50"]);
        let mut recorder = Process(recorder.env_remove("PULSE_LATENCY_MSEC").stdout(Stdio::piped()).spawn().unwrap());
        let mut output = std::io::BufReader::new(recorder.0.stdout.take().unwrap());
        let (sender, frames) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [[0; 4]; 2];
            while output.read_exact(bytes.as_flattened_mut()).is_ok() {
                _ = sender.send(bytes.map(f32::from_le_bytes));
            }
        });
        frames.recv_timeout(PATIENCE).expect("the recording should start");
        Server { _recorder: recorder, _daemon: daemon, frames }
    }
}

/// Stands in for the window: it shows `world` on every frame, and listens.
struct Stage {
    folder: PathBuf,
    server: Option<Server>,
    audio: Audio,
    world: World,
    content: Content,
    is_quiet: bool,
    notices: Vec<String>,
}

/// Runs the calling test again in a process of its own, whose environment leads to no sound device but its own.
fn on_stage(has_server: bool, test: impl FnOnce(&mut Stage)) {
    const FOLDER: &str = "PIXELSTEP_TEST_STAGE";
    if let Some(folder) = std::env::var_os(FOLDER).map(PathBuf::from) {
        let server = has_server.then(|| Server::start(&folder));
        let (world, content) = Default::default();
        return test(&mut Stage {
            folder,
            server,
            audio: Audio::open(),
            world,
            content,
            is_quiet: false,
            notices: vec![],
        });
    }
    let folder = tempfile::TempDir::new().unwrap();
    let name = std::any::type_name_of_val(&test).split("::").nth(1).unwrap();
    fs::write(folder.path().join("alsa.conf"), "").unwrap();
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args([name, "--exact", "--ignored"]).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    again.envs([FOLDER, "HOME", "XDG_RUNTIME_DIR"].map(|variable| (variable, folder.path())));
    again.env("PULSE_SERVER", format!("unix:{}/socket", folder.path().display()));
    again.env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:").env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    // With a long buffer, a busy machine makes no gaps of its own.
    again.env("PULSE_LATENCY_MSEC", "1000").env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"));
    let output = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(output.contains("1 passed"), "{output}");
}

impl Stage {
    fn save(&mut self, file_name: &str, bytes: &[u8]) {
        let mut files = self.content.files.clone();
        files.insert(&format!("assets/sounds/{file_name}"), bytes);
        self.content = Content::load_as_far_as_possible(&new_host(), files, &Default::default(), &self.content).0;
    }

    fn music(&mut self, name: &str, fade: u32) {
        self.world.soundtrack.music = Music { name: name.into(), fade, loop_from: 0.0, since: self.world.tick };
        self.show();
    }

    fn play(&mut self, name: &str, volume: f64, pitch: f64) {
        self.audio.play(&Sound { name: name.into(), volume, pitch }, &self.content);
    }

    fn show(&mut self) {
        self.audio.follow(&self.world, &self.content, self.is_quiet);
        self.notices.extend(self.audio.take_notices().iter().map(|notice| notice.one_line()));
    }

    fn pass(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world.tick += 1;
            self.show();
        }
    }

    #[track_caller]
    fn show_until(&mut self, mut is_done: impl FnMut(&Stage) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "it never happened; the notices are {:?}", self.notices);
            self.show();
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// The recording, from where it was last left until `count` frames in a row pass the test.
    #[track_caller]
    fn listen(&mut self, count: usize, passes: impl Fn(Frame) -> bool) -> Vec<Frame> {
        let (mut heard, mut in_a_row) = (Vec::new(), 0);
        self.show_until(|stage| {
            stage.server.as_ref().unwrap().frames.try_iter().any(|frame| {
                heard.push(frame);
                in_a_row = if passes(frame) { in_a_row + 1 } else { 0 };
                in_a_row == count
            })
        });
        heard
    }

    #[track_caller]
    fn hear(&mut self, [left, right]: Frame) -> Vec<Frame> {
        self.listen(RATE / 10, |frame| (frame[0] - left).abs() < 0.001 && (frame[1] - right).abs() < 0.001)
    }

    /// What the clock reads when its right channel next has that level.
    #[track_caller]
    fn read_clock(&mut self, right: f32) -> f32 {
        self.listen(100, |frame| (frame[1] - right).abs() < 0.0005).last().unwrap()[0] * 100.0
    }
}

#[test]
#[ignore = "needs pulseaudio"]
fn music_loops_without_a_gap() {
    on_stage(true, |stage| {
        for (name, file, tolerance) in [("a.wav", &tone()[..], 0.002), ("b.ogg", OGG, 0.03), ("c.wav", MS_ADPCM, 0.03)]
        {
            stage.save(name, file);
            stage.music(&name[..1], 0);
            stage.listen(1, |frame| frame[0] > 0.4);
            // Seven times round. The tone repeats every 240 frames, so one frame more or less in the loop shows.
            let heard = stage.listen(RATE * 3 / 2, |_| true);
            let worst = heard.iter().zip(&heard[240..]).map(|(a, b)| (a[0] - b[0]).abs()).fold(0.0, f32::max);
            assert!(worst < tolerance, "{name} is out by {worst}");
            assert!(heard[heard.len() - 240..].iter().any(|frame| frame[1] > 0.45));
            stage.music("", 0);
            stage.hear([0.0; 2]);
        }
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn music_plays_its_intro_only_once() {
    on_stage(true, |stage| {
        stage.save("tune.wav", &wav(8000, (0..8000).map(|frame| if frame < 4000 { [0.5, 0.0] } else { [0.0, 0.5] })));
        stage.world.soundtrack.music = Music { name: "tune".into(), fade: 0, loop_from: 0.5, since: 0 };
        stage.hear([0.5, 0.0]);
        stage.listen(RATE * 2, |frame| frame[0] < 0.1 && frame[1] > 0.4);
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_sound_has_its_volume_and_pitch() {
    on_stage(true, |stage| {
        stage.save("tone.wav", &tone());
        for (bus, volume, pitch) in [(1.0, 1.0, 1.0), (1.0, 0.5, 2.0), (0.25, 2.0, 0.5), (1.0, 4.0, 1.0)] {
            stage.world.soundtrack.sound_volume = bus;
            stage.play("tone", volume, pitch);
            stage.listen(1, |frame| frame[0] > 0.001);
            let heard = stage.hear([0.0; 2]);
            let peak = heard.iter().map(|frame| f64::from(frame[0])).fold(0.0, f64::max);
            assert!((peak - (0.5 * bus * volume).min(1.0)).abs() < 0.002, "{peak}");
            let waves = heard.windows(2).filter(|pair| pair[0][0] >= 0.0 && pair[1][0] < 0.0).count();
            let seconds = (heard.len() - RATE / 10) as f64 / RATE as f64;
            assert!(waves == 40 && (seconds * pitch - 0.2).abs() < 0.001, "{waves} waves in {seconds} s");
        }
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn music_fades_by_ticks_and_has_its_own_volume() {
    on_stage(true, |stage| {
        stage.save("left.wav", &steady([0.8, 0.0], 1));
        stage.save("right.wav", &steady([0.0, 0.8], 1));
        stage.world.soundtrack.sound_volume = 0.0;
        stage.music("left", 40);
        stage.pass(10);
        stage.hear([0.2, 0.0]);
        stage.pass(50);
        stage.hear([0.8, 0.0]);
        stage.music("right", 100);
        stage.pass(25);
        stage.hear([0.6, 0.2]);
        stage.world.soundtrack.music_volume = 0.5;
        let heard = stage.hear([0.3, 0.1]);
        assert!(heard.windows(2).all(|pair| (pair[0][0] - pair[1][0]).abs() < 0.01), "it clicked");
        stage.music("", 10);
        stage.pass(5);
        stage.hear([0.15, 0.05]);
        stage.pass(5);
        stage.hear([0.0; 2]);
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn music_holds_in_a_pause_follows_a_scrub_and_keeps_its_place_in_a_reload() {
    on_stage(true, |stage| {
        stage.save("clock.wav", &clock(0.5));
        stage.world.tick = 600;
        stage.music("clock", 0);
        assert!(stage.read_clock(0.5) < 0.1);

        stage.is_quiet = true;
        let heard = stage.hear([0.0; 2]);
        let paused_at = heard.iter().rfind(|frame| frame[1] > 0.499).unwrap()[0] * 100.0;
        stage.is_quiet = false;
        assert!((stage.read_clock(0.5) - paused_at).abs() < 0.2);

        for seconds in [70, 30] {
            stage.is_quiet = true;
            stage.hear([0.0; 2]);
            stage.world.tick = 600 + seconds * 60;
            stage.show();
            stage.is_quiet = false;
            assert!((stage.read_clock(0.5) - seconds as f32).abs() < 0.2);
        }

        stage.save("clock.wav", &clock(0.25));
        assert!(stage.read_clock(0.25) > 30.0);
        stage.save("clock.wav", &clock(0.75)[..5000]);
        stage.show_until(|stage| !stage.notices.is_empty());
        stage.listen(RATE * 2, |frame| (frame[1] - 0.25).abs() < 0.001);
        assert!(matches!(&stage.notices[..], [only] if only.contains("clock.wav") && only.contains("cut short")));
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_lost_server_is_said_once_and_music_returns_with_it() {
    on_stage(true, |stage| {
        stage.save("tune.wav", &steady([0.5; 2], 1));
        stage.music("tune", 0);
        stage.hear([0.5; 2]);
        stage.server = None;
        stage.show_until(|stage| !stage.notices.is_empty());
        stage.server = Some(Server::start(&stage.folder));
        stage.hear([0.5; 2]);
        assert!(matches!(&stage.notices[..], [only] if only.contains("lost the sound device")));
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn no_device_is_said_once_and_what_was_missed_is_not_played_late() {
    on_stage(false, |stage| {
        stage.save("tune.wav", &steady([0.5, 0.0], 1));
        stage.save("tone.wav", &tone());
        stage.music("tune", 0);
        stage.play("tone", 1.0, 1.0);
        let started = Instant::now();
        stage.show_until(|_| started.elapsed() > Duration::from_secs(4));
        stage.server = Some(Server::start(&stage.folder));
        assert!(stage.hear([0.5, 0.0]).iter().all(|frame| frame[1] == 0.0));
        assert!(matches!(&stage.notices[..], [only] if only.contains("no sound device")));
    });
}

/// A game of one player with that script.
fn write_game(folder: &Path, player: &str, sounds: &[(&str, Vec<u8>)]) {
    let sounds = sounds.iter().map(|(name, bytes)| (format!("assets/sounds/{name}.wav"), bytes.clone()));
    let texts = [(driver::PLAYER, player), ("assets/levels/flat.txt", "P\n#")];
    for (path, bytes) in sounds.chain(texts.map(|(path, text)| (path.to_owned(), text.into()))) {
        fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), bytes).unwrap();
    }
}

#[test]
#[ignore = "needs pulseaudio, Xvfb and xdotool"]
fn the_window_plays_what_scripts_ask_for_and_is_quiet_while_paused() {
    on_stage(true, |stage| {
        let game = stage.folder.join("game");
        let player = r#"fn create() { music("left", #{ fade: 20 }); set_volume("music", 0.5); }
            fn step() { if tick() == 5 { play("right", #{ volume: 0.25, pitch: 0.1 }); } }"#;
        write_game(&game, player, &[("left", steady([0.8, 0.0], 1)), ("right", steady([0.0, 0.8], 30))]);
        let window = Window::open(&game);
        stage.hear([0.4, 0.2]);
        window.xdotool("key F6");
        stage.hear([0.0; 2]);
        window.xdotool("key F6");
        stage.hear([0.4, 0.2]);
        fs::write(game.join("assets/sounds/left.wav"), steady([0.6, 0.0], 1)).unwrap();
        stage.hear([0.3, 0.2]);
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_killed_while_it_saves_leaves_the_file_whole() {
    on_stage(false, |stage| {
        let game = stage.folder.join("game");
        let player = r#"fn create() { let text = ""; text.pad(200_000, 'a'); save("text", text); }
            fn step() { save("ticks", saved("ticks", 0) + 1); }"#;
        write_game(&game, player, &[]);
        let saved_ticks = || match fs::read(game.join(".saves.json")) {
            Ok(bytes) => saves::decode(&bytes).unwrap().get("ticks").map_or(0, |it| it.to_json().as_u64().unwrap()),
            Err(_) => 0,
        };
        let names = || fs::read_dir(&game).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let drafts = || names().filter(|name| name.ends_with(".tmp")).count();
        let mut random = 1_u64;
        for round in 0..12 {
            let before = saved_ticks();
            let window = Window::open(&game);
            eventually("a new save", || saved_ticks() > before);
            random = random * 48_271 % 0x7fff_ffff;
            // Most moments fall between writes, so every other kill waits for one to begin.
            let deadline = Instant::now() + Duration::from_micros(random % 400_000 + round % 2 * 2_000_000);
            while Instant::now() < deadline && (round % 2 == 0 || drafts() == 0) {
                std::thread::sleep(Duration::from_micros(100));
            }
            drop(window);
            assert!(saved_ticks() > before && drafts() <= 1);
        }
        let before = saved_ticks();
        assert_eq!(Window::launch(&game, &["--ticks", "30"]).await_exit(), Some(0));
        assert_eq!(saved_ticks(), before + 30);
        assert_eq!(names().filter(|name| name.contains("saves")).count(), 1);
    });
}
