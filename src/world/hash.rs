//! A fingerprint of the whole simulation, the same on every platform and build.

use std::fmt::{self, Write};

use super::{Entity, Look, World, to_json};

/// 64-bit FNV-1a over text.
struct Fingerprint(u64);

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

impl World {
    pub fn hash(&self) -> u64 {
        let mut fingerprint = Fingerprint(0xcbf2_9ce4_8422_2325);
        // Writing to a fingerprint cannot fail.
        _ = self.write_state(&mut fingerprint);
        fingerprint.0
    }

    fn write_state(&self, out: &mut impl Write) -> fmt::Result {
        write!(out, "{} {} {} {} {:?}", self.tick, self.random.0, self.level_name, self.last_id, self.next_level)?;
        self.input.actions().iter().try_for_each(|action| write!(out, " {action}"))?;
        self.memory.iter().try_for_each(|(name, value)| write!(out, " {name}={}", to_json(value)))?;
        for &slot in &self.order {
            let (body, entity) = (self.space.body(slot), self.entity(slot));
            let (shape, Entity { id, kind, state, state_time, velocity, fraction, step, .. }) = (body.shape, entity);
            write!(out, "\n{id} {kind} {state:?} {state_time} {velocity:?} {fraction:?} {step:?}")?;
            write!(out, " {} {} {} {} {:?}", shape.x, shape.y, shape.w, shape.h, body.previous)?;
            write!(out, " {} {} {:?}", body.body_type as u8, body.ghost, entity.blocker.map(|blocker| blocker.id))?;
            let Look { frame, frame_time, sprite_speed, sprite_done, facing, angle, color, visible, depth, .. } =
                &entity.look;
            write!(
                out,
                " {} {frame} {frame_time} {sprite_speed} {sprite_done}",
                entity.look.sprite_name.as_deref().map_or("", |name| name)
            )?;
            write!(out, " {facing} {angle} {color} {visible} {depth}")?;
            entity.fields.iter().try_for_each(|(name, value)| write!(out, " {name}={}", to_json(value)))?;
        }
        Ok(())
    }
}
