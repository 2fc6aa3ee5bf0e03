//! `repeat(…) until …`: its odds against icepool and against real rolls, and its refusals.

use std::collections::{BTreeMap, BTreeSet};

use super::{exact, roll};
use crate::base::random::Seed;
use crate::base::testing::assert_fits;
use crate::dice::eval::roller::Tray;
use crate::dice::{DiceBudget, Effort, Macros, NoOdds, Piece, Script, Source};

fn cases() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = include_str!("loops.tsv").lines().skip(1);
    lines.map(|line| Vec::from_iter(line.split('\t')).try_into().unwrap())
}

#[track_caller]
fn assert_mean(dice: &str, expected: f64) {
    let mean = exact(dice).mean();
    assert!((mean - expected).abs() < 1e-9 * expected.abs().max(1.0), "{dice} has the mean {mean}");
}

#[test]
fn exact_odds_are_icepools() {
    for [dice, asked, expected] in cases() {
        let forecast = roll(dice).exact_forecast(&mut Effort::quick()).unwrap();
        let found = match asked {
            "pass" => forecast.pass.unwrap(),
            "mean" => forecast.totals.mean(),
            total => forecast.totals.chance_that(|other| other.to_string() == total),
        };
        let expected: f64 = expected.parse().unwrap();
        assert!((found - expected).abs() < 1e-9, "{asked} of {dice} is {found}");
    }
}

#[test]
fn seeded_rolls_fit_the_exact_odds() {
    for dice in BTreeSet::from_iter(cases().map(|[dice, ..]| dice)) {
        let tree = roll(dice).tree;
        let mut generator = Seed::new(dice).generator();
        let mut tray = Tray::default();
        let mut seen = BTreeMap::<i64, u64>::new();
        for _ in 0..600 {
            let total = tray.roll(&tree, &mut generator, &mut DiceBudget::new()).unwrap();
            *seen.entry(total).or_default() += 1;
        }
        let odds = exact(dice);
        assert_fits(odds.iter().map(|(total, chance)| (seen.remove(&total).unwrap_or(0), chance)));
        assert!(seen.is_empty(), "{dice} gave impossible totals: {seen:?}");
    }
}

#[test]
fn rounds_and_names_mean_what_the_manual_says() {
    for (dice, total) in [
        ("repeat(n+=1) until rounds=6, n", 6),
        ("repeat(n+=rounds) until rounds=3, n", 6),
        // The test at a `then` counts only whole rounds, and afterwards the one begun counts too.
        ("repeat(a+=1 then b+=1) until rounds=2, 10*a+b", 22),
        ("repeat(a+=1 then b+=1) until a=2, 100*rounds+10*a+b", 221),
        ("repeat(a+=1, b+=1) until a=2, 10*a+b", 22),
        ("repeat(x=streak+5, streak+=1) until rounds=3, x", 7),
        ("n=1, (repeat(n+=1) until n=5, n) + n", 6),
        ("n=1, repeat(n+=1) until n=5, repeat(n+=2) until n>10, 10*n+rounds", 113),
        ("n=3, repeat(k+=1) until k=2, (2#(repeat(n-=1) until n=0)) + n", 9),
        ("p=3d1, repeat(p=2d1) until rounds=1, p", 2),
        ("repeat(p=3d1, p=(p)kh2) until rounds=1, 10*count(p=1)+p", 22),
        ("n=2, repeat(n-=1, x=if(n>0, 6/n, 9)) until n=0, x", 9),
        ("repeat(p=(1,2,3), t+=1, c=count(p>=t)) until t=3, c", 1),
        ("n=d1-3, (n)d2+1", 1),
        ("then=1, until=2, rounds=3, then+until+rounds", 6),
        ("REPEAT( hp −= 2 THEN n += 1 ) UNTIL hp <= -4 # a note", 2),
    ] {
        assert_mean(dice, total as f64);
        let script = Script::parse(dice).unwrap();
        assert_eq!(script.roll(&mut Seed::new("").generator()).unwrap()[0].total, total, "{dice}");
    }
}

#[test]
fn a_test_is_solved_however_rare() {
    assert_mean("repeat(p=20d20) until p>=399, p", 399.0 + 1.0 / 21.0);
    assert_mean("repeat(a=9d20, b=9d20) until a=180 and b>=179, b", 179.1);
    assert_mean("repeat(r=6d6, n+=(r=36)) until n=3, n", 3.0);
    assert_mean("repeat(r=2d6) until r=12", 36.0);
}

