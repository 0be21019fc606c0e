//! SplitMix64, spelt out so that no dependency update can change a replay.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Random(pub(super) u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    /// From 0 up to, but not including, 1.
    pub fn decimal(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        for (shift, multiplier) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)] {
            bits = (bits ^ bits >> shift).wrapping_mul(multiplier);
        }
        (bits >> 11) as f64 / (1_u64 << 53) as f64
    }
}
