//! Every form in which Tiled has saved a map, and the files beside it that are no levels.

use super::*;

const EVERY_PART_XML: &str = include_str!("../../fuzz/seeds/map/every_part.tmx");
const EVERY_PART_JSON: &str = include_str!("../../fuzz/seeds/map/every_part.tmj");
const OLD_JSON_TILESET: &str = include_str!("../../fuzz/seeds/map/old_tileset.json");
const EMPTY_JSON: &str =
    r#"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": []}"#;

fn among_levels(named: &[(&str, &str)]) -> Files {
    let mut files = Files::default();
    files.insert("assets/levels/t.png", png(64, 32, [9; 4]));
    named.iter().for_each(|(name, text)| files.insert(&format!("assets/levels/{name}"), text));
    files
}

fn names(named: &[(&str, &str)]) -> Vec<String> {
    load(&among_levels(named)).names().map(str::to_owned).collect()
}

#[test]
fn a_map_is_the_same_level_in_xml_and_in_json() {
    let levels = load(&among_levels(&[("a.tmx", EVERY_PART_XML), ("b.tmj", EVERY_PART_JSON)]));
    let [xml, json] = ["a", "b"].map(|name| levels.get(name).unwrap());
    assert_eq!(feet(&xml), [("coin", 42, 17), ("player", 8, 16), ("coin", 24, 17)]);
    assert_eq!(xml.placements[1].props.len(), 6);
    assert_eq!(xml.placements, json.placements);
    assert_same_terrain(&xml, &json);
    assert_eq!(format!("{:?}", xml.scenery), format!("{:?}", json.scenery));
    assert_eq!(all_pieces(&json).len(), 9);
}

