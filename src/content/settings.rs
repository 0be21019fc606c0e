//! The constants of `game.rhai` that the engine reads.

use std::collections::BTreeMap;

use rhai::Dynamic;
use serde_json::{Value, from_value};

use crate::assets::font::FontSetting;
use crate::assets::{Sheet, Vocabulary};
use crate::files::{Diagnostic, did_you_mean};
use crate::script::{Constant, Program, Script};
use crate::world::{Name, describe, to_json};

/// The first release's. A later setting is never refused or suggested: a game may have a constant of its name.
const SETTINGS: [&str; 6] = ["title", "view_width", "view_height", "first_level", "controls", "background"];
const VIEW_SIDES: std::ops::RangeInclusive<i64> = 16..=4096;

const DEFAULT_CONTROLS: [(&str, &str); 6] = [
    ("left", "left a pad_left"),
    ("right", "right d pad_right"),
    ("up", "up w pad_up"),
    ("down", "down s pad_down"),
    ("jump", "x space pad_south"),
    ("action", "z c pad_west"),
];

/// Besides letters and digits. Those that the window keeps for itself are left out.
const BUTTONS: &str = "left right up down escape space enter tab backspace insert delete home end page_up page_down \
    left_shift right_shift left_control right_control left_alt right_alt slash backslash semicolon apostrophe \
    left_bracket right_bracket kp0 kp1 kp2 kp3 kp4 kp5 kp6 kp7 kp8 kp9 kp_enter \
    pad_left pad_right pad_up pad_down pad_south pad_east pad_west pad_north pad_start pad_select \
    pad_left_bumper pad_right_bumper pad_left_trigger pad_right_trigger";

