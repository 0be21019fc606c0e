//! Which of the things that react to the player it has never got to.

use rustc_hash::FxHashMap;

use crate::physics::{Rect, Slot};
use crate::world::{Handle, Name, World};

/// More than the player and a thing close in by in one tick, as a rule.
const MARGIN: i32 = 12;

pub struct Touches {
    /// By id: the kind, and the foot as the search began.
    untouched: FxHashMap<u32, (Name, i32, i32)>,
    /// With where each was before the tick, and then where the player was.
    near: Vec<(Handle, Rect)>,
    player: Rect,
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
        Touches { untouched, near: Vec::new(), player: Rect::pixel(0, 0) }
    }

    /// A coin is gone by the end of the tick that touches it, so this notes what is near beforehand.
    pub fn before_tick(&mut self, world: &mut World) {
        self.near.clear();
        let Some(player) = world.player() else { return };
        let [xvel, yvel] = world.entity(player).velocity.map(|speed| speed.round() as i32);
        self.player = world.space.body(player).rect().swept(xvel.clamp(-MARGIN, MARGIN), yvel.clamp(-MARGIN, MARGIN));
        let near = world.space.overlapping(self.player.grown(MARGIN), |_, body| self.untouched.contains_key(&body.id));
        self.near.extend(near.into_iter().map(|slot| (world.handle(slot), world.space.body(slot).rect())));
    }

    /// `is_same_level` is false if the tick has ended the level, or started it again.
    pub fn after_tick(&mut self, world: &World, is_same_level: bool) {
        let now = |slot: Option<Slot>| slot.filter(|_| is_same_level).map(|slot| world.space.body(slot).rect());
        for (handle, before) in self.near.drain(..) {
            // What is gone is taken to have moved a little first.
            let thing = now(world.living(handle)).unwrap_or(before.grown(2));
            if thing.overlaps(now(world.player()).unwrap_or(self.player).grown(1)) {
                self.untouched.remove(&handle.id);
            }
        }
    }

    pub fn is_untouched(&self, id: u32) -> bool {
        self.untouched.contains_key(&id)
    }

    pub fn is_any_untouched(&self) -> bool {
        !self.untouched.is_empty()
    }

    /// Each one's kind and foot, from left to right.
    pub fn untouched(&self) -> Vec<(String, i32, i32)> {
        let mut all: Vec<_> = self.untouched.values().map(|&(kind, x, y)| (x, y, kind.as_str())).collect();
        all.sort_unstable();
        all.into_iter().map(|(x, y, kind)| (kind.to_owned(), x, y)).collect()
    }
}
