//! What the tuning panel does, with no window: its lists, sliders, saving and undoing.

use std::fs;

use pixelstep::internals::tools::{JumpFigure, Literals, Request, Tunable, Wanted};
use pixelstep::internals::world::Name;

use crate::support::{Desk, Scene, TUNING, assert_mentions, script_path, take_reports};

impl Desk {
    fn with_tuning(text: &str) -> Desk {
        Desk::open(&Scene::bare("#").file(TUNING, text))
    }

    /// By `name` or `kind.name`.
    #[track_caller]
    fn find(&self, key: &str) -> Tunable {
        let (kind, name) = key.split_once('.').unwrap_or(("player", key));
        self.tuner.tunables_of(Name::new(kind)).into_iter().find(|tunable| tunable.id.name == name).unwrap()
    }

    fn drag(&mut self, key: &str, fraction: f64) {
        let tunable = self.find(key);
        self.perform(Request::DragConstant(tunable.id.clone(), tunable.literal_at(fraction).unwrap()));
    }

    fn let_go(&mut self) {
        self.perform(Request::LetGo);
    }

    fn type_in(&mut self, key: &str, text: &str) {
        let tunable = self.find(key);
        self.perform(Request::SetConstants(Literals::from([(tunable.id.clone(), tunable.typed(text).unwrap())])));
    }

    fn save_in_editor(&mut self, text: &str) {
        self.save(TUNING, text);
    }

    fn finish_search(&mut self) {
        while self.tuner.jump.is_searching() {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.update(Wanted::Nothing);
        }
    }
}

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
    let mut found = Vec::new();
    for Tunable { label, slider, .. } in Desk::with_tuning(tuning).tuner.tunables_of(Name::new("player")) {
        found.push((label, slider.map(|slider| (slider.low, slider.high, slider.literal_at(0.333)))));
    }
    let slider = |low, high, literal: &str| Some((low, high, literal.to_owned()));
    let expected = [
        ("pull", slider(0.0, 0.5, "0.165")),
        ("how many lives", slider(0.0, 10.0, "3")),
        ("share kept", slider(0.0, 1.0, "0.33")),
        ("", slider(-10.0, 0.0, "-6.7")),
        ("", None),
        ("", None),
    ];
    assert_eq!(found, expected.map(|(label, slider)| (label.to_owned(), slider)));
}

#[test]
fn a_kind_lists_its_own_constants_and_those_of_the_helpers_that_it_reaches() {
    let scene = Scene::bare("#")
        .kind("a", "const own = 1; fn step() { this.first(); this.x = reach; }")
        .file("scripts/lib/first.rhai", "const near = 1; fn first() { second() } fn unused() { third() }")
        .file("scripts/lib/second.rhai", "const far = 1; fn second() { if false { first() } }")
        .file("scripts/lib/third.rhai", "const never = 1; fn third() {}")
        .file("scripts/game.rhai", "const reach = 1; const view_width = 320;")
        .file(TUNING, "const common = 1;");
    let names: Vec<_> = Desk::open(&scene).tuner.tunables_of(Name::new("a")).into_iter().map(|it| it.id.name).collect();
    assert_eq!(names, ["own", "near", "far", "common", "reach"]);
}

#[test]
fn a_drag_applies_at_once_and_letting_go_keeps_an_edit_made_meanwhile() {
    let mut desk = Desk::with_tuning("const a = 1.0;\nconst b = 2;\n");
    desk.drag("a", 0.25);
    assert_eq!((desk.find("a").value, desk.read(TUNING).contains("1.0")), (0.5, true));
    fs::write(desk.path(TUNING), "// new\nconst b = 7;\nconst a = 1.0;\n").unwrap();
    desk.let_go();
    assert_eq!(desk.read(TUNING), "// new\nconst b = 7;\nconst a = 0.5;\n");
    assert_eq!((desk.find("a").value, desk.find("b").value), (0.5, 7.0));
    desk.perform(Request::Undo);
    assert_eq!(desk.read(TUNING), "// new\nconst b = 7;\nconst a = 1.0;\n");
}

