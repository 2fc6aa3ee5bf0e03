use super::{exact, roll};
use crate::base::random::Seed;
use crate::dice::{Effort, Odds};

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

/// Each mean, and the chance of one total, as icepool 2.1.3 gives them.
#[test]
fn odds_agree_with_icepool() {
    for (text, mean, total, chance) in [
        ("1d20+5", 15.5, 12, 0.05),
        ("1D20 − 2", 8.5, 5, 0.05),
        ("2+3*1d4", 9.5, 8, 0.25),
        ("d%", 50.5, 8, 0.01),
        ("d66", 38.5, 22, 0.027777777778),
        ("4dF+1", 1.0, 0, 0.197530864198),
        ("8d6/2", 13.75, 11, 0.088229690596),
        ("ceil(3d6/2)", 5.5, 4, 0.166666666667),
        ("(1d4)d6", 8.75, 8, 0.065779320988),
        ("max(1d8!, 1d6!)", 6.47864776031, 8, 0.024305555556),
        ("4d6kh3", 12.24459876543, 8, 0.047839506173),
        ("4d6d1", 12.24459876543, 8, 0.047839506173),
        ("2d20kl1+3", 10.175, 10, 0.0675),
        ("d20+5 adv", 18.825, 12, 0.0325),
        ("+d20+5 ! attack", 18.825, 12, 0.0325),
        ("10d10kh5", 38.780303525, 12, 1.9955e-06),
        ("2d6r2", 8.33333333333, 5, 0.049382716049),
        ("2d6ro<3", 8.33333333333, 5, 0.049382716049),
        ("2d6r=2", 7.5, 5, 0.086419753086),
        ("4d6rr1kh3", 13.4336, 10, 0.0608),
        ("3d6!", 12.6, 10, 0.090277777778),
        ("3d6e6", 12.25, 10, 0.090277777778),
        ("2d6!!kh1", 5.8, 9, 0.050154320988),
        ("1d6!p", 4.0, 8, 0.027777777778),
        ("8d6mi2", 29.33333333333, 23, 0.032683661027),
        ("5d10>7", 1.5, 2, 0.3087),
        ("6d10t7f1", 1.8, -2, 0.015615),
        ("5d10 t7ds10", 2.5, 3, 0.2268),
        ("5d10!t8", 1.66666666667, 6, 0.0036702207),
        ("2d6[fire] + 1d8[cold] # flame tongue", 11.5, 9, 0.090277777778),
        ("1d20 please don't miss", 10.5, 7, 0.05),
        ("20d2", 30.0, 27, 0.073928833008),
    ] {
        let odds = exact(text);
        assert_near(odds.mean(), mean);
        assert_near(odds.chance_that(|other| other == total), chance);
    }
}

#[test]
fn rare_totals_keep_their_precision() {
    for (text, greatest, chance) in [("100d6", 600, 6_f64.powi(-100)), ("50d100", 5_000, 1e-100)] {
        assert_near(exact(text).at_least(greatest) / chance, 1.0);
    }
    assert_near(exact("50d10kh10").at_most(10) / 1e-50, 1.0);
}

#[test]
fn large_pools_and_wide_dice_are_exact() {
    for (text, mean) in [
        ("1000d6", 3_500.0),
        ("1000d6kh1", 6.0),
        ("200d6dl1", 699.0),
        ("d30000-d30000", 0.0),
        ("(d100)d6", 176.75),
        ("2d10000kh1", 10_001.0 * 39_999.0 / 60_000.0),
        ("d6*1000000000000+d2", 3.5e12 + 1.5),
    ] {
        let odds = exact(text);
        assert!((odds.mean() - mean).abs() < 1e-9 * f64::max(mean, 1.0), "{text}: {}", odds.mean());
        assert_near(odds.iter().map(|(_, chance)| chance).sum(), 1.0);
    }
}

#[test]
fn only_what_is_too_much_work_is_sampled() {
    let mut effort = Effort::quick().split(10);
    let mut odds = |text| Odds::of(&roll(text).tree, &mut effort, &mut Seed::new("").generator());
    for text in ["8d4kh4!", "2d20!!k1", "1d6 e4 r3", "4d6kh3rr1kh2", "4d6!kh3"] {
        assert!(odds(text).unwrap().is_exact(), "{text}");
    }
    for text in ["1000d1000000", "d1000000*d1000000"] {
        assert!(!odds(text).unwrap().is_exact(), "{text}");
    }
    assert_eq!(odds("d1000000!>1").ok(), None);
}

#[test]
fn a_check_is_certain_only_if_no_total_says_otherwise() {
    let pass = |text| roll(text).exact_forecast(&mut Effort::quick()).unwrap().pass.unwrap();
    assert_eq!([pass("d20 vs 21"), pass("d20 vs 1")], [0.0, 1.0]);
    assert!(pass("3d6! vs 500") > 0.0 && pass("100d6 vs 101") < 1.0);
}

#[test]
fn summaries_of_a_distribution() {
    let d20 = exact("d20");
    let two_d6 = exact("2d6");
    assert_eq!((d20.middle(0.1), d20.at_least(1), d20.at_least(21)), ((3, 18), 1.0, 0.0));
    assert_near(two_d6.standard_deviation(), (35.0_f64 / 6.0).sqrt());
    for (found, expected) in d20.against(&two_d6).into_iter().zip([0.65, 0.05, 0.3]) {
        assert_near(found, expected);
    }
}
