//! What `save` keeps: its format, and its file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pixelstep::internals::files::Source;
use pixelstep::internals::platform::{Folder, SaveFile, user_saves_path};
use pixelstep::internals::sim::Options;
use pixelstep::internals::sim::saves::{decode, encode};
use pixelstep::internals::tools::Session;
use pixelstep::internals::world::{Memory, Stored};
use proptest::prelude::*;
use rhai::Dynamic;
use tempfile::TempDir;

use crate::support::{Scene, assert_mentions, seeded, write};

/// Every later release must open it, so it is never edited.
const VERSION_1: &str = include_str!("saves-version-1.json");

fn memory_of(map: rhai::Map) -> Memory {
    map.iter().map(|(name, value)| (name.as_str().into(), Stored::new(value, 0).unwrap())).collect()
}

/// From a map in Rhai.
fn saves(source: &str) -> Memory {
    memory_of(rhai::Engine::new().eval(source).unwrap())
}

fn with_value(json: &str) -> Result<Memory, String> {
    decode(format!(r#"{{"version": 1, "saves": {{"it": {json}}}}}"#).as_bytes())
}

/// Also gives the saves that a game would start with.
fn open(path: PathBuf) -> (SaveFile, Memory) {
    let mut options = Options::default();
    let file = SaveFile::open(Some(path), &mut options);
    (file, options.saved.map(|text| decode(text.as_bytes()).unwrap()).unwrap_or_default())
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn holds(path: &Path, saves: &Memory) -> bool {
    fs::read(path).is_ok_and(|bytes| decode(&bytes).unwrap() == *saves)
}

#[track_caller]
fn eventually(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn any_map(values: impl Strategy<Value = Dynamic>) -> impl Strategy<Value = rhai::Map> {
    let key = prop_oneof!["(?s).{0,4}", "\\${0,3}(char)?"];
    prop::collection::vec((key, values), 0..4)
        .prop_map(|entries| entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn any_value() -> impl Strategy<Value = Dynamic> {
    let plain = prop_oneof![
        Just(Dynamic::UNIT),
        any::<bool>().prop_map(Dynamic::from),
        any::<i64>().prop_map(Dynamic::from),
        any::<i64>().prop_map(|whole| Dynamic::from((whole >> (whole & 63)) as f64)),
        any::<u64>().prop_map(f64::from_bits).prop_filter("finite", |it| it.is_finite()).prop_map(Dynamic::from),
        any::<char>().prop_map(Dynamic::from),
        prop::collection::vec(any::<char>(), 0..4).prop_map(|text| Dynamic::from(String::from_iter(text))),
    ];
    plain.prop_recursive(5, 40, 4, |inner| {
        let array = prop::collection::vec(inner.clone(), 0..4).prop_map(Dynamic::from_array);
        prop_oneof![array, any_map(inner).prop_map(Dynamic::from_map)]
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_value_comes_back_as_it_went_in(map in any_map(any_value())) {
        let saves = memory_of(map);
        prop_assert!(decode(encode(&saves).as_bytes()) == Ok(saves));
    }
}

#[test]
fn a_file_of_version_1_opens() {
    let expected = saves(
        r#"#{
            best: 1200, bounds: [-9223372036854775807 - 1, 9223372036854775807], decimals: [1.0, -0.0, 0.1, 5e-324],
            initial: 'é', keys: #{ "": (), "$char": "a", "two words": #{ open: true } }, name: "Zoë \"Z\"\n"
        }"#,
    );
    assert!(decode(VERSION_1.as_bytes()).unwrap() == expected);
    assert_eq!(encode(&expected), VERSION_1.replace('\r', ""));
    assert!(decode(format!("\u{feff}{VERSION_1}").as_bytes()).unwrap() == expected);
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let whole = VERSION_1.trim_end().as_bytes();
    assert!((0..whole.len()).all(|length| decode(&whole[..length]).is_err()));
}

#[test]
fn values_open_up_to_the_engines_limits_and_no_further() {
    let nested = |depth| format!(r#"{}{{"$char":"a"}}{}"#, "[".repeat(depth), "]".repeat(depth));
    let array = |length| format!("{:?}", vec![0; length]);
    let text = |length| format!("{:?}", "a".repeat(length));
    for json in [nested(32), array(50_000), text(1 << 20)] {
        let saves = with_value(&json).unwrap();
        assert!(decode(encode(&saves).as_bytes()).unwrap() == saves);
    }
    for (json, cause) in [
        (nested(33), "`it` holds arrays or maps nested over the limit of 32"),
        (nested(100_000), "recursion limit"),
        (array(50_001), "limit of 50,000 items"),
        (text((1 << 20) + 1), "limit of 1 MiB"),
        ("9223372036854775808".to_owned(), "too large"),
        ("1e999".to_owned(), "out of range"),
        (r#"{"$char": "ab"}"#.to_owned(), "not one character"),
        (r#"{"$new": 1}"#.to_owned(), "doubled"),
        ((0..50_000).map(|name| format!(r#"0,"{name}":"#)).collect::<String>() + "0", "50000 names"),
    ] {
        assert_mentions(&with_value(&json).err().unwrap(), &[cause]);
    }
}

#[test]
fn saves_are_written_only_once_they_change_and_are_there_the_next_time() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/saves.json");
    let (mut file, empty) = open(path.clone());
    assert!(empty.is_empty() && file.poll().is_none());
    file.keep(&Memory::new());
    file.finish();
    assert!(names_in(folder.path()).is_empty());

    let (mut file, _) = open(path.clone());
    (1..=50).for_each(|best| file.keep(&saves(&format!("#{{ best: {best} }}"))));
    eventually(|| file.poll().is_none() && holds(&path, &saves("#{ best: 50 }")));
    file.keep(&saves("#{ best: 50.0 }"));
    file.finish();
    assert!(open(path).1 == saves("#{ best: 50.0 }"));
}

#[test]
fn each_damaged_file_is_set_aside() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saves.json");
    for (number, damaged) in [(1, "{\"version\": 1,\n"), (2, ""), (3, "[]")] {
        fs::write(&path, damaged).unwrap();
        let (mut file, found) = open(path.clone());
        let aside = format!("saves.json.damaged-{number}");
        assert!(found.is_empty());
        let trouble = file.poll().unwrap();
        assert_mentions(&trouble.cause, &["set aside", &aside]);
        assert_mentions(trouble.for_the_player.unwrap(), &["progress was damaged"]);
        file.keep(&saves("#{ best: 1 }"));
        file.finish();
        assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), damaged);
        assert!(holds(&path, &saves("#{ best: 1 }")));
    }
}

#[test]
fn a_newer_file_is_left_where_it_is() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saves.json");
    fs::write(&path, r#"{"version": 2}"#).unwrap();
    let (mut file, _) = open(path.clone());
    assert_mentions(&file.poll().unwrap().cause, &["version 2", "nothing is saved"]);
    file.keep(&saves("#{ best: 1 }"));
    file.finish();
    assert_eq!(fs::read_to_string(path).unwrap(), r#"{"version": 2}"#);
}

#[test]
fn a_failed_write_is_said_once_and_tried_again() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saves.json");
    let (mut file, _) = open(path.clone());
    fs::create_dir(&path).unwrap();
    file.keep(&saves("#{ best: 1 }"));
    eventually(|| file.poll().is_some_and(|trouble| trouble.cause.contains("cannot save to")));
    for _ in 0..50 {
        assert!(file.poll().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    fs::remove_dir(&path).unwrap();
    eventually(|| file.poll().is_none() && holds(&path, &saves("#{ best: 1 }")));
    assert_eq!(names_in(folder.path()), ["saves.json"]);
}

#[test]
fn saves_too_large_to_open_again_are_not_written() {
    let folder = TempDir::new().unwrap();
    let (mut file, _) = open(folder.path().join("saves.json"));
    let long = Stored::Plain("a".repeat(1 << 20).into());
    file.keep(&(0..50_000).map(|name| (name.to_string().into(), long.clone())).collect());
    assert_mentions(&file.poll().unwrap().cause, &["limit of 16 MiB"]);
    file.finish();
    assert!(names_in(folder.path()).is_empty());
}

#[test]
fn a_write_changes_only_the_names_that_this_copy_changed() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saves.json");
    fs::write(&path, encode(&saves("#{ best: 90, music: 7, old: 1 }"))).unwrap();
    let [mut first, mut second] = [(); 2].map(|()| open(path.clone()).0);
    first.keep(&saves("#{ best: 60, music: 7, old: 1, more: 1 }"));
    first.finish();
    let mut ours = saves("#{ best: 90, music: 3 }");
    second.take_in(&mut ours);
    let merged = saves("#{ best: 60, music: 3, more: 1 }");
    assert!(ours == merged && holds(&path, &merged));

    // With the file gone there is nothing to take in, and the next write has it all.
    fs::remove_file(&path).unwrap();
    second.take_in(&mut ours);
    assert!(ours == merged);
    second.keep(&saves("#{ best: 60, music: 4, more: 1 }"));
    second.finish();
    assert!(holds(&path, &saves("#{ best: 60, music: 4, more: 1 }")));
}

#[test]
#[cfg(unix)]
fn writers_at_the_same_moment_lose_no_name_and_leave_no_litter() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saves.json");
    let write = |letter: &str| {
        for number in 0..30 {
            let (mut file, found) = open(path.clone());
            file.keep(&found.insert(format!("{letter}{number}").into(), Stored::Plain(true.into())));
            file.finish();
        }
    };
    std::thread::scope(|scope| _ = ["a", "b"].map(|letter| scope.spawn(move || write(letter))));
    assert_eq!(names_in(folder.path()), ["saves.json"]);
    assert_eq!(open(path).1.size(), 60);
}

#[test]
fn opening_removes_the_drafts_of_dead_writers_only() {
    let folder = TempDir::new().unwrap();
    let [dead, alive, other] =
        [".saves.json.0123456789abcdef.tmp", ".saves.json.fedcba9876543210.tmp", ".saves.json.mine.tmp"];
    let [_, writer, _] = [dead, alive, other].map(|name| fs::File::create(folder.path().join(name)).unwrap());
    writer.lock().unwrap();
    open(folder.path().join("saves.json"));
    assert_eq!(names_in(folder.path()), [alive, other]);
}

#[test]
fn any_save_name_gives_its_own_file_in_the_one_folder() {
    let Some(usual) = user_saves_path("Moth Quest") else { return };
    assert!(usual.ends_with("pixelstep/saves-Moth Quest.json"));
    let long = "é".repeat(500);
    let names = ["", "..", "../a", "/a", "%2Fa", r"C:\a", "con", "a\0", &long, &format!("{long}2")];
    let paths = std::collections::BTreeSet::from(names.map(|name| user_saves_path(name).unwrap()));
    assert_eq!(paths.len(), names.len());
    for path in paths {
        assert_eq!(path.parent(), usual.parent());
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name.len() < 130 && !name.contains(['\\', ':', '\0']), "{name}");
    }
}

/// A game that counts its ticks in its saves, and the folder that it is in.
fn counting_game() -> (Scene, TempDir) {
    let scene = Scene::sample("P\n#").kind("player", r#"fn step() { save("ticks", saved("ticks", 0) + 1); }"#);
    let folder = scene.on_disk();
    (scene, folder)
}

fn play(scene: &Scene, folder: &TempDir, ticks: u32) -> Session {
    let mut session = Session::open_with_saves(Folder::new(folder.path()).scan(), scene.options.clone());
    assert!((0..ticks).all(|_| session.tick()), "{:?}", session.events);
    session
}

#[test]
fn scrubbing_writes_nothing_but_playing_on_from_the_past_takes_a_save_back() {
    let (scene, folder) = counting_game();
    let path = folder.path().join(".saves.json");
    let mut session = play(&scene, &folder, 10);
    session.seek(2);
    session.advance(Duration::from_secs(1));
    session.finish_saving();
    assert!(holds(&path, &saves("#{ ticks: 10 }")));

    let mut session = play(&scene, &folder, 10);
    session.seek(2);
    session.set_paused(false);
    session.tick();
    session.finish_saving();
    assert!(holds(&path, &saves("#{ ticks: 13 }")));
    assert_mentions(&session.recording().unwrap().text, &["saved ticks 10\n"]);
}

#[test]
fn what_create_saves_is_kept_even_if_no_tick_is_played() {
    let scene = Scene::bare("P\n#").kind("player", r#"fn create() { save("starts", saved("starts", 0) + 1); }"#);
    let folder = scene.on_disk();
    let path = folder.path().join(".saves.json");
    write(&path, VERSION_1);
    for (starts, ticks) in [(1_i64, 0), (2, 3), (3, 0)] {
        play(&scene, &folder, ticks).finish_saving();
        let expected = decode(VERSION_1.as_bytes()).unwrap().insert("starts".into(), Stored::Plain(starts.into()));
        assert!(holds(&path, &expected), "start {starts}");
    }
}

#[test]
fn a_replay_neither_reads_nor_writes_the_saves() {
    let (mut scene, folder) = counting_game();
    play(&scene, &folder, 10).finish_saving();
    scene.options.replay = Some(Source::decode("a.replay", b"5 right"));
    let mut session = play(&scene, &folder, 5);
    session.finish_saving();
    assert!(session.shown().unwrap().world.saves == saves("#{ ticks: 5 }"));
    assert!(holds(&folder.path().join(".saves.json"), &saves("#{ ticks: 10 }")));
}

#[test]
fn a_game_starts_with_large_deep_and_unusual_saves() {
    let (scene, folder) = counting_game();
    let keys: Vec<_> = (0..50_000).map(|key| format!(r#""{key}":-1"#)).collect();
    let large = [
        format!("{}1{}", "[".repeat(32), "]".repeat(32)),
        format!("{}1{}", r#"{"a":"#.repeat(32), "}".repeat(32)),
        format!("{:?}", vec![-1; 50_000]),
        format!("{{{}}}", keys.join(",")),
        format!("{:?}", "\n".repeat(1 << 20)),
    ];
    for saves in large.iter().map(|json| with_value(json)).chain([decode(VERSION_1.as_bytes())]).map(Result::unwrap) {
        fs::write(folder.path().join(".saves.json"), encode(&saves)).unwrap();
        let session = play(&scene, &folder, 0);
        let started = session.shown().is_some_and(|shown| shown.world.saves == saves);
        assert!(started, "it did not start with {:.80}", encode(&saves));
    }
}