#[test]
fn json_has_every_encoding_whole_or_in_chunks() {
    for (encoding, data) in [
        ("", "[0, 1, 1, 0]"),
        (r#""encoding": "csv","#, "[0,1,\n1,0]"),
        (r#""encoding": "base64", "compression": "","#, r#""AAAAAAEAAAABAAAAAAAAAA==""#),
        (r#""encoding": "base64", "compression": "zlib","#, r#""eJxjYGBgYIRiEAAAACQAAw==""#),
        (r#""encoding": "base64", "compression": "gzip","#, r#""H4sIAAAAAAACA2NgYGBghGIQAACkB7S7EAAAAA==""#),
        (r#""encoding": "base64", "compression": "zstd","#, r#""KLUv\/SAQgQAAAAAAAAEAAAABAAAAAAAAAA==""#),
    ] {
        let whole = format!(r#""width": 2, "height": 2, "data": {data}"#);
        for (infinite, tiles) in [(true, format!(r#""chunks": [{{"x": -2, "y": -2, {whole}}}]"#)), (false, whole)] {
            let map = format!(
                r#"{{"type": "map", "infinite": {infinite}, "width": 2, "height": 2, "tilewidth": 16, "tileheight": 16,
                "layers": [{{"type": "tilelayer", "name": "walls", {encoding} {tiles}}}],
                "tilesets": [{{"firstgid": 1, "source": "../../art/t.tsx"}}]}}"#
            );
            assert_same_terrain(&level(map), &text_level(".#\n#"));
        }
    }
}

#[test]
fn an_xml_map_takes_old_json_tilesets_and_json_templates() {
    let template = r#"{"type": "template", "tileset": {"firstgid": 1, "source": "old.json"},
        "object": {"gid": 4, "width": 32, "height": 16, "properties": {"worth": 7}}}"#;
    let body = r#"<layer width="2" height="1"><data encoding="csv">3,4</data></layer>
        <objectgroup><object template="coin.tj" x="0" y="16"/></objectgroup>"#;
    let map = map(2, 1, body).replace("../../art/t.tsx", "old.json");
    let levels = load(&among_levels(&[("a.tmx", &map), ("old.json", OLD_JSON_TILESET), ("coin.tj", template)]));
    let level = levels.get("a").unwrap();
    assert_eq!(feet(&level), [("coin", 24, 16), ("coin", 16, 16)]);
    let props = |worth| [("label".to_owned(), Prop::Text("gold".to_owned())), ("worth".to_owned(), worth)];
    assert_eq!(*level.placements[0].props, props(Prop::Decimal(2.0)));
    assert_eq!(*level.placements[1].props, props(Prop::Whole(7)));
    assert!(level.terrain.at(0, 0).one_way);
}

#[test]
fn an_old_map_opens_as_in_tiled() {
    let map = r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "http://mapeditor.org/dtd/1.0/map.dtd">
        <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" margin="1" spacing="2"><image source="t.png"/></tileset>
        <layer name="walls" width="1" height="1"><data encoding="base64">BQAA
            AA==</data></layer>
        <imagelayer x="5" y="6"><image source="t.png"/></imagelayer></map>"#;
    let mut files = among_levels(&[("a.tmx", map)]);
    files.insert("assets/levels/t.png", png(54, 36, [9; 4]));
    let pieces = all_pieces(&load(&files).get("a").unwrap());
    assert_eq!((pieces[0].source, pieces[1].corners[0]), (Rect::sized(19, 19, 16, 16), (5.0, 6.0)));
}

#[test]
fn a_picture_may_be_embedded() {
    let data = base64(&png(3, 2, [9; 4]));
    let body = format!(r#"<imagelayer><image format="png"><data encoding="base64">{data}</data></image></imagelayer>"#);
    assert_eq!(*all_pieces(&level(map(1, 1, &body)))[0].picture.rgba, [9; 24]);
}

#[test]
fn numbers_are_read_in_single_precision() {
    assert_eq!(feet(&level(object_map("", r#"<object type="coin" x="100.499999" y="9"/>"#))), [("coin", 101, 9)]);
}

#[test]
fn text_and_xml_levels_come_before_json_and_hide_its_namesakes() {
    let named =
        [("a.tmj", EMPTY_JSON), ("b.json", EMPTY_JSON), ("b.txt", "##"), ("c.txt", "#"), ("d.json", EMPTY_JSON)];
    assert_eq!(names(&named), ["b", "c", "a", "d"]);
    assert_eq!(load(&among_levels(&named)).get("b").unwrap().terrain.width(), 32);
}

#[test]
fn json_that_is_no_map_is_no_level() {
    for text in [OLD_JSON_TILESET, "{}", "[1, 2]", "", "{ // notes", r#"{"layers": 3, "properties": [[]], "data": 1}"#]
    {
        assert_eq!(names(&[("a.json", text), ("b.tmj", EMPTY_JSON)]), ["b"], "{text}");
    }
}

#[test]
fn a_broken_json_map_beside_other_levels_is_not_listed_but_gets_a_warning() {
    let cut = &EMPTY_JSON[..EMPTY_JSON.len() - 2];
    assert_eq!(names(&[("a.json", cut)]), ["a"]);
    assert_eq!(names(&[("a.tmj", cut), ("b.txt", "#")]), ["b"]);
    let broken = among_levels(&[("a.tmj", cut), ("b.txt", "#")]);
    assert_mentions(&error(&broken, "a"), &["a.tmj:1:", "half-written"]);
    assert_mentions(&render(&Vec::from_iter(load(&broken).passed_over())), &["warning", "a.tmj:1:"]);
}

#[test]
fn automapping_rules_are_no_levels() {
    let rules = map(1, 1, r#"<layer name="input_Ground"/><group><layer name="output2_Ground"/></group>"#);
    let list = "# Walls\n[town*]\n./rules.tmx\n// More\nrules/more.txt\n";
    let named = [("rules.txt", list), ("rules.tmx", &rules), ("rules/more.txt", "../rules.tmx"), ("town.txt", "#")];
    assert_eq!(names(&named), ["town"]);
    assert_eq!(names(&[("rules.txt", "###")]), ["rules"]);
}

const NAMED_LIKE_RULES: &str = r#"<objectgroup name="input_switches"/><objectgroup name="output_doors"/>"#;

#[test]
fn a_map_is_a_level_unless_a_list_of_rules_names_it() {
    let factory = map(1, 1, NAMED_LIKE_RULES);
    for (list, text, is_level) in [
        ("notes.txt", "", true),
        ("assets/levels/rules.txt", "other.tmx\n# factory.tmx", true),
        ("assets/levels/rules.txt", "factory.tmx", false),
        ("assets/automap.txt", "levels\\Factory.tmx\r\n", false),
        ("rules.txt", "assets/levels/factory.tmx", false),
        ("rules.txt", "C:/game/assets/levels/factory.tmx", false),
        ("rules.txt", "tiled/more.txt", false),
    ] {
        let mut files = among_levels(&[("factory.tmx", &factory)]);
        files.insert("art/t.tsx", TILESET);
        files.insert("tiled/more.txt", "../rules.txt\n../assets/levels/factory.tmx");
        files.insert(list, text);
        assert_eq!(load(&files).get("factory").is_ok(), is_level, "{list}: {text}");
    }
    assert_eq!(names(&[("order.txt", "a.tmx"), ("a.tmx", &map(1, 1, ""))]), ["a"]);
}

#[test]
fn a_reload_notices_a_list_of_rules_that_comes_or_goes() {
    let factory = map(1, 1, NAMED_LIKE_RULES);
    let unlisted = among_levels(&[("factory.tmx", &factory)]);
    let listed = among_levels(&[("factory.tmx", &factory), ("rules.txt", "factory.tmx")]);
    let levels = reload(&listed, (&unlisted, &load(&unlisted)));
    assert_eq!(levels.names().count(), 0);
    assert_eq!(reload(&unlisted, (&listed, &levels)).names().count(), 1);
}

#[test]
fn an_ldtk_project_is_told_how_to_export() {
    let project = r#"{"__header__": {}, "jsonVersion": "1.5.3", "defs": {"layers": []}, "levels": []}"#;
    for path in ["world.ldtk", "world.json"] {
        assert_eq!(names(&[(path, project)]), ["world"]);
        assert_eq!(names(&[(path, project), ("a.tmj", EMPTY_JSON)]), ["a"]);
        assert_mentions(&error(&among_levels(&[(path, project)]), "world"), &[path, "LDtk", "Tiled files"]);
    }
}
