//! What Aseprite's chunks can say, and files that are damaged.

use std::io::Write;

use super::*;

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn sized(body: Vec<u8>) -> Vec<u8> {
    [(body.len() as u32 + 4).to_le_bytes().to_vec(), body].concat()
}

/// Of 1 × 1 px. Frame n lasts 100 × (n + 1) ms.
fn file(bits: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut file = words(&[0xa5e0, frames.len() as u16, 1, 1, bits, 1]);
    file.resize(124, 0);
    for (number, chunks) in (1..).zip(frames) {
        let count = chunks.len() as u16;
        file.extend(sized([words(&[0xf1fa, count, 100 * number, 0, count, 0]), chunks.concat()].concat()));
    }
    sized(file)
}

/// `sort` is 0 for pixels, 1 for a group and 2 for a tilemap.
fn layer(flags: u16, sort: u16, depth: u16, blend_mode: u16) -> Vec<u8> {
    sized(words(&[0x2004, flags, sort, depth, 0, 0, blend_mode, 255, 0, 0]))
}

fn any_cel(layer: u16, opacity: u8, sort: u16, z_index: i16, content: Vec<u8>) -> Vec<u8> {
    sized([words(&[0x2005, layer, 0, 0]), vec![opacity], words(&[sort, z_index as u16]), vec![0; 5], content].concat())
}

fn pixel(color: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::ZlibEncoder::new(words(&[1, 1]), flate2::Compression::fast());
    packed.write_all(color).unwrap();
    packed.finish().unwrap()
}

fn cel(layer: u16, color: &[u8]) -> Vec<u8> {
    any_cel(layer, 255, 2, 0, pixel(color))
}

fn palette(colors: &[[u8; 4]]) -> Vec<u8> {
    let count = colors.len() as u16;
    let entries = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat());
    sized(words(&[0x2019, count, 0, 0, 0, count - 1, 0, 0, 0, 0, 0]).into_iter().chain(entries).collect())
}

/// A slice at (3, 4), with a pivot from each of those frames on.
fn slice(keys: &[(u16, u16, u16)]) -> Vec<u8> {
    let start = words(&[0x2022, keys.len() as u16, 0, 2, 0, 0, 0, 0]);
    let keys = keys.iter().flat_map(|&(frame, x, y)| words(&[frame, 0, 3, 0, 4, 0, 1, 0, 1, 0, x, 0, y, 0]));
    sized(start.into_iter().chain(keys).collect())
}

/// Four frames, where the red of frame n is n. A white layer in a hidden group lies over it. Each
/// tag covers all the frames.
pub fn with_tags(tags: &[(&str, u8)]) -> Vec<u8> {
    let mut chunk = words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]);
    for &(name, direction) in tags {
        chunk.extend([words(&[0, 3]), vec![direction], vec![0; 12], words(&[name.len() as u16]), name.into()].concat());
    }
    let mut frames = [0, 1, 2, 3].map(|red| vec![cel(0, &[red, 0, 0, 255]), cel(2, &[255; 4])]);
    frames[0].splice(..0, [layer(VISIBLE, 0, 0, 0), layer(0, 1, 0, 0), layer(VISIBLE, 0, 1, 0), sized(chunk)]);
    file(32, &frames)
}

/// The pixel of each frame.
#[track_caller]
fn colors(file: &[u8]) -> Vec<[u8; 4]> {
    let sprites = load(&[("a.ase", file)], &Rc::default());
    assert_eq!(sprites.warnings, []);
    sprites.get("a").unwrap().picture().rgba.as_chunks().0.to_vec()
}

fn warning(file: &[u8]) -> String {
    load(&[("a.ase", file)], &Rc::default()).warnings[0].to_string()
}

#[test]
fn tags_play_in_their_direction_without_hidden_groups() {
    let file = with_tags(&[("on", 0), ("back", 1), ("swing", 2), ("sway", 3)]);
    let sprites = load(&[("hero.aseprite", &file)], &Rc::default());
    assert_eq!(sprites.warnings, []);
    let reds = |name| {
        let sprite = sprites.get(name).unwrap();
        sprite.frames.iter().map(|frame| sprite.picture().rgba[frame.source.left as usize * 4]).collect::<Vec<_>>()
    };
    assert_eq!([reds("hero"), reds("hero/on"), reds("hero/back")], [[0, 1, 2, 3], [0, 1, 2, 3], [3, 2, 1, 0]]);
    assert_eq!([reds("hero/swing"), reds("hero/sway")], [[0, 1, 2, 3, 2, 1], [3, 2, 1, 0, 1, 2]]);
    assert_eq!(sprites.get("hero").unwrap().frames[1].ticks, 12.0);
}

#[test]
fn the_transparent_index_is_a_colour_only_in_the_background() {
    let indexed = |flags| colors(&file(8, &[vec![palette(&[RED]), layer(flags, 0, 0, 0), cel(0, &[0])]]));
    assert_eq!([indexed(VISIBLE | BACKGROUND), indexed(VISIBLE)], [[RED], [[0; 4]]]);
}

#[test]
fn each_frame_has_its_own_palette_of_any_length() {
    let linked = any_cel(0, 255, 1, 0, words(&[0]));
    let frames = [vec![palette(&[RED; 300]), layer(VISIBLE, 0, 0, 0), cel(0, &[1])], vec![palette(&[BLUE; 2]), linked]];
    assert_eq!(colors(&file(8, &frames)), [RED, BLUE]);
}

