//! Moves files from outside a game's folder into it, so that their paths say nothing of the designer's machine.

use std::collections::BTreeMap;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;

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
        let mut new_path = |key: &str, written: &str| {
            // Paths that start with `:/` are Tiled's built-in resources.
            let is_path = PATH_KEYS.contains(&key) && !written.is_empty() && !written.starts_with(":/");
            let path = is_path.then(|| resolve_path(&source.path, written))?;
            (is_outside(&path) || is_outside(&source.path)).then(|| format!("{to_root}{}", self.place_of(&path)))
        };
        match serde_json::from_str(&source.text) {
            Ok(mut json) => match redirect_json(&mut json, &mut new_path) {
                true => json.to_string(),
                false => source.text.clone(),
            },
            Err(_) => redirect_xml(&source.text, &mut new_path),
        }
    }
}

fn is_outside(path: &str) -> bool {
    is_absolute(path) || path.starts_with("../")
}

/// From a key and its value to the path that replaces that value, if any does.
type NewPath<'a> = &'a mut dyn FnMut(&str, &str) -> Option<String>;

/// True if it changed anything.
fn redirect_json(json: &mut Value, new_path: NewPath) -> bool {
    let mut is_changed = false;
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| is_changed |= redirect_json(item, new_path)),
        Value::Object(entries) => {
            // Properties are the designer's own data, whatever their names.
            for (key, value) in entries.iter_mut().filter(|(key, _)| !key.ends_with("properties")) {
                let path = value.as_str().and_then(|written| new_path(key, written));
                is_changed |= path.map(|path| *value = path.into()).is_some() || redirect_json(value, new_path);
            }
        }
        _ => {}
    }
    is_changed
}

fn redirect_xml(text: &str, new_path: NewPath) -> String {
    let (mut reader, mut redirected, mut copied) = (quick_xml::Reader::from_str(text), String::new(), 0);
    loop {
        let start = reader.buffer_position() as usize;
        let (tag, closing) = match reader.read_event() {
            Ok(Event::Start(tag)) => (tag, ">"),
            Ok(Event::Empty(tag)) => (tag, "/>"),
            Ok(Event::Eof) | Err(_) => return redirected + &text[copied..],
            Ok(_) => continue,
        };
        if let Some(tag) = redirect_tag(&tag, new_path) {
            redirected.extend([&text[copied..start], "<", &tag, closing]);
            copied = reader.buffer_position() as usize;
        }
    }
}

/// The tag's name and attributes, if any of those has changed.
fn redirect_tag(tag: &BytesStart, new_path: NewPath) -> Option<String> {
    let (mut text, mut is_changed) = (tag.name().into_inner().to_owned(), false);
    for attribute in tag.attributes().with_checks(false).flatten() {
        let (key, raw) = (attribute.key.into_inner(), &*attribute.value);
        let written = unescape(raw).unwrap_or(raw.into());
        let path = new_path(key, &written);
        is_changed |= path.is_some();
        text += &format!(" {key}=\"{}\"", escape(path.as_deref().unwrap_or(&written)));
    }
    is_changed.then_some(text)
}
