//! F3: the constants of one kind, and for the player, the jump that they give.

use super::number_input::{Gesture, NumberId, NumberInput};
use super::widgets::{BUTTON, BUTTON_ROW, DISABLED, MARGIN, Scroll, Ui, button_width};
use crate::assets::font::{GLYPH_WIDTH, LINE_HEIGHT};
use crate::assets::{PLAYER, Target};
use crate::physics::Rect;
use crate::sim::Moment;
use crate::tools::{self, ConstantId, Desk, Jump, JumpFigure, Literals, Request, Selected, Tunable};
use crate::window::canvas::{ACCENT, ALARM, FAINT, INK, text_width, wrap};
use crate::world::{Color, Name};

const HEADER_HEIGHT: i32 = 2 * BUTTON_ROW + 1;
const FOOTER_HEIGHT: i32 = 2 * LINE_HEIGHT + 3;
/// A name and a value, and a slider under them.
const SLIDER_ROW_HEIGHT: i32 = 2 * LINE_HEIGHT + 2;
/// In characters.
const LONGEST_VALUE: usize = 7;
const ORIGINAL_WIDTH: i32 = 9 * GLYPH_WIDTH;

pub struct Panel {
    pub input: NumberInput,
    /// It outlasts the entity that was clicked, which may be stomped or restarted.
    kind: Name,
    scroll: Scroll,
    /// A figure that is being dragged. The constants follow when it is let go.
    wanted: Option<(JumpFigure, i32)>,
    /// The placement of the entity that it shows. During a drag, its sliders keep the ranges that they had.
    placement: Option<Selected>,
}

enum Row {
    Text(String, Color),
    /// The name of a file.
    Heading(String),
    Figure(JumpFigure, Jump),
    Constant(Tunable),
    /// The button that parts a placement from those that share its line.
    OwnLetter(Target),
}

impl Row {
    fn wrapped(text: &str, width: i32, color: Color) -> impl Iterator<Item = Row> + use<> {
        wrap(text, width, color).into_iter().map(|(line, color)| Row::Text(line, color))
    }

    fn height(&self) -> i32 {
        match self {
            Row::Text(..) | Row::Heading(_) | Row::Constant(Tunable { slider: None, .. }) => LINE_HEIGHT + 1,
            Row::OwnLetter(_) => BUTTON_ROW,
            _ => SLIDER_ROW_HEIGHT,
        }
    }
}

impl Default for Panel {
    fn default() -> Panel {
        Panel {
            input: NumberInput::default(),
            kind: Name::new(PLAYER),
            scroll: Scroll::default(),
            wanted: None,
            placement: None,
        }
    }
}

impl Panel {
    pub fn turn_to(&mut self, kind: Name) {
        if std::mem::replace(&mut self.kind, kind) != kind {
            self.scroll.first = 0;
        }
    }

    /// Applies what was typed, and ends a drag. It must run even while the panel is closed.
    pub fn finish_edits(&mut self, ui: &mut Ui, desk: &Desk) {
        if ui.mouse.clicked && self.input.is_typing() {
            self.input.confirm();
        }
        if let Some((number, text)) = self.input.entered.take()
            && self.enter(ui, desk, number, &text).is_none()
        {
            ui.ask(Request::Report(format!("not changed: `{text}` is not a number that fits there")));
        }
        if self.input.is_dragging() && !ui.mouse.is_down {
            self.input.let_go();
            ui.ask(self.wanted.take().map_or(Request::LetGo, |(figure, value)| Request::FitJump(figure, value)));
        }
    }

    fn enter(&self, ui: &mut Ui, desk: &Desk, number: NumberId, text: &str) -> Option<()> {
        match number {
            NumberId::Figure(figure) => ui.ask(Request::FitJump(figure, figure.parse(text, None)?)),
            NumberId::LargeFigure(figure) => {
                ui.ask(Request::FitJump(figure, figure.parse(text, Some(desk.tuner.jump.tile))?))
            }
            NumberId::Constant(id) => {
                let (constants, properties) =
                    (desk.tuner.tunables_of(self.kind), self.placement.iter().flat_map(|it| &it.numbers));
                let literal = constants.iter().chain(properties).find(|tunable| tunable.id == id)?.typed(text)?;
                self.set(ui, &id, literal);
            }
        }
        Some(())
    }

