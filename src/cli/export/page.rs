//! A game and the web player, as one HTML file.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::cli::console::show_mistake;
use crate::cli::licenses::LICENSES;
use crate::content::{Content, Settings};
use crate::files::Diagnostic;
use crate::script::{Type, check_name};
use crate::world::Name;

/// The actions that a touch screen's pad has.
const DIRECTIONS: [&str; 4] = ["left", "right", "up", "down"];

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

/// Each is a module of its own to the linter and the type checker. The page has them as one, without their imports.
const SCRIPTS: [&str; 3] = [
    include_str!("../../platform/web/input.js"),
    include_str!("../../platform/web/touch.js"),
    include_str!("../../platform/web/page.js"),
];

pub fn page(player: &WebPlayer, content: &Content, bundle: &[u8]) -> io::Result<Vec<u8>> {
    let settings = &content.settings;
    let script = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    let script = script.collect::<Vec<_>>().join("\n");
    let bound: Vec<_> = settings.controls.iter().flat_map(|(_, buttons)| buttons).collect();
    let (apart, for_play): (Vec<_>, Vec<_>) =
        touch_buttons(content).into_iter().partition(|action| interrupts_play(action, settings));
    let controls =
        json!({ "view": settings.view_size, "bound": bound, "touchButtons": for_play, "apartButtons": apart });
    let mut page = String::new();
    // In one pass, so that nothing in a title is taken for a blank to fill.
    for part in include_str!("../../platform/web/page.html").split("@@") {
        match part {
            "title" => page += &quick_xml::escape::escape(&settings.title),
            "controls" => page += &controls.to_string(),
            "player" => page += &packed(player.wasm)?,
            "game" => page += &packed(bundle)?,
            "gl.js" => page += player.loader,
            "page.js" => page += &script,
            "licenses" => page += &quick_xml::escape::partial_escape(LICENSES),
            html => page += html,
        }
    }
    Ok(page.into_bytes())
}

pub fn is_a_page_of_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(b"<!doctype") && memchr::memmem::find(bytes, br#"id="player" type="application/gzip""#).is_some()
}

fn touch_buttons(content: &Content) -> Vec<&str> {
    let Some(chosen) = &content.settings.touch_buttons else {
        let actions = content.settings.actions().map(Name::as_str);
        return actions.filter(|action| !DIRECTIONS.contains(action) && content.program.reads(action)).collect();
    };
    let exists = |action: &&str| {
        let warn = |error: Diagnostic| show_mistake(&error.prefixed("in `touch_buttons`,").into_warning());
        check_name(Type::Action, action, &content.program).map_err(warn).is_ok()
    };
    chosen.iter().map(String::as_str).filter(exists).collect()
}

/// Whether its touch button must be out of the way of a thumb that slips.
fn interrupts_play(action: &str, settings: &Settings) -> bool {
    const WORDS: [&str; 6] = ["menu", "pause", "restart", "reset", "retry", "quit"];
    const BUTTONS: [&str; 3] = ["escape", "pad_start", "pad_select"];
    let mut buttons = settings.controls.iter().filter(|(name, _)| name.as_str() == action).flat_map(|(_, bound)| bound);
    action.split('_').any(|word| WORDS.contains(&word)) || buttons.any(|button| BUTTONS.contains(&button.as_str()))
}

fn packed(bytes: &[u8]) -> io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(STANDARD.encode(encoder.finish()?))
}
