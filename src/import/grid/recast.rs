//! Columns whose own header, or lack of one, misleads, and whose neighbours tell better.

use super::Role;
use super::column::{self, Column};
use crate::import::chances::{Meaning, cell};
use crate::import::notes::Notes;

/// Repeats the header of a folded table that has one over its first set of columns only.
pub fn share_first_header(columns: &mut [Column]) {
    let set = columns.iter().skip(1).position(|it| it.is_numeric && it.label.is_empty());
    let Some(set) = set.map(|at| at + 1).filter(|&set| set > 1) else { return };
    let mut bounds: Vec<_> = columns.iter().step_by(set).flat_map(Column::bounds).collect();
    bounds.sort_unstable();
    if columns[0].is_numeric
        && columns[set..].iter().all(|column| column.label.is_empty())
        && bounds.windows(2).all(|pair| pair[0] != pair[1])
        && column::mostly_in_step(&bounds)
    {
        for at in set..columns.len() {
            columns[at].label = columns[at - set].label.clone();
            columns[at].role = columns[at - set].role.clone();
        }
    }
}

/// In a list of things with several figures each, none of the figures is the odds unless its
/// header or its sign says so.
pub fn set_statistics_apart(columns: &mut [Column], picked: &[usize], notes: &mut Notes) {
    let has_several = columns.len() > 2;
    let is_figure = |column: &Column| {
        let are_shares = column.numbers.iter().all(|number| number.ends_with('%'));
        let are_ranges = column.counts_up() && column.numbers.iter().any(|it| cell::is_span(it));
        let may_be = match &column.role {
            Role::Unknown => column.is_numeric && !are_shares && !are_ranges,
            // A bow's range, or a rope's weight in pounds.
            Role::Odds(Meaning::Rolls) => {
                column.label.eq_ignore_ascii_case("range")
                    && !column.has_faces()
                    && !column.numbers.iter().any(|it| cell::is_span(it))
                    && has_several
            }
            Role::Odds(Meaning::Weights) => column.has_units,
            Role::Detail => true,
            _ => false,
        };
        may_be && !column.label.is_empty() && !picked.contains(&column.at)
    };
    if columns.first().is_none_or(Column::has_faces) || columns.iter().all(|it| it.is_numeric) {
        return;
    }
    let mut figures: Vec<_> = columns.iter_mut().filter(|column| is_figure(column)).collect();
    let unknown = figures.iter().filter(|column| column.role == Role::Unknown).count();
    let is_sure = |column: &&mut Column| column.has_units || matches!(column.role, Role::Odds(_));
    if figures.len() < 2 && !figures.iter().any(is_sure) {
        return;
    }
    // One unknown column beside a price may still be the weights, as the reply then says.
    figures.retain(|figure| {
        figure.role != Role::Detail && (figure.role != Role::Unknown || unknown > 1)
    });
    if !figures.is_empty() {
        let names = column::names(figures.iter().map(|column| &**column));
        notes.explain(format!(
            "Taken as statistics, not as odds: {names}. For weights, head a column “weight”."
        ));
    }
    figures.into_iter().for_each(|column| column.role = Role::Detail);
}
