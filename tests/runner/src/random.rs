//! A linear congruential generator, so that a seed means the same everywhere.
pub struct Random(pub u64);

impl Random {
    /// Neighbouring seeds give unrelated sequences.
    pub fn scattered(seed: u64) -> Random {
        let mixed = Random(seed).bits();
        Random(Random(mixed ^ seed.rotate_left(32)).bits())
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    pub fn bits(&mut self) -> u64 {
        (0..4).fold(0, |bits, _| bits << 16 | self.below(1 << 31) as u64 >> 15)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
