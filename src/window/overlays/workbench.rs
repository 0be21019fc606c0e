//! The game and all the tools round it: which are open, and what their keys and buttons ask for.

use std::time::{Duration, Instant};

use macroquad::input::KeyCode;

use super::bar::{NOTICE_TIME, Notices, Scrubber, show_levels};
use super::captions::{draw_banner, draw_locations, mark_pointed_tile};
use super::editor::Editor;
use super::findings::{color_of_level, draw_findings, label_windows, mark_the_end, status_of};
use super::framing::Framing;
use super::inspector::{draw_hitboxes, show_inspector};
use super::layout::Layout;
use super::panel::Panel;
use super::pointer::Pointer;
use super::shortcuts::{BUTTONS, Shortcut, Tool, draw_help, hint};
use super::stage::Stage;
use super::trails::draw_preview;
use super::widgets::{MARGIN, Mouse, Scroll, Ui};
use crate::assets::PLAYER;
use crate::physics::Rect;
use crate::tools::{Desk, LiveSearch, Request, Session, Wanted};
use crate::window::canvas::{ACCENT, ALARM, Canvas, INK, interface_scale};
use crate::window::keyboard::{KeyEvent, key_name};
use crate::window::scene::Viewport;
use crate::world::Name;

const PAUSED_HINT: &str = "Scrub back, then edit or tune: the bright trail is what your keys would do now.\n\
    Drag the player to move it, or elsewhere to pan. Wheel zooms, a click picks.";

const EDITING_HINT: &str = "Left paints and right erases; with Shift, a rectangle. Ctrl+Z undoes.\n\
    Drag an outline or a handle. Middle or Space pans, and the wheel zooms.";

#[derive(Default)]
pub struct Workbench {
    /// What has been asked for, until it is taken.
    pub requests: Vec<Request>,
    pub notices: Notices,
    open_tools: Vec<Tool>,
    stage: Stage,
    /// The part of the level that was last drawn.
    view: Option<Rect>,
    pointer: Pointer,
    panel: Panel,
    editor: Editor,
    inspector_scroll: Scroll,
    scrubber: Scrubber,
    levels_scroll: Scroll,
    /// When the user was last told that quitting would lose changes.
    warned_of_loss: Option<Instant>,
}

impl Workbench {
    /// How much the open tools need of the search.
    pub fn wanted(&self) -> Wanted {
        match (self.is_open(Tool::Search), self.changes_files()) {
            (true, _) => Wanted::APlaytest(self.view.unwrap_or(Rect::pixel(0, 0))),
            (false, true) => Wanted::AWay,
            (false, false) => Wanted::Nothing,
        }
    }

    fn changes_files(&self) -> bool {
        self.is_open(Tool::Tune) || self.is_open(Tool::Edit)
    }

    pub fn repeat_held_keys(&mut self, frame: Duration) {
        self.requests.extend(self.scrubber.scrub_while_held(frame));
    }

