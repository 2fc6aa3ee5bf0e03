//! Probability mass over whole numbers. It may add up to less than 1, and then stands for a part
//! of a distribution, such as the faces that explode.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::effort::{MAX_VALUES, Work};

/// Values in rising order, each once, with a chance above 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mass(Entries);

/// Under names, most are one number or a test's two, which need no allocation.
type Entries = SmallVec<[(i64, f64); 2]>;

impl Mass {
    pub fn certain(value: i64) -> Self {
        Self(smallvec![(value, 1.0)])
    }

    /// From entries in any order. Those of one value are added up.
    pub fn gather(entries: impl Into<Entries>) -> Self {
        let mut entries = entries.into();
        let is_in_order = entries.is_sorted_by(|one, next| one.0 < next.0);
        if is_in_order && entries.iter().all(|&(_, chance)| chance > 0.0) {
            return Self(entries);
        }
        if let Some(counted) = Self::counted(&entries) {
            return counted;
        }
        // A stable sort is quick on the sorted runs that most callers have.
        entries.sort_by_key(|&(value, _)| value);
        entries.dedup_by(|next, entry| {
            let is_same = next.0 == entry.0;
            if is_same {
                entry.1 += next.1;
            }
            is_same
        });
        entries.retain(|&mut (_, chance)| chance > 0.0);
        Self(entries)
    }

    /// [`Self::gather`] with no sort, if the values are close together.
    fn counted(entries: &[(i64, f64)]) -> Option<Self> {
        let (least, most) =
            entries.iter().fold((i64::MAX, i64::MIN), |(least, most), &(value, _)| {
                (least.min(value), most.max(value))
            });
        let width =
            Some(most.abs_diff(least)).filter(|&width| width <= 2 * entries.len() as u64)?;
        let mut chances = SmallVec::<[f64; 64]>::from_elem(0.0, width as usize + 1);
        let cells = chances.as_mut_slice();
        entries.iter().for_each(|&(value, chance)| cells[value.abs_diff(least) as usize] += chance);
        Some(Self::spaced(least, 1, cells))
    }

    /// A fair die.
    pub fn uniform(sides: i64) -> Self {
        let chance = 1.0 / sides as f64;
        Self(Vec::from_iter((1..sides + 1).map(|face| (face, chance))).into())
    }

    /// `None` on overflow.
    pub fn shifted(mut self, shift: i64, work: &mut Work) -> Option<Self> {
        work.spend(self.len(), 2)?;
        if let Some((least, most)) = self.ends() {
            least.checked_add(shift).and(most.checked_add(shift))?;
        }
        self.0.iter_mut().for_each(|(value, _)| *value += shift);
        Some(self)
    }

    /// From the chances of `first`, `first + stride` and so on, all of which fit in an `i64`.
    pub fn spaced(first: i64, stride: u64, chances: &[f64]) -> Self {
        let possible = (0..).zip(chances).filter(|&(_, &chance)| chance > 0.0);
        let possible =
            possible.map(|(index, &it)| (first.wrapping_add_unsigned(index * stride), it));
        if chances.len() <= 2 {
            return Self(possible.collect());
        }
        // A plain vector is the quicker to fill.
        let mut entries = Vec::with_capacity(chances.len());
        entries.extend(possible);
        Self(entries.into())
    }

    pub fn entries(&self) -> &[(i64, f64)] {
        &self.0
    }

    pub fn only_value(&self) -> Option<i64> {
        if let [(value, _)] = self.0[..] { Some(value) } else { None }
    }

    /// The chance of the values that pass the test.
    pub fn weight_where(&self, test: impl Fn(i64) -> bool) -> f64 {
        self.0.iter().filter(|it| test(it.0)).fold(0.0, |sum, it| sum + it.1)
    }

