//! Generated expressions: the odds engine against the roller, and the parser against anything.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use crate::base::random::Seed;
use crate::base::testing::{assert_fits, seeded_cases};
use crate::dice::eval::roller::Tray;
use crate::dice::odds::outcome_counts::Odometer;
use crate::dice::syntax::bounds::bounds;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::limits::DiceBudget;
use crate::dice::syntax::surface::parser::{Setting, parse};
use crate::dice::syntax::surface::printer::continuing;
use crate::dice::syntax::tree::Node;
use crate::dice::{Dialect, DiceError, Effort, Macros, Odds, Reading, Script, Source};

const FINITE: &[&str] = &[
    "kh2", "kl2", "kh1", "d1", "dh1", "r1", "ro2", "e", "e2", "mi2", "ma2", "t2", "t3f1", "t2ds3",
    "km1", "km2", "p1", "p>2", "adv1", "dis1", "rg3", "rol1", "roh2", "ra2", "i", "i2", "f1",
    "sf2", "even", "tl2ds",
];
const ENDLESS: &[&str] = &[
    "!", "!!", "!p", "!=1", "rr1", "ir2", "kh2", "dl1", "r1", "mi2", "t3", "e", "!!p", "irg3", "i",
    "km2", "p1", "ra1",
];

fn pool(
    modifiers: &'static [&str],
    dice: &'static [&str],
) -> impl Strategy<Value = String> + Clone {
    let counts = select(&["", "2", "3", "(d2)", "(d3-1)"][..]);
    (counts, select(dice), prop::collection::vec(select(modifiers), 0..4))
        .prop_map(|(count, die, modifiers)| format!("{count}{die}{}", modifiers.concat()))
}

fn expression(pool: impl Strategy<Value = String> + Clone) -> impl Strategy<Value = String> {
    let forms = [
        "A",
        "A",
        "A+B",
        "A-B",
        "(A)*B",
        "(A)/B",
        "ceil((A)/B)",
        "round(3-abs((A)/4)*B/3)",
        "max(A,B)",
        "min(A,B)",
        "abs(A-B)",
        "(A)%B",
        "(A)//B*1.5",
        "(B)**2-A",
        "{A,B}kh1",
        "{A,B,d2}>1f<2",
        "(dice-maiden: A+1/B)",
        "(avrae: d3k1k3/B+2d2kh1)",
        "(roll20: 3d3k2>2%B+1/2)",
        "A+(foundry: 2d3x2>1kh2)",
        "B*(foundry: 3d3r2<3kh2)",
    ];
    let small = select(vec!["2", "-3", "d3", "2dF", "d2*50"]);
    (select(forms.to_vec()), pool, small)
        .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', b))
}

/// A roll with forms, in which `p` and `q` are pools and `n` is a number.
fn program() -> impl Strategy<Value = String> {
    let pools = select(
        &[
            "p",
            "p",
            "q",
            "q",
            "2d3",
            "d(0,0,2)",
            "(d2)d2",
            "(d2,d3)kh1",
            "(p,d2)dl1",
            "(2#d2+n)",
            "(n-1#d2)kl1",
            "2d2ekh2",
            "(2d3kh1,d2,n)dh1",
            "d(d3)",
            "3d2kh2r1kl1",
        ][..],
    );
    let questions = select(
        &[
            "P",
            "high(P)",
            "low(P,2)",
            "(high(P,2)>=2)",
            "same(P)",
            "same(P,2)",
            "run(P)",
            "count(P>=2)",
        ][..],
    );
    let asked = (questions, pools.clone()).prop_map(|(question, pool)| question.replace('P', pool));
    let leaf = prop_oneof![3 => asked, 1 => select(&["n", "2", "d2"][..]).prop_map(String::from)];
    let forms = select(
        &[
            "(A + B)",
            "(A * B)",
            "(A > B)",
            "(A = B or C > 1 and n = 2)",
            "if(A >= 2, B, C)",
            "if(A = 1, B, n = 2, C)",
            "count(P < A)",
            "(d2#A)",
            "(A, B, P)kh2",
            "(m=A, m * B - m)",
            "rounds(3, max(1, A))",
            "ceil(A/2 + n/3)",
            "attack(d20ma3 + A vs 4, n - d2, 3)",
        ][..],
    );
    let body = leaf.prop_recursive(3, 6, 3, move |inner| {
        (forms.clone(), pools.clone(), [inner.clone(), inner.clone(), inner]).prop_map(
            |(form, pool, [a, b, c])| {
                form.replace('P', pool).replace('A', &a).replace('B', &b).replace('C', &c)
            },
        )
    });
    let first = select(&["2d3", "3d2", "(n)d2", "(d2,d3)", "3d2kh2", "(2#d2)"][..]);
    let second = select(&["d2", "2d2", "p", "(p,d2)kh2", "(count(p>d2))d2"][..]);
    (first, second, body).prop_map(|(p, q, body)| format!("n=d2, p={p}, q={q}, {body}"))
}

