//! What must hold for any bytes in a Tiled file. The fuzzer and `tests/suite/tiled` share it.

use pixelstep::internals::assets::{Levels, Vocabulary};
use pixelstep::internals::files::Files;
use pixelstep::internals::physics::Rect;

const PICTURE: &[u8] = include_bytes!("../released/sample/assets/levels/cave.png");
const AS_TILESET: &str = r#"<map width="2" height="2" tilewidth="16" tileheight="16">
    <tileset firstgid="1" source="a.tmx"/>
    <layer name="walls" width="2" height="2"><data encoding="csv">1,2,3,4</data></layer></map>"#;
const AS_TEMPLATE: &str = r#"<map width="2" height="2" tilewidth="16" tileheight="16">
    <objectgroup><object template="a.tmx"/></objectgroup></map>"#;

/// As a map, a tileset or a template, it is refused with a file's name, or gives a level that can be
/// drawn. Returns whether it gave any.
pub fn check_map(bytes: &[u8]) -> bool {
    let mut files = Files::default();
    files.insert("assets/levels/a.tmx", bytes);
    files.insert("assets/levels/tileset.tmx", AS_TILESET);
    files.insert("assets/levels/template.tmx", AS_TEMPLATE);
    files.insert("assets/levels/t.png", PICTURE);
    let vocabulary = Vocabulary { kinds: vec!["coin".to_owned(), "player".to_owned()], ..Vocabulary::default() };
    let levels = Levels::load(&files, &[], &vocabulary, &Levels::default());
    let mut gave_level = false;
    for name in ["a", "tileset", "template"] {
        match levels.get(name) {
            Err(errors) => assert!(errors[0].has_file(), "{}", errors[0]),
            Ok(level) => {
                gave_level = true;
                level.scenery.each_in_view(Rect::sized(-99, -99, 320, 180), 7, |picture, source, _, _| {
                    let whole = picture.whole();
                    assert_eq!(source.union(whole), whole);
                });
            }
        }
    }
    gave_level
}
