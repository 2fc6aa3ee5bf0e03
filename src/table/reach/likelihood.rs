//! The chance of a result, in one draw and in many.

/// How likely one draw is to give a result at least once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likelihood {
    pub chance: f64,
    /// False with a nested deck, whose odds shift during a draw, and past the work budget.
    pub is_exact: bool,
}

impl Likelihood {
    /// The fewest independent draws that give the result with at least this chance, if any do.
    pub fn draws_for(self, confidence: f64) -> Option<f64> {
        /// Keeps a rounding error from turning exactly 1 draw into 2.
        const SLACK: f64 = 1.0 - 1e-12;
        let draws = libm::log1p(-confidence) / libm::log1p(-self.chance);
        (self.chance > 0.0).then(|| (draws * SLACK).ceil().max(1.0))
    }

    /// The chance that this many independent draws give the result at least once.
    pub fn within(self, draws: f64) -> f64 {
        let chance = -libm::expm1(draws * libm::log1p(-self.chance));
        // Rounding must not make the likely certain.
        if self.chance < 1.0 { chance.min(1.0 - f64::EPSILON) } else { 1.0 }
    }
}
