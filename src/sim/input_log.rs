//! The input of each tick of a run, stored as stretches of the same input.

use crate::world::Input;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputLog {
    /// The last tick of each stretch, and its input.
    stretches: Vec<(u64, Input)>,
}

impl InputLog {
    /// The last tick that has an input.
    pub fn end(&self) -> u64 {
        self.stretches.last().map_or(0, |(end, _)| *end)
    }

    pub fn at(&self, tick: u64) -> Option<&Input> {
        self.stretches.get(self.stretches.partition_point(|(end, _)| *end < tick)).map(|(_, input)| input)
    }

    pub fn push(&mut self, input: &Input, ticks: u64) {
        let end = self.end() + ticks;
        match self.stretches.last_mut() {
            _ if ticks == 0 => {}
            Some(last) if last.1 == *input && !input.restart => last.0 = end,
            _ => {
                // Sharing a recent equal input is what keeps hours of play small.
                let equal =
                    self.stretches.iter().rev().take(64).map(|(_, earlier)| earlier).find(|&earlier| earlier == input);
                self.stretches.push((end, equal.unwrap_or(input).clone()));
            }
        }
    }

    /// Forgets the ticks after `tick`.
    pub fn truncate(&mut self, tick: u64) {
        self.stretches.truncate(self.stretches.partition_point(|(end, _)| *end < tick) + usize::from(tick > 0));
        if let Some((end, _)) = self.stretches.last_mut() {
            *end = tick.min(*end);
        }
    }

    /// Each stretch's length and input.
    pub fn stretches(&self) -> impl Iterator<Item = (u64, &Input)> {
        let starts = [0].into_iter().chain(self.stretches.iter().map(|(end, _)| *end));
        self.stretches.iter().zip(starts).map(|((end, input), start)| (end - start, input))
    }
}
