//! PNG files of every colour type, whole and damaged.

use super::*;

fn chunk(name: &str, data: &[u8]) -> Vec<u8> {
    let (body, mut crc) = ([name.as_bytes(), data].concat(), flate2::Crc::new());
    crc.update(&body);
    [&(data.len() as u32).to_be_bytes()[..], &body, &crc.sum().to_be_bytes()].concat()
}

/// The chunks of a picture of one pixel.
fn chunks(depth: u8, color_type: u8, pixel: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    std::io::Write::write_all(&mut packed, &[&[0], pixel].concat()).unwrap();
    let mut chunks = vec![("IHDR", vec![0, 0, 0, 1, 0, 0, 0, 1, depth, color_type, 0, 0, 0])];
    if color_type == 3 {
        chunks.extend([("PLTE", vec![1, 2, 3, 4, 5, 6]), ("tRNS", vec![255, 7])]);
    }
    chunks.extend([("IDAT", packed.finish().unwrap()), ("IEND", Vec::new())]);
    chunks
}

fn file(chunks: &[(&str, Vec<u8>)]) -> Vec<u8> {
    b"\x89PNG\r\n\x1a\n".iter().copied().chain(chunks.iter().flat_map(|(name, data)| chunk(name, data))).collect()
}

/// The bit depth, the colour type, a pixel, and that as RGBA.
const SORTS: [(u8, u8, &[u8], [u8; 4]); 6] = [
    (1, 0, &[128], [255; 4]),
    (8, 4, &[9, 7], [9, 9, 9, 7]),
    (8, 2, &[1, 2, 3], [1, 2, 3, 255]),
    (4, 3, &[16], [4, 5, 6, 7]),
    (8, 3, &[0], [1, 2, 3, 255]),
    (16, 6, &[1, 1, 2, 2, 3, 3, 4, 4], [1, 2, 3, 4]),
];

#[test]
fn every_colour_type_becomes_rgba() {
    for (depth, color_type, pixel, rgba) in SORTS {
        assert_eq!(*Picture::png(&file(&chunks(depth, color_type, pixel)).into(), None).unwrap().rgba, rgba);
    }
}

#[test]
fn a_wrong_checksum_is_noticed_at_load() {
    let mut bytes = png(9, 9, [9; 4]);
    let in_pixels = bytes.len() - 20;
    bytes[in_pixels] ^= 1;
    assert!(load(&[("a.png", &bytes)], &Rc::default()).warnings[0].message().contains("damaged"));
}

#[test]
fn pixels_are_not_decoded_until_they_are_drawn() {
    // Only decoding can tell that these pixels are too few.
    let sprites = load(&[("a.png", &file(&chunks(8, 6, &[1])))], &Rc::default());
    assert_eq!(sprites.warnings, []);
    assert_eq!(*sprites.get("a").unwrap().picture().rgba, Picture::placeholder().rgba[..4]);
}

#[test]
fn no_damage_behind_right_checksums_stops_the_load_or_the_drawing() {
    let check = |chunks: &[_]| assert_drawable(&load(&[("a.png", &file(chunks))], &Rc::default()));
    for (depth, color_type, pixel, _) in SORTS {
        let good = chunks(depth, color_type, pixel);
        for index in 0..good.len() {
            for at in 0..good[index].1.len() {
                for byte in [0, 1, 2, 3, 4, 6, 8, 16, 255] {
                    let mut chunks = good.clone();
                    chunks[index].1[at] = byte;
                    check(&chunks);
                }
            }
            for length in (0..30).chain([257, 768, 771, 1000]) {
                let mut resized = good.clone();
                resized[index].1.resize(length, 1);
                check(&resized);
                for name in ["PLTE", "tRNS", "sBIT", "bKGD", "acTL", "fcTL", "fdAT", "iCCP", "zTXt", "IDAT"] {
                    let mut added = good.clone();
                    added.insert(index, (name, vec![0; length]));
                    check(&added);
                }
            }
        }
    }
}
