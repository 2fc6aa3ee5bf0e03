//! A fight played out many times, with weapons alone.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use crate::base::budget::Allowance;
use crate::base::random::Generator;
use crate::dice::Odds;

/// With so many, a chance is within one point of the true one at four standard errors.
pub const RUNS: u64 = 40_000;
/// How many turns and attacks one tactic's runs may take in all.
const MAX_DEEDS: u64 = 120_000_000;
const STEPS_IN_A_DEED: usize = 25;

/// Whom a side strikes. Ties go to the first in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tactic {
    Random,
    /// Whoever has the fewest hit points left.
    Weakest,
    Toughest,
}

impl Tactic {
    pub const ALL: [Self; 3] = [Self::Random, Self::Weakest, Self::Toughest];

    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Weakest => "weakest",
            Self::Toughest => "toughest",
        }
    }
}

/// What one attack deals to one armour class.
pub struct Damage {
    totals: Vec<i64>,
    chances: WeightedIndex<f64>,
}

impl Damage {
    pub fn of(odds: &Odds) -> Option<Self> {
        let chances = WeightedIndex::new(odds.iter().map(|(_, chance)| chance)).ok()?;
        Some(Self { totals: odds.iter().map(|(total, _)| total.max(0)).collect(), chances })
    }
}

pub struct Fighter {
    pub is_party: bool,
    pub hit_points: i64,
    /// Which of an attack's damages it takes.
    pub armour: usize,
    /// The place of each of its attacks, and how many times it makes that in a turn.
    pub attacks: Vec<(usize, usize)>,
}

pub struct Skirmish {
    /// In the order of their turns.
    pub fighters: Vec<Fighter>,
    /// Whose turn it is.
    pub turn: usize,
    /// For each attack, its damage to each armour class of the other side.
    pub attacks: Vec<Vec<Damage>>,
}

/// How the runs of one tactic ended.
#[derive(Debug, PartialEq)]
pub struct Prospects {
    pub runs: u64,
    pub win: f64,
    /// The chance of each number of the party being down at the end.
    pub down: Vec<f64>,
    /// The mean number that are begun, the present one included.
    pub rounds: f64,
}

impl Prospects {
    pub fn mean_down(&self) -> f64 {
        self.down.iter().enumerate().map(|(down, chance)| down as f64 * chance).sum()
    }
}

/// Those of one side who are still up, with the next to be struck on top.
#[derive(Clone)]
struct Standing {
    tactic: Tactic,
    /// Each one's rank, and its place in the order.
    ranked: BinaryHeap<(i64, Reverse<usize>)>,
    /// The places, for a tactic that picks at random.
    places: Vec<usize>,
}

impl Standing {
    fn new(skirmish: &Skirmish, is_party: bool, tactic: Tactic) -> Self {
        let mut side = Self { tactic, ranked: BinaryHeap::new(), places: Vec::new() };
        for (place, fighter) in skirmish.fighters.iter().enumerate() {
            match tactic {
                _ if fighter.is_party != is_party || fighter.hit_points <= 0 => {}
                Tactic::Random => side.places.push(place),
                Tactic::Weakest => side.ranked.push((-fighter.hit_points, Reverse(place))),
                Tactic::Toughest => side.ranked.push((fighter.hit_points, Reverse(place))),
            }
        }
        side
    }

    fn len(&self) -> usize {
        self.ranked.len() + self.places.len()
    }

    /// Picks one. `wound` is told its place, and gives the hit points that it has left.
    fn strike(
        &mut self,
        generator: &mut Generator,
        wound: impl FnOnce(usize, &mut Generator) -> i64,
    ) {
        if let Some(mut top) = self.ranked.peek_mut() {
            match wound(top.1.0, generator) {
                ..=0 => _ = PeekMut::pop(top),
                left if self.tactic == Tactic::Toughest => top.0 = left,
                // A wound leaves the weakest the weakest.
                _ => {}
            }
        } else if !self.places.is_empty() {
            let picked = generator.below(self.places.len() as u64) as usize;
            if wound(self.places[picked], generator) <= 0 {
                self.places.swap_remove(picked);
            }
        }
    }
}

