//! Where in its file a place of a level is, and where an entity and its properties were written.

use pixelstep::internals::tools::Session;
use pixelstep::internals::world::Name;

use crate::support::{LEVEL, Scene};

fn pointed(session: &Session, pixel: (i32, i32)) -> Option<String> {
    session.shown().unwrap().world.level.tile_at(pixel).map(|(_, location)| location.to_string())
}

fn click(session: &mut Session, kind: &str, number: usize) -> Vec<String> {
    let slot = session.shown().unwrap().world.of_kind(Name::new(kind)).nth(number);
    session.select(slot);
    session.describe_placement()
}

fn with_map(path: &str, map: &str) -> Scene {
    let mut scene = Scene::bare("#").kind("spring", "").file(&format!("assets/levels/{path}"), map);
    scene.options.level = Some("map".to_owned());
    scene
}

#[test]
fn a_text_level_is_counted_as_an_editor_counts_it() {
    let text = "; A comment.\n\né = spring speed=7.5 label=\"up\"\n---\n\n\n  é\n\n#### é\n";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let mut scene = Scene::bare("").kind("spring", r#"fn create() { spawn("dust", 0, 0); }"#).kind("dust", "");
        scene.files.insert(LEVEL, text);
        let mut session = scene.session();
        assert_eq!(pointed(&session, (15, 0)).unwrap(), "test.txt, line 7, column 1");
        assert_eq!(pointed(&session, (80, 47)).unwrap(), "test.txt, line 9, column 6");
        assert_eq!([(-1, 0), (0, -1), (96, 0), (0, 48)].map(|pixel| pointed(&session, pixel)), [const { None }; 4]);
        assert_eq!(
            click(&mut session, "spring", 1),
            ["placed in test.txt, line 9, column 6", "speed 7.5 (test.txt:3)", "label \"up\" (test.txt:3)"]
        );
        assert_eq!(click(&mut session, "dust", 0), ["spawned by a script"]);
    }
}

#[test]
fn an_infinite_map_is_counted_in_its_own_tiles_and_properties_are_traced_to_their_files() {
    let map = r#"
        <map width="4" height="4" tilewidth="8" tileheight="12" infinite="1">
         <tileset firstgid="1" name="t" tilewidth="8" tileheight="12">
          <tile id="0" type="spring">
           <properties><property name="speed" type="int" value="3"/></properties>
          </tile>
         </tileset>
         <layer><data encoding="csv"><chunk x="-3" y="-2" width="2" height="1">1,1</chunk></data></layer>
         <objectgroup>
          <object id="7" template="spring.tx" x="16" y="24">
           <properties>
            <property name="speed" type="float" value="7.5"/>
           </properties>
          </object>
         </objectgroup>
        </map>"#;
    let template = r#"
        <template>
         <object type="spring" width="8" height="8"><properties>
          <property name="speed" value="1"/>
          <property name="color" value="red"/>
         </properties></object>
        </template>"#;
    let mut session = with_map("map.tmx", map).file("assets/levels/spring.tx", template).session();
    assert_eq!(pointed(&session, (7, 11)).unwrap(), "map.tmx, tile -3, -2");
    assert_eq!(pointed(&session, (32, 24)).unwrap(), "map.tmx, tile 1, 0");
    assert_eq!(click(&mut session, "spring", 1), ["placed in map.tmx, tile -2, -2", "speed 3 (map.tmx:4)"]);
    assert_eq!(
        click(&mut session, "spring", 2),
        ["placed in map.tmx, object 7, line 9", "color \"red\" (spring.tx:4)", "speed 7.5 (map.tmx:11)"]
    );
}

#[test]
fn a_json_map_gives_its_lines_too() {
    let map = r#"
        { "type": "map", "width": 4, "height": 4, "tilewidth": 16, "tileheight": 16, "tilesets": [],
          "layers": [{ "type": "objectgroup", "objects": [
            { "id": 2, "type": "spring", "x": 8, "y": 8, "properties": [
              { "name": "speed", "type": "float", "value": 7.5 }] }] }] }"#;
    let lines = click(&mut with_map("map.tmj", map).session(), "spring", 0);
    assert_eq!(lines, ["placed in map.tmj, object 2, line 3", "speed 7.5 (map.tmj:4)"]);
}

#[test]
fn a_comment_added_above_the_grid_moves_the_lines_and_nothing_else() {
    let level = "s = spring speed=2\n---\n.s\n##";
    let scene = Scene::bare(level).kind("spring", "fn step() { this.x += 1; }");
    let mut session = scene.session();
    assert!(session.tick());
    click(&mut session, "spring", 0);
    let before = session.shown().unwrap().world.hash();
    session.reload(scene.file(LEVEL, &format!("; New.\n{level}")).files);
    assert_eq!(session.describe_placement(), ["placed in test.txt, line 4, column 2", "speed 2 (test.txt:2)"]);
    assert_eq!(pointed(&session, (0, 0)).unwrap(), "test.txt, line 4, column 1");
    assert_eq!(session.shown().unwrap().world.hash(), before);
}
