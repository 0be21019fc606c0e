//! F1, and the line of keys that the window opens with.

use super::shortcuts::EXPLANATIONS;
use super::widgets::BACKDROP;
use crate::content::Settings;
use crate::physics::Rect;
use crate::window::canvas::{ACCENT, Canvas, FAINT, INK, card_size};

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

pub fn hint(settings: &Settings) -> String {
    let (moves, others) = settings.controls.split_at(4);
    let moves: String = moves.iter().filter_map(|(_, buttons)| keys_of(buttons).next()).collect();
    let mut hint = format!("{moves} move");
    for (action, buttons) in others {
        hint.extend(keys_of(buttons).next().map(|key| format!(" · {key} {action}")));
    }
    hint
}

fn key_label(key: &str) -> String {
    let arrow = [("left", "←"), ("right", "→"), ("up", "↑"), ("down", "↓")].into_iter().find(|(name, _)| *name == key);
    arrow.map_or_else(|| key[..1].to_uppercase() + key[1..].replace('_', " ").as_str(), |(_, arrow)| arrow.to_owned())
}

fn keys_of(buttons: &[String]) -> impl Iterator<Item = String> {
    buttons.iter().filter(|button| !button.starts_with("pad_")).map(|key| key_label(key))
}