const OTHER_SPELLINGS: [(&str, &str); 10] = [
    ("shift", "left_shift right_shift"),
    ("control", "left_control right_control"),
    ("ctrl", "left_control right_control"),
    ("alt", "left_alt right_alt"),
    ("return", "enter"),
    ("esc", "escape"),
    ("pad_a", "pad_south"),
    ("pad_b", "pad_east"),
    ("pad_x", "pad_west"),
    ("pad_y", "pad_north"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub title: String,
    /// In pixels of the game.
    pub view_size: (i32, i32),
    pub first_level: Option<String>,
    /// A colour, or the name of a sprite.
    pub background: Option<String>,
    /// Each action, and the names of its keys and pad buttons.
    pub controls: Vec<(Name, Vec<String>)>,
    /// The actions that get a button on a touch screen, if the game chooses them.
    pub touch_buttons: Option<Vec<String>>,
    /// What the names in maps mean. The loader adds the kinds.
    pub map_names: Vocabulary,
    pub sprite_sheets: BTreeMap<String, Sheet>,
    pub fonts: BTreeMap<String, FontSetting>,
    /// Whether an Aseprite slice's pivot is the foot.
    pub sprite_pivots: bool,
    /// What an exported game keeps its saves under.
    pub save_name: Option<String>,
    /// For a level, the one that a search must get to from it; `None` skips it.
    pub solve_goals: BTreeMap<String, Option<String>>,
}

impl Default for Settings {
    fn default() -> Settings {
        let controls = DEFAULT_CONTROLS
            .map(|(action, buttons)| (Name::new(action), buttons.split(' ').map(str::to_owned).collect()));
        Settings {
            title: "pixelstep".to_owned(),
            view_size: (320, 180),
            first_level: None,
            background: None,
            controls: controls.into(),
            touch_buttons: None,
            map_names: Vocabulary::default(),
            sprite_sheets: BTreeMap::new(),
            fonts: BTreeMap::new(),
            sprite_pivots: false,
            save_name: None,
            solve_goals: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Whether any action has that key or button.
    pub fn binds(&self, button: &str) -> bool {
        self.controls.iter().flat_map(|(_, buttons)| buttons).any(|bound| bound == button)
    }

    pub(super) fn read(
        program: &Program,
        script: &Script,
        constants: &[Constant],
        findings: &mut Vec<Diagnostic>,
    ) -> Settings {
        let mut settings = Settings::default();
        for Constant { name, value, position } in constants {
            let value = &value.to_dynamic();
            let mut report = |mistake| findings.push(script.locate(mistake, *position));
            let wrong =
                |expected: &str| Diagnostic::error(format!("`{name}` must be {expected}, not {}", describe(value)));
            let text = || value.clone().into_string().map_err(|_| wrong("a string"));
            let side = || {
                let whole = value
                    .as_int()
                    .ok()
                    .or_else(|| value.as_float().ok().filter(|side| side.fract() == 0.0).map(|side| side as i64));
                whole
                    .filter(|side| VIEW_SIDES.contains(side))
                    .map(|side| side as i32)
                    .ok_or_else(|| wrong("a whole number from 16 to 4096"))
            };
            let result = match name.as_str() {
                "title" => text().map(|title| settings.title = title.replace('\0', "")),
                "first_level" => text().map(|level| settings.first_level = Some(level)),
                "background" => text().map(|background| settings.background = Some(background)),
                "view_width" => side().map(|width| settings.view_size.0 = width),
                "view_height" => side().map(|height| settings.view_size.1 = height),
                "controls" => settings
                    .lay_controls_over(value, &mut report)
                    .ok_or_else(|| wrong("a map like `#{ dash: [\"shift\", \"pad_east\"] }`")),
                _ if let Err(cause) = settings.read_later_setting(name, to_json(value)) => {
                    let warning = Diagnostic::warning(format!("`{name}` is ignored: {cause}"));
                    if is_meant_as_setting(program, name, value) { Err(warning) } else { Ok(()) }
                }
                _ => did_you_mean(name, SETTINGS)
                    .map_or(Ok(()), |help| Err(Diagnostic::warning(format!("`{name}` is not a setting")).help(help))),
            };
            result.unwrap_or_else(report);
        }
        settings
    }

    /// Fails if it has the name of one but not the shape, and so is just a constant.
    fn read_later_setting(&mut self, name: &str, value: Value) -> serde_json::Result<()> {
        match name {
            "sprite_sheets" => self.sprite_sheets = from_value(value)?,
            "sprite_pivots" => self.sprite_pivots = from_value(value)?,
            "fonts" => self.fonts = from_value(value)?,
            "save_name" => self.save_name = from_value(value)?,
            "touch_buttons" => self.touch_buttons = from_value(value)?,
            "solid_layers" => self.map_names.solid_layers = from_value(value)?,
            "oneway_layers" => self.map_names.oneway_layers = from_value(value)?,
            "solid_classes" => self.map_names.solid_classes = from_value(value)?,
            "oneway_classes" => self.map_names.oneway_classes = from_value(value)?,
            "kind_aliases" => self.map_names.kind_aliases = from_value(value)?,
            "place_player" => self.map_names.place_player = from_value(value)?,
            "solve_goals" => self.solve_goals = from_value(value)?,
            _ => {}
        }
        Ok(())
    }

    fn lay_controls_over(&mut self, controls: &Dynamic, report: &mut impl FnMut(Diagnostic)) -> Option<()> {
        for (action, buttons) in controls.as_map_ref().ok()?.iter() {
            if action.is_empty() || !action.chars().all(|next| next.is_alphanumeric() || "_-".contains(next)) {
                let help = "a replay lists actions as words: use letters, digits and `_`".to_owned();
                report(Diagnostic::error(format!("`{action}` cannot be the name of an action")).help(help));
            }
            let mut known = Vec::new();
            for button in buttons.clone().into_array().unwrap_or_else(|_| vec![buttons.clone()]) {
                let button = button.into_string().ok()?;
                let names = button_names(&button);
                if names.is_empty() {
                    let help = did_you_mean(&button, BUTTONS.split(' '))
                        .unwrap_or_else(|| format!("use a letter, a digit, or one of: {BUTTONS}"));
                    report(
                        Diagnostic::warning(format!("there is no key or button `{button}` for a game to use"))
                            .help(help),
                    );
                }
                known.extend(names);
            }
            let action = Name::new(action);
            match self.controls.iter_mut().find(|(other, _)| *other == action) {
                Some((_, buttons)) => *buttons = known,
                None => self.controls.push((action, known)),
            }
        }
        Some(())
    }

    pub fn actions(&self) -> impl Iterator<Item = Name> {
        self.controls.iter().map(|(action, _)| *action)
    }
}

/// Sheets and fonts are easy to get slightly wrong. A map of maps that no script reads can be nothing else.
fn is_meant_as_setting(program: &Program, name: &str, value: &Dynamic) -> bool {
    let mut read = program.scripts.iter().flat_map(|script| script.outlines()).flat_map(|outline| &outline.outer_names);
    ["sprite_sheets", "fonts"].contains(&name)
        && value.as_map_ref().is_ok_and(|entries| entries.values().all(Dynamic::is_map))
        && !read.any(|(other, ..)| other == name)
}

/// The keys or buttons that a designer means by `typed`, in any letter case and spacing.
fn button_names(typed: &str) -> Vec<String> {
    let squash = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let typed = squash(typed);
    if typed.len() == 1 && typed.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return vec![typed];
    }
    let mut spellings = BUTTONS.split(' ').map(|name| (name, name)).chain(OTHER_SPELLINGS);
    let names = spellings.find(|(spelling, _)| squash(spelling) == typed).map(|(_, names)| names.split(' '));
    names.into_iter().flatten().map(str::to_owned).collect()
}
