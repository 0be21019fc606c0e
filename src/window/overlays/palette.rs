//! The editor's tray: what the left button does to a text level.

use super::widgets::{BUTTON_ROW, MARGIN, Scroll, Ui, button_width};
use crate::assets::PLAYER;
use crate::physics::Rect;
use crate::sim::Moment;
use crate::tools::Brush;
use crate::window::canvas::{ACCENT, FAINT, INK, wrap};

const IN_A_MAP: &str = "Drag an object or one of its points, or slide its numbers. A map's tiles are Tiled's to paint: \
    save it there, and the trail follows.";

#[derive(Clone, PartialEq)]
pub enum Tool {
    Paint(Brush),
    /// A click inserts or deletes the row or the column under the pointer.
    Resize {
        is_row: bool,
        inserts: bool,
    },
}

pub struct Palette {
    pub tool: Tool,
    scroll: Scroll,
}

impl Default for Palette {
    fn default() -> Palette {
        Palette { tool: Tool::Paint(Brush::Character('#')), scroll: Scroll::default() }
    }
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, shown: &Moment, area: Rect) {
        ui.backdrop(area);
        if shown.world.level.first_row.is_none() {
            let lines = wrap(IN_A_MAP, area.width() - 2 * MARGIN, FAINT);
            return ui.canvas.lines(&lines, area.left + MARGIN, area.top + MARGIN);
        }
        let tools = tools_for(shown);
        if !tools.iter().any(|(_, tool)| *tool == self.tool) {
            // A kind has just got its letter, or the brush was another level's.
            let letters = &shown.world.level.letters;
            let letter = letters.iter().find(|(_, kind)| self.tool == Tool::Paint(Brush::Kind(kind.clone())));
            self.tool = Tool::Paint(Brush::Character(letter.map_or('#', |(letter, _)| *letter)));
        }
        let (mut rows, mut width) = (Vec::<Vec<_>>::new(), area.width());
        for (label, tool) in tools {
            width += button_width(&label) + 2;
            if width > area.width() - MARGIN - 2 {
                rows.push(Vec::new());
                width = button_width(&label) + 2;
            }
            rows.last_mut().expect("the first starts a row").push((label, tool));
        }
        let in_view = ((area.height() - 2) / BUTTON_ROW).max(1) as usize;
        self.scroll.show(ui, area, rows.len().saturating_sub(in_view), rows.len());
        for (top, row) in
            (area.top + 3..).step_by(BUTTON_ROW as usize).zip(rows.into_iter().skip(self.scroll.first).take(in_view))
        {
            let mut left = area.left + MARGIN;
            for (label, tool) in row {
                let color = match tool {
                    _ if tool == self.tool => ACCENT,
                    Tool::Paint(Brush::Kind(_)) => FAINT,
                    _ => INK,
                };
                if ui.button(&label, &mut left, top, color) {
                    self.tool = tool;
                }
            }
        }
    }
}

fn tools_for(Moment { world, content }: &Moment) -> Vec<(String, Tool)> {
    let paint = |character, meaning: &str| {
        (format!("{character} {meaning}").trim_end().to_owned(), Tool::Paint(Brush::Character(character)))
    };
    let mut tools = vec![paint('#', "wall"), paint('=', "one-way"), paint('/', ""), paint('\\', "")];
    for (label, is_row, inserts) in
        [("+row", true, true), ("-row", true, false), ("+column", false, true), ("-column", false, false)]
    {
        tools.push((label.to_owned(), Tool::Resize { is_row, inserts }));
    }
    let mut letters = world.level.letters.clone();
    if letters.iter().all(|(letter, _)| *letter != 'P') && content.program.kind_named(PLAYER).is_ok() {
        letters.insert(0, ('P', PLAYER.into()));
    }
    tools.extend(letters.iter().map(|(letter, kind)| paint(*letter, kind)));
    let kinds = content.program.kinds.iter().map(|kind| kind.name.as_str());
    let others = kinds.filter(|&name| letters.iter().all(|(_, kind)| **kind != *name));
    tools.extend(others.map(|name| (name.to_owned(), Tool::Paint(Brush::Kind(name.into())))));
    tools
}