#[test]
fn a_slider_can_be_put_back_exactly_and_its_range_holds_still() {
    let text = "const grav = 0.17; const odd = 2.230;\n";
    let mut desk = Desk::with_tuning(text);
    for (name, back, high) in [("grav", 0.343, 0.5), ("odd", 0.449, 5.0)] {
        for fraction in [1.0, 1.0, 0.0, back] {
            desk.drag(name, fraction);
            desk.let_go();
            assert_eq!(desk.find(name).slider.unwrap().high, high);
            assert_eq!(desk.find(name).is_changed(), fraction != back);
        }
    }
    assert_eq!(desk.read(TUNING), text);
    desk.type_in("grav", "0,8");
    assert_eq!((desk.find("grav").slider.unwrap().high, desk.find("grav").original), (2.0, "0.17".to_owned()));
}

#[test]
fn nudges_are_small_and_round_and_typing_keeps_a_decimal_a_decimal() {
    let desk = Desk::with_tuning("const grav = 0.17; const odd = 2.2345; const lives = 3; const zero = 0.0;");
    let nudges =
        ["grav", "odd", "lives", "zero"].map(|name| [false, true].map(|up| desk.find(name).nudged(up).unwrap()));
    assert_eq!(nudges, [["0.169", "0.171"], ["2.23", "2.24"], ["2", "4"], ["-0.001", "0.001"]]);
    let typed = [("grav", "1"), ("lives", "5"), ("lives", "2.5"), ("grav", "1.2.3"), ("grav", "-")];
    let literals = typed.map(|(name, text)| desk.find(name).typed(text).unwrap_or_default());
    assert_eq!(literals, ["1.0", "5", "2.5", "", ""]);
}

#[test]
fn undo_redo_and_reset_bring_back_every_file_byte_for_byte() {
    let mut desk = Desk::open(&Scene::sample("#"));
    let paths = [script_path("walker"), "scripts/lib/stomp.rhai".to_owned(), TUNING.to_owned()];
    let files = |desk: &Desk| paths.clone().map(|path| desk.read(&path));
    let mut versions = vec![files(&desk)];
    for (key, text) in [("walker.bounce_speed", "4"), ("walker.stomp_margin", "5"), ("grav", "0.2"), ("grav", "0.3")] {
        desk.type_in(key, text);
        assert!(!versions.contains(&files(&desk)));
        versions.push(files(&desk));
    }
    let originals = desk.tuner.originals();
    desk.perform(Request::SetConstants(originals));
    assert_eq!(files(&desk), versions[0]);
    for version in versions.iter().rev() {
        desk.perform(Request::Undo);
        assert_eq!(files(&desk), *version);
    }
    assert!(!desk.history.can_undo());
    for version in &versions[1..] {
        desk.perform(Request::Redo);
        assert_eq!(files(&desk), *version);
    }
}

#[test]
fn an_editors_change_to_constants_is_one_step_to_undo() {
    let mut desk = Desk::with_tuning("const a = 1; const b = 1;\n");
    desk.type_in("a", "2");
    desk.type_in("b", "3");
    desk.save_in_editor("const a = 1; const b = 1; // an older copy\n");
    let values = |desk: &Desk| (desk.find("a").value, desk.find("b").value);
    for expected in [(2.0, 3.0), (2.0, 1.0), (1.0, 1.0)] {
        desk.perform(Request::Undo);
        assert_eq!(values(&desk), expected);
    }
    assert!(!desk.history.can_undo());
    for expected in [(2.0, 1.0), (2.0, 3.0), (1.0, 1.0)] {
        desk.perform(Request::Redo);
        assert_eq!(values(&desk), expected);
    }
    assert_eq!(desk.read(TUNING), "const a = 1; const b = 1; // an older copy\n");
}

