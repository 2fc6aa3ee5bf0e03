use std::f64::consts::PI;

use proptest::prelude::*;

use super::*;
use crate::base::testing::seeded_cases;
use crate::book::Book;
use crate::book::BookMode::{Bulk, Standard};

fn plan(mode: BookMode, start: u64, readings: u64, target: u64, chance: &str) -> Plan {
    let book = Book::new(readings).mode(mode).start(start).target(target);
    book.chance(chance.parse().unwrap()).plan().unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let is_close = (found - expected).abs() <= tolerance * expected + 1e-290;
    assert!(is_close, "{found:e} is not {expected:e}");
}

/// The expected values were computed independently of this crate.
#[test]
fn known_values_are_exact() {
    for (mode, start, readings, target, chance, survive, reach) in [
        (Standard, 1, 1, 2, "0.5", 0.5, 0.5),
        (Standard, 1, 50, 10, "0.5", 0.112_275_172_659_217, 0.083_736_545_736_689_7),
        (Standard, 5, 1_000, 50, "0.5", 0.125_622_801_084_815, 0.072_758_467_559_466_9),
        (Standard, 1, 185_786, 500, "0.5", 0.001_851_113_230_557_7, 0.001_897_819_567_359_6),
        (Standard, 3, 200, 20, "0.55", 0.463_176_916_911_155, 0.425_713_762_499_575),
        (Bulk, 1, 1, 2, "0.5", 0.5, 0.5),
        (Bulk, 1, 50, 10, "0.5", 0.035_854_925_177_992_6, 0.093_054_289_830_587_9),
        (Bulk, 1, 100, 50, "0.5", 0.018_791_559_741_229_3, 0.017_543_083_340_004_8),
        (Bulk, 7, 300, 200, "0.5", 0.044_650_399_877_835_4, 0.028_344_223_342_731_4),
        (Bulk, 2, 40, 25, "0.45", 0.004_330_293_118_564_66, 0.001_802_030_623_847_82),
    ] {
        let odds = plan(mode, start, readings, target, chance).odds();
        assert!(odds.is_exact());
        assert_close(odds.survive(), survive, 1e-8);
        assert_close(odds.reach_target().unwrap(), reach, 1e-8);
    }
}

/// The chance of each count after the readings; the last entry is for `ceiling` and above.
fn brute_force(plan: &Plan, ceiling: usize) -> Vec<f64> {
    let up = plan.coin.up;
    let down = plan.coin.down;
    let mut chances = vec![0.0; ceiling + 1];
    chances[plan.start as usize] = 1.0;
    for _ in 0..plan.readings {
        let mut next = vec![0.0; ceiling + 1];
        (next[0], next[ceiling]) = (chances[0], chances[ceiling]);
        let mut pairs = vec![1.0];
        for (count, chance) in chances.iter().enumerate().take(ceiling).skip(1) {
            if plan.mode == Standard {
                next[count - 1] += chance * down;
                next[count + 1] += chance * up;
                continue;
            }
            let at = |kept: usize| pairs.get(kept).copied().unwrap_or(0.0);
            pairs =
                (0..=count).map(|kept| at(kept) * down + at(kept.wrapping_sub(1)) * up).collect();
            for (kept, share) in pairs.iter().enumerate() {
                next[ceiling.min(2 * kept)] += chance * share;
            }
        }
        chances = next;
    }
    chances
}

fn chances() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["1/2", "1/2", "0.6", "0.45", "0.5001", "0.1", "0.97", "0", "1"][..])
}

proptest! {
    #![proptest_config(seeded_cases(120))]

    #[test]
    fn a_race_matches_brute_force(
        mode in prop::sample::select(&[Standard, Bulk][..]),
        (start, gain, readings) in (1..12_u64, 1..20_u64, 1..120_u64),
        chance in chances(),
    ) {
        let plan = plan(mode, start, readings, start + gain, chance);
        let expected = brute_force(&plan, (start + gain) as usize);
        let race = plan.odds().race.unwrap();
        assert_close(race.reached.value, expected[expected.len() - 1], 1e-9);
        assert_close(race.ruined.value, expected[0], 1e-6);
        assert_close(race.reached.value + race.ruined.value + race.still_reading.value, 1.0, 1e-11);
    }

    #[test]
    fn standard_survival_and_mean_match_brute_force(
        (start, readings) in (1..30_u64, 1..150_u64),
        chance in chances(),
    ) {
        let plan = plan(Standard, start, readings, 1_000, chance);
        let expected = brute_force(&plan, (start + readings + 1) as usize);
        let mean = expected.iter().zip(0_u32..).map(|(chance, count)| chance * f64::from(count));
        assert_close(plan.survival().value, expected[1..].iter().sum(), 1e-9);
        assert_close(plan.expected_count(), mean.sum(), 1e-6);
    }
}

#[test]
fn a_biased_race_to_a_far_target_does_not_cancel() {
    let plan = plan(Standard, 1, 1_000, 300, "0.6");
    assert_close(plan.chance_to_reach(300).value, brute_force(&plan, 300)[300], 1e-9);
}

#[test]
fn an_unreachable_target_is_exactly_zero_and_a_barely_reachable_one_is_not() {
    for (mode, readings, most, chance) in [(Standard, 50, 51, 50), (Bulk, 7, 128, 127)] {
        let reach = |target| plan(mode, 1, readings, target, "1/2").odds().race.unwrap().reached;
        assert_close(reach(most).value, 0.5_f64.powi(chance), 1e-9);
        assert_eq!(reach(most + 1), Likelihood { value: 0.0, basis: Basis::Rules });
    }
}