#[test]
fn layers_are_mixed_by_their_blend_modes() {
    let (under, over) = ([200, 100, 50, 255], [60, 120, 240, 255]);
    for (mode, [red, green, blue]) in [
        (0, [60, 120, 240]),
        (1, [47, 47, 47]),
        (2, [213, 173, 243]),
        (10, [140, 20, 190]),
        (12, [79, 129, 229]),
        (16, [255, 220, 255]),
    ] {
        let chunks = vec![layer(VISIBLE, 0, 0, 0), layer(VISIBLE, 0, 0, mode), cel(0, &under), cel(1, &over)];
        let [mixed] = colors(&file(32, &[chunks]))[..] else { panic!() };
        assert!(mixed.iter().zip([red, green, blue, 255]).all(|(a, b)| a.abs_diff(b) <= 1), "{mode}: {mixed:?}");
    }
}

#[test]
fn a_cel_has_its_own_opacity_and_order() {
    let over = |opacity, z_index| {
        let layers = [layer(VISIBLE, 0, 0, 0), layer(VISIBLE, 0, 0, 0)];
        colors(&file(32, &[[layers, [cel(0, &RED), any_cel(1, opacity, 2, z_index, pixel(&BLUE))]].concat()]))
    };
    assert_eq!([over(255, 0), over(51, 0), over(255, -1)], [[BLUE], [[204, 0, 51, 255]], [RED]]);
}

#[test]
fn a_tilemap_layer_is_only_refused_if_it_shows_something() {
    let with = |flags, tiles: &[Vec<u8>]| {
        file(32, &[[&[layer(flags, 2, 0, 0), layer(VISIBLE, 0, 0, 0), cel(1, &RED)], tiles].concat()])
    };
    let tiles = [any_cel(0, 255, 3, 0, vec![0; 32])];
    assert_eq!([colors(&with(VISIBLE, &[])), colors(&with(0, &tiles))], [[RED], [RED]]);
    assert!(warning(&with(VISIBLE, &tiles)).contains("tilemap layer"));
}

#[test]
fn a_slices_pivot_holds_from_its_frame_on() {
    let file = file(32, &[vec![slice(&[(1, 1, 2), (3, 5, 5)])], vec![], vec![], vec![]]);
    let sprites = load(&[("a.ase", &file)], &Rc::default());
    let pivots: Vec<_> = sprites.get("a").unwrap().frames.iter().map(|frame| frame.pivot).collect();
    assert_eq!(pivots, [None, Some((4, 6)), Some((4, 6)), Some((8, 9))]);
}

#[test]
fn a_cel_that_is_huge_or_not_its_size_is_refused_at_load() {
    let with = |content| warning(&file(32, &[vec![layer(VISIBLE, 0, 0, 0), any_cel(0, 255, 2, 0, content)]]));
    assert!(with(words(&[65535, 65535])).contains("damaged"));
    assert!(with(pixel(&[0; 1 << 20])).contains("damaged"));
    let mut wrong_checksum = pixel(&RED);
    *wrong_checksum.last_mut().unwrap() ^= 1;
    assert!(with(wrong_checksum).contains("damaged"));
}

#[test]
fn no_damaged_byte_stops_the_load_or_the_drawing() {
    let old_palette = sized([words(&[0x0011, 1]), vec![0, 1, 63, 0, 0]].concat());
    let layers = [layer(VISIBLE, 0, 0, 0), layer(VISIBLE, 0, 0, 12)];
    let first = [&layers[..], &[old_palette, palette(&[RED, BLUE]), slice(&[(0, 1, 1)]), cel(0, &[1]), cel(1, &[1])]];
    let indexed = file(8, &[first.concat(), vec![any_cel(0, 255, 1, 0, words(&[0]))]]);
    for good in [with_tags(&[("swing", 2)]), indexed] {
        for (at, byte) in (0..good.len()).flat_map(|at| [0, 1, 3, 128, 255].map(|byte| (at, byte))) {
            let mut bytes = good.clone();
            bytes[at] = byte;
            assert_drawable(&load(&[("a.ase", &bytes)], &Rc::default()));
        }
    }
}

#[test]
fn an_old_file_has_no_layer_opacity_and_one_time_for_all_its_frames() {
    let mut old = file(32, &[vec![sized(words(&[0x2004, VISIBLE, 0, 0, 0, 0, 0, 0, 0, 0])), cel(0, &RED)]]);
    // The header's flags and its time for a frame, and then the frame's own time.
    old[14..20].copy_from_slice(&words(&[0, 0, 250]));
    old[136..138].fill(0);
    assert_eq!(colors(&old), [RED]);
    assert_eq!(load(&[("a.ase", &old)], &Rc::default()).get("a").unwrap().frames[0].ticks, 15.0);
}

#[test]
fn a_blend_mode_over_a_translucent_layer_is_as_strong_as_in_aseprite() {
    let layers = [layer(VISIBLE, 0, 0, 0), layer(VISIBLE, 0, 0, 1)];
    let chunks = [layers, [cel(0, &[0, 0, 0, 128]), cel(1, &[255; 4])]].concat();
    assert_eq!(colors(&file(32, &[chunks])), [[63, 63, 63, 255]]);
}

#[test]
fn of_two_tags_with_one_name_the_first_is_used() {
    let sprites = load(&[("a.ase", &with_tags(&[("run", 1), ("run", 0)]))], &Rc::default());
    assert_eq!(sprites.get("a/run").unwrap().frames[0].source.left, 3);
}

#[test]
fn a_cel_of_no_size_is_skipped() {
    let layers = [layer(VISIBLE, 0, 0, 0), layer(VISIBLE, 0, 0, 0)];
    let chunks = [layers, [cel(0, &RED), any_cel(1, 255, 2, 0, words(&[0, 0]))]].concat();
    assert_eq!(colors(&file(32, &[chunks])), [RED]);
}
