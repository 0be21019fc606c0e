//! The game and all the tools round it: which are open, and what their keys and buttons do.

use std::time::{Duration, Instant};

use macroquad::input::KeyCode;

use super::bar::{NOTICE_TIME, Notices, Scrubber, show_levels};
use super::findings::{color_of_level, draw_status, label_windows, mark_the_end};
use super::inspector::show_inspector;
use super::panel::Panel;
use super::shortcuts::{BUTTONS, Shortcut, draw_help, hint};
use super::stage::{Stage, draw_banner, draw_locations, mark_pointed_tile};
use super::widgets::{BUTTON_ROW, MARGIN, Mouse, SIDE_WIDTH, Scroll, Ui};
use crate::assets::PLAYER;
use crate::assets::font::LINE_HEIGHT;
use crate::physics::Rect;
use crate::tools::search::Wanted;
use crate::tools::{LiveSearch, Profile, Session};
use crate::window::canvas::{
    ACCENT, ALARM, Canvas, INK, USUAL_INTERFACE_SCALE, interface, interface_scale, window_size,
};
use crate::window::keyboard::KeyEvent;
use crate::window::scene::scale_to_fit;
use crate::world::Name;

const PAUSED_HINT: &str = "Scrub back, then edit or tune: the bright trail is what your keys would do now.\n\
    Drag the player to move it, or elsewhere to pan. Wheel zooms, a click picks.";

#[derive(Default)]
pub struct Workbench {
    stage: Stage,
    panel: Panel,
    inspector_scroll: Scroll,
    scrubber: Scrubber,
    pub notices: Notices,
    search: LiveSearch,
    shows_search: bool,
    shows_help: bool,
    shows_levels: bool,
    levels_scroll: Scroll,
    /// When the user was last told that quitting would lose values.
    warned_of_loss: Option<Instant>,
}

impl Workbench {
    pub fn update(&mut self, session: &mut Session, frame: Duration) {
        self.panel.tuner.update(session);
        let wanted = match (self.shows_search, self.panel.is_open) {
            (true, _) => Wanted::APlaytest,
            (false, true) => Wanted::AWay,
            (false, false) => Wanted::Nothing,
        };
        self.search.update(session, wanted);
        self.scrubber.scrub_while_held(session, frame);
    }

    /// True if the game and the window should not hear of it.
    pub fn takes_key(&mut self, session: &mut Session, event: &KeyEvent) -> bool {
        if self.panel.input.takes_key(event) {
            return true;
        }
        match *event {
            KeyEvent::Down(stroke) if stroke.key == KeyCode::Escape => {
                return std::mem::take(&mut self.shows_help) || std::mem::take(&mut self.shows_levels);
            }
            KeyEvent::Down(stroke) if stroke.key == KeyCode::P && session.settings().binds("p") => {}
            KeyEvent::Down(stroke) => match Shortcut::of(stroke) {
                // With the panel closed, these may be the game's keys.
                Some(Shortcut::Undo | Shortcut::Redo) if !self.panel.is_open => {}
                Some(shortcut) => {
                    if !stroke.is_repeat {
                        self.run_shortcut(session, shortcut, Some(stroke.key));
                    }
                    return true;
                }
                None => {}
            },
            KeyEvent::Up(key) => self.scrubber.release(Some(key)),
            KeyEvent::LostFocus => self.scrubber.stop(),
            KeyEvent::Typed(_) | KeyEvent::GainedFocus => {}
        }
        false
    }

    /// For an Esc that the game does not want. False if no tool was open.
    pub fn close_a_tool(&mut self, session: &mut Session) -> bool {
        let open =
            [Shortcut::Tune, Shortcut::Inspect, Shortcut::Search].into_iter().find(|&it| self.is_open(session, it));
        open.inspect(|&tool| self.run_shortcut(session, tool, None)).is_some()
    }

    /// Whether to quit now. If that would lose values, the user must ask again while the notice of it shows.
    pub fn confirm_quit(&mut self, session: &mut Session) -> bool {
        let unsaved = session.unsaved_values();
        if unsaved.is_empty() || self.warned_of_loss.is_some_and(|since| since.elapsed() < NOTICE_TIME) {
            return true;
        }
        self.warned_of_loss = Some(Instant::now());
        session.report(format!("quit again to lose what is not saved: {}", unsaved.join(", ")));
        false
    }