#[test]
fn the_lines_that_were_slow_take_little_work() {
    let scores = "a=4d6kh3, b=4d6kh3, c=4d6kh3, e=4d6kh3, f=4d6kh3, g=4d6kh3, a+b+c+e+f+g";
    for (dice, mean) in [
        ("p=10d10, (p)kh5+count(p=10)", exact("10d10kh5").mean() + 1.0),
        ("p=10d10, (p)dh2+count(p=10)", exact("10d10dh2").mean() + 1.0),
        ("p=8d6!, (p)kh3+count(p=1)", exact("8d6!kh3").mean() + 1.6),
        ("a=d20, b=d20, c=d20, e=d20, g=d20, (a>=10)+(b>=10)+(c>=10)+(e>=10)+(g>=10)", 2.75),
        (scores, 6.0 * exact("4d6kh3").mean()),
        ("rounds(1, 6d6 = 36)", 46_656.0),
    ] {
        let found = roll(dice).exact_forecast(&mut Effort::quick()).unwrap().totals.mean();
        assert!((found - mean).abs() < 1e-9 * mean, "{dice} has the mean {found}");
    }
}

#[test]
fn what_cannot_be_a_loop_is_refused_as_it_is_read() {
    let thirteen = format!("repeat({}n+=1) until n>0", "n+=1, ".repeat(12));
    for (dice, cause) in [
        ("repeat(n+=d6)", "needs until"),
        ("repeat(d6) until 1", "starts with a name"),
        ("repeat(n+=1) until 2d6>=6", "no dice"),
        ("a=3, repeat(n+=1) until a=3", "must read a name"),
        ("repeat(a=d6 then b=d6) until b=6", "after a then"),
        ("repeat(a=d6 then b=d6) until a=6, b", "after a then"),
        ("repeat(n=high(p), p=3d6) until n=6", "no value yet"),
        ("repeat(n=n+1) until n=6", "no value yet"),
        ("p=3d6, repeat(p=3d6) until high(p)=6", "needs a pool"),
        ("repeat(n+=(repeat(k+=1) until k=2)) until n>3", "another"),
        ("1+repeat(n+=1) until n=2", "stands where a name"),
        ("rounds=2, repeat(n+=1) until n=2", "cannot be a name"),
        ("repeat(rounds+=1) until rounds=2", "cannot be a name"),
        ("repeat(n=d6rr<7) until n=2", "for ever"),
        (&thirteen, "12 steps"),
    ] {
        let error = Script::parse(dice).err().unwrap_or_else(|| panic!("{dice} was read"));
        assert!(error.message().contains(cause), "{dice}: {error}");
    }
}

#[test]
fn a_roll_and_its_odds_fail_alike() {
    for (dice, cause) in [
        ("n=2, repeat(n-=1, x=d(n)) until n<0", "sides"),
        ("n=2, repeat(n-=1, x=6/n) until n<0", "divide by zero"),
        ("n=2, repeat(n-=1) until n=0, 6/n", "divide by zero"),
        ("n=2, repeat(n=n*n) until n<0", "overflow"),
        ("n=999, repeat(n+=1, x=(n)d1) until n>1001", "1,000 dice"),
        ("n=3, repeat(n-=1, x=d(n)rr1) until n=1", "for ever"),
        ("repeat(x=d6) until x=7", " end"),
        ("repeat(n+=d100) until n<0", " end"),
        ("n=0, repeat(n=1-n) until n=2", " end"),
    ] {
        let script = Script::parse(dice).unwrap();
        let mut generator = Seed::new(dice).generator();
        let error = script.roll(&mut generator).unwrap_err();
        assert!(error.message().contains(cause), "{dice}: {error}");
        let odds = script.rolls()[0].forecast(&mut Effort::quick().split(20), &mut generator);
        assert!(
            matches!(&odds, Err(NoOdds::Fault(error)) if error.message().contains(cause)),
            "{dice}: {:?}",
            odds.err()
        );
    }
    // However unlikely that is.
    for dice in [
        "repeat(r=d10000) until rounds=1, 6/(rounds*r-1)",
        "repeat(r=d10000, n+=(r=1 and n=0)) until n=0",
    ] {
        assert!(
            matches!(roll(dice).exact_forecast(&mut Effort::quick()), Err(NoOdds::Fault(_))),
            "{dice}"
        );
    }
}

