use proptest::prelude::*;

use super::*;
use crate::table::Item;
use crate::testing::seeded_cases;

fn read(text: &str) -> Result<String, HoardError> {
    Ok(Vec::from_iter(
        Listed::all(text)?.iter().map(|it| format!("{}:{}", it.lot.quantity, it.lot.key())),
    )
    .join("|"))
}

fn with(hoard: Hoard, holder: &str, text: &str) -> Result<Hoard, HoardError> {
    hoard.after(&Vec::from_iter(Listed::all(text)?.iter().map(|it| Move::gain(holder, &it.lot))))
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
fn only_coins_have_worth_and_what_is_over_from_a_split_stays() {
    let hoard = with(Hoard::default(), PARTY, "1 pp, 10 gp, 3 ep, 7 sp, 2 cp, 9 gems").unwrap();
    let party = hoard.holder("Party").unwrap();
    assert_eq!(party.worth(), 22.22);
    let moves = hoard.split(&party, "Ana, Borin, Cy").unwrap();
    let hoard = hoard.after(&moves).unwrap();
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
