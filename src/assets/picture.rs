//! Pictures and sprites. A file is checked when it is loaded, and decoded when it is first drawn.

use std::cell::LazyCell;
use std::fmt;
use std::rc::Rc;

use png::{ColorType, Transformations};

use crate::files::{Bytes, Diagnostic, Limit};
use crate::physics::Rect;

/// The longest side of a picture, in pixels. Older graphics cards take no more.
pub const PICTURE_SIDE: Limit = Limit::new(8192, "8,192 px a side");

pub const DAMAGED: &str = "it is damaged or half-written";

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
        let mut png = open_png(bytes)?;
        let (width, height) = png.info().size();
        let mut pixels = vec![0; png.output_buffer_size()];
        let frame = png.next_frame(&mut pixels).map_err(|_| DAMAGED)?;
        let rgba = match frame.color_type {
            ColorType::Rgba => pixels,
            ColorType::Rgb => pixels.chunks_exact(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect(),
            ColorType::GrayscaleAlpha => pixels.chunks_exact(2).flat_map(|ya| [ya[0], ya[0], ya[0], ya[1]]).collect(),
            ColorType::Grayscale | ColorType::Indexed => pixels.iter().flat_map(|&y| [y, y, y, 255]).collect(),
        };
        Ok(Picture { width, height, rgba })
    }

    /// A magenta checker, for a picture that cannot be shown.
    pub fn placeholder() -> Picture {
        Picture::checker(16, 16)
    }

    fn checker(width: u32, height: u32) -> Picture {
        const SQUARES: [[u8; 4]; 2] = [[255, 0, 255, 255], [48, 0, 48, 255]];
        let square = |at: u32| SQUARES[(at % width / 4 + at / width / 4) as usize % 2];
        Picture { width, height, rgba: (0..width * height).flat_map(square).collect() }
    }

    pub fn whole(&self) -> Rect {
        Rect::sized(0, 0, self.width as i32, self.height as i32)
    }
}

/// A picture whose size is known, and whose pixels take no memory until they are asked for.
pub struct LazyPicture {
    pub width: u32,
    pub height: u32,
    picture: LazyCell<Rc<Picture>, Box<dyn FnOnce() -> Rc<Picture>>>,
}

impl LazyPicture {
    /// If `decode` fails, the picture is a checker of the same size.
    pub fn new(width: u32, height: u32, decode: impl FnOnce() -> Option<Picture> + 'static) -> LazyPicture {
        let make = move || Rc::new(decode().unwrap_or_else(|| Picture::checker(width, height)));
        LazyPicture { width, height, picture: LazyCell::new(Box::new(make)) }
    }

    /// Pixels of the colour `transparent` are cleared. The error is a clause.
    pub fn png(bytes: &Bytes, transparent: Option<[u8; 3]>) -> Result<LazyPicture, String> {
        let (width, height) = open_png(bytes)?.info().size();
        if !chunks_are_intact(bytes) {
            // The damage may spare the pixels, and only decoding them can tell.
            let mut png = open_png(bytes)?;
            while png.next_row().map_err(|_| DAMAGED)?.is_some() {}
        }
        let bytes = bytes.clone();
        Ok(LazyPicture::new(width, height, move || {
            let mut picture = Picture::decode_png(&bytes).ok()?;
            if let Some(color) = transparent {
                picture.rgba.chunks_exact_mut(4).filter(|pixel| pixel[..3] == color).for_each(|pixel| pixel.fill(0));
            }
            Some(picture)
        }))
    }

    pub fn placeholder() -> LazyPicture {
        LazyPicture::new(16, 16, || None)
    }

    pub fn decoded(&self) -> Rc<Picture> {
        Rc::clone(&self.picture)
    }

    pub fn whole(&self) -> Rect {
        Rect::sized(0, 0, self.width as i32, self.height as i32)
    }
}

impl fmt::Debug for LazyPicture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a picture of {} × {}", self.width, self.height)
    }
}

/// Reads as far as the pixels.
fn open_png(bytes: &[u8]) -> Result<png::Reader<&[u8]>, String> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err(if bytes.is_empty() { "it is empty" } else { "it is not a PNG file" }.to_owned());
    }
    let mut decoder = png::Decoder::new(bytes);
    decoder.set_transformations(Transformations::normalize_to_color8());
    // These are compressed, and could unpack to any size.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(|_| DAMAGED)?.size();
    PICTURE_SIDE.check_clause(width.max(height) as usize, "it is")?;
    let png = decoder.read_info().map_err(|_| DAMAGED)?;
    let info = png.info();
    // The decoder panics on a palette of any other length.
    let has_palette = info.palette.as_ref().is_some_and(|rgb| rgb.len() % 3 == 0 && rgb.len() <= 3 * 256);
    if info.color_type == ColorType::Indexed && !has_palette {
        return Err(DAMAGED.to_owned());
    }
    Ok(png)
}

/// Whether each chunk of a PNG, up to the one that ends it, is whole and matches its checksum.
fn chunks_are_intact(bytes: &[u8]) -> bool {
    const SIGNATURE_LENGTH: usize = 8;
    let mut rest = bytes.get(SIGNATURE_LENGTH..).unwrap_or_default();
    while let Some((&length, after)) = rest.split_first_chunk()
        && let Some((chunk, after)) = after.split_at_checked((u32::from_be_bytes(length) as usize).saturating_add(4))
        && let Some((&checksum, after)) = after.split_first_chunk()
    {
        let mut crc = flate2::Crc::new();
        crc.update(chunk);
        if crc.sum() != u32::from_be_bytes(checksum) {
            return false;
        } else if chunk.starts_with(b"IEND") {
            return true;
        }
        rest = after;
    }
    false
}

pub fn cannot_show(path: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot show {path}: {cause}")).in_file(path)
}

pub fn stand_in_warning(error: Diagnostic, has_last_good: bool) -> Diagnostic {
    error.into_warning().note(if has_last_good { "its last good version is shown" } else { "a placeholder is shown" })
}

/// A picture cut into timed frames.
#[derive(Debug)]
pub struct Sprite {
    pub(super) picture: Rc<LazyPicture>,
    /// Never empty.
    pub frames: Vec<Frame>,
}

impl Sprite {
    /// Decodes it, the first time.
    pub fn picture(&self) -> Rc<Picture> {
        self.picture.decoded()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Its pixels in the sprite's picture.
    pub source: Rect,
    /// How long it shows, at 60 a second; always more than 0.
    pub ticks: f64,
    /// The pivot of an Aseprite slice, in pixels from the frame's top left.
    pub pivot: Option<(i32, i32)>,
}
