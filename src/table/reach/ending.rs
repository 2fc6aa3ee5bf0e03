//! Whether a draw is sure to end.

use std::collections::BTreeSet;

use super::linear::System;
use super::repeats::RepeatsCache;
use crate::table::text::links;
use crate::table::{LinkedTables, LoadError, Style};

/// Keeps rounding from deciding which side of 1 an eigenvalue of exactly 1 is on.
const MARGIN: f64 = 1e-9;

/// The place of a table from which a draw might go on for ever, if the root can lead to one.
///
/// Draws form a branching process, which may outlive every bound when the matrix of mean nested
/// draws has an eigenvalue above 1. A loop that neither grows nor shrinks is left to the depth
/// limit, and a deck always runs out.
pub fn endless_table(linked: &LinkedTables) -> Result<Option<usize>, LoadError> {
    growing_loop(linked, 1.0 - MARGIN)
}

impl LinkedTables<'_> {
    /// Whether a draw from the root can enter a loop that does not die away. This includes one
    /// that merely holds steady, which is drawn from but often runs into the depth limit.
    pub fn might_not_finish(&self) -> Result<bool, LoadError> {
        Ok(growing_loop(self, 1.0 + MARGIN)?.is_some())
    }
}

/// A table on a loop that grows, once every mean is multiplied by `scale`.
fn growing_loop(linked: &LinkedTables, scale: f64) -> Result<Option<usize>, LoadError> {
    if !has_loop(&linked.links) {
        return Ok(None);
    }
    let size = linked.infos().len();
    let mut means = System::new(size);
    let mut repeats = RepeatsCache::new();
    let mut is_reached = vec![false; size];
    let mut waiting = vec![LinkedTables::ROOT];
    while let Some(place) = waiting.pop() {
        let is_end = linked.links[place].is_empty() || linked.infos()[place].style == Style::Deck;
        if std::mem::replace(&mut is_reached[place], true) || is_end {
            continue;
        }
        let table = linked.table(place)?;
        let odds = table.odds();
        for &choice in table.linking_choices().iter().filter(|&&it| odds.chance(it) > 0.0) {
            for link in links(table.text_of(choice)) {
                let Some(next) = linked.find(place, &link.table) else { continue };
                let mean = repeats.of(link.times.as_ref()).mean();
                means.add(place, next, odds.chance(choice) * mean * scale);
                waiting.extend((mean > 0.0).then_some(next));
            }
        }
    }
    Ok(means.solve(&mut vec![0.0; size]).err())
}

/// Whether any tables name each other in a ring, found by peeling off those that nothing names.
fn has_loop(links: &[BTreeSet<usize>]) -> bool {
    let named_by = |place: usize| links[place].iter().copied();
    let mut times_named = vec![0_usize; links.len()];
    (0..links.len()).flat_map(named_by).for_each(|place| times_named[place] += 1);
    let mut unnamed: Vec<_> = (0..links.len()).filter(|&place| times_named[place] == 0).collect();
    while let Some(place) = unnamed.pop() {
        for next in named_by(place) {
            times_named[next] -= 1;
            unnamed.extend((times_named[next] == 0).then_some(next));
        }
    }
    times_named.iter().any(|&times| times > 0)
}
