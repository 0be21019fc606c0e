//! Files that are damaged, or built to take all the memory.

#[path = "../../fuzz/map_properties.rs"]
mod map_properties;

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use self::map_properties::check_map;
use super::*;
use crate::support::seeded;

const SEEDS: &[&str] = &[
    include_str!("../../fuzz/seeds/map/encodings.tmx"),
    include_str!("../../fuzz/seeds/map/every_part.tmx"),
    include_str!("../../fuzz/seeds/map/every_part.tmj"),
    include_str!("../../fuzz/seeds/map/old_tileset.json"),
    include_str!("../../fuzz/seeds/map/template.tx"),
];
const SYNTAX: &[&str] = &[
    "",
    "<",
    ">",
    "/>",
    "</",
    "\"",
    "&",
    "&#0;",
    "<!--",
    "<![CDATA[",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "null",
    "\\",
    "é",
    "\u{feff}",
    "-",
    ".",
];

#[test]
fn no_cut_and_no_wild_number_stops_the_load() {
    for seed in SEEDS.iter().map(|seed| seed.trim_end()) {
        assert!(check_map(seed.as_bytes()), "{seed}");
        assert!((0..seed.len()).all(|length| !check_map(&seed.as_bytes()[..length])));
        for (at, _) in seed.match_indices(char::is_numeric) {
            for wild in ["0", "-1", "-99999", "99999", "999999", "4294967295", "1e30", "inf"] {
                check_map(format!("{}{wild}{}", &seed[..at], &seed[at + 1..]).as_bytes());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_file_loads_or_is_refused(seed in select(SEEDS), edits in vec((any::<Index>(), 0..6_usize, select(SYNTAX)), 1..4)) {
        let mut bytes = seed.as_bytes().to_vec();
        for (at, length, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + length).min(bytes.len()), text.bytes());
        }
        check_map(&bytes);
    }

    #[test]
    fn damaged_zstd_data_loads_or_is_refused(edits in vec(any::<(Index, u8)>(), 1..4)) {
        let data = SEEDS[0].split_once("\"zstd\">").unwrap().1.split_once('<').unwrap().0;
        let mut bytes = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        check_map(SEEDS[0].replace(data, &base64(&bytes)).as_bytes());
    }
}

#[test]
fn data_that_unpacks_to_far_more_than_its_layer_is_refused() {
    let zeros = vec![0; 4 << 20];
    let (mut zlib, mut gzip) =
        (ZlibEncoder::new(Vec::new(), Compression::fast()), GzEncoder::new(Vec::new(), Compression::fast()));
    zlib.write_all(&zeros).unwrap();
    gzip.write_all(&zeros).unwrap();
    // After the size of its window, each block of four bytes stands for 128 KiB of zeros: 8 GiB in all.
    let zstd = |window: u8| [&[0x28, 0xb5, 0x2f, 0xfd, 0, window][..], &[2, 0, 0x10, 0].repeat(1 << 16)].concat();
    for (compression, bytes) in
        [("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd(0x58)), ("zstd", zstd(0xb0))]
    {
        let data = format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, base64(&bytes));
        let error = error(&files(map(10, 10, &format!(r#"<layer width="10" height="10">{data}</layer>"#))), "a");
        assert!(error.contains("a.tmx:2:") && (error.contains("far more") || error.contains("far too")), "{error}");
    }
}

#[test]
fn a_mistake_in_json_is_reported_with_its_line() {
    let start =
        "{\"type\": \"map\", \"width\": 2, \"height\": 1, \"tilewidth\": 16, \"tileheight\": 16, \"layers\": [\n";
    let deep = format!("{}{}", r#"{"type": "group", "layers": ["#.repeat(1000), "]}".repeat(1000));
    for (layer, cause) in [
        (r#"{"type": "tilelayer", "width": 2, "height": 1, "data": [1]}"#, "fewer tiles"),
        (r#"{"type": "tilelayer", "width": 2, "height": 1, "data": [1, "x"]}"#, "tile numbers"),
        (r#"{"type": "tilelayer", "data": [1, 1]}"#, "size of 0 × 0"),
        (r#"{"type": "objectgroup", "objects": [{"x": 1e9}]}"#, "`x`"),
        (r#"{"type" "group"}"#, "not valid JSON"),
        (&deep, "64 deep"),
    ] {
        assert_mentions(&error(&files(format!("{start}{layer}\n]}}")), "a"), &["a.tmx:2:", cause]);
    }
}
