//! The chunks of an Aseprite file, as `docs/ase-file-specs.md` in Aseprite's repository lays them out.

use std::collections::HashMap;
use std::rc::Rc;

use crate::assets::picture::DAMAGED;

/// The error is a clause.
type Parsed<T> = Result<T, &'static str>;

pub type Palette = [[u8; 4]; 256];

#[derive(Default)]
pub struct AseFile<'a> {
    pub width: usize,
    pub height: usize,
    /// 4 for RGBA, 2 for grey and alpha, and 1 for an index into the palette.
    pub bytes_per_pixel: usize,
    pub transparent_index: u8,
    pub layers: Vec<AseLayer>,
    pub frames: Vec<AseFrame<'a>>,
    pub tags: Vec<AseTag>,
    /// Of the first slice that has a pivot: each frame at which it changes, and where it then is.
    pub pivots: Vec<(usize, Option<(i32, i32)>)>,
}

pub struct AseLayer {
    /// False if it or a group above it is hidden, or if it is only for reference.
    pub shown: bool,
    pub is_background: bool,
    pub blend_mode: u16,
    pub opacity: u8,
}

pub struct AseFrame<'a> {
    pub milliseconds: u16,
    pub palette: Rc<Palette>,
    /// Those of shown layers, from the back.
    pub cels: Vec<Cel<'a>>,
}

/// What one layer holds in one frame.
pub struct Cel<'a> {
    pub layer: usize,
    pub left: i16,
    pub top: i16,
    pub opacity: u8,
    /// How many layers forward it is moved.
    z_index: i16,
    pub pixels: CelPixels<'a>,
}

#[derive(Clone, Copy)]
pub struct CelPixels<'a> {
    pub width: usize,
    pub height: usize,
    pub is_compressed: bool,
    pub data: &'a [u8],
}

pub struct AseTag {
    pub name: String,
    pub first: usize,
    pub last: usize,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
}

pub fn parse(bytes: &[u8]) -> Parsed<AseFile<'_>> {
    let mut rest = AseBytes(bytes).block()?;
    let mut header = AseBytes(rest.take(124)?);
    if header.word()? != 0xa5e0 {
        return Err("it is not an Aseprite file");
    }
    let frame_count = header.word()?;
    let mut file = AseFile { width: header.word()?.into(), height: header.word()?.into(), ..AseFile::default() };
    file.bytes_per_pixel = match header.word()? {
        bits @ (8 | 16 | 32) => usize::from(bits / 8),
        _ => return Err(DAMAGED),
    };
    let has_layer_opacity = header.dword()? & 1 != 0;
    let usual_milliseconds = header.word()?;
    header.take(8)?;
    file.transparent_index = header.byte()?;
    if file.width == 0 || file.height == 0 || frame_count == 0 {
        return Err(DAMAGED);
    }
    let mut parser = AseParser {
        file,
        palette: Rc::new([[0; 4]; 256]),
        has_new_palette: false,
        has_layer_opacity,
        usual_milliseconds,
        shown_groups: Vec::new(),
        linkable: HashMap::new(),
    };
    for _ in 0..frame_count {
        parser.frame(rest.block()?)?;
    }
    Ok(parser.file)
}

struct AseParser<'a> {
    file: AseFile<'a>,
    palette: Rc<Palette>,
    /// Beside the newer chunk, the older ones are only there for old programs.
    has_new_palette: bool,
    /// In old files, a layer's opacity byte is only padding.
    has_layer_opacity: bool,
    /// For a frame that gives no time of its own.
    usual_milliseconds: u16,
    /// Whether the last layer at each depth is shown.
    shown_groups: Vec<bool>,
    /// By frame and layer.
    linkable: HashMap<(usize, usize), CelPixels<'a>>,
}

impl<'a> AseParser<'a> {
    fn frame(&mut self, mut bytes: AseBytes<'a>) -> Parsed<()> {
        if bytes.word()? != 0xf1fa {
            return Err(DAMAGED);
        }
        let short_count = bytes.word()?;
        let milliseconds = Some(bytes.word()?).filter(|&time| time > 0).unwrap_or(self.usual_milliseconds);
        bytes.take(2)?;
        let long_count = bytes.dword()?;
        let mut cels = Vec::new();
        for _ in 0..if long_count == 0 { short_count.into() } else { long_count } {
            let mut chunk = bytes.block()?;
            match chunk.word()? {
                0x0004 if !self.has_new_palette => self.old_palette(chunk, 255)?,
                0x0011 if !self.has_new_palette => self.old_palette(chunk, 63)?,
                0x2004 => self.layer(chunk)?,
                0x2005 => cels.extend(self.cel(chunk)?),
                0x2018 => self.tags(chunk)?,
                0x2019 => self.new_palette(chunk)?,
                0x2022 if self.file.pivots.is_empty() => self.slice(chunk)?,
                _ => {}
            }
        }
        cels.sort_by_key(|cel| (cel.layer as i32 + i32::from(cel.z_index), cel.z_index));
        self.file.frames.push(AseFrame { milliseconds, palette: self.palette.clone(), cels });
        Ok(())
    }

