//! How the runs of a race divide between its two ends.

/// How far an exact chance near 1 may be out.
pub const ROUNDING: f64 = 1e-12;

/// The chances that a run has ended at the target, and at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Split {
    pub reached: f64,
    pub ruined: f64,
}

impl Split {
    /// Takes away any rounding that made the two sum to more than 1.
    pub fn bounded(self) -> Self {
        let sum = (self.reached + self.ruined).max(1.0);
        Self { reached: self.reached / sum, ruined: self.ruined / sum }
    }

    pub fn undecided(self) -> f64 {
        Some(1.0 - self.reached - self.ruined).filter(|&rest| rest > ROUNDING).unwrap_or(0.0)
    }
}
