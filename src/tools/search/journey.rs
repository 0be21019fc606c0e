//! Goes through a game from its first level, to see what can be brought to another.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::explorer::{Explorer, Quest};
use super::goal::Goal;
use super::luggage::Luggage;
use super::moves::roam;
use super::tester::Tester;
use crate::sim::{Options, Start};

/// A level is searched again only for luggage that is worth this much more, so a clock does not count.
const LEAST_GAIN: f64 = 0.1;
const MOST_SEARCHES: usize = 40;

/// The most that can be brought to the level that `tester` starts in.
pub fn fetch_luggage(tester: &mut Tester, options: &Options, most_ticks: u64) -> Option<Luggage> {
    let (content, target) = (&tester.start.content, &tester.start.world.level_name);
    content.program.calls().find(|call| matches!(call.name.as_str(), "recall" | "saved"))?;
    let first: Rc<str> = content.first_level().ok()?.into();
    let (mut best, mut open) = (BTreeMap::from([(first.clone(), Luggage::default())]), VecDeque::from([first]));
    for _ in 0..MOST_SEARCHES {
        let Some(level) = open.pop_front() else { break };
        let Ok(start) = Start::new(tester.host, content, &best[&level].options_for(&level, options)) else { continue };
        let roamer = tester.followed_by(&start.moment, Goal::Leave { to: None }, &[]);
        let mut explorer = Explorer::new(roamer, start.replay.seed);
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
