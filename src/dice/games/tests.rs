use std::collections::BTreeMap;

use crate::dice::tests::roll;
use crate::dice::{Effort, Script, Verdict};
use crate::random::Seed;
use crate::testing::assert_fits;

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
    let (throws, mut counts) = (throws(sides), BTreeMap::new());
    throws.iter().for_each(|throw| *counts.entry(rule(throw)).or_insert(0.0) += 1.0);

    let mut generator = Seed::new(text).generator();
    let exact = roll(text).forecast(&mut Effort::quick(), &mut generator).unwrap().outcomes;
    for (name, chance) in &exact {
        let expected = counts.remove(name).unwrap_or(0.0) / throws.len() as f64;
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
        let Some(Verdict::Game { outcome: "raise", remark, .. }) = rolled.verdict() else {
            continue;
        };
        assert!(remark.unwrap().contains(&format!(" {} raise", (rolled.total - 4) / 4)));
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
