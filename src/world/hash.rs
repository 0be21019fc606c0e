//! Ways to tell two worlds apart.

use std::fmt::{self, Write};

use super::entity::Entity;
use super::globals::{Soundtrack, Time};
use super::look::Look;
use super::state::World;

/// 64-bit FNV-1a over text.
struct Fingerprint(u64);

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

// The hash's text is spelt out, since Rust does not promise to keep its `{:?}` as it is.
fn optional(value: Option<impl fmt::Display>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({value})"))
}

fn decimal(number: f64) -> String {
    match number.abs() {
        size if size != 0.0 && !(1e-4..1e16).contains(&size) => format!("{number:e}"),
        size if size.fract() == 0.0 => format!("{number:.1}"),
        _ => number.to_string(),
    }
}

impl World {
    /// The fingerprint that `sim` prints, the same on every platform and in every release. So it must
    /// go on leaving out what only [`World::complete_state`] has.
    pub fn hash(&self) -> u64 {
        let mut fingerprint = Fingerprint(0xcbf2_9ce4_8422_2325);
        // Writing to a fingerprint cannot fail.
        _ = self.write_state(&mut fingerprint);
        fingerprint.0
    }

    /// Everything that can change the future, as text to compare.
    pub fn complete_state(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = self.write_state(&mut text).and_then(|()| self.write_what_the_hash_leaves_out(&mut text));
        text
    }

    fn write_what_the_hash_leaves_out(&self, out: &mut impl Write) -> fmt::Result {
        write!(out, "\n{:?} {:?} {:?} {}", self.input, self.previous_input, self.camera, self.level_starts)?;
        write!(out, " {:?} {:?} {}", self.time, self.soundtrack, self.space.hidden_state())?;
        for &slot in self.order() {
            let Entity { id, state_has_run, birth, .. } = self.entity(slot);
            write!(
                out,
                "\n{id} {slot} {state_has_run} {:?} {} {} {:?}",
                birth.shape, birth.random.0, birth.tick, birth.owner
            )?;
            birth.props.iter().try_for_each(|(name, value)| write!(out, " {name}={}", value.to_json()))?;
        }
        Ok(())
    }

    /// Nothing, for a game that keeps to the first release's API.
    fn write_what_later_functions_changed(&self, out: &mut impl Write) -> fmt::Result {
        let Time { elapsed, is_paused, frozen_for, .. } = self.time;
        if elapsed != self.tick || is_paused || frozen_for > 0 {
            write!(out, " time {elapsed} {is_paused} {frozen_for}")?;
        }
        let Soundtrack { music, music_volume, sound_volume } = &self.soundtrack;
        if self.soundtrack != Soundtrack::default() {
            write!(out, " music {} {music_volume} {sound_volume}", music.name)?;
        }
        self.saves.iter().try_for_each(|(name, value)| write!(out, " saved {name}={}", value.to_json()))
    }

    fn write_state(&self, out: &mut impl Write) -> fmt::Result {
        let next_level = optional(self.next_level.as_deref().map(serde_json::Value::from));
        let last_id = self.next_id().wrapping_sub(1);
        write!(out, "{} {} {} {last_id} {next_level}", self.tick, self.random.0, self.level_name)?;
        self.input.actions().iter().try_for_each(|action| write!(out, " {action}"))?;
        self.memory.iter().try_for_each(|(name, value)| write!(out, " {name}={}", value.to_json()))?;
        self.write_what_later_functions_changed(out)?;
        for &slot in self.order() {
            let (body, entity) = (self.space.body(slot), self.entity(slot));
            let (shape, Entity { id, kind, state, state_time, velocity, fraction, step, .. }) = (body.shape, entity);
            write!(out, "\n{id} {kind} {} {state_time}", optional(state.map(|state| format!("\"{state}\""))))?;
            for [x, y] in [velocity.map(decimal), fraction.map(decimal), step.map(|pixels| pixels.to_string())] {
                write!(out, " [{x}, {y}]")?;
            }
            write!(out, " {} {} {} {} ({}, {})", shape.x, shape.y, shape.w, shape.h, body.previous.0, body.previous.1)?;
            write!(out, " {} {} {}", body.body_type as u8, body.ghost, optional(entity.blocker.map(|other| other.id)))?;
            let Look { frame, frame_time, sprite_speed, sprite_done, facing, angle, color, visible, depth, .. } =
                &entity.look;
            write!(
                out,
                " {} {frame} {frame_time} {sprite_speed} {sprite_done}",
                entity.look.sprite_name.as_deref().map_or("", |name| name)
            )?;
            write!(out, " {facing} {angle} {color} {visible} {depth}")?;
            out.write_str(if entity.persists { " persists" } else { "" })?;
            entity.fields.iter().try_for_each(|(name, value)| write!(out, " {}={}", name.as_str(), value.to_json()))?;
        }
        Ok(())
    }
}
