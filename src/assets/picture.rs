//! Decoded images.

use std::io::Cursor;

use image::io::{Limits, Reader};
use image::{ImageError, ImageFormat};

use super::guard::unless_it_panics;
use crate::physics::Rect;

/// The longest side of a picture, in pixels. Older graphics cards take no more.
pub const MAX_PICTURE_SIDE: u32 = 8192;

/// Rows of RGBA pixels, top first, with straight alpha.
#[derive(Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Picture {
    /// The error is a clause, such as "it is not a PNG file".
    pub fn decode_png(bytes: &[u8]) -> Result<Picture, String> {
        if !bytes.starts_with(b"\x89PNG") {
            return Err(if bytes.is_empty() { "it is empty" } else { "it is not a PNG file" }.to_owned());
        }
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_PICTURE_SIDE), Some(MAX_PICTURE_SIDE));
        let mut reader = Reader::with_format(Cursor::new(bytes), ImageFormat::Png);
        reader.limits(limits);
        match unless_it_panics(|| reader.decode()) {
            Some(Ok(image)) => {
                Ok(Picture { width: image.width(), height: image.height(), rgba: image.into_rgba8().into_raw() })
            }
            Some(Err(ImageError::Limits(_))) => Err("it is over the limit of 8,192 px a side".to_owned()),
            _ => Err("it is damaged or half-written".to_owned()),
        }
    }

    /// A magenta checker, for a picture that cannot be shown.
    pub fn placeholder() -> Picture {
        const SQUARES: [[u8; 4]; 2] = [[255, 0, 255, 255], [48, 0, 48, 255]];
        let rgba = (0..16 * 16).flat_map(|at| SQUARES[(at % 16 / 4 + at / 16 / 4) % 2]).collect();
        Picture { width: 16, height: 16, rgba }
    }

    pub fn whole(&self) -> Rect {
        Rect::sized(0, 0, self.width as i32, self.height as i32)
    }
}
