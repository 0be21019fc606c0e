//! Takes the place of `gamepad.rs` in a build without gilrs, which on Linux needs system headers.

pub struct Gamepads;

impl Gamepads {
    pub fn open() -> Gamepads {
        Gamepads
    }

    pub fn poll(&mut self, _set_button: impl FnMut(&str, bool)) -> Vec<String> {
        Vec::new()
    }
}
