//! Words over the game: the error banner, passing notices, and help.

use std::time::{Duration, Instant};

use crate::content::Settings;
use crate::files::Diagnostic;
use crate::physics::Rect;
use crate::script::api::GLYPH_WIDTH;
use crate::tools::{Event, Session};
use crate::window::canvas::{ACCENT, CARD_MARGIN, Canvas, FAINT, INK, LINE_HEIGHT, PAPER, card_size, interface, wrap};
use crate::world::Color;

const NOTICE_TIME: Duration = Duration::from_secs(4);
const HINT_TIME: Duration = Duration::from_secs(10);
const MOST_NOTICES: usize = 3;
const BANNER: Color = Color([0x5a, 0x14, 0x2a, 0xff]);
/// In the sky, clear of the player and its trail, and under where a HUD usually is.
const NOTICES_TOP: i32 = 22;

const WINDOW_KEYS: [(&str, &str); 10] = [
    ("F1", "this help"),
    ("F2", "hitboxes, tick time; click to inspect"),
    ("F3", "tuning panel"),
    ("F5", "restart the level"),
    ("F9", "save the run as a replay"),
    ("F11", "full screen"),
    ("P", "pause, and preview edits as you save"),
    (", .", "one tick back, forward; hold to scrub"),
    ("- =", "slower, faster"),
    ("Esc", "quit"),
];

pub struct Messages {
    notices: Vec<(String, Color, Instant)>,
    opened: Instant,
    shows_help: bool,
}

impl Messages {
    pub fn new() -> Messages {
        Messages { notices: Vec::new(), opened: Instant::now(), shows_help: false }
    }

    pub fn toggle_help(&mut self) {
        self.shows_help = !self.shows_help;
    }

    pub fn hear(&mut self, event: &Event) {
        let (text, color) = match event {
            Event::Report(text) => (text.clone(), INK),
            Event::Mistake(warning) if !warning.is_error() => (format!("warning: {}", warning.one_line()), ACCENT),
            _ => return,
        };
        // What was said of older files no longer holds.
        if text.starts_with("reloaded") {
            self.notices.clear();
        }
        self.notices.push((text, color, Instant::now()));
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    /// All but the banner keep clear of what is `covered` on the right.
    pub fn draw(&mut self, canvas: &mut Canvas, session: &Session, draw_error: Option<&Diagnostic>, covered: i32) {
        let screen = Rect { right: interface().right - covered, ..interface() };
        let room = screen.width() - 4 * CARD_MARGIN;
        self.notices.retain(|(_, _, since)| since.elapsed() < NOTICE_TIME);
        let lines: Vec<_> = self
            .notices
            .iter()
            .flat_map(|(text, color, _)| wrap(text, room).into_iter().map(|line| (line, *color)))
            .collect();
        if !lines.is_empty() {
            canvas.card(&lines, screen.right - CARD_MARGIN - card_size(&lines).0, NOTICES_TOP, PAPER);
        }
        if let Some(game) = &session.game {
            if self.shows_help {
                let lines = help(&game.content.settings);
                let (width, height) = card_size(&lines);
                canvas.card(&lines, (screen.width() - width) / 2, (screen.height() - height) / 2, PAPER);
            } else if self.opened.elapsed() < HINT_TIME
                && covered == 0
                && !session.is_paused()
                && session.speed() == 1.0
            {
                let lines: Vec<_> =
                    wrap(&hint(&game.content.settings), room).into_iter().map(|line| (line, INK)).collect();
                let (width, height) = card_size(&lines);
                canvas.card(&lines, (screen.width() - width) / 2, screen.bottom - height - CARD_MARGIN, PAPER);
            }
        }
        draw_banner(canvas, session, draw_error);
    }
}

fn key_label(key: &str) -> String {
    let arrow = [("left", "←"), ("right", "→"), ("up", "↑"), ("down", "↓")].into_iter().find(|(name, _)| *name == key);
    arrow.map_or_else(|| key[..1].to_uppercase() + key[1..].replace('_', " ").as_str(), |(_, arrow)| arrow.to_owned())
}

fn keys_of(buttons: &[String]) -> impl Iterator<Item = String> {
    buttons.iter().filter(|button| !button.starts_with("pad_")).map(|key| key_label(key))
}

fn hint(settings: &Settings) -> String {
    let (moves, others) = settings.controls.split_at(4);
    let moves: String = moves.iter().filter_map(|(_, buttons)| keys_of(buttons).next()).collect();
    let others = others.iter().filter_map(|(action, buttons)| Some(format!("{} {action}", keys_of(buttons).next()?)));
    let parts: Vec<_> =
        [format!("{moves} move")].into_iter().chain(others).chain(["P pause · F3 tune · F1 help".to_owned()]).collect();
    parts.join(" · ")
}

fn help(settings: &Settings) -> Vec<(String, Color)> {
    let actions = settings
        .controls
        .iter()
        .map(|(action, buttons)| (format!("{:<10} {action}", keys_of(buttons).collect::<Vec<_>>().join(", ")), INK));
    let window_keys = WINDOW_KEYS.iter().map(|(key, meaning)| (format!("{key:<10} {meaning}"), FAINT));
    let footer = "Save any script, level or picture to reload it.".to_owned();
    [(settings.title.clone(), ACCENT)].into_iter().chain(actions).chain(window_keys).chain([(footer, ACCENT)]).collect()
}

fn draw_banner(canvas: &mut Canvas, session: &Session, draw_error: Option<&Diagnostic>) {
    let preview_error = session.preview().and_then(|preview| preview.new.error.as_ref());
    let (error, status) = match (session.load_errors.first(), &session.run_error, preview_error, draw_error) {
        (Some(error), ..) if session.game.is_none() => (error, "Save a fix, and the game starts."),
        (Some(error), ..) => (error, "The last good version is still playing. Save a fix to load it."),
        (_, Some(error), ..) => (error, "The tick was undone. Save a fix to try it again; F5 restarts the level."),
        (_, _, Some(error), _) => (error, "This is where the preview ends."),
        (.., Some(error)) => (error, "The game plays on."),
        _ => return,
    };
    let screen = interface();
    let room = screen.width() - 2 * CARD_MARGIN;
    let mut lines: Vec<_> =
        wrap(&error.render_to_fit((room / GLYPH_WIDTH) as usize), room).into_iter().map(|line| (line, INK)).collect();
    lines.truncate((screen.height() * 2 / 3 / LINE_HEIGHT) as usize);
    let others = session.load_errors.iter().skip(1).filter(|error| error.is_error()).count();
    lines.extend((others > 0).then(|| (format!("The terminal shows {others} more."), FAINT)));
    lines.extend(wrap(status, room).into_iter().map(|line| (line, ACCENT)));
    canvas.rect(Rect { bottom: card_size(&lines).1, ..screen }, BANNER);
    canvas.card(&lines, 0, 0, Color([0; 4]));
}
