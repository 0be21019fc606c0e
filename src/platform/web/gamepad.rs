//! Gamepads through the browser. All that are plugged in act as one.

use super::browser;

/// By their numbers in the browser's standard layout.
const BUTTONS: [(u32, &str); 14] = [
    (0, "pad_south"),
    (1, "pad_east"),
    (2, "pad_west"),
    (3, "pad_north"),
    (4, "pad_left_bumper"),
    (5, "pad_right_bumper"),
    (6, "pad_left_trigger"),
    (7, "pad_right_trigger"),
    (8, "pad_select"),
    (9, "pad_start"),
    (12, "pad_up"),
    (13, "pad_down"),
    (14, "pad_left"),
    (15, "pad_right"),
];

pub struct Gamepads {
    down: u32,
}

impl Gamepads {
    pub fn open() -> Gamepads {
        Gamepads { down: 0 }
    }

    /// Tells `set_button` of each change.
    pub fn poll(&mut self, mut set_button: impl FnMut(&str, bool)) {
        let before = std::mem::replace(&mut self.down, browser::pad_buttons());
        for (number, name) in BUTTONS {
            if (before ^ self.down) & (1 << number) != 0 {
                set_button(name, self.down & (1 << number) != 0);
            }
        }
    }
}