/// A loop of at most three rounds, among the names of a [`program`].
fn looping() -> impl Strategy<Value = String> {
    let values = select(
        &[
            "d2",
            "1",
            "n",
            "m-1",
            "rounds",
            "(d2>m)",
            "high(p)",
            "count(p>=m)",
            "(p,d2)kh1",
            "d(1+abs(m))",
            "if(m>1, d2)",
            "6/(1+m*m)",
            "(k=d2, k*k)",
        ][..],
    );
    let step = (select(&["m+=", "m-=", "m=", "n+=", "t+=", "x="][..]), values)
        .prop_map(|(name, value)| format!("{name}{value}"));
    let later =
        (select(&[", ", " then "][..]), step).prop_map(|(joint, step)| format!("{joint}{step}"));
    let first = select(&["r=d2", "r=2d2", "r=(m)d2", "r=p", "r=(p)kl1"][..]);
    let test = select(&["m>=3", "r=2", "high(r)>m", "same(r)=2 and n>1", "count(r>=m)=0"][..]);
    let rest = select(
        &[
            "",
            ", m",
            ", r+n",
            ", 10*rounds+m",
            ", low(r)+d2",
            ", (r,p)kh2",
            ", y=d2, y*m+y",
            ", repeat(m+=d2) until rounds=1, m",
            ", (2#(repeat(m+=1) until m>1 or rounds=2))+m",
        ][..],
    );
    let around = select(
        &[
            "n=d2, p=2d2, m=1, L",
            "n=d2, p=(d2,1), (m=n, L)+n*high(p)",
            "n=2, p=(1,2), (2#(m=0, L))",
        ][..],
    );
    (around, first, prop::collection::vec(later, 0..3), test, 1..4, rest).prop_map(
        |(around, first, later, test, rounds, rest)| {
            let steps = later.concat();
            around.replace(
                'L',
                &format!("repeat({first}{steps}) until {test} or rounds={rounds}{rest}"),
            )
        },
    )
}

/// The tree and its exact odds, unless the expression is refused or is one that is sampled.
fn solved(text: &str) -> Option<(Node, Odds)> {
    let tree = Script::parse(text).ok()?.rolls()[0].tree.clone();
    let odds = Odds::exact(&tree, &mut Effort::quick()).ok()?;
    Some((tree, odds))
}

/// Puts every sequence of faces through the roller, if there are not too many.
fn brute_force(tree: &Node) -> Option<BTreeMap<i64, f64>> {
    let mut odometer = Odometer::default();
    let mut tray = Tray::default();
    let mut chances = BTreeMap::new();
    for _ in 0..5_000 {
        let total = tray.roll(tree, &mut odometer, &mut DiceBudget::new()).unwrap();
        *chances.entry(total).or_default() += 1.0 / odometer.one_in()? as f64;
        if !odometer.advance() {
            return Some(chances);
        }
    }
    None
}

/// Runs the property on each case, and insists that most of them were of use.
fn for_cases(
    cases: u32,
    strategy: impl Strategy<Value = String>,
    property: impl Fn(&str) -> Option<()>,
) {
    let used = std::cell::Cell::new(0);
    let test = |text: String| {
        used.set(used.get() + u32::from(property(&text).is_some()));
        Ok(())
    };
    proptest::test_runner::TestRunner::new(seeded_cases(cases)).run(&strategy, test).unwrap();
    assert!(used.get() > cases / 3, "only {} of {cases} cases were of use", used.get());
}

#[test]
fn exact_odds_equal_brute_force() {
    let property = |text: &str| {
        let (tree, odds) = solved(text)?;
        let expected = brute_force(&tree)?;
        let (least, most) = bounds(&tree).unwrap();
        assert!(odds.iter().map(|(total, _)| total).eq(expected.keys().copied()));
        for (total, chance) in odds.iter() {
            assert!((chance - expected[&total]).abs() < 1e-12 && (least..=most).contains(&total));
        }
        Some(())
    };
    for_cases(900, expression(pool(FINITE, &["d3", "d4", "dF", "d(1,1,3)"])), property);
    for_cases(500, program(), property);
    for_cases(400, looping(), property);
}

