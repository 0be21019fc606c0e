//! A frame as data: what the entities in view look like, for the window to put on screen.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::rc::Rc;

use super::compiled::Outcome;
use super::effects::{Art, Draw, Figure, Style};
use super::host::{Host, Mode};
use super::internals::Function;
use super::program::{Kind, Program};
use crate::assets::font::missing_letter;
use crate::files::Diagnostic;
use crate::physics::{Rect, Slot};
use crate::world::World;

/// Each list is back to front.
#[derive(Default)]
pub struct Drawing {
    pub behind_tiles: Vec<Draw>,
    pub over_tiles: Vec<Draw>,
    pub hud: Vec<Draw>,
    pub prints: Vec<String>,
    /// The first from a draw hook.
    pub error: Option<Diagnostic>,
    /// Of what cannot be shown as asked, and that no frame before has told of.
    pub warnings: Vec<Diagnostic>,
}

impl Drawing {
    fn draws(&self) -> impl Iterator<Item = &Draw> {
        [&self.behind_tiles, &self.over_tiles, &self.hud].into_iter().flatten()
    }

    /// Of the first character in it that the font lacks.
    pub fn font_warning(&self) -> Option<Diagnostic> {
        self.draws().find_map(font_warning)
    }
}

fn font_warning(draw: &Draw) -> Option<Diagnostic> {
    let Draw::Text { text, font, .. } = draw else { return None };
    text.chars().find(|&letter| font.lacks(letter)).map(missing_letter)
}

/// Runs the draw hooks. One that uses up the budget is left out until the next save, or every frame would stall.
#[derive(Default)]
pub struct DrawHooks {
    program: Rc<Program>,
    runaways: Vec<(Rc<Function>, Diagnostic)>,
    /// The missing sprites that have had their warning. `""` stands for all that the font lacks.
    missing: HashSet<String>,
}

impl DrawHooks {
    pub fn draw(&mut self, host: &Host, world: &mut World, program: &Rc<Program>, view: Rect) -> Drawing {
        if !Rc::ptr_eq(program, &self.program) {
            self.program = program.clone();
            self.runaways.clear();
        }
        let (shown, with_hud) = back_to_front(world, program, view);
        let (behind, over) = shown.split_at(shown.partition_point(|&slot| world.entity(slot).look.depth > 0));
        let mut drawing = Drawing::default();
        let ((), effects) = host.run(world, program, Mode::Draw, || {
            drawing.behind_tiles = self.layer(host, behind, false, &mut drawing.error);
            drawing.over_tiles = self.layer(host, over, false, &mut drawing.error);
            drawing.hud = self.layer(host, &with_hud, true, &mut drawing.error);
        });
        let warnings = drawing.draws().filter_map(|draw| self.warning_of(draw)).collect();
        Drawing { prints: effects.prints, warnings, ..drawing }
    }

    fn warning_of(&mut self, draw: &Draw) -> Option<Diagnostic> {
        const MOST_WARNINGS: usize = 100;
        let (subject, warning) = match draw {
            _ if self.missing.len() == MOST_WARNINGS => return None,
            Draw::Figure(Figure { art: Art::MissingSprite(name), .. }) if !self.missing.contains(name.as_str()) => (
                name.to_string(),
                Diagnostic::warning(format!("showing a placeholder for the missing sprite `{name}`")),
            ),
            _ => (String::new(), font_warning(draw)?),
        };
        self.missing.insert(subject).then_some(warning)
    }

    fn layer(&mut self, host: &Host, slots: &[Slot], is_hud: bool, error: &mut Option<Diagnostic>) -> Vec<Draw> {
        let program = host.program();
        for &slot in slots {
            let Some(kind) = program.kind(host.world().entity(slot).kind) else { continue };
            let hook = if is_hud { &kind.script.hooks.draw_hud } else { &kind.script.hooks.draw };
            if let Some(hook) = hook.as_ref().filter(|_| !host.budget.is_exceeded()) {
                match self.call(host, slot, kind, hook) {
                    Ok(()) => continue,
                    Err(mistake) => _ = error.get_or_insert(mistake),
                }
            }
            if !is_hud {
                _ = host.effects_mut().draw(Draw::Figure(figure_of(&host.world(), slot)));
            }
        }
        std::mem::take(&mut host.effects_mut().draws)
    }

    fn call(&mut self, host: &Host, slot: Slot, kind: &Kind, hook: &Rc<Function>) -> Outcome<()> {
        if let Some((_, error)) = self.runaways.iter().find(|(runaway, _)| Rc::ptr_eq(runaway, hook)) {
            return Err(error.clone());
        }
        let Err(error) = host.call(slot, kind, hook, Vec::new()) else { return Ok(()) };
        if host.budget.is_exceeded() {
            self.runaways.push((hook.clone(), error.clone()));
        }
        Err(error)
    }
}

/// The entities to draw in the level, and those with a `draw_hud` hook.
fn back_to_front(world: &mut World, program: &Program, view: Rect) -> (Vec<Slot>, Vec<Slot>) {
    let mut shown = world.space.overlapping(view.grown(program.sprite_reach), |_, _| true);
    let mut with_hud = Vec::new();
    for kind in &program.kinds {
        // A draw hook can draw anywhere, wherever its entity is.
        if kind.script.hooks.draw.is_some() {
            shown.extend(world.of_kind(kind.name));
        }
        if kind.script.hooks.draw_hud.is_some() {
            with_hud.extend(world.of_kind(kind.name));
        }
    }
    shown.retain(|&slot| world.entity(slot).look.visible);
    for slots in [&mut shown, &mut with_hud] {
        slots.sort_unstable_by_key(|&slot| (Reverse(world.entity(slot).look.depth), world.entity(slot).id));
        slots.dedup();
    }
    (shown, with_hud)
}

/// An entity as it is drawn if it has no `draw` hook.
pub fn figure_of(world: &World, slot: Slot) -> Figure {
    let look = &world.entity(slot).look;
    let (art, style) = match (&look.sprite, &look.sprite_name) {
        (Some(sprite), _) => (
            Art::Frame(sprite.clone(), look.frame as usize % sprite.frames.len()),
            Style { angle: look.angle, color: look.color, ..Style::PLAIN },
        ),
        (None, Some(name)) => (Art::MissingSprite(name.clone()), Style::PLAIN),
        (None, None) => (Art::Box, Style { color: look.color, ..Style::PLAIN }),
    };
    Figure { art, shape: world.space.body(slot).shape, is_mirrored: look.facing < 0, style }
}
