//! Gamepads through gilrs. All that are plugged in act as one.

use gilrs::{Axis, Button, Gilrs};

/// How far the stick must lean, from 0 to 1, to count as a direction.
const DEAD_ZONE: f32 = 0.4;

/// Each name in `controls`, its button, and any lean of the left stick that does the same.
type Binding = (&'static str, Button, Option<(Axis, f32)>);

const BINDINGS: [Binding; 14] = [
    ("pad_left", Button::DPadLeft, Some((Axis::LeftStickX, -1.0))),
    ("pad_right", Button::DPadRight, Some((Axis::LeftStickX, 1.0))),
    ("pad_up", Button::DPadUp, Some((Axis::LeftStickY, 1.0))),
    ("pad_down", Button::DPadDown, Some((Axis::LeftStickY, -1.0))),
    ("pad_south", Button::South, None),
    ("pad_east", Button::East, None),
    ("pad_west", Button::West, None),
    ("pad_north", Button::North, None),
    ("pad_start", Button::Start, None),
    ("pad_select", Button::Select, None),
    ("pad_left_bumper", Button::LeftTrigger, None),
    ("pad_right_bumper", Button::RightTrigger, None),
    ("pad_left_trigger", Button::LeftTrigger2, None),
    ("pad_right_trigger", Button::RightTrigger2, None),
];

pub struct Gamepads(Option<Gilrs>);

fn is_down(&(_, button, lean): &Binding, is_pressed: impl Fn(Button) -> bool, value: impl Fn(Axis) -> f32) -> bool {
    is_pressed(button) || lean.is_some_and(|(axis, direction)| value(axis) * direction > DEAD_ZONE)
}

impl Gamepads {
    pub fn open() -> Gamepads {
        Gamepads(Gilrs::new().ok())
    }

    /// Tells `set_button` of each change, and gives the names of pads that were plugged in.
    pub fn poll(&mut self, mut set_button: impl FnMut(&str, bool)) -> Vec<String> {
        let mut plugged_in = Vec::new();
        let Some(gilrs) = &mut self.0 else { return plugged_in };
        // Looking after each event catches a tap within one frame, and a pad unplugged mid-press.
        while let Some(event) = gilrs.next_event() {
            if event.event == gilrs::EventType::Connected {
                plugged_in.push(gilrs.gamepad(event.id).name().to_owned());
            }
            for binding in &BINDINGS {
                let down = gilrs
                    .gamepads()
                    .any(|(_, pad)| is_down(binding, |button| pad.is_pressed(button), |axis| pad.value(axis)));
                set_button(binding.0, down);
            }
        }
        plugged_in
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_down(pressed: &[Button], stick: (f32, f32)) -> Vec<&'static str> {
        let value = |axis| if axis == Axis::LeftStickX { stick.0 } else { stick.1 };
        BINDINGS
            .iter()
            .filter(|binding| is_down(binding, |button| pressed.contains(&button), value))
            .map(|binding| binding.0)
            .collect()
    }

    #[test]
    fn a_stick_in_its_dead_zone_does_nothing() {
        assert!(names_down(&[], (0.3, -0.39)).is_empty());
    }

    #[test]
    fn the_stick_and_the_d_pad_give_the_same_directions() {
        assert_eq!(names_down(&[], (-0.7, 0.7)), ["pad_left", "pad_up"]);
        assert_eq!(names_down(&[Button::DPadLeft, Button::DPadUp], (0.0, 0.0)), ["pad_left", "pad_up"]);
    }
}
