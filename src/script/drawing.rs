//! A frame as data: what the entities in view look like, for the window to put on screen.

use std::cmp::Reverse;
use std::rc::Rc;

use super::compiled::Outcome;
use super::effects::Draw;
use super::host::{Host, Mode};
use super::internals::Function;
use super::program::{Kind, Program};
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
}

/// Runs the draw hooks. One that uses up the budget is left out until the next save, or every frame would stall.
#[derive(Default)]
pub struct DrawHooks {
    program: Rc<Program>,
    runaways: Vec<(Rc<Function>, Diagnostic)>,
}

impl DrawHooks {
    pub fn draw(&mut self, host: &Host, world: &mut World, program: &Rc<Program>, view: Rect) -> Drawing {
        if !Rc::ptr_eq(program, &self.program) {
            *self = DrawHooks { program: program.clone(), runaways: Vec::new() };
        }
        let (shown, with_hud) = back_to_front(world, program, view);
        let (behind, over) = shown.split_at(shown.partition_point(|&slot| world.entity(slot).look.depth > 0));
        let mut drawing = Drawing::default();
        let ((), effects) = host.run(world, program, Mode::Draw, || {
            drawing.behind_tiles = self.layer(host, behind, false, &mut drawing.error);
            drawing.over_tiles = self.layer(host, over, false, &mut drawing.error);
            drawing.hud = self.layer(host, &with_hud, true, &mut drawing.error);
        });
        Drawing { prints: effects.prints, ..drawing }
    }

    fn layer(&mut self, host: &Host, slots: &[Slot], is_hud: bool, error: &mut Option<Diagnostic>) -> Vec<Draw> {
        let program = host.program();
        for &slot in slots {
            let Some(kind) = program.kind(host.world().entity(slot).kind) else { continue };
            let hook = if is_hud { &kind.script.hooks.draw_hud } else { &kind.script.hooks.draw };
            if let Some(hook) = hook.as_ref().filter(|_| !host.budget().is_exceeded()) {
                match self.call(host, slot, kind, hook) {
                    Ok(()) => continue,
                    Err(mistake) => _ = error.get_or_insert(mistake),
                }
            }
            if !is_hud {
                _ = draw_self(host, slot);
            }
        }
        std::mem::take(&mut host.effects_mut().draws)
    }

    fn call(&mut self, host: &Host, slot: Slot, kind: &Kind, hook: &Rc<Function>) -> Outcome<()> {
        if let Some((_, error)) = self.runaways.iter().find(|(runaway, _)| Rc::ptr_eq(runaway, hook)) {
            return Err(error.clone());
        }
        let Err(error) = host.call(slot, kind, hook, Vec::new()) else { return Ok(()) };
        if host.budget().is_exceeded() {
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

pub(super) fn draw_self(host: &Host, slot: Slot) -> Outcome<()> {
    let world = host.world();
    let (look, shape) = (&world.entity(slot).look, world.space.body(slot).shape);
    host.effects_mut().draw(match (&look.sprite, &look.sprite_name) {
        (Some(sprite), _) => Draw::Sprite {
            sprite: sprite.clone(),
            frame: look.frame as usize % sprite.frames.len(),
            foot: (shape.x, shape.y),
            mirrored: look.facing < 0,
            angle: look.angle,
            color: look.color,
        },
        (None, Some(name)) => Draw::MissingSprite(name.clone(), shape.rect()),
        (None, None) => Draw::Rect(shape.rect(), look.color),
    })
}
