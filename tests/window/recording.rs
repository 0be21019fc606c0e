//! However the window ends, the run is kept, and nothing else is lost.

use std::fs;
use std::process::Command;

use crate::driver::{PIXELSTEP, Window, eventually, sample_game};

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
fn a_signal_to_stop_saves_the_run_so_far() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = sample_game();
        let mut window = Window::launch(folder.path(), &["--level", "flat", "--record", "out.replay"]).ready();
        window.jump_height();
        let kill = format!("kill -{signal} {}", window.game.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(window.await_exit(), Some(0), "{signal}");
        assert!(window.read("out.replay").contains(" jump\n"), "{signal}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_that_is_killed_leaves_a_recording_of_all_but_its_last_seconds() {
    let folder = sample_game();
    let mut window = Window::launch(folder.path(), &["--level", "flat", "--record", "out.replay"]).ready();
    window.jump_height();
    let recording = || fs::read_to_string(folder.path().join("out.replay")).unwrap_or_default();
    eventually("the jump in the file", || recording().contains(" jump\n"));
    window.game.0.kill().unwrap();
    assert_eq!(window.await_exit(), None);
    let mut sim = Command::new(PIXELSTEP);
    let trace = sim.current_dir(folder.path()).args(["sim", "--trace", "player", "--replay", "out.replay"]).output();
    assert!(String::from_utf8(trace.unwrap().stdout).unwrap().contains(r#""state":"air""#), "{}", recording());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn recording_over_the_replay_that_is_playing_leaves_it_whole() {
    let folder = sample_game();
    let replay = "level flat\n10 right\nexpect true\n100000\nexpect tick() > 5\n";
    fs::write(folder.path().join("x.replay"), replay).unwrap();
    let mut window = Window::launch(folder.path(), &["--replay", "x.replay", "--record", "./x.replay"]).ready();
    window.xdotool("key Escape");
    assert_eq!((window.await_exit(), window.read("x.replay").as_str()), (Some(0), replay));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_no_room_on_the_disk_a_recording_leaves_nothing_behind() {
    let folder = sample_game();
    fs::remove_dir_all(folder.path().join("tests")).unwrap();
    fs::write(folder.path().join("old.replay"), "5 right").unwrap();
    let entries = || fs::read_dir(folder.path()).unwrap().count();
    let before = entries();
    // With no file allowed to grow, each write fails as it does on a full disk.
    let no_room = "trap '' XFSZ && ulimit -f 0 && export MESA_SHADER_CACHE_DISABLE=true";
    let mut window = Window::launch_after(no_room, folder.path(), &["--record", "old.replay"]).ready();
    window.xdotool("key F9");
    window.await_log("cannot save the recording");
    window.xdotool("key Escape");
    window.await_log("cannot write old.replay");
    assert_eq!((window.await_exit(), entries(), window.read("old.replay").as_str()), (Some(1), before, "5 right"));
}
