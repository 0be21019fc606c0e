//! `export`, and the programs that it writes. Pages are tested in a browser, by `tests/web`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use pixelstep::internals::files::Source;
use pixelstep::internals::platform::new_host;
use pixelstep::internals::window::exported::{Bundle, Launch, Run};
use tempfile::TempDir;

use crate::released::released;
use crate::support::{Scene, assert_mentions, pixelstep, write};

const MILL: &str = "tests/replays/mill.replay";

/// Gives the program, in a folder of its own.
#[track_caller]
fn export(game: &Path, arguments: &[&str]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let program = folder.path().join(format!("game{EXE_SUFFIX}"));
    let output = pixelstep(game, &[&["export", "-o", program.to_str().unwrap()], arguments].concat());
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    (folder, program)
}

fn bundle_bytes(program: &Path) -> Vec<u8> {
    let bytes = fs::read(program).unwrap();
    let (rest, length) = bytes.strip_suffix(b"pixelstep bundle").unwrap().split_last_chunk().unwrap();
    rest[rest.len() - u64::from_le_bytes(*length) as usize..].to_vec()
}

/// Plays a bundle as its program would, but with no window, and gives what that would print.
fn play(bundle: &Bundle, replay: &str, ticks: u64) -> String {
    let host = new_host();
    let content = bundle.load(&host).unwrap();
    let replay = Some(Source::decode("test.replay", replay.as_bytes()));
    let mut run = Run::start(host, &content, "", &Launch { replay, ticks: Some(ticks), traced: Vec::new() }).unwrap();
    while !run.is_over() {
        run.tick().unwrap();
    }
    run.finish();
    run.results.join("\n") + "\n"
}

#[test]
fn a_program_holds_the_game_with_its_overrides_and_nothing_else() {
    let scene = released("sample");
    let game = scene.on_disk();
    let strays = [".saves.json", "notes.txt", "assets/draft.png", "assets/levels/todo.json", "scripts/api.d.rhai"];
    strays.iter().for_each(|path| write(&game.path().join(path), "{}"));
    let (_folder, program) = export(game.path(), &["--set", "walk_speed=1.25"]);
    let bundle = Bundle::decode(&bundle_bytes(&program)).unwrap();
    let used: Vec<_> = scene.files.under("").filter(|path| !path.starts_with("tests/")).collect();
    assert_eq!(bundle.files.under("").collect::<Vec<_>>(), used);
    assert_eq!(bundle.save_name, game.path().file_name().unwrap().to_str().unwrap());

    write(&game.path().join("walk.replay"), "90 right");
    let sim = |more: &[&str]| pixelstep(game.path(), &[&["sim", "--replay", "walk.replay"], more].concat()).stdout;
    assert_eq!(play(&bundle, "90 right", 90), sim(&["--set", "walk_speed=1.25"]));
    assert_ne!(play(&bundle, "90 right", 90), sim(&[]));
    let cargo_home = option_env!("CARGO_HOME").unwrap_or(".cargo/registry");
    assert_eq!(memchr::memmem::find(&fs::read(program).unwrap(), cargo_home.as_bytes()), None);
}