    fn run_shortcut(&mut self, session: &mut Session, shortcut: Shortcut, key: Option<KeyCode>) {
        match shortcut {
            Shortcut::Help => self.shows_help = !self.shows_help,
            Shortcut::Inspect => session.profile = session.profile.is_none().then(Profile::default),
            Shortcut::Tune => self.panel.is_open = !self.panel.is_open,
            Shortcut::Search => self.shows_search = !self.shows_search,
            Shortcut::Levels => {
                self.shows_levels = !self.shows_levels;
                // The list would cover the top of a long one.
                self.notices = Notices::default();
            }
            Shortcut::Restart => session.restart_level(),
            Shortcut::Record => match session.recording().map(|recording| recording.save_as_new()) {
                Some(Ok(report)) => session.report(report),
                Some(Err(cause)) => session.report(format!("cannot save the recording: {cause}")),
                None => session.report("there is nothing to record until the game starts"),
            },
            Shortcut::Pause => session.set_paused(!session.is_paused()),
            Shortcut::Step(direction) => self.scrubber.start(session, direction, key),
            Shortcut::Speed(steps) => session.change_speed(steps),
            Shortcut::Undo => self.panel.tuner.undo(session),
            Shortcut::Redo => self.panel.tuner.redo(session),
        }
    }

    fn is_open(&self, session: &Session, tool: Shortcut) -> bool {
        match tool {
            Shortcut::Help => self.shows_help,
            Shortcut::Inspect => session.profile.is_some(),
            Shortcut::Tune => self.panel.is_open,
            Shortcut::Search => self.shows_search,
            Shortcut::Levels => self.shows_levels,
            _ => false,
        }
    }

    /// Draws a frame, and answers the mouse.
    pub fn show(&mut self, canvas: &mut Canvas, session: &mut Session) {
        let settings = session.settings();
        let mut docked = vec![Shortcut::Tune, Shortcut::Inspect];
        docked.retain(|&tool| self.is_open(session, tool));
        let layout = Layout::new(settings.view_size, docked.len());

        let viewport = self.stage.draw(canvas, session, self.shows_search.then_some(&self.search), layout.stage);
        let ui = &mut Ui { canvas, mouse: Mouse::read() };
        self.panel.finish_edits(ui, session);
        let unit = interface_scale();
        let over_the_game = Rect::sized(0, 0, layout.stage.width() / unit, layout.stage.height() / unit);
        let mut pointed = None;
        let viewport_in_use =
            viewport.as_ref().filter(|_| !self.shows_levels && (session.is_paused() || !docked.is_empty()));
        if let Some(viewport) = viewport_in_use {
            if session.is_paused() {
                pointed = mark_pointed_tile(ui, session, viewport, layout.stage);
            }
            Stage::mark_selection(ui.canvas, session, viewport);
        }

        ui.canvas.aim(None, (0, 0), unit);
        if let Some(viewport) = &viewport {
            label_windows(ui.canvas, &self.search, viewport, self.shows_search);
            if self.shows_search || self.panel.is_open && self.search.has_bad_news() {
                draw_status(ui.canvas, &self.search, over_the_game);
                if let Some(end) = mark_the_end(ui, &self.search, viewport) {
                    self.stage.look_at(session, end, layout.stage);
                }
            }
        }
        if viewport_in_use.is_some_and(|viewport| self.stage.use_mouse(ui, session, viewport, layout.stage)) {
            let picked = session.shown().zip(session.selected()).map(|(shown, slot)| shown.world.entity(slot).kind);
            self.panel.turn_to(picked.unwrap_or(Name::new(PLAYER)));
        }
        draw_banner(ui.canvas, session, self.stage.scene.error.as_ref(), over_the_game);
        for (&tool, &area) in docked.iter().zip(&layout.docks) {
            match tool {
                Shortcut::Tune => self.panel.show(ui, session, area),
                _ => show_inspector(ui, session, area, &mut self.inspector_scroll),
            }
        }

        ui.backdrop(layout.notices.union(layout.buttons));
        let hint = if session.is_paused() { PAUSED_HINT.to_owned() } else { hint(&settings) };
        let notices = self.notices.draw(ui, layout.notices, &hint);
        if self.shows_levels {
            self.choose_level(ui, session, over_the_game);
        } else if session.is_paused() {
            let uncovered = Rect { bottom: over_the_game.bottom.min(notices.top - 1), ..over_the_game };
            draw_locations(ui.canvas, session, pointed, !docked.is_empty(), uncovered);
        }
        self.scrubber.show(ui, session, layout.timeline);
        let mut left = MARGIN;
        for (label, shortcut) in BUTTONS {
            let color = match shortcut {
                Shortcut::Search if self.search.has_bad_news() => ALARM,
                _ if self.is_open(session, shortcut) => ACCENT,
                _ => INK,
            };
            if ui.button(label, &mut left, layout.buttons.top, color) {
                self.run_shortcut(session, shortcut, None);
            }
        }
        self.stage.show_buttons(ui, layout.buttons);
        if self.shows_help {
            draw_help(ui.canvas, &settings, over_the_game);
        }
    }

