//! What the player will touch or ride along a trail, as it will be then.

use rustc_hash::FxHashMap;

use crate::physics::{Shape, Slot};
use crate::script::{Figure, figure_of};
use crate::sim::Moment;
use crate::tools::search::reacts_to_player;
use crate::world::World;

/// In pixels. What a touch destroys was last seen a tick earlier, up to this far from where the player was heading.
const LAST_STEP: i32 = 2;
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
        let [xvel, yvel] = world.entity(player).velocity.map(|speed| speed.round() as i32);
        let reach = world.space.body(player).rect().swept(xvel, yvel).grown(LAST_STEP);
        let mut earlier = std::mem::take(&mut self.touching);
        for slot in world.space.overlapping(reach, |slot, _| slot != player) {
            let (body, kind) = (world.space.body(slot), world.entity(slot).kind);
            // Dust and the like would only clutter the view.
            if body.is_platform() || !body.ghost || reacts_to_player(&content.program, kind) {
                let encounter = Encounter { player: figure_of(world, player), other: figure_of(world, slot) };
                if earlier.remove(&body.id).is_none() {
                    self.add(body.id, encounter.clone());
                }
                self.touching.insert(body.id, encounter);
            }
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
