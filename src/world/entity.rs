//! An entity's state, apart from its body.

use std::hash::BuildHasher;
use std::rc::Rc;

use rhai::ImmutableString;
use rpds::RedBlackTreeMap;
use rustc_hash::FxBuildHasher;

use super::globals::Random;
use super::look::Look;
use super::name::Name;
use super::stored::Stored;
use super::value::Handle;
use super::waiting::Waiting;
use crate::assets::{Level, PLAYER};
use crate::physics::Shape;

/// What `prop()` reads.
pub type Props = Rc<[(String, Stored)]>;
/// What `remember` keeps. A change copies only a few entries, so each birth can keep its own.
pub type Memory = RedBlackTreeMap<Rc<str>, Stored>;
/// A script's own fields, in the order that they were made. Snapshots share them until one is written.
pub type Fields = Rc<Vec<(FieldName, Stored)>>;

/// The name of a script's own field. Scripts can compute these, so unlike a [`Name`] it is freed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldName {
    /// Compared first, so that a search seldom reads the text.
    hash: u64,
    text: ImmutableString,
}

impl FieldName {
    pub fn new(text: ImmutableString) -> FieldName {
        FieldName { hash: FxBuildHasher.hash_one(text.as_str()), text }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

/// All that `create()` started from, so that a reload can run it again.
#[derive(Clone)]
pub struct Birth {
    pub shape: Shape,
    pub props: Props,
    pub random: Random,
    /// As `tick()` gave it.
    pub tick: u64,
    pub memory: Memory,
    /// The nearest of its spawner, that one's spawner and so on that was placed, is a player or persists.
    pub owner: Option<Handle>,
    pub placed: Option<Placed>,
}

/// Which of a level's placements an entity came from.
#[derive(Clone)]
pub struct Placed {
    pub level_name: Rc<str>,
    pub level: Rc<Level>,
    pub index: usize,
}

#[derive(Clone)]
pub struct Entity {
    /// From 1, in order of creation within a level.
    pub id: u32,
    pub kind: Name,
    pub alive: bool,
    /// Its `create()` has run to its end.
    pub is_created: bool,
    /// The ids after its own and below this one were given out while its `create()` ran.
    pub next_id_after_create: u32,
    /// It lives on into the next level.
    pub persists: bool,
    pub state: Option<Name>,
    /// Ticks since the state's first run.
    pub state_time: u32,
    pub state_has_run: bool,
    /// Where the state's hook has stopped.
    pub waiting: Option<Waiting>,
    /// Pixels a tick; like the next two, x then y.
    pub velocity: [f64; 2],
    /// What `round_vel` has yet to move: -0.5 to 0.5 px.
    pub fraction: [f64; 2],
    /// What `round_vel` last gave, in pixels.
    pub step: [i32; 2],
    /// What stopped its last move.
    pub blocker: Option<Handle>,
    pub look: Look,
    pub birth: Rc<Birth>,
    pub fields: Fields,
}

impl Entity {
    /// The id in a free slot.
    pub(super) const NO_ID: u32 = 0;
    /// The width and height of a body whose script and level give none.
    pub const DEFAULT_SIDE: i32 = 16;

    pub fn new(id: u32, kind: Name, birth: Rc<Birth>) -> Entity {
        Entity {
            id,
            kind,
            alive: true,
            is_created: false,
            next_id_after_create: id,
            persists: false,
            state: None,
            state_time: 0,
            state_has_run: false,
            waiting: None,
            velocity: [0.0; 2],
            fraction: [0.0; 2],
            step: [0; 2],
            blocker: None,
            look: Look::default(),
            birth,
            fields: Rc::default(),
        }
    }

    /// The player and survivors never start afresh for an edit.
    pub fn carries_on(&self) -> bool {
        self.persists || self.kind.as_str() == PLAYER
    }

    #[inline]
    pub fn field(&self, name: &FieldName) -> Option<&Stored> {
        self.fields.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    #[inline]
    pub fn field_mut(&mut self, name: &FieldName) -> Option<&mut Stored> {
        Rc::make_mut(&mut self.fields).iter_mut().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    #[inline]
    pub fn set_field(&mut self, name: &FieldName, value: Stored) {
        match self.field_mut(name) {
            Some(old) => *old = value,
            None => Rc::make_mut(&mut self.fields).push((name.clone(), value)),
        }
    }

    /// Swaps each entity that it holds for another, or for `()`.
    pub fn replace_handles(&mut self, replace: &impl Fn(Handle) -> Option<Handle>) {
        // What stays the same stays shared with the snapshots.
        let changes = |value: &Stored| value.any_handle(&|handle| replace(handle) != Some(handle));
        if self.fields.iter().any(|(_, value)| changes(value)) {
            Rc::make_mut(&mut self.fields).iter_mut().for_each(|(_, value)| value.replace_handles(replace));
        }
        let owner = self.birth.owner.and_then(replace);
        if owner != self.birth.owner || self.birth.props.iter().any(|(_, value)| changes(value)) {
            let birth = Rc::make_mut(&mut self.birth);
            birth.owner = owner;
            Rc::make_mut(&mut birth.props).iter_mut().for_each(|(_, value)| value.replace_handles(replace));
        }
        self.blocker = self.blocker.and_then(replace);
        self.waiting.iter_mut().for_each(|waiting| waiting.replace_handles(replace));
    }

    pub fn begin_state(&mut self, state: Name) {
        self.state = Some(state);
        self.state_time = 0;
        self.state_has_run = false;
        self.waiting = None;
    }

    /// Counts a tick in the current state, and gives that state.
    #[inline]
    pub fn advance_state(&mut self) -> Option<Name> {
        let state = self.state?;
        if self.state_has_run {
            self.state_time = self.state_time.saturating_add(1);
        }
        self.state_has_run = true;
        Some(state)
    }

    /// Turns the velocity into whole steps and keeps the rest. Rounding the velocity itself
    /// would feed the error back into the speed.
    #[inline]
    pub fn round_velocity(&mut self) {
        for axis in 0..2 {
            let exact = self.fraction[axis] + self.velocity[axis];
            let whole = exact.round_ties_even();
            self.step[axis] = whole as i32;
            self.fraction[axis] = exact - whole;
        }
    }
}
