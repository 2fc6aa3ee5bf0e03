//! Names, tests, pools, attacks and sweeps.

use std::collections::BTreeMap;

use super::{exact, roll};
use crate::base::random::Seed;
use crate::base::testing::assert_fits;
use crate::dice::{Effort, Piece, Script};

enum Answer {
    /// With a total and its chance.
    Mean(f64, i64, f64),
    Passes(f64),
}

/// As icepool 2.1.3 gives them. The number is a place in the sweep.
fn questions() -> Vec<(&'static str, usize, Answer)> {
    use Answer::{Mean, Passes};
    vec![
        ("(2#attack(d20+7 vs 15, d8+4))", 0, Mean(11.5, 12, 0.073555297852)),
        ("attack(d20+7 adv vs 15, 2d6r2+4, 19)", 0, Mean(12.40583333333, 13, 0.136729157141)),
        ("ac=10..22, attack(d20+2 vs ac, 2d6+14)", 6, Mean(7.7, 23, 0.03549382716)),
        ("ac=10..22, attack(d20+7 vs ac, 2d6+4)", 6, Mean(6.95, 13, 0.063271604938)),
        ("attack(3d20kh1+7 vs 17, d8+4+3d6)", 0, Mean(19.408, 15, 0.047896356779)),
        ("attack(d20+7 vs 15, max(2d6,2d6)+4)", 0, Mean(8.41981607701, 13, 0.104030445054)),
        ("g=d4, attack(d20+g+2 vs 15, d8+g+2)", 0, Mean(5.0125, 9, 0.062109375)),
        ("f=8d6, (4#if(d20+2 vs 15, f/2, f))", 0, Mean(89.2, 38, 0.000187654321)),
        ("rounds(45, 2#attack(d20+7 vs 15, d8+4))", 0, Mean(4.53969595149, 6, 0.127271429897)),
        (
            "rounds(1,d8<=2)+rounds(1,d6<=2)+rounds(1,d4<=2)",
            0,
            Mean(8.99999999998, 11, 0.061579002171),
        ),
        ("high(6#4d6kh3)", 0, Mean(15.66188627245, 12, 0.014906902144)),
        (
            "p=(6#4d6kh3), high(p)>=15 and high(p,2)>=14 and high(p,3)>=13 and high(p,4)>=12 and high(p,5)>=10 and low(p)>=8",
            0,
            Passes(0.323874548351),
        ),
        (
            "a=5d6, b=4d6, count(a>=high(b))-count(b>=high(a))",
            0,
            Mean(0.41679526749, -1, 0.137180561906),
        ),
        (
            "a=3d6, b=2d6, (high(a)>high(b))+(high(a,2)>low(b))",
            0,
            Mean(1.07908950617, 1, 0.335776748971),
        ),
        ("same(7d10)", 0, Mean(2.22019, 3, 0.22428)),
        ("n=3..9, same((n)d6)>=3", 3, Passes(0.367283950617)),
        ("p=(2d6,d8), p>=15 or same(p)>=2", 0, Passes(0.5)),
        ("p=5d6, same(p)=3 and same(p,2)=2", 0, Passes(0.038580246914)),
        ("(d6+3#if(d6>=3 and d6>=4 and d6<5, d3))", 0, Mean(2.88888888889, 6, 0.065482726454)),
        ("max(0, 3d(0,0,0,1,1,1)-2d(0,0,0,0,1,1))", 0, Mean(0.95833333333, 1, 0.347222222222)),
        ("count(2d10<d6+2)", 0, Mean(0.9, 1, 0.436666666667)),
        ("(3#(a=d20, if(a=20,2, a=1,-1, a+5>=15)))", 0, Mean(1.65, 0, 0.124375)),
        ("4d6!kh3", 0, Mean(12.83363340192, 8, 0.045267489712)),
        ("4d6!d1", 0, Mean(15.23359999999, 11, 0.082304526749)),
        ("4d6!pkh3", 0, Mean(12.55649862826, 8, 0.045781893004)),
    ]
}

#[test]
fn odds_agree_with_icepool_and_with_real_rolls() {
    for (text, place, answer) in questions() {
        let roll = Script::parse(text).unwrap().rolls()[place].clone();
        let forecast = roll.exact_forecast(&mut Effort::quick()).expect(text);
        let odds = &forecast.totals;
        let error = match answer {
            Answer::Passes(chance) => (forecast.pass.unwrap() - chance).abs(),
            Answer::Mean(mean, total, chance) => {
                (odds.mean() - mean).abs().max((odds.chance_that(|it| it == total) - chance).abs())
            }
        };
        assert!(error < 1e-9, "{text}: {error}");
        let sample = roll.sample(4_000, &mut Seed::new(text).generator(), |_| ()).unwrap().totals;
        let mut seen: BTreeMap<_, _> =
            sample.iter().map(|(total, it)| (total, (it * 4e3).round() as u64)).collect();
        assert_fits(odds.iter().map(|(total, chance)| (seen.remove(&total).unwrap_or(0), chance)));
        assert!(seen.is_empty(), "{text}: {seen:?}");
    }
}

