use proptest::prelude::*;

use super::*;
use crate::base::ids::{Timestamp, UserId};
use crate::base::testing::seeded_cases;
use crate::table::Item;

fn read(text: &str) -> Result<String, HoardError> {
    Ok(Vec::from_iter(
        Listed::all(text)?.iter().map(|it| format!("{}:{}", it.lot.quantity, it.lot.key())),
    )
    .join("|"))
}

fn with(hoard: Hoard, holder: &str, text: &str) -> Result<Hoard, HoardError> {
    hoard.after(
        &Vec::from_iter(Listed::all(text)?.iter().map(|it| Move::gain(holder, &it.lot))),
        None,
    )
}

#[test]
fn a_list_is_read_as_people_write_it() {
    for (text, lots) in [
        ("1,200 GP, 3 Shields,rope", "1200:gp|3:shield|1:rope"),
        ("50gp and a ruby; pen and ink", "50:gp|1:ruby|1:pen and ink"),
        ("10 gp + 5 sp & 3 shields and rope", "10:gp|5:sp|3:shield|1:rope"),
        ("50 gp gem, topaz, 2 topazes", "1:50 gp gem|1:topaz|2:topaz"),
        ("rope and 2 torches, and a lute", "1:rope|2:torch|1:lute"),
        (
            "2 Rubies (50 gp, flawed), 2x potions of healing",
            "2:ruby (50 gp, flawed)|2:potion of healing",
        ),
        ("+1 sword, 10-foot pole, 2 × 10 foot pole", "1:+1 sword|1:10-foot pole|2:10 foot pole"),
    ] {
        assert_eq!(read(text).unwrap(), lots);
    }
    for text in [
        "",
        " , ",
        "50",
        "0 gp",
        "-5 gp",
        "+5 gp",
        "+5gp",
        "100 gp 50 sp",
        "1.5 gp",
        "1,5 gp",
        "1 000 gp",
        "2d6 gp",
        "10k gp",
        "3 ×",
        "a (b, c",
        "99999999999999999999 gp",
    ] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn what_is_drawn_can_be_typed_again() {
    for (text, shown) in [
        ("Ruby, 50 gp", "2 × Ruby (50 gp)"),
        ("3 silver arrows", "6 silver arrows"),
        ("10 foot pole", "2 × 10 foot pole"),
        ("Ruby (red), 50 gp", "2 × Ruby red/50 gp"),
    ] {
        let lot = Lot::drawn(&Item { text: text.into(), quantity: 2, is_amount: false }).unwrap();
        assert_eq!((lot.to_string().as_str(), &Listed::all(shown).unwrap()[0].lot), (shown, &lot));
    }
}

#[test]
fn long_names_that_differ_anywhere_stay_apart() {
    let drawn = |middle: &str, end: &str| {
        let text = format!("A scroll {} {middle} {} {end}", "old ".repeat(20), "torn ".repeat(20));
        Lot::drawn(&Item { text, quantity: 1, is_amount: false }).unwrap()
    };
    let lots = [drawn("red", "of fire"), drawn("red", "of frost"), drawn("blue", "of fire")];
    assert_eq!(std::collections::BTreeSet::from_iter(lots.iter().map(Lot::key)).len(), 3);
    assert_eq!(drawn("RED", "of fire").key(), lots[0].key());
    assert!(lots[1].name.contains("of frost"));
    assert_eq!(Listed::all(&lots[1].to_string()).unwrap()[0].lot, lots[1]);
}

#[test]
fn a_sum_of_entries_may_pass_what_a_pile_holds() {
    let lot = Listed::parse("1,000,000,000,000,000,000 gp").unwrap().lot;
    let moves = vec![Move::gain(PARTY, &lot)];
    let entry = Entry {
        author: UserId(1),
        at: Timestamp(0),
        deed: Deed::Add,
        moves,
        haul: None,
        emptied: Owners::new(),
    };
    let sum = Entry::sum(vec![entry; 10]).unwrap();
    assert_eq!(
        sum.moves.iter().map(|it| i128::from(it.lot.quantity)).sum::<i128>(),
        10_i128.pow(19)
    );
}

#[test]
fn only_coins_have_worth_and_what_is_over_from_a_split_stays() {
    let hoard = with(Hoard::default(), PARTY, "1 pp, 10 gp, 3 ep, 7 sp, 2 cp, 9 gems").unwrap();
    let party = hoard.holder("Party").unwrap();
    assert_eq!(party.worth(), 22.22);
    let moves = hoard.split(&party, "Ana, Borin, Cy").unwrap();
    let hoard = hoard.after(&moves, None).unwrap();
    assert_eq!([PARTY, "ana"].map(|it| hoard.holder(it).unwrap().worth()), [11.12, 3.7]);
    assert_eq!(hoard.split(&party, "Ana, ana").unwrap_err(), HoardError::Twice("Ana".into()));
}

#[test]
fn each_limit_is_reached_and_not_passed() {
    let kinds = String::from_iter((0..2_000).map(|it| format!("gem no{it}, ")));
    let mut hoard = with(Hoard::default(), PARTY, &kinds).unwrap();
    for holder in 1..50 {
        hoard =
            with(hoard, &format!("mule {holder}"), "1,000,000,000,000,000,000 gem no1").unwrap();
    }
    for (holder, text, limit) in [
        (PARTY, "rope", "2,000 kinds"),
        ("cart", "gem no1", "50 holders"),
        ("mule 1", "9223372036854775807 gem no1", "10¹⁸"),
    ] {
        assert!(with(hoard.clone(), holder, text).unwrap_err().to_string().contains(limit));
    }
}

proptest! {
    #![proptest_config(seeded_cases(2_000))]

    #[test]
    fn no_list_panics_and_each_lot_has_a_count(text in "( and |[0-9,; ()x×é+-]|gp|a ){0,12}") {
        prop_assert!(Listed::all(&text).iter().flatten().all(|it| it.lot.quantity > 0 && !it.lot.name.is_empty()));
    }
}
