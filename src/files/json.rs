//! JSON as people and their tools write it.

use serde_json::Value;

/// `16.0` is 16.
pub fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, item)| (key, with_whole_numbers(item))).collect(),
        _ if let Some(number) = value.as_f64().filter(|&number| number as i64 as f64 == number) => {
            (number as i64).into()
        }
        other => other,
    }
}
