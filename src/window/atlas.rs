//! Gathers the parts of pictures that are drawn into one texture. Changing texture ends a batch of
//! drawing, and a game changes picture with nearly everything that it draws.

use std::rc::{Rc, Weak};

use macroquad::prelude as mq;
use rustc_hash::FxHashMap;

use crate::assets::Picture;
use crate::physics::Rect;

const FIRST_SIDE: i32 = 1024;
const LARGEST_SIDE: i32 = 4096;
/// A part with a longer side gets a texture of its own.
const LARGEST_SHARED_PART: i32 = 512;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// The entry's `Weak` keeps this address from being reused.
    picture: *const Picture,
    part: Rect,
    is_silhouette: bool,
}

pub struct Entry {
    picture: Weak<Picture>,
    pub texture: mq::Texture2D,
    /// Within the texture.
    pub area: Rect,
}

pub struct Atlas {
    texture: mq::Texture2D,
    side: i32,
    entries: FxHashMap<Key, Entry>,
    /// Rows that are being filled from the left: each one's top, height and next free column.
    shelves: Vec<(i32, i32, i32)>,
}

fn new_texture(width: i32, height: i32, rgba: &[u8]) -> mq::Texture2D {
    let texture = mq::Texture2D::from_rgba8(width as u16, height as u16, rgba);
    texture.set_filter(mq::FilterMode::Nearest);
    texture
}

impl Atlas {
    pub fn new() -> Atlas {
        Atlas::of_side(FIRST_SIDE)
    }

    fn of_side(side: i32) -> Atlas {
        let texture = new_texture(side, side, &vec![0; (side * side * 4) as usize]);
        Atlas { texture, side, entries: FxHashMap::default(), shelves: Vec::new() }
    }

    /// Lets go of the parts of pictures that no longer exist.
    pub fn tidy(&mut self) {
        self.entries.retain(|_, entry| entry.picture.strong_count() > 0);
    }

    /// A silhouette is white wherever the picture shows. If the atlas is full it starts afresh, after
    /// calling `finish_drawing`, since what has been drawn so far still needs the old one.
    pub fn entry(
        &mut self,
        picture: &Rc<Picture>,
        part: Rect,
        is_silhouette: bool,
        finish_drawing: impl Fn(),
    ) -> &Entry {
        let key = Key { picture: Rc::as_ptr(picture), part, is_silhouette };
        if !self.entries.contains_key(&key) {
            let (width, height, bytes) = (part.width(), part.height(), pixels_of(picture, part, is_silhouette));
            let (texture, area) = if width.max(height) > LARGEST_SHARED_PART {
                (new_texture(width, height, &bytes), Rect::sized(0, 0, width, height))
            } else {
                let area = self.room_for(width, height, finish_drawing);
                let image = mq::Image { bytes, width: width as u16, height: height as u16 };
                self.texture.update_part(&image, area.left, area.top, width, height);
                (self.texture.clone(), area)
            };
            self.entries.insert(key, Entry { picture: Rc::downgrade(picture), texture, area });
        }
        &self.entries[&key]
    }

    fn room_for(&mut self, width: i32, height: i32, finish_drawing: impl Fn()) -> Rect {
        // A gap keeps neighbours from bleeding in, and a few heights of shelf waste less than many.
        let shelf_height = (height + 8) / 8 * 8;
        let fits = |&(_, height, left): &(i32, i32, i32)| height == shelf_height && left + width <= self.side;
        let index = self.shelves.iter().rposition(fits).unwrap_or_else(|| {
            let mut top = self.shelves.last().map_or(0, |(top, height, _)| top + height);
            if top + shelf_height > self.side {
                finish_drawing();
                self.start_afresh();
                top = 0;
            }
            self.shelves.push((top, shelf_height, 0));
            self.shelves.len() - 1
        });
        let (top, _, left) = &mut self.shelves[index];
        *left += width + 1;
        Rect::sized(*left - width - 1, *top, width, height)
    }

    /// With a larger texture, unless it was mostly full of pictures that are gone.
    fn start_afresh(&mut self) {
        let shared = self.entries.values().filter(|entry| entry.texture == self.texture);
        let in_use: i32 = shared.map(|entry| (entry.area.width() + 1) * (entry.area.height() + 8)).sum();
        if in_use > self.side * self.side / 4 && self.side < LARGEST_SIDE {
            *self = Atlas::of_side(2 * self.side);
        } else {
            self.entries.retain(|_, entry| entry.texture != self.texture);
            self.shelves.clear();
        }
    }
}

fn pixels_of(picture: &Picture, part: Rect, is_silhouette: bool) -> Vec<u8> {
    let pixel = |x: i32, y: i32| {
        picture.rgba.as_chunks().0.get((y * picture.width as i32 + x) as usize).copied().unwrap_or([0; 4])
    };
    let pixels = (part.top..=part.bottom).flat_map(|y| (part.left..=part.right).map(move |x| pixel(x, y)));
    let whitened = |[.., alpha]: [u8; 4]| [255, 255, 255, alpha];
    pixels.flat_map(|pixel| if is_silhouette { whitened(pixel) } else { pixel }).collect()
}