    /// A click on a level goes there, and one beside it only closes it.
    fn choose_level(&mut self, ui: &mut Ui, session: &mut Session, room: Rect) {
        let chosen = show_levels(ui, session, room, &mut self.levels_scroll, |name| color_of_level(&self.search, name));
        self.shows_levels = chosen.is_none() && !ui.clicked(room);
        if let Some(name) = chosen {
            session.go_to_level(&name);
            self.stage.fit();
        }
    }
}

/// In interface units.
const NOTICES_HEIGHT: i32 = 2 * LINE_HEIGHT + 1;
const BAR_HEIGHT: i32 = NOTICES_HEIGHT + 2 * BUTTON_ROW;
const SHORTEST_TRAY: i32 = 6 * LINE_HEIGHT;
const NARROWEST_BAR: i32 = 480;

/// Shares out the window, so that no tool covers the game or another tool. In interface units, but for the stage.
pub struct Layout {
    /// Where the game goes, in the window's own pixels.
    pub stage: Rect,
    /// The first open tool is beside the game, and the second under it.
    pub docks: Vec<Rect>,
    pub notices: Rect,
    pub timeline: Rect,
    pub buttons: Rect,
}

impl Layout {
    pub fn new(view_size: (i32, i32), open_tools: usize) -> Layout {
        let unit = interface_scale();
        // A window's size need not be a whole number of units, so the last row and column reach its edge.
        let whole = interface();
        let screen = Rect { right: (window_size().0 - 1) / unit, ..whole };
        let buttons = Rect { top: whole.bottom + 1 - BUTTON_ROW, bottom: (window_size().1 - 1) / unit, ..screen };
        let timeline = Rect::sized(0, buttons.top - BUTTON_ROW, screen.width(), BUTTON_ROW);
        let notices = Rect::sized(0, timeline.top - NOTICES_HEIGHT, screen.width(), NOTICES_HEIGHT);

        let mut free = Rect { bottom: notices.top - 1, ..whole };
        let mut docks = Vec::new();
        if open_tools > 0 {
            docks.push(Rect::new(free.right + 1 - SIDE_WIDTH, 0, screen.right, free.bottom));
            free.right -= SIDE_WIDTH;
        }
        if open_tools > 1 {
            let room = (free.width() * unit, (free.height() - SHORTEST_TRAY) * unit);
            let game_height = f64::from(view_size.1) * scale_to_fit(view_size, room);
            let top = (game_height / f64::from(unit)).ceil() as i32;
            docks.push(Rect::new(0, top, free.width() - 1, free.bottom));
            free.bottom = top - 1;
        }
        let stage = Rect::sized(0, 0, (free.width() * unit).max(1), (free.height() * unit).max(1));
        Layout { stage, docks, notices, timeline, buttons }
    }
}

/// The size of a window that has the bar under a game's picture of that size.
pub fn window_for((width, height): (i32, i32)) -> (i32, i32) {
    let unit = (width / NARROWEST_BAR).clamp(1, USUAL_INTERFACE_SCALE);
    // The stage is a whole number of units.
    let (width, height) = (width + width % unit, height + height % unit);
    (width.max(NARROWEST_BAR + SIDE_WIDTH), height + BAR_HEIGHT * unit)
}
