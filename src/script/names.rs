//! Mistakes in the names of things. A literal gets them at load, and computed text at run time.

use super::program::Program;
use crate::files::{Diagnostic, did_you_mean, find_named, stem};
use crate::world::{Color, Name};

/// What a parameter or field holds, where that lets a literal be checked at load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Distance,
    Kind,
    State,
    Message,
    Action,
    Level,
    Sprite,
    Sound,
    Font,
    Color,
    /// A sound, or `""` for none.
    Music,
    /// A map that may have those keys, which spaces separate.
    Options(&'static str),
    Plain(&'static str),
}

impl Type {
    pub(super) fn parse(name: &'static str) -> Type {
        match name {
            "Distance" => Type::Distance,
            "Kind" => Type::Kind,
            "State" => Type::State,
            "Message" => Type::Message,
            "Action" => Type::Action,
            "Level" => Type::Level,
            "Sprite" => Type::Sprite,
            "Sound" => Type::Sound,
            "Color" => Type::Color,
            "Music" => Type::Music,
            options if options.starts_with('{') => Type::Options(options.trim_matches(['{', '}'])),
            plain => Type::Plain(plain),
        }
    }

    pub(super) fn rhai_name(self) -> &'static str {
        match self {
            Type::Plain(name) => name,
            Type::Distance => "int",
            Type::Options(_) => "Map",
            _ => "String",
        }
    }
}

pub fn unknown_state(name: &str, states: impl Iterator<Item = Name>) -> Diagnostic {
    Diagnostic::error(format!("there is no state `{name}`"))
        .help(format!("add `fn state_{name}() {{ ... }}`"))
        .maybe_help(did_you_mean(name, states))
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

/// Whether `name` is something of that type in this game. A missing sprite or sound is only a warning.
pub fn check_name(of_type: Type, name: &str, program: &Program) -> Result<(), Diagnostic> {
    let missing = |what: &str| Diagnostic::error(format!("there is no {what} `{name}`"));
    let mistake = match of_type {
        Type::Kind => return program.kind_named(name).map(drop),
        Type::Level if !program.levels.names().any(|level| level == name) => {
            return program.levels.get(name).map(drop).map_err(|mut errors| errors.swap_remove(0));
        }
        Type::Action if !program.controls.iter().any(|(action, _)| action.as_str() == name) => {
            let actions: Vec<_> = program.controls.iter().map(|(action, _)| action.as_str()).collect();
            let help = format!(
                "the actions are {}; add others in scripts/game.rhai: `const controls = #{{ {name}: [\"shift\"] }};`",
                actions.join(", ")
            );
            missing("action").help(help).maybe_help(did_you_mean(name, actions))
        }
        Type::Sprite if !name.is_empty() && program.sprites.get(name).is_none() => missing("sprite")
            .help("name a picture in assets/sprites, without its extension")
            .maybe_help(did_you_mean(stem(name), program.sprites.names()))
            .into_warning(),
        Type::Options(keys) if !keys.split(' ').any(|key| key == name) => missing("option")
            .help(format!("the options are {}", keys.replace(' ', ", ")))
            .maybe_help(did_you_mean(name, keys.split(' '))),
        Type::Font if program.fonts.get(name).is_none() => {
            let setting = format!("const fonts = #{{ {name}: #{{ file: \"{name}.ttf\", size: 16 }} }};");
            let help = format!("add it in scripts/game.rhai: `{setting}`");
            missing("font").help(help).maybe_help(did_you_mean(name, program.fonts.names()))
        }
        Type::Music if name.is_empty() => return Ok(()),
        Type::Sound | Type::Music if find_named(&program.sounds, name).is_none() => missing("sound")
            .help("name a .wav, .ogg or .mp3 in assets/sounds, without its extension")
            .maybe_help(did_you_mean(name, program.sounds.keys()))
            .into_warning(),
        Type::Color if Color::parse(name).is_none() => Diagnostic::error(format!("\"{name}\" is not a colour"))
            .help("write \"#rrggbb\" or \"#rrggbbaa\", as in \"#ff8800\""),
        _ => return Ok(()),
    };
    Err(mistake)
}
