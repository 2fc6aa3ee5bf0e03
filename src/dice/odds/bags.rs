//! Any pool as a mixture of bags, in each of which the dice are independent.
//!
//! Explosions and selections make dice depend on each other. Fixing a little, such as how many
//! exploded or what the last kept die shows, makes them independent again, and each way of fixing
//! it is a bag. So every modifier takes bags to bags, in any order.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::hash_map::Entry;
use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use super::binomial::binomial;
use super::convolve::{add, repeat};
use super::effort::{MAX_VALUES, Work};
use super::mass::{Mass, Mixture};
use crate::dice::syntax::die::End;
use crate::dice::syntax::trigger::Trigger;

/// A kind of die, as its place in [`Kinds`].
pub type Kind = usize;
/// How many dice there are of each kind, in the order of the kinds.
pub type Bag = SmallVec<[(Kind, usize); 4]>;

/// The bags that a pool may come to, each with its chance. No sum depends on their hashes.
#[derive(Default)]
pub struct Bags(pub IndexMap<Bag, f64, DefaultHashBuilder>);

pub fn size(bag: &Bag) -> usize {
    bag.iter().map(|&(_, count)| count).sum()
}

impl Bags {
    pub fn empty_handed() -> Self {
        Self::certain(Bag::new())
    }

    pub fn certain(bag: Bag) -> Self {
        Self(IndexMap::from_iter([(bag, 1.0)]))
    }

    pub fn add(&mut self, mut bag: Bag, chance: f64, work: &mut Work) -> Option<()> {
        const MAX_BAGS: usize = 100_000;

        work.spend(bag.len() + 4, 60)?;
        if chance > work.negligible_among(size(&bag)) {
            bag.retain(|&mut (_, count)| count > 0);
            bag.sort_unstable();
            bag.dedup_by(|next, first| {
                next.0 == first.0 && {
                    first.1 += next.1;
                    true
                }
            });
            *self.0.entry(bag).or_default() += chance;
        }
        (self.0.len() <= MAX_BAGS).then_some(())
    }

    pub fn mix_in(&mut self, other: Self, weight: f64, work: &mut Work) -> Option<()> {
        if self.0.is_empty() && weight == 1.0 {
            *self = other;
            return Some(());
        }
        other.0.into_iter().try_for_each(|(bag, chance)| self.add(bag, chance * weight, work))
    }

    /// The dice of both, in one pool.
    pub fn beside(&self, other: &Self, work: &mut Work) -> Option<Self> {
        let mut both = Self::default();
        for (bag, chance) in &self.0 {
            for (more, its_chance) in &other.0 {
                both.add(bag.iter().chain(more).copied().collect(), chance * its_chance, work)?;
            }
        }
        Some(both)
    }
}

/// The distributions of single dice, each once, so that like bags can be told and merged.
#[derive(Default)]
pub struct Kinds {
    pub dice: Vec<Mass>,
    places: HashMap<Vec<(i64, u64)>, Kind>,
    faces: usize,
}

impl Kinds {
    /// The kind of a die that is known to be in this part of a distribution.
    pub fn of(&mut self, part: Mass, work: &mut Work) -> Option<Kind> {
        work.spend(part.len() + 4, Work::PER_ENTRY)?;
        let die = part.normalised();
        let key = die.entries().iter().map(|&(face, chance)| (face, chance.to_bits())).collect();
        let kind = *self.places.entry(key).or_insert_with(|| {
            self.faces += die.len();
            self.dice.push(die);
            self.dice.len() - 1
        });
        (self.faces <= MAX_VALUES / 2).then_some(kind)
    }

    pub fn alike(&mut self, die: Mass, counts: &Mass, work: &mut Work) -> Option<Bags> {
        let kind = self.of(die, work)?;
        let mut bags = Bags::default();
        for &(count, chance) in counts.entries() {
            bags.add(smallvec![(kind, count as usize)], chance, work)?;
        }
        Some(bags)
    }

    fn used(bags: &Bags) -> BTreeSet<Kind> {
        bags.0.keys().flatten().map(|&(kind, _)| kind).collect()
    }

