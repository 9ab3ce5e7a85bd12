//! Random numbers, by SplitMix64.

/// Draw from this, and a game on the same seed plays the same again.
#[derive(Clone, Debug)]
pub struct Random(pub(crate) u64);

impl Random {
    /// At least 0, and less than 1.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// At least 0, and less than `limit`.
    #[track_caller]
    pub fn below(&mut self, limit: usize) -> usize {
        assert!(limit > 0, "`below` needs a limit of 1 or more");
        (self.fraction() * limit as f64) as usize
    }
}