    /// The request that changes a property of the placement, if that is what `id` is.
    fn property_edit(&self, id: &ConstantId, literal: &str) -> Option<Request> {
        let placement = self.placement.as_ref().filter(|it| it.numbers.iter().any(|number| number.id == *id))?;
        Some(Request::Edit(tools::Gesture::Set(placement.target, vec![(id.name.clone(), literal.to_owned())])))
    }

    fn set(&self, ui: &mut Ui, id: &ConstantId, literal: String) {
        match self.property_edit(id, &literal) {
            Some(edit) => ui.requests.extend([edit, Request::LetGo]),
            None => ui.ask(Request::SetConstants(Literals::from([(id.clone(), literal)]))),
        }
    }

    fn follow_placement(&mut self, desk: &Desk) {
        let session = &desk.session;
        let is_shown = |Moment { world, .. }: &Moment| {
            session.selected().or(world.player()).is_some_and(|slot| world.entity(slot).kind == self.kind)
        };
        let mut placement = Selected::of(session).filter(|_| session.shown().is_some_and(is_shown));
        let held = self.placement.iter().flat_map(|old| &old.numbers).filter(|_| self.input.is_dragging());
        for old in held {
            let new = placement.iter_mut().flat_map(|new| &mut new.numbers).find(|new| new.id == old.id);
            new.into_iter().for_each(|new| new.slider = old.slider);
        }
        self.placement = placement;
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &Desk, area: Rect) {
        ui.backdrop(area);
        let inside = Rect { left: area.left + MARGIN, right: area.right - MARGIN - 1, ..area };
        self.show_header(ui, desk, inside);
        self.follow_placement(desk);

        let mut list = Rect { top: area.top + HEADER_HEIGHT, bottom: area.bottom - FOOTER_HEIGHT, ..area };
        let mut top = list.top;
        // The jump's figures do not scroll, unless that would leave no room for the sliders.
        let (mut pinned, mut rows) = (self.jump_rows(desk, inside.width()), self.rows(desk, inside.width()));
        let pinned_height: i32 = pinned.iter().map(Row::height).sum();
        if pinned_height + 2 * SLIDER_ROW_HEIGHT <= list.height() {
            list.top += pinned_height;
        } else {
            rows.splice(0..0, pinned.drain(..));
        }
        let mut height = 0;
        let last = rows.iter().rposition(|row| {
            height += row.height();
            height > list.height()
        });
        self.scroll.show(ui, list, last.map_or(0, |index| index + 1), rows.len());

        let mut tip = "Click an entity to tune it, or a number to type.";
        for row in pinned.iter().chain(&rows[self.scroll.first..]) {
            let place = Rect::sized(inside.left, top, inside.width(), row.height());
            if place.bottom > list.bottom {
                break;
            }
            top += row.height();
            let label = match row {
                Row::Text(text, color) => {
                    ui.canvas.text(text, place.left, place.top + 1, *color);
                    continue;
                }
                Row::Heading(text) => {
                    ui.canvas
                        .rect(Rect { left: area.left, top: place.top + 1, bottom: place.bottom - 1, ..place }, BUTTON);
                    ui.canvas.text(text, place.left, place.top + 1, FAINT);
                    continue;
                }
                Row::Figure(figure, held) => {
                    self.show_figure(ui, desk, *figure, *held, place);
                    "Set it, and the constants follow."
                }
                Row::OwnLetter(target) => {
                    if ui.button("give it its own letter", &mut { place.left }, place.top + 1, INK) {
                        ui.requests.extend([Request::Edit(tools::Gesture::OwnLetter(*target)), Request::LetGo]);
                    }
                    "Then its sliders change only this one."
                }
                Row::Constant(tunable) => {
                    self.show_constant(ui, desk, tunable, place);
                    &tunable.label
                }
            };
            if ui.mouse.is_over(place) && !label.is_empty() {
                tip = label;
            }
        }
        if self.input.is_typing() {
            tip = "Type a number and Enter. Esc leaves it as it is.";
        } else if desk.tuner.jump.is_searching() {
            tip = "Looking for the constants that give that jump.";
        }
        // A long label grows upward, over the last rows.
        let lines = wrap(tip, inside.width() + GLYPH_WIDTH, FAINT);
        let footer = Rect { top: (area.bottom - 2 - lines.len() as i32 * LINE_HEIGHT).min(list.bottom + 1), ..area };
        ui.backdrop(footer);
        ui.canvas.lines(&lines, inside.left, footer.top + 3);
    }

