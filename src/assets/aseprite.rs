//! Aseprite files: their visible layers flattened into one picture, and a sprite for each tag.

use std::rc::Rc;

use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::loader::{AsepriteFile, LayerSelection, Tag};

use super::guard::unless_it_panics;
use super::picture::MAX_PICTURE_SIDE;
use super::{Frame, Picture, Sprite};
use crate::physics::Rect;

const DAMAGED: &str = "it is damaged or half-written";

/// All frames as `name`, then each tag as `name/tag`. The error is a clause.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Vec<(String, Sprite)>, String> {
    // A file starts with its length. Without this, one cut between frames would pass for whole.
    if bytes.first_chunk().is_none_or(|&length| u32::from_le_bytes(length) as usize > bytes.len()) {
        return Err(DAMAGED.to_owned());
    }
    unless_it_panics(|| {
        let file = AsepriteFile::load(bytes).map_err(|_| why_unreadable(bytes))?;
        let (picture, frames) = flatten(&file)?;
        let picture = Rc::new(picture);
        let mut sprites = Vec::new();
        for tag in file.tags() {
            let frames = frames_of(tag, &frames);
            sprites.push((format!("{name}/{}", tag.name), Sprite { picture: picture.clone(), frames }));
        }
        sprites.push((name.to_owned(), Sprite { picture, frames }));
        Ok(sprites)
    })
    .unwrap_or_else(|| Err(DAMAGED.to_owned()))
}

fn why_unreadable(bytes: &[u8]) -> &'static str {
    match aseprite_loader::binary::file::parse_file(bytes) {
        Ok(file) if file.layers.iter().any(|layer| layer.layer_type == LayerType::Tilemap) => {
            "it has a tilemap layer; convert that to an ordinary layer"
        }
        _ => DAMAGED,
    }
}

/// Lays the frames out in rows.
fn flatten(file: &AsepriteFile) -> Result<(Picture, Vec<Frame>), &'static str> {
    const SIDE: usize = MAX_PICTURE_SIDE as usize;
    let (width, height, count) = (usize::from(file.size().0), usize::from(file.size().1), file.frames().len());
    if width * height * count == 0 {
        return Err(DAMAGED);
    }
    let columns = (SIDE / width).clamp(1, count);
    let (sheet_width, sheet_height) = (columns * width, count.div_ceil(columns) * height);
    let cels = file.frames().iter().flat_map(|frame| &frame.cels);
    let painted: usize = cels.map(|cel| usize::from(cel.size.0) * usize::from(cel.size.1)).sum();
    if sheet_width.max(sheet_height) > SIDE || painted > 2 * SIDE * SIDE {
        return Err("its frames together are over the limit of 8,192 px a side");
    }
    let layers = shown_layers(file);
    let mut rgba = vec![0; sheet_width * sheet_height * 4];
    let mut frames = Vec::new();
    for (index, frame) in file.frames().iter().enumerate() {
        let mut pixels = vec![0; width * height * 4];
        file.render_frame(index, &mut pixels, &layers).map_err(|_| DAMAGED)?;
        let (left, top) = (index % columns * width, index / columns * height);
        for (y, row) in (top..).zip(pixels.chunks(width * 4)) {
            rgba[(y * sheet_width + left) * 4..][..row.len()].copy_from_slice(row);
        }
        let source = Rect::sized(left as i32, top as i32, width as i32, height as i32);
        frames.push(Frame { source, ticks: f64::from(frame.duration.max(1)) * 60.0 / 1000.0 });
    }
    Ok((Picture { width: sheet_width as u32, height: sheet_height as u32, rgba }, frames))
}

/// The crate's own choice would show reference layers, and the layers of hidden groups.
fn shown_layers(file: &AsepriteFile) -> LayerSelection {
    const VISIBLE: u16 = 1;
    const REFERENCE: u16 = 64;
    let mut ancestors = Vec::new();
    let shown = file.file.layers.iter().map(|layer| {
        ancestors.truncate(layer.child_level.into());
        let shown = layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE && ancestors.last() != Some(&false);
        ancestors.push(shown);
        shown
    });
    LayerSelection::Mask(shown.collect())
}

fn frames_of(tag: &Tag, all: &[Frame]) -> Vec<Frame> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    // Aseprite can leave a tag reaching past the last frame.
    let last = usize::from(*tag.range.end()).min(all.len() - 1);
    let mut frames = all[usize::from(*tag.range.start()).min(last)..=last].to_vec();
    if matches!(tag.direction, Reverse | PingPongReverse) {
        frames.reverse();
    }
    if matches!(tag.direction, PingPong | PingPongReverse) {
        let way_back: Vec<Frame> = frames.iter().skip(1).rev().skip(1).copied().collect();
        frames.extend(way_back);
    }
    frames
}
