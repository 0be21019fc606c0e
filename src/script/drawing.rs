//! A frame as data: what the entities in view look like, for the window to put on screen.

use std::cmp::Reverse;
use std::rc::Rc;

use rhai::ImmutableString;

use super::{Content, Function, Host, Kind, Mode, Outcome};
use crate::assets::Sprite;
use crate::files::Diagnostic;
use crate::physics::{Rect, Slot};
use crate::world::{Color, World};

const MOST_DRAWS: usize = 100_000;

pub enum Draw {
    Rect(Rect, Color),
    Line { from: (i32, i32), to: (i32, i32), color: Color },
    Text { text: ImmutableString, at: (i32, i32), scale: i32, color: Color },
    Sprite { sprite: Rc<Sprite>, frame: usize, foot: (i32, i32), mirrored: bool, angle: f64, color: Color },
    MissingSprite(ImmutableString, Rect),
}

/// Each list is back to front.
#[derive(Default)]
pub struct Frame {
    pub behind_tiles: Vec<Draw>,
    pub over_tiles: Vec<Draw>,
    pub hud: Vec<Draw>,
    pub prints: Vec<String>,
    /// The first from a draw hook.
    pub error: Option<Diagnostic>,
}

impl Host {
    pub fn draw(&self, world: &mut World, content: &Rc<Content>, view: Rect) -> Frame {
        let (frame, effects) = self.run(world, content, Mode::Draw, || self.draw_entities(content, view));
        Frame { prints: effects.prints, ..frame }
    }

    fn draw_entities(&self, content: &Content, view: Rect) -> Frame {
        let mut shown = self.world_mut().space.overlapping(view.grown(content.sprite_reach), |_, _| true);
        let mut with_hud = Vec::new();
        {
            let world = self.world();
            for kind in &content.kinds {
                // A draw hook can draw anywhere, wherever its entity is.
                shown.extend(kind.script.hooks.draw.iter().flat_map(|_| world.of_kind(kind.name)));
                with_hud.extend(kind.script.hooks.draw_hud.iter().flat_map(|_| world.of_kind(kind.name)));
            }
            shown.retain(|&slot| world.entity(slot).look.visible);
            for slots in [&mut shown, &mut with_hud] {
                slots.sort_unstable_by_key(|&slot| (Reverse(world.entity(slot).look.depth), world.entity(slot).id));
                slots.dedup();
            }
        }
        let mut error = None;
        let mut layer = |slots: &[Slot], is_hud: bool| {
            for &slot in slots {
                let Some(kind) = content.kind(self.world().entity(slot).kind) else { continue };
                let hook = if is_hud { &kind.script.hooks.draw_hud } else { &kind.script.hooks.draw };
                let outcome = hook
                    .as_ref()
                    .filter(|_| !self.budget.is_exceeded())
                    .map(|hook| self.call_draw_hook(slot, kind, hook));
                let drawn = matches!(outcome, Some(Ok(())));
                error = error.take().or(outcome.and_then(Result::err));
                if !drawn && !is_hud {
                    _ = self.draw_self(slot);
                }
            }
            std::mem::take(&mut self.effects.borrow_mut().drawing)
        };
        let (behind, over) = shown.split_at(shown.partition_point(|&slot| self.world().entity(slot).look.depth > 0));
        let (behind_tiles, over_tiles, hud) = (layer(behind, false), layer(over, false), layer(&with_hud, true));
        Frame { behind_tiles, over_tiles, hud, prints: Vec::new(), error }
    }

    /// A hook that once used up the budget is left out until the next save, or every frame would stall.
    fn call_draw_hook(&self, slot: Slot, kind: &Kind, hook: &Rc<Function>) -> Outcome<()> {
        if let Some((_, error)) = self.runaway_draw_hooks.borrow().iter().find(|(runaway, _)| Rc::ptr_eq(runaway, hook))
        {
            return Err(error.clone());
        }
        self.call(slot, kind, hook, Vec::new()).map(drop).inspect_err(|error| {
            self.runaway_draw_hooks
                .borrow_mut()
                .extend(self.budget.is_exceeded().then(|| (hook.clone(), error.clone())));
        })
    }

    pub(super) fn draw_self(&self, slot: Slot) -> Outcome<()> {
        let world = self.world();
        let (look, shape) = (&world.entity(slot).look, world.space.body(slot).shape);
        self.add_drawing(match (&look.sprite, &look.sprite_name) {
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

    pub(super) fn add_drawing(&self, draw: Draw) -> Outcome<()> {
        let drawing = &mut self.effects.borrow_mut().drawing;
        if drawing.len() == MOST_DRAWS {
            return Err(Diagnostic::error("this frame draws over the limit of 100,000 things"));
        }
        drawing.push(draw);
        Ok(())
    }
}