    fn show_header(&mut self, ui: &mut Ui, desk: &Desk, area: Rect) {
        let top = area.top + 2;
        let back = ui.button("←", &mut { area.left }, top, INK);
        let forward = ui.button("→", &mut (area.right + 1 - button_width("→")), top, INK);
        let title = format!("{:.20}", self.kind.as_str());
        ui.canvas.text(&title, area.left + (area.width() - text_width(&title)) / 2, top + 1, ACCENT);
        if let Some(game) = desk.session.game.as_ref().filter(|_| back || forward) {
            let mut kinds: Vec<Name> = game.content.program.kinds.iter().map(|kind| kind.name).collect();
            if back {
                kinds.reverse();
            }
            let next = kinds.iter().skip_while(|&&kind| kind != self.kind).nth(1).or(kinds.first());
            self.turn_to(next.copied().unwrap_or(self.kind));
        }

        let (mut left, top) = (area.left, top + BUTTON_ROW);
        let color = |is_possible: bool| if is_possible { INK } else { DISABLED };
        if ui.button("undo", &mut left, top, color(desk.history.can_undo() || desk.tuner.jump.is_searching())) {
            ui.ask(Request::Undo);
        }
        if ui.button("redo", &mut left, top, color(desk.history.can_redo())) {
            ui.ask(Request::Redo);
        }
        let originals = desk.tuner.originals();
        if ui.button("reset all", &mut left, top, color(!originals.is_empty())) {
            ui.ask(Request::SetConstants(originals));
        }
    }

    fn jump_rows(&self, desk: &Desk, width: i32) -> Vec<Row> {
        let mut rows = Vec::new();
        match desk.tuner.jump.figures.as_ref().filter(|_| self.kind.as_str() == PLAYER) {
            Some(Ok(figures)) => {
                let Jump { height, distance, .. } = figures.tapped;
                rows.extend(JumpFigure::ALL.map(|figure| Row::Figure(figure, figures.held)));
                rows.push(Row::Text(format!("tapped: {height} high, {distance} far"), FAINT));
            }
            // As tall as the figures, so that a slider does not move away while it is dragged.
            Some(Err(error)) => {
                rows.extend(Row::wrapped(&format!("No jump figures: {}", error.message()), width, FAINT));
                rows.resize_with(7, || Row::Text(String::new(), FAINT));
            }
            None => {}
        }
        rows
    }

    fn rows(&self, desk: &Desk, width: i32) -> Vec<Row> {
        let mut rows = Vec::new();
        // They come first, as a script usually prefers a property to its constant.
        if let Some(Selected { target, sharers, numbers, .. }) = &self.placement {
            let has_slider =
                |line: &String| numbers.iter().any(|number| line.split(' ').next() == Some(&number.id.name));
            let others: Vec<_> =
                desk.session.describe_placement().into_iter().skip(1).filter(|line| !has_slider(line)).collect();
            if !numbers.is_empty() || !others.is_empty() {
                rows.push(Row::Heading(if *sharers > 1 {
                    format!("{sharers} share these")
                } else {
                    "this one's own".to_owned()
                }));
                rows.extend((*sharers > 1).then_some(Row::OwnLetter(*target)));
            }
            rows.extend(numbers.iter().cloned().map(Row::Constant));
            rows.extend(others.iter().flat_map(|line| Row::wrapped(line, width, ACCENT)));
        }
        let tunables = desk.tuner.tunables_of(self.kind);
        if tunables.is_empty() {
            rows.extend(Row::wrapped(
                "Constants in its script, or in scripts/tuning.rhai, get a slider here.",
                width,
                FAINT,
            ));
        }
        for file in tunables.chunk_by(|one, next| one.id.path == next.id.path) {
            rows.push(Row::Heading(format!("{:.25}", file[0].id.path.trim_start_matches("scripts/"))));
            rows.extend(file.iter().cloned().map(Row::Constant));
        }
        rows
    }

