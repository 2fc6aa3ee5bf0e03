//! Odds, warnings, limits and edits; and the builders that the other tests of tables share.

use std::sync::Arc;

use proptest::prelude::*;

use super::machine::Probability;
use super::*;
use crate::base::ids::UserId;
use crate::base::testing::seeded_cases;

/// A definition from `text=chance` rows with `|` between them.
pub fn defined(die: Option<&str>, rows: &str) -> Definition {
    let mut definition = Definition { die: die.map(str::to_owned), ..Definition::default() };
    for row in rows.split('|').filter(|row| !row.is_empty()) {
        let (text, chance) = row.split_once('=').unzip();
        definition.add(text.unwrap_or(row), chance).unwrap();
    }
    definition
}

pub fn plain(rows: &str) -> Definition {
    defined(None, rows)
}

pub fn styled(style: Style, rows: &str) -> Definition {
    Definition { style, ..plain(rows) }
}

/// Tables in which every link to a name that is here is followed.
#[derive(Debug)]
pub struct Realm(Vec<StoredTable>);

impl Realm {
    pub fn of<S: AsRef<str>>(tables: impl IntoIterator<Item = (S, Definition)>) -> Self {
        let stored = |(id, (name, definition)): (i64, (S, Definition))| {
            let blank = TableInfo::blank(id, name.as_ref().parse().unwrap(), UserId(1));
            blank.holding(Table::new(definition).unwrap(), Revision(id))
        };
        Self((0..).zip(tables).map(stored).collect())
    }

    /// With the first table as the root.
    pub fn linked(&self) -> LinkedTables<'_> {
        LinkedTables::new(self, self.0[0].clone()).unwrap()
    }
}

impl TableSource for Realm {
    fn lead(&self, _: &TableInfo, link: &TableName) -> Lead<'_> {
        self.0
            .iter()
            .find(|it| it.info.name == *link)
            .map_or(Lead::Nowhere, |it| Lead::To(&it.info))
    }

    fn load(&self, info: &TableInfo) -> Result<Arc<Table>, LoadError> {
        Ok(Arc::clone(&self.0[info.id as usize].table))
    }
}

/// Any mix of fixed chances and weights, or of ranges on 2d6, with either leftover.
pub fn any_definition() -> impl Strategy<Value = Definition> {
    let fixed = (0..8_u128, 7..30_u128).prop_map(|(a, b)| Chance::Fixed(Probability::share(a, b)));
    let weight = (0..5_u64).prop_map(|weight| Chance::Weight(Weight::whole(weight)));
    let range = (0..14_i64, 0..4_i64).prop_map(|(low, more)| Range::between(low, low + more));
    let range = range.prop_map(|range| Chance::Range(range.unwrap()));
    let chances = prop_oneof![
        (Just(None), prop::collection::vec(prop_oneof![3 => fixed, 1 => weight], 0..9)),
        (Just(Some("2d6".to_owned())), prop::collection::vec(range, 0..9)),
    ];
    (chances, any::<bool>()).prop_map(|((die, chances), rerolls)| Definition {
        rows: chances.into_iter().map(|chance| Row { text: "row".into(), chance }).collect(),
        die,
        leftover: if rerolls { Leftover::Reroll } else { Leftover::Default },
        ..Definition::default()
    })
}

