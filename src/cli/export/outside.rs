//! Moves files from outside a game's folder into it, so that their paths say nothing of the designer's machine.

use std::collections::BTreeMap;

use crate::files::{Source, extension, is_absolute, resolve_path};

/// The attributes, or JSON keys, in which Tiled writes a path.
const PATH_KEYS: [&str; 4] = ["source", "template", "image", "target"];

/// The number of each path that has left the folder.
#[derive(Default)]
pub struct Outsiders(BTreeMap<String, usize>);

impl Outsiders {
    /// Where the file at `path` goes in the exported game.
    pub fn place_of(&mut self, path: &str) -> String {
        if !is_outside(path) {
            return path.to_owned();
        }
        let next = self.0.len();
        let number = self.0.entry(path.to_owned()).or_insert(next);
        let extension = extension(path).replace(|next: char| !next.is_ascii_alphanumeric(), "");
        format!(".outside/{number}.{extension}")
    }

    /// The text of a map, tileset or template, with its paths leading to the new places.
    pub fn redirect(&mut self, source: &Source) -> String {
        let to_root = "../".repeat(self.place_of(&source.path).matches('/').count());
        let is_json = source.text.trim_start().starts_with('{');
        let (mut text, mut rest) = (String::new(), source.text.as_str());
        while let Some((before, quoted, after)) = next_quoted(rest, is_json) {
            text += before;
            rest = after;
            let written = path_after(&text, quoted, is_json);
            match written.map(|written| resolve_path(&source.path, &written)) {
                Some(path) if is_outside(&path) || is_outside(&source.path) => {
                    let way = format!("{to_root}{}", self.place_of(&path));
                    text += &if is_json {
                        serde_json::json!(way).to_string()
                    } else {
                        format!("\"{}\"", quick_xml::escape::escape(way))
                    };
                }
                _ => text += quoted,
            }
        }
        text + rest
    }
}

fn is_outside(path: &str) -> bool {
    is_absolute(path) || path.starts_with("../")
}

/// Splits `text` round its first JSON string or XML attribute value, with the quotes.
fn next_quoted(text: &str, is_json: bool) -> Option<(&str, &str, &str)> {
    let mut quotes = text.match_indices(['"', '\'']);
    let (start, quote) =
        quotes.find(|&(at, quote)| if is_json { quote == "\"" } else { text[..at].trim_end().ends_with('=') })?;
    let mut is_escaped = false;
    for (offset, character) in text[start..].char_indices().skip(1) {
        // XML allows no `<` in a value, so that quote was only part of some text.
        if !is_escaped && quote.starts_with(character) || !is_json && character == '<' {
            let end = start + offset + 1;
            return Some((&text[..start], &text[start..end], &text[end..]));
        }
        is_escaped = is_json && character == '\\' && !is_escaped;
    }
    None
}

/// What `quoted` says, if the text `before` it ends in the key of a path.
fn path_after(before: &str, quoted: &str, is_json: bool) -> Option<String> {
    let before = before.trim_end().strip_suffix(if is_json { ':' } else { '=' })?.trim_end();
    let key = match is_json {
        true => before.strip_suffix('"')?.rsplit('"').next()?,
        false => before.rsplit(char::is_whitespace).next()?,
    };
    if !PATH_KEYS.contains(&key) {
        return None;
    }
    let path: String = match is_json {
        true => serde_json::from_str(quoted).ok()?,
        false => quick_xml::escape::unescape(quoted[1..].strip_suffix(&quoted[..1])?).ok()?.into_owned(),
    };
    // The last are built into Tiled.
    Some(path).filter(|path| !path.is_empty() && !path.starts_with(":/"))
}