#[test]
fn each_form_means_what_the_manual_says() {
    for (text, mean) in [
        ("A=d6, a-A", 0.0),
        ("dmg=d6, x=2, dmg*x", 7.0),
        ("(a=d6, a)+(a=d4, a)", 6.0),
        ("(1 or 0 and 0)", 1.0),
        ("(d20 vs ac 11)", 0.5),
        ("ac=11, (d20 vs ac)", 0.5),
        ("if(0, 1, -2, 7, 3)+if(0, 9)", 7.0),
        ("(d4-3#d6)", 0.875),
        ("n=d4-3, (n)d6", 0.875),
        ("high(2d6, 3)+same(2d1, 2)+run(0d6)", 0.0),
        ("low((3d1,2d1+1,4d1t1), 4)", 3.0),
        ("run((1, 2, 2, 3, 5))", 3.0),
        ("count(2d6>6)+count(5d6>3+1)", 5.0 / 3.0),
        ("(1d6!)d4", 10.5),
        ("(1d4)d(1d6)", 5.625),
        ("n=6, d(n)!", 4.2),
        ("2d(-1,0,4)mi0", 8.0 / 3.0),
        ("rounds(0, d6)+rounds(7, 2)", 4.0),
        ("attack(d20+7, d8+4)", 8.725),
        ("attack(d20 vs 99, d6)", 0.35),
        ("attack(d20+99 vs 5, d4-9)", 0.0),
        ("g=d4, attack(d20 vs 99, g)", 0.125),
        ("a=d20 adv, b=d20, a-b", 3.325),
        ("(2#d6 crit)+d6", 17.5),
        ("max(d6 crit, 0)+d6", 14.0),
        ("ceil((7/2))", 4.0),
        ("floor(10-7/2)", 6.0),
        ("ceil(7/2*2)", 7.0),
        ("round(-abs(max(5/2, 1)))", -2.0),
        ("ceil(floor(7/2)/2)+ceil((7/2)d1)", 5.0),
    ] {
        assert!((exact(text).mean() - mean).abs() < 1e-9, "{text}: {}", exact(text).mean());
    }
}

