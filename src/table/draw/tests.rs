use proptest::prelude::*;

use super::*;
use crate::base::random::Seed;
use crate::base::testing::{assert_fits, seeded_cases};
use crate::table::tests::{Realm, any_definition, defined, plain, styled};
use crate::table::{Definition, Drawn, Style, Table};

fn times(count: usize) -> Order {
    Order { count, limits_each_draw: true, ..Order::ONE }
}

fn unique(count: usize) -> Order {
    Order { unique: true, ..times(count) }
}

fn draw(realm: &Realm, order: Order) -> Result<Outcome, DrawError> {
    realm.linked().draw(order, &mut Seed::new("loot").generator())
}

fn texts(outcome: &Outcome) -> Vec<&str> {
    outcome.draws.iter().map(|draw| draw.text.as_str()).collect()
}

fn sorted(text: &str) -> String {
    let mut letters: Vec<_> = text.chars().filter(char::is_ascii_alphabetic).collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}

fn count_of(outcome: &Outcome, is_counted: impl Fn(&Draw) -> bool) -> u64 {
    outcome.draws.iter().filter(|draw| is_counted(draw)).count() as u64
}

#[test]
fn a_seed_always_gives_the_same_draws() {
    let realm = Realm::of([
        ("hoard", defined(Some("2d6"), "[[2d6*10]] gp=2-6|[[1d4 x gems]]=7-9|[[cards]]=10+")),
        ("gems", plain("jasper=x3|opal|ruby=10%")),
        ("cards", styled(Style::Deck, "sun|moon|star")),
    ]);
    assert_eq!(
        texts(&draw(&realm, times(6)).unwrap()).join(" | "),
        "moon | jasper, opal, jasper, ruby | opal | jasper, jasper, jasper, jasper | \
         jasper, opal, jasper, jasper | 70 gp"
    );
}

#[test]
fn the_roll_that_is_shown_has_the_odds_of_the_die_and_leads_to_its_row() {
    let realm = Realm::of([("t", defined(Some("2d6"), "middle=6-8|odd=5|odd=11|rest=2-12"))]);
    let outcome = draw(&realm, Order { modifier: 2, ..times(20_000) }).unwrap();
    let is_middle = |draw: &Draw| (6..=8).contains(&(draw.roll.unwrap() + 2));
    assert!(outcome.draws.iter().all(|draw| is_middle(draw) == (draw.index == 0)));
    assert_fits((2..=12).map(|roll: i64| {
        (count_of(&outcome, |draw| draw.roll == Some(roll)), (6 - (roll - 7).abs()) as f64 / 36.0)
    }));
}

#[test]
fn drops_are_independent() {
    let realm = Realm::of([("t", styled(Style::Drops, "a=50%|b=80%"))]);
    let mut results = vec![0; 20_000];
    for draw in draw(&realm, times(results.len())).unwrap().draws {
        results[draw.number] |= 1 << draw.index;
    }
    let seen = |mask| results.iter().filter(|&&result| result == mask).count() as u64;
    assert_fits([(seen(0b100), 0.1), (seen(0b01), 0.1), (seen(0b10), 0.4), (seen(0b11), 0.4)]);
}

#[test]
fn a_deck_gives_each_card_once_and_then_asks_for_a_shuffle() {
    let deck = Definition { drawn: [1].into(), ..styled(Style::Deck, "a|b|c=x9|d") };
    let outcome = draw(&Realm::of([("t", deck.clone())]), times(9)).unwrap();
    assert_eq!(sorted(&texts(&outcome).concat()), "acd");
    assert_eq!(outcome.decks, [(0, [0, 1, 2, 3].into())]);
    let empty = Realm::of([("t", Definition { drawn: [0, 1, 2, 3].into(), ..deck })]);
    assert!(matches!(draw(&empty, Order::ONE), Err(DrawError::EmptyDeck(_))));
}

#[test]
fn a_second_card_has_the_odds_of_what_is_left() {
    let realm = Realm::of([("t", styled(Style::Deck, "a=x1|b=x2|c=x3"))]);
    let mut generator = Seed::new("pairs").generator();
    let mut seen = [[0; 3]; 3];
    for _ in 0..6_000 {
        let draws = realm.linked().draw(times(2), &mut generator).unwrap().draws;
        seen[draws[0].index][draws[1].index] += 1;
    }
    assert_fits((0..9).map(|pair| {
        let first = pair / 3;
        let second = pair % 3;
        let chance = (first + 1) as f64 / 6.0 * (second + 1) as f64 / (5 - first) as f64;
        (seen[first][second], if first == second { 0.0 } else { chance })
    }));
}

#[test]
fn unique_and_decks_reach_into_nested_tables() {
    let gems = |style| [("t", plain("[[9 x gems]]")), ("gems", styled(style, "a|b|c"))];
    let outcome = draw(&Realm::of(gems(Style::Repeat)), unique(5)).unwrap();
    assert_eq!(sorted(&texts(&outcome).concat()), "abc");
    assert_eq!((outcome.ran_out, outcome.decks), ([0, 1].into(), vec![]));

    let outcome = draw(&Realm::of(gems(Style::Deck)), times(2)).unwrap();
    assert_eq!(texts(&outcome)[1], "nothing");
    assert_eq!(outcome.decks, [(1, [0, 1, 2].into())]);
}

