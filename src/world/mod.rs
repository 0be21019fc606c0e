//! All that a tick changes, as one value. A clone shares the terrain and unchanged fields.

mod camera;
mod entity;
mod hash;
mod input;
mod look;
mod name;
mod random;
mod value;

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::Dynamic;
use rustc_hash::FxHashMap;

pub use camera::{Camera, Focus};
pub use entity::{Birth, Entity, Handle, Props};
pub use input::Input;
pub use look::{Color, Look};
pub use name::Name;
pub use random::Random;
pub use value::{any_handle, describe, handle_of, replace_handles, same_value, stored_size, to_json};

use crate::assets::Level;
use crate::physics::{Body, Shape, Slot, Space};

/// What `remember` keeps.
pub type Memory = Rc<BTreeMap<String, Rc<Dynamic>>>;

#[derive(Clone, Default)]
pub struct World {
    /// The tick that is running or ran last; 0 before the first.
    pub tick: u64,
    pub random: Random,
    pub input: Input,
    pub previous_input: Input,
    pub memory: Memory,
    pub level: Rc<Level>,
    pub level_name: Rc<str>,
    /// Counts the starts of levels, each of which numbers its entities afresh.
    pub level_starts: u64,
    /// The level to start as this tick ends.
    pub next_level: Option<Rc<str>>,
    pub camera: Camera,
    /// An entity and its body have the same slot.
    pub space: Space,
    entities: Vec<Entity>,
    /// In order of id. Like `by_kind`, it keeps the destroyed until the tick ends.
    order: Vec<Slot>,
    by_kind: FxHashMap<Name, Vec<Slot>>,
    destroyed: Vec<Slot>,
    free: Vec<Slot>,
    last_id: u32,
}

impl World {
    pub fn new(seed: u64) -> World {
        World { random: Random::new(seed), ..World::default() }
    }

    /// Swaps in a level with no entities. Time, input, memory and random numbers carry on.
    pub fn clear_for(&mut self, name: Rc<str>, level: Rc<Level>) {
        let World { tick, random, input, previous_input, memory, level_starts, .. } = std::mem::take(self);
        let (space, level_starts) = (Space::new(level.terrain.clone()), level_starts + 1);
        *self = World {
            tick,
            random,
            input,
            previous_input,
            memory,
            level,
            level_name: name,
            level_starts,
            space,
            ..World::default()
        };
    }

    pub fn next_id(&self) -> u32 {
        self.last_id.wrapping_add(1)
    }

    /// Adds an entity of `kind` whose `create()` has yet to run.
    pub fn spawn(&mut self, kind: Name, shape: Shape, props: Props) -> Slot {
        let id = self.next_id();
        let birth = Birth { shape, props, random: self.random, tick: self.tick, memory: self.memory.clone() };
        self.adopt(Entity::new(id, kind, Rc::new(birth)), Body::new(id, shape))
    }

    /// Adds an entity as it is. Its id is higher than any here.
    pub fn adopt(&mut self, entity: Entity, body: Body) -> Slot {
        let slot = self.free.pop().unwrap_or(self.entities.len());
        self.last_id = entity.id;
        self.order.push(slot);
        self.by_kind.entry(entity.kind).or_default().push(slot);
        self.space.insert(slot, body);
        match self.entities.get_mut(slot) {
            Some(unused) => *unused = entity,
            None => self.entities.push(entity),
        }
        slot
    }

    /// Takes an entity out of collisions and searches. It stays readable until [`World::sweep`].
    pub fn destroy(&mut self, slot: Slot) {
        if std::mem::take(&mut self.entities[slot].alive) {
            self.space.remove(slot);
            self.destroyed.push(slot);
        }
    }

    /// Frees the slots of destroyed entities.
    pub fn sweep(&mut self) {
        if self.destroyed.is_empty() {
            return;
        }
        for slots in self.by_kind.values_mut().chain([&mut self.order]) {
            slots.retain(|&slot| self.entities[slot].alive);
        }
        for slot in self.destroyed.drain(..) {
            self.entities[slot].id = Entity::NO_ID;
            self.free.push(slot);
        }
    }

    #[inline]
    pub fn entity(&self, slot: Slot) -> &Entity {
        &self.entities[slot]
    }

    #[inline]
    pub fn entity_mut(&mut self, slot: Slot) -> &mut Entity {
        &mut self.entities[slot]
    }

    #[inline]
    pub fn handle(&self, slot: Slot) -> Handle {
        Handle { slot: slot as u32, id: self.entities[slot].id }
    }

    /// The slot of an entity that is alive or was destroyed in this tick.
    #[inline]
    pub fn resolve(&self, handle: Handle) -> Option<Slot> {
        let slot = handle.slot as Slot;
        self.entities.get(slot).is_some_and(|entity| entity.id == handle.id).then_some(slot)
    }

    /// The slot of an entity that is alive.
    pub fn living(&self, handle: Handle) -> Option<Slot> {
        self.resolve(handle).filter(|&slot| self.entities[slot].alive)
    }

    /// Every slot in order of id, with those destroyed in this tick.
    #[inline]
    pub fn order(&self) -> &[Slot] {
        &self.order
    }

    pub fn living_count(&self) -> usize {
        self.order.len() - self.destroyed.len()
    }

    /// The living entities of a kind, in order of id.
    pub fn of_kind(&self, kind: Name) -> impl Iterator<Item = Slot> {
        self.by_kind.get(&kind).into_iter().flatten().copied().filter(|&slot| self.entities[slot].alive)
    }

    /// At least the number of living entities of a kind.
    pub fn count_of_kind(&self, kind: Name) -> usize {
        self.by_kind.get(&kind).map_or(0, Vec::len)
    }

    pub fn player(&self) -> Option<Slot> {
        self.of_kind(Name::new(crate::assets::PLAYER)).next()
    }

    /// The other entities, of one kind or of any, that `slot` would overlap at that offset.
    pub fn touching(&mut self, slot: Slot, kind: Option<Name>, dx: i32, dy: i32) -> Vec<Slot> {
        let area = self.space.body(slot).shape.offset(dx, dy).rect();
        self.space
            .overlapping(area, |other, _| other != slot && kind.is_none_or(|kind| self.entities[other].kind == kind))
    }
}
