//! Which row of a die table each total leads to.

use std::collections::BTreeSet;
use std::ops;
use std::sync::Arc;

use super::die_odds::Die;
use super::{Range, Warning};
use crate::base::random::Generator;

/// The whole number line, cut into stretches that each lead to one choice.
#[derive(Clone, Debug)]
pub struct Layout {
    die: Arc<Die>,
    /// Sorted by choice, and then by total.
    stretches: Vec<Stretch>,
    rows: usize,
}

/// The totals from `low` up to but not including `end`.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    low: i128,
    end: i128,
    /// A row, or the default where no row holds the totals.
    choice: usize,
}

/// Past any total, whatever its modifier.
const FAR: i128 = 1 << 80;

impl Layout {
    /// Lays out the rows' ranges, and says what is odd about them.
    pub fn new(die: Arc<Die>, ranges: &[Range], rerolls_gaps: bool) -> (Self, Vec<Warning>) {
        let (mut stretches, overlaps) = sweep(ranges);
        extend_ends(&mut stretches, &die, ranges.len());
        stretches.sort_by_key(|stretch| stretch.choice);
        let layout = Self { die, stretches, rows: ranges.len() };

        let shares = layout.shares(0);
        let rows =
            ranges.iter().zip(overlaps).enumerate().filter_map(|(row, (&range, overlap))| {
                let hidden = shares[row] == 0;
                match overlap {
                    Some((earlier, rolls)) => {
                        Some(Warning::Overlap { row, earlier, rolls, hidden })
                    }
                    None => hidden.then_some(Warning::OffTheDie { row, range }),
                }
            });
        let gaps = layout.stretches_of(layout.rows).iter().filter_map(|gap| {
            let ways = Some(layout.ways_into(gap, 0)).filter(|ways| !ways.is_empty())?;
            let (low, high) = (layout.die.total_of(ways.start), layout.die.total_of(ways.end - 1));
            Some(Warning::Gap { rolls: Range::between(low, high)?, rerolled: rerolls_gaps })
        });
        let warnings = rows.chain(gaps).collect();
        (layout, warnings)
    }

    /// The ways to roll each row and then the default, with `modifier` added to the die.
    pub fn shares(&self, modifier: i64) -> Vec<u128> {
        let mut shares = vec![0; self.rows + 1];
        for stretch in &self.stretches {
            let ways = self.ways_into(stretch, modifier);
            shares[stretch.choice] += ways.end - ways.start;
        }
        shares
    }

    /// Where a roll leads. If the die cannot show it, the error is the die's bounds.
    pub fn choice_at(&self, roll: i64, modifier: i64) -> Result<Option<usize>, (i64, i64)> {
        let (roll, total) = (i128::from(roll), i128::from(roll) + i128::from(modifier));
        if self.die.ways_below(roll) == self.die.ways_below(roll + 1) {
            return Err(self.die.bounds());
        }
        Ok(self
            .stretches
            .iter()
            .find(|stretch| (stretch.low..stretch.end).contains(&total))
            .map(|it| it.choice))
    }

    /// What the die shows, given that with `modifier` it leads to `choice`, as it must be able to.
    ///
    /// Picking the row first and its roll second has the odds of rolling until the roll is wanted,
    /// but takes no longer for the last card of a deck.
    pub fn roll_for(&self, choice: usize, modifier: i64, generator: &mut Generator) -> i64 {
        let stretches = self.stretches_of(choice);
        // A choice that is strewn between thousands of rows is quicker rolled for than added up.
        for _ in 0..stretches.len() / 4 {
            let roll = self.die.total_of(generator.below_wide(self.die.ways()));
            let total = i128::from(roll) + i128::from(modifier);
            let next = stretches.partition_point(|stretch| stretch.end <= total);
            if stretches.get(next).is_some_and(|stretch| stretch.low <= total) {
                return roll;
            }
        }
        let ways = stretches.iter().map(|stretch| self.ways_into(stretch, modifier));
        let mut way = generator.below_wide(ways.clone().map(|ways| ways.end - ways.start).sum());
        for ways in ways {
            match way.checked_sub(ways.end - ways.start) {
                Some(further) => way = further,
                None => return self.die.total_of(ways.start + way),
            }
        }
        unreachable!("the way is below the sum of the stretches")
    }

    /// About how much memory this takes.
    pub fn bytes(&self) -> usize {
        self.die.bytes() + size_of_val(self.stretches.as_slice())
    }

    fn stretches_of(&self, choice: usize) -> &[Stretch] {
        let first = |choice| self.stretches.partition_point(|stretch| stretch.choice < choice);
        &self.stretches[first(choice)..first(choice + 1)]
    }

    fn ways_into(&self, stretch: &Stretch, modifier: i64) -> ops::Range<u128> {
        let below = |total| self.die.ways_below(total - i128::from(modifier));
        below(stretch.low)..below(stretch.end)
    }
}

/// For each row, the first place where an earlier row takes its rolls: that row, and the rolls.
type Overlaps = Vec<Option<(usize, Range)>>;

/// Walks up the number line, giving each stretch to the first row that holds it.
fn sweep(ranges: &[Range]) -> (Vec<Stretch>, Overlaps) {
    let mut edges: Vec<(i128, bool, usize)> = Vec::with_capacity(ranges.len() * 2);
    for (row, range) in ranges.iter().enumerate() {
        edges.push((range.low().map_or(-FAR, i128::from), true, row));
        edges.push((range.high().map_or(FAR, |high| i128::from(high) + 1), false, row));
    }
    edges.sort_unstable();

    let mut stretches = Vec::with_capacity(ranges.len() + 2);
    let mut overlaps: Overlaps = vec![None; ranges.len()];
    let mut holding = BTreeSet::<usize>::new();
    let mut low = -FAR;
    for (end, opens, row) in edges {
        let winner = holding.first().copied();
        if low < end {
            stretches.push(Stretch { low, end, choice: winner.unwrap_or(ranges.len()) });
            low = end;
        }
        if !opens {
            holding.remove(&row);
            continue;
        }
        holding.insert(row);
        if let Some(winner) = winner {
            let earlier = winner.min(row);
            let later = winner.max(row);
            let shared = ranges[earlier].shared_with(ranges[later]);
            overlaps[later] = overlaps[later].or(shared.map(|rolls| (earlier, rolls)));
        }
    }
    if low < FAR {
        stretches.push(Stretch { low, end: FAR, choice: ranges.len() });
    }
    (stretches, overlaps)
}

/// Gives the totals beyond both the die and the ranges, which only a modifier reaches, to the row
/// at that end.
fn extend_ends(stretches: &mut Vec<Stretch>, die: &Die, default: usize) {
    let (lowest, highest) = die.bounds();
    if let [.., row, gap] = stretches.as_mut_slice()
        && gap.choice == default
    {
        gap.end = gap.low.max(i128::from(highest) + 1);
        let beyond = Stretch { low: gap.end, end: FAR, choice: row.choice };
        stretches.push(beyond);
    }
    if let [gap, row, ..] = stretches.as_mut_slice()
        && gap.choice == default
    {
        gap.low = gap.end.min(lowest.into());
        let beyond = Stretch { low: -FAR, end: gap.low, choice: row.choice };
        stretches.insert(0, beyond);
    }
}