#[test]
fn a_missing_table_stays_as_text() {
    let outcome = draw(&Realm::of([("t", plain("a [[2 x Gems]]"))]), Order::ONE).unwrap();
    assert_eq!(texts(&outcome), ["a [[2 x Gems]]"]);
    assert_eq!(outcome.missing, ["gems".parse().unwrap()].into());
}

#[test]
fn a_haul_counts_things_and_adds_amounts() {
    for (row, haul) in [
        ("[[1d1*780]] gp and [[gems]]", "2,340 gp; 3 × jasper"),
        ("Roll twice: [[2 x gems]].", "6 × jasper"),
        ("1,000 gp, 5 sp, and a rope", "3,000 gp; 15 sp; 3 × a rope"),
        ("A [[gems]] ring", "3 × A jasper ring"),
        ("Pen and ink", "3 × Pen and ink"),
        ("10 foot pole", "3 × 10 foot pole"),
    ] {
        let realm = Realm::of([("t", plain(row)), ("gems", plain("jasper"))]);
        let outcome = draw(&realm, times(3)).unwrap();
        let items: Vec<_> = outcome.haul.items().iter().map(ToString::to_string).collect();
        assert_eq!(items.join("; "), haul);
    }
}

#[test]
fn a_table_may_name_itself_unless_it_might_never_finish() {
    let twice = |chance| Realm::of([("t", plain(&format!("[[t]] [[t]]={chance}|gem")))]);
    assert!(draw(&twice("20%"), times(200)).is_ok());
    assert!(matches!(draw(&twice("51%"), Order::ONE), Err(DrawError::Endless(_))));
    assert!(draw(&twice("99%"), unique(1)).is_ok());
    let ring = Realm::of([("a", plain("[[b]]")), ("b", plain("[[a]]"))]);
    assert!(matches!(draw(&ring, Order::ONE), Err(DrawError::TooDeep { .. })));
    let unreachable = Realm::of([("a", plain("[[b]]=0%|gem")), ("b", plain("[[2 x b]]"))]);
    assert!(draw(&unreachable, Order::ONE).is_ok());
}

#[test]
fn each_limit_allows_its_value_and_refuses_the_next() {
    let chain =
        |n| Realm::of((1..=n).map(|at| (format!("t{at}"), plain(&format!("[[t{}]]", at + 1)))));
    assert_eq!(draw(&chain(20), Order::ONE).unwrap().draws[0].path.len(), 19);
    assert!(matches!(draw(&chain(21), Order::ONE), Err(DrawError::TooDeep { .. })));

    let nest = |row: &str, leaf: &str| Realm::of([("t", plain(row)), ("leaf", plain(leaf))]);
    assert!(draw(&nest("[[1000 x leaf]]", "a"), times(2)).is_ok());
    let one_more = draw(&nest("[[1001 x leaf]]", "a"), Order::ONE);
    assert_eq!(one_more.unwrap_err(), DrawError::TooManyNested(1_001));
    assert!(draw(&nest("[[501 x leaf]]", "a"), Order { count: 2, ..Order::ONE }).is_err());

    let row = "[[leaf]]".repeat(32);
    let leaf = "a".repeat(2_048);
    assert_eq!(draw(&nest(&row, &leaf), Order::ONE).unwrap().draws[0].text.len(), 65_536);
    let one_more = draw(&nest(&format!("{row}!"), &leaf), Order::ONE);
    assert_eq!(one_more.unwrap_err(), DrawError::TooMuchText(65_537));

    assert!(draw(&nest("[[10 x leaf]]", "[[1000d6]]"), Order::ONE).is_ok());
    let one_more = draw(&nest("[[10 x leaf]] [[d6]]", "[[1000d6]]"), Order::ONE);
    assert!(matches!(one_more, Err(DrawError::Dice(_))));
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn draws_fit_the_exact_odds(definition in any_definition(), shift in -3..3_i64) {
        let Ok(table) = Table::new(definition.clone()) else { return Ok(()) };
        let modifier = if definition.die.is_some() { shift } else { 0 };
        let odds = table.odds_without(&Drawn::new(), modifier);
        let choices = 0..=definition.rows.len();
        match draw(&Realm::of([("t", definition)]), Order { modifier, ..times(3_000) }) {
            Ok(outcome) => assert_fits(
                choices.map(|at| (count_of(&outcome, |draw| draw.index == at), odds.chance(at))),
            ),
            Err(_) => prop_assert!(odds.rows().iter().all(|&chance| chance == 0.0)),
        }
    }

    #[test]
    fn unique_gives_each_possible_row_once(definition in any_definition()) {
        let Ok(table) = Table::new(definition.clone()) else { return Ok(()) };
        let rows = definition.rows.len();
        let outcome = draw(&Realm::of([("t", definition)]), unique(50)).unwrap();
        for row in 0..rows {
            let expected = u64::from(table.odds().chance(row) > 0.0);
            prop_assert_eq!(count_of(&outcome, |draw| draw.index == row), expected);
        }
        prop_assert!(count_of(&outcome, |draw| draw.index == rows) <= 1);
    }

    #[test]
    fn text_without_links_or_dice_comes_out_as_it_went_in(text in r"a([a1 ,;:+\[]| and ){0,20}a") {
        let outcome = draw(&Realm::of([("t", plain(&text))]), Order::ONE).unwrap();
        prop_assert_eq!(texts(&outcome), [text.as_str()]);
    }
}
