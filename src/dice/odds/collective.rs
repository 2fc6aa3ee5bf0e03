//! What the modifiers that look at a whole pool make of its bags.

use std::collections::BTreeMap;

use smallvec::smallvec;

use super::bags::{Bags, Kinds, size};
use super::binomial::binomial;
use super::effort::Work;
use super::mass::Mass;
use crate::dice::syntax::die::End;
use crate::dice::syntax::modifier::Selection;
use crate::dice::syntax::trigger::Trigger;

impl Kinds {
    /// The bags by how many of their dice are picked out. Each kind in them is so wholly or not at all.
    pub fn by_count(
        &mut self,
        bags: Bags,
        trigger: Trigger,
        work: &mut Work,
    ) -> Option<BTreeMap<usize, Bags>> {
        let mut all = BTreeMap::<usize, Bags>::new();
        for (bag, chance) in bags.0 {
            let mut parted = Bags::empty_handed();
            for (kind, count) in bag {
                let (picked, others) = self.dice[kind].clone().split(|face| trigger.holds(face));
                let numbers = binomial(count, picked.weight(), others.weight(), work)?;
                let picked = self.of(picked, work)?;
                let others = self.of(others, work)?;
                let mut ways = Bags::default();
                for &(number, chance) in numbers.entries() {
                    let number = number as usize;
                    ways.add(smallvec![(picked, number), (others, count - number)], chance, work)?;
                }
                parted = parted.beside(&ways, work)?;
            }
            for (bag, share) in parted.0 {
                let picked = bag.iter().filter(|it| self.is_picked(it.0, trigger)).map(|it| it.1);
                all.entry(picked.sum()).or_default().add(bag, chance * share, work)?;
            }
        }
        Some(all)
    }

    fn is_picked(&self, kind: usize, trigger: Trigger) -> bool {
        self.dice[kind].ends().is_some_and(|(face, _)| trigger.holds(face))
    }

    pub fn selected(&mut self, bags: Bags, selection: Selection, work: &mut Work) -> Option<Bags> {
        let Some((trigger, stays)) = selection.by_value() else {
            let bags = self.kept_from(
                End::Highest,
                bags,
                |count| count - selection.ranks(count).start,
                work,
            )?;
            return match selection {
                Selection::KeepMiddle(number) => {
                    self.kept_from(End::Lowest, bags, |count| count.min(number), work)
                }
                _ if selection.ranks(usize::MAX).start > 0 => Some(bags),
                _ => self.kept_from(End::Lowest, bags, |count| selection.ranks(count).end, work),
            };
        };
        let mut all = Bags::default();
        for (mut bag, chance) in
            self.by_count(bags, trigger, work)?.into_values().flat_map(|it| it.0)
        {
            bag.retain(|it| self.is_picked(it.0, trigger) == stays);
            all.add(bag, chance, work)?;
        }
        Some(all)
    }

    /// With a new die for each that the selection drops.
    pub fn rerolled(
        &mut self,
        bags: Bags,
        selection: Selection,
        thrown: &Mass,
        work: &mut Work,
    ) -> Option<Bags> {
        let mut all = Bags::default();
        for (bag, chance) in bags.0 {
            let dropped = size(&bag) - selection.ranks(size(&bag)).len();
            let new = self.alike(thrown.clone(), &Mass::certain(dropped as i64), work)?;
            let kept = self.selected(Bags::certain(bag), selection, work)?;
            all.mix_in(kept.beside(&new, work)?, chance, work)?;
        }
        Some(all)
    }

    /// `None` where it matters which dice come first, since a bag has no order.
    pub fn rerolled_at_most(
        &mut self,
        bags: Bags,
        (trigger, most): (Trigger, usize),
        thrown: &Mass,
        work: &mut Work,
    ) -> Option<Bags> {
        let new = self.of(thrown.clone(), work)?;
        let mut all = Bags::default();
        for (picked, bags) in self.by_count(bags, trigger, work)? {
            for (mut bag, chance) in bags.0 {
                for (_, count) in bag.iter_mut().filter(|it| self.is_picked(it.0, trigger)) {
                    if picked > most && *count != picked {
                        return None;
                    }
                    *count = count.saturating_sub(most);
                }
                bag.push((new, picked.min(most)));
                all.add(bag, chance, work)?;
            }
        }
        Some(all)
    }

    /// Extra dice are thrown one at a time, until none is owed or the most have been.
    pub fn exploded_at_most(
        &mut self,
        bags: Bags,
        (trigger, most): (Trigger, usize),
        thrown: &Mass,
        work: &mut Work,
    ) -> Option<Bags> {
        let (hot, quiet) = thrown.clone().split(|face| trigger.holds(face));
        let again = hot.weight();
        let stops = quiet.weight();
        let hot = self.of(hot, work)?;
        let quiet = self.of(quiet, work)?;
        let mut all = Bags::default();
        for (owed, bags) in self.by_count(bags, trigger, work)? {
            // The chance that so many of the extra dice so far were quiet, and each paid one off.
            let mut extras = Bags::default();
            let mut open = vec![1.0];
            for thrown in 0..=most {
                work.spend(open.len(), 20)?;
                let mut next = vec![0.0; open.len().min(owed) + 1];
                for (paid, chance) in open.into_iter().enumerate().filter(|it| it.1 > 0.0) {
                    if paid == owed || thrown == most {
                        extras.add(smallvec![(hot, thrown - paid), (quiet, paid)], chance, work)?;
                    } else {
                        next[paid] += chance * again;
                        next[paid + 1] += chance * stops;
                    }
                }
                open = next;
            }
            all.mix_in(bags.beside(&extras, work)?, 1.0, work)?;
        }
        Some(all)
    }
}