#[test]
fn the_limits_are_near_their_asymptotes() {
    let fair = plan(Standard, 1, 1_000_000_000, 5_000, "1/2").odds();
    assert_close(fair.survive(), (2.0 / (PI * 1e9)).sqrt(), 1e-7);
    assert_close(fair.reach_target().unwrap(), 1.0 / 5_000.0, 1e-9);

    assert_close(plan(Bulk, 1, 10_000_000, 2, "1/2").survival().value, 2e-7, 1e-5);
    for mode in [Standard, Bulk] {
        let blessed = plan(mode, 1, 10_000_000, limits::MAX_COUNT, "0.6");
        assert_close(blessed.survival().value, 1.0 / 3.0, 1e-9);
        assert_eq!(plan(mode, 1, 10_000_000, 2, "0.4").survival().to_string(), "under 1 in 10¹⁵");
    }
    let distant = plan(Bulk, 1_000, 10_000_000, 1_000_000, "1/2").chance_to_reach(1_000_000);
    assert_close(distant.value, 0.001, 0.002);
    assert_eq!(distant.to_string(), "about 0.1%");
}

#[test]
fn every_corner_gives_chances_that_only_grow() {
    let chances = ["1e-9", "0.3", "0.499999", "1/2", "0.500001", "0.7", "0.999999999"];
    let races =
        [(1, 3_000), (1, limits::MAX_COUNT), (999, 1_000), (limits::MAX_START, 1_000_050_000)];
    for (mode, chance) in [Standard, Bulk].into_iter().flat_map(|mode| chances.map(|it| (mode, it)))
    {
        for (start, target) in races {
            let plan = plan(mode, start, 10_000_000, target, chance);
            let survival = Survival::of(&plan);
            let course = Course::of(&plan, target, 100, 100_000);
            let mut before = [0.0; 3];
            for reading in sample_readings(plan.readings).step_by(7) {
                let Split { reached, ruined } = course.after(reading);
                let now = [reached, ruined, 1.0 - survival.after(reading)];
                let slack = if mode == Bulk { 1e-4 } else { 1e-9 };
                let grew =
                    now.iter().zip(before).all(|(now, was)| (was - slack..=1.0).contains(now));
                assert!(
                    grew && reached <= course.ever() + 1e-12,
                    "{plan:?} {reading}: {before:?} {now:?}"
                );
                before = now;
            }
        }
    }
}

#[test]
fn the_estimate_is_close_to_the_exact_race() {
    for (start, target, chance) in
        [(1, 150, "1/2"), (120, 150, "1/2"), (3, 200, "0.52"), (40, 200, "0.7"), (60, 120, "0.49")]
    {
        let plan = plan(Bulk, start, 1, target, chance);
        let [exact, estimate] = [MAX_WORK, 0].map(|work| Course::of(&plan, target, 400, work));
        for reading in sample_readings(400) {
            let exact_now = exact.after(reading);
            let estimated = estimate.after(reading);
            let error = (exact_now.reached - estimated.reached).abs() / exact.ever();
            assert!(error < 0.04, "{plan:?} {reading}: {exact_now:?} {estimated:?}");
            assert!((exact_now.ruined - estimated.ruined).abs() < 0.01);
        }
    }
}

#[test]
fn median_lives() {
    for (mode, start, chance, median) in [
        (Standard, 1, "1/2", Median::Exactly(1)),
        (Standard, 2, "1/2", Median::Exactly(8)),
        (Standard, 7, "0", Median::Exactly(7)),
        (Standard, 1, "2/3", Median::Never),
        (Standard, limits::MAX_START, "1/2", Median::Vast),
        (Bulk, 2, "1/2", Median::Exactly(4)),
        (Bulk, 1, "1", Median::Never),
    ] {
        let plan = plan(mode, start, 1, limits::MAX_COUNT, chance);
        assert_eq!(plan.median_life(&Survival::of(&plan)), median, "{plan:?}");
    }
    let plan = plan(Bulk, limits::MAX_START, 1, limits::MAX_COUNT, "1/2");
    let Median::About(median) = plan.median_life(&Survival::of(&plan)) else { panic!() };
    assert_close(median as f64, 2e9 / 2_f64.ln(), 1e-5);
}

#[test]
fn expected_lengths_follow_the_classic_results() {
    assert_close(plan(Standard, 30, 1_000_000, 100, "1/2").expected_length(), 30.0 * 70.0, 2e-3);
    assert_close(plan(Standard, 1_000, 1_000_000, 9_999, "0.4").expected_length(), 5_000.0, 2e-3);
    assert_close(plan(Bulk, 1, 1_000, 1 << 20, "1").expected_length(), 20.0, 0.0);
}

#[test]
fn a_far_target_does_not_hide_the_runs_that_are_still_reading() {
    for readings in [1_000, 20_000] {
        let odds = plan(Bulk, 1, readings, 1_000_000, "0.5").odds();
        let still_reading = odds.race.unwrap().still_reading;
        assert_eq!(still_reading.basis, Basis::Estimated);
        assert_close(still_reading.value, odds.survive(), 0.01);
    }
}
