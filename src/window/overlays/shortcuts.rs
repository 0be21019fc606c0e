//! The tools' keys, and F1, which explains them. Each also has a key that is the same on every layout, or a button.

use macroquad::input::KeyCode;

use super::widgets::BACKDROP;
use crate::content::Settings;
use crate::physics::Rect;
use crate::script::control_names::{button_label, is_on_a_pad};
use crate::window::canvas::{ACCENT, Canvas, FAINT, INK, card_size};
use crate::window::keyboard::Stroke;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Help,
    Inspect,
    Tune,
    Search,
    Levels,
    Edit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shortcut {
    Toggle(Tool),
    Restart,
    Record,
    Pause,
    /// Ticks forward.
    Step(i64),
    /// Speeds up by that many notches.
    Speed(isize),
    Undo,
    Redo,
}

/// The bar's buttons.
pub const BUTTONS: [(&str, Shortcut); 8] = [
    ("F1 help", Shortcut::Toggle(Tool::Help)),
    ("F2 inspect", Shortcut::Toggle(Tool::Inspect)),
    ("F3 tune", Shortcut::Toggle(Tool::Tune)),
    ("F4 way", Shortcut::Toggle(Tool::Search)),
    ("F5 restart", Shortcut::Restart),
    ("F9 record", Shortcut::Record),
    ("levels", Shortcut::Toggle(Tool::Levels)),
    ("edit", Shortcut::Toggle(Tool::Edit)),
];

/// For the help.
const EXPLANATIONS: [(&str, &str); 13] = [
    ("F1", "this help"),
    ("F2", "hitboxes, tick time; click to inspect"),
    ("F3", "tuning panel; Ctrl+Z undo, Ctrl+Y redo"),
    ("F4", "search for a way through the level"),
    ("F5", "restart the level"),
    ("F9", "save the run as a replay"),
    ("F11", "full screen"),
    ("F12, E", "edit the level with the mouse"),
    ("F6, P", "pause, and preview edits as you save"),
    (", . F7 F8", "one tick back, forward; hold to scrub"),
    ("- =", "slower, faster"),
    ("mouse", "paused: drag the player or the view; zoom"),
    ("Esc", "close a tool, or quit"),
];

impl Shortcut {
    pub fn of(stroke: Stroke) -> Option<Shortcut> {
        let is_command = stroke.modifiers.ctrl || stroke.modifiers.logo;
        Some(match (stroke.symbol, stroke.key) {
            _ if is_command && stroke.is_letter('z', KeyCode::Z) && !stroke.modifiers.shift => Shortcut::Undo,
            _ if is_command && (stroke.is_letter('z', KeyCode::Z) || stroke.is_letter('y', KeyCode::Y)) => {
                Shortcut::Redo
            }
            // What a key types outranks where it is.
            (Some(','), _) => Shortcut::Step(-1),
            (Some('.'), _) => Shortcut::Step(1),
            (Some('-'), _) => Shortcut::Speed(-1),
            (Some('=' | '+'), _) => Shortcut::Speed(1),
            (_, KeyCode::F1) => Shortcut::Toggle(Tool::Help),
            (_, KeyCode::F2) => Shortcut::Toggle(Tool::Inspect),
            (_, KeyCode::F3) => Shortcut::Toggle(Tool::Tune),
            (_, KeyCode::F4) => Shortcut::Toggle(Tool::Search),
            (_, KeyCode::F5) => Shortcut::Restart,
            (_, KeyCode::F9) => Shortcut::Record,
            (_, KeyCode::F12 | KeyCode::E) => Shortcut::Toggle(Tool::Edit),
            (_, KeyCode::F6 | KeyCode::P) => Shortcut::Pause,
            (_, KeyCode::F7 | KeyCode::Comma) => Shortcut::Step(-1),
            (_, KeyCode::F8 | KeyCode::Period) => Shortcut::Step(1),
            (_, KeyCode::Minus | KeyCode::KpSubtract) => Shortcut::Speed(-1),
            (_, KeyCode::Equal | KeyCode::KpAdd) => Shortcut::Speed(1),
            _ => return None,
        })
    }
}

pub fn draw_help(canvas: &mut Canvas, settings: &Settings, area: Rect) {
    let mut lines = vec![(settings.title.clone(), ACCENT)];
    for (action, buttons) in &settings.controls {
        lines.push((format!("{:<10} {action}", keys_of(buttons).collect::<Vec<_>>().join(", ")), INK));
    }
    lines.extend(EXPLANATIONS.iter().map(|(key, meaning)| (format!("{key:<10} {meaning}"), FAINT)));
    lines.push(("Save any script, level or picture to reload it.".to_owned(), ACCENT));
    let (width, height) = card_size(&lines);
    canvas.card(&lines, (area.width() - width).max(0) / 2, (area.height() - height).max(0) / 2, BACKDROP);
}

/// The line of keys that the window opens with.
pub fn hint(settings: &Settings) -> String {
    let (moves, others) = settings.controls.split_at(4);
    let moves: String = moves.iter().filter_map(|(_, buttons)| keys_of(buttons).next()).collect();
    let mut hint = format!("{moves} move");
    for (action, buttons) in others {
        hint.extend(keys_of(buttons).next().map(|key| format!(" · {key} {action}")));
    }
    hint
}

fn keys_of(buttons: &[String]) -> impl Iterator<Item = String> {
    buttons.iter().filter(|button| !is_on_a_pad(button)).map(|key| button_label(key))
}