    /// After something that befalls each die by itself.
    pub fn changed(
        &mut self,
        bags: Bags,
        work: &mut Work,
        change: impl Fn(Mass, &mut Work) -> Option<Mass>,
    ) -> Option<Bags> {
        let mut new = vec![0; self.dice.len()];
        let mut changed = Bags::default();
        for kind in Self::used(&bags) {
            new[kind] = self.of(change(self.dice[kind].clone(), work)?, work)?;
        }
        for (mut bag, chance) in bags.0 {
            bag.iter_mut().for_each(|(kind, _)| *kind = new[*kind]);
            changed.add(bag, chance, work)?;
        }
        Some(changed)
    }

    /// Each die that explodes brings one extra die that stops, after some that go on. How many go
    /// on in all is negative binomial.
    pub fn exploded(
        &mut self,
        bags: Bags,
        trigger: Trigger,
        extra: [Mass; 2],
        work: &mut Work,
    ) -> Option<Bags> {
        let [going_on, stopping] = extra.clone();
        let again = extra[0].weight();
        let ends = extra[1].weight();
        let going_on = self.of(going_on, work)?;
        let stopping = self.of(stopping, work)?;
        let mut all = Bags::default();
        for (bag, chance) in bags.0 {
            let mut grown = Bags::empty_handed();
            for (kind, count) in bag {
                let (hot, quiet) = self.dice[kind].clone().split(|face| trigger.holds(face));
                let numbers = binomial(count, hot.weight(), quiet.weight(), work)?;
                let hot = self.of(hot, work)?;
                let quiet = self.of(quiet, work)?;
                let mut ways = Bags::default();
                // Where extra dice are like the first, every die is a chain from its start.
                let is_alike = (hot, quiet) == (going_on, stopping);
                let numbers = if is_alike { Mass::certain(count as i64) } else { numbers };
                for &(chains, chance) in numbers.entries() {
                    let chains = chains as usize;
                    let first = [(quiet, count - chains), (hot, if is_alike { 0 } else { chains })];
                    // As a logarithm, since the chance that none goes on may underflow.
                    let mut log_chance = chance.ln() + chains as f64 * ends.ln();
                    let mut more = 0;
                    while log_chance.exp() > 1e-20 || (more as f64) < chains as f64 * again / ends {
                        let bag = first.into_iter().chain([(stopping, chains), (going_on, more)]);
                        ways.add(bag.collect(), log_chance.exp(), work)?;
                        log_chance += (again * (chains + more) as f64 / (more + 1) as f64).ln();
                        more += 1;
                    }
                }
                grown = grown.beside(&ways, work)?;
            }
            all.mix_in(grown, chance, work)?;
        }
        Some(all)
    }

