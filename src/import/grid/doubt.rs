//! Whether a grid is a random table, or a stat block, price list or the like.

use super::column::{self, Column};
use super::{Context, Line, Role};
use crate::import::chances::Meaning;
use crate::import::imported::Doubt;
use crate::import::stated_die;

/// Words for what counts up a column without being rolled.
const MEASURES: &str = "level lvl score cr dc hd ac rank tier age day hour round turn step year modifier \
                        size point distance depth circle rating stage phase speed player success \
                        room area chapter session stufe niveau nivel";

/// Words in the title of a table whose weights are pounds.
const OF_GEAR: &str =
    "equipment gear encumbrance weapon armor armour supplie tool price shop inventory";

/// One line of figures under their names.
pub fn is_stat_block(header: Option<&Line>, body: &[Line]) -> bool {
    let has_figures = |line: &Line| line.filled().all(|cell| cell.contains(char::is_numeric));
    header.is_some_and(|header| !header.names_odds())
        && matches!(body, [only] if only.filled().count() > 2 && has_figures(only))
}

/// `has_die` is whether its title names one.
pub fn of(context: &Context, header: Option<&Line>, body: &[Line], has_die: bool) -> Option<Doubt> {
    if body.is_empty() {
        return Some(Doubt::Empty);
    }
    let columns = column::all(header, body);
    let has_details = columns.iter().any(|column| column.role == Role::Detail);
    let is_figures = |column: &&Column| column.is_numeric || column.has_units;
    let figures = columns.iter().filter(is_figures).count();
    let has_words = columns.iter().any(|column| !column.is_numeric);
    let decides_odds = |column: &Column| match &column.role {
        Role::Odds(Meaning::Die(_)) => true,
        // "Range" also heads how far a bow shoots, and "Weight" what it weighs.
        Role::Odds(Meaning::Rolls) => column.at == 0 || column.has_faces(),
        Role::Odds(Meaning::Weights) => {
            let is_gear = context.title.as_ref().is_some_and(|title| has_one_of(OF_GEAR, title));
            let is_load = has_details || figures > 2 || (is_gear && column.at > 0);
            column.is_numeric && !(context.is_in_prose && is_load)
        }
        Role::Odds(_) => column.is_numeric,
        Role::Detail | Role::Aside | Role::From => false,
        _ if !column.is_numeric || has_one_of(MEASURES, &column.label) => false,
        _ if !context.is_in_prose => true,
        _ => {
            let are_shares = column.numbers.iter().all(|number| number.ends_with('%'));
            let names_die =
                context.die_in_prose.is_some() || stated_die::mentioned_in(&column.label).is_some();
            (column.has_faces() && (has_words || names_die)) || (are_shares && columns.len() == 2)
        }
    };
    // One cell in a box is a remark, or part of the layout.
    let is_list = columns.len() == 1 && (body.len() > 1 || !context.is_in_prose);
    if has_die || context.name.is_some() || is_list || columns.iter().any(decides_odds) {
        None
    } else if has_details || figures > 0 {
        Some(Doubt::Figures)
    } else {
        context.is_in_prose.then_some(Doubt::Words)
    }
}

fn has_one_of(nouns: &str, label: &str) -> bool {
    let label = label.to_lowercase();
    let is_one = |word: &str| {
        nouns.split(' ').any(|it| matches!(word.strip_prefix(it), Some("" | "s" | "es")))
    };
    label.split(|c: char| !c.is_alphanumeric()).any(is_one)
}
