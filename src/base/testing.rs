//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Settings under which a property test tries the same cases on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

/// Pearson's test of `(times seen, exact chance)` for each outcome, at a level of 1 in 10,000.
///
/// Whatever chance the outcomes leave is taken to have never been seen.
#[track_caller]
pub fn assert_fits(outcomes: impl IntoIterator<Item = (u64, f64)>) {
    /// Below this expected count the test's approximation fails, so such outcomes are pooled.
    const LEAST_EXPECTED: f64 = 5.0;

    let outcomes: Vec<_> = outcomes.into_iter().collect();
    let draws = outcomes.iter().map(|&(seen, _)| seen).sum::<u64>() as f64;
    assert!(draws > 0.0, "nothing was drawn");

    let mut statistic = 0.0;
    let mut cells = 0.0_f64;
    let mut pooled_seen = draws;
    let mut pooled_expected = draws;
    for (seen, chance) in outcomes {
        assert!(seen == 0 || chance > 0.0, "an impossible outcome came up {seen} times");
        let seen = seen as f64;
        let expected = chance * draws;
        if expected >= LEAST_EXPECTED {
            statistic += (seen - expected).powi(2) / expected;
            cells += 1.0;
            pooled_seen -= seen;
            pooled_expected -= expected;
        }
    }
    statistic += (pooled_seen - pooled_expected).powi(2) / pooled_expected.max(LEAST_EXPECTED);
    if pooled_expected >= LEAST_EXPECTED {
        cells += 1.0;
    }

    // Wilson and Hilferty's approximation of the chi-squared quantile.
    let freedom = (cells - 1.0).max(1.0);
    let variance = 2.0 / (9.0 * freedom);
    let critical = freedom * (1.0 - variance + 3.719 * variance.sqrt()).powi(3);
    assert!(statistic < critical, "chi-squared is {statistic:.1}, past {critical:.1}");
}

#[test]
#[should_panic(expected = "chi-squared")]
fn a_slightly_loaded_coin_does_not_fit() {
    assert_fits([(5_250, 0.5), (4_750, 0.5)]);
}
