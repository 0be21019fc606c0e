//! Where a tick's time went.

use std::time::{Duration, Instant};

use crate::script::{Effects, Host, Kind, Outcome};
use crate::sim::{Moment, Stopwatch};
use crate::world::{Input, Name};

#[derive(Clone, Default)]
pub struct Profile {
    pub total: Duration,
    /// By the index of each kind.
    pub kinds: Vec<(Name, Duration)>,
    hook_started: Option<Instant>,
}

impl Profile {
    pub fn time_tick(&mut self, moment: &mut Moment, host: &Host, input: &Input) -> (Outcome<()>, Effects) {
        let started = Instant::now();
        self.kinds = moment.content.program.kinds.iter().map(|kind| (kind.name, Duration::ZERO)).collect();
        let result = moment.tick(host, input, Some(self));
        self.total = started.elapsed();
        result
    }
}

impl Stopwatch for Profile {
    fn start(&mut self) {
        self.hook_started = Some(Instant::now());
    }

    fn stop(&mut self, kind: &Kind) {
        self.kinds[kind.index].1 += self.hook_started.take().map_or(Duration::ZERO, |started| started.elapsed());
    }
}
