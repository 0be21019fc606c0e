//! Maps in a running game, with its settings and scripts.

use super::*;
use crate::support::Scene;

const FALLER: &str = r#"
    fn create() { this.w = 10; this.h = 14; }
    fn step() { move_y(4); this.side = steep_side(); }"#;

fn scene(map: &str) -> Scene {
    Scene { files: files(map), options: Default::default() }.kind("player", FALLER)
}

#[test]
fn two_lines_of_settings_make_a_map_with_its_own_names_playable() {
    let body = r#"
        <objectgroup name="Terrain"><object x="0" y="96" width="160" height="16"/></objectgroup>
        <objectgroup name="Things"><object name="Spawn Point" x="40" y="20"><point/></object></objectgroup>"#;
    let settings = r#"const solid_layers = ["terrain"]; const kind_aliases = #{ "spawn point": "player" };"#;
    let mut run = scene(&map(10, 10, body)).file("scripts/game.rhai", settings).start();
    assert_eq!(run.wait(60).at("player"), (40, 96));
    assert_eq!(render(&run.game.warnings()), "");
}

#[test]
fn a_script_can_tell_a_steep_face_from_a_ramp() {
    for (points, side) in [("0,0 20,-100 20,0", -1), ("0,0 0,-100 20,0", 1), ("0,0 20,-20 20,0", 0)] {
        let body = format!(
            r#"<objectgroup name="walls"><object x="40" y="150"><polygon points="{points}"/></object></objectgroup>
            <objectgroup><object type="player" x="50" y="20"><point/></object></objectgroup>"#
        );
        assert_eq!(scene(&map(10, 10, &body)).start().wait(60).get("player", "side"), side, "{points}");
    }
}

#[test]
fn growing_an_infinite_map_up_and_to_the_left_moves_the_player_with_it() {
    let infinite = |further: &str| {
        let body = format!(
            r#"<objectgroup name="walls"><object x="0" y="96" width="160" height="16"/>{further}</objectgroup>
            <objectgroup><object type="player" x="100" y="20"><point/></object>
            <object type="flag" x="120" y="96"><point/></object></objectgroup>"#
        );
        map(10, 10, &body).replacen("<map ", r#"<map infinite="1" "#, 1)
    };
    let mut run = scene(&infinite("")).kind("flag", "").start();
    assert_eq!((run.wait(60).at("player"), run.at("flag")), ((100, 96), (120, 96)));
    run.save(MAP, &infinite(r#"<object x="-256" y="-64" width="16" height="16"/>"#)).unwrap();
    assert_eq!((run.wait(1).at("player"), run.at("flag")), ((356, 160), (376, 160)));
    run.save(MAP, &infinite("")).unwrap();
    assert_eq!((run.wait(1).at("player"), run.at("flag")), ((100, 96), (120, 96)));
}
