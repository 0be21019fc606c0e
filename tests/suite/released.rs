//! Games written against a release play exactly as they did then. See `tests/released/README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use pixelstep::internals::files::Source;
use pixelstep::internals::platform::{Folder, new_host};
use pixelstep::internals::sim::{summary_line, trace_lines};
use pixelstep::internals::tools::Game;

use crate::support::{Scene, assert_mentions, pixelstep};

const REPLAYS: [(&str, &str); 18] = [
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
    ("e324f81/sample", "meadow"),
    ("e324f81/sample", "mill"),
    ("e324f81/sample", "cave"),
    ("e324f81/sample", "ending"),
    ("e324f81/forge", "sparks"),
];

fn folder_of(game: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(game)
}

pub fn released(game: &str) -> Scene {
    let mut scene = Scene { files: Default::default(), options: Default::default() };
    let under = match game {
        "recipes" => Some("sample"),
        "e324f81/sample" => Some("53a1b1c/sample"),
        _ => None,
    };
    for layer in under.into_iter().chain([game]) {
        let files = Folder::new(&folder_of(layer)).scan_folders(&["scripts", "assets", "tests"]);
        files.under("").for_each(|path| scene.files.insert(path, files.bytes(path).unwrap()));
    }
    scene
}

fn pinned(game: &str, replay: &str) -> String {
    fs::read_to_string(folder_of(game).join(format!("tests/replays/{replay}.pinned"))).unwrap().replace("\r\n", "\n")
}

/// Without the hash, which may differ between releases.
fn summary_of(game: &Game) -> String {
    summary_line(game.world()).split(",\"hash\"").next().unwrap().to_owned() + "}"
}

/// What a `.pinned` file would hold if it were made today.
fn play(mut scene: Scene, replay: &str) -> String {
    let source: Source = scene.files.source(&format!("tests/replays/{replay}.replay")).unwrap();
    scene.options.replay = Some(source);
    let mut game = scene.start().game;
    let kinds: Vec<String> = game.content.program.kinds.iter().map(|kind| kind.name.to_string()).collect();
    let (mut lines, mut traces, end) = (Vec::new(), 0xcbf2_9ce4_8422_2325_u64, game.replay.inputs.end());
    for tick in 1..=end {
        let input = game.replay.inputs.at(tick).unwrap().clone();
        game.tick(&input, None).0.unwrap();
        for byte in trace_lines(game.world(), &kinds).iter().flat_map(|line| line.bytes().chain([b'\n'])) {
            traces = (traces ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        if tick % 60 == 0 || tick == end {
            lines.push(format!("{} traces {traces:016x}", summary_of(&game)));
            lines.extend(trace_lines(game.world(), &["player".to_owned()]));
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn released_games_give_their_traces_on_two_threads_at_once() {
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
fn released_games_pass_their_checks_and_their_own_tests() {
    let games =
        [("recipes", 8), ("53a1b1c/sample", 4), ("53a1b1c/inn", 1), ("e324f81/sample", 4), ("e324f81/forge", 1)];
    for (game, replays) in games {
        let folder = released(game).on_disk();
        assert_mentions(&pixelstep(folder.path(), &["check"]).stdout, &[": 0 errors"]);
        assert_mentions(&pixelstep(folder.path(), &["test"]).stdout, &[&format!("{replays} passed, 0 failed")]);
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
    assert_mentions(&pinned("sample", "mill"), &[&summary_of(&game)]);
}