#[test]
fn an_edit_that_waits_behind_another_files_error_is_a_step_too() {
    let mut desk = Desk::open(&Scene::bare("#").file(TUNING, "const grav = 0.17;").kind("coin", ""));
    fs::write(desk.path(&script_path("coin")), "fn (").unwrap();
    desk.save_in_editor("const grav = 0.17;\n");
    desk.save_in_editor("const grav = 0.3;");
    desk.type_in("grav", "0.171");
    assert_eq!((desk.read(TUNING).as_str(), desk.find("grav").value), ("const grav = 0.171;", 0.171));
    desk.perform(Request::Undo);
    assert_eq!((desk.read(TUNING).as_str(), desk.find("grav").value), ("const grav = 0.3;", 0.3));
}

#[test]
fn undo_never_brings_back_a_deleted_file() {
    let mut desk = Desk::with_tuning("const a = 1;");
    desk.type_in("a", "2");
    fs::remove_file(desk.path(TUNING)).unwrap();
    desk.perform(Request::Undo);
    assert_mentions(&take_reports(&mut desk.session), &["the undo is left out: cannot read scripts/tuning.rhai"]);
    assert!(!desk.path(TUNING).exists() && desk.session.game.as_ref().unwrap().content.program.scripts.is_empty());
}

#[test]
fn a_huge_jump_is_looked_for_in_the_background_and_undo_restores_the_ranges() {
    let mut desk = Desk::open(&Scene::sample("#"));
    let ranges = |desk: &Desk| {
        let constants = ["jump_speed", "grav", "walk_speed"].map(|name| desk.find(name).slider.unwrap());
        (constants, JumpFigure::ALL.map(|figure| desk.tuner.jump.slider(figure)))
    };
    let (text, before) = (desk.read(TUNING), ranges(&desk));
    desk.tuner.jump.ask(JumpFigure::Height, 300);
    assert!(desk.tuner.jump.is_searching() && desk.read(TUNING) == text);
    desk.finish_search();
    assert!(ranges(&desk).0 != before.0 && ranges(&desk).1 != before.1);
    desk.perform(Request::Undo);
    desk.update(Wanted::Nothing);
    assert_eq!((ranges(&desk), desk.read(TUNING)), (before, text));
}

#[test]
fn a_search_for_a_jump_can_be_undone_and_allows_for_what_changed_meanwhile() {
    let mut desk = Desk::open(&Scene::sample("#"));
    desk.type_in("coyote_ticks", "7");
    desk.tuner.jump.ask(JumpFigure::Height, 64);
    desk.perform(Request::Undo);
    assert!(!desk.tuner.jump.is_searching() && desk.find("coyote_ticks").value == 7.0);

    desk.tuner.jump.ask(JumpFigure::Height, 64);
    desk.type_in("hang_speed", "1");
    desk.finish_search();
    assert!((desk.tuner.jump.figures.clone().unwrap().unwrap().held.height - 64).abs() <= 1);
}

#[test]
fn a_value_for_a_read_only_file_is_in_use_until_it_can_be_saved_or_the_file_changes() {
    for is_changed_outside in [false, true] {
        let mut desk = Desk::with_tuning("const a = 1; const b = 1;");
        let writable = fs::metadata(desk.path(TUNING)).unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(desk.path(TUNING), read_only).unwrap();
        desk.type_in("a", "2");
        desk.type_in("b", "2");
        assert_mentions(&take_reports(&mut desk.session), &["a = 2 is in use, but not saved", "read-only"]);
        assert_eq!((desk.find("a").value, desk.history.unsaved()), (2.0, vec![TUNING]));

        fs::set_permissions(desk.path(TUNING), writable).unwrap();
        if is_changed_outside {
            desk.save_in_editor("const a = 7; const b = 1;");
            assert_mentions(&take_reports(&mut desk.session), &["replaces what was not saved"]);
            assert_eq!((desk.find("a").value, desk.find("b").value), (7.0, 1.0));
            desk.perform(Request::Undo);
        } else {
            desk.type_in("b", "2");
        }
        assert_eq!((desk.read(TUNING).as_str(), desk.history.unsaved()), ("const a = 2; const b = 2;\n", vec![]));
    }
}

