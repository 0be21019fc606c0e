//! The world: a level and its entities, at one tick. A clone shares the terrain and unchanged fields.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::camera::{Camera, Focus};
use super::entity::{Birth, Entity, Memory, Props};
use super::globals::{Input, Random, Soundtrack, Time};
use super::name::Name;
use super::value::Handle;
use crate::assets::{Level, PLAYER};
use crate::physics::{Body, Rect, Shape, Slot, Space, Terrain};

#[derive(Clone, Default)]
pub struct World {
    /// The tick that is running or ran last; 0 before the first.
    pub tick: u64,
    pub time: Time,
    pub random: Random,
    pub input: Input,
    pub previous_input: Input,
    pub memory: Memory,
    /// What `save` keeps.
    pub saves: Memory,
    pub soundtrack: Soundtrack,
    /// As loaded. For what collides, ask [`World::terrain`].
    pub level: Rc<Level>,
    pub level_name: Rc<str>,
    /// The entity of each of the level's placements, alive or not.
    pub placed: Rc<[Handle]>,
    /// In pixels: how far saves of the level have moved the part of it that the player was in, since it started.
    pub shift: (i32, i32),
    /// Counts the starts of levels, each of which numbers its entities afresh.
    pub level_starts: u64,
    /// What the level started from, and the ticks that its entities have had since, so that it can be run again.
    pub at_level_start: (Random, Memory),
    pub ticks_in_level: u64,
    /// For a copy that must play on in this level, whatever its scripts ask for.
    pub keeps_its_level: bool,
    /// The level to start as this tick ends.
    pub next_level: Option<Rc<str>>,
    pub camera: Camera,
    /// An entity and its body have the same slot.
    pub space: Space,
    entities: Vec<Entity>,
    /// In order of id. It keeps the destroyed until the tick ends.
    order: Vec<Slot>,
    by_kind: FxHashMap<Name, Members>,
    destroyed: Vec<Slot>,
    free: Vec<Slot>,
    last_id: u32,
}

/// The entities of one kind, in order of id.
#[derive(Clone, Default)]
struct Members {
    /// The first is alive, and so are at least half of them.
    slots: VecDeque<Slot>,
    living: usize,
}

impl World {
    pub fn new(seed: u64) -> World {
        World { random: Random::new(seed), ..World::default() }
    }

    /// Swaps in a level with no entities, which ends a pause or a freeze. The tick counts, input, memory, saves,
    /// music and random numbers carry on.
    pub fn clear_for(&mut self, name: Rc<str>, level: Rc<Level>) {
        let old = std::mem::take(self);
        *self = World {
            tick: old.tick,
            at_level_start: (old.random, old.memory.clone()),
            random: old.random,
            input: old.input,
            previous_input: old.previous_input,
            memory: old.memory,
            saves: old.saves,
            soundtrack: old.soundtrack,
            time: Time { elapsed: old.time.elapsed, ..Time::default() },
            level_name: name,
            level_starts: old.level_starts + 1,
            space: Space::new(level.terrain.clone()),
            level,
            ..World::default()
        };
    }

    /// Swaps in another version of the level. `offset_at` tells how far the part of it with that foot has moved.
    pub fn swap_level(&mut self, level: Rc<Level>, offset_at: impl Fn((i32, i32)) -> (i32, i32)) {
        let player = self.player().map(|slot| self.space.body(slot).shape).map(|shape| (shape.x, shape.y));
        let (dx, dy) = offset_at(player.or(self.camera.centre).unwrap_or_default());
        self.shift = (self.shift.0 + dx, self.shift.1 + dy);
        self.camera.shift(dx, dy);
        self.space.swap_terrain(level.terrain.clone(), &offset_at);
        self.level = level;
        for entity in &mut self.entities {
            let shape = entity.birth.shape;
            if let (dx, dy) = offset_at((shape.x, shape.y))
                && (dx, dy) != (0, 0)
            {
                Rc::make_mut(&mut entity.birth).shape = shape.offset(dx, dy);
            }
        }
    }

    pub fn next_id(&self) -> u32 {
        self.last_id.wrapping_add(1)
    }

    /// Adds an entity of `kind` whose `create()` has yet to run.
    pub fn spawn(&mut self, kind: Name, shape: Shape, props: Props, spawner: Option<Slot>) -> Slot {
        let owner = spawner.and_then(|slot| {
            let Entity { kind, persists, birth, .. } = &self.entities[slot];
            if birth.placed.is_some() || kind.as_str() == PLAYER || *persists {
                Some(self.handle(slot))
            } else {
                birth.owner
            }
        });
        let id = self.next_id();
        let birth = Birth {
            shape,
            props,
            random: self.random,
            tick: self.time.elapsed,
            memory: self.memory.clone(),
            owner,
            placed: None,
        };
        self.adopt(Entity::new(id, kind, Rc::new(birth)), World::new_body(id, kind, shape))
    }

    /// Puts an entity back to how it was before its `create()` ran.
    pub fn start_afresh(&mut self, slot: Slot) {
        let Entity { id, kind, birth, .. } = self.entities[slot].clone();
        self.space.insert(slot, World::new_body(id, kind, birth.shape));
        self.entities[slot] = Entity::new(id, kind, birth);
    }