fn real(definition: Definition) -> String {
    let chances = Table::new(definition).unwrap().real_chances();
    chances.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn warnings(definition: Definition) -> Vec<String> {
    Table::new(definition).unwrap().warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn weights_share_what_the_fixed_rows_leave() {
    assert_eq!(real(plain("a=x3|b=20%|c")), "60% 20% 20%");
    assert_eq!(real(plain("a=x0.5|b=x1")), "1/3 2/3");
    assert_eq!(Table::new(plain("a=0.1|b=0.2|c=0.3")).unwrap().odds().default(), 0.4);
    assert_eq!(real(Definition { leftover: Leftover::Reroll, ..plain("a=10%|b=30%") }), "25% 75%");
}

#[test]
fn rows_that_are_cut_short_or_never_come_up_are_named() {
    assert_eq!(
        warnings(plain("a=60%|b=60%|c=5%|d=x2|e=0")),
        [
            "Row #2 is cut short from 60% to 40%: the chances add up to more than 100%.",
            "Row #3 can never come up: other rows take the whole 100%.",
            "Row #4 can never come up: other rows take the whole 100%.",
            "Row #5 can never come up: its chance is 0.",
        ]
    );
    assert_eq!(warnings(plain(&"a=1/6|".repeat(6))), [""; 0]);
}

#[test]
fn a_die_table_has_the_odds_of_its_die() {
    assert_eq!(real(defined(Some("2d6"), "a=5 or less|b=6-9|c=10+")), "5/18 5/9 1/6");
    assert_eq!(real(defined(Some("d66"), "a=11-26|b")), "1/3 1/36");
    let exploding = Table::new(defined(Some("d6!"), "a=1-5|b=7+")).unwrap();
    assert!((exploding.odds().chance(1) - 1.0 / 6.0).abs() < 1e-12);
    assert_eq!(
        warnings(defined(Some("d10"), "a=1-4|b=4-6|c=2|d=11-12|e=9-10")),
        [
            "Rows #1 and #2 overlap at 4. The first wins, so #2 is cut short.",
            "Rows #1 and #3 overlap at 2. The first wins, so #3 can never come up.",
            "Row #4 can never come up without a modifier: the die does not roll 11-12.",
            "There is a gap: no row holds 7-8, so such a roll gives the default.",
        ]
    );
}

#[test]
fn a_modifier_past_either_end_takes_the_end_row() {
    let table = Table::new(defined(Some("d4"), "high=4|low=1|middle=2")).unwrap();
    let rows = |modifier| table.odds_without(&Drawn::new(), modifier).rows().to_vec();
    assert_eq!(rows(1), [0.5, 0.0, 0.25]);
    assert_eq!(rows(i64::MAX), [1.0, 0.0, 0.0]);
    assert_eq!(rows(i64::MIN), [0.0, 1.0, 0.0]);
}

#[test]
fn a_bare_number_is_a_weight_only_where_no_row_is_fixed() {
    assert_eq!(plain("a").add("b", Some("3")), Ok(()));
    assert_eq!(
        plain("a=5%").add("b", Some("3")),
        Err(TableError::BareAmongFixed { number: "3".into(), fixed: "3%".into() })
    );
    assert_eq!(plain("a=5%").add("b", Some("0")), Ok(()));
    let mut drops = styled(Style::Drops, "a=5%");
    assert_eq!(drops.add("b", None), Err(TableError::DropsNeedFixedChances(1)));
}

#[test]
fn each_limit_allows_its_value_and_refuses_the_next() {
    let of = |texts: Vec<String>| {
        let row = |text| Row { text, chance: Chance::Weight(Weight::ONE) };
        Table::new(Definition { rows: texts.into_iter().map(row).collect(), ..plain("") }).err()
    };
    assert_eq!(of(vec!["a".into(); 10_000]), None);
    assert_eq!(of(vec!["a".into(); 10_001]), Some(TableError::TooManyRows(10_001)));
    assert_eq!(of(vec!["é".repeat(4_000)]), None);
    let too_long = TableError::RowTooLong { row: 0, characters: 4_001 };
    assert_eq!(of(vec!["é".repeat(4_001)]), Some(too_long));
    let mut full = vec!["a".repeat(2_048); 1_024];
    assert_eq!(of(full.clone()), None);
    full.push("a".into());
    assert_eq!(of(full), Some(TableError::TooMuchText((2 << 20) + 1)));

    let with_die = |die| Table::new(defined(Some(die), "a=1+")).map(drop);
    assert_eq!([with_die("d1000000"), with_die("2d1000")], [Ok(()), Ok(())]);
    assert!(with_die("2d1001").unwrap_err().to_string().contains("it has 2,001"));

    // These two denominators multiply to 2¹²⁸ − 1.
    let widest = "a=1/18446744073709551615|b=1/18446744073709551617";
    assert!(Table::new(plain(widest)).is_ok());
    let error = Table::new(plain(&format!("{widest}|c=1/2"))).unwrap_err();
    assert!(error.to_string().contains("128 bits"));
}

#[test]
fn a_row_is_found_by_its_text_or_its_number() {
    let table = plain("Sword|Rope|rope|Gem|Gem");
    assert_eq!([table.find(" sWORD"), table.find("rope"), table.find("#5")], [Ok(0), Ok(2), Ok(4)]);
    for (choice, cause) in [
        ("gem", "#4 Gem (x1), #5 Gem (x1)"),
        ("swrod", "Did you mean “Sword”?"),
        ("#6", "the table has 5 rows"),
        ("#0", "no row #0"),
    ] {
        assert!(table.find(choice).unwrap_err().to_string().contains(cause), "{choice}");
    }
}

#[test]
fn cards_that_are_out_stay_out_through_edits_and_their_undoing() {
    let out = |definition: &Definition| {
        definition.drawn.iter().map(|&card| &*definition.rows[card].text).collect::<String>()
    };
    let mut earlier = Definition { drawn: [0].into(), ..styled(Style::Deck, "a|b|c|d") };
    let mut deck = Definition { drawn: [0, 2].into(), ..earlier.clone() };
    deck.reposition(2, 4).unwrap();
    assert_eq!(out(&deck), "ac");
    deck.remove(0);
    assert_eq!(out(&deck), "c");
    earlier.follow_draws(&deck);
    assert_eq!(out(&earlier), "ac");
}

#[test]
fn a_die_can_be_given_to_a_list_and_taken_away() {
    let mut table = plain("a|b|c");
    table.set_die("d4").unwrap();
    assert_eq!(table, defined(Some("d4"), "a=1|b=2|c=3"));
    table.set_die("None").unwrap();
    assert_eq!(table, plain("a=25%|b=25%|c=25%"));
}

#[test]
fn relinking_touches_only_the_links_to_the_old_name() {
    let mut table = plain("gems: [[ GEMS ]], [[1d4 x gems]], [[gems 2]], [[2d6]]");
    table.relink(&"gems".parse().unwrap(), &"Jewels".parse().unwrap());
    assert_eq!(table.rows[0].text, "gems: [[Jewels]], [[1d4 x Jewels]], [[gems 2]], [[2d6]]");
}

#[test]
fn the_stored_form_never_changes() {
    let stored = r#"{"rows":[{"text":"a","chance":"1/3"},{"text":"b","chance":"x2.5"}],"die":null,"default":"Nothing","leftover":"default","style":"deck","access":"locked"}"#;
    let definition = styled(Style::Deck, "a=1/3|b=x2.5");
    assert_eq!(serde_json::to_string(&definition).unwrap(), stored);
    assert_eq!(serde_json::from_str::<Definition>(stored).unwrap(), definition);
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn real_chances_and_the_default_sum_to_exactly_one(definition in any_definition()) {
        use num_rational::Ratio;
        let Ok(table) = Table::new(definition) else { return Ok(()) };
        let shares = table.shares_without(&Drawn::new(), 0);
        let default = Ratio::new(shares[shares.len() - 1], shares.iter().sum());
        let rows = table.real_chances().into_iter();
        let rows: Ratio<u128> = rows.map(|it| Ratio::new(it.numerator(), it.denominator())).sum();
        prop_assert_eq!(rows + default, Ratio::ONE);
    }

    #[test]
    fn a_die_table_agrees_with_rolling_every_way(table in any_definition(), modifier in -15..15_i64) {
        let bounds = table.rows.iter().filter_map(|row| match row.chance {
            Chance::Range(range) => Some(range.bounds()),
            _ => None,
        });
        let bounds: Vec<_> = bounds.collect();
        let lowest = bounds.iter().map(|it| it.0).min();
        let Some((lowest, highest)) = lowest.zip(bounds.iter().map(|it| it.1).max()) else {
            return Ok(());
        };
        let mut expected = vec![0; bounds.len() + 1];
        for total in (0..36).map(|way| way / 6 + way % 6 + 2 + modifier) {
            let is_beyond = total < lowest.min(2) || total > highest.max(12);
            let total = if is_beyond { total.clamp(lowest, highest) } else { total };
            let row = bounds.iter().position(|&(low, high)| (low..=high).contains(&total));
            expected[row.unwrap_or(bounds.len())] += 1;
        }
        let table = Table::new(Definition { leftover: Leftover::Default, ..table }).unwrap();
        prop_assert_eq!(table.shares_without(&Drawn::new(), modifier), expected);
    }
}
