//! Mistakes in the names of things. A literal gets them at load, and computed text at run time.

use crate::files::{Diagnostic, did_you_mean};
use crate::script::Content;
use crate::script::api::Type;
use crate::world::{Color, Name};

pub fn unknown_kind(name: &str, content: &Content) -> Diagnostic {
    let help = did_you_mean(name, content.kinds.iter().map(|kind| kind.name));
    Diagnostic::error(format!("there is no kind `{name}`"))
        .help(format!("a kind is a script: add scripts/entities/{name}.rhai"))
        .help(help)
}

pub fn unknown_state(name: &str, states: impl Iterator<Item = Name>) -> Diagnostic {
    Diagnostic::error(format!("there is no state `{name}`"))
        .help(format!("add `fn state_{name}() {{ ... }}`"))
        .help(did_you_mean(name, states))
}

pub fn unknown_variable<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let help = match name {
        "self" | "me" => "the entity whose hook is running is `this`".to_owned(),
        "True" | "False" => format!("write `{}`", name.to_lowercase()),
        "None" | "undefined" | "noone" => "nothing is written `()`".to_owned(),
        "PI" | "pi" => "write `PI()`".to_owned(),
        "Math" | "math" | "Mathf" => "maths functions stand alone, as in `abs(n)`".to_owned(),
        "dt" | "delta" | "delta_time" => "every tick is 1/60 s, and speeds are in pixels a tick".to_owned(),
        "other" => "name it as the hook's parameter: `fn touch(other)`".to_owned(),
        _ => did_you_mean(name, known).unwrap_or_else(|| {
            format!("declare it with `let` or in scripts/tuning.rhai; text needs quotes: \"{name}\"")
        }),
    };
    Diagnostic::error(format!("unknown variable `{name}`")).help(help)
}

/// For a `state` or `kind` that is compared with a misspelt name. Only a near miss counts, since a
/// map can have such a key too.
pub fn never_equal(field: &str, name: &str, content: &Content) -> Option<Diagnostic> {
    let names: Vec<Name> = match field {
        "kind" => content.kinds.iter().map(|kind| kind.name).collect(),
        "state" => content.kinds.iter().flat_map(|kind| kind.script.hooks.state_names()).collect(),
        _ => return None,
    };
    let help = did_you_mean(name, &names).filter(|_| names.iter().all(|other| other.as_str() != name))?;
    Some(Diagnostic::warning(format!("there is no {field} `{name}`")).help(help))
}

pub fn first_level_error(content: &Content) -> Option<Diagnostic> {
    let error = check_name(Type::Level, content.settings.first_level.as_ref()?, content).err()?;
    let script = content.settings_script()?;
    let line =
        script.source.text.lines().position(|line| line.trim_start().starts_with("const first_level")).unwrap_or(0);
    Some(error.at(&script.source, line + 1, 1))
}

/// Whether `name` is something of that type in this game. A missing sprite or sound is only a warning.
pub fn check_name(of_type: Type, name: &str, content: &Content) -> Result<(), Diagnostic> {
    let missing = |what: &str, help: Option<String>, otherwise: String| {
        Diagnostic::error(format!("there is no {what} `{name}`")).help(otherwise).help(help)
    };
    match of_type {
        Type::Kind => content.kind_named(name).map(drop),
        Type::Action if !content.settings.actions().any(|action| action.as_str() == name) => {
            let actions: Vec<_> = content.settings.actions().map(Name::as_str).collect();
            let otherwise = format!(
                "the actions are {}; add others in scripts/game.rhai: `const controls = #{{ {name}: [\"shift\"] }};`",
                actions.join(", ")
            );
            Err(missing("action", did_you_mean(name, actions), otherwise))
        }
        Type::Level if !content.levels.names().any(|level| level == name) => match content.levels.get(name) {
            Err(errors) => errors.into_iter().next().map_or(Ok(()), Err),
            Ok(_) => Ok(()),
        },
        Type::Sprite if !name.is_empty() && content.sprites.get(name).is_none() => {
            let help = did_you_mean(crate::files::stem(name), content.sprites.names());
            Err(missing("sprite", help, "name a picture in assets/sprites, without its extension".to_owned())
                .into_warning())
        }
        Type::Sound if !content.sounds().any(|(sound, _)| sound == name) => {
            let help = did_you_mean(name, content.sounds().map(|(sound, _)| sound));
            Err(missing("sound", help, "name a .wav or .ogg in assets/sounds, without its extension".to_owned())
                .into_warning())
        }
        Type::Color if Color::parse(name).is_none() => Err(Diagnostic::error(format!("\"{name}\" is not a colour"))
            .help("write \"#rrggbb\" or \"#rrggbbaa\", as in \"#ff8800\"".to_owned())),
        _ => Ok(()),
    }
}
