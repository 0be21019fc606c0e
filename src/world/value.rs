//! The values that scripts keep in fields and memory.

use rhai::Dynamic;
use serde_json::{Value, json};

use super::Handle;

/// Bounds the recursion of everything that walks a stored value.
const DEEPEST_NESTING: usize = 32;

#[inline]
pub fn handle_of(value: &Dynamic) -> Option<Handle> {
    value.read_lock::<Handle>().map(|handle| *handle)
}

/// Calls `visit` on each item of an array or a map, until one fails.
fn each_item<E>(value: &Dynamic, visit: impl FnMut(&Dynamic) -> Result<(), E>) -> Result<(), E> {
    if let Ok(array) = value.as_array_ref() {
        array.iter().try_for_each(visit)
    } else if let Ok(map) = value.as_map_ref() {
        map.values().try_for_each(visit)
    } else {
        Ok(())
    }
}

/// Roughly the 16-byte units that `value` takes up, or what is wrong with keeping it.
pub fn stored_size(value: &Dynamic) -> Result<u64, String> {
    fn measure(value: &Dynamic, depth: usize) -> Result<u64, String> {
        if let Ok(decimal) = value.as_float() {
            return if decimal.is_finite() { Ok(1) } else { Err(describe(value)) };
        } else if value.is_int() || value.is_bool() || value.is_unit() || value.is_char() || value.is::<Handle>() {
            return Ok(1);
        } else if let Ok(text) = value.as_immutable_string_ref() {
            return Ok(1 + text.len() as u64 / 16);
        } else if !value.is_array() && !value.is_map() {
            return Err(describe(value));
        } else if depth == DEEPEST_NESTING {
            return Err(format!("arrays or maps nested over the limit of {DEEPEST_NESTING} deep"));
        }
        let mut size = 4 + value.as_map_ref().map_or(0, |map| map.keys().map(|key| 2 + key.len() as u64 / 16).sum());
        each_item(value, |item| measure(item, depth + 1).map(|more| size += more))?;
        Ok(size)
    }
    measure(value, 0)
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

/// Whether `value` holds an entity that passes `test`.
pub fn any_handle(value: &Dynamic, test: &impl Fn(Handle) -> bool) -> bool {
    handle_of(value).is_some_and(test)
        || each_item(value, |item| if any_handle(item, test) { Err(()) } else { Ok(()) }).is_err()
}

/// Swaps each entity in `value` for another, or for `()`.
pub fn replace_handles(value: &mut Dynamic, replace: &impl Fn(Handle) -> Option<Handle>) {
    if let Some(handle) = handle_of(value) {
        *value = replace(handle).map_or(Dynamic::UNIT, Dynamic::from);
    } else if value.is_array() {
        value
            .as_array_mut()
            .iter_mut()
            .flat_map(|array| array.iter_mut())
            .for_each(|item| replace_handles(item, replace));
    } else if let Ok(mut map) = value.as_map_mut() {
        map.values_mut().for_each(|item| replace_handles(item, replace));
    }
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

/// Equal in type and value, all the way down: `1` is not `1.0`.
pub fn same_value(a: &Dynamic, b: &Dynamic) -> bool {
    to_json(a) == to_json(b)
}
