//! Ways to tell two worlds apart.

use std::fmt::{self, Write};

use super::entity::Entity;
use super::look::Look;
use super::state::World;

impl World {
    /// The fingerprint that `sim` prints: 64-bit FNV-1a, which is the same on every system.
    pub fn hash(&self) -> u64 {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.complete_state().bytes().fold(0xcbf2_9ce4_8422_2325, mix)
    }

    /// Everything that can change the future, as text to compare.
    pub fn complete_state(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = self.write_state(&mut text);
        text
    }

    fn write_state(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "{} {:?} {:?} {}", self.tick, self.time, self.random, self.next_id())?;
        writeln!(out, "{} {} {:?}", self.level_name, self.level_starts, self.next_level)?;
        writeln!(out, "{:?} {:?} {:?} {:?}", self.input, self.previous_input, self.camera, self.soundtrack)?;
        for memory in [&self.memory, &self.saves] {
            writeln!(out, "{:?}", Vec::from_iter(memory))?;
        }
        for &slot in self.order() {
            let (body, entity) = (self.space.body(slot), self.entity(slot));
            let Entity { id, kind, persists, state, state_time, state_has_run, birth, .. } = entity;
            write!(out, "{id} {slot} {kind} {persists} {state:?} {state_time} {state_has_run} {:?}", entity.waiting)?;
            write!(out, " {:?} {:?} {:?} {}", body.shape, body.previous, body.body_type, body.ghost)?;
            write!(out, " {:?} {:?} {:?} {:?}", entity.velocity, entity.fraction, entity.step, entity.blocker)?;
            let Look { sprite_name, frame, frame_time, sprite_speed, sprite_done, facing, angle, .. } = &entity.look;
            write!(out, " {sprite_name:?} {frame} {frame_time} {sprite_speed} {sprite_done} {facing} {angle}")?;
            write!(out, " {} {} {}", entity.look.color, entity.look.visible, entity.look.depth)?;
            let placed = birth.placed.as_ref().map(|placed| (&placed.level_name, placed.index));
            write!(out, " {placed:?} {:?}", birth.props)?;
            write!(out, " {:?} {:?} {} {:?}", birth.shape, birth.random, birth.tick, birth.owner)?;
            entity.fields.iter().try_for_each(|(name, value)| write!(out, " {}={value:?}", name.as_str()))?;
            writeln!(out)?;
        }
        out.write_str(&self.space.hidden_state())
    }
}
