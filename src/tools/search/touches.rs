//! Which of the things that react to the player it has never got to.

use rustc_hash::FxHashMap;

use crate::world::{Handle, Name, World};

/// More than the player and a thing close in by in one tick, as a rule.
const MARGIN: i32 = 12;

pub struct Touches {
    /// By id: the kind, and the foot as the search began.
    untouched: FxHashMap<u32, (Name, i32, i32)>,
    near: Vec<Handle>,
}

impl Touches {
    pub fn new(world: &World, kinds: &[Name]) -> Touches {
        let mut untouched = FxHashMap::default();
        for &kind in kinds {
            for slot in world.of_kind(kind) {
                let shape = world.space.body(slot).shape;
                untouched.insert(world.entity(slot).id, (kind, shape.x, shape.y));
            }
        }
        Touches { untouched, near: Vec::new() }
    }

    /// A coin is gone by the end of the tick that touches it, so this notes what is near beforehand.
    pub fn before_tick(&mut self, world: &mut World) {
        self.near.clear();
        let Some(player) = world.player() else { return };
        let area = world.space.body(player).rect().grown(MARGIN);
        let near = world.space.overlapping(area, |_, body| self.untouched.contains_key(&body.id));
        self.near.extend(near.into_iter().map(|slot| world.handle(slot)));
    }

    pub fn after_tick(&mut self, world: &World) {
        for handle in self.near.drain(..) {
            let rect_of = |slot| world.space.body(slot).rect();
            let is_apart = match (world.living(handle), world.player()) {
                (Some(thing), Some(player)) => !rect_of(thing).overlaps(rect_of(player).grown(1)),
                _ => false,
            };
            if !is_apart {
                self.untouched.remove(&handle.id);
            }
        }
    }

    pub fn is_untouched(&self, id: u32) -> bool {
        self.untouched.contains_key(&id)
    }

    /// Each one's kind and foot, from left to right.
    pub fn untouched(&self) -> Vec<(String, i32, i32)> {
        let mut all: Vec<_> = self.untouched.values().map(|&(kind, x, y)| (x, y, kind.as_str())).collect();
        all.sort_unstable();
        all.into_iter().map(|(x, y, kind)| (kind.to_owned(), x, y)).collect()
    }
}
