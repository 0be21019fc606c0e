//! What a game remembers or saves, as the Rhai literals of replays and `--remember`.

use crate::files::{Diagnostic, Source};
use crate::script::{Expectation, Host, Mode, Outcome};
use crate::world::{Memory, Stored, World, quoted};

/// Names, and their values as literals. Unlike a [`Memory`], it can go to another thread.
pub type MemoryText = Vec<(String, String)>;

pub fn memory_text(memory: &Memory) -> MemoryText {
    memory.iter().map(|(name, value)| (name.to_string(), format!("{value:?}"))).collect()
}

/// A replay's line for each entry.
pub fn memory_lines(keyword: &str, memory: &Memory) -> Vec<String> {
    let line = |(name, value): (String, String)| {
        let is_plain = !name.is_empty() && name.chars().all(|next| next.is_alphanumeric() || next == '_');
        format!("{keyword} {} {value}", if is_plain { name } else { quoted(&name) })
    };
    memory_text(memory).into_iter().map(line).collect()
}

/// Splits what follows the keyword of such a line.
pub fn name_and_value<'t>(host: &Host, text: &'t str) -> Option<(String, &'t str)> {
    let Some(inside) = text.strip_prefix('"') else {
        return text.split_once(char::is_whitespace).map(|(name, value)| (name.to_owned(), value.trim_start()));
    };
    let (name, value) = text.split_at(inside.find('"')? + 2);
    let name = value_of(host, name).ok()?.to_dynamic().into_string().ok()?;
    Some((name, value.trim_start())).filter(|_| !value.is_empty())
}

pub fn value_of(host: &Host, literal: &str) -> Outcome<Stored> {
    let refuse = || {
        let help = "write a number, `true`, `false`, text in double quotes, an array or a map";
        Diagnostic::error(format!("`{literal}` is not a value")).help(help)
    };
    let source = Source { path: "value".to_owned(), text: literal.to_owned() };
    let expression = Expectation::compile(host, source).map_err(|_| refuse())?;
    let (value, _) = host.run(&mut World::default(), &Default::default(), Mode::Load, || expression.value(host));
    value.and_then(|value| Stored::new(&value, 0).ok()).ok_or_else(refuse)
}
