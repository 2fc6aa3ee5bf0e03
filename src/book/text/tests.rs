use proptest::prelude::*;

use super::*;
use crate::base::testing::seeded_cases;

#[test]
fn every_spelling_gives_its_count() {
    for (text, count) in [
        ("50", 50),
        (" 185,786 ", 185_786),
        ("10k", 10_000),
        ("1.5K", 1_500),
        ("1e6", 1_000_000),
        ("2.5E+3", 2_500),
        ("10^9", 1_000_000_000),
        ("1_000", 1_000),
        ("a million readings", 1_000_000),
        ("1 hour", 600),
        ("an hour", 600),
        ("1.5 hours", 900),
        ("1h 30min", 900),
        ("1 minute, and 13 seconds", 12),
        ("3 Days", 43_200),
        ("10 rounds", 10),
    ] {
        assert_eq!(Readings::parse(text), Ok(Readings { count, ..Readings::default() }), "{text}");
    }
}

#[test]
fn the_mode_goes_anywhere() {
    for text in ["50 bulk", "bulk 50", "50 in BULK", "50bulk", "5 min, bulk", "50 with 2 in bulk"] {
        let readings = Readings::parse(text).unwrap();
        assert_eq!((readings.count, readings.mode), (50, Some(BookMode::Bulk)), "{text}");
        assert_eq!(readings.object, None);
    }
}

#[test]
fn a_start_may_name_the_object() {
    for (text, one, start) in [
        ("10 with 3 shields", "1 shield", "3 shields"),
        ("10 with a ruby bulk", "1 ruby", "1 ruby"),
        ("10 With 2k Bags of flour", "1 Bag of flour", "2,000 Bags of flour"),
    ] {
        let readings = Readings::parse(text).unwrap();
        let object = readings.object.unwrap();
        assert_eq!([object.counted(1), object.counted(readings.start.unwrap())], [one, start]);
    }
}

#[test]
fn either_form_of_a_name_gives_both() {
    for forms in [
        ["torch", "torches"],
        ["battleaxe", "battleaxes"],
        ["spyglass", "spyglasses"],
        ["key", "keys"],
        ["glove", "gloves"],
        ["loaded die", "loaded dice"],
        ["loaf of bread", "loaves of bread"],
        ["盾", "盾"],
        ["sword +1", "sword +1"],
    ] {
        for typed in forms {
            let noun = Noun::new(typed).unwrap().unwrap();
            assert_eq!([noun.form(1), noun.form(2)], forms);
        }
    }
}

#[test]
fn errors_name_the_cause() {
    for (text, cause) in [
        ("", "how many readings"),
        ("bulk", "how many readings"),
        ("-5", "“-5” is not a count"),
        ("2.5", "“2.5” is not a count"),
        ("1.000", "not a count"),
        ("1,5", "not a count"),
        ("1e30", "past every limit: 1,000,000,000 readings, a start of"),
        ("10m", "10 min or 10 million"),
        ("5 seconds", "less than one reading"),
        ("50 60", "“60” is a second number"),
        ("50 blk", "Did you mean “bulk”?"),
        ("50 shields", "10 with 3 shields"),
        ("50 with shields", "needs the number"),
        ("50 bulk standard", "as bulk and as standard"),
    ] {
        let message = Readings::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn options_may_repeat_the_text_but_not_contradict_it() {
    let mut readings = Readings::parse("10 bulk with 3 shields").unwrap();
    let before = readings.clone();
    assert_eq!(readings.set_mode(BookMode::Bulk).and(readings.set_start(3)), Ok(()));
    assert_eq!(readings.set_object("Shield"), Ok(()));
    assert!(readings.set_mode(BookMode::Standard).is_err());
    assert!(readings.set_start(4).is_err());
    assert!(readings.set_object("sword").is_err());
    assert_eq!(readings, before);
}

#[test]
fn game_time_keeps_two_units() {
    assert_eq!(
        [1, 9, 11, 600, 14_401, 185_786, 1_000_000_000].map(game_time).join(" | "),
        "6 seconds | 54 seconds | 1 minute 6 seconds | 1 hour | 1 day | 12 days 21 hours | 190 years"
    );
}

proptest! {
    #![proptest_config(seeded_cases(2_000))]

    #[test]
    fn no_text_panics_and_no_error_is_long(
        text in "([0-9]{1,25}|[ .,e^k_−-]| with | bulk | years | of |s|\\PC){0,8}",
    ) {
        if let Err(error) = Readings::parse(&text) {
            prop_assert!(error.to_string().chars().count() < 300);
        }
    }
}