#[test]
fn real_rolls_fit_the_exact_odds() {
    const ROLLS: u64 = 3_000;
    for_cases(150, expression(pool(ENDLESS, &["d4", "d6"])), |text| {
        let (tree, odds) = solved(text)?;
        assert!((odds.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-11);
        let mut seen = BTreeMap::<i64, u64>::new();
        let mut tray = Tray::default();
        let mut generator = Seed::new(text).generator();
        for _ in 0..ROLLS {
            *seen
                .entry(tray.roll(&tree, &mut generator, &mut DiceBudget::new()).unwrap())
                .or_default() += 1;
        }
        assert_fits(odds.iter().map(|(total, chance)| (seen.remove(&total).unwrap_or(0), chance)));
        assert!(seen.is_empty(), "impossible totals came up: {seen:?}");
        Some(())
    });
}

#[test]
fn a_program_is_rolled_shown_and_explained() {
    for_cases(400, prop_oneof![3 => program(), 1 => looping()], |text| {
        Script::parse(text).ok().map(|_| exercise(text))
    });
}

/// Does all that a command does with a text.
fn exercise(text: &str) {
    let macros: Macros = [("m", "d20+{1} vs 9 # é; 2d6"), ("k", "attack(d20, d6)"), ("n", "3")]
        .map(|(name, dice)| (name.into(), dice.into()))
        .into_iter()
        .collect();
    let mut generator = Seed::new(text).generator();
    match macros.read(text, Source::Typed) {
        Err(error) => {
            // Each roll of several may have a question of its own.
            let next = |error: &DiceError| macros.read(error.suggestion(), Source::Typed).err();
            assert!(
                std::iter::successors(Some(error), next).nth(text.split(';').count()).is_none(),
                "{text}"
            );
        }
        Ok(Reading { script, explicit, expansion, .. }) => {
            // What is stored, and what a button holds, is the same roll with no question asked.
            let reading =
                |text: &str, source| macros.read(text, source).map(|it| it.script.reading());
            assert_eq!(reading(&explicit, Source::Explicit), Ok(script.reading()), "{text}");
            assert_eq!(reading(&explicit, Source::Typed), Ok(script.reading()), "{text}");
            if let Some(expansion) = expansion {
                assert_eq!(
                    reading(&expansion.text, Source::Explicit),
                    Ok(script.reading()),
                    "{text}"
                );
            }
            for rolled in script.roll(&mut generator).unwrap_or_default() {
                let (least, most) = bounds(&rolled.roll.tree).unwrap();
                assert!(rolled.roll.game().is_some() || (least..=most).contains(&rolled.total));
                assert!(!rolled.roll.reading().is_empty() && !rolled.breakdown().is_empty());
                _ = rolled.roll.forecast(&mut Effort::quick().split(2_000), &mut generator);
            }
        }
    }
}

/// Pieces of notation, words and anything else, in any order.
fn any_text() -> impl Strategy<Value = String> {
    let of = |pieces: &'static [&str]| select(pieces).prop_map(String::from);
    let piece = prop_oneof![
            4 => of(&["d6", "2d20", "4dF", "d%", "d66", "1", "7", "1000", "9223372036854775807", "2W6"]),
            5 => of(&[" ", " ", " ", "+", "−", "*", "/", "(", ")", "[", "]", ";", "#", ",", ">", "=", "x"]),
            3 => select([FINITE, ENDLESS].concat()).prop_map(String::from),
            1 => of(&["adv", "crit", "vs", "max(", "ceil(", "sw8", "coc 45", "fitd", "pbta", "m 2", "vtm", "yz", "gen ", "push"]),
            3 => of(&["a=", "a", "1..3,", "if(", "high(", "count(", "attack(", "rounds(", "d(", " and ", " dmg +", "n"]),
            3 => of(&[" fire", " mit Vorteil", " halved", " twice", " drop lowest", " exploding", " plus ", " AC ", " reroll ones"]),
            1 => of(&["repeat(", "a+=", " then ", ") until ", "rounds"]),
    1 => any::<char>().prop_map(String::from),
        ];
    let start = select(
        &[
            "",
            "3d6",
            "d20 ",
            "a=2d6, ",
            "k ",
            "avrae: 4d6",
            "dice-maiden: 2d6 ",
            "repeat(a=d6) until a",
        ][..],
    );
    (start, prop::collection::vec(piece, 0..7))
        .prop_map(|(start, pieces)| format!("{start}{}", pieces.concat()))
}

proptest! {
    #![proptest_config(seeded_cases(4_000))]

    #[test]
    fn any_text_gives_a_result_or_a_suggestion_that_works(text in any_text()) {
        exercise(&text);
    }

    #[test]
    fn a_printed_tree_parses_to_that_tree(
        text in prop_oneof![any_text(), program(), looping(), expression(pool(FINITE, &["d6", "dF"]))],
        dialect in select(&Dialect::ALL[..]),
    ) {
        let tree = |text: &str| parse(Cursor::in_dialect(text.trim(), dialect), Setting::BARE).unwrap();
        let parts = tree(&text);
        prop_assert_eq!(tree(&continuing(&parts)), parts);
    }
}
