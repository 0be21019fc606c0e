//! What the player will touch or ride along a trail, as it will be then.

use rustc_hash::FxHashMap;

use crate::physics::{Shape, Slot};
use crate::script::{Figure, figure_of};
use crate::sim::Moment;
use crate::tools::search::reacts_to_player;
use crate::world::{Handle, World};

/// How far from the player, in pixels, something can be and still meet it within a tick.
const REACH: i32 = 32;
/// What a touch destroys was last seen a tick earlier, up to this many pixels short of the player.
const LAST_STEP: i32 = 4;
/// More would hide the level.
const MOST_ENCOUNTERS: usize = 100;

/// The start or the end of a contact with something that is by then not where the paused game shows it.
#[derive(Clone)]
pub struct Encounter {
    pub player: Figure,
    pub other: Figure,
}

#[derive(Default)]
pub struct Encounters {
    pub found: Vec<Encounter>,
    /// The entities that were near the player after the last tick.
    nearby: Vec<(Handle, Figure)>,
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

    pub(super) fn look(&mut self, Moment { world, content }: &mut Moment, player: Slot) {
        let own = world.space.body(player).rect();
        let is_within = |pixels, other: &Figure| own.grown(pixels).overlaps(other.shape.rect());
        let mut contacts = std::mem::take(&mut self.nearby);
        contacts.retain(|(handle, other)| world.living(*handle).is_none() && is_within(LAST_STEP, other));
        for slot in world.space.overlapping(own.grown(REACH), |slot, _| slot != player) {
            let (body, kind) = (world.space.body(slot), world.entity(slot).kind);
            // Dust and the like would only clutter the view.
            if body.is_platform() || !body.ghost || reacts_to_player(&content.program, kind) {
                self.nearby.push((world.handle(slot), figure_of(world, slot)));
            }
        }
        contacts.extend(self.nearby.iter().filter(|(_, other)| is_within(1, other)).cloned());
        let mut earlier = std::mem::take(&mut self.touching);
        for (Handle { id, .. }, other) in contacts {
            let encounter = Encounter { player: figure_of(world, player), other };
            if earlier.remove(&id).is_none() {
                self.add(id, encounter.clone());
            }
            self.touching.insert(id, encounter);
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
        if !is_drawn_there && self.found.len() < MOST_ENCOUNTERS {
            self.drawn_at.insert(id, shape);
            self.found.push(encounter);
        }
    }
}
