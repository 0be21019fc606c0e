//! Installs the program as users do, and uses it far from this checkout.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::support::{TUNING, assert_mentions};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Gives the standard output of a command that must succeed.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Both ways of installing share their builds, which also outlast the test.
fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    cargo
}

fn install(root: &Path, source: &[&str]) {
    // Only Rhai is worth the time that optimising takes.
    let levels = ["opt-level=0", "debug=0", "package.'*'.opt-level=0", "package.rhai.opt-level=1"];
    let quickly = levels.map(|level| format!("--config=profile.dev.{level}"));
    succeed(cargo(root).args(["install", "--debug", "--locked"]).args(quickly).arg("--root").arg(root).args(source));
}

/// Closes the window even if the test fails.
struct Playing(Child);

impl Drop for Playing {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn await_text(log: &Path, text: &str) {
    let (started, read) = (Instant::now(), || fs::read_to_string(log).unwrap());
    while !read().contains(text) {
        assert!(started.elapsed() < Duration::from_secs(60), "expected {text:?} in:\n{}", read());
        sleep(Duration::from_millis(20));
    }
}

/// Gives what the window printed, with those `variables` set.
fn assert_works(root: &Path, variables: &[(&str, &str)]) -> String {
    let empty = TempDir::new().unwrap();
    let pixelstep = |arguments: &[&str]| {
        let mut command = Command::new(root.join("bin/pixelstep"));
        command.current_dir(empty.path()).args(arguments);
        command
    };
    assert_eq!(succeed(&mut pixelstep(&["--version"])).trim(), format!("pixelstep {VERSION}"));
    assert_mentions(&succeed(&mut pixelstep(&["--ticks", "10", "--trace", "player"])), &["\"tick\":10,"]);
    succeed(&mut pixelstep(&["new", "my game"]));
    assert_mentions(&succeed(&mut pixelstep(&["check", "my game"])), &["0 errors, 0 warnings"]);
    assert_mentions(&succeed(&mut pixelstep(&["test", "my game"])), &["ok ", " 0 failed"]);

    let (game, log) = (empty.path().join("my game"), empty.path().join("log"));
    let output = File::create(&log).unwrap();
    let mut play = pixelstep(&["my game", "--trace", "player"]);
    let _window = Playing(
        play.envs(variables.iter().copied()).stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap(),
    );
    await_text(&log, "\"tick\":2,");
    let tuning = fs::read_to_string(game.join(TUNING)).unwrap();
    fs::write(game.join(TUNING), tuning + "\nconst added = 1;\n").unwrap();
    await_text(&log, "reloaded scripts/tuning.rhai");
    fs::read_to_string(log).unwrap()
}

#[test]
#[ignore = "builds the program again, and needs a display and tar"]
fn it_installs_from_its_package() {
    let root = TempDir::new().unwrap();
    // Installing is the verification.
    succeed(cargo(Path::new(CHECKOUT)).args(["package", "--allow-dirty", "--no-verify"]));
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("install/package/pixelstep-{VERSION}.crate"));
    succeed(Command::new("tar").current_dir(root.path()).arg("-xzf").arg(package));
    let unpacked = format!("pixelstep-{VERSION}");
    install(root.path(), &["--path", &unpacked]);
    fs::remove_dir_all(root.path().join(unpacked)).unwrap();
    assert_works(root.path(), &[]);
}

#[test]
#[ignore = "builds the program again, and needs a display and git"]
fn it_installs_from_its_repository() {
    let root = TempDir::new().unwrap();
    // CI's checkout may be shallow, which cargo cannot fetch from, so its tracked files get a new repository.
    let copy = root.path().join("repository");
    let git = |folder: &Path, arguments: &[&str]| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        succeed(Command::new("git").current_dir(folder).args(identity).args(arguments))
    };
    git(Path::new(CHECKOUT), &["checkout-index", "--all", &format!("--prefix={}/", copy.display())]);
    for arguments in [&["init"][..], &["add", "--all"], &["commit", "--message", "All"]] {
        git(&copy, arguments);
    }
    install(root.path(), &["--git", &format!("file://{}", copy.display())]);
    assert_mentions(&assert_works(root.path(), &[("PIXELSTEP_POLL", "1")]), &["PIXELSTEP_POLL is set"]);
}