    /// True if the game and the window should not hear of it.
    pub fn takes_key(&mut self, session: &Session, event: &KeyEvent) -> bool {
        if self.panel.input.takes_key(event) {
            return true;
        }
        match *event {
            KeyEvent::Down(stroke) if stroke.key == KeyCode::Escape => {
                return self.close_one_of(&[Tool::Help, Tool::Levels]);
            }
            KeyEvent::Down(stroke)
                if matches!(stroke.key, KeyCode::P | KeyCode::E) && session.settings().binds(&key_name(stroke.key)) => {
            }
            KeyEvent::Down(stroke) => match Shortcut::of(stroke) {
                // With the tools closed, these may be the game's keys.
                Some(Shortcut::Undo | Shortcut::Redo) if !self.changes_files() => {}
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
    pub fn close_a_tool(&mut self) -> bool {
        self.close_one_of(&[Tool::Edit, Tool::Tune, Tool::Inspect, Tool::Search])
    }

    fn close_one_of(&mut self, tools: &[Tool]) -> bool {
        tools.iter().find(|&&tool| self.is_open(tool)).inspect(|&&tool| self.toggle(tool)).is_some()
    }

    /// Whether to quit now. If that would lose changes, the user must ask again while the notice of it shows.
    pub fn confirm_quit(&mut self, desk: &Desk) -> bool {
        let unsaved = desk.history.unsaved();
        if unsaved.is_empty() || self.warned_of_loss.is_some_and(|since| since.elapsed() < NOTICE_TIME) {
            return true;
        }
        self.warned_of_loss = Some(Instant::now());
        self.requests.push(Request::Report(format!("quit again to lose what is not saved in {}", unsaved.join(", "))));
        false
    }

    fn run_shortcut(&mut self, session: &Session, shortcut: Shortcut, key: Option<KeyCode>) {
        match shortcut {
            Shortcut::Toggle(tool) => self.toggle(tool),
            Shortcut::Restart => self.requests.push(Request::Restart),
            Shortcut::Record => self.requests.push(Request::Record),
            Shortcut::Pause => self.requests.push(Request::Pause(!session.is_paused())),
            Shortcut::Step(direction) => self.requests.push(self.scrubber.start(direction, key)),
            Shortcut::Speed(steps) => self.requests.push(Request::Speed(steps)),
            Shortcut::Undo => self.requests.extend(self.editor.let_go().into_iter().chain([Request::Undo])),
            Shortcut::Redo => self.requests.extend(self.editor.let_go().into_iter().chain([Request::Redo])),
        }
    }

    fn toggle(&mut self, tool: Tool) {
        let opens = !self.is_open(tool);
        self.open_tools.retain(|&other| other != tool);
        self.open_tools.extend(opens.then_some(tool));
        match tool {
            Tool::Inspect => self.requests.push(Request::Profile(opens)),
            Tool::Edit if opens => self.requests.push(Request::Pause(true)),
            Tool::Edit => self.requests.extend(self.editor.let_go()),
            // The list would cover the top of a long one.
            Tool::Levels if opens => self.notices = Notices::default(),
            _ => {}
        }
    }

    fn is_open(&self, tool: Tool) -> bool {
        self.open_tools.contains(&tool)
    }

    /// Draws a frame, and notes what the mouse asks for. Only the game's own draw hooks need the desk mutable.
    pub fn show(&mut self, canvas: &mut Canvas, desk: &mut Desk) {
        let mut docked = vec![Tool::Tune, Tool::Inspect];
        docked.retain(|&tool| self.is_open(tool));
        if self.is_open(Tool::Edit) {
            // Its palette goes under the game, and the sliders of what is selected beside it.
            docked = vec![docked.pop().unwrap_or(Tool::Tune), Tool::Edit];
        }
        let layout = Layout::new(desk.session.settings().view_size, docked.len());
        let viewport = self.stage.draw(canvas, &mut desk.session, layout.stage);
        self.view = viewport.as_ref().map(|viewport| viewport.view);

        let (desk, ui) = (&*desk, &mut Ui { canvas, mouse: Mouse::read(), requests: Vec::new() });
        self.panel.finish_edits(ui, desk);
        let pointed = viewport.and_then(|viewport| self.show_over_the_game(ui, desk, &viewport, &layout));
        ui.canvas.aim(None, (0, 0), interface_scale());
        draw_banner(ui.canvas, &desk.session, self.stage.scene.error.as_ref(), layout.over_the_game);
        for (&tool, &area) in docked.iter().zip(&layout.docks) {
            match tool {
                Tool::Tune => self.panel.show(ui, desk, area),
                Tool::Edit => {
                    desk.session.shown().into_iter().for_each(|shown| self.editor.palette.show(ui, shown, area))
                }
                _ => show_inspector(ui, &desk.session, area, &mut self.inspector_scroll),
            }
        }
        self.show_bar(ui, desk, &layout, pointed);
        if self.is_open(Tool::Help) {
            draw_help(ui.canvas, &desk.session.settings(), layout.over_the_game);
        }
        self.requests.append(&mut ui.requests);
    }

    /// Gives where in its file the tile under the mouse is.
    fn show_over_the_game(&mut self, ui: &mut Ui, desk: &Desk, viewport: &Viewport, layout: &Layout) -> Option<String> {
        let (Desk { session, search, .. }, shown) = (desk, desk.session.shown()?);
        if self.is_open(Tool::Search) {
            draw_findings(ui.canvas, search, viewport);
        }
        if self.is_open(Tool::Inspect) {
            draw_hitboxes(ui.canvas, &shown.world, viewport);
        }
        session.preview().inspect(|preview| draw_preview(ui.canvas, preview, viewport));
        let takes_mouse = !self.is_open(Tool::Levels) && (session.is_paused() || !layout.docks.is_empty());
        let pointed =
            (takes_mouse && session.is_paused()).then(|| mark_pointed_tile(ui, session, viewport, layout.stage));
        if let Some(slot) = session.selected().filter(|_| takes_mouse) {
            ui.canvas.outline(viewport.to_window(shown.world.space.body(slot).rect()).grown(1), ACCENT);
        }

        if self.is_open(Tool::Edit) && takes_mouse {
            self.editor.show(ui, session, viewport, layout.stage);
            let is_edit = |request: &Request| matches!(request, Request::Edit(_) | Request::Select(_));
            self.stage.framing.iter_mut().filter(|_| ui.requests.iter().any(is_edit)).for_each(Framing::hold_still);
        }

        ui.canvas.aim(None, (0, 0), interface_scale());
        label_windows(ui.canvas, search, viewport, self.is_open(Tool::Search));
        if self.shows_status(search)
            && let Some(end) = mark_the_end(ui, search, viewport)
        {
            ui.ask(Request::Pause(true));
            self.stage.framing_for(shown, layout.stage).look_at(end);
        }
        if takes_mouse {
            self.pointer.follow(ui, &shown.world, viewport, layout.stage, self.stage.framing.as_mut());
        }
        if let Some(Request::Select(picked)) = ui.requests.iter().find(|request| matches!(request, Request::Select(_)))
        {
            self.panel.turn_to(picked.map_or(Name::new(PLAYER), |slot| shown.world.entity(slot).kind));
        }
        pointed?
    }

    fn shows_status(&self, search: &LiveSearch) -> bool {
        self.is_open(Tool::Search) || self.changes_files() && search.has_bad_news()
    }

    fn show_bar(&mut self, ui: &mut Ui, desk: &Desk, layout: &Layout, pointed: Option<String>) {
        let (session, room) = (&desk.session, layout.over_the_game);
        ui.backdrop(layout.notices.union(layout.buttons));
        let hint = match (session.is_paused(), self.is_open(Tool::Edit)) {
            (true, true) => EDITING_HINT.to_owned(),
            (true, false) => PAUSED_HINT.to_owned(),
            (false, _) => hint(&session.settings()),
        };
        let status = self.shows_status(&desk.search).then(|| status_of(&desk.search));
        let notices = self.notices.draw(ui, layout.notices, status, &hint);
        if self.is_open(Tool::Levels) {
            self.choose_level(ui, desk, room);
        } else if session.is_paused() && !self.is_open(Tool::Edit) {
            let uncovered = Rect { bottom: room.bottom.min(notices.top - 1), ..room };
            draw_locations(ui.canvas, session, pointed, !layout.docks.is_empty(), uncovered);
        }
        self.scrubber.show(ui, session, layout.timeline);
        let mut left = MARGIN;
        for (label, shortcut) in BUTTONS {
            let color = match shortcut {
                Shortcut::Toggle(Tool::Search) if desk.search.has_bad_news() => ALARM,
                Shortcut::Toggle(tool) if self.is_open(tool) => ACCENT,
                _ => INK,
            };
            if ui.button(label, &mut left, layout.buttons.top, color) {
                self.run_shortcut(session, shortcut, None);
            }
        }
        self.stage.show_buttons(ui, layout.buttons);
    }

    /// A click on a level goes there, and one beside it only closes it.
    fn choose_level(&mut self, ui: &mut Ui, desk: &Desk, room: Rect) {
        let color_of = |name: &str| color_of_level(&desk.search, name);
        let chosen = show_levels(ui, &desk.session, room, &mut self.levels_scroll, color_of);
        if chosen.is_some() || ui.clicked(room) {
            self.toggle(Tool::Levels);
        }
        if let Some(name) = chosen {
            ui.ask(Request::GoToLevel(name));
            self.stage.framing = None;
        }
    }
}
