//! Who moves in one step of a convoy, who takes whom along, and in what order they step.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::body::Slot;

pub struct Member {
    pub slot: Slot,
    /// The first to take it along. The platform at the root is its own.
    pub carrier: Slot,
    /// The members whose `carrier` it is.
    riders: Range<usize>,
    /// Another member would take it along too.
    is_shared: bool,
    is_left_out: bool,
    turn: usize,
}

pub struct Lineup {
    /// The platform, then its riders, then theirs.
    members: Vec<Member>,
    /// Indices into `members`: by turn, and by the slots of all but the platform.
    turns: Vec<usize>,
    riders: FxHashMap<Slot, usize>,
}

impl Lineup {
    /// Finds the members. They have no turns until they are sorted.
    pub fn gather(platform: Slot, mut taken_along_by: impl FnMut(Slot) -> Vec<Slot>) -> Lineup {
        let member =
            |slot, carrier| Member { slot, carrier, riders: 0..0, is_shared: false, is_left_out: false, turn: 0 };
        let mut members = vec![member(platform, platform)];
        let mut riders = FxHashMap::default();
        let mut next = 0;
        while let Some(&Member { slot: carrier, .. }) = members.get(next) {
            let (first, found) = (members.len(), taken_along_by(carrier));
            members.reserve(found.len());
            riders.reserve(found.len());
            for slot in found.into_iter().filter(|&slot| slot != platform) {
                let index = *riders.entry(slot).or_insert(members.len());
                match members.get_mut(index) {
                    Some(known) => known.is_shared |= known.carrier != carrier,
                    None => members.push(member(slot, carrier)),
                }
            }
            members[next].riders = first..members.len();
            next += 1;
        }
        Lineup { members, turns: Vec::new(), riders }
    }

    /// Gives each member its turn. Ties keep the order in which they were found.
    pub fn sort_by_key(&mut self, key: impl Fn(Slot) -> i32) {
        self.turns = (0..self.members.len()).collect();
        self.turns.sort_by_key(|&index| key(self.members[index].slot));
        for (turn, &index) in self.turns.iter().enumerate() {
            self.members[index].turn = turn;
        }
    }

    /// In turn, without those that are left out.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.turns.iter().map(|&index| &self.members[index]).filter(|member| !member.is_left_out)
    }

    /// Whether it was gathered.
    pub fn contains(&self, slot: Slot) -> bool {
        slot == self.members[0].slot || self.riders.contains_key(&slot)
    }

    /// Whose turn that is, unless it is left out.
    pub fn slot_at(&self, turn: usize) -> Option<Slot> {
        let member = &self.members[self.turns[turn]];
        (!member.is_left_out).then_some(member.slot)
    }

    /// Leaves out the member whose turn that is, with all that it takes along, and gives the first
    /// of their turns. `None` spoils the lineup: it was the platform, or a rider has another carrier.
    pub fn leave_out(&mut self, turn: usize) -> Option<usize> {
        let index = self.turns[turn];
        if index == 0 {
            return None;
        }
        self.members[index].is_left_out = true;
        let mut waiting: Vec<usize> = self.members[index].riders.clone().collect();
        let mut first_turn = turn;
        while let Some(index) = waiting.pop() {
            let rider = &mut self.members[index];
            if rider.is_left_out {
                continue;
            } else if rider.is_shared {
                return None;
            }
            rider.is_left_out = true;
            first_turn = first_turn.min(rider.turn);
            waiting.extend(rider.riders.clone());
        }
        Some(first_turn)
    }
}
