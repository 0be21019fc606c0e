//! Pictures and sprites. A file is checked when it is loaded, and decoded when it is first drawn.

use std::cell::LazyCell;
use std::rc::Rc;

use png::{ColorType, Transformations};

use crate::files::{Bytes, Diagnostic, Limit, same_bytes};
use crate::physics::Rect;

/// The longest side of a picture, in pixels. Older graphics cards take no more.
pub const PICTURE_SIDE: Limit = Limit::new(8192, "8,192 px a side");
const CELLS: Limit = Limit::new(65_536, "65,536 cells");

pub const USUAL_FPS: f64 = 10.0;

pub const DAMAGED: &str = "it is damaged or half-written";

/// A picture whose size is known, and whose pixels take no memory until they are asked for.
#[derive(Debug)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top, with straight alpha.
    pub rgba: LazyCell<Vec<u8>, Box<dyn FnOnce() -> Vec<u8>>>,
}

impl Picture {
    /// If `paint` fails, the picture is a magenta checker.
    pub fn new(width: u32, height: u32, paint: impl FnOnce() -> Option<Vec<u8>> + 'static) -> Picture {
        const SQUARES: [[u8; 4]; 2] = [[255, 0, 255, 255], [48, 0, 48, 255]];
        let square = move |at: u32| SQUARES[(at % width / 4 + at / width / 4) as usize % 2];
        let rgba = move || paint().unwrap_or_else(|| (0..width * height).flat_map(square).collect());
        Picture { width, height, rgba: LazyCell::new(Box::new(rgba)) }
    }

    /// Pixels of the colour `transparent` are cleared. The error is a clause, such as "it is not a PNG file".
    pub fn png(bytes: &Bytes, transparent: Option<[u8; 3]>) -> Result<Picture, String> {
        let mut png = open_png(bytes)?;
        let (width, height) = png.info().size();
        if !chunks_are_intact(bytes) {
            // The damage may spare the pixels, and only decoding them can tell.
            while png.next_row().map_err(|_| DAMAGED)?.is_some() {}
        }
        let bytes = bytes.clone();
        Ok(Picture::new(width, height, move || {
            let mut rgba = decode_png(&bytes)?;
            if let Some(color) = transparent {
                rgba.chunks_exact_mut(4).filter(|pixel| pixel[..3] == color).for_each(|pixel| pixel.fill(0));
            }
            Some(rgba)
        }))
    }

    /// For a picture that cannot be shown.
    pub fn placeholder() -> Rc<Picture> {
        thread_local!(static PLACEHOLDER: Rc<Picture> = Picture::new(16, 16, || None).into());
        PLACEHOLDER.with(Rc::clone)
    }

    /// Whether it is three, four or five squares side by side.
    pub fn paints_terrain(&self) -> bool {
        (3..=5).any(|squares| self.width == squares * self.height)
    }

    pub fn whole(&self) -> Rect {
        Rect::sized(0, 0, self.width as i32, self.height as i32)
    }

    /// Cuts it up in reading order, with `margin` pixels round the cells and `spacing` between them. What is left over
    /// at the right or the bottom is ignored. The error is a clause.
    pub(super) fn cells(&self, w: u32, h: u32, margin: u32, spacing: u32) -> Result<Vec<Rect>, String> {
        let Picture { width, height, .. } = *self;
        let starts = |side: u32, cell: u32| match side.checked_sub(cell).filter(|_| cell > 0) {
            Some(last) => Vec::from_iter((margin..=last).step_by(cell.saturating_add(spacing) as usize)),
            None => Vec::new(),
        };
        let (lefts, tops) = (starts(width, w), starts(height, h));
        if lefts.is_empty() || tops.is_empty() {
            return Err(format!("its {width} × {height} px hold no cells of {w} × {h}"));
        }
        CELLS.check_clause(lefts.len() * tops.len(), "it is")?;
        let cell = |left: u32, top: u32| Rect::sized(left as i32, top as i32, w as i32, h as i32);
        Ok(tops.iter().flat_map(|&top| lefts.iter().map(move |&left| cell(left, top))).collect())
    }
}

fn decode_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut png = open_png(bytes).ok()?;
    let mut pixels = vec![0; png.output_buffer_size()];
    let is_grey = png.next_frame(&mut pixels).ok()?.color_type == ColorType::GrayscaleAlpha;
    Some(if is_grey { pixels.chunks_exact(2).flat_map(|ya| [ya[0], ya[0], ya[0], ya[1]]).collect() } else { pixels })
}

/// Reads as far as the pixels.
fn open_png(bytes: &[u8]) -> Result<png::Reader<&[u8]>, String> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err(if bytes.is_empty() { "it is empty" } else { "it is not a PNG file" }.to_owned());
    }
    let mut decoder = png::Decoder::new(bytes);
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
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

/// What was made of a file, with some settings, when that last worked.
#[derive(Clone, Debug)]
pub struct LastGood<S, T>(Option<(Bytes, S, T)>);

impl<S, T> Default for LastGood<S, T> {
    fn default() -> Self {
        LastGood(None)
    }
}

impl<S: Clone + PartialEq, T> LastGood<S, T> {
    /// Makes it again if the file or the settings have changed, and gives a warning if that fails with a clause.
    /// A file that is gone is forgotten.
    pub fn update(
        &mut self,
        path: &str,
        bytes: Result<Bytes, Diagnostic>,
        settings: &S,
        make: impl Fn(&Bytes) -> Result<T, String>,
    ) -> Option<Diagnostic> {
        self.0.take_if(|_| bytes.is_err());
        let last_good = self.0.as_ref().map(|(bytes, ..)| bytes.clone());
        let mut take = |bytes: Bytes| {
            if !self.0.as_ref().is_some_and(|old| same_bytes(&old.0, &bytes) && old.1 == *settings) {
                let made = make(&bytes).map_err(|cause| Diagnostic::error(format!("cannot show {path}: {cause}")))?;
                self.0 = Some((bytes, settings.clone(), made));
            }
            Ok(())
        };
        // While the file is damaged, its last good version still follows the settings.
        let result = bytes.and_then(&mut take).inspect_err(|_| _ = last_good.map(&mut take));
        let note = if self.0.is_some() { "its last good version is shown" } else { "a placeholder is shown" };
        result.err().map(|error| error.into_warning().in_file(path).note(note))
    }

    pub fn get(&self) -> Option<&T> {
        self.0.as_ref().map(|(.., made)| made)
    }
}

/// The sprites of one file, each with its name.
pub type Named = Vec<(String, Rc<Sprite>)>;

#[derive(Debug)]
pub struct Sprite {
    /// Never empty.
    pub frames: Vec<Frame>,
}

impl Sprite {
    /// That of its first frame.
    pub fn picture(&self) -> &Rc<Picture> {
        &self.frames[0].picture
    }
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub picture: Rc<Picture>,
    /// Its pixels in that.
    pub source: Rect,
    /// How long it shows, at 60 a second; always more than 0.
    pub ticks: f64,
    /// The pivot of an Aseprite slice, in pixels from the frame's top left.
    pub pivot: Option<(i32, i32)>,
}

impl Frame {
    /// All of the picture, for the usual time.
    pub(super) fn still(picture: &Rc<Picture>) -> Frame {
        Frame { picture: picture.clone(), source: picture.whole(), ticks: 60.0 / USUAL_FPS, pivot: None }
    }
}
