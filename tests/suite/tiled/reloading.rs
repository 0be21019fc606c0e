//! Which levels a change makes anew.

use super::*;

#[test]
fn a_level_is_only_made_again_when_something_that_it_read_changes() {
    let mut files = files(tile_map("walls", 1, &[1]));
    let first = load(&files);
    let is_shared = |files: &Files, kinds| {
        Rc::ptr_eq(&Levels::load(files, &vocabulary(kinds), &first).get("a").unwrap(), &first.get("a").unwrap())
    };
    files.insert("assets/levels/b.txt", "#");
    files.insert("art/t.tsx", TILESET);
    assert!(is_shared(&files, KINDS) && !is_shared(&files, &["coin"]));
    for (path, bytes) in [("art/t.tsx", format!("{TILESET}\n").into_bytes()), ("art/t.png", png(80, 16, [7; 4]))] {
        let mut files = files.clone();
        files.insert(path, bytes);
        assert!(!is_shared(&files, KINDS), "{path}");
    }
}

#[test]
fn a_damaged_picture_keeps_its_last_good_version_or_shows_a_placeholder() {
    let mut files = files(tile_map("walls", 3, &[1, 2, 5]));
    let good = load(&files);
    files.insert("art/t.png", "damaged");
    let picture = |levels: &Levels| all_pieces(&levels.get("a").unwrap())[0].picture.clone();
    let (kept, fresh) = (Levels::load(&files, &vocabulary(KINDS), &good), load(&files));
    assert!(Rc::ptr_eq(&picture(&kept), &picture(&good)));
    assert_eq!(*picture(&fresh).rgba, *Picture::placeholder().rgba);
    assert_eq!((kept.warnings("a").len(), fresh.warnings("a").len()), (1, 1));
}

#[test]
fn a_new_or_lost_kind_only_affects_the_levels_that_name_it() {
    let mut files = files(object_map("", r#"<object type="Walker"/><object type="coin"/>"#));
    files.insert("assets/levels/b.txt", "L = lift\n---\n#");
    files.insert("assets/levels/c.txt", "b = bat\n---\nb");
    let first = load(&files);
    let made_anew = |kinds: &[&str]| {
        let levels = Levels::load(&files, &vocabulary(kinds), &first);
        let address = |levels: &Levels, name| levels.get(name).ok().map(|level| Rc::as_ptr(&level));
        ["a", "b", "c"].into_iter().filter(|name| address(&levels, name) != address(&first, name)).collect::<String>()
    };
    let with = |kind| made_anew(&[KINDS, &[kind]].concat());
    // A kind that is spelt like an unknown name changes the advice.
    assert_eq!([with("ghost"), with("walker"), with("walkers"), with("bat")], ["", "a", "a", "c"]);
    assert_eq!([made_anew(&["coin", "player"]), made_anew(&["lift", "player"])], ["b", "a"]);
}

#[test]
fn a_picture_outlasts_a_broken_save_of_its_map() {
    let text = tile_map("walls", 1, &[1]);
    let good = load(&files(&text));
    let broken = Levels::load(&files("<map"), &vocabulary(KINDS), &good);
    let mut mended = files(&text);
    mended.insert("art/t.png", "");
    let level = Levels::load(&mended, &vocabulary(KINDS), &broken).get("a").unwrap();
    assert_eq!(all_pieces(&level)[0].picture.width, 80);
}
