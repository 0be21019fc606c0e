//! Seeded properties of the level and replay parsers. `tests/fuzz` looks for more inputs.

#[path = "../fuzz/properties.rs"]
mod properties;

use pixelstep::internals::assets::{Prop, parse_text_level};
use pixelstep::internals::files::Source;
use pixelstep::internals::sim::{InputLog, Replay};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use self::properties::{check_level, check_replay, parse_replay};
use crate::support::{Scene, holding, seeded};

const LEVEL: &[u8] = include_bytes!("../fuzz/seeds/level/every_part.txt");
const REPLAY: &[u8] = include_bytes!("../fuzz/seeds/replay/every_part.replay");
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\r", "\t", " ", "---\n", "#", "=", "/", "\\", "P", "c", ";", ",", "\"", "[", "]", "(", "{", "`", "/*", "-",
    "é", "“", "\u{a0}", "\u{feff}", "\0", "😀", "1e999", "99999999999999999999", "restart\n", "expect ", "level ",
];

/// A good file with a few stretches replaced by pieces of syntax, or by any bytes.
fn damaged(file: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![4 => select(PIECES).prop_map(|piece| piece.into()), 1 => vec(any::<u8>(), 0..4)];
    vec((0..file.len(), 0..8_usize, piece), 0..6).prop_map(|edits| {
        edits.into_iter().fold(file.to_vec(), |mut bytes, (at, length, piece)| {
            bytes.splice(at.min(bytes.len())..(at + length).min(bytes.len()), piece);
            bytes
        })
    })
}

/// A property's value, and how a legend writes it.
fn property() -> impl Strategy<Value = (Prop, String)> {
    let text = |characters: Vec<char>| {
        let text = String::from_iter(characters);
        let quoted = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
        (Prop::Text(text), quoted)
    };
    let plain = prop_oneof![
        any::<bool>().prop_map(|truth| (Prop::Bool(truth), truth.to_string())),
        any::<i64>().prop_map(|whole| (Prop::Whole(whole), whole.to_string())),
        (-1e9..1e9).prop_map(|decimal| (Prop::Decimal(decimal), format!("{decimal:?}"))),
        vec(select(&['a', '1', ' ', '"', '\\', '\n', ';', ',', ']', '“', 'é'][..]), 0..8).prop_map(text),
    ];
    plain.prop_recursive(3, 12, 4, |item| {
        vec(item, 0..4).prop_map(|items| {
            let (values, texts): (_, Vec<_>) = items.into_iter().unzip();
            (Prop::List(values), format!("[{}]", texts.join(", ")))
        })
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_level_loads_or_is_refused_at_one_of_its_lines(bytes in damaged(LEVEL)) {
        check_level(&bytes);
    }

    #[test]
    fn a_damaged_replay_loads_or_is_refused_at_one_of_its_lines(bytes in damaged(REPLAY)) {
        check_replay(&bytes);
    }

    #[test]
    fn any_bytes_load_or_are_refused_at_one_of_their_lines(bytes in vec(any::<u8>(), 0..64)) {
        check_level(&bytes);
        check_replay(&bytes);
    }

    #[test]
    fn a_stray_character_in_a_grid_is_reported_exactly_where_it_is(line in 0..9_usize, column in 0..9_usize) {
        let mut rows = vec!["#/\\= .###".to_owned(); 9];
        rows[line].replace_range(column..=column, "é");
        let errors = parse_text_level(&Source::decode("a.txt", rows.join("\n").as_bytes()), &[]).unwrap_err();
        let place = format!("a.txt:{}:{}\n", line + 1, column + 1);
        prop_assert!(errors[0].to_string().contains(&place));
    }

    #[test]
    fn a_property_written_in_a_legend_is_read_back((value, text) in property(), end in select(&["", ";why", " ; why"][..])) {
        let source = Source::decode("a.txt", format!("c = coin a={text}{end}\n---\nc").as_bytes());
        let level = parse_text_level(&source, &["coin"].map(str::to_owned)).unwrap();
        prop_assert_eq!(&level.placements[0].props[..], [("a".to_owned(), value)]);
    }

    #[test]
    fn a_written_replay_is_read_back_as_the_same_inputs(
        seed: u64,
        stretches in vec((subsequence(vec!["left", "right", "jump"], 0..=3), 0..500_u64, any::<bool>()), 0..20),
    ) {
        let mut inputs = InputLog::default();
        for (actions, ticks, restarts) in stretches {
            let input = holding(&actions.join(" "));
            inputs.push(&input.restarting(), restarts.into());
            inputs.push(&input, ticks);
        }
        let text = {
            let mut replay = Replay::default();
            replay.seed = seed;
            replay.write(&["a comment".to_owned()], &inputs, &[])
        };
        let replay = parse_replay(&Source::decode("a.replay", text.as_bytes())).unwrap();
        prop_assert_eq!((replay.inputs, replay.seed), (inputs, seed));
    }
}

#[test]
fn the_fuzzers_start_from_valid_files() {
    assert!(parse_text_level(&Source::decode("a.txt", LEVEL), &["player", "coin"].map(str::to_owned)).is_ok());
    assert!(parse_replay(&Source::decode("a.replay", REPLAY)).is_ok());
}

#[test]
fn a_recording_finds_its_level_whatever_the_name() {
    for name in ["level #2", "caves/deep one", "été"] {
        let mut scene = Scene::bare("#").file(&format!("assets/levels/{name}.txt"), "##");
        scene.options.level = Some(name.to_owned());
        let text = scene.start().game.replay.write(&[], &InputLog::default(), &[]);
        (scene.options.level, scene.options.replay) = (None, Some(Source::decode("a.replay", text.as_bytes())));
        assert_eq!(&*scene.start().game.world().level_name, name);
    }
}