/// A fight as it goes.
#[derive(Clone)]
struct Run {
    hit_points: Vec<i64>,
    party: Standing,
    creatures: Standing,
}

impl Skirmish {
    /// The creatures follow `tactic`, and the party strikes the weakest. A long fight gets fewer
    /// than [`RUNS`] runs.
    pub fn prospects(&self, tactic: Tactic, generator: &mut Generator) -> Prospects {
        let start = Run {
            hit_points: self.fighters.iter().map(|fighter| fighter.hit_points).collect(),
            party: Standing::new(self, true, tactic),
            creatures: Standing::new(self, false, Tactic::Weakest),
        };
        let party = self.fighters.iter().filter(|fighter| fighter.is_party).count();
        let mut deeds = Allowance::new(MAX_DEEDS, STEPS_IN_A_DEED);
        let mut sums = Prospects { runs: 0, win: 0.0, down: vec![0.0; party + 1], rounds: 0.0 };
        while sums.runs < RUNS {
            let mut run = start.clone();
            let Some(rounds) = self.play(&mut run, &mut deeds, generator) else { break };
            sums.runs += 1;
            sums.win += f64::from(run.creatures.len() == 0);
            sums.down[party - run.party.len()] += 1.0;
            sums.rounds += rounds as f64;
        }
        let means = [&mut sums.win, &mut sums.rounds].into_iter().chain(&mut sums.down);
        means.for_each(|sum| *sum /= sums.runs.max(1) as f64);
        sums
    }

    /// Gives the rounds that were begun, unless the deeds run out.
    fn play(&self, run: &mut Run, deeds: &mut Allowance, generator: &mut Generator) -> Option<u64> {
        let mut rounds = 0;
        loop {
            let first = if rounds == 0 { self.turn } else { 0 };
            let mut attacks = 0;
            deeds.spend(self.fighters.len() / 8 + 1)?;
            for (place, fighter) in self.fighters.iter().enumerate().skip(first) {
                if run.hit_points[place] <= 0 {
                    continue;
                }
                let foes = if fighter.is_party { &mut run.creatures } else { &mut run.party };
                for &(attack, times) in &fighter.attacks {
                    deeds.spend(times)?;
                    attacks += times;
                    for _ in 0..times {
                        foes.strike(generator, |target, generator| {
                            let damage = &self.attacks[attack][self.fighters[target].armour];
                            let dealt = damage.totals[damage.chances.sample(generator.as_rng())];
                            run.hit_points[target] -= dealt;
                            run.hit_points[target]
                        });
                    }
                }
                if foes.len() == 0 {
                    return Some(rounds + 1);
                }
            }
            // No one who is left can strike.
            if attacks == 0 && first == 0 {
                return Some(rounds);
            }
            rounds += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::dice::Expression;

    /// A giant strikes twice for 6 and then falls to a blow of 6, if anyone is left to give it.
    #[test]
    fn each_attack_picks_its_target_anew_and_no_damage_spills_over() {
        let mut generator = Seed::new("").generator();
        let six = "6".parse::<Expression>().unwrap().odds(&mut generator).unwrap();
        let fighter = |is_party, hit_points, times| Fighter {
            is_party,
            hit_points,
            armour: 0,
            attacks: vec![(0, times)],
        };
        let skirmish = Skirmish {
            fighters: vec![
                fighter(true, 1, 1),
                fighter(false, 6, 2),
                fighter(true, 2, 1),
                fighter(true, 13, 1),
            ],
            turn: 1,
            attacks: vec![vec![Damage::of(&six).unwrap()]],
        };
        let [random, weakest, toughest] =
            Tactic::ALL.map(|tactic| skirmish.prospects(tactic, &mut generator));
        assert_eq!(
            weakest,
            Prospects { runs: RUNS, win: 1.0, down: vec![0.0, 0.0, 1.0, 0.0], rounds: 1.0 }
        );
        assert_eq!(toughest.down, [1.0, 0.0, 0.0, 0.0]);
        for (found, expected) in random.down.into_iter().zip([1.0 / 9.0, 5.0 / 9.0, 1.0 / 3.0]) {
            assert!((found - expected).abs() < 0.01, "{found}");
        }
    }
}
