//! The real odds of a table with fixed chances and weights, in whole numbers.

use num_integer::Integer;

use super::machine::{Machine, MachineError, Probability};
use super::{Chance, Row, TableError, Warning};

/// Each row's share and then the default's, over their sum; and what is odd about them.
///
/// The fixed rows go through a [`Machine`] in order, and the weights divide what that leaves.
pub fn of_rows(rows: &[Row]) -> Result<(Vec<u128>, Vec<Warning>), TableError> {
    let fixed = Machine::with_choices(rows.iter().map(|row| match row.chance {
        Chance::Fixed(probability) => probability,
        _ => Probability::ZERO,
    }))?;
    let real = |index| fixed.real_probability_of(index).unwrap_or(Probability::ZERO);
    let left = fixed.default_probability();
    let weights = lowest_weights(rows);
    let total_weight = weights.iter().sum::<u128>();

    // A weight of 1 has the chance `left / total_weight`.
    let common = left.numerator().gcd(&total_weight.max(1));
    let unit_top = left.numerator() / common;
    let unit_bottom = total_weight.max(1) / common;
    let unit_bottom = times(unit_bottom, left.denominator())?;
    let whole = (0..rows.len()).map(|row| real(row).denominator()).try_fold(unit_bottom, lcm)?;
    let unit = unit_top * (whole / unit_bottom);

    let share_of = |chance: Probability| chance.numerator() * (whole / chance.denominator());
    let mut shares: Vec<_> = weights
        .iter()
        .enumerate()
        .map(|(row, weight)| share_of(real(row)) + weight * unit)
        .collect();
    shares.push(if total_weight == 0 { unit } else { 0 });

    let warnings = rows.iter().enumerate().filter_map(|(row, Row { chance, .. })| match *chance {
        _ if chance.is_zero() => Some(Warning::Zero { row }),
        _ if shares[row] == 0 => Some(Warning::CrowdedOut { row }),
        Chance::Fixed(set) if set != real(row) => {
            Some(Warning::CutShort { row, set, real: real(row) })
        }
        _ => None,
    });
    let warnings = warnings.collect();
    Ok((shares, warnings))
}

/// The rows' weights as the smallest whole numbers in their ratio; 0 for a fixed row.
fn lowest_weights(rows: &[Row]) -> Vec<u128> {
    let weights = rows.iter().map(|row| match row.chance {
        Chance::Weight(weight) => weight.billionths(),
        _ => 0,
    });
    let common = weights.clone().fold(0, |common, weight| weight.gcd(&common)).max(1);
    weights.map(|weight| weight / common).collect()
}

fn lcm(a: u128, b: u128) -> Result<u128, MachineError> {
    if a.is_multiple_of(b) { Ok(a) } else { times(a, b / a.gcd(&b)) }
}

fn times(a: u128, b: u128) -> Result<u128, MachineError> {
    a.checked_mul(b).ok_or(MachineError::DenominatorTooLarge)
}
