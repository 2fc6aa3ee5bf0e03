//! The games, against their rule books and against values worked out independently.

use std::collections::BTreeMap;

use crate::base::random::Seed;
use crate::base::testing::assert_fits;
use crate::dice::games::Games;
use crate::dice::tests::roll;
use crate::dice::{Effort, Script, Verdict};

/// Every way that dice with these numbers of sides can land.
fn throws(sides: &[i64]) -> Vec<Vec<i64>> {
    sides.iter().fold(vec![Vec::new()], |throws, &sides| {
        let with = |throw: Vec<i64>| (1..=sides).map(move |face| [&throw[..], &[face]].concat());
        throws.into_iter().flat_map(with).collect()
    })
}

/// Compares the game's chances with a count by the rule book, and real rolls with those chances.
#[track_caller]
fn assert_follows(text: &str, sides: &[i64], rule: impl Fn(&[i64]) -> &'static str) {
    const ROLLS: u64 = 5_000;
    let throws = throws(sides);
    let mut counts = BTreeMap::new();
    throws.iter().for_each(|throw| *counts.entry(rule(throw)).or_insert(0.0) += 1.0);

    let mut generator = Seed::new(text).generator();
    let exact = roll(text).forecast(&mut Effort::quick(), &mut generator).unwrap().outcomes;
    for (name, chance) in &exact {
        let expected = counts.remove(name.as_str()).unwrap_or(0.0) / throws.len() as f64;
        assert!((chance - expected).abs() < 1e-12, "{text}: {name} is {chance}, not {expected}");
    }
    assert!(counts.is_empty());
    let seen = roll(text).sample(ROLLS, &mut generator, drop).unwrap().outcomes;
    let times = |share: f64| (share * ROLLS as f64).round() as u64;
    assert_fits(seen.iter().zip(exact).map(|(seen, exact)| (times(seen.1), exact.1)));
}

#[test]
fn forged_in_the_dark() {
    let names = ["", "bad", "bad", "bad", "partial", "partial", "full"];
    assert_follows("fitd0", &[6, 6], |dice| names[dice[0].min(dice[1]) as usize]);
    for pool in 1..=5 {
        assert_follows(&format!("fitd{pool}"), &vec![6; pool], |dice| {
            let sixes = dice.iter().filter(|&&die| die == 6).count();
            if sixes > 1 { "critical" } else { names[*dice.iter().max().unwrap() as usize] }
        });
    }
}

#[test]
fn powered_by_the_apocalypse() {
    for (text, bonus) in [("pbta", 0), ("pbta+2", 2), ("PbtA - 3 + 1", -2)] {
        assert_follows(text, &[6, 6], |dice| match dice[0] + dice[1] + bonus {
            ..7 => "miss",
            7..10 => "weak hit",
            10.. => "strong hit",
        });
    }
}

#[test]
fn call_of_cthulhu() {
    for skill in [1, 45, 49, 50, 99, 100] {
        for (option, tens, is_bonus) in
            [("", 1, true), ("b1", 2, true), ("b2", 3, true), ("p2", 3, false)]
        {
            assert_follows(&format!("coc {skill} {option}"), &vec![10; tens + 1], |dice| {
                let results =
                    dice[1..].iter().map(|tens| ((tens - 1) * 10 + dice[0] + 98) % 100 + 1);
                match if is_bonus { results.min() } else { results.max() }.unwrap() {
                    1 => "critical",
                    100 => "fumble",
                    96.. if skill < 50 => "fumble",
                    roll if roll * 5 <= skill => "extreme",
                    roll if roll * 2 <= skill => "hard",
                    roll if roll <= skill => "regular",
                    _ => "failure",
                }
            });
        }
    }
}

#[test]
fn savage_worlds() {
    // These many throws of each die reach a raise, beyond which nothing changes.
    let compounded = |dice: &[i64], sides| match dice.iter().position(|&die| die < sides) {
        Some(last) => dice[..=last].iter().sum::<i64>(),
        None => 100,
    };
    for (text, sides, bonus, target) in [
        ("sw4", 4, 0, 4),
        ("sw8+1 vs 6", 8, 1, 6),
        ("sw12+4", 12, 4, 4),
        ("sw6-1 vs 4 -1", 6, -2, 4),
    ] {
        assert_follows(text, &[sides, sides, 6, 6], |dice| {
            match compounded(&dice[..2], sides).max(compounded(&dice[2..], 6)) + bonus - target {
                _ if dice[0] == 1 && dice[2] == 1 => "critical failure",
                ..0 => "failure",
                0..4 => "success",
                4.. => "raise",
            }
        });
    }
    let script = Script::parse("20 sw4+6").unwrap();
    for rolled in script.roll(&mut Seed::new("raises").generator()).unwrap() {
        let Some(Verdict::Game { outcome: "raise", said, .. }) = rolled.verdict() else {
            continue;
        };
        assert!(said.contains(&format!(" {} raise", (rolled.total - 4) / 4)));
    }
}