#[test]
fn a_long_trace_shows_its_ends() {
    let script = Script::parse("hp=10, repeat(hp-=d1 then k=hp) until hp<=0").unwrap();
    let rolled = script.roll(&mut Seed::new("").generator()).unwrap();
    let text = |line: Vec<Piece<'_>>| {
        String::from_iter(line.into_iter().map(|piece| match piece {
            Piece::Arithmetic(text) => text,
            _ => "[]".into(),
        }))
    };
    let lines = Vec::from_iter(rolled[0].trace().into_iter().map(text));
    assert_eq!(
        lines[2..5],
        ["3. [] · hp 8→7 │ k = 7", "… 4 more rounds", "8. [] · hp 3→2 │ k = 2"]
    );
    assert_eq!((lines.len(), &*lines[6]), (7, "10. [] · hp 1→0"));
    assert_eq!(text(rolled[0].breakdown()), "hp ≤ 0 in round 10 · rounds");
}

#[test]
fn what_follows_a_macro_goes_to_its_rounds_and_not_to_its_test() {
    let macros = Macros::from_iter([("count".into(), "repeat(n+=2) until n>=6".into())]);
    for (dice, total) in [("count +10", 13), ("count *2", 6), ("1+count", 4)] {
        let script = macros.read(dice, Source::Typed).unwrap().script;
        assert_eq!(script.roll(&mut Seed::new("").generator()).unwrap()[0].total, total, "{dice}");
    }
}

fn table_macros() -> Macros {
    let saved = [
        ("hits", "repeat(n+=1) until rounds=3, n"),
        ("double", "n=d1, n+n"),
        ("sword", "attack(d20+7, d8+4)"),
        ("hp", "20"),
    ];
    Macros::from_iter(saved.map(|(name, dice)| (name.into(), dice.into())))
}

#[test]
fn a_macro_in_a_loop_or_with_one_means_what_it_would_written_out() {
    let duel = |step: &str| format!("o=30, repeat(o-={step}) until o<=0");
    for (dice, written_out) in [
        ("hits+hits".into(), "6".into()),
        ("n=5, hits+n".into(), "8".into()),
        ("repeat(n+=double) until n>=10".into(), "5".into()),
        ("hp=hp, repeat(hp-=2) until hp<=0".into(), "10".into()),
        (duel("sword vs 15"), duel("attack(d20+7 vs 15, d8+4)")),
        (duel("sword adv vs hp-5 + 1"), duel("attack(d20+7 adv vs 15, d8+4)+1")),
        (duel("(2#sword vs 15)"), duel("(2#attack(d20+7 vs 15, d8+4))")),
    ] {
        let (dice, written_out): (String, String) = (dice, written_out);
        let script = table_macros().read(&dice, Source::Typed).unwrap().script;
        let odds = script.rolls()[0].exact_forecast(&mut Effort::quick()).unwrap();
        assert!((odds.totals.mean() - exact(&written_out).mean()).abs() < 1e-9, "{dice}");
    }
}

#[test]
fn a_slip_in_a_loop_is_asked_about() {
    for (dice, offered) in [
        ("repeat(hp-=d6) until hp<=0", "hp=hp, repeat(hp-=d6) until hp<=0"),
        ("repeat(x=d6) until x is 6", "repeat(x=d6) until x = 6"),
        ("repeat(n+=d6) until n>=10 then n", "repeat(n+=d6) until n>=10, n"),
        ("repeat(x=d6) until x=5 || x=6", "repeat(x=d6) until x=5 or x=6"),
        ("repeat (x=d6) until x=6", "repeat(x=d6) until x=6"),
        ("repeat(x=d6), until x=6", "repeat(x=d6) until x=6"),
        ("repeat(x=d6) until x=6 climbing", "repeat(x=d6) until x=6 # climbing"),
    ] {
        let error = table_macros().read(dice, Source::Typed).expect_err(dice);
        assert_eq!(error.answers().first().map(|answer| &*answer.dice), Some(offered), "{dice}");
    }
    let error = table_macros().read("o=9, repeat(o-=2 sword vs 15) until o<=0", Source::Typed);
    assert!(error.err().unwrap().message().contains("cannot read the words"));
}