    fn layer(&mut self, mut chunk: AseBytes) -> Parsed<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let flags = chunk.word()?;
        chunk.take(2)?;
        self.shown_groups.truncate(chunk.word()?.into());
        chunk.take(4)?;
        let shown = flags & (VISIBLE | REFERENCE) == VISIBLE && self.shown_groups.last() != Some(&false);
        self.shown_groups.push(shown);
        let is_background = flags & BACKGROUND != 0;
        let blend_mode = chunk.word()?;
        let opacity = if self.has_layer_opacity { chunk.byte()? } else { 255 };
        self.file.layers.push(AseLayer { shown, is_background, blend_mode, opacity });
        Ok(())
    }

    /// `None` if it is empty, or in a layer that is not shown.
    fn cel(&mut self, mut chunk: AseBytes<'a>) -> Parsed<Option<Cel<'a>>> {
        const RAW: u16 = 0;
        const LINKED: u16 = 1;
        const COMPRESSED: u16 = 2;
        const TILEMAP: u16 = 3;
        let layer = usize::from(chunk.word()?);
        if !self.file.layers.get(layer).ok_or(DAMAGED)?.shown {
            return Ok(None);
        }
        let (left, top, opacity) = (chunk.word()? as i16, chunk.word()? as i16, chunk.byte()?);
        let (sort, z_index) = (chunk.word()?, chunk.word()? as i16);
        chunk.take(5)?;
        let pixels = match sort {
            RAW | COMPRESSED => {
                let (width, height) = (chunk.word()?.into(), chunk.word()?.into());
                CelPixels { width, height, is_compressed: sort == COMPRESSED, data: chunk.0 }
            }
            LINKED => *self.linkable.get(&(chunk.word()?.into(), layer)).ok_or(DAMAGED)?,
            TILEMAP => return Err("it has a tilemap layer; convert that to an ordinary layer, or hide it"),
            _ => return Err(DAMAGED),
        };
        self.linkable.insert((self.file.frames.len(), layer), pixels);
        Ok((pixels.width > 0 && pixels.height > 0).then_some(Cel { layer, left, top, opacity, z_index, pixels }))
    }

    fn tags(&mut self, mut chunk: AseBytes) -> Parsed<()> {
        let count = chunk.word()?;
        chunk.take(8)?;
        for _ in 0..count {
            let (first, last, direction) = (chunk.word()?.into(), chunk.word()?.into(), chunk.byte()?);
            chunk.take(12)?;
            let (is_reversed, is_ping_pong) = (matches!(direction, 1 | 3), matches!(direction, 2 | 3));
            self.file.tags.push(AseTag { name: chunk.text()?, first, last, is_reversed, is_ping_pong });
        }
        Ok(())
    }

    fn new_palette(&mut self, mut chunk: AseBytes) -> Parsed<()> {
        const HAS_NAME: u16 = 1;
        self.has_new_palette = true;
        chunk.take(4)?;
        let (first, last) = (chunk.dword()?, chunk.dword()?);
        chunk.take(8)?;
        // A palette may be longer, but a pixel's index is one byte.
        for index in first..=last.min(255) {
            let flags = chunk.word()?;
            Rc::make_mut(&mut self.palette)[index as usize] = chunk.array()?;
            if flags & HAS_NAME != 0 {
                chunk.text()?;
            }
        }
        Ok(())
    }

    /// Its channels go from 0 to `brightest`.
    fn old_palette(&mut self, mut chunk: AseBytes, brightest: u16) -> Parsed<()> {
        let mut index = 0;
        for _ in 0..chunk.word()? {
            index += usize::from(chunk.byte()?);
            // A count of 0 means 256.
            for _ in 0..=chunk.byte()?.wrapping_sub(1) {
                let [red, green, blue] = chunk.array()?.map(|channel| (u16::from(channel) * 255 / brightest) as u8);
                if let Some(color) = Rc::make_mut(&mut self.palette).get_mut(index) {
                    *color = [red, green, blue, 255];
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn slice(&mut self, mut chunk: AseBytes) -> Parsed<()> {
        const HAS_CENTRE: u32 = 1;
        const HAS_PIVOT: u32 = 2;
        let (count, flags) = (chunk.dword()?, chunk.dword()?);
        if flags & HAS_PIVOT == 0 {
            return Ok(());
        }
        chunk.take(4)?;
        chunk.text()?;
        for _ in 0..count {
            let frame = chunk.dword()? as usize;
            let (left, top) = (chunk.position()?, chunk.position()?);
            let (width, height) = (chunk.dword()?, chunk.dword()?);
            chunk.take(if flags & HAS_CENTRE == 0 { 0 } else { 16 })?;
            let pivot = (left + chunk.position()?, top + chunk.position()?);
            // A slice is hidden by giving it no size.
            self.file.pivots.push((frame, (width > 0 && height > 0).then_some(pivot)));
        }
        self.file.pivots.sort_by_key(|&(frame, _)| frame);
        Ok(())
    }
}

/// The bytes that are yet to be read. Numbers are little-endian.
struct AseBytes<'a>(&'a [u8]);

impl<'a> AseBytes<'a> {
    fn take(&mut self, length: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..length).ok_or(DAMAGED)
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| DAMAGED)
    }

    fn byte(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn dword(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// In pixels, and near enough to the canvas that sums cannot overflow.
    fn position(&mut self) -> Parsed<i32> {
        Ok(i32::from_le_bytes(self.array()?).clamp(i16::MIN.into(), i16::MAX.into()))
    }

    fn text(&mut self) -> Parsed<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// A file, frame or chunk. Each starts with its length, which counts itself.
    fn block(&mut self) -> Parsed<AseBytes<'a>> {
        let length = self.dword()?.checked_sub(4).ok_or(DAMAGED)?;
        self.take(length as usize).map(AseBytes)
    }
}
