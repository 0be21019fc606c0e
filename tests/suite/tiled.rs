//! Tiled maps as terrain, entities and scenery, and the list of levels.

mod classes;
mod damage;
mod drawing;
mod formats;
mod playing;
mod projects;
mod reloading;
mod settings;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use pixelstep::internals::assets::{Level, Levels, Picture, Prop, Vocabulary, find_rule_maps};
use pixelstep::internals::files::Files;
use pixelstep::internals::physics::{Body, Moved, Rect, Shape, Space};
use pixelstep::internals::platform::Folder;

use crate::sprites::{png, samples};
use crate::support::{assert_mentions, render};

fn play_alike(one: &Level, other: &Level) -> bool {
    one.terrain == other.terrain && one.placements == other.placements
}

const KINDS: &[&str] = &["coin", "lift", "mainplayer", "player"];
const MAP: &str = "assets/levels/a.tmx";
/// Tile 1 is plain, 2 a slope, 3 a one-way, 4 a coin and 5 the player.
const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="5" columns="5">
<image source="t.png" width="80" height="16"/>
<tile id="1"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
<tile id="2"><properties><property name="OneWay" value="true"/></properties></tile>
<tile id="3" type="Coin"><properties><property name="worth" type="int" value="1"/></properties></tile>
<tile id="4" class="player"/>
</tileset>"#;
const MIRRORED: u32 = 1 << 31;

/// `body` starts on line 2.
fn map(columns: u32, rows: u32, body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="16" tileheight="16"><tileset firstgid="1" source="../../art/t.tsx"/>
{body}</map>"#
    )
}

fn tile_map(name: &str, columns: u32, tiles: &[u32]) -> String {
    let (rows, csv) = (tiles.len() as u32 / columns, tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(","));
    let layer = format!(
        r#"<layer id="1" name="{name}" width="{columns}" height="{rows}"><data encoding="csv">{csv}</data></layer>"#
    );
    map(columns, rows, &layer)
}

fn object_map(name: &str, objects: &str) -> String {
    map(8, 4, &format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#))
}

fn files(map: impl AsRef<[u8]>) -> Files {
    let mut files = Files::default();
    files.insert(MAP, map);
    files.insert("art/t.tsx", TILESET);
    files.insert("art/t.png", png(80, 16, [9; 4]));
    files
}

fn vocabulary(kinds: &[&str]) -> Vocabulary {
    Vocabulary { kinds: kinds.iter().map(|&kind| kind.to_owned()).collect(), ..Vocabulary::default() }
}

fn load(files: &Files) -> Levels {
    reload(files, (&Files::default(), &Levels::default()))
}

fn reload(files: &Files, (old_files, old): (&Files, &Levels)) -> Levels {
    let vocabulary = Vocabulary { rule_maps: find_rule_maps(files), ..vocabulary(KINDS) };
    Levels::load(files, &files.changed_since(old_files), &vocabulary, old)
}

fn level(map: impl AsRef<[u8]>) -> Rc<Level> {
    load(&files(map)).get("a").unwrap_or_else(|errors| panic!("{}", errors[0]))
}

fn base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes)
}

fn text_level(text: &str) -> Rc<Level> {
    let mut files = Files::default();
    files.insert("assets/levels/a.txt", text);
    load(&files).get("a").unwrap()
}

fn error(files: &Files, name: &str) -> String {
    load(files).get(name).map(drop).unwrap_err()[0].to_string()
}

#[track_caller]
fn assert_same_terrain(a: &Level, b: &Level) {
    assert_eq!((a.terrain.width(), a.terrain.height()), (b.terrain.width(), b.terrain.height()));
    for (x, y) in (0..a.terrain.width()).flat_map(|x| (0..a.terrain.height()).map(move |y| (x, y))) {
        assert_eq!(a.terrain.at(x, y), b.terrain.at(x, y), "at {x}, {y}");
    }
}

fn feet(level: &Level) -> Vec<(&str, i32, i32)> {
    level.placements.iter().map(|placement| (&*placement.kind, placement.x, placement.y)).collect()
}

struct Piece {
    picture: Rc<Picture>,
    source: Rect,
    corners: [(f32, f32); 4],
    tint: [u8; 4],
}

