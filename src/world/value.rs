//! A script's value: as an entity, in words, and as JSON.

use rhai::Dynamic;
use serde_json::{Value, json};

use crate::physics::Slot;

/// How scripts hold an entity: a slot, and the id that tells this entity from a later one in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub(super) slot: u32,
    pub id: u32,
}

impl Handle {
    /// For an entity that is known not to have been swept away. Otherwise, ask the world.
    pub fn slot(self) -> Slot {
        self.slot as Slot
    }
}

#[inline]
pub fn handle_of(value: &Dynamic) -> Option<Handle> {
    value.read_lock::<Handle>().map(|handle| *handle)
}

/// Whole or decimal.
#[inline]
pub fn number_of(value: &Dynamic) -> Option<f64> {
    value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok()
}

/// A value as an error message names it.
pub fn describe(value: &Dynamic) -> String {
    match value.as_float() {
        Ok(decimal) if decimal.is_nan() => "NaN (not a number)".to_owned(),
        Ok(decimal) if decimal.is_infinite() => "infinity".to_owned(),
        Ok(decimal) => format!("{decimal:?}"),
        _ if value.is::<Handle>() => "an entity".to_owned(),
        _ if value.is_array() => "an array".to_owned(),
        _ if value.is_map() => "a map".to_owned(),
        _ if value.is_fnptr() => "a function".to_owned(),
        _ if value.is_string() => format!("the string {value:?}"),
        _ if value.is_unit() || value.is_int() || value.is_bool() || value.is_char() => format!("{value:?}"),
        _ if value.is_blob() => "a blob".to_owned(),
        _ => "a range".to_owned(),
    }
}

/// A string literal that fits on a line, and holds no quote of its own.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        if character.is_control() || "\"\\".contains(character) {
            literal += &format!("\\x{:02x}", u32::from(character));
        } else {
            literal.push(character);
        }
    }
    literal + "\""
}

/// An entity becomes `{"entity": id}`.
pub fn to_json(value: &Dynamic) -> Value {
    if let Ok(array) = value.as_array_ref() {
        array.iter().map(to_json).collect()
    } else if let Ok(map) = value.as_map_ref() {
        map.iter().map(|(key, item)| (key.to_string(), to_json(item))).collect()
    } else if let Some(handle) = handle_of(value) {
        json!({ "entity": handle.id })
    } else if value.is_unit() {
        Value::Null
    } else {
        let number = value.as_int().map(Value::from).or_else(|_| value.as_float().map(Value::from));
        number.or_else(|_| value.as_bool().map(Value::from)).unwrap_or_else(|_| value.to_string().into())
    }
}
