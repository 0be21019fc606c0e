//! Scenery that moves, and pictures that change under a map.

use super::*;

#[test]
fn an_animated_tile_shows_each_frame_for_its_time() {
    let animation = r#"<tile id="0"><animation><frame tileid="2" duration="100"/><frame tileid="1" duration="50"/></animation></tile>"#;
    let objects = r#"<objectgroup><object gid="1" y="16"/></objectgroup></map>"#;
    let mut files = files(tile_map("art", 1, &[1]).replace("</map>", objects));
    files.insert("art/t.tsx", TILESET.replace("</tileset>", &format!("{animation}</tileset>")));
    let level = load(&files).get("a").unwrap();
    for (tick, left) in [(0, 32), (5, 32), (6, 16), (8, 16), (9, 32)] {
        let mut lefts = Vec::new();
        level.scenery.each_in_view(Rect::sized(0, 0, 9, 9), tick, |_, source, _, _| lefts.push(source.left));
        assert_eq!(lefts, [left, left], "at tick {tick}");
    }
}

#[test]
fn parallax_moves_a_layer_with_the_views_centre_unless_it_collides() {
    let corner = |name: &str, view: Rect| {
        let layer = format!(
            r#"<layer name="{name}" parallaxx="0.5" width="1" height="1"><data encoding="csv">1</data></layer>"#
        );
        let body = format!(r#"<group parallaxx="0.5" parallaxy="0">{layer}</group>"#);
        let level = level(map(1, 1, &body).replace("<map", r#"<map parallaxoriginx="40""#));
        pieces(&level, view).first().map(|piece| piece.corners[0])
    };
    assert_eq!(corner("far", Rect::sized(-60, -50, 200, 100)), Some((0.0, 0.0)));
    assert_eq!(corner("far", Rect::sized(140, 500, 200, 100)), Some((150.0, 550.0)));
    assert_eq!(corner("walls", Rect::sized(0, 0, 200, 100)), Some((0.0, 0.0)));
}

#[test]
fn a_tile_that_is_a_whole_picture_grows_with_it() {
    let mut files = files(tile_map("art", 1, &[1]));
    let tile = r#"<tile id="0"><image source="t.png" width="16" height="16"/></tile>"#;
    files.insert("art/t.tsx", format!(r#"<tileset tilewidth="16" tileheight="16">{tile}</tileset>"#));
    files.insert("art/t.png", png(48, 48, [9; 4]));
    let piece = &all_pieces(&load(&files).get("a").unwrap())[0];
    assert_eq!((piece.corners[0], piece.corners[2]), ((0.0, -32.0), (48.0, 16.0)));
}

#[test]
fn a_missing_picture_that_is_never_drawn_gets_no_warning() {
    let mut files = files(tile_map("art", 1, &[1]));
    files.insert(
        "art/t.tsx",
        r#"<tileset><tile id="0" type="player"><image source="gone.png" width="8" height="9"/></tile></tileset>"#,
    );
    let levels = load(&files);
    assert_eq!(levels.get("a").unwrap().placements[0].size, Some((8, 9)));
    assert!(!render(levels.warnings("a")).contains("gone.png"));
}
