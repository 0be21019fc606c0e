//! Games written against a release play exactly as they did then. See `tests/released/README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use pixelstep::internals::files::{Folder, Source};
use pixelstep::internals::platform::new_host;
use pixelstep::internals::sim::{summary_line, trace_lines};
use pixelstep::internals::tools::Game;
use pixelstep::internals::world::Name;

use crate::support::{Scene, assert_mentions, pixelstep};

const REPLAYS: [(&str, &str); 13] = [
    ("sample", "meadow"),
    ("sample", "mill"),
    ("sample", "cave"),
    ("sample", "ending"),
    ("recipes", "crumble"),
    ("recipes", "door"),
    ("recipes", "ladder"),
    ("recipes", "turret"),
    ("53a1b1c/sample", "meadow"),
    ("53a1b1c/sample", "mill"),
    ("53a1b1c/sample", "cave"),
    ("53a1b1c/sample", "ending"),
    ("53a1b1c/inn", "round"),
];

fn folder_of(game: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(game)
}

pub fn released(game: &str) -> Scene {
    let mut scene = Scene { files: Default::default(), options: Default::default() };
    for layer in (game == "recipes").then_some("sample").into_iter().chain([game]) {
        let files = Folder::new(&folder_of(layer)).scan_folders(&["scripts", "assets", "tests"]);
        files.under("").for_each(|path| scene.files.insert(path, files.bytes(path).unwrap()));
    }
    scene
}

fn pinned(game: &str, replay: &str) -> String {
    fs::read_to_string(folder_of(game).join(format!("tests/replays/{replay}.pinned"))).unwrap().replace("\r\n", "\n")
}

/// What a `.pinned` file would hold if it were made today.
fn play(mut scene: Scene, replay: &str) -> String {
    let source: Source = scene.files.source(&format!("tests/replays/{replay}.replay")).unwrap();
    scene.options.replay = Some(source);
    let mut game = scene.start().game;
    let kinds: Vec<Name> = game.content.program.kinds.iter().map(|kind| kind.name).collect();
    let (mut lines, mut traces, end) = (Vec::new(), 0xcbf2_9ce4_8422_2325_u64, game.replay.inputs.end());
    for tick in 1..=end {
        let input = game.replay.inputs.at(tick).unwrap().clone();
        game.tick(&input, None).0.unwrap();
        for byte in trace_lines(game.world(), &kinds).iter().flat_map(|line| line.bytes().chain([b'\n'])) {
            traces = (traces ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        if tick % 60 == 0 || tick == end {
            lines.push(format!("{} traces {traces:016x}", summary_line(game.world())));
            lines.extend(trace_lines(game.world(), &[Name::new("player")]));
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn released_games_give_their_hashes_and_traces_on_two_threads_at_once() {
    std::thread::scope(|scope| {
        for order in [REPLAYS.to_vec(), REPLAYS.into_iter().rev().collect()] {
            scope.spawn(move || {
                for (game, replay) in order {
                    assert_eq!(play(released(game), replay), pinned(game, replay), "{replay}");
                }
            });
        }
    });
}

#[test]
fn released_games_pass_their_own_tests_with_no_warning() {
    let game = released("recipes").on_disk();
    assert_mentions(&pixelstep(game.path(), &["check"]).stdout, &["0 errors, 0 warnings"]);
    assert_mentions(&pixelstep(game.path(), &["test"]).stdout, &["8 passed, 0 failed"]);
    let summary = pixelstep(game.path(), &["sim", "--replay", "tests/replays/mill.replay"]).stdout;
    assert_mentions(&pinned("sample", "mill"), &[&format!("{} traces", summary.trim_end())]);
}

#[test]
fn the_second_releases_games_pass_their_own_tests_and_lack_only_their_sounds() {
    for (game, passed) in [("53a1b1c/sample", "4 passed, 0 failed"), ("53a1b1c/inn", "1 passed, 0 failed")] {
        let output = pixelstep(&folder_of(game), &["test"]);
        assert_mentions(&output.stdout, &[passed]);
        let warnings = released(game).start().game.warnings();
        assert!(warnings.iter().all(|warning| warning.message().starts_with("there is no sound")), "{warnings:?}");
    }
}

#[test]
fn a_game_that_one_host_loaded_plays_the_same_under_another() {
    let mut scene = released("sample");
    scene.options.replay = Some(scene.files.source("tests/replays/mill.replay").unwrap());
    let content = scene.start().game.content;
    let mut game = Game::start(new_host(), content, &scene.options).unwrap();
    for tick in 1..=600 {
        game.tick(&game.replay.inputs.at(tick).unwrap().clone(), None).0.unwrap();
    }
    assert_mentions(&pinned("sample", "mill"), &[&summary_line(game.world())]);
}
