//! The probability machine: exact probabilities in order, and a draw among them.

mod probability;
#[cfg(test)]
mod tests;

use num_integer::Integer;
pub use probability::{Probability, ProbabilityError};

use crate::base::random::Generator;

/// Holds probabilities in order and picks the index of one.
///
/// One random number is compared with the running total. So the choice that takes the total past
/// 1 is cut short, later ones are never picked, and whatever is left below 1 goes to the
/// **default choice**, whose index is [`len`](Self::len). All of it is done in whole numbers over
/// a common denominator, so six sixths leave nothing.
///
/// A draw takes `&self` and O(log n) time: threads share a machine, each with its own
/// [`Generator`]. To change one that is shared, put it in a [`std::sync::RwLock`].
///
/// ```
/// use oddtome::{Machine, Seed};
///
/// let mut machine = Machine::new();
/// for chance in ["0.1", "0.2", "0.3"] {
///     machine.add(chance.parse()?)?;
/// }
/// assert_eq!(machine.default_probability().to_string(), "40%");
/// assert!(machine.choose(&mut Seed::fresh().generator()) <= machine.len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    probabilities: Vec<Probability>,
    /// The least common denominator of `probabilities`.
    denominator: u128,
    /// The running total after each choice, over `denominator`, stopping at 1.
    totals: Vec<u128>,
    /// The leading 64 bits of each total, which are much quicker to search.
    rough_totals: Vec<u64>,
}

/// Why a [`Machine`] was left unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MachineError {
    /// No choice has this index.
    #[error("There is no choice with the index {0}.")]
    NoSuchChoice(usize),
    /// The probabilities have no common denominator of 128 bits.
    #[error(
        "These chances need a common denominator of more than 128 bits, which is the limit. \
         Round some of them to percentages."
    )]
    DenominatorTooLarge,
}

impl Machine {
    /// An empty machine, which always picks the default choice, 0.
    pub const fn new() -> Self {
        Self {
            probabilities: Vec::new(),
            denominator: 1,
            totals: Vec::new(),
            rough_totals: Vec::new(),
        }
    }

    /// A machine with these choices, in this order.
    pub fn with_choices(
        probabilities: impl IntoIterator<Item = Probability>,
    ) -> Result<Self, MachineError> {
        let mut machine = Self::new();
        for probability in probabilities {
            machine.add(probability)?;
        }
        Ok(machine)
    }

    /// Adds a choice at the end and returns its index.
    pub fn add(&mut self, probability: Probability) -> Result<usize, MachineError> {
        let own = probability.denominator();
        if !self.denominator.is_multiple_of(own) {
            // The denominator at least doubles, so this pass is made 128 times at most.
            let factor = own / own.gcd(&self.denominator);
            self.denominator =
                self.denominator.checked_mul(factor).ok_or(MachineError::DenominatorTooLarge)?;
            self.totals.iter_mut().for_each(|total| *total *= factor);
            self.rough_totals = self.totals.iter().map(|&total| self.rough(total)).collect();
        }
        let share = probability.numerator() * (self.denominator / own);
        let total = self.total_before(self.len()).saturating_add(share).min(self.denominator);
        self.totals.push(total);
        self.rough_totals.push(self.rough(total));
        self.probabilities.push(probability);
        Ok(self.len() - 1)
    }

    /// Removes a choice and returns its probability. Later choices move down by one.
    pub fn remove(&mut self, index: usize) -> Result<Probability, MachineError> {
        self.replace(index, None)
    }

    /// Gives a choice a new probability and returns the old one.
    pub fn change(
        &mut self,
        index: usize,
        probability: Probability,
    ) -> Result<Probability, MachineError> {
        self.replace(index, Some(probability))
    }

    /// Removes every choice.
    pub fn reset(&mut self) {
        *self = Self::new();
    }

    /// The number of choices, which is also the index of the default choice.
    pub fn len(&self) -> usize {
        self.probabilities.len()
    }

    /// Whether there is only the default choice.
    pub fn is_empty(&self) -> bool {
        self.probabilities.is_empty()
    }

    /// The probability that a choice was given.
    pub fn probability_of(&self, index: usize) -> Option<Probability> {
        self.probabilities.get(index).copied()
    }

    /// The probability that [`choose`](Self::choose) returns `index`, the default's included.
    pub fn real_probability_of(&self, index: usize) -> Option<Probability> {
        (index <= self.len()).then(|| self.real_probability(index))
    }

    /// What the choices leave to the default.
    pub fn default_probability(&self) -> Probability {
        self.real_probability(self.len())
    }

    /// Picks an index from 0 to [`len`](Self::len), inclusive.
    #[inline]
    pub fn choose(&self, generator: &mut Generator) -> usize {
        self.choice_at(generator.below_wide(self.denominator))
    }

    /// The first choice whose running total is above `number`.
    #[inline]
    fn choice_at(&self, number: u128) -> usize {
        let rough_number = self.rough(number);
        let index = self.rough_totals.partition_point(|&total| total <= rough_number);
        if self.total_before(index) <= number {
            return index;
        }
        // A total above the number has the same leading bits.
        self.totals.partition_point(|&total| total <= number)
    }

    /// A number up to the denominator, less the low bits that keep it from fitting in 64.
    #[inline]
    fn rough(&self, number: u128) -> u64 {
        (number >> u64::BITS.saturating_sub(self.denominator.leading_zeros())) as u64
    }

    fn real_probability(&self, index: usize) -> Probability {
        let total = self.totals.get(index).copied().unwrap_or(self.denominator);
        Probability::share(total - self.total_before(index), self.denominator)
    }

    #[inline]
    fn total_before(&self, index: usize) -> u128 {
        index.checked_sub(1).map_or(0, |previous| self.totals[previous])
    }

    /// Rebuilds from scratch, so that a seed's choices depend on the probabilities alone and not
    /// on the edits that led to them.
    fn replace(
        &mut self,
        index: usize,
        replacement: Option<Probability>,
    ) -> Result<Probability, MachineError> {
        let old = self.probability_of(index).ok_or(MachineError::NoSuchChoice(index))?;
        let before = self.probabilities[..index].iter().copied();
        let after = self.probabilities[index + 1..].iter().copied();
        *self = Self::with_choices(before.chain(replacement).chain(after))?;
        Ok(old)
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self::new()
    }
}