#[test]
fn large_pools_are_not_listed_hand_by_hand() {
    for text in [
        "10d10kh8r1kh5",
        "p=20d10, count(p>d10)+same(p)+run(p)",
        "count(1000d6>=5)",
        "high(20d1000, 2)",
    ] {
        assert!((exact(text).iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9, "{text}");
    }
    let lowest: f64 = (1..=100).map(|face| (f64::from(face) / 100.0).powi(500)).sum();
    assert!((exact("500d100d1").mean() - (25_250.0 - lowest)).abs() < 1e-6);
}

#[test]
fn a_roll_that_ends_in_a_test_is_a_check() {
    for (text, chance, is_test) in [
        ("d20+5 > d20+3", 0.5725, true),
        ("(d6>=3 and d6>=4)", 1.0 / 3.0, true),
        ("a=d20, a=20", 0.05, false),
        ("dc=11..12, d20 vs dc", 0.5, false),
        ("d6 vs high(d6)", 21.0 / 36.0, true),
        ("p=2d6, p>4", 30.0 / 36.0, false),
    ] {
        let pass = roll(text).exact_forecast(&mut Effort::quick()).unwrap().pass.expect(text);
        assert!((pass - chance).abs() < 1e-12 && roll(text).is_test() == is_test, "{text}: {pass}");
    }
}

#[test]
fn words_stay_a_comment_unless_they_are_a_form() {
    for (text, times, comment) in [
        ("d20 count(s)", 1, Some("count(s)")),
        ("d20 # high(2d6)", 1, Some("high(2d6)")),
        ("2 # attack(d20, d6)", 1, Some("attack(d20, d6)")),
        ("d20 vs 9 and run", 1, Some("and run")),
        ("df=1 hit, or not", 1, Some("hit, or not")),
        ("2 attack(d20, d6)", 2, None),
        ("2#attack(d20, d6) # axe", 2, Some("axe")),
        ("3 2d(0,1)", 3, None),
    ] {
        assert_eq!((roll(text).times, roll(text).comment.as_deref()), (times, comment), "{text}");
    }
}

#[test]
fn a_mistake_in_a_form_is_pointed_at_and_mended() {
    for (text, cause, mistake, suggestion) in [
        ("a=d20, b+1", "Nothing is called b", "b", "a=d20, a+1"),
        ("n=3, nd6", "needs brackets", "nd", "n=3, (n)d6"),
        ("a=d20, a=d6, a", "given once", "a", "a=d20, b=d6, a+b"),
        ("d=d20, d+1", "cannot be names", "d", "a=d20, b=d6, a+b"),
        ("a=d20,", "roll should follow", "", "a=d20, a"),
        ("if(2d6>4, 1)", "a test is wanted", "2d6>4", "if(2d6 > 4, 1)"),
        ("(1 < d6 < 5)", "join two tests", "<", "a=d6, 1 < a and a < 5"),
        ("high(2d6+3)", "needs a pool", "2d6+3", "high(2d6)+3"),
        ("count(5d6)", "needs a comparison", "", "count(5d6 >= 5)"),
        ("high(d8,d6)", "plain number", "d6", "high((d8,d6))"),
        ("max(3#d6)", "compares totals", "max", "high(3#d6)"),
        ("n=3, 4d6kh(n)", "plain number", "(n)", "4d6kh3"),
        ("n=3, 2 if(n,d6)", "operator is missing", "if(n,d6)", "n=3, 2 + if(n,d6)"),
        ("d(1,d4)", "2 to 100", "d(1,d4)", "3d(0,0,1,2)"),
        ("attack(2d6 vs 8, d6)", "one kept d20", "attack(2d6 vs 8", "attack(d20+7 vs 15, d8+4)"),
        ("2 attack(d20+7, d8+)", "should come here", "", "2 attack(d20+7, d8)"),
        ("rounds(10, d6-3)", "0 or more", "rounds(10, d6-3", "rounds(10, max(0, d6-3))"),
        ("rounds(10, 0)", "0 or more", "rounds(10, 0", "rounds(10, max(0, d6-3))"),
        ("n=5..1, n", "upward", "5..1", "n=1..5, n"),
        ("n=1..3, m=1..3, n+m", "one sweep", "..3,", "ac=10..20, d20+5 vs ac"),
        ("n=0..3, 6/n", "when n is 0", "/n", "8d6/2"),
        ("n=1..101, n", "100 numbers", "1..101", "ac=10..20, d20+5 vs ac"),
        ("(1,500)*d6", "no commas", ",", "(1500)*d6"),
        ("(4#d6)d1", "written dl", "d1", "(4#d6)dl1"),
        ("d20 high(2d6)", "operator is missing", "high(2d6)", "d20 + high(2d6)"),
        ("d20+7 crit", "not the d20", "d20+7 crit", "d20+7"),
    ] {
        let error = Script::parse(text).expect_err(text);
        assert!(error.message().contains(cause), "{text}: {error}");
        assert_eq!((error.place().expect(text)[1], error.suggestion()), (mistake, suggestion));
        assert!(Script::parse(suggestion).is_ok(), "{suggestion}");
    }
}

#[test]
fn a_doubtful_reading_has_a_hint() {
    for text in ["t=7, 5d10>=t", "a=d20, a=19 or 20"] {
        assert!(roll(text).hint.is_some(), "{text}");
    }
    for text in ["d20 count(s)", "2 # d", "d20 # high(d6)", "t=7, 2d6 >= t", "t=7, d20>=t"] {
        assert_eq!(roll(text).hint, None, "{text}");
    }
}

#[test]
fn repeats_and_rounds_count_as_dice() {
    for text in [
        "(1000#(11#1))",
        "p=1000d6, (999#run(p))",
        "rounds(10001, 1)",
        "b=d2, rounds(5, abs(b-b))",
        "n=1..21, n",
    ] {
        let made =
            Script::parse(text).and_then(|it| it.roll(&mut Seed::new("").generator()).map(drop));
        assert!(made.is_err(), "{text}");
    }
    for (open, close) in [("if(1,", ")"), ("(1#", ")"), ("high((1,", "))"), ("ceil(1/2+", ")")] {
        let nested =
            |depth| Script::parse(&format!("{}d6{}", open.repeat(depth), close.repeat(depth)));
        let deepest = (1..=51).map_while(|depth| nested(depth).ok()).last().unwrap();
        assert!(deepest.rolls()[0].exact_forecast(&mut Effort::quick()).is_ok());
        assert!(nested(51).unwrap_err().message().contains("50 brackets"));
    }
}

#[test]
fn the_breakdown_shows_every_die_and_decision() {
    for (text, expected) in [
        ("a=2d1, a+high(a)", "a = [1 1], 2 + 1"),
        ("if(d1>1, 5, d1=1, 2d1, 7)", "[1] > 1 ✗, [1] = 1 ✓ → [1 1]"),
        ("(2d1#d1+1)", "([1 1]: [1] + 1, [1] + 1)"),
        ("(2d1,d(3,3))kh2", "[~1 1 3]"),
        ("rounds(2, d1)", "rounds(2: [1], [1])"),
        ("attack(d20mi20+1 vs 30, d1+4)", "[…] + 1 = 21 · critical hit · [1 1] + 4"),
        ("attack(d20ma1+9 vs 5, d1)", "[…] + 9 = 10 · miss"),
    ] {
        let script = Script::parse(text).unwrap();
        let rolled = script.roll(&mut Seed::new("").generator()).unwrap();
        let shown = rolled[0].breakdown().into_iter().map(|piece| match piece {
            Piece::Arithmetic(text) => text,
            Piece::Label(text) | Piece::Verdict(text) => text.to_owned(),
            Piece::Dice { faces, .. } if faces[0].text.contains('→') => "[…]".into(),
            Piece::Dice { faces, .. } => {
                let faces = faces
                    .iter()
                    .map(|it| format!("{}{}", if it.counts { "" } else { "~" }, it.text));
                format!("[{}]", faces.collect::<Vec<_>>().join(" "))
            }
        });
        assert_eq!(shown.collect::<String>(), expected);
    }
}