    /// The same proportions, with a weight of 1.
    pub fn normalised(mut self) -> Self {
        let weight = self.weight();
        self.0.iter_mut().for_each(|(_, chance)| *chance /= weight);
        self
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The least and the greatest value.
    pub fn ends(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.0))
    }

    pub fn weight(&self) -> f64 {
        careful_sum(self.0.iter().map(|&(_, chance)| chance))
    }

    pub fn mean(&self) -> f64 {
        careful_sum(self.0.iter().map(|&(value, chance)| value as f64 * chance)) / self.weight()
    }

    /// `None` if the function fails or the work runs out.
    pub fn map(mut self, work: &mut Work, function: impl Fn(i64) -> Option<i64>) -> Option<Self> {
        work.spend(self.len(), 10)?;
        for (value, _) in self.0.as_mut_slice() {
            *value = function(*value)?;
        }
        Some(Self::gather(self.0))
    }

    /// The part whose values pass the test, and the rest.
    pub fn split(self, test: impl Fn(i64) -> bool) -> (Self, Self) {
        let passes = self.0.iter().filter(|it| test(it.0)).count();
        let mut passing = Entries::with_capacity(passes);
        let mut failing = self.0;
        passing.extend(failing.iter().copied().filter(|it| test(it.0)));
        failing.retain(|it| !test(it.0));
        (Self(passing), Self(failing))
    }

    /// This and `weight` times the other.
    pub fn plus(mut self, other: &Self, weight: f64, work: &mut Work) -> Option<Self> {
        work.spend(self.len() + other.len(), 10)?;
        self.0.extend(other.0.iter().map(|&(value, chance)| (value, chance * weight)));
        Some(Self::gather(self.0)).filter(|sum| sum.len() <= MAX_VALUES)
    }

    /// Combines every value of one with every value of the other.
    pub fn pairs(
        &self,
        other: &Self,
        work: &mut Work,
        combine: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<Self> {
        work.spend(self.len().checked_mul(other.len())?, Work::PER_ENTRY)?;
        let mut entries = Entries::new();
        for &(right, right_chance) in &other.0 {
            for &(left, left_chance) in &self.0 {
                entries.push((combine(left, right)?, left_chance * right_chance));
            }
            // Gathering on the way bounds the memory, and gives up early on too many values.
            if entries.len() > 2 * MAX_VALUES {
                entries = Some(Self::gather(entries)).filter(|it| it.len() <= MAX_VALUES)?.0;
            }
        }
        Some(Self::gather(entries)).filter(|all| all.len() <= MAX_VALUES)
    }

    /// The chances that a value of this is above, equal to and below one of the other.
    pub fn against(&self, other: &Self) -> [f64; 3] {
        let beats = |high: &Self, low: &Self| {
            let mut low = low.0.iter().copied().peekable();
            let mut below = 0.0;
            let mut wins = 0.0;
            let mut ties = 0.0;
            for (total, chance) in high.0.iter().copied() {
                while let Some((_, chance)) = low.next_if(|&(other, _)| other < total) {
                    below += chance;
                }
                wins += chance * below;
                ties += chance * low.peek().filter(|it| it.0 == total).map_or(0.0, |it| it.1);
            }
            (wins, ties)
        };
        let (wins, ties) = beats(self, other);
        let (losses, _) = beats(other, self);
        [wins, ties, losses].map(|chance| chance / (wins + ties + losses))
    }

    /// The entries that are left when no more than these chances are cut from the two ends.
    pub fn without_tails(&self, low: f64, high: f64) -> Range<usize> {
        fn within<'a>(entries: impl Iterator<Item = &'a (i64, f64)>, mut tail: f64) -> usize {
            let fits = |&&(_, chance): &&(i64, f64)| {
                tail -= chance;
                tail >= 0.0
            };
            entries.take_while(fits).count()
        }
        let start = within(self.0.iter(), low);
        start..self.len() - within(self.0[start..].iter().rev(), high)
    }

    pub fn trim(&mut self, low: f64, high: f64) {
        let kept = self.without_tails(low, high);
        self.0.truncate(kept.end);
        self.0.drain(..kept.start);
    }
}

/// Distributions that are being added up, each with a weight.
#[derive(Default)]
pub struct Mixture {
    entries: Entries,
    /// How many there were when they were last gathered.
    gathered: usize,
}

impl Mixture {
    pub fn add(&mut self, mut mass: Mass, weight: f64, work: &mut Work) -> Option<()> {
        mass.0.iter_mut().for_each(|(_, chance)| *chance *= weight);
        if self.entries.is_empty() {
            (self.gathered, self.entries) = (mass.len(), mass.0);
            return Some(());
        }
        work.spend(mass.len(), Work::PER_ENTRY)?;
        // Cases that are next to each other often come to the same.
        if let ([.., last], [only]) = (&mut self.entries[..], mass.entries())
            && last.0 == only.0
        {
            last.1 += only.1;
            return Some(());
        }
        self.entries.extend_from_slice(&mass.0);
        if self.entries.len() > 2 * self.gathered + 10_000 {
            self.entries = std::mem::take(self).finish()?.0;
            self.gathered = self.entries.len();
        }
        Some(())
    }

    pub fn finish(self) -> Option<Mass> {
        Some(Mass::gather(self.entries)).filter(|all| all.len() <= MAX_VALUES)
    }
}

/// Kahan's sum, whose error does not grow with the number of terms.
fn careful_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut sum = 0.0;
    let mut lost = 0.0;
    for term in terms {
        let next = sum + (term - lost);
        (sum, lost) = (next, (next - sum) - (term - lost));
    }
    sum
}
