//! Sliders, their write-back, and overrides.

mod fitting;
mod panel;

use std::fs;

use pixelstep::internals::files::Files;
use pixelstep::internals::platform::{new_host, rewrite};
use pixelstep::internals::tools::{ConstantId, JumpReport, Literals, with_literals};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Scene, TUNING, assert_mentions, encode, seeded};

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
        JumpReport::measure(&game.host, &game.content).unwrap()
    };
    assert!(
        figures("0.17")
            .describe_change(&figures("0.25"), (16, 16))
            .unwrap()
            .starts_with("height 49 → 34 px, 3.1 → 2.1 tiles")
    );
    assert_eq!(figures("0.17").describe_change(&figures("0.17"), (16, 16)), None);
}

#[test]
fn an_override_can_name_one_kind_or_library() {
    let kind = "const speed = 1.0; const twice = speed * 2; fn create() { this.v = twice; this.w = width(); }";
    let scene = Scene::bare("a = a\nb = b\n---\nab")
        .kind("a", kind)
        .kind("b", kind)
        .file("scripts/lib/size.rhai", "const side = 4; fn width() { side }");
    let run = scene.clone().set("a.speed", "4").set("size.side", "6").start();
    assert_eq!([run.get("a", "v"), run.get("b", "v")], [8.0, 2.0]);
    assert_eq!(run.get("b", "w"), 6);
    assert_mentions(&scene.clone().set("speed", "4").try_start().err().unwrap(), &["write `a.speed`"]);

    let twins = scene.file("scripts/lib/a.rhai", "const speed = 5;");
    assert_mentions(&twins.clone().set("a.speed", "4").try_start().err().unwrap(), &["both", "lib/a.speed"]);
    assert_eq!(twins.set("entities/a.speed", "4").start().get("a", "v"), 8.0);
}

#[test]
fn a_save_just_before_a_write_back_is_not_lost() {
    let folder = Scene::bare("#").file(TUNING, "second").on_disk();
    let path = folder.path().join(TUNING);
    assert_mentions(&rewrite(&path, b"first", b"first!").unwrap_err().to_string(), &["has just changed it"]);
    assert_eq!(
        (fs::read_to_string(&path).unwrap().as_str(), fs::read_dir(path.parent().unwrap()).unwrap().count()),
        ("second\n", 1)
    );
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
        let (mut files, id) = (Files::default(), ConstantId { path: TUNING.to_owned(), name: format!("c{chosen}") });
        files.insert(TUNING, file(None));
        let written = with_literals(&new_host(), &files, &Literals::from([(id, "12.5".to_owned())])).unwrap();
        prop_assert_eq!(written[TUNING].to_vec(), file(Some("12.5")));
    }
}
