//! The default values of custom classes, from a Tiled project.

use serde_json::json;

use super::*;
use crate::support::{Desk, Scene};

/// `coin` has a member of a class that comes later.
const PROJECT: &str = r##"{ "folders": ["."], "propertyTypes": [
    { "name": "coin", "type": "class", "members": [
        { "name": "worth", "type": "int", "value": 5 },
        { "name": "tint", "type": "color", "value": "#ff102030" },
        { "name": "owner", "type": "object", "value": 0 },
        { "name": "glow", "type": "class", "propertyType": "Glow", "value": { "radius": 9 } } ] },
    { "name": "Glow", "type": "class", "members": [
        { "name": "radius", "type": "int", "value": 2 }, { "name": "speed", "type": "float", "value": 0.5 } ] },
    { "name": "Size", "type": "enum", "storageType": "string", "values": ["small", "large"] }
] }"##;

const COINS: &str = r#"<object type="coin"/><object type="coin" gid="4"/><object type="coin"><properties>
    <property name="worth" type="int" value="7"/>
    <property name="glow" type="class" propertytype="Glow">
        <properties><property name="speed" type="float" value="1.5"/></properties></property>
    </properties></object><object name="coin"/>"#;

fn scene(project: &str) -> Scene {
    let script = r#"fn create() { this.seen = [prop("worth", 0), prop("tint", ""), prop("glow", #{})]; }"#;
    let mut scene = Scene { files: files(object_map("", COINS)), ..Scene::bare("") };
    scene.options.level = Some("a".to_owned());
    scene.kind("coin", script).file(project, PROJECT)
}

#[test]
fn a_classs_defaults_lie_under_a_tiles_properties_and_an_objects() {
    let mut run = scene("assets/levels/game.tiled-project").start();
    let expected = json!([
        [5, "#102030ff", { "radius": 9, "speed": 0.5 }],
        [1, "#102030ff", { "radius": 9, "speed": 0.5 }],
        [7, "#102030ff", { "radius": 2, "speed": 1.5 }],
        [0, "", {}],
    ]);
    assert_eq!(json!(run.all("coin", "seen")), expected);
    run.edit("assets/levels/game.tiled-project", r#""value": 5"#, r#""value": 6"#).unwrap();
    assert_eq!(run.get("coin", "seen")[0], 6);
    let error = run.save("assets/levels/game.tiled-project", &PROJECT[..50]).unwrap_err();
    assert_mentions(&error, &["game.tiled-project", "not valid JSON"]);
}

#[test]
fn a_project_at_the_top_of_the_game_is_found_and_goes_with_its_levels() {
    let desk = Desk::open(&scene("game.tiled-project"));
    let levels = &desk.session.shown().unwrap().content.program.levels;
    assert!(levels.get("a").unwrap().placements[0].props.contains(&("worth".to_owned(), Prop::Whole(5))));
    assert!(levels.paths().any(|path| path == "game.tiled-project"));
}

#[test]
fn a_class_that_holds_itself_comes_to_an_end() {
    let project = PROJECT.replace(r#""propertyType": "Glow""#, r#""propertyType": "coin""#);
    let run = scene("game.tiled-project").file("game.tiled-project", &project).start();
    assert_eq!(run.get("coin", "seen")[2]["glow"]["worth"], 5);
}
