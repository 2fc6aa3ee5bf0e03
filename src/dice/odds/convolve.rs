//! Sums of independent rolls, by convolution.
//!
//! Nothing here goes through a Fourier transform, whose noise would swamp the rare totals that
//! players most want to know about. A fair die is added with running sums, in time that does not
//! depend on its number of sides.

use num_integer::Integer;

use super::effort::{MAX_VALUES, Work};
use super::mass::Mass;

/// From this many sides, running sums are quicker than multiplying out.
const WIDE: usize = 16;

/// The sum of one value from each.
pub fn add(left: &Mass, right: &Mass, work: &mut Work) -> Option<Mass> {
    let (Some(left_ends), Some(right_ends)) = (left.ends(), right.ends()) else {
        return Some(Mass::default());
    };
    left_ends.0.checked_add(right_ends.0).and(left_ends.1.checked_add(right_ends.1))?;
    work.spend(left.len() + right.len(), 10)?;
    let stride = stride(left).gcd(&stride(right)).max(1);
    match (Row::of(left, stride), Row::of(right, stride)) {
        (Some(left), Some(right)) => left.add(&right, work)?.into_mass(),
        _ => left.pairs(right, work, i64::checked_add),
    }
}

/// The sum of `count` values, each from `one`.
pub fn repeat(one: &Mass, count: usize, work: &mut Work) -> Option<Mass> {
    if count == 1 {
        return Some(one.clone());
    }
    let Some((least, most)) = one.ends().filter(|_| count > 0) else {
        return Some(Mass::certain(0));
    };
    least.checked_mul(count as i64).and(most.checked_mul(count as i64))?;
    let Some(row) = Row::of(one, stride(one).max(1)) else {
        return (1..count).try_fold(one.clone(), |sum, _| add(&sum, one, work));
    };
    let mut sum = row.clone();
    if row.is_wide_and_fair() {
        // Refuses at once what would otherwise use up the whole budget first.
        if count * (row.chances.len() - 1) >= MAX_VALUES {
            return None;
        }
        for _ in 1..count {
            sum = sum.add(&row, work)?;
        }
    } else {
        for bit in (0..count.ilog2()).rev() {
            sum = sum.add(&sum, work)?;
            if count >> bit & 1 == 1 {
                sum = sum.add(&row, work)?;
            }
        }
    }
    sum.into_mass()
}

/// The greatest step that leads from the least value to all the others; 0 for one value.
fn stride(mass: &Mass) -> u64 {
    let mut stride = 0;
    for pair in mass.entries().windows(2) {
        stride = pair[1].0.abs_diff(pair[0].0).gcd(&stride);
        if stride == 1 {
            break;
        }
    }
    stride
}

/// The chances of evenly spaced values.
#[derive(Clone)]
struct Row {
    first: i64,
    stride: u64,
    chances: Vec<f64>,
}

impl Row {
    /// `None` if the row would be nearly all gaps.
    fn of(mass: &Mass, stride: u64) -> Option<Self> {
        let (first, last) = mass.ends()?;
        let length = usize::try_from(last.abs_diff(first) / stride).ok()?.checked_add(1)?;
        if length > (16 * mass.len()).min(MAX_VALUES) {
            return None;
        }
        let mut chances = vec![0.0; length];
        for &(value, chance) in mass.entries() {
            let offset = value.abs_diff(first);
            chances[(if stride == 1 { offset } else { offset / stride }) as usize] = chance;
        }
        Some(Self { first, stride, chances })
    }

    fn into_mass(self) -> Option<Mass> {
        Some(Mass::spaced(self.first, self.stride, &self.chances))
            .filter(|it| it.len() <= MAX_VALUES)
    }

    fn is_wide_and_fair(&self) -> bool {
        self.chances.len() >= WIDE && self.chances.iter().all(|&chance| chance == self.chances[0])
    }

    fn add(&self, other: &Self, work: &mut Work) -> Option<Self> {
        let (short, long) =
            if self.chances.len() < other.chances.len() { (self, other) } else { (other, self) };
        let length = short.chances.len() + long.chances.len() - 1;
        let mut chances = if short.is_wide_and_fair() || long.is_wide_and_fair() {
            let (die, rest) = if short.is_wide_and_fair() { (short, long) } else { (long, short) };
            work.spend(length, 8)?;
            add_fair_die(&rest.chances, die.chances.len(), die.chances[0])
        } else {
            work.spend(short.chances.len() + 4, long.chances.len())?;
            multiply_out(&short.chances, &long.chances)
        };
        let negligible = work.negligible(length);
        let start = chances.iter().position(|&chance| chance > negligible).unwrap_or(0);
        let last = chances.iter().rposition(|&chance| chance > negligible).unwrap_or(0);
        chances.truncate(last + 1);
        chances.drain(..start);
        let first = (self.first + other.first).wrapping_add_unsigned(start as u64 * self.stride);
        (chances.len() <= 2 * MAX_VALUES).then_some(Self { first, stride: self.stride, chances })
    }
}

fn multiply_out(short: &[f64], long: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; short.len() + long.len() - 1];
    for (shift, &weight) in short.iter().enumerate() {
        add_scaled(&mut sums[shift..], long, weight);
    }
    sums
}

/// Adds `weight` times each term to the sum in the same place.
#[inline]
pub fn add_scaled(sums: &mut [f64], terms: &[f64], weight: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += weight * term;
    }
}

/// Each result is the sum of a window of `sides` chances, so a difference of two running sums.
/// Those run inwards from both ends, so that a tail is never the difference of two sums near 1.
fn add_fair_die(chances: &[f64], sides: usize, each: f64) -> Vec<f64> {
    let half = chances.iter().sum::<f64>() / 2.0;
    let mut sums = vec![0.0; chances.len() + sides - 1];
    let at = |index: usize| chances.get(index).copied().unwrap_or(0.0);

    let mut leading = 0.0;
    let mut trailing = 0.0;
    let mut middle = 0;
    while trailing < half && middle < sums.len() {
        leading += at(middle);
        trailing += at(middle.wrapping_sub(sides));
        sums[middle] = (leading - trailing) * each;
        middle += 1;
    }
    let mut leading = 0.0;
    let mut trailing = 0.0;
    for (index, sum) in sums.iter_mut().enumerate().skip(middle).rev() {
        leading += at((index + 1).wrapping_sub(sides));
        trailing += at(index + 1);
        *sum = (leading - trailing) * each;
    }
    sums
}