fn pieces(level: &Level, view: Rect) -> Vec<Piece> {
    let mut pieces = Vec::new();
    level.scenery.each_in_view(view, 0, |picture, source, corners, tint| {
        pieces.push(Piece { picture: picture.clone(), source, corners, tint })
    });
    pieces
}

fn all_pieces(level: &Level) -> Vec<Piece> {
    pieces(level, Rect::sized(0, 0, level.terrain.width(), level.terrain.height()))
}

/// Walks there and back, on the ground at every step, and gives the height at the far end.
#[track_caller]
fn walk(level: &Level, start: Shape, distance: i32) -> i32 {
    let mut space = Space::new(level.terrain.clone());
    space.insert(0, Body::new(1, start));
    let [far, near] = [distance, -distance].map(|distance| {
        for _ in 0..distance.abs() {
            assert_eq!(space.move_x(0, distance.signum(), true), Moved::Fully, "{:?}", space.body(0).shape);
            assert!(space.on_ground(0), "{:?}", space.body(0).shape);
        }
        space.body(0).shape.y
    });
    assert_eq!(near, start.y);
    far
}

#[test]
fn a_map_of_tiles_gives_the_terrain_and_ids_of_the_same_level_in_text() {
    let tiled = level(tile_map("Walls", 5, &[0, 4, 3, 5, 4, 0, 2, 1, 2 | MIRRORED, 0, 1, 1, 1, 1, 1]));
    let text = text_level("c = coin\n---\n.c=Pc\n./#\\\n#####");
    assert_same_terrain(&tiled, &text);
    assert_eq!(feet(&tiled), feet(&text));
    assert_eq!(all_pieces(&tiled).len(), 9, "entities are not scenery");
}

#[test]
fn a_polygon_gives_the_pixels_of_a_text_levels_long_ramps() {
    let hill = r#"<object x="0" y="48"><polygon points="0,0 32,-16 48,-16 80,0 96,0 128,0 128,16 0,16"/></object>
        <object x="0" y="0" width="16" height="9" type="Platform"/>"#;
    assert_same_terrain(&level(object_map("collision", hill)), &text_level("=\n.\n//#\\\\\n########"));
}

