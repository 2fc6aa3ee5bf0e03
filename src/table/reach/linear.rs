//! Solving `(I − M) x = b`, where `M` has no negative entry.

use crate::base::budget;

/// The square matrix `I − M`, a row at a time.
pub struct System(Vec<Vec<f64>>);

impl System {
    /// A system whose `M` is all zeros.
    pub fn new(size: usize) -> Self {
        let row = |row| (0..size).map(|column| f64::from(row == column)).collect();
        Self((0..size).map(row).collect())
    }

    /// Adds to one entry of `M`.
    pub fn add(&mut self, row: usize, column: usize, amount: f64) {
        self.0[row][column] -= amount;
    }

    /// Gaussian elimination, which leaves `x` in place of `b` and returns the multiplications made.
    ///
    /// It needs no row swaps: every pivot is positive exactly when the powers of `M` die away.
    /// Otherwise the error is the first row whose pivot is not, which lies on a loop that grows.
    pub fn solve(mut self, b: &mut [f64]) -> Result<usize, usize> {
        let size = b.len();
        let mut work = size * size;
        for at in 0..size {
            let (above, below) = self.0.split_at_mut(at + 1);
            let pivot = &above[at];
            if pivot[at] <= 0.0 || pivot[at].is_nan() {
                return Err(at);
            }
            for (offset, row) in below.iter_mut().enumerate().filter(|(_, row)| row[at] != 0.0) {
                let factor = row[at] / pivot[at];
                row[at..].iter_mut().zip(&pivot[at..]).for_each(|(cell, it)| *cell -= factor * it);
                b[at + 1 + offset] -= factor * b[at];
                work += size - at;
                budget::spend(size - at);
            }
        }
        for (at, row) in self.0.iter().enumerate().rev() {
            let known: f64 = row[at + 1..].iter().zip(&b[at + 1..]).map(|(a, x)| a * x).sum();
            b[at] = (b[at] - known) / row[at];
        }
        Ok(work)
    }
}
