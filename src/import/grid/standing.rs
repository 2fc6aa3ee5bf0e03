//! Whether a grid is surely a random table, or may be a price list or the like.

use super::column::{self, Column};
use super::{Context, Line, Role};
use crate::import::candidate::Standing;
use crate::import::chances::{Meaning, cell};
use crate::import::stated_die;

/// One line of figures under their names.
pub fn is_stat_block(header: Option<&Line>, body: &[Line]) -> bool {
    let has_figures = |line: &Line| line.filled().all(|cell| cell.contains(char::is_numeric));
    header.is_some_and(|header| !header.names_odds())
        && matches!(body, [only] if only.filled().count() > 2 && has_figures(only))
}

/// `has_die` is whether its title names one.
pub fn of(context: &Context, header: Option<&Line>, body: &[Line], has_die: bool) -> Standing {
    let columns = column::all(header, body);
    let states_odds = |column: &Column| match &column.role {
        Role::Odds(Meaning::Die(_)) => true,
        _ if !column.is_numeric => false,
        // "Range" also heads how far a bow shoots, and "Weight" what it weighs.
        Role::Odds(Meaning::Rolls) => column.at == 0 || column.has_faces(),
        Role::Odds(Meaning::Weights) => column.at == 0 || !context.is_in_prose,
        Role::Odds(_) => true,
        Role::Detail | Role::Aside | Role::From => false,
        _ if header.is_none() && !context.is_in_prose => body.len() > 2 || context.title.is_some(),
        _ => {
            let has_ranges = column.counts_up() && column.has(cell::is_span);
            let are_shares = column.numbers.iter().all(|number| number.ends_with('%'));
            let fits = |die: &String| stated_die::fits(die, body.len() as u64);
            let names_die = context.die_in_prose.as_ref().is_some_and(fits)
                || stated_die::mentioned_in(&column.label).is_some();
            has_ranges
                || are_shares && columns.len() == 2
                || column.has_faces() && (names_die || !context.is_in_prose)
        }
    };
    if body.is_empty() {
        Standing::Unfit
    } else if has_die || context.name.is_some() || columns.iter().any(states_odds) {
        Standing::Sure
    } else {
        Standing::Unsure
    }
}
