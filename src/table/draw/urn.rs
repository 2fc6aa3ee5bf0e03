//! Shares from which choices can be taken out, one draw at a time.

use crate::base::random::Generator;

/// A Fenwick tree of shares, so that a draw and a removal each take O(log n).
pub struct Urn {
    shares: Vec<u128>,
    /// `sums[i - 1]` is the sum of the last `i & -i` of the first `i` shares.
    sums: Vec<u128>,
    total: u128,
}

impl Urn {
    pub const BYTES_A_CHOICE: usize = 2 * size_of::<u128>();

    /// `shares` are the rows' and then the default's.
    pub fn new(shares: Vec<u128>) -> Self {
        let mut sums = shares.clone();
        for count in 1..=sums.len() {
            let covered = sums[count - 1];
            if let Some(parent) = sums.get_mut(count + lowest_bit(count) - 1) {
                *parent += covered;
            }
        }
        Self { total: shares.iter().sum(), shares, sums }
    }

    /// Whether any row, as against the default, can still come up.
    pub fn has_rows(&self) -> bool {
        self.total > self.shares.last().copied().unwrap_or(0)
    }

    /// Picks a choice, unless every share is 0.
    pub fn choose(&self, generator: &mut Generator) -> Option<usize> {
        let mut number = (self.total > 0).then(|| generator.below_wide(self.total))?;
        let mut passed = 0;
        for step in (0..=self.sums.len().ilog2()).rev().map(|power| 1 << power) {
            if let Some(&sum) = self.sums.get(passed + step - 1).filter(|&&sum| sum <= number) {
                number -= sum;
                passed += step;
            }
        }
        Some(passed)
    }

    /// Makes a choice's share 0.
    pub fn take_out(&mut self, choice: usize) {
        let share = std::mem::take(&mut self.shares[choice]);
        self.total -= share;
        let mut count = choice + 1;
        while let Some(sum) = self.sums.get_mut(count - 1) {
            *sum -= share;
            count += lowest_bit(count);
        }
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
