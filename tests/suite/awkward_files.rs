//! Scripts, levels and replays as editors and operating systems really save them.

use std::fs;

use pixelstep::internals::files::Source;
use tempfile::TempDir;

use crate::support::{Output, Scene, assert_mentions, pixelstep, write};

const REPLAY: &str = "tests/replays/run.replay";
const GAME: [(&str, &str); 5] = [
    ("scripts/tuning.rhai", "// Réglages\nconst speed = 1.5;\n"),
    ("scripts/lib/walk.rhai", "// Déjà vu\nfn walk() {\n    this.xvel = axis() * speed;\n    move_and_collide();\n}\n"),
    (
        "scripts/entities/player.rhai",
        "// Héros\nfn create() {\n    this.name = prop(\"name\", \"\");\n}\nfn step() {\n    this.walk();\n}\n",
    ),
    ("assets/levels/test.txt", "; Château\nZ = player name=\"Zoé\"\n---\n Z  /#\n######\n"),
    (REPLAY, "# Montée\nlevel test\nseed 7\n40 right\n2 left jump\nexpect find(\"player\").name == \"Zoé\"\n"),
];

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// Plays the replay of a game in `folder`, each of whose files has gone through `save`.
fn play(folder: &str, save: impl Fn(&str, &str) -> (String, Vec<u8>)) -> Output {
    let root = TempDir::new().unwrap();
    for (path, bytes) in GAME.map(|(path, text)| save(path, text)) {
        write(&root.path().join(folder).join(path), bytes);
    }
    let tested = pixelstep(root.path(), &["test", folder]);
    assert!(tested.stdout.contains("1 passed"), "{}{}", tested.stdout, tested.stderr);
    let replay = format!("{folder}/{}", save(REPLAY, "").0);
    pixelstep(root.path(), &["sim", folder, "--replay", &replay, "--trace", "player"])
}

#[track_caller]
fn assert_plays_like_the_clean_game(folder: &str, save: impl Fn(&str, &str) -> (String, Vec<u8>)) {
    let (clean, awkward) = (play("game", |path, text| (path.into(), text.into())), play(folder, save));
    assert_eq!(clean.stdout.lines().count(), 42);
    assert_eq!((awkward.stdout, awkward.stderr), (clean.stdout, String::new()));
}

#[track_caller]
fn assert_harmless(encode: impl Fn(&str) -> Vec<u8>) {
    assert_plays_like_the_clean_game("game", |path, text| (path.into(), encode(text)));
}

#[test]
fn line_ends_make_no_difference() {
    assert_harmless(|text| text.replace('\n', "\r\n").into());
    assert_harmless(|text| text.replace('\n', "\r").into());
    assert_harmless(|text| text.replacen('\n', "\r\n", 2).into());
    assert_harmless(|text| text.trim_end().into());
}

#[test]
fn encodings_make_no_difference() {
    assert_harmless(|text| format!("\u{feff}{text}").into());
    assert_harmless(|text| text.chars().map(|latin_1| latin_1 as u8).collect());
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_harmless(|text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), unit));
        assert_harmless(|text| utf16(text, unit));
    }
}

#[test]
fn every_letter_of_windows_1252_is_read() {
    let bytes: Vec<u8> = (0x80..=0x9f).filter(|byte| ![0x81, 0x8d, 0x8f, 0x90, 0x9d].contains(byte)).collect();
    assert_eq!(Source::decode("", &bytes).text, "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ");
    assert_eq!(Source::decode("", b"c\x9cur \xe9t\xe9\xff").text, "cœur étéÿ");
}

#[test]
fn stray_spaces_and_blank_lines_make_no_difference() {
    assert_harmless(|text| text.replace('\n', " \t\n").into());
    assert_harmless(|text| format!("\n  \n{}\n\n \n", text.replace("---\n", "\n---\n\n")).into());
}

#[test]
fn letter_case_in_extensions_and_replay_words_makes_no_difference() {
    assert_plays_like_the_clean_game("game", |path, text| {
        let (name, extension) = path.rsplit_once('.').unwrap();
        let words = ["level test", "seed", "right", "expect"].iter().filter(|_| path == REPLAY);
        let text = words.fold(text.to_owned(), |text, word| text.replace(word, &word.to_uppercase()));
        (format!("{name}.{}", extension.to_uppercase()), text.into())
    });
}

#[test]
fn spaces_and_accents_in_paths_make_no_difference() {
    assert_plays_like_the_clean_game("Mes jeux/été #1 [copie]", |path, text| {
        (path.replace("walk.", "marche à pied.").replace("run.", "première course."), text.into())
    });
}

#[test]
fn a_mistake_has_the_same_line_and_column_in_any_encoding() {
    let text = "// Héros\r\nfn step() {\r\n    print(\"é\"); nope();\r\n}\r\n";
    let latin_1 = text.chars().map(|character| character as u8).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), latin_1, utf16(text, u16::to_le_bytes)] {
        let mut scene = Scene::bare("P");
        scene.files.insert("scripts/entities/player.rhai", bytes);
        assert_mentions(&scene.try_start().err().unwrap(), &["player.rhai:3:17"]);
    }
}

#[test]
fn curly_quotes_in_windows_1252_are_named() {
    let mut scene = Scene::bare("P");
    scene.files.insert("scripts/entities/player.rhai", b"const name = \x93hero\x94;");
    assert_mentions(&scene.try_start().err().unwrap(), &["player.rhai:1:14", "curly quote"]);
}

#[test]
fn a_word_processors_document_is_told_to_be_plain_text() {
    for path in ["scripts/entities/player.rhai", "assets/levels/test.txt"] {
        for bytes in [&b"{\\rtf1\\ansi\\ansicpg1252\n{\\fonttbl}}"[..], b"PK\x03\x04\x14\0\x06\0"] {
            let mut scene = Scene::bare("P").kind("player", "");
            scene.files.insert(path, bytes);
            assert_mentions(&scene.try_start().err().unwrap(), &[path, "plain text"]);
        }
    }
}

#[test]
fn the_marks_of_a_merge_conflict_are_named() {
    for path in ["scripts/entities/player.rhai", "assets/levels/test.txt"] {
        let scene = Scene::bare("P").kind("player", "").file(path, "<<<<<<< HEAD\n=======\n>>>>>>> other");
        assert_mentions(&scene.try_start().err().unwrap(), &[&format!("{path}:1:1"), "merge conflict"]);
    }
}

#[test]
fn a_script_that_notepad_saved_as_txt_is_pointed_out() {
    let game = Scene::bare("P").file("scripts/entities/player.rhai.txt", "").on_disk();
    assert_mentions(&pixelstep(game.path(), &["check"]).stderr, &["player.rhai.txt", "take the `.txt` off"]);
}

#[test]
fn a_file_given_as_the_game_is_told_apart_from_a_folder() {
    let output = pixelstep(Scene::bare("#").on_disk().path(), &["sim", "assets/levels/test.txt"]);
    assert_eq!(output.status, Some(2));
    assert_mentions(&output.stderr, &["a game is a folder", "--level"]);
}

#[test]
fn what_file_managers_leave_behind_is_ignored() {
    let game = Scene::bare("P").kind("player", "").on_disk();
    for litter in ["scripts/entities/._player.rhai", "assets/levels/.DS_Store", "assets/sprites/Thumbs.db"] {
        write(&game.path().join(litter), b"\0\x05\x16\x07");
    }
    fs::create_dir(game.path().join("scripts/entities/New folder")).unwrap();
    assert_mentions(&pixelstep(game.path(), &["check"]).stdout, &["1 kind, 1 level", "0 errors, 0 warnings"]);
}