#[test]
fn what_a_game_does_not_have_is_an_error_with_an_example() {
    let mistakes = "sw|sw7|sw20|sw8 adv|sw8 b1|sw8+d4|sw8 < 4|fitd|fitd21|fitd-1|fitd3+1|fitd3 vs 4|fitd3kh1|\
                    coc|coc 0|coc 101|coc 45 b3|coc 45 b2 b1|coc 45+5|pbta 2|pbta+101|pbta crit|pbta+1 p1";
    for text in mistakes.split('|') {
        let error = Script::parse(text).unwrap_err();
        assert!(error.message().contains(" takes "), "{text}: {error}");
        assert_eq!(error.suggestion()[..2], text[..2]);
    }
    assert_eq!(roll("coc 45 psychology").comment.as_deref(), Some("psychology"));
}

/// Each line is a roll, then chances of outcomes or of totals, from icepool or exact fractions.
#[test]
fn odds_agree_with_independent_values() {
    let mut faults = Vec::new();
    for line in include_str!("games.tsv").lines() {
        let (text, expected) = line.split_once('\t').unwrap();
        let forecast = roll(text).exact_forecast(&mut Effort::thorough()).expect(text);
        for (what, expected) in expected.split('\t').map(|it| it.split_once('=').unwrap()) {
            let found = match (what, what.parse::<i64>()) {
                ("mean", _) => Some(forecast.totals.mean()),
                (_, Ok(total)) => Some(forecast.totals.chance_that(|it| it == total)),
                _ => forecast.outcomes.iter().find(|it| it.0 == what).map(|it| it.1),
            };
            if found.is_none_or(|it| (it - expected.parse::<f64>().unwrap()).abs() > 1e-9) {
                faults.push(format!("{text}: {what} is {found:?}, not {expected}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_files_examples_have_odds_that_sum_to_1_and_rolls_that_fit_them() {
    const ROLLS: u64 = 600;
    assert!(Games::default().all().count() >= 60);
    for game in Games::default().all() {
        for (text, _) in game.examples() {
            let roll = roll(&text);
            let mut generator = Seed::new(&text).generator();
            assert!(
                roll.comment.is_none()
                    && (roll.is_short_name || roll.reading().starts_with(game.title())),
                "{text}"
            );
            let exact = roll.exact_forecast(&mut Effort::quick()).expect(&text);
            let seen = roll.sample(ROLLS, &mut generator, drop).unwrap();
            let times = |share: f64| (share * ROLLS as f64).round() as u64;
            assert!((exact.totals.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9, "{text}");
            assert_fits(
                exact
                    .totals
                    .iter()
                    .map(|(total, it)| (times(seen.totals.chance_that(|it| it == total)), it)),
            );
            if !exact.outcomes.is_empty() {
                assert_fits(
                    seen.outcomes
                        .iter()
                        .zip(exact.outcomes)
                        .map(|(seen, it)| (times(seen.1), it.1)),
                );
            }
        }
    }
}

#[test]
fn a_game_takes_repeats_comments_and_sweeps() {
    for (text, rolls, times, comment) in [
        ("3 6yz sneak", 1, 3, Some("sneak")),
        ("2#-ms45 # fear", 1, 2, Some("fear")),
        ("2 d6s3", 1, 2, None),
        ("3#6yz", 1, 3, None),
        ("2x fitd3", 1, 2, None),
        ("2 # sw8", 1, 2, None),
        ("2 # pbta", 1, 2, None),
        ("15 # save", 1, 1, Some("save")),
        ("2 #3 attack", 1, 1, Some("3 attack")),
        ("mm 2e tear it down", 1, 1, Some("tear it down")),
        ("dndstats", 1, 6, None),
        ("conan3cd5 tn12", 2, 1, None),
        ("wng 4d6 !soak", 1, 1, None),
        ("dc=10..12, pf2 +7 vs dc # climb", 3, 1, Some("climb")),
        ("n=1..4, vtm(n)h1", 4, 1, None),
    ] {
        let script = Script::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let first = &script.rolls()[0];
        assert_eq!(
            (script.rolls().len(), first.times, first.comment.as_deref()),
            (rolls, times, comment),
            "{text}"
        );
    }
    for (text, suggestion) in [
        ("vtn7h2", "vtm7h2"),
        ("gurp 12", "gurps 12"),
        ("6yx", "6yz"),
        ("ol5+1d6", "ol5"),
        ("ess d4 d6", "ess1d8"),
        ("wng dn3 4d6 !dmg", "wng dn3 5d6"),
        ("gen yy pp", "gen yygpp"),
        ("sr8 vs 2 vs 3", "sr8 vs 3"),
        ("attack d20+5", "d20+5 # attack"),
    ] {
        assert_eq!(Script::parse(text).expect_err(text).suggestion(), suggestion);
    }
}

#[test]
fn a_samples_range_is_that_of_the_game() {
    for (text, range) in [("coc 5 b2", (Some(1), Some(100))), ("sw8+1", (Some(2), None))] {
        let sample = roll(text).sample(3, &mut Seed::new("").generator(), drop).unwrap();
        assert_eq!(roll(text).range(&sample.totals), range);
    }
}

#[test]
fn an_option_may_be_spelled_out_and_a_number_in_a_comment_is_flagged() {
    for (spelled, short) in [
        ("2lf4 feelings", "2lf4f"),
        ("vtm7 hunger 2 diff 3", "vtm7h2 vs 3"),
        ("tor3 ill favoured", "tor3 ill"),
    ] {
        assert_eq!((roll(spelled).reading(), roll(spelled).comment), (roll(short).reading(), None));
    }
    assert!(roll("trav +1 boon2").hint.is_some() && roll("trav +1 # room 2").hint.is_none());
}