    fn new_body(id: u32, kind: Name, shape: Shape) -> Body {
        let mut body = Body::new(id, shape);
        body.group = group_of(kind);
        body
    }

    /// Adds an entity as it is. Its id is higher than any here.
    pub fn adopt(&mut self, entity: Entity, body: Body) -> Slot {
        let slot = self.free.pop().unwrap_or(self.entities.len());
        self.last_id = entity.id;
        self.order.push(slot);
        let members = self.by_kind.entry(entity.kind).or_default();
        members.slots.push_back(slot);
        members.living += 1;
        self.space.insert(slot, body);
        match self.entities.get_mut(slot) {
            Some(unused) => *unused = entity,
            None => self.entities.push(entity),
        }
        slot
    }

    /// Takes an entity out of collisions and searches. It stays readable until [`World::sweep`].
    pub fn destroy(&mut self, slot: Slot) {
        if !std::mem::take(&mut self.entities[slot].alive) {
            return;
        }
        self.space.remove(slot);
        self.destroyed.push(slot);
        let members = self.by_kind.entry(self.entities[slot].kind).or_default();
        members.living -= 1;
        if members.slots.len() > 2 * members.living {
            members.slots.retain(|&slot| self.entities[slot].alive);
        }
        while members.slots.pop_front_if(|slot| !self.entities[*slot].alive).is_some() {}
    }

    /// Runs no hook. False if there was none of that kind.
    pub fn remove_kind(&mut self, kind: Name) -> bool {
        let slots: Vec<_> = self.of_kind(kind).collect();
        slots.iter().for_each(|&slot| self.destroy(slot));
        self.sweep();
        !slots.is_empty()
    }

    /// Frees the slots of destroyed entities.
    pub fn sweep(&mut self) {
        if self.destroyed.is_empty() {
            return;
        }
        self.order.retain(|&slot| self.entities[slot].alive);
        for members in self.by_kind.values_mut().filter(|members| members.slots.len() > members.living) {
            members.slots.retain(|&slot| self.entities[slot].alive);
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
        let slots = self.by_kind.get(&kind).into_iter().flat_map(|members| &members.slots);
        slots.copied().filter(|&slot| self.entities[slot].alive)
    }

    pub fn count_of_kind(&self, kind: Name) -> usize {
        self.by_kind.get(&kind).map_or(0, |members| members.living)
    }

    /// Swaps each entity that any entity holds for another, or for `()`.
    pub fn replace_handles(&mut self, replace: &impl Fn(Handle) -> Option<Handle>) {
        self.order.iter().for_each(|&slot| self.entities[slot].replace_handles(replace));
    }

    pub fn player(&self) -> Option<Slot> {
        self.of_kind(Name::new(PLAYER)).next()
    }

    pub fn terrain(&self) -> &Terrain {
        self.space.terrain()
    }

    pub fn update_camera(&mut self) {
        let followed = match self.camera.focus {
            Focus::Player => self.player(),
            Focus::Entity(handle) => self.living(handle).or_else(|| self.player()),
            Focus::Point(x, y) => {
                self.camera.centre = Some((x, y));
                None
            }
        };
        if let Some(slot) = followed {
            self.camera.follow(self.space.body(slot).shape);
        }
    }

    /// The part of the level that a view of that size shows, before any shake.
    pub fn steady_view(&self, size: (i32, i32)) -> Rect {
        let mut camera = self.camera;
        if let (None, Some(player)) = (camera.centre, self.player()) {
            camera.follow(self.space.body(player).shape);
        }
        camera.view(self.terrain(), size)
    }

    pub fn view(&self, size: (i32, i32)) -> Rect {
        let (view, (dx, dy)) = (self.steady_view(size), self.camera.shake.offset(self.tick));
        Rect::sized(view.left + dx, view.top + dy, size.0, size.1)
    }

    /// The nearest that the camera may come to the shaken [`World::view`], within the level and its room.
    pub fn view_within_bounds(&self, size: (i32, i32)) -> Rect {
        let view = self.view(size);
        let centre = Some((view.left + size.0 / 2, view.top + size.1 / 2));
        Camera { centre, ..self.camera }.view(self.terrain(), size)
    }

    /// The other entities, of one kind or of any, that `slot` overlaps.
    pub fn touching(&mut self, slot: Slot, kind: Option<Name>) -> Vec<Slot> {
        let area = self.space.body(slot).rect();
        match kind {
            Some(kind) => self.space.overlapping_in_group(area, group_of(kind), |other, _| other != slot),
            None => self.space.overlapping(area, |other, _| other != slot),
        }
    }

    /// The oldest entity of a kind that `slot` would overlap at that offset.
    pub fn first_touching(&mut self, slot: Slot, kind: Name, dx: i32, dy: i32) -> Option<Slot> {
        let area = self.space.body(slot).shape.offset(dx, dy).rect();
        self.space.oldest_overlapping_in_group(area, group_of(kind), |other, _| other != slot)
    }
}

/// Physics knows nothing of kinds, but can search one group of bodies alone.
fn group_of(kind: Name) -> u32 {
    kind.index() as u32
}
