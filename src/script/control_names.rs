//! What to call an action's key or button, on the device that the player last used.

use std::collections::BTreeMap;

/// The start of the name of a button on a touch screen. The rest is its action.
pub const TOUCH: &str = "touch_";

/// The keys, besides letters, that have other symbols on other keyboards.
const PUNCTUATION: [(&str, &str); 6] = [
    ("slash", "/"),
    ("backslash", "\\"),
    ("semicolon", ";"),
    ("apostrophe", "'"),
    ("left_bracket", "["),
    ("right_bracket", "]"),
];
const ARROWS: [(&str, &str); 4] = [("left", "←"), ("right", "→"), ("up", "↑"), ("down", "↓")];
const PAD_LETTERS: [(&str, &str); 8] = [
    ("pad_south", "A"),
    ("pad_east", "B"),
    ("pad_west", "X"),
    ("pad_north", "Y"),
    ("pad_left_bumper", "LB"),
    ("pad_right_bumper", "RB"),
    ("pad_left_trigger", "LT"),
    ("pad_right_trigger", "RT"),
];

#[derive(Default)]
pub struct ControlNames {
    last_pressed: String,
    /// What the player's keyboard has on the keys that are named for a US one.
    symbols: BTreeMap<String, String>,
}

impl ControlNames {
    pub fn note_press(&mut self, button: &str) {
        button.clone_into(&mut self.last_pressed);
    }

    /// Learns the layout from what a key types.
    pub fn note_symbol(&mut self, key: &str, symbol: char) {
        let is_letter = matches!(key.as_bytes(), [b'a'..=b'z']);
        // Keyboards for other alphabets show the US letters too.
        if !matches!(symbol, '!'..='~' | '¡'..='ÿ') || !is_letter && look_up(&PUNCTUATION, key).is_none() {
            return;
        }
        // Layouts mostly swap letters in pairs, so a press of the wrong key also tells of the right one.
        if is_letter && symbol.is_ascii_alphabetic() {
            self.symbols.entry(symbol.to_lowercase().collect()).or_insert(key.to_uppercase());
        }
        self.symbols.insert(key.to_owned(), symbol.to_ascii_uppercase().into());
    }

    /// `buttons` are those that the action is bound to.
    pub fn name(&self, action: &str, buttons: &[String]) -> String {
        let on_device = buttons.iter().find(|button| is_on_a_pad(button) == is_on_a_pad(&self.last_pressed));
        match on_device.or(buttons.first()).filter(|_| !self.last_pressed.starts_with(TOUCH)) {
            Some(button) => self.symbols.get(button).cloned().unwrap_or_else(|| button_label(button)),
            None => look_up(&ARROWS, action).unwrap_or(action).to_owned(),
        }
    }
}

pub fn is_on_a_pad(button: &str) -> bool {
    button.starts_with("pad_")
}

/// As on a US keyboard, or an Xbox pad.
pub fn button_label(button: &str) -> String {
    let name = button.trim_start_matches("pad_");
    let symbol = look_up(&PAD_LETTERS, button).or(look_up(&ARROWS, name)).or(look_up(&PUNCTUATION, name));
    symbol.map_or_else(|| name[..1].to_uppercase() + name[1..].replace('_', " ").as_str(), str::to_owned)
}

fn look_up(labels: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    labels.iter().find(|(other, _)| *other == name).map(|(_, label)| *label)
}
