//! The sample game's levels, and the replays that finish them.

use std::collections::BTreeSet;
use std::path::Path;

use pixelstep::internals::files::{extension, stem};
use serde_json::Value;

use crate::support::{Scene, assert_mentions, pixelstep};

/// Each level, and the one that it leads to.
const ROUTE: [(&str, &str); 4] = [("meadow", "mill"), ("mill", "cave"), ("cave", "ending"), ("ending", "meadow")];

/// What the real binary prints for a command that must succeed without a warning.
#[track_caller]
fn run(folder: &Path, arguments: &[&str]) -> String {
    let output = pixelstep(folder, arguments);
    assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""), "{}", output.stdout);
    output.stdout
}

fn run_sample(arguments: &[&str]) -> String {
    run(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_route_passes_through_every_level() {
    let files = crate::sample::files();
    let is_level = |path: &&str| ["txt", "tmx"].contains(&extension(path).as_str());
    let levels: BTreeSet<_> = files.under("assets/levels/").filter(is_level).map(stem).collect();
    assert_eq!(levels, ROUTE.iter().map(|(level, _)| *level).collect());
}

#[test]
fn every_level_has_a_replay_that_leaves_it_alive() {
    for (level, next) in ROUTE {
        // Recording spares a search for each of the questions below.
        let folder = tempfile::TempDir::new().unwrap();
        let replay = folder.path().join("keys.replay").display().to_string();
        let arguments = ["sim", "--replay", &format!("tests/replays/{level}.replay"), "--record", &replay];
        assert_eq!(pixelstep(env!("CARGO_MANIFEST_DIR").as_ref(), &arguments).status, Some(0));
        let keys = std::fs::read_to_string(&replay).unwrap().replace("\nnever", "\n# never");
        std::fs::write(&replay, keys).unwrap();
        let level_after = |more: &[&str]| {
            json_lines(&run_sample(&[&["sim", "--replay", &replay], more].concat()))[0]["level"].clone()
        };
        assert_eq!(level_after(&["--ticks", "1"]), level);
        assert_eq!(level_after(&[]), next);

        let trace = json_lines(&run_sample(&["sim", "--replay", &replay, "--trace", "player"]));
        assert_eq!(trace.iter().find(|player| player["state"] == "dead"), None, "in {level}");
    }
}

#[test]
fn the_samples_replays_pass() {
    assert_mentions(&run_sample(&["test"]), &ROUTE.map(|(level, _)| level));
}

#[test]
fn the_sample_has_no_warnings() {
    assert_mentions(&run_sample(&["check"]), &["0 errors, 0 warnings"]);
}

#[test]
fn a_level_gives_the_same_trace_as_text_and_as_a_tiled_map() {
    let text = r"
        w = walker speed=0.75
        ---
        .
        .
        .       ===
        .P /#\     w#
        #############
    ";
    // In the sample's tileset, 1 is a wall, 17 a slope (2147483665 when flipped) and 19 a one-way.
    let map = r#"
        <map version="1.8" orientation="orthogonal" width="13" height="5" tilewidth="16" tileheight="16">
         <tileset firstgid="1" source="cave.tsx"/>
         <layer id="1" name="walls" width="13" height="5">
          <data encoding="csv">
           0,0,0, 0,0,         0,0,0, 0, 0, 0,0,0,
           0,0,0, 0,0,         0,0,0, 0, 0, 0,0,0,
           0,0,0, 0,0,         0,0,0,19,19,19,0,0,
           0,0,0,17,1,2147483665,0,0, 0, 0, 0,0,1,
           1,1,1, 1,1,         1,1,1, 1, 1, 1,1,1
          </data>
         </layer>
         <objectgroup id="2" name="entities">
          <object id="1" type="player" x="16" y="48" width="16" height="16"/>
          <object id="2" type="walker" x="176" y="48" width="16" height="16">
           <properties><property name="speed" type="float" value="0.75"/></properties>
          </object>
         </objectgroup>
        </map>
    "#;
    let replay = r#"
        23 right
        expect find("player").y == 48
        12 right
        expect find("player").on_slope()
        25 right jump
        30
        expect find("player").on_jumpthrough()
        1 down jump
        30
        expect find("player").y == 64
        60 right
        300 left
    "#;
    let folder = Scene::sample(text).file("assets/levels/map.tmx", map).file("walk.replay", replay).on_disk();
    let trace = |level| {
        let arguments = ["sim", "--level", level, "--replay", "walk.replay", "--trace", "player", "--trace", "walker"];
        json_lines(&run(folder.path(), &arguments))
    };
    let (as_text, as_map) = (trace("test"), trace("map"));
    assert!(as_text.iter().any(|line| line["kind"] == "walker" && line["state"] == "flat"));
    assert_eq!(as_text.len(), as_map.len());
    as_text.iter().zip(&as_map).for_each(|(text, map)| assert_eq!(text, map));
}
