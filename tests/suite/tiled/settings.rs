//! Maps that were made for other engines: the settings that explain them, and the warnings that give those.

use super::*;

fn warnings(files: &Files, vocabulary: &Vocabulary) -> String {
    render(Levels::load(files, vocabulary, &Levels::default()).warnings("a"))
}

fn level_with(map: &str, vocabulary: &Vocabulary) -> Rc<Level> {
    Levels::load(&files(map), vocabulary, &Levels::default()).get("a").unwrap()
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
    let line = r#"const solid_layers = ["Ground"];"#;
    assert_mentions(&warnings(&files, &vocabulary(&[])), &["a.tmx", line, r#""Background", "Ground", "Trees""#]);
    assert_eq!(warnings(&files, &Vocabulary { solid_layers: vec!["Ground".to_owned()], ..vocabulary(&[]) }), "");
}

#[test]
fn a_map_with_no_player_lists_its_names_and_gives_the_setting() {
    let files = files(object_map("", r#"<object name="Door"/><object name="Spawn Point"/><object name="coin"/>"#));
    let settings = Vocabulary { kind_aliases: vec![("Gold".to_owned(), "coin".to_owned())], ..vocabulary(KINDS) };
    let line = r#"const kind_aliases = #{ "Gold": "coin", "Spawn Point": "player" };"#;
    assert_mentions(&warnings(&files, &settings), &[line, r#""Door", "Spawn Point""#]);
    assert!(!warnings(&files, &vocabulary(&["coin"])).contains("player"));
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