#[test]
fn files_that_share_a_levels_name_come_along_only_if_it_is_made_from_them() {
    let map = |inside: &str| {
        format!(r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">{inside}</map>"#)
    };
    let rules = r#"<objectgroup name="input_a"/><objectgroup name="output_a"/>"#;
    let game = Scene::bare("P\n#")
        .kind("player", "")
        .file("assets/levels/cave.tmx", &map(r#"<tileset firstgid="1" source="cave.json"/>"#))
        .file("assets/levels/cave.json", r#"{"type": "tileset", "tilewidth": 16, "tileheight": 16, "tiles": []}"#)
        .file("assets/levels/test.tmx", &map(rules))
        .file("assets/levels/rules.txt", "test.tmx")
        .on_disk();
    let (_folder, program) = export(game.path(), &[]);
    let files = Bundle::decode(&bundle_bytes(&program)).unwrap().files;
    let levels = Vec::from_iter(files.under("assets/levels/").map(|path| path.trim_start_matches("assets/levels/")));
    assert_eq!(levels, ["cave.json", "cave.tmx", "test.txt"]);
}

#[test]
fn files_from_outside_the_folder_come_along_without_their_paths() {
    let home = TempDir::new().unwrap();
    let art = home.path().join("Jo's secret & art");
    let absolute = art.to_str().unwrap().replace('\\', "/");
    let picture = released("sample").files.bytes("assets/levels/cave.png").unwrap();
    write(&art.join("secret.png"), &picture);
    let tileset = |image: &str| {
        format!(
            r#"<tileset name="t" tilewidth="16" tileheight="16"><image source='{image}' width="16" height="16"/></tileset>"#
        )
    };
    write(&art.join("secret.tsx"), tileset("secret.png"));
    write(&art.join("back.tsx"), tileset("../game/assets/inside.png"));
    write(&art.join("secret.tx"), r#"<template><object type="player"><point/></object></template>"#);
    let game = home.path().join("game");
    write(&game.join("assets/inside.png"), &picture);
    write(&game.join("scripts/game.rhai"), r#"const solid_layers = ["floor"]; const save_name = "mine";"#);
    write(&game.join("scripts/entities/player.rhai"), "fn step() { move_y(1); }");
    let in_xml = absolute.replace('&', "&amp;");
    write(
        &game.join("assets/levels/a.tmx"),
        format!(
            r#"<map orientation="orthogonal" width="1" height="3" tilewidth="16" tileheight="16">
            <editorsettings><export target="{in_xml}/out.json"/></editorsettings>
            <properties><property name="odd">x = 'unclosed</property></properties>
            <tileset firstgid="1" source="../../../Jo's secret &amp; art/secret.tsx"/>
            <tileset firstgid="100" source = "{in_xml}/back.tsx"/>
            <layer name="floor" width="1" height="3"><data encoding="csv">0,100,1</data></layer>
            <objectgroup><object id="1" template="{in_xml}/secret.tx" x="8" y="16"/></objectgroup></map>"#
        ),
    );
    let map = serde_json::json!({
        "type": "map", "orientation": "orthogonal", "width": 1, "height": 2, "tilewidth": 16, "tileheight": 16,
        "editorsettings": { "export": { "target": format!("{absolute}/out.tmx") } },
        "class": "a \" quote", "tilesets": [{ "firstgid": 1, "source": format!("{absolute}/secret.tsx") }],
        "layers": [
            { "type": "tilelayer", "name": "floor", "width": 1, "height": 2, "data": [0, 1] },
            { "type": "objectgroup", "objects": [{ "id": 1, "type": "player", "x": 8, "y": 12, "point": true }] },
        ],
    });
    write(&game.join("assets/levels/b.tmj"), map.to_string().replace('/', "\\/"));

    let bytes = bundle_bytes(&export(&game, &[]).1);
    let text = String::from_utf8_lossy(&bytes);
    assert!(!text.contains("secret") && !text.contains(home.path().file_name().unwrap().to_str().unwrap()), "{text}");
    let bundle = Bundle::decode(&bytes).unwrap();
    assert_eq!(bundle.save_name, "mine");
    for level in ["a", "b"] {
        let sim = pixelstep(&game, &["sim", "--level", level, "--ticks", "20"]);
        assert_eq!(play(&bundle, &format!("level {level}"), 20), sim.stdout);
        assert_eq!(bundle.load(&new_host()).unwrap().warnings(level), []);
    }
}

#[test]
fn a_property_that_looks_like_a_path_is_left_alone() {
    let home = TempDir::new().unwrap();
    let data = r#"{"name": "door", "type": "class", "value": {"target": "cave", "image": "red"}}"#;
    write(&home.path().join("a.tj"), format!(r#"{{"object": {{"type": "player", "properties": [{data}]}}}}"#));
    let text = r#"<property name="door">say image="red"</property>"#;
    write(
        &home.path().join("b.tx"),
        format!(r#"<template><object type="player"><properties>{text}</properties></object></template>"#),
    );
    let game = home.path().join("game");
    write(&game.join("scripts/entities/player.rhai"), r#"fn create() { this.door = prop("door", ()); }"#);
    write(
        &game.join("assets/levels/a.tmx"),
        r#"<map orientation="orthogonal" width="1" height="3" tilewidth="16" tileheight="16"><objectgroup>
        <object id="1" template="../../../a.tj" x="8" y="16"/><object id="2" template="../../../b.tx" x="8" y="16"/>
        </objectgroup></map>"#,
    );
    assert_mentions(&pixelstep(&game, &["sim", "--ticks", "1", "--trace", "player"]).stdout, &["cave", "say image"]);
    let bundle = Bundle::decode(&bundle_bytes(&export(&game, &[]).1)).unwrap();
    assert_eq!(play(&bundle, "level a", 1), pixelstep(&game, &["sim", "--ticks", "1"]).stdout);
}

#[test]
fn a_program_holds_its_atlases_and_no_other_json() {
    let atlas = r#"{ "frames": { "a": { "frame": { "x": 0, "y": 0, "w": 2, "h": 2 } } } }"#;
    let mut scene = Scene::bare("P\n#").kind("player", "").file("assets/sprites/hero.json", atlas);
    scene.files.insert("assets/sprites/hero.png", crate::sprites::png(4, 4, [9; 4]));
    let (_folder, program) = export(scene.clone().file("assets/sprites/notes.json", "{}").on_disk().path(), &[]);
    let bundle = Bundle::decode(&bundle_bytes(&program)).unwrap();
    assert_eq!(bundle.files.changed_since(&scene.files), [""; 0]);
    assert!(bundle.load(&new_host()).unwrap().program.sprites.get("hero/a").is_some());
}

#[test]
fn a_program_holds_its_fonts_and_mp3s() {
    let mut scene = Scene::bare("P\n#")
        .kind("player", r#"fn create() { this.width = text_width("Ж", #{ font: "talk" }); }"#)
        .file("scripts/game.rhai", r#"const fonts = #{ talk: #{ file: "talk.ttf", size: 16 } };"#);
    scene.files.insert("assets/fonts/talk.ttf", include_bytes!("sprites/blocks.ttf"));
    scene.files.insert("assets/sounds/tone.mp3", include_bytes!("../sounds/tone.mp3"));
    let (_folder, program) = export(scene.on_disk().path(), &[]);
    let bundle = Bundle::decode(&bundle_bytes(&program)).unwrap();
    assert_eq!(bundle.files.changed_since(&scene.files), [""; 0]);
    play(&bundle, "1\nexpect find(\"player\").width == 14", 1);
}

#[test]
fn a_sound_that_cannot_be_played_is_warned_of() {
    let game = Scene::bare("P\n#").kind("player", "").file("assets/sounds/tune.ogg", "ID3 and so on").on_disk();
    assert_mentions(&pixelstep(game.path(), &["export", "-o", "game"]).stderr, &["cannot play this", "tune.ogg"]);
}

#[test]
fn nothing_is_written_for_a_game_with_an_error() {
    let game = Scene::bare("P\n#").kind("player", "").on_disk();
    let (folder, old) = export(game.path(), &[]);
    let before = fs::read(&old).unwrap();
    write(&game.path().join("scripts/entities/player.rhai"), "fn step() { jmup(); }");
    for path in [&old, &folder.path().join("new")] {
        let output = pixelstep(game.path(), &["export", "-o", path.to_str().unwrap()]);
        assert_eq!(output.status, Some(1));
        assert_mentions(&output.stderr, &["jmup"]);
    }
    assert!(fs::read(old).unwrap() == before);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_mentions(&pixelstep(game.path(), &["export", "-o", "no/such/folder"]).stderr, &["cannot write no"]);
}

#[test]
fn it_replaces_only_its_own_output_and_refuses_a_name_that_misleads() {
    let game = Scene::bare("P\n#").kind("player", "").on_disk();
    let status_for = |name: &str| pixelstep(game.path(), &["export", "-o", name]).status;
    let foreign = if cfg!(windows) { "game.app" } else { "game.exe" };
    for name in ["game.zip", "notes.md", "game.tar.gz", "game.7z", "scripts/entities/new.rhai", foreign] {
        assert_eq!((status_for(name), game.path().join(name).exists()), (Some(2), false), "{name}");
    }
    let itself = fs::read(env!("CARGO_BIN_EXE_pixelstep")).unwrap();
    for (name, bytes) in [("index.html", &b"<p>Mine"[..]), (&format!("pixelstep{EXE_SUFFIX}"), &itself)] {
        write(&game.path().join(name), bytes);
        assert_eq!(status_for(name), Some(2), "{name}");
        assert!(fs::read(game.path().join(name)).unwrap() == bytes);
    }
    assert_eq!(["game-1.2", "game-1.2", "game.x86_64"].map(status_for), [Some(0); 3]);
}

#[test]
fn a_program_with_a_signature_on_its_end_is_still_the_game_and_prints_its_licences() {
    let game = Scene::bare("P\n#").kind("player", "").on_disk();
    let (_folder, program) = export(game.path(), &[]);
    fs::File::options().append(true).open(&program).unwrap().write_all(&[7; 20_000]).unwrap();
    // A process that another test was starting may have it open for a moment more.
    let printed_for = |flag: &str| {
        let mut runs = std::iter::repeat_with(|| Command::new(&program).arg(flag).output());
        let run = runs.find(|run| !run.as_ref().is_err_and(|error| error.kind() == ErrorKind::ExecutableFileBusy));
        String::from_utf8(run.unwrap().unwrap().stdout).unwrap()
    };
    assert_mentions(&printed_for("--help"), &["A game."]);
    assert!(printed_for("--licenses") == pixelstep(game.path(), &["--licenses"]).stdout);
}

#[test]
fn each_new_game_has_a_save_name_of_its_own_and_one_without_is_warned_of() {
    let save_name = || {
        let folder = TempDir::new().unwrap();
        assert_eq!(pixelstep(folder.path(), &["new", "game"]).status, Some(0));
        let settings = fs::read_to_string(folder.path().join("game/scripts/game.rhai")).unwrap();
        settings.lines().find(|line| line.starts_with("const save_name")).unwrap().to_owned()
    };
    let first = save_name();
    assert_ne!(first, save_name());
    for (settings, is_warned_of) in [("", true), (&first, false)] {
        let game = Scene::bare("P\n#").kind("player", "").file("scripts/game.rhai", settings).on_disk();
        assert_eq!(pixelstep(game.path(), &["export", "-o", "game"]).stderr.contains("save_name"), is_warned_of);
    }
}

#[test]
#[cfg(not(feature = "web"))]
fn without_the_web_player_it_gives_the_commands_that_add_it() {
    let folder = TempDir::new().unwrap();
    let output = pixelstep(folder.path(), &["export", "-o", "game.HTML"]);
    assert_eq!(output.status, Some(1));
    assert_mentions(&output.stderr, &["rustup target add wasm32-unknown-unknown", "cargo install", "web"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_bundle_that_is_cut_short_is_called_damaged() {
    let files = Scene::bare("P\n#").files;
    let bytes = Bundle { save_name: "a".to_owned(), overrides: Default::default(), files }.encode().unwrap();
    assert!(Bundle::decode(&bytes).is_ok());
    for length in [0, 3, 7, bytes.len() - 1] {
        assert_mentions(Bundle::decode(&bytes[..length]).err().unwrap().message(), &["damaged"]);
    }
}

#[test]
#[ignore = "needs a display"]
fn a_program_plays_as_sim_does_with_the_games_folder_gone() {
    let game = released("sample").on_disk();
    let (folder, program) = export(game.path(), &[]);
    write(&folder.path().join(MILL), fs::read(game.path().join(MILL)).unwrap());
    let arguments = ["--replay", MILL, "--ticks", "120", "--trace", "player"];
    let expected = pixelstep(game.path(), &[&["sim"], &arguments[..]].concat()).stdout;
    game.close().unwrap();
    let output = Command::new(program).current_dir(folder.path()).args(arguments).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8(output.stdout).unwrap()), (Some(0), expected));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a display"]
fn a_program_keeps_saves_quits_and_stops_at_an_error() {
    let script = r#"
        fn create() { save("runs", saved("runs", 0) + 1); }
        fn step() {
            if saved("runs", 0) == 3 { throw "third time"; }
            print("run " + saved("runs", 0));
            quit();
        }"#;
    let game = Scene::bare("P\n#").kind("player", script).on_disk();
    let (folder, program) = export(game.path(), &[]);
    for (status, said) in [(0, "run 1"), (0, "run 2"), (1, "third time"), (0, "run 4")] {
        let mut command = Command::new(&program);
        let output = command.args(["--ticks", "600"]).env("XDG_DATA_HOME", folder.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[said]);
    }
}
