//! Unpacks the frames of a picture, as the JSON that Aseprite and TexturePacker write describes them.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::aseprite::{AseTag, frames_of};
use super::numbering::sequences;
use super::picture::{Frame, Named, PICTURE_SIDE, Picture, Sprite};
use crate::files::{Source, has_extension, with_whole_numbers};

/// Other tools keep JSON beside a picture too. This does not parse it, so that a damaged atlas is still one,
/// and so is the empty file that a failed export leaves.
pub fn looks_like_atlas(source: &Source) -> bool {
    let text: String = source.text.split_whitespace().collect();
    text.is_empty() || text.contains(r#""frames":"#) && text.contains(r#""frame":{"#)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PackedFrame {
    /// Its top left in the picture, and its size before it was turned.
    frame: Area,
    /// A quarter turn clockwise.
    #[serde(default)]
    rotated: bool,
    /// What trimming left of the frame.
    sprite_source_size: Option<Area>,
    /// Before trimming.
    source_size: Option<Size>,
    /// In milliseconds.
    duration: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Area {
    x: u16,
    y: u16,
    w: u16,
    h: u16,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
}

/// All frames as `name`, and each frame, numbered run of frames and tag as `name/part`. The error is said of the
/// atlas, as in "has no `frames`".
pub fn read_atlas(name: &str, source: &Source, picture: &Rc<Picture>) -> Result<Named, String> {
    let json = serde_json::from_str(&source.text).map(with_whole_numbers).map_err(|error| {
        if error.is_eof() { "is damaged or half-written".to_owned() } else { format!("is not valid JSON: {error}") }
    })?;
    if let Ok(Size { w, h }) = Size::deserialize(&json["meta"]["size"])
        && (u32::from(w), u32::from(h)) != (picture.width, picture.height)
    {
        return Err(format!("is for a picture of {w} × {h} px, not {} × {}", picture.width, picture.height));
    }
    let (mut names, mut frames) = (Vec::new(), Vec::new());
    for (file, packed) in listed_frames(&json) {
        frames.push(unpack(packed, picture).map_err(|cause| format!("has a frame `{file}` that {cause}"))?);
        names.push(without_extension(file));
    }
    if frames.is_empty() {
        return Err("has no `frames`".to_owned());
    }

    // Later parts hide earlier ones.
    let mut parts = Vec::new();
    for (start, members) in sequences(&names).into_iter().rev() {
        parts.push((start.to_owned(), members.into_iter().map(|index| frames[index].clone()).collect()));
    }
    parts.extend(names.iter().zip(&frames).map(|(&name, frame)| (name.to_owned(), vec![frame.clone()])));
    for tag in json["meta"]["frameTags"].as_array().into_iter().flatten().rev() {
        let tag = read_tag(tag, frames.len())?;
        parts.push((tag.name.clone(), frames_of(&tag, &frames)));
    }
    let parts = parts.into_iter().map(|(part, frames)| (format!("{name}/{part}"), frames));
    Ok(parts.chain([(name.to_owned(), frames)]).map(|(name, frames)| (name, Rc::new(Sprite { frames }))).collect())
}

/// Each with the name of the file that it was packed from.
fn listed_frames(json: &Value) -> Vec<(&str, &Value)> {
    // TexturePacker puts them one level down for Phaser.
    match json.pointer("/textures/0/frames").unwrap_or(&json["frames"]) {
        Value::Object(hash) => hash.iter().map(|(file, frame)| (file.as_str(), frame)).collect(),
        Value::Array(array) => array.iter().map(|frame| (frame["filename"].as_str().unwrap_or(""), frame)).collect(),
        _ => Vec::new(),
    }
}

/// What follows the dot of `walk.001` is no extension.
fn without_extension(file: &str) -> &str {
    let is_picture = has_extension(file, "png ase aseprite gif jpg jpeg bmp webp tga svg psd tif tiff");
    file.rsplit_once('.').filter(|_| is_picture).map_or(file, |(name, _)| name)
}

/// The frame as it was drawn: upright, and with the clear edges that were trimmed.
fn unpack(json: &Value, atlas: &Rc<Picture>) -> Result<Frame, String> {
    let packed = PackedFrame::deserialize(json).map_err(|_| "does not give its place and size in whole pixels")?;
    let [left, top, w, h] = [packed.frame.x, packed.frame.y, packed.frame.w, packed.frame.h].map(u32::from);
    let (across, down) = if packed.rotated { (h, w) } else { (w, h) };
    if left + across > atlas.width || top + down > atlas.height {
        return Err(format!("reaches outside the picture's {} × {} px", atlas.width, atlas.height));
    }
    let (inset_x, inset_y) = packed.sprite_source_size.map_or((0, 0), |kept| (u32::from(kept.x), u32::from(kept.y)));
    let (width, height) = packed.source_size.map_or((0, 0), |size| (u32::from(size.w), u32::from(size.h)));
    // Aseprite's inner padding makes a frame larger than its source.
    let (width, height) = (width.max(inset_x + w).max(1), height.max(inset_y + h).max(1));
    PICTURE_SIDE.check_clause(width.max(height) as usize, "is")?;

    let atlas = atlas.clone();
    let picture = Picture::new(width, height, move || {
        let mut pixels = vec![[0; 4]; (width * height) as usize];
        for (x, y) in (0..h).flat_map(|y| (0..w).map(move |x| (x, y))) {
            let (column, row) = if packed.rotated { (h - 1 - y, x) } else { (x, y) };
            let pixel = atlas.rgba.as_chunks().0[((top + row) * atlas.width + left + column) as usize];
            pixels[((inset_y + y) * width + inset_x + x) as usize] = pixel;
        }
        Some(pixels.into_flattened())
    });
    let frame = Frame::still(&Rc::new(picture));
    let ticks = packed.duration.map_or(frame.ticks, |milliseconds| milliseconds.max(1.0) * 60.0 / 1000.0);
    Ok(Frame { ticks, ..frame })
}

fn read_tag(json: &Value, frame_count: usize) -> Result<AseTag, String> {
    let FrameTag { name, from, to, direction } =
        FrameTag::deserialize(json).map_err(|_| "has a tag that does not give its `name`, `from` and `to`")?;
    if from > to || from >= frame_count {
        return Err(format!("has a tag `{name}` from {from} to {to}, but only {frame_count} frames"));
    }
    let (is_reversed, is_ping_pong) = (direction.ends_with("reverse"), direction.starts_with("pingpong"));
    Ok(AseTag { name, first: from, last: to, is_reversed, is_ping_pong })
}
