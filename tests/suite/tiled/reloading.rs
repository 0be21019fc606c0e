//! Which levels a change makes anew.

use super::*;

#[test]
fn a_level_is_only_made_again_when_something_that_it_read_changes() {
    let mut files = files(tile_map("walls", 1, &[1]));
    let (before, first) = (files.clone(), load(&files));
    let is_shared = |levels: Levels| Rc::ptr_eq(&levels.get("a").unwrap(), &first.get("a").unwrap());
    files.insert("assets/levels/b.txt", "#");
    files.insert("art/t.tsx", TILESET);
    assert!(is_shared(reload(&files, (&before, &first))));
    assert!(!is_shared(Levels::load(&before, &[], &vocabulary(&["coin"]), &first)));
    for (path, bytes) in [("art/t.tsx", format!("{TILESET}\n").into_bytes()), ("art/t.png", png(80, 16, [7; 4]))] {
        let mut files = files.clone();
        files.insert(path, bytes);
        assert!(!is_shared(reload(&files, (&before, &first))), "{path}");
    }
}

#[test]
fn a_damaged_picture_keeps_its_last_good_version_or_shows_a_placeholder() {
    let mut files = files(tile_map("walls", 3, &[1, 2, 5]));
    let (before, good) = (files.clone(), load(&files));
    files.insert("art/t.png", "damaged");
    let picture = |levels: &Levels| all_pieces(&levels.get("a").unwrap())[0].picture.clone();
    let (kept, fresh) = (reload(&files, (&before, &good)), load(&files));
    assert!(Rc::ptr_eq(&picture(&kept), &picture(&good)));
    assert_eq!(*picture(&fresh).rgba, *Picture::placeholder().rgba);
    assert_eq!((kept.warnings("a").len(), fresh.warnings("a").len()), (1, 1));
}

#[test]
fn a_new_or_lost_kind_only_affects_the_maps_that_name_it() {
    let files = files(object_map("", r#"<object type="Walker"/><object type="coin"/>"#));
    let first = load(&files);
    let is_read_again = |kinds: &[&str]| {
        let levels = Levels::load(&files, &[], &vocabulary(kinds), &first);
        !Rc::ptr_eq(&levels.get("a").unwrap(), &first.get("a").unwrap())
    };
    let with = |kind| is_read_again(&[KINDS, &[kind]].concat());
    // A kind that is spelt like an unknown name changes the advice.
    assert_eq!(["ghost", "walker", "walkers"].map(with), [false, true, true]);
    assert_eq!([is_read_again(&["coin", "player"]), is_read_again(&["lift", "player"])], [false, true]);
}

#[test]
fn a_picture_outlasts_a_broken_save_of_its_map() {
    let text = tile_map("walls", 1, &[1]);
    let good = load(&files(&text));
    let broken = reload(&files("<map"), (&files(&text), &good));
    let mut mended = files(&text);
    mended.insert("art/t.png", "");
    let level = reload(&mended, (&files("<map"), &broken)).get("a").unwrap();
    assert_eq!(all_pieces(&level)[0].picture.width, 80);
}
