//! Lays an Aseprite file's frames out in one picture, and makes a sprite for each tag. `format` reads the file.

mod blend;
mod format;

use std::collections::HashSet;
use std::io::Read;
use std::rc::Rc;

use flate2::bufread::ZlibDecoder;

use self::blend::{blend, scaled};
pub use self::format::AseTag;
use self::format::{AseFile, Cel, CelPixels, Palette, parse};
use crate::assets::picture::{DAMAGED, Frame, Named, PICTURE_SIDE, Picture, Sprite};
use crate::files::Bytes;
use crate::physics::Rect;

/// All frames as `name`, and each tag as `name/tag`. The error is a clause.
pub fn read_aseprite(name: &str, bytes: &Bytes) -> Result<Named, String> {
    let file = parse(bytes)?;
    let (width, height) = check(&file)?;
    let bytes = bytes.clone();
    let picture = Rc::new(Picture::new(width, height, move || paint(&parse(&bytes).ok()?, width, height)));
    let frame = |index| Frame {
        picture: picture.clone(),
        source: area_of(&file, index),
        ticks: f64::from(file.frames[index].milliseconds.max(1)) * 60.0 / 1000.0,
        pivot: file.pivots.iter().rfind(|&&(from, _)| from <= index).and_then(|&(_, pivot)| pivot),
    };
    let frames: Vec<Frame> = (0..file.frames.len()).map(frame).collect();
    // Later sprites hide earlier ones, and of two tags with one name Aseprite takes the first.
    let tagged = file.tags.iter().rev().map(|tag| (format!("{name}/{}", tag.name), frames_of(tag, &frames)));
    let all = tagged.chain([(name.to_owned(), frames.clone())]);
    Ok(all.map(|(name, frames)| (name, Rc::new(Sprite { frames }))).collect())
}

/// Frames are laid out in rows of this many.
fn columns(file: &AseFile) -> usize {
    (PICTURE_SIDE.most / file.width).clamp(1, file.frames.len())
}

/// Gives the size of the picture, if it can be painted.
fn check(file: &AseFile) -> Result<(u32, u32), String> {
    let (width, height) = (columns(file) * file.width, file.frames.len().div_ceil(columns(file)) * file.height);
    PICTURE_SIDE.check_clause(width.max(height), "its frames together are")?;
    // The only checksums are those of the compressed cels. Linked cels share their data.
    let mut checked = HashSet::new();
    let cels = file.frames.iter().flat_map(|frame| &frame.cels).map(|cel| cel.pixels);
    for pixels in cels.filter(|pixels| checked.insert(pixels.data.as_ptr())) {
        each_row(pixels, file.bytes_per_pixel, |_, _| {}).ok_or(DAMAGED)?;
    }
    Ok((width as u32, height as u32))
}

fn area_of(file: &AseFile, frame: usize) -> Rect {
    let (left, top) = (frame % columns(file) * file.width, frame / columns(file) * file.height);
    Rect::sized(left as i32, top as i32, file.width as i32, file.height as i32)
}

pub fn frames_of(tag: &AseTag, all: &[Frame]) -> Vec<Frame> {
    // Aseprite can leave a tag reaching past the last frame.
    let last = tag.last.min(all.len() - 1);
    let mut frames = all[tag.first.min(last)..=last].to_vec();
    if tag.is_reversed {
        frames.reverse();
    }
    if tag.is_ping_pong {
        let way_back: Vec<Frame> = frames.iter().skip(1).rev().skip(1).cloned().collect();
        frames.extend(way_back);
    }
    frames
}

fn paint(file: &AseFile, width: u32, height: u32) -> Option<Vec<u8>> {
    let mut canvas = vec![[0; 4]; width as usize * height as usize];
    for (index, frame) in file.frames.iter().enumerate() {
        for cel in &frame.cels {
            paint_cel(file, cel, *frame.palette, area_of(file, index), &mut canvas)?;
        }
    }
    Some(canvas.into_flattened())
}

fn paint_cel(file: &AseFile, cel: &Cel, mut palette: Palette, area: Rect, canvas: &mut [[u8; 4]]) -> Option<()> {
    let layer = &file.layers[cel.layer];
    let opacity = scaled(layer.opacity, cel.opacity);
    if !layer.is_background {
        palette[usize::from(file.transparent_index)] = [0; 4];
    }
    let width = columns(file) * file.width;
    each_row(cel.pixels, file.bytes_per_pixel, |row, pixels| {
        let y = area.top + i32::from(cel.top) + row;
        for (x, pixel) in (area.left + i32::from(cel.left)..).zip(pixels.chunks_exact(file.bytes_per_pixel)) {
            let color = match *pixel {
                [red, green, blue, alpha] => [red, green, blue, alpha],
                [grey, alpha] => [grey, grey, grey, alpha],
                _ => palette[usize::from(pixel[0])],
            };
            if area.overlaps(Rect::pixel(x, y)) {
                let under = &mut canvas[y as usize * width + x as usize];
                *under = blend(*under, color, opacity, layer.blend_mode);
            }
        }
    })
}

/// Unpacks a row at a time, so that no cel takes memory. `None` unless the data is exactly the cel.
fn each_row(pixels: CelPixels, bytes_per_pixel: usize, mut visit: impl FnMut(i32, &[u8])) -> Option<()> {
    let mut data: Box<dyn Read> =
        if pixels.is_compressed { Box::new(ZlibDecoder::new(pixels.data)) } else { Box::new(pixels.data) };
    let mut row = vec![0; pixels.width * bytes_per_pixel];
    for y in 0..pixels.height as i32 {
        data.read_exact(&mut row).ok()?;
        visit(y, &row);
    }
    (data.read(&mut [0]).ok()? == 0).then_some(())
}
