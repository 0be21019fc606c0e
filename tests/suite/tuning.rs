//! Sliders, their write-back, and overrides.

use std::cell::Cell;
use std::fs;

use pixelstep::internals::files::Folder;
use pixelstep::internals::platform::{new_host, rewrite};
use pixelstep::internals::tools::{JumpFigures, Session, tunables, write_literal};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Scene, TUNING, seeded};

#[test]
fn each_constant_gets_its_comment_and_a_range() {
    let tuning = "
        const grav = 0.17; // pull
        // how many lives
        const lives = 3;
        const cut = 0.5;   // share kept, 0..1
        const sink = -4.0;
        const twice = grav * 2;
        const name = \"a;b\";";
    let game = Scene::bare("#").file(TUNING, tuning).start().game;
    let found: Vec<_> = tunables(&game.content)
        .into_iter()
        .map(|tunable| {
            (tunable.label, tunable.slider.map(|slider| (slider.low, slider.high, slider.literal_at(0.333))))
        })
        .collect();
    let slider = |low, high, literal: &str| Some((low, high, literal.to_owned()));
    let expected = [
        ("pull", slider(0.0, 0.5, "0.167")),
        ("how many lives", slider(0.0, 10.0, "3")),
        ("share kept", slider(0.0, 1.0, "0.33")),
        ("", slider(-10.0, 0.0, "-6.7")),
        ("", None),
        ("", None),
    ];
    assert_eq!(found, expected.map(|(label, slider)| (label.to_owned(), slider)));
}

#[test]
fn constants_computed_from_an_override_follow_it() {
    let scene = Scene::bare("P")
        .file(TUNING, "const a = 1.0;\nconst b = a / 2;")
        .kind("player", "const c = b + 1; fn create() { this.c = c; }");
    assert_eq!(scene.set("a", "3").start().get("player", "c"), 2.5);
}

#[test]
fn a_change_of_jump_is_described_in_pixels_and_tiles() {
    let figures = |grav| {
        let game = Scene::sample("#").set("grav", grav).start().game;
        JumpFigures::measure(&game.host, &game.content).unwrap()
    };
    assert!(
        figures("0.17").describe_change(&figures("0.25")).unwrap().starts_with("height 49 → 34 px, 3.1 → 2.1 tiles")
    );
    assert_eq!(figures("0.17").describe_change(&figures("0.17")), None);
}

#[test]
fn a_drag_applies_at_once_and_letting_go_keeps_an_edit_made_meanwhile() {
    let scene = Scene::bare("#").file(TUNING, "const a = 1.0;\nconst b = 2;\n");
    let folder = scene.on_disk();
    let mut session = Session::open(Folder::new(folder.path()).scan(), scene.options);
    let values = |session: &Session| {
        tunables(&session.game.as_ref().unwrap().content)
            .iter()
            .map(|tunable| tunable.value.to_string())
            .collect::<Vec<_>>()
    };
    session.try_constant("a", "0.25");
    assert_eq!(values(&session), ["0.25", "2"]);
    fs::write(folder.path().join(TUNING), "// new\nconst b = 7;\nconst a = 1.0;\n").unwrap();
    session.save_constant("a");
    assert_eq!(fs::read_to_string(folder.path().join(TUNING)).unwrap(), "// new\nconst b = 7;\nconst a = 0.25;\n");
    assert_eq!((values(&session), session.options.overrides.len()), (vec!["7".to_owned(), "0.25".to_owned()], 0));
}

#[test]
fn a_save_in_the_middle_of_a_write_back_is_not_lost() {
    let folder = Scene::bare("#").file(TUNING, "first").on_disk();
    let (path, interrupted) = (folder.path().join(TUNING), Cell::new(false));
    let append = |bytes: &[u8]| {
        if !interrupted.replace(true) {
            fs::write(&path, "second")?;
        }
        Ok([bytes, b"!"].concat())
    };
    rewrite(&path, append).unwrap();
    assert_eq!(
        (fs::read_to_string(&path).unwrap().as_str(), fs::read_dir(path.parent().unwrap()).unwrap().count()),
        ("second!", 1)
    );
}

fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.chars().map(|latin_1| latin_1 as u8).collect(),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn write_back_changes_nothing_but_its_literal(
        lines in vec(
            (
                select(&["", "  ", "\t", "// const c0 = 9; é\n", "/* ; = */ ", "const s# = \"c0 = 1; // ü\"; "][..]),
                select(&["=", " = ", "   =\n  ", " /* = 3 */ = "][..]),
                select(&["1", "0.17", "-4.50", "1_000", "2e3", "-7"][..]),
                select(&[";", " ;  ", "; // 0.17 été", " /* ; */;", ";\n\n"][..]),
            ),
            1..6,
        ),
        chosen in any::<prop::sample::Index>(),
        line_end in select(&["\n", "\r\n"][..]),
        encoding in 0..5_usize,
    ) {
        let chosen = chosen.index(lines.len());
        let file = |replacement: Option<&str>| {
            let line = |(index, (before, equals, literal, after)): (usize, &(&str, &str, &str, &str))| {
                let literal = replacement.filter(|_| index == chosen).unwrap_or(literal);
                format!("{}const c{index}{equals}{literal}{after}", before.replace('#', &index.to_string()))
            };
            encode(&lines.iter().enumerate().map(line).collect::<Vec<_>>().join("\n").replace('\n', line_end), encoding)
        };
        let written = write_literal(&new_host(), &file(None), &format!("c{chosen}"), "12.5");
        prop_assert_eq!(written, Ok(file(Some("12.5"))));
    }
}
