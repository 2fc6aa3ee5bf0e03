//! A share of the budget for one piece of work that has something better to do than be unwound.

use super::meter::spend;

/// So many units of work. Whoever uses them up is told, and may estimate the rest or explain.
#[derive(Clone, Debug)]
pub struct Allowance {
    left: u64,
    steps_each: usize,
}

impl Allowance {
    /// `steps_each` is what a unit takes from the command's budget.
    pub const fn new(units: u64, steps_each: usize) -> Self {
        Self { left: units, steps_each }
    }

    /// An equal part of what is left, for one of several jobs.
    pub fn share(&self, among: usize) -> Self {
        Self { left: self.left / among.max(1) as u64, ..*self }
    }

    /// `None` if there are not so many left, and then nothing is spent.
    #[inline]
    #[must_use]
    pub fn spend(&mut self, units: usize) -> Option<()> {
        self.left = self.left.checked_sub(units as u64)?;
        spend(units.saturating_mul(self.steps_each));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;

    #[test]
    fn it_runs_out_by_itself_and_draws_on_the_budget() {
        let mut half = Allowance::new(20, 3).share(2);
        let spent = Budget::UNLIMITED.run(|| [6, 5, 4, 1].map(|units| half.spend(units).is_some()));
        assert_eq!(spent, (Ok([true, false, true, false]), 30));
    }
}