#[test]
fn a_broken_file_is_left_alone() {
    let mut desk = Desk::with_tuning("const a = 1; const b = 1;");
    desk.save_in_editor("const a = 1; const b = ;");
    desk.type_in("a", "2");
    assert_mentions(&take_reports(&mut desk.session), &["not changed: scripts/tuning.rhai:1:"]);
    assert_eq!((desk.read(TUNING).as_str(), desk.find("a").value), ("const a = 1; const b = ;", 1.0));
}

#[test]
fn a_constant_that_is_being_tried_can_be_deleted_from_its_file() {
    let mut desk = Desk::with_tuning("const a = 1;");
    desk.drag("a", 0.5);
    desk.save_in_editor("const b = 1;");
    desk.let_go();
    assert_eq!((&desk.session.reloader.errors[..], desk.read(TUNING).as_str()), (&[][..], "const b = 1;"));
}

#[test]
fn a_slider_wins_over_the_command_line() {
    let mut desk = Desk::open(&Scene::sample("#").set("entities/walker.flat_ticks", "9"));
    assert_eq!(desk.find("walker.flat_ticks").value, 9.0);
    desk.type_in("walker.flat_ticks", "12");
    assert_eq!(desk.find("walker.flat_ticks").value, 12.0);
}

#[test]
fn a_value_that_the_scripts_refuse_changes_nothing() {
    let mut desk = Desk::with_tuning("const a = 1; const b = 6 / a;");
    desk.type_in("a", "0");
    assert_mentions(&take_reports(&mut desk.session), &["not changed"]);
    assert!(desk.read(TUNING).starts_with("const a = 1;") && !desk.history.can_undo());
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_files_links_owner_and_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    for is_linked in [false, true] {
        let mut desk = Desk::with_tuning("const a = 1;");
        let (path, link) = (desk.path(TUNING), desk.path("link.txt"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away, and only root would take it back by accident.
        _ = chown(&path, Some(1234), Some(1234));
        if is_linked {
            fs::hard_link(&path, &link).unwrap();
        }
        let identity = || fs::metadata(&path).map(|file| (file.uid(), file.gid(), file.mode(), file.nlink())).unwrap();
        let before = identity();
        desk.type_in("a", "22");
        assert_eq!(identity(), before);
        assert_eq!(desk.read(if is_linked { "link.txt" } else { TUNING }), "const a = 22;\n");
    }
}

#[test]
fn a_change_that_shows_only_after_a_restart_says_so() {
    let script = "
        const width = 8; const kick = 1; const count = 1; const pace = 1;
        fn create() {
            this.w = width;
            this.xvel = kick;
            for i in 0..count { spawn(\"spark\", 0, 0); }
        }
        fn step() { move_x(pace); }";
    let mut desk = Desk::open(&Scene::bare("P..").kind("player", script).kind("spark", ""));
    assert!(desk.session.tick());
    let advised = ["width", "pace", "kick", "count"].map(|name| {
        desk.type_in(name, "3");
        take_reports(&mut desk.session).contains("F5")
    });
    assert_eq!(advised, [false, false, true, true]);
}

#[test]
fn figures_asked_for_one_after_another_all_hold_and_each_is_one_undo() {
    let mut desk = Desk::open(&Scene::sample("#"));
    let before = desk.read(TUNING);
    for (figure, text) in JumpFigure::ALL.into_iter().zip(["3.2", "0.35", "6"]) {
        desk.perform(Request::FitJump(figure, figure.parse(text, Some((16, 16))).unwrap()));
        desk.finish_search();
    }
    let held = desk.tuner.jump.figures.clone().unwrap().unwrap().held;
    assert_eq!((held.height, held.apex, held.distance), (51, 21, 96));
    (0..3).for_each(|_| desk.perform(Request::Undo));
    assert_eq!(desk.read(TUNING), before);
}
