//! What a player can bring to a level from those that lead to it.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::explorer::{Explorer, Quest};
use super::goal::Goal;
use super::moves::roam;
use super::tester::Tester;
use crate::sim::{Options, Start, memory_text};
use crate::world::{Memory, Stored, World, number_of};

/// A level is searched again only for luggage that is worth this much more, so a clock does not count.
const LEAST_GAIN: f64 = 0.1;
const MOST_SEARCHES: usize = 40;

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

/// Roams the game from its first level, for the most that can be brought to the level that `tester` starts in.
pub fn fetch_luggage(tester: &mut Tester, options: &Options, most_ticks: u64) -> Option<Luggage> {
    let (content, target) = (&tester.start.content, &tester.start.world.level_name);
    content.program.calls().find(|call| matches!(call.name.as_str(), "recall" | "saved"))?;
    let first: Rc<str> = content.first_level().ok()?.into();
    let (mut best, mut open) = (BTreeMap::from([(first.clone(), Luggage::default())]), VecDeque::from([first]));
    for _ in 0..MOST_SEARCHES {
        let Some(level) = open.pop_front() else { break };
        let Ok(start) = Start::new(tester.host, content, &best[&level].options_for(&level, options)) else { continue };
        let mut roamer = Tester::new(tester.host, &start.moment, Goal::Leave { to: None }, &[]);
        (roamer.go_on, roamer.ticks) = (tester.go_on, tester.ticks);
        let mut explorer = Explorer::new(roamer, start.seed);
        roam(&mut explorer, Quest { most_ticks, ..Quest::default() });
        tester.ticks = explorer.tester.ticks;
        for (to, luggage) in explorer.progress.arrivals {
            if best.get(&to).is_none_or(|old| luggage.worth() > old.worth() + LEAST_GAIN) {
                open.extend((to != *target && !open.contains(&to)).then(|| to.clone()));
                best.insert(to, luggage);
            }
        }
    }
    best.remove(target).filter(|luggage| luggage.worth() > 0.0)
}
