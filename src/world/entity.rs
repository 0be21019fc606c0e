//! An entity's state, apart from its body.

use std::rc::Rc;

use rhai::Dynamic;

use super::{Look, Memory, Name, Random, replace_handles};
use crate::physics::Shape;

/// How scripts hold an entity. The id tells it from a later tenant of the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub(super) slot: u32,
    pub id: u32,
}

/// What `prop()` reads.
pub type Props = Rc<[(String, Dynamic)]>;

/// All that `create()` started from, so that a reload can run it again.
#[derive(Clone)]
pub struct Birth {
    pub shape: Shape,
    pub props: Props,
    pub random: Random,
    pub tick: u64,
    pub memory: Memory,
}

#[derive(Clone)]
pub struct Entity {
    /// From 1, in order of creation within a level.
    pub id: u32,
    pub kind: Name,
    pub alive: bool,
    pub state: Option<Name>,
    /// Ticks since the state's first run.
    pub state_time: u32,
    pub state_has_run: bool,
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
    /// The script's own fields, shared with snapshots until one is written.
    pub fields: Rc<Vec<(Name, Dynamic)>>,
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
            state: None,
            state_time: 0,
            state_has_run: false,
            velocity: [0.0; 2],
            fraction: [0.0; 2],
            step: [0; 2],
            blocker: None,
            look: Look::default(),
            birth,
            fields: Rc::default(),
        }
    }

    #[inline]
    pub fn field(&self, name: Name) -> Option<&Dynamic> {
        self.fields.iter().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    #[inline]
    pub fn set_field(&mut self, name: Name, value: Dynamic) {
        let fields = Rc::make_mut(&mut self.fields);
        match fields.iter_mut().find(|(other, _)| *other == name) {
            Some((_, old)) => *old = value,
            None => fields.push((name, value)),
        }
    }

    /// Swaps each entity that it holds for another, or for `()`.
    pub fn replace_handles(&mut self, replace: &impl Fn(Handle) -> Option<Handle>) {
        let fields = Rc::make_mut(&mut self.fields).iter_mut().map(|(_, value)| value);
        let props = Rc::make_mut(&mut Rc::make_mut(&mut self.birth).props).iter_mut().map(|(_, value)| value);
        fields.chain(props).for_each(|value| replace_handles(value, replace));
        self.blocker = self.blocker.and_then(replace);
    }

    /// Counts a tick in the current state, and gives that state.
    #[inline]
    pub fn advance_state(&mut self) -> Option<Name> {
        let state = self.state?;
        self.state_time = self.state_time.saturating_add(u32::from(std::mem::replace(&mut self.state_has_run, true)));
        Some(state)
    }

    /// Turns the velocity into whole steps and keeps the rest. Rounding the velocity itself
    /// would feed the error back into the speed.
    #[inline]
    pub fn round_velocity(&mut self) {
        for axis in 0..2 {
            let exact = self.fraction[axis] + self.velocity[axis];
            let whole = exact.round_ties_even();
            (self.step[axis], self.fraction[axis]) = (whole as i32, exact - whole);
        }
    }
}
