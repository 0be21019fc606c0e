//! A tile layer's numbers, in each of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::{Element, FARTHEST};
use super::model::{MapCell, TiledMap};
use crate::files::Diagnostic;

const MOST_TILES: u64 = 20_000_000;
/// A layer that was shrunk by hand may hold this many tiles more than its size.
const MOST_SPARE_TILES: usize = 65_536;

/// The layer's tiles, in reading order. `cells_so_far` counts those of all layers, empty or not.
pub fn read_cells(layer: &Element, map: &TiledMap, cells_so_far: &mut u64) -> Result<Vec<MapCell>, Diagnostic> {
    let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
    // The element that gives an area, and the text of its tiles.
    let mut areas: Vec<(&Element, &str)> = data.all("chunk").map(|chunk| (chunk, chunk.text.trim())).collect();
    if areas.is_empty() && !data.text.trim().is_empty() {
        areas.push((layer, data.text.trim()));
    }
    let mut cells = Vec::new();
    for &(area, text) in &areas {
        let (left, top) = area.pair("x", "y", 0.0)?;
        let (columns, rows) = (area.natural("width")?.unwrap_or(0), area.natural("height")?.unwrap_or(0));
        let count = u64::from(columns) * u64::from(rows);
        *cells_so_far = cells_so_far.saturating_add(count);
        if *cells_so_far > MOST_TILES {
            return Err(area.error("this map's layers together are over the limit of 20,000,000 tiles"));
        }
        let reach = |first: f64, count: u32, cell: f64| first.abs().max(first + f64::from(count) - 1.0) * cell;
        if reach(left, columns, map.cell.0).max(reach(top, rows, map.cell.1)) > 2.0 * FARTHEST {
            return Err(area.error("these tiles are over the limit of 2,000,000 px from the map's origin"));
        }
        let count = count as usize;
        let gids = decode(data, text, count + MOST_SPARE_TILES + 1).map_err(|message| area.error(message))?;
        if gids.len() < count || gids.len() > count + MOST_SPARE_TILES || count == 0 && gids.iter().any(|&gid| gid != 0)
        {
            let amount = if gids.len() < count { "fewer" } else { "far more" };
            return Err(area.error(format!("this layer has {amount} tiles than its size of {columns} × {rows}")));
        }
        *cells_so_far += (gids.len() - count) as u64;
        for (index, &gid) in (0..).zip(&gids[..count]).filter(|&(_, &gid)| map.tilesets.has_tile(gid)) {
            let (column, row) = (left as i32 + (index % columns) as i32, top as i32 + (index / columns) as i32);
            cells.push(MapCell { column, row, gid });
        }
    }
    if areas.len() > 1 {
        // Where chunks overlap, the later one wins.
        cells.reverse();
        cells.sort_by_key(|cell| (cell.row, cell.column));
        cells.dedup_by_key(|cell| (cell.row, cell.column));
    }
    Ok(cells)
}

pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    base64::engine::general_purpose::STANDARD_NO_PAD.decode(digits).ok()
}

/// Stops after `most` tiles, however many the text would unpack to.
fn decode(data: &Element, text: &str, most: usize) -> Result<Vec<u32>, String> {
    match data.get("encoding").unwrap_or_default() {
        "" | "csv" => {
            let gids: Result<_, _> = text.split_terminator(',').take(most).map(|gid| gid.trim().parse()).collect();
            gids.map_err(|_| "this layer's data is not a list of tile numbers".to_owned())
        }
        "base64" => {
            let packed = decode_base64(text).ok_or("this layer's data is not valid base64")?;
            let bytes = unpack(&packed, data.get("compression").unwrap_or_default(), 4 * most as u64)?;
            Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
        }
        other => Err(format!("`{other}` is not one of Tiled's encodings")),
    }
}

fn unpack(packed: &[u8], compression: &str, most_bytes: u64) -> Result<Vec<u8>, String> {
    /// A zstd stream says how much it must remember, and the decoder unpacks that much ahead.
    const USUAL_ZSTD_WINDOW: u64 = 8 << 20;
    let damaged = || format!("this layer's {compression} data is damaged, or far too large for it");
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        // Tiled takes either under either name.
        "zlib" | "gzip" if packed.starts_with(b"\x1f\x8b") => Box::new(GzDecoder::new(packed)),
        "zlib" | "gzip" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => {
            let window = USUAL_ZSTD_WINDOW.max(2 * most_bytes);
            Box::new(StreamingDecoder::new_with_max_window_size(packed, window).map_err(|_| damaged())?)
        }
        other => return Err(format!("`{other}` is not one of Tiled's compressions")),
    };
    let mut bytes = Vec::new();
    stream.take(most_bytes).read_to_end(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes)
}