    fn show_figure(&mut self, ui: &mut Ui, desk: &Desk, figure: JumpFigure, held: Jump, row: Rect) {
        let wanted = self.wanted.filter(|(dragged, _)| *dragged == figure).map(|(_, value)| value);
        let sought =
            Some(desk.tuner.jump.target(figure)).filter(|&it| desk.tuner.jump.is_searching() && it != held.get(figure));
        let (value, color) = wanted.or(sought).map_or((held.get(figure), INK), |value| (value, ACCENT));
        let large = figure.in_large_units(value, desk.tuner.jump.tile);
        let small = if figure == JumpFigure::Apex { format!("{value} ticks") } else { format!("{value}px") };
        let small_right = row.right - text_width(&large).max(9 * GLYPH_WIDTH) - GLYPH_WIDTH;
        ui.canvas.text(figure.name(), row.left, row.top + 1, INK);
        self.input.value(ui, NumberId::Figure(figure), &small, (small_right, row.top + 1), color);
        self.input.value(ui, NumberId::LargeFigure(figure), &large, (row.right, row.top + 1), color);

        let slider = desk.tuner.jump.slider(figure);
        let area = Rect { top: row.top + LINE_HEIGHT, ..row };
        match self.input.slider(ui, NumberId::Figure(figure), area, slider.fraction_of(f64::from(value))) {
            Some(Gesture::Drag(fraction)) => {
                self.wanted = Some((figure, figure.stop_near(slider.value_at(fraction), desk.tuner.jump.tile)))
            }
            Some(Gesture::Nudge { upward }) => {
                let value = desk.tuner.jump.target(figure) + if upward { 1 } else { -1 };
                ui.ask(Request::FitJump(figure, value));
            }
            None => {}
        }
    }

    fn show_constant(&mut self, ui: &mut Ui, desk: &Desk, tunable: &Tunable, row: Rect) {
        let value = cut_to(LONGEST_VALUE, &tunable.shown);
        let room = (row.width() - text_width(&value)) / GLYPH_WIDTH - 1;
        let name: String = tunable.id.name.chars().take(room.max(0) as usize).collect();
        let Some(slider) = tunable.slider else {
            ui.canvas.text(&name, row.left, row.top + 1, FAINT);
            return ui.canvas.text(&value, row.right + 1 - text_width(&value), row.top + 1, FAINT);
        };
        let number = NumberId::Constant(tunable.id.clone());
        let color = if tunable.is_changed() { ACCENT } else { INK };
        ui.canvas.text(&name, row.left, row.top + 1, INK);
        self.input.value(ui, number.clone(), &value, (row.right, row.top + 1), color);

        let area = Rect { top: row.top + LINE_HEIGHT, right: row.right - ORIGINAL_WIDTH - 2, ..row };
        let mut chosen = None;
        match self.input.slider(ui, number, area, slider.fraction_of(tunable.value)) {
            Some(Gesture::Drag(fraction)) => {
                if let Some(literal) = tunable.literal_at(fraction) {
                    ui.ask(
                        self.property_edit(&tunable.id, &literal)
                            .unwrap_or(Request::DragConstant(tunable.id.clone(), literal)),
                    );
                }
            }
            Some(Gesture::Nudge { upward }) => chosen = tunable.nudged(upward),
            None => {}
        }
        if tunable.is_changed() && desk.history.is_unsaved(&tunable.id.path) {
            if ui.link("unsaved", row.right, area.top + 1, ALARM) {
                chosen = tunable.typed(&tunable.shown);
            }
        } else if tunable.is_changed()
            && ui.link(&format!("was {}", cut_to(5, &tunable.original)), row.right, area.top + 1, FAINT)
        {
            chosen = Some(tunable.original.clone());
        }
        if let Some(literal) = chosen {
            self.set(ui, &tunable.id, literal);
        }
    }
}

/// A number that is cut must not pass for another.
fn cut_to(length: usize, text: &str) -> String {
    if text.chars().count() <= length { text.to_owned() } else { format!("{text:.0$}»", length - 1) }
}
