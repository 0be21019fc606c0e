//! Maps that were made for other engines: the settings that explain them, and the warnings that give those.

use super::*;
use crate::support::{Scene, pixelstep};

fn warnings(files: &Files, vocabulary: &Vocabulary) -> String {
    render(Levels::load(files, &[], vocabulary, &Levels::default()).warnings("a"))
}

fn level_with(map: &str, vocabulary: &Vocabulary) -> Rc<Level> {
    Levels::load(&files(map), &[], vocabulary, &Levels::default()).get("a").unwrap()
}

#[test]
fn settings_name_solid_and_one_way_layers_in_any_letter_case() {
    let (solid_layers, oneway_layers) = (vec!["TERRAIN".to_owned()], vec!["ledges".to_owned()]);
    let settings = Vocabulary { solid_layers, oneway_layers, ..vocabulary(KINDS) };
    for (layer, text) in [("Terrain", "#"), ("Ledges", "="), ("walls", "#"), ("Sky", ".")] {
        assert_same_terrain(&level_with(&tile_map(layer, 1, &[1]), &settings), &text_level(text));
    }
}

#[test]
fn an_alias_makes_a_kind_of_a_maps_own_name() {
    let aliases = [("spawn point", "player"), ("GOLD", "coin"), ("bat", "cion")];
    let kind_aliases = aliases.map(|(name, kind)| (name.to_owned(), kind.to_owned())).into();
    let settings = Vocabulary { kind_aliases, ..vocabulary(KINDS) };
    let map = object_map("", r#"<object name="Spawn Point" x="1" y="2"/><object type="Gold"/><object type="bat"/>"#);
    assert_eq!(feet(&level_with(&map, &settings)), [("player", 1, 2), ("coin", 0, 0)]);
    assert_mentions(&warnings(&files(map), &settings), &["no kind `cion`", "`bat`", "`coin`?"]);
}

#[test]
fn a_tile_says_that_it_collides_only_where_no_layer_does() {
    for name in ["collides", "Collide", "solid"] {
        let terrain_of = |map: String| {
            let mut files = files(map);
            files.insert("art/t.tsx", TILESET.replace("OneWay", name));
            load(&files).get("a").unwrap()
        };
        let map = tile_map("world", 2, &[1, 3]);
        assert_same_terrain(&terrain_of(map.clone()), &text_level(".#"));
        assert_same_terrain(
            &terrain_of(map.replace("</map>", r#"<objectgroup name="walls"/></map>"#)),
            &text_level(".."),
        );
    }
}

#[test]
fn a_map_where_nothing_collides_lists_its_layers_and_gives_the_setting() {
    let layer = |name| format!(r#"<layer name="{name}" width="1" height="1"><data encoding="csv">1</data></layer>"#);
    let files = files(map(1, 1, &["Background", "Ground", "Trees"].map(layer).concat()));
    assert_mentions(
        &warnings(&files, &vocabulary(&[])),
        &["a.tmx", "solid_layers", "solid_classes", r#""Background", "Ground", "Trees""#],
    );
    assert_eq!(warnings(&files, &Vocabulary { solid_layers: vec!["Ground".to_owned()], ..vocabulary(&[]) }), "");
}

#[test]
fn a_map_with_no_player_lists_its_names_and_gives_the_setting() {
    let files = files(object_map("", r#"<object name="Door"/><object name="Spawn Point"/><object name="coin"/>"#));
    let settings = Vocabulary { kind_aliases: [("Gold".to_owned(), "coin".to_owned())].into(), ..vocabulary(KINDS) };
    assert_mentions(&warnings(&files, &settings), &["places a `player`", "`kind_aliases`", "`Door`", "`Spawn Point`"]);
    assert!(!warnings(&files, &vocabulary(&["coin"])).contains("`player`"));
}

#[test]
fn a_step_that_only_rounding_made_is_pointed_out() {
    let floors = |left: &str, right: &str| {
        let objects =
            format!(r#"<object y="{left}" width="60" height="9"/><object x="50" y="{right}" width="70" height="9"/>"#);
        warnings(&files(object_map("walls", &objects)), &vocabulary(&[]))
    };
    assert_mentions(&floors("40.6", "40.4"), &["a.tmx", "1 px at (50, 40)"]);
    assert_mentions(&floors("40", "40.6"), &["1 px at (60, 40)"]);
    assert_eq!([floors("40.4", "39.6"), floors("40", "41"), floors("40.4", "30.4")], ["", "", ""]);
}

#[test]
fn a_step_that_rounding_made_at_the_end_of_a_ramp_is_pointed_out() {
    let ramp = |points: &str| {
        let rest = r#"<object y="56" width="128" height="8"/><object x="96" y="24" width="32" height="32"/>"#;
        let objects = format!(r#"{rest}<object><polygon points="{points}"/></object>"#);
        warnings(&files(object_map("walls", &objects)), &vocabulary(&[]))
    };
    for (points, place) in [
        ("32,56 96,24.6 96,56", "(96, 25)"),
        ("32,56 96,23.4 96,56", "(96, 23)"),
        ("32,55.4 96,24 96,56", "(32, 55)"),
        ("32,56 95.4,24 95.4,56", "(95, 24)"),
    ] {
        assert_mentions(&ramp(points), &["blocks the way", place]);
    }
    assert_eq!([ramp("32.3,55.8 96.2,24.4 96,56"), ramp("32,56 96,34.5 96,56")], ["", ""]);
}

const FALLER: &str = "fn create() { this.w = 10; this.h = 14; } fn step() { move_y(4); }";

/// The map as a game, with all the lines of settings that its warnings give.
fn with_settings(map: &str, tileset: &str, settings: &str) -> Scene {
    let mut scene = Scene { files: files(map), ..Scene::bare("") }.kind("player", FALLER).file("art/t.tsx", tileset);
    scene.options.level = Some("a".to_owned());
    scene.file("scripts/game.rhai", settings)
}

#[test]
fn a_maps_own_classes_and_properties_are_listed_and_can_make_one_ways() {
    let marked = r#"><properties><property name="nez:isOneWay" type="bool" value="true"/></properties>"#;
    for (mark, name) in
        [(r#" type="Top">"#, "Top"), (r#" class="jump-through">"#, "jump-through"), (marked, "nez:isOneWay")]
    {
        let tileset = TILESET.replace("<tile id=\"1\">", &format!("<tile id=\"0\"{mark}</tile><tile id=\"1\">"));
        let start = |settings: &str| with_settings(&tile_map("Ground", 2, &[5, 0, 1, 2]), &tileset, settings).start();
        assert_mentions(&render(&start("").game.warnings()), &["true properties: ", &format!("\"{name}\"")]);
        let run = start(&format!("const solid_layers = [\"Ground\"]; const oneway_classes = [\"{name}\"];"));
        assert_same_terrain(&run.game.world().level, &text_level("..\n=/"));
    }
}

#[test]
fn a_solid_class_makes_walls_and_leaves_scenery_alone() {
    let objects = r#"<object type="collision" y="48" width="128" height="16"/><object gid="1" x="16" y="48"/>
        <object type="player" x="24" y="20"><point/></object>"#;
    let scene = with_settings(&object_map("things", objects), TILESET, r#"const solid_classes = ["collision"];"#);
    assert_eq!(scene.start().wait(20).at("player"), (24, 48));
}

#[test]
fn a_shape_in_a_colliding_layer_is_the_kind_that_it_names_unless_it_is_marked_as_terrain() {
    let kind_aliases = [("Gold".to_owned(), "coin".to_owned())].into();
    let settings =
        Vocabulary { kind_aliases, solid_classes: vec!["rock".to_owned()], ..vocabulary(&["coin", "platform"]) };
    for (label, is_entity) in [
        (r#"name="coin""#, true),
        (r#"type="Gold""#, true),
        (r#"name="floor""#, false),
        (r#"type="platform""#, false),
        (r#"type="rock" name="coin""#, false),
    ] {
        let map = object_map("walls", &format!(r#"<object {label} width="16" height="16"/>"#));
        let level = level_with(&map, &settings);
        assert_eq!((level.placements.len(), level.terrain.at(8, 0).any()), (is_entity.into(), !is_entity), "{label}");
        assert!(!warnings(&files(map), &settings).contains("no kind"));
    }
}

#[test]
fn a_name_in_a_setting_that_no_level_has_gets_a_warning() {
    let body = r#"<group name="Ground"><objectgroup name="Ledges"><object type="rock" width="9" height="9"/>
        <object name="Start"><point/></object></objectgroup></group>"#;
    let settings = r#"const solid_layers = ["ground"];
        const oneway_layers = ["ledges"];
        const solid_classes = ["rock"];
        const oneway_classes = ["OneWay"];
        const kind_aliases = #{ start: "player" };
        const place_player = #{ cave: () };"#;
    let scene = |settings: &str| with_settings(&map(4, 4, body), TILESET, settings).file("assets/levels/cave.txt", "#");
    let warnings = |scene: Scene| render(&scene.start().game.warnings());
    assert_eq!(warnings(scene(settings)), "");
    for (line, name) in (1..).zip(["ground", "ledges", "rock", "OneWay", "start", "cave"]) {
        let misspelt = scene(&settings.replace(name, &format!("{name}x")));
        let parts = [&format!("has `{name}x`, but"), &format!("game.rhai:{line}"), "did you mean"];
        assert_mentions(&warnings(misspelt.clone()), &parts);
        assert!(!warnings(misspelt.file("assets/levels/broken.tmx", "<map")).contains(parts[0]));
    }
}

#[test]
fn a_one_way_class_wins_over_a_solid_one_and_over_a_kind() {
    let classes = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let settings = Vocabulary {
        solid_classes: classes(&["COIN", "player"]),
        oneway_classes: classes(&["player"]),
        ..vocabulary(KINDS)
    };
    let level = level_with(&tile_map("any", 3, &[4, 5, 1]), &settings);
    assert_same_terrain(&level, &text_level("#=."));
    assert_eq!(level.placements, []);
}

#[test]
fn place_player_adds_one_only_to_a_level_that_has_none() {
    let settings = "const place_player = #{ test: [40, 9], own: [1, 1], a: () };";
    let mut scene =
        Scene::bare("....").kind("player", "").file("assets/levels/own.txt", "P").file("scripts/game.rhai", settings);
    scene.files.insert(MAP, r#"<map width="1" height="1" tilewidth="8" tileheight="8"/>"#);
    let mut run = scene.start();
    assert_eq!(run.at("player"), (40, 9));
    let levels = run.game.content.program.levels.clone();
    assert_eq!(feet(&levels.get("own").unwrap()), [("player", 8, 16)]);
    assert_eq!(feet(&levels.get("a").unwrap()), []);
    assert_mentions(&pixelstep(scene.on_disk().path(), &["check"]).stdout, &["0 errors, 0 warnings"]);
    run.edit("scripts/game.rhai", "[40, 9]", "()").unwrap();
    assert_eq!(run.count("player"), 0);
}

#[test]
fn an_entity_is_told_how_its_tile_is_turned() {
    const FLIPPED: u32 = 1 << 30;
    const DIAGONAL: u32 = 1 << 29;
    let shape = r#"type="Coin"><objectgroup><object y="10" width="12" height="6"/></objectgroup>"#;
    let tiles = [0, MIRRORED | DIAGONAL, FLIPPED, FLIPPED | DIAGONAL, MIRRORED, DIAGONAL].map(|flips| 4 | flips);
    let objects = r#"<objectgroup><object gid="4" x="100" rotation="90"/>
        <object type="coin" gid="1" y="16"><properties><property name="Tile_Angle" type="int" value="7"/></properties></object>
        </objectgroup></map>"#;
    let script =
        r#"fn create() { this.pose = [prop("tile_angle", 0), prop("tile_mirrored", false), prop("tile_box", [])]; }"#;
    let mut scene = Scene { files: files(tile_map("any", 6, &tiles).replace("</map>", objects)), ..Scene::bare("") };
    scene.options.level = Some("a".to_owned());
    let mut run = scene.kind("coin", script).file("art/t.tsx", &TILESET.replace(r#"type="Coin">"#, shape)).start();
    let expected = serde_json::json!([
        [0, false, [0, 10, 12, 6]],
        [90, false, [16, 0, 6, 12]],
        [180, true, [32, 0, 12, 6]],
        [270, false, [58, 4, 6, 12]],
        [0, true, [68, 10, 12, 6]],
        [270, true, [90, 0, 6, 12]],
        [90, false, [100, 0, 6, 12]],
        [7, false, []],
    ]);
    assert_eq!(serde_json::Value::from(run.all("coin", "pose")), expected);
    run.edit(MAP, ">4,", &format!(">{},", 4 | MIRRORED)).unwrap();
    assert_eq!(run.get("coin", "pose"), serde_json::json!([0, true, [4, 10, 12, 6]]), "turning a tile is an edit");
}

#[test]
fn a_decimal_property_has_its_value_but_not_the_noise_of_single_precision() {
    for (text, value) in [
        ("20261225", 20261225.0),
        ("123456792", 123456792.0),
        ("0.123456789", 0.123456789),
        ("0.10000000149", 0.1),
        ("12.3000001907349", 12.3),
        ("-2.5e3", -2500.0),
    ] {
        let object = format!(
            r#"<object type="coin"><properties><property name="a" type="float" value="{text}"/></properties></object>"#
        );
        assert_eq!(level(object_map("", &object)).placements[0].props[0].1, Prop::Decimal(value));
    }
}
