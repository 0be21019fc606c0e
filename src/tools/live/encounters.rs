//! What the player will touch or ride along a trail, as it will be then.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::assets::Sprite;
use crate::physics::{BodyType, Shape, Slot};
use crate::script::Program;
use crate::sim::Moment;
use crate::world::{Handle, Name, World};

/// How far from the player, in pixels, something can be and still meet it within a tick.
const REACH: i32 = 32;
/// What a touch destroys was last seen a tick earlier, up to this many pixels short of it.
const LAST_STEP: i32 = 4;
/// More would hide the level.
const MOST: usize = 100;

/// An entity as it looks at one tick.
#[derive(Clone)]
pub struct Likeness {
    pub shape: Shape,
    pub sprite: Option<Rc<Sprite>>,
    pub frame: usize,
    pub is_mirrored: bool,
}

impl Likeness {
    fn of(world: &World, slot: Slot) -> Likeness {
        let (shape, look) = (world.space.body(slot).shape, &world.entity(slot).look);
        Likeness { shape, sprite: look.sprite.clone(), frame: look.frame as usize, is_mirrored: look.facing < 0 }
    }
}

/// The start or the end of a contact with something that is by then not where the paused game shows it.
pub struct Encounter {
    pub player: Likeness,
    pub other: Likeness,
}

#[derive(Default)]
pub struct Encounters {
    pub found: Vec<Encounter>,
    /// Round the player, before the tick that is running.
    nearby: Vec<(Handle, Likeness)>,
    /// By id: what was in contact in the last tick.
    touching: FxHashMap<u32, Encounter>,
    /// By id: where each entity is drawn already.
    drawn_at: FxHashMap<u32, Shape>,
}

impl Encounters {
    pub(super) fn starting_from(world: &World) -> Encounters {
        let place = |&slot: &Slot| (world.entity(slot).id, world.space.body(slot).shape);
        Encounters { drawn_at: world.order().iter().map(place).collect(), ..Encounters::default() }
    }

    pub(super) fn before_tick(&mut self, moment: &mut Moment, player: Slot) {
        let world = &mut moment.world;
        let around = world.space.body(player).rect().grown(REACH);
        self.nearby.clear();
        for slot in world.space.overlapping(around, |slot, _| slot != player) {
            let (kind, player_kind) = (world.entity(slot).kind, world.entity(player).kind);
            let program = &moment.content.program;
            // Dust and the like would only clutter the view.
            let body = world.space.body(slot);
            let is_intangible = body.ghost && body.body_type == BodyType::Actor;
            if !is_intangible || reacts(program, kind, player_kind) || reacts(program, player_kind, kind) {
                self.nearby.push((world.handle(slot), Likeness::of(world, slot)));
            }
        }
    }

    pub(super) fn after_tick(&mut self, world: &World, player: Slot) {
        let mut earlier = std::mem::take(&mut self.touching);
        for (handle, mut other) in std::mem::take(&mut self.nearby) {
            let mut margin = LAST_STEP;
            if let Some(slot) = world.living(handle) {
                other.shape = world.space.body(slot).shape;
                margin = 1;
            }
            if !world.space.body(player).rect().grown(margin).overlaps(other.shape.rect()) {
                continue;
            }
            let encounter = || Encounter { player: Likeness::of(world, player), other: other.clone() };
            if earlier.remove(&handle.id).is_none() {
                self.add(handle.id, encounter());
            }
            self.touching.insert(handle.id, encounter());
        }
        for (id, parting) in earlier {
            self.add(id, parting);
        }
    }

    fn add(&mut self, id: u32, encounter: Encounter) {
        let shape = encounter.other.shape;
        let is_drawn_there = self.drawn_at.get(&id).is_some_and(|drawn| {
            (drawn.x - shape.x).abs() < shape.w.max(2) / 2 && (drawn.y - shape.y).abs() < shape.h.max(2) / 2
        });
        if !is_drawn_there && self.found.len() < MOST {
            self.drawn_at.insert(id, shape);
            self.found.push(encounter);
        }
    }
}

fn reacts(program: &Program, kind: Name, to: Name) -> bool {
    program.kind(kind).is_some_and(|kind| {
        let hooks = &kind.script.hooks;
        hooks.touch.is_some() || hooks.touches.iter().any(|(other, _)| *other == to)
    })
}
