//! What `save` keeps, as a file. docs/scripting.md describes the format.

use rhai::Dynamic;
use serde_json::{Map, Value, json};

use crate::files::{Limit, Source};
use crate::world::{ITEMS, Memory, Stored, TEXT_BYTES};

const VERSION: u64 = 1;
pub const FILE_SIZE: Limit = Limit::new(16 << 20, "16 MiB");

/// JSON has no characters, so one is `{"$char": "a"}`. A map's own key that starts with `$` gets a second.
const CHAR_KEY: &str = "$char";

/// JSON, with one line for each name.
pub fn encode(saves: &Memory) -> String {
    let line = |(name, value): (&std::rc::Rc<str>, &Stored)| format!("\n    {}: {}", json!(**name), write_value(value));
    let lines: Vec<String> = saves.iter().map(line).collect();
    format!("{{\n  \"version\": {VERSION},\n  \"saves\": {{{}\n  }}\n}}\n", lines.join(","))
}

/// Fails if it would be too large to open again.
pub fn encode_within_limit(saves: &Memory) -> Result<String, String> {
    // Many names can share one long string, so the text could be far larger than the memory in use.
    let sizes = saves.values().map(|value| value.size().text_bytes + value.size().array_items);
    FILE_SIZE.check_clause(sizes.fold(0, usize::saturating_add), "the saves are")?;
    let text = encode(saves);
    FILE_SIZE.check_clause(text.len(), "the saves are").map(|()| text)
}

/// The names that were added, erased or given another value.
pub fn changed_names(before: &Memory, after: &Memory) -> Vec<String> {
    let names = after.keys().chain(before.keys().filter(|name| !after.contains_key(*name)));
    names.filter(|name| before.get(*name) != after.get(*name)).map(ToString::to_string).collect()
}

/// The file `stored`, with the `changed` names as they are in the file `ours`. All of `ours`, if there is no such file.
pub fn merge(stored: Option<&[u8]>, ours: &str, changed: &[String]) -> Result<String, String> {
    let Some(stored) = stored else { return Ok(ours.to_owned()) };
    let mut merged = decode(stored)?;
    let ours = decode(ours.as_bytes())?;
    for name in changed {
        match ours.get(name.as_str()) {
            Some(value) => merged.insert_mut(name.as_str().into(), value.clone()),
            None => _ = merged.remove_mut(name.as_str()),
        }
    }
    encode_within_limit(&merged)
}

/// The error says what is wrong with the file.
pub fn decode(bytes: &[u8]) -> Result<Memory, String> {
    let file = parse(bytes)?;
    match file["version"].as_u64() {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            return Err(format!("it is of version {newer}, and this program reads only version {VERSION}"));
        }
        _ => return Err("it has no `version` of 1 or more".to_owned()),
    }
    let entries = file["saves"].as_object().ok_or("it has no map called `saves`")?;
    if entries.len() > ITEMS.most {
        return Err(format!("it has over the limit of {} names", ITEMS.most));
    }
    let mut saves = Memory::new();
    for (name, value) in entries {
        let value = read_within_limits(value).map_err(|what| format!("`{name:.40}` holds {what}"))?;
        saves.insert_mut(name.as_str().into(), value);
    }
    Ok(saves)
}

/// Whether the file is of a newer format, so that it is not damaged although [`decode`] refuses it.
pub fn is_newer(bytes: &[u8]) -> bool {
    parse(bytes).is_ok_and(|file| file["version"].as_u64() > Some(VERSION))
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    // An editor may have changed the encoding.
    serde_json::from_str(&Source::decode("", bytes).text).map_err(|cause| format!("it is not JSON: {cause}"))
}

fn write_value(value: &Stored) -> Value {
    match value {
        Stored::Plain(plain) => match plain.as_char() {
            Ok(character) => json!({ CHAR_KEY: character }),
            Err(_) => value.to_json(),
        },
        Stored::Array(array) => array.0.iter().map(write_value).collect(),
        Stored::Map(map) => {
            let escape = |key: &str| if key.starts_with('$') { format!("${key}") } else { key.to_owned() };
            map.0.iter().map(|(key, item)| (escape(key), write_value(item))).collect()
        }
    }
}

/// Its errors, and those of the functions below, name what cannot be kept.
fn read_within_limits(value: &Value) -> Result<Stored, String> {
    let value = Stored::new(&read_value(value)?, 0).map_err(|what| what.one_line())?;
    let size = value.size();
    TEXT_BYTES.check(size.text_bytes, "text").map_err(|what| what.one_line())?;
    ITEMS.check(size.array_items.max(size.map_items), "a value").map_err(|what| what.one_line())?;
    Ok(value)
}

fn read_value(value: &Value) -> Result<Dynamic, String> {
    Ok(match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(truth) => (*truth).into(),
        Value::String(text) => text.into(),
        Value::Number(number) => match (number.as_i64(), number.as_f64()) {
            (Some(whole), _) => whole.into(),
            (_, Some(decimal)) if number.is_f64() => decimal.into(),
            _ => return Err(format!("{number}, which is too large for a whole number")),
        },
        Value::Array(items) => Dynamic::from_array(items.iter().map(read_value).collect::<Result<_, _>>()?),
        Value::Object(entries) => read_object(entries)?,
    })
}

fn read_object(entries: &Map<String, Value>) -> Result<Dynamic, String> {
    if let (1, Some(Value::String(text))) = (entries.len(), entries.get(CHAR_KEY)) {
        let character: char = text.parse().map_err(|_| format!("a `{CHAR_KEY}` that is not one character"))?;
        return Ok(character.into());
    }
    let mut map = rhai::Map::new();
    for (key, item) in entries {
        let key = match key.strip_prefix('$') {
            None => key,
            Some(escaped) if escaped.starts_with('$') => escaped,
            Some(_) => return Err(format!("the key `{key:.40}`, whose `$` should be doubled")),
        };
        map.insert(key.into(), read_value(item)?);
    }
    Ok(Dynamic::from_map(map))
}
