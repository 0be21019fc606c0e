//! Key events, in the order that they happened.

use macroquad::input::KeyCode;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};

use crate::tools::Session;

pub struct Keyboard {
    subscriber: usize,
}

struct Listener<'a> {
    session: &'a mut Session,
    pressed: Vec<KeyCode>,
}

impl Keyboard {
    pub fn new() -> Keyboard {
        Keyboard { subscriber: register_input_subscriber() }
    }

    /// Gives the game its keys, and gives back those newly pressed.
    pub fn poll(&self, session: &mut Session) -> Vec<KeyCode> {
        let mut listener = Listener { session, pressed: Vec::new() };
        repeat_all_miniquad_input(&mut listener, self.subscriber);
        listener.pressed
    }
}

/// As `controls` has it: `LeftShift` is `left_shift`, and `Key1` is `1`.
fn key_name(key: KeyCode) -> String {
    let mut name = String::new();
    for letter in format!("{key:?}").trim_start_matches("Key").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

impl EventHandler for Listener<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, is_repeat: bool) {
        self.session.set_button(&key_name(key), true);
        self.pressed.extend((!is_repeat).then_some(key));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.session.set_button(&key_name(key), false);
    }

    /// Also sent when the window loses focus.
    fn window_minimized_event(&mut self) {
        self.session.buttons.release_all();
    }
}
