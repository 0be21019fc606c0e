//! How an entity is drawn. Scripts can read all of it, so it is part of the simulation.

use std::fmt;
use std::rc::Rc;

use rhai::ImmutableString;

use crate::assets::{Sprite, Sprites};

/// Red, green, blue and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Color = Color([255; 4]);

    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Color> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Color((number << 8 | 0xff).to_be_bytes())),
            8 => Some(Color(number.to_be_bytes())),
            _ => None,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            opaque if opaque & 0xff == 0xff => write!(formatter, "#{:06x}", opaque >> 8),
            translucent => write!(formatter, "#{translucent:08x}"),
        }
    }
}

#[derive(Clone)]
pub struct Look {
    pub sprite_name: Option<ImmutableString>,
    /// `None` also if there is no such sprite.
    pub sprite: Option<Rc<Sprite>>,
    pub frame: u32,
    /// Ticks that this frame has shown for.
    pub frame_time: f64,
    /// A multiplier; 1 unless set.
    pub sprite_speed: f64,
    /// The last frame has ended since the sprite or frame was set.
    pub sprite_done: bool,
    /// -1 mirrors the sprite; 1 unless set.
    pub facing: i8,
    /// Degrees clockwise.
    pub angle: f64,
    pub color: Color,
    pub visible: bool,
    /// Higher is further back; tiles are 0.
    pub depth: i32,
}

impl Default for Look {
    fn default() -> Look {
        Look {
            sprite_name: None,
            sprite: None,
            frame: 0,
            frame_time: 0.0,
            sprite_speed: 1.0,
            sprite_done: false,
            facing: 1,
            angle: 0.0,
            color: Color::WHITE,
            visible: true,
            depth: 0,
        }
    }
}

impl Look {
    /// Setting the sprite that is already showing does not restart it.
    pub fn set_sprite(&mut self, name: Option<ImmutableString>, sprites: &Sprites) {
        if self.sprite_name != name {
            self.sprite_name = name;
            self.find_sprite(sprites);
            self.set_frame(0);
        }
    }

    pub fn find_sprite(&mut self, sprites: &Sprites) {
        self.sprite = self.sprite_name.as_ref().and_then(|name| sprites.get(name)).cloned();
    }

    pub fn set_frame(&mut self, frame: i64) {
        let count = self.sprite.as_ref().map_or(i64::from(i32::MAX), |sprite| sprite.frames.len() as i64);
        self.frame = frame.rem_euclid(count) as u32;
        self.frame_time = 0.0;
        self.sprite_done = false;
    }

    /// Advances the sprite by one tick; a negative speed plays it backward.
    #[inline]
    pub fn animate(&mut self) {
        if self.sprite_name.is_none() {
            return;
        }
        let Some(sprite) = &self.sprite else {
            // A script that waits for a missing sprite to end must not wait for ever.
            self.sprite_done = true;
            return;
        };
        let last = sprite.frames.len() as u32 - 1;
        self.frame = self.frame.min(last);
        self.frame_time += self.sprite_speed.abs();
        for _ in 0..=last {
            let ticks = sprite.frames[self.frame as usize].ticks;
            if self.frame_time < ticks {
                return;
            }
            self.frame_time -= ticks;
            let (start, end, step) = if self.sprite_speed < 0.0 { (last, 0, -1) } else { (0, last, 1) };
            self.sprite_done |= self.frame == end;
            self.frame = if self.frame == end { start } else { self.frame.wrapping_add_signed(step) };
        }
        self.frame_time = 0.0;
    }
}
