//! Sound, through ALSA.

use std::fs;
use std::io::Read;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use crate::driver::{PATIENCE, Window, eventually, sample_game};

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
        while speaker.read_exact(&mut samples).is_ok() && sender.send(samples.iter().any(|&byte| byte != 0)).is_ok() {
            std::thread::sleep(Duration::from_millis(5));
        }
    });
    let window = Window::open(folder.path());
    assert!((0..20).all(|_| is_loud.recv_timeout(PATIENCE) == Ok(false)), "it is silent until the jump");
    window.jump_height();
    eventually("a sound", || is_loud.try_iter().any(|is_loud| is_loud));
}
