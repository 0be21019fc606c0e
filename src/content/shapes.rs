//! Reads the value of a setting, and says in a designer's words which part of it has the wrong shape.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::files::Diagnostic;
use crate::script::Outcome;

pub struct Given<'a> {
    pub name: &'a str,
    pub value: Value,
}

impl Given<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Outcome<T> {
        serde_path_to_error::deserialize(&self.value).map_err(|error| {
            let (mut name, mut value) = (self.name.to_owned(), &self.value);
            for segment in error.path() {
                (name, value) = match segment {
                    Segment::Seq { index } => (format!("{name}[{index}]"), &value[index]),
                    Segment::Map { key } => (format!("{name}.{key}"), &value[key]),
                    _ => (name, value),
                };
            }
            let cause = error.inner().to_string();
            if let Some(key) = cause.strip_prefix("missing field ") {
                Diagnostic::error(format!("`{name}` needs {key}"))
            } else if let Some((_, keys)) = cause.split_once("expected ").filter(|_| cause.starts_with("unknown field"))
            {
                Diagnostic::error(format!("`{name}` means nothing: write {keys}"))
            } else {
                Given { name: &name, value: value.clone() }.wrong()
            }
        })
    }

    pub fn wrong(&self) -> Diagnostic {
        let found = match &self.value {
            Value::Null => "`()`".to_owned(),
            Value::Array(items) => format!("this array of {}", items.len()),
            Value::Object(_) => "a map".to_owned(),
            plain => plain.to_string(),
        };
        Diagnostic::error(format!("`{}` cannot be {found}", self.name))
    }
}
