//! The constants of `game.rhai` that the engine reads.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::shapes::Given;
use crate::assets::font::FontSetting;
use crate::assets::{Sheet, Vocabulary};
use crate::files::{Diagnostic, did_you_mean, with_whole_numbers};
use crate::script::{Constant, Outcome, Program, Script};
use crate::world::Name;

const VIEW_SIDES: std::ops::RangeInclusive<i32> = 16..=4096;

/// Each setting, and how to write it.
const SETTINGS: [(&str, &str); 18] = [
    ("title", r#""My game""#),
    ("view_width", "320"),
    ("view_height", "180"),
    ("first_level", r#""meadow""#),
    ("background", r##""#29366f""##),
    ("controls", r#"#{ dash: ["shift", "pad_east"] }"#),
    ("save_name", r#""yourname-yourgame""#),
    ("touch_buttons", r#"["jump", "dash"]"#),
    ("sprite_sheets", "#{ hero: #{ w: 16, h: 16, tags: #{ run: #{ from: 0, to: 3, fps: 15 } } } }"),
    ("sprite_pivots", "true"),
    ("fonts", r#"#{ talk: #{ file: "story.ttf", size: 16 }, score: #{ file: "digits.png", w: 6, h: 8 } }"#),
    ("solid_layers", r#"["Terrain"]"#),
    ("oneway_layers", r#"["Platforms"]"#),
    ("solid_classes", r#"["rock"]"#),
    ("oneway_classes", r#"["plank"]"#),
    ("kind_aliases", r#"#{ Gold: "coin" }"#),
    ("place_player", "#{ cave: [40, 96], title: () }"),
    ("solve_goals", r#"#{ tower: "lair", ending: () }"#),
];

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
    /// What the names in maps mean. The loader adds what it finds among the files.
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
            let mut report = |mistake| findings.push(script.locate(mistake, *position));
            if let Some((_, example)) = SETTINGS.iter().find(|(setting, _)| setting == name) {
                let given = Given { name, value: with_whole_numbers(value.to_json()) };
                let result = settings.set(&given, &mut report);
                result.unwrap_or_else(|error| report(error.help(format!("write it like `const {name} = {example};`"))));
            } else if let Some(help) = did_you_mean(name, SETTINGS.map(|(setting, _)| setting))
                && !program.scripts.iter().any(|script| script.reads(name))
            {
                report(Diagnostic::warning(format!("`{name}` is not a setting")).help(help));
            }
        }
        settings
    }

    fn set(&mut self, given: &Given, report: &mut impl FnMut(Diagnostic)) -> Outcome<()> {
        let side = || {
            let side = given.read().ok().filter(|side| VIEW_SIDES.contains(side));
            side.ok_or_else(|| given.wrong().note("it must be a whole number from 16 to 4096"))
        };
        match given.name {
            "title" => self.title = given.read::<String>()?.replace('\0', ""),
            "view_width" => self.view_size.0 = side()?,
            "view_height" => self.view_size.1 = side()?,
            "first_level" => self.first_level = Some(given.read()?),
            "background" => self.background = Some(given.read()?),
            "controls" => self.lay_controls_over(given.read()?, report),
            "save_name" => self.save_name = given.read()?,
            "touch_buttons" => self.touch_buttons = given.read()?,
            "sprite_sheets" => self.sprite_sheets = with_tags_as_ranges(given).read()?,
            "sprite_pivots" => self.sprite_pivots = given.read()?,
            "fonts" => self.fonts = given.read()?,
            "solid_layers" => self.map_names.solid_layers = given.read()?,
            "oneway_layers" => self.map_names.oneway_layers = given.read()?,
            "solid_classes" => self.map_names.solid_classes = given.read()?,
            "oneway_classes" => self.map_names.oneway_classes = given.read()?,
            "kind_aliases" => self.map_names.kind_aliases = given.read()?,
            "place_player" => self.map_names.place_player = given.read()?,
            "solve_goals" => self.solve_goals = given.read()?,
            other => unreachable!("`{other}` is listed as a setting, and not read"),
        }
        Ok(())
    }

    fn lay_controls_over(&mut self, controls: BTreeMap<String, Bound>, report: &mut impl FnMut(Diagnostic)) {
        for (action, bound) in controls {
            if action.is_empty() || !action.chars().all(|next| next.is_alphanumeric() || "_-".contains(next)) {
                let help = "a replay lists actions as words: use letters, digits and `_`";
                report(Diagnostic::error(format!("`{action}` cannot be the name of an action")).help(help));
            }
            let buttons = match bound {
                Bound::One(button) => vec![button],
                Bound::Several(buttons) => buttons,
            };
            for button in buttons.iter().filter(|button| button_names(button).is_empty()) {
                let help = did_you_mean(button, BUTTONS.split(' '))
                    .unwrap_or_else(|| format!("use a letter, a digit, or one of: {BUTTONS}"));
                let warning = Diagnostic::warning(format!("there is no key or button `{button}` for a game to use"));
                report(warning.help(help));
            }
            let (action, known) =
                (Name::new(&action), buttons.iter().flat_map(|button| button_names(button)).collect());
            match self.controls.iter_mut().find(|(other, _)| *other == action) {
                Some((_, buttons)) => *buttons = known,
                None => self.controls.push((action, known)),
            }
        }
    }

    pub fn actions(&self) -> impl Iterator<Item = Name> {
        self.controls.iter().map(|(action, _)| *action)
    }
}

/// In `sprite_sheets`, a tag of `8` is one from 8 to 8.
fn with_tags_as_ranges<'a>(given: &Given<'a>) -> Given<'a> {
    fn entries(map: &mut Value) -> impl Iterator<Item = &mut Value> {
        map.as_object_mut().into_iter().flat_map(|map| map.values_mut())
    }
    let mut value = given.value.clone();
    let tags = entries(&mut value).filter_map(|sheet| sheet.get_mut("tags")).flat_map(entries);
    tags.filter(|tag| tag.is_u64()).for_each(|tag| *tag = json!({ "from": tag, "to": tag }));
    Given { name: given.name, value }
}

/// What an action is bound to.
#[derive(Deserialize)]
#[serde(untagged)]
enum Bound {
    One(String),
    Several(Vec<String>),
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
