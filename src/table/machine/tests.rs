use std::thread;

use num_rational::Ratio;
use proptest::prelude::*;

use super::*;
use crate::base::random::Seed;
use crate::base::testing::{assert_fits, seeded_cases};

fn machine(chances: &[&str]) -> Machine {
    Machine::with_choices(chances.iter().map(|chance| chance.parse().unwrap())).unwrap()
}

fn real_chances(machine: &Machine) -> Vec<Probability> {
    (0..=machine.len()).map(|index| machine.real_probability_of(index).unwrap()).collect()
}

fn draws(machine: &Machine, seed: &str, count: usize) -> Vec<usize> {
    let mut generator = Seed::new(seed).generator();
    (0..count).map(|_| machine.choose(&mut generator)).collect()
}

#[test]
fn real_chances_follow_the_running_total() {
    for (set, real) in [
        (&[][..], "100%"),
        (&["0.1", "0.2", "0.3"], "10% 20% 30% 40%"),
        (&["0.7", "0", "0.7", "0.1"], "70% 0% 30% 0% 0%"),
        (&["1", "1"], "100% 0% 0%"),
    ] {
        let chances = real_chances(&machine(set));
        assert_eq!(chances.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "), real);
    }
}

#[test]
fn sixths_and_tenths_leave_nothing() {
    assert_eq!(machine(&["1/6"; 6]).default_probability(), Probability::ZERO);
    assert_eq!(machine(&["0.1"; 10]).default_probability(), Probability::ZERO);
}

#[test]
fn edits_give_the_machine_that_adding_would() {
    let mut edited = machine(&["1/7", "1/3", "1/2"]);
    assert_eq!(edited.remove(0), Ok(Probability::share(1, 7)));
    assert_eq!(edited.change(0, Probability::ONE), Ok(Probability::share(1, 3)));
    assert_eq!(edited, machine(&["1", "1/2"]));
    assert_eq!(edited.probability_of(1), Some(Probability::HALF));
    assert_eq!(edited.remove(2), Err(MachineError::NoSuchChoice(2)));
    edited.reset();
    assert_eq!(draws(&edited, "empty", 3), [0, 0, 0]);
}

#[test]
fn a_denominator_past_128_bits_changes_nothing() {
    let mut full = Machine::with_choices([Probability::share(1, 1 << 127)]).unwrap();
    let before = full.clone();
    assert_eq!(full.add(Probability::share(1, 3)), Err(MachineError::DenominatorTooLarge));
    assert_eq!(full, before);
}

#[test]
fn draws_fit_the_real_chances() {
    for set in [&["0.1", "0", "1/3"][..], &["0.6", "0.6", "0.6"], &["1/3", "1e-30", "1/7"]] {
        let machine = machine(set);
        let mut seen = vec![0; machine.len() + 1];
        draws(&machine, "fit", 50_000).into_iter().for_each(|index| seen[index] += 1);
        assert_fits(seen.into_iter().zip(real_chances(&machine).iter().map(|p| p.to_f64())));
    }
}

#[test]
fn a_seed_gives_the_same_choices_on_every_thread_and_in_every_release() {
    let shared = machine(&["0.1", "0.2", "0.3"]);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(draws(&shared, "oddtome", 8), [3, 3, 3, 1, 2, 3, 3, 1]));
        }
    });
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn real_chances_sum_to_exactly_one(set in prop::collection::vec((0..5_u128, 4..40_u128), 0..20)) {
        let chances = set.into_iter().map(|(part, whole)| Probability::share(part, whole));
        let real = real_chances(&Machine::with_choices(chances).unwrap());
        let sum: Ratio<u128> = real.iter().map(|p| Ratio::new(p.numerator(), p.denominator())).sum();
        prop_assert_eq!(sum, Ratio::ONE);
    }
}

#[test]
fn choices_that_differ_only_in_their_last_bits_are_told_apart() {
    let shares = [1 << 100, 1, 0, 1].map(|share| Probability::share(share, u128::MAX));
    let machine = Machine::with_choices(shares).unwrap();
    let numbers = [0, (1 << 100) - 1, 1 << 100, (1 << 100) + 1, (1 << 100) + 2, u128::MAX - 1];
    assert_eq!(numbers.map(|number| machine.choice_at(number)), [0, 0, 1, 3, 4, 4]);
}
