//! A game and the web player, as one HTML file.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::files::Diagnostic;

/// What build.rs makes for the `web` feature.
#[cfg_attr(not(feature = "web"), allow(dead_code))]
pub struct WebPlayer {
    wasm: &'static [u8],
    /// miniquad's own.
    loader: &'static str,
}

#[cfg(feature = "web")]
pub fn web_player() -> Result<WebPlayer, Diagnostic> {
    let wasm = include_bytes!(concat!(env!("OUT_DIR"), "/player.wasm"));
    Ok(WebPlayer { wasm, loader: include_str!(concat!(env!("OUT_DIR"), "/gl.js")) })
}

#[cfg(not(feature = "web"))]
pub fn web_player() -> Result<WebPlayer, Diagnostic> {
    let optional = [("audio,", cfg!(feature = "audio")), ("gamepad,", cfg!(feature = "gamepad"))];
    let kept: String = optional.iter().filter(|(_, is_built)| *is_built).map(|(feature, _)| *feature).collect();
    Err(Diagnostic::error("this pixelstep was built without the web player").help(format!(
        "to add it, run these in the folder of pixelstep's source:\n\
         rustup target add wasm32-unknown-unknown\n\
         cargo install --path . --features {kept}web"
    )))
}

pub fn page(player: &WebPlayer, title: &str, bundle: &[u8]) -> io::Result<Vec<u8>> {
    let mut page = String::new();
    // In one pass, so that nothing in a title is taken for a blank to fill.
    for part in include_str!("../../platform/web/page.html").split("@@") {
        match part {
            "title" => page += &quick_xml::escape::escape(title),
            "player" => page += &packed(player.wasm)?,
            "game" => page += &packed(bundle)?,
            "gl.js" => page += player.loader,
            "page.js" => page += include_str!("../../platform/web/page.js"),
            html => page += html,
        }
    }
    Ok(page.into_bytes())
}

fn packed(bytes: &[u8]) -> io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(STANDARD.encode(encoder.finish()?))
}