    /// Keeps dice from one end, as many as `kept` says of so many. It fixes what the last kept die
    /// shows, and how many of each kind are better than that.
    pub fn kept_from(
        &mut self,
        end: End,
        bags: Bags,
        kept: impl Fn(usize) -> usize,
        work: &mut Work,
    ) -> Option<Bags> {
        let keeps_high = end == End::Highest;
        let mut all = Bags::default();
        let mut cuts = HashMap::new();
        let mut levels = HashMap::new();
        // The better dice, their chance, and how many of the others are level with the last.
        let mut ways = Vec::new();
        let mut next = Vec::new();
        for (bag, chance) in bags.0 {
            let kept = kept(size(&bag));
            let negligible = work.negligible_among(size(&bag));
            if kept == 0 || kept == size(&bag) {
                all.add(if kept == 0 { Bag::new() } else { bag }, chance, work)?;
                continue;
            }
            let faces = bag.iter().flat_map(|&(kind, _)| self.dice[kind].entries());
            let mut faces =
                Vec::from_iter(faces.map(|&(face, _)| if keeps_high { !face } else { face }));
            work.spend(faces.len(), Work::PER_ENTRY)?;
            faces.sort();
            faces.dedup();
            for last in faces.into_iter().map(|face| if keeps_high { !face } else { face }) {
                ways.push((Bag::new(), chance, Mass::certain(0)));
                for &(kind, count) in &bag {
                    let Cut { better, chances: [above, level, below] } =
                        *match cuts.entry((kind, last)) {
                            Entry::Occupied(cut) => cut.into_mut(),
                            Entry::Vacant(place) => {
                                place.insert(self.cut(kind, last, keeps_high, work)?)
                            }
                        };
                    let numbers = binomial(count, above, level + below, work)?;
                    for (dice, chance, ties) in &ways {
                        for &(number, its_chance) in numbers.entries() {
                            let number = number as usize;
                            let chance = chance * its_chance;
                            if size(dice) + number < kept && chance > negligible {
                                work.spend(1, 200)?;
                                let ties =
                                    sum(ties, binomial(count - number, level, below, work)?, work)?;
                                next.push((
                                    dice.iter().copied().chain([(better, number)]).collect(),
                                    chance,
                                    ties,
                                ));
                            }
                        }
                    }
                    if next.len() > 10_000 {
                        return None;
                    }
                    std::mem::swap(&mut ways, &mut next);
                    next.clear();
                }
                if ways.is_empty() {
                    continue;
                }
                let level = match levels.get(&last) {
                    Some(&level) => level,
                    None => *levels.entry(last).or_insert(self.of(Mass::certain(last), work)?),
                };
                for (mut dice, chance, ties) in ways.drain(..) {
                    let wanted = kept - size(&dice);
                    dice.push((level, wanted));
                    all.add(dice, chance * ties.weight_where(|ties| ties >= wanted as i64), work)?;
                }
            }
        }
        Some(all)
    }

    fn cut(&mut self, kind: Kind, at: i64, keeps_high: bool, work: &mut Work) -> Option<Cut> {
        work.spend(self.dice[kind].len(), 10)?;
        let (better, others) =
            self.dice[kind].clone().split(|face| face != at && (face > at) == keeps_high);
        let chances = [
            better.weight(),
            others.weight_where(|it| it == at),
            others.weight_where(|it| it != at),
        ];
        Some(Cut { better: self.of(better, work)?, chances })
    }

    pub fn total(&self, bags: Bags, work: &mut Work) -> Option<Mass> {
        // Bags that differ only in dice whose faces are known share a sum.
        let mut shifts = BTreeMap::<Bag, Vec<_>>::new();
        for (mut bag, chance) in bags.0 {
            let known =
                |&(kind, count): &(Kind, usize)| Some(self.dice[kind].only_value()? * count as i64);
            let shift = bag.iter().filter_map(known).sum();
            bag.retain(|dice| known(dice).is_none());
            shifts.entry(bag).or_default().push((shift, chance));
        }
        // They come in rising order, so the latest sum of a kind is often a die short of the next.
        let mut latest = BTreeMap::<Kind, (usize, Mass)>::new();
        let mut all = Mixture::default();
        for (bag, shifts) in shifts {
            let mut total = Mass::gather(shifts);
            if latest.len() > 8 {
                latest.clear();
            }
            for (kind, count) in bag {
                let sum = match latest.remove(&kind) {
                    Some((had, sum)) if had == count => sum,
                    Some((had, sum)) if had < count => {
                        add(&sum, &repeat(&self.dice[kind], count - had, work)?, work)?
                    }
                    _ => repeat(&self.dice[kind], count, work)?,
                };
                total = add(&total, &sum, work)?;
                latest.insert(kind, (count, sum));
            }
            all.add(total, 1.0, work)?;
        }
        all.finish()
    }
}

/// [`add`], which is slow to start, unless one of the two is known.
fn sum(one: &Mass, other: Mass, work: &mut Work) -> Option<Mass> {
    match (one.only_value(), other.only_value()) {
        (Some(known), _) => other.map(work, |it| Some(it + known)),
        (_, Some(known)) => one.clone().map(work, |it| Some(it + known)),
        _ => add(one, &other, work),
    }
}

/// A kind of die, against one face.
#[derive(Clone, Copy)]
struct Cut {
    /// The kind of those that are better than it.
    better: Kind,
    /// The chances of being better, level and worse.
    chances: [f64; 3],
}
