//! The recent past, as a few snapshots and the inputs between them. Any tick is rebuilt by
//! simulating from the snapshot before it, under the scripts that ran then.

use std::collections::{BTreeMap, VecDeque};

use crate::script::Host;
use crate::sim::{InputLog, Moment, TICKS_PER_SECOND};

const HISTORY: u64 = 60 * TICKS_PER_SECOND;
/// Ticks between temporary snapshots. They are kept only near the tick shown, to make an undo or a scrub step quick.
const SHORT_STRIDE: u64 = 8;

struct Snapshot {
    /// What the next tick ran from. If the files were reloaded at this tick, it is the moment after that.
    moment: Moment,
    is_temporary: bool,
}

pub struct Timeline {
    /// In order of tick; never empty.
    snapshots: VecDeque<Snapshot>,
    /// From the very first tick, for recording.
    pub inputs: InputLog,
    /// The first tick after which the files changed.
    pub first_reload: Option<u64>,
    /// What the designer did that no keys can, such as "the player was dragged", by the tick that it came after.
    pub interventions: BTreeMap<u64, String>,
    /// The tick after which the player first did anything. Until then, any replay has the controls.
    pub takeover: Option<u64>,
}

/// Ticks between lasting snapshots: more for big worlds, to bound the memory.
fn stride(moment: &Moment) -> u64 {
    (moment.world.living_count() as u64 / 16).clamp(32, 600)
}

impl Timeline {
    pub fn new(start: &Moment) -> Timeline {
        Timeline {
            snapshots: [Snapshot { moment: start.clone(), is_temporary: false }].into(),
            inputs: InputLog::default(),
            first_reload: None,
            interventions: BTreeMap::new(),
            takeover: None,
        }
    }

    /// The oldest and newest ticks that can be shown.
    pub fn range(&self) -> (u64, u64) {
        (self.snapshots[0].moment.world.tick, self.inputs.end())
    }

    fn count_before(&self, tick: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.moment.world.tick < tick)
    }

    /// The snapshot that the tick after `tick` ran from, if there is one.
    pub fn snapshot_at(&self, tick: u64) -> Option<&Moment> {
        self.snapshots
            .get(self.count_before(tick))
            .map(|snapshot| &snapshot.moment)
            .filter(|moment| moment.world.tick == tick)
    }

    /// Makes `now` the newest moment, forgetting any that came after it.
    pub fn branch_from(&mut self, now: &Moment) {
        let tick = now.world.tick;
        self.inputs.truncate(tick);
        self.first_reload.take_if(|first| *first > tick);
        self.interventions.split_off(&(tick + 1));
        self.takeover.take_if(|takeover| *takeover > tick);
        self.snapshots.truncate(self.count_before(tick));
        self.snapshots.push_back(Snapshot { moment: now.clone(), is_temporary: false });
    }

    /// Takes a snapshot of the newest moment if one is due.
    pub fn snapshot_if_due(&mut self, now: &Moment) {
        let tick = now.world.tick;
        let age = |snapshot: Option<&Snapshot>| tick - snapshot.map_or(0, |snapshot| snapshot.moment.world.tick);
        if age(self.snapshots.back()) < SHORT_STRIDE {
            return;
        }
        self.snapshots.retain(|snapshot| !snapshot.is_temporary);
        let is_temporary = age(self.snapshots.back()) < stride(now);
        self.snapshots.push_back(Snapshot { moment: now.clone(), is_temporary });
        while self.snapshots.get(1).is_some_and(|second| age(Some(second)) >= HISTORY) {
            self.snapshots.pop_front();
        }
    }

    /// The moment at the end of `tick`, as it happened, and after any intervention there. The newest tick is also after
    /// any reload since.
    pub fn rebuild(&mut self, host: &Host, tick: u64) -> Moment {
        let own_snapshot = u64::from(tick == self.inputs.end() || self.interventions.contains_key(&tick));
        let mut moment = self.snapshots[self.count_before(tick + own_snapshot).max(1) - 1].moment.clone();
        let (start, spacing) = (moment.world.tick, SHORT_STRIDE.max(stride(&moment) / 16));
        if tick > start + spacing {
            self.snapshots.retain(|snapshot| !snapshot.is_temporary || snapshot.moment.world.tick == start);
        }
        while moment.world.tick < tick {
            if moment.world.tick > start && (moment.world.tick - start).is_multiple_of(spacing) {
                self.snapshots.insert(
                    self.count_before(moment.world.tick),
                    Snapshot { moment: moment.clone(), is_temporary: true },
                );
            }
            let input = self.inputs.at(moment.world.tick + 1).cloned().unwrap_or_default();
            let (result, _) = host.without_backstop(|| moment.tick(host, &input, None));
            debug_assert!(result.is_ok(), "a tick that ran before must run again");
        }
        moment
    }
}
