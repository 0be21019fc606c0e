//! What a player brings to a level from those that lead to it.

use crate::sim::{Options, memory_text};
use crate::world::{Memory, Stored, World, number_of};

/// What is remembered and saved as a level starts.
#[derive(Clone, Default)]
pub struct Luggage {
    pub memory: Memory,
    pub saves: Memory,
}

impl Luggage {
    pub fn on_arrival(world: &World) -> Luggage {
        Luggage { memory: world.at_level_start.1.clone(), saves: world.saves.clone() }
    }

    /// Nothing here knows what any of it means, so more is better.
    pub fn worth(&self) -> f64 {
        self.memory.values().chain(self.saves.values()).map(worth_of).sum()
    }

    pub fn options_for(&self, level: &str, options: &Options) -> Options {
        let (remembered, given_saves) = (memory_text(&self.memory), memory_text(&self.saves));
        Options { level: Some(level.to_owned()), remembered, given_saves, ..options.clone() }
    }

    /// Leaves out each entry that it `still_works` without.
    pub fn lighten(&mut self, mut still_works: impl FnMut(&Luggage) -> bool) {
        let Luggage { memory, saves } = self.clone();
        for (is_a_save, name) in memory.keys().map(|name| (false, name)).chain(saves.keys().map(|name| (true, name))) {
            let mut lighter = self.clone();
            if is_a_save { &mut lighter.saves } else { &mut lighter.memory }.remove_mut(name);
            if still_works(&lighter) {
                *self = lighter;
            }
        }
    }
}

fn worth_of(value: &Stored) -> f64 {
    match value {
        Stored::Array(array) => array.0.iter().map(worth_of).sum(),
        Stored::Map(map) => map.0.values().map(worth_of).sum(),
        Stored::Plain(plain) => match number_of(plain) {
            Some(number) => number.abs() / (number.abs() + 1.0),
            None => f64::from(!plain.is_unit() && plain.as_bool() != Ok(false)),
        },
    }
}