#[test]
fn ramps_off_the_grid_and_ramps_that_are_only_lines_can_be_walked_both_ways() {
    for shape in ["polygon", "polyline"] {
        for points in ["30.6,50.4 50.8,30.2", "30.5,50.4 50.3,30.6", "30,50 50,43 64,30", "30.6,50.4 50.4,30.49"] {
            let top = points.rsplit(',').next().unwrap();
            let objects = format!(r#"<object><{shape} points="0,50.4 {points} 128,{top} 128,64 0,64"/></object>"#);
            let far = walk(&level(object_map("walls", &objects)), Shape { x: 10, y: 50, w: 12, h: 14 }, 90);
            assert_eq!(far, top.parse::<f64>().unwrap().round() as i32, "{shape} {points}");
        }
    }
}

#[test]
fn hills_that_are_only_lines_can_be_crossed_by_bodies_of_any_width() {
    for hill in [
        "30,50 60,20 90,50",
        "20,50 56,32 92,50",
        "20,50 40,30 43,30 50,37 53,37 70,20 100,50",
        "30,50 40,40 44,44 54,34 90,50",
    ] {
        for w in [2, 10, 16, 24] {
            let objects = format!(r#"<object><polyline points="0,50 {hill} 128,50"/></object>"#);
            assert_eq!(walk(&level(object_map("walls", &objects)), Shape { x: 14, y: 50, w, h: 14 }, 100), 50);
        }
    }
}

#[test]
fn a_floor_that_is_the_lowest_line_of_an_infinite_map_is_inside_it() {
    let finite = object_map("walls", r#"<object><polyline points="0,64 128,64"/></object>"#);
    assert!(level(finite.replace("<map", r#"<map infinite="1""#)).terrain.at(9, 64).wall);
    assert_mentions(&render(load(&files(finite)).warnings("a")), &["nothing in this map collides", "outside the map"]);
}

#[test]
fn an_object_overrides_its_template_in_any_letter_case_but_not_with_a_blank() {
    let speed = |name, value| format!(r#"<properties><property name="{name}" value="{value}"/></properties></object>"#);
    let mut files = files(object_map("", &format!(r#"<object template="a.tx" type="">{}"#, speed("Speed", 9))));
    files.insert("assets/levels/a.tx", format!(r#"<template><object type="lift">{}</template>"#, speed("speed", 1)));
    let level = load(&files).get("a").unwrap();
    assert_eq!(level.placements[0].props[..], [("Speed".to_owned(), Prop::Text("9".to_owned()))]);
}

#[test]
fn an_old_tile_can_have_its_properties_on_its_shapes() {
    let mut files = files(tile_map("world", 1, &[2]));
    let marked = r#"<objectgroup><properties><property name="collides" value="true"/></properties>"#;
    files.insert("art/t.tsx", TILESET.replace("<objectgroup>", marked));
    assert_same_terrain(&load(&files).get("a").unwrap(), &text_level("/"));
}

#[test]
fn every_encoding_of_tiles_and_of_text_reads_alike() {
    let csv = tile_map("walls", 2, &[0, 1, 1, 0]);
    for data in [
        r#"<data><tile/><tile gid="1"/> <tile gid="1"></tile><tile/>"#,
        r#"<data encoding="base64">AAAAAAEAAAABAAAAAAAAAA=="#,
        r#"<data encoding="base64" compression="zlib">eJxjYGBgYIRiEAAAACQAAw=="#,
        r#"<data encoding="base64" compression="gzip">H4sIAAAAAAACA2NgYGBghGIQAACkB7S7EAAAAA=="#,
        r#"<data encoding="base64" compression="gzip">eJxjYGBgYIRiEAAAACQAAw=="#,
        r#"<data encoding="base64" compression="zstd">KLUv/SAQgQAAAAAAAAEAAAABAAAAAAAAAA=="#,
    ] {
        assert_same_terrain(&level(csv.replace(r#"<data encoding="csv">0,1,1,0"#, data)), &text_level(".#\n#"));
    }
    let windows = format!("\u{feff}{}", csv.replace('\n', "\r\n"));
    assert!(play_alike(&level(&windows), &level(&csv)));
    assert!(play_alike(&level(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), &level(&csv)));
}

#[test]
fn groups_pass_on_their_offset_tint_visibility_and_solidity() {
    let group = |attributes: &str| {
        level(map(
            2,
            1,
            &format!(
                r#"<group offsetx="10" {attributes}><properties><property name="Solid" type="bool" value="true"/></properties>
            <layer width="2" height="1" offsetx="6" opacity="0.5"><data encoding="csv">1,0</data></layer></group>"#
            ),
        ))
    };
    let piece = &all_pieces(&group(r##"opacity="0.5" tintcolor="#ff8000""##))[0];
    assert_eq!((piece.corners[0], piece.tint), ((16.0, 0.0), [255, 128, 0, 64]));
    let hidden = group(r#"visible="0""#);
    assert!(hidden.scenery.is_empty());
    assert_same_terrain(&hidden, &text_level(".#"));
}

#[test]
fn an_infinite_map_is_shifted_until_nothing_is_negative() {
    let body = r#"<layer name="walls" width="9" height="9"><data>
        <chunk x="-2" y="-1" width="2" height="1"><tile gid="1"/><tile gid="5"/></chunk>
        <chunk x="0" y="0" width="1" height="1"><tile gid="1"/></chunk></data></layer>"#;
    let (tiled, text) = (level(map(9, 9, body).replace("<map", r#"<map infinite="1""#)), text_level("#P\n..#"));
    assert_same_terrain(&tiled, &text);
    assert_eq!(feet(&tiled), feet(&text));
    assert_eq!((tiled.origin, text.origin), ((32, 16), (0, 0)));
}

#[test]
fn objects_give_entities_their_foot_size_and_props() {
    let mut files = files(object_map(
        "things",
        r##"<object id="1" name="PLAYER" x="10" y="20" width="5" height="8"><properties>
            <property name="a" type="object" value="3"/><property name="b" type="object" value="9"/>
            <property name="c" type="color" value="#80112233"/><property name="d" type="float" value="0.1"/>
            <property name="e" type="color" value=""/>
            <property name="f" type="class"><properties><property name="g" value="2"/></properties></property>
        </properties></object>
        <object id="2" template="coin.tx" x="32" y="32"/>
        <object id="3" type="lift" x="4" y="6"><polyline points="0,0 20,-3"/></object>"##,
    ));
    let template = r#"<template><tileset firstgid="1" source="../../art/t.tsx"/><object gid="4" width="32" height="16"/></template>"#;
    files.insert("assets/levels/coin.tx", template);
    let level = load(&files).get("a").unwrap();
    assert_eq!(feet(&level), [("player", 12, 28), ("coin", 48, 32), ("lift", 4, 6)]);
    assert_eq!(level.placements.iter().map(|each| each.size).collect::<Vec<_>>(), [Some((5, 8)), Some((32, 16)), None]);
    let values = |index: usize| level.placements[index].props.iter().map(|prop| prop.1.clone()).collect::<Vec<_>>();
    let text = |text: &str| Prop::Text(text.to_owned());
    let class = Prop::Map(vec![("g".to_owned(), text("2"))]);
    assert_eq!(values(0), [Prop::Entity(2), Prop::Nothing, text("#11223380"), Prop::Decimal(0.1), text(""), class]);
    assert_eq!(values(1), [Prop::Whole(1)]);
    let point = |x, y| Prop::List(vec![Prop::Whole(x), Prop::Whole(y)]);
    assert_eq!(values(2), [Prop::List(vec![point(4, 6), point(24, 3)])]);
}

#[test]
fn an_unknown_kind_gets_one_warning_and_its_tiles_are_drawn_from_the_top_down() {
    let objects = r#"<object id="1" type="cion" gid="1" x="0" y="40"/>
        <object id="2" type="Cion" gid="1" x="20" y="8" width="32" height="16" rotation="90"/>"#;
    let levels = load(&files(object_map("things", objects)));
    let of_kinds: Vec<_> = levels.warnings("a").iter().filter(|warning| warning.message().contains("kind")).collect();
    let [warning] = of_kinds[..] else { panic!("{of_kinds:?}") };
    assert!(warning.to_string().contains("a.tmx:2:") && warning.to_string().contains("`coin`?"), "{warning}");
    let pieces = all_pieces(&levels.get("a").unwrap());
    assert_eq!(pieces[0].corners, [(36.0, 8.0), (36.0, 40.0), (20.0, 40.0), (20.0, 8.0)]);
    assert_eq!(pieces[1].corners[0], (0.0, 24.0));
}

#[test]
fn only_what_is_in_view_is_visited() {
    let large = level(tile_map("art", 1000, &vec![1; 200_000]));
    assert_eq!(pieces(&large, Rect::sized(8000, 1600, 320, 176)).len(), 20 * 11);
    let sky =
        level(map(9, 9, r#"<imagelayer repeatx="1" offsetx="10"><image source="../../art/t.png"/></imagelayer>"#));
    let lefts: Vec<_> = pieces(&sky, Rect::sized(0, 0, 100, 99)).iter().map(|piece| piece.corners[0].0).collect();
    assert_eq!(lefts, [-70.0, 10.0, 90.0]);
}

#[test]
fn only_text_and_orthogonal_maps_are_listed_and_the_others_say_what_to_do() {
    let mut files = files(map(1, 1, ""));
    for (name, text) in
        [("a.json", "{}"), ("b.json", "{}"), ("caves/one.TXT", "#"), ("d.txt", "#"), ("d.tmx", ""), ("e.tsx", "")]
    {
        files.insert(&format!("assets/levels/{name}"), text);
    }
    files.insert("assets/levels/iso.tmx", map(1, 1, "").replace("orthogonal", "isometric"));
    assert_eq!(load(&files).names().collect::<Vec<_>>(), ["a", "caves/one", "d"]);
    for (name, advice) in [
        ("b", "not a Tiled map"),
        ("b.json", "not a Tiled map"),
        ("iso", "Orthogonal"),
        ("d", "one name"),
        ("cave/one", "`caves/one`?"),
        ("nowhere", "a, caves/one, d"),
    ] {
        assert!(error(&files, name).contains(advice), "{}", error(&files, name));
    }
    assert!(!load(&files).get("nowhere").unwrap_err()[0].has_file());
}

#[test]
fn mistakes_and_limits_are_reported_with_their_file_and_line() {
    let huge_ramp = r#"<object><polygon points="0,0 900000,9 0,9"/></object>"#.repeat(5);
    for (map, place, cause) in [
        (map(4097, 1, ""), "a.tmx:1:", "65,536"),
        (tile_map("art", 1000, &vec![4; 51_000]), "a.tmx:2:", "50,000"),
        (object_map("", r#"<object id="1" type="coin" width="4097" height="1"/>"#), "a.tmx:2:", "4,096"),
        (object_map("", r#"<object x="NaN"/>"#), "a.tmx:2:", "`x`"),
        (object_map("", "\n<object y=\"up\"/>\n"), "a.tmx:3:", "`y`"),
        (object_map("", r#"<object template="self.tx"/>"#), "self.tx:1:", "itself"),
        (object_map("", r#"<object template="gone.tx"/>"#), "a.tmx:2:", "cannot read assets/levels/gone.tx"),
        (object_map("walls", &huge_ramp), "a.tmx", "limit of detail"),
        (tile_map("art", 2, &[1, 1]).replace("1,1", "1"), "a.tmx:2:", "fewer tiles"),
        (map(1, 1, r#"<layer width="5000" height="5000"><data>0</data></layer>"#), "a.tmx:2:", "20,000,000"),
        (map(1, 1, &"<group>".repeat(100_000)), "a.tmx:2:", "64 deep"),
    ] {
        let mut files = files(map);
        files.insert("assets/levels/self.tx", r#"<template><object template="./self.tx"/></template>"#);
        let error = error(&files, "a");
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}

/// A game whose one level is that map. The folder above the map's comes too, for its `../` paths.
fn sample(path: &str) -> Levels {
    let (path, mut files) = (Path::new(path), Files::default());
    let above = path.ancestors().nth(2).unwrap();
    let found = Folder::new(above).scan_folders(&["."]);
    for inner in found
        .under("")
        .filter(|inner| !["tmx", "txt", "json"].iter().any(|end| inner.ends_with(end)) || above.join(inner) == path)
    {
        files.insert(&format!("assets/levels/{}", &inner[2..]), found.bytes(inner).unwrap());
    }
    load(&files)
}

#[test]
#[ignore = "needs PIXELSTEP_SAMPLES"]
fn every_orthogonal_sample_map_opens_with_its_pictures() {
    for path in samples(&["tmx"]) {
        let levels = sample(&path);
        let is_orthogonal = std::fs::read_to_string(&path).unwrap().contains(r#"orientation="orthogonal""#);
        assert_eq!(levels.names().count(), usize::from(is_orthogonal), "{path}");
        for name in levels.names() {
            levels.get(name).unwrap_or_else(|errors| panic!("{}", errors[0]));
            for warning in levels.warnings(name) {
                let expected = ["there is no kind", "nothing in this map collides", "nothing in this level places"];
                assert!(expected.iter().any(|start| warning.message().starts_with(start)), "{warning}");
            }
        }
    }
}

#[test]
#[ignore = "needs PIXELSTEP_SAMPLES"]
fn the_melonjs_sample_has_its_player_slope_and_one_ways() {
    let path = samples(&["tmx"]).into_iter().find(|path| path.ends_with("map1.tmx")).unwrap();
    let level = sample(&path).get("map/map1").unwrap();
    assert!(play_alike(&level, &sample(&path.replace(".tmx", ".json")).get("map/map1").unwrap()));
    assert_eq!(feet(&level), [("mainplayer", 268, 981)]);
    assert_eq!(walk(&level, Shape { x: 1380, y: 980, w: 35, h: 88 }, 150), 910);
    assert!(level.terrain.at(700, 910).one_way && !level.terrain.at(700, 911).any());
}

#[test]
fn of_two_properties_that_differ_in_letter_case_the_lower_case_one_wins() {
    let both = r#"<property name="speed" value="1"/><property name="Speed" value="2"/>"#;
    let level = level(object_map("", &format!(r#"<object type="lift"><properties>{both}</properties></object>"#)));
    assert_eq!(level.placements[0].props[..], [("speed".to_owned(), Prop::Text("1".to_owned()))]);
}
