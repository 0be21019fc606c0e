//! Key events, in the order that they happened, whatever the keyboard's layout.
//!
//! On Windows and macOS a key is known by its position. On X11 it is known by its first symbol, and
//! has no code at all unless an English keyboard has that symbol too.

use macroquad::input::KeyCode::{self, *};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};

use crate::script::Host;

/// The keys of a keyboard's three rows of letters, and what they have in Russian, in Ukrainian and
/// Belarusian where those differ, in Greek and in Hebrew.
#[rustfmt::skip]
const LETTER_KEYS: [KeyCode; 32] = [
    Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket,
    A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe,
    Z, X, C, V, B, N, M, Comma, Period,
];
const ALPHABETS: [&str; 4] = [
    "йцукенгшщзхъфывапролджэячсмитьбю",
    "        ў  ї і        є",
    " ςερτυθιοπ  ασδφγηξκλ  ζχψωβνμ",
    "  קראטוןםפ  שדגכעיחלךף זסבהנמצתץ",
];

pub enum KeyEvent {
    Down(Stroke),
    Up(KeyCode),
    /// A character for a text field. It also comes as a `Down`.
    Typed(char),
    /// No releases will be heard of.
    LostFocus,
    GainedFocus,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub key: KeyCode,
    /// What it types, where that tells more than `key`: a French `.` is Shift and `;`.
    pub symbol: Option<char>,
    pub modifiers: KeyMods,
    pub is_repeat: bool,
}

impl Stroke {
    /// Whether it types that letter or, if it types no Latin one, is `key`.
    pub fn is_letter(self, letter: char, key: KeyCode) -> bool {
        let typed = self.symbol.filter(char::is_ascii_alphabetic);
        typed.map_or(self.key == key, |typed| typed.eq_ignore_ascii_case(&letter))
    }

    /// Shows `control_name` what is printed on the key.
    pub fn teach(self, host: &Host) {
        if let Some(symbol) = self.symbol.filter(|_| self.modifiers == KeyMods::default()) {
            host.control_names.borrow_mut().note_symbol(&key_name(self.key), symbol);
        }
    }
}

pub struct Keyboard {
    pub has_focus: bool,
    subscriber: usize,
    events: Vec<KeyEvent>,
    /// X11 sends it just before its key, and other systems just after.
    symbol: Option<char>,
    /// The keys with no code that are down, oldest first. A release does not say which it is, so it
    /// counts for the newest, as when one taps jump while running.
    codeless: Vec<KeyCode>,
}

impl Keyboard {
    pub fn new() -> Keyboard {
        let subscriber = register_input_subscriber();
        Keyboard { has_focus: true, subscriber, events: Vec::new(), symbol: None, codeless: Vec::new() }
    }

    pub fn poll(&mut self) -> Vec<KeyEvent> {
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        std::mem::take(&mut self.events)
    }

    fn press_codeless(&mut self, key: KeyCode, is_repeat: bool) {
        if self.codeless.contains(&key) && (is_repeat || key != Unknown) {
            return;
        }
        // A repeat of a key that was taken to be up shows that another was the one released.
        if is_repeat && let Some(released) = self.codeless.pop() {
            self.events.push(KeyEvent::Up(released));
        }
        self.codeless.push(key);
    }
}

fn key_with_letter(letter: char) -> Option<KeyCode> {
    let letter = letter.to_lowercase().next().filter(|letter| letter.is_alphabetic())?;
    let position = ALPHABETS.iter().find_map(|alphabet| alphabet.chars().position(|other| other == letter))?;
    Some(LETTER_KEYS[position])
}

/// As `controls` has it: `LeftShift` is `left_shift`, and `Key1` is `1`.
pub fn key_name(key: KeyCode) -> String {
    let mut name = String::new();
    for letter in format!("{key:?}").trim_start_matches("Key").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

impl EventHandler for Keyboard {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        if cfg!(target_os = "linux") {
            self.symbol = Some(character);
        } else if let Some(KeyEvent::Down(stroke)) = self.events.last_mut() {
            // With Ctrl, Windows gives a letter as its number in the alphabet.
            let is_numbered = stroke.modifiers.ctrl && matches!(character, '\u{1}'..='\u{1a}');
            stroke.symbol = Some(if is_numbered { char::from(character as u8 - 1 + b'a') } else { character });
        }
        self.events.push(KeyEvent::Typed(character));
    }

    fn key_down_event(&mut self, mut key: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        // A key can only have come to a window with the focus, whatever else the system has said.
        self.has_focus = true;
        let symbol = self.symbol.take();
        if key == Unknown {
            key = symbol.and_then(key_with_letter).unwrap_or(Unknown);
            self.press_codeless(key, is_repeat);
        }
        self.events.push(KeyEvent::Down(Stroke { key, symbol, modifiers, is_repeat }));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        let released = if key == Unknown { self.codeless.pop() } else { Some(key) };
        self.events.extend(released.map(KeyEvent::Up));
    }

    /// Despite their names, this and the next are about the focus.
    fn window_minimized_event(&mut self) {
        // macOS also sends it when the window is moved, with no word afterwards.
        self.has_focus = cfg!(target_os = "macos");
        self.codeless.clear();
        self.events.push(KeyEvent::LostFocus);
    }

    fn window_restored_event(&mut self) {
        self.has_focus = true;
        self.events.push(KeyEvent::GainedFocus);
    }
}
