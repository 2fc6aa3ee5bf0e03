use proptest::prelude::*;

use super::*;
use crate::base::random::Seed;
use crate::base::testing::{assert_fits, seeded_cases};
use crate::table::tests::{Realm, plain, styled};
use crate::table::{Definition, Order};

fn likelihood(realm: &Realm, choice: &str) -> Likelihood {
    let linked = realm.linked();
    linked.likelihood(&Target::find(&linked, choice).unwrap()).unwrap()
}

#[track_caller]
fn assert_chance(realm: &Realm, choice: &str, expected: f64) {
    let Likelihood { chance, is_exact } = likelihood(realm, choice);
    assert!(is_exact && (chance - expected).abs() < 1e-10, "{chance} is not {expected}");
}

#[test]
fn a_result_counts_wherever_it_comes_up() {
    let realm = Realm::of([
        ("t", plain("Ruby=10%|[[gems]]=20%|[[1d2 x gems]]=40%")),
        ("gems", plain("ruby=50%|opal=50%")),
    ]);
    assert_chance(&realm, "ruby", 0.1 + 0.2 * 0.5 + 0.4 * (0.5 + 0.75) / 2.0);
    assert_chance(&realm, "#1", 0.1);
    assert_chance(&realm, "nothing", 0.3);
    assert_chance(&realm, "opa", 0.35);
    assert!(
        Target::find(&realm.linked(), "gems").unwrap_err().to_string().contains("more than one")
    );
    assert!(
        Target::find(&realm.linked(), "rubby").unwrap_err().to_string().contains("Did you mean")
    );
}

#[test]
fn drops_give_a_result_if_any_row_does() {
    let mut drops = styled(Style::Drops, "ruby=50%|[[gems]]=50%");
    drops.default = "[[gems]]".into();
    let realm = Realm::of([("t", drops), ("gems", plain("ruby=20%"))]);
    assert_chance(&realm, "ruby", 1.0 - 0.5 * 0.9 + 0.25 * 0.2);
}

#[test]
fn recursion_gives_the_least_fixed_point() {
    let of = |rows: &str| Realm::of([("t", plain(rows))]);
    // q = ruby + twice (2q − q²)
    let root = |ruby: f64, twice: f64| {
        let b = 2.0 * twice - 1.0;
        (b + (b * b + 4.0 * twice * ruby).sqrt()) / (2.0 * twice)
    };
    assert_chance(&of("ruby=10%|[[2 x t]]=20%"), "ruby", root(0.1, 0.2));
    assert_chance(&of("ruby=1e-9|[[t]] [[t]]=50%"), "ruby", root(1e-9, 0.5));
    assert_chance(&of("ruby=1%|[[t]] [[t]]=90%"), "ruby", root(0.01, 0.9));
    assert_chance(&of("ruby=1/1000000|opal=3/1000000|[[t]]"), "ruby", 0.25);
    assert_chance(&of("ruby=0%|[[t]] [[t]]=100%"), "ruby", 0.0);
}

#[test]
fn a_deck_is_exact_unless_it_is_nested() {
    let deck = Definition { drawn: [0].into(), ..styled(Style::Deck, "sun|moon|star") };
    assert_chance(&Realm::of([("t", deck.clone())]), "moon", 0.5);
    let nested = Realm::of([("t", plain("[[cards]]")), ("cards", deck)]);
    assert_eq!(likelihood(&nested, "moon"), Likelihood { chance: 0.5, is_exact: false });
}

#[test]
fn the_draws_needed_are_the_fewest_that_reach_the_chance() {
    let draws = |chance| [0.5, 0.9].map(|it| Likelihood { chance, is_exact: true }.draws_for(it));
    assert_eq!(draws(0.01), [Some(69.0), Some(230.0)]);
    assert_eq!(draws(0.5), [Some(1.0), Some(4.0)]);
    assert_eq!(draws(0.9), [Some(1.0), Some(1.0)]);
    assert_eq!(draws(1.0), [Some(1.0), Some(1.0)]);
    assert_eq!(draws(0.0), [None, None]);
}

/// Three tables that name each other, too seldom for a draw to reach a limit.
fn any_realm() -> impl Strategy<Value = Realm> {
    let row = r"(ruby|opal|\[\[(1d3-1 x )?[abc]\]\]( \[\[[abc]\]\])?)=[1-9]%";
    let table = (prop::collection::vec(row, 1..4), any::<bool>()).prop_map(|(rows, drops)| {
        styled(if drops { Style::Drops } else { Style::Repeat }, &(rows.join("|") + "|ruby=20%"))
    });
    [table.clone(), table.clone(), table]
        .prop_map(|tables| Realm::of(["a", "b", "c"].into_iter().zip(tables)))
}

proptest! {
    #![proptest_config(seeded_cases(25))]

    #[test]
    fn the_chance_fits_real_draws(realm in any_realm()) {
        const DRAWS: usize = 5_000;
        let order = Order { count: DRAWS, limits_each_draw: true, ..Order::ONE };
        let draws = realm.linked().draw(order, &mut Seed::new("ruby").generator()).unwrap().draws;
        let mut lucky: Vec<_> = draws.iter().filter(|draw| draw.text.contains("ruby")).collect();
        lucky.dedup_by_key(|draw| draw.number);
        let chance = likelihood(&realm, "ruby").chance;
        assert_fits([(lucky.len() as u64, chance), ((DRAWS - lucky.len()) as u64, 1.0 - chance)]);
    }
}
